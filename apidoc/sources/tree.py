"""Lists and reads the files below a root, and nothing outside it."""

import hashlib
import os
import re
import stat
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice, takewhile
from pathlib import Path

from apidoc import limits
from apidoc.errors import ApidocError
from apidoc.sources import globs

FETCH_SUBMODULES = "git submodule update --init --recursive && git fetch --recurse-submodules"


class Tree(ABC):
    """A set of files that can be listed and read. Paths start at its root, and use `/`."""

    @property
    def identity(self) -> str | None:
        """A key that determines the tree's whole content, or None if that is not known without reading it."""
        return None

    @property
    @abstractmethod
    def paths(self) -> Collection[str]: ...

    @abstractmethod
    def read(self, path: str, limit: int) -> bytes:
        """Return the file's content. An absent file, or one of over `limit` bytes, is an ApidocError."""

    @abstractmethod
    def content_id(self, path: str) -> str:
        """Return a hash of the file's content: its git blob id."""

    @abstractmethod
    def real_path(self, path: str) -> str:
        """Return the path with symlinks followed."""

    @abstractmethod
    def is_executable(self, path: str) -> bool: ...

    @property
    def absent_submodules(self) -> Mapping[str, str]:
        """The submodules whose files this clone lacks, each with its recorded commit."""
        return {}

    @property
    def latest_texts(self) -> dict[str, tuple[str, str]]:
        """A place to keep the content id and the text of a path, which the commits of a repository share."""
        return {}

    def exists(self, path: str) -> bool:
        return path in self.paths

    def skim(self, path: str, limit: int) -> bytes:
        """Return the content of a file that is only searched for evidence. One past the limit gives none."""
        try:
            return self.read(path, limit)
        except limits.TooLargeError:
            return b""

    def content_digest(self) -> str:
        """Return a hash of every file's path and content."""
        listing = "".join(f"{path}\0{self.content_id(path)}\0" for path in self._sorted_paths)
        return hashlib.sha256(listing.encode(errors="surrogateescape")).hexdigest()

    def forget_listing(self) -> None:
        """List the files again when next asked, as an edit has created or deleted some."""
        for name in ("paths", "_sorted_paths"):
            vars(self).pop(name, None)

    def glob(self, patterns: Sequence[str], exclude: Sequence[str] = ()) -> list[str]:
        """Return the sorted files that match, or that lie in a folder that matches."""
        excluded = globs.matcher(exclude)
        return sorted(
            {path for pattern in patterns for path in self._matching(pattern) if not excluded(path)}
        )

    def _matching(self, pattern: str) -> list[str]:
        start, matches = globs.literal_start(pattern), globs.matcher([pattern])
        for submodule in self.absent_submodules:
            if f"{start}/".startswith(f"{submodule}/"):
                raise absent_submodule(pattern, submodule)
        following = islice(self._sorted_paths, bisect_left(self._sorted_paths, start), None)
        inside = takewhile(lambda path: path.startswith(start), following)
        # Most paths lack the pattern's longest literal part, which is far cheaper to test.
        rest = globs.normalise(pattern).removeprefix(start).partition("[")[0]
        literal = max(re.split(r"[*?/]", rest), key=len).strip(".")
        return [path for path in inside if literal in path and matches(path)]

    @cached_property
    def _sorted_paths(self) -> list[str]:
        return sorted(self.paths)


