"""Settles which release an edit is for, and refuses one that would be wrong."""

from collections.abc import Iterator

from packaging.version import Version

from apidoc.checks.engine import validate
from apidoc.errors import ApidocError
from apidoc.release.ranges import previous_release
from apidoc.release.release import Release
from apidoc.writing.edits.splices import require_no_conflict


def for_editing(release: Release, names_release: bool) -> Release:
    """Return the release with the work tree's notes, or raise if those cannot be edited for it."""
    workspace, span = release.workspace, release.span
    if not workspace.current.is_work_tree:
        raise ApidocError(
            "A bare repository has no notes file to edit. Run this in a clone with a work tree."
        )
    if not (span.new.is_work_tree or span.new.release or span.new.commit in (None, workspace.current.commit)):
        raise ApidocError(
            f"The notes of {span.new.label} are in that commit. Check it out, and leave out NEW."
        )
    validate(workspace.settings)
    release = release.copy_with(notes_at=workspace.current, given_notes=None)
    for notes in release.notes:
        require_no_conflict(notes.file)
    if names_release and span.version and not span.new.release:
        for name, version in _newest_releases(release):
            if version > span.version and not span.version.is_prerelease:
                raise ApidocError(
                    f"--release {release.name} is below {name}, the newest release in this line, so nothing "
                    "was changed. Give the version that the tag will have, and the library's own with "
                    "--own-version. To edit an earlier release's notes, name its tag as NEW."
                )
    return release


def _newest_releases(release: Release) -> Iterator[tuple[str, Version]]:
    """Yield the tag that NEW follows, and the newest section of each file that has none for the release."""
    workspace, new = release.workspace, release.span.new
    last = previous_release(workspace, new, None) if new.commit and workspace.releases else None
    if last and last.version:
        yield last.label, last.version
    for notes in release.notes:
        released = [s.version for s in notes.file.outline.sections if s.version and not s.is_pending]
        if released and release.version not in released:
            yield f"{max(released)} of {notes.path}", max(released)
