"""This module traces when each symbol came, changed, was deprecated and went."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from apidoc.changes.compare import compare, unreadable_differences
from apidoc.model.changes import Change, Event, History, Step, SymbolHistory, Verb
from apidoc.model.symbols import Api, Symbol, SymbolId


def trace(releases: Iterable[tuple[str, Api | None]], version_macros: Sequence[str] | None = None) -> History:
    """Follow the releases in order. An Api of None is a release that could not be read."""
    events: dict[SymbolId, list[Event]] = defaultdict(list)
    latest: dict[SymbolId, Symbol] = {}
    included_since: dict[SymbolId, str] = {}
    hidden_since: dict[str, str] = {}
    tags, unreadable = [], []
    steps: list[Step] = []
    previous = Api()
    for tag, api in releases:
        tags.append(tag)
        newly_unreadable = api is None or bool(unreadable_differences(previous, api)[1])
        if newly_unreadable:
            unreadable.append(tag)
        if api is None:
            continue
        api = _with_unknowns_kept(previous, api, newly_unreadable)
        # A symbol is also followed through the headers that the public ones include.
        reachable = [symbol for symbol in api.included if not (symbol.cpp and symbol.cpp.internal)]
        api = replace(api, symbols=(*api.symbols, *(s for s in reachable if s.id in latest)))
        # A C++ function keeps its life when its signature changes.
        moved = [(later, latest.pop(was), events.pop(was, [])) for was, later in _new_ids(previous, api)]
        for later, symbol, life in moved:
            latest[later], events[later] = symbol, [*events[later], *life]
        for symbol in (symbol for symbol in api.symbols if symbol.id not in latest):
            since = included_since.get(symbol.id) or hidden_since.get(symbol.name)
            events[symbol.id] += [Event(since, "added")] if since else []
        hidden_since = {text.name: hidden_since.get(text.name, tag) for text in api.unread if text.name}
        included_since = {symbol.id: included_since.get(symbol.id, tag) for symbol in reachable}
        for change in compare(previous, api, version_macros):
            if change.name in previous.hidden and change.name in api.hidden:
                continue  # it went behind its #if earlier
            verbs: list[Verb] = [change.change]
            if change.change == "added" and change.symbol.deprecated:
                verbs.append("deprecated")
            events[change.id] += (Event(tag, verb) for verb in verbs)
            if previous.headers:
                steps += (_step(tag, change, verb) for verb in verbs)
        for symbol in api.symbols:
            latest[symbol.id] = symbol
        # A symbol that went behind an #if is followed until it is gone from there too.
        present = {symbol.id for symbol in api.symbols}
        behind = [s for s in previous.symbols if s.id not in present and s.name in hidden_since]
        previous = replace(api, symbols=(*api.symbols, *behind))
    symbols = (_summary(latest[key], events[key]) for key in sorted(latest))
    return History(tuple(tags), tuple(symbols), tuple(unreadable), steps=tuple(steps))


def _new_ids(old: Api, new: Api) -> list[tuple[SymbolId, SymbolId]]:
    if not any(symbol.cpp for symbol in (*old.symbols, *new.symbols)):
        return []
    from apidoc.changes.cpp.compare import CppComparison

    return CppComparison(old, new).new_ids()


def _step(release: str, change: Change, verb: Verb) -> Step:
    return Step(
        release=release,
        id=change.id,
        name=change.name,
        kind=change.kind,
        change=verb,
        breaking=change.breaking,
        before=change.old.declaration if change.old else None,
        after=change.new.declaration if change.new else None,
        details=change.details,
        replacement=change.replacement or change.symbol.replacement,
        advice=change.symbol.advice,
        routine=change.routine,
    )


def _with_unknowns_kept(previous: Api, api: Api, newly_unreadable: bool) -> Api:
    """A symbol that unreadable text may hold stays as it was last seen."""
    if not api.unreadable:
        return api
    present = {symbol.id for symbol in api.symbols}
    named = {word for part in api.unreadable for word in part.text.split()}
    kept = [s for s in previous.symbols if s.id not in present and (newly_unreadable or s.name in named)]
    return replace(api, symbols=(*api.symbols, *kept))


def _summary(symbol: Symbol, events: list[Event]) -> SymbolHistory:
    def releases(verb: Verb) -> list[str]:
        return [event.release for event in events if event.change == verb]

    return SymbolHistory(
        name=symbol.name,
        kind=symbol.kind,
        added=next(iter(releases("added")), None),
        deprecated=next(reversed(releases("deprecated")), None) if symbol.deprecated else None,
        removed=events[-1].release if events and events[-1].change == "removed" else None,
        changed=tuple(releases("changed")),
        events=tuple(events),
        declaration=symbol.declaration,
        group=symbol.group,
        signature=symbol.signature,
        language=symbol.language,
    )
