"""The release sections of a notes file.

It is read line by line, not with a Markdown or reST parser: real files are often valid as neither.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from packaging.version import Version

from apidoc.notes.dates import find_date
from apidoc.sources.releases import parse_version

BULLET = re.compile(r"([ \t]*)([-*+•o]|\d{1,3}[.)]|#\.)([ \t]+)(?=\S)")
UNRELEASED = re.compile(
    r"\bunreleased\b|\bnot yet released\b|\bnext (?:release|version)\b|未发布|待发布", re.IGNORECASE
)
VERSION = re.compile(
    r"(?<![\d.])\d{1,9}(?:\.\d{1,9})+(?:[-.]?(?:a|b|rc|alpha|beta|pre|dev)[.-]?\d*|-\d{1,2}|[a-z])?(?![\w.]*\w)",
    re.ASCII,
)
_ATX = re.compile(r" {0,3}(#{1,6})(?!#|\.)[ \t]*(\S.*)")
_ADORNMENT = re.compile(r"([=~^\"'`#*+:._-])\1{2,}\s*")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})")
_LINK_TARGET = re.compile(r"\]\([^)]*\)|<https?:[^>]*>|</?\w+[^>]*>")
_AROUND_A_VERSION = re.compile(
    r"\([^()]*\)|（[^（）]*）|\b(?:v|version|release[ds]?|changes|changelog|notes|in|for|of|on"
    r"|what's new|fixed|stable|tbd|yanked)\b|\b[0-9a-f]{7,40}\b|版本|发布|[\W_]",
    re.IGNORECASE,
)
_LONGEST_HEADING = 200
_UNMARKED_LEVEL = 0
"""Only another release ends the section of a heading that has no markup."""


@dataclass(frozen=True)
class Heading:
    line: int
    """The index of the line with its title."""
    title: str
    form: Literal["hashes", "underlined", "bullet", "plain"]
    mark: str
    """`##`, the underline's character (twice if overlined too), or the bullet."""
    level: int = 0

    @property
    def start(self) -> int:
        return self.line - (self.form == "underlined" and len(self.mark) == 2)

    @property
    def end(self) -> int:
        return self.line + 1 + (self.form == "underlined")


@dataclass(frozen=True)
class Section:
    heading: Heading
    version: Version | None
    """None for "Unreleased"."""
    end: int


