"""This module finds what replaced a removed or deprecated symbol. A wrong pairing is worse than none."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from apidoc.changes.names import edit_distance, squashed, words
from apidoc.model.symbols import Api, Symbol

_VERSIONED = re.compile(r"(.*?)(?:_?[vV](\d+))?")
_OPPOSITES = [
    {"forward", "backward"},
    {"get", "set"},
    {"min", "max"},
    {"create", "destroy"},
    {"read", "write"},
    {"encode", "decode"},
    {"start", "stop"},
    {"begin", "end"},
    {"open", "close"},
    {"compress", "decompress"},
]
_MOST_LOOKALIKES = 32


class Successors:
    """This index holds the symbols of a new release that may replace an old one."""

    def __init__(self, new: Api, added: Iterable[Symbol], removed: Iterable[Symbol]) -> None:
        self._names = {symbol.name for symbol in new.symbols}
        self._versions = defaultdict(list)
        for symbol in new.functions:
            self._versions[_versioned(symbol.name)[0]].append(symbol)
        self._respelt = defaultdict(list)
        self._added_alike = defaultdict(list)
        self._removed_alike = defaultdict(list)
        for symbol in added:
            self._respelt[symbol.kind, squashed(symbol.name)].append(symbol)
            self._added_alike[_shape(symbol)].append(symbol)
        for symbol in removed:
            self._removed_alike[_shape(symbol)].append(symbol)

    def of_deprecated(self, symbol: Symbol) -> str | None:
        if symbol.replacement in self._names:
            return symbol.replacement
        base, version = _versioned(symbol.name)
        later = [s for s in self._versions.get(base, ()) if _versioned(s.name)[1] > version]
        if later and symbol.kind == "function":
            return max(later, key=lambda s: (not s.deprecated, _versioned(s.name)[1])).name
        return _only(self._respelt.get((symbol.kind, squashed(symbol.name)), ()))

    def of_removed(self, symbol: Symbol) -> str | None:
        if named := self.of_deprecated(symbol):
            return named
        alike, rivals = self._added_alike.get(_shape(symbol), ()), self._removed_alike[_shape(symbol)]
        if len(alike) > _MOST_LOOKALIKES:
            return None
        is_distinctive = len(alike) == len(rivals) == 1 and (
            len(symbol.params or ()) > 1 or bool(symbol.parent)
        )
        return _only([other for other in alike if _is_renamed(symbol, other, is_distinctive)])


def _versioned(name: str) -> tuple[str, int]:
    parts = _VERSIONED.fullmatch(name)
    assert parts is not None
    return parts[1], int(parts[2] or 1)


def _shape(symbol: Symbol) -> tuple[object, ...]:
    fields = symbol.layout and tuple((field.name, field.type) for field in symbol.layout.fields)
    types = tuple(param.type for param in symbol.params or ())
    target = symbol.ctype if symbol.kind in ("typedef", "variable") else None
    return symbol.kind, symbol.returns, types, symbol.value, symbol.parent, fields, target


def _is_renamed(old: Symbol, new: Symbol, is_distinctive: bool) -> bool:
    """For two symbols of one shape."""
    before, after = words(old.name), words(new.name)
    dropped, gained = set(before) - set(after), set(after) - set(before)
    if any(pair & dropped and pair & gained for pair in _OPPOSITES):
        return False
    if not dropped and not gained:
        return True
    if len(dropped) == len(gained) == 1:
        (first,), (second,) = dropped, gained
        # One word corrected or spelt out. But `sgemm` is not `dgemm`, nor `int8` `int4`.
        is_spelling = (
            first[0] == second[0]
            and first.isalpha()
            and second.isalpha()
            and min(len(first), len(second)) > 2
        )
        if is_spelling and (
            edit_distance(first, second, 1) == 1 or second.startswith(first) or first.startswith(second)
        ):
            return True
    if len(old.brief) > 15 and old.doc.replace(old.name, "") == new.doc.replace(new.name, ""):
        return True
    similar = SequenceMatcher(None, before, after).ratio() > 0.6
    return is_distinctive and similar and old.params == new.params


def _only(symbols: Sequence[Symbol]) -> str | None:
    return symbols[0].name if len(symbols) == 1 else None
