"""Finds the entry that came with the commit of a change: it was written in that commit, or cites it."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from apidoc.audit.entries import Entries, NotesEntry
from apidoc.changes.fields import field_names
from apidoc.changes.names import squashed
from apidoc.errors import ApidocError
from apidoc.model.changes import Change
from apidoc.model.symbols import unqualified
from apidoc.notes.layout import BULLET
from apidoc.release.release import Release
from apidoc.sources import globs
from apidoc.sources.repository import PLAIN_PATCH
from apidoc.syntax.tokens import identifiers_in

_MOST_COMMITS = 2000
_MOST_LINES = 8
"""A commit that writes more lines of notes writes a section, and they may be about any change."""
_MOST_FEATURES = 8
_SHORTEST_LINE = 8
_LOG = (
    *("log", f"--max-count={_MOST_COMMITS}", "--format=%x00%H%n%B%x00", "--full-history"),
    # A merge counts for what it brings, since its message has the number of the pull request.
    *("--patch", "--diff-merges=first-parent"),
    *(*PLAIN_PATCH, "--no-renames", "--dst-prefix=b/"),
)
_HUNK_CONTEXT = re.compile(r"\n@@ [^@\n]*+@@(.*)")
_NUMBER_IN_COMMIT = re.compile(r"[#!](\d+)\b")
_NUMBER_IN_ENTRY = re.compile(r"(?:[#!]|/(?:pull|issues|merge_requests)/|\b(?:PR|request|[Ii]ssue) )(\d+)\b")
_ABBREVIATED_ID = re.compile(r"\b[0-9a-f]{7,40}\b")


class HeaderCommit(NamedTuple):
    """A commit, with the changed names in the header lines that it wrote and deleted."""

    id: str
    message: str
    written: frozenset[str]
    deleted: frozenset[str]
    around: frozenset[str]
    """Those in the lines that git shows as the start of each edited declaration."""
    notes: dict[str, list[str]]
    """The lines that it wrote in each notes file."""

    def made(self, change: Change) -> bool:
        name = unqualified(change.name)
        if change.change in ("added", "removed"):
            is_new = change.change == "added"
            return (name in self.written, name in self.deleted) == (is_new, not is_new)
        if fields := field_names(change):  # the struct's own name is in every function that takes it
            return fields & self.written != fields & self.deleted
        return name in self.around or name in self.written or name in self.deleted


_READ: WeakKeyDictionary[Release, dict[frozenset[str], list[HeaderCommit]]] = WeakKeyDictionary()
"""A release's commits, by the paths of its notes. One log serves the audits of them all."""


class Commits:
    """Holds the commits of a release against some entries. A folder has no commits."""

    def __init__(self, release: Release, path: str, entries: Entries) -> None:
        self._release, self._path, self._entries = release, path, entries
        self._found: dict[str, NotesEntry | None] = {}

    def entry_for(self, changes: Iterable[Change]) -> NotesEntry | None:
        commits = self._commits if self._unnamed_entries else ()
        made = (commit for change in changes for commit in commits if commit.made(change))
        return next(filter(None, map(self._entry_of, made)), None)

    def _entry_of(self, commit: HeaderCommit) -> NotesEntry | None:
        if commit.id not in self._found:
            self._found[commit.id] = next(
                (e for e in self._unnamed_entries if self._came_with(e, commit)), None
            )
        return self._found[commit.id]

    def _came_with(self, entry: NotesEntry, commit: HeaderCommit) -> bool:
        text = entry.item.text
        if commit.id.startswith(tuple(_ABBREVIATED_ID.findall(text))):
            return True
        if not set(_NUMBER_IN_ENTRY.findall(text)).isdisjoint(_NUMBER_IN_COMMIT.findall(commit.message)):
            return True
        lines = commit.notes.get(self._path, ())
        is_a_step = len(lines) <= _MOST_LINES and commit.id != self._release.span.new.commit
        starts = (squashed(BULLET.sub("", line, count=1)) for line in lines if is_a_step)
        return any(len(start) >= _SHORTEST_LINE and squashed(text).startswith(start) for start in starts)

    @cached_property
    def _unnamed_entries(self) -> list[NotesEntry]:
        """The entries that name no changed function, and so may be about any change."""
        functions = {change.name for change in self._release.changes if change.kind == "function"}
        entries = (
            e for e in self._entries.all if e.item.form in ("bullet", "paragraph") and e.topic != "plan"
        )
        return [entry for entry in entries if functions.isdisjoint(entry.mentions) and not entry.item.bullets]

    @cached_property
    def _commits(self) -> list[HeaderCommit]:
        """The release's commits, less the merges of long branches, which say little of any one change."""
        read = _READ.setdefault(self._release.origin or self._release, {})
        paths = frozenset([self._path, *(notes.path for notes in self._release.notes)])
        if paths not in read:
            read[paths] = list(self._read(paths))
        features = {change.name: feature for feature in self._release.features for change in feature.changes}
        return [
            commit
            for commit in read[paths]
            if len({features.get(name) for name in commit.written ^ commit.deleted}) <= _MOST_FEATURES
            or not commit.message.startswith("Merge ")
        ]

    def _read(self, notes_paths: frozenset[str]) -> Iterator[HeaderCommit]:
        workspace, span = self._release.workspace, self._release.span
        if not (span.old and span.old.commit and span.new.commit):
            return
        changes = [change for feature in self._release.features for change in feature.changes]
        names = frozenset(name for each in changes for name in (unqualified(each.name), *field_names(each)))
        files = {symbol.file for change in changes for symbol in (change.old, change.new) if symbol}
        paths = (f":(literal){path}" for path in sorted(files | notes_paths) if not globs.is_outside(path))
        try:
            log = workspace.repository.run(*_LOG, f"{span.old.commit}..{span.new.commit}", "--", *paths)
        except ApidocError:
            workspace.notify(
                "This clone lacks the files of some commits, so no entry is matched to a commit."
            )
            return
        _, *parts = log.split("\0")
        for heading, patch in zip(parts[::2], parts[1::2], strict=False):
            notes, code = {}, ""
            for of_file in patch.split("\ndiff --git "):
                path, hunks = of_file.partition("\n")[0].rpartition(" b/")[2], of_file.partition("\n@@")[2]
                if path in notes_paths:
                    notes[path] = _lines(hunks, "+")
                else:
                    code += f"\n@@{hunks}"
            written, deleted = (_named(_lines(code, mark), names) for mark in "+-")
            around = _named(_HUNK_CONTEXT.findall(code), names)
            commit, _, message = heading.partition("\n")
            yield HeaderCommit(commit, message, written, deleted, around, notes)


def _lines(patch: str, mark: str) -> list[str]:
    return re.findall(f"\n{re.escape(mark)}(.*)", patch)


def _named(lines: Iterable[str], names: frozenset[str]) -> frozenset[str]:
    return names & identifiers_in(" ".join(set(lines)))
