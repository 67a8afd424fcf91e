"""This module starts a release's section with the skeleton of the latest ones, and names a pending one."""

import os
import re
from collections.abc import Sequence
from datetime import UTC, datetime, time
from email.utils import format_datetime
from itertools import takewhile

from packaging.version import Version

from apidoc.errors import ApidocError
from apidoc.notes.dates import find_date, redated
from apidoc.notes.document import NotesFile
from apidoc.notes.items import Item
from apidoc.notes.outline import Section
from apidoc.notes.titles import DEBIAN
from apidoc.render.phrases import phrase
from apidoc.writing.edits import headings
from apidoc.writing.edits.headings import Naming, advanced, retitled, samples_for, successors
from apidoc.writing.edits.links import defines_link, with_links
from apidoc.writing.edits.parts import Parts, is_date_line, is_title, key_of
from apidoc.writing.edits.splices import (
    DEBIAN_TRAILER,
    LABEL_OF_HEADING,
    RULE,
    OpenText,
    Splice,
    blanks_before,
    blanks_from,
    end_of_text,
    spliced,
    text_of,
)
from apidoc.writing.words import is_placeholder, topics_of


def is_debian(file: NotesFile) -> bool:
    return any(DEBIAN.fullmatch(section.heading.title) for section in file.outline.sections[:1])


def section_of(file: NotesFile, version: Version | None) -> Section:
    """Give the section that was just started for a version."""
    if found := [section for section in file.outline.sections if section.version == version]:
        return found[0]
    raise ApidocError(
        f"{file.path}: found no place for a new section in this file's layout, and changed nothing. "
        "Start it by hand."
    )


def with_section(
    file: NotesFile, naming: Naming, body: Sequence[str] | None = None, is_pending: bool = False
) -> NotesFile:
    """Insert a section. Without a `body`, it gets the titles that every release has.

    A Debian entry always has a version, so `is_pending` marks one that is not released yet.
    """
    samples = samples_for(file, naming.version)
    title = headings.release_title(file, naming, phrase(file.language, "unreleased"))
    title = re.sub(r"(?<=\) )[\w .-]+;", "UNRELEASED;", title) if is_pending else title
    if not samples:
        heading = headings.heading_lines(headings.release_style(file), title)
        return _inserted(file, naming.version, [*heading, *([""] if body else []), *(body or ())], [""])
    skeleton = _Skeleton(file, samples, naming)
    opening = skeleton.date_line() if body is not None else skeleton.lines()
    text = [*opening, *([""] if opening and body else []), *(body or ())]
    gap = [""] * skeleton.parts.gap_below_heading if text else []
    lines = [*skeleton.label(), *retitled(file, samples[0].heading, title), *gap, *text, *skeleton.trailer()]
    edited = headings.renumbered(_inserted(file, naming.version, lines, skeleton.separator()), naming)
    return with_links(edited, naming.version)


def with_release_named(file: NotesFile, section: Section, naming: Naming) -> NotesFile:
    """Give a pending section its title and date, and drop the headings that nobody filled in."""
    heading, samples = section.heading, samples_for(file, naming.version)
    stated = file.outline.titles.find_version(heading.title) if section.version is None else None
    naming = naming._replace(own_version=naming.own_version or (stated[0] if stated else None))
    parts, title = Parts(file, section), headings.final_title(file, section, naming)
    lines, splices = retitled(file, heading, title), []
    empty = _empty_titles(parts, parts.own)
    if samples:
        skeleton = _Skeleton(file, samples, naming)
        lines = [*([] if _label_above(file, section) else skeleton.label()), *lines]
        if dated := next(filter(is_date_line, parts.own[:2]), None):
            splices += [
                Splice(dated.line - 1, dated.last_line, line) for line in [skeleton.date_line()] if line
            ]
        elif line := skeleton.date_line():
            gap, below = parts.gap_below_heading, blanks_from(file, heading.end)
            lines += [*[""] * gap, *line, *([] if below else [""])]
        splices += [
            Splice(index, index + 1, skeleton.trailer()[-1:])
            for index in range(heading.end, section.end)
            if DEBIAN_TRAILER.fullmatch(file.outline.lines[index])
        ]
        if not _empty_titles(skeleton.parts, skeleton.parts.own):
            splices += [_removal(parts, item) for item in empty]
    if (
        section.version is None
        and (empty or defines_link(file, heading.title))
        and not headings.is_oldest_first(file)
    ):
        lines = [*_pending_again(parts, bool(empty)), *lines]
    edited = headings.renumbered(spliced(file, [Splice(heading.start, heading.end, lines), *splices]), naming)
    return with_links(_evenly_spaced(edited, naming.version) if empty else edited, naming.version)


