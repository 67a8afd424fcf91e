"""One cause gives one change: what a changed type reaches, and what merely came along."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence

from msgspec.structs import replace

from apidoc.changes.layouts import element_of
from apidoc.model.changes import Change
from apidoc.model.symbols import LINKED_KINDS, TYPE_KINDS, Api, Symbol, SymbolId
from apidoc.syntax.tokens import IDENTIFIER

_KNOCK_ON = {"size", "alignment", "fields-moved", "packing", "value", "value-type", "declaration"}
Users = dict[str, list[Symbol]]
"""For each name, the symbols whose declarations hold it."""


def attribute_causes(changes: Sequence[Change], old: Api, new: Api) -> list[Change]:
    """Drop the changes that another explains, and fill in `affects` and `follows`."""
    causes = {c.name for c in changes if c.change == "changed" and c.kind not in LINKED_KINDS}
    users = _users(old, new) if causes else {}
    touched = causes | {symbol.name for symbol in _reached(causes, users)}
    leaders = _leaders(changes)
    attributed = []
    for change in changes:
        if change.change == "changed" and _only_shifted(change, touched):
            continue
        if change.change == "changed" and change.kind in TYPE_KINDS:
            reached = _reached([change.name], users)
            affects = sorted({symbol.name for symbol in reached if symbol.kind in ("function", "method")})
            # Stable API keeps its promise, whatever it is built from.
            reaches_stable = any(not s.experimental and (s.kind in LINKED_KINDS or s.layout) for s in reached)
            change = replace(
                change, affects=tuple(affects), experimental=change.experimental and not reaches_stable
            )
        if change.kind not in LINKED_KINDS:
            change = replace(change, follows=leaders.get((change.name, change.change)))
        attributed.append(change)
    return attributed


def _users(old: Api, new: Api) -> Users:
    kept = {symbol.id for symbol in old.symbols}
    go_betweens = (symbol for symbol in new.included if symbol.kind == "macro")
    users = defaultdict(list)
    for symbol in (*(symbol for symbol in new.symbols if symbol.id in kept), *go_betweens):
        for name in symbol.uses:
            users[name].append(symbol)
    return users


def _reached(names: Iterable[str], users: Users) -> list[Symbol]:
    found: dict[SymbolId, Symbol] = {}
    waiting = list(names)
    for name in waiting:
        for symbol in users.get(name, ()):
            if symbol.id not in found:
                found[symbol.id] = symbol
                waiting.append(symbol.name)
    return list(found.values())


def _only_shifted(change: Change, touched: Container[str]) -> bool:
    """It is written as before, and differs only because something in it does."""
    old, new = change.old, change.new
    assert old and new
    if not all(detail.what in _KNOCK_ON for detail in change.details):
        return False
    if old.kind == new.kind == "macro":
        return old.declaration == new.declaration and any(name in touched for name in new.uses)
    if not (old.layout and new.layout) or old.declaration != new.declaration:
        return False
    if [field.name for field in old.layout.fields] != [field.name for field in new.layout.fields]:
        return False
    return any(
        (before.type_bits, before.type_alignment) != (after.type_bits, after.type_alignment)
        and element_of(after.ctype).name in touched
        for before, after in zip(old.layout.fields, new.layout.fields, strict=True)
    )


def _leaders(changes: Sequence[Change]) -> dict[tuple[str, str], str]:
    """For each type, enumerator and macro that came or went along with another symbol, that symbol."""
    leaders: dict[tuple[str, str], str] = {}
    members = defaultdict(list)
    for change in changes:
        if change.symbol.parent and change.change != "changed":
            members[change.symbol.parent, change.change].append(change.name)
    for verb in ("added", "removed", "deprecated"):
        same_verb = {c.name: c.symbol for c in changes if c.change == verb and c.kind not in LINKED_KINDS}
        macros = {name for name, symbol in same_verb.items() if symbol.kind == "macro"}
        used = {name for symbol in same_verb.values() for name in symbol.uses}
        roots = [c for c in changes if c.change == verb and c.kind in LINKED_KINDS]
        roots += [c for c in changes if c.change == "changed" and verb != "deprecated" and c.kind != "macro"]
        roots += [c for c in changes if c.change == verb and c.kind in TYPE_KINDS and c.name not in used]
        for root in roots:
            if (root.name, verb) in leaders:
                continue
            waiting = [(root.old if verb == "removed" else root.new) or root.symbol]
            for symbol in waiting:
                along = members.get((symbol.name, verb), ()) if symbol.name in same_verb else ()
                for name in (*symbol.uses, *along, *_macros_in(symbol, macros)):
                    if name in same_verb and name != root.name and (name, verb) not in leaders:
                        leaders[name, verb] = root.name
                        waiting.append(same_verb[name])
    return leaders


def _macros_in(symbol: Symbol, macros: set[str]) -> list[str]:
    """A function uses a macro if its declaration or its documentation names it."""
    if symbol.kind != "function" or not macros:
        return []
    return [word for word in IDENTIFIER.findall(f"{symbol.declaration} {symbol.doc}") if word in macros]
