"""Prepares a release in the work tree. All edits go to a draft, which is saved if it passes the check."""

import copy
import dataclasses
import os
import shlex
import tempfile
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from msgspec.structs import replace
from packaging.version import Version

from apidoc.bench.results import release_folder
from apidoc.changes.version_macros import constants_of, stated_version
from apidoc.checks.release_files import own_statements, propose_version_files
from apidoc.commands.check import check_release
from apidoc.commands.fix import has_read_only_notes, write_notes
from apidoc.commands.release_files import with_version
from apidoc.commands.release_macros import wanted_values, with_value
from apidoc.commands.release_soname import with_sonames
from apidoc.commands.release_version import choose_version, tag_for
from apidoc.errors import ApidocError
from apidoc.files import FileEdit, apply_edits
from apidoc.model.findings import CheckResult, Edit, PreparedRelease
from apidoc.release.ranges import choose_range, choose_sides, range_between
from apidoc.release.release import Release
from apidoc.sources.draft import DraftTree
from apidoc.sources.forge import forge_of
from apidoc.sources.releases import parse_version
from apidoc.sources.tree import FolderTree
from apidoc.workspace.builds import build_tree
from apidoc.workspace.workspace import Workspace
from apidoc.writing.target import for_editing


def prepare_release(
    workspace: Workspace,
    version: str | None,
    *,
    own_version: str | None,
    bench: bool,
    rounds: int | None,
    dry_run: bool,
) -> PreparedRelease:
    tree = workspace.current.tree
    if workspace.repository.bare or not isinstance(tree, FolderTree):
        raise ApidocError("A bare repository has no files to edit. Run this in a clone with a work tree.")
    if own_version is not None and parse_version(own_version) is None:
        raise ApidocError(f"--own-version {own_version}: give the library's own number, such as 3.27.0.")
    if tagged := _tagged_already(workspace, version):
        workspace.notify(f"This commit is {tagged} already, and no file has changed since.")
        released = Release(workspace, choose_range(workspace, None, tagged), is_built=_is_built(workspace))
        check = check_release(released, needs_notes=False)
        return PreparedRelease(
            tagged, (), (), check, _publishing(workspace, tagged) if check.passes() else ()
        )
    tag = _choose_tag(workspace, version)
    preparation = _Preparation(workspace, tag, own_version)
    numbered = preparation.with_versions(DraftTree(tree))
    numbered, by_hand = with_sonames(preparation.release_in(numbered), numbered)
    draft = preparation.with_notes(numbered)
    # Checked before any build, so that a mistake in the notes costs none.
    check = preparation.check(draft, is_built=not bench and _is_built(workspace))
    if bench and check.passes() and _needs_measuring(workspace, tag, dry_run):
        from apidoc.commands.release_bench import measure

        with tempfile.TemporaryDirectory(prefix="apidoc-release-") as folder:
            results, libraries = measure(_over(workspace, draft), tag, rounds, Path(folder))
            draft = preparation.with_notes(numbered.with_edits(results))
            check = preparation.check(draft, is_built=bool(libraries), libraries=tuple(libraries))
    left = (*preparation.by_hand, *by_hand)
    if not check.passes():
        return PreparedRelease(tag, (), left, check, ())
    commands = (*_committing(preparation.release_in(draft), draft, tag), *_publishing(workspace, tag))
    apply_edits(draft.edits.values(), dry_run=dry_run)
    tree.forget_listing()
    edits = tuple(_shown(edit, workspace.root) for edit in draft.edits.values())
    return PreparedRelease(tag, edits, left, check, commands)


