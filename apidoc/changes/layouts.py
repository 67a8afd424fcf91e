"""This module lists what differs between two bodies of a struct, union or enum."""

from collections.abc import Iterator

from msgspec.structs import replace

from apidoc.changes.c_types import Relation, TypeComparer
from apidoc.changes.type_table import TypeTable
from apidoc.headers.written import declare_field
from apidoc.model.changes import BINARY, BOTH, SOURCE, Detail
from apidoc.model.symbols import CType, Field, Layout

_MOST_MOVED = 6
Fields = dict[str, Field]


def layout_differences(old: Layout, new: Layout, types: TypeComparer) -> list[Detail]:
    before, after = _fields(old, new, types.old), _fields(new, old, types.new)
    kept = [name for name in before if name in after]
    moved = [name for name in kept if _has_moved(before[name], after[name])]
    is_exact = old.estimate is None and new.estimate is None
    old_figures, new_figures = (side.estimate or (side.size, side.alignment) for side in (old, new))
    is_reshaped = bool(moved) or old_figures[0] != new_figures[0]
    details = [detail for name in kept for detail in _retyped(before[name], after[name], types)]
    details += _lost_and_gained(before, after, types, is_reshaped, is_exact)
    if is_exact:
        if moved:
            listed = ", ".join(moved[:_MOST_MOVED]) + (", …" if moved[_MOST_MOVED:] else "")
            details.append(Detail("fields-moved", True, listed, breaks=BINARY))
        for what, was, now in zip(("size", "alignment"), old_figures, new_figures, strict=True):
            if was != now:
                return [*details, Detail(what, True, old=str(was), new=str(now), breaks=BINARY)]
    elif moved and kept != [name for name in after if name in before]:
        details.append(Detail("fields-reordered", True, breaks=BINARY))
    elif old.estimate and new.estimate and not any(detail.breaking is not False for detail in details):
        details += [Detail("packing", None, breaks=BINARY)] if moved or old_figures != new_figures else []
    return details


def element_of(ctype: CType) -> CType:
    while ctype.kind == "array":
        ctype = ctype.parts[0]
    return ctype


def _fields(layout: Layout, other: Layout, table: TypeTable) -> Fields:
    """Give the fields by name, and open up a named record where the other side has an unnamed one."""
    opened_there = {_parent(field) for field in other.fields}
    opened_here = {_parent(field) for field in layout.fields}
    fields: Fields = {}
    waiting = list(layout.fields)
    for field in waiting:
        if (parent := fields.get(_parent(field))) and parent.private:
            field = replace(field, private=True)
        fields[field.name] = field
        if field.name in opened_there - opened_here and (
            inner := table.layout_of(table.innermost(field.ctype))
        ):
            opened_here.update(f"{field.name}.{_parent(member)}" for member in inner.fields)
            waiting += (
                replace(
                    member,
                    name=f"{field.name}.{member.name}",
                    bit_offset=field.bit_offset + member.bit_offset,
                )
                for member in inner.fields
            )
    return fields


def _parent(field: Field) -> str:
    return field.name.rpartition(".")[0]


def _has_moved(old: Field, new: Field) -> bool:
    return old.bit_offset != new.bit_offset and not old.private and not _may_be_used_up(old, new)


def _may_be_used_up(old: Field, new: Field) -> bool:
    """What may be spare room shrank, as it does when a new field takes a part of it."""
    can_shrink = old.ctype.kind == "array" or None not in (old.bit_width, new.bit_width)
    return old.private is None and can_shrink and new.bits < old.bits


def _retyped(old: Field, new: Field, types: TypeComparer) -> Iterator[Detail]:
    texts = old.type, new.type
    if old.bit_width is None and new.bit_width is None:
        # The fields of an unnamed record are compared one by one.
        is_opened = any(
            element_of(f.ctype).kind == "record" and not element_of(f.ctype).name for f in (old, new)
        )
        relation = types.object_relation(old.ctype, new.ctype, bodies=not is_opened)
    else:
        texts = declare_field(old), declare_field(new)
        relation = types.bit_field_relation(old.ctype, new.ctype)
        if old.bits != new.bits:
            relation = Relation.DIFFERENT
        elif old.bit_width is None:  # a bit-field has no address
            relation = max(relation, Relation.SAME_BITS)
    if relation and (old.private or _may_be_used_up(old, new)):
        relation = Relation.COMPATIBLE if old.private else Relation.UNKNOWN
    if relation:
        yield relation.detail("field", old.name, *texts)


def _lost_and_gained(
    before: Fields, after: Fields, types: TypeComparer, is_reshaped: bool, is_exact: bool
) -> Iterator[Detail]:
    lost, gained = _only_in(before, after), _only_in(after, before)
    for field in lost:
        breaking = {True: False, None: None, False: True}[field.private]
        heir = next((other for other in gained if _is_renamed(field, other, types)), None)
        if heir and not field.private and not heir.private:
            gained.remove(heir)
            yield Detail("field-renamed", breaking, old=field.name, new=heir.name, breaks=SOURCE)
        else:
            yield Detail("field-removed", breaking, declare_field(field), breaks=SOURCE if heir else BOTH)
    spare = [field for field in before.values() if field.private is not False]
    has_used_room = any(field.name not in after or after[field.name].bits != field.bits for field in spare)
    for field in gained:
        if is_exact:
            breaking = is_reshaped
        elif is_reshaped:
            breaking = None if has_used_room else True
        else:  # under a guess a gap between fields may not be there, but spare room is
            breaking = False if any(_lies_in(field, room) for room in spare) else None
        yield Detail("field-added", breaking, declare_field(field), breaks=BINARY)


def _only_in(side: Fields, other: Fields) -> list[Field]:
    """Leave out the fields inside one that is listed itself."""
    return [f for f in side.values() if f.name not in other and (not _parent(f) or _parent(f) in other)]


def _is_renamed(old: Field, new: Field, types: TypeComparer) -> bool:
    return (old.bit_offset, old.bits) == (new.bit_offset, new.bits) and not types.relation(
        old.ctype, new.ctype
    )


def _lies_in(field: Field, room: Field) -> bool:
    return (
        room.bit_offset <= field.bit_offset and field.bit_offset + field.bits <= room.bit_offset + room.bits
    )
