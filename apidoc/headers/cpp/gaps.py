"""Records the C++ text that no symbol stands for, so that it is not taken for absent.

The walk over the cursors reports each statement that it reads and each change of scope. What remains is named
from its tokens: declarations with errors, statements that clang dropped after an error, calls of undefined
macros, and regions that the preprocessor skipped.
"""

import re
from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Iterator
from operator import itemgetter

from apidoc.headers.conditions import condition_at, skipping_tests
from apidoc.headers.cpp import bindings
from apidoc.headers.cpp.bindings import Node
from apidoc.headers.cpp.recovery import CppRecovery
from apidoc.headers.cpp.scopes import CppScope
from apidoc.headers.cpp.sites import CppSite
from apidoc.headers.cpp.unread import TextReader
from apidoc.headers.hidden import digest
from apidoc.headers.libclang import Cursor
from apidoc.headers.positions import ATTRIBUTE_NAME
from apidoc.headers.source import Source, Span
from apidoc.headers.statements import Statement, Statements
from apidoc.headers.unit import HiddenDeclaration
from apidoc.model.symbols import Symbol, UnreadText
from apidoc.syntax.tokens import IDENTIFIER

_REMEDY = "Name the folder of what it needs in headers.include_dirs, or its macros in headers.defines."
_ONLY_MACROS = re.compile(r"(?>\s++|\w++\s*+:|[A-Z_\d]++\b(?:\s*+\([^;]*?\))?)*+")
_LABEL = re.compile(r"\b(?:public|protected)\s*:(?![^;]*\bprivate\s*:)")
_OFFSET = itemgetter(0)


