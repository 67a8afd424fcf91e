"""Finds from the history whether a project writes its notes with each change, or at the release.

Old headers are not parsed. A patch shows which names a commit may have added or dropped, and a search of the
headers before and after it confirms one.

Notes count as written at the release if fewer than half of the last 20 such commits on the main line edit
them. At least five are needed.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from apidoc.changes.names import prefixes
from apidoc.model.symbols import Api, unqualified
from apidoc.sources.repository import PLAIN_PATCH, Repository

_SAMPLE = 20
_FEWEST_FOR_A_HABIT = 5
_COMMITS_PER_PAGE = 50
_MOST_PAGES = 10
_NAMES_SEARCHED = 10
_LOG = (
    # A merge counts with all that its pull request did.
    *("log", f"--max-count={_COMMITS_PER_PAGE}", "--first-parent", "--diff-merges=first-parent"),
    *("--format=%x00%H %P", "--patch", *PLAIN_PATCH, "--find-renames"),
)
_CODE_LINE = re.compile(r"^([-+])(?!\s*+(?:\*|/[*/]|#))(.*)", re.MULTILINE)
_BEFORE_PARAMETERS = re.compile(r"\b(\w++)[ \t)]*+\(")


class MainLineCommit(NamedTuple):
    """A commit of the main line, with the one before it."""

    before: str
    after: str


class Habit(NamedTuple):
    """How many of the latest commits that add or drop a function also edit the notes."""

    with_notes: int
    commits: int

    @property
    def is_at_release(self) -> bool:
        return self.commits >= _FEWEST_FOR_A_HABIT and 2 * self.with_notes < self.commits


def function_commits(
    repository: Repository, head: str, api: Api, headers: Sequence[str], exclude: Sequence[str]
) -> list[MainLineCommit]:
    """Return the latest commits that add or drop a function. `headers` and `exclude` are globs."""
    # The second form takes in a header's template, such as k.h.in.
    paths = [*_pathspecs([*headers, *(f"{each}.*" for each in headers)]), *_pathspecs(exclude, "exclude,")]
    is_function = {unqualified(symbol.name): False for symbol in api.symbols}
    is_function |= {unqualified(function.name): True for function in api.functions}
    starts = tuple(prefixes(api))

    def adds_or_drops(step: MainLineCommit, patch: str) -> bool:
        names = sorted(n for n in _on_one_side(patch) if is_function.get(n, n.startswith(starts)))
        words = [f"-e{name}" for name in names[:_NAMES_SEARCHED]]
        if not words:
            return False
        search = ("grep", "--no-color", "--no-line-number", "--no-column", "-ohwF", *words)
        before, after = (set((repository.ask(*search, each, "--", *paths) or "").split()) for each in step)
        return before != after

    steps = (step for step, patch in _patches(repository, head, paths) if adds_or_drops(step, patch))
    return list(islice(steps, _SAMPLE))


def habit_of(repository: Repository, steps: Sequence[MainLineCommit], notes: Sequence[str]) -> Habit:
    """Count the commits that edit any of `notes`: globs for a notes file and its fragments."""
    edits = (repository.run("diff-tree", "-r", "--name-only", *s, "--", *_pathspecs(notes)) for s in steps)
    return Habit(sum(map(bool, edits)), len(steps))


def _pathspecs(patterns: Sequence[str], magic: str = "") -> list[str]:
    return [f":({magic}top,glob){pattern}" for pattern in patterns]


def _patches(repository: Repository, head: str, paths: Sequence[str]) -> Iterator[tuple[MainLineCommit, str]]:
    """Yield the commits that edit the paths, newest first, reading no more of the history than is used."""
    for _page in range(_MOST_PAGES):
        entries = repository.run(*_LOG, head, "--", *paths).split("\0")[1:]
        for entry in entries:
            ids, _, patch = entry.partition("\n")
            commit, *parents = ids.split()
            if not parents:  # the first commit, or the end of a shallow clone
                return
            head = parents[0]
            yield MainLineCommit(head, commit), patch
        if len(entries) < _COMMITS_PER_PAGE:
            return


def _on_one_side(patch: str) -> set[str]:
    """Return the names before a bracket that a patch only writes, or only deletes."""
    names: dict[str, set[str]] = {"+": set(), "-": set()}
    for side, line in _CODE_LINE.findall(patch):
        names[side].update(_BEFORE_PARAMETERS.findall(line))
    return names["+"] ^ names["-"]
