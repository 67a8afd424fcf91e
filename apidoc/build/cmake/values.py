"""The CMake commands that compute with lists, strings and paths."""

import posixpath
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from apidoc.build.cmake.patterns import matches
from apidoc.build.cmake.state import CMakeState
from apidoc.build.cmake.syntax import keyword_groups
from apidoc.build.cmake.variables import UNSET, as_list
from apidoc.build.model import UNKNOWN
from apidoc.syntax.arithmetic import evaluate

if TYPE_CHECKING:
    import regex

Handler = Callable[[CMakeState, list[str]], None]
_CONVERSIONS: dict[str, Callable[[str], str]] = {
    "TOUPPER": str.upper,
    "TOLOWER": str.lower,
    "STRIP": str.strip,
    "GENEX_STRIP": lambda text: text,
    "LENGTH": lambda text: UNKNOWN if UNKNOWN in text else str(len(text)),
    "MAKE_C_IDENTIFIER": lambda text: re.sub(r"[^\w\x00]", "_", text),
}


def _list(state: CMakeState, arguments: list[str]) -> None:
    action, name, *rest = arguments
    variables = state.variables
    if action == "APPEND":
        variables.append(name, rest)
        return
    items = variables.items(name)
    match action, rest:
        case "LENGTH", [output]:
            name, items = output, [str(len(items))]
        case "GET", [*indexes, output]:
            variables.set(output, UNKNOWN)  # it stays so if the list is unknown, and so too short
            name, items = output, [items[int(index)] for index in indexes]
        case "FIND", [item, output]:
            name, items = output, [str(items.index(item) if item in items else -1)]
        case "JOIN", [glue, output]:
            state.files.spend(len(glue) * len(items))
            name, items = output, [glue.join(items)]
        case "SUBLIST", [start, length, output]:
            name, items = output, items[int(start) :][: None if length == "-1" else int(length)]
        case "POP_FRONT" | "POP_BACK", _:
            for output in rest or [""]:
                variables.set(output, items.pop(0 if action == "POP_FRONT" else -1))
        case "TRANSFORM", _:
            groups = keyword_groups(rest, "OUTPUT_VARIABLE")
            name = groups.get("OUTPUT_VARIABLE", [name])[0]
            items = [_transformed(state, item, groups[""]) for item in items]
        case _:
            items = _edited(state, items, [action, *rest])
    variables.set(name, ";".join(items))


def _edited(state: CMakeState, items: list[str], action: list[str]) -> list[str]:
    """Return a list after one of the actions that set no other variable."""
    match action:
        case ["PREPEND", *added]:
            return added + items
        case ["INSERT", index, *added]:
            return items[: int(index)] + added + items[int(index) :]
        case ["REMOVE_ITEM", *lists]:
            removed = {item for listed in lists for item in as_list(listed)}
            return [item for item in items if item not in removed]
        case ["REMOVE_AT", *indexes]:
            places = {range(len(items))[int(index)] for index in indexes}
            return [item for place, item in enumerate(items) if place not in places]
        case ["REVERSE", *_]:
            return items[::-1]
        case ["SORT", *how]:
            return sorted(items, key=str.lower if "INSENSITIVE" in how else str, reverse="DESCENDING" in how)
        case ["REMOVE_DUPLICATES", *_]:
            return list(dict.fromkeys(items))
        case ["FILTER", mode, "REGEX", pattern]:
            keeps = mode == "INCLUDE"
            return [i for i in items if UNKNOWN in i or bool(matches(state.files, pattern, i)) == keeps]
    return [UNKNOWN]


def _transformed(state: CMakeState, item: str, action: list[str]) -> str:
    state.files.spend(len(action[-1]))
    match action:
        case ["PREPEND", text]:
            return text + item
        case ["APPEND", text]:
            return item + text
        case ["REPLACE", pattern, replacement]:
            return _replaced(state, pattern, replacement, item)
        case [conversion] if conversion in _CONVERSIONS:
            return _CONVERSIONS[conversion](item)
    return UNKNOWN


def _replaced(state: CMakeState, pattern: str, replacement: str, text: str) -> str:
    def filled(match: "regex.Match[str]") -> str:
        state.files.spend(len(replacement) * (1 + len(match[0])))
        return re.sub(r"\\(\d)", lambda group: match[int(group[1])] or "", replacement)

    parts, position = [], 0
    for match in matches(state.files, pattern, text):
        if match[0]:
            parts += [text[position : match.start()], filled(match)]
            position = match.end()
            state.set_groups(match)
    return "".join([*parts, text[position:]])


