"""Traces when each symbol was added, changed, deprecated and removed.

Each release is compared with the one before, and each change becomes an event of its symbol. A symbol is also
followed into included headers, skipped regions and unreadable text, so that it does not seem to go and come
back.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from apidoc.changes.compare import compare
from apidoc.changes.differences import Differ
from apidoc.changes.matching import Matching
from apidoc.changes.unreadable import held_symbols, newly_unreadable
from apidoc.changes.version_macros import VersionEvidence
from apidoc.model.changes import Change, Event, History, Step, SymbolHistory, Verb
from apidoc.model.symbols import Api, Compiler, Symbol, SymbolId
from apidoc.sources.releases import parse_version


def trace(
    releases: Iterable[tuple[str, Api | None]],
    version_macros: Sequence[str] | None = None,
    compiler: Compiler | None = None,
) -> History:
    """Follow the releases in order. An Api of None is a release that could not be read."""
    tracer = _Tracer(version_macros, compiler)
    tags, unreadable = [], []
    for tag, api in releases:
        tags.append(tag)
        if api is None or newly_unreadable(api, tracer.previous):
            unreadable.append(tag)
        if api is not None:
            tracer.advance(tag, _with_unknowns_kept(tracer.previous, api))
    symbols = (
        _summary(tracer.latest[identity], tracer.events[identity]) for identity in sorted(tracer.latest)
    )
    return History(tuple(tags), tuple(symbols), tuple(unreadable), steps=tuple(tracer.steps))


class _Tracer:
    """Collects the history of every symbol, one release at a time."""

    def __init__(self, version_macros: Sequence[str] | None, compiler: Compiler | None) -> None:
        self._version_macros, self._compiler = version_macros, compiler
        self._tags = VersionEvidence()
        self.previous = Api()
        self.latest: dict[SymbolId, Symbol] = {}
        self.events: dict[SymbolId, list[Event]] = defaultdict(list)
        self.steps: list[Step] = []
        self._included_since: dict[SymbolId, str] = {}
        self._unread_since: dict[str, str] = {}

    def advance(self, tag: str, api: Api) -> None:
        # A symbol is also followed through the headers that the public ones include.
        included = [symbol for symbol in api.included if not (symbol.cpp and symbol.cpp.internal)]
        followed = [symbol for symbol in included if symbol.id in self.latest]
        rest = (
            [symbol for symbol in api.included if symbol.id not in self.latest] if followed else api.included
        )
        api = replace(api, symbols=(*api.symbols, *followed), included=tuple(rest))
        self._follow_new_signatures(api)
        self._date_newcomers(tag, api, included)
        self._tags = VersionEvidence(self._tags.new, parse_version(tag))
        for change in compare(self.previous, api, self._version_macros, self._tags, self._compiler):
            if change.change in ("added", "removed") and change.only_in:
                self._record(tag, replace(change, change="changed"))
            elif not (change.name in self.previous.hidden and change.name in api.hidden):
                self._record(tag, change)
        present = {symbol.id: symbol for symbol in api.symbols}
        self.latest |= present
        # A symbol that went behind an #if is followed until it is gone from there too.
        # One that is no longer in `latest` has only changed its signature.
        unread = (s for s in self.previous.symbols if s.name in self._unread_since)
        behind = [s for s in unread if s.id not in present and s.id in self.latest]
        self.previous = replace(api, symbols=(*api.symbols, *behind))

    def _follow_new_signatures(self, api: Api) -> None:
        """Carry a C++ function's history over to its new identity when its signature changes."""
        new_ids = dict(_new_ids(self.previous, api))
        moved = [(new, self.latest.pop(old), self.events.pop(old, [])) for old, new in new_ids.items()]
        for identity, symbol, events in moved:
            self.latest[identity] = symbol
            self.events[identity] += events
        if new_ids:
            self.steps = [replace(s, id=new_ids[s.id]) if s.id in new_ids else s for s in self.steps]

    def _date_newcomers(self, tag: str, api: Api, included: Sequence[Symbol]) -> None:
        """Date a new symbol from when it first appeared in an included header or in unread text."""
        for symbol in api.symbols:
            if symbol.id not in self.latest:
                since = self._included_since.get(symbol.id) or self._unread_since.get(symbol.name)
                self.events[symbol.id] += [Event(since, "added")] if since else []
        self._included_since = {symbol.id: self._included_since.get(symbol.id, tag) for symbol in included}
        self._unread_since = {
            text.name: self._unread_since.get(text.name, tag) for text in api.unread if text.name
        }

    def _record(self, tag: str, change: Change) -> None:
        verbs: list[Verb] = [change.change]
        if change.change == "added" and change.symbol.deprecated:
            verbs.append("deprecated")
        self.events[change.id] += (Event(tag, verb) for verb in verbs)
        if self.previous.headers:
            self.steps += (_step(tag, change, verb) for verb in verbs)


def _new_ids(old: Api, new: Api) -> list[tuple[SymbolId, SymbolId]]:
    """Return both identities of each symbol whose signature is now another, or only spelt otherwise."""
    has_signatures = any(symbol.signature for symbol in (*old.symbols, *new.symbols))
    return Matching(Differ(old, new)).new_ids() if has_signatures else []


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
        renamed_to=change.symbol.renamed_to,
    )


def _with_unknowns_kept(previous: Api, api: Api) -> Api:
    """Return the Api with the symbols that its unreadable text may hold, as they were last seen."""
    kept = {s.id: s for _, held in held_symbols(api.unreadable, api, previous) for s in held}
    return replace(api, symbols=(*api.symbols, *kept.values()))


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
