"""Turns clang's types and record layouts into plain values."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from apidoc.headers import libclang
from apidoc.headers.compilation import GUESSES, Compilation
from apidoc.headers.libclang import Cursor, CursorKind, Type, TypeKind
from apidoc.headers.written import Signature, declare
from apidoc.model.symbols import CType, Field, Param

_ARRAYS = (TypeKind.ARRAY, TypeKind.OPEN_ARRAY, TypeKind.VARIABLE_ARRAY)
_REFERENCES = {TypeKind.REFERENCE: "&", TypeKind.RVALUE_REFERENCE: "&&"}
LENGTHS_OR_WIDTH = re.compile(r"(?:\s*\[[^\]]*\])+|\s*:[^:;,{]+(?=[;,])")
_FUNCTIONS = (TypeKind.FUNCTION, TypeKind.FUNCTION_WITHOUT_PROTOTYPE)


class Member(NamedTuple):
    """A field of a record, with its dotted path and its offset in the outermost record."""

    name: str
    cursor: Cursor
    bit_offset: int


class TypeTrees(ABC):
    """Describes each clang type once. C and C++ differ only in how they name a type."""

    def __init__(self) -> None:
        self._described: dict[int, CType] = {}

    def describe(self, clang_type: Type) -> CType:
        if (described := self._described.get(clang_type.node)) is None:
            described = self._describe(clang_type)
            const, volatile = libclang.is_const(clang_type), libclang.is_volatile(clang_type)
            if const or volatile:
                described = replace(described, const=bool(const), volatile=bool(volatile))
            self._described[clang_type.node] = described
        return described

    def _describe(self, clang_type: Type) -> CType:
        kind = clang_type.kind
        if kind == TypeKind.POINTER:
            return CType("pointer", parts=(self.describe(libclang.pointee(clang_type)),))
        if kind in _REFERENCES:
            return CType("reference", _REFERENCES[kind], (self.describe(libclang.pointee(clang_type)),))
        if kind in _ARRAYS:
            length = str(libclang.array_length(clang_type)) if kind == TypeKind.ARRAY else ""
            return CType("array", length, (self.describe(libclang.element(clang_type)),))
        return self._function(clang_type) if kind in _FUNCTIONS else self._named(clang_type)

    @abstractmethod
    def _named(self, clang_type: Type) -> CType:
        """Describe a type that is not built from others by a declarator."""

    def _function(self, function: Type) -> CType:
        parameters = (libclang.parameter_type(function, i) for i in range(libclang.parameter_count(function)))
        result = libclang.result_type(function)
        if (plain := libclang.canonical(result)).kind == TypeKind.VOID:
            result = plain
        parts = tuple(map(self.describe, (result, *parameters)))
        ending = (
            "()" if function.kind != TypeKind.FUNCTION else "..." if libclang.is_variadic(function) else ""
        )
        return CType("function", ending, parts, abi=libclang.calling_convention(function))

    def _enum(self, name: str, declaration: Cursor) -> CType:
        base = libclang.canonical(libclang.enum_base(declaration))
        return CType("enum", name, (self.describe(base),) if base.kind else ())

    def _unnamed_record(self, record: Type) -> CType:
        """Describe an unnamed record together with its layout, which no symbol holds."""
        fields = libclang.fields(record)
        places = [f"{tag_name(f)}@{libclang.bit_offset(f)}:{libclang.bit_width(f)}" for f in fields]
        figures = [str(libclang.size_of(record)), str(libclang.alignment_of(record))]
        parts = tuple(self.describe(libclang.type_of(field)) for field in fields)
        return CType("record", "", parts, abi=" ".join(figures + places))

    def _builtin(self, plain: Type) -> CType:
        name = "_Bool" if plain.kind == TypeKind.BOOL else libclang.spelling_of(libclang.unqualified(plain))
        size = str(libclang.size_of(plain)) if plain.kind in libclang.INTEGER_KINDS else ""
        return CType("builtin", name, abi=size)


class Types(TypeTrees):
    """Describes the types of C, and keeps the target of each typedef."""

    def __init__(self, compilation: Compilation) -> None:
        super().__init__()
        self._parsed = compilation.parsed
        self._guessed_aliases: set[str] = set()
        self.typedefs: dict[str, CType] = {}
        # In this order each typedef's target is known already, so a long chain needs no deep recursion.
        for cursor in compilation.declarations():
            if cursor.kind in (CursorKind.TYPEDEF, CursorKind.TYPE_ALIAS):
                self.describe(libclang.type_of(cursor))

    def mark_guessed(self, typedef: str) -> None:
        self._guessed_aliases.add(typedef)

    def is_guessed(self, ctype: CType) -> bool:
        """Say whether a type is one from an absent header, an alias of one, or an array of those."""
        while ctype.kind == "array":
            ctype = ctype.parts[0]
        return ctype.kind == "unknown" or (ctype.kind == "typedef" and ctype.name in self._guessed_aliases)

    def _named(self, clang_type: Type) -> CType:
        kind = clang_type.kind
        if kind == TypeKind.ELABORATED:
            return self.describe(libclang.named_type(clang_type))
        if kind == TypeKind.TYPEDEF:
            return self._typedef(libclang.declaration_of(clang_type))
        if kind == TypeKind.RECORD:
            name = tag_name(libclang.declaration_of(clang_type))
            return CType("record", name) if name else self._unnamed_record(clang_type)
        if kind == TypeKind.ENUM:
            declaration = libclang.declaration_of(clang_type)
            return self._enum(tag_name(declaration), declaration)
        plain = libclang.canonical(clang_type)
        # Sugar such as typeof or an attribute has no kind of its own.
        return self.describe(plain) if plain.kind != kind else self._builtin(plain)

    def _typedef(self, declaration: Cursor) -> CType:
        name = tag_name(declaration)
        if self._parsed.place(declaration).file == GUESSES:
            return CType("unknown", name)
        target = self.describe(libclang.typedef_target(declaration))
        self.typedefs.setdefault(name, target)
        if self.is_guessed(target):
            self._guessed_aliases.add(name)
        return CType("typedef", name)


def tag_name(declaration: Cursor) -> str:
    """Return a declaration's name, or "" for an unnamed type, which clang names by path and line."""
    name: str = libclang.name_of(declaration)
    return "" if "(" in name else name


