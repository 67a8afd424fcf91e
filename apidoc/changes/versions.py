"""Decides which changes only follow the library's own version.

A version constant is a part of the version, or spells all of it, or has followed one part through three
values. So are the constants that these are made of, and those that change only because these do.
"""

import re
from collections.abc import Sequence
from functools import cached_property

from packaging.version import Version

from apidoc.changes.packing import packed_forms
from apidoc.changes.version_macros import (
    VersionEvidence,
    constants_of,
    find_version_macros,
    is_named_as_own,
    named_parts,
    owner_of,
    parts_of,
    runs_of,
    stated_version,
)
from apidoc.model.changes import Change
from apidoc.model.symbols import Api, Symbol, unqualified
from apidoc.syntax.tokens import IDENTIFIER

_BEYOND_CHANCE = 3
"""A constant that took this many values with one part of the version follows it."""


class Versions:
    """The version constants of a comparison."""

    def __init__(
        self,
        old: Api,
        new: Api,
        changes: Sequence[Change],
        configured: Sequence[str] | None,
        tags: VersionEvidence,
    ) -> None:
        self._old, self._new, self._configured, self._tags = old, new, configured, tags
        self._changes = changes

    def explain(self, change: Change) -> bool:
        return _is_candidate(change.symbol) and change.name in self._names

    @cached_property
    def _candidates(self) -> list[Change]:
        """The changes, with those that were left out because they only pass another's on."""
        listed = {change.name: change for change in self._changes if _is_candidate(change.symbol)}
        before, after = (
            {s.name: s for s in (*api.included, *api.symbols) if _is_candidate(s) and s.kind != "typedef"}
            for api in (self._old, self._new)
        )
        passed_on = (
            Change(name, symbol.kind, "changed", None, before[name], symbol)
            for name, symbol in after.items()
            if name in before and name not in listed
            if (before[name].value, before[name].expansion) != (symbol.value, symbol.expansion)
        )
        return [*listed.values(), *passed_on]

    @cached_property
    def _names(self) -> set[str]:
        constants = [change for change in self._candidates if change.symbol.params is None]
        names = {*(self._configured or ()), *(part.name for side in self._parts for part in side)}
        names = self._with_relatives(names | {c.name for c in constants if self._spells_version(c)})
        # Build stamps, and numbers that are not the tags', can be known only by name.
        owners = set(filter(None, map(owner_of, names)))
        names |= {c.name for c in constants if c.name not in names and self._is_named(c, owners)}
        names |= {c.name for c in constants if c.name not in names and self._has_followed(c)}
        names |= {c.name for c in constants if c.name not in names and self._is_filled_in(c)}
        names |= {c.name for c in constants if self._is_suffix(c)}
        if others := {c.name for c in constants} - names:
            names |= self._lesser_parts(others, [c for c in constants if c.name in names])
        return self._with_relatives(names)

    def _is_filled_in(self, change: Change) -> bool:
        return bool(change.old and change.new and self._tags.is_filled_in(change.new))

    def _is_suffix(self, change: Change) -> bool:
        """Say whether it stands right after the parts, and is empty or else a mark such as `-dev`."""
        if not (change.old and change.new and (parts := self._parts[1])):
            return False
        texts = sorted(s.declaration.partition(s.name)[2].strip(' "') for s in (change.old, change.new))
        is_next = (change.new.file, change.new.line) == (parts[-1].file, parts[-1].line + 1)
        return is_next and not texts[0] and bool(re.match(r"[-+~.][A-Za-z]", texts[1]))

    def _lesser_parts(self, among: set[str], known: Sequence[Change]) -> set[str]:
        """Return those that are parts of another version of three parts, such as a component's.

        Either a version constant of their header spells the three, or they are a major that stays with
        its minor and patch, which by its own terms is no break.
        """
        before, after = constants_of(self._old), constants_of(self._new)
        named = [run for run in named_parts(after) if not run[0].parent]
        found: set[str] = set()
        for run in (*named, *(runs_of(self._new) if known else ())):
            names = [part.name for part in run]
            if len(run) < 3 or among.isdisjoint(names) or not before.keys() >= set(names):
                continue
            old, new = versions = stated_version([before[name] for name in names]), stated_version(run)
            if not (old and new):
                continue
            beside = (change for change in known if change.symbol.file == run[0].file)
            is_compatible = run in named and old.major == new.major and old < new
            if is_compatible or any(_lists_parts(c, versions) or _spells_both(c, versions) for c in beside):
                found.update(names)
        return found

    def _with_relatives(self, names: set[str]) -> set[str]:
        """Add the constants that these are made of, and what changes only because they do."""
        changed = {c.name: (c.old, c.new) for c in self._candidates if c.old and c.new}
        full_names = {unqualified(name): name for name in changed}
        # Only the names that both sides use count: K_LATEST moves from K_1_0 to K_1_1, which are no versions.
        made_of = {
            name: {full_names[word] for word in _words(old) & _words(new) if word in full_names} - {name}
            for name, (old, new) in changed.items()
        }
        same_text = {name for name, (old, new) in changed.items() if _text(old) == _text(new)}
        while (
            more := (
                {part for name in names for part in made_of.get(name, ()) if changed[part][1].params is None}
                | {name for name in same_text if made_of[name] and made_of[name] <= names}
            )
            - names
        ):
            names = names | more
        return names

    @cached_property
    def _parts(self) -> tuple[list[Symbol], list[Symbol]]:
        """Major, minor and patch, on each side."""
        changed = {change.name for change in self._candidates}
        new = find_version_macros(self._new, self._configured, self._old, self._tags, changed)
        before = constants_of(self._old)
        if new and all(part.name in before for part in new):
            return [before[part.name] for part in new], new
        return find_version_macros(
            self._old, self._configured, None, VersionEvidence(new=self._tags.old), ()
        ), new

    def _spells_version(self, change: Change) -> bool:
        tagged, stated = (self._tags.old, self._tags.new), tuple(map(stated_version, self._parts))
        return any(_spells_both(change, each) or _lists_parts(change, each) for each in (tagged, stated))

    def _is_named(self, change: Change, owners: set[str]) -> bool:
        if change.kind == "typedef" or (change.kind == "enumerator" and change.change != "changed"):
            return False
        return is_named_as_own(change.symbol, self._new if change.new else self._old, owners)

    def _has_followed(self, change: Change) -> bool:
        """Say whether the other releases show that its agreeing with the version is no chance."""
        if not (change.old and change.new) or change.old.value is None:
            return False
        sides = ((self._tags.old, change.old.value), (self._tags.new, change.new.value))
        known = {version: value for version, value in sides if version}
        for form in range(4):
            if known:
                is_likely = all(_is_form(form, value, version) for version, value in known.items())
            else:
                is_likely = any(_is_form(form, change.old.value, v) for v in self._tags.nearby())
            if is_likely:
                seen = {**self._tags.written([change.new])[0], **known}
                agreeing = [value for version, value in seen.items() if _is_form(form, value, version)]
                if len(set(agreeing)) >= _BEYOND_CHANCE and 2 * len(agreeing) > len(seen):
                    return True
        return False


