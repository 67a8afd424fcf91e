"""CMake's variables: the values of a default build, plus the headers that any option adds.

Writes inside a branch go to a journal. On leaving a branch that a default build does not take, they are
undone, except for additions to lists. A value that depends on an option is marked, so that a condition which
reads it is known to depend on one too.
"""

import operator
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache

from apidoc.build import lazy
from apidoc.build.cmake.syntax import Argument
from apidoc.build.files import Files
from apidoc.build.lazy import Costly, Joined, Lazy, forced, is_costly
from apidoc.build.model import UNKNOWN, When, for_other_platform
from apidoc.build.names import is_header

_REFERENCE_PART = re.compile(r"(\$\{\w+\}|\$(?:ENV|CACHE)?\{|\}|\\.)", re.DOTALL)
_ESCAPES = {"\\n": "\n", "\\t": "\t", "\\r": "\r", "\\\n": "", "\\;": "\\;"}
_WORD = re.compile(r"[\w \x00]*")
_SHORT = 100
LATER = "\x02"
"""Stands in a sketch for a value that has not been worked out."""
Value = str | Lazy | None
Scope = dict[str, str | Lazy]


class _Adjustable(str):
    """A value that an option or the machine could change."""


class _Unset(str):
    """The value of a variable that no option can define, such as WIN32."""


UNSET = _Unset()


def as_list(value: str | None) -> list[str]:
    return [item for item in value.split(";") if item] if value else []


@dataclass
class Sketch:
    """What commands read and set, found without working out a long or lazy value."""

    read: set[str] = field(default_factory=set)
    written: dict[tuple[int, str], Value] = field(default_factory=dict)
    """The values that were set, by the index in `Variables.tables` and the name."""
    marked: dict[str, Value] = field(default_factory=dict)
    """The value that each mark stands for."""


