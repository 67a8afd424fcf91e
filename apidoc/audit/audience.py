"""Decides how much a change concerns the users of a library, by what its headers say of it.

An API counts as C if it has 20 or more linked C functions, and they are at least 70% of its functions.
"""

import re

from apidoc.changes.names import words
from apidoc.model.changes import BINARY, Change
from apidoc.model.symbols import LINKED_KINDS, Api
from apidoc.notes.words import has

_FEWEST_C_FUNCTIONS = 20
_LITERAL_CONSTANT = re.compile(r"#define \w+ (?>[-+~()<|\s]|\d[\w.]*+)++")


def is_compatible(change: Change) -> bool:
    """Say whether it is neither a new function, a deprecation nor a certain break."""
    if change.change == "added":
        is_constant = change.kind == "variable" and change.symbol.inline
        return change.kind not in (*LINKED_KINDS, "method") or is_constant
    return change.change == "changed" and not change.breaking


def is_marked_internal(change: Change) -> bool:
    """Say whether it is experimental, hidden, or called internal by its name or its comment."""
    symbol = change.old or change.symbol
    is_reserved = symbol.name.startswith("_") and symbol.kind not in ("struct", "union", "enum")
    if change.experimental or symbol.is_local or is_reserved or "__" in symbol.name:
        return True
    return has("internal_name", " ".join(words(symbol.name))) or has("internal_comment", symbol.doc[:300])


def is_a_linked_c_api(api: Api) -> bool:
    linked = sum(function.language == "c" and not function.inline for function in api.functions)
    return linked >= max(_FEWEST_C_FUNCTIONS, 0.7 * len(api.functions))


def is_a_convenience(change: Change, beside_linked_api: bool) -> bool:
    """Say whether it is a macro with no comment that is no plain number, or inline or C++ beside a C API."""
    symbol = change.old or change.symbol
    if symbol.kind == "macro":
        return not (symbol.doc or _LITERAL_CONSTANT.fullmatch(symbol.declaration))
    is_helper = symbol.inline and (change.change == "added" or not symbol.doc)
    return beside_linked_api and (symbol.language != "c" or is_helper)


def is_a_detail(change: Change) -> bool:
    """Say whether it is C++ that breaks no source, or inline code with no comment."""
    symbol = change.old or change.symbol
    if symbol.language != "c":
        return not change.breaking or change.breaks == BINARY
    return symbol.inline and not symbol.doc
