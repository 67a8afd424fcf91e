"""Completes the notes files of the work tree, for `check --fix` and `notes --write`."""

import os
from collections.abc import Container, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from packaging.version import Version

from apidoc.audit.target import past_a_finished_section, takes_fragments
from apidoc.bench.report.notes import Links
from apidoc.changes.version_macros import stated_version
from apidoc.commands.gathering import require_no_towncrier, spent_fragments
from apidoc.commands.pull_request import judge_pull_request
from apidoc.commands.request import Request
from apidoc.config import Language, NotesSettings
from apidoc.errors import ApidocError
from apidoc.files import FileEdit, apply_edits
from apidoc.model.findings import Edit, Finding
from apidoc.notes.document import NotesFile, ReleaseNotes, is_named_by
from apidoc.notes.files import notes_settings
from apidoc.notes.fragments import fragment_folder
from apidoc.notes.sections import is_numbered, require_sections, sections_for
from apidoc.release.library import Library
from apidoc.release.release import Release
from apidoc.sources import globs
from apidoc.sources.releases import parse_version
from apidoc.workspace.workspace import Workspace
from apidoc.writing.completion import Completion, has_room_for_headings
from apidoc.writing.corrections import corrected, corrections
from apidoc.writing.edit_reports import hints
from apidoc.writing.edits.headings import Naming
from apidoc.writing.edits.sections import with_release_named
from apidoc.writing.target import for_editing

Revised = tuple[NotesFile, NotesFile]
"""A file before and after an edit. One that is created or deleted is empty on that side."""


def fix_release(
    library: Library,
    old: str | None,
    new: str | None,
    release: str | None,
    base: str | None,
    dry_run: bool,
    asked: Sequence[Finding] | None = None,
) -> list[Edit]:
    """Correct misspellings and add missing entries; with a base, only the pull request's own.

    With `asked`, mend just those findings.
    """
    workspace = library.workspace
    if base is None:
        chosen, only = library.release(old, new, release), None
    else:
        chosen, outcome = judge_pull_request(library, Request(base, old, new, release))
        only = outcome.findings
    only = list(asked) if asked else only
    if has_read_only_notes(chosen.copy_with(given_notes=None) if base else chosen):
        return []
    chosen = for_editing(chosen, names_release=bool(release))
    chosen.require_notes()
    chosen = chosen if release else past_a_finished_section(chosen)
    files = [notes.file for notes in chosen.notes if not notes.file.is_read_only]
    numbered = is_numbered(files, chosen.span)
    is_unreleased = not numbered and any(notes.own for notes in chosen.notes if notes.file in files)
    completion = Completion(
        chosen, Naming(None) if is_unreleased else _naming(chosen, None), numbered, only, bool(asked)
    )
    revised: dict[str, Revised] = {}
    served: set[str] = set()
    respelt = [
        each
        for each in dict.fromkeys(corrections(chosen, only))
        if each.item.path not in chosen.read_only_paths
    ]
    for file in files:
        folder = fragment_folder(workspace.current.tree, file.settings)
        fragments = [each.file for each in folder.read(workspace.current.tree)] if folder and respelt else []
        for each in (file, *file.siblings, *fragments):
            revised.setdefault(each.path, (each, corrected(each, respelt)))
        if folder is None or release or not takes_fragments(chosen, completion.notes_in(file).own):
            require_no_towncrier(file, folder, ())
            revised[file.path] = file, completion.in_series(corrected(file, respelt), Completion.with_entries)
        elif folder.path not in served:  # files may share a folder
            for fragment in completion.new_fragments(file, folder):
                revised[fragment.path] = fragment.file.with_lines([]), fragment.file
                served.add(folder.path)
    library.range.cache_clear()  # the notes help to say which release the work tree is
    edits = _save(chosen, list(revised.values()), [], dry_run)
    for item, word, meant in respelt:
        workspace.notify(f"{item.path}:{item.line}: {word} becomes {meant}.")
    return edits


def has_read_only_notes(release: Release) -> bool:
    return bool(release.notes) and all(notes.file.is_read_only for notes in release.notes)


