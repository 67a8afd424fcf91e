"""Turns symbols and comments into the reference's entries."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass

from msgspec import Struct

from apidoc.comments import parse_doc
from apidoc.comments.tree import Excerpt, Image
from apidoc.model.symbols import TYPE_KINDS, Symbol
from apidoc.sphinx.context import Context
from apidoc.sphinx.reference.catalog import Catalog
from apidoc.sphinx.reference.entries import Declared, DomainName, MemberList, PlacedDoc, ReferenceEntry
from apidoc.sphinx.reference.files import excerpt
from apidoc.sphinx.views.benchmarks import function_results
from apidoc.sphinx.views.labels import LABEL_KINDS, Label, labels_of

_WRITTEN_NAME = re.compile(r"\w+(?:::~?\w+)*", re.ASCII)
_REFERRED = re.compile(r"[@\\](?:ref|subpage|link)\s+(\w+)")
_QUOTES_A_FILE = re.compile(r"[@\\](?:snippet|(?:verb)?include|image)|!\[")


class Extras(Struct, frozen=True):
    """The labels and source links that conf.py asks for beside each declaration."""

    labels: tuple[str, ...] = LABEL_KINDS
    source_links: bool = True


@dataclass(frozen=True)
class EntryMaker:
    """Makes entries from the symbols of one catalog."""

    context: Context
    catalog: Catalog
    extras: Extras

    def entry(
        self,
        symbols: Sequence[Symbol],
        domain: DomainName,
        members: Iterable[MemberList] = (),
        around: Symbol | str = "",
    ) -> ReferenceEntry:
        """Make the entry of symbols that share a comment, inside the type or namespace `around`."""
        first = symbols[0]
        functions = [symbol.name for symbol in symbols if symbol.kind == "function"]
        results = function_results(self.context, functions if "benchmarks" in self.extras.labels else [])
        doc = self.placed(
            first.doc,
            first.file,
            first.line,
            scope=first.name if first.kind in TYPE_KINDS else scope_name(first),
            code=" ".join([first.replacement or "", *(symbol.declaration for symbol in symbols)]),
            parameters={parameter.name for symbol in symbols for parameter in symbol.params or ()},
        )
        declared = tuple(self._declared(symbol, domain, around) for symbol in symbols)
        return ReferenceEntry(declared, doc, domain, tuple(members), first.replacement, *results)

    def _declared(self, symbol: Symbol, domain: DomainName, around: Symbol | str) -> Declared:
        scope = scope_name(symbol)
        given = around if isinstance(around, str) else around.name
        is_given = f"{given}::".startswith(f"{scope}::")
        namesakes = self.catalog.by_name.get(symbol.name, ()) if symbol.kind in TYPE_KINDS else ()
        has_line = self.extras.source_links and symbol.line and symbol.kind != "enumerator"
        return Declared(
            name=symbol.name,
            kind="member" if symbol.kind == "variable" and symbol.parent else symbol.kind,
            declaration=symbol.declaration,
            own_name=symbol.name.removeprefix(f"{scope}::"),
            qualifier="" if is_given or not scope else f"{scope}::".removeprefix(f"{given}::"),
            parameter_types=tuple(parameter.type for parameter in symbol.params or ()),
            labels=self._labels(symbol, around),
            source=self.catalog.outlines.files.web_address(symbol.file, symbol.line) if has_line else "",
            is_shadowed=domain == "c" and any(other.kind not in TYPE_KINDS for other in namesakes),
        )

    def _labels(self, symbol: Symbol, around: Symbol | str) -> tuple[Label, ...]:
        """Return a symbol's labels, without those that its enclosing type already shows."""
        inherited = () if isinstance(around, str) else labels_of(self.context, around, self.extras.labels)
        return tuple(
            label for label in labels_of(self.context, symbol, self.extras.labels) if label not in inherited
        )

    def placed(
        self,
        text: str,
        file: str,
        line: int = 0,
        scope: str = "",
        code: str = "",
        parameters: Container[str] = (),
    ) -> PlacedDoc:
        """Resolve the names in a comment and its code, and no others, so unrelated pages are not rebuilt."""
        written = set(_WRITTEN_NAME.findall(re.sub(r"(?<=\w)#", "::", f"{text} {code}")))
        scopes = _enclosing(scope)
        links = {
            word: name for word in written if word not in parameters and (name := self._named(word, scopes))
        }
        referred = [word for word in _REFERRED.findall(text) if word not in links]
        titles = {
            word: self.catalog.outlines.titles[word]
            for word in referred
            if word in self.catalog.outlines.titles
        }
        quoted = dict(self._quoted(text, file)) if _QUOTES_A_FILE.search(text) else {}
        # Only what is read as reST or from a file can draw a warning, which needs the line.
        may_warn = "rst" in text or _QUOTES_A_FILE.search(text)
        return PlacedDoc(text, file, line if may_warn else 0, links, titles, quoted)

    def _named(self, word: str, scopes: Sequence[str]) -> str | None:
        for scope in scopes:
            if scope + word in self.catalog.by_name:
                return scope + word
        was_released = "releases" in self.extras.labels and word in self.context.library.names
        return word if was_released else None

    def _quoted(self, text: str, header: str) -> Iterable[tuple[str, str]]:
        files, doxyfile = self.catalog.outlines.files, self.catalog.outlines.doxyfile
        for node in parse_doc(text).walk():
            if isinstance(node, Excerpt | Image):
                folders = doxyfile["IMAGE_PATH" if isinstance(node, Image) else "EXAMPLE_PATH"]
                under = (files.find(f"{folder}/{node.file}", [header]) for folder in folders)
                if not (path := next(filter(None, under), None) or files.find(node.file, [header])):
                    continue
                if isinstance(node, Image):
                    yield node.file, str(self.context.library.workspace.root / files.tree.real_path(path))
                elif (lines := excerpt(files.text(path), node.marker)) is not None:
                    yield f"{node.file} {node.marker}", lines


def scope_name(symbol: Symbol) -> str:
    return symbol.cpp.scope if symbol.cpp else symbol.name.rpartition("::")[0]


def _enclosing(scope: str) -> list[str]:
    """Return the prefixes under which a name is looked up: `a::b::`, then `a::`, then none."""
    parts = scope.split("::") if scope else []
    return ["".join(f"{part}::" for part in parts[:depth]) for depth in range(len(parts), -1, -1)]
