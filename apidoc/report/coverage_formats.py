"""Coverage for a terminal, as Markdown, as JSON and as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import msgspec

from apidoc.coverage.model import Cell, Coverage, Evidence, FunctionCoverage
from apidoc.report import coverage_sections as parts
from apidoc.report.as_json import document
from apidoc.report.escaping import one_line
from apidoc.report.templating import render

if TYPE_CHECKING:
    from rich.console import RenderableType

_LINES_PER_GAP, _LINES_PER_CHANGE = 8, 40
_CSV_COLUMNS = (
    *("kind", "name", "backend", "dtype", "documented", "claimed", "implemented", "tested", "benchmarked"),
    *("exported", "offered", "offered_as", "gap", "condition", "evidence"),
)
_CSV_SHIFT_COLUMNS = ("kind", "name", "backend", "dtype", "aspect", "before", "after", "change", "condition")
_FUNCTION_TITLES = ("Function", "Documented", "Tested", "Benchmarked", "Exported", "Test")
_CELL_TITLES = (
    "Operator",
    "Backend",
    "Data type",
    "Claimed",
    "Implemented",
    "Tested",
    "Only with",
    "Evidence",
)


def as_text(coverage: Coverage, *, in_full: bool) -> Iterator["RenderableType"]:
    """The gaps first. `in_full` cuts no list short, and adds each function and cell with its evidence."""
    from rich.text import Text

    yield Text(one_line(parts.title(coverage)), "bold")
    sections = parts.sections(coverage)
    most = None if in_full else _LINES_PER_CHANGE if coverage.since else _LINES_PER_GAP
    for title, lines in sections:
        yield Text(f"\n{title}", "bold green" if title == "Gained" else "bold yellow")
        yield from (f"  {one_line(line)}" for line in lines[:most])
        if most and len(lines) > most:
            yield Text(
                f"  and {len(lines) - most:,} more; see them with --name GLOB or --format markdown", "dim"
            )
    if not sections:
        yield "\nNothing was gained or lost." if coverage.since else "\nNo gap is known."
    if coverage.since:
        return
    if in_full:
        yield from _table(_FUNCTION_TITLES, [_function_row(function) for function in coverage.functions])
        yield from _table(_CELL_TITLES, [_cell_row(cell) for cell in coverage.cells])
    yield from _table(("Totals", "", ""), [parts.total_row(total) for total in coverage.totals])
    if not in_full and (unknown := list(parts.unknown_lines(coverage))):
        yield Text("\nLeft unknown", "bold")
        yield from (f"  {one_line(line)}" for line in unknown)


def _table(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator["RenderableType"]:
    """Aligned columns that are never cut or wrapped, so that a place can be copied."""
    from rich.cells import cell_len
    from rich.text import Text

    cells = [[one_line(cell) for cell in row] for row in rows]
    used = [at for at in range(len(titles)) if any(row[at] for row in cells)]
    widths = {at: max(cell_len(row[at]) for row in (titles, *cells)) for at in used}

    def line(row: Sequence[str]) -> str:
        return "  ".join(row[at] + " " * (widths[at] - cell_len(row[at])) for at in used).rstrip()

    if rows:
        yield Text(f"\n{line(titles)}", "bold")
        yield "\n".join(map(line, cells))


def _function_row(function: FunctionCoverage) -> tuple[str, ...]:
    tests = _places(evidence for evidence in function.evidence if evidence.of == "tested")
    return function.name, function.documented, function.tested, function.benchmarked, function.exported, tests


def _cell_row(cell: Cell) -> tuple[str, ...]:
    first_of_each = {evidence.of: evidence for evidence in reversed(cell.evidence)}
    states = (cell.claimed, cell.implemented, cell.tested)
    return (
        cell.op,
        cell.backend,
        cell.dtype,
        *states,
        cell.condition or "",
        _places(reversed(first_of_each.values())),
    )


def _places(evidence: Iterable[Evidence]) -> str:
    return " ".join(dict.fromkeys(map(parts.place, evidence)))


def as_markdown(coverage: Coverage) -> str:
    backends: dict[str, dict[str, list[str]]] = {}
    for cell in coverage.cells:
        if cell.offered:
            mark = "" if cell.tested in ("yes", "backend-unstated") else " ✗" if cell.tested == "no" else " ?"
            backends.setdefault(cell.op, {}).setdefault(cell.backend, []).append(cell.dtype + mark)
    return render(
        "coverage_report",
        "markdown",
        title=parts.title(coverage),
        since=coverage.since,
        sections=parts.sections(coverage),
        totals=[parts.total_row(total) for total in coverage.totals],
        unknown=list(parts.unknown_lines(coverage)),
        functions=[_FUNCTION_TITLES, *map(_function_row, coverage.functions)],
        operators=[
            ("Operator", *coverage.backends),
            *(
                (op, *(", ".join(on.get(backend, ())) for backend in coverage.backends))
                for op, on in backends.items()
            ),
        ],
    )


def as_json(coverage: Coverage) -> str:
    fields = msgspec.structs.asdict(coverage)
    return document(fields.pop("diagnostics"), **fields)


def as_csv(coverage: Coverage) -> str:
    """One row for each function, cell and reference function; or with `since`, for each shift."""
    buffer = io.StringIO()
    columns = _CSV_SHIFT_COLUMNS if coverage.since else _CSV_COLUMNS
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(columns)
    for row in map(msgspec.structs.asdict, coverage.since.shifts) if coverage.since else _csv_rows(coverage):
        writer.writerow(_inert(row.get(column) or "") for column in columns)
    return buffer.getvalue()


def _csv_rows(coverage: Coverage) -> Iterator[dict[str, object]]:
    for kind, items in (
        ("function", coverage.functions),
        ("cell", coverage.cells),
        ("reference", coverage.reference),
    ):
        for item in items:
            row = msgspec.structs.asdict(item)
            yield row | {
                "kind": kind,
                "name": row.get("name") or row["op"],
                "evidence": _places(item.evidence),
            }


def _inert(value: object) -> str:
    """Text that no spreadsheet takes for a formula, also where it splits rows at semicolons."""
    return re.sub(r"(^|;)([\s\"]*[=+\-@＝＋－＠])", r"\1'\2", one_line(value))
