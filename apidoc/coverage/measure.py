"""Measures coverage at a revision, and what was gained and lost since another.

Extractors gather the facts of each revision. Both revisions share one mapping from names to rows, and each
gets a matrix of cells and a list of public functions with their evidence. The two are then compared.
"""

import dataclasses
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from apidoc.changes.names import prefixes
from apidoc.config import Settings
from apidoc.coverage.detection import detect_tests
from apidoc.coverage.evidence import find_evidence
from apidoc.coverage.facts import Gathered, gather, gather_sources
from apidoc.coverage.functions import EvidenceSources, cover_functions
from apidoc.coverage.matrix import Matrix
from apidoc.coverage.model import Coverage
from apidoc.coverage.operators import Operators
from apidoc.coverage.reference import cover_reference
from apidoc.coverage.since import MeasuredRevision, compare, support_by_function
from apidoc.coverage.totals import resolution, with_totals
from apidoc.errors import ApidocError
from apidoc.exports.loading import read_exports
from apidoc.model.notices import Detected
from apidoc.model.symbols import Api, Diagnostic
from apidoc.workspace.apis import diagnostics_of, find_api, read_api
from apidoc.workspace.comparison import Compared
from apidoc.workspace.internal import for_users
from apidoc.workspace.ranges import Range
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace

_EvidenceFinder = Callable[[Revision], tuple[EvidenceSources, list[Diagnostic]]]


def measure_coverage(
    workspace: Workspace, ref: str | None, since: str | None = None, *, outside_sources: bool = True
) -> Coverage:
    new, old = workspace.revision(ref), None if since is None else workspace.revision(since)
    sources = gather_sources(workspace, outside_sources=outside_sources, required=outside_sources)
    exports, apis = read_exports(workspace), _apis(workspace, old, new)
    tests = workspace.settings.coverage.tests or _detected_tests(workspace, new, apis[new])

    def evidence_in(revision: Revision) -> tuple[EvidenceSources, list[Diagnostic]]:
        exported = exports if revision is new else None
        return find_evidence(workspace, revision, apis[revision], tests, exported)

    coverage = _measure(workspace, old, new, apis, sources, evidence_in)
    if not (coverage.functions or coverage.cells or coverage.reference):
        causes = "".join(f" {diagnostic.message}" for diagnostic in coverage.diagnostics[:3])
        raise ApidocError(
            f"There is nothing to measure at {new.label}: no public function and no operator.{causes} "
            "Name the headers with --header GLOB, or say in [[coverage.facts]] how kernels are registered."
        )
    return replace(coverage, searched=_searched(workspace.settings, tests))


def _searched(settings: Settings, tests: Sequence[str]) -> dict[str, tuple[str, ...]]:
    places = {"tests": list(tests), "benchmarks": list(settings.coverage.benchmarks)}
    for facts in settings.coverage.facts:
        source = f"{facts.source}:" if facts.source else ""
        places.setdefault(facts.role, []).extend(source + glob for glob in facts.paths)
    return {kind: tuple(dict.fromkeys(globs)) for kind, globs in places.items() if globs}


def release_coverage(
    workspace: Workspace, span: Range, compared: Compared, *, outside_sources: bool = True
) -> Coverage:
    """Measure what notes and rules need: both sides' matrix, and the tests of new functions.

    It is empty for a first release, which is all backlog. Without
    `outside_sources`, only `--source` can name a source.
    """
    if span.old is None:
        return Coverage(span.new.label)
    sources = gather_sources(workspace, outside_sources=outside_sources, required=False)
    apis = {
        side: for_users(api) if _has_functions(workspace.settings) else Api()
        for side, api in ((span.old, compared.old), (span.new, compared.new))
    }
    added = {change.name for change in compared.comparison.changes if change.change == "added"}
    before, after = ({function.name for function in apis[side].functions} for side in (span.old, span.new))

    def evidence_in(revision: Revision) -> tuple[EvidenceSources, list[Diagnostic]]:
        if revision is not span.new or after <= before:
            return EvidenceSources(reads_comments=False), []
        tests = workspace.settings.coverage.tests
        found, diagnostics = find_evidence(workspace, revision, apis[revision], tests, None, only=added)
        return dataclasses.replace(found, reads_comments=False), diagnostics

    return _measure(workspace, span.old, span.new, apis, sources, evidence_in)


