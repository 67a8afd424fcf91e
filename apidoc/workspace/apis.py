"""Reads the API at one revision, or at many in parallel."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from msgspec.structs import replace

from apidoc.cache import code_digest
from apidoc.errors import ApidocError
from apidoc.headers.reader import PARSERS
from apidoc.model.symbols import Api, Diagnostic
from apidoc.workspace.append_only import with_append_only_marked
from apidoc.workspace.generation import GIVE_THE_FLAG, is_held_back, try_generating, with_generated
from apidoc.workspace.internal import with_internal_marked
from apidoc.workspace.public_headers import header_settings
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace


def find_api(workspace: Workspace, revision: Revision, peers: Sequence[Revision] = ()) -> Api | None:
    """Return the revision's API, or None if it has no public header."""
    _ = workspace.settings  # their errors are not the revision's
    if is_held_back(workspace):
        workspace.notify(f"The generated headers are not read. {GIVE_THE_FLAG}")
    try:
        revision = with_generated(workspace, revision)
        peers = [try_generating(workspace, peer) for peer in peers]
        api = workspace.reader.read(revision.tree, header_settings(workspace, revision, peers))
    except ApidocError as error:
        raise ApidocError(f"At {revision.label}: {error}") from error
    headers = workspace.settings.headers
    api = with_append_only_marked(api, headers.append_only)
    return with_internal_marked(api, headers.internal) if api.headers else None


def read_api(workspace: Workspace, revision: Revision, peers: Sequence[Revision] = ()) -> Api:
    if api := find_api(workspace, revision, peers):
        return api
    paths = workspace.settings.headers.paths
    if is_held_back(workspace):
        raise ApidocError(f"{revision.label} has no public header until they are generated. {GIVE_THE_FLAG}")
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
        f"Found no public C header or C++ header at {revision.label}{outside}. Name them with "
        "--header GLOB, or in headers.paths of apidoc.toml."
    )


def reported_api(workspace: Workspace, ref: str | None) -> Api:
    """Return the API with its unreadable text among its diagnostics."""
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
    """Yield the APIs in order. They are parsed in parallel, and only a few ahead so memory stays flat."""
    _ = workspace.settings, code_digest()  # worked out once, before the threads share them
    threads = ThreadPoolExecutor(PARSERS)
    try:
        ahead: deque[Future[Api | ApidocError]] = deque()
        for revision in revisions:
            for each in (revision, *peers):  # here, where an interrupt can stop the command
                try_generating(workspace, each)
            ahead.append(threads.submit(attempt_api, workspace, revision, peers))
            if len(ahead) > 2 * PARSERS:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    except BaseException:
        threads.shutdown(wait=False, cancel_futures=True)
        workspace.reader.interrupt()  # or an interrupt would wait for the parsers
        raise
    finally:
        threads.shutdown()


def diagnostics_of(api: Api, revision: Revision) -> tuple[Diagnostic, ...]:
    unreadable = (
        Diagnostic(
            "unreadable",
            f"Cannot be read, and is left out ({part.reason})"
            + ("." if part.is_whole else f": {part.text[:80]}"),
            part.file,
            part.line,
        )
        for part in api.unreadable
    )
    return tuple(
        replace(diagnostic, revision=revision.label) for diagnostic in (*unreadable, *api.diagnostics)
    )
