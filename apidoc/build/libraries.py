"""Reads the shared libraries of a build, and finds where the numbers of their sonames are written.

A number may reach its setting through variables, arithmetic, or a pattern that takes it out of a header. So
it is found by probing: a number in one of the files that were read is raised, and the build is read again. It
is the right one if the setting rose by as much. That also proves that an edit there has the right effect.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from heapq import heappop, heappush
from typing import NamedTuple

from msgspec.structs import replace

from apidoc.build.files import MOST_STEPS, Files, relative
from apidoc.build.model import MOST_DIGITS, SharedLibrary
from apidoc.build.names import by_name
from apidoc.build.reader import read_into
from apidoc.build.recorder import Recorder
from apidoc.sources.tree import Tree

_NUMBER = re.compile(rf"(?<![0-9])[0-9]{{1,{MOST_DIGITS}}}(?![0-9])")
_WORD = re.compile(r"[A-Za-z_]\w*")
_VERSION_WORD = re.compile(r"version|major|AC_INIT", re.IGNORECASE)
_UNLINKED = 20
"""The distance of a line that speaks of a version. A project's reaches the setting under another name."""
_FAR = 100
_CODE_LINE = re.compile(r"^(?![ \t]*(?:#(?![ \t]*define)|dnl\b)).+", re.MULTILINE)
_RISE = 7
_MOST_PROBES = 40
_FULL_SEARCH, _BRIEF_SEARCH = MOST_STEPS // 4, MOST_STEPS // 20
"""The steps of the build after which no further probe is made."""


class WrittenNumber(NamedTuple):
    """The place of a number in a file. Lines count from 1, and columns from 0."""

    file: str
    line: int
    column: int
    text: str


class SharedLibraries:
    """The libraries with a versioned soname that the build systems of a tree make for Linux."""

    def __init__(self, tree: Tree, edited: Mapping[str, str] | None = None, system: str = "") -> None:
        """`edited` and `system` serve a probe, which reads one build system with some texts replaced."""
        self._files = Files(tree, edited)
        recorder = Recorder(self._files, wants_libraries=True)
        build = read_into(recorder, system)
        self.stopped = build.stopped
        """Why the reading stopped before the end, if it did. Libraries may then be missing."""
        self.by_target: dict[tuple[str, str], SharedLibrary] = {}
        """Each library, by its build system and its target."""
        by_folder = by_name(build.installed, lambda header: posixpath.dirname(header.origin.file))
        for library in recorder.libraries:
            near = library.near_headers or tuple(header.source for header in by_folder[library.folder])
            self.by_target.setdefault((library.system, library.target), replace(library, near_headers=near))

    def where_written(
        self, library: SharedLibrary, index: int = 0, most_steps: int = _FULL_SEARCH
    ) -> WrittenNumber | None:
        """Find one number of the library's setting. For `-version-info 5:0:2`, index 2 is the age."""
        wanted, steps = _NUMBER.findall(library.value)[index], 0
        for *_, path, start, text in sorted(self._candidates(library, wanted))[:_MOST_PROBES]:
            whole = self._files.texts[path]
            edited = f"{whole[:start]}{int(text) + _RISE}{whole[start + len(text) :]}"
            probe = SharedLibraries(self._files.tree, self._files.texts | {path: edited}, library.system)
            after = probe.by_target.get((library.system, library.target))
            if after and _NUMBER.findall(after.value)[index : index + 1] == [str(int(wanted) + _RISE)]:
                line, column = whole.count("\n", 0, start) + 1, start - whole.rfind("\n", 0, start) - 1
                return WrittenNumber(relative(path), line, column, text)
            if (steps := steps + probe._files.steps) > most_steps:
                break
        return None

    def where_set(self, library: SharedLibrary, is_brief: bool = False) -> tuple[str, int] | None:
        """Return the line to edit for a new soname: that of its first number, or else of its setting."""
        if number := self.where_written(library, most_steps=_BRIEF_SEARCH if is_brief else _FULL_SEARCH):
            return number.file, number.line
        lines = (
            (posixpath.dirname(relative(path)) != library.folder, relative(path), text.count("\n", 0, at) + 1)
            for path, text in self._files.texts.items()
            if (at := text.find(library.setting)) >= 0
        )
        nearest = min(lines, default=None)
        return nearest[1:] if nearest else None

    def _candidates(self, library: SharedLibrary, wanted: str) -> Iterator[tuple[int, str, int, str]]:
        """Yield the numbers that could be the wanted one or a term of it, each with its rank and place."""
        lines = [
            (path, line.start(), line[0])
            for path, text in self._files.texts.items()
            for line in _CODE_LINE.finditer(text)
        ]
        distances = _distances([text for *_, text in lines], library.setting)
        for index, (path, offset, text) in enumerate(lines):
            distance = distances.get(index, _FAR)
            if_equal = min(distance, _UNLINKED if _VERSION_WORD.search(text) else _FAR)
            for number in _NUMBER.finditer(text):
                rank = if_equal if number[0] == wanted else distance + _UNLINKED // 2
                yield rank, path, offset + number.start(), number[0]


def _distances(lines: list[str], setting: str) -> dict[int, int]:
    """Return how far each line is from one with the setting. A step costs its word's number of lines."""
    words = [set(_WORD.findall(line)) for line in lines]
    holders = defaultdict(list)
    for index, in_line in enumerate(words):
        for word in in_line:
            holders[word].append(index)
    has_setting = re.compile(rf"(?<!\w){re.escape(setting)}\b")
    waiting = [(0, index) for index, line in enumerate(lines) if has_setting.search(line)]
    distances: dict[int, int] = {}
    while waiting:
        distance, index = heappop(waiting)
        if distances.setdefault(index, distance) == distance:
            for others in (holders.pop(word, []) for word in words[index]):
                for other in others:
                    heappush(waiting, (distance + len(others), other))
    return distances
