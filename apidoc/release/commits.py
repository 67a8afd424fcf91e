"""This module turns the commits of a release into entries for its notes."""

from apidoc.errors import ApidocError
from apidoc.notes.commits import CommitNote, LoggedCommit, commit_notes
from apidoc.sources import globs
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
    between = f"{old}..{new}" if old else new
    commits = _log(repository, between)
    backported = _log(repository, f"{new}..{old}") if old else []
    left_out = _with_same_patch(workspace, old, new) if old and backported else set()
    if workspace.library_folder:
        left_out |= {commit.id for commit in commits} - _touching_library(workspace, between)
    return commit_notes(commits, backported, left_out, repository.remote_url())


def _touching_library(workspace: Workspace, span: str) -> set[str]:
    """Return the commits that change the library's folder or headers. A merge counts for what it brings."""
    paths = [f":(literal){workspace.library_folder}"]
    paths += (f":(glob){globs.normalise(path)}" for path in workspace.settings.headers.paths or ())
    options = (
        "--full-history",
        "--diff-merges=first-parent",
        "--no-renames",
        "--name-only",
        "--format=%x00%H",
    )
    entries = (
        entry.split() for entry in workspace.repository.run("log", *options, span, "--", *paths).split("\0")
    )
    return {words[0] for words in entries if len(words) > 1}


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
