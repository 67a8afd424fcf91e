"""This module says which tags are releases, and orders them by version, never by ancestry."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from packaging.version import InvalidVersion, Version

from apidoc.sources.repository import Tag

_TAG = re.compile(
    r"""
    (?P<prefix> .*? ) (?<![\d.])               # curl-
    (?P<numbers> \d{1,9} (?:[._]\d{1,9})+ )    # 8_5_0
    (?P<suffix> .* )                           # -rc1
    """,
    re.ASCII | re.VERBOSE,
)
_SINGLE_NUMBER = re.compile(r"(?P<prefix>[vVrR]?)(?P<numbers>\d{1,5})(?P<suffix>)", re.ASCII)
_PRE_RELEASE_PREFIX = re.compile(r"(?<![a-z])(?:rc|alpha|beta|pre|preview|nightly)[-_/.]v?$", re.IGNORECASE)
_RECENT_TAGS = 20


class ReleaseTag(NamedTuple):
    """A release tag is a tag whose name holds a version."""

    tag: str
    version: Version
    commit: str
    time: int
    date: str


def split_version(text: str) -> tuple[str, Version] | None:
    """Return the prefix and version of a tag such as `curl-8_5_0`, or None for one such as `v3.9-pc`."""
    parts = _TAG.fullmatch(text) or _SINGLE_NUMBER.fullmatch(text)
    if parts is None:
        return None
    prefix, numbers, suffix = parts["prefix"], parts["numbers"], parts["suffix"]
    if "." in numbers and "_" in numbers.partition(".")[0]:  # lz4_1.9.0: the first digit ends the name
        name, _, numbers = numbers.partition("_")
        prefix += f"{name}_"
    if re.fullmatch("[a-z]", suffix):  # 1.1.1k follows 1.1.1
        suffix = f".post{ord(suffix) - ord('a') + 1}"
    if _PRE_RELEASE_PREFIX.search(prefix):  # rc-8_22_0-2
        suffix = "rc" + re.sub(r"\D", "", suffix)
    try:
        return prefix, Version(numbers.replace("_", ".") + suffix)
    except InvalidVersion:
        return None


def parse_version(text: str) -> Version | None:
    parts = split_version(text)
    return parts[1] if parts else None


def as_release(tag: Tag) -> ReleaseTag | None:
    version = parse_version(tag.name)
    return None if version is None else ReleaseTag(tag.name, version, tag.commit, tag.time, tag.date)


def find_releases(tags: Iterable[Tag], pattern: str | None = None) -> list[ReleaseTag]:
    """Return the final releases, lowest first. With no pattern, they are spelt as most recent tags are."""
    releases = [r for r in map(as_release, tags) if r is not None and not r.version.is_prerelease]
    chosen = [r for r in releases if fnmatchcase(r.tag, pattern)] if pattern else _main_line(releases)
    # Of v1.2 and v1.2.0, the longer name stands for the version.
    by_version = {r.version: r for r in sorted(chosen, key=lambda r: (len(r.tag), r.tag))}
    return sorted(by_version.values(), key=lambda release: release.version)


def tag_prefix(tag: str) -> str:
    parts = split_version(tag)
    return parts[0] if parts else tag


def tag_family(tag: str) -> str:
    return tag_prefix(tag).lower().removesuffix("v")


def _main_line(releases: list[ReleaseTag]) -> list[ReleaseTag]:
    families = defaultdict(list)
    for release in releases:
        families[tag_family(release.tag)].append(release)
    recent = sorted(releases, key=lambda r: (r.time, r.version), reverse=True)[:_RECENT_TAGS]
    if not recent:
        return []
    [(commonest, _)] = Counter(tag_family(r.tag) for r in recent).most_common(1)
    line = families.pop(commonest)
    # A project that changed its spelling has one family end where the next begins.
    for family in sorted(families.values(), key=len, reverse=True):
        if _precedes(family, line) or _precedes(line, family):
            line += family
    return line


def _precedes(earlier: list[ReleaseTag], later: list[ReleaseTag]) -> bool:
    last, first = max(earlier, key=lambda r: r.version), min(later, key=lambda r: r.version)
    next_in_line = last.version < first.version and first.version.major - last.version.major <= 2
    return next_in_line and last.time <= first.time
