"""Reads a release's folder: the harness's files, the record of their run, and the baseline."""

import posixpath
import re
from dataclasses import dataclass
from functools import cached_property

import msgspec

from apidoc import limits
from apidoc.bench.model import Accelerator, Side
from apidoc.config.bench import BenchSettings
from apidoc.errors import ApidocError
from apidoc.model.symbols import Diagnostic
from apidoc.sources.tree import FolderTree, Tree

BASELINE = "baseline"
RECORD = "run.json"
_SCHEMA = 1
_RESULT_SUFFIXES = (".json", ".xml", ".csv", ".tsv", ".xlsx", ".xls", ".ods", ".gz", ".zip")
# Hidden files, a spreadsheet's lock files, and what people and apidoc write about the results.
NOT_RESULTS = re.compile(r"(^|/)(\.|~\$|readme|__macosx/)|\.(md|rst|html|svg|png|jpe?g|pdf)$", re.I)


class Measured(msgspec.Struct, frozen=True):
    """A revision that `bench run` built."""

    label: str
    commit: str | None = None
    """For the work tree, the commit that it was based on."""
    work_tree: bool = False


class RunRecord(msgspec.Struct, frozen=True, kw_only=True):
    """The content of run.json, which says what `bench run` measured, and on what."""

    schema: int = _SCHEMA
    new: Measured | None = None
    old: Measured | None = None
    rounds: int | None = None
    hardware: str | None = None
    system: str | None = None
    compiler: str | None = None
    accelerators: tuple[Accelerator, ...] | None = None


@dataclass(frozen=True)
class ResultFolder:
    """The result files of one side, in a git tree or on disk."""

    tree: Tree
    inside: str
    """Its path in the tree; empty for the tree's root."""
    shown: str
    """Its path in messages and reports."""

    @cached_property
    def files(self) -> list[str]:
        start = f"{self.inside}/" if self.inside else ""
        paths = {path for path in self.tree.paths if path.startswith(start)}
        return sorted(path.removeprefix(start) for path in paths | self._broken_links(paths))

    def _broken_links(self, paths: set[str]) -> set[str]:
        """Return the links that lead out of the tree or nowhere, so that reading refuses them by name."""
        if not isinstance(self.tree, FolderTree):
            return set()
        folder = self.tree.place(self.inside)
        entries = (entry for entry in folder.rglob("*") if entry.is_symlink())
        links = {posixpath.join(self.inside, entry.relative_to(folder).as_posix()) for entry in entries}
        return {link for link in links - paths if not any(path.startswith(f"{link}/") for path in paths)}

    @cached_property
    def result_files(self) -> list[str]:
        own = (path for path in self.files if not path.startswith(f"{BASELINE}/"))
        return [path for path in own if not NOT_RESULTS.search(path) and (path != RECORD or not self.record)]

    @cached_property
    def record(self) -> RunRecord | None:
        """The run's record, or None where run.json is absent or is a harness's own output."""
        if RECORD not in self.files:
            return None
        content = self._read(RECORD).removeprefix(b"\xef\xbb\xbf")
        try:
            schema = msgspec.json.decode(content, type=dict[str, msgspec.Raw]).get("schema")
        except (ValueError, msgspec.DecodeError, RecursionError):
            return None
        if schema is None:
            return None
        if bytes(schema) != b"%d" % _SCHEMA:
            raise ApidocError(f"{self.shown}/{RECORD} is not of schema {_SCHEMA}. Upgrade apidoc to read it.")
        try:
            return msgspec.json.decode(content, type=RunRecord)
        except (ValueError, msgspec.DecodeError) as error:
            raise ApidocError(f"{self.shown}/{RECORD}: {error}. Restore it, or take it out.") from error

    def subfolder(self, name: str) -> "ResultFolder":
        return ResultFolder(self.tree, posixpath.join(self.inside, name), f"{self.shown}/{name}")

    def read(self, label: str, settings: BenchSettings, record: RunRecord | None = None) -> Side:
        """Read every result file. A damaged one is an error, or its cases would pass for unmeasured."""
        from apidoc.bench.readers import UnknownFormat, read_run

        runs, passed_over = [], []
        for path in self.result_files:
            file = f"{self.shown}/{path}"
            try:
                runs.append(read_run(self._read(path), file, settings))
            except UnknownFormat as error:
                if path.lower().endswith(_RESULT_SUFFIXES):
                    raise
                passed_over.append(Diagnostic("note", f"Left out: {str(error).splitlines()[0]}"))
        if not runs:
            reasons = "".join(f"\n{note.message}" for note in passed_over)
            raise ApidocError(f"{self.shown} holds no result files. Put the harness's output there.{reasons}")
        record = record or self.record or RunRecord()
        return Side(
            label, tuple(runs), record.hardware, record.compiler, tuple(passed_over), record.accelerators
        )

    def _read(self, path: str) -> bytes:
        return self.tree.read(posixpath.join(self.inside, path), limits.RESULT_BYTES)
