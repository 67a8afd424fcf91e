"""Fixes and other changes, from commit subjects."""

import re
from collections.abc import Iterable

from msgspec import Struct

from apidoc.sources.repository import Commit

_SUBJECT = re.compile(
    r"(?:\[(?P<tag>\w+)\]|(?P<type>\w+))\s*(?:\((?P<scope>[^)]*)\))?!?\s*(?(tag)[:：]?|[:：])\s*(?P<text>\S.*)"
)
_FIXES = {"fix", "fixes", "fixed", "bugfix", "bug", "hotfix"}
_OTHERS = {"feat", "feature", "features", "perf", "revert", "opt", "optimize"}
_PULL_REQUEST = re.compile(r"\s*\([#!](\d+)\)\.?\Z")
_MERGE_REQUEST = re.compile(r"See merge request \S*!(\d+)")
_PICKED_FROM = re.compile(r"cherry picked from commit ([0-9a-f]{7,64})")
_REMOTE = re.compile(
    r"(?:\w+://)?(?:[^@/]*@)?(?P<host>[\w.-]*(?:github|gitlab)[\w.-]*)(?::\d+)?[:/](?P<path>[\w./-]+?)(?:\.git)?/?"
)


class CommitNote(Struct, frozen=True):
    is_fix: bool
    scope: str | None
    text: str
    reference: str | None
    """The pull request, as `#12` or `!12`."""
    url: str | None


def commit_notes(
    commits: Iterable[Commit], backported: Iterable[Commit], remote: str | None
) -> list[CommitNote]:
    """`backported` are the old release's own commits: what they were picked from is no news."""
    backported = list(backported)
    origins = tuple(origin for commit in backported for origin in _PICKED_FROM.findall(commit.body))
    subjects = {_without_references(commit.subject) for commit in backported}
    site = _REMOTE.fullmatch(remote or "")
    notes = []
    for commit in commits:
        parts = _SUBJECT.match(commit.subject)
        kind = (parts["tag"] or parts["type"]).lower() if parts else None
        if not parts or kind not in _FIXES | _OTHERS:
            continue
        if commit.id.startswith(origins) or _without_references(commit.subject) in subjects:
            continue
        number = _PULL_REQUEST.search(commit.subject) or _MERGE_REQUEST.search(commit.body)
        on_gitlab = site is not None and "gitlab" in site["host"]
        route = "-/merge_requests" if on_gitlab else "pull"
        notes.append(
            CommitNote(
                is_fix=kind in _FIXES,
                scope=parts["scope"] or None,
                text=_without_references(parts["text"]),
                reference=f"{'!' if on_gitlab else '#'}{number[1]}" if number else None,
                url=f"https://{site['host']}/{site['path']}/{route}/{number[1]}" if site and number else None,
            )
        )
    return notes


def _without_references(subject: str) -> str:
    return re.sub(r"(?:\s*\([#!]\d+\))+\.?\Z", "", subject).strip()
