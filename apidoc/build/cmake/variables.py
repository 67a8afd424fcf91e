"""This module keeps CMake's variables: a default build's values, with the headers that any option adds."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache

from apidoc.build.cmake.syntax import Argument
from apidoc.build.files import Files
from apidoc.build.model import UNKNOWN, When, for_other_platform
from apidoc.build.names import is_header

_REFERENCE_PART = re.compile(r"(\$\{\w+\}|\$(?:ENV|CACHE)?\{|\}|\\.)", re.DOTALL)
_ESCAPES = {"\\n": "\n", "\\t": "\t", "\\r": "\r", "\\\n": "", "\\;": "\\;"}
_WORD = re.compile(r"[\w \x00]*")
_SHORT = 100
Scope = dict[str, str]


class _Adjustable(str):
    """An _Adjustable is a value that an option or the machine could make different."""


class _Unset(str):
    """An _Unset stands for a variable that no option can define, such as WIN32."""


UNSET = _Unset()


def as_list(value: str | None) -> list[str]:
    return [item for item in value.split(";") if item] if value else []


class Variables:
    """Variables holds the scopes and the cache, and notes when what a command reads depends on an option."""

    def __init__(self, files: Files, initial: Scope) -> None:
        self._files = files
        self.scopes = [dict(initial)]
        self.cache: Scope = {}
        self.is_adjustable = False
        """Whether the current command has read a value that an option could change."""
        self._on_request: Scope = {}
        self._optional_depth = 0
        self._journals: list[dict[tuple[int, str], tuple[Scope, str | None]]] = []

    def get(self, name: str) -> str | None:
        value = self.scopes[-1].get(name)
        if type(value) is str:
            return value
        if value is UNSET:
            return None
        self.is_adjustable = True
        if value is None:
            value = self.cache.get(name)
        if value is None and self._optional_depth:
            return self._on_request.get(name)
        return value

    def items(self, name: str) -> list[str]:
        value = self.get(name)
        self._files.spend(len(value or ""))
        return as_list(value)

    def set(self, name: str, value: str | None, scope: Scope | None = None) -> None:
        scope = self.scopes[-1] if scope is None else scope
        if self._journals:
            self._journals[-1].setdefault((id(scope), name), (scope, scope.get(name)))
        if value is None:
            scope.pop(name, None)
        else:
            if len(value) > _SHORT:
                self._files.spend(len(value))
            scope[name] = _Adjustable(value) if self.is_adjustable and value is not UNSET else value

    def append(self, name: str, items: list[str], scope: Scope | None = None) -> None:
        earlier = self.get(name) if scope is None else scope.get(name)
        self.set(name, ";".join([earlier, *items] if earlier else items), scope)

    @contextmanager
    def scope(self) -> Iterator[None]:
        self._files.spend(len(self.scopes[-1]))
        self.scopes.append(dict(self.scopes[-1]))
        try:
            yield
        finally:
            self.scopes.pop()

    @contextmanager
    def restoring(self, names: Iterable[str]) -> Iterator[None]:
        """Give these variables their values back afterwards, as a macro's parameters leave no trace."""
        scope = self.scopes[-1]
        outer = {name: scope.pop(name, None) for name in names}
        yield
        for name, value in outer.items():
            scope.pop(name, None)
            if value is not None:
                scope[name] = value

    def bind(self, values: Scope) -> None:
        """Set the parameters of a call."""
        for name, value in values.items():
            self.scopes[-1][name] = _Adjustable(value) if self.is_adjustable and value is not UNSET else value

    def enter_branch(self, when: When) -> None:
        self._journals.append({})
        self._optional_depth += when < When.BY_DEFAULT

    def leave_branch(self, when: When) -> None:
        """Of a branch that a default build does not take, keep only what it added to lists."""
        is_optional = when < When.BY_DEFAULT
        self._optional_depth -= is_optional
        self.is_adjustable = True
        for (_, name), (scope, old) in self._journals.pop().items():
            new = scope.pop(name, None)
            if old is not None:
                scope[name] = old
            if is_optional and when > When.NEVER and new:
                self._on_request[name] = new
            earlier = self.cache.get(name) if old is None else old
            kept = _merged(earlier, new, when) if is_optional else new
            if kept is not earlier or (when > When.NEVER and old is not None):
                self.set(name, None if kept is UNSET and new else kept, scope)

    def expand(self, arguments: list[Argument]) -> list[str]:
        values: list[str] = []
        for kind, text in arguments:
            is_literal = kind == "bracket" or ("$" not in text and "\\" not in text)
            value = text if is_literal else self._substitute(text)
            if kind != "unquoted" or (value and ";" not in value):
                values.append(value)
            else:
                values += as_list(value)
        return values

    def _substitute(self, text: str) -> str:
        """Replace the variable references and escapes in an argument."""
        # The name of a reference may hold references, so each open one has a text of its own.
        texts = [""]
        for kind, part in _parts(text):
            if kind == "open":
                texts.append(part)
                continue
            if kind == "close" and len(texts) > 1:
                name = texts.pop()
                part = self._referenced(f"{name}}}" if name.startswith("ENV{") else name)
            elif kind == "name":
                part = self._referenced(part)
            texts[-1] += part
        return "".join(texts)

    def _referenced(self, name: str) -> str:
        value = self.get(name)
        if value is None:
            is_built_in = name.startswith("CMAKE_") and "MATCH" not in name
            return UNKNOWN if is_built_in or UNKNOWN in name else ""
        if len(value) > _SHORT:
            self._files.spend(len(value))
        return value


@lru_cache(maxsize=4096)
def _parts(text: str) -> list[tuple[str, str]]:
    """Split an argument into plain text, simple references, and the two ends of the other references."""
    parts = []
    for part in filter(None, _REFERENCE_PART.split(text)):
        if part in ("${", "$CACHE{", "$ENV{"):
            parts.append(("open", "ENV{" if part == "$ENV{" else ""))
        elif part.startswith("${"):
            parts.append(("name", part[2:-1]))
        elif part.startswith("\\"):
            parts.append(("text", _ESCAPES.get(part, part[1:])))
        else:
            parts.append(("close" if part == "}" else "text", part))
    return parts


def _merged(old: str | None, new: str | None, when: When) -> str | None:
    """Give a variable's value after a branch that a default build does not take."""
    if not new or new == old:
        return old
    is_extended = bool(old) and f"{new};".startswith(f"{old};")
    if is_extended and when > When.NEVER:
        return new
    earlier = set(as_list(old))
    added = [item for item in as_list(new) if item not in earlier and is_header(item)]
    if when == When.NEVER:
        added = list(map(for_other_platform, added))
    if added:
        return ";".join([*as_list(old), *added])
    # An option that is on stays on, as the machine is taken to have what it needs.
    is_in_doubt = when == When.UNCERTAIN and _WORD.fullmatch(old or "") and old not in ("ON", "TRUE", "1")
    return UNKNOWN if is_in_doubt and _WORD.fullmatch(new) else old
