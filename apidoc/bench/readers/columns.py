"""This module tells what the titles in a table's header mean."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from apidoc.bench.model import Metric
from apidoc.bench.words import WORDS, any_of
from apidoc.config.bench import TableLayout

_LONGEST_TITLE = 100
# Of several time columns in one table, an earlier kind is taken.
_TIME_KINDS = ("time", "median", "mean")
_METRICS: tuple[tuple[re.Pattern[str], Metric], ...] = (
    (re.compile(r"\b(?P<scale>[kmgt]?)flops?\b"), "flops_per_second"),
    (re.compile(r"\b(?P<scale>[kmgt]i?|)(b|bytes?) (per )?(s|sec|second)$"), "bytes_per_second"),
    (re.compile(r"\b(?P<scale>[kmgt]?)(items|elements|ops) (per )?(s|sec|second)$"), "items_per_second"),
    (re.compile(r"\bio efficiency( (?P<scale>%))?$"), "io_efficiency"),
    (re.compile(r"\bcompute efficiency( (?P<scale>%))?$"), "compute_efficiency"),
    (re.compile(r"^workspace( size)?( (?P<scale>[kmg]i?|)(b|bytes))?$"), "workspace_bytes"),
)
_SCALES = {"%": 0.01, "k": 1e3, "m": 1e6, "g": 1e9, "t": 1e12}
_SCALES |= {"ki": 2.0**10, "mi": 2.0**20, "gi": 2.0**30, "ti": 2.0**40}


class Columns(NamedTuple):
    """This says which column of a table holds what, as indexes into a row."""

    times: tuple[int, ...]
    """The time column, or all those that could equally be it."""
    unit: str | None
    unit_column: int | None
    status: int | None
    status_is_flag: bool
    """Under a title such as `passed`, 0 is a failure. Under `status` it is success."""
    fault: int | None
    """A column that is empty, false or 0 unless the case failed."""
    hardware: int | None
    labels: tuple[int, ...]
    """Columns whose value alone begins a case's name."""
    parameters: tuple[int, ...]
    """Columns that go into the name as `title=value`."""
    incidental: tuple[int, ...]
    """Columns whose title suggests that they only tell samples apart."""
    ambiguous: tuple[int, ...]
    """Those of them that are parameters if the rows look so."""
    metrics: tuple[tuple[int, Metric, float], ...]


@lru_cache(maxsize=1024)
def unit_named(spelling: str) -> str | None:
    spelling = unicodedata.normalize("NFKC", spelling).lower()
    return next((unit for unit in WORDS["unit"] if any_of(f"unit.{unit}").fullmatch(spelling)), None)


def find_columns(titles: Sequence[str], layout: TableLayout) -> Columns | None:
    """Return the meaning of each column, or None if these cells are not a header."""
    words = [_words(title[:_LONGEST_TITLE]) for title in titles]
    metrics = tuple((index, *metric) for index, title in enumerate(words) if (metric := _metric(title)))
    figures = {index for index, _, _ in metrics}
    times = _time_columns(words, figures, layout)
    if not times or sum(map(bool, words)) < 2:
        return None
    unit_column, fault, hardware = (_index_of(words, kind) for kind in ("unit", "fault", "hardware"))
    status = _index_of(words, "status", "success_flag")
    incidental = []
    if layout.key_columns:
        keys = [words.index(key) for key in map(_words, layout.key_columns) if key in words]
    else:
        taken = {*times, *figures, unit_column, status, fault, hardware}
        keys = [index for index, title in enumerate(words) if index not in taken and _is_key(title)]
        incidental = [index for index in keys if not words[index] or _is("incidental", words[index])]
        keys = [index for index in keys if index not in incidental]
    labels = [index for index in keys if _is("label", words[index])]
    parameters = [index for index in keys if not _is("label", words[index])]
    return Columns(
        times=times,
        unit=_split_unit(words[times[0]])[1],
        unit_column=unit_column,
        status=status,
        status_is_flag=status is not None and _is("success_flag", words[status]),
        fault=fault,
        hardware=hardware,
        labels=tuple(labels),
        parameters=tuple(parameters),
        incidental=tuple(incidental),
        ambiguous=tuple(index for index in incidental if _is("ambiguous", words[index])),
        metrics=metrics,
    )


@lru_cache(maxsize=1024)
def _words(title: str) -> str:
    """`Time (µs)`, `time_us` and `timeUs` alike become lower-case words with single spaces."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", unicodedata.normalize("NFKC", title))
    return " ".join(re.findall(r"[a-zμ0-9]+|[^\W_a-zμ0-9]+|[%#]", spaced.lower()))


def _split_unit(title: str) -> tuple[str, str | None]:
    title = re.sub(r" (per )?(op|iter|iteration|call)$", "", title)
    stem, _, last = title.rpartition(" ")
    unit = unit_named(last)
    # A lone S is a dimension, and bytes/s is a rate.
    if unit is None or title == "s" or (unit == "s" and _time_kind(stem) is None):
        return title, None
    return stem.removesuffix(" in"), unit


def _time_kind(stem: str) -> int | None:
    return next((rank for rank, kind in enumerate(_TIME_KINDS) if not stem or _is(kind, stem)), None)


def _time_columns(words: list[str], figures: set[int], layout: TableLayout) -> tuple[int, ...]:
    if layout.time_column and (chosen := _words(layout.time_column)) in words:
        return (words.index(chosen),)
    ranks = {}
    for index, title in enumerate(words):
        stem, unit = _split_unit(title)
        kind = _time_kind(stem)
        is_other_figure = index in figures or any_of("title.spread").search(stem)
        if title and not is_other_figure and (unit or kind is not None):
            ranks[index] = (unit is None, len(_TIME_KINDS) if kind is None else kind)
    best = min(ranks.values(), default=None)
    return tuple(index for index, rank in ranks.items() if rank == best)


def _metric(title: str) -> tuple[Metric, float] | None:
    if title.startswith("cpu "):  # the reference that a GPU harness checks against
        return None
    for pattern, metric in _METRICS:
        if found := pattern.search(title):
            return metric, _SCALES.get(found["scale"], 1.0)
    return None


def _is_key(title: str) -> bool:
    is_measured = any_of("title.spread").search(title) or any_of("title.measured").search(title)
    return not (is_measured or _split_unit(title)[1])


def _is(kind: str, title: str) -> bool:
    return bool(any_of(f"title.{kind}").fullmatch(title))


def _index_of(words: list[str], *kinds: str) -> int | None:
    return next((index for index, title in enumerate(words) for kind in kinds if _is(kind, title)), None)
