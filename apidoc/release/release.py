"""`Release`: the data of one release, which rules, notes, edits and pages all read."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from packaging.version import Version

from apidoc.changes.features import Feature, Variants, find_features
from apidoc.changes.version_macros import find_version_macros
from apidoc.config import Settings
from apidoc.model.changes import Change, Comparison
from apidoc.model.findings import Finding
from apidoc.model.symbols import Api, Symbol
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.sections import release_notes, require_notes
from apidoc.notes.vocabulary import Vocabulary
from apidoc.workspace.apis import find_api
from apidoc.workspace.comparison import Compared, compare_revisions
from apidoc.workspace.ranges import Range
from apidoc.workspace.revisions import Revision
from apidoc.workspace.ungenerated import may_declare, ungenerated
from apidoc.workspace.version_evidence import version_evidence
from apidoc.workspace.workspace import Workspace

if TYPE_CHECKING:
    from apidoc.bench.model import ReleaseResults
    from apidoc.coverage.model import Coverage
    from apidoc.exports.libraries import Exports
    from apidoc.notes.commits import CommitNote

T = TypeVar("T")


def _shared(work_out: Callable[["Release"], T]) -> "cached_property[T]":
    """Make a cached property that is worked out once for a release and all of its copies."""

    def get(release: "Release") -> T:
        return getattr(release.origin, work_out.__name__) if release.origin else work_out(release)

    return cached_property(get)


@dataclass(frozen=True, eq=False)
class Release:
    """A range and all that is known about it. Each part is computed when first needed."""

    workspace: Workspace
    span: Range
    is_trusted: bool = True
    """False for a pull request, whose settings may not name a place outside the repository."""
    given_comparison: Compared | None = None
    """A comparison made in advance. `check --all` compares releases in a row, to read each API once."""
    origin: "Release | None" = None
    """The release that a copy was made from. A copy may differ in the fields below."""
    is_built: bool = True
    """Whether the libraries that the settings name are builds of NEW."""
    notes_at: Revision | None = None
    given_notes: tuple[ReleaseNotes, ...] | None = None
    """Notes to use in place of the files, such as an unsaved edit."""
    merge_base: "Release | None" = None
    """For a pull request, the same release at the merge base."""
    silenced: tuple[Finding, ...] = ()
    """For a pull request, the findings that only the settings of its base would give."""
    given_coverage: "Callable[[], Coverage | None] | None" = None
    """Waits for its coverage, where another process works that out."""

    def copy_with(self, **fields: Any) -> "Release":
        """Return a copy with its notes read afresh, and other values in the fields after `origin`."""
        return replace(self, origin=self.origin or self, **fields)

    @property
    def settings(self) -> Settings:
        return self.workspace.settings

    @property
    def name(self) -> str | None:
        """NEW's tag, or the version that --release or the notes give it."""
        return self.span.release

    @property
    def previous(self) -> str | None:
        """OLD's label, or None for a first release."""
        return self.span.old.label if self.span.old else None

    @property
    def version(self) -> Version | None:
        return self.span.version

    @_shared
    def compared(self) -> Compared:
        return self.given_comparison or compare_revisions(self.workspace, self.span.old, self.span.new)

    @property
    def old(self) -> Api:
        return self.compared.old

    @property
    def new(self) -> Api:
        return self.compared.new

    @property
    def comparison(self) -> Comparison:
        return self.compared.comparison

    @property
    def changes(self) -> tuple[Change, ...]:
        return self.comparison.changes

    @_shared
    def variants(self) -> Variants:
        return Variants(self.old, self.new, self.settings.headers.prefixes)

    @_shared
    def features(self) -> tuple[Feature, ...]:
        return find_features(self.changes, self.old, self.new, variants=self.variants)

    @_shared
    def changed_names(self) -> set[str]:
        return {change.name for change in self.changes}

    @_shared
    def new_or_changed(self) -> list[Change]:
        return [c for c in self.changes if c.change in ("added", "changed") and not c.routine]

    @_shared
    def version_macros(self) -> list[Symbol]:
        tags = version_evidence(self.workspace, self.span.old, self.span.new)
        return find_version_macros(self.new, self.settings.releases.version_macros, self.old, tags)

    @_shared
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.old, self.new, variants=self.variants)

    @cached_property
    def notes(self) -> tuple[ReleaseNotes, ...]:
        """The release's part of each notes file."""
        if self.given_notes is not None:
            return self.given_notes
        return tuple(release_notes(self.workspace, self.span, self.notes_at))

    @cached_property
    def read_only_paths(self) -> set[str]:
        files = (notes.file for notes in self.notes if notes.file.is_read_only)
        return {each.path for file in files for each in (file, *file.siblings)}

    def require_notes(self) -> None:
        require_notes(self.workspace, self.span, self.notes_at, self.notes)

    @property
    def required_sections(self) -> tuple[str, ...]:
        return self.settings.docs.required_sections

    @_shared
    def commits(self) -> "list[CommitNote]":
        from apidoc.release.commits import release_commits

        return release_commits(self.workspace, self.span)

    @_shared
    def results(self) -> "ReleaseResults | None":
        from apidoc.bench.results import release_results

        return release_results(self.workspace, self.span, self.new)

    @property
    def coverage(self) -> "Coverage | None":
        return self.given_coverage() if self.given_coverage else self._coverage

    @_shared
    def _coverage(self) -> "Coverage | None":
        if not self.settings.coverage.is_configured:
            return None
        from apidoc.coverage.measure import release_coverage

        return release_coverage(self.workspace, self.span, self.compared, outside_sources=self.is_trusted)

    @cached_property
    def exports(self) -> "Exports | None":
        from apidoc.exports.loading import read_exports

        return read_exports(self.workspace) if self.is_built else None

    @_shared
    def before_backports(self) -> Api | None:
        """If OLD is a patch release of an earlier line, the API that the line began with."""
        floor, version = self.span.floor, self.version
        if floor is None or not floor.micro or (version and version.release[:2] == floor.release[:2]):
            return None
        line = (tag for tag in self.workspace.releases if tag.version.release[:2] == floor.release[:2])
        first = next(line, None)
        return find_api(self.workspace, self.workspace.revision(first.tag)) if first else None

    @_shared
    def ungenerated(self) -> tuple[set[str], set[str]]:
        """For OLD and NEW, a digest of each generated header that is not read and may declare names."""
        old, new = (
            {each.digest for each in ungenerated(self.workspace, revision, api) if may_declare(each)}
            if revision
            else set()
            for revision, api in ((self.span.old, self.old), (self.span.new, self.new))
        )
        return old, new

    @property
    def has_unseen_changes(self) -> bool:
        """Whether names may have come or gone in a generated header that is not read."""
        old, new = self.ungenerated
        return old != new
