"""Decides which declarations of a C++ header are read as C."""

import re

from apidoc.build.names import is_cplusplus_header
from apidoc.headers import libclang
from apidoc.headers.abi import Site
from apidoc.headers.cpp import bindings
from apidoc.headers.cpp.bindings import Node
from apidoc.headers.cpp.recovery import CppRecovery
from apidoc.headers.libclang import Cursor
from apidoc.headers.source import Source, Statement
from apidoc.headers.triage import Faulty

_C_TYPES = (Node.STRUCT, Node.UNION, Node.ENUM, Node.TYPEDEF)
_CPLUSPLUS_TEXT = re.compile(
    r"""
      :: | \w\s*<\s*\w[^;=()]*> | [\w>*]\s*&+\s*\w*\s*[,;)=]      # a qualified name, a template, a reference
    | \([^()]*\w\s*=[^=]                                           # a default argument
    | \b(?:class|template|using|operator|public|protected|private|constexpr)\b""",
    re.VERBOSE,
)


class CForms:
    """Says which declarations of a C++ parse C's rules read, and remembers their statements."""

    def __init__(self, recovery: CppRecovery) -> None:
        self._recovery = recovery
        self.taken: dict[Source, set[Statement]] = {}

    def take(self, site: Site) -> bool:
        cursor, source, statement, offset = site
        if not _has_c_form(cursor, source, statement):
            return False
        own = self._recovery.statements_of(source).at(offset)
        if is_c := (source, own) not in self._recovery.errors or self._recovery.is_c(
            Faulty(source, statement)
        ):
            self.taken.setdefault(source, set()).add(statement)
        return is_c

    def was_taken(self, source: Source, offset: int) -> bool:
        return source.statement_at(offset) in self.taken.get(source, ())


def _has_c_form(cursor: Cursor, source: Source, statement: Statement) -> bool:
    """Say whether a declaration is read as C: it has C linkage, or is a plain global type in a `.h` file."""
    if cursor.kind not in (*_C_TYPES, Node.FUNCTION, Node.VARIABLE):
        return False
    scope, is_in_linkage = bindings.semantic_parent(cursor), False
    while scope.kind in (Node.LINKAGE, Node.UNEXPOSED):
        scope, is_in_linkage = bindings.semantic_parent(scope), True
    is_global = scope.kind != Node.NAMESPACE and scope.kind not in bindings.CLASSES
    text = source.code_of(statement)
    if cursor.kind == Node.FUNCTION:
        is_static = libclang.storage_class(cursor) == libclang.STATIC
        is_c = is_in_linkage and (is_static or bindings.is_invalid(cursor) or libclang.has_c_name(cursor))
        return bool(is_c) and not _CPLUSPLUS_TEXT.search(text.partition("{")[0])
    if not is_global or (is_cplusplus_header(source.path) and not is_in_linkage):
        return False
    is_enum = cursor.kind == Node.ENUM or re.search(r"\benum\b[^;]*\{", text)
    if _CPLUSPLUS_TEXT.search(text.partition("{")[0] if is_enum else text) or re.search(
        r"\benum\s+struct\b", text
    ):
        return False
    body = cursor
    if cursor.kind == Node.TYPEDEF:
        body = libclang.declaration_of(libclang.typedef_target(cursor)) if "{" in text else cursor
    elif cursor.kind in (Node.STRUCT, Node.UNION):
        body = bindings.definition_of(cursor)
    members = (child.kind for child in libclang.children(body)) if body.kind in bindings.CLASSES else ()
    return body.kind != Node.CLASS and not any(
        kind in bindings.FUNCTIONS or kind in (Node.BASE, Node.VARIABLE, Node.TYPEDEF) for kind in members
    )
