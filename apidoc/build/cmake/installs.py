"""The CMake commands that find, copy, configure and install files."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from apidoc.build.cmake.expressions import evaluated
from apidoc.build.cmake.patterns import matches
from apidoc.build.cmake.state import CMakeState
from apidoc.build.cmake.syntax import keyword_groups
from apidoc.build.cmake.values import Handler
from apidoc.build.cmake.variables import LATER, as_list
from apidoc.build.files import fits_glob
from apidoc.build.model import UNKNOWN
from apidoc.build.names import HEADER_IN_TEXT, is_header

_INSTALL_KEYWORDS = """
    FILES PROGRAMS DIRECTORY TARGETS DESTINATION TYPE RENAME COMPONENT CONFIGURATIONS OPTIONAL PERMISSIONS
    FILE_PERMISSIONS DIRECTORY_PERMISSIONS USE_SOURCE_PERMISSIONS NO_SOURCE_PERMISSIONS EXCLUDE_FROM_ALL
    FILES_MATCHING PATTERN REGEX EXPORT RUNTIME LIBRARY ARCHIVE PUBLIC_HEADER PRIVATE_HEADER FILE_SET INCLUDES
    MESSAGE_NEVER FOLLOW_SYMLINK_CHAIN
"""
_COMMAND_KEYWORDS = """
    OUTPUT COMMAND DEPENDS MAIN_DEPENDENCY BYPRODUCTS WORKING_DIRECTORY COMMENT VERBATIM OUTPUT_FILE
    OUTPUT_VARIABLE RESULT_VARIABLE ERROR_VARIABLE
