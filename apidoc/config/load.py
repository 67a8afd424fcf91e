"""Reads settings, with errors that name the file, the line and the setting."""

import re
from typing import Any

import msgspec

from apidoc.config.settings import Settings
from apidoc.config.toml import parse_toml
from apidoc.errors import ApidocError, did_you_mean

SETTINGS_FILES = ("apidoc.toml", "pyproject.toml")
_TYPE_WORDS = {
    "`array`": "a list in [brackets]",
    "`array | null`": "a list in [brackets]",
    "`str`": "text in quotes",
    "`str | null`": "text in quotes",
    "`object`": "a table",
    "`int`": "a whole number",
    "`float`": "a number",
    "`bool`": "true or false",
}


def parse_settings(content: bytes, name: str) -> Settings | None:
    """Read a file's settings. A pyproject.toml with no `[tool.apidoc]` gives None."""
    shared_file = name.endswith("pyproject.toml")
    if shared_file and b"apidoc" not in content:
        return None
    try:
        text = content.decode("utf-8-sig")
        table = parse_toml(text)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ApidocError(
            f"{name}:{line}: this is not UTF-8, which TOML requires. Save it as UTF-8."
        ) from error
    except ValueError as error:
        raise ApidocError(
            f"{name} is not valid TOML: {error}. Fix that line; text needs quotes, and paths need / not \\."
        ) from error
    tools = table.get("tool")
    if isinstance(tools, dict) and "apidoc" in tools:
        table = tools["apidoc"]
    elif shared_file:
        return None
    table = _with_choices_lowered(table, msgspec.inspect.type_info(Settings))
    try:
        return msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        raise ApidocError(_explain(str(error), name, text, table)) from error


def _with_choices_lowered(value: Any, shape: Any) -> Any:
    """Lower the case of each setting that is one of a few words, so that `"Error"` is `"error"`."""
    if isinstance(value, dict) and shape:
        return {key: _with_choices_lowered(item, _inside(shape, key)) for key, item in value.items()}
    if isinstance(value, list) and shape:
        return [_with_choices_lowered(item, _inside(shape, "")) for item in value]
    is_choice = isinstance(value, str) and isinstance(shape, msgspec.inspect.LiteralType)
    return value.lower() if is_choice else value


def _explain(error: str, name: str, text: str, table: Any) -> str:
    problem, _, location = error.partition(" - at `$")
    path = _name_dictionary_keys(location.strip("`."), table)
    shape = _shape_at(path)
    if unknown := re.match(r"Object contains unknown field `(.*)`", problem):
        path = f"{path}.{unknown[1]}".lstrip(".")
        problem = f"there is no such setting. {_nearest(unknown[1], shape)}"
    elif missing := re.match(r"Object missing required field `(.*)`", problem):
        problem = f"`{missing[1]}` is missing; add it."
    elif path == "schema":
        problem = "this apidoc reads schema 1. Upgrade apidoc, or write schema = 1."
    elif isinstance(shape, msgspec.inspect.LiteralType):
        problem = f"write one of {', '.join(map(repr, shape.values))}."
    elif "matching regex" in problem:
        problem = "it must not be empty."
    elif path in ("notes", "waivers"):
        problem = f"write each entry as a [[{path}]] table, with two brackets."
    else:
        problem = re.sub(r"`[^`]*`", lambda word: _TYPE_WORDS.get(word[0], word[0]), problem) + "."
    return f"{name}{_line_of(path, text)}: `{path}`: {problem}"


def _name_dictionary_keys(path: str, table: Any) -> str:
    """Put the key of a dictionary's bad entry into a path, where msgspec writes only `rules[...]`."""
    parent, dots, rest = path.partition("[...]")
    shape = _shape_at(parent)
    if not dots or "[" in parent or not isinstance(shape, msgspec.inspect.DictType):
        return path
    steps = parent.split(".")
    for step in steps:
        table = table[step]
    for key, value in table.items():
        alone = {key: value}
        for step in reversed(steps):
            alone = {step: alone}
        try:
            msgspec.convert(alone, Settings)
        except msgspec.ValidationError:
            return f"{parent}.{key}{rest}"
    return path


def _shape_at(path: str) -> Any:
    shape: Any = msgspec.inspect.type_info(Settings)
    for step in re.findall(r"\[[^\]]*\]|[^.\[]+", path):
        shape = _inside(shape, step)
    return shape


def _inside(shape: Any, key: str) -> Any:
    """Return the type of a table's key, or of a list's items."""
    if isinstance(shape, msgspec.inspect.StructType):
        shape = next((f.type for f in shape.fields if f.encode_name == key), None)
    else:
        shape = getattr(shape, "item_type", None) or getattr(shape, "value_type", None)
    return shape.types[0] if isinstance(shape, msgspec.inspect.UnionType) else shape


def _nearest(key: str, shape: Any) -> str:
    known = [f.encode_name for f in getattr(shape, "fields", ())]
    return did_you_mean(key.lower(), known, f"The settings here are: {', '.join(known)}.", quote="`")


def _line_of(path: str, text: str) -> str:
    """Return `:LINE` for a dotted path, by following its keys down the text."""
    position = None
    for key, index in re.findall(r"([^.\[\]]+)(?:\[(\d+)\])?", path):
        pattern = re.compile(rf"(?<![\w-]){re.escape(key)}[\"']?[ \t]*[=\].]")
        places = [found.start() for found in pattern.finditer(text, position or 0)]
        if places:
            position = places[min(int(index or 0), len(places) - 1)]
    if position is None:
        return ""
    line = text.count("\n", 0, position) + 1
    return f":{line}"
