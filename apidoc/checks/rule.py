"""What a rule is, and what it is given to look at."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from apidoc.model.findings import Finding, Severity

if TYPE_CHECKING:
    from apidoc.checks.subject import Subject

Input = Literal[
    "notes", "version", "version_macros", "required_sections", "results", "exports", "coverage", "silenced"
]
Check = Callable[["Subject"], Iterable[Finding]]


@dataclass(frozen=True)
class Rule:
    id: str
    level: Severity | None
    """The default. None where each finding carries its own."""
    summary: str
    explanation: str
    check: Check
    needs: Input | None = None
    """The attribute of the Subject without which the rule does not run."""


def rule(id: str, level: Severity | None, needs: Input | None = None) -> Callable[[Check], Rule]:
    """Make a rule of a function. Its docstring is the rule's summary, then its explanation for users."""

    def wrap(check: Check) -> Rule:
        paragraphs = [" ".join(paragraph.split()) for paragraph in (check.__doc__ or "").split("\n\n")]
        return Rule(id, level, paragraphs[0], "\n\n".join(paragraphs[1:]), check, needs)

    return wrap
