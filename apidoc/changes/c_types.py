"""This module decides whether two C types are the same to a caller."""

from enum import IntEnum
from functools import cached_property

from msgspec.structs import replace

from apidoc.changes.type_table import TAGGED, TypeTable
from apidoc.model.changes import BINARY, BOTH, SOURCE, Detail
from apidoc.model.symbols import TYPE_KINDS, Api, CType, Layout, SymbolId


class Relation(IntEnum):
    """A relation says how a new type stands to an old one. The members are in order of harm."""

    SAME = 0
    COMPATIBLE = 1
    """The compiler takes one for the other, as it does an enum and its integer type."""
    CONVERTS = 2
    """C calls compile and work as before, but the function no longer fits a pointer of its old type."""
    UNKNOWN = 3
    SAME_BITS = 4
    """They are incompatible in source, and alike in memory, as `long` and `long long` are."""
    OTHER_BITS = 5
    """Calls compile as before, and pass other bits, as when an `int` parameter becomes a `double`."""
    DIFFERENT = 6

    def detail(self, what: str, name: str, old: str, new: str) -> Detail:
        breaking = None if self in (Relation.CONVERTS, Relation.UNKNOWN) else self > Relation.UNKNOWN
        breaks = {Relation.CONVERTS: SOURCE, Relation.SAME_BITS: SOURCE, Relation.OTHER_BITS: BINARY}.get(
            self, BOTH
        )
        return Detail(what if old != new else "same-spelling", breaking, name, old, new, breaks=breaks)


