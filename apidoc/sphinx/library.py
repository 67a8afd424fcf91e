"""What one build knows about the library. Each fact is worked out when first needed, and once."""

import hashlib
from collections.abc import Callable, Hashable, Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from apidoc.bench.trend import bench_history
from apidoc.coverage.measure import is_configured, measure_coverage
from apidoc.errors import ApidocError
from apidoc.model.changes import History, SymbolHistory
from apidoc.model.symbols import Api, Symbol
from apidoc.release.ranges import choose_range
from apidoc.render.phrases import TEMPLATES, phrase
from apidoc.workspace.apis import read_api
from apidoc.workspace.history import read_history
from apidoc.workspace.ranges import Range
from apidoc.workspace.workspace import Workspace

if TYPE_CHECKING:
    from apidoc.bench.model import BenchHistory
    from apidoc.coverage.model import Coverage, FunctionCoverage

T = TypeVar("T")
UNRELEASED = "unreleased"
"""Where a release is named, the work tree."""


class Library:
    def __init__(self, workspace: Workspace, language: str, outside_sources: bool = True) -> None:
        self.workspace = workspace
        self._outside_sources = outside_sources
        self.language = language
        self._views: dict[Hashable, Any] = {}

    def say(self, key: str, /, **values: object) -> str:
        return phrase(self.language, f"site_{key}", **values)

    def listed(self, words: Iterable[str]) -> str:
        return self.say("comma").join(words)

    def view(self, make: Callable[..., T], *arguments: Hashable) -> T:
        if (make, arguments) not in self._views:
            self._views[make, arguments] = make(self, *arguments)
        made: T = self._views[make, arguments]
        return made

    @property
    def has_coverage(self) -> bool:
        return is_configured(self.workspace.settings)

    @property
    def has_api(self) -> bool:
        """False for a library whose settings describe its kernels, and that has no public header."""
        return bool(self.workspace.settings.headers.paths or not self.has_coverage or self.coverage.functions)

    @cached_property
    def api(self) -> Api:
        return read_api(self.workspace, self.workspace.current)

    @cached_property
    def symbols(self) -> dict[tuple[str, bool], Symbol]:
        return {symbol.key: symbol for symbol in self.api.symbols}

    @cached_property
    def current_names(self) -> frozenset[str]:
        return frozenset(symbol.name for symbol in self.api.symbols) if self.has_api else frozenset()

    @cached_property
    def names(self) -> frozenset[str]:
        """With those that were removed."""
        return self.current_names.union(name for name, _ in self.lives)

    @cached_property
    def chapters(self) -> dict[str, list[Symbol]]:
        """The symbols by header where they have no group, and then by group."""
        chapters: dict[str, list[Symbol]] = {}
        for symbol in sorted(self.api.symbols, key=lambda symbol: (symbol.group or "").lower()):
            chapters.setdefault(symbol.group or symbol.file, []).append(symbol)
        return chapters

    def range_of(self, release: str) -> Range:
        return self.view(_range_of, release)

    @cached_property
    def history(self) -> History | ApidocError:
        """Or why there is none: the reference does without."""
        workspace = self.workspace
        if workspace.settings.releases.baseline == "none" and not workspace.releases:
            return History((), ())
        try:
            return read_history(workspace)
        except ApidocError as error:
            return error

    @property
    def required_history(self) -> History:
        if isinstance(self.history, ApidocError):
            raise self.history
        return self.history

    @cached_property
    def lives(self) -> dict[tuple[str, bool], SymbolHistory]:
        """Each released symbol's history, by `Symbol.key`."""
        released = self.history.symbols if isinstance(self.history, History) else ()
        return {Symbol(life.name, life.kind, "", "", 0).key: life for life in released}

    @property
    def history_warning(self) -> str | None:
        """Why release labels are left out, unless the library is a plain folder."""
        if isinstance(self.history, History) or self.workspace.found_repository is None:
            return None
        return f"Release labels are left out. {self.history}"

    @cached_property
    def benchmarks(self) -> "BenchHistory | None":
        return bench_history(self.workspace, self.api)

    @cached_property
    def coverage(self) -> "Coverage":
        return measure_coverage(self.workspace, None, outside_sources=self._outside_sources)

    @cached_property
    def function_coverage(self) -> "dict[str, FunctionCoverage] | ApidocError":
        """Or why there is none: the reference does without."""
        try:
            functions = self.coverage.functions if self.has_coverage else ()
        except ApidocError as error:
            return error
        return {function.name: function for function in functions}


def _range_of(library: Library, release: str) -> Range:
    return choose_range(library.workspace, None, None if release == UNRELEASED else release)


@cache
def code_digest() -> str:
    """Of all of apidoc's code and templates, because installs from git share a version number."""
    digest = hashlib.sha256()
    for path in sorted({*Path(__file__).parent.parent.rglob("*.py"), *TEMPLATES.rglob("*.*")}):
        digest.update(path.read_bytes())
    return digest.hexdigest()
