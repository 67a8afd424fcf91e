"""Finds the projects of a tree, and reads each one's build files.

Folders are read level by level from the root, up to the first level that installs a header. If none does, the
lists of headers in Make variables are used.
"""

import posixpath
from collections import defaultdict
from weakref import WeakKeyDictionary

from apidoc.build.files import SOURCE, Files, LimitReached, absolute
from apidoc.build.model import Build
from apidoc.build.names import FOREIGN, MAKEFILES, generated_name
from apidoc.build.recorder import Recorder
from apidoc.sources.tree import Tree

_CONFIGURE = {"configure.ac", "configure.in", "configure"}
_OWN_FILES = {"CMake": {"CMakeLists.txt"}, "Meson": {"meson.build"}}
_MAKE_FILES = {"Makefile.am", *MAKEFILES, *_CONFIGURE}
_BUILD_FILES = _MAKE_FILES.union(*_OWN_FILES.values())
_DEEPEST = 3
_builds: WeakKeyDictionary[Tree, Build] = WeakKeyDictionary()


def read_build(tree: Tree) -> Build:
    """Read the build files that are nearest to the root and install a header. A tree is read once."""
    if tree not in _builds:
        _builds[tree] = read_into(Recorder(Files(tree)))
    return _builds[tree]


def remember_build(tree: Tree, build: Build) -> Build:
    """Make `read_build` give a build that came from the cache, and return it."""
    return _builds.setdefault(tree, build)


def read_into(recorder: Recorder, system: str = "") -> Build:
    """Read the build files of every build system, or of the one that is named."""
    wanted = _OWN_FILES.get(system, _MAKE_FILES) if system else _BUILD_FILES
    levels: dict[int, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for path in recorder.files.tree.paths:
        folder, _, name = path.rpartition("/")
        if name in wanted and path.count("/") <= _DEEPEST and not FOREIGN.search(path):
            levels[path.count("/")][absolute(SOURCE, folder)].add(name)
    try:
        for depth in sorted(levels):
            for folder, names in sorted(levels[depth].items()):
                unread = {name for name in names if not recorder.files.was_read(f"{folder}/{name}")}
                _read_project(recorder, folder, unread)
            if recorder.has_installed:
                break
        else:
            _read_lists(recorder)
    except LimitReached as limit:
        return recorder.finish(stopped=str(limit))
    return recorder.finish(stopped=None)


def _read_lists(recorder: Recorder) -> None:
    """Where no recipe could be followed, take the headers in Make variables such as INSTALL_HEADERS."""
    from apidoc.build.make.lists import read_lists

    for path in sorted(recorder.files.tree.paths):
        is_makefile = posixpath.basename(path) in MAKEFILES or path.endswith((".mk", ".mak"))
        if is_makefile and path.count("/") <= _DEEPEST and not FOREIGN.search(path):
            read_lists(recorder, absolute(SOURCE, path))


def _read_project(recorder: Recorder, folder: str, names: set[str]) -> None:
    """Read every build system of a project, as each may install headers that the others leave out."""
    if names:
        recorder.projects.add(folder)
    if "CMakeLists.txt" in names:
        from apidoc.build.cmake.interpreter import read_cmake

        recorder.system = "CMake"
        read_cmake(recorder, folder)
    if "meson.build" in names:
        from apidoc.build.meson.interpreter import read_meson

        recorder.system = "Meson"
        read_meson(recorder, folder)
    if names & _MAKE_FILES:
        from apidoc.build.make.automake import read_automake
        from apidoc.build.make.configure import read_configure
        from apidoc.build.make.recipes import Make

        recorder.system = "Automake" if "Makefile.am" in names else "Make"
        is_needed = names & {"configure.ac", "configure.in"} or (
            "configure" in names
            and any(generated_name(path) != path for path in recorder.files.below(folder))
        )
        values = read_configure(recorder, folder) if is_needed else {}
        if "Makefile.am" in names:
            read_automake(recorder, folder, values)
        elif names.intersection(MAKEFILES):
            Make(recorder, folder, values).install()
