"""This module finds a library's notes files, when no setting names them."""

import re

from apidoc import limits
from apidoc.config import NotesSettings
from apidoc.errors import ApidocError
from apidoc.headers.discovery import NOT_THE_LIBRARY
from apidoc.notes.document import NotesFile
from apidoc.notes.words import entries
from apidoc.sources.tree import Tree

_NOTES_PATH = re.compile(
    rf"""(?:docs?/(?:[^/]+/){{0,2}})?                   # at the root, or not far down in docs/
        (?:
            (?:{"|".join(entries("file_name"))})
            (?:[._-](?:zh|cn|en|zh[_-]cn))?             # CHANGELOG_zh
          | release[_-]?notes/[^/.]+                    # release_notes/kernels
        )
        (?:\.(?:md|markdown|rst|txt))?""",
    re.IGNORECASE | re.VERBOSE,
)


def detect_notes(tree: Tree, tag_prefix: str) -> tuple[NotesSettings, ...]:
    """Choose, for each language, the file that has the latest releases."""
    files = []
    for path in sorted(filter(_NOTES_PATH.fullmatch, tree.paths)) or _in_one_subfolder(tree):
        try:
            text = tree.read(path, limits.NOTES_BYTES).decode(errors="replace")
        except ApidocError:
            text = ""  # reported if the file is chosen
        file = NotesFile(NotesSettings(path=path), text, tag_prefix)
        if file.outline.sections or "/" not in path:
            files.append(file)

    def rank(file: NotesFile) -> tuple[object, ...]:
        versions = [section.version for section in file.outline.sections if section.version]
        return (
            bool(file.unreleased),
            [max(versions)] if versions else [],
            -file.path.count("/"),
            len(versions),
        )

    best = {file.language: file for file in sorted(files, key=rank)}
    with_releases = [file for file in best.values() if file.outline.sections]
    return tuple(file.settings for file in sorted(with_releases or best.values(), key=lambda file: file.path))


def _in_one_subfolder(tree: Tree) -> list[str]:
    """Find the notes of a project that lies wholly in one subfolder."""
    nested = (path for path in tree.paths if path.count("/") == 1 and not NOT_THE_LIBRARY.search(path))
    found = [path for path in nested if _NOTES_PATH.fullmatch(path.partition("/")[2])]
    return sorted(found) if len({path.partition("/")[0] for path in found}) == 1 else []
