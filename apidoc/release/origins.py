"""This module finds the commits that made each change of a release."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from apidoc.changes.features import Feature
from apidoc.changes.fields import field_names
from apidoc.errors import ApidocError
from apidoc.model.changes import Change
from apidoc.model.symbols import unqualified
from apidoc.sources import globs
from apidoc.syntax.tokens import IDENTIFIER
from apidoc.workspace.ranges import Range
from apidoc.workspace.workspace import Workspace

_MOST_COMMITS = 2000
_SEVERAL_COMMITS = 6
_MOST_FEATURES = 8
_LOG = (
    *("log", f"--max-count={_MOST_COMMITS}", "--format=%x00%H %P%n%B%x00", "--full-history"),
    # A merge counts for what it brings, since its message has the number of the pull request.
    *(
        "--patch",
        "--diff-merges=first-parent",
        "--unified=0",
        "--no-renames",
        "--no-color",
        "--dst-prefix=b/",
    ),
    # Reading runs nothing: a repository's settings could name programs for these.
    *("--no-ext-diff", "--no-textconv"),
)
_MAKES_A_RELEASE = re.compile(r"(?i)(?:(?:prepar|releas|version|bump)\D{0,30})?v?\d+(?:\.\d+)+\S*")
_HUNK_CONTEXT = re.compile(r"^@@ [^@\n]*+@@(.*)", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class HeaderCommit:
    """This is a commit, with the changed names in the header lines that it wrote and deleted."""

    id: str
    is_merge: bool
    message: str
    written: frozenset[str]
    deleted: frozenset[str]
    around: frozenset[str]
    """These are of the lines that git shows as the start of each edited declaration."""
    entries: tuple[str, ...]
    """These are the lines that it wrote in the notes."""

    @property
    def title(self) -> str:
        """A merge has its title below the line that names the branch."""
        lines = [line for line in self.message.splitlines() if line.strip()] or [""]
        return lines[1] if lines[0].startswith("Merge ") and lines[1:] else lines[0]


class Origins:
    """This knows which commits made a change. It knows none for a folder, or where the clone lacks them."""

    def __init__(
        self, workspace: Workspace, span: Range, features: Sequence[Feature], notes: Sequence[str]
    ) -> None:
        changes = [change for feature in features for change in feature.changes]
        feature_of = {change.name: feature for feature in features for change in feature.changes}
        commits = list(
            _commits(workspace, span, changes, {path for path in notes if not globs.is_outside(path)})
        )
        self.are_small_steps = len(commits) >= _SEVERAL_COMMITS
        """In a release of only a few commits, the entries of one may be about any change."""
        self._commits = [commit for commit in commits if not _is_a_bundle(commit, feature_of)]

    def of(self, change: Change) -> list[HeaderCommit]:
        """Return the commits that made it, newest first."""
        name = unqualified(change.name)
        if change.change == "added":
            return [c for c in self._commits if name in c.written and name not in c.deleted]
        if change.change == "removed":
            return [c for c in self._commits if name in c.deleted and name not in c.written]
        if fields := field_names(change):  # the struct's own name is in every function that takes it
            return [c for c in self._commits if fields & c.written != fields & c.deleted]
        return [c for c in self._commits if name in c.around or name in c.written or name in c.deleted]


def _is_a_bundle(commit: HeaderCommit, feature_of: Mapping[str, Feature]) -> bool:
    """A release's own commit, or the merge of a long branch, says little of any one change."""
    features = {feature_of[name] for name in commit.written ^ commit.deleted if name in feature_of}
    return bool(_MAKES_A_RELEASE.fullmatch(commit.title)) or (
        commit.is_merge and len(features) > _MOST_FEATURES
    )


def _commits(
    workspace: Workspace, span: Range, changes: Sequence[Change], notes: set[str]
) -> Iterator[HeaderCommit]:
    if not (span.old and span.old.commit and span.new.commit):
        return
    headers = {symbol.file for change in changes for symbol in (change.old, change.new) if symbol}
    names = frozenset(name for change in changes for name in (unqualified(change.name), *field_names(change)))
    paths = (f":(literal){path}" for path in sorted(headers | notes))
    try:
        log = workspace.repository.run(*_LOG, f"{span.old.commit}..{span.new.commit}", "--", *paths)
    except ApidocError:
        workspace.notify("This clone lacks the files of some commits, so no entry is matched to a commit.")
        return
    _, *parts = log.split("\0")
    for heading, patch in zip(parts[::2], parts[1::2], strict=False):
        ids, _, message = heading.partition("\n")
        commit, *parents = ids.split()
        in_headers: list[str] = []
        in_notes: list[str] = []
        for of_file in patch.split("\ndiff --git "):
            is_notes = of_file.partition("\n")[0].rpartition(" b/")[2] in notes
            (in_notes if is_notes else in_headers).append(of_file.partition("\n@@")[2])
        code = "\n@@".join(["", *in_headers])
        written, deleted = (_named(_lines(code, mark), names) for mark in "+-")
        around = _named(_HUNK_CONTEXT.findall(code), names)
        entries = tuple(_lines("\n".join(in_notes), "+"))
        yield HeaderCommit(commit, len(parents) > 1, message, written, deleted, around, entries)


def _lines(patch: str, mark: str) -> Iterator[str]:
    return (line[1] for line in re.finditer(f"^{re.escape(mark)}(.*)", patch, re.MULTILINE))


def _named(lines: Iterable[str], names: frozenset[str]) -> frozenset[str]:
    return names.intersection(chain.from_iterable(map(IDENTIFIER.findall, lines)))
