"""Extends recovery for C++ with stand-ins for the standard library, guessed names and errors by member."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path

from apidoc.headers.compilation import Compilation
from apidoc.headers.cpp import bindings
from apidoc.headers.cpp.absent_names import AbsentNames
from apidoc.headers.cpp.detection import is_cplusplus
from apidoc.headers.recovery import Recovery
from apidoc.headers.source import Source
from apidoc.headers.statements import Statement, Statements
from apidoc.headers.triage import Faulty
from apidoc.syntax.macros import Macro, parse_macro


@cache
def _stand_ins() -> str:
    return "".join(
        (Path(__file__).parent / name).read_text("ascii") for name in ("features.hpp", "standard.hpp")
    )


class CppRecovery(Recovery):
    """A recovery that hides no C++ from clang. After it has run, `errors` has what is still unreadable."""

    def __init__(self, compilation: Compilation) -> None:
        super().__init__(compilation)
        self.absent = AbsentNames()
        self.in_std: set[str] = set()
        """The names of C's standard headers that are used with `std::`."""
        self._statements: dict[str, Statements] = {}

    def statements_of(self, source: Source) -> Statements:
        if source.active not in self._statements:
            self._statements[source.active] = Statements(source.active, self.words_of)
        return self._statements[source.active]

    @cached_property
    def errors(self) -> dict[tuple[Source, Statement], list[tuple[int, str]]]:
        """The offset and the message of each error of the last parse, by statement."""
        errors = defaultdict(list)
        for (file, offset), message in bindings.errors_at_use(self.compilation.parsed):
            source = self.compilation.source_of(file)
            if source and not source.directive_at(offset):
                errors[source, self.statements_of(source).at(offset)].append((offset, message))
        return dict(errors)

    @cached_property
    def errors_in(self) -> dict[Source, dict[Statement, list[tuple[int, str]]]]:
        """The errors by file. It is for a recovery that has ended."""
        errors: dict[Source, dict[Statement, list[tuple[int, str]]]] = {}
        for (source, statement), found in self.errors.items():
            errors.setdefault(source, {})[statement] = found
        return errors

    @property
    def ends_in_braces(self) -> bool:
        return any(
            message == "expected '}'" and not self.compilation.source_of(file)
            for (file, _), message in self.compilation.parsed.errors
        )

    def is_c(self, fault: Faulty) -> bool:
        text = fault.source.code_of(fault.statement).lstrip()
        if not (fault.statement.scope == "C" or text.startswith('extern "C"')):
            return False
        is_class = "{" in text and is_cplusplus([word for word in self.tokens(fault) if word != '"C"'])
        return not is_class and not re.search(r"::|&|\b(?:template|class|using|namespace)\b", text)

    def _guessed_text(self) -> str:
        includes = (self.compilation.include_line(name) for name in ("<stddef.h>", "<stdint.h>"))
        from_c = (f"namespace std {{ using ::{name}; }}" for name in sorted(self.in_std))
        return "\n".join([*includes, _stand_ins(), super()._guessed_text(), *from_c, self.absent.as_cpp()])

    def _macros(self) -> Mapping[str, Macro]:
        keywords = map(parse_macro, re.findall(r"^#define (?!__APIDOC)(.*)", _stand_ins(), re.MULTILINE))
        return {**{macro.name: macro for macro in keywords if macro}, **super()._macros()}
