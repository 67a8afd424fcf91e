"""Works out the installed headers as their users see them: the names to include, and includes that fail."""

import posixpath
import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import cache

from apidoc.build.include_path import offered_folders
from apidoc.build.includes import Resolver
from apidoc.build.model import Build, Destination
from apidoc.build.names import FOREIGN, by_name, file_name, path_ending
from apidoc.build.outline import HeaderOutline, with_included
from apidoc.sources.tree import Tree

_BELOW_INCLUDE_FOLDER = re.compile(r"(?:.*/)?(?:include|include_?dir)/(.+)", re.IGNORECASE)
_VERSION = re.compile(r"[-_.]?[0-9][0-9.]*(?=/)")


def include_name(destination: Destination) -> str | None:
    """Return what users write after `#include`, where the path from the include folder is known."""
    found = _BELOW_INCLUDE_FOLDER.fullmatch(destination.path)
    return found[1] if found else None


def lost_names(old: Build, new: Build, new_tree: Tree) -> Iterator[tuple[str, str, str]]:
    """Yield each name that can no longer be included, after its source and before its new name, if any."""
    if new.unresolved or new.stopped:
        return
    systems, namesakes = {each.system for each in new.destinations}, _by_file_name(new)
    new_names = {each.source: include_name(each) for each in new.destinations}
    old_names = set(map(include_name, old.destinations))
    offered = cache(lambda: offered_folders(new_tree))
    for each in old.destinations:
        if not each.source or each.is_stray or each.system not in systems:
            continue
        name, base = include_name(each), posixpath.basename(each.path)
        now = [include_name(other) for other in namesakes[base]]
        if not now:
            yield each.source, name or base, new_names.get(each.source) or ""
        # A folder that is named for a version, as in k-1.2/k.h, is on the path that pkg-config gives.
        elif name and all(other and _VERSION.sub("", other) != _VERSION.sub("", name) for other in now):
            if any(fnmatchcase(other or "", f"{folder}/{name}") for other in now for folder in offered()):
                continue
            moved = next((other for other in now if other not in old_names), None)
            yield each.source, name, new_names.get(each.source) or moved or ""


def failing_includes(
    tree: Tree, build: Build, outline: Callable[[str], HeaderOutline]
) -> list[tuple[str, str]]:
    """Return each include of a tree's file that fails once installed, as its header and its spelling."""
    if build.unresolved or build.stopped:
        return []
    installed = {tree.real_path(each.source) for each in build.installed if not each.is_rewritten}
    resolver, namesakes = Resolver(tree, installed, ()), _by_file_name(build)
    failing: dict[str, tuple[str, str]] = {}

    @cache
    def resolve(spelling: str, includer: str) -> str | None:
        """Give a failing include a path of its own, which is reached only if the directive is."""
        path = resolver.resolve(spelling, includer)
        if path is None or any(_fits(spelling, each) for each in namesakes[file_name(spelling[1:-1])]):
            return path if path in installed else None
        if FOREIGN.search(path) and path not in installed:  # users get a bundled dependency elsewhere
            return None
        failing[includer + spelling] = includer, spelling
        return includer + spelling

    empty = HeaderOutline("")
    starts = installed & {
        tree.real_path(each.source) for each in build.destinations if each.source and not each.is_stray
    }
    reached = with_included(starts, lambda path: empty if path in failing else outline(path), resolve)
    return sorted(failing[path] for path in reached & failing.keys())


def _fits(spelling: str, destination: Destination) -> bool:
    """Tell whether some include path can make this spelling find the installed file."""
    return include_name(destination) is None or f"/{destination.path}".endswith(path_ending(spelling[1:-1]))


def _by_file_name(build: Build) -> dict[str, list[Destination]]:
    return by_name(build.destinations, lambda each: posixpath.basename(each.path))
