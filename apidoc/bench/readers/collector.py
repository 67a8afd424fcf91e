"""Gathers the cases that a reader finds, and keeps an unusable number from becoming a timing."""

import math
import statistics
from array import array
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from msgspec.structs import replace

from apidoc.bench.model import EMPTY, Measurement, Metric, Naming, Quantity, Run, Summary
from apidoc.bench.timings import pool, summarise
from apidoc.bench.words import pattern
from apidoc.config.bench import BenchSettings
from apidoc.errors import ApidocError
from apidoc.model.symbols import Diagnostic

SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
# Past these, a number is a placeholder or damage, and arithmetic on it could overflow.
_SHORTEST, _LONGEST = 1e-20, 1e12
_LARGEST_CV, _LARGEST_COUNT, _LARGEST_METRIC = 1e6, 1e15, 1e30
LONGEST_NAME = 4096


class UnknownFormat(ApidocError):
    """The file is not a result file of any kind, as opposed to a damaged one."""


def _series() -> "array[float]":
    """Return an empty array of floats, which takes a quarter of the memory of a list."""
    return array("d")


@dataclass(slots=True)
class _Draft:
    """What has been read of one case so far."""

    line: int | None
    samples: "array[float]" = field(default_factory=_series)
    summaries: list[Summary] = field(default_factory=list)
    failure: str | None = None
    skip: str | None = None
    metrics: "defaultdict[Metric, array[float]]" = field(default_factory=lambda: defaultdict(_series))
    other_samples: "defaultdict[str | None, array[float]]" = field(
        default_factory=lambda: defaultdict(_series)
    )
    iterations: tuple[float | None, ...] = ()
    """Their number, or two of their numbers where it varies."""
    quantity: str | None = None
    measure: Quantity = "time"
    work: Mapping[str, float] | None = None
    errors: dict[str, list[float]] | None = None
    unit: float = SECONDS["us"]
    naming: Naming | None = None
    divided_by: int | None = None
    key: str | None = None


