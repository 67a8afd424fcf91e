"""The entry point for the command line, Sphinx and Python callers. It only delegates."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from apidoc.cache import Cache, default_folder
from apidoc.config import Overrides
from apidoc.workflows.workspace import Progress, Workspace, no_progress

# Each method imports its own workflow, so that a command loads only what it needs.
if TYPE_CHECKING:
    from apidoc.bench.model import BenchComparison
    from apidoc.coverage.model import Coverage


class Project:
    """A C library in a git repository or a folder.

    The keyword arguments are the command line's flags, and replace their settings. Each call reads the
    repository afresh and leaves no process behind. One that cannot do its job raises ApidocError.
    """

    def __init__(
        self,
        folder: str | Path = ".",
        *,
        config: str | Path | None = None,
        headers: Sequence[str] = (),
        exclude: Sequence[str] = (),
        include_dirs: Sequence[str] = (),
        defines: Sequence[str] = (),
        notes: Sequence[str] = (),
        tests: Sequence[str] = (),
        libraries: Sequence[str] = (),
        sources: Mapping[str, str] | None = None,
        tags: str | None = None,
        cache: bool = True,
        notify: Callable[[str], None] = lambda message: None,
        progress: Progress = no_progress,
    ) -> None:
        self._folder = Path(folder)
        self._config = None if config is None else Path(config)
        self._overrides = Overrides(
            headers=tuple(headers),
            exclude=tuple(exclude),
            include_dirs=tuple(include_dirs),
            defines=tuple(defines),
            notes=tuple(notes),
            tests=tuple(tests),
            libraries=tuple(libraries),
            sources=dict(sources or {}),
            tags=tags,
        )
        self._cached = cache
        self._notify = notify
        self._progress = progress

    def bench_compare(self, old: str, new: str) -> "BenchComparison":
        """Compare benchmark results. Each side is a release, a result file or a folder of them."""
        from apidoc.workflows.bench import compare_results

        with self._open() as workspace:
            return compare_results(workspace, old, new)

    def bench_run(
        self,
        old: str | None = None,
        new: str | None = None,
        *,
        release: str | None = None,
        rounds: int | None = None,
        force: bool = False,
    ) -> Path:
        """Build and benchmark both revisions with the configured commands; gives the results' folder."""
        from apidoc.workflows.bench_run import run_benchmarks

        with self._open() as workspace:
            return run_benchmarks(workspace, old, new, release=release, rounds=rounds, force=force)

    def coverage(self, ref: str | None = None, *, since: str | None = None) -> "Coverage":
        """What is documented, tested, benchmarked and exported, and what was gained and lost `since`."""
        from apidoc.workflows.coverage import measure_coverage

        with self._open() as workspace:
            return measure_coverage(workspace, ref, since)

    @contextmanager
    def _open(self) -> Iterator[Workspace]:
        cache = Cache(default_folder() if self._cached else None)
        workspace = Workspace(
            self._folder, self._config, self._overrides, cache, self._notify, self._progress
        )
        with closing(workspace):
            yield workspace
