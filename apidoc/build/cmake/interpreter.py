"""Interprets CMake's control flow: branches, loops, calls, included files and subfolders.

At an `if`, the default branch runs first, then each branch that an option or another platform could take. Of
those others, only additions to lists are kept. Commands that compute long values are put off (see
`deferral`), and install rules run last, once the targets are complete.
"""

import contextlib
import posixpath
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from apidoc.build.cmake import deferral, installs, libraries, rocm, settings
from apidoc.build.cmake.conditions import Condition
from apidoc.build.cmake.effects import Effects, effects_of
from apidoc.build.cmake.state import CMakeState
from apidoc.build.cmake.syntax import Command, keyword_groups, parse
from apidoc.build.cmake.variables import LATER, UNSET, Scope
from apidoc.build.files import SOURCE, LimitReached, absolute, is_foreign, relative
from apidoc.build.lazy import Lazy
from apidoc.build.model import UNKNOWN, Origin, When
from apidoc.build.recorder import Recorder

_COMMANDS = settings.COMMANDS | installs.COMMANDS
_JUMPS = ("return", "break", "continue")
_MOST_ROUNDS = 10_000
_OPTION_STEPS = 100_000
"""The step budget of a branch that no default build takes. Past it, its loops are cut short."""


def read_cmake(recorder: Recorder, folder: str) -> None:
    interpreter = _CMakeInterpreter(CMakeState(recorder, folder))
    try:
        interpreter.enter(folder, interpreter.state.binary_folder)
    except LimitReached:
        if recorder.origin.file:
            recorder.give_up(recorder.origin)
        recorder.files.steps = 0  # the rules that were reached still count
        interpreter.state.run_install()
        raise
    interpreter.state.run_install()
    if recorder.wants_libraries:
        recorder.libraries += libraries.shared_libraries(interpreter.state)


