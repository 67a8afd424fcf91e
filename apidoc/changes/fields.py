"""This module names the fields that a change is about."""

import re

from apidoc.model.changes import Change

_DECLARED_NAME = re.compile(r"(\w+)(?:\)\(.*|\[.*| ?[:=].*)?\Z")
"""This finds the name in `int count`, `int (*notify)(int)`, `char label[8]` or `int bits : 2`."""


def field_names(change: Change) -> set[str]:
    """Return the names of the fields that a struct gained, lost or altered."""
    details = (detail for detail in change.details if detail.what.partition("-")[0] == "field")
    return {name for detail in details for name in _DECLARED_NAME.findall(detail.name or detail.new)[:1]}


def only_appends_fields(change: Change) -> bool:
    return bool(change.details) and all(detail.what in ("field-added", "size") for detail in change.details)
