"""Tells from the text which names the headers declare, since clang drops declarations that have errors."""

import re
from collections.abc import Container, Sequence

from apidoc.headers.source import Source

# A keyword's start is tested after it is matched, so that `re` can skip to its first letter.
_TYPE_KEYWORD = "|".join(
    rf"{word}(?<!\w{word})"
    for word in ("class", "struct", "union", "enum", "using", "namespace", "typename", "concept")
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
        by_size = sorted(sources, key=lambda source: len(source.active))
        self._unsearched = {source.path: (source.active, source.active_words) for source in by_size}
        self._found: set[str] = set()
        self._answers: dict[str, bool] = {}

    def __contains__(self, name: object) -> bool:
        if not isinstance(name, str):
            return False
        if name not in self._answers:
            self._answers[name] = (name in self._found or self._search_for(name)) and name not in self._but
        return self._answers[name]

    def _search_for(self, name: str) -> bool:
        ends_a_head = re.compile(re.escape(name) + r"\s*+(?:final|[;{=,>]|:(?!:))")
        for path, (text, words) in list(self._unsearched.items()):
            if name in words and ends_a_head.search(text):
                del self._unsearched[path]
                self._found.update(
                    m[m.lastindex or 0] for m in self._pattern.finditer(" ".join(text.split()))
                )
                if name in self._found:
                    return True
        return False
