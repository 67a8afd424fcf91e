"""This module cuts C++ into statements at every level of namespace and class, without a compiler.

An error then costs one member, and not the class or the namespace around it.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from apidoc.syntax.tokens import LITERAL, closing, tokens_of

_MARK = re.compile(rf"""\([^(){{}};"']*+\) | [(){{}};] | {LITERAL}""", re.VERBOSE | re.DOTALL)
_BRACE = re.compile(rf"[{{}}] | {LITERAL}", re.VERBOSE | re.DOTALL)
_GOES_ON = re.compile(r"\s*+[,;{).]")
_SCOPE_WORD = re.compile(r"\b(?:class|struct|union|namespace|extern)\b")
_PARENTHESES = re.compile(r"\([^()]*\)")
_ANGLES = re.compile(r"<[^<>]*>")
_SCOPE_HEAD = re.compile(
    r"""
    (?: \bextern \s* "C(?:\+\+)?"
      | \bnamespace\b [\w\s:\[\]]*+
      | (?<!enum\ ) \b(?:class|struct|union)\b
        (?: [\w\s\[\]]++ | :: | @(?=[\s\]]*+\w) )*+  # attributes and the name; @ stands for (...)
        (?: : [\w\s:,.@]*+ )?                        # the bases
    ) \s* \Z""",
    re.VERBOSE,
)
_MACRO_HEAD = re.compile(r"(?:\s*+[A-Z_][A-Z_\d]++\b(?:\s*+\([^()]*+\))?)++[\w\s:,<>]*+\Z")
_DEEPEST = 32


class CppStatement(NamedTuple):
    """This is one declaration, the head of a class or namespace with its `{`, or the `}` that ends one."""

    start: int
    """It starts where the one before it ended."""
    head_end: int
    """Its first brace or its semicolon is here."""
    end: int
    opens_scope: bool = False


class Statements:
    """These are the statements of one text, which holds no comment or directive."""

    def __init__(self, code: str, expand: Callable[[str], list[str]] = tokens_of) -> None:
        """`expand` is for a scope that a macro opens, as in `K_NAMESPACE {`."""
        self.all = list(_split(code, expand))
        self._starts = [statement.start for statement in self.all]

    def at(self, offset: int) -> CppStatement:
        return self.all[max(bisect_right(self._starts, offset) - 1, 0)]

    def between(self, start: int, end: int) -> list[CppStatement]:
        return self.all[bisect_left(self._starts, start) : bisect_left(self._starts, end)]


def _split(code: str, expand: Callable[[str], list[str]]) -> Iterator[CppStatement]:
    start = position = depth = 0
    head_end = None
    while found := _MARK.search(code, position):
        mark, position = found[0], found.end()
        if mark in ("(", ")"):
            depth = max(depth + (1 if mark == "(" else -1), 0)
        if mark not in ("{", "}", ";") or (depth and mark == ";"):
            continue
        opens_scope = (
            mark == "{" and not depth and head_end is None and _is_scope(code[start : found.start()], expand)
        )
        if mark == "{" and not opens_scope:
            position = _after_braces(code, found.start())
            if depth:
                continue
        head_end = found.start() if head_end is None else head_end
        if mark != "{" or opens_scope or not _GOES_ON.match(code, position):
            yield CppStatement(start, head_end, position, opens_scope)
            start, head_end, depth = position, None, 0
    yield CppStatement(start, len(code), len(code))


def _after_braces(code: str, opening: int) -> int:
    depth = 0
    for found in _BRACE.finditer(code, opening):
        depth += (found[0] == "{") - (found[0] == "}")
        if depth == 0:
            return found.end()
    return len(code)


def _is_scope(head: str, expand: Callable[[str], list[str]]) -> bool:
    if _MACRO_HEAD.match(head):
        head = " ".join(expand(head))
    if not _SCOPE_WORD.search(head):
        return False
    head = " ".join(head.split())
    for brackets, stand_in in ((_PARENTHESES, "@"), (_ANGLES, " ")):
        for _ in range(_DEEPEST):
            head, count = brackets.subn(stand_in, head)
            if not count:
                break
    return bool(_SCOPE_HEAD.search(head))


def after_angles(words: Sequence[str], opening: int) -> int | None:
    """Gives the index after the `>` that closes the `<` at `opening`, or None if that is no bracket."""
    depth, index = 0, opening
    while index < len(words) and words[index] not in (")", "]", "}", ";"):
        word = words[index]
        if word in ("(", "[", "{"):
            index = closing(words, index) or len(words)
        elif word == "<" and (index == opening or words[index - 1].isidentifier()):
            depth += 1
        elif word in (">", ">>"):
            depth -= len(word)
            if depth <= 0:
                return index + 1
        index += 1
    return None


def after_template_heads(words: Sequence[str], index: int = 0) -> int:
    """Passes over any access labels and `template <...>` at `index`."""
    while True:
        if list(words[index + 1 : index + 2]) == [":"]:
            index += 2
        elif list(words[index : index + 2]) == ["template", "<"]:
            index = after_angles(words, index + 1) or len(words)
        else:
            return index


def split_arguments(words: Sequence[str]) -> list[list[str]]:
    """Splits at the commas that are in no brackets, of which `<` and `>` are one kind."""
    arguments: list[list[str]] = [[]]
    index = 0
    while index < len(words):
        end = index + 1
        if words[index] in ("(", "[", "{"):
            end = (closing(words, index) or len(words)) + 1
        elif words[index] == "<":
            end = after_angles(words, index) or end
        if words[index] == ",":
            arguments.append([])
        else:
            arguments[-1] += words[index:end]
        index = end
    return arguments if words else []
