"""Finds the declarations in text that no compiler read, such as what the preprocessor skipped.

The text is split into statements, and each is named from the shape of its tokens. A region inside a
declaration counts as a member of that declaration. Each result has a digest of its text and conditions, so
that a change shows. Text under `#if 0` is left out.
"""

import hashlib
import re
from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator
from functools import cache
from itertools import accumulate, takewhile
from typing import Literal, NamedTuple

from apidoc.headers.conditions import condition_at, skipping_tests
from apidoc.headers.source import Directive, Source, Span, Statement, blanked
from apidoc.headers.statements import split_statements
from apidoc.headers.unit import HiddenDeclaration
from apidoc.headers.written import Decorations, without_attributes
from apidoc.syntax.branches import Branches
from apidoc.syntax.macros import parse_macro
from apidoc.syntax.tokens import IDENTIFIER, tokens_of

_PARAMETERS = re.compile(
    r"""
    [A-Z_]+ \ \(\ \(                                           # OF((int a))
    | \( (?! \ [*("\d] | (?:\ \w+)? (?:\ \*)? \ \w+ \ \)\ \( )  # (int a), but not (16) or (CALL *name)(
    """,
    re.VERBOSE,
)
_OPERATORS = ("sizeof", "alignof", "_Alignof", "typeof", "decltype", "offsetof")
"""Operators that stand before a bracket as a function's name does."""
_BRACKET = re.compile(r"[({})]")
_ENUM_BODY = re.compile(r"\benum\b(?!\s++(?:class|struct)\b)[\w\s]{0,200}+\{([^{}]*+)")
"""Matches an enum whose members are names of their own, as those of a scoped one are not."""
_DECLARES_NOTHING = re.compile(r'(?:extern"C(?:\+\+)?"\{|[A-Z_\d]*+|[};]*+)')
_MAY_BE_ATTRIBUTES = re.compile(r"^\w+(?:\([^)]*\)(?: \w+)?)?$|__|\[\[|extern|static|inline|_Pragma|\}")


class Scanned(NamedTuple):
    """A declaration that was read from its text alone."""

    name: str | None
    kind: Literal["declaration", "macro", "member"]
    span: Span
    digest: str


def hidden_declarations(
    source: Source, macros: Container[str], only_macros: bool
) -> Iterator[HiddenDeclaration]:
    """Yield what the skipped regions declare, each with the macros that its conditions test."""
    if not source.skipped:
        return
    dead = _dead_regions(source)
    definitions = _api_macros(source, dead)
    regions = None if only_macros else _Regions(source, _live_code(source, dead), macros)
    for start, end in source.skipped:
        first, last = (bisect_left(definitions, offset, key=lambda w: w.span[0]) for offset in (start, end))
        for scanned in (*(regions.declarations(start, end) if regions else ()), *definitions[first:last]):
            tests = skipping_tests(source, start, scanned.span[0])
            if tests and "__cplusplus" not in tests[0].rest and (tested := _tested_macros(tests)):
                yield _hidden(source, scanned, tested, tests)


def all_declarations(source: Source) -> Iterator[HiddenDeclaration]:
    """Yield all that a header declares, for one that was not read at all."""
    dead = _dead_regions(source)
    code = _live_code(source, dead)
    for scanned in (*_scanned(code, split_statements(code), ()), *_api_macros(source, dead)):
        yield _hidden(source, scanned, (), source.conditions_at(scanned.span[0] - 1))


def read_declarations(source: Source, macros: Container[str]) -> Iterator[Scanned]:
    """Yield the C declarations and the macros that the preprocessor did not skip."""
    statements = (statement for statement in source.uncut_statements if statement.scope != "C++")
    yield from (each for each in _scanned(source.active, statements, macros) if each.kind != "member")
    undefined = {directive.rest for directive in source.directives if directive.name == "undef"}
    live = (d for d in source.directives if d.name == "define" and not source.is_skipped(d.start))
    yield from (scanned for scanned in map(_definition, live) if scanned.name not in undefined)


def _hidden(
    source: Source, scanned: Scanned, tested: tuple[str, ...], tests: Iterable[Directive]
) -> HiddenDeclaration:
    first, last = map(source.line_at, scanned.span)
    switches = tuple(macro for macro in tested if macro not in source.guards)
    return HiddenDeclaration(
        name=scanned.name or "",
        file=source.path,
        line=first,
        macros=switches or tested,
        kind=scanned.kind,
        last_line=last,
        digest=digest(scanned.digest + condition_at(source, tests, scanned.span[0])),
        is_guarded=bool(tested) and not switches,
    )


def _tested_macros(tests: list[Directive]) -> tuple[str, ...]:
    names = (name for test in tests for name in IDENTIFIER.findall(test.rest))
    return tuple(dict.fromkeys(name for name in names if name not in ("defined", "__cplusplus")))


def _live_code(source: Source, dead: list[Span]) -> str:
    return blanked(source.code, source.with_directives(dead))


def _dead_regions(source: Source) -> list[Span]:
    """Return the regions under `#if 0`."""
    dead: list[Span] = []
    branches = Branches(None, _ruled_out_by)
    for directive in source.directives:
        before, after = branches.state, branches.follow(directive.name, directive)
        if before and not after:
            dead.append((before.start, directive.start))
    return dead


