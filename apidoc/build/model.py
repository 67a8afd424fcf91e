"""The values that describe what a tree's build files install, configure and link."""

import re
from enum import IntEnum

from msgspec import Struct

UNKNOWN = "\x00"
"""Stands in a value for text that only a run of the build would give."""
OTHER_PLATFORM = "\x01"
"""Stands in a list before the name of a header that only another platform's build adds."""
MOST_DIGITS = 18
"""The length of the longest number in a soname's setting. Some are dates with a time."""
_OVERLONG_NUMBER = re.compile(f"[0-9]{{{MOST_DIGITS + 1}}}")


def for_other_platform(path: str) -> str:
    folder, slash, name = path.rpartition("/")
    return folder + slash + OTHER_PLATFORM + name


class When(IntEnum):
    """The builds for x86-64 Linux in which something holds. `min` is logical and; `max` is logical or."""

    NEVER = 0
    ON_REQUEST = 1
    UNCERTAIN = 2
    """It depends on a test of the machine, such as compiling a program."""
    BY_DEFAULT = 3
    ALWAYS = 4

    @staticmethod
    def of(holds: bool, is_adjustable: bool) -> "When":
        if is_adjustable:
            return When.BY_DEFAULT if holds else When.ON_REQUEST
        return When.ALWAYS if holds else When.NEVER

    @property
    def negated(self) -> "When":
        return _OPPOSITES[self]


_OPPOSITES = tuple(reversed(When))


class Origin(Struct, frozen=True):
    """A line of a build file."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Installed(Struct, frozen=True):
    """A header of the tree, or its template, that the build installs."""

    source: str
    destination: str
    """The end of its installed path, as far as that is known."""
    origin: Origin
    is_rewritten: bool = False
    """Whether a command writes the installed file, so that the source is only its namesake."""


class Template(Struct, frozen=True):
    """A file of the tree from which the build makes a header."""

    source: str
    output: str
    values: dict[str, str] = {}
    """What a default build puts for `@NAME@` and `${NAME}`, and tests for `#cmakedefine NAME`."""
    defines: dict[str, str] = {}
    """The macro bodies that it gives to the lines `#undef NAME` and `#mesondefine NAME`."""


class Generated(Struct, frozen=True):
    """An installed header that only a run of the build would write."""

    name: str
    file: str
    line: int
    sources: tuple[str, ...] = ()
    """The files of the tree that it is made from. It is empty where they are not all known."""


class SharedLibrary(Struct, frozen=True):
    """A shared library with a version in its soname, as one build system makes it."""

    system: str
    target: str
    stem: str
    """The soname up to `.so`."""
    version: str
    """The soname after `.so.`. It holds UNKNOWN where only a run of the build would give it."""
    setting: str
    """What sets the version, such as `SOVERSION` or `-version-info`."""
    value: str
    """The value of that setting, such as `5:0:2`."""
    folder: str
    headers: tuple[str, ...] = ()
    """The headers that the build declares to be this library's."""
    near_headers: tuple[str, ...] = ()
    """Those among its sources, and those that its folder installs. Another library may share them."""
    project_version: str = ""

    @property
    def soname(self) -> str:
        return f"{self.stem}.so.{self.version}"

    @property
    def is_known(self) -> bool:
        has_number = self.version[:1].isdigit() and not _OVERLONG_NUMBER.search(self.value)
        return has_number and UNKNOWN not in self.soname


class Destination(Struct, frozen=True):
    """One of the places at which a build system installs a header."""

    system: str
    source: str
    """Empty for a generated header."""
    path: str
    """The end of the installed path, as far as that is known."""
    is_stray: bool = False
    """A rule takes it from the build folder, and a default build does not put it there."""


class Build(Struct, frozen=True):
    """All that a tree's build files say about its headers."""

    installed: tuple[Installed, ...] = ()
    destinations: tuple[Destination, ...] = ()
    for_other_platforms: frozenset[str] = frozenset()
    not_installed: frozenset[str] = frozenset()
    """The headers that a rule says to keep back, as Automake's `noinst_HEADERS` does."""
    templates: tuple[Template, ...] = ()
    values: dict[str, str] = {}
    """The values for a template that no rule names."""
    generated: tuple[Generated, ...] = ()
    unresolved: tuple[Origin, ...] = ()
    """The rules that install headers whose names only a run of the build would give."""
    inner_projects: tuple[str, ...] = ()
    """The folders below the root that hold a project of their own, each with its last slash."""
    project_names: frozenset[str] = frozenset()
    """The names of the CMake projects, with which the variables for their versions begin."""
    stopped: str | None = None
    """Why the reading stopped before the end, if it did."""
