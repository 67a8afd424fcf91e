"""Reads a C++ function, method, constructor or operator into a symbol."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, TypeVar

from msgspec.structs import replace

from apidoc.headers import libclang
from apidoc.headers.cpp import bindings
from apidoc.headers.cpp.bindings import Node
from apidoc.headers.cpp.parameters import ParameterReader
from apidoc.headers.cpp.recovery import CppRecovery
from apidoc.headers.cpp.sites import CppSite
from apidoc.headers.cpp.spelling import BROKEN_EXPRESSION, NOEXCEPT, CppPrinter, within_template, written
from apidoc.headers.cpp.statements import after_template_heads
from apidoc.headers.libclang import Cursor
from apidoc.model.cpp import EXECUTION_SPACES, CppFacts, SpecialMember
from apidoc.model.symbols import CType, Param, Symbol
from apidoc.syntax.tokens import tokens_of

T = TypeVar("T")
_NO_RESULT = (Node.CONSTRUCTOR, Node.DESTRUCTOR, Node.CONVERSION)
_LEADING = ("static", "explicit", "constexpr", "consteval")
_LEADING_WORD = re.compile(rf"\b(?:{'|'.join(_LEADING)})\b")
_SPECIAL_TESTS: dict[int, dict[SpecialMember, Callable[[Cursor], int]]] = {
    Node.CONSTRUCTOR: {
        "default": bindings.is_default_constructor,
        "copy": bindings.is_copy_constructor,
        "move": bindings.is_move_constructor,
    },
    Node.METHOD: {"copy-assign": bindings.is_copy_assignment, "move-assign": bindings.is_move_assignment},
}


@lru_cache(maxsize=1024)
def _first_equal(value: object) -> Any:
    return value


def shared(words: Iterable[T]) -> frozenset[T]:
    """Return the words as a set, in an object that is shared. Thousands of symbols have the same few sets."""
    first: frozenset[T] = _first_equal(frozenset(words))
    return first


def special_member(method: Cursor) -> SpecialMember | None:
    if method.kind == Node.DESTRUCTOR:
        return "destructor"
    for special, test in _SPECIAL_TESTS.get(method.kind, {}).items():
        if test(method):
            return special
    return None


def function_name(site: CppSite) -> str:
    """Return a function's name.

    Clang's is `Vec<T>` for a template's constructor, and has a conversion's canonical type.
    """
    name: str = libclang.name_of(site.cursor)
    if _plain_kind(site.cursor) == Node.CONVERSION:
        result = libclang.result_type(libclang.type_of(site.cursor))
        return f"operator {libclang.spelling_of(result)}".replace("::", ".")
    return name if name.startswith("operator") else name.partition("<")[0]


def read_function(
    site: CppSite, printer: CppPrinter, parameter_reader: ParameterReader, recovery: CppRecovery
) -> Symbol:
    cursor, scope = site.cursor, site.scope
    children, function_type = libclang.children(cursor), libclang.type_of(cursor)
    printed = printer.printed(cursor, scope)
    is_template = cursor.kind == Node.FUNCTION_TEMPLATE
    others = [child for child in children if child.kind != Node.PARAMETER]
    inside = within_template(scope, others) if is_template else scope
    template = printer.template_parameters(others, inside) if is_template else None
    parameters, parameter_types = parameter_reader.read(site, children, printed, inside)
    if BROKEN_EXPRESSION in printed:
        words = recovery.words_of(site.head)
        printed = written(words[2:] if words[1:2] == [":"] else words)
    specifiers = shared(_specifiers(cursor, others, printed, scope.is_class))
    result = libclang.result_type(function_type)
    parts = printer.describe(result, inside), *parameter_types
    convention = libclang.calling_convention(function_type)
    ctype = CType("function", "..." * ("variadic" in specifiers), parts, abi=convention)
    is_inline = bool(
        is_template
        or scope.template_names
        or site.has_body
        or libclang.is_inline(cursor)
        or printed.endswith("= default")
        or not specifiers.isdisjoint(("deleted", "constexpr"))
        or ("static" in specifiers and not scope.is_class)
    )
    # The mangled name of a stand-in is not the real one, and clang may crash on it.
    can_mangle = not (
        is_inline or scope.specialization or site.errors or bindings.is_invalid(cursor) or ctype.has_stand_in
    )
    listed = [parameter.type for parameter in parameters] + ["..."] * ("variadic" in specifiers)
    qualifiers = "".join(f" {word}" for word in ("const", "volatile", "&", "&&") if word in specifiers)
    return Symbol(
        function_name(site),
        "method" if scope.is_class else "function",
        _with_attributes(printed, specifiers),
        "",
        0,
        returns="" if _plain_kind(cursor) in _NO_RESULT else printer.spelled(result, scope),
        params=parameters,
        ctype=ctype,
        inline=is_inline,
        link_name=libclang.mangled_name(cursor) if can_mangle else None,
        signature=f"{_template_head(template)}({', '.join(listed)}){qualifiers}",
        cpp=CppFacts(
            specifiers=specifiers,
            template=template,
            constraint=constraint(site, others, recovery),
            special=special_member(cursor) if scope.is_class else None,
        ),
    )


def as_specialization(function: Symbol, site: CppSite, printer: CppPrinter) -> Symbol | None:
    """Return a template's specialization if it or the template is deleted. No other one matters."""
    template = printer.printed(bindings.template_of(site.cursor), site.scope)
    if function.cpp and tokens_of(site.head)[-2:] == ["=", "delete"]:  # clang does not print it here
        facts = replace(function.cpp, specifiers=function.cpp.specifiers | {"deleted"})
        function = replace(function, cpp=facts)
    elif not template.endswith("= delete"):
        return None
    arguments = re.search(rf"{re.escape(function.name)}(<.*?>)\(", function.declaration)
    return replace(function, signature=(arguments[1] if arguments else "") + function.signature)


