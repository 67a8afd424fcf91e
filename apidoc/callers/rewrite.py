"""This module writes new names into a caller's files, and keeps every other byte."""

from collections import defaultdict
from collections.abc import Iterable

from apidoc import limits
from apidoc.callers.references import Reference
from apidoc.callers.sources import Caller
from apidoc.errors import ApidocError
from apidoc.files import require_writable, write_together
from apidoc.model.findings import Edit
from apidoc.sources.tree import FolderTree


def can_edit(caller: Caller, path: str) -> bool:
    """A symlink may lead out of the folder that was named."""
    assert caller.place and isinstance(caller.tree, FolderTree)
    return caller.tree.place(path).is_relative_to(caller.place)


def rename(caller: Caller, renames: Iterable[tuple[Reference, str]], *, dry_run: bool) -> list[Edit]:
    assert isinstance(caller.tree, FolderTree)
    by_path: dict[str, dict[int, tuple[str, str]]] = defaultdict(dict)
    for reference, new_name in renames:
        occurrence = reference.occurrence
        by_path[caller.tree.real_path(reference.path)][occurrence.offset] = occurrence.name, new_name
    edits = []
    for path, places in sorted(by_path.items()):
        before = caller.text(caller.tree.read(path, limits.SOURCE_BYTES))
        pieces, position = [], 0
        for offset, (old_name, new_name) in sorted(places.items()):
            if not before.startswith(old_name, offset):
                raise ApidocError(f"{path} changed while it was read, so nothing was edited. Run this again.")
            pieces += [before[position:offset], new_name]
            position = offset + len(old_name)
        edits.append(Edit(path, before, "".join([*pieces, before[position:]])))
    contents = {caller.tree.place(edit.path): edit.after.encode(errors="surrogateescape") for edit in edits}
    for place, edit in zip(contents, edits, strict=True):
        require_writable(place, edit.path)
    if not dry_run:
        write_together(contents)
    return edits
