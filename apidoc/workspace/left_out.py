"""Checks the choice of public headers against what changed in the headers that it leaves out.

A guess is taken to be wrong when far more statements differ in rival headers than in those that were read.
With `headers.paths`, it looks for headers that the build has begun to install.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from apidoc import limits
from apidoc.build.names import generated_name, is_build_file, is_header
from apidoc.errors import ApidocError
from apidoc.model.changes import NotCompared
from apidoc.model.symbols import Api
from apidoc.render.phrases import counted
from apidoc.sources import globs
from apidoc.sources.tree import Tree
from apidoc.workspace.builds import build_of
from apidoc.workspace.public_headers import discovered
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace

_FAR_MORE = 4
_FEWEST_STATEMENTS = 8


class LeftOut(NamedTuple):
    """What a comparison may have missed through its choice of headers."""

    entries: tuple[NotCompared, ...] = ()
    is_guess_wrong: bool = False


def left_out(workspace: Workspace, old: Revision, old_api: Api, new: Revision, new_api: Api) -> LeftOut:
    """Test a guess at the headers, or look for newly installed ones that `headers.paths` lacks."""
    settings = workspace.settings.headers
    if settings.paths == () or workspace.overrides.headers:
        return LeftOut()  # the choice is narrow on purpose

    def find() -> LeftOut:
        if settings.paths:
            return LeftOut(tuple(_newly_installed(workspace, old, new, new_api)))
        return _test_guess(workspace, old, old_api, new, new_api)

    question = "left out", old.label, workspace.library_folder, settings, old_api.headers, new_api.headers
    return workspace.cached_for([old.tree, new.tree], question, LeftOut, find)


def _unread(workspace: Workspace, paths: Iterable[str], api: Api) -> list[str]:
    is_excluded = globs.matcher(workspace.settings.headers.exclude)
    read = set(map(generated_name, {*api.headers, *(symbol.file for symbol in api.included)}))
    return [
        path
        for path in paths
        if generated_name(path) not in read and not (is_excluded(path) or is_excluded(generated_name(path)))
    ]


def _newly_installed(workspace: Workspace, old: Revision, new: Revision, api: Api) -> Iterator[NotCompared]:
    if not _may_install_more(old.tree, new.tree, _unread(workspace, filter(is_header, new.tree.paths), api)):
        return
    if not (workspace.library_folder or build_of(workspace, new.tree).installed):
        return  # so the search for headers is spared
    unread = _unread(workspace, discovered(workspace, new).installed, api)
    before = set(map(generated_name, discovered(workspace, old).installed)) if unread else set()
    reason = (
        f"The build installs it, and did not at {old.label}. "
        "Add it to headers.paths, or to headers.exclude if it is internal."
    )
    yield from (NotCompared(None, path, 1, reason) for path in unread if generated_name(path) not in before)


def _may_install_more(old: Tree, new: Tree, unread: list[str]) -> bool:
    """Tell, without reading the build, whether it can have begun to install one of the unread headers."""
    if any(path not in old.paths for path in unread):
        return True
    build_files = filter(is_build_file, new.paths) if unread else ()
    return any(not _is_same(path, old, new) for path in build_files)


def _is_same(path: str, tree: Tree, other: Tree) -> bool:
    return path in tree.paths and path in other.paths and tree.content_id(path) == other.content_id(path)


def _test_guess(workspace: Workspace, old: Revision, old_api: Api, new: Revision, new_api: Api) -> LeftOut:
    before, after = (
        _unread(workspace, discovered(workspace, revision).contenders, api)
        for revision, api in ((old, old_api), (new, new_api))
    )
    outside = _differing(old.tree, new.tree, {*before, *after} - {*old_api.headers, *new_api.headers})
    if outside.total() < _FEWEST_STATEMENTS:
        return LeftOut()
    inside = _differing(old.tree, new.tree, {*old_api.headers, *new_api.headers})
    if outside.total() < _FAR_MORE * inside.total():
        return LeftOut()
    reason = (
        f"The guess at the public headers looks wrong: {outside.total()} statements differ in "
        f"{counted(len(outside), 'header')} that it leaves out, most of all in this one, and "
        f"{inside.total()} in those that were read. Name the public ones in headers.paths; "
        "`apidoc init` writes a start."
    )
    return LeftOut((NotCompared(None, outside.most_common(1)[0][0], 1, reason),), is_guess_wrong=True)


def _differing(old: Tree, new: Tree, paths: Iterable[str]) -> Counter[str]:
    """Count, for each file, the statements that only one revision has. One that moved does not count."""
    changed = sorted(path for path in paths if not _is_same(path, old, new))
    before, after = (
        {text: path for path in changed if path in tree.paths for text in _statements(tree, path)}
        for tree in (old, new)
    )
    return Counter(sorted((after.get(text) or before[text]) for text in before.keys() ^ after.keys()))


def _statements(tree: Tree, path: str) -> set[str]:
    from apidoc.build.outline import HeaderOutline

    try:
        text = tree.skim(path, limits.HEADER_BYTES).decode("utf-8-sig", errors="replace")
    except ApidocError:  # too large to be more than data
        return set()
    outline = HeaderOutline(text.replace("\r\n", "\n"))
    macros = (rest for name, rest in outline.directives if name == "define")
    return {"".join(part.split()) for part in (*re.split("[;{}]", outline.declarations), *macros)} - {""}
