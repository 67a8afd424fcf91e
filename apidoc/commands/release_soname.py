"""Moves SOVERSION, or libtool's three numbers, as a release's binary changes require.

SOVERSION goes up by one after a binary break, unless it is already raised or the break is waived. libtool's
c:r:a becomes c+1:0:0 after a binary break, c+1:0:a+1 after a new function or variable, and else c:r+1:a.
"""

import re
from collections.abc import Container

from apidoc.build.libraries import SharedLibraries
from apidoc.build.model import SharedLibrary
from apidoc.checks.engine import RULES, run_rules
from apidoc.checks.soname import LibraryChange, library_changes
from apidoc.commands.release_files import is_of_another, with_replacements
from apidoc.notes.layout import split_lines
from apidoc.release.release import Release
from apidoc.sources.draft import DraftTree
from apidoc.sources.tree import Subtree

_LIBTOOL = "-version-info"
_ORDER = ("broken", "perhaps broken", "extended", "same")


def with_sonames(release: Release, draft: DraftTree) -> tuple[DraftTree, list[str]]:
    """Return the draft with the numbers moved, and what is left to set by hand."""
    if release.settings.rules.get("soname") == "off":
        return draft, []
    unwaived = {finding.symbol for finding in run_rules(release, [RULES["soname"]]).findings}
    macros = {(macro.file, macro.line) for macro in release.version_macros}
    by_hand, build = [], None
    # Libraries may share a number, and another build system may work its own out of libtool's.
    changes = library_changes(release, unwaived)
    for change in sorted(changes, key=lambda c: (_ORDER.index(c.effect), c.old.setting != _LIBTOOL)):
        if change.old.setting != _LIBTOOL and change.effect in ("extended", "same"):
            continue
        build = build or _read(draft, change.prefix)
        now = build.by_target.get((change.old.system, change.old.target))
        if now is None or (wanted := _wanted(change, now)) is None:
            continue
        setting = f"{now.setting} of {now.stem} ({now.system})"
        value = ":".join(map(str, wanted)) if now.setting == _LIBTOOL else f"a number above {now.version}"
        if change.effect == "perhaps broken":
            by_hand.append(f"If the binary break is in {now.stem}, set {setting} to {value}.")
        elif moved := _moved(draft, build, now, wanted, change.prefix, macros):
            draft, build = moved
            by_hand += _stale_file_version(draft, build, now, change.prefix)
        else:
            place = build.where_set(now)
            where = f"{change.prefix}{place[0]}:{place[1]}: " if place else ""
            by_hand.append(f"{where}Set {setting} to {value}.")
    return draft, by_hand


def _stale_file_version(
    draft: DraftTree, build: SharedLibraries, was: SharedLibrary, prefix: str
) -> list[str]:
    """Point at `VERSION 4.1.0` beside a SOVERSION that has left 4, as the file would keep its old name."""
    now = build.by_target[was.system, was.target]
    if now.setting == _LIBTOOL or not (place := build.where_set(now)):
        return []
    near = "\n".join(draft.text(prefix + place[0]).split("\n")[max(place[1] - 4, 0) : place[1] + 3])
    stated = re.finditer(rf"(?i)version[\s:'\"]+({re.escape(was.version)}(?:\.\d+)+)", near)
    numbers = [found[1] for found in stated if not is_of_another(near, found.start(1))]
    return [
        f"{prefix}{place[0]}:{place[1]}: Make the library's version {number} begin with {now.version}."
        for number in numbers
        if number != now.project_version
    ]


def _read(draft: DraftTree, prefix: str) -> SharedLibraries:
    return SharedLibraries(Subtree(draft, prefix.removesuffix("/")) if prefix else draft)


def _numbers(library: SharedLibrary) -> list[int]:
    return [int(number) for number in re.findall("[0-9]+", library.value)]


def _wanted(change: LibraryChange, now: SharedLibrary) -> list[int] | None:
    """Return the setting's numbers for the release, or None if it has moved far enough."""
    old = change.old
    is_as_it_was = (old.soname, old.setting) == (now.soname, now.setting)
    if not (old.is_known and now.is_known and is_as_it_was and (numbers := _numbers(old))):
        return None
    if now.setting != _LIBTOOL:
        return [numbers[0] + 1, *numbers[1:]]
    current, revision, age = (*numbers, 0, 0)[:3]
    if change.effect == "same":
        return [current, revision + 1, age] if now.value == old.value else None
    if change.effect == "extended":
        return [current + 1, 0, age + 1] if _numbers(now)[0] == current else None
    return [current + 1, 0, 0]


def _moved(
    draft: DraftTree,
    build: SharedLibraries,
    library: SharedLibrary,
    wanted: list[int],
    prefix: str,
    macros: Container[tuple[str, int]],
) -> tuple[DraftTree, SharedLibraries] | None:
    """Edit each number where it is written, and read the build again to see that only the setting moved."""
    key, now = (library.system, library.target), _numbers(library)
    if any(wanted[len(now) :]):
        return None
    for index in range(len(now)):
        if not (step := wanted[index] - _numbers(build.by_target[key])[index]):
            continue
        place = build.where_written(build.by_target[key], index)
        if place is None or int(place.text) + step < 0 or (prefix + place.file, place.line) in macros:
            return None
        text = draft.text(prefix + place.file)
        lines = split_lines(text)[: place.line - 1]
        start = sum(map(len, lines)) + place.column + (place.line == 1 and text.startswith("\ufeff"))
        replacement = start, start + len(place.text), str(int(place.text) + step)
        draft = draft.with_text(prefix + place.file, with_replacements(text, [replacement]))
        build = _read(draft, prefix)
        after = build.by_target.get(key)
        if not after or after.project_version != library.project_version or len(_numbers(after)) != len(now):
            return None
    return (draft, build) if _numbers(build.by_target[key]) == wanted[: len(now)] else None
