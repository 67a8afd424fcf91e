"""Declares the namespaces, classes, templates and values that the headers use and lack.

Each use that clang could not read adds a path to a tree of names. The tokens around the use decide the name's
role, and where uses disagree the strongest role wins. The tree is written out as C++ for the next parse,
whose errors may correct a template's parameters.
"""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from apidoc.headers.cpp.keywords import ACCESS_LABELS, BUILTIN_TYPES, QUALIFIERS, TAGS, is_name
from apidoc.headers.cpp.statements import after_angles, after_template_heads, split_arguments
from apidoc.headers.cpp.written_names import VALUE_DECLARATION
from apidoc.model.symbols import Diagnostic

UNKNOWN_SIZE = 1 << 24
"""A guessed class has this size, and a guessed constant this value, so what is built from one shows it."""

NameRole = Literal["scope", "function", "value", "type", "concept"]
_BY_STRENGTH: tuple[NameRole, ...] = get_args(NameRole)
_MEANINGS = {
    "scope": "a namespace",
    "function": "a function",
    "value": "a constant of unknown value",
    "concept": "a concept that every type meets",
    "type": "a type of unknown size",
}
_ANY_VALUE = "__apidoc_any"
_IN_EXPRESSION = frozenset(
    {"+", "-", "/", "%", "|", "||", "^", "!", "~", "?", "==", "!=", "<=", ">=", "<<", "."}
)
_TRUTH_NAME = re.compile(r"value|\w+_v|(?:is|has)_\w+")
_VALUE_NAME = re.compile(r"value|npos|\w+_v|k[A-Z]\w*|[A-Z][A-Z0-9]*_[A-Z0-9_]+")


@dataclass
class AbsentName:
    """One guessed name, with the guessed names inside it."""

    role: NameRole = "scope"
    takes_values: list[bool] | None = None
    """For a template, it says of each parameter whether that is a value and not a type."""
    members: dict[str, "AbsentName"] = field(default_factory=dict)
    place: tuple[str, int] | None = None


class AbsentNames:
    """The tree of guessed names. Each use that clang could not read adds to it."""

    def __init__(self) -> None:
        self._root = AbsentName()
        self._given_values: set[tuple[str, int]] = set()
        self.names: set[str] = set()
        self.values: set[str] = set()

    def has(self, path: Sequence[str]) -> bool:
        node: AbsentName | None = self._root
        for name in path:
            node = node and node.members.get(name)
        return node is not None

    def is_namespace(self, name: str) -> bool:
        node = self._root.members.get(name)
        return node is not None and node.role == "scope" and node.takes_values is None

    def add_use(
        self,
        scope: Sequence[str],
        words: list[str],
        start: int,
        values: Container[str],
        place: tuple[str, int],
    ) -> None:
        """Record the use of `a::b<T>::c` at `words[start]`. `values` are the names known not to be types."""
        node = self._root
        for name in scope:
            node = node.members.setdefault(name, AbsentName())
        index = start
        own_values = VALUE_DECLARATION.findall(" ".join(words[: after_template_heads(words)]))
        while index < len(words) and is_name(name := words[index]):
            node = node.members.setdefault(name, AbsentName())
            index += 1
            if words[index : index + 1] == ["<"] and (end := after_angles(words, index)):
                arguments = split_arguments([*words[index + 1 : end - 1], *[">"] * (words[end - 1] == ">>")])
                known = node.takes_values or []
                node.takes_values = known + [
                    "".join(each) in own_values or _is_value(each, values) for each in arguments[len(known) :]
                ]
                index = end
            if words[index : index + 1] != ["::"] or words[index + 1 : index + 2] == ["*"]:
                node.role = max(node.role, _role(words, start, index, name), key=_BY_STRENGTH.index)
                node.place = node.place or place
                (self.names if node.role in ("type", "concept") else self.values).add(name)
                return
            index += 2 if words[index + 1 : index + 2] == ["template"] else 1

    def correct(self, template: str, index: int, is_value: bool, argument: str) -> None:
        """Correct a guess, after clang has shown whether a template's argument is a value or a type.

        Once a parameter has been given a value, it is the guess at the argument that must be wrong.
        """
        if is_value:
            self._given_values.add((template, index))
        is_settled = not is_value and (template, index) in self._given_values
        waiting = list(self._root.members.items())
        for name, node in waiting:
            waiting += node.members.items()
            if is_settled and name == argument and node.role == "type" and not node.members:
                node.role = "value"
                self.names.discard(name)
                self.values.add(name)
            elif not is_settled and name == template and node.takes_values is not None:
                node.takes_values += [is_value] * (index + 1 - len(node.takes_values))
                node.takes_values[index] = is_value

    def as_cpp(self) -> str:
        any_value = f"struct {_ANY_VALUE} {{ template <class T> constexpr operator T() const; }};"
        return "\n".join([any_value, *_declarations(self._root, in_class=False), ""])

    def diagnostics(self, told: Container[str]) -> Iterator[Diagnostic]:
        waiting = list(self._root.members.items())
        for name, node in waiting:
            waiting += ((f"{name}::{member}", inner) for member, inner in node.members.items())
            if node.place and not name.startswith("std::") and name not in told:
                message = f"{name} is declared nowhere in the headers; took it for {_MEANINGS[node.role]}."
                yield Diagnostic("guess", message, *node.place)


