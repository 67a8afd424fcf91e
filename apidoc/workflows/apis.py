"""The Api at one revision, at two, and at many."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from apidoc.cache import cache_key
from apidoc.changes.compare import compare, smallest_bump, unreadable_differences
from apidoc.config import HeaderSettings
from apidoc.errors import ApidocError
from apidoc.model import Api, Comparison, Diagnostic
from apidoc.workflows.workspace import Revision, Workspace

if TYPE_CHECKING:
    from apidoc.headers.discovery import Discovered

_MOST_PARSERS = 8
_MOST_SHOWN = 5


class Compared(NamedTuple):
    old: Api
    new: Api
    comparison: Comparison


def discovered(workspace: Workspace, revision: Revision) -> "Discovered":
    """The headers that a revision seems to have. They are looked for once, also in a work tree."""
    from apidoc.headers.discovery import NOT_THE_LIBRARY, Discovered, discover

    tree = revision.tree
    if tree not in workspace.discovered_headers:
        key = cache_key("headers", tree.identity) if tree.identity else None
        if (found := workspace.cache.get(key, Discovered) if key else None) is None:
            found = discover(tree)
            if key and all(NOT_THE_LIBRARY.search(f"{path}/") for path in tree.absent_submodules):
                workspace.cache.put(key, found)
        workspace.discovered_headers[tree] = found
    return workspace.discovered_headers[tree]


def header_settings(
    workspace: Workspace, revision: Revision, peers: Sequence[Revision] = ()
) -> HeaderSettings:
    """The configured ones; with no paths, those found in the revision, and where its peers' headers were."""
    settings = workspace.settings.headers
    if settings.paths is not None:
        return settings
    from apidoc.headers.discovery import with_moved

    found = discovered(workspace, revision)
    others = (peer for peer in peers if peer is not revision)
    elsewhere = {path for peer in others for path in discovered(workspace, peer).headers}
    paths = with_moved(found, elsewhere)
    if peers and revision not in peers and not found.roots:
        # Through a history, a header that the latest release keeps to itself was never public.
        private = set(discovered(workspace, peers[-1]).others)
        paths = tuple(path for path in paths if path not in private) or paths
    if paths and (not peers or revision is peers[-1]):
        where = [f"{root}/" for root in found.roots] or paths
        workspace.notify(
            f"No headers are configured; using {', '.join(where[:6])}{' and more' if where[6:] else ''}. "
            "`apidoc init` writes settings to adjust."
        )
    return replace(settings, paths=paths, include_dirs=settings.include_dirs or found.roots)


def find_api(workspace: Workspace, revision: Revision, peers: Sequence[Revision] = ()) -> Api | None:
    """None where the revision has no public header."""
    _ = workspace.settings  # their errors are not the revision's
    try:
        api = workspace.reader.read(revision.tree, header_settings(workspace, revision, peers))
    except ApidocError as error:
        raise ApidocError(f"At {revision.label}: {error}") from error
    return api if api.headers else None


def read_api(workspace: Workspace, revision: Revision, peers: Sequence[Revision] = ()) -> Api:
    if api := find_api(workspace, revision, peers):
        return api
    paths = workspace.settings.headers.paths
    if paths == ():
        workspace.notify("headers.paths is empty, so no C API is read.")
        return Api()
    if paths:
        raise ApidocError(
            f"No header matches {', '.join(paths)} at {revision.label}. Paths start at the repository's "
            "root. If the headers were elsewhere then, add that place with --header or in headers.paths."
        )
    outside = "" if workspace.found_repository else f" ({workspace.folder} is not in a git repository)"
    raise ApidocError(
        f"Found no public C header at {revision.label}{outside}. Name them with --header GLOB, or in "
        "headers.paths of apidoc.toml."
    )


def reported_api(workspace: Workspace, ref: str | None) -> Api:
    """With its unreadable text among its diagnostics."""
    revision = workspace.revision(ref)
    api = read_api(workspace, revision)
    return replace(api, diagnostics=diagnostics_of(api, revision))


