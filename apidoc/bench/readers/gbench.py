"""Reads Google Benchmark's JSON and CSV.

A case's samples are its `real_time`s, or else its aggregates. Families that share a name are matched by
order. Before 1.9.0, times were divided by the thread count, which is undone if only one side is that old.
"""

import math
import re
from collections import Counter, defaultdict
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, convert, field

from apidoc.bench.readers.collector import SECONDS, Collector, as_number
from apidoc.bench.readers.columns import rate_named, unit_named
from apidoc.bench.readers.grid import Grid
from apidoc.bench.readers.numbers import number_parser
from apidoc.bench.timings import is_steady

# Options that say how long a case ran, not what it did, so a release may change them.
_RUN_OPTIONS = re.compile(r"/(?:min_time|min_warmup_time|iterations|repeats):[^/]*")
_COMPLEXITY = ("BigO", "RMS")
_UNDIVIDED_SINCE = (1, 9)
_MOST_THREADS = 1_000_000


class _ReportRow(Struct):
    """One repetition of a case, or one statistic over its repetitions."""

    name: str
    run_name: str | None = None
    run_type: Literal["iteration", "aggregate"] | None = None
    aggregate_name: str | None = None
    family_index: float | None = None
    iterations: float | None = None
    # A counter may have the name of any field that a row can lack, and is then a number.
    threads: float = 1
    real_time: float | None = None
    cpu_time: float | None = None
    time_unit: str = "ns"
    bytes_per_second: float | None = None
    items_per_second: float | None = None
    error_occurred: bool | float = False
    error_message: str = ""
    skipped: bool | float = False
    skip_message: str = ""
    counters: Any = None
    """The row's other members, which are filled in after it is converted."""

    @property
    def seconds(self) -> float | None:
        unit = unit_named(self.time_unit)
        return None if self.real_time is None or unit is None else self.real_time * SECONDS[unit]


_OWN_FIELDS = {*_ReportRow.__struct_fields__, "per_family_instance_index", "repetitions", "repetition_index"}


class _CpuCache(Struct):
    """One level of the processor's caches."""

    level: int = 0
    size: Annotated[int, Meta(ge=0, le=2**62)] = 0


class _RunContext(Struct):
    """The machine and the library that ran the benchmarks."""

    num_cpus: int | None = None
    caches: tuple[_CpuCache, ...] = ()
    library_version: str | None = None


class _BenchmarkReport(Struct):
    """The whole of Google Benchmark's JSON file."""

    benchmarks: list[_ReportRow]
    context: _RunContext = field(default_factory=_RunContext)


def recognises(document: dict[str, Any]) -> bool:
    return "benchmarks" in document


def read(document: dict[str, Any], collector: Collector) -> None:
    file = convert(document, _BenchmarkReport)
    for row, members in zip(file.benchmarks, document["benchmarks"], strict=True):
        row.counters = {key: value for key, value in members.items() if key not in _OWN_FIELDS}
    collector.hardware = _hardware(file.context)
    _read_rows(file.benchmarks, collector, _divides_by_threads(file.context.library_version))


def recognises_csv(grid: Grid) -> bool:
    return {"name", "iterations", "real_time", "time_unit"} <= set(
        map(str.lower, grid.blocks[0].header.cells)
    )


def read_csv(grid: Grid, collector: Collector) -> None:
    records = {}
    for header, _, block_rows, _ in grid.blocks:
        titles = [title.lower() for title in header.cells]
        for row in block_rows:  # reversed, as a counter may have the title of an earlier column
            records[row.line] = dict(reversed(list(zip(titles, row.cells, strict=False))))
    times = [(line, record.get("real_time", "")) for line, record in records.items()]
    number = number_parser(times, grid.delimiter, collector)
    rows = [
        _ReportRow(
            record["name"],
            iterations=number(record.get("iterations", "")),
            real_time=number(record.get("real_time", "")),
            cpu_time=number(record.get("cpu_time", "")),
            counters={
                title: cell if number(cell) is None else number(cell)
                for title, cell in record.items()
                if title not in _OWN_FIELDS
            },
            time_unit=record.get("time_unit", ""),
            bytes_per_second=number(record.get("bytes_per_second", "")),
            items_per_second=number(record.get("items_per_second", "")),
            error_occurred=record.get("error_occurred", "").lower() == "true",
            error_message=record.get("error_message", ""),
            skipped=record.get("error_occurred", "").lower() == "false" and not record.get("real_time"),
            skip_message=record.get("error_message", ""),
        )
        for record in records.values()
        if record.get("name") and "real_time" in record  # a line of prose has no such cell
    ]
    cpus = re.search(r"Run on \((\d{1,6}) X", grid.preamble)
    caches = re.findall(r"L(\d) \w+ (\d{1,9}) ?K", grid.preamble)
    collector.hardware = _hardware(
        _RunContext(
            int(cpus[1]) if cpus else None, tuple(_CpuCache(int(n), int(kib) * 1024) for n, kib in caches)
        )
    )
    _read_rows(rows, collector, divides_by_threads=None)


def _hardware(context: _RunContext) -> str | None:
    """Describe the CPUs, without the host's name (private) or the clock rate (which varies with load)."""
    if not context.num_cpus:
        return None
    last = max(context.caches, key=lambda cache: cache.level, default=None)
    cache = f", {last.size / 2**20:.3g} MiB L{last.level} cache" if last else ""
    return f"{context.num_cpus} CPU{'s' * (context.num_cpus != 1)}{cache}"