class Collector:
    """Gathers the cases of one file. Reporting a name again adds to its case."""

    def __init__(self, file: str, settings: BenchSettings) -> None:
        self.file = file
        self.settings = settings
        self.hardware: str | None = None
        self.line: int | None = None
        """Where the reader is, in formats whose lines mean something."""
        self._drafts: dict[str, _Draft] = {}
        self._diagnostics: list[Diagnostic] = []

    def sample(self, name: str, seconds: float | None) -> None:
        if seconds is not None and _SHORTEST <= seconds <= _LONGEST:
            self._draft(name).samples.append(seconds)
        elif not self._draft(name).skip:  # some harnesses print a zero for a case that they skipped
            self.fail(name, "no usable time")

    def other_sample(self, name: str, seconds: float, quantity: str | None) -> None:
        if _SHORTEST <= seconds <= _LONGEST:
            self._draft(name).other_samples[quantity].append(seconds)

    def timed_as(
        self, name: str, quantity: str | None, unit: float = 1e-6, iterations: float | None = None
    ) -> None:
        draft = self._draft(name)
        draft.quantity, draft.unit = quantity, unit
        if iterations not in draft.iterations:
            draft.iterations = (*draft.iterations[:1], iterations)

    def measured_in(self, name: str, measure: Quantity, unit: float) -> None:
        """Say that the samples are cycles, or the inverse of a rate that was written in this unit."""
        draft = self._draft(name)
        draft.measure, draft.unit = measure, unit

    def work(self, name: str, per_iteration: Mapping[str, float]) -> None:
        self._draft(name).work = per_iteration

    def counters(self, name: str, values: Mapping[str, object]) -> None:
        """Record the counters that `bench.accuracy` names. A NaN counts as an infinite error."""
        for counter, value in values.items() if self.settings.accuracy else ():
            if any(fnmatchcase(counter.lower(), glob.lower()) for glob in self.settings.accuracy):
                number = as_number(value)
                if number is not None or "nan" in str(value).lower() or "inf" in str(value).lower():
                    draft = self._draft(name)
                    draft.errors = draft.errors or {}
                    error = math.inf if number is None else abs(number)
                    draft.errors.setdefault(_text(counter), []).append(error)

    def named(self, name: str, naming: Naming) -> None:
        self._draft(name).naming = naming

    def summary(self, name: str, mean: float | None, cv: float | None, count: float | None) -> None:
        """Add a mean, with its relative standard deviation and number of samples where they are known."""
        if mean is None or not _SHORTEST <= mean <= _LONGEST:
            self.fail(name, "no usable time")
        elif cv and count and 0 < cv <= _LARGEST_CV and 2 <= count <= _LARGEST_COUNT:
            self._draft(name).summaries.append(Summary(mean, cv, int(count)))
        else:
            self.sample(name, mean)

    def metrics(self, name: str, values: Mapping[Metric, float | None]) -> None:
        for metric, value in values.items():
            if value is not None and 0 <= value <= _LARGEST_METRIC:
                self._draft(name).metrics[metric].append(value)

    def divided(self, name: str, threads: int) -> None:
        self._draft(name).divided_by = threads

    def match_by(self, name: str, key: str) -> None:
        self._draft(name).key = key

    def fail(self, name: str, reason: str) -> None:
        """Mark a case as failed, which voids its times: runs that happened to finish are no fair sample."""
        draft = self._draft(name)
        draft.failure = draft.failure or reason

    def skip(self, name: str, reason: str) -> None:
        self._draft(name).skip = reason

    def status(self, name: str, word: str) -> None:
        """Record a status other than success, as a skip or a failure."""
        (self.skip if pattern("cell_skipped").fullmatch(word) else self.fail)(name, word)

    def require_at_most(self, count: int, limit: int, things: str) -> None:
        """Refuse a file past a limit. Parsed, small things take a hundred times the memory of their text."""
        if count > limit:
            raise self.error(f"it is past the limit of {limit:,} {things}. Split it into several files.")

    def guess(self, message: str) -> None:
        self._diagnostics.append(Diagnostic("guess", message, self.file, self.line))

    def error(self, problem: str) -> ApidocError:
        return ApidocError(f"{self.file}:{self.line}: {problem}" if self.line else f"{self.file}: {problem}")

    def finish(self) -> Run:
        measurements = tuple(_measurement(name, self._drafts.pop(name)) for name in list(self._drafts))
        return Run(
            self.file,
            measurements,
            self.hardware and _text(self.hardware),
            tuple(dict.fromkeys(self._diagnostics)),
        )

    def _draft(self, name: str) -> _Draft:
        if name not in self._drafts:
            if len(name) > LONGEST_NAME:
                raise self.error(f"a case's name is past the limit of {LONGEST_NAME} characters. Shorten it.")
            self._drafts[name] = _Draft(self.line)
        return self._drafts[name]


def as_number(value: object) -> float | None:
    """Read a number that a harness may have written as a string."""
    try:
        number = float(str(value))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _text(value: str) -> str:
    """Replace lone surrogates, which JSON can spell and no output could hold."""
    return value.encode(errors="replace").decode()


def _measurement(name: str, draft: _Draft) -> Measurement:
    untimed = Measurement(
        _text(name),
        line=draft.line,
        divided_by=draft.divided_by,
        key=draft.key,
        naming=draft.naming,
        quantity=draft.quantity,
        measure=draft.measure,
        unit=draft.unit,
    )
    if draft.failure or not (draft.samples or draft.summaries):
        reason = _text(draft.failure or draft.skip or "no time")
        return replace(untimed, failure=reason, skipped=not draft.failure)
    summaries = [*draft.summaries, *([summarise(draft.samples)] if draft.summaries and draft.samples else [])]
    return replace(
        untimed,
        samples=() if summaries else draft.samples,
        summary=pool(summaries) if summaries else None,
        metrics={metric: statistics.median(values) for metric, values in draft.metrics.items()} or EMPTY,
        work=draft.work or EMPTY,
        errors={counter: statistics.median(each) for counter, each in (draft.errors or {}).items()} or EMPTY,
        other_samples=dict(draft.other_samples) or EMPTY,
        iterations=draft.iterations[0] if len(draft.iterations) == 1 else None,
    )
