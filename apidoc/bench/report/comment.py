"""Chooses what a pull request's comment shows of its benchmark results."""

from collections.abc import Sequence

from msgspec import Struct

from apidoc.bench.model import Case, ReleaseResults
from apidoc.bench.report import figures

_MOST_PER_OPERATOR = 20


class TouchedResults(Struct, frozen=True):
    """The results of a pull request and its base, with the operators that it touches."""

    results: ReleaseResults
    operators: frozenset[str]


class CommentTable(Struct, frozen=True):
    """The cases that a comment has room for, and how many were left out."""

    table: figures.CaseTable
    left_out: int


class CommentResults(Struct, frozen=True):
    """All that the comment's template is given about benchmarks."""

    summary: str
    operators: dict[str, CommentTable]
    more_operators: int
    others: CommentTable | None
    """The cases of other operators that clearly changed, as shared code can make them."""
    method: str


def comment_view(touched: TouchedResults, most: int) -> CommentResults:
    """Show at most `most` operators and as many rows of each, those with the most telling cases first."""
    comparison, by_operator = touched.results.comparison, touched.results.by_operator()

    def table(cases: Sequence[Case]) -> CommentTable:
        shown = figures.most_telling(cases, min(most, _MOST_PER_OPERATOR))
        return CommentTable(figures.table(shown, comparison, "en"), len(cases) - len(shown))

    own = {name: cases for name, cases in by_operator.items() if name and name in touched.operators}
    names = sorted(own, key=lambda name: min(map(figures.importance, own[name])))[:most]
    rest = (case for name, cases in by_operator.items() if name not in own for case in cases)
    others = [case for case in rest if figures.is_clear(case) or case.newly_failed or case.less_accurate]
    return CommentResults(
        summary=figures.headline(comparison.cases, "en"),
        operators={name: table(own[name]) for name in names},
        more_operators=len(own) - len(names),
        others=table(others) if others and most else None,
        method=figures.method(comparison, "en"),
    )
