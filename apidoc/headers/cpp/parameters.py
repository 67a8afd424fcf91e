"""Reads the parameters of C++ functions, with their defaults."""

from functools import lru_cache
from typing import NamedTuple

from apidoc.headers import libclang
from apidoc.headers.cpp.bindings import Node
from apidoc.headers.cpp.recovery import CppRecovery
from apidoc.headers.cpp.scopes import CppScope
from apidoc.headers.cpp.sites import CppSite
from apidoc.headers.cpp.spelling import BROKEN_EXPRESSION, CppPrinter, written
from apidoc.headers.cpp.statements import split_arguments
from apidoc.headers.libclang import Cursor, Type
from apidoc.model.symbols import CType, Param
from apidoc.syntax.tokens import closing

_MOST_REMEMBERED = 1024
_parameter = lru_cache(maxsize=4096)(Param)


class _ParameterList(NamedTuple):
    """A function's parameters, and the node of each one's type among the distinct `types`."""

    parameters: tuple[Param, ...]
    nodes: list[int]
    types: dict[int, Type]


class ParameterReader:
    """Reads each list of parameters, and each type in it, once.

    A kernel may have a hundred parameters of one type, and generated classes repeat that list.
    """

    def __init__(self, printer: CppPrinter, recovery: CppRecovery) -> None:
        self._printer, self._recovery = printer, recovery
        self._known: dict[tuple[int, str], _ParameterList] = {}

    def read(
        self, site: CppSite, children: list[Cursor], printed: str, inside: CppScope
    ) -> tuple[tuple[Param, ...], list[CType]]:
        """Return the parameters and their types. `inside` has the function's own template parameters."""
        function_type = libclang.type_of(site.cursor)
        key = function_type.node, printed
        if key not in self._known or BROKEN_EXPRESSION in printed:
            if len(self._known) >= _MOST_REMEMBERED:
                self._known.clear()
            count = libclang.parameter_count(libclang.canonical(function_type))
            cursors = [child for child in children if child.kind == Node.PARAMETER]
            # Those of a function pointer that it returns come first.
            self._known[key] = self._list(site, cursors[-count:] if count > 0 else [], printed)
        parameters, nodes, types = self._known[key]
        described = {node: self._printer.describe(each, inside) for node, each in types.items()}
        return parameters, list(map(described.__getitem__, nodes))

    def _list(self, site: CppSite, cursors: list[Cursor], printed: str) -> _ParameterList:
        every = list(map(libclang.type_of, cursors))
        nodes = [each.node for each in every]
        types = dict(zip(nodes, every, strict=True))
        spelled = {node: self._printer.spelled(each, site.scope) for node, each in types.items()}
        names, defaults = map(libclang.name_of, cursors), self._defaults(site, cursors, printed)
        parameters = tuple(map(_parameter, names, map(spelled.__getitem__, nodes), defaults))
        return _ParameterList(parameters, nodes, types)

    def _defaults(self, site: CppSite, cursors: list[Cursor], printed: str) -> list[str | None]:
        """Return each one's default. They are looked for from the end, until `printed` shows no more."""
        defaults: list[str | None] = [None] * len(cursors)
        signs = printed.count(" = ")
        for index in reversed(range(len(cursors))):
            if signs <= 0:
                break
            parameter = self._printer.printed(cursors[index], site.scope)
            signs -= parameter.count(" = ")
            default = parameter.partition(" = ")[2]
            if BROKEN_EXPRESSION in default:
                words = self._recovery.words_of(site.source.active[site.offset : site.statement.end])
                default = _written_default(words, index)
            defaults[index] = default or None
        return defaults


def _written_default(words: list[str], index: int) -> str:
    """Return the default of a parameter as it is written. `words` starts at the function's name."""
    start = 3 if words[:2] == ["operator", "("] else words.index("(") if "(" in words else None
    arguments = split_arguments(words[start + 1 : closing(words, start)]) if start is not None else []
    parameter = arguments[index] if index < len(arguments) else []
    return written(parameter[parameter.index("=") + 1 :]) if "=" in parameter else "..."
