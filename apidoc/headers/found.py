"""This module holds a symbol as one declaration gives it, before its redeclarations are merged."""

from typing import NamedTuple

from msgspec.structs import replace

from apidoc.comments import parse_doc
from apidoc.headers.attachment import Attached
from apidoc.headers.marks import is_in_experimental_region
from apidoc.headers.source import Source
from apidoc.model.symbols import Symbol
from apidoc.syntax.tokens import tokens_of


class Found(NamedTuple):
    """This is one declaration of a symbol, with what merging and sorting need to know of it."""

    symbol: Symbol
    offset: int
    family: int | None = None
    attribute: str | None = None
    """The tokens of the attribute or macro that deprecates it in the code."""


def documented(
    symbol: Symbol, source: Source, offset: int, attached: Attached, attribute: str | None
) -> Found:
    """Add the symbol's place, and what its comment says."""
    experimental = symbol.experimental or is_in_experimental_region(source, offset)
    symbol = replace(
        symbol, file=source.path, line=source.line_at(offset), group=attached.group, experimental=experimental
    )
    return with_doc(Found(symbol, offset, attached.family, attribute), attached.doc)


def with_doc(found: Found, doc: str) -> Found:
    """Give a declaration this comment, with all that follows from it."""
    comment = parse_doc(doc)
    message = "".join(token[1:-1] for token in tokens_of(found.attribute or "") if token.startswith('"'))
    symbol = replace(
        found.symbol,
        doc=doc,
        experimental=found.symbol.experimental or comment.is_experimental,
        brief=comment.brief(found.symbol.name),
        deprecated=found.attribute is not None or comment.deprecation is not None,
        advice=message.replace('\\"', '"').replace("\\n", " ").strip() or comment.deprecation or "",
    )
    return found._replace(symbol=symbol)
