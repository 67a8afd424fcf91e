"""Reads the function pointers of a struct as functions. `tables` decides later which structs keep them."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from apidoc.headers import libclang
from apidoc.headers.abi import Site
from apidoc.headers.attachment import Attached, Comments
from apidoc.headers.found import Found, documented
from apidoc.headers.libclang import Cursor, CursorKind, Type, TypeKind
from apidoc.headers.marks import Marks
from apidoc.headers.recovery import Recovery
from apidoc.headers.source import Source
from apidoc.headers.types import Types, members, names_in, signature_from_clang
from apidoc.model.symbols import Field, Symbol
from apidoc.model.types import resolved

_FUNCTIONS = (TypeKind.FUNCTION, TypeKind.FUNCTION_WITHOUT_PROTOTYPE)


class EntryReader:
    """Gives a function for each function pointer of a struct that consists mostly of those."""

    def __init__(
        self, recovery: Recovery, types: Types, comments: Mapping[Source, Comments], marks: Marks
    ) -> None:
        self._compilation = recovery.compilation
        self._decorations = recovery.decorations
        self._types = types
        self._comments = comments
        self._marks = marks

    def of(self, site: Site, struct: Symbol) -> Iterator[Found]:
        fields = struct.layout.fields if struct.layout else ()
        in_use = [field for field in fields if not field.private and "." not in field.name]
        pointers = {field.name for field in in_use if self._is_function_pointer(field)}
        if not pointers or 2 * len(pointers) < len(in_use):
            return
        cursors = [member.cursor for member in members(libclang.type_of(site.cursor))]
        places = [self._compilation.parsed.place(cursor) for cursor in cursors]
        offsets = [-1, *(place.offset for place in places), -1]
        for index, (field, cursor, place) in enumerate(zip(fields, cursors, places, strict=True)):
            if field.name not in pointers:
                continue
            symbol = self._function(struct, field, cursor)
            if (source := self._compilation.source_of(place.file)) and source in self._comments:
                yield self._found(symbol, cursor, source, *offsets[index : index + 3])
            else:
                yield documented(symbol, site.source, site.offset, Attached("", struct.group), None)

    def _is_function_pointer(self, field: Field) -> bool:
        pointer = resolved(field.ctype, self._types.typedefs)
        return (
            pointer.kind == "pointer" and resolved(pointer.parts[0], self._types.typedefs).kind == "function"
        )

    def _function(self, struct: Symbol, field: Field, cursor: Cursor) -> Symbol:
        function, declarer = _function_behind(cursor)
        ctype = self._types.describe(function)
        # Those of a result that is itself a function pointer come first.
        declared = [child for child in libclang.children(declarer) if child.kind == CursorKind.PARAMETER]
        parameters = declared[len(declared) - len(ctype.parts) + 1 :]
        signature = signature_from_clang(field.name, function, parameters)
        return Symbol(
            f"{struct.name}::{field.name}",
            "function",
            signature.declaration,
            "",
            0,
            group=struct.group,
            doc=field.doc,
            experimental=struct.experimental,
            returns=signature.returns,
            params=signature.params,
            parent=struct.name,
            is_entry=True,
            ctype=ctype,
            uses=tuple(dict.fromkeys([*names_in(field.ctype), *names_in(ctype)])),
        )

    def _found(
        self, symbol: Symbol, cursor: Cursor, source: Source, previous: int, offset: int, following: int
    ) -> Found:
        """Add what the text around the name says. The neighbours' names are at `previous` and `following`."""
        text = source.active
        floor = max(text.rfind(mark, 0, offset) for mark in ";{") + 1
        if floor <= previous < offset:  # a macro brings its own semicolon, or declarators share one
            floor = max(floor, text.rfind(")", previous, offset) + 1)
        start = offset - len(text[floor:offset].lstrip())
        end = text.find(";", offset) + 1 or len(text)
        if offset < following < end:
            end = text.rfind(")", offset, following) + 1 or following
        attached = self._comments[source].attached(floor, start, end, len(text))
        decorations = self._decorations.strip(text[start:end]).decorations
        marked = self._marks.read(decorations, libclang.is_deprecated(cursor))
        symbol = replace(
            symbol,
            deprecated_if=marked.deprecated_if,
            experimental=symbol.experimental or marked.experimental,
        )
        attached = Attached(attached.doc or symbol.doc, attached.group or symbol.group)
        return documented(
            symbol, source, offset, attached, " ".join(decorations) if marked.deprecated else None
        )


def _function_behind(field: Cursor) -> tuple[Type, Cursor]:
    """Return the function type that a field points to, and the field or typedef that names its parameters."""
    clang_type, declarer = libclang.type_of(field), field
    while clang_type.kind not in _FUNCTIONS:
        if clang_type.kind == TypeKind.ELABORATED:
            clang_type = libclang.named_type(clang_type)
        elif clang_type.kind == TypeKind.TYPEDEF:
            declarer = libclang.declaration_of(clang_type)
            clang_type = libclang.typedef_target(declarer)
        elif clang_type.kind in (TypeKind.POINTER, TypeKind.REFERENCE):
            clang_type = libclang.pointee(clang_type)
        else:
            clang_type = libclang.canonical(clang_type)
    return clang_type, declarer
