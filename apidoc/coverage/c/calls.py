"""The `calls` reader: calls and macro calls in C, C++ and CUDA, as records."""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence

from apidoc import limits
from apidoc.coverage.c.macros import TOKENS_PER_FILE
from apidoc.coverage.c.preprocessor import Preprocessed, macros_that_reach
from apidoc.coverage.c.tokens import Token, join
from apidoc.coverage.names import name_matcher
from apidoc.coverage.records import UNRESOLVED, Record, UnreadableSource, Value

_BEFORE_AN_EXPRESSION = frozenset(
    {"return", "else", "do", "throw", "case", "sizeof", "new", "delete", "and", "or", "not"}
    | {"co_return", "co_await", "co_yield"}
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def read_calls(
    source: Preprocessed, globs: tuple[str, ...], *, declarations: bool, is_header: bool = False
) -> Iterator[Record]:
    """Each call of a name that matches; with `declarations`, also its declarations and definitions."""
    wanted = name_matcher(globs)
    seen = set()
    for tokens in source.variants:
        for record in _calls_in(tokens, wanted, declarations):
            if (key := (record.line, record.condition, tuple(record.numbered))) not in seen:
                seen.add(key)
                yield record
    yield from _unexpanded_calls(source, wanted, is_header)


def is_declaration(tokens: Sequence[Token], index: int) -> bool:
    """Whether the name at `index` follows a type, as in `const char *name(`."""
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
    return word.isidentifier() or word in ("*", "&", "::")


def _calls_in(
    tokens: Sequence[Token], wanted: Callable[[str], object], declarations: bool
) -> Iterator[Record]:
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
        name = tokens[start]
        named = {"name": [Value(name.text)]}
        if start in ends:
            whole = Value(join(token.text for token in tokens[start : ends[start] + 1]))
            arguments = _arguments(tokens, closers, start + 1)
            yield Record(name.line, [whole, *map(_value, arguments)], named, name.condition)
        else:  # never closed, as when the branches of an #if each open the call
            first = _value(tokens[start + 2 : start + 3])
            yield Record(name.line, [first, first], named, name.condition, partial=True)


def _closing_brackets(tokens: Sequence[Token]) -> dict[int, int]:
    """Where each bracket closes. Each kind is paired alone, as branches of an `#if` may unbalance one.

    A `<` is a bracket if a `>` follows within the same brackets and statement.
    """
    closers = {}
    open_at: dict[str, list[int]] = {closer: [] for closer in _CLOSERS.values()}
    angles: list[int] = []
    for index, token in enumerate(tokens):
        if token.text in _CLOSERS:
            open_at[_CLOSERS[token.text]].append(index)
        elif open_at.get(token.text):
            opening = open_at[token.text].pop()
            closers[opening] = index
            del angles[bisect(angles, opening) :]
        elif token.text == "<":
            angles.append(index)
        elif token.text == ">" and angles and all(not at or at[-1] < angles[-1] for at in open_at.values()):
            closers[angles.pop()] = index
        elif token.text == ";":
            angles.clear()
    return closers


def _end_of_chain(tokens: Sequence[Token], closers: dict[int, int], end: int) -> int:
    """The last token of the `.Method<T>(x)` calls that follow a call."""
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


def _value(tokens: Sequence[Token]) -> Value | None:
    return Value(join(token.text for token in tokens), tokens[-1].condition) if tokens else None


def _unexpanded_calls(
    source: Preprocessed, wanted: Callable[[str], object], is_header: bool
) -> Iterator[Record]:
    """The calls in macros that are used in a way that cannot be followed: by another file or its macros."""
    wrappers = macros_that_reach(source.macros, wanted)
    if not wrappers:
        return
    mentioned = {token.text for token in source.variants[0]}
    used = {name for name in wrappers if name in mentioned or (is_header and name not in source.expanded)}
    inner = {word for macro in source.macros if macro.name in used for word in macro.body} & wrappers
    for macro in source.macros:
        if macro.name in used or macro.name in inner:
            params = set(macro.params or ())
            body = [Token(UNRESOLVED if w in params else w, macro.line, macro.condition) for w in macro.body]
            for record in _calls_in(body, wanted, declarations=True):
                record.partial = True
                yield record