class TypeComparer:
    """This comparer takes a public typedef for the same in both releases.

    A changed typedef is then one change of its own, and not one for each declaration that uses it.
    """

    def __init__(self, old: Api, new: Api, profile: str | None = None) -> None:
        self.old, self.new = TypeTable(old, profile), TypeTable(new, profile)
        self._new_api = new
        public = {symbol.name for symbol in (*old.symbols, *new.symbols) if symbol.kind in TYPE_KINDS}
        shared = self.old.targets.keys() & self.new.targets.keys()
        self._reported = shared & public
        self.hides_changes = any(self.old.targets[name] != self.new.targets[name] for name in shared - public)
        """A typedef that is no symbol changed, so declarations that are written alike may differ."""

    def relation(self, old: CType, new: CType, *, passed: bool = False, bodies: bool = True) -> Relation:
        """Relate two types as the compiler does.

        Where a value is `passed` or returned, an array is a pointer and its own `const` counts for nothing.
        Without `bodies`, the caller compares the layouts of the unnamed record that the types lead to.
        """
        worst = Relation.SAME
        waiting = [(old, new, passed)]
        seen = set(waiting)
        for before, after, is_passed in waiting:
            if self._meet_at_one_name(before, after):
                continue
            before, after = self.old.resolved(before), self.new.resolved(after)
            if is_passed:
                before, after = _decayed(before), _decayed(after)
            if (before.const, before.volatile) != (after.const, after.volatile):
                worst = max(worst, Relation.SAME_BITS)
            outer, count = self._outer_relation(before, after, bodies)
            worst = max(worst, outer)
            for pair in zip(before.parts[:count], after.parts, strict=False):
                if (inner := (*pair, before.kind == "function")) not in seen:
                    seen.add(inner)
                    waiting.append(inner)
        return worst

    def parameter_relation(self, old: CType, new: CType) -> Relation:
        """Callers give the old type where the new one is wanted, and C converts some arguments."""
        relation = self.relation(old, new, passed=True)
        before, after = _decayed(self.old.resolved(old)), _decayed(self.new.resolved(new))
        if relation != Relation.SAME_BITS or not before.kind == after.kind == "pointer":
            return _converted(relation, before, after)
        given, had = self.old.split(before.parts[0])
        wanted, has = self.new.split(after.parts[0])
        if not had <= has:
            return relation
        if (given.name == "void") != (wanted.name == "void"):
            return Relation.CONVERTS if wanted.name == "void" else relation
        return max(Relation.COMPATIBLE, self.relation(given, wanted))

    def result_relation(self, old: CType, new: CType) -> Relation:
        """Callers take the new type where they expect the old one, or else ignore it."""
        relation = self.relation(old, new, passed=True)
        before, after = self.old.resolved(old), self.new.resolved(new)
        if relation == Relation.DIFFERENT and before.name == "void":
            return Relation.OTHER_BITS
        if relation == Relation.SAME_BITS and before.kind == after.kind == "pointer":
            expected, had = self.old.split(before.parts[0])
            given, has = self.new.split(after.parts[0])
            if has <= had and self.relation(expected, given) <= Relation.COMPATIBLE:
                return Relation.CONVERTS
        return _converted(relation, before, after)

    def object_relation(self, old: CType, new: CType, bodies: bool) -> Relation:
        """A field or a variable may lose its own `const` or `volatile`, as callers can then only do more."""
        relation = self.relation(old, new, bodies=bodies)
        if relation != Relation.SAME_BITS:
            return relation
        (before, had), (after, has) = self.old.split(old), self.new.split(new)
        return (
            max(Relation.COMPATIBLE, self.relation(before, after, bodies=bodies)) if has <= had else relation
        )

    def is_only_passed(self, typedef: str) -> bool:
        """Say whether a typedef is the type of some parameters, and is used for nothing else."""
        users = [symbol for symbol in self._new_api.symbols if typedef in symbol.uses]
        for user in users:
            if user.kind != "function" or user.ctype is None:
                return False
            result, *parameters = user.ctype.parts
            if any(_mentions(part, typedef) for part in (result, *(p for p in parameters if p.parts))):
                return False
        return bool(users)

    def bit_field_relation(self, old: CType, new: CType) -> Relation:
        """Of a bit-field's integer type, only the sign shows. Its size shows in the layout."""
        before, after = self.old.resolved(old), self.new.resolved(new)
        if _is_integer(before) and _is_integer(after) and _is_signed(before) == _is_signed(after):
            new = replace(after, name=before.name, abi=before.abi)
        return self.relation(old, new)

    def _meet_at_one_name(self, old: CType, new: CType) -> bool:
        """Both are a typedef that is compared in its own right, or one that a release leaves undeclared."""
        if old.kind not in ("typedef", "unknown") or new.kind not in ("typedef", "unknown"):
            return False
        if old == new and old.name in self._reported:
            return True
        earlier = {
            (t.name, t.const, t.volatile): t.kind for t in self.old.aliases(old) if t.kind not in TAGGED
        }
        for alias in self.new.aliases(new):
            kinds = {alias.kind, earlier.get((alias.name, alias.const, alias.volatile))}
            if kinds == {"typedef", "unknown"} or (kinds == {"typedef"} and alias.name in self._reported):
                return True
        return False

    def _outer_relation(self, old: CType, new: CType, bodies: bool) -> tuple[Relation, int]:
        """Relate two types by their outermost level, and say how many of their parts are left to relate."""
        if "unknown" in (old.kind, new.kind):
            return Relation.SAME if old.name == new.name else Relation.UNKNOWN, 0
        if {old.kind, new.kind} == {"enum", "builtin"}:
            # To gcc, an enum is compatible with its integer type only where neither is qualified.
            least = Relation.SAME_BITS if old.const or old.volatile else Relation.COMPATIBLE
            return max(least, _builtin_relation(_underlying(old), _underlying(new), signs=False)), 0
        if old.kind != new.kind:
            return Relation.DIFFERENT, 0
        if old.kind == "pointer":
            pointees = self.old.resolved(old.parts[0]), self.new.resolved(new.parts[0])
            is_void = [pointee.name == "void" for pointee in pointees]
            if is_void[0] != is_void[1] and all(pointee.kind != "unknown" for pointee in pointees):
                return Relation.SAME_BITS, 0
            return Relation.SAME, 1
        if old.kind == "array":
            if old.name == new.name or {old.name, new.name} == {"", "0"}:
                return Relation.SAME, 1
            return Relation.DIFFERENT if old.name and new.name else Relation.COMPATIBLE, 1
        if old.kind == "function":
            return _function_relation(old, new)
        if old.kind in TAGGED:
            return self._tagged_relation(old, new, bodies)
        return _builtin_relation(old, new), 0

    def _tagged_relation(self, old: CType, new: CType, bodies: bool) -> tuple[Relation, int]:
        if old.name and new.name:
            if old.name == new.name or (old.name, new.name) in self._retagged:
                return Relation.SAME, 0
            return Relation.SAME_BITS if self._is_only_renamed(old, new) else Relation.DIFFERENT, 0
        if old.name and self.new.has_tag(old.name):
            return Relation.SAME_BITS, 0  # callers may still name the type that it had
        if old.kind == "enum":
            return Relation.SAME if _underlying(old).abi == _underlying(new).abi else Relation.DIFFERENT, 0
        if not bodies:
            return Relation.SAME, 0
        if old.name or new.name:
            return Relation.UNKNOWN, 0
        return (Relation.SAME, len(old.parts)) if old.abi == new.abi else (Relation.DIFFERENT, 0)

    def _is_only_renamed(self, old: CType, new: CType) -> bool:
        """One type went and another came, with the same size and the same fields in the same places."""
        if SymbolId.of_type(old.name) in self.new.symbols or SymbolId.of_type(new.name) in self.old.symbols:
            return False
        before, after = self.old.layout_of(old), self.new.layout_of(new)
        return before is not None and after is not None and _outline(before) == _outline(after)

    @cached_property
    def _retagged(self) -> set[tuple[str, str]]:
        """Pair the old and new tag behind each typedef or alias macro, where the old tag is gone."""
        pairs = set()
        for name, target in self.new.targets.items():
            earlier = self.old.targets.get(name, CType("record", name))
            if earlier != target and (name in self._reported or self.old.has_tag(name)):
                old, new = self.old.innermost(earlier), self.new.innermost(target)
                if not self.new.has_tag(old.name):
                    pairs.add((old.name, new.name))
        return pairs


