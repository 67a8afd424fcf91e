"""This module works out which changes a release's notes leave out, and how much each omission matters."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from apidoc.changes.features import Feature
from apidoc.checks.additions import Gap, NewFeatures, Reason
from apidoc.checks.importance import Importance
from apidoc.checks.provenance import Provenance
from apidoc.model.changes import Change
from apidoc.model.findings import Severity
from apidoc.notes.descriptions import Prose
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.items import Item
from apidoc.notes.mentions import Mentions
from apidoc.notes.prose import Sentence, tells_of
from apidoc.notes.sweeps import Sweeps
from apidoc.notes.words import has
from apidoc.release.origins import HeaderCommit
from apidoc.release.release import Release

_A_CROWD = 8


@dataclass(frozen=True, eq=False)
class Omission:
    """This is a change that the notes do not name."""

    change: Change
    feature: Feature
    reason: Reason
    item: Item | None = None
    """This is the entry that the reason refers to."""
    is_minor: bool = False
    is_one_of_many: bool = False
    commit: HeaderCommit | None = None
    """This made it together with other features that nothing tells of."""

    @property
    def severity(self) -> Severity:
        return "warning" if self.reason in ("minor", "described") else "error"

    @property
    def needs_entry(self) -> bool:
        return self.reason != "described"


class NotesAudit:
    """This holds one release's features against one notes file."""

    def __init__(self, release: Release, notes: ReleaseNotes) -> None:
        self._release, self._notes = release, notes
        self._importance = Importance(release, notes)
        self._mentions = Mentions(notes, release.vocabulary)
        self._prose = Prose(notes, release.vocabulary)
        self._sweeps = Sweeps(self._prose, release.vocabulary)
        self._provenance = Provenance(release, notes, self._mentions)
        self.new_features = NewFeatures(release, notes, self._mentions, self._prose)

    @cached_property
    def omissions(self) -> list[Omission]:
        found = {id(each.change): each for each in self.of_the_whole_release()}
        for stale in self._of_the_pull_request():
            known = found.get(id(stale.change))
            if known is None or known.severity == "warning":
                found[id(stale.change)] = stale
        return list(found.values())

    def of_the_whole_release(self) -> list[Omission]:
        """So many features that nothing tells of have one cause, which any fitting sentence may announce."""
        by_feature = list(self._feature_by_feature())
        is_crowd = sum(any(each.reason == "absent" for each in group) for group in by_feature) > _A_CROWD
        found = [omission for group in by_feature for omission in self._with_commits(group)]
        if not is_crowd:
            return self._by_commit(found)
        sentences = {verb: self._sweeps.of_a_crowd(verb) for verb in {each.change.change for each in found}}
        if self.new_features.is_strict:
            sentences["added"] = None
        for index, omission in enumerate(found):
            if omission.reason == "absent":
                sentence = sentences[omission.change.change]
                described = replace(omission, reason="described", item=sentence.item) if sentence else None
                found[index] = described or replace(omission, is_one_of_many=True)
        return found

    def _by_commit(self, found: list[Omission]) -> list[Omission]:
        """What one commit added or removed is one piece of work, whatever its names are."""
        absent = {
            each.feature for each in found if each.reason == "absent" and each.feature.verb != "changed"
        }
        commits = {feature: self._provenance.first_commit(feature.lead) for feature in absent}
        sizes = Counter((commit, feature.verb) for feature, commit in commits.items())
        shared = {feature: commit for feature, commit in commits.items() if sizes[commit, feature.verb] > 1}
        return [
            replace(each, commit=shared[each.feature]) if each.feature in shared else each for each in found
        ]

    def _feature_by_feature(self) -> Iterator[list[Omission]]:
        for feature in self._release.features:
            missing = [family for family in feature.families if not self._mentions.of(family)]
            if not missing:
                continue
            gap = self.new_features.gap(feature, missing) if feature.verb == "added" else self._gap(feature)
            if gap:
                yield [self._omission(c, feature, gap) for family in missing for c in family.changes]

    def _with_commits(self, found: list[Omission]) -> list[Omission]:
        """An entry may announce the work that made a change, in words that its names do not have."""
        errors = [each for each in found if each.severity == "error" and each.reason != "left out"]
        verb = errors[0].change.change if errors else None
        if verb in (None, "deprecated") or (verb == "added" and self.new_features.must_be_named):
            return found
        entry = self._provenance.entry_for(omission.change for omission in errors)

        def judged(omission: Omission) -> Omission:
            if entry:
                return replace(omission, reason="described", item=entry)
            if omission.reason == "absent" and self._provenance.is_housekeeping(omission.change):
                return replace(omission, reason="minor", item=None, is_minor=True)
            return omission

        return [judged(omission) if omission in errors else omission for omission in found]

    def _gap(self, feature: Feature) -> Gap:
        """A feature's name does not announce a break, though a sentence on that break may describe it."""
        entries = self._mentions.of_feature(feature)
        is_listed = any(map(self._mentions.lists, feature.families))
        if is_listed and feature.verb != "changed" and not any(has("only_examples", e.text) for e in entries):
            return Gap("left out", entries[0])
        if sentence := self._prose.describing(feature):
            return Gap("described", sentence.item)
        told = next((item for item in entries if tells_of(item, feature.verb)), None)
        return Gap("described", told) if told and not is_listed else Gap("absent")

    def _omission(self, change: Change, feature: Feature, gap: Gap) -> Omission:
        is_minor = self._importance.is_minor(change)
        if gap.reason != "described" and (sweep := self._sweep(change, gap)):
            gap = Gap("described", sweep.item)
        if gap.reason != "described" and is_minor:
            gap = Gap("minor")
        return Omission(change, feature, gap.reason, gap.item, is_minor)

    def _sweep(self, change: Change, gap: Gap) -> Sentence | None:
        sweeps, verb = self._sweeps, change.change
        if verb == "added" and self.new_features.is_strict:
            return None
        finders = (
            sweeps.by_example,
            sweeps.of_breaks,
            sweeps.of_fields,
            self._prose.of_new_fields,
            sweeps.of_header,
        )
        if sentence := next(filter(None, (find(change) for find in finders)), None):
            return sentence
        if verb != "changed" and self._unmentioned[verb] == 1:
            return None
        if sweeps.of_renaming and min(self._unmentioned["added"], self._unmentioned["removed"]) > _A_CROWD:
            return sweeps.of_renaming
        if verb != "added":
            return sweeps.by_verb.get(verb)
        sentence = sweeps.by_verb.get(verb) or sweeps.of_unnamed_additions
        return sentence if sentence and gap.reason == "absent" and not self.new_features.are_named else None

    @cached_property
    def _unmentioned(self) -> Counter[str]:
        changes = (change for feature in self._release.features for change in feature.changes)
        return Counter(change.change for change in changes if change.name not in self._mentions.by_name)

    def _of_the_pull_request(self) -> Iterator[Omission]:
        """An earlier "`k_run` no longer leaks" does not announce that this pull request breaks it."""
        if (base := self._release.merge_base) is None:
            return
        known = {(change.id, change.change, change.details) for change in base.changes}
        breaks = {
            id(c) for c in self._release.changes if c.breaking and (c.id, c.change, c.details) not in known
        }
        if not breaks:
            return
        earlier = {
            item.text for notes in base.notes if notes.path == self._notes.path for item in notes.items
        }
        fresh = tuple(item for item in self._notes.items if item.text not in earlier)
        only_fresh = replace(self._notes, sections=(), from_siblings=(), fragments=fresh)
        # Under a wrong verb, it is for wrong-in-notes.
        claims = {claim.item for claim in self._notes.claims if claim.verb not in (None, "changed")}
        for omission in NotesAudit(self._release, only_fresh).of_the_whole_release():
            change = omission.change
            entries = self._mentions.by_name.get(change.name, [])
            was_foretold = change.change == "removed" and any(
                e in claims or tells_of(e, "removed") for e in entries
            )
            if id(change) in breaks and omission.severity == "error" and not was_foretold:
                yield replace(omission, reason="stale", item=entries[0]) if entries else omission


audit = lru_cache(maxsize=2)(NotesAudit)
"""The rules on omissions and on misspellings share one audit."""


def omissions(release: Release, notes: ReleaseNotes) -> list[Omission]:
    is_needed = release.previous and not all(change.routine for change in release.changes)
    return audit(release, notes).omissions if is_needed else []
