"""Spells declarations as written, less the macros and attributes that only decorate them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from apidoc.errors import ApidocError
from apidoc.headers.configure import as_template
from apidoc.headers.known_expansions import expand
from apidoc.model.symbols import Field, Param
from apidoc.syntax.macros import Macro
from apidoc.syntax.tokens import closing, tokens_of

ATTRIBUTE_CALLS = frozenset(
    {"__attribute__", "__attribute", "__declspec", "_Alignas"}
    | {"__asm__", "__asm", "asm", "_Pragma", "__pragma"}
)
SPECIFIERS = frozenset(
    {
        *("extern", '"C"', "static", "inline", "__inline", "__inline__", "_Noreturn", "__extension__"),
        *("__cdecl", "__stdcall", "__fastcall", "__vectorcall"),
    }
)
ARGUMENT = "__apidoc_argument_"
_TYPE_OPERATOR = re.compile(r"[\w ]*?\b(?:typeof|_Atomic|_BitInt) ?\((?:[^()]|\([^()]*\))*\)")
_DECLARATOR_PLACE = re.compile(r"\([*^][^()\[]*(?=[)\[])|(?=[\[(])|$")
_TIGHT_AFTER = frozenset({"(", "[", ".", "~", "!", "::"})
_TIGHT_BEFORE = frozenset({")", "[", "]", ",", ";", ".", "::"})


class Bare(NamedTuple):
    """A declaration, split into its own tokens and its decorations."""

    tokens: tuple[str, ...]
    decorations: tuple[str, ...]
    """What was taken from around the declaration itself, not from its parameters or members."""


def sample_use(macro: str, count: int | None) -> str:
    """Return a call with so many placeholder arguments, or for None the name alone."""
    return macro if count is None else f"{macro}({', '.join(f'{ARGUMENT}{n}' for n in range(count))})"


class Decorations:
    """Classifies macros: as decorations that give only attributes, as wrappers of a type, or as content."""

    def __init__(self, macros: Mapping[str, Macro]) -> None:
        self.macros = macros
        self._roles: dict[str, Literal["decoration", "wrapper", "content"]] = {}

    def role(self, name: str) -> Literal["decoration", "wrapper", "content"]:
        if name not in self._roles and self._opens_with_content(self.macros[name]):
            self._roles[name] = "content"
        elif name not in self._roles:
            parameters = self.macros[name].parameters
            count = None if parameters is None else len(parameters) + self.macros[name].is_variadic
            use = sample_use(name, count)
            left = [t for t in without_attributes(self.expanded(use)) if t not in SPECIFIERS]
            if parameters and len(parameters) == 1 and left == tokens_of(use)[2:-1]:
                self._roles[name] = "wrapper"
            else:
                self._roles[name] = "decoration" if left in ([], ["{"], ["}"]) else "content"
        return self._roles[name]

    def _opens_with_content(self, macro: Macro) -> bool:
        """Say whether its first word settles its role, which spares an expansion that may be long."""
        first = macro.words[0] if macro.words and "##" not in macro.words[:2] else "{"
        may_vanish = first in self.macros or first in macro.argument_names or first == "__VA_OPT__"
        return not (may_vanish or first in ATTRIBUTE_CALLS or first in SPECIFIERS or first in ("{", "}", "["))

    def words_behind(self, words: Iterable[str]) -> set[str]:
        """Return these words, and all that the macros among them are defined with, at any depth."""
        waiting, seen = list(words), set()
        while waiting:
            if (word := waiting.pop()) not in seen:
                seen.add(word)
                waiting += self.macros[word].words if word in self.macros else ()
        return seen

    def expanded(self, code: str) -> list[str]:
        """Return the tokens with macros expanded, or unexpanded if expanding would pass the limits."""
        try:
            return expand(code, self.macros)
        except ApidocError:
            return tokens_of(code)

    def strip(self, text: str) -> Bare:
        tokens = _tokens(text.lstrip())
        macros = ((name, self.role(name)) for name in sorted(self.macros.keys() & tokens))
        return _stripped(
            tokens,
            tuple(
                _Decorator(name, role == "wrapper", self.macros[name].parameters is not None)
                for name, role in macros
                if role != "content"
            ),
        )


class _Decorator(NamedTuple):
    """A macro in a declaration that expands to no part of it."""

    name: str
    is_wrapper: bool
    is_called: bool


# Most declarations are the same in the next release.
@lru_cache(maxsize=4096)
def _tokens(text: str) -> tuple[str, ...]:
    return tuple(tokens_of(text))


@lru_cache(maxsize=4096)
def _stripped(written: tuple[str, ...], decorators: tuple[_Decorator, ...]) -> Bare:
    tokens = list(written)
    by_name = {decorator.name: decorator for decorator in decorators}
    suspects = {*by_name, *ATTRIBUTE_CALLS, "["}
    own: list[str] = []
    decorations: list[str] = []
    wrapper_ends: set[int] = set()
    index = depth = 0
    last_suspect = max((i for i, token in enumerate(tokens) if token in suspects), default=-1)
    while index < len(tokens) and (index <= last_suspect or wrapper_ends):
        token = tokens[index]
        end = attribute_end(tokens, index) if token in ATTRIBUTE_CALLS or token == "[" else None
        if decorator := by_name.get(token):
            end = _call_end(tokens, index) if decorator.is_called else index
            if decorator.is_wrapper and end is not None:
                wrapper_ends.add(end)
                end = index + 1
        if end is not None:
            if depth == 0:
                decorations += tokens[index : end + 1]
            index = end
        elif index not in wrapper_ends:
            own.append(token)
            if token in "({})":
                depth += 1 if token in "({" else -1
        index += 1
    return Bare((*own, *tokens[index:]), tuple(decorations))


def _call_end(tokens: list[str], name: int) -> int | None:
    return closing(tokens, name + 1) if tokens[name + 1 : name + 2] == ["("] else None


def attribute_end(tokens: list[str], index: int) -> int | None:
    if tokens[index] in ATTRIBUTE_CALLS:
        return _call_end(tokens, index)
    return closing(tokens, index) if tokens[index : index + 2] == ["[", "["] else None


def without_attributes(tokens: list[str]) -> list[str]:
    if ATTRIBUTE_CALLS.isdisjoint(tokens) and "[ [" not in " ".join(tokens):
        return tokens
    kept, index = [], 0
    while index < len(tokens):
        if (end := attribute_end(tokens, index)) is None:
            kept.append(tokens[index])
        index = (index if end is None else end) + 1
    return kept


def spell(tokens: Sequence[str]) -> str:
    """Join the tokens of a declaration in the usual C style: `const char *name, int (*f)(void)`."""
    parts: list[str] = []
    before, brackets = "(", 0
    for index, token in enumerate(tokens):
        if before in _TIGHT_AFTER or token in _TIGHT_BEFORE or (before in "*&" and not brackets):
            parts.append(token)
        elif token == "(" and (before == ")" or before.isidentifier()):
            opens_declarator = "*" in tokens[index + 1 : index + 2]
            parts.append(" (" if opens_declarator else "(")
        else:
            parts.append(" " + token)
        if token in "[]":
            brackets += 1 if token == "[" else -1
        before = token
    return as_template("".join(parts))


def without_bodies(tokens: Sequence[str]) -> list[str]:
    """Shorten each body, so that `struct a { int x; } b;` becomes `struct a { ... } b`."""
    kept, index = [], 0
    while index < len(tokens):
        if tokens[index] == "{":
            kept += ["{", "...", "}"]
            index = closing(tokens, index) or len(tokens)
        elif tokens[index] != ";":
            kept.append(tokens[index])
        index += 1
    return kept


def split_commas(tokens: Sequence[str]) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        if token == "," and depth == 0:
            parts.append([])
            continue
        if token in "([{}])":
            depth += 1 if token in "([{" else -1
        parts[-1].append(token)
    return parts


_spell_type = lru_cache(maxsize=4096)(spell)  # an API has few types and many parameters


class Signature(NamedTuple):
    """A function's result, parameters and whole declaration, as text."""

    returns: str
    params: tuple[Param, ...]
    declaration: str


