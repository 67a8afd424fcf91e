"""This module opens the notes files of a revision."""

from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from apidoc import limits
from apidoc.config import NotesSettings
from apidoc.errors import ApidocError
from apidoc.notes.detection import detect_notes
from apidoc.notes.document import NotesFile
from apidoc.sources import globs
from apidoc.sources.releases import tag_prefix
from apidoc.sources.tree import read_file
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace

# One file serves every release of `check --all`.
_decode = lru_cache(maxsize=8)(NotesFile.decode)


def notes_settings(workspace: Workspace, revision: Revision) -> tuple[NotesSettings, ...]:
    """Return the configured files, or else those that the revision seems to have."""
    configured = workspace.settings.notes or detect_notes(revision.tree, _tag_prefix(workspace))
    return tuple(replace(notes, path=_from_root(workspace, notes.path)) for notes in configured)


def _from_root(workspace: Workspace, path: str) -> str:
    """An absolute path into the repository names a file that other revisions have too."""
    if Path(path).is_absolute() and Path(path).is_relative_to(workspace.root):
        path = Path(path).relative_to(workspace.root).as_posix()
    return globs.normalise(path)


def open_notes(workspace: Workspace, settings: NotesSettings, revision: Revision) -> NotesFile | None:
    """Return None if the revision has no such file."""
    if globs.is_outside(settings.path):
        place = workspace.place(settings.path, from_command_line=bool(workspace.overrides.notes))
        content = read_file(place, limits.NOTES_BYTES) if place.exists() else None
    else:
        if revision.is_work_tree:
            workspace.place(settings.path)  # refuses a symlink that leads outside
        exists = revision.tree.exists(settings.path)
        content = revision.tree.read(settings.path, limits.NOTES_BYTES) if exists else None
    return None if content is None else _decode(settings, content, _tag_prefix(workspace))


def readable_notes(workspace: Workspace, revision: Revision) -> list[NotesFile]:
    """Leave out broken files, which must not stop the choice of a baseline."""
    files = []
    for settings in notes_settings(workspace, revision):
        try:
            files.append(open_notes(workspace, settings, revision))
        except ApidocError:
            continue
    return list(filter(None, files))


def _tag_prefix(workspace: Workspace) -> str:
    return tag_prefix(workspace.releases[-1].tag) if workspace.releases else ""
