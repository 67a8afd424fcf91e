"""Every command's JSON has this envelope."""

from collections.abc import Iterable

import msgspec

from apidoc.model.symbols import Diagnostic

SCHEMA = 1


def document(diagnostics: Iterable[Diagnostic], **fields: object) -> str:
    encoded = msgspec.json.encode({"schema": SCHEMA, **fields, "diagnostics": list(diagnostics)})
    # An escape that JSON readers undo, and that keeps a CI runner from taking text for a command.
    return msgspec.json.format(encoded, indent=2).decode().replace("##[", "#\\u0023[") + "\n"
