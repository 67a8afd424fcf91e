"""One C file with its macros expanded and every branch of its `#if`s kept. Includes are not followed."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from apidoc.coverage.c.branches import Branches
from apidoc.coverage.c.macros import TOKENS_PER_FILE, Expander, Macro, define
from apidoc.coverage.c.tokens import Directive, Token, join, scan
from apidoc.coverage.conditions import Condition, both, is_impossible
from apidoc.coverage.records import UnreadableSource

Definitions = Mapping[str, tuple[Macro, ...]]
"""Each macro's definitions: several, where the branches of an `#if` define it differently."""

_MOST_DEFINITIONS = 8


@dataclass(frozen=True)
class _Undefine:
    name: str
    condition: Condition


_Step = list[Token] | Macro | _Undefine


@dataclass
class Preprocessed:
    variants: list[list[Token]]
    """The file's tokens, once for each choice among the definitions of its macros."""
    macros: list[Macro]
    """Those that the file defines."""
    expanded: set[str]


def definitions_in(text: str, known: Definitions) -> Definitions:
    """The macros that a header adds to those already known."""
    definitions = dict(known)
    for step in _steps(text):
        if not isinstance(step, list):
            _apply(step, definitions)
    return definitions


def preprocess(
    text: str, known: Definitions, keep: Callable[[str], object] = lambda name: False
) -> Preprocessed:
    """`keep` tells the macros whose calls are to stay as they are."""
    steps = _steps(text)
    variants: list[list[Token]] = []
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
        return options[min(len(variants), len(options) - 1)] if options else None

    expanded: set[str] = set()
    while len(variants) < choices:
        expander = Expander(definitions, find)
        definitions.clear()
        definitions.update(known)
        tokens: list[Token] = []
        for step in steps:
            if isinstance(step, list):
                tokens += expander.expand(expander.expand(step, but=wrappers) if wrappers else step)
            else:
                _apply(step, definitions)
        variants.append(tokens)
        expanded |= expander.expanded
    return Preprocessed(variants, macros, expanded)


def macros_that_reach(macros: Iterable[Macro], wanted: Callable[[str], object]) -> set[str]:
    """The macros that hold a wanted name, or a macro that does."""
    users: dict[str, set[str]] = {}
    for macro in macros:
        for word in macro.body:
            users.setdefault(word, set()).add(macro.name)
    reached: set[str] = set()
    pending = [word for word in users if wanted(word)]
    while pending:
        found = users.get(pending.pop(), set()) - reached
        reached |= found
        pending += found
    return {name for name in reached if not wanted(name)}


def _may_apply(macro: Macro, token: Token) -> bool:
    return not (macro.condition and is_impossible(both(token.condition, macro.condition)))


def _apply(step: Macro | _Undefine, definitions: dict[str, tuple[Macro, ...]]) -> None:
    # An earlier definition lives on where this step's condition may not hold.
    others = tuple(m for m in definitions.get(step.name, ()) if not set(step.condition) <= set(m.condition))
    definitions[step.name] = (*others, step)[-_MOST_DEFINITIONS:] if isinstance(step, Macro) else others


def _steps(text: str) -> list[_Step]:
    """Runs of code, and the definitions between them. Text under `#if 0` is left out."""
    branches = Branches()
    code: list[Token] = []
    steps: list[_Step] = [code]
    previous = None
    size = 0
    for item in scan(text):
        condition = branches.condition
        if not isinstance(item, Directive):
            if branches.live:
                line, words = item
                if (size := size + len(words)) > TOKENS_PER_FILE:
                    raise UnreadableSource(f"it is longer than the limit of {TOKENS_PER_FILE:,} tokens", line)
                code += [Token(word, line, condition) for word in words]
        elif item.name not in ("define", "undef"):
            branches.follow(item.name, join(item.words), item.line)
        elif _is_include_guard(previous, item):
            branches.ignore_innermost()
        elif branches.live and item.words:
            step = define(item, condition) if item.name == "define" else _Undefine(item.words[0], condition)
            if step:
                code = []
                steps += [step, code]
        previous = item
    return steps


def _is_include_guard(previous: object, directive: Directive) -> bool:
    opens = isinstance(previous, Directive) and previous.name == "ifndef" and previous.words
    return directive.name == "define" and opens == directive.words
