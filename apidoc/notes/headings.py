"""This module writes headings in a notes file's own style, and finds the place for a new section."""

import re
from datetime import date
from unicodedata import east_asian_width

from packaging.version import Version

from apidoc.notes.dates import find_date, respelt
from apidoc.notes.document import NotesFile
from apidoc.notes.layout import Heading
from apidoc.notes.outline import Section
from apidoc.notes.titles import DEBIAN, NO_DATE_YET, UNRELEASED, VERSION

_RST_MARKS = "=-~^\"'+"
_LINK_OR_YANKED = re.compile(r"\[([^\]]*)\]\([^)]*\)|`([^`<]*?) ?<[^>]*>`_+|\s*\[YANKED\]")
_OPENING_LABEL = re.compile(
    r"[\W_]*(?:(?:release[ds]? ?)?(?:date|on)?|changes|(?:发布)?日期)[\W_]*", re.IGNORECASE
)
_LABEL_OF_HEADING = re.compile(r"\.\. _[^:]+:\s*\Z|\([\w.-]+\)=\s*\Z|<a (?:name|id)=[^>]*></a>\s*\Z")
_WORTH_COPYING = re.compile(r"(?:[\W_]|stable|release[ds]?|notes|版本)*", re.IGNORECASE)
_MOTTO_BEFORE_DATE = re.compile(
    r"(?P<closing>[\])*`]*).*?(?:(?P<bracket> ?[(\[（])[^()\[\]（）]*|(?P<separator>[\s,/|–—-]*))"
)


def heading_lines(style: Heading, title: str) -> list[str]:
    if style.form == "underlined":
        rule = style.mark[0] * max(4, sum(1 + (east_asian_width(letter) in "WF") for letter in title))
        return [rule, title, rule] if len(style.mark) == 2 else [title, rule]
    return [f"{style.mark} {title}".lstrip()]


def release_style(file: NotesFile) -> Heading:
    """The newest release's heading; in a file with none, one a level below its title."""
    if sections := newest_first(file):
        return sections[0].heading
    title = next(iter(file.outline.headings.values()), None)
    if file.markup == "markdown":
        return Heading(0, "", "hashes", "##", 2)
    if file.markup == "rst" or title:
        return styles_below(file, title)[0] if title else Heading(0, "", "underlined", "=", 1)
    return Heading(0, "", "plain", "")


def styles_below(file: NotesFile | None, heading: Heading) -> list[Heading]:
    """The styles of the next levels down: the file's own, then ones that it does not use."""
    if heading.form == "hashes" or (file and file.markup == "markdown"):
        levels = (min(heading.level + step, 6) for step in (1, 2, 3))
        return [Heading(0, "", "hashes", "#" * level, level) for level in levels]
    used = {h.mark: h.level for h in file.outline.headings.values() if h.form == "underlined"} if file else {}
    marks = [mark for mark, level in used.items() if level > heading.level]
    marks += [mark for mark in _RST_MARKS if mark not in "".join([*used, heading.mark])]
    marks += marks[-1:] * 2 or list(_RST_MARKS)
    return [Heading(0, "", "underlined", mark, heading.level + step) for step, mark in enumerate(marks, 1)]


def has_gap_below_heading(file: NotesFile) -> bool:
    """Only plain text goes without one."""
    newest = next((section for section in newest_first(file) if section.version), None)
    if file.markup != "text" or newest is None:
        return True
    return not "".join(file.outline.lines[newest.heading.end : newest.heading.end + 1])


def release_title(file: NotesFile, version: Version | None, day: date | None, unreleased: str) -> str:
    """The newest numbered title, with another version and date."""
    sample = _sample_title(file)
    if version is None:
        return f"[{unreleased}]" if sample and re.match(r"\[[^\]]*\](?!\()", sample) else unreleased
    if sample and (title := _like(file, sample, version, day)):
        return title
    is_bracketed = any(section.heading.title.startswith("[") for section in file.unreleased)
    return (f"[{version}]" if is_bracketed else str(version)) + (f" - {day}" if day else "")


def final_title(file: NotesFile, section: Section, version: Version, day: date | None) -> str:
    """For a pending section. One that has the right number keeps the rest of its title."""
    title = section.heading.title
    blank, number = NO_DATE_YET.search(title), file.outline.titles.find_version(title)
    if section.version != version or not (blank and number) or DEBIAN.fullmatch(title):
        return release_title(file, version, day, "")
    if day is None or blank.start() < number.start() or find_date(title):
        return re.sub(r"\s*(?:\(\)|（）|\[\])", "", NO_DATE_YET.sub("", title)).strip(" ,:–—-")
    dated = find_date(_sample_title(file) or "")
    return title.replace(blank[0], respelt(dated, day) if dated else day.isoformat(), 1)


