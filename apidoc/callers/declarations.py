"""Finds where a file may declare a name itself, from its tokens alone.

Without the includes, `a * b` may be a product or a declaration. So the test runs the other way: a word counts
as declared unless the tokens around it allow nothing but a use.
"""

from collections.abc import Container, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from apidoc import limits
from apidoc.syntax.tokens import token_lines

_STARTS_AN_EXPRESSION = frozenset({"return", "co_return", "co_yield", "throw", "case"})
_CONTROLS = frozenset({"if", "while", "switch", "for", "constexpr"})
_ASSIGNMENTS = frozenset({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="})
_OPERATORS = frozenset({"+", "-", "/", "%", "|", "||", "==", "!=", "<=", ">=", "<<", "?", "++", "--"})
"""No declarator stands next to one of these."""
_BEFORE_A_USE = frozenset(
    {*_STARTS_AN_EXPRESSION, *_ASSIGNMENTS, *_OPERATORS, "!", "~", "<", "else", "do", "sizeof", "new"}
    | {"co_await", "not", "and", "or", "public", "protected", "private"}
)
_AFTER_A_USE = frozenset({*_OPERATORS, "*", "&", "&&", "^", ".", "->"})
_IN_TYPES_TOO = frozenset({"*", "&", "&&", "^", ">", ">>"})
_TAGS = frozenset({"struct", "union", "enum", "class"})
_BASIC_TYPES = frozenset(
    {"void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "auto"}
)
_TAKE_A_NAME = frozenset({"offsetof", "__builtin_offsetof", "selector"})
_KEYWORDS = frozenset({"template", "using", "operator"})
_DIVIDERS = frozenset({",", ":", *_ASSIGNMENTS, *_STARTS_AN_EXPRESSION})
_OPENERS = {")": "(", "]": "[", "}": "{"}


class CallerMacros(NamedTuple):
    """The macros with parameters that a caller can use."""

    names: Container[str]
    joining: Container[str]
    """Macros that make an argument part of a longer name or a declaration, as `p_##x` and `table->x` do."""


class OwnName(NamedTuple):
    """A place where a name may be something other than the library's."""

    name: str
    offset: int


def find_own_names(text: str, is_type: dict[str, bool], macros: CallerMacros) -> Iterator[OwnName]:
    """Yield the places that may declare one of the names. `is_type` says which are types in the library."""
    offsets: list[int] = []
    words: list[str] = []
    for line_offsets, line in token_lines(text):
        if line[0] != "#":
            offsets += line_offsets
            words += line
        elif line[1:2] in (["define"], ["undef"], ["pragma"]):
            body = _start_of_body(line_offsets, line) if line[1] == "define" else len(line)
            head = zip(line[:body], line_offsets, strict=False)
            yield from (OwnName(word, offset) for word, offset in head if word in is_type)
            yield from _own_names(line_offsets[body:], line[body:], is_type, macros)
    yield from _own_names(offsets, words, is_type, macros)


def _start_of_body(offsets: list[int], line: list[str]) -> int:
    has_parameters = line[3:4] == ["("] and offsets[3] == offsets[2] + len(line[2])
    return line.index(")") + 1 if has_parameters and ")" in line else 3


def _own_names(
    offsets: list[int], words: list[str], is_type: dict[str, bool], macros: CallerMacros
) -> Iterator[OwnName]:
    if places := [index for index, word in enumerate(words) if word in is_type]:
        code = _PairedTokens(words, macros)
        for index in places:
            if not code.is_use(index, is_type[words[index]]):
                yield OwnName(words[index], offsets[index])


class _StatementSoFar(NamedTuple):
    """What a statement holds before some token, within the brackets around that token."""

    opener: int = -1
    depth: int = 0
    is_first: bool = True
    """Whether it is the first in its brackets."""
    keywords: frozenset[str] = frozenset()
    divider: str = ""
    """The last of its `_DIVIDERS`."""

    def after(self, word: str) -> "_StatementSoFar":
        if word in (";", "}"):
            return _StatementSoFar(self.opener, self.depth, is_first=False)
        if word in _KEYWORDS:
            return self._replace(keywords=self.keywords | {word})
        return self._replace(divider=word) if word in _DIVIDERS else self


class _PairedTokens:
    """A run of tokens, with its brackets paired."""

    def __init__(self, words: list[str], macros: CallerMacros) -> None:
        # In `operator==`, the sign is part of a name.
        self._words = [
            before if before == "operator" and word not in ("(", "[") else word
            for before, word in pairwise(["", *words])
        ]
        self._macros = macros
        self._partner: dict[int, int] = {}
        self._statements: list[_StatementSoFar] = []
        self._semicolons_before = [0, *accumulate(word == ";" for word in words)]
        self._heads: dict[int, frozenset[str]] = {}
        statement = _StatementSoFar()
        for index, word in enumerate(words):
            if statement.depth and _OPENERS.get(word) == words[start := statement.opener]:
                self._partner[index], self._partner[start] = start, index
                statement = self._statements[start]
            self._statements.append(statement)
            if word in ("(", "[", "{"):
                statement = _StatementSoFar(index, statement.depth + 1)
            else:
                statement = statement.after(self._words[index])

    def _at(self, index: int) -> str:
        return self._words[index] if 0 <= index < len(self._words) else ""

    def _after_group(self, opener: int) -> str:
        return self._at(self._partner.get(opener, -2) + 1)

    def is_use(self, index: int, is_type: bool) -> bool:
        """Return whether the word can only refer to something that is declared elsewhere."""
        if self._statements[index].depth > limits.NESTING:
            return False
        start = self._start_of_name(index)
        before, after = self._at(start - 1), self._at(index + 1)
        if before in (".", "->") or "##" in (before, after):
            return True
        if before in ("using", "namespace") or after == "$" or self._is_taken_by_macro(start, index):
            return False
        if before in _TAGS:
            is_parameter = before == "class" and after in (",", ">", "=")
            return is_type and not is_parameter and after not in ("{", ";", ":", "<", "final")
        is_attribute = before not in ("typedef", "const") and (after.isupper() or after.startswith("__"))
        if is_type and (after == "::" or (after.isidentifier() and not is_attribute)):
            return True
        if after in _AFTER_A_USE and not (after == "&&" and before.isidentifier() and not is_type):
            return True
        if after == "=" or (after == "(" and self._after_group(index + 1) == "{"):
            return False
        return self._may_only_follow(start, after)

    def _start_of_name(self, index: int) -> int:
        first = index - 2 * limits.NESTING
        while self._at(index - 1) == "::" and index > first:
            qualifier = self._at(index - 2)
            if not qualifier.isidentifier() or qualifier in _BEFORE_A_USE or qualifier == "using":
                return index - 1
            index -= 2
        return index

    def _is_taken_by_macro(self, start: int, index: int) -> bool:
        """Return whether a macro may declare the word, quote it, or paste it to another."""
        opener = self._statements[index].opener
        callee = self._at(opener - 1) if self._at(opener) == "(" else ""
        is_first, is_last = self._at(start - 1) in ("(", ","), self._at(index + 1) in (")", ",")
        if callee in self._macros.joining:
            return is_first or is_last
        return (
            is_first
            and is_last
            and (callee in self._macros.names or callee in _TAKE_A_NAME or callee.isupper())
        )

    def _may_only_follow(self, start: int, after: str) -> bool:
        """Return whether what stands before a name leaves no room for a declaration of it."""
        before, opener = self._at(start - 1), self._statements[start].opener
        if before in _BEFORE_A_USE:
            return True
        if before in _IN_TYPES_TOO and after == "{":
            return False
        if before in _IN_TYPES_TOO:
            return (self._at(start - 2)[:1].isdigit() and before[0] != ">") or self._is_in_expression(start)
        if before == ")":
            head = self._at(self._partner.get(start - 1, 0) - 1)
            is_cast = not head.isidentifier() or head in _BEFORE_A_USE
            return head in _CONTROLS or (is_cast and (after == "(" or self._is_in_expression(start)))
        if before == "}":
            return after == "(" and not _TAGS.intersection(self._head(self._partner.get(start - 1, 0)))
        if before in ("(", ",") and self._at(opener) == "(" and self._at(opener - 1) != "for":
            return after == "(" or not self._is_declarator(opener)
        if before in ("[", ",") and self._at(opener) == "[":
            return not self._is_binding(opener)
        if before in ("{", ",") and "enum" in self._head(opener):
            return False
        if before == ",":
            return after in (">", ">>") or self._is_initializer(opener)
        return before == ":" or (before in ("", ";", "{", "(") and after != ":")

    def _head(self, brace: int) -> frozenset[str]:
        if brace not in self._heads:
            self._heads[brace] = frozenset(self._words_before(brace))
        return self._heads[brace]

    def _words_before(self, brace: int) -> list[str]:
        """Return the words that lead up to a brace, as `enum mode : int` do. A function's body has none."""
        if self._at(brace) != "{":
            return []
        start = brace
        while (word := self._at(start - 1)) not in ("", ";", "{", "}", "(", "="):
            start = self._partner.get(start - 1, start - 1) if word == ")" else start - 1
            if word == ")" and not self._at(start - 1).startswith("__"):
                return []
        return [] if word == "=" else self._words[start:brace]

    def _is_declarator(self, opener: int) -> bool:
        """Return whether brackets may be those of `int (*name)(int)`."""
        head = self._at(opener - 1)
        if head in _CONTROLS or head in _BEFORE_A_USE:
            return False
        return head in _BASIC_TYPES or (
            self._after_group(opener) in ("(", "[", "=") and (head.isidentifier() or head in _IN_TYPES_TOO)
        )

    def _is_binding(self, opener: int) -> bool:
        return "auto" in self._words[max(opener - 3, 0) : opener] and self._at(opener - 1) in (
            "auto",
            "&",
            "&&",
        )

    def _is_initializer(self, opener: int) -> bool:
        """Return whether braces hold a list of values, which has no `;` as a block or a class does."""
        end = self._partner.get(opener, opener)
        is_closed_brace = self._at(opener) == "{" and end > opener
        return is_closed_brace and self._semicolons_before[end] == self._semicolons_before[opener]

    def _is_in_expression(self, index: int) -> bool:
        """Return whether the place is after a `=` or `return` of its own, or in the arguments of a call."""
        opener, _, is_first, keywords, divider = self._statements[index]
        if "template" in keywords:
            return False
        if divider not in ("", ",", ":"):
            return not keywords
        if self._at(opener) == "(":
            return self._holds_expressions(opener, is_first_clause=is_first)
        if self._at(opener) == "[":
            return not self._is_binding(opener)
        return self._is_initializer(opener)

    def _holds_expressions(self, opener: int, is_first_clause: bool) -> bool:
        head = self._at(opener - 1)
        if head == "for":
            return not is_first_clause
        if head in _CONTROLS or head in _BEFORE_A_USE or not head:
            return True
        following = self._after_group(opener)
        if self._is_declarator(opener) or following in ("{", ":", "->") or following.isidentifier():
            return False
        if head.isidentifier():
            start = self._start_of_name(opener - 1)
            is_member = self._at(start - 1) in (".", "->")
            return not head.isupper() and (is_member or self._may_only_follow(start, "("))
        return head != "]" and self._is_in_expression(opener)
