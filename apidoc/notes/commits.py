"""This module makes entries for fixes and other changes from commit subjects."""

import re
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

_SUBJECT = re.compile(
    r"(?:\[(?P<tag>\w+)\]|(?P<type>\w+))\s*+(?:\((?P<scope>[^)]*)\))?!?\s*+(?(tag)[:：]?|[:：])\s*+(?P<text>.+)"
)
_FIXES = {"fix", "fixes", "fixed", "bugfix", "bug", "hotfix"}
_OTHERS = {"feat", "feature", "features", "perf", "revert", "opt", "optimize"}
_REFERENCES = re.compile(r"(?: ?\([#!]\d+\))+\.?\Z")
_REQUEST_NUMBER = re.compile(r"\AMerge pull request #(\d+)|\([#!](\d+)\)\.?\Z")
_MERGE_REQUEST = re.compile(r"^See merge request [^\s!]*+!(\d+)", re.MULTILINE)
_PICKED_FROM = re.compile(r"cherry picked from commit ([0-9a-f]{7,64})")
_REMOTE = re.compile(
    r"(?:(?P<web>https?://)|\w+://)?(?:[^@/]*@)?(?P<host>[\w.-]*(?:github|gitlab)[\w.-]*)(?P<port>:\d+)?"
    r"[:/](?P<path>[\w./-]+?)(?:\.git)?/?",
    re.ASCII,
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
        for commit in commits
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
