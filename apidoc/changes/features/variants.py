"""Learns from an API's own names which functions are variants of each other, and so form a family.

Two functions are variants if their names differ in one place, they take much the same parameters, and the
API makes that difference in other families too. The place is a letter (`k_sgemv`, `k_dgemv`), the library's
prefix (`fftw_`, `fftwf_`), a word for a type (`_f16`, `_double`), or an optional word (`_batched`, `_64`).
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations
from typing import NamedTuple

from apidoc.changes.features.roles import has_role
from apidoc.changes.names import edit_distance, prefixes, squashed, without_prefix, words
from apidoc.model.symbols import Api

_REGULAR = 3
"""A difference that the API makes this often is no coincidence."""
_MOST_ALTERNATIVES = 26
_SUFFIX_WORDS = 3
_MOST_WORDS = 24
_ARITHMETIC_TYPES = {"bool", "char", "short", "int", "long", "float", "double", "complex", "half", "real"}
_SUCCESSOR = re.compile(r"v\d+")
"""`k_run_v2` replaces `k_run`, and is announced by itself."""

Words = tuple[str, ...]


class Name(NamedTuple):
    """A name in parts: `rocblas_sgemv_64` has the prefix rocblas, and the words sgemv and 64."""

    prefix: str
    words: Words


def _split(known_prefixes: Sequence[str], name: str) -> Name:
    """Split a name into prefix and words. A C++ namespace is a prefix, so `k::gemm` is like `k_gemm`."""
    if "::" in name:
        prefix, _, rest = name.partition("::")
    else:
        rest = without_prefix(name, known_prefixes)
        prefix = name.removesuffix(rest)
    is_snake_case = "_" in name and (rest.islower() or rest.isupper())
    parts = re.findall(r"[^\W_]+", rest.lower()) if is_snake_case else words(rest)
    return Name(squashed(prefix), tuple(parts) or (rest,))


class Variants:
    """Sorts the functions of two releases into families of variants."""

    def __init__(self, old: Api, new: Api, configured_prefixes: Sequence[str] = ()) -> None:
        self.prefixes = tuple(
            dict.fromkeys(prefixes(new, configured_prefixes) + prefixes(old, configured_prefixes))
        )
        self._functions = {function.name: function for function in (*old.functions, *new.functions)}
        # Caching a bound method would make a cycle, which keeps two releases in memory.
        self.split = cache(partial(_split, self.prefixes))
        self._names = {name: self.split(name) for name in self._functions}
        self._spelt = {parts: name for name, parts in self._names.items() if len(parts.words) <= _MOST_WORDS}
        self._families = {name: [name] for name in self._functions}
        self._stems = {name: list(parts.words) for name, parts in self._names.items()}
        self._join_by_prefix()
        self._join_by_letter()
        self._join_by_type_word()
        self._join_by_optional_word()

    def of(self, name: str) -> list[str]:
        """Return all the variants of a function, with itself."""
        return self._families.get(name, [name])

    def stem(self, name: str) -> Name:
        """Return what a name has in common with its variants: gemv, for `rocblas_sgemv_64`."""
        if name not in self._names:
            return self.split(name)
        return Name(
            self._names[name].prefix, tuple(filter(None, self._stems[name])) or self._names[name].words
        )

    def without_letters(self, name: str) -> Words:
        """Return a function's words without its letter: gemv and 64, for `rocblas_sgemv_64`."""
        return tuple(
            left or word for word, left in zip(self._names[name].words, self._stems[name], strict=True)
        )

    def marks(self, name: str) -> set[str]:
        """Return the whole words that tell a function from its variants: 64, for `rocblas_sgemv_64`."""
        parts = self._names[name].words if name in self._names else ()
        return {word for word, left in zip(parts, self._stems.get(name, ()), strict=True) if not left}

    def _join(self, first: str, second: str) -> None:
        smaller, larger = sorted((self._families[first], self._families[second]), key=len)
        if smaller is not larger:
            larger += smaller
            self._families.update(dict.fromkeys(smaller, larger))

    def _join_by_prefix(self) -> None:
        """Join the functions of two prefixes that are a letter or two apart, if most names come with both."""
        by_prefix: dict[str, dict[Words, str]] = defaultdict(dict)
        for parts, name in self._spelt.items():
            by_prefix[parts.prefix][parts.words] = name
        known = [prefix for prefix in map(squashed, self.prefixes) if prefix in by_prefix]
        for first, second in combinations(known, 2):
            shared = by_prefix[first].keys() & by_prefix[second].keys()
            fewer = min(len(by_prefix[first]), len(by_prefix[second]))
            if len(shared) >= max(2, 0.8 * fewer) and edit_distance(first, second, 2) <= 2:
                for parts_in_common in shared:
                    self._join(by_prefix[first][parts_in_common], by_prefix[second][parts_in_common])

    def _join_by_letter(self) -> None:
        """Join the functions that differ in one letter of a word.

        A short word needs more evidence: `sdot` and `ddot` are variants, and `code` and `mode` are not.
        """
        slots = self._slots(_letter_splits)
        uses = _pairs_in(slots)
        letters = {
            letter for pair, count in uses.items() if count >= _REGULAR for letter in pair if len(letter) == 1
        }
        for (parts, index), by_letter in slots.items():
            rest = parts.words[index]
            single = {letter: name for letter, name in by_letter.items() if len(letter) == 1}
            joined = set()
            for (a, first), (b, second) in combinations(sorted(single.items()), 2):
                is_long = len(rest) > 3 and self._parameters(first) == self._parameters(second)
                is_getter_and_setter = (a, b) == ("g", "s") and rest.startswith("et")
                if (uses[a, b] >= _REGULAR or is_long) and not is_getter_and_setter:
                    joined |= {first, second}
            if joined:  # `scnrm2` and `dznrm2` have two of the API's letters
                joined |= {
                    name for pair, name in by_letter.items() if len(pair) == 2 and set(pair) <= letters
                }
            for name in joined:
                self._join(name, min(joined))
                self._stems[name][index] = rest

    def _join_by_type_word(self) -> None:
        slots = self._slots(self._type_word_splits)
        uses = _pairs_in(slots)
        for (_, index), by_word in slots.items():
            for (a, first), (b, second) in combinations(sorted(by_word.items()), 2):
                is_regular = uses[a, b] >= _REGULAR or len(by_word) >= _REGULAR
                if is_regular and self._takes_much_the_same(first, second):
                    self._join(first, second)
                    self._stems[first][index] = self._stems[second][index] = ""

    def _type_word_splits(self, name: str, index: int, word: str) -> Iterator[tuple[str, str]]:
        """Yield the word if it may stand for a type: it has a width, or names one of the function's types."""
        has_width = len(word) == 1 or (not word.isalpha() and not _SUCCESSOR.fullmatch(word))
        if index and (has_width or self._names_a_type(name, word)):
            yield word, ""

    def _names_a_type(self, name: str, word: str) -> bool:
        """Say whether the function takes that type, or for `char` one such as `k_vector_char_t`."""
        function = self._functions[name]
        types = [function.returns or "", *(param.type for param in function.params or ())]
        spelt = " ".join(types).replace("*", " ")
        return word in spelt and word in (words(spelt) if word in _ARITHMETIC_TYPES else spelt.split())

    def _join_by_optional_word(self) -> None:
        extended: dict[str, list[tuple[str, str, int]]] = defaultdict(list)
        at_an_end: Counter[str] = Counter()
        for parts, name in self._spelt.items():
            for index, word in enumerate(parts.words):
                is_near_the_end = index >= len(parts.words) - _SUFFIX_WORDS
                if not (index and (is_near_the_end or self._names_a_type(name, word))):
                    continue
                at_an_end[word] += 1
                plain = self._spelt.get(Name(parts.prefix, parts.words[:index] + parts.words[index + 1 :]))
                if plain and self._takes_much_the_same(plain, name):
                    extended[word].append((name, plain, index))
        for word, cases in extended.items():
            # Two cases are enough where they complete a grid, as `sfold_grouped` and `dfold_grouped` do.
            is_grid = len(cases) == 2 and self.of(cases[0][0]) is self.of(cases[1][0])
            is_regular = (len(cases) >= _REGULAR or is_grid) and len(cases) * 3 > at_an_end[word]
            if is_regular and not _SUCCESSOR.fullmatch(word) and not has_role("helper", [word]):
                for name, plain, index in cases:
                    self._join(name, plain)
                    self._stems[name][index] = ""

    def _slots(
        self, splits: Callable[[str, int, str], Iterator[tuple[str, str]]]
    ) -> dict[tuple[Name, int], dict[str, str]]:
        """Return the names that are alike but for one place, by what each has there."""
        slots: dict[tuple[Name, int], dict[str, str]] = defaultdict(dict)
        for parts, name in self._spelt.items():
            for index, word in enumerate(parts.words):
                for filler, rest in splits(name, index, word):
                    others = (*parts.words[:index], rest, *parts.words[index + 1 :])
                    slots[Name(parts.prefix, others), index][filler] = name
        return {slot: fillers for slot, fillers in slots.items() if 1 < len(fillers) <= _MOST_ALTERNATIVES}

    def _parameters(self, name: str) -> list[str]:
        return [param.name for param in self._functions[name].params or ()]

    def _takes_much_the_same(self, plain: str, variant: str) -> bool:
        needed = set(self._parameters(plain))
        return len(needed & set(self._parameters(variant))) >= 0.6 * len(needed)


def _letter_splits(name: str, index: int, word: str) -> Iterator[tuple[str, str]]:
    """Cut one letter or two from the start of a word, or the second letter of one such as `isamax`."""
    cuts = [(word[:1], word[1:]), (word[:2], word[2:])]
    if word.startswith("i"):
        cuts.append((word[1:2], "i" + word[2:]))
    yield from ((letters, rest) for letters, rest in cuts if len(rest) >= 3 and letters.isalpha())


def _pairs_in(slots: dict[tuple[Name, int], dict[str, str]]) -> Counter[tuple[str, str]]:
    return Counter(pair for fillers in slots.values() for pair in combinations(sorted(fillers), 2))
