"""Finds stored benchmark results, and compares them.

A release is compared with its `baseline/` if that measured the old release, and otherwise with the old
release's folder. The two are never mixed, so that published figures do not move. Without run.json,
`baseline/` is taken for the previous release.
"""

import os
from collections.abc import Iterable
from functools import lru_cache, partial
from pathlib import Path

from packaging.version import Version

from apidoc import limits
from apidoc.bench.compare import compare, remarks
from apidoc.bench.model import BenchComparison, Case, Owner, ReleaseResults, Side
from apidoc.bench.owners import find_owners
from apidoc.bench.store import BASELINE, ResultFolder
from apidoc.changes.names import prefixes
from apidoc.errors import ApidocError
from apidoc.model.symbols import Api
from apidoc.sources import globs
from apidoc.sources.releases import parse_version, tag_family
from apidoc.sources.tree import FolderTree, read_file
from apidoc.workspace.ranges import Range
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace


def compare_results(workspace: Workspace, old: str, new: str) -> BenchComparison:
    """Compare two sides, each of which is a result file, a folder of them, or a release."""
    folder = None if (workspace.folder / new).exists() else release_folder(workspace, new)
    if folder and not (workspace.folder / old).exists() and (pair := _as_pair(workspace, folder, old, new)):
        return pair
    return compare(_side(workspace, old), _side(workspace, new), workspace.settings.bench.threshold)


def release_results(workspace: Workspace, span: Range, api: Api) -> ReleaseResults | None:
    """Compare NEW's results with OLD's, if NEW has any."""
    folder = release_folder(workspace, span.release) if span.release else None
    if span.release is None or folder is None:
        return None
    comparison = compare_releases(workspace, folder, span.old.label if span.old else None, span.release)
    for remark in remarks(comparison):
        workspace.notify(remark)
    if (counters := workspace.settings.bench.accuracy) and not any(c.new_errors for c in comparison.cases):
        workspace.notify(
            f"No compared case in {folder.shown} has a counter that [bench] accuracy names "
            f"({', '.join(counters)}). Check its spelling."
        )
    return ReleaseResults(comparison, owners_of(workspace, comparison.cases, api), folder.shown)


def benchmarked_functions(workspace: Workspace, revision: Revision, api: Api) -> dict[str, Case] | None:
    """Return a timed case for each function that a revision's results name, or None if it has none."""
    folder = release_folder(workspace, revision.release.tag) if revision.release else None
    if folder is None:
        return None
    cases = [case for case in compare_releases(workspace, folder, None, revision.label).cases if case.new]
    owners = owners_of(workspace, cases, api)
    found = ((owners[case.name].function, case) for case in reversed(cases) if case.name in owners)
    return {function: case for function, case in found if function}


def compare_releases(
    workspace: Workspace, folder: ResultFolder, old: str | None, new: str
) -> BenchComparison:
    """Compare NEW's folder with its own baseline, else with OLD's folder, else with nothing."""
    if old and (pair := _as_pair(workspace, folder, old, new)):
        return pair
    settings = workspace.settings.bench
    old_folder = release_folder(workspace, old) if old else None
    old_side = old_folder.read(old, settings) if old and old_folder else None
    return compare(old_side, folder.read(new, settings), settings.threshold)


def owners_of(workspace: Workspace, cases: Iterable[Case], api: Api) -> dict[str, Owner]:
    settings = workspace.settings
    names = (case.name for case in cases)
    return find_owners(names, api.functions, prefixes(api, settings.headers.prefixes), settings.bench.names)


def release_folder(workspace: Workspace, release: str) -> ResultFolder | None:
    """Find the folder named by a release's tag or by its version, if it holds results."""
    for path in release_paths(workspace, release):
        # From disk rather than from git's list, because projects often ignore *.csv and *.json.
        on_disk = (
            [FolderTree(workspace.root, partial(list, [path]))] if workspace.current.is_work_tree else []
        )
        # A sparse checkout has the folder only in its index.
        for tree in (*on_disk, workspace.current.tree):
            if (folder := ResultFolder(tree, path, path)).result_files:
                return folder
    return None


