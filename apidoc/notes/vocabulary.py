"""Finds the symbols that a piece of notes mentions. A doubtful mention counts.

Markup is removed, and each word is expanded as an abbreviation. A result names a symbol exactly, by a
wildcard or by the last parts of a qualified name. One that looks like code may also differ in letter case or
lack the library's prefix. The name of a family stands for all its variants.
"""

import posixpath
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache

from apidoc.changes.features import Variants
from apidoc.changes.features.roles import has_role, topic
from apidoc.changes.names import squashed, without_prefix, words
from apidoc.model.symbols import FUNCTION_KINDS, TYPE_KINDS, Api, unqualified
from apidoc.notes.abbreviations import SPELLING, expansions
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
"""Matches `*size`, `int*` and `m*n`, whose star is no wildcard."""
_LONG_NAME = 8
LOOKS_LIKE_CODE = re.compile(r"\w_\w|[a-z][A-Z]|[a-z]\d|\A[A-Z][A-Z\d]{4,}\Z")
SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!]\s+(?=[A-Z`*\"'])|[。；]")
_TEMPLATE_ARGUMENTS = re.compile(r"(?<=\w)<[\w, :*&]{1,80}>(?=::)")


@lru_cache(maxsize=4096)  # each reader of an entry asks again
def without_markup(text: str) -> str:
    """Remove emphasis, links, roles and escapes. Backticks stay."""
    text = _LINK.sub(lambda link: link[1] or "", text.replace("\\_", "_").replace("\\ ", ""))
    return _EMPHASIS.sub(r"\2", _TEMPLATE_ARGUMENTS.sub("", text))


def _is_written_as_entry(word: re.Match[str]) -> bool:
    """Return whether it stands as in `api->Stop`, `KApi.Stop` or `Stop(n)`, or has a capital mid-sentence."""
    before = word.string[max(word.start() - 2, 0) : word.start()]
    is_name = word[0][0].isupper() and re.fullmatch("[a-z,] ", before)
    return bool(is_name or re.fullmatch(r"->|[\w)]\.", before) or word.string.startswith("(", word.end()))


class Vocabulary:
    """The names of two releases, indexed by the ways in which people shorten them."""

    def __init__(self, old: Api, new: Api, variants: Variants | None = None) -> None:
        self.variants = variants or Variants(old, new)
        self.symbols = {symbol.name: symbol for symbol in (*old.symbols, *new.symbols)}
        self.old_functions = {symbol.name for symbol in old.symbols if symbol.kind in FUNCTION_KINDS}
        self.functions = self.old_functions | {s.name for s in new.symbols if s.kind in FUNCTION_KINDS}
        self.old_tables = {symbol.parent for symbol in old.symbols if symbol.is_entry}
        self._entries = defaultdict(set)
        for entry in (symbol for symbol in self.symbols.values() if symbol.is_entry):
            self._entries[entry.id.name].add(entry.name)
        self.old_headers = set(old.headers)
        self.prefixes = self.variants.prefixes
        self._in_headers = {
            name for api in (old, new) for name in (*api.other_names, *(s.name for s in api.included))
        }
        self._parameters = {param.name for symbol in self.symbols.values() for param in symbol.params or ()}
        self._sorted = sorted(self.symbols)
        self._meanings: dict[tuple[str, bool], set[str]] = {}
        self._by_lower_case = defaultdict(set)
        self._by_short_name = defaultdict(set)
        self._by_group = defaultdict(set)
        self._by_last_parts = defaultdict(set)
        for name in self.symbols:
            self._by_lower_case[name.lower()].add(name)
            self._by_short_name[squashed(without_prefix(name, self.prefixes))].add(name)
            parts = re.sub(r"(?<=::operator)\W.*|~", "", name).split("::")
            for start in range(len(parts)) if len(parts) > 1 else ():
                self._by_last_parts["::".join(parts[start:])].add(name)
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
                if spelling in self._entries and _is_written_as_entry(found):
                    names |= self._entries[spelling]
        whole = [text.strip("`.。;；,，:： ")] if item.form == "bullet" and len(text) < 80 else []
        for label in (*whole, *_CODE_SPAN.findall(text)):
            label = label.removesuffix("()")
            if SPELLING.fullmatch(label) and not _BENCHMARK_CASE.match(label):
                names |= self.meanings(label, is_code=True)
            if by_group:
                names |= self._by_group.get(squashed(label), set())
        return names | {self._tags[name] for name in names if name in self._tags}

    def in_full(self, item: Item) -> set[str]:
        """Return the symbols whose whole names the item spells out, if only as `k_{get,set}_mode`."""
        spellings = SPELLING.findall(without_markup(item.text))
        return {name for spelling in spellings for name in expansions(spelling) if name in self.symbols}

    @cached_property
    def _tags(self) -> dict[str, str]:
        """The type that each plain typedef names, as people call `struct k_loop_s` by `k_loop_t`."""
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
        if "::" in word:  # a C function may be written with a namespace, as Doxygen's links are
            last = unqualified(word)
            return self._by_last_parts.get(word.replace("~", "")) or ({last} & self.symbols.keys())
        is_type_name = word.istitle() and any(
            self.symbols[n].kind in TYPE_KINDS for n in self._by_last_parts.get(word, ())
        )
        if word in self._by_last_parts and (is_code or is_type_name or LOOKS_LIKE_CODE.search(word)):
            return self._by_last_parts[word] | self._by_short_name.get(squashed(word), set())
        if is_code or (LOOKS_LIKE_CODE.search(word) and word not in self._parameters):
            return (
                self._by_lower_case.get(word.lower())
                or self._by_short_name.get(squashed(word), set()) | self._family(word)
                or ({f"{word}_t"} & self.symbols.keys())
            )
        return set() if squashed(word) in self._by_short_name else self._family(word)

    def _family(self, word: str) -> set[str]:
        """Return a family's variants: `k_sgemv` and `k_dgemv` for `gemv`, or `k_sgemv_64` for `gemv_64`."""
        return self._families.get(squashed(without_prefix(word, self.prefixes)), set())

    @cached_property
    def _families(self) -> dict[str, set[str]]:
        by_stem, exact = defaultdict(set), defaultdict(set)
        for name in self.functions:
            if len(self.variants.of(name)) > 1:
                by_stem["".join(self.variants.stem(name).words)].add(name)
                exact["".join(self.variants.without_letters(name))].add(name)
        return {**by_stem, **exact}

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
            within = self.starting_with(full.partition("*")[0])
            yield from (name for name in within if fnmatchcase(name, full))

    def starting_with(self, start: str) -> list[str]:
        return self._sorted[bisect_left(self._sorted, start) : bisect_left(self._sorted, start + "\x7f")]

    def has(self, word: str) -> bool:
        """Return whether the headers of either release have this very word."""
        return word in self.symbols or word in self._in_headers or word in self._parameters

    def knows(self, word: str) -> bool:
        """Return whether the headers have the word, or a symbol that it may stand for."""
        return word in self._in_headers or bool(self.meanings(word, is_code=True)) or self._is_a_subject(word)

    def is_unknown(self, word: str) -> bool:
        """Return whether it looks like a name of this API, and no header of either release has it."""
        if not self._has_prefix.match(word) or "__" in word or word.endswith("_"):
            return False
        is_known = word in self._in_headers or self.meanings(word) or self._is_a_subject(word)
        return word.isidentifier() and not is_known

    def _is_a_subject(self, word: str) -> bool:
        """Return whether a word names a header or a topic, as `k_pool` does that of `k_pool_new`."""
        return self.variants.split(word).words in self._subjects

    @cached_property
    def _subjects(self) -> set[tuple[str, ...]]:
        stems = [self.variants.split(name).words for name in self.functions]
        files = {posixpath.basename(symbol.file).partition(".")[0] for symbol in self.symbols.values()}
        shared = Counter(stem[:length] for stem in stems for length in range(1, len(stem)))
        launched = {topic(stem) for stem in stems if has_role("launcher", stem)}
        return {
            *launched,
            *(self.variants.split(file).words for file in files),
            *(s for s in shared if shared[s] > 1),
        }

    @cached_property
    def _has_prefix(self) -> re.Pattern[str]:
        starts = [re.escape(p) + ("" if p.endswith("_") else "[A-Z]") + "[A-Za-z0-9]" for p in self.prefixes]
        starts += [re.escape(prefix.upper().rstrip("_") + "_") for prefix in self.prefixes]
        return re.compile("|".join(starts) or "(?!)")

    def near(self, word: str) -> set[str]:
        """Return the names that are fewest letters from the word: at most one, or two if both are long."""
        return self.speller.nearest(word, 1) or set(
            filter(self._is_long, self.speller.nearest(word, 2) if self._is_long(word) else ())
        )

    def _is_long(self, name: str) -> bool:
        return sum(map(len, words(name)[1:])) >= _LONG_NAME

    def nearest(self, word: str) -> str | None:
        """Return the name that a misspelt word most likely means."""
        return min(self.near(word), key=lambda name: (name.isupper() != word.isupper(), name), default=None)

    @cached_property
    def speller(self) -> Speller:
        """An index of the symbols, and of the other names of the library's form, as behind an `#if`."""
        others = (name for name in self._in_headers if "_" in name or self._has_prefix.match(name))
        return Speller([*self._sorted, *filter(self.starts_like_a_symbol, others)])

    def starts_like_a_symbol(self, word: str) -> bool:
        parts = words(word)
        return len(parts) > 1 and parts[0] in self._first_words

    @cached_property
    def _first_words(self) -> set[str]:
        return {part for name in self.symbols for part in words(name)[:1]}
