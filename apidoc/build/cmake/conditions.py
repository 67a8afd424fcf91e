"""Finds in which builds the condition of a CMake `if` holds."""

import operator
import re
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from apidoc.build.cmake.patterns import matches
from apidoc.build.cmake.syntax import Argument
from apidoc.build.cmake.variables import as_list
from apidoc.build.model import UNKNOWN, When

if TYPE_CHECKING:
    from apidoc.build.cmake.state import CMakeState

_TRUE = re.compile(r"on|yes|true|y|-?0*[1-9][\d.]*", re.IGNORECASE)
_FALSE = re.compile(r"|0|off|no|false|n|ignore|(?:.*-)?notfound", re.IGNORECASE)
_UNARY = (
    "DEFINED",
    "EXISTS",
    "COMMAND",
    "TARGET",
    "POLICY",
    "TEST",
    "IS_DIRECTORY",
    "IS_ABSOLUTE",
    "IS_SYMLINK",
)
_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "EQUAL": operator.eq,
    "LESS": operator.lt,
    "LESS_EQUAL": operator.le,
    "GREATER": operator.gt,
    "GREATER_EQUAL": operator.ge,
}
_BINARY = {"MATCHES", "IN_LIST", "IS_NEWER_THAN", "PATH_EQUAL"} | {
    kind + order for kind in ("", "STR", "VERSION_") for order in _ORDERS
}


class _Word(NamedTuple):
    """An argument of a condition, after its variable references were replaced."""

    text: str
    is_quoted: bool
    is_adjustable: bool


def is_true(value: str | None) -> bool:
    """Tell whether CMake takes a variable with this value for true."""
    return value is not None and not _FALSE.fullmatch(value)


class Condition:
    """Evaluates the arguments of one `if`, `elseif` or `while`."""

    def __init__(self, state: "CMakeState", arguments: list[Argument]) -> None:
        self._state = state
        self._variables = variables = state.variables
        self._is_uncertain = False
        self._words: deque[_Word] = deque()
        for argument in arguments:
            variables.is_adjustable = False
            is_quoted = argument.kind in ("quoted", "bracket")
            # A reference that gives nothing keeps its place, as the option that it names could fill it.
            texts = variables.expand([argument]) or [""]
            self._words += (_Word(text, is_quoted, variables.is_adjustable) for text in texts)

    def evaluate(self) -> When:
        """Return in which builds the condition holds. AND and OR bind equally, from the left."""
        when = self._negation()
        while joint := self._take("AND", "OR"):
            when = (min if joint == "AND" else max)(when, self._negation())
        return when

    def _take(self, *keywords: str) -> str | None:
        if self._words and not self._words[0].is_quoted and self._words[0].text in keywords:
            return self._words.popleft().text
        return None

    def _next(self) -> _Word:
        word = self._words.popleft() if self._words else _Word("", True, True)
        self._variables.is_adjustable |= word.is_adjustable
        self._is_uncertain |= UNKNOWN in word.text
        return word

    def _negation(self) -> When:
        is_negated = False
        while self._take("NOT"):
            is_negated = not is_negated
        if self._take("("):
            with self._state.files.nested():
                when = self.evaluate()
            self._take(")")
        else:
            self._variables.is_adjustable = False
            self._is_uncertain = False
            holds = self._test()
            when = When.UNCERTAIN if self._is_uncertain else When.of(holds, self._variables.is_adjustable)
        return when.negated if is_negated else when

    def _test(self) -> bool:
        if test := self._take(*_UNARY):
            return self._unary(test, self._next().text)
        left = self._next()
        if self._words and self._words[0].text in _BINARY:
            try:
                return self._binary(self._value(left), self._next().text, self._next())
            except ValueError:
                return False
        if _TRUE.fullmatch(left.text):
            return True
        if left.is_quoted or _FALSE.fullmatch(left.text):
            return False
        return is_true(self._read(left.text))

    def _read(self, name: str) -> str | None:
        value = self._variables.get(name)
        self._is_uncertain |= value == UNKNOWN
        return value

    def _value(self, word: _Word, is_usually_literal: bool = False) -> str:
        """Return the value of the variable that an unquoted word names, or else the word."""
        if word.is_quoted:
            return word.text
        was_adjustable = self._variables.is_adjustable
        value = self._read(word.text)
        if value is None and is_usually_literal:
            self._variables.is_adjustable = was_adjustable
        return word.text if value is None else value

    def _unary(self, test: str, text: str) -> bool:
        state = self._state
        if test == "DEFINED":
            return self._variables.get(text) is not None
        if test == "IS_ABSOLUTE":
            return text.startswith("/")
        if test in ("EXISTS", "IS_DIRECTORY"):
            path = state.source_path(text)
            if text and (state.files.is_folder(path) or (test == "EXISTS" and state.files.exists(path))):
                return True
            self._variables.is_adjustable = True  # the build or the machine may have it
            return False
        self._variables.is_adjustable = True
        if test == "TARGET":
            return text in state.targets
        return test == "POLICY" or (test == "COMMAND" and text.lower() in state.definitions)

    def _binary(self, left: str, test: str, word: _Word) -> bool:
        if test == "MATCHES":
            found = matches(self._state.files, word.text, left)
            self._state.set_groups(found[0] if found else None)
            return bool(found)
        if test == "IN_LIST":
            return left in as_list(self._variables.get(word.text))
        right = self._value(word, is_usually_literal=True)
        if test.startswith("STR"):
            return _ORDERS[test.removeprefix("STR")](left, right)
        if test.startswith("VERSION_"):
            return _ORDERS[test.removeprefix("VERSION_")](_version(left), _version(right))
        return _ORDERS[test](float(left), float(right)) if test in _ORDERS else left == right


def _version(text: str) -> list[int]:
    return [*map(int, re.findall(r"\d+", text)), 0, 0, 0, 0][:4]
