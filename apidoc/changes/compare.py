"""Finds the changes between two Apis.

Symbols are matched, and the differences of each pair are judged. For C++, trial compilations then test the
verdicts. Removed and deprecated symbols get their successors, and knock-on changes are folded into their
causes. Last, changes of enum counters and version macros are marked as routine.
"""

from collections.abc import Container, Iterable, Sequence
from functools import partial
from typing import Literal

from msgspec.structs import replace

from apidoc.changes.causes import attribute_causes
from apidoc.changes.differences import Differ
from apidoc.changes.matching import Matching
from apidoc.changes.renames import Successors
from apidoc.changes.tables import with_shared_tables
from apidoc.changes.twins import with_twin_changes
from apidoc.changes.type_table import with_alias_macros
from apidoc.changes.verdicts import Difference, judge
from apidoc.changes.version_macros import VersionEvidence
from apidoc.changes.versions import Versions
from apidoc.model.changes import Change
from apidoc.model.symbols import Api, Compiler

_VERB_ORDER = ("removed", "changed", "deprecated", "added")


def compare(
    old: Api,
    new: Api,
    version_macros: Sequence[str] | None = None,
    tags: VersionEvidence | None = None,
    compiler: Compiler | None = None,
) -> tuple[Change, ...]:
    """List the changes by verb and name. A name in the other side's unread text has not come or gone."""
    changes = _changes(old, new, compiler)
    if old.twins or new.twins:
        changes = in_order(with_twin_changes(changes, old, new, partial(_changes, compiler=compiler)))
    versions = Versions(old, new, changes, version_macros, tags or VersionEvidence())
    regrouped = {
        c.symbol.parent for c in changes if c.kind == "enumerator" and c.change in ("added", "removed")
    }
    changes = [_judged_as_counter(change, regrouped) for change in changes]
    return tuple(_judged_as_version(change, versions) for change in changes)


def _changes(old: Api, new: Api, compiler: Compiler | None) -> list[Change]:
    old, new = with_alias_macros(old, new), with_alias_macros(new, old)
    old, new = with_shared_tables(old, new), with_shared_tables(new, old)
    differ, evidence = Differ(old, new), None
    if compiler and old.program and new.program:
        from apidoc.changes.trials.evidence import TrialRun

        evidence = TrialRun(differ, compiler)
    found = Matching(differ).changes()
    changes = _with_successors(evidence.applied_to(found) if evidence else found, new)
    return attribute_causes(in_order(map(_labelled, changes)), differ)


def in_order(changes: Iterable[Change]) -> list[Change]:
    return sorted(changes, key=lambda c: (_VERB_ORDER.index(c.change), c.name, c.kind, c.signature))


def _with_successors(changes: Sequence[Change], new: Api) -> Iterable[Change]:
    added, removed = ([c.symbol for c in changes if c.change == verb] for verb in ("added", "removed"))
    successors = Successors(new, added, removed)
    find = {"removed": successors.of_removed, "deprecated": successors.of_deprecated}
    for change in changes:
        name = find[change.change](change.symbol) if change.change in find else None
        yield replace(change, replacement=name) if name and name != change.name else change


def _labelled(change: Change) -> Change:
    """Mark it as experimental if the old release made no promise, for the symbol or for its profile."""
    symbol = change.old or change.symbol
    free = {
        form.profiles[0]
        for form in (*symbol.profile_forms, *change.symbol.profile_forms)
        if form.experimental
    }
    is_in_free_profiles = bool(change.details) and all(detail.profile in free for detail in change.details)
    return replace(change, experimental=True) if symbol.experimental or is_in_free_profiles else change


def _judged_as_counter(change: Change, regrouped: Container[str | None]) -> Change:
    """Mark a change of an enum's counter as routine.

    Where the evidence for a counter is weak, and the enum gained or lost members, a break becomes uncertain.
    """
    evidence = {symbol.counter for symbol in (change.old, change.new) if symbol}
    if change.change == "removed" or False in evidence:
        return change
    if True in evidence:
        return replace(change, routine=True, breaking=False)
    if change.breaking and change.symbol.parent in regrouped:
        return replace(
            change,
            breaking=None,
            details=(*change.details, judge(Difference("maybe-counter"), change.symbol)),
        )
    return change


def _judged_as_version(change: Change, versions: Versions) -> Change:
    return (
        replace(change, routine=True, breaking=change.change == "removed")
        if versions.explain(change)
        else change
    )


def smallest_bump(changes: Iterable[Change]) -> Literal["major", "minor", "patch"]:
    notable = [change for change in changes if not change.routine]
    breaks_stable_api = any(change.breaking and not change.experimental for change in notable)
    return "major" if breaks_stable_api else "minor" if notable else "patch"