"""
_COPY_IN_CODE = re.compile(r"\bfile\s*\(\s*(?:INSTALL|COPY)|\bconfigure_file\b|-E\s+copy", re.IGNORECASE)


def _listed(state: CMakeState, listed: list[str]) -> list[str]:
    return as_list(evaluated(state, ";".join(listed)))


def _paths(state: CMakeState, listed: list[str]) -> list[str]:
    return list(map(state.source_path, _listed(state, listed)))


def install(state: CMakeState, arguments: list[str]) -> None:
    groups = keyword_groups(arguments, _INSTALL_KEYWORDS)
    folder = (groups.get("DESTINATION") or groups.get("TYPE") or [UNKNOWN])[-1]
    if arguments[0] in ("FILES", "PROGRAMS"):
        for path in _paths(state, groups[arguments[0]]):
            state.recorder.install(path, folder, *groups.get("RENAME", [])[:1])
    elif arguments[0] == "DIRECTORY":
        for path, name in _folder_contents(state, groups["DIRECTORY"], arguments):
            state.recorder.install(path, folder, name)
    elif arguments[0] == "TARGETS":
        _install_property(state, groups["TARGETS"], "PUBLIC_HEADER", _place_of("PUBLIC_HEADER", arguments))
        for name in groups.get("FILE_SET", []):
            _install_property(
                state, groups["TARGETS"], f"HEADER_SET_{name}", _place_of("FILE_SET", arguments)
            )
    elif arguments[0] in ("CODE", "SCRIPT"):
        code = arguments[1] if arguments[0] == "CODE" else state.files.text(state.source_path(arguments[1]))
        if _COPY_IN_CODE.search(code) and (HEADER_IN_TEXT.search(code) or "/include" in code):
            state.recorder.not_understood()


def _place_of(keyword: str, arguments: list[str]) -> str:
    """Return the DESTINATION that `install(TARGETS)` gives to one kind of file."""
    after = arguments[arguments.index(keyword) :] if keyword in arguments else []
    return (keyword_groups(after, "DESTINATION").get("DESTINATION") or [f"include{UNKNOWN}"])[0]


def _install_property(state: CMakeState, targets: list[str], name: str, folder: str) -> None:
    """Install the headers that a property of each target lists, with their paths from its base folders."""
    for owner in targets:
        state.source_folder = state.targets.get(owner, state.source_folder)
        bases = _paths(state, [state.variables.get_property(f"{owner} {name} BASE_DIRS") or ""])
        for path in _paths(state, [state.variables.get_property(f"{owner} {name}") or ""]):
            inner = (path.removeprefix(f"{base}/") for base in bases if path.startswith(f"{base}/"))
            state.recorder.install(path, folder, next(inner, None))


def may_touch_header(name: str, arguments: list[str]) -> bool:
    """Tell from a sketch of its arguments whether a command needs them in full."""
    if name == "file" and arguments[0] in ("WRITE", "APPEND"):
        return any(LATER in path or is_header(path) for path in arguments[1:2])
    if name in ("add_custom_command", "add_custom_target", "execute_process"):
        groups = keyword_groups(arguments, _COMMAND_KEYWORDS)
        outputs = [word for key in ("OUTPUT", "BYPRODUCTS", "OUTPUT_FILE") for word in groups.get(key, [])]
        words = outputs + groups.get("COMMAND", [])
        return (
            "SOURCES" in arguments
            or any(LATER in word for word in outputs)
            or any(word.startswith("copy") or is_header(word) for word in words)
        )
    return True


def _target_sources(state: CMakeState, arguments: list[str]) -> None:
    name, group, variables = None, "", state.variables
    listed: dict[tuple[str, str], list[str]] = defaultdict(list)
    for keyword, argument in pairwise(arguments):
        if argument in ("PUBLIC", "PRIVATE", "INTERFACE", "FILE_SET", "FILES", "BASE_DIRS", "TYPE"):
            group = argument
        elif keyword == "FILE_SET":
            name = argument
            variables.append(f"{arguments[0]} HEADER_SETS", [name], True)
        elif name and group in ("FILES", "BASE_DIRS"):
            listed[f"{arguments[0]} HEADER_SET_{name}", group] += _paths(state, [argument])
    for (key, group), paths in listed.items():
        if group == "FILES" and "BASE_DIRS" not in arguments and not variables.get_property(key):
            variables.append(f"{key} BASE_DIRS", [state.source_folder], True)
        variables.append(key if group == "FILES" else f"{key} BASE_DIRS", paths, True)
    if name is None:
        sources = [word for word in arguments[1:] if word not in ("PUBLIC", "PRIVATE", "INTERFACE")]
        state.variables.append(f"{arguments[0]} SOURCES", _paths(state, sources), True)


def _folder_contents(
    state: CMakeState, folders: list[str], arguments: list[str]
) -> Iterator[tuple[str, str]]:
    """Return the headers that `install(DIRECTORY)` or `file(COPY)` takes, and their paths from there."""
    filters = [
        (keyword, pattern, following == "EXCLUDE")
        for keyword, pattern, following in zip(arguments, arguments[1:], [*arguments[2:], ""], strict=False)
        if keyword in ("PATTERN", "REGEX")
    ]

    def is_matched(path: str, is_exclusion: bool) -> bool:
        state.files.spend(len(filters) * len(path))
        return any(
            _fits_pattern(path, pattern) if keyword == "PATTERN" else matches(state.files, pattern, path)
            for keyword, pattern, excludes in filters
            if excludes == is_exclusion
        )

    for written in _listed(state, folders):
        folder = state.source_path(written)
        start = "" if written.endswith(("/", "/.")) or written == "." else f"{posixpath.basename(folder)}/"
        if UNKNOWN in folder or state.files.exists(folder):
            yield folder, posixpath.basename(folder)
        for path, inner in state.recorder.contents(folder):
            parts = inner.split("/")
            levels = ("/".join([folder, *parts[:depth]]) for depth in range(1, len(parts) + 1))
            is_chosen = "FILES_MATCHING" not in arguments or is_matched(path, False)
            if is_chosen and not any(is_matched(level, True) for level in levels):
                yield path, start + inner


def _fits_pattern(path: str, pattern: str) -> bool:
    """Tell whether the path ends as a PATTERN says. A wildcard matches no slash."""
    patterns = pattern.split("/")
    names = path.split("/")[-len(patterns) :]
    return len(names) == len(patterns) and all(map(fits_glob, names, patterns))


def _configure_file(state: CMakeState, arguments: list[str]) -> None:
    source, output = state.source_path(arguments[0]), state.binary_path(arguments[1])
    if "." not in posixpath.basename(output):
        output = f"{output}/{posixpath.basename(source)}"
    if "COPYONLY" in arguments:
        state.recorder.copy(source, output)
    else:
        state.recorder.configure(source, output, state.template_value)


def _file(state: CMakeState, arguments: list[str]) -> None:
    variables, recorder = state.variables, state.recorder
    match arguments:
        case ["GLOB" | "GLOB_RECURSE" as action, output, *rest]:
            variables.set(output, ";".join(_glob(state, rest, is_recursive=action == "GLOB_RECURSE")))
        case ["READ", path, output, *_]:
            variables.set(output, state.files.text(state.source_path(path)) or UNKNOWN)
        case ["STRINGS", path, output, *rest]:
            lines = (state.files.text(state.source_path(path)) or UNKNOWN).splitlines()
            for pattern in keyword_groups(rest, "REGEX").get("REGEX", [])[:1]:
                lines = [line for line in lines if line == UNKNOWN or matches(state.files, pattern, line)]
            variables.set(output, ";".join(lines))
        case ["COPY" | "INSTALL", *rest]:
            groups = keyword_groups(rest, _INSTALL_KEYWORDS)
            folder = state.binary_path(groups.get("DESTINATION", [])[0])
            for path, name in list(_folder_contents(state, groups[""], rest)):
                recorder.copy(path, f"{folder}/{name}")
        case ["COPY_FILE" | "CREATE_LINK" | "RENAME", source, output, *_]:
            recorder.copy(state.source_path(source), state.binary_path(output))
        case ["GENERATE", "OUTPUT", output, "INPUT", source, *_]:
            recorder.copy(state.source_path(source), state.binary_path(output))
        case ["WRITE", output, *_] | ["GENERATE" | "CONFIGURE", "OUTPUT", output, *_]:
            recorder.generate(state.binary_path(output))
        case ["RELATIVE_PATH", output, folder, path]:
            is_known = folder.startswith("/") and path.startswith("/")
            variables.set(output, posixpath.relpath(path, folder) if is_known else UNKNOWN)
        case ["TO_CMAKE_PATH" | "TO_NATIVE_PATH" | "REAL_PATH", path, output, *_]:
            variables.set(output, path)
        case _:
            variables.in_doubt.update(arguments[1:])


def _glob(state: CMakeState, arguments: list[str], is_recursive: bool) -> Iterator[str]:
    base, exists = None, state.files.exists
    for before, argument in pairwise(["", *arguments]):
        is_a_file = exists(argument)  # as the results of an earlier glob often are
        pattern = argument if is_a_file else state.source_path(argument)
        if before == "RELATIVE":
            base = pattern
        elif UNKNOWN in pattern:
            yield UNKNOWN + posixpath.splitext(pattern)[1]
        elif before != "LIST_DIRECTORIES":
            for path in [pattern] if is_a_file else _matching(state, pattern, is_recursive):
                yield posixpath.relpath(path, base) if base else path


def _matching(state: CMakeState, pattern: str, is_recursive: bool) -> list[str]:
    if state.files.exists(pattern):
        return [pattern]
    folder, name = posixpath.split(pattern)
    written = state.recorder.written_below(folder)
    if is_recursive:
        paths = [path for start in state.files.glob(folder) for path in state.files.below(start)] + written
    else:
        paths = state.files.glob(pattern) + [path for path in written if posixpath.dirname(path) == folder]
    return [path for path in paths if fits_glob(posixpath.basename(path), name)]


def _run_command(state: CMakeState, arguments: list[str]) -> None:
    """Record the files that a command would write, and those that `cmake -E` would copy. Nothing runs."""
    groups = keyword_groups(arguments, _COMMAND_KEYWORDS)
    for name in groups.get("OUTPUT_VARIABLE", [])[:1] + groups.get("RESULT_VARIABLE", [])[:1]:
        state.variables.is_adjustable = True
        state.variables.set(name, UNKNOWN)
    state.variables.in_doubt.update(groups.get("ERROR_VARIABLE", [])[:1])
    words = [word for key in ("DEPENDS", "MAIN_DEPENDENCY", "COMMAND") for word in groups.get(key, [])]
    inputs = _paths(state, words)
    needs = list(map(state.source_path, groups.get("DEPENDS", [])))
    for key in ("OUTPUT", "BYPRODUCTS", "OUTPUT_FILE"):
        for output in map(state.binary_path, groups.get(key, [])):
            state.recorder.ingredients.add(output, inputs, needs)
            if is_header(output):
                state.recorder.generate(output, inputs)
    for before, word in pairwise(words):
        if before == ">>":
            state.recorder.ingredients.appended_to.add(state.binary_path(word))
    for command in " ".join(arguments).split("COMMAND "):
        match keyword_groups(command.split(), _COMMAND_KEYWORDS)[""]:
            case ["cmake", "-E", action, *sources, output] if action.startswith(("copy", "create_symlink")):
                for source in _paths(state, sources):
                    _copy(state, source, state.binary_path(output))


def _add_custom_target(state: CMakeState, arguments: list[str]) -> None:
    state.targets[arguments[0]] = state.source_folder
    sources = keyword_groups(arguments, f"{_COMMAND_KEYWORDS} SOURCES").get("SOURCES", [])
    state.variables.set_property(f"{arguments[0]} SOURCES", ";".join(sources))
    _run_command(state, arguments)


def _copy(state: CMakeState, source: str, output: str) -> None:
    """Note the copy of a folder's content, or of a file to a new name or into a folder."""
    for path, name in list(state.recorder.contents(source)):
        state.recorder.copy(path, f"{output}/{name}")
    state.recorder.copy(source, output if is_header(output) else f"{output}/{posixpath.basename(source)}")


