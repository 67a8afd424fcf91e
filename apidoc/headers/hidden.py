"""This module finds the declarations in text that no compiler read, such as what the preprocessor skipped."""

import hashlib
import re
from bisect import bisect_left
from collections.abc import Container, Iterator
from typing import Literal, NamedTuple

from apidoc.headers.source import Directive, Source, Span, blanked, split_statements
from apidoc.headers.unit import HiddenDeclaration
from apidoc.headers.written import ATTRIBUTE_CALLS, Decorations
from apidoc.syntax.macros import parse_macro
from apidoc.syntax.tokens import IDENTIFIER

_TYPE_NAME = re.compile(
    r"""
    \btypedef\b [^{]*? \( \s* [\w\s]* \* \s* (\w+) \s* \)     # typedef int (*name)(void);
    | \btypedef\b .*? (\w+) [\s\d\[\]]* ; \Z                  # typedef struct { ... } name;
    """,
    re.DOTALL | re.VERBOSE,
)
_TAG_NAME = re.compile(r"\b(?:struct|union|enum)\s+(\w+)\s*\{|\benum\s*\{\s*(\w+)")
_CALL = re.compile(
    r"""
    (?<=[\s*]) (\w+) (?: \s+ [A-Z_]+ \s* \( )? \s* \( (?! \s* [*"(] )    # name(int), name OF((int))
    | (?<=\() (\w+) \) \s* \(                                            # (name)(int)
    """,
    re.VERBOSE,
)
_VARIABLE = re.compile(r"\bextern\b[^(]*?(\w+)[\s\d\[\]]*;\Z")
_ENUM_BODY = re.compile(r"\benum\b[\w\s]{0,200}+\{([^{}]*+)")
_DECLARES_NOTHING = re.compile(r'(?:extern"C(?:\+\+)?"\{|[A-Z_\d]*+|[};]*+)')
_LONGEST_NAMED = 20_000
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"')
_MAY_BE_ATTRIBUTES = re.compile(r"^\w+(?:\([^)]*\)(?: \w+)?)?$|__|\[\[|extern|static|inline|_Pragma|\}")


class Written(NamedTuple):
    """This is a declaration as its text alone gives it."""

    name: str | None
    kind: Literal["declaration", "macro", "member"]
    span: Span
    digest: str


def hidden_declarations(source: Source, macros: Container[str]) -> Iterator[HiddenDeclaration]:
    """Yield what the skipped regions declare, each with the macros that its conditions test."""
    if not source.skipped:
        return
    code, dead = _live_code(source)
    definitions = _api_macros(source, dead)
    for start, end in source.skipped:
        first, last = (bisect_left(definitions, offset, key=lambda w: w.span[0]) for offset in (start, end))
        for written in (*_in_region(source, code, (start, end), macros), *definitions[first:last]):
            tests = _tests(source, start, written.span[0])
            if tests and "__cplusplus" not in tests[0].rest and (tested := _tested_macros(tests)):
                yield _hidden(source, written, tested)


def all_declarations(source: Source) -> Iterator[HiddenDeclaration]:
    """Yield all that a header declares, for one that was not read at all."""
    code, dead = _live_code(source)
    for written in (*_statements(code, (0, len(code)), ()), *_api_macros(source, dead)):
        yield _hidden(source, written, ())


def read_declarations(source: Source, macros: Container[str]) -> Iterator[Written]:
    """Yield the C declarations and the macros that the preprocessor did not skip."""
    yield from _statements(source.active, (0, len(source.active)), macros, only_c=True)
    for directive in source.directives:
        if directive.name == "define" and not source.is_skipped(directive.start):
            yield _definition(directive)


def _hidden(source: Source, written: Written, tested: tuple[str, ...]) -> HiddenDeclaration:
    first, last = map(source.line_at, written.span)
    switches = tuple(macro for macro in tested if macro not in source.guards)
    return HiddenDeclaration(
        name=written.name or "",
        file=source.path,
        line=first,
        macros=switches or tested,
        kind=written.kind,
        last_line=last,
        digest=_digest(f"{written.digest}{sorted(switches)}"),
        is_guarded=bool(tested) and not switches,
    )


def _tests(source: Source, region_start: int, offset: int) -> list[Directive]:
    """Return the conditions that keep an offset from being read, outermost first."""
    conditions = source.conditions_at(offset - 1)
    tests = [test for test in conditions if test.end >= region_start]
    opening = source.directive_at(region_start)
    if opening and opening.name.startswith("el"):  # skipped because the branch before it was taken
        return [*source.conditions_at(region_start - 1)[-1:], *tests]
    return tests or list(conditions[-1:])


