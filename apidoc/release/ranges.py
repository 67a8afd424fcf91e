"""This module chooses the two revisions that a command is about. docs/releases.md states its rules."""

from dataclasses import replace

from packaging.version import Version

from apidoc.changes.version_macros import find_version_macros, stated_version
from apidoc.errors import ApidocError
from apidoc.sources.releases import ReleaseTag, find_releases, parse_version, tag_family, tag_prefix
from apidoc.workspace.apis import find_api
from apidoc.workspace.ranges import Range, lacks_tags
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace


def choose_sides(
    workspace: Workspace,
    old: str | None,
    new: str | None,
    release: str | None = None,
    merge_base: str | None = None,
) -> tuple[Revision | None, Revision]:
    """Return OLD and NEW. In a pull request, NEW is not taken for the release that its commit has."""
    workspace.reader.expect(2)
    new_side = workspace.revision(new)
    if merge_base is None and release is None:
        new_side = _as_release(workspace, new_side)
    if old is not None:
        return workspace.revision(old), new_side
    ceiling, baseline = new_side.version or _named_version(release), workspace.settings.releases.baseline
    if baseline is not None and baseline != "none":
        if workspace.repository.commit(baseline) is None:  # a setting cannot name a folder
            raise ApidocError(
                f"releases.baseline: {baseline!r} is not a revision of this repository. If this clone lacks "
                f"it, run: {workspace.repository.fetch_command}"
            )
        fixed = workspace.revision(baseline)
        if not (ceiling and fixed.version and ceiling <= fixed.version):
            return fixed, new_side
    return previous_release(workspace, new_side, ceiling, merge_base), new_side


def choose_range(
    workspace: Workspace,
    old: str | None,
    new: str | None,
    release: str | None = None,
    merge_base: str | None = None,
) -> Range:
    return range_between(workspace, *choose_sides(workspace, old, new, release, merge_base), release)


def range_between(
    workspace: Workspace, old: Revision | None, new: Revision, release: str | None = None
) -> Range:
    floor = (old.version or _version_behind(workspace, old)) if old else None
    if new.release and _named_version(release) not in (None, new.version):
        raise ApidocError(f"--release names an untagged revision, and {new.label} is a tag. Leave it out.")
    version = new.version or _named_version(release)
    if floor and version and version <= floor and old and old.release:
        raise ApidocError(f"{release or new.label} is not above {old.label}. Give the older release first.")
    if version is None:
        released = {earlier.version for earlier in _not_newer(workspace, new)}
        highest = max(_versions_in_notes(workspace, new), default=None)
        if highest and highest not in released and (floor is None or highest > floor):
            version = highest
    name = new.label if new.release else release or (str(version) if version else None)
    return Range(old, new, floor, version, name)


def _named_version(release: str | None) -> Version | None:
    if release is not None and parse_version(release) is None:
        raise ApidocError(
            f"--release: {release!r} is not a version. Write it as 1.2.0, or as the tag will be."
        )
    return parse_version(release) if release else None


def _as_release(workspace: Workspace, revision: Revision) -> Revision:
    """A commit that has a release tag is that release, and so is a work tree with the same headers."""
    tagged = [release for release in workspace.releases if release.commit == revision.commit]
    if revision.release or not tagged:
        return revision
    release = workspace.revision(tagged[-1].tag)
    if not revision.is_work_tree:
        return release
    unmodified = find_api(workspace, revision) == find_api(workspace, release)
    return replace(revision, label=release.label, release=release.release) if unmodified else revision


def _not_newer(workspace: Workspace, new: Revision) -> list[ReleaseTag]:
    """Return the releases that are not newer than NEW, so that a later backport changes nothing."""
    if new.commit is None:
        return []
    releases = workspace.releases
    if new.release and not any(
        tag_family(release.tag) == tag_family(new.release.tag) for release in releases
    ):
        own_line = f"{tag_prefix(new.release.tag)}[0-9]*"
        releases = find_releases(workspace.repository.tags.values(), own_line) or releases
    time = new.release.time if new.release else workspace.repository.commit_time(new.commit)[0]
    if all(release.time <= time for release in releases):
        return releases
    behind = workspace.repository.tags_behind(new.commit)  # clocks can be wrong
    return [release for release in releases if release.time <= time or release.tag in behind]


def previous_release(
    workspace: Workspace, new: Revision, ceiling: Version | None, merge_base: str | None = None
) -> Revision | None:
    baseline = workspace.settings.releases.baseline
    repository = workspace.repository
    if new.commit is None and not new.is_work_tree:
        raise ApidocError(f"{new.label} is a folder, so it has no previous release. Give OLD as well.")
    if not workspace.releases and not new.release and baseline != "none":
        raise ApidocError(lacks_tags(workspace))
    candidates = [
        release for release in _not_newer(workspace, new) if not ceiling or release.version < ceiling
    ]
    if merge_base and merge_base != new.commit:
        candidates = [release for release in candidates if release.commit != new.commit]
    chosen = (
        _likeliest(workspace, new, candidates)
        if candidates and not ceiling
        else next(reversed(candidates), None)
    )
    if repository.shallow and (chosen or baseline != "none"):
        # It may lack tags. Trust it only where the notes name no release between the two.
        between = [
            v
            for v in _versions_in_notes(workspace, new)
            if chosen and chosen.version < v and (not ceiling or v < ceiling)
        ]
        if chosen is None or len(between) > (0 if ceiling else 1):
            raise ApidocError(lacks_tags(workspace))
    return workspace.revision(chosen.tag) if chosen else None


def _likeliest(workspace: Workspace, new: Revision, candidates: list[ReleaseTag]) -> ReleaseTag:
    """Return the release that an untagged revision follows, on a maintenance branch as on the main one."""
    assert new.commit is not None
    behind = workspace.repository.tags_behind(new.commit)
    if candidates[-1].tag in behind:
        return candidates[-1]
    by_version = {release.version: release for release in candidates}
    chosen = next((by_version[v] for v in _versions_in_notes(workspace, new) if v in by_version), None)
    if chosen is None and (stated := _stated_version(workspace, new)):
        chosen = next((release for release in reversed(candidates) if release.version <= stated), None)
    ancestors = [release for release in candidates if release.tag in behind]
    return max([chosen or candidates[-1], *ancestors], key=lambda release: release.version)


def _version_behind(workspace: Workspace, old: Revision) -> Version | None:
    if old.commit is None:
        return (
            parse_version(old.label)
            or _stated_version(workspace, old)
            or next(iter(_versions_in_notes(workspace, old)), None)
        )
    candidates = _not_newer(workspace, old)
    return _likeliest(workspace, old, candidates).version if candidates else None


def _stated_version(workspace: Workspace, revision: Revision) -> Version | None:
    api = find_api(workspace, revision)
    return (
        stated_version(find_version_macros(api, workspace.settings.releases.version_macros)) if api else None
    )


def _versions_in_notes(workspace: Workspace, revision: Revision) -> list[Version]:
    """Return the versions newest first, also where the file has them oldest first."""
    from apidoc.notes.files import readable_notes

    versions = []
    for file in readable_notes(workspace, revision):
        named = [section.version for section in file.outline.sections if section.version]
        versions += named[::-1] if named and named[0] < named[-1] else named
    return list(dict.fromkeys(versions))