def _string(state: CMakeState, arguments: list[str]) -> None:
    variables = state.variables
    match arguments:
        case ["REGEX", "REPLACE", pattern, replacement, output, *inputs]:
            value = _replaced(state, pattern, replacement, "".join(inputs))
        case ["REGEX", mode, pattern, output, *inputs]:
            text = "".join(inputs)
            found = matches(state.files, pattern, text)[: 1 if mode == "MATCH" else None]
            state.set_groups(found[-1] if found else None)
            value = UNKNOWN if UNKNOWN in text else ";".join(match[0] for match in found)
        case ["REPLACE", old, new, output, *inputs]:
            text = "".join(inputs)
            state.files.spend(text.count(old) * len(new))
            value = text.replace(old, new) if old else text
        case ["APPEND", output, *inputs]:
            value = "".join([variables.get(output) or "", *inputs])
        case ["PREPEND", output, *inputs]:
            value = "".join([*inputs, variables.get(output) or ""])
        case ["CONCAT", output, *inputs]:
            value = "".join(inputs)
        case ["JOIN", glue, output, *inputs]:
            state.files.spend(len(glue) * len(inputs))
            value = glue.join(inputs)
        case ["SUBSTRING", text, start, length, output]:
            value = (
                UNKNOWN if UNKNOWN in text else text[int(start) :][: None if length == "-1" else int(length)]
            )
        case ["FIND", text, part, output, *reverse]:
            value = str(text.rfind(part) if reverse else text.find(part))
        case ["COMPARE", "EQUAL" | "NOTEQUAL" as test, left, right, output]:
            value = str(int((left == right) == (test == "EQUAL")))
        case [action, text, output] if action in _CONVERSIONS:
            value = _CONVERSIONS[action](text)
        case ["TIMESTAMP", output, *_] | ["CONFIGURE", _, output, *_] | [*_, output]:
            value = UNKNOWN
    variables.set(output, value)


def _math(state: CMakeState, arguments: list[str]) -> None:
    value = evaluate(arguments[2])
    spelling = hex if "HEXADECIMAL" in arguments else str
    state.variables.set(arguments[1], UNKNOWN if value is None else spelling(value))


def _get_filename_component(state: CMakeState, arguments: list[str]) -> None:
    output, path, mode, *rest = arguments
    if mode in ("ABSOLUTE", "REALPATH"):
        value = state.source_path(
            posixpath.join(*keyword_groups(rest, "BASE_DIR").get("BASE_DIR", [])[:1], path)
        )
    else:
        value = _path_part(path, mode)
    state.variables.set(output, value)


def _path_part(path: str, mode: str) -> str:
    folder, name = posixpath.split(path)
    stem, dot, extension = name.partition(".")
    last_stem, last_extension = posixpath.splitext(name)
    parts = {"NAME": name, "FILENAME": name, "NAME_WE": stem, "STEM": stem, "NAME_WLE": last_stem}
    parts |= {"EXT": dot + extension, "EXTENSION": dot + extension, "LAST_EXT": last_extension}
    return folder if mode in ("DIRECTORY", "PATH", "PARENT_PATH") else parts.get(mode, UNKNOWN)


def _cmake_path(state: CMakeState, arguments: list[str]) -> None:
    action, name, *rest = arguments
    path = state.variables.get(name) or ""
    groups = keyword_groups(rest, "OUTPUT_VARIABLE NORMALIZE BASE_DIRECTORY")
    output = groups.get("OUTPUT_VARIABLE", [name])[0]
    if action == "GET":
        state.variables.set(rest[-1], _path_part(path, rest[0]))
    elif action == "SET":
        state.variables.set(name, rest[-1])
    elif action == "APPEND":
        state.variables.set(output, posixpath.join(path, *groups[""]))
    elif action == "ABSOLUTE_PATH":
        state.variables.set(
            output, state.source_path(posixpath.join(*groups.get("BASE_DIRECTORY", []), path))
        )
    elif action in ("NORMAL_PATH", "RELATIVE_PATH") and path.startswith("/"):
        start = groups.get("BASE_DIRECTORY", [state.source_folder])[0]
        is_normal = action == "NORMAL_PATH"
        state.variables.set(output, posixpath.normpath(path) if is_normal else posixpath.relpath(path, start))
    elif action.startswith(("HAS_", "IS_", "COMPARE", "NATIVE", "CONVERT")):
        state.variables.set(rest[-1], UNKNOWN)
    else:
        state.variables.set(output, path if action == "NORMAL_PATH" else UNKNOWN)


def _parse_arguments(state: CMakeState, arguments: list[str]) -> None:
    variables = state.variables
    if arguments[0] == "PARSE_ARGV":
        arguments = [*arguments[2:6], *variables.items("ARGV")[int(arguments[1]) :]]
    prefix, (flags, singles, multiples) = arguments[0], map(as_list, arguments[1:4])
    given = [item for argument in arguments[4:] for item in as_list(argument)]
    state.files.spend(len(given) * len(flags + singles + multiples))
    groups = keyword_groups(given, " ".join(flags + singles + multiples))
    unparsed = groups[""]
    # Which keywords a call has does not depend on an option, even where their values do.
    is_adjustable = variables.is_adjustable
    for keyword in flags + singles + multiples:
        found = groups.get(keyword, [])
        taken = len(found) if keyword in multiples else int(keyword in singles)
        unparsed += found[taken:]
        value = str(keyword in groups).upper() if keyword in flags else ";".join(found[:taken]) or UNSET
        variables.is_adjustable = is_adjustable and keyword in groups and keyword not in flags
        variables.set(f"{prefix}_{keyword}", value)
    variables.is_adjustable = is_adjustable
    variables.set(f"{prefix}_UNPARSED_ARGUMENTS", ";".join(unparsed) or UNSET)


def _separate_arguments(state: CMakeState, arguments: list[str]) -> None:
    text = arguments[-1] if len(arguments) > 2 else state.variables.get(arguments[0]) or ""
    state.variables.set(arguments[0], ";".join(text.split()))


COMMANDS: dict[str, Handler] = {
    "list": _list,
    "string": _string,
    "math": _math,
    "get_filename_component": _get_filename_component,
    "cmake_path": _cmake_path,
    "cmake_parse_arguments": _parse_arguments,
    "separate_arguments": _separate_arguments,
}
