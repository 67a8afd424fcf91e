"""Gathers the changes that share a verb and a subject into features.

The variants of one function form a family. Families are grouped by their enum, by a header or Doxygen group
whose functions all changed, or else by the shortest start of their name that no untouched symbol has. A C++
wrapper then joins the group of the C function that it calls.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import and_
from string import digits

from msgspec.structs import replace

from apidoc.changes.features.roles import has_role, topic
from apidoc.changes.features.variants import Name, Variants, Words
from apidoc.model.changes import Change, Verb
from apidoc.model.symbols import Api, Symbol


@dataclass(frozen=True, eq=False)
class Family:
    """The variants of one function that changed. A lone symbol is a family of one."""

    name: str
    """What the variants share, such as "geqrf", or a lone symbol's name."""
    changes: tuple[Change, ...]
    """The plainest variant comes first."""
    stem: Name

    @cached_property
    def topic(self) -> Words:
        return topic(self.stem.words)

    @property
    def is_helper(self) -> bool:
        """Whether it only creates, destroys or sizes something for its feature."""
        return has_role("helper", self.stem.words)


@dataclass(frozen=True, eq=False)
class Feature:
    """A set of changes with one verb that a person would announce in one line."""

    name: str
    """What its names share, as the API spells it, or a lone symbol's name."""
    verb: Verb
    families: tuple[Family, ...]
    """The main family comes first."""
    followers: tuple[Change, ...] = ()
    """The changes that came or went with it, and need no entry."""
    words: Words = ()
    """The words of `name`, in lower case and without the library's prefix."""

    @cached_property
    def changes(self) -> tuple[Change, ...]:
        return tuple(change for family in self.families for change in family.changes)

    @property
    def lead(self) -> Change:
        return self.changes[0]

    @property
    def breaking(self) -> bool:
        return any(change.breaking for change in self.changes)


def find_features(
    changes: Iterable[Change],
    old: Api,
    new: Api,
    configured_prefixes: Sequence[str] = (),
    variants: Variants | None = None,
) -> tuple[Feature, ...]:
    """Put each change that is not routine into one feature. The features keep the order of the changes."""
    notable = [change for change in changes if not change.routine]
    if not notable:
        return ()
    variants = variants or Variants(old, new, configured_prefixes)
    followers = _followers(notable)
    following = {id(change) for along in followers.values() for change in along}
    by_verb: dict[Verb, list[Change]] = defaultdict(list)
    for change in notable:
        if id(change) not in following:
            by_verb[change.change].append(change)
    features = []
    for verb, own in by_verb.items():
        families = _families(own, variants)
        groups = _Subjects(families, _untouched(verb, own, old, new), variants).groups()
        for together in _with_wrappers(groups, followers):
            leaders = [change.name for family in together for change in family.changes]
            features.append(
                _feature(verb, together, [c for name in leaders for c in followers.pop(name, ())])
            )
    return tuple(features)


def labelled(changes: Iterable[Change], features: Iterable[Feature]) -> tuple[Change, ...]:
    """Return the changes, each with the name of its feature."""
    names = {(c.id, c.change): f.name for f in features for c in (*f.changes, *f.followers)}
    return tuple(replace(change, feature=names.get((change.id, change.change))) for change in changes)


def _followers(changes: list[Change]) -> dict[str, list[Change]]:
    leaders = {change.name for change in changes if not change.follows}
    followers = defaultdict(list)
    for change in changes:
        if change.follows in leaders:
            followers[change.follows].append(change)
    return followers


def _untouched(verb: Verb, changes: list[Change], old: Api, new: Api) -> list[Symbol]:
    """Return the symbols to which this verb does not apply. One that moved is there with each header."""
    touched = {change.id for change in changes}
    own, other = (old, new) if verb == "added" else (new, old)
    kept = [s for s in own.symbols if s.id not in touched and not (verb == "deprecated" and s.deprecated)]
    # Otherwise a header that moved would seem to have come or gone whole.
    files = {symbol.id: symbol.file for symbol in other.symbols}
    return kept + [replace(s, file=files[s.id]) for s in kept if files.get(s.id, s.file) != s.file]


def _families(changes: list[Change], variants: Variants) -> list[Family]:
    by_first_variant = defaultdict(list)
    for change in changes:
        by_first_variant[variants.of(change.name)[0]].append(change)
    families = []
    for members in by_first_variant.values():
        members.sort(key=lambda change: (len(change.name), change.name))
        plainest = members[0].name
        stem = min(
            (variants.stem(change.name) for change in members), key=lambda stem: len("".join(stem.words))
        )
        is_alone = all(change.name == plainest for change in members)
        name = plainest if is_alone else _as_spelt(stem, members)
        families.append(Family(name, tuple(members), stem))
    return families


