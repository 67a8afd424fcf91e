"""Cuts C and C++ into statements without a compiler. The text holds no comment or directive.

A namespace and an `extern "C"` block are always cut open. `Statements` cuts classes open too, so that an
error costs one member and not the class around it.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable

from msgspec import Struct

from apidoc import limits
from apidoc.syntax.tokens import LITERAL, tokens_of

Expand = Callable[[str], list[str]]

# With one character at the start of each branch, `re` skips quickly to the next of them.
_MARK = re.compile(rf"; | \{{ | \}} | {LITERAL}", re.VERBOSE | re.DOTALL)
_PARENTHESIS = re.compile(rf"\( | \) | {LITERAL}", re.VERBOSE | re.DOTALL)
_BRACE = re.compile(rf"\{{ | \}} | {LITERAL}", re.VERBOSE | re.DOTALL)
_SCOPE = re.compile(r'(?:\bextern\s*"(C(?:\+\+)?)"|\bnamespace\b[\w\s:\[\]]*)\s*\Z')
_FUNCTION_HEAD = re.compile(r"\)[\w\s]*\Z")
PARENTHESES = r"\( (?> [^()] | \( (?> [^()] | \( [^()]* \) )*+ \) )*+ \)"  # three levels deep
_TAG_HEAD = re.compile(
    rf"""
    \b(?:struct|union|enum|class)\b
    (?> \s*+ \w++ \s*+ \( (?> [^()] | {PARENTHESES} )*+ \) )*+  # attributes
    [\w\s:]*+ \Z""",
    re.VERBOSE,
)
# A C library needs none of these, so they are compiled only when they are used.
_MEMBER_GOES_ON = r"\s*+[,;{).]"
_MACRO_HEAD = r"(?>\s*+[A-Z_][A-Z_\d]++\b(?:\s*+\([^()]*+\))?)++[\w\s:,<>]*+\Z"
_CLASS_HEAD = r"""(?x)
    (?<!enum\ ) \b(?:class|struct|union)\b
    (?> [\w\s\[\]]++ | :: | @(?=[\s\]]*+\w) )*+  # attributes and the name; @ stands for (...)
    (?: : [\w\s:,.@]*+ )?                        # the bases
    \s* \Z"""


class Statement(Struct, frozen=True, gc=False):
    """One declaration, the head of a scope with its `{`, or the `}` that ends one."""

    start: int
    """The offset at which the previous statement ended."""
    head_end: int
    """The offset of its first brace or its semicolon."""
    end: int
    opens_scope: bool = False
    scope: str = ""
    """The language of its block: "C" inside `extern "C" {}`, and "C++" inside a namespace."""


class Statements:
    """The statements of one text, at every level of namespace and class."""

    def __init__(self, code: str, expand: Expand = tokens_of) -> None:
        """Split the code. `expand` expands macros, for a scope that one opens, as in `K_NAMESPACE {`."""
        self.all = split_statements(code, expand)
        if not self.all or self.all[-1].head_end < len(code):
            self.all.append(Statement(self.all[-1].end if self.all else 0, len(code), len(code)))
        self._starts = [statement.start for statement in self.all]

    def at(self, offset: int) -> Statement:
        return self.all[bisect_right(self._starts, offset, 1) - 1]

    def between(self, start: int, end: int) -> list[Statement]:
        return self.all[bisect_left(self._starts, start) : bisect_left(self._starts, end)]


def split_statements(code: str, expand: Expand | None = None) -> list[Statement]:
    """Return the statements in order. With `expand`, the members of a class are statements too."""
    statements, scopes = [], [""]
    member_goes_on = re.compile(_MEMBER_GOES_ON) if expand else None
    start = position = balanced = 0
    head_end = None
    while found := _MARK.search(code, position):
        mark, (at, position) = found[0], found.span()
        if mark not in ("{", "}", ";"):
            continue
        is_open = code.count("(", balanced, at) > code.count(")", balanced, at)
        if is_open and (after := _after_parentheses(code, balanced, at)):
            position = balanced = after
            continue
        inner = None
        if mark == "{":
            head = code[start:at]
            inner = _scope_opened(head, scopes[-1], expand) if head_end is None else None
            if inner is None:
                position = _after_braces(code, at)
        balanced, head_end = position, at if head_end is None else head_end
        if mark == "{" and inner is None:
            goes_on = member_goes_on.match(code, position) if member_goes_on else not _is_function(head)
            if goes_on:
                continue
        statements.append(Statement(start, head_end, position, inner is not None, scopes[-1]))
        start, head_end = position, None
        if inner is not None:
            scopes.append(inner)
        elif mark == "}" and len(scopes) > 1:
            scopes.pop()
    if code[start:].strip():
        statements.append(
            Statement(start, len(code) if head_end is None else head_end, len(code), False, scopes[-1])
        )
    return statements


def _after_parentheses(code: str, start: int, inside: int) -> int | None:
    """Return where the parentheses around an offset end, or None if there are none or they never close."""
    depth = 0
    for found in _PARENTHESIS.finditer(code, start):
        if (found.start() >= inside and depth == 0) or depth > limits.NESTING:
            break
        depth = max(depth + (found[0] == "(") - (found[0] == ")"), 0)
        if found.start() > inside and depth == 0:
            return found.end()
    return None


def _after_braces(code: str, opening: int) -> int:
    depth = 0
    for found in _BRACE.finditer(code, opening):
        depth += (found[0] == "{") - (found[0] == "}")
        if depth == 0:
            return found.end()
    return len(code)


def _is_function(head: str) -> bool:
    head = head.rstrip()[-400:]
    return bool(_FUNCTION_HEAD.search(head)) and not _TAG_HEAD.search(head)


def _scope_opened(head: str, outer: str, expand: Expand | None) -> str | None:
    """Return the `scope` of what follows this text and a brace, or None if the brace opens a body."""
    if expand and re.match(_MACRO_HEAD, head):
        head = " ".join(expand(head))
    if ("extern" in head or "namespace" in head) and (scope := _SCOPE.search(head.rstrip()[-400:])):
        return scope[1] or ("C" if outer == "C" else "C++")
    if not (expand and ("class" in head or "struct" in head or "union" in head)):
        return None
    head = " ".join(head.split())
    for brackets, stand_in in ((r"\([^()]*\)", "@"), (r"<[^<>]*>", " ")):
        for _ in range(limits.NESTING):
            head, count = re.subn(brackets, stand_in, head)
            if not count:
                break
    return outer if re.search(_CLASS_HEAD, head) or _SCOPE.search(head.replace("@", " ")) else None
