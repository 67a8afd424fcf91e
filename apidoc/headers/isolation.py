"""Finds the headers that make a parse crash or pass a limit, and parses the unit without them.

The culprit is found by halving: a probe keeps the text of the first so many headers, and of the others only
their includes. The unit is then parsed whole with the culprit set aside, so the rest reads as it always does.
"""

from bisect import bisect_left
from collections.abc import Collection, Mapping

from msgspec.structs import replace

from apidoc import limits
from apidoc.headers.cpp.detection import cplusplus_headers
from apidoc.headers.pool import ParseError, ParserPool
from apidoc.headers.source import Source
from apidoc.headers.unit import Parsed, Unit
from apidoc.model.symbols import Unreadable

_MOST_CULPRITS = 8
_SHORTEST_PROBE = 5
"""Seconds. A probe of little text need not wait for the whole limit."""


class Isolation:
    """Parses one unit, and sets aside as few headers as will let the parse end."""

    def __init__(self, pool: ParserPool, unit: Unit) -> None:
        self._pool, self._unit = pool, unit
        self._sources: Mapping[str, Source] = {}
        self._seconds_left = 2 * max(limits.PARSE_SECONDS, unit.time_limit)

    def parse(self) -> Parsed:
        try:
            return self._pool.parse(self._unit, self._unit.time_limit)
        except ParseError as error:
            first = failure = error
        self._sources = {header.path: Source(header.path, header.text) for header in self._unit.headers}
        causes: dict[str, str] = {}
        for attempt in range(_MOST_CULPRITS + 1):
            left = sorted(self._sources.keys() - causes.keys(), key=lambda p: (p not in self._unit.public, p))
            culprit = self._culprit(left) if attempt < _MOST_CULPRITS else None
            # Where no one header is to blame, the C ones can still be read.
            suspects = {culprit} if culprit else cplusplus_headers(self._unit, self._sources) - causes.keys()
            causes |= dict.fromkeys(suspects, failure.cause)
            if not suspects or len(causes) == len(self._sources):
                break
            try:
                parsed = self._pool.parse(self._keeping(self._sources.keys() - causes), self._unit.time_limit)
            except ParseError as error:
                failure = error
                continue
            if not parsed.parts.symbols:
                break
            aside = (
                Unreadable(path, 1, " ".join(self._sources[path].code.split()), cause, is_whole=True)
                for path, cause in sorted(causes.items())
                if path not in self._unit.excluded
            )
            return replace(parsed, api=replace(parsed.api, unreadable=(*parsed.api.unreadable, *aside)))
        raise first

    def _culprit(self, paths: list[str]) -> str | None:
        """Return the first header with which the parse fails, or None if the search takes too long."""
        index = bisect_left(range(len(paths) - 1), True, key=lambda last: self._fails(paths[: last + 1]))
        return paths[index] if self._seconds_left > 0 else None

    def _fails(self, paths: Collection[str]) -> bool:
        if self._seconds_left <= 0:
            return True
        unit = self._keeping(set(paths))
        seconds = max(min(unit.seconds, _SHORTEST_PROBE), unit.seconds * unit.size / limits.PARSE_TEXT_BYTES)
        try:
            self._pool.parse(unit, seconds)
        except ParseError as error:
            self._seconds_left -= seconds * error.is_time_out
            return True
        return False

    def _keeping(self, paths: Collection[str]) -> Unit:
        headers = (
            header if header.path in paths else replace(header, text=_includes_of(self._sources[header.path]))
            for header in self._unit.headers
        )
        return replace(self._unit, headers=tuple(headers))


def _includes_of(source: Source) -> str:
    """Return the includes with their conditions, so that what a header leads to is still read."""
    kept = (d for d in source.directives if d.name.startswith(("if", "el", "endif", "include")))
    return "#pragma once\n" + "".join(f"#{directive.name} {directive.rest}\n" for directive in kept)
