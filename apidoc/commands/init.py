"""Writes a first apidoc.toml from what the repository holds, with the evidence for each value."""

import json
import posixpath
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace as replace_field
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from msgspec.structs import replace
from packaging.version import Version

from apidoc.build.names import FOREIGN, file_name, generated_name
from apidoc.build.reader import read_build
from apidoc.changes.names import prefixes
from apidoc.changes.version_macros import find_version_macros, macros_stating, stated_version
from apidoc.checks.release_files import propose_lists, propose_version_files
from apidoc.commands.habits import function_commits, habit_of
from apidoc.commands.notes_elsewhere import notes_elsewhere
from apidoc.config import SETTINGS_FILES, HeaderSettings, NotesSettings, Settings
from apidoc.coverage.detection import detect_tests, names_used
from apidoc.coverage.source_files import C_SUFFIXES
from apidoc.errors import ApidocError
from apidoc.files import FileEdit, apply_edits
from apidoc.headers.discovery import as_patterns, with_moved
from apidoc.model.symbols import Api
from apidoc.notes.detection import detect_notes
from apidoc.notes.files import notes_settings, open_notes
from apidoc.notes.fragments import fragment_folder
from apidoc.notes.numbering import own_numbers
from apidoc.notes.tags import NO_TAGS
from apidoc.render.escaping import one_line
from apidoc.render.phrases import counted
from apidoc.render.templating import render_file
from apidoc.sources import globs
from apidoc.sources.releases import tag_prefix, tags_named_for
from apidoc.sources.tree import Subtree
from apidoc.workspace.apis import read_api
from apidoc.workspace.public_headers import discovered
from apidoc.workspace.version_evidence import version_evidence
from apidoc.workspace.workspace import Workspace

T = TypeVar("T")
_RELEASES_SEARCHED = 40
_DOCUMENTS = (".md", ".markdown", ".rst", ".txt", "")


class Proposal(NamedTuple, Generic[T]):
    """A value for the settings, with the sentences that justify it."""

    value: T
    evidence: Sequence[str] = ()


def initialise(workspace: Workspace) -> Path:
    place = _place(workspace)
    notify, given = workspace.notify, workspace.overrides.applied_to(Settings())
    config = place if workspace.config or place.parent != workspace.root else None
    # The usual notices advise running `init`.
    workspace = replace_field(workspace.with_settings(given), config=config, notify=lambda message: None)
    tree, releases = workspace.current.tree, workspace.releases
    api = read_api(workspace, workspace.current)
    headers, notes, tests = _headers(workspace), _notes(workspace, api), _tests(workspace, api)
    earlier_paths = [] if given.headers.paths else _earlier_places(workspace, headers.value.paths or ())
    notes, tags = _with_habits(workspace, notes, api, headers.value, earlier_paths), _tags(workspace)
    evidence = version_evidence(workspace, None, workspace.current)
    own_version = _own_version(workspace, notes.value)
    macros = macros_stating(api, own_version, workspace.name) or find_version_macros(
        api, None, None, evidence
    )
    text = render_file(
        "apidoc.toml.j2",
        toml=lambda value: json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f"),
        one_line=one_line,
        name=workspace.name,
        headers=headers,
        earlier_paths=earlier_paths,
        possible=() if given.headers.paths else discovered(workspace, workspace.current).possible,
        prefixes=prefixes(api),
        switches=sorted({m for macros in api.hidden.values() for m in macros.split(", ") if m[0] != "_"})[:3],
        tags=tags,
        has_releases=bool(releases),
        version_macros=[macro.name for macro in macros],
        version_files=[] if own_version else _version_files(workspace),
        lists=_in_library_folder(
            workspace, propose_lists(tree, api, tree.glob([file.path for file in notes.value if file.path]))
        ),
        notes=notes,
        tests=tests,
    )
    apply_edits([FileEdit(place, None, text.encode())])
    for topic, proposal in (("Headers", headers), ("Releases", tags), ("Notes", notes), ("Tests", tests)):
        if proposal.evidence:
            notify(f"{topic}: {' '.join(proposal.evidence)}")
    if own_version and stated_version(macros):
        notify(f"Version: {workspace.name} has its own, {stated_version(macros)}, apart from the tags.")
    return place


