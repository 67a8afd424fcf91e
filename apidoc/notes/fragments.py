"""This module reads fragments: small files that each hold one entry for the next release.

They are named as towncrier's are, such as `12.added.md`, and towncrier's own settings are understood.
"""

import posixpath
import re
import tomllib
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from apidoc import limits
from apidoc.config import NotesSettings
from apidoc.errors import ApidocError
from apidoc.notes.document import NotesFile
from apidoc.notes.items import Item
from apidoc.notes.layout import Heading
from apidoc.notes.outline import Section
from apidoc.sources import globs
from apidoc.sources.tree import Tree


class FragmentType(Struct, frozen=True):
    """A fragment's type is the word in its file name. The fields are named as in towncrier's settings."""

    directory: str = ""
    name: str = ""
    """This is the title that such entries stand under."""
    showcontent: bool = True


_OWN_TYPES = tuple(
    FragmentType(word, word.title())
    for word in ("added", "changed", "deprecated", "removed", "fixed", "security")
)
_TOWNCRIER_TYPES = (
    FragmentType("feature", "Features"),
    FragmentType("bugfix", "Bugfixes"),
    FragmentType("doc", "Improved Documentation"),
    FragmentType("removal", "Deprecations and Removals"),
    FragmentType("misc", "Misc", showcontent=False),
)


class _Towncrier(Struct, frozen=True):
    """These are the keys of `[tool.towncrier]` that say where fragments are, and how they are named."""

    filename: str = "NEWS.rst"
    directory: str | None = None
    package: str = ""
    package_dir: str = "."
    issue_format: str | None = None
    orphan_prefix: str = "+"
    type: tuple[FragmentType, ...] = ()
    fragment: dict[str, FragmentType] = field(default_factory=dict)


class Fragment(NamedTuple):
    """A fragment is one entry that waits in a file of its own."""

    path: str
    type: FragmentType
    reference: str
    """This is its issue, such as `#12`, or empty."""
    file: NotesFile


class FragmentFolder(NamedTuple):
    """A fragment folder holds the fragments of one notes file."""

    settings: NotesSettings
    path: str
    types: tuple[FragmentType, ...]
    issue_format: str | None = None
    orphan_prefix: str = "+"
    """This starts the name of a fragment that has no issue."""
    is_towncriers: bool = False

    def read(self, tree: Tree) -> list[Fragment]:
        """Give the fragments by type, and then by issue. Files such as a README are not fragments."""
        fragments = []
        for path in sorted(tree.glob([self.path]), key=_with_numbers_in_order):
            parts = posixpath.basename(path).split(".")
            known = {each.directory.lower(): each for each in self.types}
            typed = [index for index in range(1, len(parts)) if parts[index].lower() in known]
            if typed and parts[0] and not re.search(r"(?:~|\.orig|\.rej|\.bak)\Z", path):
                content = tree.read(path, limits.SETTINGS_BYTES)
                file = NotesFile.decode(replace(self.settings, path=path), content)
                issue = ".".join(parts[: typed[-1]])
                fragments.append(
                    Fragment(path, known[parts[typed[-1]].lower()], self._reference(issue), file)
                )
        return sorted(fragments, key=lambda fragment: self.types.index(fragment.type))

    def new(
        self, tree: Tree, name: str, kind: FragmentType, text: str, others: Sequence[Fragment]
    ) -> Fragment:
        """Make a fragment that has no issue. It is named after its symbol, so no other branch has it."""
        suffix = posixpath.splitext(self.settings.path)[1]
        start = f"{self.path}/{self.orphan_prefix}{re.sub('[^A-Za-z0-9_]+', '-', name)[:80]}.{kind.directory}"
        paths = (f"{start}{f'.{counter}' if counter else ''}{suffix}" for counter in count())
        taken = {fragment.path.lower() for fragment in others}
        path = next(path for path in paths if path.lower() not in taken and not tree.exists(path))
        return Fragment(path, kind, "", NotesFile(replace(self.settings, path=path), text))

    def _reference(self, issue: str) -> str:
        if self.orphan_prefix and issue.startswith(self.orphan_prefix):
            return ""
        number = re.fullmatch("0*([0-9]+)", issue)
        if self.issue_format:
            return self.issue_format.replace("{issue}", number[1] if number else issue)
        return f"#{number[1]}" if number else ""


def fragment_folder(tree: Tree, settings: NotesSettings) -> FragmentFolder | None:
    """Give the folder that the settings name for this notes file, or else the one that towncrier's name."""
    folder = globs.normalise(settings.fragments) if settings.fragments else None
    if folder is not None and (globs.is_outside(folder) or folder in ("", ".")):
        raise ApidocError(f"`fragments`: {settings.fragments} is not a folder in the repository. Correct it.")
    towncrier = _towncrier(tree)
    if towncrier and globs.normalise(towncrier.filename) == settings.path:
        default = posixpath.join(towncrier.package_dir, towncrier.package, "newsfragments")
        listed = [replace(each, directory=each.directory or each.name.lower()) for each in towncrier.type]
        listed += [
            replace(each, directory=word, name=each.name or word.capitalize())
            for word, each in sorted(towncrier.fragment.items())
        ]
        return FragmentFolder(
            settings,
            folder or globs.normalise(towncrier.directory or default),
            tuple(listed) or _TOWNCRIER_TYPES,
            towncrier.issue_format,
            towncrier.orphan_prefix,
            is_towncriers=True,
        )
    if folder is None:
        return None
    shown = (replace(each, showcontent=True) for each in _TOWNCRIER_TYPES)
    return FragmentFolder(settings, folder, (*_OWN_TYPES, *shown))


def towncrier_notes(tree: Tree) -> NotesSettings | None:
    """Give the notes file that towncrier writes, where the project uses it."""
    towncrier = _towncrier(tree)
    if towncrier is None or "{" in towncrier.filename:  # one file a release
        return None
    return NotesSettings(path=globs.normalise(towncrier.filename))


def fragment_items(tree: Tree, settings: NotesSettings) -> tuple[Item, ...]:
    """Give the entries of a notes file's fragments, each under the title of its type."""
    folder = fragment_folder(tree, settings)
    return tuple(item for fragment in (folder.read(tree) if folder else ()) for item in items_in(fragment))


def items_in(fragment: Fragment) -> list[Item]:
    """Read a fragment as the list item that it will become."""
    file = fragment.file
    whole = Section(Heading(-1, "", "plain", ""), None, len(file.raw_lines))
    title = Item(1, fragment.type.name, "heading", path=fragment.path)
    items = file.items(whole) if fragment.type.showcontent else []
    for item in items:
        item.path = fragment.path
        if item.parent is None:
            item.parent = title
            title.children.append(item)
    if items and items[0].form == "paragraph":
        items[0].form = "bullet"
    return items


def _towncrier(tree: Tree) -> _Towncrier | None:
    for path in filter(tree.exists, ("towncrier.toml", "pyproject.toml")):
        content = tree.read(path, limits.SETTINGS_BYTES)
        if b"towncrier" not in content:
            continue
        try:
            tools = tomllib.loads(content.decode("utf-8-sig")).get("tool")
            if isinstance(tools, dict) and "towncrier" in tools:
                return msgspec.convert(tools["towncrier"], _Towncrier)
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise ApidocError(f"{path}: towncrier's settings cannot be read: {error}. Fix them.") from error
    return None


def _with_numbers_in_order(path: str) -> str:
    return re.sub("[0-9]+", lambda number: number[0].zfill(12), path)
