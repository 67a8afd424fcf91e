"""Resolves the typedefs of one release."""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from apidoc.model.symbols import TYPE_KINDS, Api, CType, Layout, Symbol, SymbolId
from apidoc.model.types import aliases, qualified_like, resolved

TAGGED = ("record", "enum")


class TypeTable:
    """The typedefs and the bodies of one release, in one profile."""

    def __init__(self, api: Api, profile: str | None) -> None:
        self.targets = api.typedefs | api.profile_typedefs.get(profile or "", {})
        self._all = (*api.included, *api.symbols)

    @cached_property
    def _types(self) -> dict[str, Symbol]:
        return {s.name: s for s in self._all if not s.signature and s.kind in TYPE_KINDS}

    @cached_property
    def macros(self) -> set[str]:
        return {symbol.name for symbol in self._all if symbol.kind == "macro"}

    def named(self, name: str) -> Symbol | None:
        """Return the type of this name, and not a specialization of it."""
        return self._types.get(name)

    def aliases(self, ctype: CType) -> Iterator[CType]:
        return aliases(ctype, self.targets)

    def resolved(self, ctype: CType) -> CType:
        last = resolved(ctype, self.targets)
        if last.kind == "array":  # the qualifiers of an array are those of its elements
            return CType("array", last.name, (qualified_like(last.parts[0], last),))
        return last

    def canonical(self, ctype: CType) -> CType:
        """Return the type with no typedef left in it."""
        ctype = self.resolved(ctype)
        return replace(ctype, parts=tuple(map(self.canonical, ctype.parts))) if ctype.parts else ctype

    def passed(self, ctype: CType) -> CType:
        """Return a parameter's type, where an array is a pointer and its own `const` counts for nothing."""
        ctype = self.resolved(ctype)
        if ctype.kind in ("array", "function"):
            return CType("pointer", parts=ctype.parts if ctype.kind == "array" else (ctype,))
        return replace(ctype, const=False, volatile=False)

    def split(self, ctype: CType) -> tuple[CType, set[str]]:
        """Return a type without its own qualifiers, and those qualifiers."""
        ctype = self.resolved(ctype)
        if ctype.kind == "array":
            element, qualifiers = self.split(ctype.parts[0])
            return replace(ctype, parts=(element,)), qualifiers
        qualifiers = {name for name in ("const", "volatile") if getattr(ctype, name)}
        return replace(ctype, const=False, volatile=False), qualifiers

    def innermost(self, ctype: CType) -> CType:
        """Return the type behind all typedefs, pointers and arrays."""
        seen = set()
        while (ctype := self.resolved(ctype)).kind in ("pointer", "array") and ctype not in seen:
            seen.add(ctype)
            ctype = ctype.parts[0]
        return ctype

    def layout_of(self, ctype: CType) -> Layout | None:
        symbol = self.named(ctype.name) if ctype.kind in TAGGED else None
        return symbol.layout if symbol else None

    def has_tag(self, name: str) -> bool:
        """Say whether a type of its own has this tag. An alias macro only lends one."""
        symbol = self.named(name)
        if symbol and symbol.cpp:
            return symbol.kind != "typedef"
        return symbol is not None and symbol.has_tag and not symbol.declaration.startswith("#define")


def as_written(ctype: CType) -> CType:
    """Return the type without the targets of its typedefs."""
    parts = () if ctype.kind == "typedef" else tuple(map(as_written, ctype.parts))
    return replace(ctype, parts=parts) if ctype.parts else ctype


def element_of(ctype: CType) -> CType:
    while ctype.kind == "array":
        ctype = ctype.parts[0]
    return ctype


def with_alias_macros(api: Api, other: Api) -> Api:
    """Take `#define k_old k_new` for a typedef, where `k_old` is a type in the other release."""
    macros = {symbol.name for symbol in api.symbols if symbol.kind == "macro"}
    other_types = {s.id: s for s in other.symbols if not s.cpp and s.name in macros and s.kind in TYPE_KINDS}
    if not other_types:
        return api
    types = {symbol.id: symbol for symbol in api.symbols if symbol.kind in TYPE_KINDS and not symbol.cpp}
    lent = {}
    for macro in api.symbols:
        if macro.kind == "macro" and (identity := SymbolId.of_type(macro.name)) in other_types:
            target = types.get(SymbolId.of_type(macro.declaration.removeprefix(f"#define {macro.name} ")))
            if target and identity not in types:
                tag = CType("enum" if target.kind == "enum" else "record", target.name)
                ctype = CType("typedef", target.name) if target.ctype else tag
                # Unlike a typedef, the macro also serves after `struct`.
                has_tag = target.has_tag and other_types[identity].has_tag
                lent[macro.id] = replace(macro, kind="typedef", ctype=ctype, has_tag=has_tag, expansion=None)
    if not lent:
        return api
    typedefs = {alias.name: alias.ctype for alias in lent.values() if alias.ctype}
    return replace(
        api, symbols=tuple(lent.get(s.id, s) for s in api.symbols), typedefs=api.typedefs | typedefs
    )
