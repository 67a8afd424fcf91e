"""Answers a pull request with no parse, if no file that the rules read differs from its merge base.

The files are taken in four groups, the cheapest first:

1. those that the settings name;
2. those that are named as headers, build files or notes;
3. those that the build reads, installs or makes a header from;
4. those that a header includes, whatever their suffix.

Reading the build is slow, so the last two are skipped where only tests and examples differ. Any doubt and any
error leave the answer to the full check.
"""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from apidoc import limits
from apidoc.build.names import FOREIGN, SOURCE_SUFFIXES, VENDORED, file_name, is_header
from apidoc.commands.hook import is_unreleased
from apidoc.commands.request import Request, merge_base
from apidoc.config import Settings
from apidoc.errors import ApidocError
from apidoc.headers.configure import header_text
from apidoc.headers.gather import included_names, public_headers
from apidoc.model.findings import CheckedRelease, CheckResult
from apidoc.model.symbols import Diagnostic
from apidoc.notes.paths import may_be_notes
from apidoc.notes.towncrier import SETTINGS_NAMES, read_towncrier
from apidoc.release.ranges import choose_sides, range_between
from apidoc.sources import globs
from apidoc.sources.tree import Tree
from apidoc.workspace.build_inputs import build_inputs
from apidoc.workspace.builds import bears_on_build, build_tree
from apidoc.workspace.revisions import STAGED, Revision
from apidoc.workspace.workspace import Workspace

_WHY = Diagnostic("note", "No rule was run, as no file that the rules read differs from the merge base.")


def short_answer(workspace: Workspace, request: Request) -> CheckResult | None:
    """Return the result of a pull request that can have no finding, or None if it must be checked."""
    if request.new == STAGED and is_unreleased(workspace):
        return CheckResult((), (CheckedRelease(None, workspace.revision(STAGED).label, 0),))
    with suppress(ApidocError):
        fork, head = merge_base(workspace, request), workspace.revision(request.new)
        # A version, or the notes of another revision, apply to the head alone.
        differs_anyway = request.release or head.release or request.notes_at
        reads_elsewhere = workspace.settings.libraries or workspace.settings.headers.generate
        if not (differs_anyway or reads_elsewhere) and _has_same_inputs(workspace, fork, head):
            old, new = choose_sides(workspace, request.old, request.new, merge_base=fork.commit)
            _require_usable_settings(workspace, old, new, fork)
            tally = CheckedRelease(old.label if old else None, new.label, 0)
            return CheckResult((), (tally,), diagnostics=(_WHY,))
    return None


def _require_usable_settings(
    workspace: Workspace, old: Revision | None, new: Revision, fork: Revision
) -> None:
    settings = workspace.settings
    if settings.rules or settings.waivers or settings.notes:
        from apidoc.checks.engine import validate
        from apidoc.release.release import Release

        validate(settings)
        if settings.notes:
            Release(workspace, range_between(workspace, old, new, merge_base=fork.commit)).require_notes()


def _has_same_inputs(workspace: Workspace, fork: Revision, head: Revision) -> bool:
    settings, before, after = workspace.settings, fork.tree, head.tree
    public = public_headers(after, settings.headers)
    if settings.headers.paths and not (public and public == public_headers(before, settings.headers)):
        return False
    if not all(_is_same(path, before, after) for path in public):
        return False
    if not all(after.glob([notes.path]) for notes in settings.notes if notes.path):
        return False  # they are on the disk alone, or on standard input
    trees = (after, workspace.current.tree)  # the settings in force are the work tree's
    if not all(_is_same(path, before, tree) for path in workspace.settings_files for tree in trees):
        return False

    patterns = list(_named_in(settings, after))
    named = {*before.glob(patterns), *after.glob(patterns)}
    if any(map(globs.is_outside, patterns)) or before.absent_submodules != after.absent_submodules:
        return False
    # Hashing a whole work tree would cost more than it saves, so there only the inputs are compared.
    paths = {*before.paths, *after.paths}
    suspects = paths if after.identity is None else {p for p in paths if not _is_same(p, before, after)}
    if not all(_is_same(path, before, after) for path in (*named, *filter(_is_named_as_input, suspects))):
        return False

    if _are_only_programs(suspects, after):
        return True
    if (built := _read_by_the_build(workspace, fork, head)) is None:
        return False
    read, headers = built
    # An include is never followed into a source file.
    if any(not path.endswith(SOURCE_SUFFIXES) for path in suspects):
        headers = _with_included({*headers, *public, *filter(is_header, after.paths)}, paths, after, settings)
    return all(_is_same(path, before, after) for path in suspects.intersection([*read, *headers]))


