"""Parses TOML that comes from a repository."""

import re
import tomllib
from typing import Any

from apidoc import limits

# tomllib takes time and memory by the square of the parts of a dotted key.
_DEEP_KEY = re.compile(
    rf"""(?<![\w\\-]) (?: (?: [\w-]++ | "(?>[^"\\\n]|\\.)*+" | '[^'\n]*+' ) [ \t]*+\.[ \t]*+ )
         {{{limits.NESTING}}}""",
    re.VERBOSE,
)


def parse_toml(text: str) -> dict[str, Any]:
    """Return the document. Whatever is wrong with it is a ValueError."""
    if deep := _DEEP_KEY.search(text):
        line = text.count("\n", 0, deep.start()) + 1
        raise ValueError(f"A key has more than {limits.NESTING} parts (at line {line})")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("Lists or tables nest too deeply") from None