class Gaps:
    """Tracks which statements clang read, and in which scope each offset lies."""

    def __init__(self, recovery: CppRecovery) -> None:
        self._recovery = recovery
        self._faulty = recovery.errors_in
        self._accounted: set[tuple[Source, Statement]] = set()
        self._marks: dict[Source, list[tuple[int, CppScope]]] = defaultdict(list)
        self._damaged: dict[tuple[Source, Statement, str], list[UnreadText]] = {}
        self._damaged_api: dict[Source, dict[UnreadText, None]] = defaultdict(dict)

    def mark(self, source: Source, offset: int, scope: CppScope) -> None:
        insort(self._marks[source], (offset, scope), key=_OFFSET)

    def account(self, site: CppSite) -> None:
        if site.source in self._faulty:
            self._accounted.add((site.source, site.statement))

    def account_extent(self, site: CppSite) -> None:
        self._accounted.update((site.source, statement) for statement in self._statements_in(site))

    def has_lost_text(self, site: CppSite, children: list[Cursor]) -> bool:
        """Say whether an error in a class may have cost it a base or a field."""
        if not (errors := self._faulty.get(site.source)):
            return False
        if site.statement in errors:
            return True
        parsed, statements = self._recovery.compilation.parsed, site.file.statements
        not_fields = (
            statements.at(parsed.place(child).offset) for child in children if child.kind != Node.FIELD
        )
        faulty = errors.keys() & self._statements_in(site)
        return bool(faulty and faulty.difference(not_fields))

    def add_damaged(self, site: CppSite, error: str, symbol: Symbol) -> set[str | None]:
        """Record a declaration that has an error, and return the names that its text declares."""
        key = site.source, site.statement, site.scope.name
        if key not in self._damaged:
            words = self._recovery.words_of(site.source.active[site.statement.start : site.statement.end])
            line = site.source.line_at(site.offset)
            found = TextReader().declarations(words, CppScope(site.scope.name))
            self._damaged[key] = [
                UnreadText(name, site.source.path, line, text, _reason(error), True) for name, text in found
            ]
        if symbol.cpp and not symbol.cpp.internal:
            self._damaged_api[site.source].update(dict.fromkeys(self._damaged[key]))
        return {text.name for text in self._damaged[key]}

    def unreadable(self, source: Source) -> Iterator[UnreadText]:
        """Yield the declarations of a file that have errors."""
        yield from self._damaged_api[source]
        if source in self._faulty:
            yield from self._lost(source)
        yield from self._absent_macro_calls(source)

    def _statements_in(self, site: CppSite) -> list[Statement]:
        end = bindings.extent_of(self._recovery.compilation.parsed, site.cursor)[1]
        return site.file.statements.between(site.statement.start, end)

    def _scope_at(self, source: Source, offset: int) -> CppScope | None:
        """Return the scope at an offset, or None if it is internal."""
        index = bisect_right(self._marks[source], offset, key=_OFFSET)
        scope = self._marks[source][index - 1][1] if index else CppScope()
        return None if scope.internal else scope

    def _lost(self, source: Source) -> Iterator[UnreadText]:
        """Yield the statements that clang dropped. After an error, it also drops some that have none."""
        reader, error = TextReader(), None
        for statement in self._recovery.statements_of(source).all:
            error = next(
                (message for _, message in self._recovery.errors.get((source, statement), ())), error
            )
            label = error and _LABEL.search(source.active, statement.start, statement.head_end)
            scope = self._scope_at(source, statement.head_end) if label else None
            # Clang lost the label, and takes the rest for private.
            if error and scope and scope.access == "private":
                end = next(
                    (
                        at
                        for at, then in self._marks[source]
                        if at > statement.end and then.name != scope.name
                    ),
                    None,
                )
                rest = source.active[statement.start : end]
                yield UnreadText(
                    scope.name,
                    source.path,
                    source.line_at(statement.head_end),
                    digest(rest),
                    _reason(error),
                    True,
                )
            elif error and (source, statement) not in self._accounted:
                for name, line, summary in self._read_text(reader, source, source.active, statement):
                    yield UnreadText(name, source.path, line, summary, _reason(error), True)

    def _absent_macro_calls(self, source: Source) -> Iterator[UnreadText]:
        """Yield the calls of guessed macros that may declare something, as `K_DECLARE(Tensor)` may."""
        for name, guess in self._recovery.guesses.by_name.items():
            if guess.kind == "macro-with-arguments" and not (
                ATTRIBUTE_NAME.search(name) or "ASSERT" in name.upper()
            ):
                reason = f"The macro {name} is defined nowhere in the headers. {_REMEDY}"
                for call in re.finditer(rf"\b{name}\s*\((?>[^()]|\([^()]*\))*+\)", source.active):
                    before = source.active[
                        self._recovery.statements_of(source).at(call.start()).start : call.start()
                    ]
                    if _ONLY_MACROS.fullmatch(before) and self._scope_at(source, call.start()):
                        yield UnreadText(
                            None, source.path, source.line_at(call.start()), digest(call[0]), reason
                        )

    def skipped(self, source: Source, region: Span) -> Iterator[HiddenDeclaration]:
        """Yield the declarations in a region that the preprocessor skipped."""
        start, end = region
        tests = source.conditions_at(start - 1)[-1:] if source.code.startswith("#el", start) else ()
        tests = (*tests, *source.conditions_at(start)[-1:])
        macros = dict.fromkeys(
            name for test in tests for name in IDENTIFIER.findall(test.rest) if name != "defined"
        )
        if not macros or source.guards.issuperset(macros):
            return
        around = self._recovery.statements_of(source).at(start)
        head = source.active[around.start : min(start, around.head_end)]
        is_in_enum = start > around.head_end and "enum" in head and re.search(r"\benum\b[^(]*$", head)
        if start > around.head_end and not is_in_enum:
            return  # it is in a function's body
        text = source.code_between(start, end)
        found: list[tuple[str | None, int, str]] = []
        if is_in_enum or head.count("(") > head.count(")"):
            # It holds some enumerators or parameters, so the declaration around it stands for it.
            code = source.active[around.start : around.head_end] + "{" + text + "};"
            scope = self._scope_at(source, start)
            names = TextReader().declarations(self._recovery.words_of(code), scope) if scope else ()
            condition = condition_at(source, tests, start + len(text) - len(text.lstrip()))
            found = [(name, source.line_at(start), digest(text + condition)) for name, _ in names]
        else:
            reader = TextReader()
            for statement in Statements(text, self._recovery.words_of).all:
                offset = start + statement.head_end
                condition = condition_at(source, skipping_tests(source, start, offset), offset)
                for name, line, summary in self._read_text(reader, source, text, statement, start):
                    found.append((name, line, digest(summary + condition)))
        for name, line, summary in found:
            yield HiddenDeclaration(
                name or "", source.path, line, tuple(macros), last_line=line, digest=summary
            )

    def _read_text(
        self, reader: TextReader, source: Source, code: str, statement: Statement, base: int = 0
    ) -> Iterator[tuple[str | None, int, str]]:
        """Yield the name, line and digest of each declaration. `code` is the file's text from `base` on."""
        text = code[statement.start : statement.end].lstrip()
        if text and (scope := self._scope_at(source, base + statement.head_end)):
            line = source.line_at(base + statement.end - len(text))
            for name, summary in reader.declarations(self._recovery.words_of(text), scope):
                yield name, line, summary


def _reason(error: str) -> str:
    return f"It could not be read as C++ ({error}). {_REMEDY}"
