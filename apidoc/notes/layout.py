"""Tells which lines of a notes file are headings, which are code, and which are not published.

The file is read line by line, and not with markdown-it-py or docutils. Many changelogs are plain text, and
many others are valid in neither markup; a parser drops or reshapes what it rejects, and a mention lost that
way would be a false alarm. Edits also need the exact line of each entry, which docutils does not keep.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from apidoc.render.escaping import FileMarkup

BYTE_ORDER_MARK = "\ufeff"
BULLET = re.compile(r"([ \t]*+)([-*+•o]|\*\*|\d{1,3}[.)]|#\.)([ \t\xa0]++)(?=\S)")
_HASHES = re.compile(r"( {0,3})(#{1,6})(?!#|\.)([ \t\xa0]*+)(\S.*)")
_ASCIIDOC_TITLE = re.compile(r"(={1,6}|#{1,6}) ++(\S.*)")
_ASCIIDOC_BLOCK = re.compile(r"([-./])\1{3,}+")
_ASCIIDOC_MARKUP = re.compile(r"//.*|\[\[[^]]*+\]\]|\[(?:#|source\b)[^]]*+\]|:[\w-]++:(?: .*)?")
_ADORNMENT = re.compile(r"([=~^\"'`#*+:._-])\1{2,}+")
_FENCE = re.compile(r"\s*+(?:[-*+] ++)?(`{3,}+|~{3,}+)")
_CODE_OR_COMMENT = re.compile(r"(`[^`]*+`)|<!--(?:(?!<!--).)*?-->")
_RST_COMMENT = re.compile(r"\s*+\.\.(?:\Z| (?![\w:-]{1,40}::|[|\[]))")
_RST_CODE = re.compile(r"\s*+\.\. (?:code|code-block|sourcecode|parsed-literal|math|raw)::")
_LINK_DEFINITION = re.compile(r"\s*+\[[^\]]++\]: \S++")


@dataclass(frozen=True)
class Heading:
    """A title in a notes file, with the markup that makes it one."""

    line: int
    """The index of the line with its title."""
    title: str
    form: Literal["hashes", "underlined", "bullet", "plain"]
    mark: str
    """`##`, the underline's character (twice if overlined too), or the bullet."""
    level: int = 0
    """0 for a heading that has no markup."""

    @property
    def start(self) -> int:
        return self.line - (self.form == "underlined" and len(self.mark) == 2)

    @property
    def end(self) -> int:
        return self.line + 1 + (self.form == "underlined")


def untitled(start: int = 0) -> Heading:
    """Return a heading that takes no line, for text that begins at the index `start` with no title."""
    return Heading(start - 1, "", "plain", "")