def _divides_by_threads(library_version: str | None) -> bool | None:
    if library_version is None:  # older than the field itself
        return True
    numbers = re.match(r"v?([1-9]\d{0,3})\.(\d{1,4})", library_version)
    return (int(numbers[1]), int(numbers[2])) < _UNDIVIDED_SINCE if numbers else None


def _read_rows(rows: list[_ReportRow], collector: Collector, divides_by_threads: bool | None) -> None:
    cases = _group(rows)
    families = defaultdict(list)
    for run_name, family in sorted(cases):
        families[run_name].append(family)
    uses = Counter(_RUN_OPTIONS.sub("", run_name) for run_name in families)
    for (run_name, family), by_statistic in cases.items():
        short_name = _RUN_OPTIONS.sub("", run_name)
        name = short_name if uses[short_name] == 1 else run_name
        if len(namesakes := families[run_name]) > 1:
            # With their count in the name, none is matched with another once one is added.
            name += f"/{namesakes.index(family) + 1} of {len(namesakes)}"
            collector.guess(
                "Benchmarks that were registered under one name are matched by their order. "
                "Give each a name of its own."
            )
        _read_case(name, run_name, by_statistic, collector)
        if divides_by_threads is not None:
            threads = next(iter(by_statistic.values()))[0].threads
            collector.divided(
                name, int(threads) if divides_by_threads and 1 <= threads <= _MOST_THREADS else 1
            )


def _group(rows: list[_ReportRow]) -> dict[tuple[str, float], dict[str, list[_ReportRow]]]:
    """Group the rows of each name and family by their statistic, which is "" for a sample."""
    # Where rows do not say what they are, only a _stddev row shows that `reduce_mean` is an aggregate.
    repeated = {row.name.removesuffix("_stddev") for row in rows if row.name.endswith("_stddev")}
    cases: dict[tuple[str, float], dict[str, list[_ReportRow]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        stem, _, suffix = row.name.rpartition("_")
        by_suffix = suffix in _COMPLEXITY or (stem in repeated and row.name not in repeated)
        if row.aggregate_name:
            name, statistic = row.run_name or stem or row.name, row.aggregate_name
        elif by_suffix and row.run_type != "iteration":
            name, statistic = stem, suffix
        else:
            name, statistic = row.run_name or row.name, ""
        if statistic not in _COMPLEXITY:
            cases[name, _family(row)][statistic].append(row)
    return cases


def _read_case(
    name: str, run_name: str, by_statistic: dict[str, list[_ReportRow]], collector: Collector
) -> None:
    usable: dict[str, list[_ReportRow]] = defaultdict(list)
    for statistic, rows in by_statistic.items():
        for row in rows:
            if row.skipped is True:
                collector.skip(name, row.skip_message or "skipped")
            elif row.error_occurred is True or row.error_message:
                collector.fail(name, row.error_message or "failed")
            elif statistic in ("", "mean") and row.real_time is not None and row.seconds is None:
                collector.fail(name, f"the time unit {row.time_unit!r} is not known")
            else:
                usable[statistic].append(row)
    if usable[""]:
        for row in usable[""]:
            collector.sample(name, row.seconds)
    elif centres := usable["mean"] or usable["median"]:
        mean, deviation = centres[0].seconds, next((row.seconds for row in usable["stddev"]), None)
        count = _repetitions(run_name, centres[0], has_cv="cv" in by_statistic)
        collector.summary(name, mean, deviation / mean if deviation and mean else None, count)
    elif any(usable.values()):
        collector.skip(name, "neither samples nor a mean")
    for row in usable[""] or usable["mean"]:
        collector.metrics(
            name, {"bytes_per_second": row.bytes_per_second, "items_per_second": row.items_per_second}
        )
        collector.counters(name, row.counters)
    if usable[""]:
        _read_work(name, usable[""], collector)


def _family(row: _ReportRow) -> float:
    return as_number(row.family_index) or 0


def _read_work(name: str, rows: list[_ReportRow], collector: Collector) -> None:
    """Record the work in one iteration: a rate × the CPU time, or × the real time if the name says so."""
    work = defaultdict(list)
    for row in rows:
        time = row.real_time if re.search(r"/(real|manual)_time\b", row.name) else row.cpu_time
        seconds = (time or 0) * SECONDS.get(unit_named(row.time_unit) or "", 0)
        rates = {"bytes_per_second": row.bytes_per_second, "items_per_second": row.items_per_second}
        for counter, value in row.counters.items():
            if isinstance(value, float) and _is_rate(value, seconds):
                rates[counter] = value
                if (metric := rate_named(counter)) and not rates.get(metric[0]):
                    collector.metrics(name, {metric[0]: value * metric[1]})
        for counter, rate in rates.items():
            if rate and 0 < rate * seconds < math.inf:
                work[counter].append(rate * seconds)
    collector.work(name, {counter: amounts[0] for counter, amounts in work.items() if is_steady(amounts)})


def _is_rate(value: float, seconds: float) -> bool:
    """Tell whether a counter is a rate, which the file does not say. Only a rate × the time is whole."""
    work = value * seconds
    return 0.5 < work < 1e11 and not value.is_integer() and math.isclose(work, round(work), rel_tol=1e-13)


def _repetitions(run_name: str, aggregate: _ReportRow, has_cv: bool) -> float | None:
    """Return the number of repetitions behind an aggregate, if known.

    Its `iterations` counts them only since version 1.5, and `cv` rows came later still.
    """
    if aggregate.aggregate_name or has_cv:
        return aggregate.iterations
    repeats = re.search(r"/repeats:(\d{1,9})", run_name)
    return int(repeats[1]) if repeats else None
