"""This module writes out clang's types and declarations, and knows which of them rest on a guess."""

import re

from apidoc.headers import libclang
from apidoc.headers.cpp import bindings
from apidoc.headers.cpp.bindings import Node
from apidoc.headers.cpp.recovery import CppRecovery
from apidoc.headers.cpp.scopes import CppScope
from apidoc.headers.libclang import Cursor, Type
from apidoc.model.cpp import CppParameter, TypeName
from apidoc.syntax.tokens import IDENTIFIER

# Clang names an unnamed type by its path and line, which are no part of the API.
_UNNAMED = re.compile(r"(?:\w+::)*\((?:unnamed|anonymous|lambda)[^()]* at [^()]*\)")
_COMPUTED = re.compile(r"\b(?:typename|decltype|auto)\b")
BROKEN_EXPRESSION = "<recovery-expr>"


class CppPrinter:
    """This prints the types and declarations of one parse."""

    def __init__(self, recovery: CppRecovery) -> None:
        self._policy = bindings.terse_policy(recovery.compilation.parsed.cursors[-1])
        self._guessed_types = recovery.absent.names
        self._unknown = {*recovery.absent.values, *recovery.guesses.by_name}
        self._spellings: dict[int, str] = {}
        self._has_guess: dict[tuple[str, str], tuple[bool, bool]] = {}

    def printed(self, cursor: Cursor, scope: CppScope) -> str:
        text: str = libclang.pretty_printed(cursor, self._policy)
        return scope.as_written(" ".join(_UNNAMED.sub("{ ... }", text).split()))

    def type_name(self, written: Type, scope: CppScope, passed: Type | None = None) -> TypeName:
        """`passed` is the type after a parameter's own `const` is dropped, and an array is made a pointer."""
        names = self._spelling(written), self._spelling(libclang.canonical(passed or written))
        if names not in self._has_guess:
            has_class = not self._guessed_types.isdisjoint(IDENTIFIER.findall(" ".join(names)))
            self._has_guess[names] = has_class or bool(_COMPUTED.search(names[1])), self.is_unknown(names[0])
        is_uncertain, has_value = self._has_guess[names]
        as_written, canonical = scope.as_written(names[0]), scope.shortened(names[1])
        return TypeName(as_written, as_written if has_value else canonical, is_uncertain or has_value)

    def template_parameters(self, children: list[Cursor], scope: CppScope) -> tuple[CppParameter, ...]:
        parameters = []
        for cursor in (child for child in children if child.kind in bindings.TEMPLATE_PARAMETERS):
            name = libclang.name_of(cursor)
            head, has_default, default = self.printed(cursor, scope).partition(" = ")
            written = head.removesuffix(name).strip()
            if cursor.kind == Node.VALUE_PARAMETER:
                kind = self.type_name(libclang.type_of(cursor), scope)
                dots = " ..." * (written.endswith("...") and not kind.written.endswith("..."))
                kind = TypeName(kind.written + dots, kind.canonical + dots, kind.uncertain)
            else:
                kind = TypeName(written, re.sub(r"\b(?:class|typename)\b(?: \w+)?", "class", written))
            parameters.append(CppParameter(name, kind, default if has_default else None))
        return tuple(parameters)

    def is_unknown(self, expression: str) -> bool:
        """Tells whether an expression's value depends on a guess."""
        return bool(self._unknown) and not self._unknown.isdisjoint(IDENTIFIER.findall(expression))

    def add_unknown(self, name: str) -> None:
        self._unknown.add(name)

    def _spelling(self, clang_type: Type) -> str:
        if clang_type.node not in self._spellings:
            self._spellings[clang_type.node] = _UNNAMED.sub("{ ... }", libclang.spelling_of(clang_type))
        return self._spellings[clang_type.node]


def written(words: list[str]) -> str:
    """Joins tokens in the usual style, for text that clang could not print."""
    text = " ".join(words)
    return re.sub(r"(?<=[(\[<~*&]) | (?=[)\]>,;<])| ?(::) ?|(?<=\w) (?=\()", r"\1", text)
