"""This module looks through the typedefs of one release."""

from collections.abc import Iterator

from msgspec.structs import replace

from apidoc.model.symbols import TYPE_KINDS, Api, CType, Layout, SymbolId

TAGGED = ("record", "enum")


class TypeTable:
    """This holds the typedefs and the bodies of one release, in one profile."""

    def __init__(self, api: Api, profile: str | None) -> None:
        self.targets = api.typedefs | api.profile_typedefs.get(profile or "", {})
        self.symbols = {s.id: s for s in (*api.included, *api.symbols) if s.kind in TYPE_KINDS}
        self.macros = {s.name for s in (*api.included, *api.symbols) if s.kind == "macro"}

    def aliases(self, ctype: CType) -> Iterator[CType]:
        """List the type, and each that its typedefs lead to in turn, with the qualifiers gathered so far."""
        seen = set()
        yield ctype
        while ctype.kind == "typedef" and ctype.name in self.targets and ctype.name not in seen:
            seen.add(ctype.name)
            ctype = qualified(self.targets[ctype.name], ctype)
            yield ctype

    def resolved(self, ctype: CType) -> CType:
        *_, last = self.aliases(ctype)
        if last.kind == "array":  # the qualifiers of an array are those of its elements
            return CType("array", last.name, (qualified(last.parts[0], last),))
        return last

    def innermost(self, ctype: CType) -> CType:
        """Give the type behind all typedefs, pointers and arrays."""
        seen = set()
        while (ctype := self.resolved(ctype)).kind in ("pointer", "array") and ctype not in seen:
            seen.add(ctype)
            ctype = ctype.parts[0]
        return ctype

    def layout_of(self, ctype: CType) -> Layout | None:
        symbol = self.symbols.get(SymbolId.of_type(ctype.name)) if ctype.kind in TAGGED else None
        return symbol.layout if symbol else None

    def has_tag(self, name: str) -> bool:
        symbol = self.symbols.get(SymbolId.of_type(name))
        return symbol is not None and symbol.has_tag


def qualified(ctype: CType, like: CType) -> CType:
    """Add the qualifiers of another type."""
    if not (like.const or like.volatile):
        return ctype
    return replace(ctype, const=ctype.const or like.const, volatile=ctype.volatile or like.volatile)