def _is_value(argument: list[str], values: Container[str]) -> bool:
    """Say whether a template's argument is a value, and not a type."""
    if not argument or argument[0] in BUILTIN_TYPES | QUALIFIERS | TAGS | {"typename", "decltype"}:
        return False
    if not (is_name(argument[0]) or argument[0] == "::") or not _IN_EXPRESSION.isdisjoint(argument):
        return True
    if argument[-1] == "...":
        argument = argument[:-1]
    if argument[-1] in (">", ">>") and "<" in argument:
        return argument[argument.index("<") - 1].endswith("_v")
    return argument[-1] in values or bool(_VALUE_NAME.fullmatch(argument[-1])) or argument[-1][0].isdigit()


def _role(words: list[str], start: int, end: int, name: str) -> NameRole:
    """Return what the name from `start` to `end` is used as."""
    while start and words[start - 1] == "::":  # back over the part that clang knew
        start -= 2 if start > 1 and is_name(words[start - 2]) else 1
    before, after = "".join(words[start - 1 : start]), "".join(words[end : end + 1])
    if words[max(start - 2, 0) : start] == ["using", "namespace"] or (
        before == "=" and "namespace" in words[max(start - 3, 0) : start]
    ):
        return "scope"
    # Of the names in std, only those that end in _t are the type of a template's parameter.
    in_template_head = words[start] == "std" and before in ("<", ",") and start < after_template_heads(words)
    constrains = after == "auto" or (in_template_head and is_name(after) and not name.endswith("_t"))
    is_required = (
        "requires" in words[:start] and before in ("requires", "&&", "||") and words[end - 1] in (">", ">>")
    )
    if constrains or is_required or words[max(start - 2, 0) : start] == ["}", "->"]:
        return "value" if _VALUE_NAME.fullmatch(name) else "concept"
    if before in ACCESS_LABELS | QUALIFIERS | {"typename"} or is_name(after) or after in QUALIFIERS | {"{"}:
        return "type"
    if _VALUE_NAME.fullmatch(name) and after not in ("*", "&", "("):
        return "value"
    is_default_type = before == "=" and not {"using", "class", "typename"}.isdisjoint(
        words[max(start - 3, 0) : start]
    )
    in_expression = before in _IN_EXPRESSION or before in ("=", "[", "&&", "*") or after in _IN_EXPRESSION
    if (in_expression and not is_default_type) or words[max(start - 2, 0) : start] == ["decltype", "("]:
        return "function" if after == "(" else "value"
    return "type"


def _declarations(scope: AbsentName, in_class: bool) -> Iterator[str]:
    static = "static " * in_class
    for name, node in scope.members.items():
        head = ""
        if node.takes_values is not None:
            parameters = ["auto = 0" if is_value else "class = void" for is_value in node.takes_values]
            rest = "auto..." if node.takes_values[-1:] == [True] else "class..."
            head = f"template <{', '.join([*parameters[:-1], rest])}> "
        if node.role == "scope" and not head and not in_class:
            yield from (f"namespace {name} {{", *_declarations(node, in_class=False), "}")
        elif node.role == "concept" and not in_class:
            yield f"template <class, class...> concept {name} = true;"
        elif node.role == "value" and not node.members:
            kind = "bool" if _TRUTH_NAME.fullmatch(name) else "int"
            yield f"{head}{static}constexpr {kind} {name} = {UNKNOWN_SIZE};"
        elif node.role == "function" and not node.members:
            yield f"{head}{static}{_ANY_VALUE} {name}(...);"
        else:
            yield f"{head}struct {name} {{ long long unknown[{UNKNOWN_SIZE // 8}] = {{}};"
            yield f"template <class... __A> constexpr {name}(__A &&...) {{}}"
            if head and _TRUTH_NAME.fullmatch(name) and "value" not in node.members:
                yield "static constexpr bool value = true;"  # the headers' own traits derive from it
            yield from (*_declarations(node, in_class=True), "};")
