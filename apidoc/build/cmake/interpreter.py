"""This module follows CMake's control flow: branches, loops, calls, included files and subfolders."""

import contextlib
import posixpath
from collections.abc import Sequence

from apidoc.build.cmake import installs, settings, values
from apidoc.build.cmake.conditions import Condition
from apidoc.build.cmake.state import CMakeState
from apidoc.build.cmake.syntax import Command, keyword_groups, parse
from apidoc.build.cmake.variables import UNSET
from apidoc.build.files import MOST_STEPS, SOURCE, absolute, relative
from apidoc.build.model import UNKNOWN, Origin, When
from apidoc.build.names import FOREIGN
from apidoc.build.recorder import Recorder

_COMMANDS = values.COMMANDS | settings.COMMANDS | installs.COMMANDS
_JUMPS = ("return", "break", "continue")
_ASSIGNING = {*values.COMMANDS, "set", "if", "elseif", "else", "foreach", "break", "continue"}
_MOST_WHILE_ROUNDS = 200
_MOST_STEPS_OF_A_LOOP = MOST_STEPS // 5


def read_cmake(recorder: Recorder, folder: str) -> None:
    interpreter = _CMakeInterpreter(CMakeState(recorder, folder))
    interpreter.enter(folder, interpreter.state.binary_folder)
    interpreter.state.run_install()


