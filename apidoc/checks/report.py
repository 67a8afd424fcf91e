"""Shows the result of a check in a terminal, as a pull request's comment and as JSON."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from apidoc.model.findings import CheckResult
from apidoc.render.as_json import document
from apidoc.render.findings import FindingGroup, groups_of, remedy, tally
from apidoc.render.tables import aligned
from apidoc.render.terminal import Line

if TYPE_CHECKING:
    from apidoc.bench.report.comment import TouchedResults

COMMENT_CHARACTERS = 65_536
_SEVERITY_STYLES = {"error": "bold red", "warning": "bold yellow"}
_WIDTH = 110
_NOT_IN_JSON = ("cause", "after", "fingerprint", "is_read_only")


def check_lines(result: CheckResult) -> Iterator[Line]:
    is_audit = len(result.releases) > 1
    for group in groups_of(result.findings):
        yield from group_lines(group, is_audit)
    if result.findings:
        yield []
    if is_audit:
        yield from _release_table(result)
    yield [(tally(result), "bold")]
    if advice := remedy(result.findings):
        yield [(advice, "")]
    if result.not_run:
        yield [(f"Not run, for lack of their input: {', '.join(result.not_run)}.", "dim")]


def group_lines(group: FindingGroup, is_audit: bool) -> Iterator[Line]:
    release = f" ({group.first.release})" if is_audit else ""
    yield [
        (f"{group.place}: " * bool(group.place), "bold"),
        (group.severity, _SEVERITY_STYLES[group.severity]),
        (f" [{group.first.rule}]{release} ", "dim"),
        (group.headline, ""),
    ]
    names = group.names
    if names and len({finding.line for finding in group.findings}) > 1:
        names = [f"{name}:{finding.line}" for name, finding in zip(names, group.findings, strict=True)]
    yield from (
        [(f"    {row}", "")]
        for row in textwrap.wrap(", ".join(names), _WIDTH, break_on_hyphens=False, break_long_words=False)
    )
    if group.also:
        yield [(f"    {group.also}", "")]


def _release_table(result: CheckResult) -> Iterator[Line]:
    rows = [["Release", "Against", "Changes", "Errors", "Warnings"]]
    shown = Counter((group.first.release, group.severity) for group in groups_of(result.findings))
    for release in result.releases:
        counts = [
            str(count)
            for count in (release.changes, shown[release.new, "error"], shown[release.new, "warning"])
        ]
        figures = ["not checked", "", ""] if release.changes is None else counts
        rows.append([release.new, release.old or "-", *figures])
    header, *lines = aligned(rows, right=(2, 3, 4))
    yield [(header, "bold")]
    for line, release in zip(lines, result.releases, strict=True):
        yield [(line, "red" if release.errors else "")]
    yield []


def markdown_comment(
    result: CheckResult,
    own: Mapping[str, str] | None = None,
    limit: int = COMMENT_CHARACTERS,
    touched: "TouchedResults | None" = None,
) -> str:
    """Render the findings, the API change, its results and the lines to paste, shortened until it fits."""
    from apidoc.bench.report.comment import comment_view
    from apidoc.changes.wording import Words
    from apidoc.render.templating import render

    changes = [change for change in result.changes if change.needs_mention]
    to_paste: dict[str, dict[str, None]] = {}
    for finding in result.findings:
        if finding.rule == "missing-from-notes" and finding.file and finding.suggestion:
            lines = to_paste.setdefault(finding.file, {})
            lines[finding.suggestion] = None  # the symbols of a feature share one
    cases = touched.results.comparison.cases if touched else ()
    words, most = Words("markdown"), max(len(changes), len(result.findings), len(cases), 1)
    while True:
        text = render(
            "comment",
            "markdown",
            "en",
            own,
            is_audit=len(result.releases) > 1,
            tally=tally(result),
            groups=groups_of(result.findings),
            counts=words.counts(changes),
            changes=[
                words.sentence(change) + " **Breaks callers.**" * bool(change.breaking)
                for change in changes[:most]
            ],
            total_changes=len(changes),
            to_paste={path: list(lines) for path, lines in to_paste.items()},
            results=touched and comment_view(touched, most),
            most=most,
        )
        if len(text) <= limit or most == 0:
            return text[:limit]
        most = min(most * 2 // 3, most * 2 * limit // len(text))


def check_json(result: CheckResult) -> str:
    findings = [
        {key: value for key, value in asdict(f).items() if key not in _NOT_IN_JSON} for f in result.findings
    ]
    return document(result.diagnostics, releases=result.releases, not_run=result.not_run, findings=findings)
