"""Works out what the titles in a table's header mean. The words are in words.toml.

Each title is cut into lower-case words. Time columns are ranked: those with a unit first, and then a plain,
wall or device time before a median, a mean and the rest. With no time, a rate or a count of cycles stands in.
The columns that are neither a measurement nor of a known role, such as a status, name the case.
"""

import re
import unicodedata
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple, cast

from apidoc.bench.model import RATES, Metric, Quantity
from apidoc.bench.words import list_with, pattern
from apidoc.config.bench import TableLayout
from apidoc.config.coverage import as_tuple

NUMERICAL_ERROR = "numerical error"
"""What a column that `bench.accuracy` names is read as."""
_LONGEST_TITLE = 100
_NUMBER_AND_WORD = re.compile(r"(?<![\w.])\d[\d.,]*(?:e[-+]?\d+)?\s*([^\W\d]+(?:/s\b)?)")
_PER_SECOND = r" (per )?(s|sec|second)$"
_METRICS: dict[Metric, str] = {
    # GFLOPs is a rate. Flops and GFLOP count the work, and Flops/Byte is its intensity.
    "flops_per_second": rf"\b(?P<scale>[kmgt](?=flops$)|[kmgt]?(?=flops?{_PER_SECOND}))",
    "bytes_per_second": rf"\b(?P<scale>[kmgt]i?|)(b|bytes?){_PER_SECOND}",
    "items_per_second": rf"\b(?P<scale>[kmgt]?)(items|elements|ops){_PER_SECOND}",
    "io_efficiency": r"\bio efficiency( (?P<scale>%))?$",
    "compute_efficiency": r"\bcompute efficiency( (?P<scale>%))?$",
    "workspace_bytes": r"^workspace( size)?( (?P<scale>[kmg]i?|)(b|bytes))?$",
}
_SCALES = {"%": 0.01, "k": 1e3, "m": 1e6, "g": 1e9, "t": 1e12}
_SCALES |= {"ki": 2.0**10, "mi": 2.0**20, "gi": 2.0**30, "ti": 2.0**40}
# Of several time columns, the earliest of these quantities is preferred. The others need a unit to count.
_PREFERENCE = {"": 0, "wall": 0, "device": 0, "median": 1, "mean": 2}
_LEAST_PREFERRED = 3


class TimeColumn(NamedTuple):
    """A column that holds a time, or the rate or the cycles that stand in for one."""

    position: int
    unit: str | None
    quantity: str | None
    """What its title says beyond "time", such as `mean` or `device min`. None where the settings chose it."""
    is_total: bool | None
    """Whether it is the time of all iterations together; None where nothing says."""
    measure: Quantity = "time"
    scale: float = 1.0
    """The unit of a rate."""


class Columns(NamedTuple):
    """Which column of a table holds what, by position in a row."""

    times: tuple[TimeColumn, ...]
    """The preferred one comes first."""
    rivals: tuple[int, ...]
    """Those that are as much preferred as the first."""
    unit_column: int | None
    iterations: int | None
    statuses: tuple[int, ...]
    success_flag: int | None
    fault: int | None
    hardware: int | None
    case_path: int | None
    labels: tuple[int, ...]
    """Columns whose value alone begins a case's name."""
    parameters: tuple[int, ...]
    """Columns that go into the name as `title=value`."""
    ambiguous: tuple[int, ...]
    """Columns that are parameters if the rows look so, and otherwise only tell samples apart."""
    metrics: tuple[tuple[int, Metric, float], ...]
    errors: tuple[int, ...]
    device_numbers: tuple[int, ...]

    @property
    def time(self) -> TimeColumn:
        return self.times[0]


@lru_cache(maxsize=1024)
def unit_named(spelling: str) -> str | None:
    return list_with(unicodedata.normalize("NFKC", spelling).lower(), "unit_")


def rate_named(counter: str) -> tuple[Metric, float] | None:
    """Return the metric and the unit of a counter that is known to be a rate, such as `bytes`."""
    words = _words(counter[:_LONGEST_TITLE])
    return _metric(words) or _metric(f"{words} per second")


def find_columns(
    titles: Sequence[str], layout: TableLayout, fewest: int = 2, *, needs_time: bool = False
) -> Columns | None:
    """Return the meaning of each column, or None if these cells are not a header."""
    titles = [title[:_LONGEST_TITLE] for title in titles]
    meanings = {at: meaning for at, title in enumerate(titles) if (meaning := _meaning(title, layout))}
    metrics = tuple((at, *metric) for at, title in meanings.items() if (metric := _metric(title)))
    words = {at: title for at, title in meanings.items() if not _metric(title)}
    chosen = _named(as_tuple(layout.time_column), titles)
    stand_ins = _stand_ins(metrics, words)
    if chosen:
        ranked = [pair for pair in stand_ins if pair[1].position == chosen[0]]
        ranked = ranked or _time_columns(words, chosen, layout)
    else:
        ranked = _time_columns(words, chosen, layout) or ([] if needs_time else stand_ins)
        ranked = [pair for pair in ranked if not _holds_a_figure(titles[pair[1].position])]
    if not ranked or len(meanings) < fewest:
        return None
    times = tuple(column for _, column in ranked if column.measure == "time") or (ranked[0][1],)

    def all_of(kind: str) -> list[int]:
        return [at for at, title in words.items() if pattern(f"title_{kind}").fullmatch(title)]

    single = {
        kind: next(iter(all_of(kind)), None)
        for kind in ("unit", "iterations", "success_flag", "fault", "hardware", "case_path")
    }
    taken = {*(time.position for time in times), *single.values(), *all_of("status"), *all_of("incidental")}
    keys = [at for at, title in words.items() if at not in taken and not _is_measured(title)]
    if layout.key_columns:
        keys = _named(layout.key_columns, titles)
    labels = [at for at in keys if at in all_of("label")]
    return Columns(
        times=times,
        rivals=tuple(column.position for rank, column in ranked[1:] if rank == ranked[0][0] and not chosen),
        unit_column=single["unit"],
        iterations=single["iterations"],
        statuses=tuple(all_of("status")),
        success_flag=single["success_flag"],
        fault=single["fault"],
        hardware=single["hardware"],
        case_path=None if layout.key_columns else single["case_path"],
        labels=tuple(labels),
        parameters=tuple(at for at in keys if at not in labels),
        ambiguous=() if layout.key_columns else tuple(all_of("ambiguous")),
        metrics=tuple(
            metric for metric in metrics if metric[1] != times[0].measure or metric[0] == times[0].position
        ),
        errors=tuple(at for at, title in words.items() if title == NUMERICAL_ERROR),
        device_numbers=() if layout.key_columns else tuple(all_of("device_number")),
    )


