"""Traces changes to their causes, so that each cause is reported once.

A symbol that is written as before, and differs only through something that it uses, is dropped. A changed
type lists the functions that it reaches in `affects`. A type, member or macro that came or went with another
symbol names that symbol in `follows`.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence

from msgspec.structs import replace

from apidoc.changes.differences import Differ
from apidoc.changes.index import Group, Index, facts_of, group_of
from apidoc.changes.tables import grown_structs, judged_as_initializer, mirrored_entries
from apidoc.changes.type_table import element_of
from apidoc.model.changes import Change
from apidoc.model.symbols import (
    FUNCTION_KINDS,
    LINKED_KINDS,
    TYPE_KINDS,
    Api,
    Symbol,
    SymbolId,
    not_among,
    unqualified,
)
from apidoc.syntax.tokens import IDENTIFIER

_OF_VALUES = {"value", "value-type", "declaration"}
_OF_LAYOUTS = {"size", "alignment", "fields-moved", "packing", "declaration"}
_OF_TRAITS = {"not-trivial", "trivial", "no-copy", "no-copy-assign"}
_NAME = re.compile(r"\w+(?:::\w+)*")
_USERS_ONLY = (*LINKED_KINDS, "method")
Users = dict[str, list[Symbol]]
"""For each name, the symbols whose declarations hold it."""


def attribute_causes(changes: Sequence[Change], differ: Differ) -> list[Change]:
    """Drop the changes that another explains, and fill in `affects` and `follows`."""
    causes = [c for c in changes if c.change == "changed" and c.kind not in FUNCTION_KINDS]
    users = _users(*differ.apis) if causes else {}
    grown = grown_structs(changes, *differ.apis)
    knock_on = _KnockOn(causes, users, grown)
    whole = {(group_of(change.symbol), change.change) for change in changes}
    owners = [_owner(c, differ.old if c.change == "removed" else differ.new, whole) for c in changes]
    leaders = _leaders([c for c, owner in zip(changes, owners, strict=True) if not owner], differ)
    retagged = {c.name for c in causes if c.kind == "typedef" and c.language == "c" and c.breaking is False}
    attributed = []
    for change, owner in zip(changes, owners, strict=True):
        if change.change == "changed" and knock_on.explains(change):
            continue
        if change.change == "changed" and change.kind in TYPE_KINDS:
            reached = _reached([change.name], users)
            functions = (s for s in reached if s.kind in FUNCTION_KINDS and not s.internal)
            affects = {s.name for s in functions if s.parent != change.name}
            # Stable API keeps its promise, whatever it is built from.
            reaches_stable = any(not s.experimental and (s.kind in _USERS_ONLY or s.layout) for s in reached)
            change = replace(
                change,
                affects=tuple(sorted(affects)),
                experimental=change.experimental and not reaches_stable,
            )
        if owner or change.kind not in _USERS_ONLY or change.symbol.is_entry:
            change = replace(change, follows=leaders.get((owner or change.name, change.change), owner))
        if change.change == "removed" and change.symbol.has_tag and change.follows in retagged:
            change = replace(change, breaking=None)  # callers write the typedef, and seldom its tag
        attributed.append(judged_as_initializer(change, grown))
    return attributed


def _users(old: Api, new: Api) -> Users:
    added = set(map(id, not_among(new.symbols, old.symbols)))
    go_betweens = (symbol for symbol in new.included if symbol.kind == "macro")
    users = defaultdict(list)
    for symbol in (
        *(symbol for symbol in new.symbols if symbol.uses and id(symbol) not in added),
        *go_betweens,
    ):
        for name in symbol.uses:
            users[name].append(symbol)
    return users


def _reached(names: Iterable[str], users: Users) -> list[Symbol]:
    found: dict[SymbolId, Symbol] = {}
    waiting = list(names)
    for name in waiting:
        for symbol in users.get(name, ()):
            if symbol.id not in found:
                found[symbol.id] = symbol
                waiting.append(symbol.name)
    return list(found.values())


class _KnockOn:
    """Finds the symbols that are written as before, and differ only because something in them does."""

    def __init__(self, causes: Sequence[Change], users: Users, grown: set[str]) -> None:
        self._traits = {(c.name, detail.what) for c in causes for detail in c.details}
        self._touched = self._with_users(causes, users) | grown
        self._reshaped = self._with_users([c for c in causes if c.breaking and "binary" in c.breaks], users)

    def _with_users(self, causes: Sequence[Change], users: Users) -> set[str]:
        names = {change.name for change in causes}
        # C++ writes an alias or a constant by a name that is seldom qualified.
        words = {unqualified(c.name) for c in causes if c.kind in ("typedef", "variable")}
        return names | words | {symbol.name for symbol in _reached(names, users)}

    def explains(self, change: Change) -> bool:
        old, new = change.old, change.new
        assert old and new
        kinds = {detail.what for detail in change.details}
        if old.declaration != new.declaration:
            return False
        if old.kind == new.kind and new.kind in ("macro", "variable"):
            used = new.uses if new.kind == "macro" else IDENTIFIER.findall(facts_of(new).initializer)
            return kinds <= _OF_VALUES and not self._touched.isdisjoint(set(used) - {unqualified(new.name)})
        traits = {
            what
            for what in kinds & _OF_TRAITS
            if any((name, what) in self._traits for name in new.uses if name != new.name)
        }
        if not (old.layout and new.layout and kinds <= _OF_LAYOUTS | traits):
            return False
        before, after = ((*side.fields, *side.private_fields) for side in (old.layout, new.layout))
        if [field.name for field in before] != [field.name for field in after]:
            return False
        held = [base.ctype for base in facts_of(new).bases] + [
            element_of(now.ctype)
            for was, now in zip(before, after, strict=True)
            if (was.type_bits, was.type_alignment) != (now.type_bits, now.type_alignment)
        ]
        names = {
            word for ctype in held for name in (ctype.name, *ctype.names) for word in _NAME.findall(name)
        }
        return kinds == traits or not names.isdisjoint(self._reshaped if change.breaking else self._touched)


def _owner(change: Change, index: Index, whole: Container[tuple[Group, str]]) -> str | None:
    """Return the outermost class or enum that came or went with it, or the template that it specializes."""
    if change.change == "changed" or change.symbol.is_entry:
        return None
    name, specialization, is_type = group_of(change.symbol)
    leader = name if is_type and specialization and ((name, "", True), change.change) in whole else None
    owner: Symbol | None = change.symbol
    while owner and (owner := index.parent_of(owner)) and (group_of(owner), change.change) in whole:
        leader = owner.name
    return leader


def _leaders(changes: Sequence[Change], differ: Differ) -> dict[tuple[str, str], str]:
    """Map each type, enumerator and macro that came or went along with another symbol to that symbol."""
    mirrored = mirrored_entries(changes)
    leaders = {(entry.name, verb): name for (name, verb), entries in mirrored.items() for entry in entries}
    for verb in ("added", "removed", "deprecated"):
        index = differ.old if verb == "removed" else differ.new
        others = [c.symbol for c in changes if c.change == verb and c.kind not in _USERS_ONLY]
        same_verb = {symbol.name: symbol for symbol in others if not _stands_alone(symbol, index)}
        macros = {name for name, symbol in same_verb.items() if symbol.kind == "macro"}
        used = {name for symbol in same_verb.values() for name in symbol.uses}
        roots = [c for c in changes if c.change == verb and c.kind in _USERS_ONLY]
        roots += [c for c in changes if c.change == "changed" and verb != "deprecated" and c.kind != "macro"]
        roots += [c for c in changes if c.change == verb and c.kind in TYPE_KINDS and c.name not in used]
        for root in roots:
            if (root.name, verb) in leaders:
                continue
            waiting = [(root.old if verb == "removed" else root.new) or root.symbol]
            waiting += mirrored.get((root.name, verb), ())
            for symbol in waiting:
                for name in (*symbol.uses, *_macros_in(symbol, macros)):
                    if name in same_verb and name != root.name and (name, verb) not in leaders:
                        leaders[name, verb] = root.name
                        waiting.append(same_verb[name])
    return leaders


def _stands_alone(symbol: Symbol, index: Index) -> bool:
    """Tell whether it is a template or a class with methods, which is of use without any other function."""
    if symbol.cpp is None:
        return False
    return bool(symbol.cpp.template_names or symbol.cpp.specialization) or any(
        member.kind == "method" for member in index.members_of(symbol)
    )


def _macros_in(symbol: Symbol, macros: set[str]) -> list[str]:
    """Return those of the macros that a function's declaration or documentation names."""
    if symbol.kind != "function" or not macros:
        return []
    return [word for word in IDENTIFIER.findall(f"{symbol.declaration} {symbol.doc}") if word in macros]