class Variables:
    """Holds the scopes and the cache, and notes when a command reads a value that depends on an option."""

    def __init__(self, files: Files, initial: Mapping[str, str | Lazy]) -> None:
        self._files = files
        self.scopes: list[Scope] = [dict(initial)]
        self.cache: Scope = {}
        self.properties: Scope = {}
        """The properties, under keys such as `k PUBLIC_HEADER` for the target `k`."""
        self.is_adjustable = False
        """Whether the current command has read a value that an option could change."""
        self.refuses_costly = False
        """Whether reading a long or lazy value raises Costly."""
        self.in_doubt: set[str] = set()
        """The names that a test of the machine, or a command that is not understood, may have set."""
        self.on_request: Scope = {}
        """The values that only a branch which is not the default one has set."""
        self._sketch: Sketch | None = None
        self._copies: list[Scope] = [{}] * 5
        self._optional_depth = 0
        self._journals: list[dict[tuple[int, str], tuple[Scope, Value]]] = []

    @property
    def tables(self) -> list[Scope]:
        """The tables that a command can write to."""
        return [self.scopes[-1], self.scopes[-2], self.cache, self.properties]

    def get(self, name: str) -> str | None:
        value = self.scopes[-1].get(name)
        if self._sketch is not None:
            self._sketch.read.add(name)
            if any((table, name) in self._sketch.written for table in (0, 2)):
                return LATER
        if type(value) is str and len(value) <= lazy.LONG:
            return value
        text = self._text(value)
        if text is UNSET:
            return None
        if text is None:
            self.is_adjustable = True
            text = self._text(self.cache.get(name))
        if text is None and self._optional_depth:
            return self._text(self.on_request.get(name))
        return text

    def get_property(self, key: str) -> str | None:
        if self._sketch is not None:
            self._sketch.read.add(key)
        return self._text(self.properties.get(key))

    def has_costly(self, names: Iterable[str]) -> bool:
        return any(map(is_costly, filter(None, map(self.scopes[-1].get, names))))

    def _text(self, value: Value) -> str | None:
        if value is None:
            return None
        if isinstance(value, str) and len(value) <= lazy.LONG:
            self.is_adjustable |= isinstance(value, _Adjustable)
            return value
        if is_costly(value):
            if self._sketch is not None:
                self.is_adjustable |= isinstance(value, _Adjustable)
                mark = f"{LATER}{len(self._sketch.marked)}{LATER}"
                self._sketch.marked[mark] = value
                return mark
            if self.refuses_costly:
                raise Costly
        text: str | None = forced(value)
        self.is_adjustable |= isinstance(text, _Adjustable)
        return text

    @contextmanager
    def sketching(self) -> Iterator[Sketch]:
        """Give a mark for each long or lazy value that is read, and only note what is set."""
        self._sketch, self.is_adjustable = Sketch(), False
        try:
            yield self._sketch
        finally:
            self._sketch = None

    def preview(self, arguments: list[Argument]) -> tuple[list[str], Sketch | None]:
        """Expand the arguments. If they need a long or lazy value, return them with marks, and the sketch."""
        self.refuses_costly = True
        try:
            return self.expand(arguments), None
        except Costly:
            with self.sketching() as sketch:
                return self.expand(arguments), sketch
        finally:
            self.refuses_costly = False

    def snapshot(self, names: Collection[str] | None) -> "Variables":
        """Return a copy that has only these variables, or else all."""
        tables = [*self.tables, self.on_request]
        self._files.spend(sum(map(len, tables)) // 4 if names is None else len(names))
        if names is None:
            # Most tables are as they were at the last snapshot, and one copy serves until it is written to.
            pairs = zip(tables, self._copies, strict=True)
            copies = self._copies = [last if _is_same(last, table) else dict(table) for table, last in pairs]
        else:
            copies = [{name: table[name] for name in names if name in table} for table in tables]
        copy = Variables(self._files, {})
        scope, parent, copy.cache, copy.properties, copy.on_request = copies
        copy.scopes = [parent, scope]
        copy.in_doubt, copy._optional_depth = self.in_doubt, self._optional_depth
        return copy

    def unshare(self) -> None:
        """Make a snapshot's tables its own, before it is written to."""
        self.scopes = list(map(dict, self.scopes))
        self.cache, self.properties, self.on_request = map(
            dict, (self.cache, self.properties, self.on_request)
        )

    def joined(self, parts: Iterable[Value], is_list: bool) -> Joined:
        return Joined(parts, _as_one_list if is_list else _as_one_text, self._files.spend)

    def _marked(self, value: str | Lazy) -> str | Lazy:
        """Return the value, marked if the current command rests on an option."""
        if not self.is_adjustable or value is UNSET or type(value) is _Adjustable:
            return value
        if isinstance(value, Joined):
            return self.joined([value, _Adjustable()], value.join is _as_one_list)
        if isinstance(value, Lazy):
            return Lazy(lambda: _adjustable(value.result()), [value])
        return _Adjustable(value)

    def items(self, name: str) -> list[str]:
        value = self.get(name)
        self._files.spend(len(value or ""))
        return as_list(value)

    def set(self, name: str, value: Value, scope: Scope | None = None) -> None:
        scope = self.scopes[-1] if scope is None else scope
        if self._sketch is not None:
            self._sketch.written[list(map(id, self.tables)).index(id(scope)), name] = value
            return
        if self._journals:
            self._journals[-1].setdefault((id(scope), name), (scope, scope.get(name)))
        if value is None:
            scope.pop(name, None)
        else:
            if isinstance(value, str) and len(value) > _SHORT:
                self._files.spend(len(value))
            scope[name] = self._marked(value)

    def set_property(self, key: str, value: str) -> None:
        self.set(key, value, self.properties)

    def append(self, name: str, items: list[str], is_property: bool = False) -> None:
        earlier = self.get_property(name) if is_property else self.get(name)
        value = ";".join([earlier, *items] if earlier else items)
        self.set(name, value, self.properties if is_property else None)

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

    def bind(self, values: Mapping[str, str | Lazy]) -> None:
        """Set the parameters of a call."""
        for name, value in values.items():
            self.scopes[-1][name] = self._marked(value)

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
                self.note_on_request(name, new)
            if when == When.UNCERTAIN:
                self.in_doubt.add(name)
            earlier = self.cache.get(name) if old is None else old
            kept = self._after_option(earlier, new, when) if is_optional else new
            if kept is not earlier or (when > When.NEVER and old is not None):
                self.set(name, None if kept is UNSET and new else kept, scope)

    def note_on_request(self, name: str, value: str | Lazy) -> None:
        """Keep what a branch that is not the default one has set, unless that is nothing."""
        earlier = self.on_request.get(name)
        if isinstance(value, str | Joined):
            self.on_request[name] = value
        else:
            self.on_request[name] = Lazy(lambda: forced(value) or earlier, [value])

    def is_set_on_request(self, name: str) -> bool:
        return bool(forced(self.on_request.get(name)))

    def _after_option(self, old: Value, new: Value, when: When) -> Value:
        if not (is_costly(old) or is_costly(new)):
            return _merged(forced(old), forced(new), when)
        is_filled = bool(old) and isinstance(old, str | Joined)
        if is_filled and isinstance(new, Joined) and (added := self._appended(old, new)) is not None:
            if new.join is _as_one_list and when > When.NEVER:
                return new
            if all(isinstance(part, str) for part in added) and _is_dropped(new.join(added)):
                return old

        def merged() -> str | None:
            self._files.spend(len(forced(new) or ""))
            return _merged(forced(old), forced(new), when)

        # A Joined value is known not to be empty, so later options can add to it without working it out.
        either = Lazy(merged, [old, new])
        return self.joined([either], is_list=False) if is_filled else either

    def _appended(self, old: Value, new: Joined) -> list[object] | None:
        """Return the parts that were appended to the old value, or None if the new one was made otherwise."""
        start: object = new
        added: list[object] = []
        while start is not old:
            if not (isinstance(start, Joined) and start.is_pending and start.join is new.join):
                return None
            self._files.spend()
            start, *rest = start.inputs
            added += reversed(rest)
        return added[::-1]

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


def _is_same(first: Scope, second: Scope) -> bool:
    """Tell whether two scopes hold the same objects. Of two equal texts, one may be adjustable."""
    return first == second and all(map(operator.is_, first.values(), second.values()))


def _adjustable(value: str | None) -> str | None:
    return value if value is None or value is UNSET else _Adjustable(value)


def _as_one_list(parts: list[str | None]) -> str:
    return _as_one_text(parts, ";")


def _as_one_text(parts: list[str | None], separator: str = "") -> str:
    text = separator.join(filter(None, parts))
    return _Adjustable(text) if any(part is None or type(part) is _Adjustable for part in parts) else text


def _is_dropped(addition: str) -> bool:
    """Tell whether `_merged` gives the old value, whatever that is, when this text was added to it."""
    may_be_kept = _WORD.fullmatch(addition) or addition[0] == ";" or any(map(is_header, as_list(addition)))
    return not (addition and may_be_kept)


def _merged(old: str | None, new: str | None, when: When) -> str | None:
    """Return a variable's value after a branch that a default build does not take."""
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
