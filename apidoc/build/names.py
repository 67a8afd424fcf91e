"""Classifies paths by name: headers, templates, build files, tests and vendored code."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")

MAKEFILES = ("GNUmakefile", "makefile", "Makefile", "Makefile.in")
SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx")
CPLUSPLUS_SUFFIXES = (".hpp", ".hh", ".hxx", ".cuh")
HEADER_SUFFIXES = (".h", *CPLUSPLUS_SUFFIXES)
TEMPLATE_SUFFIXES = (".in", ".cmake", ".cmakein", ".cmake.in", ".meson", ".prebuilt", ".generic", ".dist")
"""The endings of a header's template, or of a copy that is configured already. The first is preferred."""

_SUFFIX = f"(?:{'|'.join(map(re.escape, HEADER_SUFFIXES))})"
_TEMPLATE = re.compile(rf"(.*{_SUFFIX})(?:{'|'.join(map(re.escape, TEMPLATE_SUFFIXES))})")
HEADER_IN_TEXT = re.compile(rf"{_SUFFIX}\b")
"""Finds the end of a header's name in code or in a list."""
_EXAMPLE_FOLDERS = "examples? | samples? | demos?"
_STUB_FOLDERS = r"(?:[^/]*[_-])? (?:stubs?|mocks?) (?:[_-][^/]*)?"
_VENDORED_FOLDERS = """
      (?:third|3rd)[_-]?party | vendor(?:ed)? | externals? | extern | deps | dependencies
    | subprojects | submodules | node_modules
"""
_FOREIGN_FOLDERS = rf"""
      \.[^/]*                                                                 # .github
    | (?:[^/]*[_-])? (?:g?tests?|testing|testsuite|unittests?) (?:[_-][^/]*)? # unit_tests, test-data
    | {_EXAMPLE_FOLDERS} | bench[^/]* | fuzz[^/]* | docs?
    | {_VENDORED_FOLDERS} | [^/]*\.(?:xc)?framework                            # a built copy for Xcode
"""
_SIDE_FOLDERS = rf"""
      ext | contrib | tools? | utils? | clients? | programs? | apps? | bindings | python | {_STUB_FOLDERS}
    | compat | build | cmake | packages | scripts | projects
"""
_PORT_FOLDERS = "win32 | msvc | android | amiga | os2 | os400 | vms | symbian"
PORT = re.compile(rf"(?:^|/)(?:{_PORT_FOLDERS})/", re.IGNORECASE | re.VERBOSE)
EXAMPLE = re.compile(rf"(?:^|/)(?:{_EXAMPLE_FOLDERS})/", re.IGNORECASE | re.VERBOSE)
VENDORED = re.compile(rf"(?:^|/)(?:{_VENDORED_FOLDERS})/", re.IGNORECASE | re.VERBOSE)
STUB = re.compile(rf"(?:^|/)(?:{_STUB_FOLDERS})/", re.IGNORECASE | re.VERBOSE)
FOREIGN = re.compile(rf"(?:^|/)(?:{_FOREIGN_FOLDERS})/", re.IGNORECASE | re.VERBOSE)
"""Matches a path among tests, examples, documents or vendored code. Build files there are not read."""
NOT_THE_LIBRARY = re.compile(
    rf"(?:^|/)(?:{_FOREIGN_FOLDERS}|{_SIDE_FOLDERS}|{_PORT_FOLDERS})/", re.IGNORECASE | re.VERBOSE
)
"""Also matches a path among tools and ports. A header there is public only if the build installs it."""
_BUILD_NAMES = ("CMakeLists.txt", "meson.build", "configure.ac", "BUILD", "BUILD.bazel", *MAKEFILES)
PKG_CONFIG = re.compile(r"\.pc(?:\.\w+)*\Z")
_MANIFESTS = ("Cargo.toml", "go.mod", "pom.xml", "build.gradle", "package.json", "pyproject.toml", "setup.py")


def is_build_file(path: str) -> bool:
    name = path.rpartition("/")[2]
    return (
        name in _BUILD_NAMES
        or name.endswith((".cmake", ".mk", ".mak", ".am"))
        or name.startswith(("Make.", "Makefile."))
    )


def binding_folders(paths: Iterable[str]) -> tuple[str, ...]:
    """Return the folders that hold a package of another language and no C build, each with its last slash."""
    files = [path.rpartition("/") for path in paths if path.endswith((*_MANIFESTS, *_BUILD_NAMES))]
    packages = {folder for folder, _, name in files if folder and name in _MANIFESTS}
    native = {folder for folder, _, name in files if name in _BUILD_NAMES}
    return tuple(sorted(f"{folder}/" for folder in packages - native))


ONLY_CONFIGURES = re.compile(r"conf|export|version|build|feature", re.IGNORECASE)
"""Matches the name of a generated header that holds only the build's switches or version."""


def generated_name(path: str) -> str:
    """Return the header that a template becomes, and any other path as it is."""
    template = path.endswith(TEMPLATE_SUFFIXES) and _TEMPLATE.fullmatch(path)
    return template[1] if template else path


@lru_cache(maxsize=16_384)  # the next release has the same files
def file_name(path: str) -> str:
    """Return the name under which a header or its template is included, without its folder."""
    return generated_name(path).rpartition("/")[2]


def path_ending(name: str) -> str:
    """Return how the path of an included file ends: `/k/a.h` for `../k/a.h`."""
    return "/" + re.sub(r"^(?:\.\.?/)+", "", name)


def by_name(items: Iterable[T], name_of: Callable[[T], str]) -> dict[str, list[T]]:
    """Group items by their names. Looking up any other name gives an empty list."""
    groups = defaultdict(list)
    for item in items:
        groups[name_of(item)].append(item)
    return groups


def is_header(path: str) -> bool:
    """Tell whether the file is named as a header, or as the template of one."""
    return generated_name(path).endswith(HEADER_SUFFIXES)


def is_cplusplus_header(path: str) -> bool:
    """Tell whether the file is named as a C++ header, or as the template of one."""
    return generated_name(path).endswith(CPLUSPLUS_SUFFIXES)
