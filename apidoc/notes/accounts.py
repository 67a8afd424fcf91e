"""This module finds the entry that tells of a commit: it came with it, cites it or repeats its title."""

import re
from collections.abc import Callable, Iterable, Sequence

from apidoc.changes.names import squashed, words
from apidoc.notes.items import Item
from apidoc.notes.layout import BULLET
from apidoc.notes.prose import stem_of, terms_of
from apidoc.notes.vocabulary import without_markup
from apidoc.notes.words import has

_NUMBER_IN_COMMIT = re.compile(r"[#!](\d+)\b")
_NUMBER_IN_ENTRY = re.compile(r"(?:[#!]|/(?:pull|issues|merge_requests)/|\b(?:PR|request|[Ii]ssue) )(\d+)\b")
_ABBREVIATED_ID = re.compile(r"\b[0-9a-f]{7,40}\b")
_NAME_IN_CODE = re.compile(r"\b\w*[a-z](?:_\w++|\(\))")
_ACRONYM = re.compile(r"\b[A-Z][A-Z\d]{2,}\b")
_LONGEST_ENTRY = 2000
_MOST_LINES = 8
_SHORTEST_LINE = 8


class Account:
    """An account is an entry, with the numbers, commit ids and words that a commit may share with it."""

    def __init__(self, item: Item, prefixes: Sequence[str]) -> None:
        self.item = item
        self._library = {word for prefix in prefixes for word in words(prefix)}
        text = item.text[:_LONGEST_ENTRY]
        self._numbers = set(_NUMBER_IN_ENTRY.findall(text))
        self._ids = tuple(_ABBREVIATED_ID.findall(text))
        self._letters = squashed(text)
        self._terms = terms_of(without_markup(text), abbreviated=False)
        self._words = self._telling(words(without_markup(text)))

    def cites(self, commit: str, message: str) -> bool:
        return commit.startswith(self._ids) or not self._numbers.isdisjoint(
            _NUMBER_IN_COMMIT.findall(message)
        )

    def is_among(self, lines: Sequence[str]) -> bool:
        """Say whether it begins with one of these lines, unless they are so many as to be a whole section."""
        starts = (squashed(BULLET.sub("", line, count=1)) for line in lines if len(lines) <= _MOST_LINES)
        return any(len(start) >= _SHORTEST_LINE and self._letters.startswith(start) for start in starts)

    def repeats(self, title: str, is_new_word: Callable[[str], bool]) -> bool:
        """Say whether the entry has half of the title's words, or the title most of the entry's.

        One word will do if the notes never had it before. Names do not count, as siblings share most words.
        """
        prose = _NAME_IN_CODE.sub(" ", title)
        wanted = self._telling(words(prose))
        shared = {word for word in wanted if word in self._terms or (len(word) > 5 and word in self._letters)}
        new = set(filter(is_new_word, shared))
        if new & self._telling(word.lower() for word in _ACRONYM.findall(prose)):
            return True
        is_half = len(shared) * 2 >= len(wanted) or len(shared) * 3 >= len(self._words) * 2
        return is_half and (len(shared) > 1 or bool(new))

    def _telling(self, spoken: Iterable[str]) -> set[str]:
        plain = (word for word in spoken if len(word) > 2 and not word.isdigit())
        return {stem_of(word) for word in plain if word not in self._library and not has("empty_word", word)}
