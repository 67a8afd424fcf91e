"""Looks up names in one Api, through bases, aliases and using-declarations."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from apidoc.model.cpp import CppFacts, plain
from apidoc.model.symbols import TYPE_KINDS, Api, Symbol, unqualified

CLASS_KINDS = ("class", "struct", "union")
_OF_C = CppFacts(implicit=frozenset({"default", "copy", "move", "copy-assign", "move-assign", "destructor"}))

Group = tuple[str, str, bool]
"""A name, a specialization, and whether it is a type. Overloads share it; an alias may take it over."""


def group_of(symbol: Symbol) -> Group:
    return symbol.name, symbol.cpp.specialization if symbol.cpp else "", symbol.kind in TYPE_KINDS


def facts_of(symbol: Symbol) -> CppFacts:
    """Return what C++ knows of a symbol. To C++, a declaration of C is public and has nothing special."""
    return symbol.cpp or _OF_C


def is_same_text(before: str, old: Symbol, after: str, new: Symbol) -> bool:
    """Tell whether two expressions are the same, each in the scope of its symbol."""
    pairs = (before, facts_of(old)), (after, facts_of(new))
    return (
        before == after or len({plain(t, f.scope, f.template_names).replace(" ", "") for t, f in pairs}) == 1
    )


def short_name(symbol: Symbol) -> str:
    return unqualified(symbol.name)


def is_usable(symbol: Symbol) -> bool:
    """Say whether a symbol is neither private nor deleted."""
    facts = facts_of(symbol)
    return facts.access != "private" and "deleted" not in facts.specifiers


class Index:
    """Holds the symbols of one Api, public or not."""

    def __init__(self, api: Api) -> None:
        self.groups: dict[Group, list[Symbol]] = {}
        for symbol in api.symbols:
            self.groups.setdefault(group_of(symbol), []).append(symbol)
        self.public = list(self.groups)
        for symbol in api.included:
            self.groups.setdefault(group_of(symbol), []).append(symbol)
        self._public_objects = set(map(id, api.symbols))
        self._found: dict[tuple[object, ...], list[Symbol]] = {}

    @cached_property
    def _members(self) -> dict[tuple[str | None, str], list[Symbol]]:
        """The symbols by their parent and its specialization."""
        members = defaultdict(list)
        for (_, specialization, _), symbols in self.groups.items():
            for symbol in symbols:
                members[symbol.parent, specialization].append(symbol)
        return members

    @cached_property
    def _namespace_aliases(self) -> list[Symbol]:
        return [
            each for each in self._members.get((None, ""), ()) if "namespace" in facts_of(each).specifiers
        ]

    def is_public(self, symbol: Symbol) -> bool:
        return id(symbol) in self._public_objects

    def type_named(self, name: str, specialization: str = "") -> Symbol | None:
        found = self.groups.get((name, specialization, True)) or self.groups.get((name, "", True))
        return found[0] if found else None

    def parent_of(self, symbol: Symbol) -> Symbol | None:
        return self.type_named(symbol.parent, facts_of(symbol).specialization) if symbol.parent else None

    def members_of(self, owner: Symbol) -> list[Symbol]:
        return list(self._members.get((owner.name, facts_of(owner).specialization), ()))

    def lineage(self, owner: Symbol) -> list[Symbol]:
        """Return a class, and then the classes whose members it has too: its bases, or an alias's target."""
        found, seen = [owner], {owner.name}
        for symbol in found:
            facts = facts_of(symbol)
            for name in (facts.target, *(base.name for base in facts.bases if base.access != "private")):
                if name not in seen and (further := self.type_named(name)):
                    seen.add(name)
                    found.append(further)
        return found

    def lookup(self, symbol: Symbol) -> list[Symbol]:
        """Return the symbols that the name of a symbol from the other release resolves to in this one."""
        key = group_of(symbol), symbol.kind, symbol.parent
        if key not in self._found:
            self._found[key] = self._lookup(symbol)
        return self._found[key]

    def _lookup(self, symbol: Symbol) -> list[Symbol]:
        _, specialization, is_type = group = group_of(symbol)
        if own := list(self._usable(self.groups.get(group, ()), is_type)):
            return own
        for alias in self._namespace_aliases:
            facts = facts_of(alias)
            prefix = facts.scope if alias.declaration.startswith("using") else alias.name
            if symbol.name.startswith(f"{prefix}::") or not prefix:
                name = f"{facts.target}::{symbol.name.removeprefix(f'{prefix}::')}"
                if found := list(self._usable(self.groups.get((name, specialization, is_type), ()), is_type)):
                    return found
        owner = self.parent_of(symbol)
        if symbol.kind == "enumerator" and symbol.name != f"{symbol.parent}::{short_name(symbol)}":
            owner = self.type_named(facts_of(symbol).scope)  # callers name it by the scope around its enum
        is_constructor = symbol.parent and unqualified(symbol.parent) == short_name(symbol).lstrip("~")
        for other in self.lineage(owner) if owner else ():
            name = short_name(symbol)
            if is_constructor and owner and owner.kind == "typedef":
                name = "~" * name.startswith("~") + short_name(other)
            members = [member for member in self.members_of(other) if short_name(member) == name]
            if symbol.kind == "enumerator":
                members += self.groups.get((f"{other.name}::{name}", specialization, is_type), ())
            if members:
                return list(self._usable(members, is_type))
        return []

    def _usable(self, symbols: Iterable[Symbol], is_type: bool) -> Iterator[Symbol]:
        for symbol in filter(is_usable, symbols):
            facts = facts_of(symbol)
            if "using" in facts.specifiers and not is_type:
                yield from self.groups.get((facts.target, "", False), [symbol])
            else:
                yield symbol
