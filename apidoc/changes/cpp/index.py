"""This module looks up C++ names in one Api, through bases, aliases and using-declarations."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from apidoc.model.cpp import CppFacts, CppParameter, DataMember, TypeName
from apidoc.model.symbols import TYPE_KINDS, Api, Symbol, unqualified

CLASS_KINDS = ("class", "struct", "union")


class Group(NamedTuple):
    """This is what the overloads of one function share, and what a class keeps when it becomes an alias."""

    name: str
    specialization: str
    is_type: bool

    @classmethod
    def of(cls, symbol: Symbol) -> "Group":
        return cls(symbol.name, symbol.cpp.specialization if symbol.cpp else "", symbol.kind in TYPE_KINDS)


def facts_of(symbol: Symbol) -> CppFacts:
    """A C declaration gets the facts that its text gives, so that it can be held against its C++ form."""
    if symbol.cpp:
        return symbol.cpp
    fields = symbol.layout.fields if symbol.layout else ()
    is_placed = symbol.layout and symbol.layout.size is not None
    return CppFacts(
        specifiers=frozenset(["variadic"] * symbol.declaration.endswith("...)")),
        type=_as_written(symbol.returns) if symbol.returns else None,
        parameters=tuple(CppParameter(each.name, _as_written(each.type)) for each in symbol.params or ()),
        members=tuple(
            DataMember(
                f.name, _as_written(f.type), "public", f.bit_offset if is_placed else None, f.bit_width
            )
            for f in fields
        ),
        implicit=frozenset({"default", "copy", "move", "copy-assign", "move-assign", "destructor"}),
    )


def _as_written(c_type: str) -> TypeName:
    return TypeName(c_type, re.sub(r"\b(?:struct|union|enum) ", "", c_type).replace("_Bool", "bool"))


def short_name(symbol: Symbol) -> str:
    return unqualified(symbol.name)


def is_usable(symbol: Symbol) -> bool:
    """Tells whether a caller who can name its scope can use it."""
    facts = facts_of(symbol)
    return facts.access != "private" and "deleted" not in facts.specifiers


class Index:
    """This holds the C++ symbols of one Api, public or not, and the C ones that the other side has as C++."""

    def __init__(self, api: Api, bridged: set[Group]) -> None:
        self.groups: dict[Group, list[Symbol]] = defaultdict(list)
        self.public: dict[Group, list[Symbol]] = defaultdict(list)
        self._members: dict[str | None, list[Symbol]] = defaultdict(list)
        self._public_objects = set(map(id, api.symbols))
        for symbols in (api.symbols, api.included):
            for symbol in symbols:
                if symbol.cpp or (symbol.kind != "macro" and Group.of(symbol) in bridged):
                    group = Group.of(symbol)
                    self.groups[group].append(symbol)
                    self._members[symbol.parent].append(symbol)
                    if symbols is api.symbols:
                        self.public[group].append(symbol)

    @cached_property
    def _namespace_aliases(self) -> list[Symbol]:
        return [
            symbol for symbol in self._members.get(None, ()) if "namespace" in facts_of(symbol).specifiers
        ]

    def is_public(self, symbol: Symbol) -> bool:
        return id(symbol) in self._public_objects

    def type_named(self, name: str, specialization: str = "") -> Symbol | None:
        found = self.groups.get(Group(name, specialization, True)) or self.groups.get(Group(name, "", True))
        return found[0] if found else None

    def parent_of(self, symbol: Symbol) -> Symbol | None:
        return self.type_named(symbol.parent, facts_of(symbol).specialization) if symbol.parent else None

    def members_of(self, owner: Symbol) -> list[Symbol]:
        specialization = facts_of(owner).specialization
        return [
            each
            for each in self._members.get(owner.name, ())
            if facts_of(each).specialization == specialization
        ]

    def lineage(self, owner: Symbol) -> list[Symbol]:
        """Gives a class, and then the classes whose members it has too: its bases, or an alias's target."""
        found, seen = [owner], {owner.name}
        for symbol in found:
            facts = facts_of(symbol)
            for name in (facts.target, *(base.name for base in facts.bases if base.access != "private")):
                if name not in seen and (further := self.type_named(name)):
                    seen.add(name)
                    found.append(further)
        return found

    def lookup(self, symbol: Symbol) -> list[Symbol]:
        """Gives what a caller now gets who names a symbol of the other side."""
        group = Group.of(symbol)
        if own := list(self._usable(self.groups.get(group, ()), group.is_type)):
            return own
        for alias in self._namespace_aliases:
            facts = facts_of(alias)
            prefix = facts.scope if alias.declaration.startswith("using") else alias.name
            if symbol.name.startswith(f"{prefix}::") or not prefix:
                name = f"{facts.target}::{symbol.name.removeprefix(f'{prefix}::')}"
                if found := list(self._usable(self.groups.get(group._replace(name=name), ()), group.is_type)):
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
                members += self.groups.get(group._replace(name=f"{other.name}::{name}"), ())
            if members:
                return list(self._usable(members, group.is_type))
        return []

    def _usable(self, symbols: Iterable[Symbol], is_type: bool) -> Iterator[Symbol]:
        for symbol in filter(is_usable, symbols):
            facts = facts_of(symbol)
            if "using" in facts.specifiers and not is_type:
                yield from self.groups.get(Group(facts.target, "", False), [symbol])
            else:
                yield symbol
