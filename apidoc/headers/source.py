"""Splits a header's text into comments, directives and statements without a compiler."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, pairwise
from operator import attrgetter, itemgetter
from typing import NamedTuple

from msgspec.structs import replace

from apidoc.headers.statements import PARENTHESES, split_statements
from apidoc.headers.statements import Statement as Statement
from apidoc.syntax.branches import CONDITIONAL, OPENING, Branches
from apidoc.syntax.directives import Directive as Directive
from apidoc.syntax.directives import find_directives
from apidoc.syntax.tokens import COMMENT, LITERAL, identifiers_in
from apidoc.syntax.tokens import IDENTIFIER as IDENTIFIER

Span = tuple[int, int]
_START = itemgetter(0)
_STATEMENT_START = attrgetter("start")
_BLOCK = 512
# Plain strings that follow one another, as in inline assembly, are passed over in one step.
_STRINGS = r""""(?<!R")[^"\\\n]*+(?>\\.[^"\\\n]*+)*+"(?>[^/"'R]*+"[^"\\\n]*+(?>\\.[^"\\\n]*+)*+")*+"""
_COMMENT_OR_LITERAL = re.compile(f"{COMMENT}|{_STRINGS}|{LITERAL}", re.VERBOSE | re.DOTALL)
_MACRO_USE = re.compile(rf"\s*+ [A-Z_][A-Z0-9_]*+ \b (?: \s*+ {PARENTHESES} )?", re.VERBOSE)
_EMPTY_LINE = re.compile(r"[ \t]*+\n[ \t]*+\n")


_Tests = tuple[Directive, ...]


class Comment(NamedTuple):
    """A comment as it was written, with the offsets of its shortened form in a source's text."""

    start: int
    end: int
    raw: str


