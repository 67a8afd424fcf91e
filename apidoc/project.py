"""The entry point for the command line, Sphinx and Python callers. It only delegates."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from apidoc.cache import Cache, default_folder
from apidoc.config import Overrides
from apidoc.workflows.workspace import Progress, Workspace, no_progress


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

    @contextmanager
    def _open(self) -> Iterator[Workspace]:
        cache = Cache(default_folder() if self._cached else None)
        workspace = Workspace(
            self._folder, self._config, self._overrides, cache, self._notify, self._progress
        )
        with closing(workspace):
            yield workspace
