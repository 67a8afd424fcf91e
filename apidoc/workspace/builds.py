"""Gives the build files of a revision, and tells without reading them whether they changed."""

from apidoc.build.model import Build
from apidoc.build.names import FOREIGN, PKG_CONFIG, is_build_file
from apidoc.sources.tree import Subtree, Tree
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace


def build_tree(workspace: Workspace, revision: Revision) -> tuple[Tree, str]:
    """Return the tree that holds the library's build, and what to put before its paths."""
    if folder := workspace.library_folder:
        inner = Subtree(revision.tree, folder)
        if any("/" not in path and is_build_file(path) for path in inner.paths):
            return inner, f"{folder}/"
    return revision.tree, ""


def build_of(workspace: Workspace, tree: Tree) -> Build:
    from apidoc.build.reader import read_build, remember_build

    # Resolving an include and filling in a template ask for the build too, and have no cache.
    return remember_build(tree, workspace.cached_for([tree], "build", Build, lambda: read_build(tree)))


def build_differs(old: Tree, new: Tree) -> bool:
    before, after = (
        {path: tree.content_id(path) for path in filter(bears_on_build, tree.paths)} for tree in (old, new)
    )
    return before != after


def bears_on_build(path: str) -> bool:
    """Tell whether the file is named as a part of the library's own build."""
    is_part = is_build_file(path) or path.endswith(".m4") or (".pc" in path and PKG_CONFIG.search(path))
    return bool(is_part) and not FOREIGN.search(path)
