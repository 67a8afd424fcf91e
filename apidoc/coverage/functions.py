"""Decides whether each public function is documented, tested, benchmarked and exported."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from operator import attrgetter

from apidoc.comments import parse_doc
from apidoc.coverage.matrix import Matrix
from apidoc.coverage.model import Aspect, Cell, Evidence, FunctionCoverage, State
from apidoc.coverage.usage import Usage, Use
from apidoc.exports.libraries import Exports
from apidoc.model.symbols import Symbol


@dataclass(frozen=True)
class EvidenceSources:
    """The inputs that can show a function to be covered. Each is None if it is not configured."""

    tests: Usage | None = None
    benchmarks: Usage | None = None
    results: Mapping[str, Use] | None = None
    exports: Exports | None = None
    only: Container[str] | None = None
    """The names that the tests and benchmarks were read for, if not all. The others are unknown."""
    reads_comments: bool = True
    """False for a release's rules and notes, which do not need the slow check of doc comments."""


def cover_functions(
    symbols: Sequence[Symbol], sources: EvidenceSources, matrix: Matrix
) -> tuple[FunctionCoverage, ...]:
    """Gives one row for each name of a function or method. Its overloads count together."""
    rows: dict[str, list[Cell]] = {}
    for cell in matrix.cells.values():
        rows.setdefault(cell.op, []).append(cell)
    covered = []
    functions = sorted(filter(is_counted, symbols), key=attrgetter("name"))
    for _, same_name in groupby(functions, key=attrgetter("name")):
        overloads = list(same_name)
        incomplete = next(filter(_lacks, overloads), None) if sources.reads_comments else None
        function, lacks = (incomplete, _lacks(incomplete)) if incomplete else (overloads[0], ())
        documented: State = "no" if lacks else "yes" if sources.reads_comments else "unknown"
        is_asked = sources.only is None or function.name in sources.only
        uses: dict[Aspect, Use] = {
            "documented": Use(documented, function.file, function.line),
            "tested": sources.tests.of_symbol(function) if sources.tests and is_asked else Use("unknown"),
            "benchmarked": _benchmarked(function, sources) if is_asked else Use("unknown"),
            "exported": _exported(overloads, sources.exports),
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


def is_counted(symbol: Symbol) -> bool:
    """Tell whether coverage counts the symbol. Destructors, copies and moves are not called by name."""
    is_special = symbol.cpp is not None and symbol.cpp.special not in (None, "default")
    return symbol.kind in ("function", "method") and symbol.params is not None and not is_special


def _lacks(function: Symbol) -> tuple[str, ...]:
    """Return the parts that the doc comment lacks.

    A comment in prose needs only a brief. One that lists a parameter must list all, and the result.
    """
    if "brief" in _parts_of(function.doc) and "parameters" not in _parts_of(function.doc):
        return ()
    wanted = ["brief", *(f"param {p.name}" for p in function.params or () if p.name.isidentifier())]
    # With no parameters, what it returns is all that the brief has to tell.
    if function.params and _returns_a_value(function):
        wanted.append("return")
    return tuple(part for part in wanted if part not in _parts_of(function.doc))


@lru_cache(maxsize=4096)  # most comments are the same in every release
def _parts_of(comment: str) -> set[str]:
    doc = parse_doc(comment)
    parts = {"brief": doc.brief(), "return": doc.of_kind("return", "retval"), "parameters": doc.parameters}
    parts |= {f"param {name}": section.text for name, section in doc.parameters.items()}
    return {part for part, is_there in parts.items() if is_there}


def _returns_a_value(function: Symbol) -> bool:
    ctype = None if function.cpp else function.ctype
    while ctype and ctype.kind in ("function", "typedef") and ctype.parts:
        ctype = ctype.parts[0]
    return ctype.name != "void" if ctype else function.returns not in ("void", "")


def _benchmarked(function: Symbol, sources: EvidenceSources) -> Use:
    uses = [sources.benchmarks.of_symbol(function)] if sources.benchmarks else []
    if sources.results is not None:
        uses.append(sources.results.get(function.name, Use("no")))
    best_first: tuple[State, ...] = ("yes", "unknown", "no")
    return min(uses, key=lambda use: best_first.index(use.state), default=Use("unknown"))


def _exported(overloads: Sequence[Symbol], exports: Exports | None) -> Use:
    if exports is None:
        return Use("unknown")
    libraries = [exports.library_of(function) for function in overloads]
    # The library need not hold an inline function, nor one of a profile that it was not built for.
    needed = (exports.can_tell_of(function) and not function.profiles for function in overloads)
    if any(is_needed and not library for is_needed, library in zip(needed, libraries, strict=True)):
        return Use("no")
    return Use("yes", next(filter(None, libraries))) if any(libraries) else Use("unknown")
