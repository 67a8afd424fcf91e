"""The CMake commands that set variables, options and properties, or examine the machine."""

from itertools import zip_longest

from apidoc.build import target
from apidoc.build.cmake.conditions import Condition, is_true
from apidoc.build.cmake.state import CMakeState
from apidoc.build.cmake.syntax import Argument, keyword_groups
from apidoc.build.cmake.values import Handler
from apidoc.build.cmake.variables import as_list
from apidoc.build.model import UNKNOWN, When

_KINDS_OF_TARGET = (
    "STATIC",
    "SHARED",
    "MODULE",
    "OBJECT",
    "INTERFACE",
    "IMPORTED",
    "GLOBAL",
    "EXCLUDE_FROM_ALL",
)


def _set(state: CMakeState, arguments: list[str]) -> None:
    name, *values = arguments
    variables = state.variables
    if values[-1:] == ["PARENT_SCOPE"]:
        variables.set(name, ";".join(values[:-1]), variables.scopes[-2])
    elif "CACHE" in values[-4:]:
        cut = values.index("CACHE")
        if name not in variables.cache or "FORCE" in values[cut:] or "INTERNAL" in values[cut:]:
            variables.set(name, ";".join(values[:cut]), variables.cache)
    else:
        variables.set(name, ";".join(values) if values else None)


def _unset(state: CMakeState, arguments: list[str]) -> None:
    variables = state.variables
    tables = {"CACHE": variables.cache, "PARENT_SCOPE": variables.scopes[-2]}
    variables.set(arguments[0], None, tables.get(arguments[-1]))


def _cached(state: CMakeState, name: str, value: str) -> None:
    if name not in state.variables.cache:
        state.variables.set(name, value, state.variables.cache)


def _option(state: CMakeState, arguments: list[str]) -> None:
    _cached(state, arguments[0], "ON" if arguments[2:] and is_true(arguments[2]) else "OFF")


def _dependent_option(state: CMakeState, arguments: list[str]) -> None:
    name, _, default, *conditions, otherwise = arguments
    words = " AND ".join(f"( {part} )" for condition in conditions for part in as_list(condition))
    spaced = words.replace("(", " ( ").replace(")", " ) ")
    when = Condition(state, [Argument("unquoted", word) for word in spaced.split()]).evaluate()
    _cached(state, name, default if when >= When.UNCERTAIN else otherwise)


def _project(state: CMakeState, arguments: list[str]) -> None:
    name, variables = arguments[0], state.variables
    state.recorder.projects.add(state.source_folder)
    state.recorder.project_names.add(name)
    is_top = variables.get("CMAKE_PROJECT_NAME") is None
    variables.is_adjustable = False
    facts = {"SOURCE_DIR": state.source_folder, "BINARY_DIR": state.binary_folder}
    facts["IS_TOP_LEVEL"] = "ON" if is_top else "OFF"
    if version := keyword_groups(arguments[1:], "VERSION").get("VERSION"):
        parts = ("VERSION_MAJOR", "VERSION_MINOR", "VERSION_PATCH", "VERSION_TWEAK")
        facts |= dict(zip_longest(parts, version[0].split(".")[:4], fillvalue=""), VERSION=version[0])
        if UNKNOWN in version[0]:
            facts |= dict.fromkeys(parts, UNKNOWN)
    for fact, value in facts.items():
        variables.set(f"{name}_{fact}", value, variables.cache)
    for prefix in ("PROJECT", "CMAKE_PROJECT") if is_top else ("PROJECT",):
        for fact, value in (facts | {"NAME": name}).items():
            variables.set(f"{prefix}_{fact}", value)


def _add_target(state: CMakeState, arguments: list[str]) -> None:
    state.targets[arguments[0]] = state.source_folder
    sources = [word for word in arguments[1:] if word not in _KINDS_OF_TARGET]
    state.variables.set_property(f"{arguments[0]} SOURCES", ";".join(sources))
    if state.recorder.wants_libraries:
        kinds = [word for word in arguments[1:] if word in _KINDS_OF_TARGET] or ["SHARED"]
        version = state.variables.get("PROJECT_VERSION") or ""
        for name, value in (("KINDS", ";".join(kinds)), ("PROJECT_VERSION", version)):
            state.variables.set_property(f"{arguments[0]} {name}", value)


