"""Traces a file that the build writes back to the files of the tree that it is made from."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from apidoc.build.files import Files, in_build_folder, relative
from apidoc.build.names import SOURCE_SUFFIXES, by_name


class Ingredients:
    """What each command of a build reads. Paths are absolute, as in `Files`."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._words: dict[str, set[str]] = defaultdict(set)
        self._needs: dict[str, set[str]] = defaultdict(set)
        self.appended_to: set[str] = set()

    def add(self, output: str, words: Iterable[str], needs: Iterable[str] = ()) -> None:
        """Note the words of a command, which may name files, and what its rule depends on."""
        self._words[output].update(words)
        self._needs[output].update(needs)

    def of(self, output: str) -> tuple[str, ...]:
        """Return the sources, through files made on the way and programs built for it. Empty if unknown."""
        sources, seen, waiting = set[str](), set[str](), [output]
        while waiting:
            if (path := waiting.pop()) in seen:
                continue
            seen.add(path)
            sources.update(map(relative, filter(self._files.exists, self._words.get(path, ()))))
            for need in self._needs.get(path, ()):
                made = {need, in_build_folder(need)} & self._words.keys()
                if self._files.exists(need):
                    sources.add(relative(need))
                elif made:
                    waiting += made
                elif program := self._programs.get(posixpath.basename(need)):
                    sources.update(program)
                else:
                    return ()
        return tuple(sorted(sources))

    @cached_property
    def _programs(self) -> dict[str, list[str]]:
        """The source files by the name of the program that each would be."""
        sources = (path for path in self._files.tree.paths if path.endswith(SOURCE_SUFFIXES))
        return by_name(sources, lambda path: posixpath.splitext(posixpath.basename(path))[0])
