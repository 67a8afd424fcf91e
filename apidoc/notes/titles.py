"""This module reads what the title of a section says about its release."""

import re

from packaging.version import Version

from apidoc.notes.dates import find_date
from apidoc.notes.words import any_of, pattern
from apidoc.sources.releases import parse_version

UNRELEASED = re.compile(rf"{any_of('unreleased')}(?: \?\.\?)?")
NO_DATE_YET = re.compile(f"{UNRELEASED.pattern}|{any_of('no_date_yet')}")
DEBIAN = re.compile(
    r"""[a-z\d][\w.+-]*[ ]              # the package
        \((?:\d+:)?                     # an epoch
        (?P<upstream>[^\s()]+?)
        (?:-\d[\w.+~]*)?\)              # Debian's revision
        [ ][\w .-]+;[ ]*urgency=.*""",
    re.VERBOSE,
)
_RPM = re.compile(r"(?:[A-Z][a-z]{2}\s+){2}\d\d?\s+\d{4}\s[^<>]+<\S+@\S+>[\s–—-]+v?\d\S*")
VERSION = re.compile(
    r"""(?<![\d.])\d{1,9}(?:\.\d{1,9})+
        (?:
            [-.]?(?:a|b|rc|alpha|beta|pre|dev)[.-]?\d*
          | -\d{1,2}                    # 1.2.0-1
          | [a-z]                       # 1.1.1w
        )?
        (?![\w.]*\w)""",
    re.ASCII | re.VERBOSE,
)
_LINK_TARGET = re.compile(r"\]\([^)]*\)|<https?:[^>]*>|</?\w+[^>]*>")
_LIBRARY_NAME = re.compile(
    r"\A[\w+-]+?(?: and [\w+-]+)?(?=(?:\s+|-)(?:(?:version|release) )?v?\d+\.)", re.IGNORECASE
)
_AROUND_A_VERSION = re.compile(
    rf"""{any_of("around_a_version")}
        | \[(?:alpha|beta)\] | \([^()]*\) | （[^（）]*）
        | ["“][^"“”]{{1,60}}["”]        # a motto
        | \b[0-9a-f]{{7,40}}\b          # a commit
        | [\W_]""",
    re.IGNORECASE | re.VERBOSE,
)
_RANGE_START = re.compile(
    rf"""(?:{any_of("range_start")}\s*+)?(?:(?:version|release)[ ]|v)?
        (?<![\d.])\d++(?:\.\d++)++(?:[-.]?[a-z]++[.-]?\d*+)?
        \s*+(?:\([^()]*+\)\s*+)?                # its date
        (?P<link>{any_of("range_end")}|and\b|-+>|=>|→|\.\.\.?)
        (?=\s*+(?:[A-Za-z][\w-]*+[ ])?v?\d)""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_VERSION_IN_NAME = re.compile(r"\d+(?:[._]\d+)+(?:[-.]?(?:rc|alpha|beta)\d*)?", re.ASCII)
_SINCE = re.compile(rf"{any_of('since')} (?:[\w-]+ )?v?\Z", re.IGNORECASE)
_LONGEST = 200


class TitleReader:
    """This reads the version in a title.

    Where there are two, `tag_prefix` picks one: "rocm" in "rocBLAS 4.0.0 for ROCm 6.0".
    """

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
        ends = [found for found in versions if not _is_after_since(found)] or versions
        return next(iter([found for found in ends if self._follows_tag_word(found)] or ends), None)

    def own_version(self, title: str) -> Version | None:
        """Return the library's own number, where the title has a platform's too."""
        own = (found for found in _versions(title) if not self._follows_tag_word(found))
        return parse_version(next(own)[0]) if self.has_two_numberings(title) else None

    def release_before(self, title: str) -> Version | None:
        """Return the version that the title says its changes are since."""
        return next((parse_version(found[0]) for found in _versions(title) if _is_after_since(found)), None)

    def has_two_numberings(self, title: str) -> bool:
        return {self._follows_tag_word(found) for found in _versions(title)} == {True, False}

    def is_numbered_as_tags(self, title: str) -> bool:
        return any(map(self._follows_tag_word, _versions(title)))

    def _follows_tag_word(self, version: re.Match[str]) -> bool:
        return bool(self._tag_word and self._tag_word.search(version.string[: version.start()]))


def _versions(title: str) -> list[re.Match[str]]:
    if not re.search(r"\d\.\d", title):
        return []
    visible = _without_range_start(_LINK_TARGET.sub(lambda target: " " * len(target[0]), title))
    if debian := DEBIAN.fullmatch(title):  # the package's name and revision have numbers too
        visible = " " * debian.start("upstream") + debian["upstream"]
    if day := find_date(visible):
        undated = visible.replace(day[0], " " * len(day[0]))
        is_calendar_version = re.fullmatch(r"[\d.]+", day[0]) and not VERSION.search(undated)
        visible = visible if is_calendar_version else undated
    return [found for found in VERSION.finditer(visible) if not re.search(r"\.[xyz]$", found[0])]


def _is_after_since(version: re.Match[str]) -> bool:
    return bool(_SINCE.search(version.string[: version.start()]))


def _without_range_start(title: str) -> str:
    """Blank out "from 1.1 to", so that "Changes from 1.1 to 1.2" is read as 1.2."""
    found = _RANGE_START.search(title)
    if found is None or (found["link"].lower() == "and" and not found[0].lower().startswith("between")):
        return title
    return title.replace(found[0], " " * len(found[0]), 1)


def is_pending_title(title: str) -> bool:
    """Say whether it holds a word such as "master" or "upcoming", and nothing else of substance."""
    rest, count = pattern("pending_title").subn(" ", _LIBRARY_NAME.sub(" ", title))
    return count > 0 and len(title) < _LONGEST and is_bare(pattern("beside_pending_title").sub(" ", rest))


def version_in_name(path: str) -> re.Match[str] | None:
    """Find the version in the name of a file such as `relnotes/v1.2.0.rst` or `NEWS-1_2`."""
    return _VERSION_IN_NAME.search(path, path.rfind("/") + 1)


def is_bare(title: str, may_have_name: bool = False) -> bool:
    """Say whether it holds a version, a date and words such as "release", and nothing else."""
    if DEBIAN.fullmatch(title) or _RPM.fullmatch(title):
        return True
    rest = _without_range_start(_LINK_TARGET.sub(" ", title))
    if day := find_date(rest):
        rest = rest.replace(day[0], " ")
    if may_have_name:
        rest = _LIBRARY_NAME.sub(" ", rest)
    return not _AROUND_A_VERSION.sub("", NO_DATE_YET.sub(" ", VERSION.sub(" ", rest, count=1)))