class FolderTree(Tree):
    """Files on disk: all those below the root, or those that `listing` names."""

    hash_name = "sha1"

    def __init__(self, root: Path, listing: Callable[[], Iterable[str]] | None = None) -> None:
        self.root = root.resolve()
        self._listing = listing
        self._linked: set[str] = set()

    @cached_property
    def paths(self) -> Collection[str]:
        return dict.fromkeys(self._files_on_disk())

    def _files_on_disk(self) -> Iterator[str]:
        for path in self._listing() if self._listing else [""]:
            yield from [path] if _is_plain_file(self.root / path) else self._walk(path)

    def place(self, path: str) -> Path:
        """Return where a path lies on disk, whether or not it exists. One that leaves the tree is refused."""
        if (place := self._inside(path)) is None:
            raise ApidocError(
                f"{path} leads outside the repository or into .git, where settings and symlinks may not "
                "point. Move the file inside, or name it on the command line."
            )
        return place

    def exists(self, path: str) -> bool:
        place = self._inside(path)
        return place is not None and os.path.isfile(place)  # noqa: PTH113 (never raises)

    def read(self, path: str, limit: int) -> bytes:
        return read_file(self.place(path), limit, name=path)

    def content_id(self, path: str) -> str:
        place = self.place(path)
        header = b"blob %d\0" % place.stat().st_size
        with place.open("rb") as stream:
            return hashlib.file_digest(
                stream, lambda: hashlib.new(self.hash_name, header, usedforsecurity=False)
            ).hexdigest()

    def real_path(self, path: str) -> str:
        return self.place(path).relative_to(self.root).as_posix()

    def is_executable(self, path: str) -> bool:
        return bool(self.place(path).stat().st_mode & stat.S_IXUSR)

    def _matching(self, pattern: str) -> list[str]:
        # A pattern that names its folder also finds files that git ignores, such as generated headers.
        listed = super()._matching(pattern)
        if listed or not (start := globs.literal_start(pattern)):
            return listed
        return list(filter(globs.matcher([pattern]), self._walk(start)))

    def _inside(self, path: str) -> Path | None:
        if "\0" in path:
            return None
        place = Path(os.path.realpath(self.root / globs.normalise(path)))
        if not place.is_relative_to(self.root):
            return None
        return None if ".git" in map(str.lower, place.relative_to(self.root).parts) else place

    def _walk(self, start: str, follow_links: bool = True) -> Iterator[str]:
        """Yield the files at or below `start`. One linked folder on a path is followed, so loops end."""
        if self.exists(start):
            yield start
        elif (place := self._inside(start)) is not None:
            is_linked = place != self.root / start
            for folder, subfolders, names in os.walk(place):
                subfolders[:] = sorted(name for name in subfolders if name != ".git")
                base = Path(start) / Path(folder).relative_to(place)
                paths = [(base / name).as_posix() for name in sorted(names)]
                if is_linked:
                    self._linked.update(paths)
                    limits.require_few_links(len(self._linked))
                for name, path in zip(sorted(names), paths, strict=True):
                    if _is_plain_file(Path(folder, name)) or self.exists(path):
                        yield path
                for name in subfolders:
                    if follow_links and Path(folder, name).is_symlink():
                        yield from self._walk((base / name).as_posix(), follow_links=False)


class Subtree(Tree):
    """One folder of another tree, shown as a root."""

    def __init__(self, tree: Tree, folder: str) -> None:
        self._tree = tree
        self._prefix = f"{folder}/"

    @property
    def identity(self) -> str | None:
        return self._tree.identity and f"{self._tree.identity}:{self._prefix}"

    @cached_property
    def paths(self) -> Collection[str]:
        inside = (path for path in self._tree.paths if path.startswith(self._prefix))
        return dict.fromkeys(path.removeprefix(self._prefix) for path in inside)

    def read(self, path: str, limit: int) -> bytes:
        return self._tree.read(self._prefix + path, limit)

    def content_id(self, path: str) -> str:
        return self._tree.content_id(self._prefix + path)

    def real_path(self, path: str) -> str:
        real = self._tree.real_path(self._prefix + path)
        return real.removeprefix(self._prefix) if real.startswith(self._prefix) else path

    def is_executable(self, path: str) -> bool:
        return self._tree.is_executable(self._prefix + path)


def _is_plain_file(place: Path) -> bool:
    try:
        return stat.S_ISREG(place.lstat().st_mode)
    except OSError:
        return False


def absent_submodule(pattern: str, submodule: str) -> ApidocError:
    return ApidocError(
        f"{pattern} reaches into the submodule {submodule}, whose files this clone lacks. Exclude it, "
        f"or run: {FETCH_SUBMODULES}"
    )


def read_file(place: Path, limit: int, name: str | None = None) -> bytes:
    """Read a regular file from anywhere on disk."""
    name = name or str(place)
    try:
        if not place.is_file():
            raise ApidocError(f"{name} is not a file. Check its path, from the repository's root.")
        limits.require_size(name, place.stat().st_size, limit)
        return place.read_bytes()
    except OSError as error:
        raise ApidocError(
            f"Could not read {name}: {error.strerror}. Check its path and permissions."
        ) from error
