"""This module tells the changes that only follow the library's own version."""

import re
from collections.abc import Sequence
from functools import cached_property

from apidoc.changes.version_macros import find_version_macros, is_version_macro
from apidoc.model.changes import Change
from apidoc.model.symbols import Api, Symbol


class Versions:
    """This knows the version macros of two releases, and the numbers that they state."""

    def __init__(self, old: Api, new: Api, configured: Sequence[str] | None) -> None:
        self._apis = old, new
        self._configured = configured
        self._names = {symbol.name for symbol in (*old.symbols, *new.symbols)}

    def explain(self, change: Change) -> bool:
        if is_version_macro(change.symbol, self._names, self._configured):
            return True
        if change.kind not in ("macro", "typedef"):
            return False
        if change.change == "changed" and isinstance(change.symbol.value, str) and change.name in self._parts:
            return True
        sides = zip((change.old, change.new), self._stated, strict=True)
        return all(_holds(symbol, number) for symbol, number in sides if symbol)

    @cached_property
    def _parts(self) -> set[str]:
        """These are the names that version macros are built from."""
        macros = (s for s in self._apis[1].symbols if is_version_macro(s, self._names, self._configured))
        return {name for macro in macros for name in macro.uses}

    @cached_property
    def _stated(self) -> list[list[str]]:
        return [
            [str(macro.value) for macro in find_version_macros(api, self._configured)] for api in self._apis
        ]


def _holds(symbol: Symbol, number: list[str]) -> bool:
    """Say whether a whole version is in its text, as in "k 1.2.3", or ends its name, as in k_is_1_2_3."""
    if len(number) < 3:
        return False
    if symbol.kind == "typedef":
        return symbol.name.endswith("_" + "_".join(number))
    return isinstance(symbol.value, str) and ".".join(number) in re.findall(r"\d+(?:\.\d+)+", symbol.value)
