"""Finds which of some names the files of a revision have, whether or not those files are public headers."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress

from apidoc import limits
from apidoc.build.names import HEADER_SUFFIXES
from apidoc.errors import ApidocError
from apidoc.sources.git_tree import GitTree
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace

HEADERS_AND_TEMPLATES = (*HEADER_SUFFIXES, ".h.in")
_PROSE_AND_PICTURES = (".md", ".rst", ".png", ".jpg", ".jpeg", ".gif", ".pdf")
"""Files that declare nothing, and would take much of the time of a search."""
_NAME = re.compile(r"(?:-D)?(\w+)", re.ASCII)


def files_with(
    workspace: Workspace, revision: Revision, names: Collection[str], suffixes: tuple[str, ...] = ("",)
) -> dict[str, set[str]]:
    """Return the paths, other than prose, that have each name as a whole word, or are called by it."""
    found = defaultdict(set)
    if names:
        titles = ((path, posixpath.basename(path)) for path in revision.tree.paths if path.endswith(suffixes))
        for path, text in (*titles, *_texts(workspace, revision, names, suffixes)):
            for name in set(_NAME.findall(text)).intersection(names):
                found[name].add(path)
    return dict(found)


def in_headers_between(
    workspace: Workspace, old: Revision, new: Revision, names: Collection[str]
) -> set[str]:
    """Return the names that a commit after OLD, up to NEW, wrote into a header."""
    if not (names and old.commit and new.commit):
        return set()
    patches = workspace.repository.patches_with(names, HEADERS_AND_TEMPLATES, old.commit, new.commit)
    added = (line for line in patches.split("\n") if line.startswith("+"))
    return {name for line in added for name in _NAME.findall(line)}.intersection(names)


def _texts(
    workspace: Workspace, revision: Revision, names: Collection[str], suffixes: tuple[str, ...]
) -> Iterator[tuple[str, str]]:
    if revision.commit:
        uncommitted = "--cached" if isinstance(revision.tree, GitTree) else "--untracked"
        place = uncommitted if revision.is_work_tree else revision.commit
        yield from workspace.repository.grep(names, suffixes, place, _PROSE_AND_PICTURES)
        return
    for path in revision.tree.paths:
        with suppress(ApidocError):  # a file past the limit is data, and declares nothing
            if path.endswith(suffixes) and not path.endswith(_PROSE_AND_PICTURES):
                yield path, revision.tree.read(path, limits.HEADER_BYTES).decode(errors="replace")
