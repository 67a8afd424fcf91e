"""Writes findings for the changes that one notes file omits."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from apidoc.audit import levels
from apidoc.audit.elsewhere import UNRELEASED
from apidoc.audit.omissions import Omission
from apidoc.audit.target import place_for_entries
from apidoc.checks.rule import singular_and_plural
from apidoc.model.findings import Finding
from apidoc.notes.document import ReleaseNotes
from apidoc.release.release import Release

_MISSING = "{is} missing from {place}"
_PREDICATES = {
    levels.MARKED_INTERNAL: "{is} missing from {place}, and {is} marked as internal or experimental",
    levels.FORETOLD: "{is} missing from {place}, and {was} announced under {other}",
    levels.OTHER_RELEASE: "{is} listed under {other}, and not under {own}",
    levels.BEFORE_THE_NOTES: "{is} missing from {place}. The file has no earlier section",
    levels.WRITTEN_AT_RELEASE: "will need an entry in {place} before the release",
    levels.NOTHING_WRITTEN: "{is} missing from {place}. This pull request writes no notes",
    levels.BREAK_NOT_NAMED: "can break callers, so this pull request must name {it} in {place}",
    levels.BLANKET: "{is} not named, though this entry speaks of many such changes",
    levels.OWN_WORDS: "{is} not named in the lines that this pull request writes",
    levels.SIMILAR_WORDS: "{is} not named, though this entry has similar words",
    levels.SAME_COMMIT: "{is} not named, though this entry came with the same commit",
}


def missing_findings(
    release: Release, notes: ReleaseNotes, omissions: Sequence[Omission]
) -> Iterator[Finding]:
    """Yield a finding for each omission. Those with the same verb and wording share a cause."""
    if not omissions:
        return
    place, line = place_for_entries(release, notes)
    words = {"place": place, "own": release.name or UNRELEASED}
    features = defaultdict(set)
    for omission in omissions:
        features[_key(omission)].add(omission.feature)
    for omission in omissions:
        change, feature, level = omission.change, omission.feature, omission.level
        item = None if level is levels.FORETOLD else omission.item
        one, several = singular_and_plural(_predicate(omission), other=omission.other_release, **words)
        adjective = "new" if change.change == "added" else change.change
        subject = f"{feature.name} " if feature.words and features[_key(omission)] == {feature} else ""
        cause = f"{{count}} {adjective} {subject}{{kinds}} {several}:"
        if not (notes.sections or notes.fragments) and _predicate(omission) == _MISSING:
            cause = f"{{count}} {{kinds}} came, went or changed, and {several}:"
        yield Finding(
            severity=level.severity,
            symbol=change.name,
            kind=change.kind,
            change=change.change,
            file=item.path if item else notes.path,
            line=item.line if item else line,
            message=f"{change.name}, a {adjective} {change.kind}, {one}.",
            why=level.why,
            cause=cause,
        )


def _predicate(omission: Omission) -> str:
    if omission.level is levels.OTHER_RELEASE and omission.other_release == UNRELEASED:
        return _PREDICATES[omission.level] + ". `apidoc notes --release {own} --write` names that section"
    if omission.level is levels.LEFT_OUT and omission.item:
        return "{is} missing from this list"
    return _PREDICATES.get(omission.level, _MISSING)


def _key(omission: Omission) -> tuple[object, ...]:
    return omission.level.severity, _predicate(omission), omission.item, omission.change.change
