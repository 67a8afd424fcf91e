"""This module lists what differs between two forms of one symbol, and whether each breaks callers."""

import re
from array import array
from collections.abc import Iterator
from difflib import SequenceMatcher

from apidoc.changes.c_types import Relation, TypeComparer
from apidoc.headers.written import declare, declare_field
from apidoc.model.changes import Detail
from apidoc.model.symbols import TYPE_KINDS, Layout, Symbol
from apidoc.syntax.tokens import closing, tokens_of

_BREAKS = {Relation.GAINED_CONST: False, Relation.UNKNOWN: None, Relation.DIFFERENT: True}
_SPARE_FIELD = re.compile(r"reserved|unused|pad|spare", re.IGNORECASE)
_CONSTANTS = ("macro", "enumerator")


def differences(old: Symbol, new: Symbol, types: TypeComparer) -> Iterator[Detail]:
    if old.kind == new.kind == "function":
        yield from _function(old, new, types)
    elif old.kind in TYPE_KINDS:
        yield from _type(old, new, types)
    elif old.kind in _CONSTANTS and new.kind in _CONSTANTS:
        yield from _constant(old, new)
    elif old.kind != new.kind:
        yield Detail("kind", old.kind != "macro" or None, old=old.kind, new=new.kind)
    elif old.ctype and new.ctype and (relation := types.relation(old.ctype, new.ctype)):
        yield Detail("declaration", _BREAKS[relation], old=old.declaration, new=new.declaration)
    elif old.value != new.value:
        yield Detail("value", True, old=str(old.value), new=str(new.value))


def _function(old: Symbol, new: Symbol, types: TypeComparer) -> Iterator[Detail]:
    assert old.ctype and new.ctype
    if relation := types.strict_relation(old.ctype.parts[0], new.ctype.parts[0], parameter=True):
        yield Detail("returns", _BREAKS[relation], old=old.returns or "", new=new.returns or "")
    if old.ctype.name == "()" and new.params:
        yield Detail("declaration", None, old=old.declaration, new=new.declaration)
    else:
        yield from _parameters(old, new, types)
    if (old.ctype.name == "...") != (new.ctype.name == "..."):
        yield Detail("parameter-added" if new.ctype.name == "..." else "parameter-removed", True, name="...")
    if old.inline != new.inline:
        yield Detail("now-inline" if new.inline else "now-linked", new.inline)


def _parameters(old: Symbol, new: Symbol, types: TypeComparer) -> Iterator[Detail]:
    assert old.ctype and new.ctype and old.params is not None and new.params is not None
    old_names, new_names = [p.name for p in old.params], [p.name for p in new.params]
    old_types, new_types = old.ctype.parts[1:], new.ctype.parts[1:]
    in_place = [types.relation(a, b, parameter=True) for a, b in zip(old_types, new_types, strict=False)]
    same_count = len(old_names) == len(new_names)
    if old_names != new_names and sorted(old_names) == sorted(new_names) and all(old_names):
        # With the same types it still compiles, and only the library knows what they now mean.
        breaking = Relation.DIFFERENT in in_place or None
        yield Detail("parameters-reordered", breaking, old=", ".join(old_names), new=", ".join(new_names))
        return
    if same_count:
        spans = [(0, len(old_names), 0, len(new_names))]
    else:
        old_keys, new_keys = ([p.name or p.type for p in params] for params in (old.params, new.params))
        spans = [opcode[1:] for opcode in SequenceMatcher(None, old_keys, new_keys, False).get_opcodes()]
    for old_start, old_end, new_start, new_end in spans:
        paired = old_end - old_start if old_end - old_start == new_end - new_start else 0
        for i, j in zip(range(old_start, old_start + paired), range(new_start, new_end), strict=False):
            if relation := types.relation(old_types[i], new_types[j], parameter=True):
                before, after = old.params[i], new.params[j]
                yield Detail(
                    "parameter", _BREAKS[relation], after.name or f"#{j + 1}", before.type, after.type
                )
        for param in old.params[old_start + paired : old_end]:
            yield Detail("parameter-removed", True, declare(param.type, param.name))
        for param in new.params[new_start + paired : new_end]:
            yield Detail("parameter-added", True, declare(param.type, param.name))


