"""This module turns the lists in words.toml into regular expressions."""

import re
import tomllib
from functools import cache
from pathlib import Path

WORDS: dict[str, dict[str, dict[str, str]]] = tomllib.loads(
    Path(__file__).with_suffix(".toml").read_text("utf-8")
)


@cache
def any_of(name: str) -> re.Pattern[str]:
    """Return a pattern for all the entries of a list, such as `title.time`."""
    group, key = name.split(".")
    # ASCII word boundaries, because Chinese text follows a name with no space.
    return re.compile("|".join(WORDS[group][key]), re.IGNORECASE | re.ASCII)
