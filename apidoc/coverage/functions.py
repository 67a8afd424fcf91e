"""This module says whether each public function is documented, tested, benchmarked and exported."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from apidoc.comments import parse_doc
from apidoc.coverage.matrix import Matrix
from apidoc.coverage.model import Aspect, Cell, Evidence, FunctionCoverage, State
from apidoc.coverage.usage import Usage, Use
from apidoc.model.symbols import Symbol


@dataclass(frozen=True)
class EvidenceSources:
    """These can show that a function is covered. Each is None where it is not configured."""

    tests: Usage | None = None
    benchmarks: Usage | None = None
    results: Mapping[str, Use] | None = None
    exports: Mapping[str, str] | None = None
    """Each exported name comes with its library."""


def cover_functions(
    functions: Sequence[Symbol], sources: EvidenceSources, matrix: Matrix
) -> tuple[FunctionCoverage, ...]:
    rows: dict[str, list[Cell]] = {}
    for cell in matrix.cells.values():
        rows.setdefault(cell.op, []).append(cell)
    covered = []
    for function in sorted(functions, key=lambda f: (f.name, f.signature)):
        lacks = _lacks(function)
        uses: dict[Aspect, Use] = {
            "documented": Use("no" if lacks else "yes", function.file, function.line),
            "tested": sources.tests.of(function.name) if sources.tests else Use("unknown"),
            "benchmarked": _benchmarked(function.name, sources),
            "exported": _exported(function, sources),
        }
        stated = matrix.implemented.by_name.get(function.name) or matrix.claimed.by_name.get(
            function.name, set()
        )
        op = matrix.operators.row(function.name) if stated else None
        offered = [
            cell for cell in rows.get(op or "", ()) if cell.offered and (cell.backend, cell.dtype) in stated
        ]
        covered.append(
            FunctionCoverage(
                function.name,
                function.group,
                function.file,
                function.line,
                documented=uses["documented"].state,
                tested=uses["tested"].state,
                benchmarked=uses["benchmarked"].state,
                exported=uses["exported"].state,
                lacks=lacks,
                op=op,
                backends=tuple(b for b in matrix.backends if any(cell.backend == b for cell in offered)),
                dtypes=tuple(d for d in matrix.dtypes if any(cell.dtype == d for cell in offered)),
                evidence=tuple(Evidence(of, use.file, use.line) for of, use in uses.items() if use.file),
            )
        )
    return tuple(covered)


def _lacks(function: Symbol) -> tuple[str, ...]:
    wanted = ["brief", *(f"param {p.name}" for p in function.params or () if p.name.isidentifier())]
    # With no parameters, what it returns is all that the brief has to tell.
    if function.params and _returns_a_value(function):
        wanted.append("return")
    return tuple(part for part in wanted if part not in _parts_of(function.doc))


@lru_cache(maxsize=4096)  # most comments are the same in every release
def _parts_of(comment: str) -> set[str]:
    doc = parse_doc(comment)
    parts = {"brief": doc.brief(), "return": doc.of_kind("return", "retval")} | {
        f"param {name}": section.text for name, section in doc.parameters.items()
    }
    return {part for part, is_there in parts.items() if is_there}


def _returns_a_value(function: Symbol) -> bool:
    ctype = function.ctype
    while ctype and ctype.kind in ("function", "typedef") and ctype.parts:
        ctype = ctype.parts[0]
    return (ctype.name if ctype else function.returns) != "void"


def _benchmarked(name: str, sources: EvidenceSources) -> Use:
    uses = [sources.benchmarks.of(name)] if sources.benchmarks else []
    if sources.results is not None:
        uses.append(sources.results.get(name, Use("no")))
    best_first: tuple[State, ...] = ("yes", "unknown", "no")
    return min(uses, key=lambda use: best_first.index(use.state), default=Use("unknown"))


def _exported(function: Symbol, sources: EvidenceSources) -> Use:
    if sources.exports is not None and function.name in sources.exports:
        return Use("yes", sources.exports[function.name])
    # The library need not hold an inline function, nor one of a profile that it was not built for.
    if sources.exports is None or function.inline or function.profiles:
        return Use("unknown")
    return Use("no")
