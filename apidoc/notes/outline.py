"""This module finds the release sections of a notes file."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from packaging.version import Version

from apidoc.notes.dates import find_date
from apidoc.notes.layout import BULLET, Heading, NotesLayout
from apidoc.notes.titles import NO_DATE_YET, UNRELEASED, TitleReader, is_bare
from apidoc.notes.words import has
from apidoc.render.escaping import FileMarkup


@dataclass(frozen=True)
class Section:
    """This is the part of a notes file below the heading of one release."""

    heading: Heading
    version: Version | None
    """None for "Unreleased"."""
    end: int

    @property
    def is_pending(self) -> bool:
        """Its title says that it is not out yet: "Unreleased", "2.0.0 (TBD)" or "2.0.0-dev"."""
        return not self.version or self.version.is_devrelease or bool(NO_DATE_YET.search(self.heading.title))


class Outline(NotesLayout):
    """This is the division of a notes file into sections."""

    def __init__(self, text: str, markup: FileMarkup, tag_prefix: str = "") -> None:
        super().__init__(text, markup)
        self.titles = TitleReader(tag_prefix)

    @cached_property
    def sections(self) -> list[Section]:
        versions = self._versions(self._release_headings())
        sections = []
        current: Heading | None = None
        for heading in sorted({*self.headings.values(), *versions}, key=lambda heading: heading.line):
            if current and (heading in versions or _ends(current, heading)):
                sections.append(Section(current, versions[current], heading.start))
                current = None
            if heading in versions:
                current = heading
        return [*sections, Section(current, versions[current], len(self.lines))] if current else sections

    def _versions(self, headings: list[Heading]) -> dict[Heading, Version | None]:
        versions = {heading: self.titles.version(heading.title) for heading in headings}
        if any(self.titles.has_two_numberings(heading.title) for heading in headings):
            # Above "rocBLAS 4.2.0 for ROCm 6.2", "(Unreleased) rocBLAS 4.3.0" is not the tag rocm-4.3.0.
            for heading in headings:
                if UNRELEASED.search(heading.title) and not self.titles.is_numbered_as_tags(heading.title):
                    versions[heading] = None
        return versions

    def _release_headings(self) -> list[Heading]:
        """Return those with markup, unless most releases begin with a plain line or a bullet."""
        marked, unmarked = self._marked_releases(), self._unmarked_releases()
        plain = [heading for heading in unmarked if heading.form == "plain"]
        bullets = [heading for heading in unmarked if heading.form == "bullet"]
        if len(plain) > len(marked) or not marked:
            return marked + (bullets if len(bullets) > len(plain) else plain)
        is_only_the_title = len(marked) == 1 and not is_bare(marked[0].title)
        return bullets if is_only_the_title and len(bullets) > 1 else marked

    def _marked_releases(self) -> list[Heading]:
        """Deeper down, "CUDA 12.0 support" is no release; but `# 1.1.0` and `## 1.1.1` both are."""
        named = [heading for heading in self.headings.values() if self.titles.names_a_release(heading.title)]
        bare = {heading for heading in named if is_bare(heading.title)}
        levels = Counter(sorted(heading.level for heading in bare or named))
        usual = levels.most_common(1)[0][0] if levels else 0
        return [heading for heading in named if heading.level == usual or heading in bare]

    def _unmarked_releases(self) -> list[Heading]:
        """Versions on adjacent lines are a table or a list of contents."""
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
        if not line or line.startswith(("  ", "\t", "|")) or index in self.headings:
            return None
        bullet = BULLET.match(line)
        title = line[bullet.end() :] if bullet else line.strip()
        if index in self.literal_lines or not self.titles.names_a_release(title):
            return None
        if bullet:
            return Heading(index, title, "bullet", bullet[2]) if is_bare(title) else None
        stands_apart, is_dated = index == 0 or not self.lines[index - 1], bool(find_date(title))
        has_a_motto = stands_apart and is_dated and re.match(r"[vV]\d|(?:Version|Release) \d", title)
        may_have_name = is_dated or (stands_apart and title[-1] not in ".,")
        return Heading(index, title, "plain", "") if has_a_motto or is_bare(title, may_have_name) else None


def _ends(release: Heading, heading: Heading) -> bool:
    """People write `## Added` under `## 1.2.0`. Only a release ends the section of an unmarked heading."""
    if heading.level == release.level:
        return not has("part_of_a_release", heading.title)
    return heading.level < release.level
