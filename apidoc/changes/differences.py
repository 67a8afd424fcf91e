"""This module lists what differs between two forms of one symbol, and whom each difference breaks."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from apidoc.changes.c_types import Relation, TypeComparer
from apidoc.changes.constants import constant_differences, value_difference
from apidoc.changes.layouts import layout_differences
from apidoc.headers.written import declare
from apidoc.model.changes import BINARY, BOTH, SOURCE, Detail
from apidoc.model.symbols import LINKED_KINDS, TYPE_KINDS, CType, Symbol

_CONSTANTS = ("macro", "enumerator")


def differences(old: Symbol, new: Symbol, types: TypeComparer) -> Iterator[Detail]:
    if old.kind in TYPE_KINDS and new.kind in TYPE_KINDS:
        yield from _type(old, new, types)
    elif old.kind in _CONSTANTS and new.kind in _CONSTANTS:
        yield from constant_differences(old, new)
    elif old.kind != new.kind:
        yield from _other_kind(old, new)
        return
    else:
        yield from _function(old, new, types) if old.kind == "function" else _variable(old, new, types)
        yield from _linkage(old, new)
    if "macro" not in (old.kind, new.kind) and old.expansion != new.expansion:
        what = "now-redirected" if new.hidden_by else "no-longer-redirected"
        yield Detail(what, None, new.hidden_by or old.hidden_by, breaks=SOURCE)
    # A macro that one release guessed may be one that the other defines, and then its effect was measured.
    before = [word for word in old.attributes if word not in types.new.macros]
    after = [word for word in new.attributes if word not in types.old.macros]
    yield from _attributes(before, after, breaking=None)


def profile_details(old: Symbol, new: Symbol) -> Iterator[Detail]:
    if old.profiles != new.profiles:
        is_widened = not new.profiles or (bool(old.profiles) and set(old.profiles) <= set(new.profiles))
        listed = ", ".join(new.profiles or old.profiles)
        yield Detail("profiles" if new.profiles else "no-profile", not is_widened, listed, breaks=SOURCE)


def _attributes(old: list[str], new: list[str], breaking: bool | None) -> Iterator[Detail]:
    for what, own, other in (("attribute-removed", old, new), ("attribute-added", new, old)):
        yield from (Detail(what, breaking, word, breaks=BINARY) for word in own if word and word not in other)


def _other_kind(old: Symbol, new: Symbol) -> Iterator[Detail]:
    """A macro often stands in for what it replaces, but no library exports one."""
    if old.kind in LINKED_KINDS and not old.inline:
        takes_its_calls = new.kind == "macro" and (
            new.params is None or len(new.params) == len(old.params or ())
        )
        yield Detail("kind", True, old=old.kind, new=new.kind, breaks=BINARY if takes_its_calls else BOTH)
    else:
        breaking = None if "macro" in (old.kind, new.kind) else True
        yield Detail("kind", breaking, old=old.kind, new=new.kind, breaks=SOURCE)
    if old.value is not None and new.value is not None and (detail := value_difference(old, new)):
        yield detail


def _linkage(old: Symbol, new: Symbol) -> Iterator[Detail]:
    if old.inline != new.inline:
        yield Detail("now-inline" if new.inline else "now-linked", new.inline, breaks=BINARY)
    elif not new.inline:
        exported = [symbol.link_name or symbol.name for symbol in (old, new)]
        if old.link_name != new.link_name and exported[0] != exported[1]:
            yield Detail("link-name", True, old=exported[0], new=exported[1], breaks=BINARY)
        if old.c_linkage and not new.c_linkage:
            yield Detail("lost-c-linkage", None, breaks=SOURCE)


def _function(old: Symbol, new: Symbol, types: TypeComparer) -> Iterator[Detail]:
    assert old.ctype and new.ctype
    if relation := types.result_relation(old.ctype.parts[0], new.ctype.parts[0]):
        yield relation.detail("returns", "", old.returns or "", new.returns or "")
    if "()" in (old.ctype.name, new.ctype.name) and (old.params or new.params):
        yield Detail("declaration", None, old=old.declaration, new=new.declaration)
    else:
        yield from _parameters(old, new, types)
        if (old.ctype.name == "...") != (new.ctype.name == "..."):
            yield Detail("parameter-added" if new.ctype.name == "..." else "parameter-removed", True, "...")
    yield from _attributes([old.ctype.abi], [new.ctype.abi], breaking=True)


def _parameters(old: Symbol, new: Symbol, types: TypeComparer) -> Iterator[Detail]:
    assert old.ctype and new.ctype and old.params is not None and new.params is not None
    old_names, new_names = [p.name for p in old.params], [p.name for p in new.params]
    old_types, new_types = old.ctype.parts[1:], new.ctype.parts[1:]
    if old_names != new_names and sorted(old_names) == sorted(new_names) and all(old_names):
        # With the same types it still compiles, and only the library knows what they now mean.
        breaking = max(map(types.parameter_relation, old_types, new_types)) > Relation.UNKNOWN or None
        yield Detail("parameters-reordered", breaking, old=", ".join(old_names), new=", ".join(new_names))
        return
    if len(old_names) == len(new_names):
        spans = [(0, len(old_names), 0, len(new_names))]
    else:
        old_keys, new_keys = ([p.name or p.type for p in params] for params in (old.params, new.params))
        spans = [opcode[1:] for opcode in SequenceMatcher(None, old_keys, new_keys, False).get_opcodes()]
    for old_start, old_end, new_start, new_end in spans:
        if old_end - old_start == new_end - new_start:
            for i, j in zip(range(old_start, old_end), range(new_start, new_end), strict=True):
                if relation := types.parameter_relation(old_types[i], new_types[j]):
                    before, after = old.params[i], new.params[j]
                    yield relation.detail("parameter", after.name or f"#{j + 1}", before.type, after.type)
            continue
        for param in old.params[old_start:old_end]:
            yield Detail("parameter-removed", True, declare(param.type, param.name))
        for param in new.params[new_start:new_end]:
            yield Detail("parameter-added", True, declare(param.type, param.name))


def _variable(old: Symbol, new: Symbol, types: TypeComparer) -> Iterator[Detail]:
    assert old.ctype and new.ctype
    yield from _object_type(
        old, new, types.object_relation(old.ctype, new.ctype, bodies=_has_no_body(old, new)), types
    )
    if old.thread_local != new.thread_local:
        what = "attribute-added" if new.thread_local else "attribute-removed"
        yield Detail(what, True, "_Thread_local", breaks=BINARY)
    if old.value is not None and new.value is not None:
        if detail := value_difference(old, new):
            yield detail
    elif old.inline and new.inline and old.initializer != new.initializer:
        yield Detail("initializer", None, breaks=BINARY)


def _type(old: Symbol, new: Symbol, types: TypeComparer) -> Iterator[Detail]:
    if old.has_tag and not new.has_tag:
        # Callers seldom name the tag of an opaque type that has a typedef.
        breaking = None if old.ctype and not old.layout else True
        keyword = "struct" if old.kind == "typedef" else old.kind
        yield Detail("tag-removed", breaking, f"{keyword} {old.name}", breaks=SOURCE)
    if old.ctype and not new.ctype:
        yield Detail("declaration", True, old=old.declaration, new=new.declaration, breaks=SOURCE)
    if old.kind != new.kind and "typedef" not in (old.kind, new.kind):
        yield Detail("kind", True, old=old.kind, new=new.kind)
    relation = Relation.SAME
    if new.ctype and (old.ctype or not new.has_tag):
        relation = types.relation(_target(old), new.ctype, bodies=_has_no_body(old, new))
    if relation == Relation.SAME_BITS and types.is_only_passed(new.name):
        relation = types.parameter_relation(_target(old), _target(new)) or relation
    yield from _object_type(old, new, relation, types)


def _object_type(old: Symbol, new: Symbol, relation: Relation, types: TypeComparer) -> list[Detail]:
    """Compare what two typedefs, tags or variables are declared as: the type, its body and its alignment."""
    details = [relation.detail("declaration", "", old.declaration, new.declaration)] if relation else []
    if relation < Relation.DIFFERENT:
        details += _body(old, new, types)
    if all(detail.breaking is False for detail in details) and old.alignment and new.alignment:
        is_inherited = old.ctype == new.ctype and len(set(old.alignment)) == len(set(new.alignment)) == 1
        if old.alignment[0] != new.alignment[0] and not is_inherited:
            details.append(
                Detail("alignment", True, old=str(old.alignment[0]), new=str(new.alignment[0]), breaks=BINARY)
            )
    return details


def _body(old: Symbol, new: Symbol, types: TypeComparer) -> list[Detail]:
    """A symbol answers for the body that it defines, and a typedef also for one whose tag changed."""
    if _has_no_body(old, new) and (old.kind == "variable" or old.ctype == new.ctype):
        return []
    before, after = types.old.innermost(_target(old)), types.new.innermost(_target(new))
    if _has_no_body(old, new) and before.name == after.name:
        return []
    old_layout, new_layout = (
        old.layout or types.old.layout_of(before),
        new.layout or types.new.layout_of(after),
    )
    if old_layout and new_layout:
        return layout_differences(old_layout, new_layout, types)
    if old_layout and before.kind == after.kind:
        return [Detail("now-opaque", True, breaks=SOURCE)]
    if before.kind == after.kind == "record" and before.name != after.name and not old.has_tag:
        return [Detail("declaration", None, old=old.declaration, new=new.declaration, breaks=SOURCE)]
    return []


def _has_no_body(old: Symbol, new: Symbol) -> bool:
    return old.layout is None and new.layout is None


def _target(symbol: Symbol) -> CType:
    return symbol.ctype or CType("enum" if symbol.kind == "enum" else "record", symbol.name)
