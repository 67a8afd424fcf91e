"""This module adds lines to a notes file, and alters none but a renamed heading."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from packaging.version import Version

from apidoc.notes.document import NotesFile
from apidoc.notes.headings import (
    final_title,
    has_gap_below_heading,
    heading_lines,
    place_for_section,
    release_style,
    release_title,
)
from apidoc.notes.outline import Section


class Insertion(NamedTuple):
    """An insertion is a run of new lines, and their place in a file."""

    before: int
    """The index of the line that these go before."""
    lines: list[str]
    is_block: bool = False
    """It needs a blank line on either side."""


def inserted(file: NotesFile, insertions: Iterable[Insertion]) -> NotesFile:
    """Insertions at one place keep their order."""
    lines = list(file.raw_lines)
    for before, added, is_block in sorted(insertions, key=lambda insertion: insertion.before)[::-1]:
        above = [""] if is_block and before and lines[before - 1].strip() else []
        below = [""] if is_block and before < len(lines) and lines[before].strip() else []
        lines[before:before] = [line + file.line_end for line in (*above, *added, *below)]
        if before and not lines[before - 1].endswith(("\n", "\r")):
            lines[before - 1] += file.line_end
    return file.with_lines(lines)


def with_section(
    file: NotesFile, version: Version | None, day: date | None, unreleased: str, body: list[str]
) -> NotesFile:
    heading = heading_lines(release_style(file), release_title(file, version, day, unreleased))
    gap = [""] if body and has_gap_below_heading(file) else []
    block = [*heading, *gap, *body]
    return inserted(file, [Insertion(place_for_section(file, version), block, is_block=True)])


def with_release_named(file: NotesFile, section: Section, version: Version, day: date | None) -> NotesFile:
    heading, lines = section.heading, list(file.raw_lines)
    title = final_title(file, section, version, day)
    old_title = heading.title if heading.title in lines[heading.line] else heading.title.split()[0]
    lines[heading.line] = lines[heading.line].replace(old_title, title, 1)
    if heading.form == "underlined":
        rule = heading_lines(heading, title)[-1]
        for index in {heading.start, heading.end - 1} - {heading.line}:
            if file.markup == "rst" and len(lines[index].rstrip()) < len(rule):  # or Sphinx would warn
                lines[index] = rule + file.line_end
    return file.with_lines(lines)
