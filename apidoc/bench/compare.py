"""Matches the cases of two sides, and judges each.

Measurements are grouped by case. `comparable` refuses the cases whose sides measure different things, and
`timings` makes samples of the rest. Those with enough samples go to `verdicts` all at once, since its limit
on false discoveries depends on how many there are.
"""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from apidoc.bench import comparable
from apidoc.bench.accuracy import with_errors
from apidoc.bench.model import (
    RATES,
    BenchComparison,
    Case,
    Measurement,
    Metric,
    Metrics,
    Quantity,
    Side,
    Verdict,
)
from apidoc.bench.timings import FEWEST_SAMPLES, Pair, Timings, centre, count, pair_up, timings_of
from apidoc.errors import ApidocError
from apidoc.model.symbols import Diagnostic
from apidoc.render.terminal import file_and_line


class _CaseRuns(NamedTuple):
    """One case on one side: the first file that has it, and its measurement in each file."""

    file: str | None = None
    runs: Sequence[Measurement] = ()

    @property
    def has_failed(self) -> bool:
        return any(run.failure and not run.skipped for run in self.runs)

    @property
    def timed(self) -> list[Measurement]:
        """The runs with a time; none if any failed, as those that happened to finish are no fair sample."""
        return [] if self.has_failed else [run for run in self.runs if not run.failure]


def compare(old: Side | None, new: Side, threshold: float, rounds: int | None = None) -> BenchComparison:
    """Compare two sides. With no old side, every case is a first measurement."""
    names: dict[str, str] = {}
    after, before = _by_name(new, names), _by_name(old, names)
    notes = [note for side in filter(None, (old, new)) for note in _side_diagnostics(side)]
    notes += _undo_thread_division(before, after)
    comparison = BenchComparison(
        old=old.label if old else None,
        new=new.label,
        cases=(),
        threshold=threshold,
        old_hardware=_hardware(old) if old else None,
        new_hardware=_hardware(new),
        old_accelerators=(old.accelerators or ()) if old else (),
        new_accelerators=new.accelerators or (),
        same_hardware=_same_hardware(old, new) if old else None,
        compiler=new.compiler,
        rounds=rounds,
    )
    del old, new  # so that each case takes the memory of its measurements
    comparison = replace(comparison, cases=_judged_cases(before, after, threshold))
    return replace(comparison, diagnostics=tuple(dict.fromkeys([*notes, *_warnings(comparison)])))


def mean_ratio(cases: Iterable[Case]) -> float | None:
    """Return the geometric mean over the cases that both sides timed."""
    ratios = [case.ratio for case in cases if case.ratio]
    return statistics.geometric_mean(ratios) if ratios else None


def regressions(comparison: BenchComparison) -> list[Case]:
    """List the cases that got slower or newly fail. Raise ApidocError if the results cannot tell."""
    cases = comparison.cases
    if worse := [case for case in cases if case.verdict == "slower" or case.newly_failed]:
        return worse
    if not any(case.ratio or case.verdict == "not-comparable" for case in cases):
        raise ApidocError("--strict: no case was timed on both sides. Check that both ran the same cases.")
    for case in cases:
        if case.verdict == "too-few-samples" and case.ratio and case.ratio > 1 + comparison.threshold:
            raise ApidocError(
                f"--strict: {case.name} took {case.ratio - 1:.1%} longer, but has too few samples to tell "
                f"that from noise. Give each side at least {FEWEST_SAMPLES} runs."
            )
    return []


def remarks(comparison: BenchComparison) -> list[str]:
    """Return the comparison's diagnostics as lines for standard error."""
    lines = []
    for diagnostic in comparison.diagnostics:
        place = file_and_line(diagnostic.file, diagnostic.line)
        lines.append(f"{place}: {diagnostic.message}" if place else diagnostic.message)
    return lines


