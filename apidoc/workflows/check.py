"""Checking one release, or all of them."""

from collections.abc import Iterable, Sequence
from functools import cache

from msgspec.structs import replace

from apidoc.checks.engine import RULES, Outcome, is_needed, run_rules, validate
from apidoc.checks.subject import Subject
from apidoc.config import Settings, Waiver
from apidoc.errors import ApidocError
from apidoc.model import Api, CheckedRelease, CheckResult, Diagnostic, Finding
from apidoc.notes.document import ReleaseNotes
from apidoc.report.wording import Words
from apidoc.workflows.apis import Compared, attempt_api, compare_apis, compare_revisions, find_api, read_apis
from apidoc.workflows.bench import release_results
from apidoc.workflows.coverage import release_coverage
from apidoc.workflows.exports import read_exports
from apidoc.workflows.ranges import Range, all_releases, choose_range, previous_release, range_between
from apidoc.workflows.sections import release_notes
from apidoc.workflows.workspace import Workspace


def check_release(
    workspace: Workspace,
    old: str | None = None,
    new: str | None = None,
    release: str | None = None,
    notes_at: str | None = None,
) -> CheckResult:
    return check_range(workspace, choose_range(workspace, old, new, release), notes_at)


def check_range(
    workspace: Workspace, span: Range, notes_at: str | None = None, *, needs_notes: bool = True
) -> CheckResult:
    validate(workspace.settings)
    compared = compare_revisions(workspace, span.old, span.new)
    notes = notes_to_check(workspace, span, notes_at, needs_notes)
    outcome = judge(subject_of(workspace, span, compared, notes))
    return result_of(workspace.settings, span, compared, outcome)


def notes_to_check(
    workspace: Workspace, span: Range, notes_at: str | None, required: bool = True
) -> list[ReleaseNotes]:
    at = workspace.revision(notes_at) if notes_at else None
    return release_notes(workspace, span, at, required=required and is_needed("notes", workspace.settings))


def subject_of(
    workspace: Workspace,
    span: Range,
    compared: Compared,
    notes: Sequence[ReleaseNotes],
    *,
    is_built: bool = True,
    is_trusted: bool = True,
) -> Subject:
    """`is_built`: the named libraries are builds of NEW. `is_trusted`: the settings are not a stranger's."""
    settings = workspace.settings

    @cache
    def before_backports() -> Api | None:
        floor = span.floor
        if (
            floor is None
            or not floor.micro
            or (span.version and span.version.release[:2] == floor.release[:2])
        ):
            return None
        line = (release for release in workspace.releases if release.version.release[:2] == floor.release[:2])
        first = next(line, None)
        return find_api(workspace, workspace.revision(first.tag)) if first else None

    wants_coverage = is_needed("coverage", settings)
    return Subject(
        settings=settings,
        old=compared.old,
        new=compared.new,
        changes=compared.comparison.changes,
        previous=compared.comparison.old,
        floor=span.floor,
        release=span.release,
        version=span.version,
        notes=tuple(notes),
        results=release_results(workspace, span, compared.new) if is_needed("results", settings) else None,
        exports=read_exports(workspace) if is_built and is_needed("exports", settings) else None,
        coverage=release_coverage(workspace, span, outside_sources=is_trusted) if wants_coverage else None,
        before_backports=before_backports,
    )


def judge(subject: Subject) -> Outcome:
    """Run a release's rules, and give each missing entry the line to paste as its suggestion."""
    outcome = run_rules(subject, (rule for rule in RULES.values() if rule.needs != "silenced"))
    words = {notes.path: Words(notes.file.markup, notes.file.language) for notes in subject.notes}
    changes = {(change.name, change.kind, change.change): change for change in subject.changes}
    for index, finding in enumerate(outcome.findings):
        if finding.rule == "missing-from-notes":
            assert finding.file and finding.symbol and finding.kind and finding.change
            sentence = words[finding.file].sentence(changes[finding.symbol, finding.kind, finding.change])
            outcome.findings[index] = replace(finding, suggestion=f"- {sentence}")
    return outcome


def result_of(settings: Settings, span: Range, compared: Compared, outcome: Outcome) -> CheckResult:
    comparison = compared.comparison
    return CheckResult(
        findings=_in_order(outcome.findings),
        releases=(_tally(comparison.old, span.new.label, len(comparison.changes), outcome.findings),),
        not_run=tuple(sorted(outcome.not_run)),
        changes=comparison.changes,
        diagnostics=(*comparison.diagnostics, *_unused(settings, outcome.used_waivers, outcome.not_run)),
    )


def check_all(workspace: Workspace, notes_at: str | None = None) -> CheckResult:
    validate(workspace.settings)
    revisions = all_releases(workspace)
    peers = revisions[-1:]
    findings: list[Finding] = []
    releases, diagnostics = [], []
    used_waivers: set[Waiver] = set()
    not_run = set(RULES)
    previous: dict[str, Api | ApidocError] = {}
    with workspace.progress("Checking releases", len(revisions)) as advance:
        for new, api in zip(revisions, read_apis(workspace, revisions, peers), strict=True):
            advance()
            span = range_between(workspace, previous_release(workspace, new, new.version), new)
            notes = notes_to_check(workspace, span, notes_at)
            old_api = span.old and (previous.get(span.old.label) or attempt_api(workspace, span.old, peers))
            previous = {new.label: api}
            try:
                for side in (api, old_api):
                    if isinstance(side, ApidocError):
                        raise side
                assert isinstance(api, Api)
                compared = compare_apis(
                    workspace, span.old, old_api if isinstance(old_api, Api) else Api(), new, api
                )
                subject = subject_of(workspace, span, compared, notes, is_built=new is revisions[-1])
            except ApidocError as error:
                releases.append(CheckedRelease(span.old.label if span.old else None, new.label, None))
                diagnostics.append(Diagnostic("unreadable", f"Not checked: {error}", revision=new.label))
                continue
            outcome = judge(subject)
            findings += _in_order(outcome.findings)
            used_waivers |= outcome.used_waivers
            not_run &= outcome.not_run
            releases.append(_tally(subject.previous, new.label, len(subject.changes), outcome.findings))
            diagnostics += compared.comparison.diagnostics if new is revisions[-1] else ()
    diagnostics += _unused(workspace.settings, used_waivers, not_run)
    return CheckResult(tuple(findings), tuple(releases), tuple(sorted(not_run)), (), tuple(diagnostics))


def _in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    rank = list(RULES).index
    return tuple(
        sorted(findings, key=lambda f: (f.severity, rank(f.rule), f.file or "", f.line or 0, f.symbol or ""))
    )


def _tally(old: str | None, new: str, changes: int, findings: Sequence[Finding]) -> CheckedRelease:
    errors = sum(finding.severity == "error" for finding in findings)
    return CheckedRelease(old, new, changes, errors, len(findings) - errors)


def _unused(settings: Settings, used: set[Waiver], not_run: set[str]) -> list[Diagnostic]:
    return [
        Diagnostic(
            "note",
            f"Unused waiver: {waiver.rule} for {', '.join(waiver.symbols)}. "
            "Delete it if `apidoc check --all` has no use for it either.",
        )
        for waiver in settings.waivers
        if waiver not in used and waiver.rule not in not_run
    ]
