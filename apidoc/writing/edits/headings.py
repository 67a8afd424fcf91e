"""Writes a release's heading in a notes file's own style.

The title of the release before is copied, with its versions, date and link moved on and its name taken out.
If the result would not be read as the new version, a plain title is written.
"""

import re
from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from packaging.version import Version

from apidoc.errors import ApidocError
from apidoc.notes.dates import find_date, redated
from apidoc.notes.document import NotesFile
from apidoc.notes.layout import Heading
from apidoc.notes.outline import Section
from apidoc.notes.titles import DEBIAN, NO_DATE_YET, UNRELEASED, VERSION
from apidoc.render.escaping import title_width
from apidoc.sources.releases import parse_version
from apidoc.writing.edits.remarks import UNSEEN
from apidoc.writing.edits.splices import text_of
from apidoc.writing.words import pattern

_RST_MARKS = "=-~^\"'+"
_LINK = re.compile(r"\[(?P<text>[^\]]*)\]\((?P<url>[^)]*)\)|`(?P<rst_text>[^`<]*?) ?<(?P<rst_url>[^>]*)>`_+")
COMPARISON = re.compile(r"(?P<start>.*/)(?P<old>[^/]+?)\.\.\.(?P<new>[^/]+)")
_URL_PLACE = "\0"
_WORTH_COPYING = re.compile(rf"(?:[\W_]|{pattern('title_word').pattern})*", re.IGNORECASE | re.ASCII)
_NAME_BEFORE_DATE = re.compile(
    r"""(?P<closing>[\])*`\0]*)                         # what closes the markup around the version
        .*?                                             # the release's name
        (?: (?P<bracket>[ ]?[(\[（])[^()\[\]（）]*      # "(Otter, " before the date
          | (?P<separator>[\s,/|–—-]*) )""",
    re.VERBOSE,
)
_VERSION_IN_TEXT = re.compile(r"(?<![\d.])\d+(?:\.\d+)+(?:-?(?:rc|alpha|beta)\.?\d*)?(?!\d)")
_VERSION_IN_LABEL = re.compile(r"\d+(?:([._-])\d+)+")


class Naming(NamedTuple):
    """What a section's heading says of its release."""

    version: Version | None
    """None stands for "Unreleased"."""
    day: date | None = None
    own_version: str | None = None
    """The library's own number, where `version` is a platform's."""


def heading_lines(style: Heading, title: str) -> list[str]:
    if style.form == "underlined":
        rule = style.mark[0] * max(4, title_width(title))
        return [rule, title, rule] if len(style.mark) == 2 else [title, rule]
    return [f"{style.mark} {title}".lstrip()]


def retitled(file: NotesFile, heading: Heading, title: str) -> list[str]:
    """Return a heading's lines with another title. An underline that fitted the title fits the new one."""
    lines, position = text_of(file, heading.start, heading.end), heading.line - heading.start
    if heading.title not in lines[position]:  # a comment stands in it
        return heading_lines(heading, title)
    fitted = abs(len(lines[-1]) - title_width(heading.title)) < 2
    length = max(4, title_width(title), 0 if fitted else len(lines[-1]))
    return [
        line.replace(heading.title, title, 1) if index == position else line[0] * length
        for index, line in enumerate(lines)
    ]


def release_style(file: NotesFile) -> Heading:
    """Return the newest release's heading, or in a file with none, one a level below its title."""
    if sections := newest_first(file):
        return sections[0].heading
    title = next(iter(file.outline.headings.values()), None)
    if file.markup == "markdown":
        return Heading(0, "", "hashes", "##", 2)
    if file.markup == "rst" or title:
        return styles_below(file, title)[0] if title else Heading(0, "", "underlined", "=", 1)
    return Heading(0, "", "plain", "")


def styles_below(file: NotesFile | None, heading: Heading) -> list[Heading]:
    """Return the styles of the next levels down: the file's own, then ones that it does not use."""
    if heading.form == "hashes" or (file and file.markup == "markdown"):
        levels = (min(heading.level + step, 6) for step in (1, 2, 3))
        return [
            Heading(0, "", "hashes", (heading.mark[0] if heading.form == "hashes" else "#") * level, level)
            for level in levels
        ]
    used = {h.mark: h.level for h in file.outline.headings.values() if h.form == "underlined"} if file else {}
    marks = [mark for mark, level in used.items() if level > heading.level]
    marks += [mark for mark in _RST_MARKS if mark not in "".join([*used, heading.mark])]
    marks += marks[-1:] * 2 or list(_RST_MARKS)
    return [Heading(0, "", "underlined", mark, heading.level + step) for step, mark in enumerate(marks, 1)]


