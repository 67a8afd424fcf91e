"""The entry point for the command line, Sphinx and Python callers. It only delegates."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from apidoc.cache import Cache, default_folder
from apidoc.config import Language, Overrides
from apidoc.model.changes import Comparison, History
from apidoc.model.findings import CheckResult
from apidoc.model.symbols import Api
from apidoc.workspace.workspace import Progress, Workspace, no_progress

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

    def api(self, ref: str | None = None) -> Api:
        """The API at a revision: a tag, anything else that git resolves, a folder, or the work tree."""
        from apidoc.workspace.apis import reported_api

        with self._open() as workspace:
            return reported_api(workspace, ref)

    def diff(self, old: str | None = None, new: str | None = None) -> Comparison:
        """What changed. NEW defaults to the work tree, and OLD to the release before it."""
        from apidoc.release.ranges import choose_sides
        from apidoc.workspace.comparison import compare_revisions

        with self._open() as workspace:
            return compare_revisions(workspace, *choose_sides(workspace, old, new)).comparison

    def history(self) -> History:
        """When each symbol came, changed, was deprecated and went."""
        from apidoc.workspace.history import read_history

        with self._open() as workspace:
            return read_history(workspace)

    def notes(
        self,
        old: str | None = None,
        new: str | None = None,
        *,
        release: str | None = None,
        markup: Literal["markdown", "rst"] | None = None,
        language: Language | None = None,
        generated: bool = False,
        commits: bool = False,
    ) -> str:
        """A release's notes. The markup and language default to those of the notes file."""
        from apidoc.release.ranges import choose_range
        from apidoc.writing.document import notes_text

        with self._open() as workspace:
            span = choose_range(workspace, old, new, release)
            return notes_text(workspace, span, markup, language, generated=generated, commits=commits)

    def check(
        self,
        old: str | None = None,
        new: str | None = None,
        *,
        release: str | None = None,
        base: str | None = None,
        notes_at: str | None = None,
    ) -> CheckResult:
        """Run the rules on a release; with `base`, on what a pull request adds to it."""
        from apidoc.commands.check import check_release
        from apidoc.commands.pull_request import Request, check_pull_request

        with self._open() as workspace:
            if base is not None:
                return check_pull_request(workspace, Request(base, old, new, release, notes_at))
            return check_release(workspace, old, new, release, notes_at)

    def check_all(self, *, notes_at: str | None = None) -> CheckResult:
        """Run the rules on every release."""
        from apidoc.commands.check import check_all

        with self._open() as workspace:
            return check_all(workspace, notes_at)

    def bench_compare(self, old: str, new: str) -> "BenchComparison":
        """Compare benchmark results. Each side is a release, a result file or a folder of them."""
        from apidoc.bench.results import compare_results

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
        from apidoc.commands.bench_run import run_benchmarks

        with self._open() as workspace:
            return run_benchmarks(workspace, old, new, release=release, rounds=rounds, force=force)

    def coverage(self, ref: str | None = None, *, since: str | None = None) -> "Coverage":
        """What is documented, tested, benchmarked and exported, and what was gained and lost `since`."""
        from apidoc.coverage.measure import measure_coverage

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
