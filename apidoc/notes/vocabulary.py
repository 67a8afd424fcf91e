"""This module finds the symbols that a piece of notes mentions. A doubtful mention counts."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property

from apidoc.changes.names import prefixes, squashed, without_prefix
from apidoc.model.symbols import TYPE_KINDS, Api
from apidoc.notes.abbreviations import PRECISIONS, SPELLING, expansions
from apidoc.notes.items import Item
from apidoc.notes.misspellings import Speller
from apidoc.notes.words import has

_CODE_SPAN = re.compile(r"(?<!`)`++([^`]{1,200})`++")
_EMPHASIS = re.compile(
    r"""(?<![\w*])(\*{1,3}|_{1,2})(?=[\w`])     # the opening mark
        ([^*\n]{1,300}?)
        (?<=[^\s_])\1(?![\w*])""",
    re.ASCII | re.VERBOSE,
)
_LINK = re.compile(
    r"""  \[([^\[\]]{1,300}+)\]\([^()\s]*+\)    # [text](target)
        | https?://\S+
        | :[\w:]{1,30}:(?=`)                    # a role of reST
        | \{[\w:]+\}(?=`)                       # a role of MyST
        | </?(?:code|tt|b|em|strong)>""",
    re.VERBOSE,
)
_BENCHMARK_CASE = re.compile(r"\w++(?:/\w++)*?/(?:\d|\w++[:=]\d)", re.ASCII)
_POINTER_OR_PRODUCT = re.compile(r"\*++(?!_|[A-Z][a-z])\w+|[a-z\d*]+|[A-Z*]+")
"""`*size`, `int*` and `m*n`."""
_LONGEST_NAME = 200
_LOOKS_LIKE_CODE = re.compile(r"\w_\w|[a-z][A-Z]|[a-z]\d|\A[A-Z][A-Z\d]{4,}\Z")


def without_markup(text: str) -> str:
    """Remove emphasis, links, roles and escapes. Backticks stay."""
    text = _LINK.sub(lambda link: link[1] or "", text.replace("\\_", "_").replace("\\ ", ""))
    return _EMPHASIS.sub(r"\2", text)


class Vocabulary:
    """This knows the names of two releases, and the ways in which people shorten them."""

    def __init__(self, old: Api, new: Api, configured_prefixes: Sequence[str] = ()) -> None:
        self.symbols = {symbol.name: symbol for symbol in (*old.symbols, *new.symbols)}
        self.prefixes = tuple(
            dict.fromkeys(prefixes(new, configured_prefixes) + prefixes(old, configured_prefixes))
        )
        self._in_headers = {
            name for api in (old, new) for name in (*api.other_names, *(s.name for s in api.included))
        }
        self._parameters = {param.name for symbol in self.symbols.values() for param in symbol.params or ()}
        self._sorted = sorted(self.symbols)
        self._meanings: dict[tuple[str, bool], set[str]] = {}
        self._by_lower_case = defaultdict(set)
        self._by_short_name = defaultdict(set)
        self._by_group = defaultdict(set)
        for name in self.symbols:
            self._by_lower_case[name.lower()].add(name)
            self._by_short_name[squashed(without_prefix(name, self.prefixes))].add(name)
        for symbol in (*old.symbols, *new.symbols):
            if symbol.group:
                self._by_group[squashed(symbol.group)].add(symbol.name)

    def mentioned(self, item: Item, by_group: bool = False) -> set[str]:
        text = without_markup(item.text)
        names: set[str] = set()
        has_suffixes = has("suffix", text)
        for found in SPELLING.finditer(text):
            if not _BENCHMARK_CASE.match(text, found.start()):
                spelling = f"*{found[0]}" if has_suffixes and found[0].startswith("_") else found[0]
                names |= self.meanings(spelling, is_code=text.startswith("()", found.end()))
        whole = [text.strip("`.。;；,，:： ")] if item.form == "bullet" and len(text) < 80 else []
        for label in (*whole, *_CODE_SPAN.findall(text)):
            label = label.removesuffix("()")
            if SPELLING.fullmatch(label) and not _BENCHMARK_CASE.match(label):
                names |= self.meanings(label, is_code=True)
            if by_group:
                names |= self._by_group.get(squashed(label), set())
        return names | {self._tags[name] for name in names if name in self._tags}

    @cached_property
    def _tags(self) -> dict[str, str]:
        """People call `struct k_loop_s` by its typedef, `k_loop_t`."""
        return {
            name: symbol.uses[0]
            for name, symbol in self.symbols.items()
            if symbol.kind == "typedef" and len(symbol.uses) == 1 and "(" not in symbol.declaration
        }

    def meanings(self, spelling: str, is_code: bool = False) -> set[str]:
        """Return the symbols that one word stands for. Outside code, a word such as "run" is just a word."""
        if spelling in self.symbols:
            return {spelling}
        if (spelling, is_code) not in self._meanings:
            parts = spelling.split("/")
            if len(parts) > 1 and parts[-1] in self.symbols:
                found = {name for part in parts for name in self.meanings(part, is_code)}
            else:
                found = {name for word in expansions(spelling) for name in self._named_by(word, is_code)}
            self._meanings[spelling, is_code] = found
        return self._meanings[spelling, is_code]

    def _named_by(self, word: str, is_code: bool) -> set[str]:
        if word in self.symbols:
            return {word}
        if "*" in word:
            return set(self._matching(word))
        if is_code or (_LOOKS_LIKE_CODE.search(word) and word not in self._parameters):
            return (
                self._by_lower_case.get(word.lower())
                or self._by_short_name.get(squashed(word))
                or self._family(word)
                or ({f"{word}_t"} & self.symbols.keys())
            )
        return self._family(word)

    def _family(self, word: str) -> set[str]:
        """`gemv` and `k_gemv` stand for `k_sgemv` and `k_dgemv`."""
        return self._families.get(squashed(without_prefix(word, self.prefixes)), set())

    @cached_property
    def _families(self) -> dict[str, set[str]]:
        families: dict[str, set[str]] = defaultdict(set)
        for short, names in self._by_short_name.items():
            for precision in PRECISIONS:
                if short.startswith(precision) and len(short) > len(precision) + 2:
                    families[short[len(precision) :]] |= {
                        n for n in names if self.symbols[n].kind == "function"
                    }
        return {short: names for short, names in families.items() if len(names) > 1}

    def _matching(self, pattern: str) -> Iterator[str]:
        stem = pattern.rstrip("*")
        if stem in self.symbols and self.symbols[stem].kind in TYPE_KINDS:  # a pointer, not a wildcard
            yield stem
            return
        if _POINTER_OR_PRODUCT.fullmatch(pattern) and without_prefix(pattern, self.prefixes) == pattern:
            return
        # `k_*` would stand for the whole API.
        if len(re.sub(r"[*_]", "", without_prefix(pattern, self.prefixes))) < 2 or pattern.count("*") > 3:
            return
        for full in {pattern, *(prefix + pattern for prefix in self.prefixes)}:
            start = full.partition("*")[0]
            within = self._sorted[
                bisect_left(self._sorted, start) : bisect_left(self._sorted, start + "\x7f")
            ]
            yield from (name for name in within if fnmatchcase(name, full))

    def is_unknown(self, word: str) -> bool:
        """Say whether it looks like a name of this API, and no header of either release has it."""
        if not self._has_prefix.match(word) or "__" in word or word.endswith("_"):
            return False
        return word.isidentifier() and word not in self._in_headers and not self.meanings(word)

    @cached_property
    def _has_prefix(self) -> re.Pattern[str]:
        starts = [re.escape(p) + ("" if p.endswith("_") else "[A-Z]") + "[A-Za-z0-9]" for p in self.prefixes]
        starts += [re.escape(prefix.upper().rstrip("_") + "_") for prefix in self.prefixes]
        return re.compile("|".join(starts) or "(?!)")

    def nearest(self, word: str, changed: Collection[str] = ()) -> str | None:
        """Return the name that a misspelt word most likely means. One that changed may also lack a word."""
        if len(word) > _LONGEST_NAME:
            return None
        for edits in range(2 if len(without_prefix(word, self.prefixes)) < 8 else 3):
            if names := self._speller.within(word, edits):
                return min(
                    names, key=lambda name: (name not in changed, name.isupper() != word.isupper(), name)
                )
        longer = [name for name in self._speller.with_a_word_more(word) if name in changed]
        return longer[0] if len(longer) == 1 else None

    @cached_property
    def _speller(self) -> Speller:
        return Speller(name for name in self._sorted if len(name) <= _LONGEST_NAME)
