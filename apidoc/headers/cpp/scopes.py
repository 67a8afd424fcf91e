"""Works out what each namespace and class means for the names that it declares."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from apidoc.headers import libclang
from apidoc.headers.cpp import bindings
from apidoc.headers.cpp.bindings import Node
from apidoc.headers.libclang import Cursor
from apidoc.headers.words import names_experimental
from apidoc.model.cpp import Access, numbered

_NUMBER = re.compile(r"type-parameter-(\d+)-(\d+)\b")
_TEMPLATE_NAME = re.compile(r"\b(\w++)<")
_INTERNAL_NAMESPACE = re.compile(r"(?:^|_)(?:details?|impl|internal)(?:_|$)", re.IGNORECASE)


class CppScope(Struct, frozen=True):
    """A namespace or a class, with the properties that the declarations in it inherit."""

    name: str = ""
    is_class: bool = False
    internal: bool = False
    experimental: bool = False
    access: Access = "public"
    """The access of the members that come next."""
    inline_namespace: str = ""
    friend_of: str = ""
    template_names: tuple[tuple[str, ...], ...] = ()
    arguments: str = ""
    """The arguments of the specializations that it is or is in, as written."""
    specialization: str = ""
    long_names: tuple[tuple[str, str], ...] = ()
    """Inside a template, clang prints `Vec<T, N>` where the header has `Vec`."""

    def qualified(self, name: str) -> str:
        return f"{self.name}::{name}" if self.name else name

    def namespace(self, name: str, is_inline: bool) -> "CppScope":
        """Return the scope of a namespace in this one.

        An inline one adds no name, as callers leave it out.
        """
        if is_inline and name:
            return replace(self, inline_namespace=self.qualified(name))
        internal = self.internal or not name or bool(_INTERNAL_NAMESPACE.search(name))
        experimental = self.experimental or names_experimental(name)
        return replace(
            self, name=self.qualified(name or "(unnamed)"), internal=internal, experimental=experimental
        )

    def shortened(self, text: str) -> str:
        for long, short in self.long_names:
            text = text.replace(long, short)
        return text

    def as_written(self, text: str) -> str:
        text = self.shortened(text) if "<" in text else text
        return _named(text, self.template_names) if "type-parameter" in text else text


class Scopes:
    """Finds the scope that a cursor belongs to. For `void A::f() {}` that is `A`, wherever it is written."""

    def __init__(self, is_hidden: Callable[[Cursor], bool]) -> None:
        self._is_hidden = is_hidden
        self._inside: dict[int, CppScope] = {}
        self._names: dict[int, str] = {}

    def around(self, cursor: Cursor) -> CppScope:
        return self.inside(bindings.semantic_parent(cursor))

    def inside(self, cursor: Cursor, children: list[Cursor] | None = None) -> CppScope:
        if (scope := self._inside.get(cursor.node)) is None:
            scope = self._inside[cursor.node] = self._scope(cursor, children)
        return scope

    def name_of(self, declaration: Cursor) -> str:
        if (name := self._names.get(declaration.node)) is None:
            name = self.around(declaration).qualified(libclang.name_of(declaration))
            self._names[declaration.node] = name
        return name

    def _scope(self, cursor: Cursor, children: list[Cursor] | None) -> CppScope:
        if cursor.kind == Node.NAMESPACE:
            is_inline = bool(bindings.is_inline_namespace(cursor))
            return self.around(cursor).namespace(libclang.name_of(cursor), is_inline)
        if cursor.kind in bindings.CLASSES:
            return self._class(cursor, children, self.around(cursor))
        return self.around(cursor) if cursor.kind in (Node.LINKAGE, Node.UNEXPOSED) else CppScope()

    def _class(self, cursor: Cursor, children: list[Cursor] | None, outer: CppScope) -> CppScope:
        name = libclang.name_of(cursor)
        names, long_names, arguments = outer.template_names, outer.long_names, ""
        if cursor.kind in (Node.CLASS_TEMPLATE, Node.PARTIAL_SPECIALIZATION):
            parameters = _parameters(libclang.children(cursor) if children is None else children)
            names = (*names, tuple(map(libclang.name_of, parameters)))
            spellings = dict.fromkeys(_long_names(cursor, name, parameters, names))
            long_names += tuple((spelling, name) for spelling in spellings)
        if cursor.kind != Node.CLASS_TEMPLATE:
            arguments = bindings.display_name(cursor).removeprefix(name)
        return replace(
            outer,
            name=outer.qualified(name),
            is_class=True,
            internal=outer.internal or bindings.access_of(cursor) == "private" or self._is_hidden(cursor),
            template_names=names,
            arguments=outer.arguments + _named(arguments, names),
            specialization=outer.specialization + numbered(arguments, names),
            long_names=long_names,
        )


def _parameters(children: list[Cursor]) -> list[Cursor]:
    return [child for child in children if child.kind in bindings.TEMPLATE_PARAMETERS]


def _long_names(
    template: Cursor, name: str, parameters: list[Cursor], names: tuple[tuple[str, ...], ...]
) -> Iterator[str]:
    """Yield the ways in which clang prints a template's own name inside it."""
    if template.kind == Node.PARTIAL_SPECIALIZATION:
        canonical = libclang.spelling_of(libclang.canonical(libclang.type_of(template)))
        displayed = bindings.display_name(template)
        yield from (displayed, _named(displayed, names))
        if own := next((found for found in _TEMPLATE_NAME.finditer(canonical) if found[1] == name), None):
            yield canonical[own.start() :]
        return
    first = bindings.first_declaration(template)
    for declared in (
        [parameters] if first.node == template.node else [parameters, _parameters(libclang.children(first))]
    ):
        arguments = []
        for index, parameter in enumerate(declared):
            is_pack = "..." in libclang.pretty_printed(parameter, None).partition(" = ")[0].rpartition(">")[2]
            written = libclang.name_of(parameter) or f"type-parameter-{len(names) - 1}-{index}"
            arguments.append(written + "..." * is_pack)
        yield f"{name}<{', '.join(arguments)}>"


@lru_cache(maxsize=1024)
def _named(text: str, names: tuple[tuple[str, ...], ...]) -> str:
    """Put back the names of the template parameters that clang prints as numbers."""

    def name_of(number: re.Match[str]) -> str:
        depth, index = int(number[1]), int(number[2])
        return (depth < len(names) and index < len(names[depth]) and names[depth][index]) or number[0]

    return _NUMBER.sub(name_of, text)
