"""This module chooses the notes files that a release is checked against, and their sections."""

from collections.abc import Iterable, Sequence

from packaging.version import Version

from apidoc.config import NotesSettings
from apidoc.errors import ApidocError
from apidoc.notes.document import NotesFile, ReleaseNotes
from apidoc.notes.files import notes_settings, open_notes
from apidoc.workspace.ranges import Range
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace


def release_notes(workspace: Workspace, span: Range, at: Revision | None = None) -> list[ReleaseNotes]:
    """Read the release's part of each notes file that exists. `at` overrides where the files are read."""
    places = _places(workspace, span, at)
    configured = _configured(workspace, places)
    if configured and not workspace.settings.notes:
        workspace.notify(f"No notes are configured; using {', '.join(notes.path for notes in configured)}.")
    read = [notes for settings in configured if (notes := _best(workspace, settings, span, places))]
    numbered = is_numbered([notes.file for notes in read], span)
    return [sections_for(notes.file, span, numbered) for notes in read] if numbered else read


def require_notes(
    workspace: Workspace, span: Range, at: Revision | None, read: Sequence[ReleaseNotes]
) -> None:
    """Refuse to go on if `release_notes` found no file, or not every configured one."""
    if read and len(read) >= len(workspace.settings.notes):
        return
    places = _places(workspace, span, at)
    for settings in _configured(workspace, places):
        if all(notes.path != settings.path for notes in read):
            raise ApidocError(
                f"The notes file {settings.path} does not exist at {places[0].label}. Create it, or correct "
                "its path (--notes, or `path` in [[notes]]); paths start at the repository's root."
            )
    raise ApidocError(
        f"Found no release notes at {places[0].label}. Start a CHANGELOG.md, or name the file with "
        "--notes FILE or in a [[notes]] table of apidoc.toml."
    )


def _places(workspace: Workspace, span: Range, at: Revision | None) -> list[Revision]:
    new = span.new
    if at:
        return [at]
    if new.release:
        return [workspace.current, new]
    is_folder = new.commit is None and not new.is_work_tree
    return [new, workspace.current] if is_folder else [new]  # an unpacked release may come without its notes


def _configured(workspace: Workspace, places: list[Revision]) -> tuple[NotesSettings, ...]:
    return next(filter(None, (notes_settings(workspace, place) for place in places)), ())


def is_numbered(files: Iterable[NotesFile], span: Range) -> bool:
    """Once one file numbers the release, "Unreleased" counts in none, as it will not for the tag."""
    return not _is_candidate(span) and any(_numbered(file, span).own for file in files)


def _best(
    workspace: Workspace, settings: NotesSettings, span: Range, places: list[Revision]
) -> ReleaseNotes | None:
    fallback = None
    for place in places:
        if file := open_notes(workspace, settings, place):
            notes = sections_for(file, span)
            if notes.own:
                return notes
            fallback = fallback or notes
    return fallback


def sections_for(file: NotesFile, span: Range, numbered: bool = False) -> ReleaseNotes:
    notes = _numbered(file, span)
    if notes.own or numbered or (span.new.version and not _is_candidate(span)) or not file.unreleased:
        return notes
    return ReleaseNotes(file, (*file.unreleased, *notes.sections), file.unreleased[0])


def _numbered(file: NotesFile, span: Range) -> ReleaseNotes:
    # A release candidate is written up under its final version.
    ceiling = Version(span.version.base_version) if span.version and _is_candidate(span) else span.version
    counted = file.sections_between(span.floor, ceiling)
    own = (section for section in counted if span.version and section.version in (span.version, ceiling))
    return ReleaseNotes(file, tuple(counted), next(own, None))


def _is_candidate(span: Range) -> bool:
    return span.version is not None and span.version.is_prerelease
