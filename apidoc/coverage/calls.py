"""The `calls` reader: makes a record of each matching call in C, C++ and CUDA.

Every branch of an `#if` is read, and its condition recorded. Declarations count as calls, except in tests.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter

from apidoc.coverage.names import name_matcher
from apidoc.coverage.records import UNRESOLVED, Record, Value
from apidoc.syntax.calls import Call, find_calls
from apidoc.syntax.preprocessor import Preprocessed, macros_that_reach
from apidoc.syntax.tokens import COMMENT, LITERAL, Token, join

_STATEMENT = re.compile(rf"""(?> [^;/"']++ | {COMMENT} | {LITERAL} | [^;] )*+ ;?""", re.VERBOSE | re.DOTALL)
_PARENTHESIS = re.compile(rf"(?=[()/\"'])(?: [()] | {COMMENT} | {LITERAL} )", re.VERBOSE | re.DOTALL)


def around_calls(text: str, clues: Iterable[str]) -> str:
    """Return a text that uses no macro, without the statements that are no part of a call of a wanted name.

    Each such name holds one of the clues. The directives stay, and all that stays keeps its line.
    """
    may_call = re.compile(rf"(?:{'|'.join(map(re.escape, clues))})\w*+\s*+[(/\\#]").search
    kept, depth = [], 0
    for statement in map(itemgetter(0), _STATEMENT.finditer(text)):
        if depth or may_call(statement):  # an argument may hold statements, as a lambda does
            for mark in map(itemgetter(0), _PARENTHESIS.finditer(statement)):
                depth = max(depth + (mark == "(") - (mark == ")"), 0)
        elif "#" not in statement:
            statement = "\n" * statement.count("\n") + ";"
        kept.append(statement)
    return "".join(kept)


def read_calls(
    source: Preprocessed, globs: tuple[str, ...], *, declarations: bool, is_header: bool = False
) -> Iterator[Record]:
    """Yield each call of a name that matches; with `declarations`, also its declarations and definitions."""
    wanted = name_matcher(globs)
    seen = set()
    for tokens in source.readings:
        for record in map(_record, find_calls(tokens, wanted, declarations)):
            if (key := (record.line, record.condition, tuple(record.numbered))) not in seen:
                seen.add(key)
                yield record
    yield from _unexpanded_calls(source, wanted, is_header)


def _record(call: Call) -> Record:
    name, arguments = call.tokens[0], list(map(_value, call.arguments))
    whole = Value(join(token.text for token in call.tokens)) if call.is_closed else arguments[0]
    named = {"name": [Value(name.text)]}
    return Record(name.line, [whole, *arguments], named, name.condition, partial=not call.is_closed)


def _value(tokens: Sequence[Token]) -> Value | None:
    return Value(join(token.text for token in tokens), tokens[-1].condition) if tokens else None


def _unexpanded_calls(
    source: Preprocessed, wanted: Callable[[str], object], is_header: bool
) -> Iterator[Record]:
    """Yield partial records for the calls in macros whose uses, in any file, were not expanded."""
    wrappers = macros_that_reach(source.macros, wanted)
    if not wrappers:
        return
    mentioned = {token.text for token in source.readings[0]}
    used = {name for name in wrappers if name in mentioned or (is_header and name not in source.expanded)}
    inner = {word for macro in source.macros if macro.name in used for word in macro.words} & wrappers
    for macro in source.macros:
        if macro.name in used or macro.name in inner:
            params = macro.argument_names
            body = [Token(UNRESOLVED if w in params else w, macro.line, macro.condition) for w in macro.words]
            for record in map(_record, find_calls(body, wanted, declarations=True)):
                record.partial = True
                yield record
