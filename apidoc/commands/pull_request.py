"""Reports only the findings that a pull request adds, so that old ones block nobody.

The rules run at the head, those that fire run again at the merge base, and the findings of both are dropped.
If the settings changed, the check runs again under the base's settings, to show what the change silences.
"""

import re
from dataclasses import replace as replace_field

from msgspec.structs import replace

from apidoc.audit.pull_request import numbers_the_release, own_changes, own_items, since_merge_base
from apidoc.checks.engine import RULES, Outcome, is_needed, run_rules, validate
from apidoc.children.meanwhile import meanwhile
from apidoc.commands.check import judge, require_notes_to_check, result_of
from apidoc.commands.moves import MovedNotes, follow_moves
from apidoc.commands.request import Request, merge_base
from apidoc.config import Settings
from apidoc.errors import ApidocError
from apidoc.model.findings import CheckResult, Finding
from apidoc.notes.document import NotesFile, ReleaseNotes
from apidoc.notes.files import notes_settings, open_notes
from apidoc.notes.read_only import LooseText
from apidoc.notes.sections import is_numbered, sections_for
from apidoc.notes.sources import from_one_file, is_open_to_a_pull_request
from apidoc.release.library import Library
from apidoc.release.ranges import range_between
from apidoc.release.release import Release
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace

_WEAKENED = "settings-weakened"
_ON_FALSE_LINES = ("wrong-in-notes", "unknown-in-notes")


def check_pull_request(library: Library, request: Request) -> CheckResult:
    release, outcome = judge_pull_request(library, request)
    weakened = _weakened(release, request, outcome)
    result = result_of(release, outcome._replace(findings=[*outcome.findings, *weakened]))
    if release.merge_base is None:
        return result
    own = since_merge_base(release, release.merge_base)
    return replace(result, changes=own, releases=(replace(result.releases[0], changes=len(own)),))


def _forks(workspace: Workspace, request: Request) -> list[Revision]:
    """Return the merge base, and the other parents of a merge that is being committed."""
    return [merge_base(workspace, request), *map(workspace.revision, workspace.revision(request.new).merged)]


def judge_pull_request(
    library: Library, request: Request, moved: MovedNotes | None = None
) -> tuple[Release, Outcome]:
    """Return the release with its merge base, if that can be read, and the findings that are new since."""
    validate(library.workspace.settings)
    (release, outcome), *others = (
        _judge_since(library, request, f, moved or {}) for f in _forks(library.workspace, request)
    )
    # A merge answers only for what is new against each of its parents.
    for _, other in others:
        also_new = set(map(_identity, other.findings))
        outcome = outcome._replace(findings=[f for f in outcome.findings if _identity(f) in also_new])
    return release, outcome


def _judge_since(
    library: Library, request: Request, fork: Revision, moved: MovedNotes
) -> tuple[Release, Outcome]:
    workspace = library.workspace
    span = library.range(request.old, request.new, request.release, fork.commit)
    notes_at = workspace.revision(request.notes_at) if request.notes_at else None
    release = library.release_over(span, is_trusted=False).copy_with(notes_at=notes_at)
    _ = release.comparison  # its errors are not the merge base's
    release = release.copy_with(given_notes=_notes_to_check(release, fork))
    if not (workspace.settings.coverage.is_configured and is_needed("coverage", workspace.settings)):
        return _new_since(library, release, fork, moved)
    workspace.revisions.close()  # so that each process starts its own git
    with meanwhile(lambda: release.coverage) as coverage:
        return _new_since(library, release.copy_with(given_coverage=coverage), fork, moved)


def _notes_to_check(release: Release, fork: Revision) -> tuple[ReleaseNotes, ...]:
    workspace = release.workspace
    if (
        not (release.notes or workspace.settings.notes)
        and notes_settings(workspace, fork)
        and is_needed("notes", workspace.settings)
    ):
        release.require_notes()  # deleting the notes is no way past their check
    require_notes_to_check(release)
    if not all(map(is_open_to_a_pull_request, release.notes)):
        workspace.notify("Notes that are written at the release are not checked in a pull request.")
    return tuple(filter(is_open_to_a_pull_request, release.notes))


