"""Tells the words that name a feature from those that name a function's role in it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from apidoc.word_lists import WordLists

_ROLES = WordLists(__file__)
_ANY_ROLE = re.compile("|".join(map(_ROLES.any_of, _ROLES.tables)))
_GLUED_ACCESSOR = re.compile(r"\b([gs]et)(?!t[ei])(?=[a-z]{4})")
"""Splits "getname", and leaves "settings" and "getrf" whole."""


def has_role(role: str, words: Sequence[str]) -> bool:
    """Say whether the words of a name give it this role of words.toml."""
    return _ROLES.has(role, " ".join(words))


@lru_cache(maxsize=8192)
def topic(words: tuple[str, ...]) -> tuple[str, ...]:
    """Return the words that are not about a role, or all of them if none would be left."""
    apart = _GLUED_ACCESSOR.sub(r"\1 ", " ".join(words))
    return tuple(_ANY_ROLE.sub("", apart).split() or words)
