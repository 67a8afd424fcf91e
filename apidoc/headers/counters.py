"""This module tells an enum's closing counter, such as K_MODE_COUNT, from a member that sounds alike."""

import re
from collections.abc import Sequence

from apidoc.model.symbols import Symbol

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_COUNTING = frozenset({"count", "cnt", "num", "number", "nb", "total", "size", "max"})
_CLOSING = frozenset({"last", "lastentry", "end", "sentinel"})
_FILLERS = frozenset({"of", "type", "kind", "value", "val", "enum", "entry", "id", "code", "marker"})
# Beside these, MAX and COUNT are operations.
_AVERAGES = frozenset({"avg", "average", "mean"})
_ARITHMETIC = _AVERAGES | {"min", "sum", "add", "mul", "prod"}


def is_range_end(name: str, expression: str) -> bool:
    """`K_EVENT_LAST = K_EVENT_CLOSE` moves with its range, wherever in the enum it stands."""
    if not expression.isidentifier():
        return False
    rest = _words(name) - _words(expression)
    return len(rest) == 1 and rest <= _CLOSING | {"max"}


def closes_enum(name: str, value: int | None, expression: str, enum: str, earlier: Sequence[Symbol]) -> bool:
    """For the last enumerator. A counter names its enum and nothing more: K_ATTR_BLOCK_SIZE is a member."""
    words = _words(name)
    if not words & (_COUNTING | _CLOSING) or any(other.value == value is not None for other in earlier):
        return False
    if not words & _CLOSING and (not earlier or expression[:1].isdigit()):
        return False
    differences = [_words(other.name) - words for other in earlier]
    operations = _ARITHMETIC if "max" in words else _AVERAGES if "count" in words else frozenset()
    if differences == [{"first"}] or any(own and own <= operations for own in differences):
        return False
    names = [other.name.lower() for other, own in zip(earlier, differences, strict=True) if own != {"first"}]
    subjects = {re.sub("(?:ie|e)?s$", "", word) for word in words - _COUNTING - _CLOSING} - _FILLERS
    return all(word in enum.lower() or 2 * sum(word in n for n in names) >= len(names) for word in subjects)


def _words(name: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(name)}
