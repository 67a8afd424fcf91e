"""Pairs a C++ cursor with its text, scope and errors, and decides whether the errors damaged it."""

import re
from collections.abc import Sequence

from msgspec import Struct

from apidoc.headers.cpp.files import CppFile
from apidoc.headers.cpp.scopes import CppScope
from apidoc.headers.cpp.statements import after_template_heads
from apidoc.headers.libclang import Cursor
from apidoc.headers.source import Source
from apidoc.headers.statements import Statement
from apidoc.syntax.tokens import IDENTIFIER, tokens_of

# These follow from a guess or from what clang cannot know here, and leave the declaration as it is written.
_HARMLESS = re.compile(
    r"""
      marked\ '(?:override|final)' | is\ not\ virtual\ and | exception\ specification | cannot\ default
    | non-literal | not\ a\ literal\ type | never\ produces\ a\ constant | no\ return\ statement
    | cannot\ be\ redeclared | redefinition\ of | ^in\ an\ instantiation""",
    re.VERBOSE,
)


class CppSite(Struct, frozen=True, gc=False):
    """A C++ declaration's cursor, with its position, statement, scope and errors."""

    cursor: Cursor
    file: CppFile
    source: Source
    offset: int
    statement: Statement
    scope: CppScope
    errors: Sequence[tuple[int, str]]

    @property
    def head(self) -> str:
        """The statement's text, up to the first brace or the semicolon."""
        return self.source.active[self.statement.start : self.statement.head_end]

    @property
    def body(self) -> str:
        return self.source.active[self.statement.head_end : self.statement.end].removeprefix(";")

    @property
    def has_body(self) -> bool:
        head_end, end = self.statement.head_end, self.statement.end
        return end > head_end + self.source.active.startswith(";", head_end)

    @property
    def word(self) -> str:
        """The word at the cursor's position: the declared name, or the macro that makes it."""
        found = IDENTIFIER.match(self.source.active, self.offset)
        return found[0] if found else ""

    def has_errors_in_values(self) -> bool:
        """Say whether its own body or initializer explains why clang takes it for invalid."""
        return any(
            offset > self.statement.head_end or not message.startswith("in an instantiation")
            for offset, message in self.errors
        )

    def damage(self) -> str | None:
        """Return the first error that may have changed the declaration. One in a body or a default cannot."""
        is_enum = bool(self.errors and re.search(r"\benum\b[^(]*\Z", self.head))
        for offset, message in self.errors:
            if offset > self.statement.head_end:
                if is_enum:
                    return message
            elif not _HARMLESS.search(message):
                before = tokens_of(self.source.active[self.statement.start : offset])
                if not _is_in_initializer(before):
                    return message
        return None


def _is_in_initializer(before: list[str]) -> bool:
    """Say whether the tokens end in a default argument, an initializer or a `noexcept(...)`."""
    words = (
        before[after_template_heads(before, before.index("template")) :] if "template" in before else before
    )
    if "using" in words or "typedef" in words:
        return False
    levels = [False]
    for previous, word in zip(["", *words], words, strict=False):
        if word == "(":
            levels.append(levels[-1] or previous == "noexcept")
        elif word == ")" and len(levels) > 1:
            levels.pop()
        elif word == "," and len(levels) > 1:
            levels[-1] = levels[-2]
        elif (word == "=" and previous != "operator") or (word == ":" and previous in (")", "noexcept")):
            levels[-1] = True
    return levels[-1]
