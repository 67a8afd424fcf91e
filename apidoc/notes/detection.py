"""Finds a library's notes files, when no setting names them.

Towncrier's settings decide if there are any. Otherwise the candidates are the files with a usual name and the
series of one file a release, less logs of commits. In each language the best one wins: first by an
"Unreleased" section, then by the highest version, the shortest way from the root, and the most sections.
"""

import re
from collections import defaultdict
from functools import lru_cache

from packaging.version import Version

from apidoc import limits
from apidoc.build.names import NOT_THE_LIBRARY
from apidoc.config import NotesSettings
from apidoc.errors import ApidocError
from apidoc.notes.document import NotesFile
from apidoc.notes.paths import NOTES_PATH, ONE_OF_A_SERIES
from apidoc.notes.tags import Tags
from apidoc.notes.titles import version_in_name
from apidoc.notes.towncrier import read_towncrier
from apidoc.sources.releases import parse_version
from apidoc.sources.tree import Tree

_DOCS = re.compile(r"\bdocs?/")
_GIT_LOG = re.compile(r"^commit [0-9a-f]{7,}.*\r?\n(?:Merge: .*\n)?Author: ", re.MULTILINE)
_GNU_CHANGE_LOG = re.compile(r"^\d{4}-\d\d-\d\d\s.*<\S+@\S+>", re.MULTILINE)


def is_commit_log(file: NotesFile) -> bool:
    """Return whether it is a dump of git log or a GNU ChangeLog, which list commits and not releases."""
    start = file.text[:2000]
    return bool(_GIT_LOG.search(start) or (_GNU_CHANGE_LOG.search(start) and not file.outline.sections))


def detect_notes(tree: Tree, tags: Tags, latest: Version | None = None) -> tuple[NotesSettings, ...]:
    """Choose, for each language, the file or the series of files that has the latest releases."""
    if towncrier := read_towncrier(tree):
        return (NotesSettings(path=towncrier.notes_path),)
    series = _series(tree)
    files = []
    for path in (*(sorted(filter(NOTES_PATH.fullmatch, tree.paths)) or _in_one_subfolder(tree)), *series):
        try:
            content = tree.read(path, limits.NOTES_BYTES)
        except ApidocError:
            content = b""  # reported if the file is chosen
        file = _read_loosely(path, content, tags)
        if (file.outline.sections or "/" not in path) and not is_commit_log(file):
            files.append(file)

    def rank(file: NotesFile) -> tuple[object, ...]:
        versions = [section.version for section in file.outline.sections if section.version]
        if latest and len(versions) == 1:  # it may be a release checklist, with the next number as an example
            versions = [min(versions[0], latest)]
        return (
            bool(file.unreleased),
            [max(versions)] if versions else [],
            -file.path.count("/"),
            len(versions),
        )

    best = {file.language: file for file in sorted(files, key=rank)}
    with_releases = [file for file in best.values() if file.outline.sections]
    paths = sorted(series.get(file.path, file.path) for file in with_releases or best.values())
    return tuple(NotesSettings(path=path) for path in paths)


@lru_cache(maxsize=8)
def _read_loosely(path: str, content: bytes, tags: Tags) -> NotesFile:
    return NotesFile(NotesSettings(path=path), content.decode(errors="replace"), tags)


def _series(tree: Tree) -> dict[str, str]:
    """Where there is a file for each release, return the newest one with a glob for them all."""
    by_glob = defaultdict(list)
    for path in tree.paths:
        named = version_in_name(path)
        if named and ONE_OF_A_SERIES.fullmatch(path) and not NOT_THE_LIBRARY.search(_DOCS.sub("", path)):
            suffix = re.search(r"(?:\.[A-Za-z]+)?\Z", path)
            assert suffix is not None
            if version := parse_version(named[0]):
                by_glob[f"{path[: named.start()]}*{suffix[0]}"].append((version, path))
    return {max(members)[1]: glob for glob, members in by_glob.items() if len(members) > 1}


def _in_one_subfolder(tree: Tree) -> list[str]:
    """Find the notes of a project that lies wholly in one subfolder."""
    nested = (path for path in tree.paths if path.count("/") == 1 and not NOT_THE_LIBRARY.search(path))
    found = [path for path in nested if NOTES_PATH.fullmatch(path.partition("/")[2])]
    return sorted(found) if len({path.partition("/")[0] for path in found}) == 1 else []