def _tested_macros(tests: list[Directive]) -> tuple[str, ...]:
    names = (name for test in tests for name in IDENTIFIER.findall(test.rest))
    return tuple(dict.fromkeys(name for name in names if name not in ("defined", "__cplusplus")))


def _live_code(source: Source) -> tuple[str, list[Span]]:
    """Return the code without its directives and `#if 0` regions, and where those regions are."""
    dead: list[Span] = []
    start = depth = 0
    for directive in source.directives:
        if depth == 1 and directive.name.startswith(("el", "endif")):
            dead.append((start, directive.start))
            depth = 0
        elif depth:
            depth += directive.name.startswith("if") - (directive.name == "endif")
        elif directive.name == "if" and directive.rest in ("0", "(0)"):
            start, depth = directive.start, 1
    directives = ((directive.start, directive.end) for directive in source.directives)
    return blanked(blanked(source.code, directives), dead), dead


def _in_region(source: Source, code: str, region: Span, macros: Container[str]) -> Iterator[Written]:
    start, end = region
    around = source.statement_at(start)
    before = source.active[around.start : start] if around else ""
    if not around or (before.count("{") <= before.count("}") and before.count("(") <= before.count(")")):
        yield from _statements(code, region, macros)
        return
    # The region lies inside a declaration, and holds some of its members or parameters.
    whole, text = source.active[around.start : around.end], code[start:end]
    is_in_a_body = "{" in before and whole.endswith("}")
    if text.strip() and not is_in_a_body:
        span = (end - len(text.lstrip()), end)
        yield Written(_name_in(whole, macros), "member", span, _digest(text))
        if _ENUM_BODY.search(before):
            yield from _enumerators(text, span)


def _statements(code: str, region: Span, macros: Container[str], only_c: bool = False) -> Iterator[Written]:
    offset, limit = region
    for statement in split_statements(code[offset:limit]):
        text = code[offset + statement.start : offset + statement.end].lstrip()
        end = offset + statement.end
        span = (end - len(text), end)
        if text.endswith("}"):
            text = text.partition("{")[0]  # a function's body is no part of its API
        if _DECLARES_NOTHING.fullmatch("".join(text.split())) or (only_c and statement.scope == "C++"):
            continue
        name = _name_in(text, macros) if statement.scope != "C++" else None
        yield Written(name, "declaration", span, _digest(text))
        if not only_c and (body := _ENUM_BODY.search(text)):
            yield from _enumerators(body[1], span)


def _enumerators(body: str, span: Span) -> Iterator[Written]:
    """Yield their names alone, since their enum stands for their values."""
    for name in re.findall(r"(?:^|,)\s*+([A-Za-z_]\w*+)\s*+(?=[,=]|$)", body):
        yield Written(name, "member", span, "")


def _api_macros(source: Source, dead: list[Span]) -> list[Written]:
    """Return the header's macros, but for its guards and those that are only attributes in some branch."""
    directives = [d for d in source.directives if d.name == "define" and not d.rest.startswith("_")]
    left_out = set(source.guards)
    for directive in directives:
        macro = parse_macro(directive.rest) if _MAY_BE_ATTRIBUTES.search(directive.rest) else None
        if macro and Decorations({macro.name: macro}).role(macro.name) != "content":
            left_out.add(macro.name)
    live = (d for d in directives if not any(start <= d.start < end for start, end in dead))
    return [written for written in map(_definition, live) if written.name not in left_out]


def _definition(directive: Directive) -> Written:
    name = re.split(r"\W", directive.rest, maxsplit=1)[0]
    return Written(name, "macro", (directive.start, directive.end), _digest(directive.rest))


def _name_in(text: str, macros: Container[str]) -> str | None:
    text = _STRING.sub('""', " ".join(text.split()))
    if len(text) > _LONGEST_NAMED:
        return None
    if "typedef" in text:
        return _captured(_TYPE_NAME.search(text))
    called = (_captured(call) or "" for call in _CALL.finditer(text.partition("{")[0]))
    not_macros = (name for name in called if name not in macros and not name.isupper())
    function = next((name for name in not_macros if name not in ATTRIBUTE_CALLS), None)
    return function or _captured(_TAG_NAME.search(text) or _VARIABLE.search(text))


def _captured(found: re.Match[str] | None) -> str | None:
    return found[found.lastindex or 0] if found else None


def _digest(text: str) -> str:
    return hashlib.blake2b("".join(text.split()).encode(), digest_size=8).hexdigest()
