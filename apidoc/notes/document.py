"""A notes file, and the part of it that belongs to one release."""

import codecs
import re
import textwrap
from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType

from packaging.version import Version

from apidoc.config import Language, NotesSettings
from apidoc.errors import ApidocError
from apidoc.model.findings import names_a_file
from apidoc.notes.claims import ClaimReader
from apidoc.notes.items import Item, items_of
from apidoc.notes.layout import BYTE_ORDER_MARK, split_lines
from apidoc.notes.outline import Outline, Section
from apidoc.notes.tags import NO_TAGS, Tags
from apidoc.notes.titles import version_in_name
from apidoc.notes.words import entries
from apidoc.render.escaping import FileMarkup
from apidoc.sources import globs
from apidoc.sources.releases import parse_version

_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
_ASCIIDOC_SUFFIXES = (".adoc", ".asciidoc")
# These codecs drop a byte order mark on reading, and write one of their own choice.
_EXACT_ENCODINGS = {
    "utf-8-sig": ("utf-8",),
    "utf-16": ("utf-16-le", "utf-16-be"),
    "utf-32": ("utf-32-le", "utf-32-be"),
}


class NotesFile:
    """The text of one notes file, with its outline."""

    is_read_only = False
    is_of_a_series = False
    """Whether a glob found it, among one file for each release."""
    siblings: "tuple[NotesFile, ...]" = ()
    """The other files of the series."""
    fragments: tuple[Item, ...] = ()
    """The entries that wait in files of their own for the next release."""
    as_tags: Mapping[Version, Version | None] = MappingProxyType({})
    """The version of each section's tag, where titles have only the library's own number."""

    def __init__(
        self,
        settings: NotesSettings,
        text: str,
        tags: Tags = NO_TAGS,
        content: bytes | None = None,
        markup: FileMarkup | None = None,
    ) -> None:
        """Outline the text. `content` is the bytes that the file was read as, before any edit."""
        self.settings = settings
        self.content = content
        self.path = settings.path
        self.text = text
        self.tags = tags
        self.markup: FileMarkup = markup or _markup_of(self.path.lower())
        named = version_in_name(self.path) if self.is_a_file else None
        self.outline = Outline(
            text,
            self.markup,
            tags,
            parse_version(named[0]) if named else None,
            self.path.lower().endswith(_ASCIIDOC_SUFFIXES),
        )
        self.reader = ClaimReader(settings.lead_ins)
        self._items: dict[tuple[int, int], list[Item]] = {}

    @property
    def is_a_file(self) -> bool:
        return names_a_file(self.path)

    @classmethod
    def decode(cls, settings: NotesSettings, content: bytes, tags: Tags = NO_TAGS) -> "NotesFile":
        try:
            text = content.decode(settings.encoding)
            fault = content.find(b"\0") if "\0" in text else None  # UTF-16 can pass for UTF-8
        except UnicodeError as error:
            fault = getattr(error, "start", 0)
        if fault is not None:
            line = content.count(b"\n", 0, fault) + 1
            raise ApidocError(
                f"{settings.path}:{line} is not {settings.encoding} text. Save the file as UTF-8, or set "
                '`encoding` in its [[notes]] table of apidoc.toml, such as "gbk", "cp1252" or "utf-16".'
            )
        return cls(settings, text, tags, content)

    def encoded(self) -> bytes:
        """Return the text in the encoding, the byte order and with the mark that the file had."""
        encoding, content = self.settings.encoding, self.content or b""
        mark = b""
        if content and (exact := _EXACT_ENCODINGS.get(codecs.lookup(encoding).name)):
            marked = ((each, BYTE_ORDER_MARK.encode(each)) for each in exact)
            encoding, mark = next((pair for pair in marked if content.startswith(pair[1])), (exact[0], b""))
        try:
            return mark + self.text.encode(encoding)
        except UnicodeEncodeError as error:
            raise ApidocError(
                f"{self.path} is in {self.settings.encoding}, which has no {self.text[error.start]!r} for "
                "a new entry. Save the file as UTF-8 and drop its `encoding` setting, or add it by hand."
            ) from error

    @cached_property
    def raw_lines(self) -> list[str]:
        """The lines as they are in the file, with their ends."""
        return split_lines(self.text.removeprefix(BYTE_ORDER_MARK))

    @cached_property
    def line_end(self) -> str:
        pairs = self.text.count("\r\n")
        counts = {"\n": self.text.count("\n") - pairs, "\r\n": pairs, "\r": self.text.count("\r") - pairs}
        return max(counts, key=counts.__getitem__)

    def with_lines(self, lines: list[str]) -> "NotesFile":
        mark = BYTE_ORDER_MARK if self.text.startswith(BYTE_ORDER_MARK) else ""
        edited = NotesFile(self.settings, mark + "".join(lines), self.tags, self.content)
        return edited.among(self.siblings if self.is_of_a_series else None, self.fragments).renumbered(
            self.as_tags
        )

    def among(self, siblings: "tuple[NotesFile, ...] | None", fragments: tuple[Item, ...]) -> "NotesFile":
        """Return a copy with these siblings and fragments. `siblings` is None for a file of no series."""
        file = copy(self)
        file.is_of_a_series, file.siblings, file.fragments = siblings is not None, siblings or (), fragments
        return file

    def renumbered(self, as_tags: Mapping[Version, Version | None]) -> "NotesFile":
        if not as_tags:
            return self
        file = copy(self)
        file.as_tags, file.outline = as_tags, copy(self.outline)
        file.outline.renumber(as_tags)
        return file

    @cached_property
    def language(self) -> Language:
        """The configured language, or else the one whose usual words of notes the text has more of.

        Letters cannot decide it, as Chinese notes quote many English names and comments.
        """
        sample = self.text[:20_000].lower()
        words = re.findall(r"\w+", sample)
        english = sum(map(words.count, entries("usual_in_notes", "en")))
        is_chinese = sum(map(sample.count, entries("usual_in_notes", "zh"))) > english
        return self.settings.language or ("zh" if is_chinese else "en")

    def items(self, section: Section) -> list[Item]:
        place = section.heading.end, section.end
        if place not in self._items:
            self._items[place] = items_of(self.outline, section, self.path)
        return self._items[place]

    def sections_between(self, above: Version | None, up_to: Version | None) -> list[Section]:
        return [
            section
            for section in self.outline.sections
            if section.version
            and (above is None or section.version > above)
            and (up_to is None or section.version <= up_to)
        ]

    @property
    def unreleased(self) -> list[Section]:
        return [section for section in self.outline.sections if section.version is None]


