"""Makes a series of folders, such as unpacked SDKs, stand for a library's releases.

Folders are ordered by the version in their name, else in their path, else in their version macros. A release
has its folder's name, or its version if names repeat.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from operator import and_
from pathlib import Path

from msgspec import structs
from packaging.version import Version

from apidoc.changes.version_macros import find_version_macros, stated_version
from apidoc.errors import ApidocError
from apidoc.sources.numbering import ReleaseTag
from apidoc.sources.releases import parse_version
from apidoc.sources.tree import FolderTree
from apidoc.workspace.apis import read_api
from apidoc.workspace.revisions import Revision, Revisions
from apidoc.workspace.workspace import Workspace

_DOTTED = re.compile(r"\d+(?:\.\d+)+")


def with_series(workspace: Workspace, names: Sequence[str]) -> Workspace:
    """Return a workspace whose releases are these folders. The newest takes the work tree's place."""
    if not names:
        return workspace
    for name in names:
        if not (workspace.folder / name).is_dir():
            raise ApidocError(f"{name} is not a folder. Give each release as an unpacked folder.")
    # A link such as `latest` is the folder that it leads to.
    folders = list(dict.fromkeys((workspace.folder / name).resolve() for name in names))
    trees = [FolderTree(folder) for folder in folders]
    versions = [
        named or _version_in_macros(workspace, tree)
        for named, tree in zip(_versions_in_names(folders), trees, strict=True)
    ]
    ordered = sorted(zip(versions, trees, strict=True), key=lambda each: each[0])
    for (version, first), (following, second) in pairwise(ordered):
        if version == following:
            raise ApidocError(
                f"{first.root} and {second.root} are both version {version}. Leave one out, or put "
                "different versions in their names."
            )
    are_distinct = len({folder.name for folder in folders}) == len(folders)
    series = []
    for version, tree in ordered:
        label = tree.root.name if are_distinct else str(version)
        series.append(Revision(label, tree, release=ReleaseTag(label, version, commit="", time=0, date="")))
    newest = ordered[-1][1].root
    notes = (
        str(place) if (place := workspace.folder / path).is_file() else path
        for path in workspace.overrides.notes
    )
    overrides = structs.replace(workspace.overrides, notes=tuple(notes))  # they may lie beside the folders
    settings = overrides.applied_to(workspace.settings)
    name = settings.name or re.sub(r"(?:^|[-_. ])v?\d.*|\d+\.\d.*", "", newest.name) or workspace.name
    settings = structs.replace(
        settings, name=name, releases=structs.replace(settings.releases, baseline=None)
    )
    config = workspace.config and workspace.folder / workspace.config
    return replace(
        workspace,
        revisions=Revisions(newest, series),
        config=config,
        overrides=overrides,
        given_settings=settings,
    )


def _versions_in_names(folders: Sequence[Path]) -> list[Version | None]:
    """Read each name as a tag. Failing that, take the first number in its path that not all paths have."""
    as_tags = [parse_version(folder.name) for folder in folders]
    numbers = [Counter(_DOTTED.findall(str(folder))) for folder in folders]
    shared = reduce(and_, numbers)
    return [
        tag if tag and as_tags.count(tag) == 1 else next(map(Version, own - shared), None)
        for tag, own in zip(as_tags, numbers, strict=True)
    ]


def _version_in_macros(workspace: Workspace, tree: FolderTree) -> Version:
    api = read_api(workspace, Revision(tree.root.name, tree))
    if version := stated_version(find_version_macros(api, workspace.settings.releases.version_macros)):
        return version
    raise ApidocError(
        f"Neither the name nor the macros of {tree.root} state a version. Put it in the name, as in "
        "sdk-1.2.0, or name the macros in releases.version_macros."
    )
