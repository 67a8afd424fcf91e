"""This module writes a first apidoc.toml from what the repository holds."""

import json
import posixpath
from collections.abc import Iterable
from pathlib import Path

from apidoc.changes.names import prefixes
from apidoc.changes.version_macros import find_version_macros
from apidoc.config import Settings
from apidoc.coverage.detection import detect_tests
from apidoc.errors import ApidocError
from apidoc.files import write_atomically
from apidoc.headers.configure import generated_name
from apidoc.headers.discovery import with_moved
from apidoc.notes.files import notes_settings
from apidoc.render.templating import render_file
from apidoc.sources import globs
from apidoc.sources.releases import tag_prefix
from apidoc.workspace.apis import read_api
from apidoc.workspace.public_headers import discovered
from apidoc.workspace.workspace import Workspace

_RELEASES_SEARCHED = 40


def initialise(workspace: Workspace) -> Path:
    place = workspace.folder / workspace.config if workspace.config else workspace.root / "apidoc.toml"
    if place.exists() or place.is_symlink():
        raise ApidocError(f"{place.name} exists already, and is left as it is. Edit it, or delete it first.")
    if not workspace.current.is_work_tree and workspace.config is None:
        raise ApidocError("A bare repository has no place for settings. Name a file with --config FILE.")
    if workspace.config is None and workspace.settings != workspace.overrides.applied_to(Settings()):
        raise ApidocError(
            "pyproject.toml has [tool.apidoc] already, which apidoc.toml would hide. Edit that."
        )
    given = workspace.overrides.applied_to(Settings())
    workspace = workspace.with_settings(given)
    current = workspace.current
    found = discovered(workspace, current)
    api = read_api(workspace, current)
    paths = list(given.headers.paths or ()) or _patterns(found.roots, found.headers)
    is_covered = globs.matcher(paths)
    spellings = {tag_prefix(release.tag) for release in workspace.releases}
    text = render_file(
        "apidoc.toml.j2",
        toml=lambda value: json.dumps(value, ensure_ascii=False),
        name=workspace.name,
        paths=paths,
        earlier_paths=[] if given.headers.paths else _earlier_places(workspace, found.headers, paths),
        exclude=given.headers.exclude
        or [p for p in found.others if is_covered(generated_name(p)) and not given.headers.paths],
        include_dirs=given.headers.include_dirs or found.roots,
        defines=given.headers.defines,
        prefixes=prefixes(api),
        switches=sorted({m for macros in api.hidden.values() for m in macros.split(", ") if m[0] != "_"})[:3],
        tags=given.releases.tags or (f"{spellings.pop()}[0-9]*" if len(spellings) == 1 else None),
        has_releases=bool(workspace.releases),
        version_macros=[macro.name for macro in find_version_macros(api, None)],
        notes=notes_settings(workspace, current),
        tests=given.coverage.tests or detect_tests(current.tree),
    )
    write_atomically(place, text.encode())
    return place


def _patterns(roots: Iterable[str], headers: Iterable[str]) -> list[str]:
    return [f"{root}/**/*.h" for root in roots] or list(map(generated_name, headers))


def _earlier_places(workspace: Workspace, headers: Iterable[str], patterns: list[str]) -> list[str]:
    """Return where the public headers were in earlier releases, unless something else is there now."""
    is_covered = globs.matcher(patterns)
    places: set[str] = set()
    names = {posixpath.basename(generated_name(path)) for path in headers}
    releases = workspace.releases[:: -max(1, len(workspace.releases) // _RELEASES_SEARCHED)]
    with workspace.progress("Looking through releases", len(releases)) as advance:
        for release in releases:
            found = discovered(workspace, workspace.revision(release.tag))
            then = [generated_name(path) for path in (*found.headers, *found.others)]
            absent = names - {posixpath.basename(path) for path in then if is_covered(path)}
            moved = map(generated_name, with_moved(found, absent))
            namesakes = [path for path in moved if posixpath.basename(path) in absent]
            is_another_layout = absent == names and (found.roots or not namesakes)
            places.update(map(generated_name, found.headers) if is_another_layout else namesakes)
            advance()
    return sorted(path for path in places if not is_covered(path) and not workspace.current.tree.exists(path))
