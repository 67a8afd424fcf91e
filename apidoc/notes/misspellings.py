"""The names that are a slip or two away from a word, at a cost that hardly grows with their number."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from apidoc.changes.names import words

_MOST_DEEP_SEARCHES = 1000
"""Two slips cost thirty times what one does. Past this many unknown names, only one is looked for."""


@dataclass(slots=True)
class _Node:
    following: dict[str, "_Node"] = field(default_factory=dict)
    names: tuple[str, ...] = ()


class Speller:
    def __init__(self, names: Iterable[str]) -> None:
        self._root = _Node()
        self._found: dict[tuple[str, int], set[str]] = {}
        self._deep_searches = 0
        self._by_other_words: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for name in names:
            node = self._root
            for letter in name.lower():
                node = node.following.get(letter) or node.following.setdefault(letter, _Node())
            node.names += (name,)
            parts = words(name)
            for index in range(1, len(parts) - 1) if 3 < len(parts) < 20 else ():
                self._by_other_words[*parts[:index], *parts[index + 1 :]].add(name)

    def within(self, word: str, slips: int) -> set[str]:
        """A slip is a letter dropped, added, mistyped or swapped with the next. Case is no slip."""
        if (word, slips) not in self._found:
            self._deep_searches += slips > 1
            found = self._found[word, slips] = set()
            affordable = slips if self._deep_searches <= _MOST_DEEP_SEARCHES else min(slips, 1)
            self._search(self._root, word.lower(), affordable, found)
        return self._found[word, slips]

    def with_a_word_more(self, word: str) -> set[str]:
        """`k_os_get_user` for `k_get_user`."""
        return self._by_other_words.get(tuple(words(word)), set())

    def _search(self, node: _Node | None, word: str, slips: int, found: set[str]) -> None:
        for index in range(len(word) + 1):
            if node is None:
                return
            if slips:
                self._slip(node, word[index:], slips - 1, found)
            if index == len(word):
                found.update(node.names)
            node = node.following.get(word[index : index + 1])

    def _slip(self, node: _Node, rest: str, slips: int, found: set[str]) -> None:
        self._search(node, rest[1:], slips, found)
        for letter, following in node.following.items():
            if letter != rest[:1]:
                self._search(following, rest, slips, found)
                self._search(following, rest[1:], slips, found)
            if letter == rest[1:2] and letter != rest[0]:
                self._search(following, rest[0] + rest[2:], slips, found)
