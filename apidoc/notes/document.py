"""A notes file, and the part of it that belongs to one release."""

import re
import textwrap
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from packaging.version import Version

from apidoc.config import Language, NotesSettings
from apidoc.errors import ApidocError
from apidoc.notes.claims import Claim, ClaimReader
from apidoc.notes.items import Item, items_of
from apidoc.notes.outline import Outline, Section, split_lines

_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
_BYTE_ORDER_MARK = "\ufeff"


class NotesFile:
    def __init__(self, settings: NotesSettings, text: str, tag_prefix: str = "") -> None:
        self.settings = settings
        self.path = settings.path
        self.text = text
        self.tag_prefix = tag_prefix
        self.outline = Outline(text, self.path.lower().endswith(_MARKDOWN_SUFFIXES), tag_prefix)
        self.reader = ClaimReader(settings.lead_ins)

    @classmethod
    def decode(cls, settings: NotesSettings, content: bytes, tag_prefix: str = "") -> "NotesFile":
        try:
            return cls(settings, content.decode(settings.encoding), tag_prefix)
        except UnicodeError as error:
            line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise ApidocError(
                f"{settings.path}:{line} is not {settings.encoding} text. Save the file as UTF-8, or set "
                '`encoding` in its [[notes]] table of apidoc.toml, such as encoding = "gbk" or "cp1252".'
            ) from error

    @cached_property
    def raw_lines(self) -> list[str]:
        """As they are in the file, with their ends."""
        return split_lines(self.text.removeprefix(_BYTE_ORDER_MARK))

    @cached_property
    def line_end(self) -> str:
        return "\r\n" if self.text.count("\r\n") * 2 > self.text.count("\n") else "\n"

    def with_lines(self, lines: list[str]) -> "NotesFile":
        mark = _BYTE_ORDER_MARK if self.text.startswith(_BYTE_ORDER_MARK) else ""
        return NotesFile(self.settings, mark + "".join(lines), self.tag_prefix)

    @property
    def markup(self) -> Literal["markdown", "rst", "text"]:
        return (
            "markdown"
            if self.outline.is_markdown
            else "rst"
            if self.path.lower().endswith(".rst")
            else "text"
        )

    @cached_property
    def language(self) -> Language:
        sample = self.text[:20_000]
        chinese, english = len(re.findall("[\u4e00-\u9fff]", sample)), len(re.findall(r"\b[a-z]+ ", sample))
        return self.settings.language or ("zh" if chinese > english else "en")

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


@dataclass(frozen=True, eq=False)
class ReleaseNotes:
    file: NotesFile
    sections: tuple[Section, ...]
    """All that count for the release, in the file's order."""
    own: Section | None
    """The one that new entries go to."""

    @property
    def path(self) -> str:
        return self.file.path

    @cached_property
    def items(self) -> list[Item]:
        return [item for section in self.sections for item in items_of(self.file.outline, section, self.path)]

    @cached_property
    def claims(self) -> list[Claim]:
        return [claim for item in self.items for claim in self.file.reader.claims(item)]

    @property
    def line(self) -> int:
        """Where the release's section is, or would be."""
        sections = [self.own] if self.own else self.sections or self.file.outline.sections
        return sections[0].heading.line + 1 if sections else 1

    @property
    def text(self) -> str:
        """The hand-written text under the release's own heading."""
        lines = self.file.outline.lines[self.own.heading.end : self.own.end] if self.own else []
        return textwrap.dedent("\n".join(lines)).strip("\n")
