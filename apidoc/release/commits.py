"""This module turns the commits of a release into entries for its notes."""

from apidoc.errors import ApidocError
from apidoc.notes.commits import CommitNote, LoggedCommit, commit_notes
from apidoc.sources.repository import Repository
from apidoc.workspace.ranges import Range
from apidoc.workspace.workspace import Workspace


def release_commits(workspace: Workspace, span: Range) -> list[CommitNote]:
    old, new = span.old.commit if span.old else None, span.new.commit
    if new is None or (span.old and old is None):
        raise ApidocError(
            "A folder has no commits. Leave out --commits, and `releases.commits` in the settings."
        )
    repository = workspace.repository
    if repository.shallow and not (old and repository.merge_base(old, new)):
        raise ApidocError(f"This clone lacks the commits of the release. Run: {repository.fetch_command}")
    commits = _log(repository, f"{old}..{new}" if old else new)
    backported = _log(repository, f"{new}..{old}") if old else []
    same_patch = _with_same_patch(workspace, old, new) if old and backported else set()
    return commit_notes(commits, backported, same_patch, repository.remote_url())


def _log(repository: Repository, span: str) -> list[LoggedCommit]:
    """Return the commits, oldest first."""
    log = repository.run("log", "-z", "--reverse", "--topo-order", "--format=%H%n%P%n%s%n%b", span, "--")
    entries = (entry.split("\n", 3) for entry in log.split("\0") if entry)
    return [LoggedCommit(id, tuple(parents.split()), subject, body) for id, parents, subject, body in entries]


def _with_same_patch(workspace: Workspace, old: str, new: str) -> set[str]:
    try:
        marked = workspace.repository.run("rev-list", "--cherry-mark", "--right-only", f"{old}...{new}", "--")
    except ApidocError:
        workspace.notify(
            "This clone lacks the files of some commits, so cherry-picks are known only by their messages."
        )
        return set()
    return {line[1:] for line in marked.split() if line.startswith("=")}
