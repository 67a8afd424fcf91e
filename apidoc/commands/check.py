"""Checks one release."""

from collections.abc import Container, Iterable, Sequence
from itertools import chain

from msgspec.structs import replace

from apidoc.audit.omissions import omissions
from apidoc.checks.engine import RULES, Outcome, is_needed, run_rules, validate
from apidoc.checks.waivers import is_meant_for
from apidoc.config import Settings, Waiver
from apidoc.model.findings import CheckedRelease, CheckResult, Finding
from apidoc.model.symbols import Diagnostic
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.sections import NAME_THE_NOTES
from apidoc.release.release import Release

_MOST_FAMILIES_IN_A_LINE = 40


def check_release(release: Release, *, needs_notes: bool = True) -> CheckResult:
    validate(release.settings)
    if needs_notes:
        require_notes_to_check(release)
    return result_of(release, judge(release))


def require_notes_to_check(release: Release) -> None:
    headers = release.settings.headers
    if (headers.paths != () or headers.generate) and is_needed("notes", release.settings):
        if release.notes or release.settings.notes:
            release.require_notes()
        else:
            release.workspace.notify(
                f"warning: found no release notes, so only the other rules run. {NAME_THE_NOTES}"
            )


def judge(release: Release) -> Outcome:
    """Run a release's rules, and give each missing entry the line to paste as its suggestion."""
    outcome = run_rules(release, (rule for rule in RULES.values() if rule.needs != "silenced"))
    missing = {(f.symbol, f.kind, f.change) for f in outcome.findings if f.rule == "missing-from-notes"}
    lines = (
        {notes.path: _lines_to_paste(release, notes, missing) for notes in release.notes} if missing else {}
    )
    for index, finding in enumerate(outcome.findings):
        if finding.file in release.read_only_paths:
            outcome.findings[index] = finding = replace(finding, is_read_only=True)
        if finding.rule == "missing-from-notes":
            # It may point into a fragment, or into the file of another release.
            own = lines.get(finding.file or "") or lines[release.notes[0].path]
            outcome.findings[index] = replace(finding, suggestion=own.get((finding.symbol, finding.change)))
    return outcome


def _lines_to_paste(
    release: Release, notes: ReleaseNotes, missing: Container[object]
) -> dict[tuple[str | None, str | None], str]:
    """Word the entries as `--fix` would. The changes of one feature share a line."""
    from apidoc.writing.entries import by_topic, entries_of, in_pieces
    from apidoc.writing.wording import NotesWords

    words = NotesWords(notes.file.markup, notes.file.language, translated=True, abridges=False)
    wanted = (each.change for each in omissions(release, notes) if each.level.needs_entry)
    changes = [change for change in wanted if (change.name, change.kind, change.change) in missing]
    lines: dict[tuple[str | None, str | None], str] = {}
    entries = chain.from_iterable(by_topic(entries_of(release, changes)).values())
    # Each finding holds its line, so thousands of names in one would take their square in space.
    for entry in (piece for whole in entries for piece in in_pieces(whole, _MOST_FAMILIES_IN_A_LINE)):
        line = "- " + words.say(f"sentence_{entry.change.change}", entry=words.describe(entry))
        lines |= {(change.name, change.change): line for change in entry.changes}
    return lines


def result_of(release: Release, outcome: Outcome) -> CheckResult:
    comparison = release.comparison
    unused = [
        waiver for waiver in unused_waivers(release.settings, [outcome]) if is_meant_for(waiver, release)
    ]
    advice = "Delete it if `apidoc check --all` has no use for it either."
    return CheckResult(
        findings=in_order(outcome.findings),
        releases=(tally_of(release, outcome),),
        not_run=tuple(sorted(outcome.not_run)),
        changes=comparison.changes,
        diagnostics=(
            *comparison.diagnostics,
            *(unused_note(waiver, advice) for waiver in unused),
        ),
    )


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    rank = list(RULES).index
    return tuple(
        sorted(findings, key=lambda f: (f.severity, rank(f.rule), f.file or "", f.line or 0, f.symbol or ""))
    )


def tally_of(release: Release, outcome: Outcome) -> CheckedRelease:
    errors = sum(finding.severity == "error" for finding in outcome.findings)
    warnings = len(outcome.findings) - errors
    return CheckedRelease(release.previous, release.span.new.label, len(release.changes), errors, warnings)


def never_run(outcomes: Sequence[Outcome]) -> set[str]:
    return set(RULES).intersection(*(outcome.not_run for outcome in outcomes))


def unused_waivers(settings: Settings, outcomes: Sequence[Outcome]) -> list[Waiver]:
    used = {waiver for outcome in outcomes for waiver in outcome.used_waivers}
    idle = never_run(outcomes) | {"settings-weakened"}
    return [waiver for waiver in settings.waivers if waiver not in used and waiver.rule not in idle]


def unused_note(waiver: Waiver, advice: str) -> Diagnostic:
    return Diagnostic("note", f"Unused waiver: {waiver.rule} for {', '.join(waiver.symbols)}. {advice}")
