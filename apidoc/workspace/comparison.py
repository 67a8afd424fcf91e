"""Compares two revisions, and lists what could not be compared.

Both APIs are read and their symbols compared. Text that was not read, and headers that were left out, are
then checked for differences. Last, changes that break an `#include` are added, and internal changes set
apart.
"""

from typing import NamedTuple

from msgspec.structs import replace

from apidoc.changes.compare import compare, smallest_bump
from apidoc.changes.unreadable import newly_unreadable, reason_for, with_unreadable_as_unread
from apidoc.errors import ApidocError
from apidoc.model.changes import Comparison
from apidoc.model.symbols import Api
from apidoc.sources.tree import FETCH_SUBMODULES
from apidoc.workspace.apis import diagnostics_of, read_apis
from apidoc.workspace.generation import with_generated
from apidoc.workspace.includers import with_broken_includes
from apidoc.workspace.internal import is_internal, public_changes
from apidoc.workspace.left_out import LeftOut, left_out
from apidoc.workspace.not_compared import RevisionApi, not_compared, with_rest_of_tree
from apidoc.workspace.public_headers import discover_both
from apidoc.workspace.revisions import Revision
from apidoc.workspace.version_evidence import version_evidence
from apidoc.workspace.workspace import Workspace


class Compared(NamedTuple):
    """A comparison, with the two APIs that it was made from."""

    old: Api
    new: Api
    comparison: Comparison


def compare_revisions(workspace: Workspace, old: Revision | None, new: Revision) -> Compared:
    """Compare two revisions. With no OLD, NEW is a first release."""
    sides = [old, new] if old else [new]
    if old:
        discover_both(workspace, old, new)
    apis = []
    for api in list(read_apis(workspace, sides, sides)):
        if isinstance(api, ApidocError):
            raise api
        apis.append(api)
    return compare_apis(workspace, old, apis[0] if old else Api(), new, apis[-1])


def compare_apis(
    workspace: Workspace, old: Revision | None, old_api: Api, new: Revision, new_api: Api
) -> Compared:
    _require_symbols(new, new_api, old_api)
    if old:
        _require_symbols(old, old_api, new_api)
        old, new = with_generated(workspace, old), with_generated(workspace, new)
        before = RevisionApi(old, with_unreadable_as_unread(old_api, new_api))
        after = RevisionApi(new, with_unreadable_as_unread(new_api, old_api))
        before, after = (
            with_rest_of_tree(workspace, before, after),
            with_rest_of_tree(workspace, after, before),
        )
        old_api, new_api = before.api, after.api
    tags = version_evidence(workspace, old, new)
    changes = compare(
        old_api, new_api, workspace.settings.releases.version_macros, tags, workspace.reader.compiles
    )
    if old and all(change.routine for change in changes):
        _require_submodules(before, after)
    said = {diagnostic.message for diagnostic in new_api.diagnostics}
    old_guesses = (d for d in old_api.diagnostics if d.level == "guess" and d.message not in said)
    diagnostics = (
        *(replace(diagnostic, revision=old.label) for diagnostic in old_guesses if old),
        *(replace(d, level="note") if d.level == "unreadable" else d for d in diagnostics_of(new_api, new)),
    )
    missed = left_out(workspace, old, old_api, new, new_api) if old else LeftOut()
    unread = (*missed.entries, *not_compared(before, after, changes)) if old else ()
    changes = with_broken_includes(workspace, before, after, changes) if old else changes
    public, patterns = public_changes(changes), workspace.settings.headers.internal
    comparison = Comparison(
        old.label if old else None,
        new.label,
        public,
        None if missed.is_guess_wrong else smallest_bump(public),
        diagnostics,
        not_compared=tuple(entry for entry in unread if not is_internal(entry.name, patterns)),
        internal=tuple(change for change in changes if change.internal),
    )
    return Compared(old_api, new_api, comparison)


def _require_symbols(revision: Revision, api: Api, other: Api) -> None:
    """Refuse a side of which nothing could be read."""
    for part in () if api.symbols else newly_unreadable(api, other):
        raise ApidocError(
            f"No declaration can be read at {revision.label}, so nothing can be compared.\n"
            f"  {part.file}:{part.line}: {part.text[:160]}\n{reason_for(part)}"
        )


def _require_submodules(old: RevisionApi, new: RevisionApi) -> None:
    """Refuse where all that differs is a submodule with headers, and this clone lacks it."""
    for side, other in ((old, new), (new, old)):
        for path in side.api.absent_submodules:
            commits = (each.revision.tree.absent_submodules.get(path) for each in (side, other))
            if len(set(commits)) > 1 and any(text.file == path for text in side.api.unread):
                raise ApidocError(
                    f"Only the submodule {path} differs, and headers lie in it. This clone lacks it as of "
                    f"{side.revision.label}. Run: {FETCH_SUBMODULES}"
                )
