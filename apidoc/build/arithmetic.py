"""This module evaluates the integer expressions of CMake's `math`, the shell's `expr` and C's `#if`."""

import ast
import operator
import re
import warnings
from collections.abc import Callable
from typing import Any

_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.Mod: operator.mod,
    ast.LShift: lambda value, bits: value << min(bits, 64),
    ast.RShift: operator.rshift,
    ast.BitOr: operator.or_,
    ast.BitAnd: operator.and_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_SPELLINGS = {"&&": " and ", "||": " or ", "!": " not "}
_LONGEST = 400


def evaluate(expression: str) -> int | None:
    """Give the value, or None where the text is not an expression of whole numbers."""
    if len(expression) > _LONGEST:
        return None
    python = re.sub(r"&&|\|\||!(?!=)", lambda found: _SPELLINGS[found[0]], expression)
    python = re.sub(r"\b0+(?=\d)|(?<=\d)[uUlL]+\b", "", python)
    try:
        with warnings.catch_warnings(action="ignore"):
            return _value(ast.parse(" ".join(python.split()), mode="eval").body)
    except (SyntaxError, ValueError, KeyError, ArithmeticError, RecursionError, MemoryError):
        return None


def _value(node: ast.expr) -> int:
    match node:
        case ast.Constant(int(number)):
            return number
        case ast.BoolOp(joint, operands):
            return (all if isinstance(joint, ast.And) else any)(map(_value, operands))
        case ast.UnaryOp(sign, operand):
            return int(_OPERATORS[type(sign)](_value(operand)))
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            return int(_OPERATORS[type(sign)](_value(left), _value(right)))
    raise ValueError(node)
