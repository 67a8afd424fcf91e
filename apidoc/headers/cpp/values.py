"""Reads C++ enums, variables, aliases, concepts and using-declarations into symbols."""

import re
from collections.abc import Iterator

from apidoc.headers import libclang
from apidoc.headers.cpp import bindings
from apidoc.headers.cpp.absent_names import UNKNOWN_SIZE
from apidoc.headers.cpp.bindings import Node
from apidoc.headers.cpp.recovery import CppRecovery
from apidoc.headers.cpp.scopes import CppScope, Scopes
from apidoc.headers.cpp.sites import CppSite
from apidoc.headers.cpp.spelling import BROKEN_EXPRESSION, CppPrinter, within_template, written
from apidoc.headers.cpp.statements import after_template_heads, split_arguments
from apidoc.headers.libclang import Cursor, Type
from apidoc.headers.types import unknown_extent
from apidoc.model.cpp import CppFacts, plain
from apidoc.model.symbols import CType, Kind, Layout, Param, Symbol, unqualified
from apidoc.syntax.tokens import tokens_of

_TAGS = bindings.CLASSES | {Node.ENUM}
_TYPES = _TAGS | {Node.TYPEDEF, Node.TYPE_ALIAS, Node.ALIAS_TEMPLATE}


def read_enum(site: CppSite, printer: CppPrinter) -> Symbol:
    cursor = site.cursor
    size = libclang.size_of(libclang.type_of(cursor))
    facts = CppFacts(
        specifiers=frozenset(["scoped"] * bindings.is_scoped(cursor)),
    )
    declaration = printer.printed(cursor, site.scope).partition(" {")[0]
    declaration += f" {libclang.name_of(cursor)}" * (declaration == "enum")  # a typedef may be what names it
    layout = Layout(size, size) if size > 0 else Layout(None, None)
    return Symbol(libclang.name_of(cursor), "enum", declaration, "", 0, layout=layout, cpp=facts)


def read_enumerators(site: CppSite, cursors: list[Cursor], printer: CppPrinter) -> Iterator[Symbol]:
    """Yield an enum's members.

    One that depends on a guess or a template parameter has only its expression.
    """
    is_unsigned = "unsigned" in libclang.spelling_of(libclang.canonical(libclang.enum_base(site.cursor)))
    is_wide = libclang.size_of(libclang.enum_base(site.cursor)) > 8  # libclang gives only 64 bits
    may_be_unknown = bool(site.scope.template_names or site.errors or is_wide)
    is_known, previous = not may_be_unknown, ""
    for cursor in cursors:
        name, expression = libclang.name_of(cursor), printer.printed(cursor, site.scope).partition(" = ")[2]
        if expression:
            is_known = not may_be_unknown and not printer.is_unknown(expression)
        value = (
            (libclang.unsigned_value if is_unsigned else libclang.signed_value)(cursor) if is_known else None
        )
        if value is None:
            expression = expression or (f"{previous} + 1" if previous else "0")
        if printer.is_unknown(expression):
            printer.add_unknown(name)
        facts = CppFacts(initializer=expression)
        yield Symbol(name, "enumerator", f"{name} = {expression or value}", "", 0, value=value, cpp=facts)
        previous = name


def read_variable(site: CppSite, printer: CppPrinter, recovery: CppRecovery) -> Symbol:
    cursor, name = site.cursor, libclang.name_of(site.cursor)
    printed = printer.printed(cursor, site.scope)
    initializer = printed.partition(" = ")[2] or "".join(
        re.findall(rf"\b{re.escape(name)}(\{{.*\}})$", printed)
    )
    if site.errors or BROKEN_EXPRESSION in printed:
        words = recovery.words_of(site.head + site.body.removesuffix(";"))
        initializer = written(words[words.index("=") + 1 :]) if "=" in words else site.body.strip(" ;")
        printed = " = ".join(filter(None, [printed.partition(" = ")[0], initializer]))
    if is_unknown := printer.is_unknown(initializer):
        printer.add_unknown(name)
    specifiers = frozenset(re.findall(r"\b(?:constexpr|thread_local)\b", printed.partition(" = ")[0]))
    is_constant = bool(initializer) and libclang.is_const(libclang.type_of(cursor))
    is_static = libclang.storage_class(cursor) == libclang.STATIC and not site.scope.is_class
    is_inline = bool(initializer or is_static or site.scope.template_names or libclang.is_definition(cursor))
    clang_type = libclang.type_of(cursor)
    ctype = _declared_type(site, name, printer, clang_type, site.scope)
    can_mangle = not (
        is_inline
        or site.errors
        or ctype.has_stand_in
        or "std::" in site.scope.specialization
        or bindings.is_invalid(cursor)
    )
    return Symbol(
        name,
        "variable",
        printed,
        "",
        0,
        inline=is_inline,
        link_name=libclang.mangled_name(cursor) if can_mangle else None,
        value=libclang.constant_value(cursor) if is_constant and not (site.errors or is_unknown) else None,
        ctype=ctype,
        alignment=_alignment(site, ctype, clang_type, clang_type),
        thread_local=bool(libclang.is_thread_local(cursor)),
        cpp=CppFacts(
            specifiers=specifiers,
            initializer=initializer if is_constant else "",
        ),
    )


