"""Starts a release's section with the skeleton of the latest ones, and names a pending one."""

import re
from collections.abc import Iterator, Sequence

from packaging.version import Version

from apidoc.errors import ApidocError
from apidoc.notes.document import NotesFile
from apidoc.notes.items import Item
from apidoc.notes.outline import Section
from apidoc.notes.titles import DEBIAN
from apidoc.render.phrases import phrase
from apidoc.sources.releases import parse_version
from apidoc.writing.edits import headings
from apidoc.writing.edits.headings import Naming, retitled, samples_for
from apidoc.writing.edits.links import defines_link, with_links
from apidoc.writing.edits.parts import Parts, is_date_line
from apidoc.writing.edits.remarks import UNSEEN, remark_in, with_unseen
from apidoc.writing.edits.skeleton import Skeleton, label_above
from apidoc.writing.edits.splices import (
    DEBIAN_TRAILER,
    OpenText,
    Splice,
    before_footer,
    blanks_before,
    blanks_from,
    spliced,
    text_of,
)
from apidoc.writing.words import topics_of

_LONGEST_PREAMBLE = 30


def is_debian(file: NotesFile) -> bool:
    return any(DEBIAN.fullmatch(section.heading.title) for section in file.outline.sections[:1])


def section_of(file: NotesFile, version: Version | None) -> Section:
    """Return the section that was just started for a version."""
    if found := [section for section in file.outline.sections if section.version == version]:
        return found[0]
    raise ApidocError(
        f"{file.path}: found no place for a new section in this file's layout, and changed nothing. "
        "Start it by hand."
    )


