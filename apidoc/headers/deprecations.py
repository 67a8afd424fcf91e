"""Gives a deprecated symbol its replacement, and decides whether that is a mere rename."""

from itertools import pairwise

from msgspec.structs import replace

from apidoc.comments import parse_doc
from apidoc.headers.advice import only_names
from apidoc.model.symbols import Symbol, unqualified
from apidoc.syntax.tokens import tokens_of


def with_replacement(symbol: Symbol, replacement: str | None, attribute: str | None) -> Symbol:
    """Return the symbol with its replacement, which is a rename if the deprecation says nothing else."""
    is_rename = replacement and _is_whole_advice(symbol, replacement, attribute)
    return replace(symbol, replacement=replacement, renamed_to=replacement if is_rename else None)


def _is_whole_advice(symbol: Symbol, replacement: str, attribute: str | None) -> bool:
    texts = filter(None, (symbol.advice, parse_doc(symbol.doc).deprecation))
    # A macro may take the name as code: `K_DEPRECATED_FOR(k_new)`, but not `K_DEPRECATED_FOR(k_new(x) * 2)`.
    code = pairwise(tokens_of(attribute or ""))
    return all(only_names(text, symbol.name, replacement) for text in texts) and all(
        after in (")", ",") for word, after in code if word == unqualified(replacement)
    )