def attempt_api(workspace: Workspace, revision: Revision, peers: Sequence[Revision]) -> Api | ApidocError:
    try:
        return read_api(workspace, revision, peers)
    except ApidocError as error:
        return error


def read_apis(
    workspace: Workspace, revisions: Sequence[Revision], peers: Sequence[Revision]
) -> Iterator[Api | ApidocError]:
    """In order, parsed in parallel, and only a few ahead so that memory stays flat."""
    _ = workspace.settings, workspace.reader  # loaded once, before the threads share them
    parsers = min(os.cpu_count() or 1, _MOST_PARSERS)

    threads = ThreadPoolExecutor(parsers)
    try:
        ahead: deque[Future[Api | ApidocError]] = deque()
        for revision in revisions:
            ahead.append(threads.submit(attempt_api, workspace, revision, peers))
            if len(ahead) > 2 * parsers:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    except BaseException:
        threads.shutdown(wait=False, cancel_futures=True)
        workspace.reader.interrupt()  # or an interrupt would wait for the parsers
        raise
    finally:
        threads.shutdown()


def compare_revisions(workspace: Workspace, old: Revision | None, new: Revision) -> Compared:
    """With no OLD, NEW is a first release."""
    sides = [old, new] if old else [new]
    apis = []
    for api in list(read_apis(workspace, sides, sides)):
        if isinstance(api, ApidocError):
            raise api
        apis.append(api)
    return compare_apis(workspace, old, apis[0] if old else Api(), new, apis[-1])


def compare_apis(
    workspace: Workspace, old: Revision | None, old_api: Api, new: Revision, new_api: Api
) -> Compared:
    only_old, only_new = unreadable_differences(old_api, new_api)
    differing = [(new.label, part) for part in only_new] + [(old.label, part) for part in only_old if old]
    if differing:
        lines = [
            f"  {part.file}:{part.line} at {label}: {part.reason}\n    {part.text[:160]}"
            for label, part in differing[:_MOST_SHOWN]
        ]
        more = f"\n  and {len(differing) - _MOST_SHOWN} more" if differing[_MOST_SHOWN:] else ""
        raise ApidocError(
            "Text that cannot be read differs between the revisions, so what changed is unknown:\n"
            + "\n".join(lines)
            + f"{more}\nMend the header; or define the macro that it needs (-D, headers.defines), add its "
            "include folder (-I, headers.include_dirs), or leave it out (--exclude, headers.exclude)."
        )
    changes = compare(old_api, new_api, workspace.settings.releases.version_macros)
    said = {diagnostic.message for diagnostic in new_api.diagnostics}
    old_guesses = (d for d in old_api.diagnostics if d.level == "guess" and d.message not in said)
    diagnostics = (
        *(replace(diagnostic, revision=old.label) for diagnostic in old_guesses if old),
        *_hidden_changes(old_api, new_api, new),
        *(replace(d, level="note") if d.level == "unreadable" else d for d in diagnostics_of(new_api, new)),
    )
    return Compared(
        old_api,
        new_api,
        Comparison(old.label if old else None, new.label, changes, smallest_bump(changes), diagnostics),
    )


def diagnostics_of(api: Api, revision: Revision) -> tuple[Diagnostic, ...]:
    unreadable = (
        Diagnostic(
            "unreadable",
            f"Cannot be read, and is left out ({part.reason}): {part.text[:80]}",
            part.file,
            part.line,
        )
        for part in api.unreadable
    )
    return tuple(
        replace(diagnostic, revision=revision.label) for diagnostic in (*unreadable, *api.diagnostics)
    )


def _hidden_changes(old: Api, new: Api, revision: Revision) -> Iterator[Diagnostic]:
    known = {symbol.name for api in (old, new) for symbol in api.symbols}
    if old.headers and (names := sorted((old.hidden.keys() ^ new.hidden.keys()) - known)):
        listed = ", ".join(names[:_MOST_SHOWN]) + (", ..." if names[_MOST_SHOWN:] else "")
        message = f"{len(names)} declarations came or went in regions that no profile reads: {listed}"
        yield Diagnostic("note", message, revision=revision.label)
