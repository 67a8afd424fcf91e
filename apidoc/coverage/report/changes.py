"""This module words what changed since a revision, in one line for all that happened to a group of cells."""

from collections.abc import Iterator

from apidoc.coverage.model import ANY, Coverage, Gap, Shift, Since
from apidoc.coverage.report.notes import new_operators
from apidoc.coverage.wording import lacking, lines_by_name, listed

_OPENED: dict[Gap, str] = {
    "not-implemented": "claimed but not implemented",
    "target-missed": "misses a target",
    "untested": "named by no test",
}
_CLOSED: dict[Gap | None, str] = {
    "not-implemented": "was claimed with no kernel",
    "target-missed": "had missed a target",
}
_NOT_UNDERSTOOD = {"implemented": "registrations", "claimed": "claims", "tested": "tests"}

_Place = tuple[str, str, str]


def changes(coverage: Coverage, since: Since) -> Iterator[tuple[str, list[str]]]:
    """Yield each title with its lines."""
    names = set(since.new_functions)
    functions = [function for function in coverage.functions if function.name in names]

    opened = lines_by_name((c.op, c.backend, c.dtype, _OPENED[c.gap]) for c in since.opened if c.gap)
    opened += [f"{f.name}: called by no test" for f in functions if f.tested == "no"]
    opened += [f"{f.name}: its doc comment lacks {lacking(f.lacks)}" for f in functions if f.lacks]
    yield "New gaps", opened

    removed = dict.fromkeys(since.removed_operators)
    lost = (
        (*place, f"no longer {' or '.join(shift.aspect for shift in shifts)}")
        for place, shifts in _by_place(since, "lost").items()
        if place[0] not in removed
    )
    yield "Lost", [f"removed operator {op}" for op in removed] + lines_by_name(lost)

    closed = {(cell.op, cell.backend, cell.dtype): _CLOSED.get(cell.gap) for cell in since.closed}
    gained = (
        (
            *place,
            "; ".join(filter(None, [f"now {listed([_gain(shift) for shift in shifts])}", closed.get(place)])),
        )
        for place, shifts in _by_place(since, "gained").items()
    )
    operators = new_operators(coverage)
    added = [
        f"new function {f.name}" + (", tested" if f.tested == "yes" else "")
        for f in functions
        if f.name not in operators
    ]
    new = [f"new operator {op}" + (f", on {listed(on)}" if on else "") for op, on in operators.items()]
    yield "Gained", new + added + lines_by_name(gained)

    unclear = (
        (*place, "; ".join(f"{shift.aspect} was {shift.before}, now {shift.after}" for shift in shifts))
        for place, shifts in _by_place(since, "unclear").items()
    )
    more = [
        f"{_NOT_UNDERSTOOD[found.role]} not understood: {found.unknown:,} more"
        for found in since.more_unknown
        if found.role in _NOT_UNDERSTOOD
    ]
    yield "Unclear", lines_by_name(unclear) + more


def _by_place(since: Since, change: str) -> dict[_Place, list[Shift]]:
    shifts: dict[_Place, list[Shift]] = {}
    for shift in since.shifts:
        if shift.change == change:
            shifts.setdefault((shift.name, shift.backend or ANY, shift.dtype or ANY), []).append(shift)
    return shifts


def _gain(shift: Shift) -> str:
    if shift.after == "backend-unstated":
        return "tested (the test names no backend)"
    return f"{shift.aspect} (only with {shift.condition})" if shift.condition else shift.aspect
