"""Prints clang's C++ types and declarations, and marks those that depend on a guess."""

import re
from collections.abc import Set
from functools import lru_cache

from msgspec.structs import replace

from apidoc.headers import libclang
from apidoc.headers.cpp import bindings
from apidoc.headers.cpp.bindings import Node
from apidoc.headers.cpp.recovery import CppRecovery
from apidoc.headers.cpp.scopes import CppScope
from apidoc.headers.libclang import Cursor, Type, TypeKind
from apidoc.headers.types import TypeTrees
from apidoc.model.cpp import numbered, plain
from apidoc.model.types import CType, Param
from apidoc.syntax.tokens import IDENTIFIER

# Clang names an unnamed type by its path and line, which are no part of the API.
_UNNAMED = re.compile(r"(?:\w+::)*\((?:unnamed|anonymous|lambda)[^()]* at [^()]*\)")
_COMPUTED = frozenset({"typename", "decltype", "auto"})
_OWN_QUALIFIERS = re.compile(r"\A(?:const |volatile )+|(?<=\*)(?:const ?|volatile)+\Z")
_GENERIC = re.compile(r"type-parameter-\d+-\d+")
_OF_A_TEMPLATE = re.compile(r"<|type-parameter|\[(?!\d*\])")
_TYPE_KEYWORD = re.compile(r"\b(?:class|typename)\b(?: \w+)?")
_BUILTINS = range(TypeKind.VOID, TypeKind.POINTER)
BROKEN_EXPRESSION = "<recovery-expr>"
NOEXCEPT = (1, 4, 5)  # throw(), noexcept and noexcept(expression)


class _TypeTexts(dict[int, str]):
    """Clang's spelling of each type that has been asked for, by its node."""

    def of(self, clang_type: Type) -> str:
        if (text := self.get(clang_type.node)) is None:
            text = self[clang_type.node] = _without_places(libclang.spelling_of(clang_type))
        return text


class _CppTypes(TypeTrees):
    """Describes the types of one scope, with the parameters of its templates as numbers."""

    def __init__(self, scope: CppScope, spellings: _TypeTexts, guessed: Set[str], unknown: Set[str]) -> None:
        super().__init__()
        self.scope, self._spellings, self._guessed, self._unknown = scope, spellings, guessed, unknown

    def _named(self, clang_type: Type) -> CType:
        canonical, scope = libclang.canonical(clang_type), self.scope
        is_canonical = canonical.node == clang_type.node
        if is_canonical and canonical.kind in _BUILTINS:
            return self._builtin(canonical)
        spelt = self._spellings.of(clang_type)
        if ("const" in spelt or "volatile" in spelt) and (
            libclang.is_const(clang_type) or libclang.is_volatile(clang_type)
        ):
            spelt = _OWN_QUALIFIERS.sub("", spelt)
        words = _words_in(spelt)
        has_guess = not words.isdisjoint(self._guessed)
        if not words.isdisjoint(self._unknown):
            return CType("typedef", self._shown(spelt), (self._as_unknown(spelt),))
        if not is_canonical:
            target = self.describe(canonical)
            if has_guess and not target.is_uncertain:
                target = CType("unknown", self._spellings.of(canonical))
            return target if "{ ... }" in spelt else CType("typedef", self._shown(spelt), (target,))
        if has_guess or not words.isdisjoint(_COMPUTED):
            return self._as_unknown(spelt)
        name = "" if spelt == "{ ... }" else numbered(scope.shortened(spelt), scope.template_names)
        if canonical.kind == TypeKind.ENUM:
            return replace(self._enum(name, libclang.declaration_of(canonical)), abi="distinct")
        if not name:
            return self._unnamed_record(canonical)
        return CType("generic" if _GENERIC.fullmatch(name) else "record", name)

    def _shown(self, spelt: str) -> str:
        return plain(self.scope.as_written(spelt), self.scope.name, ())

    def _as_unknown(self, spelt: str) -> CType:
        return CType("unknown", numbered(self._shown(spelt), self.scope.template_names))

    def _function(self, function: Type) -> CType:
        described = super()._function(function)
        is_noexcept = bindings.exception_specification(function) in NOEXCEPT
        return replace(described, abi=f"{described.abi} noexcept".lstrip()) if is_noexcept else described


