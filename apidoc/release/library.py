"""`Library`: the data that spans all of a library's releases."""

from functools import cache, cached_property, lru_cache, partial
from typing import TYPE_CHECKING

from apidoc.errors import ApidocError
from apidoc.model.changes import History, SymbolHistory
from apidoc.model.symbols import Api, Symbol, SymbolId
from apidoc.release.ranges import choose_range
from apidoc.workspace.ranges import Range
from apidoc.workspace.workspace import Workspace

if TYPE_CHECKING:
    from apidoc.bench.model import BenchHistory
    from apidoc.coverage.model import Coverage, FunctionCoverage
    from apidoc.release.release import Release


class Library:
    """A library's current API, history and releases. Each is computed when first needed."""

    def __init__(self, workspace: Workspace, outside_sources: bool = True) -> None:
        self.workspace = workspace
        self._outside_sources = outside_sources
        self.range = cache(partial(choose_range, workspace))
        # A release holds two APIs, so only a pull request's two releases are kept.
        self.release_over = lru_cache(maxsize=2)(self._release_over)

    def _release_over(self, span: Range, is_trusted: bool = True) -> "Release":
        from apidoc.release.release import Release

        return Release(self.workspace, span, is_trusted)

    def release(
        self, old: str | None = None, new: str | None = None, version: str | None = None
    ) -> "Release":
        """Return a release with its notes read afresh, reusing all else that was computed for it."""
        return self.release_over(self.range(old, new, version)).copy_with()

    @property
    def has_coverage(self) -> bool:
        return self.workspace.settings.coverage.is_configured

    @property
    def has_api(self) -> bool:
        """False for a library whose settings describe its kernels, and that has no public header."""
        return bool(self.workspace.settings.headers.paths or not self.has_coverage or self.coverage.functions)

    @cached_property
    def api(self) -> Api:
        from apidoc.workspace.apis import read_api
        from apidoc.workspace.internal import for_users

        return for_users(read_api(self.workspace, self.workspace.current))

    @cached_property
    def symbols(self) -> dict[SymbolId, Symbol]:
        return {symbol.id: symbol for symbol in self.api.symbols}

    @cached_property
    def current_names(self) -> frozenset[str]:
        return frozenset(symbol.name for symbol in self.api.symbols) if self.has_api else frozenset()

    @cached_property
    def names(self) -> frozenset[str]:
        """The names of all symbols, including removed ones."""
        return self.current_names.union(life.name for life in self.lives.values())

    @cached_property
    def history(self) -> History | ApidocError:
        """The API's history, or the error that prevents it: the reference can be built without one."""
        from apidoc.workspace.history import read_history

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
    def lives(self) -> dict[SymbolId, SymbolHistory]:
        """The history of each released symbol."""
        released = self.history.symbols if isinstance(self.history, History) else ()
        return {life.id: life for life in released}

    @property
    def history_warning(self) -> str | None:
        """Why release labels are left out. None if they are not, or if the library is a plain folder."""
        if isinstance(self.history, History) or self.workspace.found_repository is None:
            return None
        return f"Release labels are left out. {self.history}"

    @cached_property
    def benchmarks(self) -> "BenchHistory | None":
        from apidoc.bench.trend import bench_history

        return bench_history(self.workspace, self.api)

    @cached_property
    def coverage(self) -> "Coverage":
        from apidoc.coverage.measure import measure_coverage

        return measure_coverage(self.workspace, None, outside_sources=self._outside_sources)

    @cached_property
    def function_coverage(self) -> "dict[str, FunctionCoverage] | ApidocError":
        """Each function's coverage, or the error that prevents it: the reference can do without."""
        try:
            functions = self.coverage.functions if self.has_coverage else ()
        except ApidocError as error:
            return error
        return {function.name: function for function in functions}
