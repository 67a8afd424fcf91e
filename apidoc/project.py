"""The entry point for the command line, Sphinx and Python callers. It only delegates."""

import functools
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from apidoc import limits
from apidoc.cache import Cache, default_folder
from apidoc.config import STANDARD_INPUT, Language, Overrides
from apidoc.headers.reader import ApiReader
from apidoc.model.changes import Comparison, History
from apidoc.model.findings import CheckResult, Edit, PreparedRelease
from apidoc.model.symbols import Api
from apidoc.workspace.revisions import Revisions
from apidoc.workspace.workspace import Progress, Workspace, no_progress

# Each method imports its own job, so that a command loads only what it needs.
if TYPE_CHECKING:
    from apidoc.bench.model import BenchComparison
    from apidoc.coverage.model import Coverage
    from apidoc.release.library import Library
    from apidoc.upgrade.model import Upgrade

Named = str | Path | None
"""A tag, anything else that git resolves, or a folder. None picks the default."""
Listed = str | Path | Iterable[str | Path]


def _name(named: Named) -> str | None:
    return None if named is None else str(named)


def _texts(values: Listed) -> tuple[str, ...]:
    listed = [values] if isinstance(values, str | Path) else values
    return tuple(value.as_posix() if isinstance(value, Path) else value for value in listed)


def _standard_input() -> bytes:
    content = sys.stdin.buffer.read(limits.NOTES_BYTES + 1)
    limits.require_size("Standard input", len(content), limits.NOTES_BYTES)
    return content


