"""This module turns clang's types and record layouts into plain values."""

from collections.abc import Iterator
from typing import NamedTuple

from apidoc.headers import libclang
from apidoc.headers.compilation import GUESSES
from apidoc.headers.libclang import Cursor, TranslationUnit, Type, TypeKind
from apidoc.model.symbols import CType

_ARRAYS = (TypeKind.ARRAY, TypeKind.OPEN_ARRAY, TypeKind.VARIABLE_ARRAY)
_FUNCTIONS = (TypeKind.FUNCTION, TypeKind.FUNCTION_WITHOUT_PROTOTYPE)


class Member(NamedTuple):
    """This is a field of a record, under its dotted path and at its offset in the outermost record."""

    name: str
    cursor: Cursor
    bit_offset: int


class Types:
    """This converter describes each clang type once."""

    def __init__(self, parsed: TranslationUnit) -> None:
        self._parsed = parsed
        self._described: dict[int, CType] = {}

    def describe(self, clang_type: Type) -> CType:
        if clang_type.node not in self._described:
            plain = self._describe(clang_type)
            const, volatile = bool(libclang.is_const(clang_type)), bool(libclang.is_volatile(clang_type))
            if const or volatile:
                plain = CType(plain.kind, plain.name, plain.parts, const, volatile)
            self._described[clang_type.node] = plain
        return self._described[clang_type.node]

    def _describe(self, clang_type: Type) -> CType:
        kind = clang_type.kind
        if kind == TypeKind.ELABORATED:
            return self.describe(libclang.named_type(clang_type))
        if kind in (TypeKind.TYPEDEF, TypeKind.RECORD, TypeKind.ENUM):
            declaration = libclang.declaration_of(clang_type)
            name = tag_name(declaration)
            if kind == TypeKind.TYPEDEF:
                if self._parsed.place(declaration).file == GUESSES:
                    return CType("unknown", name)
                return CType("typedef", name, (self.describe(libclang.typedef_target(declaration)),))
            return CType("record" if kind == TypeKind.RECORD else "enum", name)
        if kind in (TypeKind.POINTER, TypeKind.REFERENCE):
            return CType("pointer", parts=(self.describe(libclang.pointee(clang_type)),))
        if kind in _ARRAYS:
            length = str(libclang.array_length(clang_type)) if kind == TypeKind.ARRAY else ""
            return CType("array", length, (self.describe(libclang.element(clang_type)),))
        if kind in _FUNCTIONS:
            count = libclang.parameter_count(clang_type)
            parts = (
                libclang.result_type(clang_type),
                *(libclang.parameter_type(clang_type, i) for i in range(count)),
            )
            ending = "()" if kind != TypeKind.FUNCTION else "..." if libclang.is_variadic(clang_type) else ""
            return CType("function", ending, tuple(map(self.describe, parts)))
        plain = libclang.canonical(clang_type)
        if plain.kind != kind:  # sugar with no kind of its own, such as typeof or an attribute
            return self.describe(plain)
        return CType(
            "builtin", "_Bool" if kind == TypeKind.BOOL else libclang.spelling_of(libclang.unqualified(plain))
        )


def tag_name(declaration: Cursor) -> str:
    """Empty for an anonymous type, whose name in clang holds a path and a line."""
    name: str = libclang.name_of(declaration)
    return "" if "(" in name else name


def innermost(clang_type: Type, through_pointers: bool = False) -> Type:
    """The canonical type inside any arrays, and pointers if asked."""
    inner: Type = libclang.canonical(clang_type)
    while inner.kind in _ARRAYS or (through_pointers and inner.kind == TypeKind.POINTER):
        inner = libclang.element(inner) if inner.kind in _ARRAYS else libclang.pointee(inner)
    return inner


def members(record: Type, prefix: str = "", start: int = 0) -> Iterator[Member]:
    """A record's fields, with those of the anonymous types in it."""
    for field in libclang.fields(record):
        name, offset = tag_name(field), start + libclang.bit_offset(field)
        inner = innermost(libclang.type_of(field))
        is_anonymous = inner.kind == TypeKind.RECORD and not tag_name(libclang.declaration_of(inner))
        if name:
            yield Member(prefix + name, field, offset)
        if is_anonymous:
            yield from members(inner, f"{prefix}{name}." if name else prefix, offset)


def names_in(ctype: CType) -> Iterator[str]:
    """The named types that a type is written with."""
    if ctype.kind in ("typedef", "record", "enum"):
        if ctype.name:
            yield ctype.name
    else:
        for part in ctype.parts:
            yield from names_in(part)