class _CMakeInterpreter:
    """Runs CMake commands, entering every branch that some option could choose."""

    def __init__(self, state: CMakeState, is_replay: bool = False) -> None:
        """`is_replay` says that it runs what was put off, whose result is needed now."""
        self.state = state
        self._is_replay = is_replay
        self._variables = state.variables
        self._recorder = state.recorder
        self._propagated: list[str] = []
        """The variables that the last `return` hands to its caller."""
        self._effects: dict[str, Effects | None] = {}
        self._running: list[str] = []
        """The files and the functions that have been entered and not left."""
        self._option_start: int | None = None
        """The count of steps at which it left the default build."""

    def enter(self, source_folder: str, binary_folder: str) -> None:
        state = self.state
        outer = state.source_folder, state.binary_folder
        state.source_folder, state.binary_folder = source_folder, binary_folder
        with self._variables.scope():
            self._variables.scopes[-1].update(
                CMAKE_CURRENT_SOURCE_DIR=source_folder, CMAKE_CURRENT_BINARY_DIR=binary_folder
            )
            self._run_file(f"{source_folder}/CMakeLists.txt")
            self._return()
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
                if command.name in ("if", "foreach") and self._put_off(command):
                    continue
                jump, when = self._step(command)
                if jump:
                    if when == When.BY_DEFAULT:  # with other options, the build goes on
                        self._run_when(When.ON_REQUEST, commands[index:])
                    return jump
        return None

    def _step(self, command: Command) -> tuple[str | None, When | None]:
        return self._branch(command) if command.name == "if" else (self._command(command), None)

    def _put_off(self, block: Command) -> bool:
        return not self._is_replay and deferral.put_off_block(
            self.state, block, lambda then: _CMakeInterpreter(then, is_replay=True)._step(block)
        )

    def _branch(self, command: Command) -> tuple[str | None, When]:
        """Run an `if`, default branch first so that it does not overwrite the others' headers."""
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
        outer, outer_start = self._recorder.when, self._option_start
        self._recorder.when = min(outer, when)
        if when <= When.ON_REQUEST and outer_start is None and not self._is_replay:
            self._option_start = self.state.files.steps
        self._variables.enter_branch(when)
        jump = self._run(commands)
        self._variables.leave_branch(when)
        self._recorder.when, self._option_start = outer, outer_start
        return jump

    def _command(self, command: Command) -> str | None:
        name, state = command.name, self.state
        if name in deferral.ASSIGNING:
            deferral.assign(state, command, lambda then: _assign(then, command))
        elif name in _JUMPS:
            if name == "return" and self._recorder.when > When.NEVER:
                self._propagated += self._variables.expand(command.arguments)[1:]
            return name
        elif name == "while":
            return self._while(command)
        elif name == "block":
            return self._block(command)
        elif name == "foreach":
            return self._foreach(command)
        elif name in state.definitions and name not in _COMMANDS:
            self._call(name, command)
        else:
            self._recorder.origin = Origin(command.file, command.line)
            self._act(command)
        return None

    def _act(self, command: Command) -> None:
        """Run a command that may do more than to set variables."""
        name, state, variables = command.name, self.state, self._variables
        handler = _COMMANDS.get(name) or rocm.COMMANDS.get(name)
        handler = handler or settings.check_named(name) or installs.wrapper_named(name)
        arguments, sketch = variables.preview(command.arguments)
        if not handler and name not in ("function", "macro", "include", "add_subdirectory", "subdirs"):
            state.has_unread_code = True
            variables.in_doubt.update(arguments)
            return
        if sketch and installs.may_touch_header(name, arguments):
            arguments = variables.expand(command.arguments)
        elif sketch:
            arguments = [argument.replace(LATER, UNKNOWN) for argument in arguments]
        if arguments[:1] in (["FILES"], ["DIRECTORY"]) and self._lists_unread_variable(command):
            arguments.insert(1, UNKNOWN)
        if not arguments:
            return
        if handler:
            # CMake would refuse these arguments. Here they may only rest on a value that is unknown.
            with contextlib.suppress(IndexError, ValueError):
                handler(state, arguments)
        elif name in ("function", "macro"):
            state.files.spend(len(state.definitions))
            # A call that was put off keeps the definitions of its time.
            state.definitions, self._effects = state.definitions | {arguments[0].lower(): command}, {}
        elif name == "include":
            self._include(arguments[0])
        else:
            for folder in arguments if name == "subdirs" else arguments[:1]:
                self._add_subdirectory(folder, arguments[1:] if name == "add_subdirectory" else [])

    def _lists_unread_variable(self, command: Command) -> bool:
        """Tell whether an install rule takes files from a variable that only an unread command can set."""
        variables = self._variables
        listed = keyword_groups([text for _, text in command.arguments], "DESTINATION TYPE")[""]
        names = {text[2:-1] for text in listed if text.startswith("${")} & variables.in_doubt
        return any(not variables.is_set_on_request(name) and variables.get(name) is None for name in names)

    def _block(self, command: Command) -> str | None:
        groups = keyword_groups(self._variables.expand(command.arguments), "SCOPE_FOR PROPAGATE")
        if "VARIABLES" not in groups.get("SCOPE_FOR", ["VARIABLES"]):
            return self._run(command.body)
        with self._variables.scope():
            jump = self._run(command.body)
            self._propagate(groups.get("PROPAGATE", []) + self._propagated)
        return jump

    def _return(self) -> None:
        self._propagate(self._propagated)
        self._propagated = []

    def _propagate(self, names: list[str]) -> None:
        *_, parent, scope = self._variables.scopes
        self._variables.is_adjustable = False
        for name in names:
            self._variables.set(name, scope.get(name), parent)

    def _while(self, command: Command) -> str | None:
        """Run a `while`. If it does not end within the limit, the variables that it changes are unknown."""
        scope = self._variables.scopes[-1]
        for _ in range(_MOST_ROUNDS):
            if Condition(self.state, command.arguments).evaluate() < When.BY_DEFAULT:
                return None
            before = dict(scope)
            self.state.files.spend(len(before))
            if (jump := self._run(command.body)) in ("break", "return"):
                return jump if jump == "return" else None
            if scope == before:
                return None
        for name in [name for name, value in scope.items() if before.get(name) != value]:
            self._variables.set(name, UNKNOWN)
        return None

    def _foreach(self, command: Command) -> str | None:
        variables = self._variables
        names, rows = self._rounds(variables.expand(command.arguments) or [""])
        is_adjustable, outer = variables.is_adjustable, list(map(variables.scopes[-1].get, names))
        jump = None
        for row in rows:
            if self._option_start is not None and self.state.files.steps > self._option_start + _OPTION_STEPS:
                self._recorder.give_up(Origin(command.file, command.line))
                break
            self.state.files.spend(len(names) * 20)
            variables.is_adjustable = is_adjustable
            for name, item in zip(names, row, strict=False):
                variables.set(name, item)
            if (jump := self._run(command.body)) in ("break", "return"):
                break
        for name, value in zip(names, outer, strict=True):
            variables.set(name, value)
        return jump if jump == "return" else None

    def _rounds(self, arguments: list[str]) -> tuple[list[str], Iterable[Sequence[str | None]]]:
        """Return the variables of a `foreach`, and their values in each round."""
        if "ZIP_LISTS" in arguments:
            groups = keyword_groups(arguments, "IN ZIP_LISTS")
            names, lists = groups[""], list(map(self._variables.items, groups["ZIP_LISTS"]))
            if len(names) == 1:
                names = [f"{names[0]}_{index}" for index in range(len(lists))]
            return names, zip_longest(*lists)
        name, *items = arguments
        if items[:1] == ["IN"]:
            words, items, is_list = items[1:], [], False
            for word in words:
                if word in ("LISTS", "ITEMS"):
                    is_list = word == "LISTS"
                else:
                    items += self._variables.items(word) if is_list else [word]
        elif items[:1] == ["RANGE"]:
            items = _range(items[1:])
        return [name], zip(items)

    def _include(self, name: str) -> None:
        modules = (f"{folder}/{name}.cmake" for folder in self._variables.items("CMAKE_MODULE_PATH"))
        paths = map(self.state.source_path, (*modules, name))
        if path := next(filter(self.state.files.exists, paths), None):
            self._run_file(path)
        elif not name.isidentifier():  # a module of CMake's own sets only variables that start with CMAKE_
            self.state.has_unread_code = True

    def _add_subdirectory(self, folder: str, rest: list[str]) -> None:
        source = self.state.source_path(folder)
        if "EXCLUDE_FROM_ALL" in rest or is_foreign(source):
            return
        if UNKNOWN in source:
            self._recorder.not_understood()
        inside = posixpath.relpath(source, self.state.source_folder) if source.startswith("/") else folder
        self.enter(source, self.state.binary_path(rest[0] if rest and rest[0] != "SYSTEM" else inside))

    def _call(self, name: str, call: Command) -> None:
        definition = self.state.definitions[name]
        # A recursion ends by a condition, and a branch that is not the default one ignores that.
        if not definition.body or (name in self._running and self._recorder.when < When.BY_DEFAULT):
            return
        bound = self._bound(definition, call)
        bound["CMAKE_CURRENT_FUNCTION_LIST_DIR"] = absolute(SOURCE, posixpath.dirname(definition.file))
        if definition.name == "function" and not self._is_replay:
            if name not in self._effects:
                self._effects[name] = effects_of(self.state.files, name, self.state.definitions)
            is_adjustable = self._variables.is_adjustable

            def run(then: CMakeState) -> None:
                then.variables.is_adjustable = is_adjustable
                _CMakeInterpreter(then, is_replay=True)._invoke(name, bound)

            if (effects := self._effects[name]) and deferral.put_off_call(self.state, effects, bound, run):
                return
        self._invoke(name, bound)

    def _invoke(self, name: str, bound: Scope) -> None:
        definition = self.state.definitions[name]
        self._running.append(name)
        with self._variables.scope() if definition.name == "function" else self._variables.restoring(bound):
            self._variables.bind(bound)
            self._run(definition.body)
            if definition.name == "function":
                self._return()
        self._running.pop()

    def _bound(self, definition: Command, call: Command) -> Scope:
        """Return the parameters of a call. From its first long or lazy argument on, they are lazy."""

        def in_full(state: CMakeState) -> Scope:
            return _parameters(definition, state.variables.expand(call.arguments))

        def entry(name: str) -> Lazy:
            return Lazy(lambda: whole.result().get(name), [whole])

        arguments, sketch = self._variables.preview(call.arguments)
        if not sketch:
            return _parameters(definition, arguments)
        if definition.indexes_arguments or any(LATER in name for name in sketch.read):
            return in_full(self.state)
        whole = deferral.later(self.state, in_full, sketch)
        first = next(index for index, argument in enumerate(arguments) if LATER in argument)
        bound = _parameters(definition, arguments[:first] + [LATER] * (10 + len(definition.arguments)))
        return {
            name: entry(name) if name == "ARGC" or LATER in str(value) else value
            for name, value in bound.items()
        }


def _assign(state: CMakeState, command: Command) -> None:
    state.variables.is_adjustable = False
    # CMake would refuse these arguments. Here they may only rest on a value that is unknown.
    with contextlib.suppress(IndexError, ValueError):
        deferral.ASSIGNING[command.name](state, state.variables.expand(command.arguments))


def _parameters(definition: Command, arguments: list[str]) -> Scope:
    names = [parameter.text for parameter in definition.arguments[1:]]
    bound: Scope = {f"ARGV{index}": UNSET for index in range(10)}
    bound.update((f"ARGV{index}", argument) for index, argument in enumerate(arguments))
    bound.update(zip(names, arguments, strict=False))
    bound.update(ARGC=str(len(arguments)), ARGV=";".join(arguments), ARGN=";".join(arguments[len(names) :]))
    return bound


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
        return [*map(str, numbers[:_MOST_ROUNDS]), *[UNKNOWN] * bool(numbers[_MOST_ROUNDS:])]
    except ValueError:
        return [UNKNOWN]
