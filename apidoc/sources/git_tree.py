"""Reads the files of a commit or of the index from git's objects, with no checkout."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple

from apidoc import limits
from apidoc.errors import ApidocError
from apidoc.sources import globs
from apidoc.sources.objects import ObjectStore
from apidoc.sources.tree import Tree

_EXECUTABLE, SYMLINK, SUBMODULE = "100755", "120000", "160000"
_ENTRY = re.compile(r"([0-7]+) (?:blob |commit )?([0-9a-f]+)(?: [0-3])?\t([^\0]+)\0")
"""Matches an entry of `ls-tree`, which has a type, or of `ls-files`, which has a stage."""


class _Listing(NamedTuple):
    """Every path of a commit, including those in submodules and behind symlinks."""

    blobs: dict[str, str]
    owners: dict[str, ObjectStore]
    """The store that holds a blob id, for those of submodules."""
    real_paths: dict[str, str]
    absent_submodules: dict[str, str]
    executables: set[str]


class GitTree(Tree):
    """The files of one commit or, with no commit, the staged files."""

    def __init__(self, store: ObjectStore, commit: str | None) -> None:
        self._store = store
        self._commit = commit

    @cached_property
    def identity(self) -> str | None:
        # What a commit shows also depends on which of its submodules the clone has.
        if self._commit is None or not self._store.has_submodule_clones:
            return self._commit
        return f"{self._commit} lacking {sorted(self.absent_submodules)}"

    @property
    def paths(self) -> Collection[str]:
        return self._listing.blobs

    @property
    def absent_submodules(self) -> Mapping[str, str]:
        return self._listing.absent_submodules

    @property
    def latest_texts(self) -> dict[str, tuple[str, str]]:
        return self._store.latest_texts

    def exists(self, path: str) -> bool:
        # Looking for settings need not list a large tree.
        is_unlisted = self._commit and "_listing" not in self.__dict__
        if is_unlisted and path.partition("/")[0] not in self._top_names:
            return False
        return super().exists(path)

    def content_id(self, path: str) -> str:
        try:
            return self._listing.blobs[path]
        except KeyError:
            where = f"at {self._commit[:12]}" if self._commit else "in the index"
            raise ApidocError(
                f"{path} is not a file {where}. Check its path, from the repository's root."
            ) from None

    def read(self, path: str, limit: int) -> bytes:
        blob = self.content_id(path)
        return self._listing.owners.get(blob, self._store).blobs.read(blob, path, limit)

    def real_path(self, path: str) -> str:
        return self._listing.real_paths.get(path, path)

    def is_executable(self, path: str) -> bool:
        return self.real_path(path) in self._listing.executables

    @cached_property
    def _top_names(self) -> set[str]:
        return set(self._store.run("ls-tree", "-z", "--name-only", str(self._commit)).split("\0"))

    @cached_property
    def _listing(self) -> _Listing:
        listing = _Listing({}, {}, {}, {}, set())
        links = {}
        for mode, object_id, path in self._entries():
            if mode == SYMLINK:
                links[path] = object_id
            elif mode == SUBMODULE:
                self._add_submodule(listing, path, object_id)
            else:
                listing.blobs[path] = object_id
            if mode == _EXECUTABLE:
                listing.executables.add(path)
        self._add_links(listing, links)
        return listing

    def _entries(self) -> list[tuple[str, str, str]]:
        """Return the mode, the object's id and the path of each entry."""
        command = ("ls-tree", "-r", "-z", self._commit) if self._commit else ("ls-files", "--stage", "-z")
        return _ENTRY.findall(self._store.run(*command))

    def _add_submodule(self, listing: _Listing, path: str, commit: str) -> None:
        submodule = self._store.submodule(path, commit, self._commit)
        if submodule is None:
            listing.absent_submodules[path] = commit
            return
        inner = GitTree(submodule, commit)._listing
        for inner_path, blob in inner.blobs.items():
            listing.blobs[f"{path}/{inner_path}"] = blob
            listing.owners[blob] = inner.owners.get(blob, submodule)
        listing.executables.update(f"{path}/{executable}" for executable in inner.executables)
        listing.real_paths.update((f"{path}/{a}", f"{path}/{real}") for a, real in inner.real_paths.items())
        listing.absent_submodules.update((f"{path}/{p}", c) for p, c in inner.absent_submodules.items())

    def _add_links(self, listing: _Listing, links: dict[str, str]) -> None:
        """List what each symlink points at under the link's name. Links that leave the tree are dropped."""
        targets = {}
        for path, blob in links.items():
            text = self._store.blobs.read(blob, path, limits.MEGABYTE).decode(errors="replace")
            targets[path] = globs.normalise(posixpath.join(posixpath.dirname(path), text))
        files = sorted(listing.blobs) if links else []
        for path, target in targets.items():
            for _ in range(limits.NESTING):
                target = targets.get(target, target)
            # "0" is the character after "/".
            inside = files[bisect_left(files, f"{target}/") : bisect_left(files, f"{target}0")]
            for real_path in [target] if target in listing.blobs else inside:
                alias = path + real_path.removeprefix(target)
                listing.blobs[alias] = listing.blobs[real_path]
                listing.real_paths[alias] = listing.real_paths.get(real_path, real_path)
            limits.require_few_links(len(listing.real_paths))