def _is_candidate(symbol: Symbol) -> bool:
    if symbol.kind == "variable":
        return bool(symbol.initializer or (symbol.cpp and symbol.cpp.initializer))
    return symbol.kind in ("macro", "enumerator", "typedef")


def _value(symbol: Symbol) -> object:
    """Return its value, or else the one number in its text, as in `#define K_CHECK k_check(10203)`."""
    numbers = re.findall(r"\b\d[\d.]{2,17}\b", symbol.declaration) if symbol.value is None else []
    if len(numbers) != 1:
        return symbol.value
    return numbers[0] if "." in numbers[0] else int(numbers[0])


def _text(symbol: Symbol) -> str:
    return f"{symbol.declaration} {symbol.cpp.initializer if symbol.cpp else ''}"


def _words(symbol: Symbol) -> set[str]:
    return set(IDENTIFIER.findall(_text(symbol))) if symbol.kind != "typedef" else set()


def _is_form(form: int, value: object, version: Version) -> bool:
    """Say whether the value is the version's major, minor or patch number, or with form 3, all of it."""
    return _spells(value, version) if form == 3 else value == parts_of(version)[form]


def _spells(value: object, version: Version) -> bool:
    """Say whether the value holds the whole version, as "k 1.2.3", 10203 and 0x010203 do."""
    if isinstance(value, str):
        found = (tuple(map(int, text.split("."))) for text in re.findall(r"\d{1,9}(?:\.\d{1,9})+", value))
        return any((*numbers, 0)[:3] == parts_of(version) for numbers in found)
    return value in packed_forms(version)


def _lists_parts(change: Change, versions: Sequence[Version | None]) -> bool:
    """Say whether its text has the three parts in order, as `{1, 2, 3}` does, and differs only in them."""
    old, new = versions
    if not (change.old and change.new and old and new) or change.kind == "typedef":
        return False
    before, after = (re.split(r"\b(\d{1,9})\b", _text(symbol)) for symbol in (change.old, change.new))
    if before[::2] != after[::2]:
        return False
    parts = list(zip(parts_of(old), parts_of(new), strict=True))
    numbers = list(zip(map(int, before[1::2]), map(int, after[1::2]), strict=True))
    differing = [pair for pair in numbers if pair[0] != pair[1]]
    rest = iter(numbers)
    return bool(differing) and set(differing) <= set(parts) and all(part in rest for part in parts)


def _spells_both(change: Change, versions: Sequence[Version | None]) -> bool:
    """Say whether it spells the version on each side, in a way that chance does not explain."""
    sides = [(s, version) for s, version in zip((change.old, change.new), versions, strict=True) if s]
    known = [(symbol, version) for symbol, version in sides if version]
    if change.kind == "typedef":
        return len(known) == len(sides) and all(
            symbol.name.endswith("_" + "_".join(map(str, parts_of(version)))) for symbol, version in known
        )
    if not known or not all(_spells(_value(symbol), version) for symbol, version in known):
        return False
    value = _value(known[0][0])
    is_twice = len({version for _, version in known}) == 2
    if isinstance(value, str):
        return is_twice or bool(re.search(r"\d\.\d+\.\d", value))
    if change.kind == "enumerator" and change.change != "changed":
        return False  # K_API_1_2 names one version for good
    # 256 and 512 spell 1.0 and 2.0, and 110 and 120 spell 1.1 and 1.2.
    is_odd = any(sum(map(bool, parts_of(version))) > 1 for _, version in known)
    is_long = is_twice and isinstance(value, int) and value > 1000
    return is_odd and (is_long or "VER" in change.name.upper())
