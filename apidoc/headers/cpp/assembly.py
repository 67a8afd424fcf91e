"""Merges each C++ declaration and its redeclarations into one symbol."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache, reduce

from msgspec.structs import replace

from apidoc.headers.assembly import advised_replacement, assemble
from apidoc.headers.comment_outline import Topic
from apidoc.headers.cpp.uses import QUALIFIED_NAME
from apidoc.headers.deprecations import with_replacement
from apidoc.headers.found import Found, with_doc
from apidoc.model.symbols import LINKED_KINDS, Param, Symbol, unqualified


def assemble_cpp(declarations: Iterable[list[Found]], topics: Sequence[Topic]) -> list[Symbol]:
    merged, seen = [], Counter[tuple[str, str]]()
    for same in declarations:
        found = reduce(_merged, same)
        symbol = found.symbol
        if symbol.kind in ("function", "method"):
            seen[overload := (symbol.name, symbol.signature)] += 1
            if seen[overload] > 1:
                # Overloads may differ only in their result, a constraint or the device that they run on.
                symbol = replace(symbol, signature=f"{symbol.signature} #{seen[overload]}")
        merged.append(Found(symbol, found.offset, None, found.attribute))
    symbols = list(_through_using(_with_instances(assemble(merged, topics))))
    if not any(symbol.deprecated for symbol in symbols):
        return symbols
    attributes = {found.symbol.id: found.attribute for found in merged if found.symbol.deprecated}
    names = {
        symbol.name for symbol in symbols if symbol.cpp and not symbol.cpp.internal and not symbol.deprecated
    }
    return [_with_replacement(s, attributes.get(s.id), names) if s.deprecated else s for s in symbols]


def _with_instances(symbols: list[Symbol]) -> list[Symbol]:
    """Mark the methods that an explicit instantiation of their class puts in the library."""
    owners = {(s.name, s.cpp.specialization) for s in symbols if s.cpp and s.cpp.instances}
    if not owners:
        return symbols
    return [
        replace(s, cpp=replace(s.cpp, specifiers=s.cpp.specifiers | {"instantiated"}))
        if s.cpp
        and s.kind == "method"
        and s.cpp.template is None
        and (s.parent, s.cpp.specialization) in owners
        else s
        for s in symbols
    ]


def _through_using(symbols: list[Symbol]) -> Iterator[Symbol]:
    """Put the functions and variables of `detail` in place of a using-declaration that makes them public."""
    hidden = defaultdict(list)
    for symbol in symbols:
        if symbol.cpp and symbol.cpp.internal and symbol.kind in LINKED_KINDS and not symbol.parent:
            hidden[symbol.name].append(symbol)
    taken = cache(lambda: {symbol.id for symbol in symbols})
    for symbol in symbols:
        facts = symbol.cpp
        if not facts or facts.internal or "using" not in facts.specifiers or facts.target not in hidden:
            yield symbol
            continue
        for each in hidden[facts.target]:
            assert each.cpp
            own = replace(each.cpp, scope=facts.scope, internal="deleted" in each.cpp.specifiers)
            place = {"file": symbol.file, "line": symbol.line, "doc": symbol.doc or each.doc}
            if (public := replace(each, name=symbol.name, cpp=own, **place)).id not in taken():
                taken().add(public.id)
                yield public


def _merged(earlier: Found, later: Found) -> Found:
    """Merge two declarations.

    A class is placed at its definition, a function where it is first documented.
    """
    main, other = earlier, later
    assert earlier.symbol.cpp and later.symbol.cpp
    is_documented_later = later.symbol.kind == "function" and later.symbol.doc and not earlier.symbol.doc
    if is_documented_later or "opaque" in earlier.symbol.cpp.specifiers - later.symbol.cpp.specifiers:
        main, other = later, earlier
    facts, more = main.symbol.cpp, other.symbol.cpp
    assert facts and more
    is_inline = main.symbol.inline or other.symbol.inline
    symbol = replace(
        main.symbol,
        params=_with_defaults(main.symbol.params, other.symbol.params),
        inline=is_inline,
        link_name=None if is_inline else main.symbol.link_name,
        group=main.symbol.group or other.symbol.group,
        cpp=replace(
            facts, template=_with_defaults(facts.template, more.template), wraps=facts.wraps or more.wraps
        ),
    )
    attribute = other.attribute if main.attribute is None else main.attribute
    symbol = with_doc(symbol, symbol.doc or other.symbol.doc, attribute)
    return replace(main, symbol=symbol, attribute=attribute)


def _with_defaults(own: tuple[Param, ...] | None, more: tuple[Param, ...] | None) -> tuple[Param, ...] | None:
    if not (own and more and len(own) == len(more)):
        return own
    return tuple(replace(a, default=a.default or b.default) for a, b in zip(own, more, strict=True))


def _with_replacement(symbol: Symbol, attribute: str | None, names: Container[str]) -> Symbol:
    """Return the symbol with the replacement that its advice names, looked up from its own scope outwards."""
    scopes = symbol.name.split("::")[:-1]
    visible = {}
    for written in QUALIFIED_NAME.findall(f"{attribute} {symbol.advice}"):
        qualified = ("::".join([*scopes[:depth], written]) for depth in range(len(scopes), -1, -1))
        if found := next((name for name in qualified if name in names), None):
            visible[unqualified(written)] = found
    replacement = visible.get(advised_replacement(symbol, attribute, set(visible)) or "")
    return with_replacement(symbol, replacement, attribute)
