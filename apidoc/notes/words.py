"""The word lists of words.toml are offered here as regular expressions."""

import re
import tomllib
from functools import cache
from pathlib import Path

WORD_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def entries(name: str, languages: tuple[str, ...] = ("en", "zh")) -> list[str]:
    """Return a list's entries as they are written."""
    return [entry for language in languages for entry in WORD_LISTS[name].get(language, ())]


def any_of(name: str) -> str:
    """Return an expression for any entry of a list. It has its own flags, so it fits into any pattern."""
    whole_words = rf"\b(?:{'|'.join(entries(name, ('en',)))})\b"
    return f"(?ai-x:{'|'.join([whole_words, *entries(name, ('zh',))])})"


@cache
def pattern(name: str) -> re.Pattern[str]:
    """Return the compiled pattern of a list."""
    return re.compile(any_of(name))


def has(name: str, text: str) -> bool:
    """Say whether the text holds an entry of the list."""
    return pattern(name).search(text) is not None