class Outline:
    """`tag_prefix` picks the version where a heading has two: "rocm" in "rocBLAS 4.0.0 for ROCm 6.0"."""

    def __init__(self, text: str, is_markdown: bool, tag_prefix: str = "") -> None:
        self.is_markdown = is_markdown
        self._tag_word = re.sub(r"[^a-z]", "", tag_prefix.lower()).removesuffix("v")
        if is_markdown:  # a comment is not published
            text = re.sub(
                r"<!--.*?(?:-->|\Z)",
                lambda comment: re.sub(r"[^\r\n]", "", comment[0]),
                text,
                flags=re.DOTALL,
            )
        self.lines = [line.rstrip() for line in split_lines(text.removeprefix("\ufeff"))]
        self.literal_lines = set(self._fenced_lines()) if is_markdown else set()
        self.headings = {heading.line: heading for heading in self._marked_headings()}

    @cached_property
    def sections(self) -> list[Section]:
        releases = self._release_headings()
        sections = []
        current: Heading | None = None
        for heading in sorted({*self.headings.values(), *releases}, key=lambda heading: heading.line):
            if current and (heading in releases or heading.level <= current.level):
                sections.append(Section(current, releases[current], heading.start))
                current = None
            if heading in releases:
                current = heading
        return [*sections, Section(current, releases[current], len(self.lines))] if current else sections

    def version_in(self, title: str) -> re.Match[str] | None:
        """Where the title states its release. Offsets are those of the title."""
        visible = _LINK_TARGET.sub(lambda target: " " * len(target[0]), title)
        if (day := find_date(visible)) and VERSION.search(rest := visible.replace(day[0], " " * len(day[0]))):
            visible = rest
        elif day and not re.fullmatch(r"[\d.]+", day[0]):
            return None
        found = [version for version in VERSION.finditer(visible) if not re.search(r"\.[xyz]$", version[0])]
        named = [
            v
            for v in found
            if self._tag_word and re.search(rf"\b{self._tag_word}[\s_v-]*\Z", visible[: v.start()].lower())
        ]
        return next(iter(named or found), None)

    def _release_headings(self) -> dict[Heading, Version | None]:
        marked = [heading for heading in self.headings.values() if self._names_a_release(heading.title)]
        usual = Counter(
            (h.form, h.mark) for h in sorted(marked, key=lambda h: (not self._is_bare(h.title), h.level))
        )
        # Deeper down, "CUDA 12.0 support" is no release; but `# 1.1.0` and `## 1.1.1` both are.
        top = min((h.level for h in marked if (h.form, h.mark) == usual.most_common(1)[0][0]), default=0)
        chosen = [h for h in marked if h.level == top or self._is_bare(h.title)]
        unmarked = list(self._unmarked_headings())
        plain = [heading for heading in unmarked if heading.form == "plain"]
        bullets = [heading for heading in unmarked if heading.form == "bullet"]
        if len(plain) > len(chosen) or not chosen:
            chosen += bullets if len(bullets) > len(plain) else plain
        elif len(bullets) > len(chosen) == 1 and not self._is_bare(chosen[0].title):
            chosen = bullets
        return {heading: self._version_of(heading.title) for heading in chosen}

    def _names_a_release(self, title: str) -> bool:
        return len(title) < _LONGEST_HEADING and bool(self._version_of(title) or UNRELEASED.search(title))

    def _version_of(self, title: str) -> Version | None:
        found = self.version_in(title)
        return parse_version(found[0]) if found else None

    def _is_bare(self, title: str, may_have_name: bool = False) -> bool:
        """It holds a version, a date and words such as "release", and nothing else."""
        rest = _LINK_TARGET.sub(" ", title)
        if day := find_date(rest):
            rest = rest.replace(day[0], " ")
        if may_have_name:
            rest = re.sub(r"\A[\w+-]+(?=\s+(?:(?:version|release) )?v?\d)", " ", rest, flags=re.IGNORECASE)
        rest = UNRELEASED.sub(" ", VERSION.sub(" ", rest, count=1))
        return not _AROUND_A_VERSION.sub("", rest)

    def _unmarked_headings(self) -> Iterator[Heading]:
        for index, line in enumerate(self.lines):
            if (
                not line
                or line.startswith(("  ", "\t"))
                or index in self.headings
                or index in self.literal_lines
            ):
                continue
            bullet = BULLET.match(line)
            title = line[bullet.end() :] if bullet else line.strip()
            if not self._names_a_release(title):
                continue
            follows_blank = index == 0 or not self.lines[index - 1]
            is_dated = bool(find_date(title))
            is_tagged_line = (
                re.match(r"[vV]\d|(?:Version|Release) \d", title) and follows_blank and not bullet
            )
            if self._is_bare(
                title, may_have_name=not bullet and (is_dated or (follows_blank and title[-1] not in ".,"))
            ) or (is_tagged_line and is_dated):
                yield Heading(
                    index,
                    title,
                    "bullet" if bullet else "plain",
                    bullet[2] if bullet else "",
                    level=_UNMARKED_LEVEL,
                )

    def _marked_headings(self) -> Iterator[Heading]:
        levels: dict[str, int] = {"=": 1, "-": 2} if self.is_markdown else {}
        padded = ["", *self.lines, ""]
        for index, (above, line, below) in enumerate(zip(padded, self.lines, padded[2:], strict=False)):
            if not line or index in self.literal_lines or _ADORNMENT.fullmatch(line):
                continue
            if hashes := _ATX.match(line):
                if self.is_markdown or line[len(hashes[1])] == " ":
                    yield Heading(index, hashes[2].rstrip("# "), "hashes", hashes[1], len(hashes[1]))
            elif (
                _ADORNMENT.fullmatch(below)
                and not BULLET.match(line)
                and not (self.is_markdown and below[0] not in "=-")
            ):
                overlined = (
                    above == below and not self.is_markdown and (index < 2 or not self.lines[index - 2])
                )
                if overlined or not line[0].isspace():
                    mark = below[0] * (1 + overlined)
                    yield Heading(
                        index, line.strip(), "underlined", mark, levels.setdefault(mark, len(levels) + 1)
                    )

    def _fenced_lines(self) -> Iterator[int]:
        opened: tuple[int, str] | None = None
        for index, line in enumerate(self.lines):
            fence = _FENCE.match(line)
            if fence and opened is None and fence[1][0] not in line[fence.end() :]:
                opened = index, fence[1]
            elif fence and opened and fence[1].startswith(opened[1]) and fence.end() == len(line):
                yield from range(opened[0], index + 1)
                opened = None


def split_lines(text: str) -> list[str]:
    """With their ends. Unlike `str.splitlines`, a form feed ends no line, as in an editor."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)
