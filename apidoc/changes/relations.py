"""Decides whether two types are the same to a caller.

The two types are walked together, through typedefs, and the worst relation at any level is the result. For a
parameter, a result or a field, that is then eased by the conversions that the compiler makes in that
position.
"""

from enum import IntEnum
from functools import cached_property

from msgspec.structs import replace

from apidoc.changes.type_table import TAGGED, TypeTable
from apidoc.changes.verdicts import Difference
from apidoc.model.symbols import TYPE_KINDS, Api, CType, Layout, Symbol, unqualified
from apidoc.syntax.tokens import IDENTIFIER

_INDIRECT = ("pointer", "reference")
_CONVERTING = {"std::basic_string", "std::basic_string_view", "std::optional", "std::span", "std::function"}


class Relation(IntEnum):
    """How a new type relates to an old one. The members are in order of harm."""

    SAME = 0
    COMPATIBLE = 1
    """The compiler takes one for the other, as it does an enum and its integer type."""
    CONVERTS = 2
    """C calls compile and work as before, but the function no longer fits a pointer of its old type."""
    UNKNOWN = 3
    PASSED_OTHERWISE = 4
    """Every call compiles and means the same, as when a `T` parameter becomes a `const T &`."""
    SAME_NUMBER = 5
    """A number is passed or returned as another type of the same bits."""
    SAME_BITS = 6
    """They are incompatible in source, and alike in memory, as `long *` and `long long *` are."""
    OTHER_BITS = 7
    """Calls may compile as before, and pass other bits, as when an `int` parameter becomes a `double`."""
    DIFFERENT = 8

    def fact(self, what: str, name: str, old: str, new: str) -> Difference:
        return Difference(
            f"{what}:{self.name.lower().replace('_', '-')}", name, old, new, is_hidden=old == new
        )


