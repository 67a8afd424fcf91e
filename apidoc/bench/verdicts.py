"""Decides which differences are real.

Each case is tested on the logarithms of its times: by Mann-Whitney's test where it has enough finely timed
samples, and otherwise by Welch's. Samples that share a process must differ by more than the threshold, not
only from zero. Benjamini and Hochberg's procedure then limits false discoveries over all cases. A change that
passes is clear if it also reaches the threshold and exceeds one tick of the timer.

Rounding to a tick adds a variance of tick² ÷ 12, which is taken as the least. A verdict is about binaries,
not source: moving a loop to another address can change its time.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from apidoc.bench.model import Summary, Verdict
from apidoc.bench.timings import Pair, Timings, centre, count

Floats = NDArray[np.float64]

_ALPHA = 0.05
_FEWEST_FOR_RANKS = 10
# The exact distribution costs the fourth power of this, and past it the normal one is as good.
_MOST_FOR_EXACT_RANKS = 50
_CASES_PER_BATCH = 1000
_ROUNDING_NOISE = 1e-12


class Judgement(NamedTuple):
    """A verdict, with the 95% interval of the ratio that it rests on."""

    verdict: Verdict
    interval: tuple[float, float] | None = None


# The mean of a side's log times. It is coarse where the timer's tick, not the spread, limits what is known.
_LOG_MEAN = np.dtype(
    [("value", float), ("variance", float), ("samples", float), ("has_spread", bool), ("coarse", bool)]
)
LogMeans = NDArray[np.void]


class _Tests(NamedTuple):
    """The outcome of the test for each case, as arrays on the scale of log(new ÷ old)."""

    p_values: Floats
    lows: Floats
    highs: Floats


def judge(pairs: Sequence[Pair], threshold: float) -> list[Judgement]:
    """Judge all of a release's cases together. Each pair must have enough samples."""
    old = np.fromiter((_log_mean(pair.old, pair.ticks[0]) for pair in pairs), _LOG_MEAN)
    new = np.fromiter((_log_mean(pair.new, pair.ticks[1]) for pair in pairs), _LOG_MEAN)
    testable = np.flatnonzero(
        (old["has_spread"] | new["has_spread"]) & (old["variance"] > 0) & (new["variance"] > 0)
    ).tolist()
    judgements = [Judgement("too-few-samples")] * len(pairs)
    if not testable:
        return judgements
    tested, old, new = [pairs[index] for index in testable], old[testable], new[testable]
    ratios = np.array([centre(pair.new) / centre(pair.old) for pair in tested])
    signs = np.where(ratios >= 1, 1.0, -1.0)
    least_change = np.abs(np.log1p(signs * threshold))
    margins = np.where([pair.independent for pair in tested], 0.0, least_change)

    tests = _welch(old, new, signs, margins)
    for batch in _rank_batches(tested, old["coarse"] | new["coarse"]):
        _replace_by_ranks(tests, batch, [tested[position] for position in batch], signs, margins)

    significant = _discoveries(tests.p_values)
    # Rounding alone can move a time by one tick, however many samples there are.
    beyond_rounding = [abs(centre(pair.new) - centre(pair.old)) > max(pair.ticks) * 1.001 for pair in tested]
    clear = significant & (np.abs(np.log(ratios)) >= least_change) & beyond_rounding
    # The ratio of the medians can lie just outside an interval that was found another way.
    lows, highs = np.minimum(np.exp(tests.lows), ratios), np.maximum(np.exp(tests.highs), ratios)
    for index, is_clear, sign, low, high in zip(testable, clear, signs, lows, highs, strict=True):
        verdict: Verdict = "no-clear-change" if not is_clear else "slower" if sign > 0 else "faster"
        judgements[index] = Judgement(verdict, (float(low), float(high)))
    return judgements


