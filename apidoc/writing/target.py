"""This module settles which release an edit is for, and refuses one that would be wrong."""

from collections.abc import Iterator
from dataclasses import replace

from packaging.version import Version

from apidoc.checks.engine import validate
from apidoc.errors import ApidocError
from apidoc.model.symbols import Api
from apidoc.release.ranges import previous_release
from apidoc.release.release import Release
from apidoc.workspace.apis import find_api
from apidoc.writing.edits.splices import require_no_conflict


def for_editing(release: Release, names_release: bool) -> Release:
    """Refuse a release whose notes cannot be edited, and give it with those of the work tree."""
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
    release = release.variant(notes_at=workspace.current, given_notes=None)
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


def past_a_finished_section(release: Release) -> Release:
    """Take the work tree for unreleased if its API has changed since its newest section was written.

    A project that releases from a branch has such a section below "Unreleased" long before the tag.
    """
    workspace, span = release.workspace, release.span
    notes = next((each for each in release.notes if each.file.unreleased and each.own), None)
    if not (notes and notes.own and span.new.commit) or notes.own.is_pending or span.new.release:
        return release
    search = f"-S{notes.own.heading.title}"
    commit = workspace.repository.run("log", "-1", "--format=%H", search, span.new.commit, "--", notes.path)
    api = find_api(workspace, workspace.revision(commit.strip())) if commit.strip() else None
    if api is None or _declarations(api) == _declarations(release.new):
        return release
    later = Release(
        workspace, replace(span, version=None, release=None), release.is_trusted, release.compared
    )
    return later.variant(notes_at=workspace.current, merge_base=release.merge_base)


def _declarations(api: Api) -> set[tuple[str, bool]]:
    return {(symbol.declaration, symbol.deprecated) for symbol in api.symbols if symbol.kind != "macro"}


def _newest_releases(release: Release) -> Iterator[tuple[str, Version]]:
    """Give the tag that NEW follows, and the newest section of each file that has none for this release."""
    workspace, new = release.workspace, release.span.new
    last = previous_release(workspace, new, None) if new.commit and workspace.releases else None
    if last and last.version:
        yield last.label, last.version
    for notes in release.notes:
        released = [s.version for s in notes.file.outline.sections if s.version and not s.is_pending]
        if released and release.version not in released:
            yield f"{max(released)} of {notes.path}", max(released)