class TypeComparer:
    """Relates the types of two releases, taking a public typedef to be the same in both.

    A changed typedef is then one change of its own, and not one for each declaration that uses it.
    """

    def __init__(self, old: Api, new: Api, profile: str | None = None) -> None:
        self.old, self.new = TypeTable(old, profile), TypeTable(new, profile)
        self._old_api, self._new_api = old, new
        shared = self.old.targets.keys() & self.new.targets.keys()
        symbols = (*old.symbols, *new.symbols) if shared else ()
        self._reported = {s.name for s in symbols if s.name in shared and s.kind in TYPE_KINDS}
        self.unreported = {
            name for name in shared - self._reported if self.old.targets[name] != self.new.targets[name]
        }
        """The typedefs of C that changed and are no symbols, so that what is written alike may differ."""

    def relation(self, old: CType, new: CType, *, passed: bool = False, bodies: bool = True) -> Relation:
        """Relate two types as the compiler does.

        Where a value is `passed` or returned, an array is a pointer and its own `const` counts for nothing.
        Without `bodies`, the caller compares the layouts of the unnamed record that the types lead to.
        """
        worst = Relation.SAME
        waiting = [(old, new, passed)]
        seen = set(waiting)
        for before, after, is_passed in waiting:
            if self._meet_at_one_name(before, after, is_passed):
                continue
            if is_passed:
                before, after = self.old.passed(before), self.new.passed(after)
            else:
                before, after = self.old.resolved(before), self.new.resolved(after)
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
        """Relate a parameter's types, allowing for the conversion of an old argument to the new type."""
        if not (relation := self.relation(old, new, passed=True)):
            return relation
        before, after = self.old.passed(old), self.new.passed(new)
        if relation > Relation.SAME_BITS and "reference" in (before.kind, after.kind):
            return self._bound(before, after)
        if relation == Relation.DIFFERENT and self._takes_other_types(before, after):
            return Relation.OTHER_BITS
        if relation != Relation.SAME_BITS or before.kind != after.kind or before.kind not in _INDIRECT:
            return _converted(relation, before, after)
        given, had = self.old.split(before.parts[0])
        wanted, has = self.new.split(after.parts[0])
        if not had <= has:
            return relation
        if (given.name == "void") != (wanted.name == "void"):
            return Relation.CONVERTS if wanted.name == "void" else relation
        return max(Relation.COMPATIBLE, self.relation(given, wanted))

    def _bound(self, old: CType, new: CType) -> Relation:
        """Relate two parameters of which one is a reference, and that are not passed in the same way."""
        given, wanted = (each.parts[0] if each.kind == "reference" else each for each in (old, new))
        relation = self.parameter_relation(given, wanted)
        if new.kind == "reference" and not (new.name == "&" and self.new.resolved(wanted).const):
            # It binds only to lvalues or only to rvalues, unless its type is deduced or unknown.
            if self.new.resolved(wanted).kind == "generic" and (relation or new.name == "&&"):
                return Relation.OTHER_BITS
            return Relation.UNKNOWN if relation == Relation.UNKNOWN else Relation.DIFFERENT
        if relation > Relation.COMPATIBLE:
            return relation if relation in (Relation.UNKNOWN, Relation.DIFFERENT) else Relation.OTHER_BITS
        is_now_copied = new.kind != "reference" and not self.old.resolved(given).const
        return Relation.OTHER_BITS if is_now_copied else Relation.PASSED_OTHERWISE

    def _takes_other_types(self, old: CType, new: CType) -> bool:
        template = new.name.partition("<")[0]
        return new.kind == "generic" or (
            template != old.name.partition("<")[0] and template in self._converting
        )

    def result_relation(self, old: CType, new: CType) -> Relation:
        """Relate a result's types, for callers who take the new one as the old one, or else ignore it."""
        relation = self.relation(old, new, passed=True)
        before, after = self.old.resolved(old), self.new.resolved(new)
        if relation and before.name == "void":  # a record may be returned through a hidden parameter
            return Relation.CONVERTS if after.kind in ("builtin", "enum", *_INDIRECT) else Relation.UNKNOWN
        if relation == Relation.DIFFERENT and (before.kind == "reference") != (after.kind == "reference"):
            values = (each.parts[0] if each.kind == "reference" else each for each in (before, after))
            is_lvalue = before.kind == "reference" and not self.old.resolved(before.parts[0]).const
            return relation if is_lvalue or self.relation(*values, passed=True) else Relation.OTHER_BITS
        if relation == Relation.DIFFERENT and after.kind == "generic" != before.kind:
            return Relation.OTHER_BITS
        if relation == Relation.SAME_BITS and before.kind == after.kind and before.kind in _INDIRECT:
            expected, had = self.old.split(before.parts[0])
            given, has = self.new.split(after.parts[0])
            if has <= had and self.relation(expected, given) <= Relation.COMPATIBLE:
                return Relation.CONVERTS
        return _converted(relation, after, before)

    def object_relation(self, old: CType, new: CType, bodies: bool) -> Relation:
        """Relate a field's or variable's types.

        Losing its `const` or `volatile` only lets callers do more.
        """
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
        """Relate a bit-field's types.

        Of an integer type only the sign counts; its size shows in the layout.
        """
        before, after = self.old.resolved(old), self.new.resolved(new)
        if _is_integer(before) and _is_integer(after) and _is_signed(before) == _is_signed(after):
            new = replace(after, name=before.name, abi=before.abi)
        return self.relation(old, new)

    def _meet_at_one_name(self, old: CType, new: CType, is_passed: bool) -> bool:
        """Say whether both lead to one typedef that is compared separately, or that a release lacks."""
        if old.kind not in ("typedef", "unknown") or new.kind not in ("typedef", "unknown"):
            return False
        if (old.parts or new.parts) and old.name == new.name:
            is_as_qualified = is_passed or (old.const, old.volatile) == (new.const, new.volatile)
            return is_as_qualified and self._unreported_words.isdisjoint(IDENTIFIER.findall(old.name))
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
            is_distinct = old.const or old.volatile or "distinct" in (old.abi, new.abi)
            least = Relation.SAME_BITS if is_distinct else Relation.COMPATIBLE
            return max(least, _builtin_relation(_underlying(old), _underlying(new), signs=False)), 0
        if old.kind != new.kind:
            return Relation.DIFFERENT, 0
        if old.kind == "reference":
            return (Relation.SAME, 1) if old.name == new.name else (Relation.DIFFERENT, 0)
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
            if old.name != new.name and self._is_now_alias(old, new):
                return Relation.COMPATIBLE, 0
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

    def _is_now_alias(self, old: CType, new: CType) -> bool:
        """Tell whether the old name of a type of C++ now stands for the new type."""
        alias = self.new.named(old.name)
        return bool(alias and alias.cpp and alias.ctype and self.new.resolved(alias.ctype).name == new.name)

    def _is_only_renamed(self, old: CType, new: CType) -> bool:
        """Say whether one type went and the other came, with the same size, fields and offsets."""
        if self.new.named(old.name) or self.old.named(new.name):
            return False
        before, after = self.old.layout_of(old), self.new.layout_of(new)
        return before is not None and after is not None and _outline(before) == _outline(after)

    @cached_property
    def _unreported_words(self) -> set[str]:
        """Return the aliases and constants that changed and are no API, for which their users must answer."""
        before = {s.id: s for s in self._old_api.included if s.cpp and s.kind in ("typedef", "variable")}
        # The typedefs that C's rules list go by their last name, also those of a namespace.
        typedefs = (s for s in self._old_api.symbols if s.kind == "typedef") if self.unreported else ()
        words = self.unreported - {unqualified(typedef.name) for typedef in typedefs}
        names = {symbol.name for symbol in before.values()}
        for new in (*self._new_api.included, *self._new_api.symbols) if before else ():
            old = before.get(new.id) if new.name in names else None
            if (
                old
                and old is not new
                and (old.value != new.value or _canonical(self.old, old) != _canonical(self.new, new))
            ):
                words.add(unqualified(new.name))
        return words

    @cached_property
    def _converting(self) -> set[str]:
        """Return the classes that have a constructor which takes one argument, and is not explicit."""
        return _CONVERTING | {
            symbol.cpp.scope
            for symbol in self._new_api.symbols
            if symbol.cpp
            and symbol.params
            and unqualified(symbol.parent or "") == unqualified(symbol.name)
            and "explicit" not in symbol.cpp.specifiers
            and symbol.cpp.special not in ("copy", "move")
            and all(each.default is not None for each in symbol.params[1:])
        }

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


def _canonical(table: TypeTable, symbol: Symbol) -> CType | None:
    return symbol.ctype and table.canonical(symbol.ctype)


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


def _converted(relation: Relation, given: CType, wanted: CType) -> Relation:
    """Ease a relation where a passed number is converted. C++ does not convert an integer to an enum."""
    kinds = {given.kind, wanted.kind}
    is_scalar = not any(ctype.name == "void" or "__vector_size__" in ctype.name for ctype in (given, wanted))
    if not is_scalar or kinds not in ({"builtin"}, {"builtin", "enum"}):
        return relation
    if relation == Relation.SAME_BITS and wanted.abi != "distinct":
        return Relation.CONVERTS if "enum" in kinds else Relation.SAME_NUMBER
    return Relation.OTHER_BITS if relation == Relation.DIFFERENT and wanted.abi != "distinct" else relation


def _is_integer(ctype: CType) -> bool:
    return ctype.kind == "builtin" and bool(ctype.abi)


def _is_signed(integer: CType) -> bool:
    return "unsigned" not in integer.name


def _mentions(ctype: CType, name: str) -> bool:
    return ctype.name == name or any(_mentions(part, name) for part in ctype.parts)
