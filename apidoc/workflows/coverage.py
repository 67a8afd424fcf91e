"""Coverage at a revision, and what was gained and lost since another."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from apidoc.changes.names import prefixes
from apidoc.config import Settings
from apidoc.coverage.functions import cover_functions
from apidoc.coverage.matrix import Matrix
from apidoc.coverage.model import Coverage
from apidoc.coverage.operators import Operators
from apidoc.coverage.reference import cover_reference
from apidoc.coverage.since import Side, compare
from apidoc.coverage.totals import resolution, with_totals
from apidoc.errors import ApidocError
from apidoc.model import Api
from apidoc.workflows.apis import diagnostics_of, find_api, read_api
from apidoc.workflows.coverage_facts import Gathered, gather, gather_sources
from apidoc.workflows.coverage_functions import find_witnesses
from apidoc.workflows.detect import detect_tests
from apidoc.workflows.exports import read_exports
from apidoc.workflows.ranges import Range
from apidoc.workflows.workspace import Revision, Workspace


def is_configured(settings: Settings) -> bool:
    coverage = settings.coverage
    return bool(coverage.tests or coverage.benchmarks or coverage.facts)


def measure_coverage(
    workspace: Workspace, ref: str | None, since: str | None = None, *, outside_sources: bool = True
) -> Coverage:
    new, old = workspace.revision(ref), None if since is None else workspace.revision(since)
    sources = gather_sources(workspace, outside_sources=outside_sources, required=outside_sources)
    tests = workspace.settings.coverage.tests or _detected_tests(workspace, new)
    exports = read_exports(workspace)
    coverage = _measure(workspace, old, new, sources, tests, exports.names if exports else None)
    if not (coverage.functions or coverage.cells or coverage.reference):
        causes = "".join(f" {diagnostic.message}" for diagnostic in coverage.diagnostics[:3])
        raise ApidocError(
            f"There is nothing to measure at {new.label}: no public function and no operator.{causes} "
            "Name the headers with --header GLOB, or say in [[coverage.facts]] how kernels are registered."
        )
    return coverage


def release_coverage(workspace: Workspace, span: Range, *, outside_sources: bool = True) -> Coverage | None:
    """None where coverage is not configured. Without `outside_sources`, only `--source` can name a source."""
    if not is_configured(workspace.settings):
        return None
    sources = gather_sources(workspace, outside_sources=outside_sources, required=False)
    return _measure(workspace, span.old, span.new, sources, workspace.settings.coverage.tests, exports=None)


def _detected_tests(workspace: Workspace, revision: Revision) -> tuple[str, ...]:
    if not _has_functions(workspace.settings):
        return ()
    if tests := detect_tests(revision.tree):
        workspace.notify(f"No tests are configured; using {', '.join(tests)}. Name others with --tests GLOB.")
    return tests


def _has_functions(settings: Settings) -> bool:
    """Settings that describe kernels and name no header are those of a library that has none."""
    return bool(settings.headers.paths) or all(facts.role == "declared" for facts in settings.coverage.facts)


def _measure(
    workspace: Workspace,
    old: Revision | None,
    new: Revision,
    sources: Gathered,
    tests: Sequence[str],
    exports: Mapping[str, str] | None,
) -> Coverage:
    settings = workspace.settings
    revisions = [new] if old is None else [old, new]
    apis = {revision: _api(workspace, revision, revisions) for revision in revisions}
    facts = {revision: gather(workspace, revision) for revision in revisions}
    operators = Operators(
        settings.coverage,
        present=facts[new].findings + sources.findings,
        earlier=facts[old].findings if old else (),
        functions=[function for api in apis.values() for function in api.functions],
        prefixes=prefixes(apis[new], settings.headers.prefixes),
    )

    def side(revision: Revision, operators: Operators, exports: Mapping[str, str] | None) -> Side:
        api, findings = apis[revision], facts[revision].findings + sources.findings
        matrix = Matrix(findings, settings.coverage, operators)
        witnesses, diagnostics = find_witnesses(workspace, revision, api, tests, exports)
        diagnostics += facts[revision].diagnostics
        functions = cover_functions(api.functions, witnesses, matrix)
        coverage = Coverage(
            revision.label,
            functions,
            tuple(matrix.cells.values()),
            matrix.backends,
            matrix.dtypes,
            cover_reference(findings, functions, matrix, api_is_whole=not api.unreadable),
            resolution=tuple(resolution(findings)),
            diagnostics=(*diagnostics_of(api, revision), *diagnostics),
        )
        unread = (found.file for found in diagnostics if found.level == "unreadable" and found.file)
        unreadable = {revision.tree.content_id(path): path for path in unread}
        return Side(coverage, matrix, unreadable | {part.text: part.file for part in api.unreadable})

    now = side(new, operators, exports)
    before = side(old, operators.as_they_were(), exports=None) if old else None
    said = {(found.file, found.message) for found in now.coverage.diagnostics}
    only_before = (
        d for d in (before.coverage.diagnostics if before else ()) if (d.file, d.message) not in said
    )
    diagnostics = (*sources.diagnostics, *now.coverage.diagnostics, *only_before)
    since = compare(before, now) if before else None
    return with_totals(replace(now.coverage, since=since, diagnostics=diagnostics))


def _api(workspace: Workspace, revision: Revision, peers: Sequence[Revision]) -> Api:
    if workspace.settings.headers.paths:
        return read_api(workspace, revision, peers)
    return (find_api(workspace, revision, peers) if _has_functions(workspace.settings) else None) or Api()