def write_notes(
    release: Release,
    language: Language | None,
    *,
    names_release: bool,
    commits: bool,
    dry_run: bool,
    own_version: str | None = None,
    planned: list[FileEdit] | None = None,
) -> list[Edit]:
    """Insert the release's section, or complete the one that is there, and move the fragments into it.

    With `planned`, the edits are added to that list, for the caller to apply.
    """
    if has_read_only_notes(release):
        raise ApidocError(
            f"apidoc does not edit {release.notes[0].path}, so nothing was changed. Leave out --write to "
            "print the notes."
        )
    release = for_editing(release, names_release)
    workspace, span, files = release.workspace, release.span, _files_to_write(release, language)
    naming = _naming(release, own_version)
    numbered = not names_release and is_numbered(files, span)
    if names_release and span.version:
        named = [_named(sections_for(file, span), span.version, naming) for file in files]
    else:
        named = list(files)
    completion = Completion(release, naming, numbered or is_numbered(named, span))
    revised: list[Revised] = []
    charts: list[FileEdit] = []
    for before, file in zip(files, named, strict=True):
        folder = fragment_folder(workspace.current.tree, file.settings)
        require_no_towncrier(file, folder, completion.fragments_in(folder))
        if completion.notes_in(file).own:
            file = completion.with_entries(completion.with_fragments(file, folder))
        else:
            links = Links()
            if release.results and has_room_for_headings(file):
                from apidoc.bench.report.files import files_with_results

                place = _place(workspace, file.path)
                links, written = files_with_results(workspace, release.results, file.language, place)
                charts += written
            start = partial(Completion.with_new_section, folder=folder, links=links, commits=commits)
            file = completion.in_series(file, start)
        revised.append((before, file))
    spent = spent_fragments(completion, [after for _, after in revised])
    revised += [(each.file, each.file.with_lines([])) for each in spent]
    return _save(release, revised, charts, dry_run, deleted={each.path for each in spent}, plan=planned)


def _naming(release: Release, own_version: str | None) -> Naming:
    if own_version is not None and (parse_version(own_version) is None or release.version is None):
        raise ApidocError(
            f"--own-version {own_version}: give the library's own number, such as 3.27.0, and the tag's "
            "with --release."
        )
    stated = stated_version(release.version_macros)
    taken = {section.own_version for notes in release.notes for section in notes.file.outline.sections}
    is_new = stated not in (None, release.version, *taken)  # the macros may not have been raised yet
    return Naming(release.version, release.span.date, own_version or (str(stated) if is_new else None))


def _named(notes: ReleaseNotes, version: Version, naming: Naming) -> NotesFile:
    """Give the release's name to the section that was kept for it, perhaps under a lower number."""
    section = notes.own or max(notes.sections, key=lambda s: s.version or version, default=None)
    if section and section.is_pending and (section.version or version) <= version:
        return with_release_named(notes.file, section, naming)
    return notes.file


def _files_to_write(release: Release, language: Language | None) -> list[NotesFile]:
    workspace, files = release.workspace, []
    for notes in release.notes:
        require_sections(workspace, release.span, notes)
    for settings in notes_settings(workspace, workspace.current) or (NotesSettings(path="CHANGELOG.md"),):
        read = (notes.file for notes in release.notes if is_named_by(notes.path, settings.path))
        file = next(read, None) or NotesFile(settings, "")
        if file.is_read_only or not settings.is_a_document:
            continue
        has_a_language = file.settings.language or file.outline.sections or file.siblings
        if not has_a_language:
            fresh = NotesFile(replace(file.settings, language=language), file.text, file.tags, file.content)
            file = fresh.among(file.siblings, file.fragments)
        files.append(file)
    if chosen := [file for file in files if language in (None, file.language)]:
        return chosen
    raise ApidocError(
        f"No notes file is in the language {language}. Name one with --notes, or set `language` in [[notes]]."
    )


def _place(workspace: Workspace, path: str) -> Path:
    is_elsewhere = bool(workspace.overrides.notes) and globs.is_outside(path)
    return workspace.place(path, from_command_line=is_elsewhere)


def _save(
    release: Release,
    revised: Sequence[Revised],
    charts: Sequence[FileEdit],
    dry_run: bool,
    deleted: Container[str] = (),
    plan: list[FileEdit] | None = None,
) -> list[Edit]:
    """Write all of the files or none. A notes file is edited through a symlink, and nothing else is."""
    workspace, planned = release.workspace, list(charts)
    changed = [
        (before, after) for before, after in revised if after.text != before.text or after.path in deleted
    ]
    for before, after in changed:
        if after.path in deleted:
            planned.append(FileEdit(workspace.entry(after.path), before.content, None))
        else:
            place = Path(os.path.realpath(_place(workspace, after.path)))
            planned.append(FileEdit(place, before.content, after.encoded()))
    if changed and plan is None:
        against = f"against {release.previous}" if release.previous else "the first release"
        workspace.notify(f"These edits are for {release.name or 'the work tree'}, {against}.")
    if plan is None:
        apply_edits(planned, dry_run=dry_run)
    else:
        plan += planned
    workspace.current.tree.forget_listing()
    for hint in (hint for pair in changed for hint in hints(*pair)):
        workspace.notify(hint)
    return [Edit(before.path, before.text, after.text) for before, after in changed]
