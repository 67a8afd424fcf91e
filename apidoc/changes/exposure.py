"""Finds how a class that is no API, such as one in `detail`, changes the public symbols that use it."""

from collections.abc import Iterator

from apidoc.changes.differences import Differ
from apidoc.changes.index import CLASS_KINDS, Index, facts_of
from apidoc.changes.verdicts import Difference
from apidoc.model.symbols import Symbol


def depends_on_others(symbol: Symbol, index: Index) -> bool:
    """Say whether a symbol of C++ that stays the same can still change, through a base or a hidden class."""
    if symbol.kind in CLASS_KINDS:
        return bool(facts_of(symbol).bases)
    if symbol.kind == "typedef" and symbol.parent:
        return any(facts_of(each).internal for each in _held_classes(symbol, index))
    return symbol.kind == "typedef" or not symbol.inline


def _held_classes(symbol: Symbol, index: Index) -> Iterator[Symbol]:
    """Yield the classes that a symbol is, takes or returns by value."""
    if ctype := symbol.ctype:
        for part in ctype.parts if symbol.params is not None else (ctype,):
            part = part.parts[0] if part.kind == "typedef" else part
            if part.kind == "record" and (found := index.type_named(part.name)):
                yield found


def exposed_facts(old: Symbol, new: Symbol, differ: Differ) -> Iterator[Difference]:
    if not (old.cpp and new.cpp):
        return
    if old.kind == new.kind == "typedef" and not old.parent:
        if targets := _in_both(old.cpp.target, new.cpp.target, differ):
            was, now = targets
            if facts_of(was).internal and facts_of(now).internal and was.layout:
                yield from differ.facts(was, now, differ.types_in(None))
    elif old.kind in CLASS_KINDS and old.layout and new.layout:
        yield from _instances(old, new)
        is_measured = old.layout.size is not None and new.layout.size is not None
        is_told = len(old.layout.private_fields) != len(new.layout.private_fields)
        if not (is_measured or is_told) and _hidden_fields(old, differ.old) != _hidden_fields(
            new, differ.new
        ):
            yield Difference("private-fields")
    elif old.ctype and old.ctype == new.ctype and not (old.inline or new.inline):
        yield from _linked(old, new, differ)


def _in_both(before: str, after: str, differ: Differ) -> tuple[Symbol, Symbol] | None:
    was, now = differ.old.type_named(before), differ.new.type_named(after)
    return (was, now) if was and now else None


def _instances(old: Symbol, new: Symbol) -> Iterator[Difference]:
    sizes = dict(facts_of(new).instances)
    for name, size in facts_of(old).instances:
        if name not in sizes:
            yield Difference("instance-removed", name)
        elif size and sizes[name] and size != sizes[name]:
            yield Difference("instance-size", name, str(size), str(sizes[name]))


def _hidden_fields(owner: Symbol, index: Index) -> list[object]:
    """Return the types of the fields of its hidden bases, in order."""
    layouts = (base.layout for base in index.lineage(owner)[1:] if facts_of(base).internal)
    return [field.ctype for each in layouts if each for field in (*each.fields, *each.private_fields)]


def _linked(old: Symbol, new: Symbol, differ: Differ) -> Iterator[Difference]:
    """Yield the binary changes of a symbol that is declared as before: its link name, or a type's size."""
    assert old.ctype and old.cpp and new.cpp
    parts = old.ctype.parts if old.params is not None else (old.ctype,)
    for held in _held_classes(old, differ.old):
        if facts_of(held).internal and (now := differ.new.type_named(held.name)):
            before, after = (each.layout and each.layout.size for each in (held, now))
            if before and after and before != after:
                yield Difference("instance-size", held.name, str(before), str(after))
    if old.cpp.inline_namespace != new.cpp.inline_namespace or old.link_name == old.id.name:
        return  # the first is reported once for the whole namespace
    for name in (name for part in parts[1:] for name in part.names):
        had, has = (facts_of(each).inline_namespace for each in _in_both(name, name, differ) or (old, new))
        if had != has:
            around = name.rpartition("::")[0]
            yield Difference("type-namespace", name, had or around, has or around)
            return
    is_alike = old.signature == new.signature and new.link_name not in (None, new.id.name)
    if is_alike and old.link_name and old.link_name != new.link_name:
        yield Difference("link-name", old=old.link_name, new=new.link_name or "")
