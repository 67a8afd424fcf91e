"""Packs an Api in parts, one for each header, to pass it between processes and to cache it.

Most headers give the same symbols in two releases. Such a part is unpacked once, and both Apis hold the same
objects. They then take half the memory, and a comparison sees at a glance that they are equal.
"""

import threading
from itertools import groupby
from operator import attrgetter, is_

import msgspec
import zstandard
from msgspec import Struct
from msgspec.structs import replace

from apidoc.cache import decode
from apidoc.model.symbols import Api, Symbol

_Symbols = tuple[Symbol, ...]
_Parts = list[tuple[str, bytes]]
"""The path of each header, with its symbols."""


class PackedSymbols(Struct, frozen=True):
    """The symbols of an Api, packed."""

    symbols: _Parts = []
    included: _Parts = []


class Packer:
    """Packs and unpacks Apis, and remembers the last part that it unpacked for each header."""

    def __init__(self) -> None:
        self._latest: dict[tuple[str, str], tuple[bytes, _Symbols]] = {}
        self._lock = threading.Lock()

    def pack(self, api: Api) -> tuple[Api, PackedSymbols]:
        """Return the Api without its symbols, and those."""
        parts = PackedSymbols(self._packed("symbols", api.symbols), self._packed("included", api.included))
        return replace(api, symbols=(), included=()), parts

    def unpack(self, rest: Api, parts: PackedSymbols) -> Api:
        with self._lock:  # or two threads would each unpack what they could share
            symbols = self._unpacked("symbols", parts.symbols)
            return replace(rest, symbols=symbols, included=self._unpacked("included", parts.included))

    def _packed(self, field: str, symbols: _Symbols) -> _Parts:
        parts = []
        for path, own in ((path, tuple(own)) for path, own in groupby(symbols, attrgetter("file"))):
            part, known = self._latest.get((field, path), (b"", ()))
            if len(own) != len(known) or not all(map(is_, own, known)):  # `==` would take -0.0 for 0.0
                part = zstandard.compress(_encoded(own), 1)
            parts.append((path, part))
        return parts

    def _unpacked(self, field: str, parts: _Parts) -> _Symbols:
        symbols: list[Symbol] = []
        for path, part in parts:
            known, own = self._latest.get((field, path), (b"", ()))
            if part != known:
                own = _decoded(zstandard.decompress(part))
                self._latest[field, path] = part, own
            symbols += own
        return tuple(symbols)


def _encoded(symbols: _Symbols) -> bytes:
    """Encode the symbols. A C++ function that is declared like an earlier one only refers to that."""
    firsts: dict[tuple[object, ...], int] = {}
    shortened, repeats = list(symbols), []
    for index, symbol in enumerate(symbols):
        if symbol.params and symbol.cpp:
            first = firsts.setdefault((symbol.declaration, symbol.params, symbol.ctype), index)
            if first != index:
                shortened[index] = replace(symbol, declaration="", params=None, ctype=None)
                repeats.append((index, first))
    return msgspec.msgpack.encode((shortened, repeats), order="deterministic")


def _decoded(encoded: bytes) -> _Symbols:
    symbols, repeats = decode(encoded, tuple[list[Symbol], list[tuple[int, int]]])
    for index, first in repeats:
        like = symbols[first]
        symbols[index] = replace(
            symbols[index], declaration=like.declaration, params=like.params, ctype=like.ctype
        )
    return tuple(symbols)
