"""Puts times, changes, verdicts and the method into the words that every report shares."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import get_args

from msgspec import Struct

from apidoc.bench.compare import mean_ratio
from apidoc.bench.model import RATES, Accelerator, BenchComparison, Case, Metric, Verdict
from apidoc.render.escaping import shortened
from apidoc.render.phrases import phrase

ABSENT = "–"
_LONGEST_REASON = 80
# From this factor on, "2.7× faster" says more than a percentage does.
_NOTABLE_FACTOR = 1.5


class CaseRow(Struct, frozen=True, gc=False):
    """One case, as text that is not yet escaped."""

    name: str
    old: str
    new: str
    change: str
    interval: str
    verdict: str
    details: str
    """Throughput, efficiency, workspace and numerical error, where the files have them."""


class CaseTable(Struct, frozen=True):
    """Rows of cases, and which of their columns are importance showing."""

    old: str | None
    """The title of the old side's column. None where no row has an old time, so that it is left out."""
    new: str
    rows: tuple[CaseRow, ...]
    has_details: bool
    has_unclear: bool
    """Whether some change is not clear, and would mislead without its interval."""


def table(cases: Sequence[Case], comparison: BenchComparison, language: str) -> CaseTable:
    rows = tuple(_row(case, language) for case in cases)
    old = comparison.old if any(case.old for case in cases) else None
    has_unclear = any(case.interval and not is_clear(case) for case in cases)
    return CaseTable(old, comparison.new, rows, any(row.details for row in rows), has_unclear)


def is_clear(case: Case) -> bool:
    return case.verdict in ("faster", "slower")


def most_telling(cases: Sequence[Case], most: int) -> list[Case]:
    """Keep the first `most` cases by `importance`, in their original order."""
    kept = {case.name for case in sorted(cases, key=importance)[:most]}
    return [case for case in cases if case.name in kept]


def importance(case: Case) -> tuple[bool, bool, float]:
    """Return a key that sorts what broke first, then the largest clear losses, then such gains."""
    is_broken = case.newly_failed or bool(case.less_accurate)
    return not is_broken, case.verdict != "slower", -_factor(case) if is_clear(case) else 0


def _factor(case: Case) -> float:
    return max(case.ratio, 1 / case.ratio) if case.ratio else 1


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ABSENT
    return _scaled(seconds * 1e9, ("ns", "µs", "ms", "s"))


def change(ratio: float | None) -> str:
    """Format a change in time as a percentage, or as a factor where that would say little."""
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
    """State the mean change if several cases all clearly moved one way. Any other mean may be noise."""
    compared = [case for case in cases if case.ratio]
    if len(compared) < 2 or {case.verdict for case in compared} not in ({"faster"}, {"slower"}):
        return None
    return phrase(language, "bench_mean", n=len(compared), change=change(mean_ratio(compared)))


def summary(cases: Sequence[Case], language: str) -> str:
    sentences = filter(None, (tally(cases, language), mean_sentence(cases, language)))
    return phrase(language, "bench_space").join(sentences)


def headline(cases: Sequence[Case], language: str) -> str:
    """Lead with the largest clear change in each direction, or say that there is none; then sum up."""
    sentences = []
    for verdict in ("slower", "faster"):
        if case := max((case for case in cases if case.verdict == verdict), key=_factor, default=None):
            factor = _figure(_factor(case))
            sentences.append(phrase(language, f"bench_most_{verdict}", case=case.name, factor=factor))
    if not sentences and any(case.interval for case in cases):
        sentences.append(phrase(language, "bench_none_clear"))
    if worse := sum(bool(case.less_accurate) for case in cases):
        sentences.append(phrase(language, "bench_count_less_accurate", n=worse))
    return phrase(language, "bench_space").join([*sentences, summary(cases, language)])


def machine_sentence(comparison: BenchComparison, language: str) -> str:
    """Say what hardware the machine had. Which of its parts ran the cases is not known."""
    new = _machine(comparison.new_accelerators, comparison.new_hardware, language)
    if comparison.same_hardware is not False:
        return phrase(language, "bench_hardware" if new else "bench_no_hardware", on=new)
    old = _machine(comparison.old_accelerators, comparison.old_hardware, language)
    sides = {"old": comparison.old, "new": comparison.new}
    return phrase(language, "bench_hardware_differs", hardware=new, old_hardware=old, **sides)


def _machine(accelerators: Sequence[Accelerator], hardware: str | None, language: str) -> str:
    parts = []
    for each in accelerators:
        name = f"{each.count} × {each.name}" if each.count > 1 else each.name
        parts.append(phrase(language, "bench_driver", name=name, driver=each.driver) if each.driver else name)
    # The result files may name a device that the record has too.
    listed = {each.name for each in accelerators}
    return "; ".join(
        [*parts, *(part for part in (hardware or "").split("; ") if part and part not in listed)]
    )


def method(comparison: BenchComparison, language: str) -> str:
    """Name the hardware, and say how the verdicts were reached, in one line."""
    cases = comparison.cases
    judged = [case for case in cases if case.interval]
    sentences = [machine_sentence(comparison, language)]
    if for_devices := [each.compiler for each in comparison.new_accelerators if each.compiler]:
        compilers = "; ".join(dict.fromkeys(filter(None, (*for_devices, comparison.compiler))))
        sentences.append(phrase(language, "bench_compilers", compilers=compilers))
    elif comparison.compiler:
        sentences.append(phrase(language, "bench_compiler", compiler=comparison.compiler))
    if comparison.rounds:
        sentences.append(phrase(language, "bench_rounds", n=comparison.rounds))
    if any(case.ratio and case.quantity in RATES for case in cases):
        sentences.append(phrase(language, "bench_rates"))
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
        _amount(case, case.old),
        _amount(case, case.new),
        change(case.ratio),
        bounds or ABSENT,
        _verdict(case, language),
        _details(case, language),
    )


def _amount(case: Case, value: float | None) -> str:
    if value is None or case.quantity == "time":
        return duration(value)
    if case.quantity == "cycles":
        return _scaled(value, [f"{prefix}cycles" for prefix in ("", "k ", "M ", "G ", "T ")])
    if case.quantity == "items_per_second":
        return _scaled(value, [f"{prefix}items/s" for prefix in ("", "k ", "M ", "G ", "T ")])
    return _METRIC_FORMATS[case.quantity](value)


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
        reason = shortened(case.failure, _LONGEST_REASON)
        return phrase(language, "bench_reason", word=word, reason=reason)
    if is_clear(case) and (factor := _factor(case)) >= _NOTABLE_FACTOR:
        return phrase(language, f"bench_times_{case.verdict}", factor=_figure(factor))
    return phrase(language, f"bench_{case.verdict}")


def _details(case: Case, language: str) -> str:
    parts = []
    for metric, value in case.new_metrics.items():
        before = case.old_metrics.get(metric, value)
        if (value or before) and metric != case.quantity:
            figures = " → ".join(dict.fromkeys(map(_METRIC_FORMATS[metric], (before, value))))
            parts.append(phrase(language, f"bench_{metric}", figures=figures))
    for name, error in case.new_errors.items():
        sides = (case.old_errors.get(name, error), error)
        figures = " → ".join(dict.fromkeys(f"{side:.3g}" for side in sides))
        key = "bench_less_accurate" if name in case.less_accurate else "bench_error"
        parts.append(phrase(language, key, name=name, figures=figures))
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