class NotesLayout:
    """A file's lines, classified. `lines` have no ends, and are empty where nothing is published."""

    def __init__(self, text: str, markup: FileMarkup, is_asciidoc: bool = False) -> None:
        self.markup, self.is_asciidoc = markup, is_asciidoc
        self.lines = [line.rstrip() for line in split_lines(text.removeprefix(BYTE_ORDER_MARK))]
        self.literal_lines: set[int] = set()
        if markup == "rst":
            self._mark_indented_blocks()
        elif is_asciidoc:
            self._mark_delimited_blocks()
        else:
            self._mark_fenced_blocks()
        self.headings = {
            heading.line: heading
            for heading in (self._asciidoc_headings() if is_asciidoc else self._headings())
        }

    def _mark_fenced_blocks(self) -> None:
        """Mark fenced code and blank out comments. One that is never closed is a mistake, and is ignored."""
        unclosed: set[str] = set()
        index = self._hide_front_matter()
        while index < len(self.lines):
            opening = self._opening(self.lines[index])
            end = None if opening is None or opening in unclosed else self._closing(index, opening)
            if end is None:
                unclosed.add(opening or "")
                self.lines[index] = _published(self.lines[index])
                index += 1
                continue
            if opening == "<!--":
                before = _published(self.lines[index]).rpartition("<!--")[0].rstrip()
                after = self.lines[end].partition("-->")[2]
                self.lines[index : end + 1] = [before, *[""] * (end - index - 1), after]
            else:
                self.literal_lines.update(range(index, end + 1))
            index = end + 1

    def _mark_delimited_blocks(self) -> None:
        """Mark AsciiDoc's code, between rows of hyphens or dots, and blank out its comments and markup."""
        index = 0
        while index < len(self.lines):
            line = self.lines[index]
            if (
                _ASCIIDOC_BLOCK.fullmatch(line)
                and not self._is_underline(index)
                and line in self.lines[index + 1 :]
            ):
                end = self.lines.index(line, index + 1)
                if line[0] == "/":
                    self.lines[index : end + 1] = [""] * (end + 1 - index)
                else:
                    self.literal_lines.update(range(index, end + 1))
                index = end
            elif _ASCIIDOC_MARKUP.fullmatch(line):
                self.lines[index] = ""
            index += 1

    def _is_underline(self, index: int) -> bool:
        """Return whether a line is an old AsciiDoc underline: as long as its title, give or take one."""
        return index > 0 and abs(len(self.lines[index]) - len(self.lines[index - 1])) <= 1

    def _asciidoc_headings(self) -> Iterator[Heading]:
        for index, line in enumerate(self.lines):
            if not line or index in self.literal_lines or _ADORNMENT.fullmatch(line):
                continue
            if title := _ASCIIDOC_TITLE.fullmatch(line):
                yield Heading(index, title[2].rstrip("= "), "hashes", title[1], len(title[1]))
            elif (mark := self._underline(index)) and mark in "=-~^+" and self._is_underline(index + 1):
                yield Heading(index, line, "underlined", mark, "=-~^+".index(mark) + 1)

    def _hide_front_matter(self) -> int:
        start = self.lines[:50]
        if start[:1] != ["---"] or "---" not in start[1:] or not re.match(r"\w+:", start[1]):
            return 0
        end = start.index("---", 1) + 1
        self.lines[:end] = [""] * end
        return end

    def _opening(self, line: str) -> str | None:
        if "<!--" in line and "<!--" in re.sub("`[^`]*+`", "", _published(line)):
            return "<!--"
        fence = _FENCE.match(line)
        if fence is None or fence[1][0] in line[fence.end() :]:
            return None
        # In plain text, a row of tildes underlines a title.
        return fence[1][:8] if self.markup == "markdown" or fence[1] == "```" else None

    def _closing(self, start: int, opening: str) -> int | None:
        for index in range(start + 1, len(self.lines)):
            line = self.lines[index].lstrip()
            if "-->" in line if opening == "<!--" else line.startswith(opening) and not line.strip(line[0]):
                return index
        return None

    def _mark_indented_blocks(self) -> None:
        """Mark reST's literal blocks and blank out its comments. Each is indented below its first line."""
        block_indent, is_comment = None, False
        for index, line in enumerate(self.lines):
            if not line:
                continue
            if block_indent is not None and indent_of(line) > block_indent:
                if is_comment:
                    self.lines[index] = ""
                else:
                    self.literal_lines.add(index)
                continue
            block_indent, is_comment = None, bool(_RST_COMMENT.match(line))
            if is_comment:
                block_indent, self.lines[index] = indent_of(line), ""
            elif _RST_CODE.match(line) or (line.endswith("::") and not line.lstrip().startswith(".. ")):
                bullet = BULLET.match(line)
                block_indent = len(bullet[0].expandtabs(4)) if bullet else indent_of(line)

    def _headings(self) -> Iterator[Heading]:
        levels = {"=": 1, "-": 2} if self.markup == "markdown" else {}
        for index, line in enumerate(self.lines):
            if not line or index in self.literal_lines or _ADORNMENT.fullmatch(line):
                continue
            hashes = _HASHES.match(line)
            if hashes and (self.markup == "markdown" or (hashes[3] and not hashes[1])):
                yield Heading(index, hashes[4].rstrip("# "), "hashes", hashes[2], len(hashes[2]))
            elif mark := self._underline(index):
                level = levels.setdefault(mark, len(levels) + 1)
                yield Heading(index, line.strip(), "underlined", mark, level)

    def _underline(self, index: int) -> str | None:
        line, below = self.lines[index], "".join(self.lines[index + 1 : index + 2])
        if not _ADORNMENT.fullmatch(below) or BULLET.match(line) or index + 1 in self.literal_lines:
            return None
        if self.markup == "markdown":
            return below[0] if below[0] in "=-" and not line[0].isspace() else None
        if index and self.lines[index - 1] == below and (index < 2 or not self.lines[index - 2]):
            return below[:2]
        return None if line[0].isspace() else below[0]


def _published(line: str) -> str:
    if _LINK_DEFINITION.fullmatch(line):
        return ""
    return _CODE_OR_COMMENT.sub(lambda found: found[1] or "", line).rstrip() if "<!--" in line else line


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def split_lines(text: str) -> list[str]:
    """Return the lines with their ends. As in an editor, a form feed ends no line."""
    return re.findall(r"[^\r\n]*+(?:\r\n|\r|\n)|[^\r\n]+", text)
