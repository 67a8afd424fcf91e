"""This module holds a symbol as one declaration gives it, before its redeclarations are merged."""

from typing import NamedTuple

from msgspec.structs import replace

from apidoc.headers.attachment import Attached
from apidoc.headers.comments import brief_of, deprecation_of
from apidoc.headers.source import Source
from apidoc.model.symbols import Symbol


class Found(NamedTuple):
    """This is one declaration of a symbol, with what merging and sorting need to know of it."""

    symbol: Symbol
    offset: int
    family: int | None = None
    advice: str = ""
    """What its deprecation says."""


def documented(
    symbol: Symbol, source: Source, offset: int, attached: Attached, attribute: str | None
) -> Found:
    """Add the place and what the comment says. `attribute` is the text of a deprecation in the code."""
    in_comment = deprecation_of(attached.doc)
    symbol = replace(
        symbol,
        file=source.path,
        line=source.line_at(offset),
        group=attached.group,
        doc=attached.doc,
        brief=brief_of(attached.doc, symbol.name),
        deprecated=attribute is not None or in_comment is not None,
    )
    return Found(symbol, offset, attached.family, f"{attribute or ''} {in_comment or ''}")
