"""This module adds what Doxygen reads and an API has not: every macro, and the comments in source files."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from apidoc.breathe.lookup import tag_behind
from apidoc.comments.structure import SYMBOL_COMMANDS
from apidoc.headers.borrowed import Lender, best_fitting
from apidoc.model.symbols import Symbol, SymbolId
from apidoc.sphinx.reference.catalog import Catalog

_DEFINED = re.compile(
    r"(?P<name>(?:\w+::)*(?:operator\s*(?:\(\)|[^\s(]+)|~?\w+))\s*\((?P<parameters>[^{]*)\)"
)
_DOC_COMMENT = re.compile(r"/\*[*!]|//[/!]")


def with_definitions(catalog: Catalog, headers: Sequence[str]) -> list[Symbol]:
    sources = [
        p
        for p in catalog.outlines.paths
        if p not in headers and _DOC_COMMENT.search(catalog.outlines.files.text(p))
    ]
    added = dict(pair for path in sources for pair in _definition_docs(catalog, path))
    symbols = [
        replace(symbol, doc=_together(symbol.doc, added.get(symbol.id, ""))) for symbol in catalog.symbols
    ]
    if catalog.outlines.doxyfile.is_on("TYPEDEF_HIDES_STRUCT"):
        symbols = _named_by_typedefs(symbols)
    symbols += _other_macros(catalog, headers)
    topics = [
        t for path in sources for t in catalog.outlines.comments(path).topics if t.command in SYMBOL_COMMANDS
    ]
    lender = Lender(symbols, topics)
    completed = (lender.with_member_docs(replace(symbol, doc=lender.doc_of(symbol))) for symbol in symbols)
    return sorted(completed, key=lambda symbol: (symbol.file, symbol.line))


def _named_by_typedefs(symbols: Sequence[Symbol]) -> list[Symbol]:
    """Give `typedef struct node_s { ... } node;` as one struct, named `node`."""
    names = {tag_behind(symbol): symbol.name for symbol in symbols if tag_behind(symbol)}
    return [
        replace(
            symbol,
            name=names.get(symbol.name, symbol.name) if symbol.layout else symbol.name,
            parent=symbol.parent and names.get(symbol.parent, symbol.parent),
        )
        for symbol in symbols
        if not tag_behind(symbol)
    ]


def _together(declared: str, defined: str) -> str:
    """Doxygen shows both comments, unless they are the same."""
    return declared if defined.split() == declared.split() else f"{declared}\n\n{defined}".strip()


def _definition_docs(catalog: Catalog, path: str) -> Iterator[tuple[SymbolId, str]]:
    comments = catalog.outlines.comments(path)
    source = comments.source
    for statement in source.statements:
        start = source.first_word(statement)
        if not any(comment.is_doc_style for comment in comments.between(statement.start, start)):
            continue
        if defined := _DEFINED.search(source.active[start : statement.end].partition("{")[0]):
            functions = [s for s in catalog.ending_in(defined["name"]) if s.params is not None]
            for symbol in best_fitting(functions, defined["parameters"])[:1]:
                yield symbol.id, comments.attached(statement.start, start, statement.end, statement.end).doc


def _other_macros(catalog: Catalog, headers: Sequence[str]) -> Iterator[Symbol]:
    """These are the macros that only decorate declarations, or whose names start with an underscore."""
    seen = {symbol.name for symbol in catalog.symbols if symbol.kind == "macro"}
    for path in headers:
        if seen.issuperset(
            re.findall(r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)", catalog.outlines.files.text(path))
        ):
            continue
        comments = catalog.outlines.comments(path)
        source = comments.source
        for directive in source.directives:
            name = re.split(r"\W", directive.rest, maxsplit=1)[0]
            if directive.name == "define" and name not in seen and name not in source.guards:
                seen.add(name)
                doc = comments.attached_to_macro(directive).doc
                yield Symbol(
                    name, "macro", f"#define {directive.rest}", path, source.line_at(directive.start), doc=doc
                )
