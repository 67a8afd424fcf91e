"""The workspace that every command starts from: a repository, its settings and the cache."""

import glob
import os
import posixpath
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from apidoc import limits
from apidoc.cache import Cache, cache_key
from apidoc.config import SETTINGS_FILES, Overrides, Settings, parse_settings
from apidoc.headers.reader import ApiReader
from apidoc.sources import globs
from apidoc.sources.numbering import ReleaseTag
from apidoc.sources.releases import find_releases, tags_named_for
from apidoc.sources.repository import Repository
from apidoc.sources.tree import FolderTree, Tree, read_file
from apidoc.workspace.revisions import Revision, Revisions

T = TypeVar("T")
Progress = Callable[[str, int], AbstractContextManager[Callable[[], None]]]
"""Given a label and a number of steps, gives a function to call after each step."""


@contextmanager
def no_progress(label: str, steps: int) -> Iterator[Callable[[], None]]:
    yield lambda: None


@dataclass(frozen=True, eq=False)
class Workspace:
    """A library's revisions under one set of settings, with the cache and parsers that read them."""

    revisions: Revisions
    config: Path | None
    overrides: Overrides
    cache: Cache
    reader: ApiReader
    notify: Callable[[str], object]
    """Shows the user a message that is not a result, once."""
    progress: Progress
    given_settings: Settings | None = None
    """Settings to use in place of the repository's own."""
    settings_tree: Tree | None = None
    """Holds the file that the given settings came from, if the work tree may not."""

    def with_settings(self, settings: Settings) -> "Workspace":
        """Return a workspace that shares this one's repository and parsers, under other settings."""
        return replace(self, given_settings=settings)

    def close(self) -> None:
        """Stop git and the parsers. They start again if they are needed."""
        self.reader.close()
        self.revisions.close()

    def revision(self, name: str | None) -> Revision:
        return self.revisions.named(name)

    @property
    def current(self) -> Revision:
        return self.revisions.current

    @property
    def folder(self) -> Path:
        return self.revisions.folder

    @property
    def found_repository(self) -> Repository | None:
        return self.revisions.found_repository

    @property
    def repository(self) -> Repository:
        return self.revisions.repository

    @property
    def root(self) -> Path:
        return self.found_repository.root if self.found_repository else self.folder

    @property
    def name(self) -> str:
        """The library's name, from the settings, its own folder or its repository."""
        if self.settings.name:
            return self.settings.name
        if self.library_folder:
            return posixpath.basename(self.library_folder)
        url = self.found_repository and self.found_repository.remote_url()
        return (url or self.root.name).rstrip("/\\").rpartition("/")[2].removesuffix(".git") or self.root.name

    @cached_property
    def settings(self) -> Settings:
        if self.given_settings is not None:
            return self.given_settings
        if self.config is None:
            self.place(self.settings_files[0])  # a link to another place is refused, not passed over
            return self.settings_in(self.current.tree)
        content = read_file(self.folder / self.config, limits.SETTINGS_BYTES, name=str(self.config))
        return self.overrides.applied_to(parse_settings(content, str(self.config)) or Settings())

    @cached_property
    def settings_files(self) -> tuple[str, ...]:
        """The paths that may hold the settings, nearest first. Empty for a file outside the repository."""
        if self.config is not None:
            # A link in the repository keeps its own name, as another revision may point it elsewhere.
            named = Path(os.path.normpath(self.folder / self.config))
            place = named if named.is_relative_to(self.root) else named.resolve()
            return (place.relative_to(self.root).as_posix(),) if place.is_relative_to(self.root) else ()
        has_subfolders = self.current.is_work_tree and self.folder.is_relative_to(self.root)
        inside = self.folder.relative_to(self.root) if has_subfolders else Path()
        nested = [(folder / SETTINGS_FILES[0]).as_posix() for folder in (inside, *inside.parents)][:-1]
        return (*nested, *SETTINGS_FILES)

    @cached_property
    def library_folder(self) -> str:
        """The folder of a library inside a larger repository, which holds its settings. Otherwise empty."""
        paths = self.settings.headers.paths
        if self.config is None:
            tree = self.settings_tree or self.current.tree
            nested = (name for name in self.settings_files if "/" in name and tree.exists(name))
            folder = posixpath.dirname(next(nested, ""))
        else:
            folder = posixpath.dirname(next(iter(self.settings_files), ""))
        if paths:
            return folder if globs.normalise(paths[0]).startswith(f"{folder}/") else ""
        return folder if folder and self._is_a_library(folder) else ""

    def _is_a_library(self, folder: str) -> bool:
        is_meant = self.config is None or self.config.name == SETTINGS_FILES[0]
        headers = (f"{glob.escape(folder)}/**/*.{suffix}" for suffix in ("h", "hpp", "h.in"))
        return is_meant and bool(self.current.tree.glob(list(headers)))

    def settings_in(self, tree: Tree) -> Settings:
        found = (
            parse_settings(tree.read(name, limits.SETTINGS_BYTES), name)
            for name in self.settings_files
            if tree.exists(name)
        )
        return self.overrides.applied_to(next(filter(None, found), Settings()))

    @cached_property
    def releases(self) -> list[ReleaseTag]:
        """The library's releases, earliest first."""
        if self.found_repository is None:
            return [revision.release for revision in self.revisions.series if revision.release]
        tags = list(self.repository.tags.values())
        if self.library_folder and not self.settings.releases.tags:
            tags = tags_named_for(self.library_folder, tags) or tags
        return find_releases(tags, self.settings.releases.tags, self.repository.tags_behind)

    def cached_for(
        self, trees: Iterable[Tree], question: object, shape: type[T], compute: Callable[[], T]
    ) -> T:
        """Return an answer that rests on the trees and the question alone. Only that of commits is cached."""
        identities = [tree.identity for tree in trees]
        key = cache_key("of trees", identities, question) if all(identities) else None
        return self.cache.get_or_compute(key, shape, compute)

    def key_of_apis(self, revisions: Iterable[Revision], *question: object) -> str | None:
        """Return the cache key of an answer that rests on these revisions' APIs, if it may be kept."""
        headers = self.settings.headers
        trees = [(revision.label, revision.tree.identity) for revision in revisions]
        # Headers that were found are announced each time, and files on disk may change.
        if not (headers.paths and all(identity for _, identity in trees)):
            return None
        tags = list(self.found_repository.tags.values()) if self.found_repository else []
        return cache_key(
            *question,
            self.overrides.generate,
            trees,
            tags,
            headers,
            list(headers.profiles),
            self.settings.releases,
        )

    def place(self, path: str, *, from_command_line: bool = False) -> Path:
        """Return where a path lies on disk. Only the command line may name a place outside the repository."""
        if from_command_line:
            return self.root / path
        return FolderTree(self.root).place(globs.normalise(path))

    def entry(self, path: str) -> Path:
        """Return the place of the path itself, which is a symlink's own and not its target's."""
        folder, name = posixpath.split(globs.normalise(path))
        return self.place(folder) / name
