"""Evaluates the generator expressions in a list of files, as cmake-generator-expressions(7) has them."""

import re

from apidoc.build.cmake.conditions import is_true
from apidoc.build.cmake.state import CMakeState
from apidoc.build.model import UNKNOWN

_PART = re.compile(r"(\$<|[>:,])")
_CHARACTERS = {"COMMA": ",", "SEMICOLON": ";", "ANGLE-R": ">"}


def evaluated(state: CMakeState, text: str) -> str:
    """Return the text with each expression replaced. One that is not understood is UNKNOWN."""
    if "$<" not in text:
        return text
    opened: list[list[list[str]]] = [[[]]]  # for each open expression, the pieces of its name and parameters
    parts = _PART.split(text)
    state.files.spend(len(parts) * 50)
    for part in parts:
        fields = opened[-1]
        if part == "$<":
            opened.append([[]])
        elif len(opened) > 1 and part == ">":
            name, *parameters = map("".join, opened.pop())
            opened[-1][-1].append(value := _value(state, name, parameters))
            state.files.spend(len(value))
        elif len(opened) > 1 and part == (":" if len(fields) == 1 else ","):
            fields.append([])
        else:
            fields[-1].append(part)
    return "".join(opened[0][0]) if len(opened) == 1 else UNKNOWN


def _value(state: CMakeState, name: str, parameters: list[str]) -> str:
    """Return one expression's value. A condition that an option may change yields both sides' files."""
    content = ",".join(parameters)
    match name, parameters:
        case "0" | "INSTALL_INTERFACE", _:
            return ""
        case "IF", [condition, then, otherwise]:
            return {"1": then, "0": otherwise}.get(condition, f"{then};{otherwise}")
        case "TARGET_PROPERTY", [owner, key]:
            return state.variables.get_property(f"{owner} {key}") or UNKNOWN
        case "PLATFORM_ID", [_, *_]:
            return str(int("Linux" in parameters))
        case _ if name in ("1", "BUILD_INTERFACE", UNKNOWN):
            return content
        case _ if UNKNOWN in content:
            return UNKNOWN
        case "BOOL", _:
            return UNKNOWN if state.variables.is_adjustable else str(int(is_true(content)))
        case "STREQUAL", [left, right]:
            return UNKNOWN if state.variables.is_adjustable else str(int(left == right))
        case "NOT", _:
            return str(int(content == "0"))
        case "AND" | "OR", _:
            return str(int((all if name == "AND" else any)(value == "1" for value in parameters)))
    return _CHARACTERS.get(name, UNKNOWN)
