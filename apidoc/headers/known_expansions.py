"""Remembers what code expands to, since most of it and of its macros is the same in the next release.

An expansion is used again only where each word that it met is the same macro as then, or is still none.
"""

from collections.abc import Mapping
from typing import NamedTuple

from apidoc import limits
from apidoc.syntax.expansion import Expander
from apidoc.syntax.macros import Macro
from apidoc.syntax.tokens import spaced_tokens

_MOST_WORDS = 2_000_000


class _Known(NamedTuple):
    """The tokens that some code gave, with the words that it met and the macro of each, if any."""

    tokens: tuple[str, ...]
    words: tuple[str, ...]
    macros: list[Macro | None]


class KnownExpansions:
    """Expands code as `expand_text` does, and keeps the latest result of each piece."""

    def __init__(self) -> None:
        self._known: dict[str, _Known] = {}
        self._size = 0

    def expand(self, code: str, macros: Mapping[str, Macro]) -> list[str]:
        if (known := self._known.get(code)) and list(map(macros.get, known.words)) == known.macros:
            return list(known.tokens)
        expander = Expander(macros, lambda token: macros[token.text], limits.MACRO_EXPANSION_TOKENS)
        tokens = [token.text for token in expander.expand(spaced_tokens(code))]
        if expander.expanded:
            self._size += len(tokens) + len(expander.met)
            if self._size > _MOST_WORDS:
                self._known, self._size = {}, 0
            words = tuple(expander.met)
            self._known[code] = _Known(tuple(tokens), words, list(map(macros.get, words)))
        return tokens


expand = KnownExpansions().expand
