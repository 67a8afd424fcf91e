"""Works out which changes a release's notes leave out, and gives each its row of the table of levels.

1. A family is announced if an entry mentions one of its variants. A new feature is announced as a whole by
   its name or by its main functions, unless the notes list functions one by one.
2. The rest goes through the rows of `levels.py`, in their order.

A pull request's own changes are held against its own lines, and all others against the whole section.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from apidoc.audit import audience, levels
from apidoc.audit.commits import Commits
from apidoc.audit.elsewhere import OtherSections
from apidoc.audit.entries import Entries, NotesEntry
from apidoc.audit.levels import LevelRow
from apidoc.audit.pull_request import numbers_the_release, own_changes, own_items
from apidoc.audit.standard import lists_functions, usually_lists_functions
from apidoc.audit.wording import Wording
from apidoc.changes.features import Family, Feature
from apidoc.changes.fields import field_names
from apidoc.model.changes import Change
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.items import Item
from apidoc.notes.words import has
from apidoc.release.release import Release

_MOST_FUNCTIONS_LISTED = 8
"""Even a project that lists functions announces a larger feature by its name."""

_RowAndEntry = tuple[LevelRow, NotesEntry | None]


@dataclass(frozen=True, eq=False)
class Omission:
    """A change that the notes do not name."""

    change: Change
    feature: Feature
    level: LevelRow
    item: Item | None = None
    """The entry that the row refers to."""
    other_release: str = ""
    """The release that this entry stands under, if it is another."""


class NotesAudit:
    """Holds changes against some entries of one notes file."""

    def __init__(self, release: Release, notes: ReleaseNotes, whole: "NotesAudit | None" = None) -> None:
        """Read all entries; or, given the audit of all as `whole`, only those of the pull request."""
        self._release, self._notes, self._whole = release, notes, whole
        items = own_items(notes, release.merge_base) if whole and release.merge_base else notes.items
        self.entries = Entries(items, notes.file, release.vocabulary)
        self._wording = Wording(self.entries, release.vocabulary)
        self._commits = Commits(release, notes.path, self.entries)
        self._is_linked_c = audience.is_a_linked_c_api(release.old)
        self._others: OtherSections = whole._others if whole else OtherSections(notes, release.vocabulary)
        self._is_strict = notes.file.settings.lists in ("functions", "groups")

    @cached_property
    def omissions(self) -> list[Omission]:
        release, required = self._release, self._notes.file.settings.require
        changes = {id(change) for change in release.changes if change.change in required}
        own = [change for change in own_changes(release) if id(change) in changes]
        if not own or numbers_the_release(release):
            return list(self._among(changes))
        unnamed = {id(change) for change in own if not self._was_named_before(change)}
        in_own_lines = NotesAudit(release, self._notes, self)
        return [*self._among(changes.difference(map(id, own))), *in_own_lines._among(unnamed)]

    def _was_named_before(self, change: Change) -> bool:
        """Say whether an entry of the section spells out the name, and tells of any break or deprecation."""
        entries = (entry for entry in self.entries.by_name.get(change.name, ()) if change.name in entry.names)
        if change.breaking or change.change == "deprecated":
            words = ("speaks_of_deprecation", "speaks_of_removal") if change.change != "changed" else ()
            items = (item for entry in entries for item in (entry.item, *entry.item.ancestors))
            return any(has(word_list, item.text) for item in items for word_list in words)
        return any(entries)

    def _among(self, changes: Collection[int]) -> Iterator[Omission]:
        for feature in self._release.features:
            families = (each for each in feature.families if any(id(c) in changes for c in each.changes))
            missing = [family for family in families if not self.entries.of(family)]
            if not missing or (feature.verb == "added" and self._is_announced(feature, missing)):
                continue
            verdict: _RowAndEntry | None = None
            for change in (c for family in missing for c in family.changes if id(c) in changes):
                if found := self._by_the_change(change, feature):
                    yield found
                else:
                    row, entry = verdict = verdict or self._by_the_entries(feature, missing)
                    yield Omission(change, feature, row, entry.item if entry else None)

    def _is_announced(self, feature: Feature, missing: Sequence[Family]) -> bool:
        functions = _c_functions(feature)
        is_mentioned = any(map(self.entries.of, functions or feature.families))
        if is_mentioned and set(functions).isdisjoint(missing):
            return True
        if self._is_strict or (functions and self.lists_functions):
            return False
        are_implied = all(each.is_helper or "get" in each.stem.words for each in missing if each in functions)
        is_led = bool(self.entries.of(feature.families[0])) and not self._list_of(feature)
        return (is_mentioned and are_implied) or is_led or self._wording.naming(feature) is not None

    def _by_the_change(self, change: Change, feature: Feature) -> Omission | None:
        """Apply the rows that look at no entry of the release."""
        if audience.is_compatible(change):
            row = levels.COMPATIBLE
        elif audience.is_marked_internal(change):
            row = levels.MARKED_INTERNAL
        elif audience.is_a_convenience(change, self._is_linked_c):
            row = levels.CONVENIENCE
        elif audience.is_a_detail(change) and (self._written or not self._whole):
            row = levels.DETAIL
        elif other := self._others.entry_for(change):
            is_notice = other.is_earlier and change.change == "deprecated"
            row = levels.FORETOLD if is_notice else levels.OTHER_RELEASE
            return Omission(change, feature, row, other.entry.item, other.title)
        elif self._is_before_the_notes:
            row = levels.BEFORE_THE_NOTES
        elif self._notes.file.settings.written == "release" and not self._is_being_released:
            row = levels.WRITTEN_AT_RELEASE
        else:
            return None
        return Omission(change, feature, row)

    def _by_the_entries(self, feature: Feature, missing: Sequence[Family]) -> _RowAndEntry:
        """Apply the other rows, which are the same for all of a feature."""
        is_new = feature.verb == "added"
        if self._whole and not self._written:
            return levels.NOTHING_WRITTEN, None
        # People call a struct's change by its field.
        if (
            self._whole
            and feature.breaking
            and not (field_names(feature.lead) and self._wording.overlapping(feature))
        ):
            return levels.BREAK_NOT_NAMED, None
        listing = self._list_of(feature)
        if not (listing or (is_new and self._is_strict)) and (blanket := self._wording.blanket(feature.verb)):
            return levels.BLANKET, blanket.entry
        is_held_to_a_list = self._must_be_listed(feature) and (
            self._is_strict or (self._adds_few_functions if self._whole else self._is_a_list)
        )
        if listing or (is_new and is_held_to_a_list):
            return levels.LEFT_OUT, listing
        if self._whole:
            return levels.OWN_WORDS, self._written[0]
        mention = next((entry for family in feature.families for entry in self.entries.of(family)), None)
        if mention and feature.verb in mention.verbs:
            return levels.SIMILAR_WORDS, mention
        if sentence := self._wording.overlapping(feature):
            return levels.SIMILAR_WORDS, sentence.entry
        changes = (change for family in missing for change in family.changes)
        if entry := self._commits.entry_for(changes):
            return levels.SAME_COMMIT, entry
        return levels.UNANNOUNCED, None

    def _list_of(self, feature: Feature) -> NotesEntry | None:
        """Find where the notes list a feature in part: a new one for the most part, or one by one."""
        families = _c_functions(feature) if feature.verb == "added" else feature.families
        lists = [entries for family in families if (entries := self.entries.listing(family))]
        is_a_list = (
            feature.verb != "added" or len(lists) * 2 >= len(families) or self._must_be_listed(feature)
        )
        return lists[0][0] if lists and is_a_list and feature.verb != "changed" else None

    def _must_be_listed(self, feature: Feature) -> bool:
        return self._is_strict or (
            len(_c_functions(feature)) <= _MOST_FUNCTIONS_LISTED and self.lists_functions
        )

    @cached_property
    def _adds_few_functions(self) -> bool:
        """Whether the pull request is small enough to list. A larger one counts as one large feature."""
        own = set(map(id, own_changes(self._release)))
        functions = (each for f in self._release.features if f.verb == "added" for each in _c_functions(f))
        return sum(id(each.changes[0]) in own for each in functions) <= _MOST_FUNCTIONS_LISTED

    @cached_property
    def lists_functions(self) -> bool:
        """Whether new functions are listed one by one, in this section or in most of the latest ones."""
        if self._whole:
            return self._whole.lists_functions
        is_open = self._notes.file.settings.lists == "auto"
        return self._is_a_list or (is_open and usually_lists_functions(self._notes, self._release.vocabulary))

    @cached_property
    def _is_a_list(self) -> bool:
        """Whether this section lists new functions one by one, for as many features as it only names."""
        if self._notes.file.settings.lists != "auto":
            return self._is_strict
        several = [f for f in self._release.features if f.verb == "added" and len(_c_functions(f)) > 1]
        listed = {f for f in several if sum(bool(self.entries.listing(each)) for each in _c_functions(f)) > 1}
        named = sum(bool(self._wording.naming(feature)) for feature in several if feature not in listed)
        has_list = bool(listed or lists_functions(self.entries, self._release.vocabulary))
        return has_list and max(len(listed), 1) >= named

    @cached_property
    def _written(self) -> list[NotesEntry]:
        return [entry for entry in self.entries.all if entry.item.form != "heading"]

    @cached_property
    def _is_before_the_notes(self) -> bool:
        version = self._release.version if self._release.span.new.release else None
        others = [section.version for _, section in self._notes.other_sections() if section.version]
        return bool(version and others and min(others) > version)

    @cached_property
    def _is_being_released(self) -> bool:
        release, own = self._release, self._notes.own
        if release.merge_base:
            return numbers_the_release(release)
        return release.version is not None and not (own and own.is_pending and not release.span.new.release)


def _c_functions(feature: Feature) -> list[Family]:
    """Return its families of C functions. Its constants and C++ wrappers are never expected in a list."""
    return [f for f in feature.families if f.changes[0].kind == "function" and f.changes[0].language == "c"]


audit = lru_cache(maxsize=4)(NotesAudit)
"""The rules on omissions and on misspellings share one audit."""


def omissions(release: Release, notes: ReleaseNotes) -> list[Omission]:
    is_needed = release.previous and not all(change.routine for change in release.changes)
    return audit(release, notes).omissions if is_needed else []