def _empty_titles(parts: Parts, items: list[Item]) -> list[Item]:
    """Give the headings with nothing below them, not even a comment."""
    lines = parts.file.raw_lines
    starts = {parts.start(item) for item in items if item.form == "heading"} | {parts.section.end, len(lines)}
    return [
        item
        for item in items
        if item.form == "heading"
        and not item.children
        and item.last_line + blanks_from(parts.file, item.last_line) in starts
    ]


def _removal(parts: Parts, title: Item) -> Splice:
    return Splice(parts.start(title), title.last_line + blanks_from(parts.file, title.last_line), [])


def _evenly_spaced(file: NotesFile, version: Version | None) -> NotesFile:
    """Space a section that was a form to fill in as the release before it is spaced."""
    section = next((s for s in file.outline.sections if s.version == version), None)
    samples = samples_for(file, version)
    if section is None or not samples:
        return file
    wanted = {
        section.heading.end: blanks_from(file, samples[0].heading.end),
        section.end - blanks_before(file, section.end): blanks_before(file, samples[0].end) or 1,
    }
    return spliced(file, [Splice(at, at + blanks_from(file, at), [""] * gap) for at, gap in wanted.items()])


def _pending_again(parts: Parts, with_titles: bool) -> list[str]:
    """Give the empty "Unreleased" that such a file always starts with."""
    file, section = parts.file, parts.section
    lines = text_of(file, section.heading.start, section.heading.end)
    titles = [item for item in parts.children(None) if item.form == "heading"] if with_titles else []
    gap = min((blanks_from(file, item.last_line) for item in titles), default=0)
    for title in titles:
        lines += [*[""] * gap, *text_of(file, parts.start(title), title.last_line)]
    return [*lines, *[""] * (blanks_before(file, section.end) or 1)]


