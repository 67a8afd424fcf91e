"""Presents a tree as a build sees it, and limits the work that its build files can cause.

At a limit, the line is named and the rules up to there are used.
"""

import posixpath
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase

from apidoc import limits
from apidoc.build.model import UNKNOWN
from apidoc.build.names import FOREIGN
from apidoc.sources import globs
from apidoc.sources.tree import Tree

SOURCE, BINARY = "/apidoc-source", "/apidoc-binary"
"""The absolute paths at which the tree and its build folder appear to build files."""
MOST_STEPS = 1_000_000
_CHARACTERS_A_STEP = 200
_LONGEST_GLOB = 1000


class LimitReached(Exception):
    """The build files ask for more work than a real build's do."""


def absolute(folder: str, path: str) -> str:
    if path.startswith(UNKNOWN):
        return path
    return posixpath.normpath(posixpath.join(folder, path))


def relative(path: str) -> str:
    """Return a path from the root of the tree or of its build folder."""
    return path.removeprefix(SOURCE).removeprefix(BINARY).lstrip("/")


def in_build_folder(path: str) -> str:
    """Return the place in the build folder that matches one in the tree."""
    return path.replace(SOURCE, BINARY, 1)


def is_foreign(folder: str) -> bool:
    """Tell whether a folder lies among tests, examples, documents or vendored code."""
    return bool(FOREIGN.search(f"{relative(folder)}/"))


def fits_glob(text: str, pattern: str) -> bool:
    """Match a glob. An overlong pattern matches nothing, as compiling it could take minutes."""
    return len(pattern) <= _LONGEST_GLOB and fnmatchcase(text, pattern)


class Files:
    """Reads a tree's files by absolute path, and counts the steps spent on them."""

    def __init__(self, tree: Tree, edited: Mapping[str, str] | None = None) -> None:
        """`edited` has texts that take the place of the tree's."""
        self.tree = tree
        self.texts = dict(edited or {})
        """The text of each file that was read."""
        self._paths = sorted(f"{SOURCE}/{path}" for path in tree.paths)
        self.exists = frozenset(self._paths).__contains__
        self.steps = self._depth = 0
        self._read: set[str] = set()

    def was_read(self, path: str) -> bool:
        return path in self._read

    def is_folder(self, path: str) -> bool:
        return bool(self._indexes_below(path))

    def below(self, folder: str) -> list[str]:
        indexes = self._indexes_below(folder)
        self.spend(len(indexes) * 10)
        return self._paths[indexes.start : indexes.stop]

    def _indexes_below(self, folder: str) -> range:
        # "0" is the character after "/".
        return range(bisect_left(self._paths, f"{folder}/"), bisect_left(self._paths, f"{folder}0"))

    def glob(self, pattern: str) -> list[str]:
        """Return the files and folders that match, as a shell does."""
        self.spend()
        found = [pattern]
        if globs.has_wildcard(pattern) and len(pattern) <= _LONGEST_GLOB:
            first, *parts = pattern.split("/")
            found = [first]
            for part in parts:
                found = [path for folder in found for path in self._entries(folder, part)]
        return sorted({path for path in found if self.exists(path) or self.is_folder(path)})

    def _entries(self, folder: str, pattern: str) -> Iterator[str]:
        """Yield what lies directly in a folder and fits one level of a glob."""
        start = f"{folder}/{globs.WILDCARD.split(pattern)[0]}"
        index = bisect_left(self._paths, start)
        while index < len(self._paths) and self._paths[index].startswith(start):
            name, slash, _ = self._paths[index][len(folder) + 1 :].partition("/")
            self.spend(len(pattern))
            if fits_glob(name, pattern):
                yield f"{folder}/{name}"
            index = self._indexes_below(f"{folder}/{name}").stop if slash else index + 1

    def text(self, path: str, limit: int = limits.SOURCE_BYTES) -> str:
        """Return a file's text with plain line ends. An absent file is empty."""
        if not self.exists(path):
            return ""
        self._read.add(path)
        if path not in self.texts:
            try:
                content = self.tree.read(relative(path), limit)
            except limits.TooLargeError:
                raise LimitReached(f"{relative(path)} is larger than {limit // limits.MEGABYTE} MB") from None
            text = content.decode("utf-8-sig", errors="replace")
            self.texts[path] = text.replace("\r\n", "\n").replace("\r", "\n")
        self.spend(len(self.texts[path]) * 4)
        return self.texts[path]

    def spend(self, characters: int = 0) -> None:
        """Count one step, and more for a long text."""
        self.steps += 1 + characters // _CHARACTERS_A_STEP
        if self.steps > MOST_STEPS:
            raise LimitReached(f"they take more than {MOST_STEPS:,} steps to read")

    def nested(self) -> "Files":
        """Count one more level of blocks, calls or included files, until the `with` statement ends."""
        if self._depth >= limits.NESTING:
            raise LimitReached(f"they nest more than {limits.NESTING} deep")
        return self

    def __enter__(self) -> None:
        self._depth += 1

    def __exit__(self, *error: object) -> None:
        self._depth -= 1
