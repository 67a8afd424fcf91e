"""What every job starts from: the repository, its settings, the cache and the revisions in it."""

import copy
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from packaging.version import Version

from apidoc import limits
from apidoc.cache import Cache
from apidoc.config import SETTINGS_FILES, NotesSettings, Overrides, Settings, parse_settings
from apidoc.errors import ApidocError
from apidoc.headers.reader import ApiReader
from apidoc.sources import globs
from apidoc.sources.releases import ReleaseTag, as_release, find_releases
from apidoc.sources.repository import Repository
from apidoc.sources.tree import FolderTree, Tree, read_file

if TYPE_CHECKING:
    from apidoc.headers.discovery import Discovered
    from apidoc.notes.document import NotesFile

WORK_TREE = "."
Progress = Callable[[str, int], AbstractContextManager[Callable[[], None]]]
"""Given a label and a number of steps, gives a function to call after each step."""


@contextmanager
def no_progress(label: str, steps: int) -> Iterator[Callable[[], None]]:
    yield lambda: None


@dataclass(frozen=True, eq=False)
class Revision:
    label: str
    """What reports call it: a tag, the user's own spelling, or "work tree"."""
    tree: Tree
    commit: str | None = None
    """For the work tree, HEAD. None for a folder."""
    release: ReleaseTag | None = None
    is_work_tree: bool = False

    @property
    def version(self) -> Version | None:
        return self.release.version if self.release else None


class Workspace:
    def __init__(
        self,
        folder: Path,
        config: Path | None,
        overrides: Overrides,
        cache: Cache,
        notify: Callable[[str], None] = lambda message: None,
        progress: Progress = no_progress,
    ) -> None:
        if not folder.is_dir():
            raise ApidocError(f"{folder} is not a folder. Give the library's repository.")
        self.folder = folder.resolve()
        self.config = config
        self.overrides = overrides
        self.cache = cache
        self.progress = progress
        self._notify = notify
        self.opened_notes: dict[tuple[NotesSettings, bytes], NotesFile] = {}
        self.discovered_headers: dict[Tree, Discovered] = {}
        self._said: set[str] = set()
        self._revisions: dict[str, Revision] = {}

    def notify(self, message: str) -> None:
        """Tell the user something that is not a result, once."""
        if message not in self._said:
            self._said.add(message)
            self._notify(message)

    def close(self) -> None:
        if reader := self.__dict__.get("reader"):
            reader.close()
        if repository := self.__dict__.get("found_repository"):
            repository.close()

    @cached_property
    def reader(self) -> ApiReader:
        return ApiReader(self.cache)

    @cached_property
    def found_repository(self) -> Repository | None:
        return Repository.find(self.folder)

    @property
    def repository(self) -> Repository:
        if self.found_repository is None:
            raise ApidocError(
                f"{self.folder} is not in a git repository. Run apidoc in a clone, name one with -C DIR, "
                "or give two folders to compare."
            )
        return self.found_repository

    @property
    def root(self) -> Path:
        return self.found_repository.root if self.found_repository else self.folder

    @property
    def name(self) -> str:
        """The library's name."""
        if self.settings.name:
            return self.settings.name
        url = self.found_repository and self.found_repository.remote_url()
        return (url or self.root.name).rstrip("/\\").rpartition("/")[2].removesuffix(".git") or self.root.name

    @cached_property
    def current(self) -> Revision:
        """The work tree, or HEAD in a bare repository: where settings, notes and results are read."""
        repository = self.found_repository
        if repository is None:
            return Revision("work tree", FolderTree(self.folder), is_work_tree=True)
        if repository.bare:
            return self.revision("HEAD")
        return Revision("work tree", repository.work_tree(), repository.commit("HEAD"), is_work_tree=True)

    @cached_property
    def settings(self) -> Settings:
        if self.config is None:
            self.place(SETTINGS_FILES[0])  # a link to another place is refused, not passed over
            return self.settings_in(self.current.tree)
        content = read_file(self.folder / self.config, limits.SETTINGS_BYTES, name=str(self.config))
        return self.overrides.applied_to(parse_settings(content, str(self.config)) or Settings())

    def with_settings(self, settings: Settings) -> "Workspace":
        """The same repository and parsers under other settings. Close only the original."""
        _ = self.reader, self.found_repository
        other = copy.copy(self)
        other.__dict__.pop("releases", None)
        other.settings = settings
        return other

    def settings_in(self, tree: Tree, names: tuple[str, ...] = SETTINGS_FILES) -> Settings:
        found = (
            parse_settings(tree.read(name, limits.SETTINGS_BYTES), name)
            for name in names
            if tree.exists(name)
        )
        return self.overrides.applied_to(next(filter(None, found), Settings()))

    @cached_property
    def releases(self) -> list[ReleaseTag]:
        """The final releases, lowest first."""
        tags = self.found_repository.tags.values() if self.found_repository else ()
        return find_releases(tags, self.settings.releases.tags)

    def revision(self, name: str | None) -> Revision:
        """A tag, anything else that git resolves, or a folder. None and `.` are `current`."""
        if name is None or name == WORK_TREE:
            return self.current
        if name not in self._revisions:
            self._revisions[name] = self._resolve(name)
        return self._revisions[name]

    def _resolve(self, name: str) -> Revision:
        repository = self.found_repository
        if repository and (commit := repository.commit(name)):
            tag = repository.tags.get(name.removeprefix("refs/").removeprefix("tags/"))
            label = name[:12] if name == commit else name
            return Revision(
                tag.name if tag else label, repository.tree(commit), commit, tag and as_release(tag)
            )
        if (folder := self.folder / name).is_dir():
            return Revision(folder.resolve().name, FolderTree(folder))
        raise ApidocError(self._unknown_revision(name))

    def _unknown_revision(self, name: str) -> str:
        import difflib

        repository = self.repository
        close = difflib.get_close_matches(name, repository.tags, n=1, cutoff=0.8)
        hint = f"Did you mean {close[0]}? " if close else ""
        return (
            f"{name!r} is neither a revision of this repository nor a folder. {hint}"
            f"If this clone lacks it, run: {repository.fetch_command}"
        )

    def place(self, path: str, *, from_command_line: bool = False) -> Path:
        """Where a path lies on disk. Only the command line may name a place outside the repository."""
        if from_command_line:
            return self.root / path
        return FolderTree(self.root).place(globs.normalise(path))
