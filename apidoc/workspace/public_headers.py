"""Decides which headers of a revision are public."""

import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from apidoc.cache import cache_key
from apidoc.config import HeaderSettings
from apidoc.errors import ApidocError
from apidoc.headers.generated_tree import GeneratedTree
from apidoc.model.notices import Detected
from apidoc.render.phrases import counted
from apidoc.sources.tree import Tree
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace

if TYPE_CHECKING:
    from apidoc.build.model import Build
    from apidoc.headers.discovery import Discovered

_MOST_NAMED = 6
_MOST_IN_BRIEF = 3
_DISCOVERING = threading.Lock()
_DISCOVERED: "WeakKeyDictionary[Tree, dict[str, Discovered]]" = WeakKeyDictionary()


def discovered(workspace: Workspace, revision: Revision) -> "Discovered":
    """Return the headers that a revision offers. They are looked for once, also in a work tree."""
    from apidoc.headers.discovery import discover

    with _DISCOVERING:  # the threads that read two revisions each ask about both
        if (found := _known(workspace, revision.tree)) is None:
            found = _keep(workspace, revision.tree, discover(revision.tree, workspace.library_folder))
    return found


def discover_both(workspace: Workspace, old: Revision, new: Revision) -> None:
    """Look for the headers of two revisions on two cores, if both will be asked for and neither is known."""
    headers = workspace.settings.headers
    if headers.paths is not None or headers.generate or any(_known(workspace, r.tree) for r in (old, new)):
        return
    from apidoc.build.reader import read_build, remember_build
    from apidoc.children.meanwhile import meanwhile
    from apidoc.headers.discovery import discover

    def of_old() -> tuple["Discovered", "Build | None"]:
        folder = workspace.library_folder
        return discover(old.tree, folder), None if folder else read_build(old.tree)

    workspace.revisions.close()  # so that each process starts its own git
    with suppress(ApidocError), meanwhile(of_old) as result:  # an error is met again, with its revision named
        discovered(workspace, new)
        found, build = result()
        _keep(workspace, old.tree, found)
        if build:
            remember_build(old.tree, build)


def _key(workspace: Workspace, tree: Tree) -> str | None:
    return tree.identity and cache_key("headers", tree.identity, workspace.library_folder)


def _known(workspace: Workspace, tree: Tree) -> "Discovered | None":
    from apidoc.headers.discovery import Discovered

    known, folder = _DISCOVERED.setdefault(tree, {}), workspace.library_folder
    key = None if folder in known else _key(workspace, tree)
    if key and (found := workspace.cache.get(key, Discovered)):
        known[folder] = found
    return known.get(folder)


def _keep(workspace: Workspace, tree: Tree, found: "Discovered") -> "Discovered":
    if key := _key(workspace, tree):
        workspace.cache.put(key, found)
    _DISCOVERED.setdefault(tree, {})[workspace.library_folder] = found
    return found


def header_settings(
    workspace: Workspace, revision: Revision, peers: Sequence[Revision] = ()
) -> HeaderSettings:
    """Return the settings. Where they name no paths, fill in the headers found at the revision."""
    settings = replace(
        workspace.settings.headers, internal=(), append_only=()
    )  # they have no bearing on the parse
    written = revision.tree.headers if isinstance(revision.tree, GeneratedTree) else ()
    if settings.paths is not None:
        return replace(settings, paths=(*settings.paths, *written))
    from apidoc.headers.discovery import with_moved

    found = discovered(workspace, revision)
    others = (peer for peer in peers if peer is not revision)
    elsewhere = {path for peer in others for path in discovered(workspace, peer).headers}
    paths = with_moved(found, elsewhere)
    if found.is_guess:
        paths = _by_rules_of_peers(workspace, revision, paths, peers)
    if peers and revision not in peers and found.is_guess:
        # Through a history, a header that the latest release keeps to itself was never public.
        private = set(discovered(workspace, peers[-1]).others)
        paths = tuple(path for path in paths if path not in private) or paths
    if paths and (not peers or revision is peers[-1]):
        _explain(workspace, found, paths)
    return replace(settings, paths=(*paths, *written), include_dirs=settings.include_dirs or found.roots)


def _by_rules_of_peers(
    workspace: Workspace, revision: Revision, guessed: tuple[str, ...], peers: Sequence[Revision]
) -> tuple[str, ...]:
    """Correct a guess from names by what the other revisions' install rules name and keep back."""
    found = (discovered(workspace, peer) for peer in peers if peer is not revision)
    ruled = [each for each in found if each.installed and not each.is_guess]
    installed = {path for each in ruled for path in each.installed if path in revision.tree.paths}
    installed.update(discovered(workspace, revision).installed)
    kept_back = {path for each in ruled for path in each.others}
    return tuple(sorted(installed | (set(guessed) - kept_back))) or guessed


def _explain(workspace: Workspace, found: "Discovered", paths: Sequence[str]) -> None:
    from apidoc.headers.discovery import as_patterns

    patterns, excluded = as_patterns(replace(found, headers=tuple(paths)))
    where = _some(patterns) + (f", without {_some(excluded)}" if excluded else "")
    sentences = [f"No headers are configured; using {where}.", *found.evidence]
    text = " ".join([*sentences, "`apidoc init` writes settings to adjust."])
    if len(patterns) > _MOST_IN_BRIEF:
        patterns = sorted({re.sub(r"/.*", "/", path) for path in paths})
    some = _some(patterns, _MOST_IN_BRIEF)
    brief = f"1 header, {paths[0]}" if len(paths) == 1 else f"{len(paths)} headers in {some}"
    workspace.notify(Detected(text, f"{brief}, by name alone" if found.is_guess else brief, "headers"))
    if found.generated:
        names = _some([f"{header.name} ({header.file}:{header.line})" for header in found.generated])
        text = f"Not read, as only a run of the build writes it: {names}."
        brief = f"no text for {counted(len(found.generated), 'generated header')}"
        workspace.notify(Detected(text, brief, "generated headers"))


def _some(names: Sequence[str], most: int = _MOST_NAMED) -> str:
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest} more" if rest > 0 else "")
