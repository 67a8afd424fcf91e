"""Chooses the commits of a release that its users care about, and makes an entry of each.

A commit is left out if it lies outside the library's folder, was reverted, was in the previous release, or is
only upkeep and announces no break. Several untyped commits of one pull request give way to its title. Each
commit that is left gives an entry for its subject, and one for each BREAKING CHANGE footer.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from apidoc.notes.commit_messages import CommitSubject, announced_breaks, is_beside_the_library, read_subject
from apidoc.sources.forge import forge_of

_REFERENCES = re.compile(r"(?: ?\([#!]\d+\))+\.?\Z")
_REQUEST_NUMBER = re.compile(r"\AMerge pull request #(\d+)|\([#!]([1-9]\d*)\)\.?\Z")
_MERGE_REQUEST = re.compile(r"^See merge request [^\s!]*+!(\d+)", re.MULTILINE)
_PICKED_FROM = re.compile(r"cherry picked from commit ([0-9a-f]{7,64})")
_REVERTED_ID = re.compile(r"This reverts commit ([0-9a-f]{7,64})")
_REVERTED_SUBJECT = re.compile(r'(?:revert!?:?|\[revert\]:?|reapply) *"?(.+?)"?', re.IGNORECASE)
_LONGEST_SUBJECT = 500


class LoggedCommit(NamedTuple):
    """What `git log` says of one commit."""

    id: str
    parents: tuple[str, ...]
    subject: str
    body: str
    files: tuple[str, ...]
    """The paths that it changes, from the library's folder. A merge has none."""


class CommitNote(Struct, frozen=True):
    """The entry that one commit gets in the notes."""

    is_fix: bool
    scope: str | None
    text: str
    reference: str | None
    """The pull request, as `#12` or `!12`."""
    url: str | None
    breaks: bool = False
    """Whether the commit says that it breaks callers."""


def commit_notes(
    commits: Sequence[LoggedCommit],
    backported: Sequence[LoggedCommit],
    same_patch: Container[str],
    elsewhere: Container[str],
    remote: str | None,
) -> tuple[list[CommitNote], Counter[str]]:
    """Return the entries, and the number of commits that have none for each reason. Merges are not counted.

    `commits` are oldest first. `backported` are the old release's own: their originals are no news.
    """
    origins = tuple(origin for commit in backported for origin in _PICKED_FROM.findall(commit.body))
    picked = {_without_references(commit.subject) for commit in backported}
    standing = {commit.id for commit in _without_reverted(commits)}
    requests, gathering = _requests(commits)
    subjects = {commit.id: read_subject(_without_references(_title(commit))) for commit in commits}
    footers = {commit.id: list(announced_breaks(commit.body)) for commit in commits}

    def reason_to_omit(commit: LoggedCommit) -> str | None:
        if commit.id in elsewhere:
            return "outside the library's folder"
        if commit.id not in standing:
            return "reverted or reverting"
        subject = _without_references(commit.subject)
        if commit.id in same_patch or commit.id.startswith(origins) or subject in picked:
            return "in the previous release"
        if subjects[commit.id].breaks or footers[commit.id]:
            return None
        is_beside = commit.files and all(map(is_beside_the_library, commit.files))
        return "on tests, docs or upkeep" if is_beside or subjects[commit.id].is_upkeep else None

    reasons = {commit.id: reason_to_omit(commit) for commit in commits}
    news = {commit.id for commit in commits if not (reasons[commit.id] or _is_merge(commit))}
    steps = defaultdict(list)
    for id in news:
        if id in requests and not (subjects[id].is_typed or footers[id]):
            steps[requests[id].id].append(id)
    # A request's title says more than the steps on its branch.
    titled = {id for id, own in steps.items() if len(own) > 1 and not (reasons[id] or id in gathering)}
    reasons |= {step: "under the title of their pull request" for id in titled for step in steps[id]}
    listed = [
        commit
        for commit in commits
        if not reasons[commit.id]
        and (commit.id in news or commit.id in titled or subjects[commit.id].breaks or footers[commit.id])
    ]
    scopes = [subjects[commit.id].scope for commit in listed if subjects[commit.id].is_typed]
    has_one_scope = len(scopes) > 2 and len(set(scopes)) == 1  # it is the project's name
    notes: list[CommitNote] = []
    for commit in listed:
        subject, request = subjects[commit.id], requests.get(commit.id)
        if has_one_scope and subject.is_typed:
            subject = subject._replace(scope=None)
        if request and request.id in gathering and request is not commit:
            request = None  # its page says nothing of this commit
        notes += _entries(
            subject, footers[commit.id], *_link(_own_number(request) if request else None, remote)
        )
    omitted = (reasons[commit.id] for commit in commits if not _is_merge(commit))
    return list(dict.fromkeys(notes)), Counter(filter(None, omitted))