def constraint(site: CppSite, children: list[Cursor], recovery: CppRecovery) -> str:
    """Return a template's requires-clauses, which clang does not print."""
    clauses = []
    for child in children if "requires" in site.source.active_words and "requires" in site.head else ():
        if child.kind in bindings.EXPRESSIONS:
            start, end = bindings.extent_of(recovery.compilation.parsed, child)
            if site.source.active[site.statement.start : start].rstrip().endswith("requires"):
                clauses.append(written(tokens_of(site.source.active[start:end])))
    return " && ".join(clauses)


def _plain_kind(cursor: Cursor) -> int:
    kind: int = bindings.templated_kind(cursor) if cursor.kind == Node.FUNCTION_TEMPLATE else cursor.kind
    return kind


def _specifiers(cursor: Cursor, children: list[Cursor], printed: str, is_member: bool) -> Iterator[str]:
    function_type = libclang.type_of(cursor)
    leading = printed
    if not any(map(printed.__contains__, _LEADING)):
        leading = ""
    elif printed.startswith("template"):
        words = tokens_of(printed)
        leading = " ".join(words[after_template_heads(words) :])
    yield from _LEADING_WORD.findall(leading.partition("(")[0].replace("consteval", "consteval constexpr"))
    exceptions = bindings.exception_specification(function_type)
    is_implied = cursor.kind == Node.DESTRUCTOR or printed.endswith("= default")
    facts = {
        "deleted": printed.endswith("= delete"),
        "variadic": libclang.is_variadic(function_type),
        "noexcept": "noexcept(false)" not in printed and (exceptions in NOEXCEPT or is_implied),
    }
    if is_member and not bindings.is_static_method(cursor):
        is_virtual, reference = bindings.is_virtual(cursor), bindings.ref_qualifier(function_type)
        facts |= {
            "const": bindings.is_const_method(cursor),
            "volatile": "volatile" in printed and re.search(r"\)(?: const)? volatile\b[^)]*$", printed),
            "&" * reference: reference,
            "virtual": is_virtual,
            "pure": is_virtual and bindings.is_pure(cursor),
            "overrides": is_virtual and bindings.overrides(cursor),
            "final": any(child.kind == Node.FINAL for child in children),
        }
    yield from (word for word, holds in facts.items() if holds)
    annotations = (libclang.name_of(child) for child in children if child.kind == Node.ANNOTATION)
    yield from (word for word in annotations if word in EXECUTION_SPACES)


def _with_attributes(printed: str, specifiers: frozenset[str]) -> str:
    """Put back the qualifiers that clang keeps as attributes, and so does not print."""
    if spaces := [word for word in EXECUTION_SPACES if word in specifiers]:
        words = tokens_of(printed) if printed.startswith("template") else []
        end = 0
        for word in words[: after_template_heads(words)]:
            end = printed.index(word, end) + len(word)
        printed = " ".join([printed[:end], *spaces, printed[end:].lstrip()]).lstrip()
    ending = " final" if "final" in specifiers else " override" if "overrides" in specifiers else ""
    return re.sub(r"(?= = (?:0|default|delete)$)|$", ending, printed, count=1) if ending else printed


def _template_head(template: tuple[Param, ...] | None) -> str:
    if template is None:
        return ""
    return "<{}>".format(", ".join(f"{each.type} {each.name}".strip() for each in template))