def _sample_title(file: NotesFile) -> str | None:
    numbered = [section for section in newest_first(file) if section.version]
    return min(numbered, key=lambda section: section.is_pending).heading.title if numbered else None


def _like(file: NotesFile, sample: str, version: Version, day: date | None) -> str | None:
    """None where the result would not be read as this version."""
    sample = _LINK_OR_YANKED.sub(lambda link: link[1] or link[2] or "", sample)
    if not DEBIAN.fullmatch(sample):
        sample = re.sub(rf"\(?(?:{UNRELEASED.pattern})\)?\s*", "", sample, flags=re.IGNORECASE)
    found = file.outline.titles.find_version(sample)
    if found is None:
        return None
    before, after = sample[: found.start()], _without_motto(sample[found.end() :])
    if DEBIAN.fullmatch(sample):
        return before + str(version) + re.sub(r"\A-[^)]*", "-1", sample[found.end() :])
    if not find_date(before) and VERSION.search(before):  # the other version in it is not ours to guess
        before, after = re.sub(r".*\s(?=\S+\s*\Z)", "", before), after.lstrip("]")
    title = f"{_redated(before, day)}{version}{_redated(after, day)}"
    title = re.sub(r"\(\)|（）|\A[\s,-]+|[\s,:–—-]+\Z", "", title).strip()
    return title if file.outline.titles.version(title) == version else None


def _without_motto(tail: str) -> str:
    """A release's name or commit id is not the next one's."""
    if (dated := find_date(tail)) and not _WORTH_COPYING.fullmatch(tail, 0, dated.start()):
        around = _MOTTO_BEFORE_DATE.fullmatch(tail, 0, dated.start())
        assert around is not None
        tail = around["closing"] + (around["bracket"] or around["separator"] or " ") + tail[dated.start() :]
    dated = find_date(tail)
    kept = _WORTH_COPYING.match(tail, dated.end() if dated else 0)
    assert kept is not None
    return tail if kept.end() == len(tail) else tail[: kept.end()].rstrip(" ([\"'“（")


def _redated(text: str, day: date | None) -> str:
    dated = find_date(text)
    return text.replace(dated[0], respelt(dated, day) if day else "", 1) if dated else text


def opening_lines(file: NotesFile, day: date | None) -> list[str]:
    """The labels that the newest section starts with, such as "**Date:** …" and "**Changes:**"."""
    newest = next((section for section in newest_first(file) if section.version), None)
    lines = []
    for item in file.items(newest)[:2] if newest else ():
        dated = find_date(item.text[:100])
        label = item.text.replace(dated[0], "") if dated else item.text
        if item.form != "paragraph" or item.text[100:] or not _OPENING_LABEL.fullmatch(label):
            break
        if day or not dated:
            lines += [" " * item.indent + _redated(item.text, day), ""]
    return lines[:-1]


def newest_first(file: NotesFile) -> list[Section]:
    return file.outline.sections[::-1] if _is_oldest_first(file) else file.outline.sections


def place_for_section(file: NotesFile, version: Version | None) -> int:
    """The index of the line that a new section goes before."""
    sections = file.outline.sections
    older = [s for s in newest_first(file) if s.version and (version is None or s.version < version)]
    if not sections:
        return end_of_text(file, 0, len(file.outline.lines)) or len(file.outline.lines)
    if _is_oldest_first(file):
        return end_of_text(file, older[0].heading.end, older[0].end) if older else sections[0].heading.start
    if not older:
        return end_of_text(file, sections[-1].heading.end, sections[-1].end)
    start = older[0].heading.start
    # A reST label or a MyST target belongs to the heading after it.
    label = start - 1 - (start > 1 and not file.raw_lines[start - 1].strip())
    return label if label >= 0 and _LABEL_OF_HEADING.match(file.raw_lines[label]) else start


def end_of_text(file: NotesFile, start: int, end: int) -> int:
    """The index after the last published line of a stretch, less the rule that may close it."""
    lines = file.outline.lines
    while end > start and (not lines[end - 1] or _is_closing_line(file, end - 1)):
        end -= 1
    return end


def _is_closing_line(file: NotesFile, index: int) -> bool:
    lines = file.outline.lines
    is_rule = re.fullmatch(r"-{3,}|\*{3,}|={3,}", lines[index]) and not lines[index - 1]
    return index not in file.outline.literal_lines and bool(is_rule or _LABEL_OF_HEADING.match(lines[index]))


def _is_oldest_first(file: NotesFile) -> bool:
    versions = [section.version for section in file.outline.sections if section.version]
    return len(versions) > 1 and versions[0] < versions[-1]
