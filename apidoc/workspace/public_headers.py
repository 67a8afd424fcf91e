"""This module settles which headers of a revision are public."""

from collections.abc import Sequence
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from apidoc.cache import cache_key
from apidoc.config import HeaderSettings
from apidoc.sources.tree import Tree
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace

if TYPE_CHECKING:
    from apidoc.headers.discovery import Discovered
_DISCOVERED: "WeakKeyDictionary[Tree, Discovered]" = WeakKeyDictionary()


def discovered(workspace: Workspace, revision: Revision) -> "Discovered":
    """The headers that a revision seems to have. They are looked for once, also in a work tree."""
    from apidoc.headers.discovery import NOT_THE_LIBRARY, Discovered, discover

    tree = revision.tree
    if tree not in _DISCOVERED:
        key = cache_key("headers", tree.identity) if tree.identity else None
        if (found := workspace.cache.get(key, Discovered) if key else None) is None:
            found = discover(tree)
            if key and all(NOT_THE_LIBRARY.search(f"{path}/") for path in tree.absent_submodules):
                workspace.cache.put(key, found)
        _DISCOVERED[tree] = found
    return _DISCOVERED[tree]


def header_settings(
    workspace: Workspace, revision: Revision, peers: Sequence[Revision] = ()
) -> HeaderSettings:
    """The configured ones; with no paths, those found in the revision, and where its peers' headers were."""
    settings = workspace.settings.headers
    if settings.paths is not None:
        return settings
    from apidoc.headers.discovery import with_moved

    found = discovered(workspace, revision)
    others = (peer for peer in peers if peer is not revision)
    elsewhere = {path for peer in others for path in discovered(workspace, peer).headers}
    paths = with_moved(found, elsewhere)
    if peers and revision not in peers and not found.roots:
        # Through a history, a header that the latest release keeps to itself was never public.
        private = set(discovered(workspace, peers[-1]).others)
        paths = tuple(path for path in paths if path not in private) or paths
    if paths and (not peers or revision is peers[-1]):
        where = [f"{root}/" for root in found.roots] or paths
        workspace.notify(
            f"No headers are configured; using {', '.join(where[:6])}{' and more' if where[6:] else ''}. "
            "`apidoc init` writes settings to adjust."
        )
    return replace(settings, paths=paths, include_dirs=settings.include_dirs or found.roots)
