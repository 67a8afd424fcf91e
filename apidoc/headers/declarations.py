"""Turns the cursors of a mended parse into symbols."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from apidoc.headers import libclang
from apidoc.headers.attachment import Attached, Comments
from apidoc.headers.bodies import Bodies
from apidoc.headers.comments import brief_of, deprecation_of
from apidoc.headers.compilation import DEFINED_PREFIX, PROBE_PREFIX, PROBES
from apidoc.headers.configure import as_template
from apidoc.headers.libclang import Cursor, CursorKind, TypeKind
from apidoc.headers.macros import Macro
from apidoc.headers.recovery import Faulty, Recovery
from apidoc.headers.source import IDENTIFIER, Directive, Source, Statement, identifiers_in
from apidoc.headers.types import Types, innermost, names_in, tag_name
from apidoc.headers.written import (
    SPECIFIERS,
    Bare,
    Signature,
    declare,
    read_signature,
    says_deprecated,
    spell,
    without_bodies,
)
from apidoc.model import Kind, Param, Symbol

_TAG_KINDS: dict[int, Kind] = {
    CursorKind.STRUCT: "struct",
    CursorKind.UNION: "union",
    CursorKind.ENUM: "enum",
}
_NAMED_KINDS = (CursorKind.FUNCTION, CursorKind.VARIABLE, CursorKind.TYPEDEF, CursorKind.TYPE_ALIAS)
_CPLUSPLUS_ONLY = (CursorKind.CLASS, CursorKind.CLASS_TEMPLATE, CursorKind.FUNCTION_TEMPLATE)
_CLASS_MEMBERS = (CursorKind.METHOD, CursorKind.CONSTRUCTOR, CursorKind.DESTRUCTOR, CursorKind.BASE_CLASS)


class Found(NamedTuple):
    symbol: Symbol
    offset: int
    family: int | None = None
    advice: str = ""
    """What its deprecation says."""


class Site(NamedTuple):
    """Where a cursor stands."""

    cursor: Cursor
    source: Source
    statement: Statement
    offset: int


class Declarations:
    def __init__(self, recovery: Recovery) -> None:
        self._compilation = recovery.compilation
        self._decorations = recovery.decorations
        self.out_of_scope = set(recovery.out_of_scope)
        self.group_titles: dict[str, str] = {}
        self._comments = {source: Comments(source, self.group_titles) for source in self._compilation.read}
        self._types = Types(self._compilation.parsed)
        self._bodies = Bodies(recovery, self._types, self._comments)
        self._probes: dict[str, Cursor] = {}
        self._sites = list(self._sites_in_scope())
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
        yield from self._macros()

    def _sites_in_scope(self) -> Iterator[Site]:
        for cursor in self._compilation.declarations():
            file, offset = self._compilation.parsed.place(cursor)
            if file == PROBES:
                self._probes[libclang.name_of(cursor)] = cursor
            source = self._compilation.source_of(file)
            if source and (statement := source.statement_at(offset)):
                site = Site(cursor, source, statement, offset)
                if self._compilation.cplusplus and self._is_cplusplus(site):
                    self.out_of_scope.add(Faulty(source, statement))
                else:
                    yield site

    def _is_cplusplus(self, site: Site) -> bool:
        if site.cursor.kind in (CursorKind.FUNCTION, CursorKind.VARIABLE):
            return not libclang.has_c_name(site.cursor) and not (
                site.statement.scope == "C" and libclang.storage_class(site.cursor) == libclang.STATIC
            )
        members = libclang.children(site.cursor) if site.cursor.kind == CursorKind.STRUCT else []
        is_class = site.cursor.kind in _CPLUSPLUS_ONLY or any(
            member.kind in _CLASS_MEMBERS for member in members
        )
        return is_class or site.statement.scope == "C++"

    def _bare(self, site: Site) -> Bare:
        return self._decorations.strip(site.source.active[site.statement.start : site.statement.end])

    def _is_written_out(self, site: Site, name: str) -> bool:
        """The statement declares this name alone, and no macro makes it."""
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
        attached = self._comments[source].attached(statement.start, start, statement.end, len(source.text))
        marked = libclang.is_deprecated(site.cursor) or says_deprecated(bare.decorations)
        return _documented(
            symbol, source, site.offset, attached, " ".join(bare.decorations) if marked else None
        )

    def _function(self, site: Site) -> Found:
        name, bare = libclang.name_of(site.cursor), self._bare(site)
        function_type = libclang.type_of(site.cursor)
        ctype = self._types.describe(function_type)
        while ctype.kind == "typedef":  # declared through a typedef of a function type
            ctype = ctype.parts[0]
        parameters = [libclang.parameter(site.cursor, index) for index in range(len(ctype.parts) - 1)]
        names = [libclang.name_of(parameter) for parameter in parameters]
        signature = (
            read_signature(tuple(bare.tokens), name, tuple(names))
            if self._is_written_out(site, name)
            else None
        )
        if signature is None:
            params = tuple(
                Param(n, libclang.spelling_of(libclang.type_of(p)))
                for n, p in zip(names, parameters, strict=True)
            )
            listed = [
                *(declare(param.type, param.name) for param in params),
                *(["..."] * (ctype.name == "...")),
            ]
            returns = libclang.spelling_of(libclang.result_type(function_type))
            signature = Signature(returns, params, declare(returns, f"{name}({', '.join(listed) or 'void'})"))
        symbol = Symbol(
            name,
            "function",
            signature.declaration,
            "",
            0,
            returns=signature.returns,
            params=signature.params,
            inline=bool(libclang.is_inline(site.cursor))
            or libclang.storage_class(site.cursor) == libclang.STATIC,
            ctype=ctype,
            uses=tuple(dict.fromkeys(names_in(ctype))),
        )
        return self._found(site, bare, symbol)

    def _typedef_or_variable(self, site: Site) -> Found:
        name, bare = libclang.name_of(site.cursor), self._bare(site)
        is_variable = site.cursor.kind == CursorKind.VARIABLE
        clang_type = libclang.type_of(site.cursor) if is_variable else libclang.typedef_target(site.cursor)
        if self._is_written_out(site, name):
            declaration = spell([token for token in without_bodies(bare.tokens) if token not in SPECIFIERS])
        else:
            spelling = re.sub(r"\((?:unnamed|anonymous)[^)]*\)", "{ ... }", libclang.spelling_of(clang_type))
            declaration = ("" if is_variable else "typedef ") + declare(spelling, name)
        ctype = self._types.describe(clang_type)
        inner = innermost(clang_type, through_pointers=True)
        # No other symbol answers for the body in `typedef struct { ... } *handle`.
        owns_body = (
            inner.kind == TypeKind.RECORD
            and "{" in bare.tokens
            and not tag_name(libclang.declaration_of(inner))
        )
        layout = self._bodies.layout(libclang.declaration_of(inner)) if owns_body else None
        is_static = is_variable and libclang.storage_class(site.cursor) == libclang.STATIC
        symbol = Symbol(
            name,
            "variable" if is_variable else "typedef",
            declaration,
            "",
            0,
            inline=is_static,
            value=libclang.constant_value(site.cursor)
            if is_static and not self._bodies.is_unknown(declaration)
            else None,
            ctype=ctype,
            layout=layout,
            uses=tuple(
                dict.fromkeys(
                    [
                        *names_in(ctype),
                        *(n for f in (layout.fields if layout else ()) for n in names_in(f.ctype)),
                    ]
                )
            ),
        )
        return self._found(site, bare, symbol)

    def _tag(self, site: Site) -> Iterator[Found]:
        name, kind, bare = tag_name(site.cursor), _TAG_KINDS[site.cursor.kind], self._bare(site)
        layout = self._bodies.layout(site.cursor) if libclang.is_definition(site.cursor) else None
        uses = tuple(
            dict.fromkeys(n for field in (layout.fields if layout else ()) for n in names_in(field.ctype))
        )
        declaration = f"{kind} {name} {{ ... }}" if layout else f"{kind} {name}"
        found = self._found(site, bare, Symbol(name, kind, declaration, "", 0, layout=layout, uses=uses))
        if name:
            yield found
        if kind == "enum":
            for symbol, offset in self._bodies.enumerators(site.cursor, site.source, site.statement):
                attached = Attached(symbol.doc, found.symbol.group)
                yield _documented(symbol, site.source, offset, attached, "" if symbol.deprecated else None)
        elif layout:
            for child in libclang.children(site.cursor):
                if child.kind in _TAG_KINDS and libclang.is_definition(child):
                    file, offset = self._compilation.parsed.place(child)
                    same_file = self._compilation.source_of(file) is site.source
                    yield from self._tag(
                        site._replace(cursor=child, offset=offset if same_file else site.offset)
                    )

    def _macros(self) -> Iterator[Found]:
        read = self._compilation.read
        undefined = {d.rest for source in read for d in source.directives if d.name == "undef"}
        latest = {macro.name: (macro, source, d) for macro, source, d in self._compilation.definitions()}
        used = {word for source in read for word in identifiers_in(source.active)}
        used |= {word for macro, _, _ in latest.values() for word in IDENTIFIER.findall(macro.body)}
        for name, (macro, source, directive) in latest.items():
            if source not in self._comments or name in source.guards or name.startswith("_"):
                continue
            if name in undefined and DEFINED_PREFIX + name not in self._probes:
                continue
            is_flag = not macro.body and macro.parameters is None and name not in used
            if (
                is_flag
                or self._decorations.role(name) == "content"
                or (name not in used and "__" not in macro.body and macro.parameters is not None)
            ):
                yield self._macro(macro, source, directive)

    def _macro(self, macro: Macro, source: Source, directive: Directive) -> Found:
        probe = self._probes.get(PROBE_PREFIX + macro.name)
        known = probe is not None and macro.parameters is None and not self._bodies.is_unknown(macro.body)
        value: int | float | str | None = libclang.constant_value(probe) if probe and known else None
        if macro.parameters is None and re.fullmatch(r'"[^"]*"', macro.body) and "__unset_" not in macro.body:
            value = macro.body[1:-1]
        statement = source.statement_at(directive.start)
        floor = statement.start if statement else source.statements[-1].end if source.statements else 0
        ends = directive.start + len(source.code[directive.start : directive.end].rstrip())
        attached = self._comments[source].attached(floor, directive.start, ends, directive.end + 200)
        symbol = Symbol(
            macro.name,
            "macro",
            as_template(f"#define {directive.rest}"),
            "",
            0,
            params=None if macro.parameters is None else tuple(Param(name, "") for name in macro.parameters),
            value=value,
            uses=tuple(
                word
                for word in dict.fromkeys(IDENTIFIER.findall(macro.body))
                if word not in (macro.parameters or ())
            ),
        )
        return _documented(symbol, source, directive.start, attached, None)


def _documented(
    symbol: Symbol, source: Source, offset: int, attached: Attached, attribute: str | None
) -> Found:
    """Add the place and what the comment says. `attribute` is the text of a deprecation in the code."""
    in_comment = deprecation_of(attached.doc)
    symbol = replace(
        symbol,
        file=source.path,
        line=source.line_at(offset),
        group=attached.group,
        doc=attached.doc,
        brief=brief_of(attached.doc, symbol.name),
        deprecated=attribute is not None or in_comment is not None,
    )
    return Found(symbol, offset, attached.family, f"{attribute or ''} {in_comment or ''}")
