"""This module tells the changes that release notes must have from those that they may do without."""

import re
from functools import cached_property

from apidoc.changes.names import without_prefix, words
from apidoc.model.changes import Change
from apidoc.model.symbols import LINKED_KINDS, Symbol
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.words import has
from apidoc.release.release import Release
from apidoc.syntax.tokens import IDENTIFIER

_LITERAL_CONSTANT = re.compile(r"#define \w+ (?:[-+~()<|\s]|\d[\w.]*+)++")
_ALTERS_A_VALUE = ("value", "initializer")
_ALTERS_A_FIELD = ("field", "field-removed", "field-renamed")


class Importance:
    """This weighs a release's changes by what the headers and the earlier notes say of their symbols."""

    def __init__(self, release: Release, notes: ReleaseNotes) -> None:
        self._release, self._notes = release, notes

    def is_minor(self, change: Change) -> bool:
        """Say whether leaving it out harms no user, and hides no feature."""
        symbol = change.old or change.symbol
        if change.experimental or _is_internal(symbol) or self._is_undocumented_helper(symbol):
            return True
        if change.kind == "macro" and has("configuration_name", " ".join(words(change.name))):
            return True
        if change.language != "c":
            return not change.breaking
        if change.change == "added":
            return change.kind not in LINKED_KINDS or symbol.deprecated
        if change.change == "changed":
            return not change.breaking or _moves_a_limit(change) or _touches_only_spare_fields(change)
        return False

    def _is_undocumented_helper(self, symbol: Symbol) -> bool:
        if symbol.doc or symbol.language != "c":
            return False
        if symbol.kind == "macro":
            is_helper = not (_LITERAL_CONSTANT.fullmatch(symbol.declaration) and self._has_prefix(symbol))
        elif symbol.kind == "function":
            is_stray = self._most_have_prefix and not self._has_prefix(symbol)
            is_helper = is_stray or (symbol.inline and not self._is_header_only)
        else:
            is_helper = symbol.kind == "struct" and symbol.layout is None  # it was only announced
        return is_helper and symbol.name not in self._named_before

    def _has_prefix(self, symbol: Symbol) -> bool:
        return without_prefix(symbol.name, self._release.vocabulary.prefixes) != symbol.name

    @cached_property
    def _most_have_prefix(self) -> bool:
        functions = self._release.new.functions
        return sum(map(self._has_prefix, functions)) > 0.9 * len(functions)

    @cached_property
    def _is_header_only(self) -> bool:
        functions = self._release.new.functions
        return sum(not function.inline for function in functions) * 10 < len(functions)

    @cached_property
    def _named_before(self) -> set[str]:
        parts = (file.outline.lines[s.heading.end : s.end] for file, s in self._notes.earlier_sections())
        return {name for lines in parts for line in lines for name in IDENTIFIER.findall(line)}


def _moves_a_limit(change: Change) -> bool:
    is_value = change.kind in ("macro", "enumerator") or all(
        d.what in _ALTERS_A_VALUE for d in change.details
    )
    return is_value and (
        isinstance(change.symbol.value, str) or has("limit_name", " ".join(words(change.name)))
    )


def _touches_only_spare_fields(change: Change) -> bool:
    """Say whether a struct only used up, or altered, the fields that it kept for later or for itself."""
    kinds = {detail.what for detail in change.details}
    lost = [
        d.old if d.what == "field-renamed" else d.name for d in change.details if d.what in _ALTERS_A_FIELD
    ]
    is_spare = [has("spare_field", name.rpartition(".")[2]) for name in lost]
    return bool(lost) and all(is_spare) and not ("field-added" in kinds and "size" in kinds)


def _is_internal(symbol: Symbol) -> bool:
    is_reserved = symbol.name.startswith("_") and symbol.kind not in ("struct", "union", "enum")
    is_marked = is_reserved or "__" in symbol.name or has("internal_name", " ".join(words(symbol.name)))
    return is_marked or has("internal_comment", symbol.doc[:300])
