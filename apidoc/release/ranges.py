"""Chooses the two revisions that a command compares.

OLD is the revision given, or else the baseline, or else the highest release below NEW's version that is not
newer than NEW. If NEW has no version, its ancestry, notes and version macros show which release it follows. A
shallow clone is refused unless it is clear that no release lies between.
"""

from dataclasses import replace

from packaging.version import Version

from apidoc.errors import ApidocError
from apidoc.sources.numbering import ReleaseTag
from apidoc.sources.releases import parse_version, releases_spelt_like, tag_family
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
        if not (ceiling and fixed.version and ceiling <= fixed.version) or _restarts(
            workspace, fixed, new_side
        ):
            return fixed, new_side
    return previous_release(workspace, new_side, ceiling, merge_base), new_side


def choose_range(
    workspace: Workspace,
    old: str | None,
    new: str | None,
    release: str | None = None,
    merge_base: str | None = None,
) -> Range:
    workspace.reader.expect(2)
    return range_between(
        workspace, *choose_sides(workspace, old, new, release, merge_base), release, merge_base
    )


def range_between(
    workspace: Workspace,
    old: Revision | None,
    new: Revision,
    release: str | None = None,
    merge_base: str | None = None,
) -> Range:
    floor = None
    if old and old.commit and old.commit in (merge_base, new.commit) and not workspace.releases:
        floor = _closed_in_notes(workspace, old)
    elif old and not _restarts(workspace, old, new):
        floor = old.version or _version_behind(workspace, old)
    if new.release and _named_version(release) not in (None, new.version):
        raise ApidocError(f"--release names an untagged revision, and {new.label} is a tag. Leave it out.")
    version = new.version or _named_version(release)
    if floor and version and version <= floor and old and old.release:
        raise ApidocError(f"{release or new.label} is not above {old.label}. Give the older release first.")
    if version is None:
        released = {earlier.version for earlier in _not_newer(workspace, new)}
        highest = max(_versions_in_notes(workspace, new), default=None)
        is_untagged = highest and highest not in released and (floor is None or highest > floor)
        if highest and is_untagged and not _has_moved_on(workspace, new, highest, merge_base):
            version = highest
    name = new.label if new.release else release or (str(version) if version else None)
    return Range(old, new, floor, version, name, _given_up(workspace, new))


def _era(workspace: Workspace, revision: Revision) -> int:
    """Return how often the numbering had started afresh at the revision."""
    releases = workspace.releases if revision.commit else []
    if not (revision.commit and releases and releases[-1].era):
        return 0
    own = [release for release in releases if release.commit == revision.commit]
    time, _ = workspace.repository.commit_time(revision.commit)
    return max((release.era for release in own or releases if release.time <= time), default=0)


def _restarts(workspace: Workspace, old: Revision, new: Revision) -> bool:
    return old.commit is not None and _era(workspace, old) < _era(workspace, new)


def _given_up(workspace: Workspace, revision: Revision) -> Version | None:
    """Return the lowest version of an earlier era that stands above all of the revision's own."""
    if not (era := _era(workspace, revision)):
        return None
    top = max(release.version for release in workspace.releases if release.era == era)
    return min((r.version for r in workspace.releases if r.era < era and r.version > top), default=None)


def _closed_in_notes(workspace: Workspace, revision: Revision) -> Version | None:
    """With no tags, return the highest version whose section takes no more entries."""
    from apidoc.notes.files import readable_notes

    versions = sorted(_versions_in_notes(workspace, revision))
    has_unreleased = any(file.unreleased for file in readable_notes(workspace, revision))
    return max(versions if has_unreleased else versions[:-1], default=None)


def _has_moved_on(workspace: Workspace, new: Revision, version: Version, merge_base: str | None) -> bool:
    """Say whether the version was branched off, as entries under "Unreleased" beside its section show.

    The pull request that numbers a section still answers for all of that release.
    """
    from apidoc.notes.files import readable_notes

    has_later_entries = any(
        item.form == "bullet"
        for file in readable_notes(workspace, new)
        if any(section.version == version for section in file.outline.sections)
        for section in file.unreleased
        for item in file.items(section)
    )
    if has_later_entries and merge_base:
        return version in _versions_in_notes(workspace, workspace.revision(merge_base))
    return has_later_entries


def _named_version(release: str | None) -> Version | None:
    if release is not None and parse_version(release) is None:
        raise ApidocError(
            f"--release: {release!r} is not a version. Write it as 1.2.0, or as the tag will be."
        )
    return parse_version(release) if release else None


def _as_release(workspace: Workspace, revision: Revision) -> Revision:
    """Return the revision as a release, if its commit has a release tag. A work tree's API must match."""
    tagged = [release for release in workspace.releases if release.commit == revision.commit]
    if revision.release or not tagged:
        return revision
    release = workspace.revision(tagged[-1].tag)
    if not revision.is_work_tree:
        return release
    from apidoc.workspace.apis import find_api

    unmodified = find_api(workspace, revision) == find_api(workspace, release)
    return replace(revision, label=release.label, release=release.release) if unmodified else revision


