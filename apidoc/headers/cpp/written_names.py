"""Tells from the text which names the headers declare, since clang drops declarations that have errors."""

import re
from collections.abc import Container, Sequence

from apidoc.headers.source import Source

# A keyword's start is tested after it is matched, so that `re` can skip to its first letter.
_TYPE_KEYWORD = "|".join(
    rf"{word}(?<!\w{word})" for word in ("class", "struct", "union", "enum", "using", "namespace", "typename")
)
_INTEGER_KEYWORD = "|".join(rf"{word}(?<!\w{word})" for word in ("bool", "int", "long", "unsigned", "auto"))
TYPE_DECLARATION = re.compile(
    rf"""
      (?:{_TYPE_KEYWORD})\b
      (?: \s*+ \w++ \s*+ \( [^()]* \) | \s++ \w++ ){{0,3}}?  # attributes
      \s++ (\w++) \s*+ (?:final\s*+)? (?: [;{{=,>] | :(?!:) )
    | typedef(?<!\wtypedef)\b [^;{{(]* \b(\w++) \s*+ ;""",
    re.VERBOSE,
)
VALUE_DECLARATION = re.compile(rf"(?:{_INTEGER_KEYWORD}|size_t|int\d+_t)(?:\s*+\.\.\.)?\s++(\w++)\s*+[=,>]")


class WrittenNames:
    """The names that a pattern finds in the headers, less those of `but`.

    Few names are ever asked about, so a header is searched only once it is seen to hold one of those.
    """

    def __init__(self, sources: Sequence[Source], pattern: re.Pattern[str], but: Container[str] = ()) -> None:
        self._pattern, self._but = pattern, but
        self._unsearched = sorted(
            ((s.active, s.active_words) for s in sources), key=lambda each: len(each[0])
        )
        self._found: set[str] = set()
        self._absent: set[str] = set()

    def __contains__(self, name: object) -> bool:
        if not isinstance(name, str) or name in self._absent:
            return False
        for text, words in [] if name in self._found else [e for e in self._unsearched if name in e[1]]:
            self._unsearched.remove((text, words))
            self._found.update(
                found[found.lastindex or 0] for found in self._pattern.finditer(" ".join(text.split()))
            )
            if name in self._found:
                break
        if name not in self._found or name in self._but:
            self._absent.add(name)
        return name not in self._absent
