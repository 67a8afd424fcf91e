"""Turns the cursors of a finished parse into symbols."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterator
from functools import lru_cache

from msgspec.structs import replace

from apidoc.headers import libclang
from apidoc.headers.abi import AbiFacts, Site
from apidoc.headers.attachment import Attached, Comments
from apidoc.headers.bodies import Bodies
from apidoc.headers.compilation import PROBES
from apidoc.headers.entries import EntryReader
from apidoc.headers.expansions import digest
from apidoc.headers.found import Found, documented
from apidoc.headers.libclang import Cursor, CursorKind, Type, TypeKind
from apidoc.headers.marks import Marks
from apidoc.headers.public_macros import public_macros
from apidoc.headers.recovery import Recovery
from apidoc.headers.source import Source, Statement
from apidoc.headers.types import Types, innermost, names_in, signature_from_clang, spelling, tag_name
from apidoc.headers.written import (
    SPECIFIERS,
    Bare,
    Signature,
    declare,
    read_signature,
    spell,
    without_bodies,
)
from apidoc.model.symbols import CType, Kind, Layout, Symbol

_TAG_KINDS: dict[int, Kind] = {
    CursorKind.STRUCT: "struct",
    CursorKind.UNION: "union",
    CursorKind.ENUM: "enum",
}
_NAMED_KINDS = (CursorKind.FUNCTION, CursorKind.VARIABLE, CursorKind.TYPEDEF, CursorKind.TYPE_ALIAS)
_MOST_SIGNATURES = 4096
_SIGNATURES: dict[tuple[tuple[str, ...], CType], Signature] = {}
"""Most functions are the same in the next release that this process reads."""


class Declarations:
    """Iterates over the declarations and macros of a parse, with a `Found` for each."""

    def __init__(
        self, recovery: Recovery, files: Container[str], is_c: Callable[[Site], bool] | None
    ) -> None:
        """Select what `files` declare, and in a C++ parse only what `is_c` accepts."""
        self._recovery, self._files = recovery, files
        self._compilation = recovery.compilation
        self._decorations = recovery.decorations
        self.comments = {source: Comments(source) for source in self._compilation.read}
        self.topics = [topic for comments in self.comments.values() for topic in comments.topics]
        self._types = Types(self._compilation)
        self.typedefs = self._types.typedefs
        self._marks = Marks(self._compilation.read, self._decorations)
        self._bodies = Bodies(recovery, self._types, self.comments, self._marks)
        self._abi = AbiFacts(recovery, self._bodies)
        self._entries = EntryReader(recovery, self._types, self.comments, self._marks)
        self._probes: dict[str, Cursor] = {}
        # One statement may declare a thousand names.
        self._attached = lru_cache(maxsize=1)(Comments.attached)
        self._strip = lru_cache(maxsize=1)(self._stripped)
        self._sites = list(filter(is_c, self._sites_in_scope()))
        self._declarators = Counter(
            (s.source, s.statement) for s in self._sites if s.cursor.kind in _NAMED_KINDS
        )

    def __iter__(self) -> Iterator[Found]:
        for site in self._sites:
            if site.cursor.kind == CursorKind.FUNCTION:
                yield self._function(site)
            elif site.cursor.kind in _TAG_KINDS:
                yield from self._tag(site)
            elif site.cursor.kind in _NAMED_KINDS:
                yield self._typedef_or_variable(site)
        yield from public_macros(self._recovery, self._bodies, self.comments, self._probes, self._files)

    def _sites_in_scope(self) -> Iterator[Site]:
        for cursor in self._compilation.declarations():
            file, offset = self._compilation.parsed.place(cursor)
            if file == PROBES:
                self._probes[libclang.name_of(cursor)] = cursor
            source = self._compilation.source_of(file)
            statement = source.statement_at(offset) if source else None
            if source and statement and source.path in self._files:
                yield Site(cursor, source, statement, offset)

    def _bare(self, site: Site) -> Bare:
        return self._strip(site.source, site.statement)

    def _stripped(self, source: Source, statement: Statement) -> Bare:
        return self._decorations.strip(source.code_of(statement))

    def _is_written_out(self, site: Site, name: str) -> bool:
        """Say whether the statement declares this name alone, and no macro makes it."""
        return (
            site.source.active.startswith(name, site.offset)
            and self._declarators[site.source, site.statement] <= 1
        )

    def _found(self, site: Site, bare: Bare, symbol: Symbol) -> Found:
        source, statement = site.source, site.statement
        start = source.first_word(statement)
        if bare.tokens and not source.active.startswith(bare.tokens[0], start):  # decorations come first
            opening = re.compile(rf"\b{re.escape(bare.tokens[0])}").search(source.active, start, site.offset)
            start = opening.start() if opening else site.offset
        attached = self._attached(
            self.comments[source], statement.start, start, statement.end, len(source.text)
        )
        marked = self._marks.read(bare.decorations, libclang.is_deprecated(site.cursor))
        symbol = self._abi.added_to(
            replace(symbol, **marked._asdict()) if any(marked) else symbol, site, bare
        )
        return documented(
            symbol, source, site.offset, attached, " ".join(bare.decorations) if marked.deprecated else None
        )

    def _function(self, site: Site) -> Found:
        name, bare = libclang.name_of(site.cursor), self._bare(site)
        ctype = self._types.describe(libclang.type_of(site.cursor))
        while ctype.kind == "typedef":  # declared through a typedef of a function type
            ctype = self.typedefs[ctype.name]
        signature = self._signature(site, name, bare, ctype)
        symbol = Symbol(
            name,
            "function",
            signature.declaration,
            "",
            0,
            returns=signature.returns,
            params=signature.params,
            inline=bool(libclang.is_inline(site.cursor)) or _is_static(site.cursor),
            ctype=ctype,
            uses=_used_names(ctype),
        )
        return self._found(site, bare, symbol)

    def _signature(self, site: Site, name: str, bare: Bare, ctype: CType) -> Signature:
        is_written_out = self._is_written_out(site, name)
        # With no macro in it, the text and the type settle what clang would call the parameters.
        is_plain = is_written_out and self._decorations.macros.keys().isdisjoint(bare.tokens)
        if is_plain and (known := _SIGNATURES.get((bare.tokens, ctype))):
            return known
        parameters = [libclang.parameter(site.cursor, index) for index in range(len(ctype.parts) - 1)]
        names = tuple(map(libclang.name_of, parameters))
        written = read_signature(bare.tokens, name, names) if is_written_out else None
        if written and is_plain and len(_SIGNATURES) < _MOST_SIGNATURES:
            _SIGNATURES[bare.tokens, ctype] = written
        return written or signature_from_clang(name, libclang.type_of(site.cursor), parameters)

    def _typedef_or_variable(self, site: Site) -> Found:
        name, bare = libclang.name_of(site.cursor), self._bare(site)
        is_variable = site.cursor.kind == CursorKind.VARIABLE
        clang_type = libclang.type_of(site.cursor) if is_variable else libclang.typedef_target(site.cursor)
        if self._is_written_out(site, name):
            declaration = spell([token for token in without_bodies(bare.tokens) if token not in SPECIFIERS])
        else:
            declaration = ("" if is_variable else "typedef ") + declare(spelling(clang_type), name)
        ctype = self._types.describe(clang_type)
        if lengths := [
            length for length in re.findall(r"\[.*?\]", declaration) if self._bodies.is_unknown(length)
        ]:
            ctype = CType("unknown", spelling(clang_type) + "".join(lengths))
            self._types.mark_guessed(name)
        layout = self._unnamed_body(clang_type) if "{" in bare.tokens else None
        is_static = is_variable and _is_static(site.cursor)
        has_value = is_static and not self._bodies.is_unknown(declaration)
        symbol = Symbol(
            name,
            "variable" if is_variable else "typedef",
            declaration,
            "",
            0,
            inline=is_static,
            value=libclang.constant_value(site.cursor) if has_value else None,
            initializer=self._initializer(site.cursor, bare) if is_static else "",
            ctype=ctype,
            layout=layout,
            uses=_used_names(ctype, layout),
        )
        return self._found(site, bare, symbol)

    def _unnamed_body(self, clang_type: Type) -> Layout | None:
        """Return the layout of the body in `typedef struct { ... } *handle`, which no other symbol holds."""
        inner = innermost(clang_type, through_pointers=True)
        definition = libclang.declaration_of(inner)
        return (
            self._bodies.layout(definition)
            if inner.kind == TypeKind.RECORD and not tag_name(definition)
            else None
        )

    def _initializer(self, variable: Cursor, bare: Bare) -> str:
        """Return a digest of the initializer, which clang prints with macros and numbers normalised."""
        printed = libclang.pretty_printed(variable, None).partition(" = ")[2]
        written = " ".join(bare.tokens)
        return digest([written.partition(" = ")[2] if self._bodies.is_unknown(written) else printed])

    def _tag(self, site: Site) -> Iterator[Found]:
        name, kind, bare = tag_name(site.cursor), _TAG_KINDS[site.cursor.kind], self._bare(site)
        layout = self._bodies.layout(site.cursor) if libclang.is_definition(site.cursor) else None
        uses = _used_names(None, layout)
        declaration = f"{kind} {name} {{ ... }}" if layout else f"{kind} {name}"
        has_tag = libclang.has_tag(site.cursor)
        found = self._found(
            site, bare, Symbol(name, kind, declaration, "", 0, layout=layout, has_tag=has_tag, uses=uses)
        )
        if "{" in site.source.active[site.statement.start : site.offset]:  # not the outer record's comment
            doc = self.comments[site.source].field_doc(site.offset, site.statement.start, site.offset)
            found = replace(found, symbol=replace(found.symbol, doc=doc))
        if name:
            yield found
        if name and kind == "struct":
            yield from self._entries.of(site, found.symbol)
        if kind == "enum":
            for symbol, offset in self._bodies.enumerators(site.cursor, site.source, site.statement):
                symbol = replace(symbol, experimental=symbol.experimental or found.symbol.experimental)
                attached = Attached(symbol.doc, found.symbol.group)
                yield documented(symbol, site.source, offset, attached, "" if symbol.deprecated else None)
        elif layout:
            for child in libclang.children(site.cursor):
                if child.kind in _TAG_KINDS and libclang.is_definition(child):
                    file, offset = self._compilation.parsed.place(child)
                    same_file = self._compilation.source_of(file) is site.source
                    yield from self._tag(
                        site._replace(cursor=child, offset=offset if same_file else site.offset)
                    )


def _is_static(cursor: Cursor) -> bool:
    return bool(libclang.storage_class(cursor) == libclang.STATIC)


@lru_cache(maxsize=4096)
def _used_names(ctype: CType | None, layout: Layout | None = None) -> tuple[str, ...]:
    ctypes = [*([ctype] if ctype else []), *(field.ctype for field in (layout.fields if layout else ()))]
    return tuple(dict.fromkeys(name for used in ctypes for name in names_in(used)))
