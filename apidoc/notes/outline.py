"""Finds the release sections of a notes file.

1. The titles of releases are the headings that name a version, at the level where the tags' versions stand.
   Plain lines, bullets or a recurring form of the file's own count where most releases have such.
2. Each title gets its version, and a title such as "master" above the first one stands for "Unreleased".
3. A section runs from its title to the next release, or to a higher heading.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

from packaging.version import Version

from apidoc.notes.dates import find_date
from apidoc.notes.layout import BULLET, Heading, NotesLayout, indent_of, untitled
from apidoc.notes.recurring import recurring_titles
from apidoc.notes.tags import Tags
from apidoc.notes.titles import NO_DATE_YET, UNRELEASED, TitleReader, is_pending_title
from apidoc.notes.words import has
from apidoc.render.escaping import FileMarkup


@dataclass(frozen=True)
class Section:
    """The part of a notes file below the heading of one release."""

    heading: Heading
    version: Version | None
    """None for "Unreleased"."""
    end: int
    own_version: Version | None = None
    """The library's own number, where `version` and the tags carry a platform's."""

    @property
    def is_pending(self) -> bool:
        """Whether its title says that it is not out yet: "Unreleased", "2.0.0 (TBD)" or "2.0.0-dev"."""
        return not self.version or self.version.is_devrelease or bool(NO_DATE_YET.search(self.heading.title))


class Outline(NotesLayout):
    """The division of a notes file into sections."""

    def __init__(
        self,
        text: str,
        markup: FileMarkup,
        tags: Tags,
        only_release: Version | None = None,
        is_asciidoc: bool = False,
    ) -> None:
        """Read the text. `only_release` is the version in the name of a file that describes one release."""
        super().__init__(text, markup, is_asciidoc)
        self.titles = TitleReader(tags)
        self._only_release = only_release

    @cached_property
    def sections(self) -> list[Section]:
        sections, only = self._titled_sections(), self._only_release
        if only is None or not any(self.lines):
            return sections
        own = [s for s in sections if s.version and s.version.release[: len(only.release)] == only.release]
        if len(own) > 1:
            return sections  # NEWS-1.2 has 1.2.0 and 1.2.1
        first = own[0].heading if own else next(iter(self.headings.values()), None)
        is_title = first is not None and (own or not any(self.lines[: first.start]))
        heading = first if first and is_title else untitled()
        return [Section(heading, own[0].version if own else only, len(self.lines))]

    def renumber(self, as_tags: Mapping[Version, Version | None]) -> None:
        """Assign the versions of their tags to the sections titled only with the library's own number."""
        numbers = [self.lone_number(section) for section in self.sections]
        self.sections = [
            replace(section, version=as_tags[own], own_version=own) if own and own in as_tags else section
            for section, own in zip(self.sections, numbers, strict=True)
        ]

    def lone_number(self, section: Section) -> Version | None:
        """Return the version in its title, unless the title says that this is the tags' number."""
        title = section.heading.title
        return None if self.titles.is_numbered_as_tags(title) else self.titles.version(title)

    def part_of(self, section: Section) -> Heading | None:
        """Return the title of the part of the file that a section stands in."""
        start = section.heading
        above = (h for h in reversed(self.headings.values()) if h.line < start.line)
        return next((h for h in above if not start.level or h.level < start.level), None)

    def is_among_fixes(self, section: Section) -> bool:
        """Return whether it stands in a part of the file with a title such as "Fixed issues"."""
        part = self.part_of(section)
        return part is not None and (has("other_topic", part.title) or has("heading_of_plans", part.title))

    def _titled_sections(self) -> list[Section]:
        versions = self._versions(self._release_headings())
        last = max(versions, key=lambda heading: heading.line, default=None)
        sections = []
        current: Heading | None = None
        end_of_file = Heading(len(self.lines), "", "plain", "", level=-1)
        for heading in sorted({*self.headings.values(), *versions, end_of_file}, key=lambda each: each.line):
            if current and (heading in versions or _ends(current, heading, is_last=current == last)):
                own_version = self.titles.own_version(current.title)
                sections.append(Section(current, versions[current], heading.start, own_version))
                current = None
            if heading in versions:
                current = heading
        return sections

    def _versions(self, headings: list[Heading]) -> dict[Heading, Version | None]:
        headings = sorted(headings, key=lambda heading: heading.line)
        versions = {heading: self.titles.version(heading.title) for heading in headings}
        numbered = [heading for heading in headings if versions[heading]]
        named = sorted(filter(None, versions.values()))
        if len(numbered) > 2 and versions[numbered[0]] == named[-1]:
            # The newest comes first, so a title far below that says "unreleased" is about the past.
            headings = [
                heading for heading in headings if versions[heading] or heading.line < numbered[1].line
            ]
            versions = {heading: versions[heading] for heading in headings}
        since = {h: before for h in headings if (before := self.titles.release_before(h.title))}
        named = sorted([*named, *since.values()])
        following = [*named, None]
        for heading, before in since.items():
            if versions[heading] == before:  # "Changes since 1.1" is the next release that the file names
                versions[heading] = following[bisect_right(named, before)]
        has_no_pending = headings and None not in versions.values()
        if has_no_pending and (pending := self._pending_above(headings[0])):
            versions[pending] = None
        if any(self.titles.has_two_numberings(heading.title) for heading in headings):
            # Above "rocBLAS 4.2.0 for ROCm 6.2", "(Unreleased) rocBLAS 4.3.0" is not the tag rocm-4.3.0.
            for heading in headings:
                if UNRELEASED.search(heading.title) and not self.titles.is_numbered_as_tags(heading.title):
                    versions[heading] = None
        return versions

    def _pending_above(self, first: Heading) -> Heading | None:
        """Find a title such as "master" above the first release, and in the same form."""
        if first.level:
            alike = [heading for heading in self.headings.values() if heading.level == first.level]
        else:
            lines = enumerate(self.lines[: first.line])
            alike = [
                replace(first, line=i, title=line.lstrip("*+- ")) for i, line in lines if indent_of(line) == 0
            ]
        above = [heading for heading in alike if heading.line < first.line]
        for heading in above:
            if is_pending_title(heading.title, first.title) or self.titles.is_pending_with_remark(
                heading.title
            ):
                return heading
        # Under any other title, it shows by having the parts that a release has, such as "Added".
        return above[-1] if above and self._parts(above[-1]) & self._parts(first) else None

    def _parts(self, heading: Heading) -> set[str]:
        """Return the titles below it that have an entry, as those of a template have none."""
        below = (each for each in self.headings.values() if each.line > heading.line)
        parts = takewhile(lambda each: 0 < heading.level < each.level, below)
        return {part.title for part in parts if BULLET.match(next(filter(None, self.lines[part.end :]), ""))}

    def _release_headings(self) -> list[Heading]:
        """Return the titles of the usual forms, unless the file has a form of its own for most releases."""
        usual = self._usual_headings()
        own = recurring_titles(self, self.titles, at_least=2 * len(usual))
        lines = {heading.line for heading in own}
        return own + [heading for heading in usual if heading.line not in lines]

    def _usual_headings(self) -> list[Heading]:
        """Return the releases' titles with markup, unless most begin with a plain line or a bullet."""
        marked, unmarked = self._marked_releases(), self._unmarked_releases()
        plain = [heading for heading in unmarked if heading.form == "plain"]
        bullets = [heading for heading in unmarked if heading.form == "bullet"]
        if len(plain) > len(marked) or not marked:
            return marked + (bullets if len(bullets) > len(plain) else plain)
        is_only_the_title = len(marked) == 1 and not self.titles.is_bare(marked[0].title)
        return bullets if is_only_the_title and len(bullets) > 1 else marked

    def _marked_releases(self) -> list[Heading]:
        """Return the headings at the level where the tags' versions stand, and releases at other levels.

        Deeper down, "CUDA 12.0 support" is no release; but `# 1.1.0` and `## 1.1.1` both are.
        """
        named = [heading for heading in self.headings.values() if self.titles.names_a_release(heading.title)]
        bare = {heading for heading in named if self.titles.is_bare(heading.title)}
        tagged = self._first_with_each_tag(sorted(named, key=lambda h: (h not in bare, h.level)))
        levels = Counter(sorted(heading.level for heading in tagged or bare or named))
        usual = levels.most_common(1)[0][0] if levels else 0
        sure = [heading for heading in named if heading.level == usual or heading in bare]
        asides = self._asides([heading for heading in sure if heading not in tagged], tagged)
        sure = [heading for heading in sure if heading not in asides]
        return sure + [heading for heading in tagged.difference(sure) if self._is_in_order(heading, sure)]

    def _asides(self, doubtful: list[Heading], tagged: set[Heading]) -> set[Heading]:
        """Find titles such as "Porting from 1.0": between two releases, out of order, and unlike any."""
        releases = sorted(tagged, key=lambda heading: heading.line)
        forms = {self.titles.form(heading.title) for heading in releases} if doubtful else set()
        return {
            heading
            for heading in doubtful
            if releases
            and releases[0].line < heading.line < releases[-1].line
            and not (UNRELEASED.search(heading.title) or self.titles.is_bare(heading.title, True))
            and not self.titles.has_two_numberings(heading.title)
            and self.titles.form(heading.title) not in forms
            and not self._is_in_order(heading, releases)
        }

    def _first_with_each_tag(self, headings: list[Heading]) -> set[Heading]:
        first = {self.titles.version(heading.title): heading for heading in reversed(headings)}
        return {heading for version, heading in first.items() if version in self.titles.tags.versions}

    def _is_in_order(self, heading: Heading, releases: list[Heading]) -> bool:
        """Return whether its version lies between those of the releases above and below it."""
        place = bisect_right(releases, heading.line, key=lambda release: release.line)
        around = [*releases[:place][-1:], heading, *releases[place : place + 1]]
        versions = [version for each in around if (version := self.titles.version(each.title))]
        is_between = len(set(versions)) == 3 and sorted(versions)[1] == versions[1]
        return is_between and not self.titles.release_before(heading.title)

    def _unmarked_releases(self) -> list[Heading]:
        """Return the plain lines and bullets that title a release.

        Versions on adjacent lines are left out, as they are a table or a list of contents.
        """
        found = {index: heading for index in range(len(self.lines)) if (heading := self._unmarked_at(index))}
        numbered = {index for index, heading in found.items() if not UNRELEASED.search(heading.title)}
        return [
            heading
            for index, heading in found.items()
            if index not in numbered
            or (index + 1 not in numbered and (index - 1 not in numbered or self._has_text_below(index)))
        ]

    def _has_text_below(self, index: int) -> bool:
        return any(re.search(r"\w", line) for line in self.lines[index + 1 : index + 2])

    def _unmarked_at(self, index: int) -> Heading | None:
        line = self.lines[index]
        if not line or index in self.headings or line.startswith(("  ", "\t", "|")):
            return None
        bullet = BULLET.match(line)
        title = line[bullet.end() :] if bullet else line.strip()
        if index in self.literal_lines or not self.titles.names_a_release(title):
            return None
        if bullet:
            return Heading(index, title, "bullet", bullet[2]) if self.titles.is_bare(title) else None
        stands_apart, is_dated = index == 0 or not self.lines[index - 1], bool(find_date(title))
        has_a_motto = (
            stands_apart
            and is_dated
            and re.match(r"[vV]\d|(?:Version|Release|(?:New|Changes) in) v?\d", title)
        )
        may_have_name = is_dated or (stands_apart and title[-1] not in ".,")
        return (
            Heading(index, title, "plain", "")
            if has_a_motto or self.titles.is_bare(title, may_have_name)
            else None
        )


def _ends(release: Heading, heading: Heading, is_last: bool) -> bool:
    """Return whether a heading ends a release's section: a higher one, or other matter after the last."""
    if heading.level == release.level:
        return is_last and not has("part_of_a_release", heading.title)
    return heading.level < release.level
