"""Finds calls, with their arguments, among the tokens of C, C++ and CUDA.

A call is a wanted name before `(` that does not follow a type. All brackets of the file are paired in one
pass, and the arguments are then cut at the commas outside any inner pair.
"""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from apidoc import limits
from apidoc.syntax.errors import UnreadableSource
from apidoc.syntax.preprocessor import TOKENS_PER_FILE
from apidoc.syntax.tokens import Token

_BEFORE_AN_EXPRESSION = frozenset(
    {"return", "else", "do", "throw", "case", "sizeof", "new", "delete", "and", "or", "not"}
    | {"co_return", "co_await", "co_yield"}
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_PUNCTUATION = frozenset([*"()[]{}<>;", ">>"])


class Call(NamedTuple):
    """A call of a function or a macro."""

    tokens: Sequence[Token]
    """The tokens from its name to the end of the `.Method(x)` calls that follow it."""
    arguments: list[Sequence[Token]]
    is_closed: bool = True
    """False where the branches of an `#if` each open the call. Only one token of its arguments is known."""


def find_calls(
    tokens: Sequence[Token], wanted: Callable[[str], object], declarations: bool
) -> Iterator[Call]:
    """Yield each call of a wanted name; with `declarations`, also its declarations and definitions."""
    names = set(filter(wanted, {token.text for token in tokens}))
    starts = [i for i, token in enumerate(tokens[:-1]) if token.text in names and tokens[i + 1].text == "("]
    starts = [
        i for i in starts if tokens[i].text.isidentifier() and (declarations or not is_declaration(tokens, i))
    ]
    closers = _closing_brackets(tokens) if starts else {}
    ends = {
        start: _end_of_chain(tokens, closers, closers[start + 1]) for start in starts if start + 1 in closers
    }
    if sum(end - start for start, end in ends.items()) > TOKENS_PER_FILE:
        raise UnreadableSource(f"its calls hold each other past the limit of {TOKENS_PER_FILE:,} tokens")
    for start in starts:
        if start in ends:
            yield Call(tokens[start : ends[start] + 1], _arguments(tokens, closers, start + 1))
        else:
            yield Call([tokens[start]], [tokens[start + 2 : start + 3]], is_closed=False)


def is_declaration(tokens: Sequence[Token], index: int) -> bool:
    """Return whether the name at `index` follows a type, as in `const char *name(`."""
    start = index
    while start > max(index - limits.NESTING, 0) and _may_be_in_type(tokens[start - 1].text):
        start -= 1
    words = [token.text for token in tokens[start:index]]
    while words[-1:] == ["::"]:
        del words[-2:]
    if not words or not words[0].isidentifier() or _BEFORE_AN_EXPRESSION.intersection(words):
        return False
    # `a * f(x)` is a product unless it opens a statement.
    return words[-1].isidentifier() or start == 0 or tokens[start - 1].text[0] in ';{}"'


def _may_be_in_type(word: str) -> bool:
    return word.isidentifier() or word in ("*", "&", "&&", "::")


def _closing_brackets(tokens: Sequence[Token]) -> dict[int, int]:
    """Return the index at which each bracket closes, by the index at which it opens.

    Each kind is paired alone, as the branches of an `#if` may unbalance one. A `<` is a bracket if a `>`
    follows within the same brackets and statement.
    """
    closers = {}
    open_at: dict[str, list[int]] = {closer: [] for closer in _CLOSERS.values()}
    angles: list[int] = []
    for index, token in enumerate(tokens):
        if token.text not in _PUNCTUATION:
            continue
        if token.text in _CLOSERS:
            open_at[_CLOSERS[token.text]].append(index)
        elif open_at.get(token.text):
            opening = open_at[token.text].pop()
            closers[opening] = index
            del angles[bisect(angles, opening) :]
        elif token.text == "<":
            angles.append(index)
        elif token.text in (">", ">>"):
            innermost_bracket = max((at[-1] for at in open_at.values() if at), default=-1)
            for _ in token.text:
                if angles and angles[-1] > innermost_bracket:
                    closers[angles.pop()] = index
        elif token.text == ";":
            angles.clear()
    return closers


def _end_of_chain(tokens: Sequence[Token], closers: dict[int, int], end: int) -> int:
    """Return the index of the last token of the `.Method<T>(x)` calls that follow a call."""
    for _ in range(limits.NESTING):
        bracket = end + 3
        if bracket not in closers or tokens[end + 1].text not in (".", "->"):
            break
        if tokens[bracket].text == "<":
            bracket = closers[bracket] + 1
        if bracket not in closers:
            break
        end = closers[bracket]
    return end


def _arguments(tokens: Sequence[Token], closers: dict[int, int], bracket: int) -> list[Sequence[Token]]:
    arguments = []
    start = index = bracket + 1
    stop = closers[bracket]
    while index < stop:
        if tokens[index].text == ",":
            arguments.append(tokens[start:index])
            start = index + 1
        index = closers.get(index, index) + 1
    return [*arguments, tokens[start:stop]]