class Project:
    """A C or C++ library in a git repository or a folder.

    Each call reads the repository afresh and leaves no process behind. One that cannot do its job raises
    ApidocError. The keyword arguments are the command line's flags, and replace their settings. Those that
    take a list also take a single value.

    Args:
        folder: The folder to run in, as with `-C`.
        config: A settings file to use in place of apidoc.toml.
        headers: Globs for the public headers.
        exclude: Globs for the headers that are not public.
        include_dirs: Folders to find includes in.
        defines: Macros to define, each as `NAME` or `NAME=VALUE`.
        notes: Notes files, the JSON of releases, or `-` for standard input, which is read at once.
        tests: Globs for the test sources.
        libraries: Built libraries, whose exports are compared with the headers.
        sources: The path of each reference source, by its name in `[sources]`.
        tags: A glob for the tags that are releases.
        generate: Whether the command in `headers.generate` may run.
        cache: Whether to read and write the cache.
        notify: Called with each remark or warning for the user.
        progress: Called with a label and a number of steps. It returns a context manager, which yields a
            function to call after each step.
    """

    def __init__(
        self,
        folder: str | Path = ".",
        *,
        config: str | Path | None = None,
        headers: Listed = (),
        exclude: Listed = (),
        include_dirs: Listed = (),
        defines: Listed = (),
        notes: Listed = (),
        tests: Listed = (),
        libraries: Listed = (),
        sources: Mapping[str, str | Path] | None = None,
        tags: str | None = None,
        generate: bool = False,
        cache: bool = True,
        notify: Callable[[str], None] = lambda message: None,
        progress: Progress = no_progress,
    ) -> None:
        self._folder = Path(folder)
        self._config = None if config is None else Path(config)
        notes = _texts(notes)
        self._overrides = Overrides(
            headers=_texts(headers),
            exclude=_texts(exclude),
            include_dirs=_texts(include_dirs),
            defines=_texts(defines),
            notes=notes,
            standard_input=_standard_input() if STANDARD_INPUT in notes else b"",
            tests=_texts(tests),
            libraries=_texts(libraries),
            sources={name: str(path) for name, path in (sources or {}).items()},
            tags=tags,
            generate=generate,
        )
        self._cached = cache
        self._notify = notify
        self._progress = progress
        self._kept: Library | None = None

    def api(self, ref: Named = None) -> Api:
        """Return the API at a revision.

        Args:
            ref: A tag, anything else that git resolves, or a folder. By default, the work tree.
        """
        from apidoc.workspace.apis import reported_api

        with self._open() as workspace:
            return reported_api(workspace, _name(ref))

    def diff(self, old: Named = None, new: Named = None, *, features: bool = True) -> Comparison:
        """Return the changes to the API between two revisions.

        Args:
            old: The earlier revision or folder. By default, the release before `new`.
            new: The later revision or folder. By default, the work tree.
            features: Whether to work out each change's `feature`.
        """
        from apidoc.commands.diff import diff

        with self._open() as workspace:
            return diff(workspace, _name(old), _name(new), features=features)

    def upgrade(
        self,
        old: str | Path,
        new: Named = None,
        *,
        callers: str | Path | None = None,
        callers_at: str | None = None,
        fix: bool = False,
        dry_run: bool = False,
    ) -> "Upgrade":
        """Return the guide to upgrading from one release to a later one.

        Args:
            old: The release to upgrade from.
            new: The release to upgrade to. By default, the work tree.
            callers: Sources in which to find the uses of what changed.
            callers_at: The revision of the callers' own repository to read them at.
            fix: Whether to rewrite the uses that need only another name.
            dry_run: With `fix`, return the edits without making them.
        """
        from apidoc.commands.upgrade import upgrade

        with self._library() as library:
            place = None if callers is None else Path(callers)
            return upgrade(library, str(old), _name(new), place, callers_at, fix=fix, dry_run=dry_run)

    def history(self, folders: Listed = ()) -> History:
        """Return the releases in which each symbol was added, changed, deprecated and removed.

        Args:
            folders: Unpacked releases, which take the place of a repository's tags.
        """
        from apidoc.workspace.history import read_history
        from apidoc.workspace.series import with_series

        with self._open() as workspace:
            return read_history(with_series(workspace, _texts(folders)))

    def notes(
        self,
        old: Named = None,
        new: Named = None,
        *,
        release: str | None = None,
        markup: Literal["markdown", "rst"] | None = None,
        language: Language | None = None,
        generated: bool = False,
        commits: bool = False,
        beside: Path | None = None,
        own_version: str | None = None,
    ) -> str:
        """Render a release's notes.

        Args:
            old, new: The revisions, as for `diff`.
            release: The version of an untagged `new`.
            markup, language: By default, those of the notes file.
            generated: Whether to leave out the hand-written section.
            commits: Whether to add fixes and other changes from commit subjects.
            beside: The file that the caller will save the notes in. Benchmark charts are written next to it.
            own_version: The library's own number, where tags have a platform's.
        """
        from apidoc.writing.document import notes_text

        with self._library() as library:
            chosen = library.release(_name(old), _name(new), release)
            return notes_text(
                chosen,
                markup,
                language,
                generated=generated,
                commits=commits,
                output=beside,
                own_version=own_version,
            )

    def write_notes(
        self,
        old: Named = None,
        new: Named = None,
        *,
        release: str | None = None,
        language: Language | None = None,
        commits: bool = False,
        dry_run: bool = False,
        own_version: str | None = None,
    ) -> list[Edit]:
        """Insert a release's section in the notes files, or complete it, and return the edits.

        Args:
            old, new, release, language, commits, own_version: As for `notes`.
            dry_run: Return the edits without making them.
        """
        from apidoc.commands.fix import write_notes

        with self._library() as library:
            chosen = library.release(_name(old), _name(new), release)
            return write_notes(
                chosen,
                language,
                names_release=bool(release),
                commits=commits,
                dry_run=dry_run,
                own_version=own_version,
            )

    def release(
        self,
        version: str | None = None,
        *,
        own_version: str | None = None,
        bench: bool = False,
        rounds: int | None = None,
        dry_run: bool = False,
    ) -> PreparedRelease:
        """Set a release's numbers and write its notes, if the result passes the check.

        Args:
            version: The release's version. By default, the lowest that fits the changes.
            own_version: The library's own number, where tags have a platform's.
            bench: Whether to build and measure both sides too, and check the exports.
            rounds: With `bench`, how often each side runs. By default, `bench.rounds`.
            dry_run: Return the edits without making them.
        """
        from apidoc.commands.release import prepare_release

        with self._open() as workspace:
            return prepare_release(
                workspace, version, own_version=own_version, bench=bench, rounds=rounds, dry_run=dry_run
            )

    def fix(
        self,
        old: Named = None,
        new: Named = None,
        *,
        release: str | None = None,
        base: str | None = None,
        dry_run: bool = False,
    ) -> list[Edit]:
        """Add the missing entries to the notes files, and return the edits.

        Args:
            old, new, release: As for `check`.
            base: The branch that a pull request goes into. Only what the pull request left out is added.
            dry_run: Return the edits without making them.
        """
        from apidoc.commands.fix import fix_release

        with self._library() as library:
            return fix_release(library, _name(old), _name(new), release, base, dry_run)

    def check(
        self,
        old: Named = None,
        new: Named = None,
        *,
        release: str | None = None,
        base: str | None = None,
        notes_at: str | None = None,
        needs_notes: bool = True,
    ) -> CheckResult:
        """Run the rules on a release, and return the findings.

        Args:
            old, new: The revisions, as for `diff`.
            release: The version of an untagged `new`.
            base: Report only what is new since the merge base with this revision.
            notes_at: The revision to read the notes at.
            needs_notes: Whether to complain of missing or unusable notes. Ignored with `base`.
        """
        from apidoc.commands.request import Request
        from apidoc.commands.short_answer import short_answer

        with self._library() as library:
            request = None if base is None else Request(base, _name(old), _name(new), release, notes_at)
            if request and (result := short_answer(library.workspace, request)):
                return result
            library.workspace.reader.expect(2)  # they get ready while the rules load
            from apidoc.commands.check import check_release
            from apidoc.commands.pull_request import check_pull_request

            if request:
                return check_pull_request(library, request)
            at = library.workspace.revision(notes_at) if notes_at else None
            chosen = library.release(_name(old), _name(new), release).copy_with(notes_at=at)
            return check_release(chosen, needs_notes=needs_notes)

    def comment(
        self,
        old: Named = None,
        new: Named = None,
        *,
        base: str,
        release: str | None = None,
        results: tuple[str | Path, str | Path] | None = None,
    ) -> str:
        """Return the comment for a pull request, as Markdown.

        Args:
            old, new, base, release: As for `check`.
            results: The benchmark results of the base, and those of the pull request.
        """
        from apidoc.checks.report import markdown_comment
        from apidoc.commands.request import Request
        from apidoc.commands.touched import touched_results

        with self.opened() as library:
            result, touched = self.check(old, new, release=release, base=base), None
            if results:
                request, sides = Request(base, new=_name(new)), (str(results[0]), str(results[1]))
                touched = touched_results(library.workspace, request, result.changes, sides)
            return markdown_comment(result, self.templates(_name(new), base=base), touched=touched)

    def accept(
        self,
        reason: str,
        old: Named = None,
        new: Named = None,
        *,
        release: str | None = None,
        base: str | None = None,
        notes_at: str | None = None,
        every_release: bool = False,
    ) -> list[Edit]:
        """Waive the present findings in the settings file, and return the edits.

        Args:
            reason: The reason that each waiver records.
            old, new, release, base, notes_at: As for `check`.
            every_release: Whether to waive the findings of `check_all` in place of those of `check`.
        """
        from apidoc.commands.decisions import waive

        with self.opened() as library:
            if every_release:
                result = self.check_all(notes_at=notes_at)
            else:
                result = self.check(old, new, release=release, base=base, notes_at=notes_at)
            return waive(library.workspace, result.findings, reason)

    def templates(self, new: str | None = None, *, base: str | None = None) -> Mapping[str, str] | None:
        """Return the library's own templates by name, or None if it has none.

        Args:
            new: The pull request's revision. By default, the work tree.
            base: Read them at the merge base with this revision, so that a pull request cannot reword its own
                verdict.
        """
        from apidoc.commands.request import Request, merge_base
        from apidoc.writing.markup import own_templates

        with self._open() as workspace:
            if base is None or workspace.settings.templates is None:
                return own_templates(workspace)
            return own_templates(workspace, merge_base(workspace, Request(base, new=new)))

    def init(self) -> Path:
        """Write a first apidoc.toml from what the repository holds, and return its path."""
        from apidoc.commands.init import initialise

        with self._open() as workspace:
            return initialise(workspace)

    def check_all(self, *, notes_at: str | None = None) -> CheckResult:
        """Run the rules on every release, and return the findings.

        Args:
            notes_at: The revision to read the notes at.
        """
        from apidoc.commands.check_all import check_all

        with self._open() as workspace:
            return check_all(workspace, notes_at)

    def bench_compare(self, old: str | Path, new: str | Path) -> "BenchComparison":
        """Compare two sets of benchmark results.

        Args:
            old, new: Each is a release, a result file or a folder of result files.
        """
        from apidoc.bench.results import compare_results

        with self._open() as workspace:
            return compare_results(workspace, str(old), str(new))

    def bench_run(
        self,
        old: Named = None,
        new: Named = None,
        *,
        release: str | None = None,
        rounds: int | None = None,
        force: bool = False,
    ) -> Path:
        """Build and benchmark two revisions with the configured commands, and return the results' folder.

        Args:
            old, new: The revisions, as for `diff`.
            release: The version of an untagged `new`.
            rounds: How often each side runs. By default, `bench.rounds`.
            force: Whether to replace the release's earlier results.
        """
        from apidoc.commands.bench_run import benchmarked

        with (
            self._open() as workspace,
            benchmarked(
                workspace, _name(old), _name(new), release=release, rounds=rounds, force=force
            ) as run,
        ):
            return run.results

    def coverage(self, ref: Named = None, *, since: Named = None) -> "Coverage":
        """Return what is documented, tested, benchmarked and exported.

        Args:
            ref: The revision to measure. By default, the work tree.
            since: An earlier revision, to report what was gained and lost since.
        """
        from apidoc.coverage.measure import measure_coverage

        with self._open() as workspace:
            return measure_coverage(workspace, _name(ref), _name(since))

    @contextmanager
    def opened(self) -> Iterator["Library"]:
        """Keep the repository open, so that the calls inside share their work. What it yields is private."""
        with self._library() as library:
            earlier, self._kept = self._kept, library
            try:
                yield library
            finally:
                self._kept = earlier

    @contextmanager
    def _library(self) -> Iterator["Library"]:
        from apidoc.release.library import Library

        with self._open() as workspace:
            yield self._kept or Library(workspace)

    def _open(self) -> AbstractContextManager[Workspace]:
        if self._kept:
            return nullcontext(self._kept.workspace)
        store = Cache(default_folder() if self._cached else None)
        revisions, notify_once = Revisions(self._folder), functools.cache(self._notify)
        return closing(
            Workspace(
                revisions, self._config, self._overrides, store, ApiReader(store), notify_once, self._progress
            )
        )
