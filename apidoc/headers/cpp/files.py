"""Gathers once for each header what every C++ declaration in it is looked up in."""

from collections.abc import Callable, Set

from apidoc.headers.attachment import Comments
from apidoc.headers.cpp.recovery import CppRecovery
from apidoc.headers.marks import Marks
from apidoc.headers.source import Source
from apidoc.syntax.tokens import IDENTIFIER


class CppFile:
    """One header of a finished C++ parse.

    Most headers use no macro that marks a declaration, and call no C function. Their declarations are then
    not searched for either.
    """

    def __init__(
        self,
        source: Source,
        comments: Comments,
        recovery: CppRecovery,
        marks: Marks,
        c_functions: Set[str],
        is_wanted: Callable[[int], bool] | None,
    ) -> None:
        """`is_wanted` says whether the declaration at an offset is read as C++. With None, all are."""
        self.source, self.comments, self.is_wanted = source, comments, is_wanted
        self.statements = recovery.statements_of(source)
        self.errors = recovery.errors_in.get(source, {})
        self._macros = recovery.decorations.macros
        used = (word for word in source.active_words if word in self._macros)
        self._marking = [macro for macro in used if any(marks.read([macro], compiler_warns=False))]
        self.c_functions = source.active_words & c_functions

    def marking_macros(self, start: int, end: int) -> list[str]:
        """Return the macros in a stretch of text, unless none of them marks a declaration."""
        text = self.source.active[start:end] if self._marking else ""
        if not any(macro in text for macro in self._marking):
            return []
        return [word for word in IDENTIFIER.findall(text) if word in self._macros]
