"""Checks all the releases of a library."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec import Struct

from apidoc.checks.engine import Outcome, validate
from apidoc.checks.waivers import is_meant_for
from apidoc.commands.check import (
    in_order,
    judge,
    never_run,
    require_notes_to_check,
    tally_of,
    unused_note,
    unused_waivers,
)
from apidoc.commands.release_cache import ReleaseCache
from apidoc.errors import ApidocError
from apidoc.model.findings import CheckedRelease, CheckResult
from apidoc.model.symbols import Api, Diagnostic
from apidoc.notes.sources import require_no_loose_text
from apidoc.release.ranges import previous_release, range_between
from apidoc.release.release import Release
from apidoc.workspace.apis import attempt_api, read_apis
from apidoc.workspace.comparison import Compared, compare_apis
from apidoc.workspace.ranges import Range, all_releases
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace


class _ReleaseResult(Struct, frozen=True):
    """What the check found in one release. One that could not be checked has no outcome."""

    tally: CheckedRelease
    outcome: Outcome | None
    diagnostics: tuple[Diagnostic, ...] = ()


def check_all(workspace: Workspace, notes_at: str | None = None) -> CheckResult:
    validate(workspace.settings)
    revisions, at = all_releases(workspace), workspace.revision(notes_at) if notes_at else None
    releases = []
    for new in revisions:
        span = range_between(workspace, previous_release(workspace, new, new.version), new)
        releases.append(Release(workspace, span, is_built=new is revisions[-1], notes_at=at))
        require_notes_to_check(releases[-1])
        require_no_loose_text(releases[-1].notes)
    results = _check_each(workspace, releases)
    outcomes = [each.outcome for each in results if each.outcome]
    advice = "No release needs it. Delete it, unless it is for the next one."
    # One that only the work since the last release can use is not idle.
    idle = (
        w
        for w in unused_waivers(workspace.settings, outcomes)
        if any(is_meant_for(w, r) for r in releases) or not w.after
    )
    unused = (unused_note(waiver, advice) for waiver in idle)
    return CheckResult(
        findings=tuple(finding for outcome in outcomes for finding in in_order(outcome.findings)),
        releases=tuple(each.tally for each in results),
        not_run=tuple(sorted(never_run(outcomes))),
        diagnostics=(*(diagnostic for each in results for diagnostic in each.diagnostics), *unused),
    )


def _check_each(workspace: Workspace, releases: Sequence[Release]) -> list[_ReleaseResult]:
    cache = ReleaseCache(workspace, "check")
    results = cache.get(releases[:-1], _ReleaseResult)  # the newest says how its headers were found
    waiting = [release for release in releases if release not in results]
    comparisons = _each_comparison(workspace, [release.span for release in waiting], releases[-1].span.new)
    for release, compared in zip(waiting, comparisons, strict=True):
        results[release] = _judged(release, compared, cache)
    return [results[release] for release in releases]


def _judged(release: Release, compared: Compared | ApidocError, cache: ReleaseCache) -> _ReleaseResult:
    try:
        if isinstance(compared, ApidocError):
            raise compared
        # The copy is dropped with all that it worked out, so that memory stays flat.
        release = replace(release, given_comparison=compared, given_notes=release.notes)
        outcome = judge(release)
    except ApidocError as error:  # it is not cached, as a time-out or an absent blob may not happen again
        label = release.span.new.label
        reason = Diagnostic("unreadable", f"Not checked: {error}", revision=label)
        return _ReleaseResult(CheckedRelease(release.previous, label, None), None, (reason,))
    if release.is_built:
        return _ReleaseResult(tally_of(release, outcome), outcome, release.comparison.diagnostics)
    cache.put(release, result := _ReleaseResult(tally_of(release, outcome), outcome))
    return result


def _each_comparison(
    workspace: Workspace, spans: Sequence[Range], latest: Revision
) -> Iterator[Compared | ApidocError]:
    """Compare each release with the one before it, holding only two Apis at a time."""
    previous: dict[str, Api | ApidocError] = {}
    with workspace.progress("Checking releases", len(spans)) as advance:
        for span, api in zip(
            spans, read_apis(workspace, [span.new for span in spans], [latest]), strict=True
        ):
            advance()
            old = (
                (previous.get(span.old.label) or attempt_api(workspace, span.old, [latest]))
                if span.old
                else Api()
            )
            previous = {span.new.label: api}
            yield _attempt_comparison(workspace, span, old, api)


def _attempt_comparison(
    workspace: Workspace, span: Range, old: Api | ApidocError, new: Api | ApidocError
) -> Compared | ApidocError:
    if isinstance(new, ApidocError):
        return new
    try:
        return old if isinstance(old, ApidocError) else compare_apis(workspace, span.old, old, span.new, new)
    except ApidocError as error:
        return error
