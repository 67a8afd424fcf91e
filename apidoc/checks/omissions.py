"""This module works out which changes a release's notes leave out, and how much each omission matters."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from apidoc.changes.features import Family, Feature
from apidoc.checks.importance import Importance
from apidoc.model.changes import Change
from apidoc.model.findings import Severity
from apidoc.notes.descriptions import Prose
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.items import Item
from apidoc.notes.prose import Sentence, tells_of, terms_of
from apidoc.notes.standard import Standard, find_standard, usually_names_additions
from apidoc.notes.sweeps import Sweeps
from apidoc.notes.words import has
from apidoc.release.release import Release

Reason = Literal["absent", "minor", "left out", "only named", "described", "stale"]
"""Nothing tells of it, or nothing need; its siblings are listed; its feature is named where functions are
listed; a sentence may cover it; or only an entry from before the pull request names it."""

_FEW_LEFT_OUT = 2
_MOST_FUNCTIONS_LISTED = 8
"""Even a project that lists functions announces a larger feature by its name."""


@dataclass(frozen=True)
class Omission:
    """This is a change that the notes do not name."""

    change: Change
    feature: Feature
    reason: Reason
    item: Item | None = None
    """This is the entry that the reason refers to."""
    is_minor: bool = False

    @property
    def severity(self) -> Severity:
        return "warning" if self.reason in ("minor", "described") else "error"

    @property
    def needs_entry(self) -> bool:
        return self.reason != "described"


class NotesAudit:
    """This holds one release's features against one notes file."""

    def __init__(self, release: Release, notes: ReleaseNotes) -> None:
        self._release, self._notes, self._vocabulary = release, notes, release.vocabulary
        self._importance = Importance(release, notes)

    @cached_property
    def omissions(self) -> list[Omission]:
        found = [omission for feature in self._release.features for omission in self._of(feature)]
        reported = {id(omission.change) for omission in found if omission.severity == "error"}
        stale = {
            id(omission.change): omission for omission in self._stale() if id(omission.change) not in reported
        }
        return [omission for omission in found if id(omission.change) not in stale] + list(stale.values())

    @cached_property
    def standard(self) -> Standard:
        new = [f for f in self._release.features if f.verb == "added" and len(_routines(f)) > 1]
        listed = {feature for feature in new if sum(map(self._is_listed, _routines(feature))) > 1}
        named = [feature for feature in new if feature not in listed and self._prose.naming(feature)]
        return find_standard(self._notes, self._vocabulary, len(listed), len(named))

    @cached_property
    def _prose(self) -> Prose:
        return Prose(self._notes, self._vocabulary)

    @cached_property
    def _mentions(self) -> dict[str, list[Item]]:
        mentions = defaultdict(list)
        for item in self._notes.items:
            for name in self._vocabulary.mentioned(item, self._notes.file.settings.lists == "groups"):
                mentions[name].append(item)
        return dict(mentions)

    def _entries_for(self, family: Family) -> list[Item]:
        """Any mention covers the variants. That of an old one must say that there is something new."""
        change, variants = family.changes[0], self._vocabulary.variants
        names = {each.name for each in family.changes}
        if change.symbol.parent and (change.kind == "enumerator" or not change.breaking):
            names.add(change.symbol.parent)
        entries = [item for name in sorted(names) for item in self._mentions.get(name, ())]
        if entries or change.change == "removed":
            return entries
        marks = set.intersection(*(variants.marks(each.name) for each in family.changes))
        return [
            item
            for name in variants.of(change.name)
            for item in self._mentions.get(name, ())
            if tells_of(item, change.change) or (marks and marks <= terms_of(item.text))
        ]

    def _is_listed(self, family: Family) -> bool:
        in_full = (self._vocabulary.in_full(item) for item in self._entries_for(family))
        return any(change.name in names for names in in_full for change in family.changes)

    def _of(self, feature: Feature) -> Iterator[Omission]:
        missing = [family for family in feature.families if not self._entries_for(family)]
        if not missing:
            return
        verdict = (
            self._verdict_on_addition(feature, missing) if feature.verb == "added" else self._verdict(feature)
        )
        for family in missing if verdict else ():
            assert verdict is not None
            for change in family.changes:
                reason, item = verdict
                if sweep := self._sweep(change, reason):
                    reason, item = "described", sweep.item
                is_minor = self._importance.is_minor(change)
                if is_minor and reason != "described":
                    reason, item = "minor", None
                yield Omission(change, feature, reason, item, is_minor)

    def _verdict(self, feature: Feature) -> tuple[Reason, Item | None]:
        """A feature's name does not announce a break, though a sentence on that break may describe it."""
        entries = [item for family in feature.families for item in self._entries_for(family)]
        listed = [family for family in feature.families if self._is_listed(family)]
        if (
            listed
            and feature.verb != "changed"
            and not any(has("only_examples", item.text) for item in entries)
        ):
            return "left out", entries[0]
        sentence = self._prose.describing(feature)
        told = next((item for item in entries if tells_of(item, feature.verb) and not listed), None)
        return ("described", sentence.item if sentence else told) if sentence or told else ("absent", None)

    def _verdict_on_addition(
        self, feature: Feature, missing: list[Family]
    ) -> tuple[Reason, Item | None] | None:
        """Return None if the feature is announced in a way that covers its functions."""
        setting, routines = self._notes.file.settings.lists, _routines(feature)
        entries = [item for family in routines or feature.families for item in self._entries_for(family)]
        if setting in ("functions", "groups"):
            return ("left out", entries[0]) if entries else ("absent", None)
        if not entries and (sibling := self._listed_sibling(feature)):
            return "left out", sibling
        naming = self._prose.naming(feature)
        if not (entries or naming):
            sentence = self._prose.describing(feature, loosely=not self._names_additions)
            return ("described", sentence.item) if sentence else ("absent", None)
        item = entries[0] if entries else naming.item if naming else None
        if (
            setting == "features"
            or set(routines).isdisjoint(missing)
            or any(has("only_examples", each.text) for each in entries)
        ):
            return None
        listed = [family for family in routines if self._is_listed(family)]
        if self.standard == "functions":
            is_large = len(routines) > _MOST_FUNCTIONS_LISTED and len(listed) * 2 < len(routines)
            if (
                is_large
                or len(routines) == 1
                or not (entries or self._prose.naming(feature, prominently=True))
            ):
                return "described", item
            return "left out" if listed else "only named", item
        has_peers = len(listed) > 1 or not (naming or all(family.is_helper for family in missing))
        return ("left out", item) if has_peers and len(listed) * 2 >= len(routines) else None

    def _listed_sibling(self, feature: Feature) -> Item | None:
        """Where nearly all new functions are named, one such as `k_thread_detach` is missed by its name."""
        listed, others = self._new_routines
        if len(_routines(feature)) != 1 or len(others) * 2 > len(listed):
            return None
        start = feature.families[0].topic[0]
        return next((self._entries_for(family)[0] for family in listed if family.topic[0] == start), None)

    @cached_property
    def _new_routines(self) -> tuple[list[Family], list[Family]]:
        """These are the new routines that the notes name in full, and the others."""
        new = [family for f in self._release.features if f.verb == "added" for family in _routines(f)]
        return [f for f in new if self._is_listed(f)], [f for f in new if not self._is_listed(f)]

    @cached_property
    def _names_additions(self) -> bool:
        """Say whether these notes name most new functions, so that a loose description is of none."""
        listed, others = self._new_routines
        if len(listed) > 1 and len(listed) >= len(others):
            return True
        return len(others) <= _FEW_LEFT_OUT + len(listed) and usually_names_additions(
            self._notes, self._vocabulary
        )

    @cached_property
    def _sweeps(self) -> Sweeps:
        return Sweeps(self._prose, self._vocabulary)

    def _sweep(self, change: Change, reason: Reason) -> Sentence | None:
        sweeps, is_addition = self._sweeps, change.change == "added"
        if reason == "described" or (
            is_addition and self._notes.file.settings.lists in ("functions", "groups")
        ):
            return None
        if sentence := sweeps.by_example(change) or sweeps.of_breaks(change):
            return sentence
        if is_addition and (reason != "absent" or self._names_additions):
            return None
        is_one_of_many = self._unmentioned_by_verb[change.change] > 1 or change.change == "changed"
        sentence = sweeps.by_verb.get(change.change) or (sweeps.of_unnamed_additions if is_addition else None)
        return sentence if is_one_of_many else None

    @cached_property
    def _unmentioned_by_verb(self) -> Counter[str]:
        changes = (change for feature in self._release.features for change in feature.changes)
        return Counter(change.change for change in changes if change.name not in self._mentions)

    def _stale(self) -> Iterator[Omission]:
        """An earlier "`k_run` no longer leaks" does not announce that this pull request breaks it."""
        if (base := self._release.merge_base) is None:
            return
        known = {(change.id, change.change, change.details) for change in base.changes}
        earlier = {
            item.text for notes in base.notes if notes.path == self._notes.path for item in notes.items
        }
        # Under a wrong verb, it is for wrong-in-notes.
        claims = {claim.item for claim in self._notes.claims if claim.verb not in (None, "changed")}
        for feature in self._release.features:
            for family in feature.families:
                entries = self._entries_for(family)
                if feature.verb == "removed" and any(
                    item in claims or tells_of(item, "removed") for item in entries
                ):
                    continue
                if entries and all(item.text in earlier for item in entries):
                    for change in family.changes:
                        is_new = (change.id, change.change, change.details) not in known
                        if change.breaking and is_new and not self._importance.is_minor(change):
                            yield Omission(change, feature, "stale", entries[0])


def _routines(feature: Feature) -> list[Family]:
    """These are its C functions. Its constants and C++ wrappers are never expected in a list."""
    return [f for f in feature.families if f.changes[0].kind == "function" and f.changes[0].language == "c"]


audit = lru_cache(maxsize=2)(NotesAudit)
"""The rules on omissions and on misspellings share one audit."""


def omissions(release: Release, notes: ReleaseNotes) -> list[Omission]:
    return audit(release, notes).omissions if release.previous else []
