"""This module tells whether a column such as `id` separates cases, or only the samples of one case."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence

from apidoc.render.delimited import DelimitedRow

_FEWEST_REPEATS = 3
_FAR_APART = 2

Sample = tuple[DelimitedRow, float]
Times = Sequence[Sequence[float]]
"""The times of one name, for each value that the column has there."""


def split_by(column: int, keys: Sequence[int], samples: Iterable[Sample]) -> list[Times]:
    """Return the times of each name whose rows differ in the column."""
    cases: dict[tuple[str, ...], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for row, time in samples:
        cases[tuple(map(row.cell, keys))][row.cell(column)].append(time)
    return [list(times.values()) for times in cases.values() if len(times) > 1]


def is_sampled_by_value(case: Times) -> bool:
    """Times play no part in this, so that a regression cannot change a case's name."""
    return min(map(len, case)) >= _FEWEST_REPEATS


def is_far_apart(case: Times) -> bool:
    """This goes by the quartiles, as one slow first sample is usual."""
    medians = sorted(map(statistics.median, case))
    quarter = len(medians) // 4
    return medians[-1 - quarter] >= _FAR_APART * medians[quarter] > 0