def _by_name(side: Side | None, names: dict[str, str]) -> dict[str, _CaseRuns]:
    """Group a side's measurements by case. `names` keeps each key's first spelling, for both sides."""
    files: dict[str, str] = {}
    runs = defaultdict(list)
    for run in side.runs if side else ():
        for measurement in run.measurements:
            name = (
                names.setdefault(measurement.key, measurement.name) if measurement.key else measurement.name
            )
            files.setdefault(name, run.file)
            runs[name].append(measurement)
    return {name: _CaseRuns(file, runs[name]) for name, file in files.items()}


def _judged_cases(
    before: dict[str, _CaseRuns], after: dict[str, _CaseRuns], threshold: float
) -> tuple[Case, ...]:
    """Match and judge every case. Both dictionaries are emptied on the way, to free their memory."""
    cases, pairs = {}, {}
    for name in sorted(before.keys() | after.keys(), key=_natural_order):
        sides = before.pop(name, _CaseRuns()), after.pop(name, _CaseRuns())
        cases[name], pair = _match(name, *sides, threshold)
        if pair and min(count(pair.old), count(pair.new)) >= FEWEST_SAMPLES:
            pairs[name] = pair
    if pairs:
        from apidoc.bench.verdicts import judge

        for name, (verdict, interval) in zip(pairs, judge(list(pairs.values()), threshold), strict=True):
            single_run = interval is not None and not pairs[name].independent
            cases[name] = replace(cases[name], verdict=verdict, interval=interval, single_run=single_run)
    return tuple(cases.values())


def _natural_order(name: str) -> tuple[str, str]:
    """Return a sort key that puts k/64 before k/1024, and k/0.25 before k/0.5."""
    return re.sub(r"(\d+)(\.\d+)?", lambda number: number[1].zfill(20) + (number[2] or ""), name), name


def _match(name: str, old: _CaseRuns, new: _CaseRuns, threshold: float) -> tuple[Case, Pair | None]:
    latest = new if new.runs else old
    case = Case(name=name, verdict="not-comparable", file=latest.file, line=latest.runs[0].line)
    if (alike := comparable.on_one_quantity(old.timed, new.timed)) is None:
        return replace(case, failure="quantity"), None
    old_runs, new_runs = alike
    if any(map(comparable.pools_different_cases, alike)):
        return replace(case, failure="pooled"), None
    pair = pair_up(old_runs, new_runs) if old_runs and new_runs else None
    ratio = centre(pair.new) / centre(pair.old) if pair else None
    if ratio and comparable.follows_iterations(old_runs, new_runs, ratio, threshold):
        return replace(case, failure="iterations"), None
    quantity = next((run.measure for run in (*new_runs, *old_runs)), case.quantity)
    case = replace(
        case,
        quantity=quantity,
        old_metrics=_metrics(old_runs, quantity),
        new_metrics=_metrics(new_runs, quantity),
    )
    if pair and comparable.does_other_work(old_runs, new_runs, pair, threshold):
        return replace(case, failure="work"), None
    before = pair.old if pair else timings_of(old_runs) if old_runs else None
    after = pair.new if pair else timings_of(new_runs) if new_runs else None
    untimed = [run for side, timed in ((new, new_runs), (old, old_runs)) if not timed for run in side.runs]
    failure = min((run for run in untimed if run.failure), key=lambda run: run.skipped, default=None)
    verdict: Verdict = (
        "failed" if failure else "too-few-samples" if pair else "only-new" if new_runs else "only-old"
    )
    case = replace(
        case,
        verdict=verdict,
        old=_figure(before, quantity),
        new=_figure(after, quantity),
        ratio=ratio,
        old_samples=count(before) if before else 0,
        new_samples=count(after) if after else 0,
        failure=failure.failure if failure else None,
        skipped=failure.skipped if failure else False,
        newly_failed=new.has_failed and not old.has_failed,
    )
    return with_errors(case, old_runs, new_runs), pair


def _figure(timings: Timings | None, quantity: Quantity) -> float | None:
    if not timings:
        return None
    return 1 / centre(timings) if quantity in RATES else centre(timings)