def _entries(
    subject: CommitSubject, footers: Sequence[str], reference: str | None, url: str | None
) -> Iterator[CommitNote]:
    """Yield the subject, and each footer. The subject is the break where no footer describes it."""
    described = list(filter(None, footers))
    breaks = (subject.breaks or bool(footers)) and not described
    if breaks or not (subject.is_upkeep or subject.text in described):
        yield CommitNote(subject.is_fix, subject.scope, subject.text, reference, url, breaks)
    for text in described:
        yield CommitNote(False, subject.scope, text, reference, url, breaks=True)


def _is_merge(commit: LoggedCommit) -> bool:
    return len(commit.parents) > 1


def _title(commit: LoggedCommit) -> str:
    """Return the subject. GitHub and GitLab give a merged request's title in the body instead."""
    first_line = commit.body.partition("\n")[0]
    is_request = _is_merge(commit) and commit.subject.startswith("Merge ") and _own_number(commit)
    return first_line if is_request and not _MERGE_REQUEST.match(first_line) else commit.subject


def _without_reverted(commits: Sequence[LoggedCommit]) -> list[LoggedCommit]:
    """Leave out each commit that was reverted, and its revert. Going backwards lets a revert be reverted."""
    dropped: set[str] = set()
    for position in reversed(range(len(commits))):
        revert = commits[position]
        if revert.id not in dropped and (undone := _undone_by(revert, commits, position)):
            dropped |= {revert.id, *undone}
    return [commit for commit in commits if commit.id not in dropped]


def _undone_by(revert: LoggedCommit, commits: Sequence[LoggedCommit], position: int) -> set[str]:
    """Return the commits that a revert undoes, found by id, or by subject as a rebase changes the id."""
    ids = tuple(_REVERTED_ID.findall(revert.body))
    quoted = _REVERTED_SUBJECT.fullmatch(_without_references(revert.subject))
    earlier = commits[:position] if ids or quoted else ()
    found = [commit for commit in earlier if commit.id.startswith(ids)]
    if quoted and not found:
        subject = _without_references(quoted[1])
        found = [commit for commit in earlier if _without_references(commit.subject) == subject][-1:]
    undone = {commit.id for commit in found}
    for merge in (commit for commit in found if _is_merge(commit)):
        undone |= _ancestors(merge.id, earlier) - _ancestors(merge.parents[0], earlier)
    return undone


def _ancestors(start: str, commits: Sequence[LoggedCommit]) -> set[str]:
    found = {start}
    for commit in reversed(commits):
        if commit.id in found:
            found.update(commit.parents)
    return found


def _requests(commits: Sequence[LoggedCommit]) -> tuple[dict[str, LoggedCommit], set[str]]:
    """Find the commit that names each one's pull request: itself, or the nearest merge that brought it.

    Also return the merges that gather other requests, as that of a release branch does.
    """
    unseen = {commit.id: commit for commit in commits}
    requests, gathering = {}, set()
    waiting: list[tuple[LoggedCommit, LoggedCommit | None]] = []

    def follow(tip: str, merge: LoggedCommit | None) -> None:
        while commit := unseen.pop(tip, None):
            waiting.append((commit, merge))
            tip = next(iter(commit.parents), "")

    follow(next(reversed(unseen), ""), None)
    while waiting:
        commit, request = waiting.pop()
        if _own_number(commit):
            gathering |= {request.id} if request else set()
            request = commit
        if request:
            requests[commit.id] = request
        for parent in commit.parents[1:]:
            follow(parent, request)
    return requests, gathering


def _own_number(commit: LoggedCommit) -> str | None:
    found = _REQUEST_NUMBER.search(commit.subject[-_LONGEST_SUBJECT:]) or _MERGE_REQUEST.search(commit.body)
    return next(filter(None, found.groups())) if found else None


def _link(number: str | None, remote: str | None) -> tuple[str | None, str | None]:
    forge = forge_of(remote)
    if number is None or forge is None:
        return number and f"#{number}", None
    sign, route = ("!", "-/merge_requests") if forge.is_gitlab else ("#", "pull")
    return sign + number, forge.home and f"{forge.home}/{route}/{number}"


def _without_references(subject: str) -> str:
    return _REFERENCES.sub("", subject[:_LONGEST_SUBJECT]).strip()
