"""Adds the C++ API of a finished parse to the symbols that were read as C."""

import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from operator import attrgetter

from msgspec.structs import replace

from apidoc.headers.attachment import Comments
from apidoc.headers.comment_outline import Topic
from apidoc.headers.cpp.assembly import assemble_cpp
from apidoc.headers.cpp.declarations import CppDeclarations
from apidoc.headers.cpp.detection import has_cplusplus
from apidoc.headers.cpp.files import CppFile
from apidoc.headers.cpp.linkage import CForms
from apidoc.headers.cpp.program import packed_program
from apidoc.headers.cpp.recovery import CppRecovery
from apidoc.headers.found import Found
from apidoc.headers.marks import Marks
from apidoc.headers.source import Source, Span
from apidoc.headers.unit import HiddenDeclaration
from apidoc.model.symbols import TYPE_KINDS, Symbol, UnreadText, unqualified

_REDEFINED = re.compile(r"redefinition of (?:enumerator )?'(\w+)'")
_DECORATION = re.compile(
    r"""(?: (?: inline | static | extern | constexpr | consteval | explicit | override | final | \} )[ ]
          | (?: noexcept | throw )\ (?: \(\ \)\ )?
          | namespace\ (?: [\w:]+\ )* \{[ ]
        )*""",
    re.VERBOSE,
)


class CppReader:
    """Reads the C++ declarations while the parse is open, and keeps them until the C ones are merged."""

    def __init__(
        self,
        recovery: CppRecovery,
        comments: Mapping[Source, Comments],
        c: Sequence[Found],
        c_forms: CForms,
        left_by_c: Mapping[str, list[Span]],
    ) -> None:
        """Read the declarations. `left_by_c` has, for each file read as C, the regions that only C++ sees."""
        self._recovery, self._c_forms, self._left_by_c = recovery, c_forms, left_by_c
        comments = {source: each for source, each in comments.items() if self._regions_of(source)}
        c_functions = {found.symbol.name for found in c if found.symbol.kind == "function"}
        marks = Marks(recovery.compilation.read, recovery.decorations)
        files = {
            source: CppFile(source, each, recovery, marks, c_functions, self._wanted_in(source))
            for source, each in comments.items()
        }
        program = packed_program(recovery.compilation)  # first, as its buffers would add to the peak
        declarations = CppDeclarations(recovery, files, marks)
        self._found = list(declarations.found.values())
        with_symbols = {found.symbol.file for same in self._found for found in same}
        self._cpp_files = [s for s in comments if s.path in with_symbols or has_cplusplus(s)]
        self._used_in_cpp = set[str]().union(*(source.active_words for source in self._cpp_files))
        self._gaps = declarations.gaps
        self.program = program if self._found else b""
        self._lines = {
            s.path: [range(s.line_at(start), s.line_at(end) + 1) for start, end in self._regions_of(s)]
            for s in self._cpp_files
        }
        self.guesses = recovery.absent.diagnostics

    def rivals(self, c: Sequence[Symbol]) -> Iterator[list[str]]:
        """Yield the files that declare one function, or that each define one name."""
        homes = {symbol.name: symbol.file for symbol in c}
        for same in self._found:
            symbol = same[0].symbol
            if symbol.cpp and not symbol.cpp.internal:
                homes.setdefault(unqualified(symbol.name), symbol.file)
                if symbol.kind == "function" and len(same) > 1:
                    yield [found.symbol.file for found in same]
        for (source, _), errors in self._recovery.errors.items():
            for redefined in filter(None, (_REDEFINED.search(message) for _, message in errors)):
                yield [source.path, homes.get(redefined[1], source.path)]

    def _regions_of(self, source: Source) -> list[Span]:
        """Return the regions to read: the whole file, or what C skipped if it was read as C."""
        return self._left_by_c.get(source.path, [(0, len(source.text))])

    def _is_left(self, source: Source, offset: int) -> bool:
        return any(start <= offset < end for start, end in self._regions_of(source))

    def _wanted_in(self, source: Source) -> Callable[[int], bool] | None:
        """Return what tells the offsets that C's rules have not read, or None if they have read none."""
        if source.path not in self._left_by_c and source not in self._c_forms.taken:
            return None
        return lambda offset: self._is_left(source, offset) and not self._c_forms.was_taken(source, offset)

    def _only_decorates(self, macro: str) -> bool:
        """Say whether C++ declarations use a macro that gives only keywords, attributes or a namespace."""
        if macro not in self._used_in_cpp or not (known := self._recovery.decorations.macros.get(macro)):
            return False
        if (
            any(word == "," or word[0].isdigit() for word in known.words)
            and "__attribute__" not in known.body
        ):
            return False  # it computes something, and may be costly to expand
        words = self._recovery.words_of(macro if known.parameters is None else f"{macro}()")
        return bool(_DECORATION.fullmatch(" ".join([*words, ""])))

    def added_to(self, c: Sequence[Symbol], topics: Sequence[Topic]) -> list[Symbol]:
        """Return the C symbols and the C++ ones, in the order of the headers."""
        # `#ifdef __cplusplus` may only give a C declaration another form.
        in_c = {(symbol.name, symbol.kind in TYPE_KINDS) for symbol in c if symbol.kind != "macro"}
        c_names = {name for name, _ in in_c}
        own = (
            symbol
            for symbol in assemble_cpp(self._found, topics)
            if symbol.name not in c_names
            or (symbol.name, symbol.kind in TYPE_KINDS) not in in_c
            or (symbol.kind == "function" and symbol.link_name != symbol.name)
        )
        c = [
            replace(s, auxiliary=True) if s.kind == "macro" and self._only_decorates(s.name) else s for s in c
        ]
        return sorted((*c, *own), key=attrgetter("file", "line"))

    def is_own(self, hidden: HiddenDeclaration) -> bool:
        """Say whether this reader names a skipped declaration.

        In C++ text, the C reader names only macros.
        """
        return hidden.kind != "macro" and any(
            hidden.line in lines for lines in self._lines.get(hidden.file, ())
        )

    def unreadable(self, files: Container[str]) -> Iterator[UnreadText]:
        for source in self._cpp_files:
            yield from self._gaps.unreadable(source) if source.path in files else ()

    def skipped(self, files: Container[str]) -> Iterator[HiddenDeclaration]:
        for source in self._cpp_files:
            for region in source.skipped if source.path in files else ():
                if self._is_left(source, region[0] + 1):
                    yield from self._gaps.skipped(source, region)
