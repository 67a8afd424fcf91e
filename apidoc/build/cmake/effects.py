"""Finds from its text what a function can do to its caller, so that a call can be put off.

Many functions write a source file for each kernel, and hand a list of them back. Such a call matters only
through the variables that it hands back, provided that no file which it writes is a header. A backward slice
from the paths that it writes gives the variables that those names can come from.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from apidoc.build.cmake import values
from apidoc.build.cmake.syntax import WORD, Argument, Command, within
from apidoc.build.files import Files
from apidoc.build.names import is_header

_CONTROL = ("if", "elseif", "else", "while", "break", "continue")
_ASSIGNING = {*values.COMMANDS, "set", "unset", "foreach"} - {"cmake_parse_arguments"}
_COMPUTED_NAME = re.compile(r"\$\{[\w.-]*\$")
_ARGUMENTS = re.compile(r"ARG(?:N|V\d*)")


class Effects(NamedTuple):
    """All that a function does which its caller could notice."""

    outputs: frozenset[str]
    """The variables that it may set in its caller's scope."""
    words: frozenset[str]
    """The words in it, any of which may name a variable."""
    path_sources: frozenset[str]
    """The variables from which the names of the files that it writes are made."""


def names_header(text: str) -> bool:
    """Tell whether a list holds a header's name, or the suffix of one."""
    return any(is_header(f".{item}") for item in text.split(";"))


def effects_of(files: Files, name: str, definitions: Mapping[str, Command]) -> Effects | None:
    """Return the effects of a function with a loop, or None if it may do more than they can say."""
    outputs: set[str] = set()
    paths: list[Argument] = []
    made_from: dict[str, list[Command]] = defaultdict(list)
    commands = list(_reached(name, definitions))
    files.spend(len(commands) * 100)
    for command, can_reach_caller in commands:
        texts = [text for _, text in command.arguments]
        assigned: list[str] | None = []
        match command.name, texts:
            case ("set" | "unset", [output, *_, "PARENT_SCOPE"]) if "$" not in output:
                assigned = [output]
                outputs.update(assigned if can_reach_caller else ())
            case _ if {"PARENT_SCOPE", "CACHE"} & {*texts}:
                return None
            case "file", ["WRITE" | "APPEND", *_]:
                paths += command.arguments[1:2]
            case "configure_file", _:
                paths += command.arguments[:2]
            case _:
                assigned = _assigned(command.name, texts, definitions)
        if assigned is None:
            return None
        for variable in assigned + ["CMAKE_MATCH"] * bool({"MATCHES", "REGEX"} & {*texts}):
            made_from["$" if "$" in variable else variable].append(command)
    if not any(command.name in ("foreach", "while") for command, _ in commands):
        return None
    sources = _slice(paths, made_from) if paths else frozenset[str]()
    words = frozenset(word for command, _ in commands for word in command.words)
    return None if sources is None else Effects(frozenset(outputs), words, sources)


def _reached(name: str, definitions: Mapping[str, Command]) -> Iterator[tuple[Command, bool]]:
    """Yield each command that a call may run, and whether its PARENT_SCOPE may be the caller's scope."""
    called, seen = [name], {name}
    for function in called:
        for command in within(definitions[function].body):
            yield command, function == name or definitions[function].name == "macro"
            if command.name in definitions and command.name not in seen:
                seen.add(command.name)
                called.append(command.name)


def _assigned(name: str, texts: list[str], definitions: Mapping[str, Command]) -> list[str] | None:
    """Return the arguments that may name the variables which a command sets, or None if it may do more."""
    match name, texts:
        case ("file", ["REMOVE" | "MAKE_DIRECTORY", *_]) | ("return", []):
            return []
        case "file", ["READ" | "STRINGS", _, output, *_]:
            return [output]
        case _ if name in _CONTROL:
            return []
        case _ if name in _ASSIGNING:
            return _results(name, texts)
        case _ if name in definitions:
            return ["ARGV", *(text for _, text in definitions[name].arguments[1:])]
    return None


def _results(name: str, texts: list[str]) -> list[str]:
    """Return the arguments in which a command of `_ASSIGNING` takes the names for its results."""
    match name, texts:
        case "string", ["REGEX", "REPLACE", *_]:
            return texts[4:5]
        case "string", ["REGEX" | "REPLACE" | "FIND", *_]:
            return texts[3:4]
        case "string", ["JOIN" | "CONFIGURE", *_]:
            return texts[2:3]
        case ("string", ["APPEND" | "PREPEND" | "CONCAT" | "TIMESTAMP", *_]) | ("math", _):
            return texts[1:2]
        case ("string", _) | ("list", ["LENGTH" | "GET" | "FIND" | "JOIN" | "SUBLIST", *_]):
            return texts[-1:]
        case ("list", ["POP_FRONT" | "POP_BACK" | "TRANSFORM", *_]) | ("cmake_path", _):
            return texts
        case "list", _:
            return texts[1:2]
    return ["$"] if "ZIP_LISTS" in texts else texts[:1]


def _slice(paths: list[Argument], made_from: Mapping[str, list[Command]]) -> frozenset[str] | None:
    """Return the variables that the paths rest on, or None if the function itself may name a header."""
    if "$" in made_from:  # a variable whose name is computed
        return None
    seen: set[str] = set()
    waiting = list(paths)
    while waiting:
        text = waiting.pop().text
        if names_header(text) or _COMPUTED_NAME.search(text):
            return None
        for word in {*WORD.findall(text)} - seen:
            seen.add(word)
            key = "ARGV" if _ARGUMENTS.fullmatch(word) else re.sub(r"(?<=CMAKE_MATCH)_\d", "", word)
            for command in made_from.get(key, []):
                if command.name == "file":
                    return None
                waiting += command.arguments
    return frozenset(seen)