def _is_same(path: str, before: Tree, after: Tree) -> bool:
    was, now = (
        (tree.content_id(path), tree.real_path(path)) if tree.exists(path) else None
        for tree in (before, after)
    )
    return was == now


def _is_named_as_input(path: str) -> bool:
    return is_header(path) or bears_on_build(path) or may_be_notes(path) or path.endswith(SETTINGS_NAMES)


def _named_in(settings: Settings, tree: Tree) -> Iterator[str]:
    """Yield the globs of the files that apidoc's settings name, and those of towncrier."""
    coverage = settings.coverage
    yield from (*settings.releases.version_files, *settings.docs.lists, f"{settings.bench.results}/*/*")
    yield from (*coverage.tests, *coverage.benchmarks, *coverage.macros)
    yield from (pattern for facts in coverage.facts if facts.source is None for pattern in facts.paths)
    yield from filter(None, [settings.templates, *(p for n in settings.notes for p in (n.path, n.fragments))])
    for folder in {posixpath.dirname(path) for path in tree.paths if path.endswith(SETTINGS_NAMES)}:
        if towncrier := read_towncrier(tree, folder):
            yield from (towncrier.notes_path, *towncrier.folders.values())


def _are_only_programs(paths: Collection[str], tree: Tree) -> bool:
    """Tell whether all are sources of tests or examples that no file of the library's build names."""
    if not all(p.endswith(SOURCE_SUFFIXES) and FOREIGN.search(p) and not VENDORED.search(p) for p in paths):
        return False
    stems = {PurePosixPath(path).stem.encode() for path in paths}
    texts = (tree.read(path, limits.SOURCE_BYTES) for path in filter(bears_on_build, tree.paths))
    return not any(stem in text for text in texts for stem in stems)


def _read_by_the_build(
    workspace: Workspace, fork: Revision, head: Revision
) -> tuple[Collection[str], Collection[str]] | None:
    """Return the files that the build reads, and its headers. None if any file may bear on it."""
    # Headers are looked for in the library's own build, and then in the repository's.
    (earlier, _), (later, folder) = build_tree(workspace, fork), build_tree(workspace, head)
    read, headers = set[str](), set[str]()
    for prefix, (before, after) in {folder: (earlier, later), "": (fork.tree, head.tree)}.items():
        inputs = build_inputs(after)
        # A file that comes or goes may meet a glob, or a test of whether it exists.
        if inputs.is_open or (set(before.paths) != set(after.paths) and build_inputs(before) != inputs):
            return None
        read.update(prefix + path for path in inputs.read)
        headers.update(prefix + path for path in inputs.headers)
    return read, headers


def _with_included(headers: set[str], paths: Collection[str], tree: Tree, settings: Settings) -> set[str]:
    """Add every file that has the name of one that the headers include, in whichever folder."""
    by_name = defaultdict(list)
    for path in paths:
        if path not in headers and not path.endswith(SOURCE_SUFFIXES):
            by_name[file_name(path)].append(path)

    def included(path: str) -> list[str]:
        with suppress(limits.TooLargeError):  # the parser does not read it either
            text = header_text(tree, path, settings.headers.template_values) if tree.exists(path) else ""
            names = (posixpath.basename(globs.normalise(name[1:-1])) for name in included_names(text))
            return [namesake for name in names for namesake in by_name.pop(file_name(name), ())]
        return []

    waiting = list(headers)
    while waiting:
        found = included(waiting.pop())
        headers.update(found)
        waiting += found
    return headers