def _new_since(
    library: Library, release: Release, fork: Revision, moved: MovedNotes
) -> tuple[Release, Outcome]:
    def with_all_findings(error: ApidocError) -> tuple[Release, Outcome]:
        library.workspace.notify(f"The merge base cannot be checked, so all findings are shown. {error}")
        return release, judge(release)

    try:
        before = _at_merge_base(library, fork, release, moved)
    except ApidocError as error:
        return with_all_findings(error)
    pull_request = release.copy_with(merge_base=before)
    outcome = judge(pull_request)
    if numbers_the_release(pull_request):
        return pull_request, outcome
    fired = {finding.rule for finding in outcome.findings}
    try:
        known = run_rules(before, (rule for rule in RULES.values() if rule.id in fired)).findings
    except ApidocError as error:
        return with_all_findings(error)
    new_paths = {old.path: path for path, old in moved.items()}
    own = {(change.name, change.change) for change in own_changes(pull_request)}
    older = (f for f in known if f.rule != "missing-from-notes" or (f.symbol, f.change) not in own)
    backlog = {_identity(replace(f, file=new_paths.get(f.file or "", f.file))) for f in older}
    # A false line is the pull request's own even if an older line says the same.
    lines = {(item.path, item.line) for notes in pull_request.notes for item in own_items(notes, before)}
    findings = [
        f
        for f in outcome.findings
        if _identity(f) not in backlog or (f.rule in _ON_FALSE_LINES and (f.file, f.line) in lines)
    ]
    findings = [f for f in findings if not _is_an_inherited_name(f, pull_request, before)]
    return pull_request, outcome._replace(findings=findings)


def _is_an_inherited_name(finding: Finding, head: Release, base: Release) -> bool:
    """Say whether a false name was as false, and as often written, at the merge base."""
    name = finding.symbol
    if finding.rule != "unknown-in-notes" or not name or base.vocabulary.has(name):
        return False
    word = re.compile(rf"\b{re.escape(name)}\b")
    now, before = (sum(len(word.findall(notes.file.text)) for notes in each.notes) for each in (head, base))
    return 0 < now <= before


def _at_merge_base(library: Library, fork: Revision, head: Release, moved: MovedNotes) -> Release:
    workspace = library.workspace
    span = range_between(workspace, head.span.old, fork)

    def at_fork(file: NotesFile) -> NotesFile:
        settings = moved.get(file.path, file.settings)
        if not file.is_a_file or isinstance(file, LooseText):
            return NotesFile(settings, "")
        if file.is_read_only:
            return from_one_file(workspace, settings, span, fork)
        return open_notes(workspace, settings, fork) or NotesFile(settings, "")

    files = [at_fork(notes.file) for notes in head.notes]
    notes = tuple(sections_for(file, span, is_numbered(files, span)) for file in files)
    before = library.release_over(span, is_trusted=False).copy_with(given_notes=notes)
    _ = before.comparison
    return before


def _identity(finding: Finding) -> tuple[object, ...]:
    """Return what identifies a finding across revisions.

    Lines and headers are left out, as they move. So is the message for a missing entry, which depends on
    whether its section exists.
    """
    wording = None if finding.rule == "missing-from-notes" else finding.message
    notes_file = finding.file if RULES[finding.rule].needs == "notes" else None
    return finding.rule, finding.symbol, finding.kind, finding.change, notes_file, wording


def _weakened(release: Release, request: Request, outcome: Outcome) -> list[Finding]:
    """Return what the pull request's settings silence, at the level that the tip of the base sets."""
    workspace = release.workspace
    if not workspace.settings_files:
        return []  # the settings are beyond the pull request's reach
    tip = _under_settings_of(workspace, workspace.revision(request.base))
    if tip is None or tip.settings.rules.get(_WEAKENED) == "off":
        return []
    forks = _forks(workspace, request)
    base, *merged = (_under_settings_of(workspace, fork) or tip for fork in forks)
    own = (workspace.settings, workspace.library_folder)
    if any(own == (other.settings, other.library_folder) for other in (tip, base, *merged)):
        return []
    try:
        settings, moved = follow_moves(base, forks[0], release)
        strict, strict_outcome = judge_pull_request(Library(base.with_settings(settings)), request, moved)
    except ApidocError as error:
        if base.settings == tip.settings == workspace.overrides.applied_to(Settings()):
            return []  # the base has no settings, and could not be checked without any
        unknown = Finding(message=str(error))
        strict, silenced = release, [unknown]
    else:
        shown = {(_identity(f), severity) for f in outcome.findings for severity in (f.severity, "warning")}
        silenced = [f for f in strict_outcome.findings if (_identity(f), f.severity) not in shown]
    return run_rules(Release(tip, strict.span, silenced=tuple(silenced)), [RULES[_WEAKENED]]).findings


def _under_settings_of(workspace: Workspace, revision: Revision) -> Workspace | None:
    """Return the workspace as that revision sets it up, or None if its settings are broken."""
    try:
        settings = workspace.settings_in(revision.tree)
        validate(settings)
    except ApidocError as error:
        workspace.notify(f"The settings of the base are broken, and so were not applied. {error}")
        return None
    # Advice that follows from the base's settings, such as to run `init`, is out of date.
    return replace_field(
        workspace.with_settings(settings), settings_tree=revision.tree, notify=lambda message: None
    )