class _CMakeInterpreter:
    """A _CMakeInterpreter runs commands. It enters every branch that some option could choose."""

    def __init__(self, state: CMakeState) -> None:
        self.state = state
        self._variables = state.variables
        self._recorder = state.recorder
        self._running: list[str] = []
        """The files and the functions that have been entered and not left."""

    def enter(self, source_folder: str, binary_folder: str) -> None:
        state = self.state
        outer = state.source_folder, state.binary_folder
        state.source_folder, state.binary_folder = source_folder, binary_folder
        with self._variables.scope():
            self._variables.scopes[-1].update(
                CMAKE_CURRENT_SOURCE_DIR=source_folder, CMAKE_CURRENT_BINARY_DIR=binary_folder
            )
            self._run_file(f"{source_folder}/CMakeLists.txt")
        state.source_folder, state.binary_folder = outer

    def _run_file(self, path: str) -> None:
        if path in self._running:
            return
        scope = self._variables.scopes[-1]
        place = {"CMAKE_CURRENT_LIST_FILE": path, "CMAKE_CURRENT_LIST_DIR": posixpath.dirname(path)}
        outer = {name: scope.get(name, "") for name in place}
        scope.update(place)
        self._running.append(path)
        self._run(parse(relative(path), self.state.files.text(path)))
        self._running.pop()
        scope.update(outer)

    def _run(self, commands: Sequence[Command]) -> str | None:
        """Run a block, and give the `return`, `break` or `continue` with which a default build leaves it."""
        files = self.state.files
        with files.nested():
            for index, command in enumerate(commands, 1):
                files.spend(len(command.arguments) * 20)
                self._variables.is_adjustable = False
                jump, when = self._branch(command) if command.name == "if" else (self._command(command), None)
                if jump:
                    if when == When.BY_DEFAULT:  # with other options, the build goes on
                        self._run_when(When.ON_REQUEST, commands[index:])
                    return jump
        return None

    def _branch(self, command: Command) -> tuple[str | None, When]:
        """The default branch runs first, so that it does not overwrite the headers that the others list."""
        result: tuple[str | None, When] = None, When.ALWAYS
        remaining, others = When.ALWAYS, []
        for branch in (command, *command.branches):
            is_tested = branch.name != "else" and remaining > When.NEVER
            holds = Condition(self.state, branch.arguments).evaluate() if is_tested else When.ALWAYS
            when, remaining = min(remaining, holds), min(remaining, holds.negated)
            if when >= When.BY_DEFAULT:
                result = self._run_when(when, branch.body), when
            elif branch.body and (when > When.NEVER or _names_other_system(command)):
                others.append((when, branch.body))
        for when, body in others:
            self._run_when(when, body)
        return result

    def _run_when(self, when: When, commands: Sequence[Command]) -> str | None:
        if when == When.ALWAYS:
            return self._run(commands)
        outer = self._recorder.when
        self._recorder.when = min(outer, when)
        self._variables.enter_branch(when)
        jump = self._run(commands)
        self._variables.leave_branch(when)
        self._recorder.when = outer
        return jump

    def _command(self, command: Command) -> str | None:
        name = command.name
        if name in _JUMPS:
            return name
        if name == "while":
            return self._while(command)
        if name == "block":
            return self._run(command.body)
        arguments = self._variables.expand(command.arguments)
        if not arguments and name not in self.state.definitions:
            return None
        if name == "foreach":
            return self._foreach(command, arguments)
        if name in ("function", "macro"):
            self.state.definitions[arguments[0].lower()] = command
        elif name == "include":
            self._include(arguments[0])
        elif name in ("add_subdirectory", "subdirs"):
            for folder in arguments if name == "subdirs" else arguments[:1]:
                self._add_subdirectory(folder, arguments[1:] if name == "add_subdirectory" else [])
        elif name in self.state.definitions and name not in _COMMANDS:
            self._call(name, arguments)
        elif handler := _COMMANDS.get(name) or settings.check_named(name) or installs.wrapper_named(name):
            self._recorder.origin = Origin(command.file, command.line)
            # CMake would refuse these arguments. Here they may only rest on a value that is unknown.
            with contextlib.suppress(IndexError, ValueError):
                handler(self.state, arguments)
        return None

    def _while(self, command: Command) -> str | None:
        for _ in range(_MOST_WHILE_ROUNDS):
            if Condition(self.state, command.arguments).evaluate() < When.BY_DEFAULT:
                break
            if (jump := self._run(command.body)) in ("break", "return"):
                return jump if jump == "return" else None
        return None

    def _foreach(self, command: Command, arguments: list[str]) -> str | None:
        name, *items = arguments
        if items[:1] == ["IN"]:
            groups = keyword_groups(items[1:], "LISTS ITEMS")
            items = [item for listed in groups.get("LISTS", []) for item in self._variables.items(listed)]
            items += groups.get("ITEMS", [])
        elif items[:1] == ["RANGE"]:
            items = _range(items[1:])
        is_adjustable, outer = self._variables.is_adjustable, self._variables.scopes[-1].get(name)
        jump, files = None, self.state.files
        last_step, before = files.steps + _MOST_STEPS_OF_A_LOOP, dict(self._variables.scopes[-1])
        files.spend(len(before))
        for item in items:
            if files.steps > last_step and _only_assigns(command.body):
                self._forget_changes(before)
                break
            self._variables.is_adjustable = is_adjustable
            self._variables.set(name, item)
            if (jump := self._run(command.body)) in ("break", "return"):
                break
        self._variables.set(name, outer)
        return jump if jump == "return" else None

    def _forget_changes(self, before: dict[str, str]) -> None:
        """A loop that picks the files to format from all of the tree's must not use up every step."""
        for name, value in list(self._variables.scopes[-1].items()):
            if before.get(name) is not value:
                self._variables.set(name, UNKNOWN)

    def _include(self, name: str) -> None:
        modules = (f"{folder}/{name}.cmake" for folder in self._variables.items("CMAKE_MODULE_PATH"))
        paths = map(self.state.source_path, (*modules, name))
        if path := next(filter(self.state.files.exists, paths), None):
            self._run_file(path)

    def _add_subdirectory(self, folder: str, rest: list[str]) -> None:
        source = self.state.source_path(folder)
        if "EXCLUDE_FROM_ALL" in rest or FOREIGN.search(f"{relative(source)}/"):
            return
        inside = posixpath.relpath(source, self.state.source_folder) if source.startswith("/") else folder
        self.enter(source, self.state.binary_path(rest[0] if rest and rest[0] != "SYSTEM" else inside))

    def _call(self, name: str, arguments: list[str]) -> None:
        # A recursion ends by a condition, and a branch that is not the default one ignores that.
        if not self.state.definitions[name].body:
            return
        if name in self._running and self._recorder.when < When.BY_DEFAULT:
            return
        definition = self.state.definitions[name]
        parameters = [parameter.text for parameter in definition.arguments[1:]]
        bound: dict[str, str] = {f"ARGV{index}": UNSET for index in range(10)}
        bound.update((f"ARGV{index}", argument) for index, argument in enumerate(arguments))
        bound.update(zip(parameters, arguments, strict=False))
        bound.update(ARGC=str(len(arguments)), ARGV=";".join(arguments))
        bound["ARGN"] = ";".join(arguments[len(parameters) :])
        bound["CMAKE_CURRENT_FUNCTION_LIST_DIR"] = absolute(SOURCE, posixpath.dirname(definition.file))
        self._running.append(name)
        with self._variables.scope() if definition.name == "function" else self._variables.restoring(bound):
            self._variables.bind(bound)
            self._run(definition.body)
        self._running.pop()


def _only_assigns(commands: Sequence[Command]) -> bool:
    return all(
        command.name in _ASSIGNING and _only_assigns([*command.body, *command.branches])
        for command in commands
    )


def _names_other_system(command: Command) -> bool:
    """Tell whether a branch that is never taken here may be another platform's."""
    words = (argument.text for branch in (command, *command.branches) for argument in branch.arguments)
    return any(
        word in ("WIN32", "MSVC", "APPLE", "ANDROID", "UNIX") or "SYSTEM_NAME" in word for word in words
    )


def _range(bounds: list[str]) -> list[str]:
    try:
        start, stop, *step = map(int, ["0", *bounds] if len(bounds) == 1 else bounds)
        numbers = range(start, stop + (1 if start <= stop else -1), *step[:1])
        return list(map(str, numbers[:10_000]))
    except ValueError:
        return []
