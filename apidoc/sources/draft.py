"""Shows a work tree as it would be after edits that are not saved yet."""

import hashlib
import os
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from pathlib import Path

from apidoc import limits
from apidoc.errors import ApidocError
from apidoc.files import FileEdit
from apidoc.sources import globs
from apidoc.sources.tree import FolderTree, Tree


class DraftTree(Tree):
    """A work tree with planned edits laid over it. It never changes: each edit gives a new draft."""

    def __init__(self, base: FolderTree, edits: Mapping[Path, FileEdit] | None = None) -> None:
        self._base = base
        self.edits = dict(edits or {})

    def with_edits(self, edits: Iterable[FileEdit]) -> "DraftTree":
        """Return the draft after further edits. Each file keeps what it was first read as."""
        merged = dict(self.edits)
        for edit in edits:
            merged[edit.path] = edit._replace(before=merged.get(edit.path, edit).before)
        return DraftTree(
            self._base, {path: edit for path, edit in merged.items() if edit.after != edit.before}
        )

    def text(self, path: str) -> str:
        """Return a text that `with_text` turns into the same bytes, whatever its encoding.

        Its lines end in LF or in CRLF.
        """
        content = self.read(path, limits.SOURCE_BYTES)
        return content.replace(_line_end(content), b"\n").decode(errors="surrogateescape")

    def with_text(self, path: str, text: str) -> "DraftTree":
        before = self.read(path, limits.SOURCE_BYTES)
        after = text.encode(errors="surrogateescape").replace(b"\n", _line_end(before))
        return self.with_edits([FileEdit(self._base.place(path), before, after)])

    @cached_property
    def paths(self) -> Collection[str]:
        root = self._base.root
        inside = {p.relative_to(root).as_posix(): e for p, e in self.edits.items() if p.is_relative_to(root)}
        listed = (*self._base.paths, *inside)
        return dict.fromkeys(path for path in listed if path not in inside or inside[path].after is not None)

    @property
    def absent_submodules(self) -> Mapping[str, str]:
        return self._base.absent_submodules

    def exists(self, path: str) -> bool:
        edit = self._edit_of(path)
        return edit.after is not None if edit else self._base.exists(path)

    def read(self, path: str, limit: int) -> bytes:
        if (edit := self._edit_of(path)) is None:
            return self._base.read(path, limit)
        if edit.after is None:
            raise ApidocError(f"{path} is needed, and the release would delete it. Check the settings.")
        limits.require_size(path, len(edit.after), limit)
        return edit.after

    def content_id(self, path: str) -> str:
        edit = self._edit_of(path)
        if edit is None or edit.after is None:
            return self._base.content_id(path)
        blob = b"blob %d\0%b" % (len(edit.after), edit.after)
        return hashlib.new(self._base.hash_name, blob, usedforsecurity=False).hexdigest()

    def real_path(self, path: str) -> str:
        return self._base.real_path(path)

    def is_executable(self, path: str) -> bool:
        return self._base.exists(path) and self._base.is_executable(path)

    def _matching(self, pattern: str) -> list[str]:
        # The work tree also finds files that git ignores.
        return super()._matching(pattern) or list(filter(self.exists, self._base.glob([pattern])))

    def _edit_of(self, path: str) -> FileEdit | None:
        if not self.edits or "\0" in path:
            return None
        place = self._base.root / globs.normalise(path)
        return self.edits.get(place) or self.edits.get(Path(os.path.realpath(place)))


def _line_end(content: bytes) -> bytes:
    return b"\r" if b"\r" in content and b"\n" not in content else b"\n"
