"""This module reads what stands between the braces of structs, unions and enums."""

import re
from collections.abc import Iterator, Mapping

from apidoc.headers import libclang
from apidoc.headers.attachment import Comments
from apidoc.headers.compilation import GUESSES
from apidoc.headers.counters import closes_enum, is_range_end
from apidoc.headers.guesses import UNKNOWN_VALUE
from apidoc.headers.libclang import Cursor, CursorKind, Type, TypeKind
from apidoc.headers.recovery import Recovery
from apidoc.headers.source import Source, Statement
from apidoc.headers.types import Types, innermost, members, tag_name
from apidoc.headers.written import says_deprecated
from apidoc.model.symbols import CType, Field, Layout, Symbol
from apidoc.syntax.tokens import IDENTIFIER

_ENUMERATOR_TEXT = re.compile(r"(?:[^,(){}]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*+")


class Bodies:
    """This reader gives layouts and enumerators, and leaves unknown the figures that rest on a guess."""

    def __init__(self, recovery: Recovery, types: Types, comments: Mapping[Source, Comments]) -> None:
        self._compilation = recovery.compilation
        self._decorations = recovery.decorations
        self._types = types
        self._comments = comments
        self._unknown = {*recovery.guesses.by_name, UNKNOWN_VALUE}
        self._holds_guess: dict[int, bool] = {}

    def is_unknown(self, text: str) -> bool:
        """Whether an expression's value depends on a guess."""
        if len(self._unknown) == 1:
            return False
        macros = self._decorations.macros
        waiting, seen = IDENTIFIER.findall(text), set()
        while waiting:
            if (word := waiting.pop()) not in seen:
                seen.add(word)
                waiting += IDENTIFIER.findall(macros[word].body) if word in macros else []
        return not self._unknown.isdisjoint(seen)

    def layout(self, definition: Cursor) -> Layout:
        record = libclang.type_of(definition)
        known = definition.kind == CursorKind.ENUM or not self._rests_on_guess(record)
        fields = () if definition.kind == CursorKind.ENUM else tuple(self._fields(record, known))
        size, alignment = libclang.size_of(record), libclang.alignment_of(record)
        return Layout(size, alignment, fields) if known and size >= 0 else Layout(None, None, fields)

    def _fields(self, record: Type, offsets_known: bool) -> Iterator[Field]:
        found = list(members(record))
        places = [self._compilation.parsed.place(member.cursor) for member in found]
        for index, (member, (file, offset)) in enumerate(zip(found, places, strict=True)):
            clang_type = libclang.type_of(member.cursor)
            ctype, written = self._types.describe(clang_type), libclang.spelling_of(clang_type)
            source, doc = self._compilation.source_of(file), ""
            if source and (statement := source.statement_at(offset)):
                floor = max(source.active.rfind(mark, statement.start, offset) for mark in ";{")
                ceiling = min(
                    (p.offset for p in places[index + 1 : index + 2] if p.offset > offset),
                    default=statement.end - 1,
                )
                doc = self._comments[source].member_doc(max(floor, statement.start), offset, ceiling)
                lengths = re.compile(r"\w+((?:\s*\[[^\]]*\])+)").match(source.active, offset)
                if lengths and self.is_unknown(lengths[1]):
                    written = written.partition("[")[0] + "".join(lengths[1].split())
                    ctype = CType("unknown", written)
            width = libclang.bit_width(member.cursor)
            written = re.sub(r"(?:\w+::)*\((?:unnamed|anonymous)[^)]*\)", "{ ... }", written)
            yield Field(
                member.name,
                written,
                ctype,
                member.bit_offset if offsets_known else None,
                width if width >= 0 else None,
                doc,
            )

    def _rests_on_guess(self, record: Type) -> bool:
        if len(self._unknown) == 1:
            return False
        record = innermost(record)
        if record.kind != TypeKind.RECORD:
            return False
        if record.node not in self._holds_guess:
            file, offset = self._compilation.parsed.place(libclang.declaration_of(record))
            source = self._compilation.source_of(file)
            statement = source.statement_at(offset) if source else None
            # A guessed macro may stand for members or for packing.
            text = source.active[offset : statement.end] if source and statement else ""
            lengths_and_macros = re.findall(r"\[[^\]]*\]", text) + [
                w for w in IDENTIFIER.findall(text) if w in self._decorations.macros
            ]
            field_types = [libclang.type_of(field) for field in libclang.fields(record)]
            self._holds_guess[record.node] = (
                file == GUESSES
                or self.is_unknown(" ".join(lengths_and_macros))
                or any(
                    _is_placeholder(self._types.describe(t)) or self._rests_on_guess(t) for t in field_types
                )
            )
        return self._holds_guess[record.node]

    def enumerators(self, enum: Cursor, source: Source, statement: Statement) -> Iterator[tuple[Symbol, int]]:
        cursors = [child for child in libclang.children(enum) if child.kind == CursorKind.ENUMERATOR]
        places = (self._compilation.parsed.place(cursor) for cursor in cursors)
        offsets = [
            o if self._compilation.source_of(file) is source else statement.end - 1 for file, o in places
        ]
        is_unsigned = "unsigned" in libclang.spelling_of(libclang.canonical(libclang.enum_base(enum)))
        floors = [source.active.find("{", statement.start, statement.end), *offsets]
        ceilings = [*offsets[1:], source.active.rfind("}", statement.start, statement.end)]
        earlier: list[Symbol] = []
        for cursor, floor, offset, ceiling in zip(cursors, floors, offsets, ceilings, strict=False):
            name = libclang.name_of(cursor)
            written = _ENUMERATOR_TEXT.match(source.active, offset)
            text = " ".join(written[0].split()) if written and source.active.startswith(name, offset) else ""
            value = (libclang.unsigned_value if is_unsigned else libclang.signed_value)(cursor)
            expression = text.partition("=")[2].strip()
            if len(self._unknown) > 1:
                expanded = libclang.pretty_printed(cursor, None).partition("=")[2].strip()
                if not expanded and earlier and earlier[-1].value is None:
                    expanded = expression = f"{earlier[-1].name} + 1"
                if self.is_unknown(expanded):
                    self._unknown.add(name)
                    value, expression = None, expression or expanded
            closes = cursor is cursors[-1] and closes_enum(name, value, expression, tag_name(enum), earlier)
            symbol = Symbol(
                name,
                "enumerator",
                f"{name} = {expression or value}",
                source.path,
                0,
                doc=self._comments[source].member_doc(floor, offset, ceiling),
                deprecated=libclang.is_deprecated(cursor)
                or says_deprecated(IDENTIFIER.findall(text.partition("=")[0])[1:]),
                value=value,
                parent=tag_name(enum) or None,
                counter=closes or is_range_end(name, expression),
            )
            earlier.append(symbol)
            yield symbol, offset


def _is_placeholder(ctype: CType) -> bool:
    while ctype.kind in ("typedef", "array"):
        ctype = ctype.parts[0]
    return ctype.kind == "unknown"