def require_no_unread_section(file: NotesFile, floor: Version | None) -> None:
    """Refuse to start a section below text that is about a later release than the first heading's."""
    first = next(iter(file.outline.sections), None)
    if not (first and first.version and floor) or headings.is_oldest_first(file):
        return
    for index, line in enumerate(file.outline.lines[: first.heading.start]):
        version = file.outline.titles.version(line[:200])
        if version and first.version < version <= floor and first.heading.start - index > _LONGEST_PREAMBLE:
            raise ApidocError(
                f"{file.path}:{index + 1}: this may start the section for {version}, but it is not read as a "
                "heading, so nothing was changed. Write it like the others, or start the new section by hand."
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
    skeleton = Skeleton(file, samples, naming)
    opening = skeleton.date_line() if body is not None else skeleton.lines()
    text = [*opening, *([""] if opening and body else []), *(body or ())]
    gap = [""] * skeleton.parts.gap_below_heading if text else []
    lines = [*skeleton.label(), *retitled(file, samples[0].heading, title), *gap, *text, *skeleton.trailer()]
    edited = headings.renumbered(_inserted(file, naming.version, lines, skeleton.separator()), naming)
    return with_links(edited, naming.version)


def with_release_named(file: NotesFile, section: Section, naming: Naming) -> NotesFile:
    """Write a pending section's title and date, and drop the headings that nobody filled in.

    A remark in the old title follows the new one, or stands below it where it would change how that is read.
    """
    heading = section.heading
    is_unnumbered = section.version is None and not file.outline.titles.release_before(heading.title)
    stated = file.outline.titles.find_version(heading.title) if is_unnumbered else None
    naming = naming._replace(own_version=naming.own_version or (stated[0] if stated else None))
    title = headings.final_title(file, section, naming)
    numbers = {section.version, section.own_version, parse_version(stated[0]) if stated else None} - {None}
    plain = _named(file, section, naming, title)
    if not (remark := remark_in(heading.title, title, numbers)):
        return plain
    remarked = _named(file, section, naming, f"{title} {remark}", remark)
    if _outline_of(remarked) == _outline_of(plain):
        return remarked
    named = next((each for each in plain.outline.sections if each.version == naming.version), section)
    below = named.heading.end
    return spliced(plain, [Splice(below, below, ["", remark, *([] if blanks_from(plain, below) else [""])])])


def _outline_of(file: NotesFile) -> list[tuple[int, Version | None, Version | None, bool]]:
    return [(s.heading.line, s.version, s.own_version, s.is_pending) for s in file.outline.sections]


def _named(file: NotesFile, section: Section, naming: Naming, title: str, remark: str = "") -> NotesFile:
    heading, parts = section.heading, Parts(file, section)
    empty, splices = _empty_titles(parts), list[Splice]()
    is_always_kept = section.version is None and (empty or defines_link(file, heading.title))
    again = _pending_again(parts, bool(empty), remark) if is_always_kept else []
    again = [] if headings.is_oldest_first(file) else again
    if again:  # which keeps its comments and anchors
        lines = [UNSEEN.sub("", line).rstrip() for line in retitled(file, heading, title)]
    else:
        old = text_of(file, heading.start, heading.end)
        lines = with_unseen(retitled(file, heading, title), old, at=heading.line - heading.start)
    if samples := samples_for(file, naming.version):
        skeleton = Skeleton(file, samples, naming)
        lines = lines if label_above(file, section) else [*skeleton.label(), *lines]
        splices += _dated(parts, skeleton)
        if not _empty_titles(skeleton.parts):
            splices += [parts.removal(each) for each in empty if _is_boilerplate(parts, each, again)]
    splices.insert(0, Splice(heading.start, heading.end, [*again, *lines]))
    edited = headings.renumbered(spliced(file, splices), naming)
    return with_links(_evenly_spaced(edited, naming.version) if empty else edited, naming.version)


def _is_boilerplate(parts: Parts, title: Item, again: Sequence[str]) -> bool:
    """Return whether an empty heading only waits for entries: one word, or a line found elsewhere."""
    file = parts.file
    line = file.raw_lines[title.line - 1].rstrip()
    elsewhere = [*again, *text_of(file, parts.section.end, len(file.raw_lines))]
    return line in elsewhere or (bool(topics_of(title.text)) and len(re.findall(r"\w+", line)) == 1)


def _dated(parts: Parts, skeleton: Skeleton) -> Iterator[Splice]:
    """Write the date line, and that of a Debian signature."""
    file, section, line = parts.file, parts.section, skeleton.date_line()
    below = section.heading.end
    if line and (dated := next(filter(is_date_line, parts.own[:2]), None)):
        old = text_of(file, dated.line - 1, dated.last_line)
        yield Splice(dated.line - 1, dated.last_line, with_unseen(line, old))
    elif line:
        closing = [] if blanks_from(file, below) else [""]
        yield Splice(below, below, [*[""] * parts.gap_below_heading, *line, *closing])
    for index in range(below, section.end):
        if signed := DEBIAN_TRAILER.fullmatch(file.outline.lines[index]):
            yield Splice(index, index + 1, [skeleton.signature(signed["maintainer"])])


def _empty_titles(parts: Parts) -> list[Item]:
    """Return the headings with nothing below them, not even a comment."""
    lines, items = parts.file.raw_lines, parts.own
    starts = {parts.start(item) for item in items if item.form == "heading"} | {parts.section.end, len(lines)}
    return [
        item
        for item in items
        if item.form == "heading"
        and not item.children
        and item.last_line + blanks_from(parts.file, item.last_line) in starts
    ]


def _evenly_spaced(file: NotesFile, version: Version | None) -> NotesFile:
    """Give a section that lost its empty headings the blank lines of the release before it."""
    section = next((s for s in file.outline.sections if s.version == version), None)
    samples = samples_for(file, version)
    if section is None or not samples:
        return file
    wanted = {
        section.heading.end: blanks_from(file, samples[0].heading.end),
        section.end - blanks_before(file, section.end): blanks_before(file, samples[0].end) or 1,
    }
    return spliced(file, [Splice(at, at + blanks_from(file, at), [""] * gap) for at, gap in wanted.items()])


def _pending_again(parts: Parts, with_titles: bool, remark: str) -> list[str]:
    """Return the empty "Unreleased" that such a file always starts with, less the release's remark."""
    file, section = parts.file, parts.section
    lines = text_of(file, section.heading.start, section.heading.end)
    lines = [line.replace(f" {remark}", "") for line in lines] if remark else lines
    titles = [item for item in parts.children(None) if item.form == "heading"] if with_titles else []
    gap = min((blanks_before(file, parts.start(item)) for item in titles), default=0)
    for title in titles:
        lines += [*[""] * gap, *text_of(file, parts.start(title), title.last_line)]
    return [*lines, *[""] * (blanks_before(file, section.end) or 1)]


def _inserted(file: NotesFile, version: Version | None, lines: list[str], separator: list[str]) -> NotesFile:
    sections = file.outline.sections
    older = [s for s in headings.newest_first(file) if s.version and (version is None or s.version < version)]
    if headings.is_oldest_first(file):
        after, before = (older[0], None) if older else (None, sections[0])
    else:
        after, before = (None, older[0]) if older else (sections[-1] if sections else None, None)
    if before:
        index = OpenText(file).start_of_block(before.heading.start - len(label_above(file, before)))
        above = [""] if index and file.raw_lines[index - 1].strip() else []
        return spliced(file, [Splice(index, index, [*above, *lines, *separator])])
    index = before_footer(file, after) if after else len(file.raw_lines)
    while index and re.match(r"\s*\Z|\[[^\]]+\]: ", file.raw_lines[index - 1]):
        index -= 1
    below = [""] if index < len(file.raw_lines) and file.raw_lines[index].strip() else []
    return spliced(file, [Splice(index, index, [*(separator if index else []), *lines, *below])])
