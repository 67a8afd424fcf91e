"""This module finds what differs between two forms of any C++ symbol."""

from collections.abc import Iterator

from apidoc.changes.cpp.classes import ClassPair, access_details
from apidoc.changes.cpp.functions import function_details
from apidoc.changes.cpp.index import CLASS_KINDS, Index, facts_of
from apidoc.changes.cpp.templates import template_details
from apidoc.changes.cpp.types import Sameness, changed_internals, converting_classes, detail
from apidoc.model.changes import Detail
from apidoc.model.symbols import Symbol

_FUNCTIONS = ("function", "method")
_CONSTANTS = ("variable", "enumerator")


class Differences:
    """This compares symbols of two releases, each of which it can look names up in."""

    def __init__(self, old: Index, new: Index) -> None:
        self.old, self.new = old, new
        self._changed_internals, self._converting = changed_internals(old, new), converting_classes(new)

    def sameness(self, old: Symbol, new: Symbol) -> Sameness:
        return Sameness(facts_of(old), facts_of(new), self._changed_internals, self._converting)

    def between(self, old: Symbol, new: Symbol) -> list[Detail]:
        same = self.sameness(old, new)
        return [*access_details(same.old.access, same.new.access), *self._by_kind(old, new, same)]

    def _by_kind(self, old: Symbol, new: Symbol, same: Sameness) -> Iterator[Detail]:
        if old.kind in CLASS_KINDS and new.kind in CLASS_KINDS:
            yield from ClassPair(old, new, (self.old, self.new), same).details()
        elif not (same.old.is_read and same.new.is_read):
            return  # its text is compared, among what was not read
        elif old.kind != new.kind and "typedef" in (old.kind, new.kind):
            yield from self._alias_for_type(old, new)
        elif "using" in same.old.specifiers | same.new.specifiers:
            if same.old.target != same.new.target:
                yield detail("declaration", None, False, old=old.declaration, new=new.declaration)
        elif old.kind in _FUNCTIONS and new.kind in _FUNCTIONS:
            yield from function_details(old, new, same)
        elif old.kind == new.kind == "enum":
            yield from _enum(old, new, same)
        elif old.kind == new.kind or (old.kind in _CONSTANTS and new.kind in _CONSTANTS):
            yield from _alias_or_value(old, new, same)
        else:
            yield detail("kind", True, not old.inline, old=old.kind, new=new.kind)

    def _alias_for_type(self, old: Symbol, new: Symbol) -> Iterator[Detail]:
        """A type that is renamed and leaves an alias still serves callers, under new mangled names."""
        target = self.new.type_named(facts_of(new).target)
        is_same_kind = target and (target.kind == old.kind or {target.kind, old.kind} <= set(CLASS_KINDS))
        if not old.cpp or not new.cpp:  # C has `typedef struct a a` as one thing or the other
            return
        yield detail("declaration", not is_same_kind and None, None, old=old.declaration, new=new.declaration)
        if target and is_same_kind and facts_of(target).template is None:
            yield from self._by_kind(old, target, self.sameness(old, target))


def _enum(old: Symbol, new: Symbol, same: Sameness) -> Iterator[Detail]:
    if "scoped" in same.old.specifiers ^ same.new.specifiers:
        is_gained = "scoped" in same.new.specifiers
        yield detail("now" if is_gained else "no-longer", is_gained, False, "enum class")
    sizes = [symbol.layout.size if symbol.layout else None for symbol in (old, new)]
    if None not in sizes and sizes[0] != sizes[1]:
        yield detail("size", False, True, old=str(sizes[0]), new=str(sizes[1]))


def _alias_or_value(old: Symbol, new: Symbol, same: Sameness) -> Iterator[Detail]:
    before, after = same.old, same.new
    yield from template_details(same, is_function=False)
    if before.type and after.type and not same.of_types(before.type, after.type):
        verdict = None if before.type.uncertain or after.type.uncertain or before.template_names else True
        binary = not (old.inline or before.template_names) and verdict
        texts = (old.declaration, new.declaration)
        if texts[0] == texts[1]:
            texts = before.type.canonical, after.type.canonical
        yield detail("declaration", verdict, binary, old=texts[0], new=texts[1])
    elif old.value is not None and new.value is not None:
        if repr(old.value) != repr(new.value):
            yield detail("value", False, True, old=str(old.value), new=str(new.value))
    elif before.initializer and after.initializer and not same.of_text(before.initializer, after.initializer):
        yield detail("value", False, None, old=before.initializer, new=after.initializer)
    elif before.initializer and not after.initializer and new.kind == "variable":
        yield detail("no-longer", True, False, "constexpr")
    if old.kind == new.kind == "variable" and not old.inline and new.inline:
        yield detail("now-inline", False, True)