class CppPrinter:
    """Prints the types and declarations of one parse."""

    def __init__(self, recovery: CppRecovery) -> None:
        self._policy = bindings.terse_policy(recovery.compilation.parsed.cursors[-1])
        self._guessed_types = recovery.absent.names
        self._unknown = {*recovery.absent.values, *recovery.guesses.by_name}
        self._spellings = _TypeTexts()
        self._in_any_scope: dict[int, CType] = {}
        self._in_like_scopes: dict[tuple[object, ...], CType] = {}
        self._types = self._types_in(CppScope())

    def printed(self, cursor: Cursor, scope: CppScope) -> str:
        text = _without_places(libclang.pretty_printed(cursor, self._policy))
        is_spaced = "\n" in text or "  " in text or "\t" in text
        return scope.as_written(" ".join(text.split()) if is_spaced else text.strip())

    def spelled(self, clang_type: Type, scope: CppScope) -> str:
        return scope.as_written(self._spellings.of(clang_type))

    def describe(self, clang_type: Type, scope: CppScope) -> CType:
        """Return a type as a CType. `scope` must have the parameter names of every template around it.

        A plain type is described once for all scopes, and any other once for scopes that print it alike.
        """
        if known := self._in_any_scope.get(clang_type.node):
            return known
        canonical = libclang.canonical(clang_type)
        spelt, full = self._spellings.of(clang_type), self._spellings.of(canonical)
        # The specializations of a template repeat each other's types, though clang has a node for each.
        names_its_class = scope.long_names and scope.shortened(both := spelt + full) != both
        key = spelt, canonical.node, scope.name, scope.template_names, names_its_class and scope.long_names
        if (described := self._in_like_scopes.get(key)) is None:
            if self._types.scope is not scope:
                self._types = self._types_in(scope)
            described = self._in_like_scopes[key] = self._types.describe(clang_type)
            if not ("::" in spelt or "<" in spelt or _OF_A_TEMPLATE.search(full) or described.is_uncertain):
                self._in_any_scope[clang_type.node] = described
        return described

    def _types_in(self, scope: CppScope) -> _CppTypes:
        return _CppTypes(scope, self._spellings, self._guessed_types, self._unknown)

    def template_parameters(self, children: list[Cursor], scope: CppScope) -> tuple[Param, ...]:
        """Return a template's parameters. `scope` is the one inside the template."""
        parameters = []
        for cursor in (child for child in children if child.kind in bindings.TEMPLATE_PARAMETERS):
            name = libclang.name_of(cursor)
            head, has_default, default = self.printed(cursor, scope).partition(" = ")
            written = head.removesuffix(name).strip()
            if cursor.kind != Node.VALUE_PARAMETER:
                ctype = _generic(written)
            else:
                is_pack, written = written.endswith("..."), self.spelled(libclang.type_of(cursor), scope)
                ctype = self.describe(libclang.type_of(cursor), scope)
                if is_pack and not written.endswith("..."):
                    written, ctype = f"{written} ...", CType("array", "...", (ctype,))
            parameters.append(Param(name, written, default if has_default else None, ctype))
        return tuple(parameters)

    def is_unknown(self, expression: str) -> bool:
        """Say whether an expression's value depends on a guess."""
        return bool(self._unknown) and not self._unknown.isdisjoint(IDENTIFIER.findall(expression))

    def add_unknown(self, name: str) -> None:
        if name not in self._unknown:
            self._unknown.add(name)
            self._in_like_scopes.clear()


def within_template(scope: CppScope, children: list[Cursor]) -> CppScope:
    """Return the scope with the parameters of a function or alias template."""
    names = tuple(libclang.name_of(child) for child in children if child.kind in bindings.TEMPLATE_PARAMETERS)
    return replace(scope, template_names=(*scope.template_names, names))


@lru_cache(maxsize=256)
def _generic(written: str) -> CType:
    return CType("generic", _TYPE_KEYWORD.sub("class", written))


@lru_cache(maxsize=4096)
def _words_in(spelt: str) -> frozenset[str]:
    return frozenset(IDENTIFIER.findall(spelt))


def _without_places(text: str) -> str:
    """Write each unnamed type as `{ ... }`. The pattern is slow on long names, and few texts have one."""
    return _UNNAMED.sub("{ ... }", text) if " at " in text else text


def written(words: list[str]) -> str:
    """Join tokens in the usual style, for text that clang could not print."""
    text = " ".join(words)
    return re.sub(r"(?<=[(\[<~*&]) | (?=[)\]>,;<])| ?(::) ?|(?<=\w) (?=\()", r"\1", text)