def _set_target_properties(state: CMakeState, arguments: list[str]) -> None:
    groups = keyword_groups(arguments, "PROPERTIES")
    pairs = groups.get("PROPERTIES", [])
    for owner in groups[""]:
        for name, value in zip(pairs[::2], pairs[1::2], strict=False):
            state.variables.set_property(f"{owner} {name}", value)


def _set_property(state: CMakeState, arguments: list[str]) -> None:
    groups = keyword_groups(arguments[1:], "APPEND APPEND_STRING PROPERTY")
    name, *values = groups.get("PROPERTY", [])
    for owner in groups[""] if arguments[0] == "TARGET" else arguments[:1]:
        if "APPEND" in groups:
            state.variables.append(f"{owner} {name}", values, is_property=True)
        else:
            state.variables.set_property(f"{owner} {name}", ";".join(values))


def _get_property(state: CMakeState, arguments: list[str]) -> None:
    owner = arguments[2] if arguments[1] == "TARGET" else arguments[1]
    _get_target_property(state, [arguments[0], owner, arguments[arguments.index("PROPERTY") + 1]])


def _get_target_property(state: CMakeState, arguments: list[str]) -> None:
    output, owner, name = arguments
    value = state.variables.get_property(f"{owner} {name}")
    if value is None:
        state.variables.is_adjustable = True
        value = "" if owner in ("GLOBAL", "DIRECTORY") else UNKNOWN
    state.variables.set(output, value)


def _find_package(state: CMakeState, arguments: list[str]) -> None:
    """Mark the package as found, as it would be on a packager's machine."""
    state.foreign_prefixes.add(f"{arguments[0].upper()}_")
    for name in (arguments[0], arguments[0].upper()):
        _cached(state, f"{name}_FOUND", "TRUE")


def _find_file(state: CMakeState, arguments: list[str]) -> None:
    _cached(state, arguments[0], f"/{UNKNOWN}")


def _check(state: CMakeState, arguments: list[str]) -> None:
    _cached(state, arguments[-1], UNKNOWN)


def _try_compile(state: CMakeState, arguments: list[str]) -> None:
    _cached(state, arguments[0], UNKNOWN)


def check_named(name: str) -> Handler | None:
    """Return a handler for a command such as `check_symbol_exists`, which sets its last argument."""
    return _check if name.startswith("check_") else None


def _check_include_files(state: CMakeState, arguments: list[str]) -> None:
    _cached(state, arguments[1], "1" if target.SYSTEM_HEADERS.issuperset(as_list(arguments[0])) else UNKNOWN)


def _check_type_size(state: CMakeState, arguments: list[str]) -> None:
    size = target.size_of(arguments[0])
    _cached(state, arguments[1], str(size or UNKNOWN))
    _cached(state, f"HAVE_{arguments[1]}", "TRUE" if size else UNKNOWN)


def _test_big_endian(state: CMakeState, arguments: list[str]) -> None:
    _cached(state, arguments[0], "0")


ASSIGNING: dict[str, Handler] = {
    "set": _set,
    "unset": _unset,
    "add_library": _add_target,
    "set_target_properties": _set_target_properties,
    "set_property": _set_property,
    "get_property": _get_property,
    "get_target_property": _get_target_property,
}
COMMANDS: dict[str, Handler] = {
    "option": _option,
    "cmake_dependent_option": _dependent_option,
    "project": _project,
    "check_type_size": _check_type_size,
    "try_compile": _try_compile,
    "test_big_endian": _test_big_endian,
    **dict.fromkeys(["find_package", "pkg_check_modules", "pkg_search_module"], _find_package),
    **dict.fromkeys(["find_file", "find_path", "find_library", "find_program"], _find_file),
    **dict.fromkeys(
        ["check_include_file", "check_include_files", "check_include_file_cxx"], _check_include_files
    ),
}
