"""Finds what changed between two revisions, and caches the answer for two commits."""

from msgspec.structs import replace

from apidoc.model.changes import Comparison
from apidoc.release.ranges import choose_sides
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace


def diff(workspace: Workspace, old: str | None, new: str | None, *, features: bool) -> Comparison:
    """Compare two revisions. Changes get their features, which are slow to find, only with `features`."""
    workspace.reader.expect(2)
    sides = choose_sides(workspace, old, new)
    key = workspace.key_of_apis(filter(None, sides), "diff", features)
    return workspace.cache.get_or_compute(key, Comparison, lambda: _compared(workspace, *sides, features))


def _compared(workspace: Workspace, old: Revision | None, new: Revision, features: bool) -> Comparison:
    from apidoc.workspace.comparison import compare_revisions

    before, after, comparison = compare_revisions(workspace, old, new)
    if not features:
        return comparison
    from apidoc.changes.features import find_features, labelled

    found = find_features(comparison.changes, before, after, workspace.settings.headers.prefixes)
    return replace(comparison, changes=labelled(comparison.changes, found))
