"""Finds the generated headers that are not read, and what each is made from."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from apidoc import limits
from apidoc.build.model import Generated
from apidoc.build.names import FOREIGN, ONLY_CONFIGURES, file_name, generated_name
from apidoc.cache import cache_key
from apidoc.headers.generated_tree import GeneratedTree
from apidoc.model.symbols import Api
from apidoc.sources import globs
from apidoc.sources.tree import Tree
from apidoc.workspace.build_inputs import with_their_parts
from apidoc.workspace.generation import GIVE_THE_FLAG, is_held_back, with_generated
from apidoc.workspace.public_headers import discovered
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace

_ABSENT = re.compile(r"(\S+) is not in the repository")
_RUNS_IN_A_BUILD = re.compile(r"(?:CMakeLists\.txt|[Mm]akefile[^/]*|meson\.build|\.(?:cmake|mk|py|sh|pl))$")
_SEARCH = re.compile(rb"\b(?:find_path|find_file|check_include_file\w*|has_header)\s*\([^)]*", re.IGNORECASE)
"""Matches a search of the system for a header, which is then not one that the build writes."""
_FIRST_WORD = re.compile(r"[^_.-]*")
_MOST_OTHER_LETTERS = 2


class Ungenerated(NamedTuple):
    """A generated header that is not read. With no name, it is all that `headers.generate` would write."""

    name: str | None
    file: str
    line: int
    digest: str
    """It changes when what the header is made from does."""


def ungenerated(workspace: Workspace, revision: Revision, api: Api) -> list[Ungenerated]:
    """Return the generated headers that the API lacks."""
    revision, settings = with_generated(workspace, revision), workspace.settings.headers
    places = workspace.settings_files, workspace.library_folder
    question = "ungenerated", settings, is_held_back(workspace), api.headers, places
    return workspace.cached_for(
        [revision.tree], question, list[Ungenerated], lambda: list(_ungenerated(workspace, revision, api))
    )


def may_declare(header: Ungenerated) -> bool:
    """Return whether it may hold more than the build's switches and version."""
    return not ONLY_CONFIGURES.search(posixpath.basename(header.name or ""))


def why_unread(workspace: Workspace, names: Collection[str | None]) -> str:
    """Return the reason that these headers were not compared, with the remedy."""
    named = ", ".join(sorted(filter(None, names)))
    cause = f"The build writes {named}." if named else "The generated headers were not read."
    remedy = "Have headers.generate write what the build does, and give --generate."
    return f"{cause} {GIVE_THE_FLAG if is_held_back(workspace) else remedy}"


def _ungenerated(workspace: Workspace, revision: Revision, api: Api) -> Iterator[Ungenerated]:
    tree, is_held = revision.tree, is_held_back(workspace)
    if workspace.settings.headers.paths == () and not workspace.settings.headers.generate:
        return
    absent = list(_included_and_absent(tree, api))
    asks_the_build = absent or not _names_only_files_at_hand(workspace, api)
    headers = (
        {each.name: each for each in discovered(workspace, revision).generated} if asks_the_build else {}
    )
    for each in absent:
        if each.name not in headers or (each.sources and not headers[each.name].sources):
            headers[each.name] = each
    written = set(map(file_name, tree.headers)) if isinstance(tree, GeneratedTree) else ()
    excluded = workspace.settings.headers.exclude
    is_excluded = globs.matcher([*excluded, *(file_name(p) for p in excluded if "*" not in file_name(p))])
    unread = [each for name, each in headers.items() if name not in written and not is_excluded(name)]
    unread = [
        each if each.sources else replace(each, sources=_configure_script(tree, each)) for each in unread
    ]
    unknown = {each.name for each in unread if not each.sources and not ONLY_CONFIGURES.search(each.name)}
    everything = tree.content_digest() if unknown or is_held else ""
    for each in unread:
        sources = sorted(map(tree.content_id, with_their_parts(tree, each.sources)))
        digest = cache_key(each.name, everything if each.name in unknown else sources)
        yield Ungenerated(each.name, each.file, each.line, digest)
    if is_held:
        file = next(filter(workspace.current.tree.exists, workspace.settings_files), "apidoc.toml")
        yield Ungenerated(None, file, 1, everything)


def _names_only_files_at_hand(workspace: Workspace, api: Api) -> bool:
    """Say whether the settings name each header, and all were read. No generated one is then meant."""
    settings = workspace.settings.headers
    read = {file_name(generated_name(path)) for path in api.headers}
    return (
        bool(settings.paths)
        and not settings.generate
        and read.issuperset(map(file_name, settings.paths or ()))
    )


def _configure_script(tree: Tree, header: Generated) -> tuple[str, ...]:
    """Return the hand-written configure script, if that names the header, and so writes it."""
    if ONLY_CONFIGURES.search(header.name) or not tree.exists("configure") or tree.exists("configure.ac"):
        return ()
    return ("configure",) if header.name.encode() in tree.skim("configure", limits.SOURCE_BYTES) else ()


def _included_and_absent(tree: Tree, api: Api) -> Iterator[Generated]:
    """Yield the library's own headers that a public one includes and the tree lacks."""
    for diagnostic in api.diagnostics:
        absent, includer = _ABSENT.match(diagnostic.message), diagnostic.file
        if not (absent and includer):
            continue
        name = file_name(absent[1])
        kin = [
            path
            for path in (includer, *api.includes.get(includer, ()))
            if _FIRST_WORD.findall(file_name(path))[0] == _FIRST_WORD.findall(name)[0]
        ]
        if not kin or any(file_name(path) == name for path in tree.paths):
            continue
        twins = _twins(name, kin)
        if twins or (not ONLY_CONFIGURES.search(name) and _is_named_in_the_build(tree, name)):
            yield Generated(name, includer, diagnostic.line or 1, twins)


def _twins(name: str, paths: Sequence[str]) -> tuple[str, ...]:
    """Return the headers whose names differ in the fewest letters, as k_z.h does from k_d.h."""
    distances = {
        path: sum(a != b for a, b in zip(name, file_name(path), strict=True))
        for path in paths
        if len(file_name(path)) == len(name)
    }
    least = min([_MOST_OTHER_LETTERS, *distances.values()])
    return tuple(path for path, distance in distances.items() if distance == least)


def _is_named_in_the_build(tree: Tree, name: str) -> bool:
    paths = (path for path in tree.paths if _RUNS_IN_A_BUILD.search(path) and not FOREIGN.search(path))
    texts = (tree.skim(path, limits.SOURCE_BYTES) for path in paths)
    return any(name.encode() in text and name.encode() in _SEARCH.sub(b"", text) for text in texts)
