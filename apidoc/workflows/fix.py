"""Completing the notes files of the work tree: `check --fix` and `notes --write`."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from apidoc.checks.engine import RULES, run_rules
from apidoc.checks.subject import Subject
from apidoc.config import Language, NotesSettings
from apidoc.errors import ApidocError
from apidoc.files import write_atomically
from apidoc.model import Edit, Finding
from apidoc.notes.document import NotesFile
from apidoc.notes.editing import inserted, with_release_named, with_section
from apidoc.notes.headings import release_style, styles_below
from apidoc.notes.placement import Placement
from apidoc.report.wording import Words
from apidoc.sources import globs
from apidoc.workflows.apis import Compared, compare_revisions
from apidoc.workflows.notes_files import notes_settings, open_notes
from apidoc.workflows.pull_request import Request, check_pull_request, merge_base
from apidoc.workflows.ranges import Range, choose_range
from apidoc.workflows.sections import release_notes, sections_for
from apidoc.workflows.workspace import Workspace

if TYPE_CHECKING:
    from apidoc.bench.model import ReleaseResults
    from apidoc.report.bench import Links


def fix_release(
    workspace: Workspace,
    old: str | None,
    new: str | None,
    release: str | None,
    base: str | None,
    dry_run: bool,
) -> list[Edit]:
    """Add the missing entries; with a base, only those that the pull request answers for."""
    only = fork = None
    if base is not None:
        request = Request(base, old, new, release)
        only, fork = check_pull_request(workspace, request).findings, merge_base(workspace, request).commit
    span = choose_range(workspace, old, new, release, fork)
    _require_work_tree(workspace, span)
    compared = compare_revisions(workspace, span.old, span.new)
    files = [notes.file for notes in release_notes(workspace, span, workspace.current, required=True)]
    return _save(
        workspace, [(file, _completed(workspace, span, compared, file, only)) for file in files], dry_run
    )


def write_notes(
    workspace: Workspace,
    span: Range,
    language: Language | None,
    *,
    names_release: bool,
    commits: bool,
    dry_run: bool,
) -> list[Edit]:
    """Insert the release's section, or complete the one that is there."""
    _require_work_tree(workspace, span)
    compared = compare_revisions(workspace, span.old, span.new)
    configured = notes_settings(workspace, workspace.current) or (NotesSettings(path="CHANGELOG.md"),)
    files = [open_notes(workspace, notes, workspace.current) or NotesFile(notes, "") for notes in configured]
    chosen = [
        f for f in files if language in (None, f.language) or not (f.settings.language or f.text.strip())
    ]
    if not chosen:
        raise ApidocError(f"No notes file is in the language {language}. Name one with --notes FILE.")
    edited = []
    for file in chosen:
        if language and file.language != language:
            file.language = language  # an empty file has none of its own
        own, after = sections_for(file, span).own, file
        if own and own.version is None and span.version and names_release:
            after = with_release_named(file, own, span.version, span.date)
        elif own is None:
            after = _with_new_section(workspace, span, file, commits, dry_run)
        edited.append((file, _completed(workspace, span, compared, after)))
    return _save(workspace, edited, dry_run)


def _with_new_section(
    workspace: Workspace, span: Range, file: NotesFile, commits: bool, dry_run: bool
) -> NotesFile:
    from apidoc.report.bench import Links
    from apidoc.report.notes import render_notes
    from apidoc.workflows.bench_files import write_with_results
    from apidoc.workflows.notes import notes_view, own_templates

    def links(results: "ReleaseResults") -> "Links":
        return (
            Links()
            if dry_run
            else write_with_results(workspace, results, file.language, _place(workspace, file))
        )

    style, words = release_style(file), Words(file.markup, file.language)
    if style.level and file.markup != "text":
        view = notes_view(workspace, span, file.language, links, commits)
        styles = [style, *styles_below(file, style)]
        text = render_notes(
            view, file.markup, file.language, own_templates(workspace), title=False, styles=styles
        )
        body = text.rstrip("\n").split("\n")
    else:
        # Such a section has no room for headings and tables. Its entries are added as missing ones.
        view = notes_view(workspace, span, file.language, commits=commits)
        indent = "  " if style.form == "bullet" else ""
        listed = [f"{indent}- {words.text(note.text)}" for note in (*view.fixes, *view.other_commits)]
        body = [indent + words.text(view.summary), *([""] if listed else []), *listed]
    return with_section(file, span.version, span.date, words.say("unreleased"), body)


def _completed(
    workspace: Workspace,
    span: Range,
    compared: Compared,
    file: NotesFile,
    only: Collection[Finding] | None = None,
) -> NotesFile:
    notes, comparison = sections_for(file, span), compared.comparison
    subject = Subject(
        workspace.settings,
        compared.old,
        compared.new,
        comparison.changes,
        comparison.old,
        span.floor,
        span.release,
        span.version,
        (notes,),
    )
    missing = {
        (f.symbol, f.kind, f.change) for f in run_rules(subject, [RULES["missing-from-notes"]]).findings
    }
    if only is not None:
        missing &= {
            (f.symbol, f.kind, f.change)
            for f in only
            if f.rule == "missing-from-notes" and f.file == file.path
        }
    changes = [
        change for change in comparison.changes if (change.name, change.kind, change.change) in missing
    ]
    if not changes:
        return file
    words = Words(file.markup, file.language)
    if notes.own is None:
        file = with_section(file, span.version, span.date, words.say("unreleased"), [])
    if (section := sections_for(file, span).own) is None:
        raise ApidocError(
            f"{file.path}: could not add a heading in this file's style. Add the section by hand."
        )
    changes.sort(key=lambda change: (change.symbol.file, change.symbol.line))
    return inserted(file, Placement(file, section, subject.vocabulary, words).insertions(changes))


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


def _save(workspace: Workspace, edited: Sequence[tuple[NotesFile, NotesFile]], dry_run: bool) -> list[Edit]:
    changed = [(before, after) for before, after in edited if after.text != before.text]
    for _, after in () if dry_run else changed:
        write_atomically(
            _place(workspace, after), after.text.encode(after.settings.encoding, errors="replace")
        )
    return [Edit(before.path, before.text, after.text) for before, after in changed]
