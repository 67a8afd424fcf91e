"""Puts off the commands that compute with a long value, until their result is asked for.

A command whose inputs are short runs at once, at a bounded cost. Any other is *sketched*: it runs with a
mark in place of each long or lazy value, and changes nothing. The sketch shows which variables it reads and
which it sets. Those that it sets become lazy values, which run the command again on the variables as they
were. A loop or a branch that only sets variables is put off whole in the same way, and so is a call of
a function whose `Effects` are known.
"""

import re
from collections.abc import Callable, Sequence
from copy import copy

from apidoc.build.cmake import installs, settings, values
from apidoc.build.cmake.effects import Effects, names_header
from apidoc.build.cmake.state import MATCH_VARIABLES, CMakeState
from apidoc.build.cmake.syntax import Command, within
from apidoc.build.cmake.variables import LATER, Scope, Sketch, Value
from apidoc.build.lazy import Costly, Joined, Lazy, forced

ASSIGNING = values.COMMANDS | settings.ASSIGNING | installs.ASSIGNING
"""The commands that do nothing but set variables and properties."""
Run = Callable[[CMakeState], object]


def assign(state: CMakeState, command: Command, run: Run) -> None:
    """Run a command of `ASSIGNING`, or put it off."""
    variables = state.variables
    try:
        variables.refuses_costly = True
        run(state)
        return
    except Costly:
        pass
    finally:
        variables.refuses_costly = False
    with variables.sketching() as sketch:
        is_clear = _sketch_command(state, command, sketch)
    if not is_clear:
        run(state)
    elif parts := (items := _joined_items(command, sketch)) or _joined_texts(command, sketch):
        ((table, name),) = sketch.written
        variables.set(name, variables.joined(parts, is_list=bool(items)), variables.tables[table])
    else:
        _put_off(state, run, sketch, is_block=False)


def put_off_block(state: CMakeState, block: Command, run: Run) -> bool:
    """Put off an `if` or a `foreach` that asks for a long value only to set variables. Tell if it was."""
    variables = state.variables
    if not variables.has_costly(block.words) or not _only_assigns(state, [block], False):
        return False
    with variables.sketching() as sketch:
        # The second round sees what one pass of a loop leaves for the next.
        is_clear = all(_sketch_command(state, command, sketch) for command in [*within([block])] * 2)
    if is_clear:
        _put_off(state, run, sketch, is_block=True)
    return is_clear


def put_off_call(state: CMakeState, effects: Effects, bound: Scope, run: Run) -> bool:
    """Put off a call with these parameters, unless it may write a header. Tell whether it was."""
    variables = state.variables
    state.files.spend(len(effects.words) * 2)

    def value(name: str) -> Value:
        return bound.get(name, variables.scopes[-1].get(name, variables.cache.get(name)))

    for source in filter(None, map(value, effects.path_sources)):
        if isinstance(source, Lazy) and source.is_pending:
            return False
        text = forced(source) or ""
        state.files.spend(len(text))
        if names_header(text):
            return False
    sketch = Sketch(written={(0, name): LATER for name in sorted(effects.outputs)})
    visible = {**variables.scopes[-1], **bound}
    sketch.marked = {
        name: visible[name]
        for name in sorted(effects.words & visible.keys())
        if isinstance(visible[name], Lazy)
    }
    if effects.outputs:
        _put_off(state, run, sketch, is_block=True)
    return True


def later(state: CMakeState, run: Run, sketch: Sketch, is_block: bool = False) -> Lazy:
    """Return what `run` would return now. A condition may read any variable, so a block keeps them all."""
    then = copy(state)
    then.recorder = copy(state.recorder)  # for the builds in which this place is reached
    names = None if is_block else sketch.read | {name for _, name in sketch.written}
    then.variables = state.variables.snapshot(names)

    def compute() -> object:
        then.variables.unshare()
        with state.files.nested():
            return run(then)

    return Lazy(compute, sketch.marked.values())


def _put_off(state: CMakeState, run: Run, sketch: Sketch, is_block: bool) -> None:
    def tables_after(then: CMakeState) -> object:
        run(then)
        return [*then.variables.tables, then.variables.on_request]

    def entry(table: int, name: str) -> Lazy:
        return Lazy(lambda: tables.result()[table].get(name), [tables])

    tables, variables = later(state, tables_after, sketch, is_block), state.variables
    variables.is_adjustable = False  # the command finds that out when it runs
    for table, name in sketch.written:
        variables.set(name, entry(table, name), variables.tables[table])
        if is_block:
            variables.note_on_request(name, entry(-1, name))


def _sketch_command(state: CMakeState, command: Command, sketch: Sketch) -> bool:
    """Add a command's reads and writes to the sketch. Tell whether all their names are known."""
    variables = state.variables
    arguments = variables.expand(command.arguments)
    if command.name in ASSIGNING:
        try:
            ASSIGNING[command.name](state, arguments)
        except (IndexError, ValueError):
            return False
    else:
        is_loop = command.name == "foreach"
        if is_loop and "ZIP_LISTS" in arguments:
            return False
        for word in arguments[is_loop:]:
            if LATER not in word:
                variables.get(word)
        if is_loop and arguments:
            variables.set(arguments[0], LATER)
    if "MATCHES" in arguments or (
        command.name in ("string", "list") and {"REGEX", "TRANSFORM"} & {*arguments}
    ):
        for name in MATCH_VARIABLES:
            variables.set(name, LATER)
    return not any(LATER in name for name in (*sketch.read, *(name for _, name in sketch.written)))


def _joined_items(command: Command, sketch: Sketch) -> list[Value]:
    """Return the lists and items that a command only joins, as `list(APPEND)` does. Not all are empty."""
    is_append = command.name in ("list", "set_property") and "APPEND" in (
        argument.text for argument in command.arguments[: 1 if command.name == "list" else None]
    )
    if not (is_append or command.name == "set") or len(sketch.written) != 1:
        return []
    (text,) = sketch.written.values()
    parts = [sketch.marked.get(item, item) for item in str(text or "").split(";")]
    if any(isinstance(part, str) and LATER in part for part in parts):
        return []
    return parts if any(part and isinstance(part, str | Joined) for part in parts) else []


def _joined_texts(command: Command, sketch: Sketch) -> list[Value]:
    """Return the texts that a command only puts together, as `set(A "${A} more")` does."""
    match command.name, [text for _, text in command.arguments]:
        case ("set", [_, _] | [_, _, "PARENT_SCOPE"]):
            given = command.arguments[1:2]
        case "string", ["APPEND" | "PREPEND" | "CONCAT", *_]:
            given = command.arguments[2:]
        case _:
            return []
    if len(sketch.written) != 1 or any(kind == "unquoted" and "$" in text for kind, text in given):
        return []
    (text,) = sketch.written.values()
    return [sketch.marked.get(part, part) for part in re.split(f"({LATER}\\d+{LATER})", str(text)) if part]


def _only_assigns(state: CMakeState, commands: Sequence[Command], is_in_loop: bool) -> bool:
    with state.files.nested():
        state.files.spend(len(commands) * 20)
        return all(
            _only_assigns(state, [*command.body, *command.branches], is_in_loop or command.name == "foreach")
            if command.name in ("if", "elseif", "else", "foreach")
            else command.name in values.COMMANDS
            or (command.name in ("set", "unset") and "CACHE" not in command.words)
            or (is_in_loop and command.name in ("break", "continue"))
            for command in commands
        )
