"""Indexes the facts of one role, such as `implemented`, to give the state of any cell."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from apidoc.coverage.model import ANY, UNKNOWN, TestState
from apidoc.coverage.operators import Operators
from apidoc.coverage.records import CLAIMED, EVERY_OPERATOR, Extracted, Fact
from apidoc.syntax.conditions import Condition

CellRole = Literal["claimed", "implemented", "tested"]


class FactPlace(NamedTuple):
    """The line that states a fact, with the `#if` that it stands under."""

    file: str
    line: int | None
    condition: Condition
    source: str | None


class Answer(NamedTuple):
    """A cell's state in one role, with the lines that support it."""

    state: TestState
    places: Sequence[FactPlace] = ()


class FactIndex:
    """The facts of one role, by operator, backend and data type."""

    def __init__(
        self,
        role: CellRole,
        extracted: Iterable[Extracted],
        operators: Operators,
        kernels: "FactIndex | None" = None,
    ) -> None:
        """`kernels` settles which operator a claim is about, where its alias leads to several."""
        self.role = role
        self._kernels = kernels
        self.rows: dict[str, dict[tuple[str, str], list[FactPlace]]] = defaultdict(lambda: defaultdict(list))
        """For each operator, where each backend and data type is stated."""
        self.by_name: dict[str, set[tuple[str, str]]] = defaultdict(set)
        """The same before functions are gathered into groups."""
        self._doubts: dict[str, list[tuple[Sequence[str] | None, FactPlace | None]]] = defaultdict(list)
        self._scopes: list[Sequence[str] | None] = []
        for found in extracted:
            if found.extractor.role == role:
                self._add(found, operators)

    def _add(self, found: Extracted, operators: Operators) -> None:
        extractor = found.extractor
        if found.skipped:
            self._doubts[EVERY_OPERATOR].append((found.backends, None))
        if any(file.content.records for file in found.files):
            self._scopes.append(found.backends)
        for file in found.files:
            for fact in file.content.facts:
                place = FactPlace(file.path, fact.line, fact.condition, extractor.source)
                for name in self._meant(operators.names(fact.op, extractor.aliases), fact):
                    if row := operators.row(name):
                        self.rows[row][fact.backend, fact.dtype].append(place)
                        self.by_name[name].add((fact.backend, fact.dtype))
            for suspect in file.content.suspects:
                for row in filter(None, map(operators.row, operators.names(suspect, extractor.aliases))):
                    self._doubts[row].append(
                        (found.backends, FactPlace(file.path, None, (), extractor.source))
                    )

    def _meant(self, names: list[str], fact: Fact) -> list[str]:
        if self._kernels is None or not self._kernels.rows:
            return names
        kept = [name for name in names if (fact.backend, fact.dtype) in self._kernels.by_name.get(name, ())]
        return kept or names[:1]

    def answer(self, op: str, backend: str, dtype: str, is_claimed: bool = False) -> Answer:
        """Return a cell's state: `no` only if the role covers the backend, and no unknown could match."""
        stated = self.rows.get(op, {})
        if UNKNOWN in (backend, dtype):
            return Answer("unknown", stated.get((backend, dtype), ()))
        found: dict[TestState, list[FactPlace]] = {"yes": [], "backend-unstated": [], "unknown": []}
        for (stated_backend, stated_dtype), places in stated.items():
            if stated_dtype == CLAIMED and is_claimed:
                stated_dtype = dtype
            if state := self._bearing(stated_backend, stated_dtype, backend, dtype):
                found[state] += places
        for state, places in found.items():
            if places:
                return Answer(state, places)
        doubts = [
            place
            for scope, place in (*self._doubts.get(op, ()), *self._doubts.get(EVERY_OPERATOR, ()))
            if _covers(scope, backend)
        ]
        if doubts or not any(_covers(scope, backend) for scope in self._scopes):
            return Answer("unknown", list(filter(None, doubts)))
        return Answer("no")

    def _bearing(self, stated_backend: str, stated_dtype: str, backend: str, dtype: str) -> TestState | None:
        """Return the state that a fact gives a cell, or None if unrelated. An `any` axis matches all."""
        open_backend = backend != ANY and stated_backend != backend
        open_dtype = dtype != ANY and stated_dtype != dtype
        if (open_backend and stated_backend not in (ANY, UNKNOWN)) or (
            open_dtype and stated_dtype not in (ANY, UNKNOWN)
        ):
            return None
        if (open_backend and stated_backend == UNKNOWN) or (open_dtype and stated_dtype == UNKNOWN):
            return "unknown"
        # A kernel for any type serves them all, but a test that names none is no test of each.
        if self.role == "tested" and open_dtype:
            return "unknown"
        return "backend-unstated" if self.role == "tested" and open_backend else "yes"


def _covers(scope: Sequence[str] | None, backend: str) -> bool:
    return scope is None or backend == ANY or backend in scope
