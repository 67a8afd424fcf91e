"""Checking what a pull request adds to the findings, so that an old backlog blocks nobody."""

import shlex
from dataclasses import replace as replace_field
from typing import NamedTuple

from msgspec.structs import replace

from apidoc.changes.compare import compare
from apidoc.checks.engine import RULES, Outcome, run_rules, validate
from apidoc.checks.subject import Subject
from apidoc.commands.check import judge, notes_to_check, result_of
from apidoc.config import SETTINGS_FILES, Settings
from apidoc.errors import ApidocError
from apidoc.model.findings import CheckResult, Finding
from apidoc.notes.document import NotesFile, ReleaseNotes
from apidoc.notes.files import open_notes
from apidoc.notes.sections import is_numbered, sections_for
from apidoc.release.ranges import choose_range, range_between
from apidoc.release.release import full_subject
from apidoc.workspace.comparison import Compared, compare_revisions
from apidoc.workspace.ranges import Range
from apidoc.workspace.workspace import Revision, Workspace

_WEAKENED = "settings-weakened"


class Request(NamedTuple):
    base: str
    old: str | None = None
    new: str | None = None
    release: str | None = None
    notes_at: str | None = None


class _Checked(NamedTuple):
    span: Range
    compared: Compared
    subject: Subject
    outcome: Outcome
    before: Subject | None
    """The merge base, where it could be read."""


def check_pull_request(workspace: Workspace, request: Request) -> CheckResult:
    validate(workspace.settings)
    fork = merge_base(workspace, request)
    checked = _check(workspace, request, fork)
    weakened = _weakened(workspace, request, fork, checked)
    outcome = checked.outcome._replace(findings=[*checked.outcome.findings, *weakened])
    result = result_of(workspace.settings, checked.span, checked.compared, outcome)
    if checked.before is None:
        return result
    own = compare(checked.before.new, checked.subject.new, workspace.settings.releases.version_macros)
    return replace(result, changes=own, releases=(replace(result.releases[0], changes=len(own)),))


def merge_base(workspace: Workspace, request: Request) -> Revision:
    repository = workspace.repository
    base, head = repository.commit(request.base), workspace.revision(request.new).commit
    fork = repository.merge_base(base, head) if base and head else None
    if fork is None:
        branch = request.base.removeprefix("origin/")
        fetch_base = (
            "" if base else f" && git fetch origin {shlex.quote(f'{branch}:refs/remotes/origin/{branch}')}"
        )
        lacks = f"the history that it shares with {request.base}" if base else f"the base {request.base!r}"
        raise ApidocError(
            f"This clone lacks {lacks}. Run: {repository.fetch_command}{fetch_base}\n"
            "With actions/checkout, set `fetch-depth: 0` and name the base as origin/BRANCH."
        )
    return workspace.revision(fork)


def _check(workspace: Workspace, request: Request, fork: Revision) -> _Checked:
    span = choose_range(workspace, request.old, request.new, request.release, fork.commit)
    compared = compare_revisions(workspace, span.old, span.new)
    subject = full_subject(
        workspace, span, compared, notes_to_check(workspace, span, request.notes_at), is_trusted=False
    )
    try:
        before = _at_merge_base(workspace, span, fork, subject)
    except ApidocError as error:
        workspace.notify(f"The merge base cannot be checked, so all findings are shown. {error}")
        return _Checked(span, compared, subject, judge(subject), None)
    outcome = judge(replace_field(subject, merge_base=before))
    if not any(map(_has_new_section, subject.notes, before.notes)):
        backlog = set(map(_identity, judge(before).findings))
        outcome = outcome._replace(findings=[f for f in outcome.findings if _identity(f) not in backlog])
    return _Checked(span, compared, subject, outcome, before)


def _at_merge_base(workspace: Workspace, span: Range, fork: Revision, head: Subject) -> Subject:
    earlier = range_between(workspace, span.old, fork)
    files = [
        open_notes(workspace, n.file.settings, fork) or NotesFile(n.file.settings, "") for n in head.notes
    ]
    notes = [sections_for(file, earlier, is_numbered(files, earlier)) for file in files]
    return full_subject(
        workspace, earlier, compare_revisions(workspace, span.old, fork), notes, is_trusted=False
    )


def _has_new_section(now: ReleaseNotes, before: ReleaseNotes) -> bool:
    version = now.own.version if now.own else None
    return version is not None and all(section.version != version for section in before.file.outline.sections)


def _identity(finding: Finding) -> tuple[object, ...]:
    """Lines and headers move, and the wording for a missing entry depends on whether its section exists."""
    wording = None if finding.rule == "missing-from-notes" else finding.message
    notes_file = finding.file if RULES[finding.rule].needs == "notes" else None
    return finding.rule, finding.symbol, finding.kind, finding.change, notes_file, wording


def _weakened(workspace: Workspace, request: Request, fork: Revision, checked: _Checked) -> list[Finding]:
    try:
        settings = _settings_at(workspace, fork)
        validate(settings)
    except ApidocError as error:
        workspace.notify(f"The settings of the base are broken, and so were not applied. {error}")
        return []
    if settings == workspace.settings or settings.rules.get(_WEAKENED) == "off":
        return []
    try:
        strict = _check(workspace.with_settings(settings), request, fork)
    except ApidocError as error:  # never an error: a pull request may move the headers or the notes
        message = f"The settings changed, and what that silences is unknown. With those of the base: {error}"
        return [Finding(rule=_WEAKENED, release=checked.span.release, message=message)]
    shown = {
        (_identity(f), severity) for f in checked.outcome.findings for severity in (f.severity, "warning")
    }
    silenced = tuple(f for f in strict.outcome.findings if (_identity(f), f.severity) not in shown)
    return run_rules(replace_field(strict.subject, silenced=silenced), [RULES[_WEAKENED]]).findings


def _settings_at(workspace: Workspace, revision: Revision) -> Settings:
    if workspace.config is None:
        return workspace.settings_in(revision.tree, SETTINGS_FILES)
    place = (workspace.folder / workspace.config).resolve()
    if not place.is_relative_to(workspace.root):
        return workspace.settings  # beyond the pull request's reach
    return workspace.settings_in(revision.tree, (place.relative_to(workspace.root).as_posix(),))
