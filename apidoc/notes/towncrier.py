"""Reads towncrier's settings, with towncrier's defaults."""

import posixpath
import re
import time
from functools import cached_property
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field
from msgspec.structs import replace

from apidoc import limits
from apidoc.config.coverage import checked_pattern
from apidoc.config.toml import parse_toml
from apidoc.errors import ApidocError
from apidoc.sources import globs
from apidoc.sources.tree import Tree

# Each setting is applied to each fragment, so its size multiplies the work.
_Text = Annotated[str, Meta(max_length=1000)]
_FEW = Meta(max_length=256)


class FragmentType(Struct, frozen=True):
    """A kind of entry. `directory` is its word in a file's name, and `name` the title of its list."""

    directory: _Text = ""
    name: _Text = ""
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
_SECONDS_AN_ISSUE = 1e-4
_FIELD = re.compile(r"\{\{|\}\}|\{issue\}")


class _FragmentSection(Struct, frozen=True):
    """A subfolder whose fragments stand under a title of their own."""

    path: _Text
    name: _Text = ""


class _IssuePattern:
    """Matches issues on one time budget, so that many slow matches also reach the limit."""

    def __init__(self, pattern: str) -> None:
        self._pattern = pattern
        self._seconds_left = float(_PATTERN_SECONDS)

    def fits(self, issue: str) -> bool:
        import regex

        self._seconds_left += _SECONDS_AN_ISSUE
        started = time.thread_time()
        try:
            return bool(regex.fullmatch(self._pattern, issue, timeout=max(self._seconds_left, 0)))
        except (regex.error, TimeoutError, RecursionError) as error:
            raise ApidocError(f"towncrier's `issue_pattern` cannot be used: {error}. Simplify it.") from error
        finally:
            self._seconds_left -= time.thread_time() - started


class Towncrier(Struct, frozen=True, dict=True):
    """The keys of `[tool.towncrier]` that decide which files are fragments, and what becomes of them."""

    filename: _Text = "NEWS.rst"
    single_file: bool = True
    directory: _Text | None = None
    package: _Text = ""
    package_dir: _Text = "."
    section: Annotated[tuple[_FragmentSection, ...], _FEW] = (_FragmentSection(""),)
    type: Annotated[tuple[FragmentType, ...], _FEW] = ()
    fragment: Annotated[dict[_Text, FragmentType], _FEW] = field(default_factory=dict)
    ignore: Annotated[tuple[_Text, ...], _FEW] | None = None
    orphan_prefix: _Text = "+"
    issue_pattern: str = ""
    issue_format: _Text | None = None
    template: _Text = _DEFAULT_TEMPLATE
    all_bullets: bool = True

    def __post_init__(self) -> None:
        checked_pattern(self.issue_pattern)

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

    @cached_property
    def types(self) -> tuple[FragmentType, ...]:
        tables = tuple(
            replace(each, directory=word, name=each.name or word.capitalize())
            for word, each in sorted(self.fragment.items())
        )
        listed = tuple(
            replace(
                each,
                directory=each.directory or each.name.lower(),
                name=each.name or each.directory.capitalize(),
            )
            for each in self.type
        )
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
        return not (issue and self.issue_pattern) or self._issue_pattern.fits(issue)

    @cached_property
    def _issue_pattern(self) -> _IssuePattern:
        return _IssuePattern(self.issue_pattern)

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

    name: _Text = ""


class _SettingsFile(Struct, frozen=True):
    """The tables of a TOML file that towncrier reads."""

    project: _ProjectTable = _ProjectTable()
    tool: dict[str, Any] = field(default_factory=dict)


def _load(tree: Tree, path: str) -> _SettingsFile:
    content = tree.read(path, limits.SETTINGS_BYTES)
    try:
        return msgspec.convert(parse_toml(content.decode("utf-8-sig")), _SettingsFile)
    except (ValueError, msgspec.ValidationError) as error:
        raise _unreadable(path, error) from error


def _unreadable(path: str, error: Exception) -> ApidocError:
    return ApidocError(f"{path}: towncrier's settings cannot be read: {error}. Fix them.")
