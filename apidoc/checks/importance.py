"""This module tells the changes that release notes must have from those that they may do without."""

import re

from apidoc.changes.fields import only_appends_fields
from apidoc.changes.names import words
from apidoc.checks.audience import Audience
from apidoc.model.changes import BINARY, Change, Detail
from apidoc.model.symbols import LINKED_KINDS, Symbol
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.words import has
from apidoc.release.release import Release

_QUALIFIERS = ("const", "volatile", "signed", "unsigned")
_BUILT_IN = {"int8_t": "char", "int16_t": "short", "int32_t": "int"}
_ALTERS_A_TYPE = ("returns", "parameter", "field", "same-spelling")
_ALTERS_A_VALUE = ("value", "initializer")
_ALTERS_A_FIELD = ("field", "field-removed", "field-renamed")


class Importance:
    """This weighs a release's changes by whom their symbols are for, and by what they do to callers."""

    def __init__(self, release: Release, notes: ReleaseNotes) -> None:
        self._audience = Audience(release, notes)

    def is_minor(self, change: Change) -> bool:
        """Say whether leaving it out harms no user, and hides no feature."""
        if change.experimental or not self._audience.has_users(change):
            return True
        if change.language != "c":
            return not change.breaking or change.breaks == BINARY
        if change.change == "added":
            is_constant = change.kind == "variable" and change.symbol.inline
            return change.kind not in LINKED_KINDS or is_constant or change.symbol.deprecated
        if change.change == "changed":
            return not change.breaking or self._is_harmless(change)
        return change.change == "removed" and change.kind == "macro" and _is_a_limit(change.symbol)

    def _is_harmless(self, change: Change) -> bool:
        if change.old and (change.old.kind, change.symbol.kind) == ("function", "macro"):
            return True  # callers compile as before, and the old symbol is often kept under a version
        is_inline = change.kind == "function" and change.symbol.inline
        if change.breaks == BINARY and (is_inline or self._grows_at_its_end(change)):
            return True
        return _moves_a_limit(change) or _touches_only_spare_fields(change) or _leaves_calls_working(change)

    def _grows_at_its_end(self, change: Change) -> bool:
        """Say whether a struct that the library allocates for its callers only has new fields at its end."""
        return only_appends_fields(change) and self._audience.is_allocated(change.symbol)


def _is_a_limit(symbol: Symbol) -> bool:
    return has("limit_name", " ".join(words(symbol.name)))


def _moves_a_limit(change: Change) -> bool:
    is_value = change.kind in ("macro", "enumerator") or all(
        d.what in _ALTERS_A_VALUE for d in change.details
    )
    is_mask = bool(re.search(r"[A-Za-z]\w* ?\| ?[A-Za-z]", change.symbol.declaration)) or _gains_a_bit(change)
    return is_value and (
        is_mask or isinstance(change.symbol.value, str | float) or _is_a_limit(change.symbol)
    )


def _gains_a_bit(change: Change) -> bool:
    """Say whether a value in hexadecimal kept its bits, and gained a higher one."""
    old, new = change.old and change.old.value, change.symbol.value
    if not (isinstance(old, int) and isinstance(new, int) and "0x" in change.symbol.declaration.lower()):
        return False
    return old > 0 and new & old == old and new.bit_length() > old.bit_length()


def _leaves_calls_working(change: Change) -> bool:
    """Say whether a C compiler at most warns: of a qualifier, a sign, or a result that was `void`."""

    def is_mild(detail: Detail) -> bool:
        if detail.what not in _ALTERS_A_TYPE:
            return False
        return (detail.what, detail.old) == ("returns", "void") or _bare_type(detail.old) == _bare_type(
            detail.new
        )

    return all(is_mild(detail) for detail in change.details if detail.breaking)


def _bare_type(spelling: str) -> list[str]:
    """Return a type's words and stars, without qualifiers and sign."""
    with_int = re.sub(r"\bunsigned\b(?! (?:int|char|short|long)\b)", "int", spelling)
    signed = re.findall(r"\w+|\S", re.sub(r"(?<![a-z])u(?=int\d)", "", with_int))
    return [_BUILT_IN.get(word, word) for word in signed if word not in _QUALIFIERS]


def _touches_only_spare_fields(change: Change) -> bool:
    """Say whether a struct only used up, or altered, the fields that it kept for later or for itself."""
    kinds = {detail.what for detail in change.details}
    lost = [
        d.old if d.what == "field-renamed" else d.name for d in change.details if d.what in _ALTERS_A_FIELD
    ]
    is_spare = [has("spare_field", name.rpartition(".")[2]) for name in lost]
    return bool(lost) and all(is_spare) and not ("field-added" in kinds and "size" in kinds)
