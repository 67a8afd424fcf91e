"""New headings in a notes file's own style, and where a new section goes."""

import re
from datetime import date
from unicodedata import east_asian_width

from packaging.version import Version

from apidoc.notes.dates import find_date, respelt
from apidoc.notes.document import NotesFile
from apidoc.notes.outline import UNRELEASED, VERSION, Heading, Section

_RST_MARKS = "=-~^\"'+"
_AFTER_THE_TEXT = re.compile(r"\s*(?:\[[^\]]+\]: \S+|\.\. _.*|)")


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
    if heading.form == "hashes" or (file and file.outline.is_markdown):
        levels = (min(heading.level + step, 6) for step in (1, 2, 3))
        return [Heading(0, "", "hashes", "#" * level, level) for level in levels]
    used = {h.mark: h.level for h in file.outline.headings.values() if h.form == "underlined"} if file else {}
    marks = [mark for mark, level in used.items() if level > heading.level]
    marks += [mark for mark in _RST_MARKS if mark not in used and mark != heading.mark]
    return [Heading(0, "", "underlined", mark, heading.level + step) for step, mark in enumerate(marks, 1)]


def release_title(file: NotesFile, version: Version | None, day: date | None, unreleased: str) -> str:
    """The newest numbered title, with another version and date."""
    sample = next((section.heading.title for section in newest_first(file) if section.version), None)
    if version is None:
        return f"[{unreleased}]" if sample and sample.startswith("[") else unreleased
    if sample is None:
        title = (
            f"[{version}]" if any(s.heading.title.startswith("[") for s in file.unreleased) else str(version)
        )
        return f"{title} - {day}" if day else title
    sample = re.sub(r"\[([^\]]*)\]\([^)]*\)|\s*\[YANKED\]", lambda link: link[1] or "", sample)
    sample = re.sub(rf"\(?(?:{UNRELEASED.pattern})\)?\s*", "", sample, flags=re.IGNORECASE)
    found = file.outline.version_in(sample)
    assert found is not None
    before, after = sample[: found.start()], sample[found.end() :]
    if not find_date(before) and VERSION.search(before):  # the other version in it is not ours to guess
        before, after = re.sub(r".*\s(?=\S+\s*\Z)", "", before), after.lstrip("]")
    title = f"{before}{version}{after}"
    for part_start, part in ((0, before), (len(title) - len(after), after)):
        if dated := find_date(part):
            start, end = (part_start + offset for offset in dated.span())
            title = title[:start] + (respelt(dated, day) if day else "") + title[end:]
            break
    return re.sub(r"\(\)|\A[\s,-]+|[\s,–—-]+\Z", "", title).strip()


def newest_first(file: NotesFile) -> list[Section]:
    return file.outline.sections[::-1] if _is_oldest_first(file) else file.outline.sections


def place_for_section(file: NotesFile, version: Version | None) -> int:
    """The index of the line that a new section goes before."""
    sections = file.outline.sections
    older = [s for s in newest_first(file) if s.version and (version is None or s.version < version)]
    if not sections:
        return end_of_text(file, 0, len(file.outline.lines))
    if _is_oldest_first(file):
        return end_of_text(file, older[0].heading.end, older[0].end) if older else sections[0].heading.start
    if not older:
        return end_of_text(file, sections[-1].heading.end, sections[-1].end)
    start = older[0].heading.start
    # A reST label belongs to the heading after it.
    label = start - 1 - (start > 1 and not file.outline.lines[start - 1])
    return label if label >= 0 and file.outline.lines[label].startswith(".. _") else start


def end_of_text(file: NotesFile, start: int, end: int) -> int:
    """The index after the last line of a stretch that is not blank or a link's target."""
    while end > start and _AFTER_THE_TEXT.fullmatch(file.raw_lines[end - 1].rstrip()):
        end -= 1
    return end


def _is_oldest_first(file: NotesFile) -> bool:
    versions = [section.version for section in file.outline.sections if section.version]
    return len(versions) > 1 and versions[0] < versions[-1]
