"""Reads alone each public header that declares the same names as another, as k_cuda.h and k_hip.h do.

No caller includes both, and in one parse the first hides the second, by its guard or by its declarations.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from operator import attrgetter

from msgspec.structs import replace

from apidoc import limits
from apidoc.graphs import reached_from
from apidoc.headers.source import Source
from apidoc.headers.unit import Unit
from apidoc.model.symbols import Api, not_among


def sharing_a_guard(sources: Iterable[Source]) -> Iterator[list[str]]:
    """Yield the paths of the headers that one macro guards."""
    by_guard = defaultdict(list)
    for source in sources:
        for define in source.directives[1:3]:
            if define.name == "define" and (name := define.rest.partition(" ")[0]) in source.guards:
                by_guard[name].append(source.path)
    yield from by_guard.values()


def find_twins(
    groups: Iterable[Iterable[str]], public: Iterable[str], includes: Mapping[str, Iterable[str]]
) -> tuple[str, ...]:
    """Return the public headers that share a group with another, where neither includes the other."""
    twins: set[str] = set()
    named = frozenset(public)
    for group in {named.intersection(group) for group in groups}:
        if len(group) > 1:
            reach = {path: reached_from([path], includes) for path in group}
            twins.update(a for a in group if any(a not in reach[b] and b not in reach[a] for b in group))
    return tuple(sorted(twins))


def twin_units(unit: Unit, twins: Iterable[str]) -> dict[str, Unit]:
    """Return a unit for each twin. Those past the limit on text stay unread where another hides them."""
    units = {}
    includes = {header.path: header.includes.values() for header in unit.headers}
    allowance = limits.TWIN_BYTES
    for path in twins:
        reached = reached_from([path], includes)
        headers = tuple(header for header in unit.headers if header.path in reached)
        alone = replace(unit, public=(path,), headers=headers, unreadable=())
        if alone.size <= allowance:
            allowance -= alone.size
            units[path] = alone
    return units


def with_twin(api: Api, path: str, alone: Api) -> Api:
    """Put what the header gives alone in the place of what the joint parse could not read of it."""
    own = tuple(symbol for symbol in alone.symbols if symbol.file == path)
    names = {symbol.name for symbol in own}
    is_all_hidden = all(symbol.file != path for symbol in api.symbols)
    faulty_lines = {part.line for part in alone.unreadable if part.file == path}

    def is_replaced(file: str, name: str | None) -> bool:
        return file == path and (is_all_hidden or name in names)

    unreadable = [
        *(p for p in api.unreadable if p.file != path or p.is_whole or p.line in faulty_lines),
        *(p for p in alone.unreadable if p.file == path and is_all_hidden),
    ]
    others = (*alone.included, *(symbol for symbol in alone.symbols if symbol.file != path))
    more = not_among(own, (*api.symbols, *api.included))
    return replace(
        api,
        symbols=tuple(sorted((*api.symbols, *more), key=attrgetter("file", "line"))) if more else api.symbols,
        typedefs=api.typedefs | {name: t for name, t in alone.typedefs.items() if name not in api.typedefs},
        other_names=tuple(name for name in api.other_names if name not in names),
        hidden={name: macros for name, macros in api.hidden.items() if name not in names},
        unread=(
            *(text for text in api.unread if not is_replaced(text.file, text.name)),
            *(text for text in alone.unread if is_replaced(text.file, text.name)),
        ),
        unreadable=tuple(dict.fromkeys(unreadable)),
        twins=api.twins | {path: replace(alone, symbols=own, included=others, diagnostics=())},
    )