def spelling(clang_type: Type) -> str:
    """Spell a type as clang does, less the path and line by which it knows an unnamed one."""
    return re.sub(r"(?:\w+::)*\((?:unnamed|anonymous)[^)]*\)", "{ ... }", libclang.spelling_of(clang_type))


def signature_from_clang(name: str, function: Type, parameters: Sequence[Cursor]) -> Signature:
    """Spell a function of this type. Its parameters have no names where no cursors declare them."""
    count = libclang.parameter_count(function)
    params = tuple(Param(libclang.name_of(p), spelling(libclang.type_of(p))) for p in parameters)
    if len(params) < count:
        params = tuple(Param("", spelling(libclang.parameter_type(function, i))) for i in range(count))
    is_variadic = libclang.canonical(function).kind == TypeKind.FUNCTION and libclang.is_variadic(function)
    listed = [*(declare(param.type, param.name) for param in params), *(["..."] if is_variadic else [])]
    returns = spelling(libclang.result_type(function))
    return Signature(returns, params, declare(returns, f"{name}({', '.join(listed) or 'void'})"))


def unknown_extent(text: str, offset: int, name: str, is_unknown: Callable[[str], bool]) -> str:
    """Return the lengths or the width after the name at the offset, if they rest on a guess."""
    extent = LENGTHS_OR_WIDTH.match(text, offset + len(name))
    return "".join(extent[0].split()) if extent and is_unknown(extent[0]) else ""


def with_unknown_extent(field: Field, text: str, offset: int, is_unknown: Callable[[str], bool]) -> Field:
    """Give a field an unknown type if its length or width depends on a guess, and keep that as written."""
    if not (extent := unknown_extent(text, offset, field.name.rpartition(".")[2], is_unknown)):
        return field
    written = field.type.partition("[")[0] + extent
    return replace(field, type=written if "[" in written else field.type, ctype=CType("unknown", written))


def innermost(clang_type: Type, through_pointers: bool = False) -> Type:
    """Return the canonical type inside any arrays, and inside pointers if asked."""
    inner: Type = libclang.canonical(clang_type)
    while inner.kind in _ARRAYS or (through_pointers and inner.kind == TypeKind.POINTER):
        inner = libclang.element(inner) if inner.kind in _ARRAYS else libclang.pointee(inner)
    return inner


def members(record: Type, prefix: str = "", start: int = 0) -> Iterator[Member]:
    """List a record's fields, with those of the unnamed types in it."""
    for field in libclang.fields(record):
        name, offset = tag_name(field), start + libclang.bit_offset(field)
        inner = innermost(libclang.type_of(field))
        is_anonymous = inner.kind == TypeKind.RECORD and not tag_name(libclang.declaration_of(inner))
        if name:
            yield Member(prefix + name, field, offset)
        if is_anonymous:
            yield from members(inner, f"{prefix}{name}." if name else prefix, offset)


def names_in(ctype: CType) -> Iterator[str]:
    """List the named types that a type is written with."""
    if ctype.kind in ("typedef", "record", "enum") and ctype.name:
        yield ctype.name
    for part in ctype.parts:
        yield from names_in(part)