def _place(workspace: Workspace) -> Path:
    """Return where the file goes, and refuse to replace or hide any settings."""
    if workspace.config:
        place = workspace.folder / workspace.config
    elif workspace.current.is_work_tree:
        place = workspace.root / next(
            filter(lambda name: _is_released_alone(workspace, name), workspace.settings_files)
        )
    else:
        raise ApidocError("A bare repository has no place for settings. Name a file with --config FILE.")
    if place.exists() or place.is_symlink():
        raise ApidocError(f"{place.name} exists already, and is left as it is. Edit it, or delete it first.")
    is_at_root = workspace.config is None and place.parent == workspace.root
    if is_at_root and workspace.settings != workspace.overrides.applied_to(Settings()):
        raise ApidocError(
            "pyproject.toml has [tool.apidoc] already, which apidoc.toml would hide. Edit that."
        )
    return place


def _is_released_alone(workspace: Workspace, settings_file: str) -> bool:
    """Say whether the file's folder is the root, or has settings, tags or notes of its own."""
    folder, tree = posixpath.dirname(settings_file), workspace.current.tree
    if settings_file == SETTINGS_FILES[0] or tree.exists(settings_file):
        return True
    if workspace.found_repository and tags_named_for(folder, workspace.repository.tags.values()):
        return True
    inside = Subtree(tree, folder)
    notes = (posixpath.dirname(notes.path).lower() for notes in detect_notes(inside, NO_TAGS))
    if any(place in ("", "doc", "docs") for place in notes) and inside.glob(["**/*.h", "**/*.hpp"]):
        return True
    if not read_build(inside).project_names:
        return False
    whole = discovered(workspace.with_settings(Settings()), workspace.current).headers
    return {path.startswith(f"{folder}/") for path in whole} == {True, False}


def _own_version(workspace: Workspace, notes: Sequence[NotesSettings]) -> Version | None:
    """Return the version of a library in a folder, if its notes number it apart from the tags."""
    if not workspace.library_folder:
        return None
    numbers: set[Version] = set()
    for settings in notes:
        with suppress(ApidocError):  # `check` says what is wrong with it
            if _in_library_folder(workspace, [settings.path]) and (
                file := open_notes(workspace, settings, workspace.current)
            ):
                numbers |= set(file.as_tags) or own_numbers(workspace, file)
    return max(numbers, default=None)


def _version_files(workspace: Workspace) -> list[str]:
    if not workspace.releases:
        return []
    latest, folder = workspace.releases[-1], workspace.library_folder
    tree = workspace.revision(latest.tag).tree
    paths = propose_version_files(Subtree(tree, folder) if folder else tree, latest.version)
    return [posixpath.join(folder, path) for path in paths]


def _in_library_folder(workspace: Workspace, paths: Iterable[str]) -> list[str]:
    folder = workspace.library_folder
    return [path for path in paths if not folder or path.startswith(f"{folder}/")]


def _headers(workspace: Workspace) -> Proposal[HeaderSettings]:
    given, found = workspace.settings.headers, discovered(workspace, workspace.current)
    settings = replace(given, include_dirs=given.include_dirs or found.roots)
    if given.paths:
        return Proposal(settings)
    paths, exclude = as_patterns(found)
    generated = [
        f"{header.name} is not read, as only a run of the build writes it." for header in found.generated
    ]
    settings = replace(settings, paths=tuple(paths), exclude=(*given.exclude, *exclude))
    return Proposal(settings, [*found.evidence, *generated])


def _tags(workspace: Workspace) -> Proposal[str | None]:
    releases = workspace.releases
    spellings = {tag_prefix(release.tag) for release in releases}
    pattern = workspace.settings.releases.tags or (
        f"{spellings.pop()}[0-9]*" if len(spellings) == 1 else None
    )
    if not releases:
        return Proposal(pattern)
    among = counted(len(workspace.repository.tags), "tag")
    return Proposal(
        pattern, [f"{counted(len(releases), 'release')} among {among}; the highest is {releases[-1].tag}."]
    )


def _notes(workspace: Workspace, api: Api) -> Proposal[tuple[NotesSettings, ...]]:
    """Take the files that are named as notes are. If they name no function, look for notes that do."""
    tree, functions = workspace.current.tree, {function.name for function in api.functions}

    def named_in(notes: NotesSettings) -> int:
        return len(names_used(tree, tree.glob([notes.path]), functions))

    chosen = notes_settings(workspace, workspace.current)
    if not workspace.settings.notes and not any(map(named_in, chosen)):
        documents = (
            path for path in _in_library_folder(workspace, sorted(tree.paths)) if _is_a_document(path)
        )
        candidates = (NotesSettings(path=path) for path in documents)
        with_releases = [notes for notes in candidates if named_in(notes) and _has_releases(workspace, notes)]
        chosen = (max(with_releases, key=named_in),) if with_releases else chosen
    is_kept = workspace.settings.notes or any(_is_a_changelog(workspace, notes) for notes in chosen)
    if not is_kept and (found := notes_elsewhere(workspace)):
        return Proposal((found[0],), [found[1]])
    return Proposal(
        chosen,
        [f"{notes.path} names {named_in(notes)} of the {len(functions)} functions." for notes in chosen],
    )


