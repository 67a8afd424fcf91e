"""This module makes entries for fixes and other changes from commit subjects."""

import re
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

_SUBJECT = re.compile(
    r"""(?:\[(?P<tag>\w+)\]|(?P<type>\w+))\s*+  # "[Fix]" or "fix"
        (?:\((?P<scope>[^)]*)\))?!?\s*+
        (?(tag)[:：]?|[:：])\s*+                 # only a tag may go without a colon
        (?P<text>.+)""",
    re.VERBOSE,
)
_FIXES = {"fix", "fixes", "fixed", "bugfix", "bug", "hotfix"}
_OTHERS = {"feat", "feature", "features", "perf", "revert", "opt", "optimize"}
_REFERENCES = re.compile(r"(?: ?\([#!]\d+\))+\.?\Z")
_REQUEST_NUMBER = re.compile(r"\AMerge pull request #(\d+)|\([#!](\d+)\)\.?\Z")
_MERGE_REQUEST = re.compile(r"^See merge request [^\s!]*+!(\d+)", re.MULTILINE)
_PICKED_FROM = re.compile(r"cherry picked from commit ([0-9a-f]{7,64})")
_REVERTED_ID = re.compile(r"This reverts commit ([0-9a-f]{7,64})")
_REVERTED_SUBJECT = re.compile(r'(?:revert!?:?|\[revert\]:?|reapply) *"?(.+?)"?', re.IGNORECASE)
_REMOTE = re.compile(
    r"""(?:(?P<web>https?://)|\w+://)?
        (?:[^@/]*@)?                    # a user, and perhaps a password
        (?P<host>[\w.-]*(?:github|gitlab)[\w.-]*)
        (?P<port>:\d+)?
        [:/](?P<path>[\w./-]+?)(?:\.git)?/?""",
    re.ASCII | re.VERBOSE,
)
_LONGEST_SUBJECT = 500


class LoggedCommit(NamedTuple):
    """A logged commit is what `git log` says of one commit."""

    id: str
    parents: tuple[str, ...]
    subject: str
    body: str


class CommitNote(Struct, frozen=True):
    """A commit note is the entry that one commit gets in the notes."""

    is_fix: bool
    scope: str | None
    text: str
    reference: str | None
    """The pull request, as `#12` or `!12`."""
    url: str | None


def commit_notes(
    commits: Sequence[LoggedCommit],
    backported: Sequence[LoggedCommit],
    same_patch: Container[str],
    remote: str | None,
) -> list[CommitNote]:
    """`commits` are oldest first. `backported` are the old release's own: their originals are no news."""
    origins = tuple(origin for commit in backported for origin in _PICKED_FROM.findall(commit.body))
    subjects = {_without_references(commit.subject) for commit in backported}
    numbers = _request_numbers(commits)
    news = [
        (commit, parts)
        for commit in _without_reverted(commits)
        if (parts := _SUBJECT.match(_without_references(commit.subject)))
        and (parts["tag"] or parts["type"]).lower() in _FIXES | _OTHERS
        and not (commit.id in same_patch or commit.id.startswith(origins) or parts[0] in subjects)
    ]
    has_one_scope = len(news) > 2 and len({parts["scope"] for _, parts in news}) == 1
    notes = (
        CommitNote(
            (parts["tag"] or parts["type"]).lower() in _FIXES,
            None if has_one_scope else parts["scope"] or None,
            parts["text"],
            *_link(numbers.get(commit.id), remote),
        )
        for commit, parts in news
    )
    return list(dict.fromkeys(notes))


def _without_reverted(commits: Sequence[LoggedCommit]) -> list[LoggedCommit]:
    """Leave out each commit that was reverted, and its revert. Going backwards lets a revert be reverted."""
    dropped: set[str] = set()
    for position in reversed(range(len(commits))):
        revert = commits[position]
        if revert.id not in dropped and (undone := _undone_by(revert, commits, position)):
            dropped |= {revert.id, *undone}
    return [commit for commit in commits if commit.id not in dropped]


def _undone_by(revert: LoggedCommit, commits: Sequence[LoggedCommit], position: int) -> set[str]:
    """Find the commits by their id, or by their subject, as a rebase changes the id."""
    ids = tuple(_REVERTED_ID.findall(revert.body))
    quoted = _REVERTED_SUBJECT.fullmatch(_without_references(revert.subject))
    earlier = commits[:position] if ids or quoted else ()
    found = [commit for commit in earlier if commit.id.startswith(ids)]
    if quoted and not found:
        subject = _without_references(quoted[1])
        found = [commit for commit in earlier if _without_references(commit.subject) == subject][-1:]
    undone = {commit.id for commit in found}
    for merge in (commit for commit in found if len(commit.parents) > 1):
        undone |= _ancestors(merge.id, earlier) - _ancestors(merge.parents[0], earlier)
    return undone


def _ancestors(start: str, commits: Sequence[LoggedCommit]) -> set[str]:
    found = {start}
    for commit in reversed(commits):
        if commit.id in found:
            found.update(commit.parents)
    return found


def _request_numbers(commits: Iterable[LoggedCommit]) -> dict[str, str]:
    """The pull request of each commit: its own, or that of the merge that brought it to the main line."""
    by_id = {commit.id: commit for commit in commits}
    main_line, step = [], next(reversed(by_id), "")
    while step in by_id:
        main_line.append(by_id[step])
        step = next(iter(by_id[step].parents), "")
    numbers = {}
    for merge in reversed(main_line):
        waiting, merged_as = [merge.id], _own_number(merge)
        while waiting:
            if commit := by_id.pop(waiting.pop(), None):
                waiting += commit.parents
                if number := _own_number(commit) or merged_as:
                    numbers[commit.id] = number
    return numbers


def _own_number(commit: LoggedCommit) -> str | None:
    found = _REQUEST_NUMBER.search(commit.subject[-_LONGEST_SUBJECT:]) or _MERGE_REQUEST.search(commit.body)
    return next(filter(None, found.groups())) if found else None


def _link(number: str | None, remote: str | None) -> tuple[str | None, str | None]:
    site = _REMOTE.fullmatch(remote or "")
    if number is None or site is None:
        return number and f"#{number}", None
    sign, route = ("!", "-/merge_requests") if "gitlab" in site["host"] else ("#", "pull")
    port = (site["web"] and site["port"]) or ""
    return sign + number, f"https://{site['host']}{port}/{site['path']}/{route}/{number}"


def _without_references(subject: str) -> str:
    return _REFERENCES.sub("", subject[:_LONGEST_SUBJECT]).strip()