def is_oldest_first(file: NotesFile) -> bool:
    versions = [section.version for section in file.outline.sections if section.version]
    return len(versions) > 1 and versions[0] < versions[-1]


def newest_first(file: NotesFile) -> list[Section]:
    return file.outline.sections[::-1] if is_oldest_first(file) else file.outline.sections


def samples_for(file: NotesFile, version: Version | None) -> list[Section]:
    """Return the sections that a new one is modelled on, the release before it first."""
    numbered = [section for section in newest_first(file) if section.version and section.version != version]
    released = [section for section in numbered if not section.is_pending] or numbered
    earlier = [s for s in released if version is None or (s.version and s.version < version)]
    return (earlier or released)[:12]


def successors(samples: list[Section], version: Version | None) -> dict[Version | None, str]:
    """Map the two versions that the first sample may name, its own and the one before, to the next ones."""
    spelt = [_spelling(section) for section in samples[:2]]
    return dict(zip((section.version for section in samples[:2]), (str(version), *spelt), strict=False))


def _spelling(section: Section) -> str:
    found = (
        text for text in VERSION.findall(section.heading.title) if parse_version(text) == section.version
    )
    return next(found, str(section.version))


def advanced(text: str, new_versions: Mapping[Version | None, str]) -> str:
    """Move each version in a text or an address on by one release."""
    return _VERSION_IN_TEXT.sub(lambda found: new_versions.get(parse_version(found[0]), found[0]), text)


def advanced_url(url: str, new_versions: Mapping[Version | None, str]) -> str:
    """Move an address on by one release. A comparison of two tags goes on from the tag that it ended at."""
    if compared := COMPARISON.fullmatch(url):
        following = advanced(compared["new"], new_versions)
        return url if following == compared["new"] else f"{compared['start']}{compared['new']}...{following}"
    return advanced(url, new_versions)


def relabelled(label: str, version: Version) -> str:
    """Return a label such as `.. _release-1-2-0:` with another version."""
    return _VERSION_IN_LABEL.sub(lambda found: str(version).replace(".", found[1]), label, count=1)


def release_title(file: NotesFile, naming: Naming, unreleased: str) -> str:
    """Return the title of the release before, with another version and date."""
    samples = samples_for(file, naming.version)
    sample = samples[0].heading.title if samples else ""
    if naming.version is None:
        if label := re.match(r"\[[^\]]*\](?!\()(\[\])?", sample):
            return f"[{unreleased}]{label[1] or ''}"
        return f"**{unreleased}**" if sample.startswith("**") else unreleased
    if file.as_tags and naming.own_version is None:
        raise ApidocError(
            f"The headings of {file.path} have the library's own number, and not the tag's, so nothing was "
            "changed. Run `apidoc notes --write` with --own-version."
        )
    if samples and (title := _title_like(file, samples, naming)):
        return title
    is_bracketed = any(section.heading.title.startswith("[") for section in file.unreleased)
    number = f"[{naming.version}]" if is_bracketed else str(naming.version)
    return f"{number} - {naming.day}" if naming.day else number


def renumbered(file: NotesFile, naming: Naming) -> NotesFile:
    """Let a new heading that has only the library's own number stand for the release."""
    own = parse_version(naming.own_version or "")
    return file.renumbered({**file.as_tags, own: naming.version}) if file.as_tags and own else file


def final_title(file: NotesFile, section: Section, naming: Naming) -> str:
    """Return the title for a pending section. One that has the right number keeps the rest of its title."""
    title = section.heading.title
    blank, number = NO_DATE_YET.search(title), file.outline.titles.find_version(title)
    samples = [sample.heading.title for sample in samples_for(file, naming.version)]
    if section.version != naming.version or not (blank and number) or DEBIAN.fullmatch(title):
        return release_title(file, naming, "")
    dated = find_date(samples[0]) if samples else None
    if naming.day is None or find_date(title) or (blank.start() < number.start() and not dated):
        return re.sub(r"\s*(?:\(\)|（）|\[\])", "", NO_DATE_YET.sub("", title)).strip(" ,:–—-")
    has_no_name = not re.search(r"[^\W_]", NO_DATE_YET.sub("", title[number.end() :]))
    if blank.start() < number.start() or (dated and has_no_name):
        return release_title(file, naming, "")
    return title.replace(blank[0], redated(dated[0], naming.day, samples) if dated else str(naming.day), 1)


