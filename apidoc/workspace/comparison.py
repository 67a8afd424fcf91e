"""This module compares two revisions, and says what could not be compared."""

from typing import NamedTuple

from msgspec.structs import replace

from apidoc.changes.compare import compare, smallest_bump, unreadable_differences
from apidoc.errors import ApidocError
from apidoc.model.changes import Comparison
from apidoc.model.symbols import Api
from apidoc.workspace.apis import diagnostics_of, read_apis
from apidoc.workspace.not_compared import RevisionApi, not_compared, with_rest_of_tree
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace

_MOST_SHOWN = 5


class Compared(NamedTuple):
    """This is a comparison together with the two APIs that it was made from."""

    old: Api
    new: Api
    comparison: Comparison


def compare_revisions(workspace: Workspace, old: Revision | None, new: Revision) -> Compared:
    """Compare two revisions. With no OLD, NEW is a first release."""
    sides = [old, new] if old else [new]
    apis = []
    for api in list(read_apis(workspace, sides, sides)):
        if isinstance(api, ApidocError):
            raise api
        apis.append(api)
    return compare_apis(workspace, old, apis[0] if old else Api(), new, apis[-1])


def compare_apis(
    workspace: Workspace, old: Revision | None, old_api: Api, new: Revision, new_api: Api
) -> Compared:
    if old:
        before, after = RevisionApi(old, old_api), RevisionApi(new, new_api)
        before, after = (
            with_rest_of_tree(workspace, before, after),
            with_rest_of_tree(workspace, after, before),
        )
        old_api, new_api = before.api, after.api
    only_old, only_new = unreadable_differences(old_api, new_api)
    differing = [(new.label, part) for part in only_new] + [(old.label, part) for part in only_old if old]
    if differing:
        lines = [
            f"  {part.file}:{part.line} at {label}: {part.reason}\n    {part.text[:160]}"
            for label, part in differing[:_MOST_SHOWN]
        ]
        more = f"\n  and {len(differing) - _MOST_SHOWN} more" if differing[_MOST_SHOWN:] else ""
        raise ApidocError(
            "Text that cannot be read differs between the revisions, so what changed is unknown:\n"
            + "\n".join(lines)
            + f"{more}\nFix the header; or define the macro that it needs (-D, headers.defines), add its "
            "include folder (-I, headers.include_dirs), or leave it out (--exclude, headers.exclude)."
        )
    changes = compare(old_api, new_api, workspace.settings.releases.version_macros)
    said = {diagnostic.message for diagnostic in new_api.diagnostics}
    old_guesses = (d for d in old_api.diagnostics if d.level == "guess" and d.message not in said)
    diagnostics = (
        *(replace(diagnostic, revision=old.label) for diagnostic in old_guesses if old),
        *(replace(d, level="note") if d.level == "unreadable" else d for d in diagnostics_of(new_api, new)),
    )
    comparison = Comparison(
        old.label if old else None,
        new.label,
        changes,
        smallest_bump(changes),
        diagnostics,
        not_compared=not_compared(before, after, changes) if old else (),
    )
    return Compared(old_api, new_api, comparison)
