"""Sorts clang's errors: handles those in directives, and groups the rest by statement."""

import re
from collections import defaultdict
from typing import Literal, NamedTuple

from apidoc.errors import ApidocError
from apidoc.headers.compilation import Compilation
from apidoc.headers.guesses import Guesses
from apidoc.headers.source import Directive, Source, Statement
from apidoc.model.symbols import Diagnostic, Unreadable
from apidoc.syntax.tokens import tokens_of

# After `K_MAKE(x)`, clang takes the declarations that follow for the parameters of an old-style function.
_KNOCK_ON = re.compile(r"parameter named '\w+' is missing|expected function body after function declarator")
_HARMLESS = re.compile(
    r"""
    '\w+'\ attribute\ takes\ (?:no|one)\ argument  # gcc's form of it, such as malloc(k_free, 1)
  | static\ assertion\ failed                     # it declares nothing, and may test a guess
  | '\w+'\ declared\ as\ an\ array\ with\ a\ negative\ size  # the same, in older C
  | initialization\ of\ non-aggregate\ type       # a struct from an absent header
    """,
    re.VERBOSE,
)


class Faulty(NamedTuple):
    """A statement in which clang found an error."""

    source: Source
    statement: Statement


Faults = dict[Faulty, list[str]]
"""Clang's messages for each statement that has any."""


class Triage:
    """Groups the errors of a parse, and keeps the notes and unreadable text that result."""

    def __init__(self, compilation: Compilation, guesses: Guesses) -> None:
        self._compilation = compilation
        self._guesses = guesses
        self.absent_files: set[str] = set()
        self.notes: dict[Diagnostic, None] = {}
        self.unreadable: dict[Unreadable, None] = {}
        self._called: set[str] = set()

    def faults(self) -> Faults:
        """Return the errors of the last parse, by statement."""
        faults: Faults = defaultdict(list)
        tried = set(self._called)
        for (file, offset), message in self._compilation.parsed.errors:
            if (source := self._compilation.source_of(file)) is None:
                continue
            _refuse_past_limits(message, f"{source.path}:{source.line_at(offset)}")
            if _HARMLESS.match(message):
                continue
            statement = source.statement_at(offset)
            if directive := source.directive_at(offset):
                called = self._undefined_call(source, directive, offset, message)
                if called and called not in tried:
                    self._called.add(called)
                    self._guesses.add(called, "condition", source, directive.start)
                else:
                    self._settle(source, directive, message)
                # An absent file between braces held members, which the layout and the values depend on.
                is_inside = statement and "{" in source.active[statement.start : offset]
                if not (is_inside and directive.name == "include"):
                    continue
            statement = statement or next(reversed(source.statements), None)
            if statement and not self._is_read_twice(source, message):
                faults[Faulty(source, statement)].append(message)
        causes = {fault: said for fault, said in faults.items() if not all(map(_KNOCK_ON.match, said))}
        return causes or faults

    def record(
        self,
        source: Source,
        offset: int,
        text: str,
        reason: str,
        name: str | None = None,
        is_whole: bool = False,
    ) -> None:
        normalised = " ".join(tokens_of(text))
        self.unreadable[
            Unreadable(source.path, source.line_at(offset), normalised, reason, name, is_whole)
        ] = None

    def _settle(self, source: Source, directive: Directive, message: str) -> None:
        def note(level: Literal["guess", "note"], text: str) -> None:
            self.notes[Diagnostic(level, text, source.path, source.line_at(directive.start))] = None

        if absent := re.match(r"'(.*)' file not found", message):
            if absent[1] not in self.absent_files:
                self.absent_files.add(absent[1])
                note("guess", f"{absent[1]} is not in the repository; read on without it.")
        elif directive.name == "error":
            note("note", f"Read on past: #error {directive.rest}")
        elif directive.name.startswith("include"):
            note("guess", f"Read on without #include {directive.rest}.")
        else:
            # A broken conditional may hide all that follows it.
            end = len(source.code) if directive.name.startswith(("if", "el")) else directive.end
            self.record(source, directive.start, source.code[directive.start : end], message)

    def _undefined_call(self, source: Source, directive: Directive, offset: int, message: str) -> str | None:
        """Return the undefined macro that a condition calls.

        After a `!`, clang only points at its bracket.
        """
        if named := re.match(r"function-like macro '(\w+)' is not defined", message):
            return named[1]
        if not (directive.name in ("if", "elif") and source.code.startswith("(", offset)):
            return None
        word = tokens_of(source.code[directive.start : offset])[-1]
        defined = {macro.name for macro, _, _ in self._compilation.definitions}
        defined.update(define.partition("=")[0] for define in self._compilation.unit.defines)
        return word if word.isidentifier() and word not in defined else None

    def _is_read_twice(self, source: Source, message: str) -> bool:
        """Say whether a redefinition comes from a header with no guard that two others include."""
        if "redefinition" not in message or source.guards:
            return False
        included = (self._compilation.included_by(other.path) for other in self._compilation.read)
        return sum(source.path in paths for paths in included) > 1


def _refuse_past_limits(message: str, place: str) -> None:
    if "nested too deeply" in message:
        raise ApidocError(f"{place} includes itself without end; give it an include guard")
    if "nesting level exceeded" in message:
        raise ApidocError(f"{place} nests brackets past the limit of 256 levels")
