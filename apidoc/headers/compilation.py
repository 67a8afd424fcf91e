"""Lays a unit out as the in-memory files of one translation unit, and parses it.

The main file includes the guesses, then each public header in reading order, then the probes that evaluate
macros. Each include is rewritten to a short name, padded to its old length, so that clang's offsets are those
of the original text. Clang reads no header from the machine.
"""

import os
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from copy import copy
from functools import cache, cached_property
from itertools import product
from string import ascii_lowercase, digits

from apidoc.errors import ApidocError
from apidoc.graphs import reached_from
from apidoc.headers import libclang, standard_headers
from apidoc.headers.cpp import using_types
from apidoc.headers.cpp.detection import without_scope_operators
from apidoc.headers.libclang import Cursor, CursorKind, TranslationUnit
from apidoc.headers.reading_order import reading_order
from apidoc.headers.source import Directive, Source, Statement, blanked
from apidoc.headers.target import target_arguments
from apidoc.headers.unit import Unit
from apidoc.syntax.macros import Macro, parse_macro

_ROOT = os.path.abspath("/apidoc")  # noqa: PTH100 (no such folder exists)
MAIN, GUESSES, PROBES = (os.path.join(_ROOT, name) for name in ("main", "guesses", "probes"))  # noqa: PTH118
PROBE_PREFIX = "__apidoc_value_"
DEFINED_PREFIX = "__apidoc_defined_"
_AS_C = ("-xc", "-std=gnu17")
_AS_CPLUSPLUS = ("-xc++", "-std=gnu++20", "-fno-access-control", using_types.DEFINITION)
_QUOTED_NAME = re.compile(r'<[^<>\n]{3,}>|"[^"\n]{3,}"')


