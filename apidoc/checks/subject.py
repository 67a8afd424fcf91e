"""All that the rules may look at."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from packaging.version import Version

from apidoc.changes.version_macros import find_version_macros
from apidoc.config import Settings
from apidoc.model.changes import Change
from apidoc.model.findings import Finding
from apidoc.model.symbols import Api, Symbol
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.vocabulary import Vocabulary

if TYPE_CHECKING:
    from apidoc.bench.model import ReleaseResults
    from apidoc.coverage.model import Coverage
    from apidoc.exports.libraries import Exports


@dataclass(frozen=True)
class Subject:
    settings: Settings
    old: Api
    new: Api
    changes: tuple[Change, ...]
    previous: str | None
    """What OLD is called. None for a first release."""
    floor: Version | None
    release: str | None
    version: Version | None
    notes: tuple[ReleaseNotes, ...] = ()
    results: "ReleaseResults | None" = None
    exports: "Exports | None" = None
    coverage: "Coverage | None" = None
    silenced: tuple[Finding, ...] = ()
    """For a pull request: what only the settings of its base would report."""
    merge_base: "Subject | None" = None
    """For a pull request: the same release, as it stood before."""
    before_backports: Callable[[], Api | None] = lambda: None
    """Where OLD is a patch release of an earlier line, the Api that the line began with."""
    private_header_with: Callable[[str], str | None] = lambda name: None
    """Finds a name in the headers of either release that are not public."""

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.old, self.new, self.settings.headers.prefixes)

    @cached_property
    def changed_names(self) -> set[str]:
        return {change.name for change in self.changes}

    @cached_property
    def version_macros(self) -> list[Symbol]:
        return find_version_macros(self.new, self.settings.releases.version_macros)

    @property
    def required_sections(self) -> tuple[str, ...]:
        return self.settings.docs.required_sections

    @property
    def new_or_changed(self) -> list[Change]:
        return [
            change for change in self.changes if change.change in ("added", "changed") and not change.routine
        ]


def about(change: Change, message: str, cause: str | None = None, suggestion: str | None = None) -> Finding:
    """A finding at the declaration that changed."""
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
