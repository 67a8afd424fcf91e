"""Checks the version in a shared library's soname against the binary changes in its headers.

Libraries are paired between the two builds by build system and target. Each change is assigned to the
libraries that export it or own its header. A break is reported if all of those keep their soname, and a new
soname is reported if no change calls for it.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec.structs import replace
from packaging.version import Version

from apidoc.build.model import SharedLibrary
from apidoc.checks.rule import about, rule
from apidoc.graphs import reached_from
from apidoc.model.changes import Change
from apidoc.model.findings import Finding
from apidoc.model.symbols import LINKED_KINDS
from apidoc.release.release import Release
from apidoc.sources.tree import Tree
from apidoc.workspace.builds import build_differs, build_tree
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace

if TYPE_CHECKING:
    from apidoc.build.libraries import SharedLibraries


@rule("soname", "warning")
def soname(release: Release) -> Iterator[Finding]:
    """A binary break keeps the library's soname, or the soname moves with no break.

    Under the same soname, programs that were built against the previous release load the new library, and
    fail. Under a new one, each of them must be built again. The soname comes from CMake's SOVERSION, Meson's
    soversion, libtool's -version-info or a Makefile's -soname, and from the built library if one is named.

    One that follows the release's version may move freely. Waive the finding if a change of behaviour, which
    the headers do not show, called for the new soname.
    """
    if (old := _final_release_before(release)) is None:
        return
    breaks = [c for c in release.changes if c.breaking and _breaks_binaries(c) and not c.experimental]
    if breaks or (build_differs(old.tree, release.span.new.tree) and _shows_every_change(release)):
        sonames = _Sonames(release, old)
        yield from sonames.kept_despite(breaks)
        yield from sonames.moved_without_need()


class LibraryChange(NamedTuple):
    """What a release does to the binary interface of one library."""

    old: SharedLibrary
    prefix: str
    """What to put before the paths of its build."""
    effect: Literal["broken", "perhaps broken", "extended", "same"]


def library_changes(release: Release, unwaived: Container[str | None]) -> list[LibraryChange]:
    """Return each library that both revisions build. Only the breaks of the `unwaived` symbols count."""
    if (old := _final_release_before(release)) is None:
        return []
    breaks = [c for c in release.changes if c.breaking and _breaks_binaries(c) and c.name in unwaived]
    added = [c for c in release.changes if c.change == "added" and c.kind in LINKED_KINDS]
    return list(_Sonames(release, old).effects(breaks, [c for c in added if not c.symbol.inline]))


def _final_release_before(release: Release) -> Revision | None:
    """Return OLD, unless it is a release candidate, whose soname promises nothing."""
    floor = release.span.floor
    return None if floor and floor.is_prerelease else release.span.old


def _shows_every_change(release: Release) -> bool:
    return not (release.comparison.not_compared or release.has_unseen_changes)


def _breaks_binaries(change: Change) -> bool:
    """Tell whether the change certainly breaks binaries, and not only sources."""
    if change.routine or "binary" not in change.breaks:
        return False
    return change.change == "removed" or any(d.breaking and "binary" in d.breaks for d in change.details)


class _LibraryPair(NamedTuple):
    """One library of one build system, at OLD and at NEW."""

    old: SharedLibrary
    new: SharedLibrary

    @property
    def is_known(self) -> bool:
        return self.old.is_known and self.new.is_known

    @property
    def is_kept(self) -> bool:
        return self.is_known and self.old.soname == self.new.soname


class _Libraries:
    """The shared libraries of a tree. Its build is read only for an answer that the cache lacks."""

    def __init__(self, workspace: Workspace, tree: Tree) -> None:
        self._workspace, self._tree = workspace, tree
        listed, self.stopped = workspace.cached_for(
            [tree],
            "libraries",
            tuple[list[SharedLibrary], str | None],
            lambda: (list(self._read.by_target.values()), self._read.stopped),
        )
        self.by_target = {(library.system, library.target): library for library in listed}

    def where_set(self, library: SharedLibrary, is_brief: bool) -> tuple[str, int] | None:
        def find() -> list[tuple[str, int]]:
            return [place] if (place := self._read.where_set(library, is_brief)) else []

        what = "soname's place", library.system, library.target, is_brief
        return next(iter(self._workspace.cached_for([self._tree], what, list[tuple[str, int]], find)), None)

    @cached_property
    def _read(self) -> "SharedLibraries":
        from apidoc.build.libraries import SharedLibraries

        return SharedLibraries(self._tree)


class _Sonames:
    """The libraries that both revisions build, and the changes that each answers for."""

    def __init__(self, release: Release, old: Revision) -> None:
        self._release = release
        tree, self._prefix = build_tree(release.workspace, release.span.new)
        self._after = _Libraries(release.workspace, tree)
        earlier, _ = build_tree(release.workspace, old)
        self._before = _Libraries(release.workspace, earlier).by_target if self._after.by_target else {}
        self._built = release.exports.sonames if release.exports else {}
        self._by_system: dict[str, list[_LibraryPair]] = defaultdict(list)
        for key, library in sorted(self._after.by_target.items(), key=lambda item: len(item[1].stem)):
            if key in self._before:
                self._by_system[library.system].append(
                    self._as_built(_LibraryPair(self._before[key], library))
                )

    def kept_despite(self, breaks: Sequence[Change]) -> Iterator[Finding]:
        if breaks and self._after.stopped:
            self._release.workspace.notify(
                f"warning: the build files were not read to the end, as {self._after.stopped}. If the rest "
                "of them builds a shared library, check by hand whether its soname needs raising."
            )
        groups: dict[tuple[_LibraryPair, ...], list[Change]] = defaultdict(list)
        for pairs in self._by_system.values():
            for change in breaks:
                owners, is_certain = self._owners(change, pairs)
                for group in [(owner,) for owner in owners] if is_certain else [tuple(owners)]:
                    groups[group].append(change)
        for group, changes in groups.items():
            for unknown in (pair.new for pair in group if not pair.is_known):
                self._release.workspace.notify(
                    f"A soname was not checked: only a run of {unknown.system} gives its {unknown.setting}."
                )
            if not group or not all(pair.is_kept for pair in group) or self._moves_on_release(group[0]):
                continue
            names = " or ".join(dict.fromkeys(pair.new.soname for pair in group))
            problem = f"programs that were built with {names} of {self._release.previous}"
            ending = f"{problem}, and the soname is the same. {_remedy(group[0])}"
            file, line = self._place(group[0].new)
            for change in changes:
                message = f"{change.name} was {change.change}, which breaks {ending}"
                yield replace(about(change, message, f"These changes break {ending}"), file=file, line=line)

    def effects(self, breaks: Sequence[Change], added: Sequence[Change]) -> Iterator[LibraryChange]:
        for pairs in self._by_system.values():
            broken = [self._owners(change, pairs) for change in breaks]
            extended = {owner for change in added for owner in self._owners(change, pairs)[0]}
            for pair in pairs:
                if sure := [
                    is_certain or len(owners) == 1 for owners, is_certain in broken if pair in owners
                ]:
                    yield LibraryChange(pair.old, self._prefix, "broken" if any(sure) else "perhaps broken")
                else:
                    yield LibraryChange(pair.old, self._prefix, "extended" if pair in extended else "same")

    def moved_without_need(self) -> Iterator[Finding]:
        release = self._release
        if not _shows_every_change(release):
            return
        changes = (*release.changes, *release.comparison.internal)
        reasons = [change for change in changes if change.breaking is not False and not change.routine]
        for pairs in self._by_system.values():
            # Libraries that share a number move together.
            needed = {
                (pair.old.version, pair.new.version)
                for change in reasons
                for pair in self._owners(change, pairs)[0] or pairs
            }
            for old, new in (pair for pair in pairs if pair.is_known):
                # The merge base of a pull request shares its built library, and is told apart by its files.
                stated = self._after.by_target[new.system, new.target]
                if old.version in (new.version, stated.version) or (old.version, new.version) in needed:
                    continue
                before, after = (
                    _parts_followed(old, release.span.floor),
                    _parts_followed(new, release.version),
                )
                if after > 1 or (before and after):
                    continue
                needed.add((old.version, new.version))
                file, line = self._place(new, is_brief=True)  # whoever moved it knows where it is
                remedy = (
                    "Raise age with current" if new.setting == "-version-info" else f"Put {new.setting} back"
                )
                yield Finding(
                    file=file,
                    line=line,
                    message=f"The soname moved from {old.soname} to {new.soname}, so every program must "
                    f"be built again, and the headers show no break. {remedy}, unless the behaviour changed.",
                )

    def _as_built(self, pair: _LibraryPair) -> _LibraryPair:
        """Take NEW's soname from the built library, which any of the build systems may have made."""
        for built in self._built.values():
            stem, _, version = built.partition(".so.")
            if stem == pair.new.stem and version:
                kept = any(earlier.soname == built for earlier in self._before.values())
                return _LibraryPair(
                    pair.old, replace(pair.new, version=pair.old.version if kept else version)
                )
        return pair

    def _owners(self, change: Change, pairs: list[_LibraryPair]) -> tuple[list[_LibraryPair], bool]:
        """Return the libraries that a change may touch, and whether it is certain to touch each."""
        if len(pairs) == 1:
            return pairs, True
        exports = self._release.exports
        built = self._built.get(exports.library_of(change.symbol) or "", "") if exports else ""
        if exporting := [pair for pair in pairs if built.startswith(f"{pair.new.stem}.so")]:
            return exporting, True
        old = self._release.old
        files = {(change.old or change.symbol).file, *filter(None, map(self._homes.get, change.affects))}
        declared = {pair: self._public(pair.old.headers) for pair in pairs}
        near = {pair: declared[pair] or self._public(pair.old.near_headers) for pair in pairs}
        own = near if all(near.values()) else declared
        if owners := [pair for pair in pairs if own[pair] & files]:
            return owners, all(declared[pair] for pair in owners)
        reaching = (p for p in pairs if any(files & reached_from([path], old.includes) for path in own[p]))
        return [*reaching, *(pair for pair in pairs if not own[pair])] or pairs, False

    def _public(self, paths: Sequence[str]) -> set[str]:
        return {self._prefix + path for path in paths}.intersection(self._release.old.headers)

    @cached_property
    def _homes(self) -> dict[str, str]:
        return {symbol.name: symbol.file for symbol in self._release.old.symbols}

    def _moves_on_release(self, pair: _LibraryPair) -> bool:
        """Tell whether it holds the minor version of a release that is not numbered yet."""
        return self._release.version is None and _parts_followed(pair.old, self._release.span.floor) > 1

    def _place(self, library: SharedLibrary, is_brief: bool = False) -> tuple[str | None, int | None]:
        place = self._after.where_set(library, is_brief) if re.search("[0-9]", library.value) else None
        return (self._prefix + place[0], place[1]) if place else (None, None)


def _parts_followed(library: SharedLibrary, release: Version | None) -> int:
    """Count the parts of the project's version that the soname repeats, as 1.6 or 16 does two of 1.6.40."""
    for version in (str(release or ""), library.project_version):
        parts = re.findall("[0-9]+", version)
        for count in range(1, len(parts) + 1):
            if library.version.partition("-")[0] in (".".join(parts[:count]), "".join(parts[:count])):
                return count
    return 0


def _remedy(pair: _LibraryPair) -> str:
    current = pair.old.value.partition(":")[0]
    if pair.old.setting == pair.new.setting == "-version-info":
        return f"Set -version-info to {int(current) + 1}:0:0, or undo the break."
    return f"Raise the number in {pair.new.setting}, or undo the break."