class _Subjects:
    """Finds each family's subject: what sets it apart from the rest of the API."""

    def __init__(self, families: list[Family], untouched: list[Symbol], variants: Variants) -> None:
        self._families = families
        self._places = {
            place for symbol in untouched if symbol.kind == "function" for place in _places(symbol)
        }
        self._symbol_starts: set[Name] = set()
        self._function_starts: set[Name] = set()
        first_words = {family.topic[0] for family in families}
        for symbol in untouched if len(families) > 1 else ():
            stem = variants.stem(symbol.name)
            starts = () if first_words.isdisjoint(stem.words) else _starts(stem)
            self._symbol_starts.update(starts)
            self._function_starts.update(starts if symbol.kind == "function" else ())

    def groups(self) -> list[list[Family]]:
        homes = self._own_places()
        subjects: dict[Hashable, list[Family]] = defaultdict(list)
        for family in self._families:
            enum = family.changes[0].symbol.parent if family.changes[0].kind == "enumerator" else None
            subjects[enum or homes.get(family) or self._shortest_new_start(family)].append(family)
        return list(subjects.values())

    def _own_places(self) -> dict[Family, Hashable]:
        """Map families to their header or Doxygen group, where all its functions changed and share a word."""
        by_place = defaultdict(list)
        for family in self._families:
            change = family.changes[0]
            if change.kind == "function":
                for place in _places(change.symbol):
                    by_place[place].append(family)
        homes: dict[Family, Hashable] = {}
        for place, members in sorted(by_place.items(), key=lambda item: item[0][0] == "group"):
            starts = {self._shortest_new_start(family) for family in members}
            if place not in self._places and len(starts) > 1 and _shared_words(members):
                homes |= dict.fromkeys(members, place)
        return homes

    def _shortest_new_start(self, family: Family) -> Name:
        """Return the shortest start of the family's name that no untouched symbol has.

        That is "matrix transform" for `k_matrix_transform_create`, if other functions start with "matrix".
        """
        is_function = family.changes[0].kind == "function"
        known, starts = self._function_starts if is_function else self._symbol_starts, _starts(family.stem)
        start = next((start for start in starts if start not in known), starts[-1])
        # Functions have learnt variants. Of other symbols, `k_vec4` and `k_vec8` are taken for such.
        return start if is_function else start._replace(words=tuple(w.rstrip(digits) for w in start.words))


def _with_wrappers(groups: list[list[Family]], followers: dict[str, list[Change]]) -> list[list[Family]]:
    """Move each C++ function or class to the group of a C function that it calls."""
    homes = {change.name: group for group in groups for family in group for change in family.changes}
    for group in groups:
        for family in list(group):
            members = (*family.changes, *followers.get(family.changes[0].name, ()))
            called = (name for change in members if change.symbol.cpp for name in change.symbol.cpp.wraps)
            home = next((homes[name] for name in called if name in homes), group)
            if home is not group:
                group.remove(family)
                home.append(family)
    return [group for group in groups if group]


def _starts(stem: Name) -> list[Name]:
    words = topic(stem.words)
    return [Name(stem.prefix, words[: length + 1]) for length in range(len(words))]


def _places(symbol: Symbol) -> list[tuple[str, str]]:
    return [("file", symbol.file)] + ([("group", symbol.group)] if symbol.group else [])


def _shared_words(families: Sequence[Family]) -> Words:
    """Return the words that all have, as often as all have them, in the order of the first."""
    shared = reduce(and_, (Counter(family.topic) for family in families))
    first = families[0].topic
    return tuple(word for index, word in enumerate(first) if first[:index].count(word) < shared[word])


def _feature(verb: Verb, families: list[Family], followers: list[Change]) -> Feature:
    def prominence(family: Family) -> tuple[bool, bool, bool, bool, int]:
        change, words = family.changes[0], family.stem.words
        return (
            change.kind != "function",
            "::" in change.name,
            family.is_helper,
            has_role("accessor", words),
            len(words),
        )

    families = sorted(families, key=prominence)
    in_c = [family for family in families if family.changes[0].language == "c"]
    main, words = families[0], _shared_words(in_c or families)
    lead = main.changes[0]
    if len(families) == 1:
        name = main.name
    elif lead.kind == "enumerator" and lead.symbol.parent:
        name = lead.symbol.parent
    else:
        members = [change for family in in_c or families for change in family.changes]
        # `k_vec4` and `k_vec8` share no whole word.
        name = _as_spelt(Name(main.stem.prefix, words), [lead, *members]) or lead.name.rstrip(digits + "_")
    return Feature(name, verb, tuple(families), tuple(followers), words)


def _as_spelt(subject: Name, members: Sequence[Change]) -> str:
    """Return the words as the first member spells them: "ThreadName" for `kThreadGetName`.

    What every member has between two of the words stays, as without it the name may be another function's.
    """
    name, spelt = members[0].name, ""
    prefix = re.match(r"[\W_]*".join(("", *map(re.escape, subject.prefix))), name, re.IGNORECASE)
    previous = position = prefix.end() if prefix else 0
    for word in subject.words:
        start = _place_of(word, name, position)
        piece = name[start : start + len(word)] if start >= 0 else word
        gap = name[position:start] if start >= 0 else "_" * ("_" in name)
        is_shared = all(name[previous:start] + piece in member.name for member in members)
        if start < 0 or not is_shared or has_role("accessor", [gap.strip("_").lower()]):
            gap = "_" if "_" in gap and not piece.istitle() else ""
        spelt += gap + piece if spelt else piece
        if start >= 0:
            previous, position = start, start + len(word)
    return spelt


def _place_of(word: str, name: str, position: int) -> int:
    """Return where the word stands whole, or else where it is part of one, as gemv is of sgemv; or -1."""
    starts = [found.start() for found in re.compile(re.escape(word), re.IGNORECASE).finditer(name, position)]
    whole = (start for start in starts if not re.match("[a-z]", name[start + len(word) :]))
    return next(whole, starts[0] if starts else -1)
