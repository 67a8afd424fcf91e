"""Writes the envelope that every command's JSON has: the schema, the fields and the diagnostics."""

import json
from collections.abc import Iterable, Iterator, Sequence

import msgspec

from apidoc.model.symbols import Diagnostic

SCHEMA = 1


def document(diagnostics: Iterable[Diagnostic], **fields: object) -> str:
    return _formatted({"schema": SCHEMA, **fields, "diagnostics": list(diagnostics)}) + "\n"


def with_items(text: str, field: str, items: Sequence[object]) -> Iterator[str]:
    """Yield a document in pieces, with its empty `field` filled, so that a long one is never held whole."""
    head, opening, tail = text.partition(f'\n  "{field}": [')
    yield head + opening
    for position, item in enumerate(items):
        yield (",\n" if position else "\n") + "    " + _formatted(item).replace("\n", "\n    ")
    yield "\n  " + tail if items else tail


def _formatted(value: object) -> str:
    try:
        content = msgspec.json.encode(value)
    except UnicodeEncodeError:  # a file's name that is not UTF-8
        content = json.dumps(msgspec.to_builtins(value), ensure_ascii=False).encode(errors="replace")
    # An escape that JSON readers undo, and that keeps a CI runner from taking text for a command.
    return msgspec.json.format(content, indent=2).decode().replace("##[", "#\\u0023[")
