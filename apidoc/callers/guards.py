"""This module decides a caller's `#if`s, as far as they test the library's own macros.

A caller that supports several releases keeps its old calls behind a test of the version. Those do not break.
"""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from apidoc.model.symbols import Api
from apidoc.syntax.errors import UnreadableSource
from apidoc.syntax.expansion import expand_text
from apidoc.syntax.macros import parse_macro

_OPERATORS: list[dict[str, Callable[[int, int], int]]] = [
    {"||": lambda a, b: bool(a or b)},
    {"&&": lambda a, b: bool(a and b)},
    {"|": operator.or_},
    {"&": operator.and_},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    {"<<": lambda a, b: a << min(b, 64), ">>": operator.rshift},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": operator.floordiv, "%": operator.mod},
]
"""These are C's binary operators, the loosest first."""
_LONGEST_CONDITION = 500
_DEFINED = re.compile(r"\bdefined (?:\( (\w+) \)|(\w+))")


class LibraryMacros:
    """These are the library's macros, as the release to upgrade to defines them."""

    def __init__(self, old: Api, new: Api) -> None:
        self.names = {
            s.name for api in (old, new) for s in (*api.included, *api.symbols) if s.kind == "macro"
        }
        self._definitions = {}
        for symbol in (*new.included, *new.symbols):
            if symbol.kind == "macro":
                known = f"{symbol.name} {symbol.value}" if isinstance(symbol.value, int) else None
                if macro := parse_macro(known or symbol.declaration.removeprefix("#define ")):
                    self._definitions[symbol.name] = macro

    def decide(self, condition: Sequence[str]) -> tuple[bool | None, bool]:
        """Say whether a condition holds, or None; and whether the library's part in it is understood."""
        text = _DEFINED.sub(lambda test: self._is_defined(test[1] or test[2]), " ".join(condition))
        try:
            words = expand_text(text, self._definitions)
            gone = self.names - self._definitions.keys()
            value = _value(["0" if word in gone else word for word in words])
        except (UnreadableSource, ArithmeticError, ValueError, IndexError, RecursionError):
            return None, self.names.isdisjoint(condition)
        unknown = {word for word in words if word.isidentifier()} - set(text.split())
        return (None if value is None else bool(value)), not unknown

    def _is_defined(self, name: str) -> str:
        return str(int(name in self._definitions)) if name in self.names else name


@dataclass
class _Branch:
    """This is the current branch of one open `#if`."""

    is_dead: bool = False
    is_taken: bool = False
    """This branch or an earlier one surely counts, so no later one does."""
    is_understood: bool = True
    tested: str = ""


class Guards:
    """These are the `#if`s that are open at a place in a file."""

    def __init__(self, macros: LibraryMacros) -> None:
        self._macros = macros
        self._open: list[_Branch] = []

    @property
    def is_dead(self) -> bool:
        return any(branch.is_dead for branch in self._open)

    def may_exclude(self, name: str) -> bool:
        """Say whether a test of the library could not be decided, or is one such as `HAVE_K_RUN`."""
        return any(not branch.is_understood or name.upper() in branch.tested for branch in self._open)

    def follow(self, directive: str, rest: list[str]) -> None:
        """Take note of a directive, which need not be a conditional one."""
        if directive in ("if", "ifdef", "ifndef"):
            self._open.append(_Branch())
        elif directive == "endif":
            del self._open[-1:]
            return
        elif not (self._open and directive in ("elif", "elifdef", "elifndef", "else")):
            return
        branch = self._open[-1]
        holds, is_understood = self._macros.decide(_as_expression(directive, rest))
        branch.is_dead = branch.is_taken or holds is False
        branch.is_taken |= holds is True
        branch.is_understood &= is_understood
        branch.tested += " ".join(rest).upper()


def _as_expression(directive: str, rest: list[str]) -> list[str]:
    if directive.endswith("ndef"):
        return ["!", "defined", *rest[:1]]
    if directive.endswith("def"):
        return ["defined", *rest[:1]]
    return ["1"] if directive == "else" else rest


def _value(words: list[str]) -> int | None:
    """Evaluate an expression. It is None where it depends on a macro that is not the library's."""
    if len(words) > _LONGEST_CONDITION:
        raise ValueError("too long")
    pending = words[::-1]
    value = _binary(pending, 0)
    if pending:
        raise ValueError(pending[-1])
    return value


def _binary(pending: list[str], level: int) -> int | None:
    if level == len(_OPERATORS):
        return _operand(pending)
    left = _binary(pending, level + 1)
    while pending and pending[-1] in _OPERATORS[level]:
        sign = pending.pop()
        right = _binary(pending, level + 1)
        if left is not None and right is not None:
            left = _OPERATORS[level][sign](left, right)
        elif sign == "&&" and 0 in (left, right):
            left = 0
        else:
            left = 1 if sign == "||" and (left or right) else None
    return left


def _operand(pending: list[str]) -> int | None:
    word = pending.pop()
    if word in ("!", "-"):
        value = _operand(pending)
        return None if value is None else int(not value) if word == "!" else -value
    if word == "(":
        value = _binary(pending, 0)
        pending.pop()
        return value
    if word.isidentifier():
        return None
    digits = word.rstrip("uUlL")
    return int(digits, 8 if re.fullmatch("0[0-7]+", digits) else 0)