def _not_newer(workspace: Workspace, new: Revision, below: Version | None = None) -> list[ReleaseTag]:
    """Return the releases that are not newer than NEW, so that a later backport changes nothing."""
    if new.commit is None:
        return []
    releases = workspace.releases
    if new.release and not any(
        tag_family(release.tag) == tag_family(new.release.tag) for release in releases
    ):
        releases = releases_spelt_like(new.release.tag, workspace.repository.tags.values()) or releases
    era = _era(workspace, new)
    releases = [r for r in releases if r.era < era or (r.era == era and (not below or r.version < below))]
    time = new.release.time if new.release else max(map(workspace.repository.commit_time, new.heads))[0]
    if all(release.time <= time for release in releases):
        return releases
    behind = workspace.repository.tags_behind(*new.heads)  # clocks can be wrong
    return [release for release in releases if release.time <= time or release.tag in behind]


def previous_release(
    workspace: Workspace, new: Revision, ceiling: Version | None, merge_base: str | None = None
) -> Revision | None:
    if new in (series := workspace.revisions.series):
        return series[position - 1] if (position := series.index(new)) else None
    baseline = workspace.settings.releases.baseline
    repository = workspace.repository
    if new.commit is None and not new.is_work_tree:
        raise ApidocError(f"{new.label} is a folder, so it has no previous release. Give OLD as well.")
    if not workspace.releases and not new.release:
        if baseline != "none" and (repository.shallow or not merge_base):
            raise ApidocError(lacks_tags(workspace))
        if merge_base:
            if baseline != "none":
                workspace.notify(
                    "This clone has no release tag, so OLD is the merge base. If the library has "
                    f"releases, run: {repository.fetch_command}"
                )
            return workspace.revision(merge_base)
    candidates = _not_newer(workspace, new, ceiling)
    if merge_base and merge_base != new.commit:
        candidates = [release for release in candidates if release.commit != new.commit]
    if not candidates and new.release and new.release.version.is_prerelease:
        candidates = _earlier_pre_releases(workspace, new.release)
    chosen = None
    if candidates:
        chosen = candidates[-1] if ceiling else _likeliest(workspace, new, candidates)
    if repository.shallow:
        is_sure = _is_evidently_previous(workspace, chosen, new, ceiling) if chosen else baseline == "none"
        if not is_sure:
            raise ApidocError(lacks_tags(workspace))
    return workspace.revision(chosen.tag) if chosen else None


def _earlier_pre_releases(workspace: Workspace, new: ReleaseTag) -> list[ReleaseTag]:
    """Return the lower versions with the same tag prefix, for use before the first final release."""
    tags = workspace.revisions.versioned.values()
    earlier = (r for r in tags if r.version < new.version and tag_family(r.tag) == tag_family(new.tag))
    return sorted(earlier, key=lambda release: release.version)


def _is_evidently_previous(
    workspace: Workspace, chosen: ReleaseTag, new: Revision, ceiling: Version | None
) -> bool:
    """Tell whether the notes or history show no release after `chosen`. A shallow clone may lack tags."""
    named = _versions_in_notes(workspace, new)
    between = [
        version for version in named if chosen.version < version and (not ceiling or version < ceiling)
    ]
    if chosen.tag in workspace.repository.tags_behind(*new.heads):
        return len(between) <= (0 if ceiling else 1)  # one may be the release that is being prepared
    return chosen.version in named and not between


def _likeliest(workspace: Workspace, new: Revision, candidates: list[ReleaseTag]) -> ReleaseTag:
    """Return the release that an untagged revision follows, on a maintenance branch as on the main one."""
    repository = workspace.repository
    behind = repository.tags_behind(*new.heads)
    if candidates[-1].tag in behind:
        return candidates[-1]
    candidates = [release for release in candidates if release.era == candidates[-1].era]
    stated = _stated_release(workspace, new, candidates) or candidates[-1]
    ancestors = [release for release in candidates if release.tag in behind]
    chosen = max([stated, *ancestors], key=lambda release: release.version)
    # Notes and macros can be stale. A release that branched off NEW's own line after that one overrules them.
    higher = [release for release in candidates if release.version > chosen.version]
    own_line = repository.first_parents(*new.heads, since=chosen.commit) if higher else set()

    def branched_off(*releases: ReleaseTag) -> bool:
        commits = (release.commit for release in releases)
        return not own_line.isdisjoint(repository.first_parents(*commits, since=chosen.commit))

    return next(filter(branched_off, reversed(higher))) if own_line and branched_off(*higher) else chosen


def _stated_release(workspace: Workspace, new: Revision, candidates: list[ReleaseTag]) -> ReleaseTag | None:
    """Return the release that NEW's notes name, if they are kept up, or else its version macros."""
    by_version = {release.version: release for release in candidates}
    named = next((by_version[v] for v in _versions_in_notes(workspace, new) if v in by_version), None)
    is_stale = False
    if named and named is not candidates[-1]:
        named_later = _versions_in_notes(workspace, workspace.revision(candidates[-1].tag))
        is_stale = bool(named_later) and max(named_later) <= named.version
    if named and not is_stale:
        return named
    version = _stated_version(workspace, new)
    return next((release for release in reversed(candidates) if version and release.version <= version), None)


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
    from apidoc.changes.version_macros import find_version_macros, stated_version
    from apidoc.workspace.apis import find_api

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
    given_up = _given_up(workspace, revision)
    return [version for version in dict.fromkeys(versions) if not given_up or version < given_up]
