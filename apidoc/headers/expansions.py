"""Reduces a macro to its expansion, so that a respelling can be told from a new result.

The macro is expanded with placeholder arguments. Attributes and redundant brackets are dropped, adjacent
strings are joined and integers are written in decimal. The digest of those tokens is what is compared.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from apidoc.errors import ApidocError
from apidoc.headers.known_expansions import expand
from apidoc.headers.written import ARGUMENT, SPECIFIERS, sample_use, without_attributes
from apidoc.model.symbols import Expansion
from apidoc.syntax.macros import Macro

_EXTRA_ARGUMENTS = 4
"""A variadic macro is tried with up to this many arguments for its `...`."""
_INTEGER = re.compile(r"(0[xX][\da-fA-F]{1,32}|[1-9]\d{0,32})([uUlL]*)")
_GROUP = "(...)"
_STANDS_FOR = {"(": _GROUP, "[": _GROUP, "{": "{...}"}
_DEPTHS = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)
_BEFORE_A_WHOLE_EXPRESSION = frozenset({"(", "[", "{", ",", ";", "=", "return"})
_AFTER_A_WHOLE_EXPRESSION = frozenset({")", "]", "}", ",", ";"})
_POSTFIX = frozenset({_GROUP, ".", "->"})


def expansion_of(
    macro: Macro, macros: Mapping[str, Macro], only_decorates: bool, value_type: str
) -> Expansion:
    digests, is_loose, is_identity = [], False, True
    for count in _argument_counts(macro):
        use = sample_use(macro.name, count)
        tokens = without_attributes(_expanded(use, macro, macros))
        tokens = _normalised([token for token in tokens if not (only_decorates and token in SPECIFIERS)])
        digests.append((count, digest(tokens)))
        is_loose |= _has_operator(_top_level(tokens))
        is_identity &= "".join(tokens) == use.replace(" ", "")
    return Expansion(tuple(digests), value_type, is_loose, is_identity)


def digest(tokens: Sequence[str]) -> str:
    return hashlib.blake2b(" ".join(tokens).encode(errors="replace"), digest_size=8).hexdigest()


def _argument_counts(macro: Macro) -> Sequence[int | None]:
    if macro.parameters is None:
        return [None]
    count = len(macro.parameters)
    return range(count - 1, count + _EXTRA_ARGUMENTS) if macro.is_variadic else [count]


def _expanded(use: str, macro: Macro, macros: Mapping[str, Macro]) -> list[str]:
    if macro.parameters is None and macros.keys().isdisjoint(macro.words):
        return list(macro.words)
    try:
        return expand(use, macros)
    except ApidocError:  # past the limits, its own text stands for it
        return list(macro.words)


def _normalised(tokens: Sequence[str]) -> list[str]:
    """Drop the brackets that change nothing, join adjacent strings, and write integers in decimal."""
    kept: list[str] = []
    openings: list[int] = []
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        if token == "(":
            openings.append(len(kept))
        elif token == ")" and openings:
            start = openings.pop()
            if _needs_no_brackets(kept, start, following):
                del kept[start]
                continue
        elif token[0] == '"' and kept and kept[-1][0] == '"':
            token = kept.pop()[:-1] + token[1:]
        elif token[0].isdigit() and (integer := _INTEGER.fullmatch(token)):
            token = f"{int(integer[1], 0)}{integer[2].lower()}"
        kept.append(token)
    return kept


def _needs_no_brackets(tokens: Sequence[str], opening: int, after: str) -> bool:
    """Say whether the bracket at `opening` can go. All the tokens after it are inside it."""
    before = tokens[opening - 1] if opening else ""
    is_whole = before in _BEFORE_A_WHOLE_EXPRESSION and after in _AFTER_A_WHOLE_EXPRESSION
    if not is_whole and (before in (")", "]") or (_is_operand(before) and before != "return")):
        return False  # it is a call
    top = _top_level(tokens[opening + 1 :])
    if not top or "," in top or top[0] == "{...}":
        return False
    if is_whole:
        return True
    # An argument may be any expression, so its brackets count.
    if not _is_operand(top[0]) or top[0].startswith(ARGUMENT):
        return False
    return all(token in _POSTFIX or previous in (".", "->") for previous, token in pairwise(top))


def _top_level(tokens: Sequence[str]) -> list[str]:
    """Put one token in the place of each pair of brackets."""
    top, depth = [], 0
    for token in tokens:
        if depth == 0:
            top.append(_STANDS_FOR.get(token, token))
        if token in _DEPTHS:
            depth += _DEPTHS[token]
    return top


def _has_operator(top: Sequence[str]) -> bool:
    """Say whether an operator next to the macro could take a part of it, as `*` does in `1 + 2 * 3`."""
    return any(
        _is_operand(previous) and not _is_operand(token) and token not in _POSTFIX
        for previous, token in pairwise(top)
    )


def _is_operand(token: str) -> bool:
    return token == _GROUP or token[-1:].isalnum() or token[-1:] in ("_", '"', "'")
