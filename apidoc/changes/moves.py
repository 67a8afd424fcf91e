"""Finds the functions that moved out of reach of the headers that callers include.

A move is harmless if an umbrella gives the function before and after, as callers are taken to include that.
The new home is no such umbrella: `k_backend.h` includes `k.h`, and the callers of `k.h` do not include it.
"""

from collections import defaultdict
from collections.abc import Iterator

from apidoc.build.names import file_name
from apidoc.changes.verdicts import Difference
from apidoc.graphs import reached_from, reversed_edges
from apidoc.model.symbols import LINKED_KINDS, Api, Symbol


class Moves:
    """Compares which public headers give a declaration to their callers at two revisions."""

    def __init__(self, old: Api, new: Api) -> None:
        self._old, self._new = _Includers(old), _Includers(new)
        # A header that only changed its folder, or became a template, is the same header.
        self._successors = defaultdict(set)
        for path in set(new.headers) - set(old.headers):
            self._successors[file_name(path)].add(path)
        self._new_headers = set(new.headers)
        self._also_in = defaultdict(set)
        for text in new.unread:
            self._also_in[text.name].add(text.file)
        for symbol in (symbol for twin in new.twins.values() for symbol in twin.symbols):
            self._also_in[symbol.name].add(symbol.file)

    def facts(self, old: Symbol, new: Symbol) -> Iterator[Difference]:
        if old.kind not in LINKED_KINDS or old.file == new.file:
            return
        gave = {now for then in self._old.of(old.file) for now in self._same_header(then)}
        gives = {path for file in (new.file, *self._also_in[new.name]) for path in self._new.of(file)}
        umbrellas = (gave & gives) - {new.file}
        if self._old.of(old.file) and not umbrellas and gave != {new.file}:
            yield Difference("header", old=old.file, new=new.file)

    def _same_header(self, path: str) -> set[str]:
        return {path} if path in self._new_headers else self._successors[file_name(path)]


class _Includers:
    """Finds the public headers that are a given file, or that include it at any depth."""

    def __init__(self, api: Api) -> None:
        self._public = set(api.headers)
        self._found: dict[str, set[str]] = {}
        self._direct = reversed_edges(api.includes)

    def of(self, file: str) -> set[str]:
        if file not in self._found:
            self._found[file] = reached_from([file], self._direct) & self._public
        return self._found[file]