def _metrics(runs: Sequence[Measurement], but_for: Quantity) -> Metrics:
    values: dict[Metric, list[float]] = defaultdict(list)
    for run in runs:
        for metric, value in run.metrics.items():
            values[metric].append(value)
    return {metric: statistics.median(found) for metric, found in sorted(values.items()) if metric != but_for}


def _undo_thread_division(before: dict[str, _CaseRuns], after: dict[str, _CaseRuns]) -> list[Diagnostic]:
    """Multiply back the runs that were divided by their thread count, where not all of a case were."""
    affected = [
        name
        for name in before.keys() & after.keys()
        if len({run.divided_by for run in (*before[name].runs, *after[name].runs)} - {None}) > 1
    ]
    for name in affected:
        for side in (before, after):
            side[name] = side[name]._replace(runs=[_undivided(run) for run in side[name].runs])
    message = (
        "Google Benchmark divided times by the thread count before 1.9.0, and only one side is that old. "
        "Its threaded cases were multiplied back."
    )
    return [Diagnostic("note", message)] if affected else []


def _undivided(run: Measurement) -> Measurement:
    factor = run.divided_by or 1
    summary = run.summary and replace(run.summary, mean=run.summary.mean * factor)
    return replace(run, samples=tuple(time * factor for time in run.samples), summary=summary)


def _named_in_files(side: Side) -> list[str]:
    return sorted({run.hardware for run in side.runs if run.hardware})


def _hardware(side: Side) -> str | None:
    return "; ".join(dict.fromkeys(filter(None, (side.machine, *_named_in_files(side))))) or None


def _same_hardware(old: Side, new: Side) -> bool | None:
    """Tell whether both sides ran on the same hardware, or return None if that is unknown.

    Run records and result files describe a machine in different words, so each is compared only with its own
    kind.
    """
    descriptions = ((old.machine, new.machine), (_named_in_files(old), _named_in_files(new)))
    matches = [first == second for first, second in descriptions if first and second]
    if old.accelerators is not None and new.accelerators is not None:
        matches.append({each.name for each in old.accelerators} == {each.name for each in new.accelerators})
    return all(matches) if matches else None


def _side_diagnostics(side: Side) -> Iterator[Diagnostic]:
    yield from side.diagnostics
    for run in side.runs:
        yield from run.diagnostics
    if len(kinds := _named_in_files(side)) > 1:
        yield Diagnostic(
            "note",
            f"The files of {side.label} name different hardware ({' and '.join(kinds)}), and cases of "
            "one name are pooled. If those are different machines, keep their results apart.",
        )


def _warnings(comparison: BenchComparison) -> Iterator[Diagnostic]:
    if comparison.same_hardware is False:
        old, new = (
            ", ".join(filter(None, (*(each.name for each in accelerators), hardware)))
            for accelerators, hardware in (
                (comparison.old_accelerators, comparison.old_hardware),
                (comparison.new_accelerators, comparison.new_hardware),
            )
        )
        yield Diagnostic(
            "note",
            f"The two sides ran on different hardware: {comparison.old} on {old}, and "
            f"{comparison.new} on {new}. A difference may be the machine's; "
            "`apidoc bench run` measures both on one.",
        )
    for obstacle, remedy in comparable.REMEDIES.items():
        if cases := [c for c in comparison.cases if (c.verdict, c.failure) == ("not-comparable", obstacle)]:
            others = f" (and {len(cases) - 1:,} more)" if cases[1:] else ""
            message = f"{cases[0].name}{others} is not compared: {remedy}"
            yield Diagnostic("note", message, cases[0].file, cases[0].line)
    verdicts = {case.verdict for case in comparison.cases}
    if verdicts - {"failed"} == {"only-old", "only-new"}:
        yield Diagnostic(
            "note",
            "The two sides have no case in common. If a table's column of measurements went into the "
            "names, list the columns that name a case in apidoc.toml, as [bench.table] key_columns.",
        )