def _ruled_out_by(outer: Directive | None, test: Directive) -> tuple[Directive | None, Directive | None]:
    """Return the outermost `#if 0` over a test's branch, and that over the branches that follow."""
    return outer or (test if test.name == "if" and test.rest in ("0", "(0)") else None), outer


class _Regions:
    """Reads a header's skipped regions, each as declarations or as a part of the declaration around it."""

    def __init__(self, source: Source, code: str, macros: Container[str]) -> None:
        self._source, self._code, self._macros = source, code, macros
        self._around, self._brackets = cache(self._describe), cache(self._brackets_in)

    def declarations(self, start: int, end: int) -> Iterator[Scanned]:
        statement = self._source.statement_at(start)
        if statement is None or self._depth(statement, start) <= 0:
            yield from _scanned(self._code, split_statements(self._code[start:end]), self._macros, start)
            return
        name, is_enum, body_start = self._around(statement)
        text = self._code[start:end].lstrip()
        if text and start < body_start:
            span = (end - len(text), end)
            yield Scanned(name, "member", span, digest(text))
            yield from _enumerators(text, span) if is_enum else ()

    def _depth(self, statement: Statement, offset: int) -> int:
        offsets, depths = self._brackets(statement)
        return depths[bisect_left(offsets, offset)]

    def _brackets_in(self, statement: Statement) -> tuple[list[int], list[int]]:
        """Return the offset of each bracket in a statement, and how many are open before it."""
        brackets = list(_BRACKET.finditer(self._source.active, statement.start, statement.end))
        depths = accumulate((1 if bracket[0] in "({" else -1 for bracket in brackets), initial=0)
        return [bracket.start() for bracket in brackets], list(depths)

    def _describe(self, statement: Statement) -> tuple[str | None, bool, int]:
        """Return its name, whether it is an enum, and where its function's body starts or else it ends."""
        text = self._source.code_of(statement)
        body_start = statement.start + text.find("{") if text.endswith("}") else statement.end
        return declared_name(text, self._macros), bool(_ENUM_BODY.search(text)), body_start


def _scanned(
    code: str, statements: Iterable[Statement], macros: Container[str], offset: int = 0
) -> Iterator[Scanned]:
    """Yield what the statements declare. Their offsets count from `offset` in the code."""
    for statement in statements:
        text = code[offset + statement.start : offset + statement.end].lstrip()
        end = offset + statement.end
        span = (end - len(text), end)
        if text.endswith("}"):
            text = text.partition("{")[0]  # a function's body is no part of its API
        if _DECLARES_NOTHING.fullmatch("".join(text.split())):
            continue
        name = declared_name(text, macros) if statement.scope != "C++" else None
        yield Scanned(name, "declaration", span, digest(text))
        if body := _ENUM_BODY.search(text):
            yield from _enumerators(body[1], span)


def _enumerators(body: str, span: Span) -> Iterator[Scanned]:
    """Yield their names alone, since their enum stands for their values."""
    for name in re.findall(r"(?:^|,)\s*+([A-Za-z_]\w*+)\s*+(?=[,=]|$)", body):
        yield Scanned(name, "member", span, "")


def _api_macros(source: Source, dead: list[Span]) -> list[Scanned]:
    """Return the header's macros, but for its guards and those that are only attributes in some branch."""
    directives = [d for d in source.directives if d.name == "define" and not d.rest.startswith("_")]
    left_out = set(source.guards)
    for directive in directives:
        macro = parse_macro(directive.rest) if _MAY_BE_ATTRIBUTES.search(directive.rest) else None
        if macro and Decorations({macro.name: macro}).role(macro.name) != "content":
            left_out.add(macro.name)
    edges = [offset for span in dead for offset in span]
    live = (d for d in directives if bisect_left(edges, d.start) % 2 == 0)  # past an odd number, it is inside
    return [scanned for scanned in map(_definition, live) if scanned.name not in left_out]


def _definition(directive: Directive) -> Scanned:
    name = re.split(r"\W", directive.rest, maxsplit=1)[0]
    return Scanned(name, "macro", (directive.start, directive.end), digest(directive.rest))


def declared_name(text: str, macros: Container[str]) -> str | None:
    """Return the name that a declaration seems to declare, by the shape of its tokens."""
    tokens = without_attributes(tokens_of(text))
    head = list(takewhile("{".__ne__, tokens))
    for index, word in enumerate(head):
        if index == 0 or not word.isidentifier() or word in macros or word in _OPERATORS:
            continue
        after = " ".join(head[index + 1 : index + 7])
        if head[index - 1] in ("*", "(") and after.startswith(") ("):  # int (*name)(void)
            return word
        if _PARAMETERS.match(after) and not word.isupper():
            return word
    if "typedef" in head or ("extern" in head and head == tokens):
        tail = tokens[len(tokens) - tokens[::-1].index("}") :] if "}" in tokens else tokens
        return next(filter(str.isidentifier, reversed(list(takewhile("[".__ne__, tail)))), None)
    if head != tokens and {"struct", "union", "enum"} & set(head):
        # An enum with no tag goes by its first enumerator.
        name = tokens[len(head) + 1 : len(head) + 2] if head[-1] == "enum" else head[-1:]
        return next((word for word in name if word.isidentifier() and word not in ("struct", "union")), None)
    return None


def digest(text: str) -> str:
    return hashlib.blake2b("".join(text.split()).encode(), digest_size=8).hexdigest()
