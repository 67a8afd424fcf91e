"""The arguments of a pull request's check, and the merge base that they give."""

import shlex
from typing import NamedTuple

from apidoc.errors import ApidocError
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace


class Request(NamedTuple):
    """The arguments of a pull request's check."""

    base: str
    old: str | None = None
    new: str | None = None
    release: str | None = None
    notes_at: str | None = None


def merge_base(workspace: Workspace, request: Request) -> Revision:
    repository = workspace.repository
    base, head = repository.commit(request.base), workspace.revision(request.new).commit
    fork = repository.merge_base(base, head) if base and head else None
    if fork is None:
        branch = request.base.removeprefix("origin/")
        fetch_base = (
            "" if base else f" && git fetch origin {shlex.quote(f'{branch}:refs/remotes/origin/{branch}')}"
        )
        lacks = f"the history that it shares with {request.base}" if base else f"the base {request.base!r}"
        raise ApidocError(
            f"This clone lacks {lacks}. Run: {repository.fetch_command}{fetch_base}\n"
            "With actions/checkout, set `fetch-depth: 0` and name the base as origin/BRANCH."
        )
    return workspace.revision(fork)
