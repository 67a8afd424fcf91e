"""Expands one file's macros, keeps every branch of its `#if`s, and follows no include.

The file is cut into runs of code and the definitions between them, each with its `#if` condition. The runs
are then expanded in order. Where several definitions of a macro may apply, the file is expanded again with
the next one, and each pass gives one reading.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

from apidoc import limits
from apidoc.graphs import reached_from
from apidoc.syntax.branches import CONDITIONAL, Branches
from apidoc.syntax.conditions import Condition, both, is_impossible, negated, term
from apidoc.syntax.errors import UnreadableSource
from apidoc.syntax.expansion import Expander
from apidoc.syntax.macros import Macro, parse_macro
from apidoc.syntax.tokens import CodeLine, DirectiveLine, Token, join, scan, tokens_of

# Macros that walk lists copy their tokens many times over.
TOKENS_PER_FILE = 5 * limits.MACRO_EXPANSION_TOKENS

Definitions = Mapping[str, tuple[Macro, ...]]
"""The definitions of each macro: several where the branches of an `#if` define it differently."""

_MOST_DEFINITIONS = 8
_ALWAYS, _NEVER = ("1", "!0"), ("0", "!1")


class _State(NamedTuple):
    """The condition on some text, and whether it can hold at all."""

    condition: Condition = ()
    live: bool = True

    def given(self, text: str) -> "_State":
        if text in _ALWAYS or text in _NEVER:
            return _State(self.condition, self.live and text in _ALWAYS)
        return _State(both(self.condition, (text,)), self.live)

    def split(self, test: DirectiveLine) -> tuple["_State", "_State"]:
        text = term(join(tokens_of(test.rest)))
        text = negated(text) if test.name.endswith("ndef") else text
        return self.given(text), self.given(negated(text))


@dataclass(frozen=True)
class _Undefine:
    """An `#undef`, with the condition that it stands under."""

    name: str
    condition: Condition


_Step = list[Token] | Macro | _Undefine


@dataclass
class Preprocessed:
    """One file with its macros expanded."""

    readings: list[list[Token]]
    """The file's tokens, once for each choice among the definitions of its macros."""
    macros: list[Macro]
    """The macros that the file defines."""
    expanded: set[str]


def definitions_in(text: str, known: Definitions) -> Definitions:
    """Return the known definitions with those of a header added."""
    definitions = dict(known)
    for step in _steps(text):
        if not isinstance(step, list):
            _apply(step, definitions)
    return definitions


def preprocess(
    text: str, known: Definitions, keep: Callable[[str], object] = lambda name: False
) -> Preprocessed:
    """Expand a file's macros and the `known` ones. Calls of those that `keep` accepts stay as they are."""
    steps = _steps(text)
    readings: list[list[Token]] = []
    definitions: dict[str, tuple[Macro, ...]] = {}
    macros = [step for step in steps if isinstance(step, Macro)]
    # Macros that walk a list copy each item's text many times, so a kept call's long wrappers go last.
    wrappers = macros_that_reach(macros, keep) if known else set()
    choices = 1

    def find(token: Token) -> Macro | None:
        nonlocal choices
        if keep(token.text):
            return None
        options = [macro for macro in definitions[token.text] if _may_apply(macro, token)]
        choices = max(choices, len(options))
        return options[min(len(readings), len(options) - 1)] if options else None

    expanded: set[str] = set()
    while len(readings) < choices:
        expander = Expander(definitions, find, TOKENS_PER_FILE)
        definitions.clear()
        definitions.update(known)
        tokens: list[Token] = []
        for step in steps:
            if isinstance(step, list):
                tokens += expander.expand(expander.expand(step, but=wrappers) if wrappers else step)
            else:
                _apply(step, definitions)
        readings.append(tokens)
        expanded |= expander.expanded
    return Preprocessed(readings, macros, expanded)


def macros_that_reach(macros: Iterable[Macro], wanted: Callable[[str], object]) -> set[str]:
    """Return the macros that hold a wanted name, or a macro that does."""
    users: dict[str, set[str]] = {}
    for macro in macros:
        for word in macro.words:
            users.setdefault(word, set()).add(macro.name)
    return {name for name in reached_from([*filter(wanted, users)], users) if not wanted(name)}


def _may_apply(macro: Macro, token: Token) -> bool:
    return not (macro.condition and is_impossible(both(token.condition, macro.condition)))


def _apply(step: Macro | _Undefine, definitions: dict[str, tuple[Macro, ...]]) -> None:
    # An earlier definition lives on where this step's condition may not hold.
    others = tuple(m for m in definitions.get(step.name, ()) if not set(step.condition) <= set(m.condition))
    definitions[step.name] = (*others, step)[-_MOST_DEFINITIONS:] if isinstance(step, Macro) else others


def _steps(text: str) -> list[_Step]:
    """Return the runs of code, and the definitions between them. Text under `#if 0` is left out."""
    branches = Branches(_State(), _State.split)
    code: list[Token] = []
    steps: list[_Step] = [code]
    previous = None
    size = 0
    for item in scan(text):
        (condition, live), line = branches.state, item.line
        if isinstance(item, CodeLine):
            if live:
                if (size := size + len(item.words)) > TOKENS_PER_FILE:
                    raise UnreadableSource(f"it is longer than the limit of {TOKENS_PER_FILE:,} tokens", line)
                code += map(Token, item.words, repeat(line), repeat(condition), item.spaced)
        elif item.name in CONDITIONAL:
            branches.follow(item.name, item)
            if len(branches.open) > limits.NESTING:
                raise UnreadableSource(f"#if is nested past the limit of {limits.NESTING}", line)
        elif _is_include_guard(previous, item):
            branches.state, _ = branches.open[-1]  # a guard is no condition
        elif live and item.name in ("define", "undef") and (macro := parse_macro(item.rest, line, condition)):
            code = []
            steps += [macro if item.name == "define" else _Undefine(macro.name, condition), code]
        previous = item
    return steps


def _is_include_guard(previous: CodeLine | DirectiveLine | None, directive: DirectiveLine) -> bool:
    follows_test = isinstance(previous, DirectiveLine) and previous.name == "ifndef" and previous.rest
    return directive.name == "define" and follows_test == directive.rest
