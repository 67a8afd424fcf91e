"""This module has the view of coverage: the totals, the matrix, the functions and the reference API."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from apidoc.coverage import model
from apidoc.coverage.model import Coverage, Evidence
from apidoc.coverage.report.sections import percent, place
from apidoc.coverage.totals import narrowed
from apidoc.sphinx.context import Context
from apidoc.sphinx.links import Target
from apidoc.sphinx.views.parts import DataTable, Facet, Part, Row, Span, Spans, symbol_cell, text_cell

# Each has a shape of its own, so that colour only repeats it; and each is a character that pdfLaTeX knows.
_MARKS = {
    "tested": "✓",
    "backend-unstated": "~",
    "offered": "•",
    "untested": "◦",
    "not-implemented": "✕",
    "target-missed": "!",
    "unknown": "?",
}
_ASPECTS = ("documented", "tested", "benchmarked", "exported")
_MOST_UNREADABLE = 5


def coverage_view(context: Context, patterns: tuple[str, ...] = ()) -> tuple[Part, ...]:
    coverage = narrowed(context.library.coverage, patterns) if patterns else context.library.coverage
    parts = [Part(table=totals_table(context, coverage))]
    for title, make in (("matrix", _matrix), ("functions", _functions), ("reference_api", _reference)):
        if (table := make(context, coverage)).rows:
            parts.append(Part(context.say(title), table=table))
    if gaps := _not_understood(context, coverage):
        parts.append(Part(context.say("not_understood"), gaps))
    return tuple(parts)


def totals_table(context: Context, coverage: Coverage) -> DataTable:
    counted = ["yes", "no", "unknown"]
    if any(total.backend_unstated for total in coverage.totals):
        counted.append("backend_unstated")
    rows = []
    for total in coverage.totals:
        counts = (getattr(total, state) for state in counted)
        figures = (percent(total.yes, total.count), *(f"{count:,}" for count in counts))
        title = text_cell(context.say(f"total_{total.measure}"))
        rows.append(Row((title, *(text_cell(figure, "figure") for figure in figures))))
    titles = ("measure", "share", *(f"count_{state}" for state in counted))
    return DataTable(tuple(map(context.say, titles)), tuple(rows), "totals")


def _not_understood(context: Context, coverage: Coverage) -> tuple[str, ...]:
    lines = [
        context.say(
            f"unknown_{found.role}",
            n=found.unknown,
            total=found.records,
            share=percent(found.unknown, found.records),
        )
        for found in coverage.resolution
        if found.unknown
    ]
    said = [found for found in coverage.diagnostics if found.level == "unreadable" or not found.file]
    lines += [f"{d.file}: {d.message}" if d.file else d.message for d in said if d.level != "guess"][
        :_MOST_UNREADABLE
    ]
    return tuple(lines)


def _state(cell: model.Cell) -> str:
    if cell.gap:
        return cell.gap
    if not cell.offered:
        return "unknown"
    return {"yes": "tested", "no": "untested", "unknown": "offered"}.get(cell.tested, cell.tested)


def _matrix(context: Context, coverage: Coverage) -> DataTable:
    say = context.say
    by_row: dict[tuple[str, str], dict[str, model.Cell]] = defaultdict(dict)
    for cell in coverage.cells:
        by_row[cell.op, cell.backend][cell.dtype] = cell
    dtypes = _in_order((cell.dtype for cell in coverage.cells), coverage.dtypes)
    backends = _in_order((backend for _, backend in by_row), coverage.backends)
    meanings = {s: say(f"state_{s}") for s in _in_order(map(_state, coverage.cells), list(_MARKS))}
    by_backend = () if backends == (model.ANY,) else (Facet(say("backend"), backends),)
    facets = (*by_backend, Facet(say("dtype"), dtypes), Facet(say("state"), tuple(meanings.values())))

    def mark(cell: model.Cell | None) -> Spans:
        if cell is None:
            return ()
        hint = say("only_with", names=cell.condition) if cell.condition else ""
        return (Span(_MARKS[_state(cell)], _state(cell), hint=hint),)

    rows = tuple(
        Row(
            (
                _operator(context, op, cells.values()),
                *((Span(backend, "backend"),) for _ in by_backend),
                *(mark(cells.get(dtype)) for dtype in dtypes),
            ),
            tuple((backend, dtype, meanings[_state(cell)])[-len(facets) :] for dtype, cell in cells.items()),
        )
        for (op, backend), cells in by_row.items()
    )
    legend = tuple(Span(_MARKS[state], state, hint=meaning) for state, meaning in meanings.items())
    columns = (say("operator"), *(facet.title for facet in by_backend), *dtypes)
    return DataTable(columns, rows, "matrix", facets, legend)


def _operator(context: Context, name: str, cells: Iterable[model.Cell]) -> Spans:
    target: Target | None = None
    if context.library.has_api:
        target = ("symbol", name) if name in context.library.current_names else ("group", name)
    return (Span(name, "code", target, _source(found for cell in cells for found in cell.evidence)),)


def _in_order(values: Iterable[str], order: Sequence[str]) -> tuple[str, ...]:
    present = set(values)
    return tuple(value for value in dict.fromkeys((*order, *sorted(present))) if value in present)


def _source(evidence: Iterable[Evidence], *aspects: str) -> str:
    return next(
        (place(found) for found in evidence if found.of in (aspects or ("implemented", "claimed"))), ""
    )


def _answer(context: Context, state: str, hint: str) -> Spans:
    return (Span(context.say(state), state, hint=hint),)


def _functions(context: Context, coverage: Coverage) -> DataTable:
    say, functions = context.say, coverage.functions
    aspects = [aspect for aspect in _ASPECTS if any(getattr(f, aspect) != "unknown" for f in functions)]
    rows = []
    for function in functions:
        states = {aspect: getattr(function, aspect) for aspect in aspects}
        hints = {aspect: _source(function.evidence, aspect) for aspect in aspects}
        hints["documented"] = ", ".join(function.lacks)
        cells = (_answer(context, state, hints[aspect]) for aspect, state in states.items())
        facts = tuple((say(f"not_{aspect}"),) for aspect, state in states.items() if state == "no")
        rows.append(Row((symbol_cell(function.name), *cells), facts))
    facet = Facet(say("gap"), tuple(say(f"not_{aspect}") for aspect in aspects))
    return DataTable((say("function"), *map(say, aspects)), tuple(rows), facets=(facet,))


def _reference(context: Context, coverage: Coverage) -> DataTable:
    say = context.say
    rows = tuple(
        Row(
            (
                text_cell(function.name, "code"),
                symbol_cell(function.offered_as) or _answer(context, function.offered, ""),
                _answer(context, function.tested, _source(function.evidence, "tested")),
            ),
            ((say(function.offered), say(function.tested)),),
        )
        for function in coverage.reference
    )
    answers = tuple(map(say, ("yes", "no", "unknown")))
    facets = (Facet(say("offered"), answers), Facet(say("tested"), answers))
    return DataTable((say("function"), say("offered"), say("tested")), rows, facets=facets)
