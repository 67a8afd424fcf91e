"""This module finds the names near a misspelt word, at a cost that hardly grows with their number."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from apidoc.changes.names import words

_MOST_DEEP_SEARCHES = 1000
"""An edit distance of 2 costs thirty times what 1 does. Past this many unknown names, only 1 is searched."""


@dataclass(slots=True)
class _TrieNode:
    """This holds the names that end at one letter of the trie, and the letters that may follow."""

    following: dict[str, "_TrieNode"] = field(default_factory=dict)
    names: tuple[str, ...] = ()


class Speller:
    """This indexes names for searches by edit distance."""

    def __init__(self, names: Iterable[str]) -> None:
        self._root = _TrieNode()
        self._found: dict[tuple[str, int], set[str]] = {}
        self._deep_searches = 0
        self._by_other_words: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for name in names:
            node = self._root
            for letter in name.lower():
                node = node.following.get(letter) or node.following.setdefault(letter, _TrieNode())
            node.names += (name,)
            parts = words(name)
            for index in range(1, len(parts) - 1) if 3 < len(parts) < 20 else ():
                self._by_other_words[*parts[:index], *parts[index + 1 :]].add(name)

    def within(self, word: str, edits: int) -> set[str]:
        """Return the names within an edit distance of the word, whatever their case."""
        if (word, edits) not in self._found:
            self._deep_searches += edits > 1
            found = self._found[word, edits] = set()
            affordable = edits if self._deep_searches <= _MOST_DEEP_SEARCHES else min(edits, 1)
            self._search(self._root, word.lower(), affordable, found)
        return self._found[word, edits]

    def with_a_word_more(self, word: str) -> set[str]:
        """Find `k_os_get_user` for `k_get_user`."""
        return self._by_other_words.get(tuple(words(word)), set())

    def _search(self, node: _TrieNode | None, word: str, edits: int, found: set[str]) -> None:
        for index in range(len(word) + 1):
            if node is None:
                return
            if edits:
                self._search_after_edit(node, word[index:], edits - 1, found)
            if index == len(word):
                found.update(node.names)
            node = node.following.get(word[index : index + 1])

    def _search_after_edit(self, node: _TrieNode, rest: str, edits: int, found: set[str]) -> None:
        self._search(node, rest[1:], edits, found)
        for letter, following in node.following.items():
            if letter != rest[:1]:
                self._search(following, rest, edits, found)
                self._search(following, rest[1:], edits, found)
            if letter == rest[1:2] and letter != rest[0]:
                self._search(following, rest[0] + rest[2:], edits, found)
