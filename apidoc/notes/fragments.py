"""Finds fragments: small files that each hold one entry for the next release.

A fragment is what towncrier takes for one, less backups and symlinks. A folder that only apidoc's settings
name has more types, in any letter case, and holds only files with the suffix of a text.
"""

import glob
import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import count
from pathlib import PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from apidoc import limits
from apidoc.config import NotesSettings
from apidoc.errors import ApidocError
from apidoc.notes.document import NotesFile, is_named_by
from apidoc.notes.items import Item
from apidoc.notes.layout import untitled
from apidoc.notes.outline import Section
from apidoc.notes.towncrier import DEFAULT_TYPES, FragmentType, Towncrier, read_towncrier
from apidoc.sources import globs
from apidoc.sources.tree import Tree

_OWN_TYPES = (
    *(
        FragmentType(word, word.title())
        for word in ("added", "changed", "deprecated", "removed", "fixed", "security")
    ),
    *(replace(each, showcontent=True) for each in DEFAULT_TYPES),
)
_ALWAYS_IGNORED = (".gitignore", ".gitkeep", ".keep", "readme", "readme.md", "readme.rst")
_TEXT_SUFFIXES = ("", "md", "markdown", "mdx", "rst", "txt")
_BACKUP = re.compile(r"\A\.|[~#]\Z|\.(?:orig|rej|bak|save|sw[a-p])(?:\.\d+)?\Z", re.IGNORECASE)


class Fragment(NamedTuple):
    """One entry that waits in a file of its own."""

    path: str
    type: FragmentType
    reference: str
    """Its issue as the notes cite it, such as `#12`. An orphan has none."""
    file: NotesFile
    section: str = ""

    @property
    def shows_text(self) -> bool:
        """Whether its text is shown. A type may show only the issue, but an orphan has nothing else."""
        return self.type.showcontent or not self.reference


class _FragmentName(NamedTuple):
    """The parts of a fragment's file name."""

    issue: str
    type: FragmentType
    rest: list[str]
    """The parts after the type: a counter and suffixes."""


