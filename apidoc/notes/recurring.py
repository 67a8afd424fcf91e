"""This module learns a file's own form of title, from lines that differ only in a falling version."""

import re
from collections import defaultdict
from itertools import pairwise

from packaging.version import Version

from apidoc.notes.dates import find_date
from apidoc.notes.layout import BULLET, Heading, NotesLayout
from apidoc.notes.titles import TitleReader
from apidoc.notes.words import has

_LONGEST_TITLE = 100
_MOST_WORDS = 6
_FEWEST_TITLES = 2
_IN_ORDER = 0.7
"""Fixes to an older line of releases may stand between the others, by their date."""


def recurring_titles(layout: NotesLayout, titles: TitleReader, at_least: int) -> list[Heading]:
    """Find lines such as `libk (1.2.0)` or `--- Change summary for version 1.2.0 ---`."""
    candidates = [
        index
        for index, line in enumerate(layout.lines)
        if len(line) < _LONGEST_TITLE and re.search(r"\d\.\d", line) and index not in layout.literal_lines
    ]
    if len(candidates) < at_least:
        return []
    by_form: dict[tuple[str, ...], dict[int, Version]] = defaultdict(dict)
    for index in candidates:
        line = layout.lines[index]
        if (
            index not in layout.headings
            and (version := titles.version(line))
            and (form := _form(line, titles))
        ):
            by_form[form][index] = version
    best = max(filter(_is_a_series, by_form.values()), key=len, default={})
    found = [Heading(index, layout.lines[index].strip(), "plain", "") for index in best]
    return found if len(found) >= at_least else []


def _form(line: str, titles: TitleReader) -> tuple[str, ...]:
    """Return the words before the version. An entry that merely has a version in it has no form."""
    version = titles.find_version(line)
    assert version is not None
    before, after = (_words(text) for text in (line[: version.start()], line[version.end() :]))
    said = " ".join(before + after)
    is_only_a_name = len(before) == 1 and not after and not BULLET.match(line) and not line[0].isspace()
    if has("changes_since", said):
        return ("", *before)
    if len(before + after) > _MOST_WORDS or has("in_an_entry", said):
        return ()
    return ("", *before) if is_only_a_name or has("names_a_version", said) else ()


def _words(text: str) -> list[str]:
    day = find_date(text)
    return re.findall(r"[^\W\d_]{2,}", (text.replace(day[0], " ") if day else text).lower())


def _is_a_series(versions: dict[int, Version]) -> bool:
    """Releases are in order, and have text between them, unlike the rows of a table."""
    steps = list(pairwise(versions.items()))
    falling = sum(line + 1 < below and version > older for (line, version), (below, older) in steps)
    return len(versions) >= _FEWEST_TITLES and falling >= _IN_ORDER * len(steps)
