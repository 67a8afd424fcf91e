"""This module finds what differs between two forms of a C++ class, apart from its methods."""

from collections.abc import Iterator
from typing import get_args

from apidoc.changes.cpp.index import Index, facts_of, is_usable
from apidoc.changes.cpp.templates import template_details
from apidoc.changes.cpp.types import Sameness, detail, shown
from apidoc.headers.written import declare
from apidoc.model.changes import Detail
from apidoc.model.cpp import Access, DataMember
from apidoc.model.symbols import Symbol

_BY_OPENNESS = get_args(Access)


def access_details(old: Access, new: Access, what: str = "now", name: str = "") -> Iterator[Detail]:
    if old != new:
        is_narrowed = _BY_OPENNESS.index(new) > _BY_OPENNESS.index(old)
        yield detail(what, is_narrowed, False, name or new, new=new)


class ClassPair:
    """This is one class in both releases."""

    def __init__(self, old: Symbol, new: Symbol, indexes: tuple[Index, Index], same: Sameness) -> None:
        self._old, self._new, self._same = old, new, same
        self._old_index, self._new_index = indexes
        self._sizes = [symbol.layout.size if symbol.layout else None for symbol in (old, new)]
        # Where a size is unknown, a change in what the class holds may or may not have changed it.
        self._is_resized = None if None in self._sizes else self._sizes[0] != self._sizes[1]

    def details(self) -> Iterator[Detail]:
        old, new = self._same.old, self._same.new
        is_read = old.is_read and new.is_read
        if is_read:
            yield from template_details(self._same, is_function=False)
        if self._old.layout is None:
            return
        if self._new.layout is None:
            yield detail("now-opaque", True, False)
            return
        if (self._old.kind == "union") != (self._new.kind == "union"):
            yield detail("kind", True, True, old=self._old.kind, new=self._new.kind)
        if "final" in old.specifiers ^ new.specifiers:
            yield detail(
                "now" if "final" in new.specifiers else "no-longer", "final" in new.specifiers, False, "final"
            )
        if is_read:
            yield from self._bases()
        yield from self._fields()
        yield from self._layout()
        yield from self._special_members()

    def _bases(self) -> Iterator[Detail]:
        old, new = self._same.old.bases, self._same.new.bases
        inherited = {symbol.name for symbol in self._new_index.lineage(self._new)}
        kept = []
        for before in old:
            after = next((base for base in new if self._same.of_types(before.type, base.type)), None)
            if after:
                kept.append(after)
                yield from access_details(before.access, after.access, "base-access", after.type.written)
                if before.is_virtual != after.is_virtual:
                    yield detail("base-virtual", False, True, after.type.written)
            elif self._is_api(before.name, self._old_index) and before.access != "private":
                is_indirect = before.name in inherited and all(base.name != before.name for base in new)
                if not is_indirect:
                    yield detail(
                        "base-removed", None if before.type.uncertain else True, False, before.type.written
                    )
        for after in new:
            if after not in kept and after.access != "private" and self._is_api(after.name, self._new_index):
                yield detail("base-added", False, self._is_resized is None and None, after.type.written)
        if kept != [base for base in new if base in kept]:
            yield detail("bases-reordered", False, True)

    def _is_api(self, base: str, index: Index) -> bool:
        symbol = index.type_named(base)
        return symbol is None or not facts_of(symbol).internal

    def _fields(self) -> Iterator[Detail]:
        before, after = (
            _visible_fields(self._old, self._old_index),
            _visible_fields(self._new, self._new_index),
        )
        own_old = {member.name: member for member in self._same.old.members}
        own_new = {member.name: member for member in self._same.new.members}
        for name, field in before.items():
            now = after.get(name) or own_new.get(name)
            if name not in own_old and self._is_of_public_base(name):
                continue
            if now is None:
                yield detail("field-removed", True, self._is_resized, _declared(field))
                continue
            yield from access_details(field.access, now.access, "field-access", name)
            if field.bit_width != now.bit_width:
                yield detail("field", False, True, name, _declared(field), _declared(now))
            elif not self._same.of_types(field.type, now.type):
                verdict = None if field.type.uncertain or now.type.uncertain else True
                yield detail("field", verdict, verdict, name, **shown(field.type, now.type))
        for name, field in own_new.items():
            if name in after and name not in before:
                grows = False if name in own_old else self._is_resized
                yield detail("field-added", False, grows, _declared(field))
        kept = [name for name in own_old if name in own_new and name in before]
        is_placed = [
            name for name in kept if None not in (own_old[name].bit_offset, own_new[name].bit_offset)
        ]
        # The order of an aggregate's fields is that of the values in `{1, 2}`.
        is_reordered = kept != [name for name in own_new if name in kept]
        is_aggregate = "default" in self._same.old.implicit and len(before) == len(own_old)
        if moved := [name for name in is_placed if own_old[name].bit_offset != own_new[name].bit_offset]:
            listed = ", ".join(moved[:6]) + (", …" if moved[6:] else "")
            yield detail("fields-moved", is_reordered and is_aggregate, True, listed)
        elif is_reordered:
            yield detail("fields-reordered", is_aggregate, True)

    def _is_of_public_base(self, field: str) -> bool:
        """A public base answers for its own fields."""
        bases = filter(self._old_index.is_public, self._old_index.lineage(self._old)[1:])
        return any(member.name == field for base in bases for member in facts_of(base).members)

    def _layout(self) -> Iterator[Detail]:
        old, new = self._same.old, self._same.new
        assert self._old.layout and self._new.layout
        alignments = self._old.layout.alignment, self._new.layout.alignment
        if self._is_resized:
            yield detail("size", False, True, old=str(self._sizes[0]), new=str(self._sizes[1]))
        elif self._is_resized is not None and alignments[0] != alignments[1]:
            yield detail("alignment", False, True, old=str(alignments[0]), new=str(alignments[1]))
        elif self._is_resized is None and self._private_fields_differ():
            yield detail("private-fields", False, None)
        # A virtual function that came or went is a change of its own.
        slots = [
            [slot for slot in a.virtuals if slot in b.virtuals or not slot]
            for a, b in ((old, new), (new, old))
        ]
        if slots[0] != slots[1]:
            yield detail("virtual-order", False, True)
        if "non-trivial" in old.specifiers ^ new.specifiers:
            verdict = None if any(member.type.uncertain for member in (*old.members, *new.members)) else True
            yield detail("not-trivial" if "non-trivial" in new.specifiers else "trivial", False, verdict)

    def _private_fields_differ(self) -> bool:
        old, new = (
            [m for m in facts.members if m.access == "private"] for facts in (self._same.old, self._same.new)
        )
        if len(self._same.old.members) == len(self._same.new.members) and len(old) != len(new):
            return False  # one only changed its access
        return len(old) != len(new) or not all(
            self._same.of_types(a.type, b.type) for a, b in zip(old, new, strict=True)
        )

    def _special_members(self) -> Iterator[Detail]:
        """The compiler stops supplying one when the class declares another constructor, for example."""
        members = [facts_of(member) for member in self._new_index.members_of(self._new) if is_usable(member)]
        offered = self._same.new.implicit | {facts.special for facts in members if facts.access == "public"}
        inherits = any(
            "using" in facts.specifiers or not facts.is_read or facts.template for facts in members
        )
        for special in ("default", "copy", "copy-assign", "destructor"):
            if special in self._same.old.implicit - offered:
                yield detail(f"no-{special}", None if special == "default" and inherits else True, False)


def _visible_fields(owner: Symbol, index: Index) -> dict[str, DataMember]:
    """Gives the fields that callers and subclasses can name, with the inherited ones."""
    classes = reversed(index.lineage(owner))
    return {
        field.name: field for each in classes for field in facts_of(each).members if field.access != "private"
    }


def _declared(field: DataMember) -> str:
    return declare(field.type.written, field.name) + (
        "" if field.bit_width is None else f" : {field.bit_width}"
    )