def _detected_tests(workspace: Workspace, revision: Revision, api: Api) -> tuple[str, ...]:
    if not _has_functions(workspace.settings):
        return ()
    if tests := detect_tests(revision.tree, {function.name for function in api.functions}):
        where = ", ".join(tests)
        text = f"No tests are configured; using {where}. Name others with --tests GLOB."
        workspace.notify(Detected(text, f"tests in {where}"))
    return tests


def _has_functions(settings: Settings) -> bool:
    """Tell whether to measure functions. Settings that describe kernels and name no header mean no."""
    return bool(settings.headers.paths) or all(facts.role == "declared" for facts in settings.coverage.facts)


def _apis(workspace: Workspace, old: Revision | None, new: Revision) -> dict[Revision, Api]:
    revisions = [new] if old is None else [old, new]
    if not _has_functions(workspace.settings):
        return dict.fromkeys(revisions, Api())
    read = read_api if workspace.settings.headers.paths else find_api
    return {revision: for_users(read(workspace, revision, revisions) or Api()) for revision in revisions}


def _measure(
    workspace: Workspace,
    old: Revision | None,
    new: Revision,
    apis: dict[Revision, Api],
    sources: Gathered,
    evidence_in: _EvidenceFinder,
) -> Coverage:
    settings = workspace.settings
    facts = {revision: gather(workspace, revision) for revision in apis}
    operators = Operators(
        settings.coverage,
        present=facts[new].extracted + sources.extracted,
        earlier=facts[old].extracted if old else (),
        functions=[function for api in apis.values() for function in api.functions],
        prefixes=prefixes(apis[new], settings.headers.prefixes),
    )

    def side(revision: Revision, operators: Operators) -> MeasuredRevision:
        gathered = Gathered(facts[revision].extracted + sources.extracted, facts[revision].diagnostics)
        matrix = Matrix(gathered.extracted, settings.coverage, operators)
        return _side(revision, apis[revision], gathered, matrix, evidence_in)

    now, before = side(new, operators), side(old, operators.as_they_were()) if old else None
    said = {(found.file, found.message) for found in now.coverage.diagnostics}
    earlier = before.coverage.diagnostics if before else ()
    only_before = (found for found in earlier if (found.file, found.message) not in said)
    diagnostics = (*sources.diagnostics, *now.coverage.diagnostics, *only_before)
    since = compare(before, now) if before else None
    support = support_by_function(before, now) if before else ()
    return with_totals(replace(now.coverage, since=since, support=support, diagnostics=diagnostics))


def _side(
    revision: Revision, api: Api, facts: Gathered, matrix: Matrix, find: _EvidenceFinder
) -> MeasuredRevision:
    sources, diagnostics = find(revision)
    diagnostics += facts.diagnostics
    functions = cover_functions(api.symbols, sources, matrix)
    coverage = Coverage(
        revision.label,
        functions,
        tuple(matrix.cells.values()),
        matrix.backends,
        matrix.dtypes,
        cover_reference(facts.extracted, functions, matrix, api_is_whole=not api.unreadable),
        resolution=tuple(resolution(facts.extracted)),
        diagnostics=(*diagnostics_of(api, revision), *diagnostics),
    )
    unread = (found.file for found in diagnostics if found.level == "unreadable" and found.file)
    unreadable = {revision.tree.content_id(path): path for path in unread}
    return MeasuredRevision(coverage, matrix, unreadable | {part.text: part.file for part in api.unreadable})