def _is_a_changelog(workspace: Workspace, notes: NotesSettings) -> bool:
    try:
        file = open_notes(workspace, notes, workspace.current)
    except ApidocError:
        return True  # `check` says what is wrong with it
    return bool(file and (file.outline.sections or fragment_folder(workspace.current.tree, notes)))


def _with_habits(
    workspace: Workspace,
    notes: Proposal[tuple[NotesSettings, ...]],
    api: Api,
    headers: HeaderSettings,
    earlier_paths: Sequence[str],
) -> Proposal[tuple[NotesSettings, ...]]:
    """Set `written` for each file that most commits leave alone when they add or drop a function."""
    head, repository = workspace.current.commit, workspace.found_repository
    if not (head and repository and notes.value and headers.paths):
        return notes
    files, evidence = [], list(notes.evidence)
    try:
        steps = function_commits(repository, head, api, [*headers.paths, *earlier_paths], headers.exclude)
    except ApidocError:
        return Proposal(
            notes.value, [*evidence, "This clone lacks the history that shows when notes are written."]
        )
    for file in notes.value:
        if steps and file.is_a_document and not file.source and not globs.is_outside(file.path):
            folder = fragment_folder(workspace.current.tree, file)
            habit = habit_of(repository, steps, [file.path, *([folder.path] if folder else [])])
            file = replace(file, written="release") if habit.is_at_release else file
            evidence.append(
                f"{file.path}{' or a fragment' if folder else ''} was edited in {habit.with_notes} of the "
                f"last {counted(habit.commits, 'commit')} that added or dropped a function"
                f"{', so it is taken to be written at the release' if habit.is_at_release else ''}."
            )
        files.append(file)
    return Proposal(tuple(files), evidence)


def _is_a_document(path: str) -> bool:
    is_vendored = FOREIGN.search(path.removeprefix("docs/").removeprefix("doc/"))
    return posixpath.splitext(path)[1].lower() in _DOCUMENTS and path.count("/") <= 3 and not is_vendored


def _has_releases(workspace: Workspace, notes: NotesSettings) -> bool:
    """Say whether the file has sections for the latest release and for another one."""
    try:
        file = open_notes(workspace, notes, workspace.current)
    except ApidocError:
        return False
    versions = {section.version for section in file.outline.sections} if file else set()
    covered = [release for release in workspace.releases if release.version in versions]
    has_latest = bool(covered) and covered[-1] == workspace.releases[-1]
    return has_latest and len(covered) >= min(2, len(workspace.releases))


def _tests(workspace: Workspace, api: Api) -> Proposal[Sequence[str]]:
    tree, functions = workspace.current.tree, {function.name for function in api.functions}
    patterns = workspace.settings.coverage.tests or _in_library_folder(
        workspace, detect_tests(tree, functions)
    )
    sources = [path for path in tree.glob(patterns) if path.endswith(C_SUFFIXES)]
    used = names_used(tree, sources, functions)
    evidence = f"{counted(len(sources), 'source')} there name {len(used)} of the {len(functions)} functions."
    return Proposal(patterns, [evidence] if patterns else [])


def _earlier_places(workspace: Workspace, patterns: Sequence[str]) -> list[str]:
    """Return where the public headers were in earlier releases, unless something else is there now."""
    is_covered = globs.matcher(patterns)
    places: set[str] = set()
    names = {file_name(path) for path in discovered(workspace, workspace.current).headers}
    releases = workspace.releases[:: -max(1, len(workspace.releases) // _RELEASES_SEARCHED)]
    with workspace.progress("Looking through releases", len(releases)) as advance:
        for release in releases:
            found = discovered(workspace, workspace.revision(release.tag))
            then = [generated_name(path) for path in (*found.headers, *found.others)]
            absent = names - {posixpath.basename(path) for path in then if is_covered(path)}
            moved = map(generated_name, with_moved(found, absent))
            namesakes = [path for path in moved if posixpath.basename(path) in absent]
            # Before the library's folder existed, the headers that are found are its neighbours'.
            is_own = bool(_in_library_folder(workspace, found.headers))
            is_another_layout = is_own and absent == names and (found.roots or not namesakes)
            places.update(map(generated_name, found.headers) if is_another_layout else namesakes)
            advance()
    return sorted(path for path in places if not is_covered(path) and not workspace.current.tree.exists(path))
