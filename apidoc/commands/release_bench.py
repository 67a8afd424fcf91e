"""Measures a release that is being prepared, and keeps the libraries of that build for the check."""

import shutil
from pathlib import Path

from apidoc.bench.results import results_path
from apidoc.build.libraries import SharedLibraries
from apidoc.commands.bench_run import benchmarked
from apidoc.errors import ApidocError
from apidoc.files import FileEdit
from apidoc.workspace.builds import build_tree
from apidoc.workspace.workspace import Workspace


def measure(
    workspace: Workspace, tag: str, rounds: int | None, keep: Path
) -> tuple[list[FileEdit], list[str]]:
    """Return the result files as edits, and the built libraries, which are copied below `keep`."""
    folder, staged = workspace.entry(results_path(workspace, tag)), keep / "results"
    with benchmarked(workspace, None, None, release=tag, rounds=rounds, force=False, into=staged) as run:
        libraries = [str(shutil.copy(path, keep)) for path in _libraries_in(workspace, run.build)]
    files = (path for path in sorted(staged.rglob("*")) if path.is_file())
    results = [FileEdit(folder / path.relative_to(staged), None, path.read_bytes()) for path in files]
    if not libraries:
        workspace.notify(
            "warning: the exports were not checked, as the build's shared library was not found. "
            "Build it in [bench] build, and name it in `libraries`."
        )
    return results, libraries


def _libraries_in(workspace: Workspace, build: Path) -> list[Path]:
    """Return those that the settings name, or else all that one of the build systems declares."""
    if named := workspace.settings.libraries:
        if absent := [path for path in named if not (build / path).is_file()]:
            raise ApidocError(
                f"[bench] build made no {absent[0]}, so nothing was changed. "
                "Build it, or correct `libraries`."
            )
        return [build / path for path in named]
    declared = SharedLibraries(build_tree(workspace, workspace.current)[0]).by_target.values()
    built = {path.name: path for path in sorted(build.rglob("*.so*"), reverse=True) if path.is_file()}
    for system in sorted({library.system for library in declared}):
        stems = sorted({library.stem for library in declared if library.system == system})
        found = [[built[name] for name in sorted(built) if name.startswith(f"{stem}.so")] for stem in stems]
        if all(found):
            return [files[0] for files in found]
    return []
