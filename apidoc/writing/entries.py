"""Turns features into entries, and folds those of which the same is to be said.

Each family starts as one entry. Entries with the same change or advice are folded into a sweep, and the rest
by feature. A list that is still too long is folded further: by kind, by a number that ends the names, by
group, by first word and by header. What a caller must act on is never folded away in that step.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from apidoc.changes.features import Feature, find_features
from apidoc.changes.followers import followers_by_leader
from apidoc.changes.names import words
from apidoc.changes.wording import advice_beyond_a_name
from apidoc.model.changes import Change
from apidoc.release.release import Release
from apidoc.writing.short_names import shared_start
from apidoc.writing.words import pattern

T = TypeVar("T")
_SMALLEST_SWEEP = 4
LARGEST_FEATURE = 12
"""The most families of a feature that has a main one. A larger one keeps an entry of its own."""
MOST_ENTRIES = 12
"""The most entries that people read in one list. Past that, the least notable are folded."""


class Entry(Struct, frozen=True):
    """One item of the notes."""

    change: Change
    along: tuple[str, ...] = ()
    """The types and macros that came or went with it."""
    alike: tuple[Change, ...] = ()
    """Its other variants, such as its precisions."""
    others: tuple["Entry", ...] = ()
    """The entries that are folded into it: the rest of its feature, or of its sweep."""
    is_sweep: bool = False
    """Whether it stands for all its folded entries alike, and not for a main function with helpers."""
    feature: str = ""
    family: str = ""
    prefix: str = ""

    @property
    def variants(self) -> tuple[Change, ...]:
        return self.change, *self.alike

    @property
    def families(self) -> list["Entry"]:
        return [self, *self.others]

    @property
    def is_uniform(self) -> bool:
        """Whether all that is folded into it changed in the same way."""
        return all(other.change.details == self.change.details for other in self.others)

    @property
    def unfolded(self) -> list["Entry"]:
        return [replace(self, others=(), is_sweep=False), *self.others]

    @property
    def changes(self) -> list[Change]:
        return [change for family in self.families for change in family.variants]


def entries_of(release: Release, only: Collection[Change] | None = None) -> list[Entry]:
    """Return an entry for each family that changed, in the order of the headers."""
    features = release.features
    if only is not None:
        features = find_features(only, release.old, release.new, variants=release.variants)
    ordered = sorted(features, key=lambda feature: (feature.lead.symbol.file, feature.lead.symbol.line))
    return _family_entries(ordered, followers_by_leader(release.changes))


def _family_entries(features: Iterable[Feature], followers: Mapping[str, Sequence[str]]) -> list[Entry]:
    """Return one entry for each family, or several where different things happened to its variants."""
    entries = []
    for feature in features:
        for family in feature.families:
            for same in _grouped(sorted(family.changes, key=_plainness), _what_happened):
                along = tuple(name for change in same for name in followers.get(change.name, ()))
                entries.append(
                    Entry(
                        same[0],
                        along,
                        tuple(same[1:]),
                        feature=feature.name,
                        family=family.name,
                        prefix=family.stem.prefix,
                    )
                )
    return [_as_one(same) for same in _grouped(entries, _shared_comment)]


def _shared_comment(entry: Entry) -> Hashable:
    """Return a key that is equal for new functions of one group and description, as they are variants."""
    symbol = entry.change.symbol
    is_described = entry.change.change == "added" and symbol.kind == "function" and symbol.brief
    return (symbol.group, symbol.brief, symbol.profiles) if is_described and symbol.group else id(entry)


def _as_one(entries: Sequence[Entry]) -> Entry:
    _, *alike = (change for entry in entries for change in entry.variants)
    return replace(entries[0], alike=tuple(alike), along=tuple(n for entry in entries for n in entry.along))


def folded(entries: Iterable[Entry], most: int | None = None) -> list[Entry]:
    """Return one entry for each feature and each sweep. All have one verb. Past `most`, more is folded."""
    groups = _grouped(entries, lambda entry: _sweep_key(entry) or id(entry))
    sweeps = [_joined(group, is_sweep=True) for group in groups if _is_worth_a_sweep(group)]
    rest = [entry for group in groups if not _is_worth_a_sweep(group) for entry in group]
    features = [_joined(group) for group in _grouped(rest, _feature_key)]
    result = sorted([*features, *sweeps], key=lambda entry: not _is_callable(entry))
    if most:
        for key in (_unless_function, _last_word, _group):
            result = _folded_by(key, result, most)
        for key in (_first_word, _header):  # these say less of what they fold
            result = _folded_by(key, result, 2 * most)
    return result


def in_pieces(entry: Entry, most: int) -> list[Entry]:
    """Return the entry, or if it has more than `most` families, several that share them out."""
    families = entry.unfolded
    if len(families) <= most:
        return [entry]
    return [_joined(families[at : at + most], is_sweep=True) for at in range(0, len(families), most)]


def _topic_of(entry: Entry) -> str:
    change = entry.change
    return "breaking" if change.change == "changed" and change.breaking else change.change


def by_topic(entries: Iterable[Entry], most: int | None = None) -> dict[str, list[Entry]]:
    """Fold the entries of each topic. Additions come first, as the other lists are modelled on theirs."""
    order = ("added", "breaking", "changed", "deprecated", "removed")
    ordered = sorted(entries, key=lambda entry: order.index(_topic_of(entry)))
    return {topic: folded(same, most) for topic, same in groupby(ordered, key=_topic_of)}


def advice_of(change: Change) -> str:
    """Return what a new deprecation says, less a first sentence that only announces it."""
    advice = change.symbol.advice if change.change == "deprecated" else ""
    return pattern("bare_deprecation", r"\A[^.]{0,120}?{}(?:\.\s*|\Z)").sub("", advice)


def is_renumbered(change: Change) -> bool:
    is_new_value = [detail.what for detail in change.details] == ["value"]
    return is_new_value and bool(change.breaking and change.symbol.parent)


def renaming(change: Change) -> tuple[str, str] | None:
    """Return the starts in which a name and its replacement differ: ARKStep and ARKode."""
    if not change.replacement:
        return None
    shared = len(shared_start([change.name[::-1], change.replacement[::-1]]))
    while shared and not (change.name[-shared].isupper() or change.name[-shared] == "_"):
        shared -= 1
    return (change.name[:-shared], change.replacement[:-shared]) if shared else None


def _grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def _joined(entries: Sequence[Entry], is_sweep: bool = False) -> Entry:
    first, *others = (family for entry in entries for family in entry.unfolded)
    return replace(first, others=tuple(others), is_sweep=bool(others) and is_sweep)


def _plainness(change: Change) -> tuple[int, int]:
    return len(change.name), change.symbol.line


def _what_happened(change: Change) -> Hashable:
    kinds = tuple(detail.what for detail in change.details)
    advice = bool(change.replacement), bool(advice_beyond_a_name(change))
    return change.breaking, kinds, advice, change.symbol.profiles, change.experimental


def _advice(change: Change) -> Hashable:
    """Return a key that is equal for symbols whose users are told the same, apart from the names."""
    if change.replacement:
        prose = advice_beyond_a_name(change)
        return prose or renaming(change) or change.replacement
    return advice_of(change)


def _sweep_key(entry: Entry) -> Hashable:
    change = entry.change
    if is_renumbered(change):
        return change.symbol.parent
    if change.change == "changed":
        return tuple((d.what, d.name, d.old, d.new, d.profile) for d in change.details), change.breaking
    if change.change != "added" and (advice := _advice(change)):
        return advice
    return (change.kind, _what_happened(change)) if change.kind == "macro" else None


def _is_worth_a_sweep(group: Sequence[Entry]) -> bool:
    is_described = group[0].change.change == "added" and any(entry.change.symbol.brief for entry in group)
    return len(group) >= (_SMALLEST_SWEEP if is_described or renaming(group[0].change) else 2)


def _feature_key(entry: Entry) -> Hashable:
    change = entry.change
    if change.change == "changed" or (change.change != "added" and _advice(change)):
        return id(entry)
    return entry.feature, _what_happened(change)


def _folded_by(key: Callable[[Entry], Hashable], entries: list[Entry], most: int) -> list[Entry]:
    """Fold the entries that share a key, the largest group first, until few enough are left."""
    plain = [e for e in entries if _can_lose_its_remarks(e) and len(e.families) <= LARGEST_FEATURE]
    groups = _grouped(plain, lambda entry: (key(entry), _is_callable(entry), _what_happened(entry.change)))
    for group in sorted(groups, key=lambda group: (_is_described(group), -len(group))):
        if len(entries) > most and len(group) >= (_SMALLEST_SWEEP if _is_described(group) else 2):
            gone = set(map(id, group))
            entries = [*(entry for entry in entries if id(entry) not in gone), _joined(group, is_sweep=True)]
    return entries


def _can_lose_its_remarks(entry: Entry) -> bool:
    """Return whether an entry may be folded: it says nothing that a caller must act on."""
    change = entry.change
    if change.change == "changed":
        return change.breaking is False
    return change.change == "added" or not _advice(change)


def _is_described(group: Sequence[Entry]) -> bool:
    return (
        group[0].change.change == "added"
        and group[0].change.kind == "function"
        and all(entry.change.symbol.brief for entry in group)
    )


def _is_callable(entry: Entry) -> bool:
    return entry.change.kind in ("function", "method", "class")


def _unless_function(entry: Entry) -> Hashable:
    return id(entry) if _is_callable(entry) else entry.change.kind == "macro"


def _last_word(entry: Entry) -> Hashable:
    """Return the number that ends a name as a key, such as the 64 of a hundred new `_64` variants."""
    last = words(entry.change.name)[-1:]
    return tuple(last) if last and last[0].isdigit() else id(entry)


def _first_word(entry: Entry) -> Hashable:
    return tuple(words(entry.change.name)[: len(words(entry.prefix)) + 1])


def _group(entry: Entry) -> Hashable:
    return entry.change.symbol.group or id(entry)


def _header(entry: Entry) -> Hashable:
    return entry.change.symbol.file
