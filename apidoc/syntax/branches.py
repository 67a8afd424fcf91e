"""This module keeps track of the `#if`s that are open while a file is read."""

from typing import NamedTuple

from apidoc import limits
from apidoc.syntax.conditions import Condition, both, negated, term
from apidoc.syntax.errors import UnreadableSource

_ALWAYS, _NEVER = ("1", "!0"), ("0", "!1")


class _State(NamedTuple):
    """This is the condition on some text, and whether it can hold at all."""

    condition: Condition = ()
    live: bool = True

    def given(self, text: str) -> "_State":
        if text in _ALWAYS or text in _NEVER:
            return _State(self.condition, self.live and text in _ALWAYS)
        return _State(both(self.condition, (text,)), self.live)


class _If(NamedTuple):
    """This is an `#if` whose `#endif` is still to come."""

    around: _State
    otherwise: _State
    """This holds when none of its branches so far is taken."""


class Branches:
    """This follows a file's directives, and knows the condition on the text after the last one."""

    def __init__(self) -> None:
        self._open: list[_If] = []
        self._state = _State()

    @property
    def condition(self) -> Condition:
        return self._state.condition

    @property
    def live(self) -> bool:
        """This is false under `#if 0`."""
        return self._state.live

    def follow(self, directive: str, expression: str, line: int) -> None:
        """Other directives, and branches of no `#if`, change nothing."""
        if directive in ("if", "ifdef", "ifndef"):
            if len(self._open) == limits.NESTING:
                raise UnreadableSource(f"#if is nested past the limit of {limits.NESTING}", line)
            self._open.append(_If(self._state, self._state))
        elif not self._open or directive not in ("elif", "elifdef", "elifndef", "else", "endif"):
            return
        around, otherwise = self._open.pop()
        if directive == "endif":
            self._state = around
            return
        text = "1" if directive == "else" else term(expression)
        text = negated(text) if directive.endswith("ndef") else text
        self._state = otherwise.given(text)
        self._open.append(_If(around, otherwise.given(negated(text))))

    def ignore_innermost(self) -> None:
        """Take the `#if` just opened for an include guard, which is no condition."""
        self._state = self._open[-1].around
