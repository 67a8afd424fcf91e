"""This module judges whether the notes announce a new feature, by the standard that they set themselves."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from apidoc.changes.features import Family, Feature
from apidoc.notes.descriptions import Prose
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.items import Item
from apidoc.notes.mentions import Mentions
from apidoc.notes.standard import Standard, bare_text, find_standard, usually_names_additions
from apidoc.notes.words import has
from apidoc.release.release import Release

Reason = Literal["absent", "minor", "left out", "only named", "described", "stale"]
"""Nothing tells of it, or nothing need; its siblings are listed; its feature is named where functions are
listed; a sentence may cover it; or only an entry from before the pull request does."""

_FEW_LEFT_OUT = 2
_MOST_FUNCTIONS_LISTED = 8
"""Even a project that lists functions announces a larger feature by its name."""


class Gap(NamedTuple):
    """This says in which way the notes fall short, and at which entry."""

    reason: Reason
    item: Item | None = None


class NewFeatures:
    """This holds a release's new features against one notes file."""

    def __init__(self, release: Release, notes: ReleaseNotes, mentions: Mentions, prose: Prose) -> None:
        self._notes, self._vocabulary, self._mentions, self._prose = (
            notes,
            release.vocabulary,
            mentions,
            prose,
        )
        self._features = [feature for feature in release.features if feature.verb == "added"]
        self.is_strict = notes.file.settings.lists in ("functions", "groups")

    def gap(self, feature: Feature, missing: Sequence[Family]) -> Gap | None:
        """Return None if the feature is announced in a way that covers the families that are not named."""
        routines = _routines(feature)
        entries = [item for family in routines or feature.families for item in self._mentions.of(family)]
        if entries and set(routines).isdisjoint(missing):
            return None
        if self.is_strict:
            return Gap("left out", entries[0]) if entries else Gap("absent")
        return self._of_mentioned(feature, missing, entries) if entries else self._of_unmentioned(feature)

    def _of_unmentioned(self, feature: Feature) -> Gap | None:
        routines = _routines(feature)
        if len(routines) == 1 and (sibling := self._listed_sibling(routines[0])):
            return Gap("left out", sibling)
        naming = self._prose.naming(feature)
        if naming is None:
            sentence = self._prose.describing(feature, loosely=not self.are_named)
            return Gap("described", sentence.item) if sentence else Gap("absent")
        if not routines or self.standard == "features":
            return None
        could_be_listed = 1 < len(routines) <= _MOST_FUNCTIONS_LISTED
        is_bare_name = could_be_listed and self._prose.naming(feature, prominently=True)
        return Gap("only named" if is_bare_name else "described", naming.item)

    def _of_mentioned(self, feature: Feature, missing: Sequence[Family], entries: list[Item]) -> Gap | None:
        if self._notes.file.settings.lists == "features" or any(
            has("only_examples", e.text) for e in entries
        ):
            return None
        routines = _routines(feature)
        listed = sum(map(self._mentions.lists, routines))
        naming = self._prose.naming(feature)
        if naming and naming.item in entries and has("several_symbols", naming.item.text):
            return Gap("described", naming.item)  # "The pool API has functions to ..., `k_pool_get`"
        if all(map(self._reads_a_named_setting, missing)):
            return Gap("described", entries[0]) if self.standard == "functions" else None
        lists_most = listed * 2 >= len(routines)
        if self.standard == "functions":
            if len(routines) > _MOST_FUNCTIONS_LISTED and not lists_most:
                return Gap("described", entries[0])
            return Gap("left out" if listed else "only named", entries[0])
        # One function may stand for its feature, and for its helpers and getters.
        is_implied = (each.is_helper or "get" in each.stem.words for each in missing)
        stands_for_all = listed == 1 and (all(is_implied) or naming)
        return Gap("left out", entries[0]) if lists_most and not stands_for_all else None

    def _reads_a_named_setting(self, family: Family) -> bool:
        setter = re.sub(
            r"(?<![a-z])g(?=et)|G(?=et)", lambda g: "s" if g[0] == "g" else "S", family.changes[0].name
        )
        return setter in self._mentions.by_name

    @cached_property
    def standard(self) -> Standard:
        several = [feature for feature in self._features if len(_routines(feature)) > 1]
        listed = {feature for feature in several if sum(map(self._mentions.lists, _routines(feature))) > 1}
        named = [feature for feature in several if feature not in listed and self._prose.naming(feature)]
        return find_standard(self._notes, self._vocabulary, len(listed), len(named))

    @cached_property
    def must_be_named(self) -> bool:
        """Say whether this section has a list of bare names, which readers take to be complete."""
        return self.is_strict or sum(map(self._is_a_bare_name, self._listed)) > 1

    def _is_a_bare_name(self, routine: Family) -> bool:
        names = {change.name for change in routine.changes}
        return any(bare_text(item) in names for item in self._mentions.of(routine))

    @cached_property
    def are_named(self) -> bool:
        """Say whether these notes name most new functions, so that a loose description is of none."""
        listed, unlisted = len(self._listed), self._unlisted
        if listed > 1 and listed >= unlisted:
            return True
        return unlisted <= listed + _FEW_LEFT_OUT and usually_names_additions(self._notes, self._vocabulary)

    def _listed_sibling(self, routine: Family) -> Item | None:
        """Where nearly all new functions are named, one such as `k_thread_detach` is missed by its name."""
        siblings = self._listed if self._unlisted * 2 <= len(self._listed) else []
        return next(
            (self._mentions.of(each)[0] for each in siblings if each.topic[0] == routine.topic[0]), None
        )

    @cached_property
    def _listed(self) -> list[Family]:
        return [
            family
            for feature in self._features
            for family in _routines(feature)
            if self._mentions.lists(family)
        ]

    @cached_property
    def _unlisted(self) -> int:
        return sum(len(_routines(feature)) for feature in self._features) - len(self._listed)


def _routines(feature: Feature) -> list[Family]:
    """Return its C functions. Its constants and C++ wrappers are never expected in a list."""
    return [f for f in feature.families if f.changes[0].kind == "function" and f.changes[0].language == "c"]