def is_named_by(path: str, pattern: str) -> bool:
    """Say whether a `path` of the settings, which may be a glob, names the file."""
    return path == pattern or globs.matcher([pattern])(path)


def _markup_of(path: str) -> FileMarkup:
    return "markdown" if path.endswith(_MARKDOWN_SUFFIXES) else "rst" if path.endswith(".rst") else "text"


@dataclass(frozen=True, eq=False)
class ReleaseNotes:
    """The sections of one notes file that describe a release."""

    file: NotesFile
    sections: tuple[Section, ...]
    """All that count for the release, in the file's order."""
    own: Section | None
    """The one that new entries go to."""
    fragments: tuple[Item, ...] = ()
    from_siblings: tuple[Item, ...] = ()
    """The entries of versions that have a file of their own, and no tag."""
    floor: Version | None = None
    """The version of the release before."""

    @property
    def path(self) -> str:
        return self.file.path

    @cached_property
    def items(self) -> list[Item]:
        own = (item for section in self.sections for item in self.file.items(section))
        return [*own, *self.from_siblings, *self.fragments]

    def other_sections(self) -> Iterator[tuple[NotesFile, Section]]:
        """Yield the sections that do not count for this release."""
        own = set(self.sections)
        yield from ((self.file, s) for s in self.file.outline.sections if s not in own)
        counted = set(self.from_siblings)
        for file in self.file.siblings:
            yield from ((file, s) for s in file.outline.sections if counted.isdisjoint(file.items(s)))

    def earlier_sections(self) -> list[tuple[NotesFile, Section]]:
        """Return the sections of the releases before this one, newest first."""
        numbered = [
            (section.version, file, section) for file, section in self.other_sections() if section.version
        ]
        numbered.sort(key=lambda each: each[0], reverse=True)
        return [
            (file, section) for version, file, section in numbered if not self.floor or version <= self.floor
        ]

    @cached_property
    def earlier_text(self) -> str:
        parts = (file.outline.lines[s.heading.end : s.end] for file, s in self.earlier_sections())
        return "\n".join(line for lines in parts for line in lines)

    @property
    def own_numbers(self) -> tuple[Version | None, Version] | None:
        """The library's own numbers before and at the release, where tags carry a platform's."""
        if self.own is None or self.own.own_version is None:
            return None
        earlier = (section.own_version for _, section in self.other_sections())
        before = max((number for number in earlier if number and number < self.own.own_version), default=None)
        return before, self.own.own_version

    @property
    def line(self) -> int:
        """Where the release's section is, or would be."""
        sections = [self.own] if self.own else self.sections or self.file.outline.sections
        return max(sections[0].heading.line + 1, 1) if sections else 1

    @property
    def text(self) -> str:
        """The hand-written text under the release's own heading."""
        lines = self.file.raw_lines[self.own.heading.end : self.own.end] if self.own else []
        return textwrap.dedent("\n".join(line.rstrip("\r\n") for line in lines)).strip("\n")