def _outline(layout: Layout) -> tuple[object, ...]:
    return (
        layout.size,
        layout.alignment,
        [(field.name, field.type, field.bit_offset) for field in layout.fields],
    )


def _function_relation(old: CType, new: CType) -> tuple[Relation, int]:
    if old.abi != new.abi:
        return Relation.DIFFERENT, 0
    if "()" in (old.name, new.name):  # with no prototype, the parameters are anyone's guess
        return Relation.SAME if len(old.parts) == len(new.parts) else Relation.UNKNOWN, 1
    is_alike = (old.name, len(old.parts)) == (new.name, len(new.parts))
    return (Relation.SAME, len(old.parts)) if is_alike else (Relation.DIFFERENT, 0)


def _builtin_relation(old: CType, new: CType, signs: bool = True) -> Relation:
    if old.name == new.name:
        return Relation.SAME
    is_alike = _is_integer(old) and old.abi == new.abi and (not signs or _is_signed(old) == _is_signed(new))
    return Relation.SAME_BITS if is_alike else Relation.DIFFERENT


def _underlying(ctype: CType) -> CType:
    return ctype.parts[0] if ctype.parts else ctype


def _converted(relation: Relation, old: CType, new: CType) -> Relation:
    """C converts between any two numbers that are passed, though C++ makes no enum of an integer."""
    kinds = {old.kind, new.kind}
    is_scalar = not any(ctype.name == "void" or "__vector_size__" in ctype.name for ctype in (old, new))
    if relation == Relation.DIFFERENT and is_scalar and kinds in ({"builtin"}, {"builtin", "enum"}):
        return Relation.OTHER_BITS
    return Relation.CONVERTS if relation == Relation.SAME_BITS and "enum" in kinds else relation


def _is_integer(ctype: CType) -> bool:
    return ctype.kind == "builtin" and bool(ctype.abi)


def _is_signed(integer: CType) -> bool:
    return "unsigned" not in integer.name


def _mentions(ctype: CType, name: str) -> bool:
    return ctype.name == name or any(_mentions(part, name) for part in ctype.parts)


def _decayed(ctype: CType) -> CType:
    if ctype.kind in ("array", "function"):
        return CType("pointer", parts=ctype.parts if ctype.kind == "array" else (ctype,))
    return replace(ctype, const=False, volatile=False)
