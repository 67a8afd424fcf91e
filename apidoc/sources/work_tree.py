"""Reads a work tree as if git had checked all of it out."""

import os
import re
from collections.abc import Collection, Mapping
from functools import cached_property

from apidoc.sources import globs
from apidoc.sources.git_tree import SUBMODULE, SYMLINK, GitTree
from apidoc.sources.objects import ObjectStore
from apidoc.sources.tree import FolderTree

_UNUSUAL_ENTRY = re.compile(
    rf"""
    \0 (?= S | .\ {SYMLINK} | .\ {SUBMODULE} )      # S marks a file that a sparse checkout leaves out
    (?P<mark> . ) \  (?P<mode> \d+ ) \  (?P<id> \w+ ) \  \d \t (?P<path> [^\0]+ )
    """,
    re.VERBOSE,
)


class WorkTree(FolderTree):
    """The files on disk, and from the index what the checkout does not show.

    That is a file outside a sparse checkout, a submodule that is not checked out, and a symlink that
    was checked out as a file.
    """

    def __init__(self, store: ObjectStore) -> None:
        super().__init__(store.root, self._names)
        self.hash_name = store.hash_name
        self._store = store
        self._shown: dict[str, bool] = {}
        self._index = GitTree(store, None)

    @cached_property
    def paths(self) -> Collection[str]:
        not_shown = set(filter(self._is_not_shown, self._unusual_entries))
        on_disk = (path for path in self._files_on_disk() if path not in not_shown)
        from_index = filter(self._is_not_shown, self._index.paths if not_shown else ())
        return dict.fromkeys([*on_disk, *filter(self.exists, from_index)])

    @cached_property
    def absent_submodules(self) -> Mapping[str, str]:
        # One that is checked out is stale if its clone lacks the recorded commit, as after `git pull`.
        has_submodules = any(entry["mode"] == SUBMODULE for entry in self._unusual_entries.values())
        return self._index.absent_submodules if has_submodules else {}

    def exists(self, path: str) -> bool:
        target = self._target(globs.normalise(path))
        return self._index.exists(target) if self._is_not_shown(target) else super().exists(target)

    def read(self, path: str, limit: int) -> bytes:
        target = self._target(path)
        return self._index.read(target, limit) if self._is_not_shown(target) else super().read(target, limit)

    def content_id(self, path: str) -> str:
        target = self._target(path)
        return self._index.content_id(target) if self._is_not_shown(target) else super().content_id(target)

    def is_executable(self, path: str) -> bool:
        target = self._target(path)
        if self._is_not_shown(target):
            return self._index.is_executable(target)
        return super().is_executable(target)

    def real_path(self, path: str) -> str:
        return self._target(path) if self._is_not_shown(path) else super().real_path(path)

    def _matching(self, pattern: str) -> list[str]:
        # Looking for a folder that is not there need not list a large tree.
        top = globs.literal_start(pattern).partition("/")[0]
        is_in_index = any(path.partition("/")[0] == top for path in self._unusual_entries)
        return super()._matching(pattern) if is_in_index or os.path.lexists(self.root / top) else []

    def _target(self, path: str) -> str:
        """Follow the symlinks that only the index knows of."""
        return self._index.real_path(path) if self._is_not_shown(path) else path

    def _names(self) -> list[str]:
        names = self._store.run("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return [name.rstrip("/") for name in names.split("\0")[:-1]]

    @cached_property
    def _unusual_entries(self) -> dict[str, dict[str, str]]:
        listing = "\0" + self._store.run("ls-files", "-z", "--stage", "-t")
        return {entry["path"]: entry.groupdict() for entry in _UNUSUAL_ENTRY.finditer(listing)}

    def _is_not_shown(self, path: str) -> bool:
        """Say whether the path lies at or below an entry that the disk does not show as what it is."""
        while path and path not in self._unusual_entries:
            path = path.rpartition("/")[0]
        if path and path not in self._shown:
            self._shown[path] = self._is_shown(**self._unusual_entries[path])
        return bool(path) and not self._shown[path]

    def _is_shown(self, mark: str, mode: str, id: str, path: str) -> bool:
        place = self.root / path
        if not os.path.lexists(place):
            return mark != "S" and mode != SUBMODULE  # a user may delete a file
        if mode == SUBMODULE:
            return not place.is_dir() or any(place.iterdir())
        if mode != SYMLINK or self._inside(path) is None:
            return True
        if place.is_symlink():
            return not self._is_sparse
        return not place.is_file() or super().content_id(path) != id

    @cached_property
    def _is_sparse(self) -> bool:
        """Whether the checkout is sparse, so that a symlink may lead to files that are left out."""
        return self._store.ask("config", "--type=bool", "core.sparseCheckout") == "true"