def release_paths(workspace: Workspace, release: str) -> list[str]:
    """List the folders that stand for a release, its own spelling first."""
    own = release.replace("/", "-")
    names = sorted((name for name in _stored(workspace) if _same_release(name, own)), key=lambda n: n != own)
    return [results_path(workspace, name) for name in names]


def results_path(workspace: Workspace, release: str) -> str:
    return globs.normalise(f"{workspace.settings.bench.results}/{release.replace('/', '-')}")


def _stored(workspace: Workspace) -> list[str]:
    root = globs.normalise(workspace.settings.bench.results)
    inside = (path.removeprefix(f"{root}/") for path in workspace.current.tree.glob([f"{root}/*/*"]))
    names = {path.partition("/")[0] for path in inside}
    if workspace.current.is_work_tree:
        names |= {entry.name for entry in workspace.place(root).glob("*") if entry.is_dir()}
    return sorted(name for name in names if not name.startswith("."))


@lru_cache(maxsize=4096)
def _version_and_family(name: str) -> tuple[Version | None, str]:
    return parse_version(name), tag_family(name)


def _same_release(first: str, second: str) -> bool:
    """Tell whether two names mean one release: `1.2.0` fits `lib-1.2.0`, but `other-1.2.0` does not."""
    (version, family), (other_version, other_family) = map(_version_and_family, (first, second))
    same_line = family == other_family or not (family and other_family)
    return first == second or (version is not None and version == other_version and same_line)


def _as_pair(workspace: Workspace, folder: ResultFolder, old: str, new: str) -> BenchComparison | None:
    """Compare the two sides that were measured together, if the folder's baseline is OLD."""
    baseline, settings = folder.subfolder(BASELINE), workspace.settings.bench
    if not baseline.result_files or not _baseline_is(workspace, folder, old, new):
        return None
    record = folder.record
    sides = baseline.read(old, settings, record), folder.read(new, settings)
    return compare(*sides, settings.threshold, record.rounds if record else None)


def _baseline_is(workspace: Workspace, folder: ResultFolder, old: str, new: str) -> bool:
    if folder.record and (measured := folder.record.old):
        repository = workspace.found_repository
        commit = repository.commit(old) if repository else None
        return _same_release(measured.label, old) or (commit is not None and commit == measured.commit)
    # A baseline that was filed by hand is taken to be of the release before.
    low, high = parse_version(old), parse_version(new)
    return bool(low and high and low < high and not any(low < r.version < high for r in workspace.releases))


def _side(workspace: Workspace, name: str) -> Side:
    settings, place = workspace.settings.bench, workspace.folder / name
    if place.is_dir():
        shown = _shown(workspace, place)
        return ResultFolder(FolderTree(place), "", shown).read(shown, settings)
    if place.exists():
        from apidoc.bench.readers import read_run

        shown = _shown(workspace, place)
        return Side(shown, (read_run(read_file(place, limits.RESULT_BYTES, shown), shown, settings),))
    if folder := release_folder(workspace, name):
        return folder.read(name, settings)
    stored = f"has them for {', '.join(names[-10:])}" if (names := _stored(workspace)) else "has none"
    raise ApidocError(
        f"{name} is neither a file, a folder nor a release with results; {settings.results} {stored}. "
        "Check the path, or measure the release with `apidoc bench run`."
    )


def _shown(workspace: Workspace, place: Path) -> str:
    """Return a path for reports, which hold no absolute one.

    Of a path outside the repository, the last two steps are kept to tell the sides apart.
    """
    place = Path(os.path.normpath(place))
    inside = place.is_relative_to(workspace.root)
    return place.relative_to(workspace.root).as_posix() if inside else "/".join(place.parts[1:][-2:])
