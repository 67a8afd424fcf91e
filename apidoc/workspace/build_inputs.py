"""Finds the files of a tree on which its installed headers and its sonames depend."""

import posixpath
import re
from collections.abc import Iterable

from msgspec import Struct

from apidoc import limits
from apidoc.build.model import Build, SharedLibrary
from apidoc.build.names import ONLY_CONFIGURES, SOURCE_SUFFIXES
from apidoc.headers.gather import included_names
from apidoc.sources import globs
from apidoc.sources.tree import Tree

_IMPORT = re.compile(r"^\s*(?:from|import)\s+\.?(\w+)", re.MULTILINE)


class BuildInputs(Struct, frozen=True):
    """What one reading of a build gave, with the files that it rests on."""

    build: Build
    libraries: list[SharedLibrary]
    read: set[str]
    """The build files, the files that those read, and the sources of generated headers."""

    @property
    def headers(self) -> list[str]:
        return [each.source for each in self.build.installed] + [each.source for each in self.build.templates]

    @property
    def is_open(self) -> bool:
        """Whether any file may bear on it, as a header is generated from unknown ones."""
        return any(not (each.sources or ONLY_CONFIGURES.search(each.name)) for each in self.build.generated)


def build_inputs(tree: Tree) -> BuildInputs:
    from apidoc.build.files import Files, relative
    from apidoc.build.reader import read_into
    from apidoc.build.recorder import Recorder

    recorder = Recorder(Files(tree), wants_libraries=True)
    build = read_into(recorder)
    sources = with_their_parts(tree, (path for each in build.generated for path in each.sources))
    return BuildInputs(build, recorder.libraries, {*map(relative, recorder.files.texts), *sources})


def with_their_parts(tree: Tree, sources: Iterable[str]) -> set[str]:
    """Add the files beside the sources that they include or import."""
    found, waiting = set(), list(sources)
    while waiting:
        path = waiting.pop()
        if path in found or not tree.exists(path):
            continue
        found.add(path)
        text = tree.skim(path, limits.UNIT_BYTES).decode(errors="replace")
        if path.endswith(".py"):
            names = [f"{module}.py" for module in _IMPORT.findall(text)]
        else:
            names = [name[1:-1] for name in included_names(text)] if path.endswith(SOURCE_SUFFIXES) else []
        waiting += (globs.normalise(posixpath.join(posixpath.dirname(path), name)) for name in names)
    return found
