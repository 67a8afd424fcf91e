"""This module reads the lists of words in words.toml."""

import re
from functools import cache
from pathlib import Path


@cache
def word_lists() -> dict[str, dict[str, str | list[str]]]:
    import tomllib

    return tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


@cache
def words(name: str, context: str = "{}") -> re.Pattern[str]:
    """Give a pattern in which any word of that list stands in the place of `{}`."""
    any_word = "|".join(word_lists()[name]["words"])
    return re.compile(context.replace("{}", f"(?:{any_word})"), re.IGNORECASE)