class Source:
    """The text of one header, in three forms that share their offsets: `text`, `code` and `active`.

    The offsets are not the file's, as `text` keeps only the line breaks of each block comment.
    """

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text, self.comments = _with_comments_abridged(text)
        self.code = blanked(self.text, ((start, end) for start, end, _ in self.comments))
        self.directives = find_directives(self.code)
        self.skipped: list[Span] = []
        self.active = ""
        """The declarations alone, with no comment, directive or skipped region."""
        self.statements: list[Statement] = []
        self._cuts: tuple[int, ...] = ()

    def skip(self, regions: list[Span]) -> None:
        """Record which regions the preprocessor skipped, and split the rest into statements."""
        if regions != self.skipped or not self.active:
            self.skipped = regions
            self.active = blanked(self.code, self.with_directives(regions))
            self.statements = split_statements(_with_semicolons(self.active, self._cuts))
            self.__dict__.pop("active_words", None)

    @property
    def uncut_statements(self) -> list[Statement]:
        """The statements as the text alone gives them, without the ends that recovery has added."""
        return split_statements(self.active) if self._cuts else self.statements

    def leading_calls(self, statement: Statement) -> Statement | None:
        """Return the macro calls that open a statement, if an empty line sets them apart from the rest."""
        position, end = statement.start, None
        while word := _MACRO_USE.match(self.active, position, statement.end):
            position = word.end()
            if word[0].endswith(")") and _EMPTY_LINE.match(self.text, position):
                end = position + 1
        has_rest = end and self.active[end : statement.end].strip(" \t\n;")
        return replace(statement, end=end) if end and has_rest else None

    def end_statements_at(self, ends: set[int]) -> None:
        """From the next parse on, statements also end at these offsets, which follow white space."""
        if new := ends - {statement.end for statement in self.statements}:
            self._cuts, self.active = tuple(sorted({*self._cuts, *new})), ""

    def with_directives(self, regions: Iterable[Span]) -> list[Span]:
        """Return these regions and those of the directives, in order."""
        return sorted([*regions, *((d.start, d.end) for d in self.directives)])

    @cached_property
    def active_words(self) -> set[str]:
        return identifiers_in(self.active)

    @property
    def words(self) -> set[str]:
        """The identifiers of all its code, skipped or not. Most are already known from the active part."""
        spans = self.with_directives(self.skipped)
        rest = " ".join(self.code[start:end] for start, end in spans) if self.active else self.code
        return self.active_words | identifiers_in(rest)

    def is_skipped(self, offset: int) -> bool:
        index = bisect_right(self.skipped, offset, key=_START)
        return index > 0 and offset < self.skipped[index - 1][1]

    def statement_at(self, offset: int) -> Statement | None:
        index = bisect_right(self.statements, offset, key=_STATEMENT_START)
        return self.statements[index - 1] if index and offset <= self.statements[index - 1].end else None

    def directive_at(self, offset: int) -> Directive | None:
        index = bisect_right(self.directives, offset, key=_START)
        return self.directives[index - 1] if index and offset <= self.directives[index - 1].end else None

    def code_of(self, statement: Statement) -> str:
        return self.active[statement.start : statement.end]

    def code_between(self, start: int, end: int) -> str:
        """Return the code of a region, skipped or not, without its directives."""
        first, last = (bisect_left(self.directives, offset, key=_START) for offset in (start, end))
        inside = ((d.start - start, d.end - start) for d in self.directives[first:last])
        return blanked(self.code[start:end], inside)

    def is_unbalanced(self, statement: Statement) -> bool:
        """Say whether a bracket stays open in a function's body, which clang does not check."""
        text = self.code_of(statement)
        return text.endswith("}") and (text.count("(") > text.count(")") or text.count("[") > text.count("]"))

    def first_word(self, statement: Statement) -> int:
        return statement.end - len(self.code_of(statement).lstrip())

    def line_at(self, offset: int) -> int:
        block, rest = divmod(min(offset, len(self.text)), _BLOCK)
        start = block * _BLOCK
        return self._lines_at_blocks[block] + self.text.count("\n", start, start + rest) if offset >= 0 else 0

    @cached_property
    def _lines_at_blocks(self) -> list[int]:
        starts = range(0, len(self.text), _BLOCK)
        return list(accumulate((self.text.count("\n", at, at + _BLOCK) for at in starts), initial=1))

    @cached_property
    def guards(self) -> set[str]:
        """The include guards: macros defined right inside an `#ifndef` of them that holds other text."""
        found = set()
        for test, define, following in zip(
            self.directives, self.directives[1:], self.directives[2:], strict=False
        ):
            name, _, value = define.rest.partition(" ")
            tested = test.name == "ifndef" or (test.name == "if" and re.search(r"!\s*defined", test.rest))
            if (
                tested
                and define.name == "define"
                and value in ("", "1")
                and name in IDENTIFIER.findall(test.rest)
            ):
                is_default = (
                    following.name in ("endif", "else")
                    and not self.code[define.end : following.start].strip()
                )
                if not is_default:
                    found.add(name)
        return found

    def conditions_at(self, offset: int) -> tuple[Directive, ...]:
        """Return the `#if` and `#elif` lines that decide whether an offset is read."""
        index = bisect_right(self.directives, offset, key=_START)
        return self._conditions_after[index]

    @cached_property
    def branch_ends(self) -> dict[int, int]:
        """Where the branch that each `#if` or `#elif` opens ends, by the offset of that line."""
        ends: dict[int, int] = {}
        for directive, tests in zip(self.directives, self._conditions_after, strict=False):
            if tests and directive.name in CONDITIONAL and directive.name not in OPENING:
                ends.setdefault(tests[-1].start, directive.start)
        return ends

    @cached_property
    def _conditions_after(self) -> list[_Tests]:
        branches: Branches[_Tests, Directive] = Branches((), _with_test)
        return [(), *(branches.follow(directive.name, directive) for directive in self.directives)]


def _with_test(tests: _Tests, test: Directive) -> tuple[_Tests, _Tests]:
    """Add a test to the conditions of its own branch, and of the branches that follow."""
    tests = (*tests[-255:], test)
    return tests, tests


def _with_comments_abridged(text: str) -> tuple[str, list[Comment]]:
    """Return the text with each block comment cut down to its line breaks, and the comments.

    Comments are most of a header, so this shortens every later pass.
    """
    parts: list[str] = []
    comments = []
    position = length = 0
    for found in _COMMENT_OR_LITERAL.finditer(text):
        raw = found[0]
        if raw[0] != "/":
            continue
        # A comment that never ends stays in the code, for clang to report.
        if raw[1] == "/" or raw.endswith("*/", 2):
            lines = raw.count("\n") if raw[1] == "*" else 0
            abridged = "/*" + "\n*" * lines + "/" if lines else raw
            start = length + found.start() - position
            parts += (text[position : found.start()], abridged)
            position, length = found.end(), start + len(abridged)
            comments.append(Comment(start, length, raw))
    return "".join([*parts, text[position:]]), comments


def _with_semicolons(code: str, ends: tuple[int, ...]) -> str:
    return ";".join(code[start : end - 1] for start, end in pairwise((0, *ends, len(code) + 1)))


def blanked(text: str, spans: Iterable[Span]) -> str:
    """Return the text with spaces in place of the spans, which must be in order."""
    parts: list[str] = []
    position = 0
    for start, end in spans:
        start = max(start, position)
        if end > start:
            parts += (text[position:start], " " * (end - start))
            position = end
    return "".join([*parts, text[position:]])
