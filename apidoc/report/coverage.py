"""What a release gained and lost, in plain words for its notes."""

from collections.abc import Iterable, Sequence
from functools import partial

from apidoc.coverage.model import ANY, UNKNOWN, Coverage, Shift
from apidoc.coverage.wording import blocks, listed
from apidoc.report.templating import phrase


def coverage_sentences(coverage: Coverage, language: str) -> list[str]:
    """One line of plain text for each operator whose backends or data types changed."""
    if (since := coverage.since) is None:
        return []
    return [
        *new_operator_sentences(coverage, language),
        *_lines(coverage, "gained", "coverage_added", since.new_operators, language),
        *(phrase(language, "coverage_removed_operator", name=op) for op in since.removed_operators),
        *_lines(coverage, "lost", "coverage_dropped", since.removed_operators, language),
    ]


def new_operator_sentences(coverage: Coverage, language: str) -> list[str]:
    new_operators = coverage.since.new_operators if coverage.since else ()
    backends: dict[str, dict[str, None]] = {op: {} for op in new_operators}
    for cell in coverage.cells:
        if (
            cell.op in backends
            and cell.backend not in (ANY, UNKNOWN)
            and (cell.offered or cell.dtype == UNKNOWN)
        ):
            backends[cell.op][cell.backend] = None
    return [
        phrase(
            language,
            "coverage_new_operator_on" if on else "coverage_new_operator",
            name=op,
            backends=_listed(list(on), language),
        )
        for op, on in backends.items()
    ]


def _lines(coverage: Coverage, change: str, key: str, told: Iterable[str], language: str) -> list[str]:
    # What the library has is told by its kernels, or by its claims where no kernels are read.
    aspect = "implemented" if any(found.role == "implemented" for found in coverage.resolution) else "claimed"
    skipped = set(told)
    by_operator: dict[str, dict[str | None, list[Shift]]] = {}
    for shift in coverage.since.shifts if coverage.since else ():
        if (shift.aspect, shift.change) == (aspect, change) and shift.name not in skipped:
            by_operator.setdefault(shift.name, {}).setdefault(shift.condition, []).append(shift)
    say = partial(phrase, language)
    lines = []
    for op, by_condition in by_operator.items():
        texts = (
            say("coverage_only_with", text=_places(shifts, language), condition=condition)
            if condition
            else _places(shifts, language)
            for condition, shifts in by_condition.items()
        )
        lines.append(say("coverage_line", name=op, text=say(key, text=say("coverage_semicolon").join(texts))))
    return lines


def _places(shifts: Sequence[Shift], language: str) -> str:
    texts = []
    for backends, dtypes in blocks((shift.backend or ANY, shift.dtype or ANY) for shift in shifts):
        types = _listed(dtypes, language) or phrase(language, "coverage_all")
        texts.append(
            phrase(language, "coverage_types_on", dtypes=types, backends=_listed(backends, language))
            if backends
            else types
        )
    return phrase(language, "coverage_semicolon").join(texts)


def _listed(words: list[str], language: str) -> str:
    return listed(words, phrase(language, "coverage_comma"), phrase(language, "coverage_and"))
