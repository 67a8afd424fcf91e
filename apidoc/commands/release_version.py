"""Chooses the version of the next release, and spells its tag as the earlier ones are spelt.

A finished section with no tag decides it. Otherwise it is the highest of the version that the changes call
for, that of a pending section, and that of macros which were raised by one step.
"""

import re
from collections.abc import Sequence
from datetime import date

from packaging.version import Version

from apidoc.changes.version_macros import constants_of, stated_version
from apidoc.errors import ApidocError
from apidoc.release.next_version import BUMPS, RECENT_TAGS, next_version
from apidoc.release.release import Release
from apidoc.sources.numbering import ReleaseTag
from apidoc.sources.releases import parse_version, split_version

_NUMBERS = re.compile(r"\d+(?:([._-])\d+(?:\1\d+)*)?")


def choose_version(release: Release) -> Version:
    """Return the lowest version that fits the changes, unless the work tree has taken one already."""
    floor, bump = release.span.floor, release.comparison.bump
    if release.version and any(notes.own and not notes.own.is_pending for notes in release.notes):
        return release.version
    stated = stated_version(release.version_macros)
    if floor is None:
        if first := release.version or stated:
            return first
        raise ApidocError("Nothing states this release's version. Give it, as in: apidoc release 1.0.0")
    if bump is None:
        raise ApidocError(
            "The public headers are in doubt, so the changes do not tell the version. Set `headers.paths`, "
            "or give the version after `apidoc release`."
        )
    earlier = [tag for tag in release.workspace.releases if tag.version <= floor]
    fitting = next_version(floor, bump, earlier, date.today())
    before = constants_of(release.old)
    was = stated_version([before[macro.name] for macro in release.version_macros if macro.name in before])
    # Macros that were raised by one step name the next release. Others, such as 1.2.99, mark work on it.
    steps = (next_version(floor, each, earlier, date.today()) for each in BUMPS)
    raised = [step for step in (*steps, Version(str(floor.major + 1))) if was == floor and step == stated]
    return max(filter(None, (fitting, *raised[:1], release.version)))


def tag_for(text: str, earlier: Sequence[ReleaseTag]) -> str:
    """Return the tag for a version. One that has a prefix already is left as it is."""
    parts = split_version(text)
    if parts is None:
        raise ApidocError(f"{text!r} is not a version. Write it as 1.2.0, or as the tag will be.")
    given = _NUMBERS.match(text)
    if parts[0] or not given:
        return text
    if not earlier:
        return f"v{text}"
    last = earlier[-1].tag
    spelt = split_version(last) or split_version(last.rstrip("abcdefghijklmnopqrstuvwxyz_-"))
    prefix = spelt[0] if spelt else "v"
    old = _NUMBERS.match(last, len(prefix))
    padded = {
        place: len(number)
        for tag in earlier[-RECENT_TAGS:]
        if (numbers := _NUMBERS.match(tag.tag, len(prefix)))
        for place, number in enumerate(re.findall(r"\d+", numbers[0]))
        if len(number) > 1 and number.startswith("0")
    }
    numbers_now = (str(number).zfill(padded.get(place, 0)) for place, number in enumerate(parts[1].release))
    rest = re.sub(r"^[\d._]*\d", "", text)
    word = last[old.end() :] if old and not rest and parse_version(last) is None else ""  # v5.7-stable
    tag = prefix + ((old and old[1]) or ".").join(numbers_now) + rest
    return tag + word if parse_version(tag) == parts[1] else f"v{text}"