def _declared_type(site: CppSite, name: str, printer: CppPrinter, clang_type: Type, scope: CppScope) -> CType:
    if extent := unknown_extent(site.source.active, site.offset, name, printer.is_unknown):
        return CType("unknown", printer.spelled(clang_type, scope).partition("[")[0] + extent)
    return printer.describe(clang_type, scope)


def _alignment(site: CppSite, ctype: CType, own: Type, declared_with: Type) -> tuple[int, int] | None:
    if site.scope.template_names or ctype.is_uncertain or bindings.is_invalid(site.cursor):
        return None
    figures = libclang.alignment_of(own), libclang.alignment_of(declared_with)
    return figures if min(figures) > 0 and libclang.size_of(own) < UNKNOWN_SIZE else None


def read_printed_template(site: CppSite, printer: CppPrinter) -> Symbol | None:
    """Read a variable template or a concept, of which libclang gives only the text."""
    printed, name = printer.printed(site.cursor, site.scope), libclang.name_of(site.cursor)
    words = tokens_of(printed)
    end = after_template_heads(words)
    if not end or name not in words[end:] or libclang.spelling_of(libclang.type_of(site.cursor)):
        return None  # such as a deduction guide or a specialization
    listed = [*words[2 : end - 1], *[">"] * (words[end - 1] == ">>")]
    kind = written([word for word in words[end : words.index(name, end)] if word not in ("inline", "static")])
    facts = CppFacts(
        template=tuple(map(_printed_parameter, split_arguments(listed))),
        initializer=written(words[words.index(name, end) + 2 :]),
    )
    names = (*site.scope.template_names, tuple(parameter.name for parameter in facts.template or ()))
    ctype = CType("unknown", plain(kind, site.scope.name, names))
    return Symbol(name, "variable", printed, "", 0, inline=True, ctype=ctype, cpp=facts)


def _printed_parameter(words: list[str]) -> Param:
    end = words.index("=") if "=" in words else len(words)
    is_named = end > 1 and words[end - 1].isidentifier()
    kind = written(words[: end - is_named]).replace("typename", "class")
    return Param(
        words[end - 1] if is_named else "",
        kind,
        written(words[end + 1 :]) or None,
        CType("generic" if kind.startswith("class") else "unknown", kind),
    )


def read_alias(site: CppSite, printer: CppPrinter, scopes: Scopes) -> Symbol:
    cursor, scope = site.cursor, site.scope
    printed, template = printer.printed(cursor, scope), None
    if cursor.kind in (Node.NAMESPACE_ALIAS, Node.USING_DIRECTIVE):
        named = [child for child in libclang.children(cursor) if child.kind == Node.NAMESPACE_REFERENCE]
        target = scopes.inside(bindings.referenced(named[-1])).name if named else ""
        is_shown = cursor.kind == Node.USING_DIRECTIVE and not scope.internal
        words = ["namespace", *["directive"] * is_shown]
        facts = CppFacts(target=target, specifiers=frozenset(words))
        return Symbol(
            libclang.name_of(cursor) or f"using {target}".replace("::", "."),
            "typedef",
            printed,
            "",
            0,
            ctype=CType("record", target),
            cpp=facts,
        )
    if cursor.kind == Node.ALIAS_TEMPLATE:
        children = libclang.children(cursor)
        scope = within_template(scope, children)
        template = printer.template_parameters(children, scope)
        cursor = next(child for child in children if child.kind == Node.TYPE_ALIAS)
    name, aliased = libclang.name_of(cursor), libclang.typedef_target(cursor)
    declaration = libclang.declaration_of(libclang.canonical(aliased))
    facts = CppFacts(
        template=template, target=scopes.name_of(declaration) if declaration.kind in _TAGS else ""
    )
    ctype = _declared_type(site, name, printer, aliased, scope)
    alignment = None if scope.template_names else _alignment(site, ctype, libclang.type_of(cursor), aliased)
    return Symbol(name, "typedef", printed, "", 0, ctype=ctype, alignment=alignment, cpp=facts)


def read_using(site: CppSite, printer: CppPrinter, scopes: Scopes) -> Symbol:
    """Read `using other::name;`, which brings another scope's declarations into this one."""
    printed = printer.printed(site.cursor, site.scope)
    overloads = bindings.referenced(site.cursor)
    target = bindings.overload(overloads, 0) if bindings.overload_count(overloads) else None
    name = libclang.name_of(site.cursor)
    name = name if name.startswith("operator") else name.partition("<")[0]
    *_, base, last = ["", *re.sub("<.*?>+(?=::|$)", "", printed).replace(" ", "::").split("::")]
    if base == last and site.scope.is_class:  # it inherits the constructors
        name = unqualified(site.scope.name)
    is_type = "typename" in printed or (target is not None and target.kind in _TYPES)
    kind: Kind = "typedef" if is_type else "method" if site.scope.is_class else "function"
    facts = CppFacts(specifiers=frozenset({"using"}), target=scopes.name_of(target) if target else "")
    signature = "" if is_type else f" from {printed.removeprefix('using ').rpartition('::')[0]}"
    return Symbol(name, kind, printed, "", 0, inline=True, signature=signature, cpp=facts)
