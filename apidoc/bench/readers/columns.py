"""What the titles in a table's header mean."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from apidoc.bench.model import Metric
from apidoc.config.bench import TableLayout

_LONGEST_TITLE = 100
_UNIT_SPELLINGS = {
    "s": "s sec secs second seconds 秒",
    "ms": "ms msec millis millisecond milliseconds 毫秒",
    "us": "us μs usec micros microsecond microseconds 微秒",
    "ns": "ns nsec nanos nanosecond nanoseconds 纳秒",
}
_UNITS = {spelling: unit for unit, spellings in _UNIT_SPELLINGS.items() for spelling in spellings.split()}
# What a time column may be called, apart from its unit. Of several in one table, an earlier kind is taken.
_TIME_KINDS = tuple(
    re.compile(pattern)
    for pattern in (
        r"|(real |wall |gpu |device |hardware |kernel |elapsed |run ?|exec |execution )?"
        r"(time|latency|duration|elapsed)|耗时|时间|用时|延迟",
        r"(time |latency )?(median|p50)( time| latency)?",
        r"(time |latency )?(mean|avg|average)( time| latency)?|平均(耗时|时间)?",
    )
)
_SPREAD = re.compile(r"\b(std|stddev|stdev|sd|deviation|variance|err|error|iqr|cv|noise|timeout)\b")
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
_LABEL = re.compile(
    r"(name|benchmark|bench|case|test|function|op|operator|kernel|routine|command)( name)?"
    r"|名称|用例|算子|函数"
)
_FLAGS = ("passed", "ok", "success")
_STATUS = re.compile("|".join(("status", "result", "outcome", "状态", "结果", *_FLAGS)))
_FAULT = re.compile(r"error( (occurred|message))?|failed|failure|exit (code|status)|错误")
_HARDWARE = re.compile(r"hardware|硬件")
# These differ between samples of one case, or between releases, so they are no part of its name.
_INCIDENTAL = re.compile(
    r"|#|id|no|index|row|unnamed \d+|(run|rep|repeat|repetition|round|trial|sample|iter|iteration)s?"
    r"( (id|no|index|number|count|#))?|(hot|cold) iters|date|datetime|timestamp|host|hostname|commit|version"
    r"|tag|release|notes?|comments?|remarks?|description|message|reason|序号|日期|备注|版本"
)
_STATISTIC = re.compile("min|max|mean|median|avg|speedup")
# Of those, the ones that a kernel's parameter is also called.
_AMBIGUOUS = re.compile(r"id|no|index|row|samples|rounds|序号")
_MEASURED = re.compile(
    r"\b(cycles|instructions|misses|throughput|bandwidth|efficiency|utili[sz]ation|memory|rss|per|[gm]bps"
    r"|temperature|checksum|time|latency|(b|bytes?|items|ops) (s|sec))\b|%"
)


class Columns(NamedTuple):
    """Indexes into a row."""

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


def unit_named(spelling: str) -> str | None:
    return _UNITS.get(unicodedata.normalize("NFKC", spelling).lower())


def find_columns(titles: Sequence[str], layout: TableLayout) -> Columns | None:
    """The meaning of each column; None if these cells are not a header."""
    words = [_words(title[:_LONGEST_TITLE]) for title in titles]
    metrics = tuple((index, *metric) for index, title in enumerate(words) if (metric := _metric(title)))
    figures = {index for index, _, _ in metrics}
    times = _time_columns(words, figures, layout)
    if not times or sum(map(bool, words)) < 2:
        return None
    unit_column = _index_of(re.compile(r"(time )?units?|单位"), words)
    status, fault, hardware = (_index_of(kind, words) for kind in (_STATUS, _FAULT, _HARDWARE))
    incidental = []
    if layout.key_columns:
        keys = [words.index(key) for key in map(_words, layout.key_columns) if key in words]
    else:
        taken = {*times, *figures, unit_column, status, fault, hardware}
        keys = [index for index, title in enumerate(words) if index not in taken and _is_key(title)]
        incidental = [index for index in keys if _INCIDENTAL.fullmatch(words[index])]
        keys = [index for index in keys if index not in incidental]
    labels = [index for index in keys if _LABEL.fullmatch(words[index])]
    parameters = [index for index in keys if not _LABEL.fullmatch(words[index])]
    return Columns(
        times=times,
        unit=_split_unit(words[times[0]])[1],
        unit_column=unit_column,
        status=status,
        status_is_flag=status is not None and words[status] in _FLAGS,
        fault=fault,
        hardware=hardware,
        labels=tuple(labels),
        parameters=tuple(parameters),
        incidental=tuple(incidental),
        ambiguous=tuple(index for index in incidental if _AMBIGUOUS.fullmatch(words[index])),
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
    # A lone S is a dimension, and bytes/s is a rate.
    if last not in _UNITS or title == "s" or (_UNITS[last] == "s" and _time_kind(stem) is None):
        return title, None
    return stem.removesuffix(" in"), _UNITS[last]


def _time_kind(stem: str) -> int | None:
    return next((rank for rank, kind in enumerate(_TIME_KINDS) if kind.fullmatch(stem)), None)


def _time_columns(words: list[str], figures: set[int], layout: TableLayout) -> tuple[int, ...]:
    if layout.time_column and (chosen := _words(layout.time_column)) in words:
        return (words.index(chosen),)
    ranks = {}
    for index, title in enumerate(words):
        stem, unit = _split_unit(title)
        kind = _time_kind(stem)
        if title and index not in figures and not _SPREAD.search(stem) and (unit or kind is not None):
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
    is_figure = _split_unit(title)[1] or _SPREAD.search(title) or _MEASURED.search(title) or "flop" in title
    return not (is_figure or _STATISTIC.fullmatch(title))


def _index_of(pattern: re.Pattern[str], words: list[str]) -> int | None:
    return next((index for index, title in enumerate(words) if pattern.fullmatch(title)), None)
