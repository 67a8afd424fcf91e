"""Parses, mends one class of error, and parses again, until clang reads all that can be read."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Container, Iterator
from typing import Literal, NamedTuple

from apidoc.errors import ApidocError
from apidoc.headers import libclang, standard_headers
from apidoc.headers.compilation import Compilation
from apidoc.headers.guesses import Guess, Guessed, Guesses
from apidoc.headers.libclang import CursorKind
from apidoc.headers.macros import Macro, parse_macro, tokens_of
from apidoc.headers.positions import Reading, Refused, Role
from apidoc.headers.source import Source, Statement
from apidoc.headers.written import Decorations, without_attributes
from apidoc.model import Diagnostic, Unreadable

_MOST_PARSES = 32
_SAMPLES = 3
_CPLUSPLUS = re.compile(
    r'\bextern "C|::|\b(?:template <|namespace [\w{]|class \w+ [{:;]|using \w|constexpr )'
)
_FROM_MESSAGE: dict[str, Guessed] = {
    r"use of undeclared identifier '(\w+)'": "constant",
    r"call to undeclared function '(\w+)'": "computed-constant",
    r"incomplete (?:element )?type '(?:const )?struct (\w+)'": "struct",
    r"incomplete (?:element )?type '(?:const )?union (\w+)'": "union",
    r"incomplete (?:element )?type '(?:const )?enum (\w+)'": "enum",
}
_TYPE_CURSORS = (CursorKind.TYPEDEF, CursorKind.TYPE_ALIAS)
_TAG_CURSORS = (CursorKind.STRUCT, CursorKind.UNION, CursorKind.ENUM, CursorKind.CLASS)


class Faulty(NamedTuple):
    source: Source
    statement: Statement


class Recovery:
    def __init__(self, compilation: Compilation) -> None:
        self.compilation = compilation
        self.guesses = Guesses()
        self.notes: dict[Diagnostic, None] = {}
        self.unreadable: dict[Unreadable, None] = {}
        self.cplusplus_files: set[str] = set()
        """In a C parse, the files that turned out to be C++. The parse stops there."""
        self.out_of_scope: set[Faulty] = set()
        self.decorations = Decorations({})
        self._absent: set[str] = set()
        self._moved: set[tuple[str, str]] = set()
        self._hidden_from_clang: set[Faulty] = set()

    def run(self) -> None:
        for _ in range(_MOST_PARSES):
            self.compilation.parse(self.guesses.as_c())
            self.decorations = Decorations(self._macros())
            before = self._progress()
            faults = self._triage()
            if not self.compilation.cplusplus:
                self.cplusplus_files = {
                    fault.source.path for fault in _samples(faults) if self._is_cplusplus(fault)
                }
                if self.cplusplus_files:
                    return
            self._mend_trailing_macros()
            # One absent macro may break a thousand declarations alike, and a few of them tell enough.
            self._mend_words(_samples(faults), faults)
            if self._progress() == before:
                self._mend_words(faults, faults)
            for mend in (self._mend_values, self._give_up):
                if self._progress() == before:
                    mend(faults)
            if self._progress() == before:
                return
        raise ApidocError(f"the headers still have errors after {_MOST_PARSES} rounds of guessing")

    def _progress(self) -> int:
        mends = (self.guesses.by_name, self.guesses.include_lines, self._moved, self._hidden_from_clang)
        return sum(map(len, mends))

    def _macros(self) -> dict[str, Macro]:
        defines = (
            parse_macro(d.replace("=", " ", 1) if "=" in d else f"{d} 1")
            for d in self.compilation.unit.defines
        )
        defined = (macro for macro, _, _ in self.compilation.definitions())
        return {macro.name: macro for macro in (*filter(None, defines), *self.guesses.macros(), *defined)}

    def _triage(self) -> dict[Faulty, list[str]]:
        """Deal with the errors in directives, and give the rest by statement."""
        faults = defaultdict(list)
        for (file, offset), message in self.compilation.parsed.errors():
            if (source := self.compilation.source_of(file)) is None:
                continue
            line, directive = source.line_at(offset), source.directive_at(offset)
            if "nested too deeply" in message:
                raise ApidocError(
                    f"{source.path}:{line} includes itself without end; give it an include guard"
                )
            if "nesting level exceeded" in message:
                raise ApidocError(f"{source.path}:{line} nests brackets past the limit of 256 levels")
            if absent := re.match(r"'(.*)' file not found", message):
                if absent[1] not in self._absent:
                    self._absent.add(absent[1])
                    self._note(
                        "guess", f"{absent[1]} is not in the repository; read on without it.", source, line
                    )
            elif directive is None:
                statement = source.statement_at(offset) or next(reversed(source.statements), None)
                if statement and not self._is_read_twice(source, message):
                    faults[Faulty(source, statement)].append(message)
            elif directive.name == "error":
                self._note("note", f"Read on past: #error {directive.rest}", source, line)
            elif directive.name.startswith("include"):
                self._note("guess", f"Read on without #include {directive.rest}.", source, line)
            elif called := re.match(r"function-like macro '(\w+)' is not defined", message):
                self._guess(called[1], "condition", source, offset)
            else:
                # A broken conditional may hide all that follows it.
                end = len(source.code) if directive.name.startswith(("if", "el")) else directive.end
                self._record(source, directive.start, source.code[directive.start : end], message)
        return faults

    def _is_read_twice(self, source: Source, message: str) -> bool:
        """A header with no include guard redefines its own names when two others include it."""
        if "redefinition" not in message or source.guards:
            return False
        return (
            sum(source.path in self.compilation.included_by(other.path) for other in self.compilation.read)
            > 1
        )

    def _tokens(self, fault: Faulty) -> list[str]:
        text = fault.source.active[fault.statement.start : fault.statement.end]
        return without_attributes(self.decorations.expanded(tokens_of(text)))

    def _is_cplusplus(self, fault: Faulty) -> bool:
        return bool(_CPLUSPLUS.search(" ".join(self._tokens(fault)) + " "))

    def _is_out_of_scope(self, fault: Faulty) -> bool:
        text = " ".join(self._tokens(fault)) + " "
        if not self.compilation.cplusplus or 'extern "C" ' in text:
            return False
        has_c_linkage = fault.statement.scope == "C" and not re.match("template|class|using", text)
        is_type = re.match("typedef|struct|enum|union", text) and fault.statement.scope != "C++"
        return not has_c_linkage and (
            not is_type or bool(re.search(r"::|\b(?:public|private|operator)\b", text))
        )

    def _mend_trailing_macros(self) -> None:
        """To clang, `struct a { ... } K_PACKED;` declares a variable."""
        for source in self.compilation.read:
            for found in re.finditer(r"\}\s*+([A-Z_][A-Z0-9_]{2,})\s*+;", source.active):
                statement = source.statement_at(found.start(1))
                if statement is None or statement.end != found.end() or found[1] in self.decorations.macros:
                    continue
                if not {"typedef", "extern", "static"} & set(self._tokens(Faulty(source, statement))):
                    self._guess(found[1], "macro", source, found.start(1))

    def _mend_words(self, faults: dict[Faulty, list[str]], all_faults: Container[Faulty]) -> None:
        if not faults:
            return
        declared = dict(self._declared_types(all_faults))
        tokens = {fault: self._tokens(fault) for fault in faults if not self._is_out_of_scope(fault)}
        evidence: dict[str, Role] = {}
        defined_by: dict[str, Faulty] = {}
        for fault, reading in _readings(tokens, declared, {}, {}):
            evidence |= {word: role for word, role in reading.certain.items() if evidence.get(word) != "type"}
            defined_by |= {name: fault for name in reading.type_names if name not in declared}
        for fault, reading in _readings(tokens, declared, defined_by, evidence):
            for word, role in reading.roles.items():
                place = re.compile(rf"\b{word}\b").search(
                    fault.source.active, fault.statement.start, fault.statement.end
                )
                self._guess(
                    word,
                    role,
                    fault.source,
                    place.start() if place else fault.source.first_word(fault.statement),
                )
        for fault, messages in faults.items():
            if any(
                re.search("unknown type|undeclared|incomplete|type specifier|without types", m)
                for m in messages
            ):
                for word in declared.keys() & set(tokens.get(fault, ())):
                    self._read_earlier(declared[word], fault.source)
                    if declared[word] is None and word in standard_headers.declared_names():
                        self._guess(word, "type", fault.source, fault.statement.start)

    def _declared_types(self, faults: Container[Faulty]) -> Iterator[tuple[str, Source | None]]:
        """Each type's name and file. Clang may have misread a faulty statement, so those do not count."""
        kinds = (*_TYPE_CURSORS, *_TAG_CURSORS) if self.compilation.cplusplus else _TYPE_CURSORS
        for cursor in self.compilation.declarations():
            if cursor.kind in kinds:
                file, offset = self.compilation.parsed.place(cursor)
                source = self.compilation.source_of(file)
                if source is None or (source, source.statement_at(offset)) not in faults:
                    yield libclang.name_of(cursor), source
        if self.compilation.cplusplus:
            yield from (("bool", None), ("wchar_t", None))

    def _mend_values(self, faults: dict[Faulty, list[str]]) -> None:
        for fault, messages in faults.items():
            if self._is_out_of_scope(fault):
                continue
            text = " ".join(self._tokens(fault))
            for pattern, kind in _FROM_MESSAGE.items():
                for name in {found[1] for message in messages if (found := re.search(pattern, message))}:
                    is_cast = re.search(rf"\( {name} (?:\* )*\) [\w(~]", text)
                    if kind == "constant" and re.search(rf"\b{name} \(", text):
                        kind = "computed-constant"
                    home = self._file_that_defines(name, kind)
                    if home is None:
                        self._guess(
                            name,
                            "type" if is_cast else kind,
                            fault.source,
                            fault.source.first_word(fault.statement),
                        )
                    self._read_earlier(home, fault.source)

    def _file_that_defines(self, name: str, kind: Guessed) -> Source | None:
        if kind == "constant":
            definition = re.compile(rf"\benum\b[^;{{}}]*\{{(?:[^;{{}}]*,)?\s*{name}\b")
        else:
            definition = re.compile(rf"\b{kind}\s+{name}\s*\{{")
        defining = (source for macro, source, _ in self.compilation.definitions() if macro.name == name)
        declaring = (s for s in self.compilation.read if name in s.active and definition.search(s.active))
        return next(defining, None) or next(declaring, None)

    def _read_earlier(self, needed: Source | None, user: Source) -> None:
        """Headers with no umbrella may rely on being included in some order."""
        order = self.compilation.order
        if needed is None or needed is user or (needed.path, user.path) in self._moved:
            return
        if needed.path in order and user.path in order and order.index(needed.path) > order.index(user.path):
            self._moved.add((needed.path, user.path))
            order.remove(needed.path)
            order.insert(order.index(user.path), needed.path)

    def _guess(self, name: str, kind: Guessed, source: Source, offset: int) -> None:
        if (header := standard_headers.declared_names().get(name)) is None:
            self.guesses.by_name.setdefault(name, Guess(kind, source.path, source.line_at(offset)))
        elif (line := self.compilation.include_line(f"<{header}>")) not in self.guesses.include_lines:
            self.guesses.include_lines.append(line)

    def _give_up(self, faults: dict[Faulty, list[str]]) -> None:
        """Hide what cannot be mended, so that it does not take its neighbours with it."""
        spans = defaultdict(list)
        for fault, messages in faults.items():
            source, statement = fault
            if self._is_out_of_scope(fault):
                self.out_of_scope.add(fault)
            else:
                text = source.active[statement.start : statement.end]
                self._record(source, source.first_word(statement), text, messages[0])
            self._hidden_from_clang.add(fault)
            spans[source].append((statement.start, statement.end))
        for source, hidden in spans.items():
            self.compilation.blank(source, hidden)

    def _record(self, source: Source, offset: int, text: str, reason: str) -> None:
        normalised = " ".join(tokens_of(text))
        self.unreadable[Unreadable(source.path, source.line_at(offset), normalised, reason)] = None

    def _note(self, level: Literal["guess", "note"], message: str, source: Source, line: int) -> None:
        self.notes[Diagnostic(level, message, source.path, line)] = None


def _samples(faults: dict[Faulty, list[str]]) -> dict[Faulty, list[str]]:
    """The first few statements of each file and set of errors."""
    alike = defaultdict(list)
    for fault, messages in faults.items():
        alike[fault.source, *messages].append(fault)
    return {fault: faults[fault] for same in alike.values() for fault in same[:_SAMPLES]}


def _readings(
    tokens: dict[Faulty, list[str]],
    declared: Container[str],
    defined_by: dict[str, Faulty],
    evidence: dict[str, Role],
) -> Iterator[tuple[Faulty, Reading]]:
    for fault, words in tokens.items():
        types = {word for word in words if word in declared or defined_by.get(word, fault) != fault}
        with contextlib.suppress(Refused):
            yield fault, Reading(words, types, evidence)