def _holds_a_figure(cell: str) -> bool:
    """Tell whether a cell holds a result such as `18 ms`, which makes its line a log's and no header."""
    words = map(_words, _NUMBER_AND_WORD.findall(cell))
    return any(unit_named(word) or _metric(word) or pattern("title_cycles").search(word) for word in words)


def _stand_ins(
    metrics: Sequence[tuple[int, Metric, float]], words: dict[int, str]
) -> list[tuple[tuple[bool, int], TimeColumn]]:
    """List the columns of rates and of cycles with their ranks, the best first."""
    ranked = [
        ((False, RATES.index(metric)), TimeColumn(at, None, None, False, cast(Quantity, metric), scale))
        for at, metric, scale in metrics
        if metric in RATES
    ]
    ranked += [
        ((True, title != "cycles"), TimeColumn(at, None, title, False, "cycles"))
        for at, title in words.items()
        if pattern("title_cycles").search(title) and not _is_spread(title)
    ]
    return sorted(ranked, key=lambda pair: pair[0])


def _meaning(title: str, layout: TableLayout) -> str:
    """Return the words that the title is read as, which are none for a column to ignore."""
    spellings = (title.lower(), title.lower().strip("%"))  # as benchdnn's older headers write them
    for glob, meaning in layout.columns.items():
        if any(fnmatchcase(spelling, glob.lower()) for spelling in spellings):
            return _words(meaning)
    is_ignored = any(fnmatchcase(each, glob.lower()) for glob in layout.ignore_columns for each in spellings)
    return "" if is_ignored else _words(spellings[1] if layout.header else title)


def _named(wanted: Sequence[str], titles: Sequence[str]) -> list[int]:
    words = [_words(title) for title in titles]
    return [words.index(name) for name in map(_words, wanted) if name and name in words]


@lru_cache(maxsize=1024)
def _words(title: str) -> str:
    """Return a title as lower-case words, so that `time_us` and `timeUs` both give `time us`."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", unicodedata.normalize("NFKC", title))
    return " ".join(re.findall(r"[a-zμ0-9]+|[^\W_a-zμ0-9]+|[%#]", spaced.lower()))


def _time_columns(
    words: dict[int, str], chosen: list[int], layout: TableLayout
) -> list[tuple[tuple[bool, int], TimeColumn]]:
    """List the columns that hold times with their ranks, the best first."""
    ranked = []
    for position in chosen[:1] or words:
        title = words.get(position, "")
        unit, quantity, is_total = _read_time_title(title)
        is_named_so = quantity in _PREFERENCE and (quantity in ("mean", "median") or _says_time(title))
        is_other_time = (unit or (layout.time_unit and _says_time(title))) and not _is_spread(title)
        if chosen or is_named_so or is_other_time:
            is_total = is_total if layout.time_is_total is None else layout.time_is_total
            column = TimeColumn(position, unit, None if chosen else quantity, is_total)
            ranked.append(((unit is None, _PREFERENCE.get(quantity, _LEAST_PREFERRED)), column))
    return sorted(ranked, key=lambda pair: pair[0])


@lru_cache(maxsize=1024)
def _read_time_title(title: str) -> tuple[str | None, str, bool | None]:
    """Return the unit, the quantity, and whether it is a total, as far as the title tells."""
    stem, is_per_iteration = pattern("title_per_iteration").subn("", title)
    *words, last = stem.split() or [""]
    unit = unit_named(last)
    kinds = [list_with(word, "quantity_") or word for word in words]
    # A lone S is a dimension, and bytes/s is a rate.
    if (
        unit is None
        or title == "s"
        or (unit == "s" and not all(list_with(word, "quantity_") for word in words))
    ):
        unit, kinds = None, [*kinds, list_with(last, "quantity_") or last]
    said = set(kinds) - {"time", "filler"}
    is_statistic = is_per_iteration or said & {"mean", "median", "min", "max"}
    return unit, " ".join(sorted(said)), True if "total" in said else False if is_statistic else None


def _says_time(title: str) -> bool:
    return any(list_with(word, "quantity_") == "time" for word in title.split())


def _is_spread(title: str) -> bool:
    return bool(pattern("title_spread").search(title))


def _is_measured(title: str) -> bool:
    return bool(_is_spread(title) or pattern("title_measured").search(title) or _read_time_title(title)[0])


@lru_cache(maxsize=1024)
def _metric(title: str) -> tuple[Metric, float] | None:
    if title.startswith("cpu "):  # the reference that a GPU harness checks against
        return None
    for metric, spelling in _METRICS.items():
        if found := re.search(spelling, title):
            return metric, _SCALES.get(found["scale"], 1.0)
    return None
