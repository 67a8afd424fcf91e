"""Interprets Meson's statements and expressions.

Every branch is entered, the default one first. After any other, variables get their old values back, but
lists and dictionaries keep what was added. An expression that cannot be evaluated is UNKNOWN.
"""

import re
import threading
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from mesonbuild import mlog
from mesonbuild import mparser as nodes
from mesonbuild.mesonlib import MesonException

from apidoc import limits
from apidoc.build.files import relative
from apidoc.build.meson import values
from apidoc.build.meson.functions import MesonProject
from apidoc.build.meson.values import External, Value
from apidoc.build.model import UNKNOWN, Origin, When, for_other_platform
from apidoc.build.names import FOREIGN, is_header
from apidoc.build.recorder import Recorder

_PARSING = threading.Lock()  # Meson's switch for its log is global


def read_meson(recorder: Recorder, folder: str) -> None:
    _MesonInterpreter(recorder, folder).enter(folder)


class _MesonInterpreter:
    """Runs the meson.build files of one project."""

    def __init__(self, recorder: Recorder, root: str) -> None:
        self._recorder = recorder
        self._files = recorder.files
        self._project = MesonProject(recorder, root)
        machines = ["host_machine", "build_machine", "target_machine"]
        self._variables: ChainMap[str, Value] = ChainMap(dict.fromkeys(machines, External()))
        """The variables, with one more map for each open branch that a default build does not take."""
        self._file = ""
        self._is_jump_adjustable = False
        self._entered: set[str] = set()

    def enter(self, folder: str) -> None:
        if folder in self._entered:
            return
        self._entered.add(folder)
        outer, self._project.folder = self._project.folder, folder
        for name in ("meson_options.txt", "meson.options", "meson.build"):
            self._run_file(f"{folder}/{name}")
        self._project.folder = outer

    def _run_file(self, path: str) -> None:
        outer, self._file = self._file, relative(path)
        text = self._files.text(path, limits.MESON_BYTES)
        self._files.spend(len(text) * 20)
        try:
            with _PARSING, mlog.no_logging():
                block = nodes.Parser(text, self._file).parse()
        except (MesonException, RecursionError, ValueError) as error:
            self._recorder.give_up(Origin(self._file, getattr(error, "lineno", None) or 1))
        else:
            self._run(block.lines)
        self._file = outer

    def _run(self, statements: Sequence[nodes.BaseNode]) -> str | None:
        """Run a block, and give the `break`, `continue` or `subdir_done` that ends it in a default build."""
        with self._files.nested():
            for index, statement in enumerate(statements, 1):
                match statement:
                    case nodes.IfClauseNode():
                        if jump := self._branch(statement):
                            if self._is_jump_adjustable:  # with other options, the block goes on
                                with self._reached(When.ON_REQUEST):
                                    self._run(statements[index:])
                                self._is_jump_adjustable = True
                            return jump
                    case nodes.ForeachClauseNode():
                        self._loop(statement)
                    case nodes.BreakNode() | nodes.ContinueNode():
                        self._is_jump_adjustable = False
                        return "break" if isinstance(statement, nodes.BreakNode) else "continue"
                    case nodes.FunctionNode() if statement.func_name.value == "subdir_done":
                        self._is_jump_adjustable = False
                        return "subdir_done"
                    case nodes.AssignmentNode():
                        self._assign(statement)
                    case _:
                        self._value(statement)
        return None

    def _assign(self, statement: nodes.AssignmentNode) -> None:
        name, value = statement.var_name.value, self._value(statement.value)
        if isinstance(statement, nodes.PlusAssignmentNode):
            value = values.arithmetic("+", self._variables.get(name, UNKNOWN), value)
        self._variables[name] = self._counted(value)

    def _branch(self, clause: nodes.IfClauseNode) -> str | None:
        remaining, branches = When.ALWAYS, []
        for branch in clause.ifs:
            holds = self._condition(branch.condition)
            branches.append((min(remaining, holds), branch.block))
            remaining = min(remaining, holds.negated)
        if isinstance(clause.elseblock, nodes.ElseNode):
            branches.append((remaining, clause.elseblock.block))
        jump, is_adjustable = None, False
        # The default branch runs first, so that it does not overwrite the headers that the others list.
        for when, block in sorted(branches, key=lambda branch: -branch[0]):
            with self._reached(when):
                found = self._run(block.lines)
            if when >= When.BY_DEFAULT:
                jump, is_adjustable = found, self._is_jump_adjustable or when < When.ALWAYS
        self._is_jump_adjustable = is_adjustable
        # The folder of an optional part is read as the build that has that part would read it.
        return None if jump == "subdir_done" and is_adjustable else jump

    @contextmanager
    def _reached(self, when: When) -> Iterator[None]:
        """Run statements that only these builds reach."""
        before, outer = self._variables, self._recorder.when
        self._files.spend()
        self._variables = before.new_child() if when < When.BY_DEFAULT else before
        self._recorder.when = min(outer, when)
        yield
        after, self._variables, self._recorder.when = self._variables, before, outer
        if after is not before:
            self._keep_additions(after.maps[0], when)

    def _keep_additions(self, assigned: Mapping[str, Value], when: When) -> None:
        """After a branch that a default build does not take, keep only what it added."""
        for name, new in assigned.items():
            old = self._variables.get(name, new)
            if isinstance(old, list) and isinstance(new, list) and new is not old:
                kept = set(map(id, old))
                added = [item for item in new if id(item) not in kept]
                if when == When.NEVER:
                    texts = map(values.as_text, values.flattened(self._files, added))
                    added = [for_other_platform(text) for text in texts if is_header(text)]
                old = old + added
            self._variables[name] = new if isinstance(old, dict) and when > When.NEVER else old

    def _condition(self, node: nodes.BaseNode) -> When:
        """Return in which builds a condition holds. Only a test of `system()` is independent of options."""
        if not isinstance(holds := self._value(node), bool):
            return When.UNCERTAIN
        asked = node.left if isinstance(node, nodes.ComparisonNode) else None
        is_system = isinstance(asked, nodes.MethodNode) and asked.name.value == "system"
        return When.of(holds, is_adjustable=not is_system)

    def _loop(self, clause: nodes.ForeachClauseNode) -> None:
        items = self._value(clause.items)
        if isinstance(items, dict):
            rows: list[tuple[Value, ...]] = list(items.items())
        else:
            rows = [(item,) for item in (items if isinstance(items, list) else [UNKNOWN])]
        when = When.ALWAYS
        for row in rows:
            self._files.spend()
            self._variables.update(zip((name.value for name in clause.varnames), row, strict=False))
            with self._reached(when):
                jump = self._run(clause.block.lines)
            if jump == "break":
                if not self._is_jump_adjustable:
                    break
                when = When.ON_REQUEST

    def _counted(self, value: Value) -> Value:
        self._files.spend(len(value) * 8 if isinstance(value, str | list | dict) else 0)
        return value

    def _value(self, node: nodes.BaseNode) -> Value:
        with self._files.nested():
            try:
                return self._counted(self._evaluate(node))
            except (TypeError, LookupError, ValueError):  # Meson would stop; here the cause may be an unknown
                return UNKNOWN

    def _evaluate(self, node: nodes.BaseNode) -> Value:
        value = self._value
        match node:
            case nodes.StringNode() if node.is_fstring:
                return re.sub(
                    r"@(\w+)@",
                    lambda name: self._counted(values.as_text(self._variables.get(name[1]))),
                    node.value,
                )
            case nodes.StringNode() | nodes.NumberNode() | nodes.BooleanNode():
                return node.value
            case nodes.IdNode():
                return self._project if node.value == "meson" else self._variables.get(node.value, UNKNOWN)
            case nodes.ArrayNode():
                return list(map(value, node.args.arguments))
            case nodes.DictNode():
                return {value(key): value(item) for key, item in node.args.kwargs.items()}
            case nodes.ParenthesizedNode():
                return value(node.inner)
            case nodes.FunctionNode() | nodes.MethodNode():
                return self._call(node)
        return self._operation(node)

    def _operation(self, node: nodes.BaseNode) -> Value:
        value = self._value
        match node:
            case nodes.IndexNode():
                return value(node.iobject)[value(node.index)]
            case nodes.UMinusNode():
                return -value(node.value)
            case nodes.NotNode():
                return values.negation(value(node.value))
            case nodes.AndNode() | nodes.OrNode():
                deciding = isinstance(node, nodes.OrNode)
                sides = [value(node.left), value(node.right)]
                return deciding if deciding in sides else UNKNOWN if UNKNOWN in sides else not deciding
            case nodes.ComparisonNode():
                return values.compare(node.ctype, value(node.left), value(node.right))
            case nodes.ArithmeticNode():
                return values.arithmetic(node.operator.value, value(node.left), value(node.right))
            case nodes.TernaryNode():
                return value({True: node.trueblock, False: node.falseblock}[value(node.condition)])
        return UNKNOWN

    def _call(self, node: nodes.FunctionNode | nodes.MethodNode) -> Value:
        arguments = list(map(self._value, node.args.arguments))
        keywords = {
            key.value: self._value(item)
            for key, item in node.args.kwargs.items()
            if isinstance(key, nodes.IdNode)
        }
        if isinstance(node, nodes.MethodNode):
            owner = self._value(node.source_object)
            self._recorder.origin = Origin(self._file, node.lineno)
            return self._project.call_method(owner, node.name.value, arguments, keywords)
        match node.func_name.value, arguments:
            case "subdir", [str(name)]:
                if UNKNOWN in name:
                    self._recorder.give_up(Origin(self._file, node.lineno))
                elif not FOREIGN.search(f"{name}/"):
                    self.enter(self._project.path(name))
            case "set_variable", [str(name), value]:
                self._variables[name] = value
            case "get_variable", [str(name), *default]:
                return self._variables[name] if name in self._variables else default[0]
        self._recorder.origin = Origin(self._file, node.lineno)
        return self._project.call(node.func_name.value, arguments, keywords)
