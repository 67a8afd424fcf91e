"""Tells whether a struct carries its own size, by which a library knows how much of it a caller has."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from apidoc.headers.words import WORDS, words_of
from apidoc.model.symbols import CType, Field, Symbol
from apidoc.model.types import resolved

_SIZEOF = r"sizeof ?\( ?(?:struct )?(\w+) ?\)"
_SET_TO_SIZE = re.compile(
    rf"""(?: (?:\.|->) (\w+) \ ?= | \{{ ((?:[^{{}}(),]*,)*) )    # a field by name, or by its place in braces
         \ ? (?:\([\w ]+\)\ ?)? {_SIZEOF.replace(" ", "[ ]")} \ ? (?=[,;}})]|\Z)""",
    re.VERBOSE,
)
_STATED_SIZE = re.compile(rf"(?<![*/+] )(?<![*/+]){_SIZEOF}(?! ?[*/+] ?\w)")
_LEADING = 3
"""Only a tag, a version or a link stands before the size, since every release must find it in one place."""


class OwnSizes:
    """Finds the structs with a size field, from the field's name, its comment or a macro that sets it."""

    def __init__(self, symbols: Iterable[Symbol], typedefs: Mapping[str, CType]) -> None:
        self._typedefs = typedefs
        self._set: dict[str, set[str | int]] = defaultdict(set)
        for symbol in symbols:
            if symbol.kind == "macro" and "sizeof" in symbol.declaration:
                for field, before, measured in _SET_TO_SIZE.findall(" ".join(symbol.declaration.split())):
                    self._set[measured].add(field or before.count(","))

    def is_carried_by(self, struct: Symbol, names: set[str]) -> bool:
        """Say whether a struct has a field for its own size. `names` are its tag and its typedefs."""
        is_set = {field for name in names for field in self._set.get(name, ())}
        return any(
            not is_set.isdisjoint((index, field.name))
            or WORDS.pattern("own_size_name").fullmatch(" ".join(words_of(field.name)))
            or any(_states_size(text, names) for text in _said_of(field, struct))
            for index, field in enumerate(struct.layout.fields[:_LEADING] if struct.layout else ())
            if self._is_integer(field)
        )

    def _is_integer(self, field: Field) -> bool:
        ctype = resolved(field.ctype, self._typedefs)
        return ctype.kind == "unknown" or (ctype.kind == "builtin" and bool(ctype.abi))  # as DWORD is


def _said_of(field: Field, struct: Symbol) -> Iterator[str]:
    """Yield a field's comment, and the sentences of its struct's comment that name it beside `sizeof`."""
    yield field.doc
    if "sizeof" in struct.doc:
        sentences = re.split(r"\.\s|\n\n", struct.doc)
        yield from (s for s in sentences if "sizeof" in s and field.name in re.findall(r"\w+", s))


def _states_size(comment: str, names: set[str]) -> bool:
    if "size" not in comment.lower():
        return False
    text = " ".join(comment.split())
    return not names.isdisjoint(_STATED_SIZE.findall(text)) or WORDS.has("own_size_comment", text)
