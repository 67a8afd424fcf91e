"""Reads what the title of a section says about its release."""

import re
from itertools import takewhile

from packaging.version import Version

from apidoc.notes.dates import find_date
from apidoc.notes.tags import Tags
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
        (?<![\d.])\d++(?>\.\d++)++(?:[-.]?[a-z]++[.-]?\d*+)?
        \s*+(?:\([^()]*+\)\s*+)?                # its date
        (?P<link>{any_of("range_end")}|and\b|-+>|=>|→|\.\.\.?)
        (?=\s*+(?:[A-Za-z][\w-]*+[ ])?v?\d)""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_VERSION_IN_NAME = re.compile(r"\d+(?:[._]\d+)+(?:[-.]?(?:rc|alpha|beta)\d*)?", re.ASCII)
_SINCE = re.compile(rf"{any_of('since')} (?:\(?[^\W\d][\w-]*:? ){{0,4}}\(?(?:[a-z]+-)?v?\Z", re.IGNORECASE)
_LONGEST = 200
_LONGEST_COUNT = 4


class TitleReader:
    """Reads the version in a title, with dots or in the form of the tags.

    Where there are two, the tags' prefix picks one: "rocm" in "rocBLAS 4.0.0 for ROCm 6.0".
    """

    def __init__(self, tags: Tags) -> None:
        self.tags = tags
        self._as_tags = _pattern_like(tags)
        self.pattern = VERSION
        """Matches whatever has the form of a version."""
        if self._as_tags:
            self.pattern = re.compile(f"{VERSION.pattern}|{self._as_tags.pattern}", VERSION.flags)
        word = re.sub(r"[^a-z]", "", tags.prefix.lower()).removesuffix("v")
        self._tag_word = re.compile(rf"\b{word}[\s_v-]*\Z", re.IGNORECASE) if word else None

    def names_a_release(self, title: str) -> bool:
        return len(title) < _LONGEST and bool(self.version(title) or UNRELEASED.search(title))

    def version(self, title: str) -> Version | None:
        found = self.find_version(title)
        return parse_version(found[0]) if found else None

    def find_version(self, title: str) -> re.Match[str] | None:
        """Find the release's version in a title. The match's offsets are those of the title."""
        versions = self._versions(title)
        ends = [found for found in versions if not _is_after_since(found)] or versions
        return next(iter([found for found in ends if self._follows_tag_word(found)] or ends), None)

    def form(self, title: str) -> tuple[str, ...]:
        """Return the words before its version. A commit's id is one, so the lines of a log share no form."""
        found = self.find_version(title)
        before = title[: found.start()] if found else title
        undated = before.replace(day[0], " ") if (day := find_date(before)) else before
        return tuple(re.findall(r"\b[0-9a-f]{7,}\b|[^\W\d_]{2,}", undated.lower()))

    def own_version(self, title: str) -> Version | None:
        """Return the library's own number, where the title has a platform's too."""
        own = (found for found in self._versions(title) if not self._follows_tag_word(found))
        return parse_version(next(own)[0]) if self.has_two_numberings(title) else None

    def release_before(self, title: str) -> Version | None:
        """Return the version that the title says its changes are since."""
        before = filter(_is_after_since, self._versions(title))
        return next((parse_version(found[0]) for found in before), None)

    def is_bare(self, title: str, may_have_name: bool = False) -> bool:
        """Return whether it holds a version in either form, a date, words such as "release", and no more."""
        found = self._in_form_of_tags(title)
        return is_bare(self._with_dots(found) if found else title, may_have_name)

    def has_two_numberings(self, title: str) -> bool:
        return {self._follows_tag_word(found) for found in self._versions(title)} == {True, False}

    def is_numbered_as_tags(self, title: str) -> bool:
        return any(map(self._follows_tag_word, self._versions(title)))

    def _follows_tag_word(self, version: re.Match[str]) -> bool:
        return bool(self._tag_word and self._tag_word.search(version.string[: version.start()]))

    def is_pending_with_remark(self, title: str) -> bool:
        """Return whether a title's only numbers are in a remark, as in "Next - needs CUDA 12.0"."""
        return bool(self._numbers(title)) and not self._versions(title)

    def _versions(self, title: str) -> list[re.Match[str]]:
        numbers = self._numbers(title)
        return [] if numbers and _opens_a_remark(title[: numbers[0].start()]) else numbers

    def _numbers(self, title: str) -> list[re.Match[str]]:
        return [found] if (found := self._in_form_of_tags(title)) else _dotted_versions(title)

    def _in_form_of_tags(self, title: str) -> re.Match[str] | None:
        """Find `34` or `2_7_1`. A short number may be a count, so it needs a tag, or a title to itself."""
        if not (self._as_tags and self._as_tags.search(title)):
            return None
        visible = _LINK_TARGET.sub(_blanks, title)
        if (day := find_date(visible)) and not self._as_tags.fullmatch(day[0]):
            visible = visible.replace(day[0], _blanks(day))
        found = self._as_tags.search(visible)
        if found is None or VERSION.search(visible, 0, found.start()):
            return None
        is_sure = len(found[0]) > _LONGEST_COUNT or self._is_at_a_tag(found[0])
        return found if is_sure or is_bare(self._with_dots(found), may_have_name=True) else None

    def _is_at_a_tag(self, number: str) -> bool:
        """Return whether it is a tag's version, or the whole number before or after one."""
        near = [str(abs(int(number) + step)) for step in (-1, 0, 1)] if number.isdigit() else [number]
        return not self.tags.versions.isdisjoint(map(parse_version, near))

    def _with_dots(self, found: re.Match[str]) -> str:
        before = re.sub(rf"\b{re.escape(self.tags.prefix)}\Z", "", found.string[: found.start()])
        return f"{before}1.0{found.string[found.end() :]}"


