"""Gathers what the tags say about version constants. Other releases are searched as text, and not parsed."""

import re
from collections.abc import Sequence
from functools import cache, partial

from packaging.version import Version

from apidoc import limits
from apidoc.build.names import generated_name
from apidoc.changes.version_macros import Values, VersionEvidence
from apidoc.model.symbols import Symbol, unqualified
from apidoc.sources.tree import Tree
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace

_RELEASES_SEARCHED = 24
_GIVEN = r'(?:\[\])?[\s=({]+("[^"]*"|0[xX][\da-fA-F]+|\d{1,18})'
_FROM_A_VERSION = re.compile(
    r"""\#[ \t]*define[ \t]+(\w+)[ \t("]+
    (?:@|\$\{) ([\w-]+?)_VERSION(?:_(?:MAJOR|MINOR|PATCH|TWEAK))? [@}]
    [ \t)"]* (?:/[/*]|\r?$)""",
    re.VERBOSE | re.MULTILINE,
)


def version_evidence(workspace: Workspace, old: Revision | None, new: Revision) -> VersionEvidence:
    @cache
    def nearby() -> dict[str, Version]:
        releases = workspace.releases if new.commit else []
        anchor = new.release or (old.release if old else None)
        middle = next((n for n, r in enumerate(releases) if anchor and r.tag == anchor.tag), len(releases))
        nearest = sorted(enumerate(releases), key=lambda each: abs(each[0] - middle))[:_RELEASES_SEARCHED]
        return {release.commit: release.version for _, release in nearest}

    known: dict[tuple[str, str], Values] = {}

    def written(constants: Sequence[Symbol]) -> list[Values]:
        names, file = [unqualified(symbol.name) for symbol in constants], constants[0].file
        if unknown := [name for name in names if (name, file) not in known]:
            lines = workspace.repository.lines_with(unknown, file, list(nearby())) if nearby() else []
            for name in unknown:
                given = re.compile(rf"\b{re.escape(name)}\b{_GIVEN}")
                known[name, file] = {
                    nearby()[commit]: _value(found[1])
                    for commit, line in lines
                    if (found := given.search(line))
                }
        return [known[name, file] for name in names]

    @cache
    def filled_in(file: str) -> list[str]:
        find = partial(_filled_from_project_version, new.tree, file)
        return workspace.cached_for([new.tree], ("version macros", file), list[str], find)

    def is_filled_in(symbol: Symbol) -> bool:
        return generated_name(symbol.file) != symbol.file and symbol.name in filled_in(symbol.file)

    return VersionEvidence(
        old.version if old else None, new.version, lambda: list(nearby().values()), written, is_filled_in
    )


def _filled_from_project_version(tree: Tree, template: str) -> list[str]:
    """Return the template's macros whose whole value is the project's version, or a part of it."""
    from apidoc.build.reader import read_build

    text = tree.skim(template, limits.HEADER_BYTES).decode(errors="replace") if tree.exists(template) else ""
    found = _FROM_A_VERSION.findall(text)
    owners = {"PROJECT", "CMAKE_PROJECT", "PACKAGE", *(read_build(tree).project_names if found else ())}
    return [name for name, owner in found if owner in owners]


def _value(literal: str) -> int | str:
    return literal[1:-1] if literal[0] == '"' else int(literal, 16 if literal[1:2] in ("x", "X") else 10)
