"""What the title of a section says about its release."""

import re

from packaging.version import Version

from apidoc.notes.dates import find_date
from apidoc.sources.releases import parse_version

UNRELEASED = re.compile(
    r"\b(?:unreleased|not yet released|next (?:release|version))\b|未发布|待发布|\brelease \?\.\?",
    re.IGNORECASE | re.ASCII,
)
NO_DATE_YET = re.compile(
    rf"{UNRELEASED.pattern}|\btb[ad]\b|\b[xy]{{3,4}}(?:[ -][xymd]{{2,}})+\b", UNRELEASED.flags
)
DEBIAN = re.compile(
    r"[a-z\d][\w.+-]* \((?:\d+:)?(?P<upstream>[^\s()]+?)(?:-\d[\w.+~]*)?\) [\w .-]+; *urgency=.*"
)
VERSION = re.compile(
    r"(?<![\d.])\d{1,9}(?:\.\d{1,9})+(?:[-.]?(?:a|b|rc|alpha|beta|pre|dev)[.-]?\d*|-\d{1,2}|[a-z])?(?![\w.]*\w)",
    re.ASCII,
)
_LINK_TARGET = re.compile(r"\]\([^)]*\)|<https?:[^>]*>|</?\w+[^>]*>")
_LIBRARY_NAME = re.compile(r"\A[\w+-]+(?: and [\w+-]+)?(?=\s+(?:(?:version|release) )?v?\d)", re.IGNORECASE)
_AROUND_A_VERSION = re.compile(
    r"\[(?:alpha|beta)\]|\([^()]*\)|（[^（）]*）|\b(?:v|version|release[ds]?|changes|changelog|notes|in|for|of|on"
    r"|what's new|fixed|stable|yanked|noteworthy)\b|\b[0-9a-f]{7,40}\b|版本|发布|[\W_]",
    re.IGNORECASE,
)
_LONGEST = 200


class TitleReader:
    """`tag_prefix` picks the version where a title has two: "rocm" in "rocBLAS 4.0.0 for ROCm 6.0"."""

    def __init__(self, tag_prefix: str) -> None:
        word = re.sub(r"[^a-z]", "", tag_prefix.lower()).removesuffix("v")
        self._tag_word = re.compile(rf"\b{word}[\s_v-]*\Z", re.IGNORECASE) if word else None

    def names_a_release(self, title: str) -> bool:
        return len(title) < _LONGEST and bool(self.version(title) or UNRELEASED.search(title))

    def version(self, title: str) -> Version | None:
        found = self.find_version(title)
        return parse_version(found[0]) if found else None

    def find_version(self, title: str) -> re.Match[str] | None:
        """Offsets are those of the title."""
        versions = _versions(title)
        return next(iter([found for found in versions if self._follows_tag_word(found)] or versions), None)

    def has_two_numberings(self, title: str) -> bool:
        return {self._follows_tag_word(found) for found in _versions(title)} == {True, False}

    def is_numbered_as_tags(self, title: str) -> bool:
        return any(map(self._follows_tag_word, _versions(title)))

    def _follows_tag_word(self, version: re.Match[str]) -> bool:
        return bool(self._tag_word and self._tag_word.search(version.string[: version.start()]))


def _versions(title: str) -> list[re.Match[str]]:
    if not VERSION.search(title):
        return []
    visible = _LINK_TARGET.sub(lambda target: " " * len(target[0]), title)
    if debian := DEBIAN.fullmatch(title):  # the package's name and revision have numbers too
        visible = " " * debian.start("upstream") + debian["upstream"]
    if day := find_date(visible):
        undated = visible.replace(day[0], " " * len(day[0]))
        is_calendar_version = re.fullmatch(r"[\d.]+", day[0]) and not VERSION.search(undated)
        visible = visible if is_calendar_version else undated
    return [found for found in VERSION.finditer(visible) if not re.search(r"\.[xyz]$", found[0])]


def is_bare(title: str, may_have_name: bool = False) -> bool:
    """It holds a version, a date and words such as "release", and nothing else."""
    if DEBIAN.fullmatch(title):
        return True
    rest = _LINK_TARGET.sub(" ", title)
    if day := find_date(rest):
        rest = rest.replace(day[0], " ")
    if may_have_name:
        rest = _LIBRARY_NAME.sub(" ", rest)
    return not _AROUND_A_VERSION.sub("", NO_DATE_YET.sub(" ", VERSION.sub(" ", rest, count=1)))
