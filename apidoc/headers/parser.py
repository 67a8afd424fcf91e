"""Parses one unit into one Api, in the parser process.

The headers that are not plainly C++ are parsed as C, and again without any that turn out to be C++. The C++
headers, and the regions that only C++ sees, are then parsed as C++. The declarations of both parses are
merged, and split into the API and the symbols that are only included.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

from msgspec.structs import replace

from apidoc.headers.abi import Site
from apidoc.headers.assembly import assemble
from apidoc.headers.comment_outline import Topic
from apidoc.headers.compilation import Compilation
from apidoc.headers.cpp.detection import (
    cplusplus_headers,
    cplusplus_regions,
    has_cplusplus,
    members_for_cplusplus,
)
from apidoc.headers.declarations import Declarations
from apidoc.headers.fixers import Fixers
from apidoc.headers.found import Found
from apidoc.headers.guesses import Guesses
from apidoc.headers.hidden import all_declarations, hidden_declarations
from apidoc.headers.marks import notes_on_inactive_deprecations
from apidoc.headers.public import api_files, may_be_api, public_part
from apidoc.headers.recovery import Recovery
from apidoc.headers.siblings import Declarers, without_conflicts
from apidoc.headers.source import Source, Span
from apidoc.headers.tables import with_own_sizes, with_tables
from apidoc.headers.twins import find_twins, sharing_a_guard
from apidoc.headers.unit import NOT_READ, HiddenDeclaration, Parsed, Unit
from apidoc.model.symbols import (
    LINKED_KINDS,
    Api,
    CType,
    Diagnostic,
    Symbol,
    UnreadText,
)

if TYPE_CHECKING:
    from apidoc.headers.cpp.reader import CppReader


class Parser:
    """Reads a unit's headers as C where it can, and as C++ where they need it."""

    def __init__(self, unit: Unit) -> None:
        self._sources = {header.path: Source(header.path, header.text) for header in unit.headers}
        self._unit = replace(unit, headers=tuple(replace(header, text="") for header in unit.headers))
        """The unit without its texts, which the sources now hold."""
        self._found: list[Found] = []
        self._topics: list[Topic] = []
        self._diagnostics: list[Diagnostic] = []
        self._unreadable = list(unit.unreadable)
        self._files_read: set[str] = set()
        self._left_by_c: dict[str, list[Span]] = {}
        self._unread: list[UnreadText] = []
        self._c_guesses = Guesses()
        self._hidden: list[HiddenDeclaration] = []
        self._declarers = Declarers()
        self._includes: dict[str, tuple[str, ...]] = {}
        self._as_last_parsed = self._sources
        self._assumed: set[str] = set()
        self._typedefs: dict[str, CType] = {}

    def parse(self) -> Parsed:
        cplusplus = cplusplus_headers(self._unit, self._sources)
        while found_now := self._read_c([path for path in self._unit.public if path not in cplusplus]):
            cplusplus |= found_now
        cpp = self._read_cpp(
            [path for path in self._unit.public if path in cplusplus or self._left_by_c.get(path)]
        )
        symbols = assemble(with_tables(self._found, self._typedefs), self._topics)
        c_names = {symbol.name for symbol in symbols}
        if cpp:
            symbols = with_own_sizes(cpp.added_to(symbols, self._topics), self._typedefs)
        everything, included = self._split(symbols, cpp)
        public = [symbol for symbol in everything if not symbol.cpp]
        self._diagnostics += notes_on_inactive_deprecations(public)
        seconds = tuple(self._declarers.second_declarations(public, self._includes))
        # Where two headers each have their own typedef of one name, a use of it may mean either.
        for name in self._typedefs.keys() & {text.name for text in seconds if text.name}:
            self._typedefs[name] = CType("unknown", name)
        words = {word for source in self._as_last_parsed.values() for word in source.words}
        api = Api(
            symbols=tuple(everything),
            included=tuple(included),
            typedefs=self._typedefs,
            headers=self._unit.public,
            program=cpp.program if cpp and "c++" in self._unit.languages else b"",
            cplusplus_headers=tuple(sorted(cplusplus)),
            includes=self._includes,
            unread=(*seconds, *self._unread),
            other_names=tuple(sorted(words - c_names)),
            assumed=frozenset(self._assumed),
            unreadable=without_conflicts(self._unreadable, seconds),
            diagnostics=tuple(self._diagnostics),
        )
        homes = {symbol.name: symbol.file for symbol in public}
        rivals = (
            *([text.file, homes[text.name]] for text in seconds if text.name in homes),
            *sharing_a_guard(self._sources[path] for path in self._unit.public),
            *(cpp.rivals(public) if cpp else ()),
        )
        return Parsed(api, tuple(self._hidden), find_twins(rivals, self._unit.public, self._includes))

    def _read_c(self, public: list[str]) -> set[str]:
        """Read these headers as C. If some turn out to be C++, keep nothing and return those."""
        if not public:
            return set()
        with closing(Compilation(self._unit, self._sources, public, cplusplus=False)) as compilation:
            recovery = Recovery(compilation)
            recovery.run(Fixers(recovery).stages())
            if recovery.cplusplus_files:
                return compilation.includers_of(recovery.cplusplus_files) or set(public)
            self._take_in(recovery)
            self._c_guesses = recovery.guesses
            for source in compilation.read if "c++" in self._unit.languages else ():
                if source.path in compilation.public:
                    self._unread += members_for_cplusplus(source, recovery.decorations.macros)
            self._left_by_c = {source.path: cplusplus_regions(source) for source in compilation.read}
        return set()

    def _read_cpp(self, public: list[str]) -> "CppReader | None":
        if not public:
            return None
        from apidoc.headers.cpp.fixers import CppFixers
        from apidoc.headers.cpp.linkage import CForms
        from apidoc.headers.cpp.reader import CppReader
        from apidoc.headers.cpp.recovery import CppRecovery

        with closing(Compilation(self._unit, self._sources, public, cplusplus=True)) as compilation:
            recovery = CppRecovery(compilation)
            recovery.guesses.inherit(self._c_guesses, self._sources.values())  # it often spares a parse
            recovery.run(Fixers(recovery).stages(*CppFixers(recovery, self._left_by_c).stages()))
            c_forms = CForms(recovery)
            comments = self._take_in(recovery, c_forms.take).comments
            return CppReader(recovery, comments, self._found, c_forms, self._left_by_c)

    def _take_in(self, recovery: Recovery, is_c: Callable[[Site], bool] | None = None) -> Declarations:
        compilation = recovery.compilation
        # What C++ headers include of the C ones has been read already.
        fresh = {source.path: source for source in compilation.read if source.path not in self._files_read}
        self._files_read.update(fresh)
        declarations = Declarations(recovery, fresh, is_c)
        self._found += declarations
        self._topics += declarations.topics
        self._typedefs = declarations.typedefs | self._typedefs
        self._assumed.update(recovery.guesses.by_name)
        guessed = (*recovery.triage.notes, *recovery.guesses.diagnostics())
        self._diagnostics += (diagnostic for diagnostic in guessed if diagnostic.file in fresh)
        reportable = fresh.keys() - set(self._unit.excluded)
        self._unreadable += (text for text in recovery.triage.unreadable if text.file in reportable)
        self._as_last_parsed = compilation.sources
        for source in compilation.sources.values():
            self._includes[source.path] = tuple(sorted(compilation.included_by(source.path)))
        for path in compilation.public:
            if path in fresh:
                is_cpp = compilation.cplusplus and has_cplusplus(fresh[path])  # `CppReader` names the rest
                self._hidden += hidden_declarations(fresh[path], recovery.decorations.macros, is_cpp)
                if len(self._unit.public) > 1:
                    self._declarers.add(fresh[path], recovery.decorations.macros)
            elif path not in self._files_read:
                self._note(NOT_READ, path)
                self._hidden += all_declarations(compilation.sources[path])
        return declarations

    def _note(self, message: str, path: str) -> None:
        self._diagnostics.append(Diagnostic("note", message, path))

    def _split(self, symbols: list[Symbol], cpp: "CppReader | None") -> tuple[list[Symbol], list[Symbol]]:
        """Return the API and the other symbols, and record what was left out or was not read."""
        public, included = public_part(symbols, self._unit)
        functions = (
            s for s in included if s.kind in LINKED_KINDS and not s.cpp and may_be_api(s, self._unit)
        )
        for path, count in Counter(symbol.file for symbol in functions).items():
            self._note(f"{count} of its functions or variables would count if headers.paths named it.", path)
        if cpp is None:
            return public, included
        self._hidden = [hidden for hidden in self._hidden if not cpp.is_own(hidden)]
        if "c++" not in self._unit.languages:
            from apidoc.render.phrases import counted

            for path, count in Counter(symbol.file for symbol in public if symbol.cpp).items():
                self._note(f"Left out {counted(count, 'C++ declaration')}, as headers.languages asks.", path)
            return [s for s in public if not s.cpp], [s for s in included if not s.cpp]
        files = api_files(symbols, self._unit, "c++")
        self._unread += cpp.unreadable(files)
        self._hidden += cpp.skipped(files)
        self._diagnostics += cpp.guesses(told=self._assumed)
        return public, included
