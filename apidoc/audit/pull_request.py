"""Tells a pull request's own changes and lines from those that its merge base had."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from apidoc.changes.compare import compare
from apidoc.changes.unreadable import with_unreadable_as_unread
from apidoc.model.changes import Change
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.items import Item
from apidoc.notes.layout import untitled
from apidoc.notes.outline import Section
from apidoc.release.release import Release
from apidoc.workspace.internal import public_changes
from apidoc.workspace.version_evidence import version_evidence


@lru_cache(maxsize=2)
def since_merge_base(release: Release, base: Release) -> tuple[Change, ...]:
    """Compare the pull request with its merge base."""
    old, new = (
        with_unreadable_as_unread(base.new, release.new),
        with_unreadable_as_unread(release.new, base.new),
    )
    tags = version_evidence(release.workspace, base.span.new, release.span.new)
    macros, compiler = release.settings.releases.version_macros, release.workspace.reader.compiles
    return public_changes(compare(old, new, macros, tags, compiler))


def own_changes(release: Release) -> list[Change]:
    """Return the changes since OLD that a pull request made, or made worse. Outside one there are none."""
    if (base := release.merge_base) is None:
        return []
    known = {(change.id, change.change) for change in base.changes}
    known -= {(each.id, each.change) for each in since_merge_base(release, base) if each.breaking}
    return [change for change in release.changes if (change.id, change.change) not in known]


def numbers_the_release(release: Release) -> bool:
    """Say whether a pull request gives the release its numbered section, and so answers for all of it."""
    # With no tags OLD is the merge base, and the entries that it had are about earlier changes.
    before = release.merge_base.notes if release.merge_base and release.workspace.releases else ()
    finished = {s.version for notes in before for s in notes.file.outline.sections if not s.is_pending}
    sections = (notes.own for notes in release.notes if notes.own)
    versions = (own.version for own in sections if own.version and not own.is_pending)
    return bool(before) and any(each not in finished and not each.is_prerelease for each in versions)


def own_items(notes: ReleaseNotes, base: Release) -> list[Item]:
    """Return what the pull request wrote or reworded, under any heading but a released one's."""
    earlier = [each for each in base.notes if each.path == notes.path] or base.notes
    known = Counter(item.text for each in earlier for item in _unreleased_items(each))
    own = []
    for item in _unreleased_items(notes):
        known[item.text] -= 1
        own += [item] if known[item.text] < 0 else []
    return own


def items_to_verify(release: Release, notes: ReleaseNotes) -> list[Item]:
    """Return the release's entries. Those of a pull request come first, so that findings point at them."""
    own = own_items(notes, release.merge_base) if release.merge_base else []
    return list(dict.fromkeys([*own, *notes.items]))


def _unreleased_items(notes: ReleaseNotes) -> Iterator[Item]:
    yield from notes.items
    file, start = notes.file, 0
    for section in (*file.outline.sections, None):
        is_released = section and section.version and notes.floor and section.version <= notes.floor
        if section is None or is_released or section in notes.sections:
            end = section.heading.start if section else len(file.raw_lines)
            yield from file.items(Section(untitled(start), None, end))
            start = section.end if section else end
