"""This module completes the notes files of the work tree, for `check --fix` and `notes --write`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace
from packaging.version import Version

from apidoc.checks.engine import RULES, run_rules, validate
from apidoc.commands.pull_request import Request, judge_pull_request
from apidoc.config import Language, NotesSettings
from apidoc.errors import ApidocError
from apidoc.files import write_atomically
from apidoc.model.changes import Change
from apidoc.model.findings import Edit, Finding
from apidoc.notes.document import NotesFile, ReleaseNotes
from apidoc.notes.editing import inserted, with_release_named, with_section
from apidoc.notes.files import notes_settings, open_notes
from apidoc.notes.outline import Section
from apidoc.notes.placement import Placement
from apidoc.notes.sections import is_numbered, sections_for
from apidoc.notes.wording import NotesWords
from apidoc.release.library import Library
from apidoc.release.release import Release
from apidoc.sources import globs
from apidoc.workspace.ranges import Range
from apidoc.workspace.workspace import Workspace


def fix_release(
    library: Library,
    old: str | None,
    new: str | None,
    release: str | None,
    base: str | None,
    dry_run: bool,
) -> list[Edit]:
    """Add the missing entries; with a base, only those that the pull request answers for."""
    workspace = library.workspace
    if base is None:
        chosen, only = library.release(old, new, release), None
    else:
        chosen, outcome = judge_pull_request(library, Request(base, old, new, release))
        only = outcome.findings
    _require_work_tree(workspace, chosen.span)
    validate(workspace.settings)
    chosen = chosen.variant(notes_at=workspace.current, given_notes=None, merge_base=None)
    chosen.require_notes()
    files = [notes.file for notes in chosen.notes]
    return _save(workspace, files, _Completer(chosen, only).completed(files), dry_run)


def write_notes(
    release: Release,
    language: Language | None,
    *,
    names_release: bool,
    commits: bool,
    dry_run: bool,
) -> list[Edit]:
    """Insert the release's section, or complete the one that is there."""
    from apidoc.writing.new_section import with_new_section

    workspace, span = release.workspace, release.span
    _require_work_tree(workspace, span)
    validate(workspace.settings)
    files = _files_to_write(workspace, language)
    numbered = not names_release and is_numbered(files, span)

    def with_own_section(file: NotesFile) -> NotesFile:
        notes = sections_for(file, span, numbered)
        if names_release and span.version and (pending := _pending(notes, span.version)):
            return with_release_named(file, pending, span.version, span.date)
        if notes.own is None:
            place = None if dry_run else _place(workspace, file)
            return with_new_section(release, file, place, commits=commits)
        return file

    return _save(workspace, files, _Completer(release).completed(list(map(with_own_section, files))), dry_run)


def _pending(notes: ReleaseNotes, version: Version) -> Section | None:
    """The section that was kept for this release, perhaps under a lower number."""
    section = notes.own or max(notes.sections, key=lambda section: section.version or version, default=None)
    return section if section and section.is_pending and (section.version or version) <= version else None


def _files_to_write(workspace: Workspace, language: Language | None) -> list[NotesFile]:
    files = []
    for settings in notes_settings(workspace, workspace.current) or (NotesSettings(path="CHANGELOG.md"),):
        file = open_notes(workspace, settings, workspace.current) or NotesFile(settings, "")
        if not (settings.language or file.outline.sections):  # it has no language of its own yet
            file = NotesFile(replace(settings, language=language), file.text, file.tag_prefix)
        files.append(file)
    if chosen := [file for file in files if language in (None, file.language)]:
        return chosen
    raise ApidocError(
        f"No notes file is in the language {language}. Name one with --notes, or set `language` in [[notes]]."
    )


@dataclass(frozen=True)
class _Completer:
    """This adds the entries that a release's notes lack, or `only` those for some findings."""

    release: Release
    only: Collection[Finding] | None = None

    def completed(self, files: Sequence[NotesFile]) -> list[NotesFile]:
        numbered = is_numbered(files, self.release.span)
        is_unreleased = not numbered and any(sections_for(file, self.release.span).own for file in files)
        return [self._completed(file, numbered, is_unreleased) for file in files]

    def _completed(self, file: NotesFile, numbered: bool, is_unreleased: bool) -> NotesFile:
        span, words = self.release.span, NotesWords(file.markup, file.language)
        release = self._with_notes(sections_for(file, span, numbered))
        if not (changes := self._missing(release)):
            return file
        if release.notes[0].own is None:
            version, day = (None, None) if is_unreleased else (span.version, span.date)
            file = with_section(file, version, day, words.say("unreleased"), [])
        if section := sections_for(file, span, numbered).own:
            file = inserted(file, Placement(file, section, release.vocabulary, words).insertions(changes))
        if misplaced := self._misplaced(changes, self._with_notes(sections_for(file, span, numbered))):
            raise ApidocError(
                f"{file.path}: found no place for {min(misplaced)} in this file's layout, and changed "
                "nothing. Add it by hand: `apidoc check --format markdown` shows the lines."
            )
        return file

    def _with_notes(self, notes: ReleaseNotes) -> Release:
        return self.release.variant(given_notes=(notes,))

    def _misplaced(self, added: list[Change], edited: Release) -> set[str]:
        """The new entries that the check would not accept."""
        rules = RULES["missing-from-notes"], RULES["wrong-in-notes"]
        faulted = {finding.symbol for finding in run_rules(edited, rules).findings}
        return {change.name for change in added if change.name in faulted}

    def _missing(self, release: Release) -> list[Change]:
        """In the order of the headers."""
        findings = run_rules(release, [RULES["missing-from-notes"]]).findings
        missing = {(f.rule, f.file, f.symbol, f.kind, f.change) for f in findings}
        if self.only is not None:
            missing &= {(f.rule, f.file, f.symbol, f.kind, f.change) for f in self.only}
        wanted = {identity[2:] for identity in missing}
        changes = (
            change for change in release.changes if (change.name, change.kind, change.change) in wanted
        )
        return sorted(changes, key=lambda change: (change.symbol.file, change.symbol.line))


def _require_work_tree(workspace: Workspace, span: Range) -> None:
    if not workspace.current.is_work_tree:
        raise ApidocError(
            "A bare repository has no notes file to edit. Run this in a clone with a work tree."
        )
    if not (span.new.is_work_tree or span.new.release or span.new.commit in (None, workspace.current.commit)):
        raise ApidocError(
            f"The notes of {span.new.label} are in that commit. Check it out, and leave out NEW."
        )


def _place(workspace: Workspace, file: NotesFile) -> Path:
    is_elsewhere = bool(workspace.overrides.notes) and globs.is_outside(file.path)
    return workspace.place(file.path, from_command_line=is_elsewhere)


def _save(
    workspace: Workspace, files: Sequence[NotesFile], edited: Sequence[NotesFile], dry_run: bool
) -> list[Edit]:
    changed = [
        (before, after) for before, after in zip(files, edited, strict=True) if after.text != before.text
    ]
    # Every file is encoded before any is written, so that a refusal leaves them all as they were.
    contents = [(_place(workspace, after), after.encoded()) for _, after in changed]
    for place, content in () if dry_run else contents:
        write_atomically(place, content)
    return [Edit(before.path, before.text, after.text) for before, after in changed]