class _Preparation:
    """The steps of one release. Each takes a draft and returns the next."""

    def __init__(self, workspace: Workspace, tag: str, own_version: str | None) -> None:
        self._workspace, self._tag, self._own_version = workspace, tag, own_version
        self._releases: dict[DraftTree, Release] = {}
        self.by_hand: list[str] = []

    def release_in(self, draft: DraftTree) -> Release:
        if draft not in self._releases:
            self._releases[draft] = self._release_of(_over(self._workspace, draft))
        return self._releases[draft]

    def _release_of(self, workspace: Workspace) -> Release:
        return Release(workspace, choose_range(workspace, None, None, self._tag), is_built=False)

    def with_versions(self, draft: DraftTree) -> DraftTree:
        release = for_editing(self.release_in(draft), names_release=True)
        sections = [section for notes in release.notes for section in notes.file.outline.sections]
        own_numbers = [section.own_version for section in sections if section.version and section.own_version]
        version = parse_version(self._own_version or self._tag)
        if own_numbers and not self._own_version:
            version = next((notes.own.own_version for notes in release.notes if notes.own), None)
        if version is None:
            self.by_hand.append(
                "Set the library's own number, which is not the tag's, or give --own-version."
            )
            return draft
        floor = max((each for each in own_numbers if each < version), default=release.span.floor)
        earlier = list(filter(None, (stated_version(release.version_macros), floor)))
        wanted = {
            s.name: (s, value) for s, value in wanted_values(release, version, earlier) if value != s.value
        }
        for symbol, value in wanted.values():
            draft = draft if value is None else with_value(draft, symbol, value)
        listed = draft.glob(release.settings.releases.version_files)
        ever = {tag.version for tag in self._workspace.releases}
        for path in listed:
            text = draft.text(path)
            # A file may have been forgotten at earlier releases, or hold a number for the work since.
            first = (Version(found["number"]) for found in islice(own_statements(text), 1))
            stale = [each for each in first if each in ever or (floor and floor < each < version)]
            stated = with_version(text, version, [*earlier, *stale, Version(version.base_version)])
            if stated is None:
                cause = "The file is not UTF-8" if "\0" in text else "Its place there is not clear"
                self.by_hand.append(f"{path}: Set the version to {version}. {cause}.")
            else:
                draft = draft.with_text(path, stated)

        def unset(draft: DraftTree) -> set[str]:
            constants = constants_of(self.release_in(draft).new) if wanted else {}
            return {
                n for n, (_, value) in wanted.items() if n not in constants or constants[n].value != value
            }

        # A template is filled from one of the other files that state the version. Editing each shows which.
        tree, prefix = build_tree(release.workspace, release.span.new)
        others = {
            prefix + path for each in earlier if each != version for path in propose_version_files(tree, each)
        }
        for path in sorted(others - {*listed, *release.new.headers, *(s.file for s, _ in wanted.values())}):
            edited = draft.with_text(
                path, with_version(draft.text(path), version, earlier) or draft.text(path)
            )
            if unset(draft) and unset(edited) < unset(draft):
                draft = edited
            else:
                self._workspace.notify(
                    f"warning: {path} states the previous version. To have it set, add it to "
                    "`releases.version_files`."
                )
        for symbol, _ in map(wanted.__getitem__, sorted(unset(draft))):
            self.by_hand.append(f"{symbol.file}:{symbol.line}: Make {symbol.name} state {version}.")
        return draft

    def with_notes(self, draft: DraftTree) -> DraftTree:
        release, planned = self.release_in(draft), list[FileEdit]()
        if has_read_only_notes(release):
            return draft
        write_notes(
            release,
            None,
            names_release=True,
            commits=False,
            dry_run=True,
            own_version=self._own_version,
            planned=planned,
        )
        return draft.with_edits(planned)

    def check(self, draft: DraftTree, *, is_built: bool, libraries: tuple[str, ...] = ()) -> CheckResult:
        release = self.release_in(draft)
        if libraries:
            workspace = release.workspace.with_settings(replace(release.settings, libraries=libraries))
            overrides = replace(workspace.overrides, libraries=libraries)
            release = self._release_of(dataclasses.replace(workspace, overrides=overrides))
        return check_release(release.copy_with(is_built=is_built), needs_notes=False)


