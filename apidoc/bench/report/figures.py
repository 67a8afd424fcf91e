"""This module puts times, changes, verdicts and the method into the words that every report shares."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import get_args

from msgspec import Struct

from apidoc.bench.compare import mean_ratio
from apidoc.bench.model import BenchComparison, Case, Metric, Verdict
from apidoc.render.phrases import phrase

ABSENT = "–"
_LONGEST_REASON = 80
# From this factor on, "2.7× faster" says more than a percentage does.
_NOTABLE_FACTOR = 1.5


class CaseRow(Struct, frozen=True, gc=False):
    """A case row is one case as text that is not yet escaped."""

    name: str
    old: str
    new: str
    change: str
    interval: str
    verdict: str
    details: str
    """Throughput, efficiency and workspace, where the files have them."""


class CaseTable(Struct, frozen=True):
    """A case table holds rows of cases, and says which of their columns are worth showing."""

    old: str | None
    """The title of the old side's column. None where no row has an old time, so that it is left out."""
    new: str
    rows: tuple[CaseRow, ...]
    has_details: bool


def table(cases: Sequence[Case], comparison: BenchComparison, language: str) -> CaseTable:
    rows = tuple(_row(case, language) for case in cases)
    old = comparison.old if any(case.old for case in cases) else None
    return CaseTable(old, comparison.new, rows, any(row.details for row in rows))


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ABSENT
    return _scaled(seconds * 1e9, ("ns", "µs", "ms", "s"))


def change(ratio: float | None) -> str:
    """Give the change in time as a percentage, or as a factor where that would say little."""
    if ratio is None:
        return ABSENT
    if not 0.002 < ratio < 10:
        return f"×{_figure(ratio)}" if ratio > 1 else f"÷{_figure(1 / ratio)}"
    percent = round((ratio - 1) * 100, 1)
    return f"{percent:+.1f}%".replace("-", "−") if percent else "0.0%"


def tally(cases: Sequence[Case], language: str) -> str:
    """Count the verdicts, as in "12 cases: 3 faster, 9 with no clear change"."""
    counts = Counter("skipped" if case.skipped else case.verdict for case in cases)
    kinds = (kind for kind in (*get_args(Verdict), "skipped") if counts[kind])
    parts = [phrase(language, f"bench_count_{kind}", n=counts[kind]) for kind in kinds]
    return phrase(language, "bench_tally", n=len(cases), parts=phrase(language, "bench_comma").join(parts))


def mean_sentence(cases: Sequence[Case], language: str) -> str | None:
    """There is no sentence for fewer than two ratios, where it would repeat the table."""
    compared = [case for case in cases if case.ratio]
    if len(compared) < 2:
        return None
    verdicts = {case.verdict for case in compared}
    key = "bench_mean_unclear" if verdicts == {"no-clear-change"} else "bench_mean"
    return phrase(language, key, n=len(compared), change=change(mean_ratio(compared)))


def summary(cases: Sequence[Case], language: str) -> str:
    sentences = filter(None, (tally(cases, language), mean_sentence(cases, language)))
    return phrase(language, "bench_space").join(sentences)


def method(comparison: BenchComparison, language: str) -> str:
    """Name the hardware, and say how the verdicts were reached, in one line."""
    cases = comparison.cases
    judged = [case for case in cases if case.interval]
    hardware = comparison.new_hardware
    sentences = []
    if comparison.same_hardware is False:
        sides = {"old": comparison.old, "new": comparison.new, "old_hardware": comparison.old_hardware}
        sentences.append(phrase(language, "bench_hardware_differs", hardware=hardware, **sides))
    else:
        sentences.append(phrase(language, "bench_hardware" if hardware else "bench_no_hardware", on=hardware))
    if comparison.compiler:
        sentences.append(phrase(language, "bench_compiler", compiler=comparison.compiler))
    if comparison.rounds:
        sentences.append(phrase(language, "bench_rounds", n=comparison.rounds))
    if judged:
        sentences.append(phrase(language, "bench_method", threshold=f"{comparison.threshold * 100:g}%"))
    if single := sum(case.single_run for case in judged):
        key = "bench_single_run" if single == len(judged) else "bench_some_single_run"
        sentences.append(phrase(language, key, n=single))
    if any(case.verdict == "too-few-samples" for case in cases):
        sentences.append(phrase(language, "bench_samples_needed"))
    return phrase(language, "bench_space").join(sentences)


def _row(case: Case, language: str) -> CaseRow:
    bounds = case.interval and phrase(
        language, "bench_interval", low=change(case.interval[0]), high=change(case.interval[1])
    )
    return CaseRow(
        case.name,
        duration(case.old),
        duration(case.new),
        change(case.ratio),
        bounds or ABSENT,
        _verdict(case, language),
        _details(case, language),
    )


def _verdict(case: Case, language: str) -> str:
    if case.verdict == "not-comparable":
        reason = phrase(language, f"bench_obstacle_{case.failure}")
        return phrase(language, "bench_reason", word=phrase(language, "bench_not-comparable"), reason=reason)
    if case.failure:
        # A case that is timed now failed only before.
        key = ("bench_skipped" if case.skipped else "bench_failed") + ("_before" if case.new else "")
        word = phrase(language, key)
        if case.failure.lower() in ("failed", "fail", "skipped", "skip"):
            return word
        reason = case.failure[:_LONGEST_REASON] + "…" * (len(case.failure) > _LONGEST_REASON)
        return phrase(language, "bench_reason", word=word, reason=reason)
    factor = max(case.ratio, 1 / case.ratio) if case.ratio else 1
    if case.verdict in ("faster", "slower") and factor >= _NOTABLE_FACTOR:
        return phrase(language, f"bench_times_{case.verdict}", factor=_figure(factor))
    return phrase(language, f"bench_{case.verdict}")


def _details(case: Case, language: str) -> str:
    parts = []
    for metric, value in case.new_metrics.items():
        before = case.old_metrics.get(metric, value)
        if value or before:
            figures = " → ".join(dict.fromkeys(map(_METRIC_FORMATS[metric], (before, value))))
            parts.append(phrase(language, f"bench_{metric}", figures=figures))
    return phrase(language, "bench_comma").join(parts)


def _figure(value: float) -> str:
    """Keep three significant digits, with their trailing zeros."""
    text = f"{value:#.3g}".rstrip(".")
    return f"{float(text):,g}" if "e" in text else text


def _scaled(value: float, units: Sequence[str], step: int = 1000) -> str:
    for unit in units[:-1]:
        if value < 999.5:
            return f"{_figure(value)} {unit}"
        value /= step
    return f"{_figure(value)} {units[-1]}"


def _rate(unit: str) -> Callable[[float], str]:
    return lambda value: _scaled(value, [f"{prefix}{unit}/s" for prefix in ("", "k", "M", "G", "T", "P")])


def _size(size: float) -> str:
    return f"{size:.0f} B" if size < 1000 else _scaled(size / 1024, ("KiB", "MiB", "GiB"), step=1024)


_METRIC_FORMATS: dict[Metric, Callable[[float], str]] = {
    "bytes_per_second": _rate("B"),
    "items_per_second": _rate(""),
    "flops_per_second": _rate("FLOP"),
    "io_efficiency": "{:.0%}".format,
    "compute_efficiency": "{:.0%}".format,
    "workspace_bytes": _size,
}