class Compilation:
    """One translation unit. Clang gets each file without comments, under a name that fits in any include."""

    def __init__(
        self, unit: Unit, sources: Mapping[str, Source], public: Iterable[str], cplusplus: bool
    ) -> None:
        self.unit = unit
        self.public = list(public)
        self.cplusplus = cplusplus
        self._includes = {header.path: header.includes for header in unit.headers}
        self.sources = {path: copy(source) for path, source in sources.items()}  # each skips other regions
        standard = _standard_sources()
        short_names = map("".join, product(digits + ascii_lowercase, repeat=3))
        self._short_names = dict(zip([*standard, *self.sources], short_names, strict=False))
        everything = standard | self.sources
        self._by_file = {self.file_of(source): source for source in everything.values()}
        self._reached: dict[str, list[tuple[Directive, str]]] = {path: [] for path in everything}
        # All files, since the includes of those that clang is not given are recorded too.
        code = {path: self._with_short_includes(source) for path, source in everything.items()}
        needed = reached_from([*standard, *self.public], {path: self.included_by(path) for path in code})
        adapted = using_types.with_typedefs if cplusplus else without_scope_operators
        self._code = {
            path: _for_clang(f"{adapted(code.pop(path))}\n\n#define {self._marker(path)}\n")
            for path in needed
        }
        """What clang is given of each file that an include may lead to."""
        self.order = reading_order(self.public, self.sources, self._reached)
        self._parsed: TranslationUnit | None = None
        self.read: list[Source] = []
        """The files of the tree that the last parse entered."""
        self.definitions: list[tuple[Macro, Source, Directive]] = []
        """The macros that the last parse met in files, in order."""

    @property
    def parsed(self) -> TranslationUnit:
        assert self._parsed is not None
        return self._parsed

    def close(self) -> None:
        if self._parsed is not None:
            self._parsed.close()
            self._parsed = None

    def source_of(self, file: str) -> Source | None:
        """Return the file of the tree that clang knows by this name."""
        source = self._by_file.get(file)
        return source if source is not None and source.path in self.sources else None

    def file_of(self, source: Source) -> str:
        """Return clang's name for a file."""
        return os.path.join(_ROOT, self._short_names[source.path])  # noqa: PTH118

    def include_line(self, path: str) -> str:
        return f'#include "{self._short_names[path]}"'

    def included_by(self, path: str) -> set[str]:
        return {target for _, target in self._reached[path]}

    def inclusions(self, source: Source) -> list[tuple[Directive, Source]]:
        """List the includes of the tree's files that the last parse followed in this one."""
        return [
            (directive, self.sources[target])
            for directive, target in self._reached[source.path]
            if target in self.sources and not source.is_skipped(directive.start)
        ]

    def is_fragment(self, source: Source) -> bool:
        """Say whether another file includes this one inside a declaration, as with a list of enumerators."""
        return any(
            (statement := includer.statement_at(directive.start))
            and includer.active[statement.start : directive.start].strip()
            for includer in self.read
            for directive, target in self._reached[includer.path]
            if target == source.path
        )

    def includers_of(self, paths: set[str]) -> set[str]:
        """Return the public headers that are among these files, or reached one of them in the last parse."""
        reaching = set(paths)
        while more := {
            source.path
            for source in self.read
            if source.path not in reaching
            and any(target.path in reaching for _, target in self.inclusions(source))
        }:
            reaching |= more
        return reaching.intersection(self.public)

    def blank(self, source: Source, spans: list[tuple[int, int]]) -> None:
        """Hide text from clang, keeping the directives in it."""
        code = self._code[source.path].decode()
        kept = list(blanked(code, sorted(spans)))
        for directive in source.directives:
            start = code.rfind("\n", 0, directive.start + 1)
            kept[max(start, 0) : directive.end + 1] = code[max(start, 0) : directive.end + 1]
        self._code[source.path] = _for_clang("".join(kept))

    def empty(self, source: Source) -> None:
        """Hide all of a file's code, and its pragmas, which would fall on the next file's."""
        self.blank(source, [(0, len(source.code))])
        pragmas = ((d.start, d.end) for d in source.directives if d.name == "pragma" and d.rest != "once")
        self._code[source.path] = _for_clang(blanked(self._code[source.path].decode(), pragmas))

    def parse(self, guesses: str) -> None:
        self.close()
        self._translate(guesses)
        self.read = []
        for file, regions in self.parsed.skipped_regions().items():
            if entered := self.source_of(file):
                entered.skip(regions)
                self.read.append(entered)
        self.definitions = list(self._definitions())

    def valid_as_cplusplus(self, guesses: str) -> set[tuple[Source, Statement | None]]:
        """Return the statements of the last parse that declare something in C++ too, and have no error there.

        Two headers that know nothing of each other, and declare one function, are twins and no overloads.
        """
        as_cpp = copy(self)
        as_cpp.cplusplus = True
        as_cpp._translate(guesses)
        by_name = defaultdict(list)
        with closing(as_cpp):
            for cursor in as_cpp.declarations():
                file, offset = as_cpp.parsed.place(cursor)
                if source := self.source_of(file):
                    by_name[libclang.name_of(cursor)].append((source, source.statement_at(offset)))
            errors = [(self.source_of(file), offset) for (file, offset), _ in as_cpp.parsed.errors]
        includes = {path: self.included_by(path) for path in self._reached}
        reach = cache(lambda source: reached_from([source.path], includes))
        valid = {
            (source, statement)
            for same in by_name.values()
            for source, statement in same
            if len(same) == 1 or any(at != statement and other.path in reach(source) for other, at in same)
        }
        return valid - {(source, source.statement_at(offset)) for source, offset in errors if source}

    def _translate(self, guesses: str) -> None:
        lines = ['#include "guesses"']
        for path in self.order:
            lines += [f"#ifndef {self._marker(path)}", self.include_line(path), "#endif"]
        texts = {MAIN: "\n".join([*lines, '#include "probes"', ""]), GUESSES: guesses, PROBES: self._probes}
        files = {name: _for_clang(text) for name, text in texts.items()}
        files |= {file: self._code[s.path] for file, s in self._by_file.items() if s.path in self._code}
        self.inputs = files, self._arguments()
        try:
            self._parsed = TranslationUnit(MAIN, *self.inputs)
        except RuntimeError as error:
            raise ApidocError(str(error)) from error

    def _definitions(self) -> Iterator[tuple[Macro, Source, Directive]]:
        cursors = [cursor for cursor in self.parsed.cursors if cursor.kind == CursorKind.MACRO_DEFINITION]
        built_in = bisect_left(cursors, True, key=lambda cursor: bool(self.parsed.place(cursor).file))
        for file, offset in map(self.parsed.place, cursors[built_in:]):
            source = self._by_file.get(file)
            directive = source.directive_at(offset) if source else None
            if source and directive and (macro := parse_macro(directive.rest)):
                yield macro, source, directive

    def declarations(self, cursors: Iterable[Cursor] | None = None) -> Iterator[Cursor]:
        """Yield the top-level cursors, and those inside `extern "C"` and namespaces."""
        for cursor in self.parsed.cursors if cursors is None else cursors:
            if self.cplusplus and cursor.kind in (
                CursorKind.LINKAGE,
                CursorKind.UNEXPOSED,
                CursorKind.NAMESPACE,
            ):
                yield from self.declarations(libclang.children(cursor))
            elif cursor.kind < CursorKind.MACRO_DEFINITION:
                yield cursor

    def _marker(self, path: str) -> str:
        return f"__apidoc_read_{self._short_names[path]}"

    def _arguments(self) -> list[str]:
        return [
            *(_AS_CPLUSPLUS if self.cplusplus else _AS_C),
            *("-nostdinc", "-ivfsoverlay", str(standard_headers.EMPTY_FILE_SYSTEM)),
            *(f"--sysroot={_ROOT}", f"--gcc-toolchain={_ROOT}"),  # or each parse looks for the machine's gcc
            *("-w", "-ferror-limit=0", "-fdeclspec", "-fno-builtin"),
            *("-Xclang", "-disable-pragma-debug-crash"),
            *target_arguments(self.unit.defines),
        ]

    def _with_short_includes(self, source: Source) -> str:
        parts, position = [], 0
        for directive in source.directives:
            computed = directive.name == "define" and directive.rest.partition(" ")[0] in self._include_macros
            if not (computed or directive.name.startswith("include") or "__has_include" in directive.rest):
                continue
            for name in _QUOTED_NAME.finditer(source.code, directive.start, directive.end):
                standard = standard_headers.header_for_include(name[0][1:-1])
                target = self._includes.get(source.path, {}).get(name[0]) or (standard and f"<{standard}>")
                if target in self._short_names:
                    parts += [
                        source.code[position : name.start()],
                        f'"{self._short_names[target]}"'.ljust(len(name[0])),
                    ]
                    position = name.end()
                    self._reached[source.path].append((directive, target))
        return "".join([*parts, source.code[position:]]).replace("#include_next", "#include     ")

    @cached_property
    def _include_macros(self) -> set[str]:
        return {d.rest for source in self.sources.values() for d in source.directives if d.name == "include"}

    @cached_property
    def _probes(self) -> str:
        """Declarations that make clang work out each macro's value, and whether it stayed defined."""
        lines = {}
        for directive in (d for source in self.sources.values() for d in source.directives):
            macro = parse_macro(directive.rest) if directive.name in ("define", "undef") else None
            if macro and directive.name == "undef":
                lines[f"#ifdef {macro.name}\nint {DEFINED_PREFIX}{macro.name};\n#endif\n"] = 0
            elif macro and macro.parameters is None and _may_be_expression(macro.body):
                probe = f"static const __auto_type {PROBE_PREFIX}{macro.name} = ({macro.name});"
                lines[f"#ifdef {macro.name}\n{probe}\n#endif\n"] = 1
        return "".join(sorted(lines, key=lines.__getitem__))


@cache
def _standard_sources() -> dict[str, Source]:
    """Return the standard headers.

    All compilations share them, as a parse changes only the tree's sources.
    """
    return {f"<{name}>": Source(f"<{name}>", text) for name, text in standard_headers.texts().items()}


def _for_clang(text: str) -> bytes:
    """Return one byte for each character, so that clang's offsets are those of the text."""
    return text.encode("ascii", errors="replace")


def _may_be_expression(body: str) -> bool:
    return bool(re.fullmatch(r'[^{};#"]+', body)) and body.count("(") == body.count(")")
