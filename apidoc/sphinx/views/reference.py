"""This module works out what the API reference shows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from msgspec import Struct
from msgspec.structs import replace

from apidoc.errors import ApidocError, did_you_mean
from apidoc.headers.written import declare_field
from apidoc.model.symbols import TYPE_KINDS, Field, Symbol, SymbolId
from apidoc.sphinx.context import Context
from apidoc.sphinx.views.benchmarks import function_results
from apidoc.sphinx.views.labels import Label, labels_of
from apidoc.sphinx.views.parts import DataTable, named_in


class Declared(Struct, frozen=True):
    """This is one declaration, as its signature shows it."""

    name: str
    kind: str
    """A symbol's kind, or `member`."""
    declaration: str
    labels: tuple[Label, ...] = ()
    is_shadowed: bool = False
    """A type that shares its name with a function or a variable. The C domain has room for only one."""


class ReferenceEntry(Struct, frozen=True):
    """An entry is one comment, and the declarations that it documents."""

    declared: tuple[Declared, ...]
    doc: str
    replacement: str | None = None
    members: tuple["ReferenceEntry", ...] = ()
    results: DataTable | None = None
    results_title: str | None = None


class Chapter(Struct, frozen=True):
    """A chapter holds the entries of one group or header."""

    name: str | None
    """Its group or header; None for symbols that were picked by name."""
    is_titled: bool
    entries: tuple[ReferenceEntry, ...]
    known: frozenset[str]


def reference_view(
    context: Context, names: tuple[str, ...], group: str | None, kinds: tuple[str, ...]
) -> tuple[Chapter, ...]:
    chapters = context.library.chapters
    if group is not None and group not in chapters:
        raise ApidocError(f"The headers have no group {group!r}. {_nearest(group, chapters)}")
    symbols = _named(context.library.api.symbols if group is None else chapters[group], names)
    symbols = [symbol for symbol in symbols if not kinds or symbol.kind in kinds]
    if not symbols:
        raise ApidocError("No symbol fits all of these names, groups and kinds. Leave one out.")
    if names or group is not None:
        return (_chapter(context, None if names else group, False, symbols),)
    chosen = {symbol.id for symbol in symbols}
    return tuple(
        _chapter(context, title, len(chapters) > 1, wanted)
        for title, members in chapters.items()
        if (wanted := [symbol for symbol in members if symbol.id in chosen])
    )


def _named(symbols: Sequence[Symbol], patterns: Sequence[str]) -> Sequence[Symbol]:
    """In the order of the patterns."""
    found: dict[SymbolId, Symbol] = {}
    for pattern in patterns:
        if not (fitting := {symbol.id: symbol for symbol in symbols if fnmatchcase(symbol.name, pattern)}):
            hint = _nearest(pattern, (symbol.name for symbol in symbols))
            raise ApidocError(f"No symbol is named {pattern}. {hint}")
        found |= fitting
    return list(found.values()) if patterns else symbols


def _nearest(wanted: str, names: Iterable[str]) -> str:
    return did_you_mean(wanted, names, "`apidoc show` lists what there is.")


def _chapter(context: Context, name: str | None, is_titled: bool, symbols: Sequence[Symbol]) -> Chapter:
    enums = {symbol.name for symbol in symbols if symbol.kind == "enum"}
    families: list[list[Symbol]] = []
    for symbol in symbols:
        if symbol.kind == "enumerator" and symbol.parent in enums:
            continue
        if families and _is_one_family(families[-1][-1], symbol):
            families[-1].append(symbol)
        else:
            families.append([symbol])
    entries = tuple(_entry(context, family) for family in families)
    return Chapter(name, is_titled, entries, named_in(_texts(entries), context.library.names))


def _is_one_family(first: Symbol, second: Symbol) -> bool:
    return bool(first.doc) and all(
        (symbol.doc, symbol.replacement, symbol.layout) == (first.doc, first.replacement, None)
        for symbol in (first, second)
    )


def _texts(entries: Iterable[ReferenceEntry]) -> Iterator[str]:
    for entry in entries:
        yield from (
            entry.doc,
            entry.replacement or "",
            *(declared.declaration for declared in entry.declared),
        )
        yield from _texts(entry.members)


def _entry(context: Context, family: Sequence[Symbol]) -> ReferenceEntry:
    first = family[0]
    declared = tuple(
        Declared(
            symbol.name,
            symbol.kind,
            symbol.declaration,
            labels_of(context, symbol),
            symbol.kind in TYPE_KINDS and SymbolId.of(symbol.name, "function") in context.library.symbols,
        )
        for symbol in family
    )
    members = [_member(declared[0], field) for field in first.layout.fields] if first.layout else []
    if first.kind == "enum":
        members += (_enumerator(context, declared[0], s) for s in context.view(_enumerators)[first.name])
    results = function_results(context, [symbol.name for symbol in family if symbol.kind == "function"])
    return ReferenceEntry(declared, first.doc, first.replacement, tuple(members), *results)


def _enumerators(context: Context) -> dict[str | None, list[Symbol]]:
    by_enum = defaultdict(list)
    for symbol in context.library.api.symbols:
        if symbol.kind == "enumerator":
            by_enum[symbol.parent].append(symbol)
    return by_enum


def _enumerator(context: Context, enum: Declared, symbol: Symbol) -> ReferenceEntry:
    """With only the labels that its enum does not have."""
    entry = _entry(context, [symbol])
    (declared,) = entry.declared
    own = tuple(label for label in declared.labels if label not in enum.labels)
    return replace(entry, declared=(replace(declared, labels=own),))


def _member(owner: Declared, field: Field) -> ReferenceEntry:
    declared = Declared(f"{owner.name}.{field.name}", "member", declare_field(field), (), owner.is_shadowed)
    return ReferenceEntry((declared,), field.doc)