def read_signature(tokens: tuple[str, ...], name: str, parameter_names: tuple[str, ...]) -> Signature | None:
    """Return a function's signature as written, or None if macros hide it or its declarator is unusual."""
    start = next((i for i in range(len(tokens) - 1) if tokens[i] == name and tokens[i + 1] == "("), None)
    if start is None or (end := closing(tokens, start + 1)) is None:
        return None
    result = [token for token in tokens[:start] if token not in SPECIFIERS]
    written = [] if tokens[start + 2 : end] in ((), ("void",)) else split_commas(tokens[start + 2 : end])
    named = written[:-1] if written[-1:] == [["..."]] else written
    if not result or not set(result).isdisjoint("(){},") or len(named) != len(parameter_names):
        return None
    params = []
    for parameter, words in zip(parameter_names, named, strict=True):
        if parameter and parameter not in words:
            return None
        words = words[: words.index("=")] if "=" in words else words
        position = len(words) - 1 - words[::-1].index(parameter) if parameter in words else len(words)
        params.append(Param(parameter, _spell_type((*words[:position], *words[position + 1 :]))))
    return Signature(spell(result), tuple(params), spell([*result, *tokens[start : end + 1]]))


def declare(type_spelling: str, declarator: str) -> str:
    """Put a name where C wants it in a type: `int (*)(int)` and `f` give `int (*f)(int)`."""
    operator = _TYPE_OPERATOR.match(type_spelling)
    place = _DECLARATOR_PLACE.search(type_spelling, operator.end() if operator else 0)
    assert place is not None
    before, after = type_spelling[: place.end()].rstrip(), type_spelling[place.end() :]
    return f"{before}{'' if before.endswith('*') or not declarator else ' '}{declarator}{after}"


def declare_field(field: Field) -> str:
    width = "" if field.bit_width is None else f" : {field.bit_width}"
    return declare(field.type, field.name) + width
