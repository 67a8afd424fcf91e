"""This module tells the changes that release notes must have from those that they may do without."""

import re
from functools import cached_property

from apidoc.changes.names import without_prefix, words
from apidoc.model.changes import BINARY, Change
from apidoc.model.symbols import LINKED_KINDS, Symbol
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.words import has
from apidoc.release.release import Release
from apidoc.syntax.tokens import IDENTIFIER

_LITERAL_CONSTANT = re.compile(r"#define \w+ (?:[-+~()<|\s]|\d[\w.]*+)++")
_SIZEABLE = 30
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
        if (
            change.breaking
            and change.kind in ("function", "method")
            and self._lacks_the_usual_comment(symbol)
        ):
            return True
        if change.language != "c":
            return not change.breaking
        if change.change == "added":
            if symbol.inline and self._is_mostly_linked:
                return True
            return change.kind not in LINKED_KINDS or symbol.deprecated or self._was_there(symbol.file)
        if change.change == "changed":
            is_harmless = (
                _moves_a_limit(change) or _touches_only_spare_fields(change) or _gains_a_result(change)
            )
            if change.old and (change.old.kind, change.symbol.kind) == ("function", "macro"):
                return True  # callers compile as before, and the old symbol is often kept under a version
            is_inline = change.kind == "function" and change.symbol.inline
            is_binary_only = change.breaks == BINARY and (is_inline or self._grows_at_its_end(change))
            return not change.breaking or is_harmless or is_binary_only
        return False

    def _is_undocumented_helper(self, symbol: Symbol) -> bool:
        is_stray = symbol.kind == "function" and self._most_have_prefix and not self._has_prefix(symbol)
        if symbol.language != "c" or (symbol.doc and not (is_stray and symbol.inline)):
            return False
        if symbol.kind == "macro":
            is_helper = not (_LITERAL_CONSTANT.fullmatch(symbol.declaration) and self._has_prefix(symbol))
        elif symbol.kind == "function":
            is_helper = is_stray or (symbol.inline and not self._is_header_only)
        else:
            is_helper = symbol.kind == "struct" and symbol.layout is None  # it was only announced
        return is_helper and symbol.name not in self._named_before

    def _lacks_the_usual_comment(self, function: Symbol) -> bool:
        """Where nearly every function has a comment, one that never had any was not meant for users."""
        return not function.doc and self._documents_nearly_all and function.name not in self._named_before

    @cached_property
    def _is_mostly_linked(self) -> bool:
        """In such an API, what a header defines itself is a convenience."""
        functions = self._release.old.functions
        return sum(not function.inline for function in functions) >= max(_SIZEABLE, 0.7 * len(functions))

    @cached_property
    def _documents_nearly_all(self) -> bool:
        functions = self._release.old.functions
        return sum(bool(function.doc) for function in functions) >= max(_SIZEABLE, 0.8 * len(functions))

    def _was_there(self, header: str) -> bool:
        """Say whether the previous release had this header too, and only did not install it."""
        old = self._release.span.old
        return (
            old is not None and header not in self._release.vocabulary.old_headers and old.tree.exists(header)
        )

    def _grows_at_its_end(self, change: Change) -> bool:
        """Say whether a struct that the library allocates for its callers only has new fields at its end."""
        if not {detail.what for detail in change.details} <= {"field-added", "size"}:
            return False
        return any(word in self._returned for word in (change.name, f"{change.name.removesuffix('_s')}_t"))

    @cached_property
    def _returned(self) -> set[str]:
        results = (function.returns or "" for function in self._release.new.functions)
        return {name for result in results if "*" in result for name in IDENTIFIER.findall(result)}

    def _has_prefix(self, symbol: Symbol) -> bool:
        return without_prefix(symbol.name, self._release.vocabulary.prefixes) != symbol.name

    @cached_property
    def _most_have_prefix(self) -> bool:
        functions = self._release.new.functions
        return sum(map(self._has_prefix, functions)) > 0.75 * len(functions)

    @cached_property
    def _is_header_only(self) -> bool:
        """Its inline functions are its API, and a comment does not tell them from its helpers."""
        functions = self._release.new.functions
        is_inline = sum(not function.inline for function in functions) * 10 < len(functions)
        return is_inline and sum(bool(function.doc) for function in functions) * 2 < len(functions)

    @cached_property
    def _named_before(self) -> set[str]:
        return set(IDENTIFIER.findall(self._notes.earlier_text))


def _moves_a_limit(change: Change) -> bool:
    is_value = change.kind in ("macro", "enumerator") or all(
        d.what in _ALTERS_A_VALUE for d in change.details
    )
    is_mask = bool(re.search(r"[A-Za-z]\w* ?\| ?[A-Za-z]", change.symbol.declaration))
    return is_value and (
        is_mask or isinstance(change.symbol.value, str) or has("limit_name", " ".join(words(change.name)))
    )


def _gains_a_result(change: Change) -> bool:
    return all(
        detail.what == "returns" and detail.old == "void" for detail in change.details if detail.breaking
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