def _type(old: Symbol, new: Symbol, types: TypeComparer) -> Iterator[Detail]:
    lost_tag = not old.ctype and new.kind == "typedef" and not new.layout
    if lost_tag or (old.ctype and not new.ctype):
        yield Detail("declaration", True, old=old.declaration, new=new.declaration)
    elif old.kind != new.kind and "typedef" not in (old.kind, new.kind):
        yield Detail("kind", True, old=old.kind, new=new.kind)
    elif old.ctype and new.ctype and (relation := types.relation(old.ctype, new.ctype)):
        breaking = None if types.is_opaque_retagged(old.ctype, new.ctype) else _BREAKS[relation]
        yield Detail("declaration", breaking, old=old.declaration, new=new.declaration)
        return
    if old.layout and (layout := new.layout or types.layout_behind(new)):
        yield from _layout(old.layout, layout, types)
    elif old.layout and old.kind == new.kind:
        yield Detail("now-opaque", True)


def _layout(old: Layout, new: Layout, types: TypeComparer) -> Iterator[Detail]:
    before, after = {field.name: field for field in old.fields}, {field.name: field for field in new.fields}
    sizes_known = None not in (old.size, new.size)
    kept = [name for name in before if name in after]
    moved = [n for n in kept if sizes_known and before[n].bit_offset != after[n].bit_offset]
    reshaped = bool(moved) or old.size != new.size or not sizes_known
    for name, field in before.items():
        if name not in after:
            yield Detail("field-removed", reshaped or not _SPARE_FIELD.search(name), declare_field(field))
        elif field.bit_width != after[name].bit_width:
            yield Detail("field", True, name, declare_field(field), declare_field(after[name]))
        elif relation := types.relation(field.ctype, after[name].ctype):
            is_spare = bool(_SPARE_FIELD.search(name)) and old.size == new.size and sizes_known
            yield Detail(
                "field", False if is_spare else _BREAKS[relation], name, field.type, after[name].type
            )
    for name, field in after.items():
        if name not in before:
            displaces = (
                not sizes_known or old.size != new.size or any(not _SPARE_FIELD.search(n) for n in moved)
            )
            yield Detail("field-added", displaces, declare_field(field))
    if moved := [name for name in moved if not _SPARE_FIELD.search(name)]:
        yield Detail("fields-moved", True, ", ".join(moved[:6]) + (", …" if moved[6:] else ""))
    elif not sizes_known and kept != [name for name in after if name in before]:
        yield Detail("fields-reordered", True)
    if sizes_known and old.size != new.size:
        yield Detail("size", True, old=str(old.size), new=str(new.size))
    elif sizes_known and old.alignment != new.alignment:
        yield Detail("alignment", True, old=str(old.alignment), new=str(new.alignment))


def _constant(old: Symbol, new: Symbol) -> Iterator[Detail]:
    if old.value is not None and new.value is not None:
        if old.value != new.value:
            is_number = not isinstance(old.value, str)
            yield Detail("value", is_number or None, old=_literal(old.value), new=_literal(new.value))
    elif _definition(old) != _definition(new):
        takes_other_arguments = (old.params is None) != (new.params is None) or len(old.params or ()) != len(
            new.params or ()
        )
        yield Detail("declaration", takes_other_arguments or None, old=old.declaration, new=new.declaration)


def _literal(value: object) -> str:
    if isinstance(value, float) and array("f", [short := float(f"{value:.7g}")])[0] == value:
        return str(short)  # 1e-5f, and not 9.999999747378752e-06
    return f'"{value}"' if isinstance(value, str) else str(value)


def _definition(constant: Symbol) -> list[object]:
    """Its tokens, whatever its parameters are called, and less parentheses around the whole or one token."""
    numbers = {param.name: number for number, param in enumerate(constant.params or ())}
    text = re.sub(r"\A(?:#define )?\w+(?:\([^)]*\)| =)?", "", constant.declaration)
    tokens = tokens_of(re.sub(r"(?<!\w)\(\s*(\w+)\s*\)", r" \1 ", text))
    if tokens[:1] == ["("] and closing(tokens, 0) == len(tokens) - 1:
        tokens = tokens[1:-1]
    return [constant.params is None, len(numbers), *(numbers.get(token, token) for token in tokens)]
