"""Gathers what the rules look at."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from apidoc import limits
from apidoc.bench.results import release_results
from apidoc.checks.engine import is_needed
from apidoc.checks.subject import Subject
from apidoc.coverage.measure import release_coverage
from apidoc.errors import ApidocError
from apidoc.exports.loading import read_exports
from apidoc.model.symbols import Api
from apidoc.notes.document import ReleaseNotes
from apidoc.workspace.apis import find_api
from apidoc.workspace.comparison import Compared
from apidoc.workspace.ranges import Range
from apidoc.workspace.workspace import Workspace

_HEADER_SUFFIXES = (".h", ".hpp", ".cuh", ".h.in")


def notes_subject(
    workspace: Workspace, span: Range, compared: Compared, notes: Sequence[ReleaseNotes]
) -> Subject:
    """Only what the headers and the notes give."""
    private_names = cache(partial(_names_in_other_headers, span, compared))
    return Subject(
        settings=workspace.settings,
        old=compared.old,
        new=compared.new,
        changes=compared.comparison.changes,
        previous=compared.comparison.old,
        floor=span.floor,
        release=span.release,
        version=span.version,
        notes=tuple(notes),
        before_backports=cache(partial(_before_backports, workspace, span)),
        private_header_with=lambda name: private_names().get(name),
    )


def full_subject(
    workspace: Workspace,
    span: Range,
    compared: Compared,
    notes: Sequence[ReleaseNotes],
    *,
    is_built: bool = True,
    is_trusted: bool = True,
) -> Subject:
    """`is_built`: the named libraries are builds of NEW. `is_trusted`: the settings are not a stranger's."""
    needed = partial(is_needed, settings=workspace.settings)
    return replace(
        notes_subject(workspace, span, compared, notes),
        results=release_results(workspace, span, compared.new) if needed("results") else None,
        exports=read_exports(workspace) if is_built and needed("exports") else None,
        coverage=release_coverage(workspace, span, outside_sources=is_trusted)
        if needed("coverage")
        else None,
    )


def _before_backports(workspace: Workspace, span: Range) -> Api | None:
    floor = span.floor
    if floor is None or not floor.micro or (span.version and span.version.release[:2] == floor.release[:2]):
        return None
    line = (release for release in workspace.releases if release.version.release[:2] == floor.release[:2])
    first = next(line, None)
    return find_api(workspace, workspace.revision(first.tag)) if first else None


def _names_in_other_headers(span: Range, compared: Compared) -> dict[str, str]:
    """The words that stand before a parenthesis there, each with a header that has it."""
    sides = [(span.old, compared.old)] if span.old else []
    names: dict[str, str] = {}
    for revision, api in (*sides, (span.new, compared.new)):
        headers = {path for path in revision.tree.paths if path.endswith(_HEADER_SUFFIXES)}
        for path in sorted(headers - set(api.headers)):
            with suppress(ApidocError):  # the name is then reported as unknown
                called = re.findall(rb"\b(\w++)\s*+\(", revision.tree.read(path, limits.HEADER_BYTES))
                names |= dict.fromkeys((name.decode() for name in called), path)
    return names