def _generate_export_header(state: CMakeState, arguments: list[str]) -> None:
    groups = keyword_groups(arguments, "BASE_NAME EXPORT_FILE_NAME")
    name = f"{groups.get('BASE_NAME', arguments)[0].lower()}_export.h"
    state.recorder.generate(state.binary_path(groups.get("EXPORT_FILE_NAME", [name])[0]))


def _install_by_wrapper(state: CMakeState, arguments: list[str]) -> None:
    if arguments[0] in ("FILES", "DIRECTORY", "TARGETS"):
        install(state, arguments)
    if arguments[0] in ("FILES", "DIRECTORY"):
        return
    for keyword, argument in pairwise(["", *arguments]):
        path = state.source_path(argument)
        if is_header(argument):
            state.recorder.install(path, UNKNOWN)
        elif keyword == "DESTINATION":
            continue
        elif posixpath.basename(argument.rstrip("/")) == "include":
            for header, name in state.recorder.contents(path):
                state.recorder.install(header, UNKNOWN, name)
        elif argument and argument not in state.targets and any(state.recorder.contents(path)):
            state.recorder.not_understood()


def deferred(handler: Handler) -> Handler:
    return lambda state, arguments: state.at_install(lambda: handler(state, arguments))


def wrapper_named(name: str) -> Handler | None:
    """Return a handler for an external wrapper such as `sdk_install_targets`, taken to install its input."""
    return deferred(_install_by_wrapper) if "install" in name.split("_") else None


ASSIGNING: dict[str, Handler] = {"target_sources": _target_sources}
COMMANDS: dict[str, Handler] = {
    "install": deferred(install),
    "configure_file": _configure_file,
    "file": _file,
    "generate_export_header": _generate_export_header,
    **dict.fromkeys(["execute_process", "add_custom_command"], _run_command),
    "add_custom_target": _add_custom_target,
}
