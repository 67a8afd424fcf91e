"""This module tells the symbols that are meant for users from those that only lie in a public header."""

import posixpath
import re
from collections import Counter
from functools import cached_property, lru_cache

from apidoc.changes.fields import field_names
from apidoc.changes.names import without_prefix, words
from apidoc.model.changes import Change
from apidoc.model.symbols import TYPE_KINDS, Symbol
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.words import has
from apidoc.release.release import Release
from apidoc.syntax.tokens import IDENTIFIER

_LITERAL_CONSTANT = re.compile(r"#define \w+ (?:[-+~()<|\s]|\d[\w.]*+)++")
_SIZEABLE = 20
"""With this many functions, what nearly all of them do is a habit of the project."""


class Audience:
    """This holds each symbol against the habits of the rest of its API, and against the earlier notes."""

    def __init__(self, release: Release, notes: ReleaseNotes) -> None:
        self._release, self._notes = release, notes
        self._functions = [function for function in release.old.functions if function.language == "c"]
        self._is_sizeable = len(self._functions) >= _SIZEABLE

    def has_users(self, change: Change) -> bool:
        symbol = change.old or change.symbol
        if _is_internal(symbol) or _is_for_subclasses(change) or self._only_changed_hands(change):
            return False
        if _is_named_internal(symbol.file) and not self._lies_in_internal_headers:
            return False
        if symbol.language != "c":  # beside a large C API, it is a convenience or the implementation
            return not (self._is_mostly_linked or (self._is_sizeable and not symbol.doc))
        if change.change == "added" and symbol.inline and self._is_mostly_linked:
            return False
        is_unlike_the_api = (
            self._is_helper(symbol)
            or self._is_bookkeeping(change)
            or (bool(change.breaking) and symbol.kind == "function" and self._lacks_the_usual_comment(symbol))
        )
        return not is_unlike_the_api or symbol.name in self._named_before

    def is_allocated(self, struct: Symbol) -> bool:
        """Say whether a function returns a pointer to it, so that callers need not know its size."""
        return not self._returned.isdisjoint(self._spellings(struct))

    def _only_changed_hands(self, change: Change) -> bool:
        """Say whether both releases have its header, and only one of them installs it."""
        release, header = self._release, change.symbol.file
        if change.change == "added" and release.span.old:
            return header not in release.old.headers and release.span.old.tree.exists(header)
        return change.change == "removed" and self._is_kept_private(header)

    def _is_kept_private(self, header: str) -> bool:
        return header not in self._files_of_the_api and self._release.span.new.tree.exists(header)

    def _is_helper(self, symbol: Symbol) -> bool:
        is_stray = self._most_have_prefix and not self._has_prefix(symbol)
        if is_stray and self._is_sizeable and not self._has_a_second_prefix(symbol):
            return True
        if symbol.doc and not (is_stray and symbol.inline):
            return False
        if symbol.kind == "macro":
            return not (_LITERAL_CONSTANT.fullmatch(symbol.declaration) and self._has_prefix(symbol))
        if symbol.kind == "function":
            return is_stray or (symbol.inline and not self._is_header_only)
        return symbol.kind == "struct" and symbol.layout is None  # it was only announced

    def _has_a_second_prefix(self, symbol: Symbol) -> bool:
        """Types and constants may go by another prefix than the functions do."""
        return symbol.kind != "function" and self._first_words[_first_word(symbol)] >= _SIZEABLE

    def _is_bookkeeping(self, change: Change) -> bool:
        """Say whether it is a type that callers do not handle, or fields that they were never told of."""
        if change.kind not in TYPE_KINDS or change.change == "added" or not self._is_sizeable:
            return False
        forms = [symbol for symbol in (change.old, change.new) if symbol]
        altered = field_names(change)
        fields = [field for form in forms if form.layout for field in form.layout.fields]
        is_explained = any(field.doc for field in fields if field.name in altered or not altered)
        if change.change == "removed":
            return not (is_explained or change.symbol.doc)
        if self._handled.isdisjoint(self._spellings(change.symbol)):
            return not (is_explained and change.change == "changed")
        return self.is_allocated(change.symbol) and bool(fields) and not is_explained

    def _spellings(self, type_: Symbol) -> set[str]:
        """Return its name, with those of the typedefs that stand for it or for a pointer to it."""
        return {type_.name, *self._typedefs.get(type_.name, ())}

    def _lacks_the_usual_comment(self, function: Symbol) -> bool:
        """Where nearly every function has a comment, one that never had any was not meant for users."""
        return not function.doc and self._documents_nearly_all

    def _has_prefix(self, symbol: Symbol) -> bool:
        return without_prefix(symbol.name, self._release.vocabulary.prefixes) != symbol.name

    @cached_property
    def _lies_in_internal_headers(self) -> bool:
        """Some libraries mean by `internal/` only that callers include these headers through another."""
        files = [function.file for function in self._functions]
        return sum(map(_is_named_internal, files)) * 3 > len(files)

    @cached_property
    def _first_words(self) -> Counter[str]:
        return Counter(map(_first_word, self._release.old.symbols))

    @cached_property
    def _files_of_the_api(self) -> set[str]:
        new = self._release.new
        return {*new.headers, *(symbol.file for symbol in new.symbols)}

    @cached_property
    def _typedefs(self) -> dict[str, list[str]]:
        typedefs: dict[str, list[str]] = {}
        for symbol in self._release.old.symbols:
            if symbol.kind == "typedef" and len(symbol.uses) == 1 and "(" not in symbol.declaration:
                typedefs.setdefault(symbol.uses[0], []).append(symbol.name)
        return typedefs

    @cached_property
    def _handled(self) -> set[str]:
        return {name for function in self._functions for name in function.uses}

    @cached_property
    def _returned(self) -> set[str]:
        results = (function.returns or "" for function in self._release.new.functions)
        return {name for result in results if "*" in result for name in IDENTIFIER.findall(result)}

    @cached_property
    def _is_mostly_linked(self) -> bool:
        """In such an API, what a header defines itself is a convenience."""
        linked = sum(not function.inline for function in self._functions)
        return linked >= max(_SIZEABLE, 0.7 * len(self._release.old.functions))

    @cached_property
    def _documents_nearly_all(self) -> bool:
        documented = sum(bool(function.doc) for function in self._functions)
        return documented >= max(_SIZEABLE, 0.8 * len(self._functions))

    @cached_property
    def _most_have_prefix(self) -> bool:
        names = {function.name: function for function in self._functions or self._release.new.functions}
        return sum(map(self._has_prefix, names.values())) > 0.75 * len(names)

    @cached_property
    def _is_header_only(self) -> bool:
        """Its inline functions are its API, and a comment does not tell them from its helpers."""
        functions = self._release.new.functions
        is_inline = sum(not function.inline for function in functions) * 10 < len(functions)
        return is_inline and sum(bool(function.doc) for function in functions) * 2 < len(functions)

    @cached_property
    def _named_before(self) -> set[str]:
        return set(IDENTIFIER.findall(self._notes.earlier_text))


def _first_word(symbol: Symbol) -> str:
    return "".join(words(symbol.name)[:1])


def _is_internal(symbol: Symbol) -> bool:
    name = " ".join(words(symbol.name))
    is_reserved = symbol.name.startswith("_") and symbol.kind not in ("struct", "union", "enum")
    if is_reserved or symbol.is_local or "__" in symbol.name or has("internal_name", name):
        return True
    file = posixpath.basename(symbol.file)
    if symbol.kind == "macro" and (
        has("configuration_name", name) or has("configuration_header", " ".join(words(file)))
    ):
        return True
    return has("internal_comment", symbol.doc[:300])


@lru_cache(maxsize=4096)
def _is_named_internal(header: str) -> bool:
    folder, file = posixpath.split(header)
    return has("internal_header", " ".join(words(f"{posixpath.basename(folder)} {file}")))


def _is_for_subclasses(change: Change) -> bool:
    return any(
        symbol.cpp and symbol.cpp.access == "protected" for symbol in (change.old, change.new) if symbol
    )
