"""Finds the section that a missing entry belongs in, which is where `--fix` writes it."""

from dataclasses import replace

from apidoc.audit.elsewhere import UNRELEASED
from apidoc.model.symbols import Api
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.fragments import fragment_folder
from apidoc.notes.outline import Section
from apidoc.notes.vocabulary import without_markup
from apidoc.release.release import Release
from apidoc.sources import globs
from apidoc.workspace.apis import find_api


def place_for_entries(release: Release, notes: ReleaseNotes) -> tuple[str, int]:
    """Return the words for that place, and its line in the notes file."""
    section = notes.own
    if notes.file.is_read_only:
        if section:
            return "these notes", notes.line
        return "these notes, which are empty" if release.span.new.release else "the notes", notes.line
    if section and notes.file.unreleased and _is_finished(release, notes):
        section = notes.file.unreleased[0]
    folder = fragment_folder(release.span.new.tree, notes.file.settings)
    if folder and takes_fragments(release, section):
        return f"the fragments in {folder.path}/", notes.line
    if section and section.heading.title:
        return f'the section "{without_markup(section.heading.title)}"', section.heading.line + 1
    if section:
        return "this file", 1
    name = f"for {release.name}" if release.name else UNRELEASED
    return f"the notes, which have no section {name}", notes.line


def takes_fragments(release: Release, section: Section | None) -> bool:
    """Say whether new entries may wait in fragments, which count for no release that is tagged."""
    return not release.span.new.release and (section is None or section.is_pending)


def past_a_finished_section(release: Release) -> Release:
    """Take the work tree for unreleased if its newest section is finished."""
    if not any(notes.file.unreleased and _is_finished(release, notes) for notes in release.notes):
        return release
    workspace, span = release.workspace, replace(release.span, version=None, release=None)
    later = Release(workspace, span, release.is_trusted, release.compared)
    return later.copy_with(notes_at=workspace.current, merge_base=release.merge_base)


def _is_finished(release: Release, notes: ReleaseNotes) -> bool:
    """Say whether the API has changed since the heading of the release's numbered section was written.

    A project that releases from a branch has such a section below "Unreleased" long before the tag.
    """
    workspace, new = release.workspace, release.span.new
    if not (notes.own and new.commit) or notes.own.is_pending or new.release or globs.is_outside(notes.path):
        return False
    search = f"-S{notes.own.heading.title}"
    commit = workspace.repository.run(
        "log", "-1", "--format=%H", search, new.commit, "--", notes.path
    ).strip()
    api = find_api(workspace, workspace.revision(commit)) if commit else None
    return api is not None and _declarations(api) != _declarations(release.new)


def _declarations(api: Api) -> set[tuple[str, bool]]:
    return {(symbol.declaration, symbol.deprecated) for symbol in api.symbols if symbol.kind != "macro"}
