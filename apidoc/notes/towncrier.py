"""Reads towncrier's settings, with towncrier's defaults."""

import posixpath
import re
import tomllib
from typing import Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from apidoc import limits
from apidoc.errors import ApidocError
from apidoc.sources import globs
from apidoc.sources.tree import Tree


class FragmentType(Struct, frozen=True):
    """A kind of entry. `directory` is its word in a file's name, and `name` the title of its list."""

    directory: str = ""
    name: str = ""
    showcontent: bool = True


DEFAULT_TYPES = (
    FragmentType("feature", "Features"),
    FragmentType("bugfix", "Bugfixes"),
    FragmentType("doc", "Improved Documentation"),
    FragmentType("removal", "Deprecations and Removals"),
    FragmentType("misc", "Misc", showcontent=False),
)
SETTINGS_NAMES = ("towncrier.toml", "pyproject.toml")
_DEFAULT_TEMPLATE = "towncrier:default"
_PATTERN_SECONDS = 1
_FIELD = re.compile(r"\{\{|\}\}|\{issue\}")


class _FragmentSection(Struct, frozen=True):
    """A subfolder whose fragments stand under a title of their own."""

    path: str
    name: str = ""


class Towncrier(Struct, frozen=True):
    """The keys of `[tool.towncrier]` that decide which files are fragments, and what becomes of them."""

    filename: str = "NEWS.rst"
    single_file: bool = True
    directory: str | None = None
    package: str = ""
    package_dir: str = "."
    section: tuple[_FragmentSection, ...] = (_FragmentSection(""),)
    type: tuple[FragmentType, ...] = ()
    fragment: dict[str, FragmentType] = field(default_factory=dict)
    ignore: tuple[str, ...] | None = None
    orphan_prefix: str = "+"
    issue_pattern: str = ""
    issue_format: str | None = None
    template: str = _DEFAULT_TEMPLATE
    all_bullets: bool = True

    @property
    def notes_path(self) -> str:
        """The notes file, or a glob where each release has one."""
        return self.filename if self.single_file else re.sub(r"(?:\{\w*\})+", "*", self.filename)

    @property
    def folders(self) -> dict[str, str]:
        """The folder of each section, by the section's name."""
        start, end = self.directory, ""
        if start is None:
            start, end = posixpath.join(self.package_dir, self.package), "newsfragments"
        return {each.name: globs.normalise(posixpath.join(start, each.path, end)) for each in self.section}

    @property
    def types(self) -> tuple[FragmentType, ...]:
        tables = tuple(
            replace(each, directory=word, name=each.name or word.capitalize())
            for word, each in sorted(self.fragment.items())
        )
        listed = tuple(replace(each, directory=each.directory or each.name.lower()) for each in self.type)
        return tables or listed or DEFAULT_TYPES

    @property
    def unsupported(self) -> str | None:
        """The setting, if any, that only towncrier itself can write a release by."""
        rest = _FIELD.sub("", self.issue_format or "")
        asked = {
            "single_file = false": not self.single_file,
            "template": self.template not in (_DEFAULT_TEMPLATE + suffix for suffix in ("", ".md", ".rst")),
            "all_bullets = false": not self.all_bullets,
            # In Markdown, towncrier takes what follows ": " for the target of a link.
            "issue_format": "{" in rest or (": " in rest and self.filename.endswith(".md")),
        }
        return next((setting for setting, is_asked in asked.items() if is_asked), None)

    def allows(self, issue: str) -> bool:
        """Return whether an issue fits `issue_pattern`. An orphan always does."""
        if not (issue and self.issue_pattern):
            return True
        import regex

        try:
            return bool(regex.fullmatch(self.issue_pattern, issue, timeout=_PATTERN_SECONDS))
        except (regex.error, TimeoutError, RecursionError) as error:
            raise ApidocError(f"towncrier's `issue_pattern` cannot be used: {error}. Fix it.") from error

    def reference(self, issue: str) -> str:
        """Return how an entry cites an issue."""
        if self.issue_format is None or not issue:
            return f"#{issue}" if issue.isdecimal() else issue
        return _FIELD.sub(lambda found: issue if found[0] == "{issue}" else found[0][0], self.issue_format)


def read_towncrier(tree: Tree, folder: str = "") -> Towncrier | None:
    """Return the settings that a folder holds, with their paths from the tree's root."""
    own, shared = (posixpath.join(folder, name) for name in SETTINGS_NAMES)
    has_own = tree.exists(own)
    path = own if has_own else shared
    if not (has_own or (tree.exists(shared) and b"towncrier" in tree.read(shared, limits.SETTINGS_BYTES))):
        return None
    table = _load(tree, path).tool.get("towncrier", {} if has_own else None)
    if table is None:
        return None
    try:
        settings = msgspec.convert(table, Towncrier)
    except msgspec.ValidationError as error:
        raise _unreadable(path, error) from error
    if not settings.package and tree.exists(shared):
        settings = replace(settings, package=_load(tree, shared).project.name)
    return replace(
        settings,
        filename=globs.normalise(posixpath.join(folder, settings.filename)),
        directory=None if settings.directory is None else posixpath.join(folder, settings.directory),
        package_dir=posixpath.join(folder, settings.package_dir),
    )


class _ProjectTable(Struct, frozen=True):
    """The `[project]` table, whose name is the default package."""

    name: str = ""


class _SettingsFile(Struct, frozen=True):
    """The tables of a TOML file that towncrier reads."""

    project: _ProjectTable = _ProjectTable()
    tool: dict[str, Any] = field(default_factory=dict)


def _load(tree: Tree, path: str) -> _SettingsFile:
    content = tree.read(path, limits.SETTINGS_BYTES)
    try:
        return msgspec.convert(tomllib.loads(content.decode("utf-8-sig")), _SettingsFile)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise _unreadable(path, error) from error


def _unreadable(path: str, error: Exception) -> ApidocError:
    return ApidocError(f"{path}: towncrier's settings cannot be read: {error}. Fix them.")