def _pattern_like(tags: Tags) -> re.Pattern[str] | None:
    """Return the pattern of versions that are spelt as the tags are, unless that is with dots."""
    if tags.separator == ".":
        return None
    width = len(re.split(r"\D", tags.number)[0])
    first = rf"\d{{{max(width - 1, 1)},{width + 1}}}"
    rest = rf"(?:{tags.separator}\d{{1,9}})+" if tags.separator else ""
    start = "|".join(f"(?<={re.escape(each)})" for each in ("v", "V", tags.prefix) if each)
    return re.compile(rf"(?:(?<![\w.\#])|{start}){first}{rest}(?![.-]?\w)", re.ASCII)


def _opens_a_remark(before: str) -> bool:
    """Return whether the version after this text is a remark's, as in "Unreleased (needs CUDA 12.0)".

    A library's name may stand before its version, as in "(Unreleased) rocBLAS 4.3.0".
    """
    title, bracket, remark = before.replace("（", "(").rpartition("(")
    if bracket and not re.search("[)）]", remark) and (UNRELEASED.search(title) or is_pending_title(title)):
        return not is_bare(remark)
    mark, separator = UNRELEASED.search(before), re.search(r"[:,–—]| - ", before)
    if mark is None and separator and is_pending_title(before[: separator.start()]):
        mark = separator
    return mark is not None and not is_bare(before[mark.end() :].lstrip(" )]*:,–—-") + "1.0", True)


def _dotted_versions(title: str) -> list[re.Match[str]]:
    if not re.search(r"\d\.\d", title):
        return []
    visible = _without_range_start(_LINK_TARGET.sub(_blanks, title))
    if debian := DEBIAN.fullmatch(title):  # the package's name and revision have numbers too
        visible = " " * debian.start("upstream") + debian["upstream"]
    if day := find_date(visible):
        undated = visible.replace(day[0], _blanks(day))
        is_calendar_version = re.fullmatch(r"[\d.]+", day[0]) and not VERSION.search(undated)
        visible = visible if is_calendar_version else undated
    return [found for found in VERSION.finditer(visible) if not re.search(r"\.[xyz]$", found[0])]


def _blanks(found: re.Match[str]) -> str:
    """Return the spaces that hide a match, and keep the offsets of what follows it."""
    return " " * len(found[0])


def _is_after_since(version: re.Match[str]) -> bool:
    return bool(_SINCE.search(version.string[: version.start()]))


def _without_range_start(title: str) -> str:
    """Blank out "from 1.1 to", so that "Changes from 1.1 to 1.2" is read as 1.2."""
    found = _RANGE_START.search(title)
    if found is None or (found["link"].lower() == "and" and not found[0].lower().startswith("between")):
        return title
    return title.replace(found[0], _blanks(found), 1)


def is_pending_title(title: str, released: str = "") -> bool:
    """Return whether it holds a word such as "master" or "X.Y.Z", and nothing else of substance.

    The words that it shares with the start of a `released` title are of no substance.
    """
    shared = takewhile(lambda pair: pair[0] == pair[1], zip(title.split(), released.split(), strict=False))
    if (count := len(list(shared))) and is_pending_title(" ".join(title.split()[count:])):
        return True
    rest, count = pattern("pending_title").subn(" ", _LIBRARY_NAME.sub(" ", title))
    return count > 0 and len(title) < _LONGEST and is_bare(pattern("beside_pending_title").sub(" ", rest))


def version_in_name(path: str) -> re.Match[str] | None:
    """Find the version in the name of a file such as `relnotes/v1.2.0.rst` or `NEWS-1_2`."""
    return _VERSION_IN_NAME.search(path, path.rfind("/") + 1)


def is_bare(title: str, may_have_name: bool = False) -> bool:
    """Return whether it holds a version, a date and words such as "release", and nothing else."""
    if DEBIAN.fullmatch(title) or _RPM.fullmatch(title):
        return True
    rest = _without_range_start(_LINK_TARGET.sub(" ", title))
    if day := find_date(rest):
        rest = rest.replace(day[0], " ")
    if may_have_name:
        rest = _LIBRARY_NAME.sub(" ", rest)
    return not _AROUND_A_VERSION.sub("", NO_DATE_YET.sub(" ", VERSION.sub(" ", rest, count=1)))