class _Skeleton:
    """A skeleton is what the latest sections have in common, written out for the next."""

    def __init__(self, file: NotesFile, samples: list[Section], naming: Naming) -> None:
        self._file, self._samples, self._naming = file, samples, naming
        self.parts = Parts(file, samples[0])
        self._tops = [self.parts.children(None, self.parts.text.items(sample)) for sample in samples]
        self._placeholders = [
            item
            for top in self._tops[:6]
            for root in top
            for item in (root, *root.children)
            if is_placeholder(item.text)
        ]

    def label(self) -> list[str]:
        above, version = _label_above(self._file, self._samples[0]), self._naming.version
        if not above or version is None:
            return []
        label = headings.relabelled(above[0], version)
        return [label, *above[1:]] if label != above[0] else []

    def date_line(self) -> list[str]:
        dated = [
            item for top in self._tops for item in top[:2] if is_date_line(item) and find_date(item.text)
        ]
        if not (dated and self._naming.day and dated[0] in self._tops[0]):
            return []
        line = self._file.raw_lines[dated[0].line - 1].rstrip()
        return [redated(line, self._naming.day, [item.text for item in dated])]

    def lines(self) -> list[str]:
        lines = self.date_line()
        for item in self._tops[0]:
            if own := self._standing(item):
                gap = max(blanks_before(self._file, self.parts.start(item)), item.form != "bullet")
                lines += [*[""] * (gap if lines else 0), *own]
        return lines

    def _standing(self, item: Item) -> list[str]:
        """Give the lines that stand for one item of the latest section, if every release has such."""
        file, same = self._file, [self._same(item, top) for top in self._tops[1:3]]
        version, new_versions = self._naming.version, successors(self._samples, self._naming.version)
        own = text_of(file, self.parts.start(item), item.last_line)
        moved = [advanced(line, new_versions) for line in own]
        if (
            is_date_line(item)
            or not all(same)
            or (version is None and "None" in "".join(moved) and moved != own)
        ):
            return own if is_placeholder(item.text) else []
        if not is_title(item):  # such as "Release k v1.2.0"
            return (
                moved if is_placeholder(item.text) or (same and moved != own and len(item.text) < 60) else []
            )
        if item.form == "bullet":
            return []
        gap = [""] * self.parts.title(item).below
        if "known_issues" in topics_of(item.text) and same and same[0] and _texts(same[0]) == _texts(item):
            return text_of(file, self.parts.start(item), self.parts.text.after(item, self._samples[0]))
        under_it = [p for p in self._placeholders if p.parent and key_of(p.parent.text) == key_of(item.text)]
        elsewhere = sorted((p for p in self._placeholders if p.parent), key=lambda p: len(p.text))
        if placeholder := next(iter(under_it + elsewhere), None):
            return [*moved, *gap, *text_of(file, placeholder.line - 1, placeholder.last_line)]
        titles = [other for other in self._tops[0] if is_title(other)]
        is_the_whole = titles == [item] and item.form == "paragraph" and topics_of(item.text) == {"general"}
        return moved if is_the_whole else []

    def _same(self, item: Item, top: list[Item]) -> Item | None:
        return next((other for other in top if key_of(other.text) == key_of(item.text)), None)

    def trailer(self) -> list[str]:
        """Sign a Debian entry as dch would, or else as the last one is signed."""
        sample = self._samples[0]
        lines = self._file.outline.lines[sample.heading.end : sample.end]
        signed = next(filter(None, map(DEBIAN_TRAILER.fullmatch, lines)), None)
        if signed is None:
            return []
        name, address = os.environ.get("DEBFULLNAME"), os.environ.get("DEBEMAIL")
        maintainer = f"{name} <{address}>" if name and address else signed["maintainer"].rstrip()
        now, day = datetime.now().astimezone(), self._naming.day
        moment = now if day in (None, now.date()) else datetime.combine(day or now, time(), UTC)
        return ["", f" -- {maintainer}  {format_datetime(moment)}"]

    def separator(self) -> list[str]:
        """Give the blank lines, and perhaps the rule, that stand between two sections."""
        file = self._file
        sample = next((s for s in self._samples if s is not file.outline.sections[-1]), None)
        if sample is None:
            return [""]
        lines = text_of(file, end_of_text(file, sample.heading.end, sample.end), sample.end)
        while lines and any(line and not RULE.fullmatch(line) for line in lines):
            lines = lines[:-1] if lines[-1:] == [""] or LABEL_OF_HEADING.match(lines[-1]) else lines[1:]
        return lines or [""]


def _texts(title: Item) -> list[str]:
    return [child.text for child in title.children]


def _label_above(file: NotesFile, section: Section) -> list[str]:
    """Give a heading's label, with the blank line that may follow it."""
    start = section.heading.start
    label = start - 1 - min(1, blanks_before(file, start))
    return text_of(file, label, start) if label >= 0 and LABEL_OF_HEADING.match(file.raw_lines[label]) else []


def _before_footer(file: NotesFile, section: Section) -> int:
    """In a file of indented entries, the text at the margin after the last one is about the whole file."""
    items = file.items(section)
    footer = list(takewhile(lambda item: item.form == "paragraph" and not item.indent, reversed(items)))
    return footer[-1].line - 1 if footer and items[0].indent and file.markup == "text" else section.end


def _inserted(file: NotesFile, version: Version | None, lines: list[str], separator: list[str]) -> NotesFile:
    sections = file.outline.sections
    older = [s for s in headings.newest_first(file) if s.version and (version is None or s.version < version)]
    if headings.is_oldest_first(file):
        after, before = (older[0], None) if older else (None, sections[0])
    else:
        after, before = (None, older[0]) if older else (sections[-1] if sections else None, None)
    if before:
        index = OpenText(file).start_of_block(before.heading.start - len(_label_above(file, before)))
        above = [""] if index and file.raw_lines[index - 1].strip() else []
        return spliced(file, [Splice(index, index, [*above, *lines, *separator])])
    index = _before_footer(file, after) if after else len(file.raw_lines)
    while index and re.match(r"\s*\Z|\[[^\]]+\]: ", file.raw_lines[index - 1]):
        index -= 1
    below = [""] if index < len(file.raw_lines) and file.raw_lines[index].strip() else []
    return spliced(file, [Splice(index, index, [*(separator if index else []), *lines, *below])])
