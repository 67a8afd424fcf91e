"""The Rule type, the decorator that makes one from a function, and what rules word their findings with."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from apidoc.model.changes import Change
from apidoc.model.findings import Finding, Severity
from apidoc.release.release import Release

Input = Literal[
    "notes", "version", "version_macros", "required_sections", "results", "exports", "coverage", "silenced"
]
Check = Callable[[Release], Iterable[Finding]]
_SINGULAR = {"is": "is", "was": "was", "it": "it", "the entry": "the entry"}
_PLURAL = {"is": "are", "was": "were", "it": "them", "the entry": "the entries"}


@dataclass(frozen=True)
class Rule:
    """A function that yields a release's findings, with the text that explains it."""

    id: str
    level: Severity | None
    """The default. None where each finding carries its own."""
    summary: str
    explanation: str
    check: Check
    needs: Input | None = None
    """The attribute of the Release without which the rule does not run."""
    lasts: bool = False
    """Its findings are about a state, and come again in each release until that is mended."""


def rule(
    id: str, level: Severity | None, needs: Input | None = None, *, lasts: bool = False
) -> Callable[[Check], Rule]:
    """Make a rule of a function. Its docstring is the rule's summary, then its explanation for users."""

    def wrap(check: Check) -> Rule:
        paragraphs = [" ".join(paragraph.split()) for paragraph in (check.__doc__ or "").split("\n\n")]
        return Rule(id, level, paragraphs[0], "\n\n".join(paragraphs[1:]), check, needs, lasts)

    return wrap


def about(change: Change, message: str, cause: str | None = None, suggestion: str | None = None) -> Finding:
    """Make a finding at the declaration that changed."""
    return Finding(
        symbol=change.name,
        kind=change.kind,
        change=change.change,
        file=change.symbol.file,
        line=change.symbol.line,
        message=message,
        cause=cause,
        suggestion=suggestion,
    )


def singular_and_plural(predicate: str, **facts: str | None) -> tuple[str, str]:
    """Fill in a predicate such as "{is} missing from {place}" for one symbol, and for several."""
    return predicate.format_map(_SINGULAR | facts), predicate.format_map(_PLURAL | facts)
