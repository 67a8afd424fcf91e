"""Meson's values, with their operators and methods. A value that is not known is UNKNOWN."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from mesonbuild.mesonlib import version_compare

from apidoc.build import target
from apidoc.build.files import Files
from apidoc.build.model import UNKNOWN

Value = Any
"""A string, a number, a boolean, a list, a dictionary, or one of the classes below."""
_MACHINE = {"system": "linux", "cpu_family": "x86_64", "cpu": "x86_64", "endian": "little", "get_id": "gcc"}


@dataclass(frozen=True)
class FeatureOption:
    """The value of a feature option: enabled, disabled or auto."""

    state: str


@dataclass
class Configuration:
    """The result of `configuration_data()`."""

    values: dict[str, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class External:
    """A dependency, a program, the compiler or the machine."""

    is_found: bool = True


def flattened(files: Files, value: Value) -> Iterator[Value]:
    waiting = [value]
    while waiting:
        files.spend()
        item = waiting.pop()
        if isinstance(item, list):
            waiting += reversed(item)
        else:
            yield item


def is_unknown(value: Value) -> bool:
    return isinstance(value, str) and UNKNOWN in value


def as_text(value: Value) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, str | int) else UNKNOWN


def arithmetic(sign: str, left: Value, right: Value) -> Value:
    match sign, left, right:
        case "+", list(), _:
            return left + (right if isinstance(right, list) else [right])
        case "+", dict(), dict():
            return left | right
        case "+", str(), list():
            return [left, *right]
        case "+", str(), _:
            return left + as_text(right)
        case "/", str(), str():
            return posixpath.join(left, right)
        case _, int(), int() if max(abs(left), abs(right)) < 2**64:
            results = {"+": left + right, "-": left - right, "*": left * right}
            return (results | ({"/": left // right, "%": left % right} if right else {})).get(sign, UNKNOWN)
    return UNKNOWN


def negation(value: Value) -> Value:
    return not value if isinstance(value, bool) else UNKNOWN


def compare(sign: str, left: Value, right: Value) -> Value:
    if not isinstance(left, str | int) or is_unknown(left) or is_unknown(right):
        return UNKNOWN
    if sign in ("==", "!="):
        return (left == right) == (sign == "==")
    if sign.endswith("in"):
        return (left in right) == (sign == "in")
    return {"<": left < right, "<=": left <= right, ">": left > right, ">=": left >= right}[sign]


def call_method(files: Files, owner: Value, name: str, arguments: list[Value]) -> Value:
    """Call a method that changes nothing. A wrong argument is a TypeError, a LookupError or a ValueError."""
    match owner, name:
        case str(), "format":
            files.spend(owner.count("@") * sum(len(as_text(argument)) for argument in arguments))
            return re.sub(r"@(\d)@", lambda place: as_text(arguments[int(place[1])]), owner)
        case str(), "join":
            texts = list(map(as_text, flattened(files, arguments)))
            files.spend(len(owner) * len(texts) + sum(map(len, texts)))
            return owner.join(texts)
        case str(), _ if not is_unknown(owner):
            return _string_method(files, owner, name, arguments)
        case int(), "to_string" | "to_int":
            return as_text(owner) if name == "to_string" else int(owner)
        case Configuration(values), _:
            return _collection_method(values, "has_key" if name == "has" else name, arguments)
        case list() | dict(), _:
            return _collection_method(owner, name, arguments)
        case FeatureOption(state), "enabled" | "disabled" | "auto" | "allowed":
            return state != "disabled" if name == "allowed" else state == name
        case FeatureOption(), _:
            return owner
        case External(), _:
            return _external_method(owner, name, arguments)
    return UNKNOWN


def _collection_method(owner: Value, name: str, arguments: list[Value]) -> Value:
    match name, arguments:
        case "contains" | "has_key", [item]:
            return compare("in", item, owner)
        case "get", [key, *default]:
            is_there = key in owner if isinstance(owner, dict) else -len(owner) <= key < len(owner)
            return owner[key] if is_there else default[0]
        case "length" | "keys", _:
            return len(owner) if name == "length" else list(owner)
    return UNKNOWN


def _external_method(owner: External, name: str, arguments: list[Value]) -> Value:
    match name, arguments:
        case "found", _:
            return owner.is_found
        case "has_header" | "check_header", [header, *_]:
            return header in target.SYSTEM_HEADERS or UNKNOWN
        case "sizeof", [str(type_name), *_]:
            return target.size_of(type_name) or UNKNOWN
        case "find_library", _:
            return owner
    return _MACHINE.get(name, UNKNOWN)


def _string_method(files: Files, text: str, name: str, arguments: list[Value]) -> Value:
    match name, arguments:
        case "split" | "strip" | "startswith" | "endswith", _:
            return getattr(text, name)(*arguments)
        case "replace", [str(old), str(new)]:
            files.spend(text.count(old) * len(new))
            return text.replace(old, new)
        case "contains", [part]:
            return part in text
        case "to_upper" | "to_lower", _:
            return text.upper() if name == "to_upper" else text.lower()
        case "underscorify", _:
            return re.sub(r"\W", "_", text)
        case "substring", _:
            return text[slice(*[*arguments, None, None][:2])]
        case "version_compare", [str(condition)] if not is_unknown(condition):
            return version_compare(text, condition)
        case "to_int", _:
            return int(text)
        case "full_path", _:
            return text
    return UNKNOWN
