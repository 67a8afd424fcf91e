"""This module finds an entry that stands under another release than the one that made the change."""

from functools import cached_property
from typing import NamedTuple

from packaging.version import Version

from apidoc.model.changes import Change
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.items import Item
from apidoc.notes.prose import tells_of
from apidoc.notes.vocabulary import Vocabulary

_NEIGHBOURS = 6


class Misplaced(NamedTuple):
    """This is an entry of another release, with that release's title."""

    item: Item
    title: str
    is_earlier: bool


class OtherSections:
    """This looks up changes in the sections that come just before and after a release's own."""

    def __init__(self, notes: ReleaseNotes, vocabulary: Vocabulary) -> None:
        self._notes, self._vocabulary = notes, vocabulary

    def entry_for(self, change: Change) -> Misplaced | None:
        reader = self._notes.file.reader
        for entry in self._entries.get(change.name, ()):
            claims = reader.claims(entry.item)
            meant = {
                name
                for c in claims
                if c.verb == change.change
                for name in self._vocabulary.meanings(c.name, True)
            }
            is_notice = (
                change.change == "deprecated" and entry.is_earlier and tells_of(entry.item, "deprecated")
            )
            is_too_early = (
                change.change == "added"
                and entry.is_earlier
                and change.name in self._vocabulary.in_full(entry.item)
            )
            if (
                is_notice
                or (is_too_early and not reader.is_planned(entry.item))
                or (change.name in meant and change.change != "changed")
            ):
                return entry
        return None

    def all_come_after(self, version: Version) -> bool:
        return self._oldest is not None and self._oldest > version

    @cached_property
    def _oldest(self) -> Version | None:
        return min(
            (section.version for _, section in self._notes.other_sections() if section.version), default=None
        )

    @cached_property
    def _entries(self) -> dict[str, list[Misplaced]]:
        earlier = self._notes.earlier_sections()
        known = set(earlier)
        later = [each for each in self._notes.other_sections() if each not in known]
        later.sort(key=lambda each: (each[1].version is None, each[1].version or Version("0")))
        entries: dict[str, list[Misplaced]] = {}
        for sections, is_earlier in ((later, False), (earlier, True)):
            for file, section in sections[:_NEIGHBOURS]:
                title = str(section.own_version or section.version or f'"{section.heading.title}"')
                for item in file.items(section):
                    for name in self._vocabulary.mentioned(item):
                        entries.setdefault(name, []).append(Misplaced(item, title, is_earlier))
        return entries
