"""Traces the history of the API across all releases."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from apidoc.changes.history import trace
from apidoc.errors import ApidocError
from apidoc.headers.reader import PARSERS
from apidoc.model.changes import History
from apidoc.model.symbols import Api, Diagnostic
from apidoc.workspace.apis import diagnostics_of, read_apis
from apidoc.workspace.internal import for_users
from apidoc.workspace.ranges import all_releases
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace


def read_history(workspace: Workspace, revisions: Sequence[Revision] | None = None) -> History:
    """Trace the API through the revisions, which by default are all the releases."""
    workspace.reader.expect(PARSERS)
    revisions = revisions or all_releases(workspace)
    key = workspace.key_of_apis(revisions, "history")
    if key and (known := workspace.cache.get(key, History)):
        return known
    diagnostics: list[Diagnostic] = []
    failures: list[ApidocError] = []

    def releases() -> Iterator[tuple[str, Api | None]]:
        with workspace.progress("Reading releases", len(revisions)) as advance:
            for revision, api in zip(revisions, read_apis(workspace, revisions, revisions[-1:]), strict=True):
                advance()
                if isinstance(api, ApidocError):
                    failures.append(api)
                    diagnostics.append(Diagnostic("unreadable", str(api), revision=revision.label))
                    yield revision.label, None
                    continue
                is_newest = revision is revisions[-1]
                diagnostics.extend(
                    d for d in diagnostics_of(api, revision) if is_newest or d.level == "unreadable"
                )
                yield revision.label, for_users(api)

    history = trace(releases(), workspace.settings.releases.version_macros, workspace.reader.compiles)
    if len(failures) == len(revisions):
        raise failures[-1]
    history = replace(history, diagnostics=tuple(diagnostics))
    # A time-out or an absent blob may not happen again.
    if key and not failures:
        workspace.cache.put(key, history)
    return history
