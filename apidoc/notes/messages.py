"""Reads the messages of release tags, or of their commits, as notes."""

import re

from apidoc import limits
from apidoc.notes.commit_messages import SKIP_CI
from apidoc.render.escaping import printable
from apidoc.workspace.workspace import Workspace

_SIGNATURE = re.compile(
    r"^-----BEGIN (PGP SIGNATURE|PGP MESSAGE|SSH SIGNATURE|SIGNED MESSAGE)-----.*", re.M | re.S
)
# Git's own idea of a trailer would take in entries such as "Add: bf16 kernels".
_NO_NOTES = re.compile(
    r"""^(?:[a-z]+(?:-[a-z]+)*-by|Change-Id|Cc|Reviewed-on|[a-z]+-RevId):[ ].*
      | ^\(cherry[ ]picked[ ]from[ ]commit[ ]\w+\)""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def messages_by_tag(workspace: Workspace, *, of_commits: bool) -> dict[str, str]:
    """Return each release's message. A lightweight tag has its commit's, as `git tag -n` shows."""
    if not workspace.releases:
        return {}
    messages = workspace.repository.tag_messages(of_commits)
    return {each.tag: _notes_in(each.tag, messages.get(each.tag, "")) for each in workspace.releases}


def _notes_in(tag: str, message: str) -> str:
    """Drop the signature and the trailers, and defuse control characters. Lines keep their numbers."""
    limits.require_size(f"The message of {tag}", len(message), limits.NOTES_BYTES)
    text = re.sub(r"\r\n?", "\n", message)
    return printable(_NO_NOTES.sub("", SKIP_CI.sub("", _SIGNATURE.sub("", text))).rstrip())
