"""This module decides whether two C types are the same to a caller."""

from enum import IntEnum

from msgspec.structs import replace

from apidoc.model.symbols import TYPE_KINDS, Api, CType, Layout, Symbol


class Relation(IntEnum):
    """A relation says how a new type stands to an old one. The members are in order of harm."""

    SAME = 0
    GAINED_CONST = 1
    UNKNOWN = 2
    DIFFERENT = 3


class TypeComparer:
    """This comparer reads both types with the new release's typedefs.

    A changed typedef is then one change of its own, and not one for each declaration that uses it.
    """

    def __init__(self, old: Api, new: Api) -> None:
        self._old_bodies = {symbol.name for symbol in old.symbols if symbol.layout}
        public = [symbol for symbol in new.symbols if symbol.kind in TYPE_KINDS]
        self._typedefs = {symbol.name: symbol.ctype for symbol in public if symbol.ctype}
        self._layouts = {symbol.name: symbol.layout for symbol in public}

    def layout_behind(self, typedef: Symbol) -> Layout | None:
        """The body of the type that a typedef of the new release is another name for."""
        return self._layouts.get(self._resolved(typedef.ctype).name) if typedef.ctype else None

    def is_opaque_retagged(self, old: CType, new: CType) -> bool:
        """`typedef struct a *t` became `struct b *`, both opaque: only callers naming the tag see it."""
        while old.kind == new.kind == "pointer" and old.const == new.const:
            old, new = old.parts[0], new.parts[0]
        new = self._resolved(new)
        is_opaque = old.name not in self._old_bodies and not self._layouts.get(new.name)
        return old.kind == new.kind == "record" and old.const == new.const and is_opaque

    def relation(self, old: CType, new: CType, *, parameter: bool = False) -> Relation:
        """For a parameter, arrays are pointers and its own `const` is nothing to the caller."""
        if old == new or _plain(old) == _plain(new):
            return Relation.SAME
        if old.name == new.name and {old.kind, new.kind} == {"typedef", "unknown"}:
            return Relation.SAME
        old, new = self._resolved(old), self._resolved(new)
        if parameter:
            old, new = _decayed(old), _decayed(new)
        elif (old.const, old.volatile) != (new.const, new.volatile):
            return Relation.DIFFERENT
        return self._unqualified_relation(old, new)

    def strict_relation(self, old: CType, new: CType, *, parameter: bool = False) -> Relation:
        """Where even a `const` more makes the types incompatible: in callbacks and results."""
        relation = self.relation(old, new, parameter=parameter)
        return Relation.DIFFERENT if relation == Relation.GAINED_CONST else relation

    def _unqualified_relation(self, old: CType, new: CType) -> Relation:
        if "unknown" in (old.kind, new.kind):
            return Relation.SAME if old.name == new.name else Relation.UNKNOWN
        if old.kind != new.kind or len(old.parts) != len(new.parts):
            return Relation.DIFFERENT
        if old.kind == "pointer":
            return self._pointee_relation(self._resolved(old.parts[0]), self._resolved(new.parts[0]))
        if old.kind == "function" and (old.name == "...") == (new.name == "..."):
            pairs = zip(old.parts, new.parts, strict=True)
            return max(self.strict_relation(before, after, parameter=True) for before, after in pairs)
        if old.name != new.name:
            return Relation.DIFFERENT
        return self.relation(old.parts[0], new.parts[0]) if old.kind == "array" else Relation.SAME

    def _pointee_relation(self, old: CType, new: CType) -> Relation:
        inner = self._unqualified_relation(old, new)
        if (
            old.const > new.const
            or old.volatile > new.volatile
            or (inner == Relation.GAINED_CONST and not new.const)
        ):
            return Relation.DIFFERENT
        gained = new.const > old.const or new.volatile > old.volatile
        return max(inner, Relation.GAINED_CONST if gained else Relation.SAME)

    def _resolved(self, ctype: CType) -> CType:
        const, volatile, seen = False, False, set()
        while True:
            const, volatile = const or ctype.const, volatile or ctype.volatile
            target = (
                self._typedefs.get(ctype.name) if ctype.kind != "builtin" and ctype.name not in seen else None
            )
            seen.add(ctype.name)
            if ctype.kind in ("record", "enum") and target and target.kind == "pointer":
                target = None  # `typedef struct a *a` does not redefine `struct a`
            target = target or (ctype.parts[0] if ctype.kind == "typedef" else None)
            if target is None:
                return CType(ctype.kind, ctype.name, ctype.parts, const, volatile)
            ctype = target


def _plain(ctype: CType) -> CType:
    """As its own release has it, with no typedef names."""
    if ctype.kind != "typedef":
        return replace(ctype, parts=tuple(map(_plain, ctype.parts)))
    target = _plain(ctype.parts[0])
    return replace(target, const=target.const or ctype.const, volatile=target.volatile or ctype.volatile)


def _decayed(ctype: CType) -> CType:
    if ctype.kind == "array":
        element = ctype.parts[0]
        const, volatile = element.const or ctype.const, element.volatile or ctype.volatile
        return CType("pointer", parts=(CType(element.kind, element.name, element.parts, const, volatile),))
    return CType("pointer", parts=(ctype,)) if ctype.kind == "function" else ctype
