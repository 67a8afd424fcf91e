"""Gives symbols the documentation that is written elsewhere: under a detached `@fn`, or behind `@copydoc`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, partial

from msgspec.structs import replace

from apidoc.comments.copying import with_copies
from apidoc.comments.structure import SYMBOL_COMMANDS
from apidoc.headers.comment_outline import Topic
from apidoc.model.symbols import Symbol


class Lender:
    """Finds the comments that a symbol takes from other symbols and from detached comments."""

    def __init__(self, symbols: Sequence[Symbol], topics: Iterable[Topic]) -> None:
        self._detached = {t.name: t.doc for t in topics if t.command in SYMBOL_COMMANDS}
        self._symbols = symbols

    @cached_property
    def _named(self) -> dict[str, list[Symbol]]:
        named = defaultdict(list)
        for symbol in self._symbols:
            named[symbol.name].append(symbol)
        return named

    def doc_of(self, symbol: Symbol) -> str:
        doc = symbol.doc or self._detached.get(symbol.name, "")
        return with_copies(doc, partial(self._find, symbol)) if "copy" in doc else doc

    def with_member_docs(self, symbol: Symbol) -> Symbol:
        """Return the symbol with each undocumented field given the text of its `@var record::member`."""
        if not (self._detached and symbol.layout):
            return symbol
        fields = tuple(
            replace(field, doc=field.doc or self._detached.get(f"{symbol.name}::{field.name}", ""))
            for field in symbol.layout.fields
        )
        return replace(symbol, layout=replace(symbol.layout, fields=fields))

    def _find(self, borrower: Symbol, name: str, parameters: str) -> str | None:
        """Return the comment of the named symbol, searching from the borrower's scope outwards."""
        scopes = borrower.name.split("::")[:-1]
        for depth in range(len(scopes), -1, -1):
            qualified = "::".join([*scopes[:depth], name])
            others = [symbol for symbol in self._named.get(qualified, ()) if symbol is not borrower]
            docs = [
                *(symbol.doc for symbol in best_fitting(others, parameters)),
                self._detached.get(qualified),
            ]
            if any(docs):
                return next(filter(None, docs))
        return None


def best_fitting(overloads: Sequence[Symbol], parameters: str) -> list[Symbol]:
    """Sort overloads by how well they fit a list of parameters, as a comment or a definition writes it."""
    wanted = set(re.findall(r"\w+|[*&]", parameters))

    def misfit(symbol: Symbol) -> tuple[bool, int]:
        declared = set(re.findall(r"\w+|[*&]", " ".join(param.type for param in symbol.params or ())))
        return "copydoc" in symbol.doc, len(wanted ^ declared) if parameters else 0

    return sorted(overloads, key=misfit)
