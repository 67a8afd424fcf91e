"""Reads a class, struct or union into a symbol: its bases, fields, layout and virtual table."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from apidoc.headers import libclang
from apidoc.headers.cpp import bindings
from apidoc.headers.cpp.absent_names import UNKNOWN_SIZE
from apidoc.headers.cpp.bindings import Node
from apidoc.headers.cpp.functions import shared, special_member
from apidoc.headers.cpp.scopes import CppScope, Scopes
from apidoc.headers.cpp.sites import CppSite
from apidoc.headers.cpp.spelling import CppPrinter, written
from apidoc.headers.libclang import Cursor, Type, TypeKind
from apidoc.headers.private_fields import is_private, section_after
from apidoc.headers.types import with_unknown_extent
from apidoc.model.cpp import Access, BaseClass, CppFacts, SpecialMember
from apidoc.model.symbols import CType, Field, Kind, Layout, Symbol
from apidoc.syntax.tokens import tokens_of

_KINDS: dict[int, Kind] = {Node.CLASS: "class", Node.STRUCT: "struct", Node.UNION: "union"}
_PARTS = (Node.BASE, Node.FIELD)
_MAY_HOLD_FIELDS = frozenset({Node.FIELD, *_KINDS})
_CONSTRUCTING: frozenset[SpecialMember] = frozenset({"copy", "move", "destructor"})
_MOVING: frozenset[SpecialMember] = frozenset({"move", "move-assign"})
_COPYING: frozenset[SpecialMember] = frozenset({"copy", "copy-assign"})


class _Traits(NamedTuple):
    """How a class is copied and passed, which also bears on classes that contain it or derive from it."""

    is_trivial: bool = True
    """Whether it is passed in registers, as a C struct is, and not by a hidden pointer."""
    is_copyable: bool = True
    has_copyable_parts: bool = True
    declared: frozenset[SpecialMember] = frozenset()


class ClassReader:
    """Reads the classes of one parse."""

    def __init__(
        self,
        printer: CppPrinter,
        scopes: Scopes,
        site_of: Callable[[Cursor], CppSite | None],
        doc_of: Callable[[CppSite], str],
    ) -> None:
        self._printer, self._scopes = printer, scopes
        self._site_of, self._doc_of = site_of, doc_of
        self._traits: dict[int, _Traits] = {}

    def read(self, site: CppSite, children: list[Cursor], is_whole: bool) -> Symbol:
        """Return the symbol of a class. `is_whole` is false if clang may have dropped a base or a field."""
        cursor, scope = site.cursor, self._scopes.inside(site.cursor)
        is_template = cursor.kind not in _KINDS
        kind = _KINDS.get(bindings.templated_kind(cursor) if is_template else cursor.kind, "class")
        record = None if scope.template_names else libclang.type_of(cursor)
        size = libclang.size_of(record) if record and is_whole else -1
        members = list(self._members(site, children, scope, record if size >= 0 else None))
        if size < 0:
            members = [replace(member, bit_offset=index) for index, member in enumerate(members)]
        fields = tuple(member for member in members if member.access != "private")
        layout = Layout(None, None, fields, private_fields=tuple(m for m in members if m.access == "private"))
        if size >= UNKNOWN_SIZE:
            layout = replace(layout, estimate=(size, libclang.alignment_of(record)))
        elif size >= 0:
            layout = replace(layout, size=size, alignment=libclang.alignment_of(record))
        is_defined = bool(libclang.is_definition(cursor))
        traits = self._traits_of(cursor, children) if is_defined else _Traits()
        kinds = [child.kind for child in children]
        functions = [child for child in children if child.kind in bindings.FUNCTIONS]
        holds = {"opaque": not is_defined, "final": Node.FINAL in kinds, "non-trivial": not traits.is_trivial}
        name = libclang.name_of(cursor)
        printed = self._printer.printed(cursor, site.scope).removesuffix(" {}").removesuffix(" { }")
        return Symbol(
            name,
            kind,
            f"{kind} {name}" if printed == kind else printed,  # a typedef may be what names it
            "",
            0,
            layout=layout if is_defined else None,
            cpp=CppFacts(
                specifiers=shared(word for word in holds if holds[word]),
                template=self._printer.template_parameters(children, scope) if is_template else None,
                bases=tuple([self._base(child, scope) for child in children if child.kind == Node.BASE]),
                virtuals=tuple(self._virtuals(functions)),
                implicit=self._implicit(traits, functions) if is_defined else frozenset(),
            ),
        )

    def _members(
        self,
        owner: CppSite,
        children: list[Cursor],
        scope: CppScope,
        record: Type | None,
        outer: Access = "public",
    ) -> Iterator[Field]:
        """Yield each field, and those of the unnamed types in it. Without `record` they have no figures."""
        has_labels = Node.ACCESS_LABEL in [child.kind for child in children]
        previous, is_in_private_section = owner.offset, False
        for child in [child for child in children if child.kind in _MAY_HOLD_FIELDS]:
            is_anonymous = child.kind in _KINDS and bindings.is_anonymous_member(child)
            if not (is_anonymous or child.kind == Node.FIELD):
                continue
            access = bindings.access_of(child) if outer == "public" else outer
            if is_anonymous:
                yield from self._members(owner, libclang.children(child), scope, record, access)
            elif libclang.name_of(child):
                site = self._site_of(child)
                # A class that has access labels needs no comments for them.
                if site and site.source is owner.source and not has_labels:
                    comments = site.file.comments.between(previous, site.offset)
                    previous, is_in_private_section = (
                        site.offset,
                        section_after(comments, is_in_private_section),
                    )
                field = replace(self._field(child, site, scope, record), access=access)
                is_accessed = partial(_is_accessed, owner)
                private = access == "private" or is_private(field, "", is_in_private_section, is_accessed)
                yield replace(field, private=private)
                if "{ ... }" in field.type:
                    inner = _element(libclang.type_of(child))
                    parts = libclang.children(libclang.declaration_of(inner))
                    for each in self._members(owner, parts, scope, record and inner, access):
                        offset = field.bit_offset + each.bit_offset
                        yield replace(each, name=f"{field.name}.{each.name}", bit_offset=offset)

    def _field(self, cursor: Cursor, site: CppSite | None, scope: CppScope, record: Type | None) -> Field:
        name, clang_type = libclang.name_of(cursor), libclang.type_of(cursor)
        width = libclang.bit_width(cursor)
        text, ctype = self._printer.spelled(clang_type, scope), self._printer.describe(clang_type, scope)
        if site and (bindings.is_invalid(cursor) or site.damage()):
            text = written([word for word in tokens_of(site.head.rpartition(": ")[2]) if word != name])
            ctype = CType("unknown", text)
        field = Field(name, text, ctype, 0, width if width >= 0 else None, self._doc_of(site) if site else "")
        if site:
            field = with_unknown_extent(field, site.source.active, site.offset, self._printer.is_unknown)
        if record is None:
            return field
        return replace(
            field,
            bit_offset=bindings.bit_offset_of(record, name.encode()),
            type_bits=8 * max(libclang.size_of(clang_type), 0),
            type_alignment=libclang.alignment_of(clang_type),
        )

    def _base(self, specifier: Cursor, scope: CppScope) -> BaseClass:
        declaration = libclang.declaration_of(libclang.canonical(libclang.type_of(specifier)))
        return BaseClass(
            self._scopes.name_of(declaration) if declaration.kind in bindings.CLASSES else "",
            self._printer.spelled(libclang.type_of(specifier), scope),
            self._printer.describe(libclang.type_of(specifier), scope),
            bindings.access_of(specifier),
            bool(bindings.is_virtual_base(specifier)),
        )

    def _virtuals(self, functions: list[Cursor]) -> Iterator[str]:
        for method in filter(bindings.is_virtual, functions):
            if not bindings.overrides(method):
                name = re.sub(r"^~.*", "~", bindings.display_name(method))
                is_private, is_const = (
                    bindings.access_of(method) == "private",
                    bindings.is_const_method(method),
                )
                yield "-" * is_private + name + " const" * is_const

    def _implicit(self, traits: _Traits, functions: list[Cursor]) -> frozenset[SpecialMember]:
        implicit: set[SpecialMember] = {"destructor"}
        declared = traits.declared
        if not any(map(_is_constructor, functions)):
            implicit.add("default")
        if declared.isdisjoint(_MOVING) and traits.has_copyable_parts:
            implicit |= _COPYING
        if declared.isdisjoint(_MOVING | _COPYING) and ("destructor" not in declared or implicit >= _COPYING):
            implicit |= _MOVING  # where none is supplied, a copy serves for a move
        return shared(implicit - declared)

    def _traits_of(self, cursor: Cursor, children: list[Cursor] | None = None) -> _Traits:
        if cursor.node not in self._traits:
            self._traits[cursor.node] = _Traits()  # a class with an error may hold itself
            if children is None:
                # An instantiation shows no children, and has its template's.
                children = libclang.children(cursor)
                if not children and (template := bindings.template_of(cursor)).kind in bindings.CLASSES:
                    children = libclang.children(bindings.definition_of(template))
            functions = [child for child in children if child.kind in bindings.FUNCTIONS]
            specials = {special: method for method in functions if (special := special_member(method))}
            provided = [
                method
                for special, method in specials.items()
                if special in _CONSTRUCTING
                and not (bindings.is_defaulted(method) or bindings.is_deleted(method))
            ]
            bases = [child for child in children if child.kind == Node.BASE]
            is_dynamic = any(map(bindings.is_virtual_base, bases)) or any(map(bindings.is_virtual, functions))
            parts = self._parts(cursor, children)
            has_copyable_parts = all(part.is_copyable for part in parts)
            if copy := specials.get("copy"):
                is_copyable = not bindings.is_deleted(copy) and bindings.access_of(copy) != "private"
            else:
                is_copyable = _MOVING.isdisjoint(specials) and has_copyable_parts
            is_trivial = not (provided or is_dynamic) and all(part.is_trivial for part in parts)
            self._traits[cursor.node] = _Traits(
                is_trivial, is_copyable, has_copyable_parts, frozenset(specials)
            )
        return self._traits[cursor.node]

    def _parts(self, cursor: Cursor, children: list[Cursor]) -> list[_Traits]:
        """Return the traits of a class's bases and fields."""
        fields = libclang.fields(libclang.type_of(cursor)) if cursor.kind in _KINDS else []
        parts = [*fields, *[child for child in children if child.kind in _PARTS]]
        declarations = (libclang.declaration_of(_element(libclang.type_of(part))) for part in parts)
        return [self._traits_of(each) for each in declarations if each.kind in bindings.CLASSES]


def _is_constructor(function: Cursor) -> bool:
    return Node.CONSTRUCTOR in (function.kind, bindings.templated_kind(function))


def _is_accessed(owner: CppSite, name: str) -> bool:
    """Tell whether the header's own code uses a field: through an object, or by name in a method."""
    text, word = owner.source.active, re.escape(name)
    mentions = re.findall(rf"\b{word}\b", text[owner.offset : owner.statement.end])
    return len(mentions) > 1 or bool(re.search(rf"(?:\.|->)\s*{word}\b", text))


def _element(clang_type: Type) -> Type:
    inner: Type = libclang.canonical(clang_type)
    while inner.kind == TypeKind.ARRAY:
        inner = libclang.element(inner)
    return inner
