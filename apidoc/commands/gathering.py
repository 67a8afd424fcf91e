"""Decides which fragments `notes --write` may move, and which it may then delete."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec import structs

from apidoc.config import NotesSettings
from apidoc.errors import ApidocError
from apidoc.notes.document import NotesFile, is_named_by
from apidoc.notes.files import notes_settings, open_notes
from apidoc.notes.fragments import Fragment, FragmentFolder, fragment_folder
from apidoc.sources import globs
from apidoc.workspace.workspace import Workspace
from apidoc.writing.completion import Completion
from apidoc.writing.edits.fragments import has_every_word


def require_no_towncrier(
    file: NotesFile, folder: FragmentFolder | None, fragments: Sequence[Fragment]
) -> None:
    """Refuse to write a release that only towncrier can write as its settings ask."""
    if folder is None:
        return
    if any(map(globs.is_outside, folder.rules.folders.values())):
        setting: str | None = "directory"
    elif fragments or not (folder.rules.single_file or file.text):
        setting = folder.rules.unsupported or ("section" if any(f.section for f in fragments) else None)
    else:
        return
    if setting:
        raise ApidocError(
            f"{file.path}: apidoc cannot follow towncrier's `{setting}`, so nothing was changed. "
            "Run `towncrier build`."
        )


def spent_fragments(completion: Completion, written: Sequence[NotesFile]) -> list[Fragment]:
    """Return the fragments that stand in every notes file that they serve, and name the others."""
    workspace = completion.release.workspace
    tree, gathered, kept = workspace.current.tree, dict[str, Fragment](), dict[str, str]()
    for file in written:
        text = completion.notes_in(file).text
        for fragment in completion.fragments_in(fragment_folder(tree, file.settings)):
            gathered[fragment.path] = fragment
            if not has_every_word(text, fragment):
                kept[fragment.path] = (
                    f"not all of its words are in {file.path}. Move them there, and delete it"
                    if fragment.shows_text
                    else f"its type shows only the issue, so its text is not in {file.path}. "
                    "Delete it before the next release"
                )
    for settings in _other_notes(workspace, written) if gathered else ():
        folder = fragment_folder(tree, settings)
        shared = [each for each in completion.fragments_in(folder) if each.path in gathered]
        other = open_notes(workspace, settings, workspace.current) if shared else None
        notes = completion.notes_in(other) if other else None
        editor = completion.editor(notes.file) if notes and notes.own else None
        for fragment in shared:
            if not (folder and editor and editor.has_fragment(folder, fragment)):
                kept.setdefault(fragment.path, f"it also serves {settings.path}. Write those notes too")
    for path, reason in kept.items():
        workspace.notify(f"{path}: warning: it is kept, as {reason}.")
    return [fragment for path, fragment in gathered.items() if path not in kept]


def _other_notes(workspace: Workspace, written: Sequence[NotesFile]) -> Iterator[NotesSettings]:
    """Yield the notes files that this run leaves alone: those of the settings, and towncrier's."""
    whole = replace(workspace, overrides=structs.replace(workspace.overrides, notes=()))
    tree = workspace.current.tree
    known = {
        settings.path: settings
        for settings in notes_settings(whole, workspace.current)
        if settings.is_a_document
    }
    for folder in filter(None, (fragment_folder(tree, file.settings) for file in written)):
        if folder.is_towncriers and tree.exists(folder.rules.filename):
            known.setdefault(folder.rules.filename, NotesSettings(path=folder.rules.filename))
    for path, settings in known.items():
        if not any(is_named_by(file.path, path) for file in written):
            yield settings