def _discoveries(p_values: Floats) -> NDArray[np.bool_]:
    """Mark the p-values that pass Benjamini and Hochberg's procedure."""
    ordered = np.sort(p_values)
    passing = ordered[ordered * len(ordered) <= _ALPHA * np.arange(1, len(ordered) + 1)]
    return p_values <= float(passing.max(initial=-1.0))


def _log_mean(timings: Timings, tick: float) -> tuple[float, float, int, bool, bool]:
    if isinstance(timings, Summary):
        value, spread = math.log(timings.mean), timings.cv
    else:
        logs = list(map(math.log, timings))
        value = math.fsum(logs) / len(logs)
        spread = math.sqrt(math.fsum((log - value) ** 2 for log in logs) / (len(logs) - 1))
    has_spread = spread > _ROUNDING_NOISE
    variance = spread**2 / count(timings) if has_spread else 0.0
    floor = (tick / math.exp(value)) ** 2 / 12
    return value, max(variance, floor), count(timings), has_spread, floor > variance


def _welch(old: LogMeans, new: LogMeans, signs: Floats, margins: Floats) -> _Tests:
    variance = old["variance"] + new["variance"]
    freedom = variance**2 / sum(side["variance"] ** 2 / (side["samples"] - 1) for side in (old, new))
    change, error = new["value"] - old["value"], np.sqrt(variance)
    p_values = np.minimum(2 * special.stdtr(freedom, (margins - signs * change) / error), 1)
    reach = np.minimum(-special.stdtrit(freedom, _ALPHA / 2) * error, 100)
    return _Tests(p_values, change - reach, change + reach)


def _rank_batches(pairs: list[Pair], coarse: NDArray[np.bool_]) -> list[list[int]]:
    """Return the cases that the rank test suits, in batches with the same numbers of samples."""
    by_size = defaultdict(list)
    for position, pair in enumerate(pairs):
        if not (isinstance(pair.old, Summary) or coarse[position]):
            by_size[count(pair.old), count(pair.new)].append(position)
    return [
        positions[start : start + _CASES_PER_BATCH]
        for sizes, positions in by_size.items()
        if min(sizes) >= _FEWEST_FOR_RANKS and _smallest_rank_p(*sizes) <= _ALPHA / len(pairs)
        for start in range(0, len(positions), _CASES_PER_BATCH)
    ]


def _smallest_rank_p(old_count: int, new_count: int) -> float:
    if max(old_count, new_count) <= _MOST_FOR_EXACT_RANKS:
        return 2 / math.comb(old_count + new_count, old_count)
    return math.erfc(old_count * new_count / 2 / _rank_deviation(old_count, new_count) / math.sqrt(2))


def _rank_deviation(old_count: int, new_count: int) -> float:
    return math.sqrt(old_count * new_count * (old_count + new_count + 1) / 12)


def _replace_by_ranks(
    tests: _Tests, batch: list[int], pairs: list[Pair], signs: Floats, margins: Floats
) -> None:
    """Use Mann-Whitney's test and its interval, which a few disturbed samples do not move."""
    from scipy import stats  # it takes 50 MB and half a second more than `special`

    old, new = (np.log(np.array(side)) for side in ([p.old for p in pairs], [p.new for p in pairs]))
    sizes = old.shape[1], new.shape[1]
    exact = max(sizes) <= _MOST_FOR_EXACT_RANKS
    sign, margin = signs[batch, np.newaxis], margins[batch, np.newaxis]
    outcome = stats.mannwhitneyu(
        sign * new - margin,
        sign * old,
        alternative="greater",
        method="exact" if exact else "asymptotic",
        axis=1,
    )
    tests.p_values[batch] = np.clip(2 * outcome.pvalue, 0, 1)
    if exact:
        changes = np.sort((new[:, :, np.newaxis] - old[:, np.newaxis, :]).reshape(len(batch), -1))
        outside = int(math.prod(sizes) / 2 - stats.norm.isf(_ALPHA / 2) * _rank_deviation(*sizes) - 0.5)
        tests.lows[batch], tests.highs[batch] = changes[:, outside], changes[:, -1 - outside]
