"""This module finds the entries that mention each family of changes."""

from collections import defaultdict
from functools import cache

from apidoc.changes.features import Family, Feature
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.items import Item
from apidoc.notes.prose import tells_of, terms_of
from apidoc.notes.vocabulary import Vocabulary


class Mentions:
    """This indexes a release's entries by the symbols that they mention."""

    def __init__(self, notes: ReleaseNotes, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._in_full = cache(vocabulary.in_full)
        self.by_name: dict[str, list[Item]] = defaultdict(list)
        for item in notes.items:
            for name in vocabulary.mentioned(item, notes.file.settings.lists == "groups"):
                self.by_name[name].append(item)

    def of(self, family: Family) -> list[Item]:
        """Any mention covers the variants. That of an old one must say that there is something new."""
        change, variants = family.changes[0], self._vocabulary.variants
        names = [each.name for each in family.changes]
        if change.symbol.parent and (change.kind == "enumerator" or not change.breaking):
            names.append(change.symbol.parent)
        entries = [item for name in names for item in self.by_name.get(name, ())]
        if entries or change.change == "removed":
            return entries
        marks = set.intersection(*(variants.marks(each.name) for each in family.changes))
        return [
            item
            for name in variants.of(change.name)
            for item in self.by_name.get(name, ())
            if tells_of(item, change.change) or (marks and marks <= terms_of(item.text))
        ]

    def of_feature(self, feature: Feature) -> list[Item]:
        return [item for family in feature.families for item in self.of(family)]

    def lists(self, family: Family) -> bool:
        """Say whether an entry spells out the whole name of one of its variants."""
        return any(
            change.name in self._in_full(item) for item in self.of(family) for change in family.changes
        )
