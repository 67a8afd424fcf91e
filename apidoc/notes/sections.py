"""Chooses the notes files that a release is checked against, and their sections.

A release gets the sections whose versions lie above OLD's, up to its own. An unnumbered release or a
candidate gets "Unreleased" if no section is its own. A tagged release's notes are read from the current
revision, or from the tag if only that has its section.
"""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace
from packaging.version import Version

from apidoc.config import NotesSettings
from apidoc.errors import ApidocError
from apidoc.model.notices import Detected
from apidoc.notes.detection import is_commit_log
from apidoc.notes.document import NotesFile, ReleaseNotes, is_named_by
from apidoc.notes.files import notes_settings, open_notes
from apidoc.notes.numbering import numbered_by_macros, tagged_versions
from apidoc.notes.read_only import ReleaseText
from apidoc.notes.sources import from_one_file, from_outside, holds_one_release, part_of_texts
from apidoc.notes.titles import version_in_name
from apidoc.workspace.ranges import Range
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace

_MOST_LINES_OF_A_PREAMBLE = 10
NAME_THE_NOTES = (
    "Start a CHANGELOG.md, name them with --notes FILE, or add a [[notes]] table to apidoc.toml, "
    'with a `path` or with source = "tags".'
)


def release_notes(workspace: Workspace, span: Range, at: Revision | None = None) -> list[ReleaseNotes]:
    """Read the release's part of each notes file that exists. `at` overrides where the files are read."""
    places = _places(workspace, span, at)
    configured = _configured(workspace, places)
    if configured and not workspace.settings.notes:
        paths = ", ".join(notes.path for notes in configured)
        workspace.notify(Detected(f"No notes are configured; using {paths}.", f"notes in {paths}"))
    read = [notes for settings in configured if (notes := _read_part(workspace, settings, span, at))]
    numbered = is_numbered([notes.file for notes in read if not notes.file.is_read_only], span)
    return [sections_for(notes.file, span, numbered) for notes in read] if numbered else read


def require_notes(
    workspace: Workspace, span: Range, at: Revision | None, read: Sequence[ReleaseNotes]
) -> None:
    """Refuse to go on if `release_notes` found no file, not every configured one, or one of no use."""
    for notes in read:
        require_sections(workspace, span, notes)
    if read and len(read) >= len(workspace.settings.notes):
        return
    places = _places(workspace, span, at)
    for settings in _configured(workspace, places):
        if settings.is_a_document and not any(is_named_by(notes.path, settings.path) for notes in read):
            raise ApidocError(
                f"The notes file {settings.path} does not exist at {places[0].label}. Create it, or correct "
                "its path (--notes, or `path` in [[notes]]); paths start at the repository's root."
            )
    raise ApidocError(f"Found no release notes at {places[0].label}. {NAME_THE_NOTES}")


def require_sections(workspace: Workspace, span: Range, notes: ReleaseNotes) -> None:
    """Refuse a file that has nothing to do with the tags, as every finding and edit would be wrong."""
    file, tags = notes.file, tagged_versions(workspace)
    if notes.items or notes.sections or span.old is None or file.settings.fragments or file.is_read_only:
        return
    remedy = "Name the release notes with --notes FILE, or in a [[notes]] table of apidoc.toml."
    sections = [section for each in (file, *file.siblings) for section in each.outline.sections]
    numbered = [section for section in sections if section.version]
    is_pointer = re.search(r"https?://\S+/releases\b", file.text)
    has_text = is_pointer or sum(map(bool, file.outline.lines)) > _MOST_LINES_OF_A_PREAMBLE
    if is_commit_log(file):
        raise ApidocError(f"{file.path} is a log of commits, and not release notes. {remedy}")
    if has_text and not sections:
        raise ApidocError(f"{file.path} has no heading that names a release, such as `## 1.2.0`. {remedy}")
    if numbered and tags and not file.as_tags and tags.isdisjoint(section.version for section in numbered):
        heading = numbered[0].heading
        raise ApidocError(
            f"{file.path}:{max(heading.line, 0) + 1}: no section matches any tag. This one is "
            f'"{heading.title}", and the tags are like {span.old.label}. Put the tag\'s version in the '
            f"headings, or set `releases.tags`.\nIs it the wrong file? {remedy}"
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
    """Return whether some file has a numbered section for the release.

    "Unreleased" then counts in no file, as it will not once the release is tagged.
    """
    return not _is_candidate(span) and any(
        _numbered(each, span).own for file in files for each in (file, *file.siblings)
    )


def _read_part(
    workspace: Workspace, settings: NotesSettings, span: Range, at: Revision | None
) -> ReleaseNotes | None:
    if not settings.is_a_document:
        return sections_for(from_outside(workspace, settings, span), span)
    if settings.source == "file":
        return sections_for(from_one_file(workspace, settings, span, at), span)
    fallback = None
    for place in _places(workspace, span, at):
        if file := open_notes(workspace, settings, place):
            if fallback is None and holds_one_release(workspace, file):
                return sections_for(from_one_file(workspace, settings, span, at), span)
            notes = sections_for(numbered_by_macros(workspace, file, span), span)
            if notes.own:
                return notes
            fallback = fallback or notes
    return fallback


def sections_for(file: NotesFile, span: Range, numbered: bool = False) -> ReleaseNotes:
    """Return the release's part of a file. In a series, the result has the release's own file."""
    if isinstance(file, ReleaseText):
        return part_of_texts(file, span)
    series = [file, *file.siblings]
    parts = [_part_of(each, span, numbered or is_numbered([file], span)) for each in series]
    main = next((part for part in parts if part.own), parts[0])
    if main.own is None and file.is_of_a_series:
        main = ReleaseNotes(_next_in_series(file, span), (), None)
    others = [item for part in parts if part is not main for item in part.items]
    fragments = () if span.new.release else file.fragments
    siblings = tuple(each for each in series if each.path != main.path)
    own_file = main.file.among(siblings, file.fragments) if file.is_of_a_series else file
    return ReleaseNotes(own_file, main.sections, main.own, fragments, tuple(others), span.floor)


def _next_in_series(newest: NotesFile, span: Range) -> NotesFile:
    """Return the empty file that the release should have."""
    named = version_in_name(newest.path)
    if named is None:
        return newest
    version = span.version.base_version.replace(".", "_" if "_" in named[0] else ".") if span.version else ""
    start = newest.path[: named.start()]
    path = f"{start}{version or 'next'}{newest.path[named.end() :]}"
    settings = replace(newest.settings, path=path, language=newest.language)
    return NotesFile(settings, "", newest.tags)


def _part_of(file: NotesFile, span: Range, numbered: bool) -> ReleaseNotes:
    notes = _numbered(file, span)
    if notes.own or numbered or (span.new.version and not _is_candidate(span)) or not file.unreleased:
        return notes
    return ReleaseNotes(file, (*file.unreleased, *notes.sections), file.unreleased[0])


def _numbered(file: NotesFile, span: Range) -> ReleaseNotes:
    # A release candidate is written up under its final version.
    ceiling = Version(span.version.base_version) if span.version and _is_candidate(span) else span.version
    counted = file.sections_between(span.floor, ceiling)
    if span.given_up:
        counted = [section for section in counted if section.version and section.version < span.given_up]
    own = [section for section in counted if span.version and section.version in (span.version, ceiling)]
    # A file may have one part for fixes and another for features, each with all the versions.
    return ReleaseNotes(file, tuple(counted), min(own, key=file.outline.is_among_fixes, default=None))


def _is_candidate(span: Range) -> bool:
    return span.version is not None and span.version.is_prerelease