def _over(workspace: Workspace, draft: DraftTree) -> Workspace:
    """Return the workspace with the draft as its work tree."""
    revisions = copy.copy(workspace.revisions)
    revisions.current = dataclasses.replace(workspace.current, tree=draft)
    return dataclasses.replace(workspace, revisions=revisions)


def _has_changes(workspace: Workspace) -> bool:
    return bool(workspace.repository.run("diff", "--name-only", "HEAD", "--").strip())


def _tagged_already(workspace: Workspace, version: str | None) -> str | None:
    """Return the release's tag, if the work tree is just that."""
    here = [tag for tag in workspace.releases if tag.commit == workspace.current.commit]
    meant = [tag.tag for tag in here if version is None or tag.version == parse_version(version)]
    return meant[-1] if meant and not _has_changes(workspace) else None


def _choose_tag(workspace: Workspace, version: str | None) -> str:
    if version is None:
        old, new = choose_sides(workspace, None, None)
        old = workspace.revision(new.release.tag) if new.release else old
        version = str(choose_version(Release(workspace, range_between(workspace, old, workspace.current))))
    tag = tag_for(version, workspace.releases)
    same = [each.tag for each in workspace.releases if each.version == parse_version(version)]
    if same or tag in workspace.repository.tags:
        raise ApidocError(
            f"{(same or [tag])[0]} is tagged already, so nothing was changed. Give a higher version."
        )
    return tag


def _is_built(workspace: Workspace) -> bool:
    """Tell whether the libraries of the settings are there to check. Those of the command line must be."""
    named = () if workspace.overrides.libraries else workspace.settings.libraries
    absent = [path for path in named if not workspace.place(path).exists()]
    if absent:
        workspace.notify(f"warning: the exports were not checked, as {absent[0]} is not built.")
    return not absent


def _needs_measuring(workspace: Workspace, tag: str, dry_run: bool) -> bool:
    if folder := release_folder(workspace, tag):
        workspace.notify(f"{folder.shown} holds results, so nothing is built. Delete it to measure again.")
    elif dry_run:
        workspace.notify("A dry run builds and measures nothing.")
    return not (folder or dry_run)


def _committing(release: Release, draft: DraftTree, tag: str) -> Iterable[str]:
    workspace = release.workspace
    results = release_folder(workspace, tag)
    own = {*(notes.file.path for notes in release.notes), *release.new.headers}
    untracked = workspace.repository.run("ls-files", "-z", "--others", "--exclude-standard").split("\0")
    created = [_shown(edit, workspace.root).path for edit in draft.edits.values() if edit.before is None]
    new = {
        results.shown if results and path.startswith(f"{results.shown}/") else path
        for path in (*untracked, *created)
        if path in own or path in created or (results and path.startswith(f"{results.shown}/"))
    }
    if new:
        yield shlex.join(
            ["git", "add", *(os.path.relpath(workspace.root / p, workspace.folder) for p in sorted(new))]
        )
    if new or draft.edits or _has_changes(workspace):
        yield shlex.join(["git", "commit", "-a", "-m", f"Release {tag}"])
    yield shlex.join(["git", "tag", "-a", tag, "-m", f"Release {tag}"])


def _publishing(workspace: Workspace, tag: str) -> tuple[str, ...]:
    name, forge = shlex.quote(tag), forge_of(workspace.repository.remote_url())
    notes = f"apidoc notes {name} --format markdown"
    if forge and not forge.is_gitlab:
        notes += f" | gh release create {name} --verify-tag --notes-file -"
    elif forge:
        notes += f" | glab release create {name} --notes-file -"
    return f"git push --atomic origin HEAD {name}", notes


def _shown(edit: FileEdit, root: Path) -> Edit:
    before, after = (
        (content or b"").decode("utf-8-sig", errors="replace") for content in (edit.before, edit.after)
    )
    return Edit(Path(os.path.relpath(edit.path, root)).as_posix(), before, after)
