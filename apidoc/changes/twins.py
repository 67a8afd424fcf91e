"""Compares each header's own declaration of a name that several public headers declare."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from operator import attrgetter

from msgspec.structs import replace

from apidoc.changes.unreadable import with_unreadable_as_unread
from apidoc.graphs import reached_from, reversed_edges
from apidoc.model.changes import Change
from apidoc.model.symbols import Api, Symbol


def with_twin_changes(
    changes: Sequence[Change], old: Api, new: Api, compare: Callable[[Api, Api], Sequence[Change]]
) -> list[Change]:
    """Add what changed in one twin. Where the other changed in the same way, it is listed once."""
    paths = (old.twins.keys() | new.twins.keys()) & set(old.headers) & set(new.headers)
    alone = {}
    for path in sorted(paths):
        views = _view(old, path), _view(new, path)
        alone[path] = compare(with_unreadable_as_unread(*views), with_unreadable_as_unread(*views[::-1]))
    every = [*changes, *chain(*alone.values())]
    names = {each.name for change in every for each in (change, change.old, change.new) if each}
    before, after = _declarers(old, names), _declarers(new, names)
    # Without a header that has it on both sides, a name has come, gone or moved as a whole.
    shared = {n for n, files in before.items() if files & after[n] and len(files | after[n]) > 1}
    own = []
    for path, found_alone in alone.items():
        for change in found_alone:
            side, files = (new, after) if change.change == "removed" else (old, before)
            is_elsewhere = not (change.old and change.new) and _come_together(side, path, files[change.name])
            if change.name in shared and not is_elsewhere:
                own.append(change)
    explained = {(change.name, change.symbol.file) for change in own}

    def is_of_the_mixture(change: Change) -> bool:
        """Say whether a change arises only from reading twins together.

        One twin's declaration then passes for a new form or an overload of the other's.
        """
        if change.old and change.new and change.old.file != change.new.file:
            return change.name in shared and change.old.file in paths
        return change.change in ("added", "removed") and (change.name, change.symbol.file) in explained

    found = [change for change in changes if not is_of_the_mixture(change)]
    places = defaultdict(set)
    by_gist: dict[tuple[object, ...], Change] = {}
    for change in (*found, *own):
        if change.name in shared:
            by_gist.setdefault(_gist(change), change)
            places[_gist(change)].add(change.symbol.file)
    found = [change for change in found if change.name not in shared]
    # Overloads and specializations share a name, and are no copies of each other.
    had, has = (_declarers(api, names, attrgetter("id")) for api in (old, new))
    for gist, change in by_gist.items():
        ids = {symbol.id for symbol in (change.old, change.new) if symbol}
        holders = {file for each in ids for file in had[each] | has[each]}
        is_everywhere = places[gist] >= holders & before[change.name] & after[change.name]
        found.append(change if is_everywhere else replace(change, only_in=tuple(sorted(places[gist]))))
    return found


def _declarers(
    api: Api, names: set[str], key: Callable[[Symbol], object] = attrgetter("name")
) -> dict[object, set[str]]:
    """Return the files that declare each of these names."""
    files = defaultdict(set)
    for each in (api, *api.twins.values()):
        for symbol in [symbol for symbol in each.symbols if symbol.name in names]:
            files[key(symbol)].add(symbol.file)
    return files


def _view(api: Api, path: str) -> Api:
    """Return the API as a caller of that one header has it."""
    if path in api.twins:
        return api.twins[path]
    reached = reached_from([path], api.includes) - {path}
    return replace(
        api,
        symbols=tuple(symbol for symbol in api.symbols if symbol.file == path),
        included=tuple(symbol for symbol in (*api.symbols, *api.included) if symbol.file in reached),
    )


def _come_together(api: Api, path: str, others: set[str]) -> bool:
    """Tell whether a public header includes this one with one of the others, which then stands in for it."""
    includers = reversed_edges(api.includes)
    shared = reached_from([path], includers) & reached_from(others - {path}, includers)
    return not shared.isdisjoint(api.headers)


def _gist(change: Change) -> tuple[object, ...]:
    return change.id, change.change, change.details
