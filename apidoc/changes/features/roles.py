"""This module tells the words that name a feature from those that name a function's role in it."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

ROLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_PATTERNS = {role: re.compile(rf"\b(?:{'|'.join(table['words'])})\b") for role, table in ROLES.items()}
_ANY_ROLE = re.compile("|".join(pattern.pattern for pattern in _PATTERNS.values()))
_GLUED_ACCESSOR = re.compile(r"\b([gs]et)(?!t[ei])(?=[a-z]{4})")
"""This splits "getname", and leaves "settings" and "getrf" whole."""


def has_role(role: str, words: Sequence[str]) -> bool:
    """Say whether the words of a name give it this role of roles.toml."""
    return _PATTERNS[role].search(" ".join(words)) is not None


def topic(words: Sequence[str]) -> tuple[str, ...]:
    """Return the words that are not about a role, or all of them if none would be left."""
    apart = _GLUED_ACCESSOR.sub(r"\1 ", " ".join(words))
    return tuple(_ANY_ROLE.sub("", apart).split() or words)