class FragmentFolder(NamedTuple):
    """The place of one notes file's fragments, and the rules for their names."""

    settings: NotesSettings
    rules: Towncrier
    is_towncriers: bool = False

    @property
    def path(self) -> str:
        """The folder that new fragments go to: that of the main section, or else of the first."""
        folders = self.rules.folders
        return folders.get("") or next(iter(folders.values()), "newsfragments")

    @property
    def types(self) -> tuple[FragmentType, ...]:
        return self.rules.types

    def read(self, tree: Tree) -> list[Fragment]:
        """Return the fragments by section, by type and by issue, with orphans last."""
        fragments = []
        for section, folder in self.rules.folders.items():
            named = [
                (name, path)
                for path in self._files(tree, folder)
                if (name := self._parse(path)) and not self._fault(tree, folder, path)
            ]
            for name, path in sorted(named, key=lambda each: self._rank(each[0])):
                content = tree.read(path, limits.SETTINGS_BYTES)
                file = NotesFile.decode(replace(self.settings, path=path), content)
                fragments.append(Fragment(path, name.type, self.rules.reference(name.issue), file, section))
        return fragments

    def faults(self, tree: Tree) -> dict[str, str | None]:
        """Return, for each file that looks like a fragment, why it is none. A fragment has None."""
        found: dict[str, str | None] = {}
        for folder in self.rules.folders.values():
            for path in self._files(tree, folder):
                fault = self._fault(tree, folder, path)
                if fault is None:
                    found[path] = None
                elif self._looks_like_one(folder, path) and not _overlap(self.settings.path, path):
                    found.setdefault(path, fault)
        return found

    def new(
        self, tree: Tree, name: str, kind: FragmentType, text: str, others: Sequence[Fragment]
    ) -> Fragment:
        """Make a fragment that has no issue. It is named after its symbol, so no other branch has it."""
        suffix = posixpath.splitext(self.settings.path)[1]
        stem = f"{self.rules.orphan_prefix}{re.sub('[^A-Za-z0-9_]+', '-', name)[:80]}.{kind.directory}"
        start = globs.normalise(f"{self.path}/{stem}")
        paths = (f"{start}{f'.{counter}' if counter else ''}{suffix}" for counter in count())
        taken = {fragment.path.lower() for fragment in others}
        path = next(path for path in paths if path.lower() not in taken and not tree.exists(path))
        if fault := self._fault(tree, self.path, path):
            raise ApidocError(f"Nothing was written, as {path} would be no fragment: {fault}.")
        return Fragment(path, kind, "", NotesFile(replace(self.settings, path=path), text))

    def _files(self, tree: Tree, folder: str) -> Iterator[str]:
        ignored = (*_ALWAYS_IGNORED, posixpath.basename(self.rules.template), *(self.rules.ignore or ()))
        for path in tree.glob([f"{glob.escape(folder)}/*"]):
            if not any(fnmatchcase(posixpath.basename(path).lower(), each.lower()) for each in ignored):
                yield path

    def _parse(self, path: str) -> _FragmentName | None:
        """Split a file's name at its last part that is a type."""
        parts = posixpath.basename(path).split(".")
        known = {each.directory: each for each in self.types}
        for index in reversed(range(1, len(parts))):
            if kind := known.get(parts[index] if self.is_towncriers else parts[index].lower()):
                issue, prefix = ".".join(parts[:index]).strip(), self.rules.orphan_prefix
                issue = str(int(issue)) if issue.isdecimal() else issue
                return _FragmentName(
                    "" if prefix and issue.startswith(prefix) else issue, kind, parts[index + 1 :]
                )
        return None

    def _fault(self, tree: Tree, folder: str, path: str) -> str | None:
        """Return why a file is no fragment, with the remedy."""
        name = self._parse(path)
        if (posixpath.dirname(path) or ".") != folder:
            return f"it is in a subfolder. Move it to {folder} to publish it"
        if _BACKUP.search(posixpath.basename(path)):
            return "it is a backup or a hidden file. Delete it or rename it"
        if name is None:
            return f"its name has none of the types {', '.join(t.directory for t in self.types)}. Rename it"
        if tree.real_path(path) != path:
            return f"a symlink leads from it to {tree.real_path(path)}. Use a plain file in a plain folder"
        if not self.rules.allows(name.issue):
            return f"{name.issue} does not match towncrier's `issue_pattern`. Rename it"
        suffix = ".".join(name.rest[1:] if "".join(name.rest[:1]).isdecimal() else name.rest).lower()
        usual = (*_TEXT_SUFFIXES, posixpath.splitext(self.settings.path)[1][1:].lower())
        if not (self.is_towncriers or suffix in usual):
            return f"it ends in .{suffix}. Rename it to end in .md, .rst or .txt"
        return None

    def _looks_like_one(self, folder: str, path: str) -> bool:
        """Return whether a name has a type, an issue, or a word where the type should be."""
        if (posixpath.dirname(path) or ".") != folder:
            return self._parse(path) is not None
        first, *rest = posixpath.basename(path).lower().split(".")
        prefix = self.rules.orphan_prefix.lower()
        return bool(
            self.rules.ignore is not None  # towncrier then refuses every other file
            or any(each.directory.lower() in rest for each in self.types)
            or re.search(r"\d", first)
            or (prefix and first.startswith(prefix))
            or (rest[1:] and rest[-1] in _TEXT_SUFFIXES)
        )

    def _rank(self, name: _FragmentName) -> tuple[object, ...]:
        """Order issues as towncrier does: words, then words with a number, then numbers."""
        number = re.search(r"\d+", name.issue)
        rest = name.issue.replace(number[0], "", 1) if number else name.issue
        order = (not rest, bool(number), rest, int(number[0]) if number else 0)
        return self.types.index(name.type), not name.issue, order


def fragment_folder(tree: Tree, settings: NotesSettings) -> FragmentFolder | None:
    """Return the folder that the settings name for this notes file, or else the one that towncrier's name."""
    folder = globs.normalise(settings.fragments) if settings.fragments else None
    if folder is not None and (globs.is_outside(folder) or folder in ("", ".")):
        raise ApidocError(f"`fragments`: {settings.fragments} is not a folder in the repository. Correct it.")
    above = () if globs.is_outside(settings.path) else PurePosixPath(settings.path).parents
    for place in (*above[:-1], ""):
        if (rules := read_towncrier(tree, str(place))) is None:
            continue
        is_its_folder = folder in rules.folders.values()
        is_its_file = _overlap(rules.notes_path, settings.path)
        if is_its_folder or is_its_file:
            moved = replace(rules, directory=folder) if folder and not is_its_folder else rules
            return FragmentFolder(settings, moved, is_towncriers=True)
    return FragmentFolder(settings, Towncrier(directory=folder, type=_OWN_TYPES)) if folder else None


def _overlap(one: str, other: str) -> bool:
    """Return whether two paths or globs name the same notes."""
    return is_named_by(one, other) or is_named_by(other, one)


def fragment_items(tree: Tree, settings: NotesSettings) -> tuple[Item, ...]:
    """Return the entries of a notes file's fragments, each under the title of its type."""
    folder = fragment_folder(tree, settings)
    return tuple(item for fragment in (folder.read(tree) if folder else ()) for item in items_in(fragment))


def items_in(fragment: Fragment) -> list[Item]:
    """Read a fragment as the list item that it will become."""
    file = fragment.file
    whole = Section(untitled(), None, len(file.raw_lines))
    title = Item(1, fragment.type.name, "heading", path=fragment.path)
    items = file.items(whole) if fragment.shows_text else []
    for item in items:
        item.path = fragment.path
        if item.parent is None:
            item.parent = title
            title.children.append(item)
    if items and items[0].form == "paragraph":
        items[0].form = "bullet"
    return items
