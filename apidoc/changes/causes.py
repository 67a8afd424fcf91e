"""One cause gives one change: what a changed type reaches, and what merely came along."""

from collections import defaultdict

from msgspec.structs import replace

from apidoc.model.changes import Change
from apidoc.model.symbols import LINKED_KINDS, TYPE_KINDS, Api, Symbol
from apidoc.syntax.tokens import IDENTIFIER

_KNOCK_ON = {"size", "alignment", "fields-moved"}


def attribute_causes(changes: list[Change], old: Api, new: Api) -> list[Change]:
    changed = {change.name for change in changes if change.change == "changed"}
    users: dict[str, dict[str, Symbol]] = defaultdict(dict)
    if changed:
        kept = {symbol.id for symbol in old.symbols}
        for symbol in new.symbols:
            for name in symbol.uses if symbol.id in kept else ():
                users[name][symbol.name] = symbol
    reached = {name: _reached(name, users) for name in changed}
    knock_on = {name for symbols in reached.values() for name in symbols}
    leaders = _leaders(changes)
    return [
        replace(
            change,
            affects=tuple(sorted(n for n, s in reached[change.name].items() if s.kind == "function"))
            if change.change == "changed" and change.kind in TYPE_KINDS
            else (),
            follows=leaders.get((change.name, change.change)) if change.kind not in LINKED_KINDS else None,
        )
        for change in changes
        if not (change.name in knock_on and _only_shifted(change))
    ]


def _reached(name: str, users: dict[str, dict[str, Symbol]]) -> dict[str, Symbol]:
    found: dict[str, Symbol] = {}
    waiting = [name]
    while waiting:
        fresh = {
            n: symbol for n, symbol in users.get(waiting.pop(), {}).items() if n not in found and n != name
        }
        found |= fresh
        waiting += fresh
    return found


def _only_shifted(change: Change) -> bool:
    """It is written as before, and differs only because something in it does."""
    if change.change != "changed" or change.old is None or change.new is None:
        return False
    if change.kind == "macro":
        return change.old.declaration == change.new.declaration and all(
            d.what == "value" for d in change.details
        )
    orders = [
        [field.name for field in s.layout.fields] if s.layout else None for s in (change.old, change.new)
    ]
    return orders[0] == orders[1] and all(detail.what in _KNOCK_ON for detail in change.details)


def _leaders(changes: list[Change]) -> dict[tuple[str, str], str]:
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
