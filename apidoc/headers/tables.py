"""Finds the tables of functions, and the structs that may grow at their end.

A struct of function pointers is a table if the library hands it out and never takes one from its callers, who
would then have filled it in themselves. The search starts at the functions, and goes on through the entries
of each table that it finds.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

from msgspec.structs import replace

from apidoc.comments import parse_doc
from apidoc.headers.found import Found, with_doc
from apidoc.headers.own_size import OwnSizes
from apidoc.headers.words import names
from apidoc.model.symbols import CType, Growth, Layout, Symbol
from apidoc.model.types import resolved

Passing = Literal["lent", "filled", "filled-blindly", "taken"]
"""The library points to its own struct; it fills the caller's, with or without a number that can say which
release's that is; or it reads the caller's."""


def with_tables(declarations: Sequence[Found], typedefs: Mapping[str, CType]) -> list[Found]:
    """Keep the entries of tables only, and mark each struct that may grow."""
    records = _Records([found.symbol for found in declarations], typedefs)
    tables = records.tables()
    growth: dict[str, Growth] = dict.fromkeys(records.with_own_size(), "size")
    growth |= {name: "table" for name, ways in tables.items() if "filled-blindly" not in ways}
    for name in records.copied() if growth else ():
        growth.pop(name, None)
    kept = []
    for found in declarations:
        symbol = found.symbol
        if symbol.is_entry:
            if symbol.parent in tables:
                kept.append(records.as_entry(found))
        elif symbol.layout and symbol.kind == "struct" and (symbol.name in growth or symbol.name in tables):
            layout = replace(symbol.layout, growth=growth.get(symbol.name))
            if symbol.name in tables:
                layout = records.as_table(symbol.name, layout)
            kept.append(replace(found, symbol=replace(symbol, layout=layout)))
        else:
            kept.append(found)
    return kept


def with_own_sizes(symbols: list[Symbol], typedefs: Mapping[str, CType]) -> list[Symbol]:
    """Mark the plain structs of C++ that carry their own size. One with methods may be any container."""
    with_methods = {symbol.parent for symbol in symbols if symbol.kind == "method"}
    plain = [
        s
        for s in symbols
        if s.cpp and s.kind == "struct" and s.layout and s.layout.is_placed
        if not (s.cpp.bases or s.layout.private_fields or s.name in with_methods)
    ]
    sizes = OwnSizes(symbols if plain else (), typedefs)
    growing = {s.name for s in plain if sizes.is_carried_by(s, {s.name, s.id.name})}
    if not growing:
        return symbols
    growing -= set(_Records(symbols, typedefs).copied())
    return [
        replace(s, layout=replace(s.layout, growth="size")) if s.name in growing and s.layout else s
        for s in symbols
    ]


class _Records:
    """The structs of a parse, and how its functions pass them."""

    def __init__(self, symbols: Sequence[Symbol], typedefs: Mapping[str, CType]) -> None:
        self._symbols, self._typedefs = symbols, typedefs
        self._bodies = {s.name: s for s in symbols if s.kind in ("struct", "union") and s.layout}
        self._functions = [s for s in symbols if s.kind == "function" and not s.is_entry]
        self._entries: dict[str, list[Symbol]] = defaultdict(list)
        self._aliases: dict[str, list[str]] = defaultdict(list)
        self._typedef_docs = {s.name: s.doc for s in symbols if s.kind == "typedef"}
        for symbol in symbols:
            if symbol.is_entry and symbol.parent:
                self._entries[symbol.parent].append(symbol)
            elif symbol.kind == "typedef" and symbol.ctype and symbol.ctype.kind == "record":
                self._aliases[symbol.ctype.name].append(symbol.name)

    def _public_name(self, struct: str) -> str:
        """Return the name by which callers know a struct: its first typedef, or else its tag."""
        aliases = self._aliases.get(struct, ())
        return aliases[0] if aliases and struct not in aliases else struct

    def as_table(self, struct: str, layout: Layout) -> Layout:
        entries = {entry.id.name for entry in self._entries[struct]}
        fields = tuple(replace(field, is_entry=field.name in entries) for field in layout.fields)
        return replace(layout, fields=fields, table=self._public_name(struct))

    def as_entry(self, found: Found) -> Found:
        """Name an entry after its table. With no comment, it borrows from the table's or its typedef's."""
        symbol, struct = found.symbol, self._bodies[found.symbol.parent or ""]
        name, table = symbol.id.name, self._public_name(struct.name)
        if not symbol.doc and struct.layout:
            written = next(field.ctype for field in struct.layout.fields if field.name == name)
            written = written.parts[0] if written.kind == "pointer" else written
            described = parse_doc(struct.doc).parameters.get(name)
            doc = described.text if described else self._typedef_docs.get(written.name, "")
            symbol = with_doc(symbol, doc, found.attribute)
        return replace(found, symbol=replace(symbol, name=f"{table}::{name}", parent=table))

    def with_own_size(self) -> list[str]:
        sizes = OwnSizes(self._symbols, self._typedefs)
        structs = (body for body in self._bodies.values() if body.kind == "struct")
        return [s.name for s in structs if sizes.is_carried_by(s, {s.name, *self._aliases.get(s.name, ())})]

    def copied(self) -> Iterator[str]:
        """Yield the structs whose size is part of a call or of an exported variable."""
        for symbol in self._symbols:
            if symbol.kind in ("function", "method", "variable") and symbol.ctype and not symbol.inline:
                for ctype in (symbol.ctype,) if symbol.kind == "variable" else symbol.ctype.parts:
                    while (ctype := resolved(ctype, self._typedefs)).kind == "array":
                        ctype = ctype.parts[0]
                    if ctype.kind == "record":
                        yield ctype.name

    def tables(self) -> dict[str, set[Passing]]:
        """Return each table with the ways in which it is handed out."""
        refused: set[str] = set()
        while self._entries:
            passed = self._passed(refused)
            found = {name: ways for name, ways in passed.items() if name in self._entries.keys() - refused}
            given = [name for name, ways in passed.items() if "taken" in ways]
            taken = self._held_by([*given, *self._made_by_callbacks(self._bodies.keys() - found)])
            if taken.isdisjoint(found):
                return found
            refused |= taken  # what only their entries hand out is no table either
        return {}

    def _passed(self, refused: set[str]) -> dict[str, set[Passing]]:
        passed: dict[str, set[Passing]] = defaultdict(set)
        functions, opened = list(self._functions), set(refused)
        for function in functions:
            for name, passing in self._passings(function):
                if passing == "taken" and not _may_take_callers_own(function, name):
                    continue
                passed[name].add(passing)
                if passing != "taken" and name not in opened:
                    opened.add(name)
                    functions += self._entries.get(name, ())
        return passed

    def _passings(self, function: Symbol) -> Iterator[tuple[str, Passing]]:
        assert function.ctype
        result, *parameters = function.ctype.parts
        name, levels = self._record_behind(result)
        if name in self._entries:
            yield name, "lent" if levels else "filled-blindly"
        for param, ctype in zip(function.params or (), parameters, strict=False):
            yield from ((made, "taken") for made in self._made_by_callback(ctype))
            name, levels = self._record_behind(ctype)
            if name not in self._bodies:
                continue
            is_writable = bool(levels) and not levels[0].const
            if not (is_writable and name in self._entries and _is_output(function, param.name, len(levels))):
                yield name, "taken"
            elif len(levels) > 1:
                yield name, "lent"
            else:
                kinds = {resolved(other, self._typedefs).kind for other in parameters}
                yield name, "filled" if kinds & {"builtin", "enum"} else "filled-blindly"

    def _record_behind(self, ctype: CType) -> tuple[str, list[CType]]:
        """Return the name of the record behind any pointers, and what each of those points to."""
        levels = []
        ctype = resolved(ctype, self._typedefs)
        while ctype.kind in ("pointer", "array"):
            ctype = resolved(ctype.parts[0], self._typedefs)
            levels.append(ctype)
        return ctype.name if ctype.kind == "record" else "", levels

    def _made_by_callback(self, ctype: CType) -> list[str]:
        """Return the structs that a function of the caller, of this pointer type, hands to the library."""
        levels = self._record_behind(ctype)[1]
        if not levels or levels[-1].kind != "function":
            return []
        result, *parameters = map(self._record_behind, levels[-1].parts)
        outputs = (name for name, pointers in parameters if len(pointers) > 1 and not pointers[0].const)
        return [name for name in (result[0], *outputs) if name in self._bodies]

    def _made_by_callbacks(self, structs: Iterable[str]) -> list[str]:
        return [
            made for name in structs for ctype in self._held(name) for made in self._made_by_callback(ctype)
        ]

    def _held(self, struct: str) -> list[CType]:
        layout = self._bodies[struct].layout
        return [field.ctype for field in layout.fields] if layout else []

    def _held_by(self, structs: list[str]) -> set[str]:
        """Return these structs, and those that they hold, point to or make by callbacks, at any depth."""
        held = set(structs)
        for name in structs:
            for ctype in self._held(name):
                for inner in (self._record_behind(ctype)[0], *self._made_by_callback(ctype)):
                    if inner in self._bodies and inner not in held:
                        held.add(inner)
                        structs.append(inner)
        return held


def _may_take_callers_own(function: Symbol, struct: str) -> bool:
    """Say whether a function's struct argument may be one that the caller filled in.

    It is not for an entry that takes its own table as `self`, for inline code, which is the caller's own, or
    for a function that frees what the library lent.
    """
    frees_it = len(function.params or ()) == 1 and names(function.id.name, "frees_struct")
    return not (struct == function.parent or function.inline or frees_it)


def _is_output(function: Symbol, parameter: str, pointers: int) -> bool:
    """Say whether a function writes through a parameter. `[in]` or `[out]` decides, or else the names."""
    section = parse_doc(function.doc).parameters.get(parameter)
    name = function.id.name
    if names(name, "takes_struct"):
        return False
    if section and (direction := section.direction.lower()) in ("in", "out"):
        return direction == "out"
    return pointers > 1 or names(name, "fills_struct") or names(parameter, "output")
