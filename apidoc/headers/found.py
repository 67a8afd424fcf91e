"""A symbol as one declaration gives it, before its redeclarations are merged."""

from msgspec import Struct
from msgspec.structs import replace

from apidoc.comments import parse_doc
from apidoc.headers.attachment import Attached
from apidoc.headers.marks import is_in_experimental_region
from apidoc.headers.source import Source
from apidoc.model.symbols import Symbol
from apidoc.syntax.tokens import tokens_of


class Found(Struct, frozen=True, gc=False):
    """One declaration of a symbol, with what is needed to merge and sort it."""

    symbol: Symbol
    offset: int
    shared: int | None = None
    attribute: str | None = None
    """The tokens of the attribute or macro that deprecates it in the code."""


def documented(
    symbol: Symbol, source: Source, offset: int, attached: Attached, attribute: str | None
) -> Found:
    """Add the symbol's place, and what its comment says."""
    symbol = replace(symbol, file=source.path, line=source.line_at(offset), group=attached.group)
    if is_in_experimental_region(source, offset):
        symbol = replace(symbol, experimental=True)
    if attached.doc or symbol.doc or attribute is not None or symbol.deprecated:
        symbol = with_doc(symbol, attached.doc, attribute)
    return Found(symbol, offset, attached.shared, attribute)


def with_doc(symbol: Symbol, doc: str, attribute: str | None) -> Symbol:
    """Return the symbol with this comment, and with the deprecation and experimental status that it gives."""
    comment = parse_doc(doc)
    return replace(
        symbol,
        doc=doc,
        experimental=symbol.experimental or comment.is_experimental,
        deprecated=attribute is not None or comment.deprecation is not None,
        advice=(attribute and _message(attribute)) or comment.deprecation or "",
    )


def _message(attribute: str) -> str:
    text = "".join(token[1:-1] for token in tokens_of(attribute) if token.startswith('"'))
    return text.replace('\\"', '"').replace("\\n", " ").strip()