def _title_like(file: NotesFile, samples: list[Section], naming: Naming) -> str | None:
    """Return a title like the first sample's, or None if that would not be read as the new version."""
    titles, new_versions = [s.heading.title for s in samples], successors(samples, naming.version)
    if debian := DEBIAN.fullmatch(titles[0]):
        rest = re.sub(r"\A-\d+", "-1", titles[0][debian.end("upstream") :])
        return titles[0][: debian.start("upstream")] + str(naming.version) + rest
    # An anchor with no version in it is that release's own.
    sample = UNSEEN.sub(lambda found: found[0] if VERSION.search(found[0]) else "", titles[0]).strip()
    sample, url = _without_url(sample, new_versions)
    sample = re.sub(rf"\s*\[YANKED\]|\(?(?:{UNRELEASED.pattern})\)?\s*", "", sample)
    dated, versions = find_date(sample), file.outline.titles.pattern
    if dated and dated[0].isdigit() and parse_version(dated[0]) == samples[0].version:
        return sample.replace(dated[0], str(naming.version))
    numbers = [
        found
        for found in versions.finditer(sample)
        if not (dated and dated.start() <= found.start() < dated.end())
    ]
    own = samples[0].own_version
    while numbers and parse_version(numbers[-1][0]) not in (*new_versions, own):
        numbers.pop()  # as in "1.2.0 for CUDA 12.0", which says nothing of the next release
    if not numbers:
        return None
    head, tail = sample[: numbers[-1].end()], sample[numbers[-1].end() :]
    for found in reversed(numbers):
        version = parse_version(found[0])
        number = (naming.own_version if version == own else new_versions.get(version)) or ""
        number = number if "." in found[0] else number.replace(".", file.tags.separator or ".")
        head = head[: found.start()] + number + head[found.end() + (not number) :]
    name = _release_name(tail)
    if not (name and titles[1:] and name in titles[1]):  # a name that two releases share is their line's
        tail = _without_name(tail)
    title = redated(head, naming.day, titles) + redated(tail, naming.day, titles)
    title = title if naming.day or not dated else re.sub(r"\A[\s,:-]+|[\s,:–—-]+\Z", "", title)
    title = re.sub(r" ?\(\)|（）|[\s,–—-]+\Z", "", title).strip().replace(_URL_PLACE, url)
    stated = parse_version(naming.own_version or "") if file.as_tags else naming.version
    return title if stated in map(parse_version, versions.findall(title)) else None


def _without_url(title: str, new_versions: Mapping[Version | None, str]) -> tuple[str, str]:
    """Set aside the address of the title's link, moved on a release. A link with no version in it goes."""
    link = _LINK.search(title)
    if link is None:
        return title, ""
    text, url = link["text"] or link["rst_text"] or "", link["url"] or link["rst_url"] or ""
    moved = advanced_url(url, new_versions)
    if moved == url:
        return title.replace(link[0], text), ""
    return title.replace(url, _URL_PLACE), moved


def _release_name(tail: str) -> str:
    return redated(tail, None).strip(" -–—:,()")


def _without_name(tail: str) -> str:
    """Remove a release's name or commit id from the end of its title, as the next has its own."""
    if (dated := find_date(tail)) and not _WORTH_COPYING.fullmatch(tail, 0, dated.start()):
        around = _NAME_BEFORE_DATE.fullmatch(tail, 0, dated.start())
        assert around is not None
        tail = around["closing"] + (around["bracket"] or around["separator"] or " ") + tail[dated.start() :]
    dated = find_date(tail)
    kept = _WORTH_COPYING.match(tail, dated.end() if dated else 0)
    assert kept is not None
    if kept.end() == len(tail):
        return tail
    closing = "**" if tail.endswith("**") and "**" not in tail[: kept.end()] else ""
    return tail[: kept.end()].rstrip(" ([\"'“（:") + closing + (":" if tail.endswith(":") else "")
