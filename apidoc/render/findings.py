"""Groups the findings that have one cause, so that they are shown as one.

Findings are grouped by release, rule, file and cause. Groups that leave out the same symbols in different
notes files are then merged into the first, which lists the other places.
"""

from collections.abc import Iterable
from typing import NamedTuple, get_args

from msgspec.structs import replace

from apidoc.model.findings import CheckResult, Finding, Severity
from apidoc.render.phrases import counted
from apidoc.render.terminal import file_and_line

_MISSING = "missing-from-notes"


class FindingGroup(NamedTuple):
    """Findings that have one cause."""

    findings: list[Finding]
    also_at: list[str]
    """The places in other notes files that leave out the same symbols."""

    @property
    def first(self) -> Finding:
        return self.findings[0]

    @property
    def severity(self) -> Severity:
        return min(finding.severity for finding in self.findings)

    @property
    def headline(self) -> str:
        if not (self.findings[1:] and self.first.cause):
            return self.first.message
        kinds = {finding.kind for finding in self.findings}
        noun = kinds.pop() if len(kinds) == 1 else None
        plural = f"{noun or 'symbol'}{'es' if noun and noun.endswith('s') else 's'}"
        return self.first.cause.replace("{count}", str(len(self.findings)), 1).replace("{kinds}", plural, 1)

    @property
    def names(self) -> list[str]:
        """The symbols that the headline is about, if it does not name them."""
        return [finding.symbol or finding.message for finding in self.findings] if self.findings[1:] else []

    @property
    def place(self) -> str:
        return file_and_line(self.first.file, self.first.line)

    @property
    def also(self) -> str:
        return f"Also missing from {', '.join(self.also_at)}." if self.also_at else ""


def groups_of(findings: Iterable[Finding]) -> list[FindingGroup]:
    by_cause: dict[object, FindingGroup] = {}
    for number, finding in enumerate(findings):
        # Omissions are of one cause only at one entry and level.
        place = (finding.line, finding.severity) if finding.rule == _MISSING else None
        key = finding.release, finding.rule, finding.file, place, finding.cause or number
        by_cause.setdefault(key, FindingGroup([], [])).findings.append(finding)
    shown: dict[object, FindingGroup] = {}
    for cause, group in by_cause.items():
        omitted = frozenset((f.release, f.severity, f.symbol, f.change) for f in group.findings)
        first = shown.setdefault(omitted if group.first.rule == _MISSING else cause, group)
        if first.first.file != group.first.file:
            first.also_at.append(group.place)
        elif first is not group:
            shown[cause] = group
    return list(shown.values())


def grouped(findings: Iterable[Finding]) -> list[Finding]:
    """Return one finding for each cause, whose message names all its symbols and says what to do."""
    return [
        replace(group.first, severity=group.severity, message=_in_full(group))
        for group in groups_of(findings)
    ]


def _in_full(group: FindingGroup) -> str:
    names = f"{', '.join(group.names)}." if group.names else ""
    return " ".join(filter(None, (group.headline, names, group.also, remedy(group.findings))))


def remedy(findings: Iterable[Finding]) -> str:
    """Say how to settle the omissions among some findings, if there are any."""
    missing = [finding for finding in findings if finding.rule == _MISSING]
    if any(finding.suggestion for finding in missing):
        verb = "print" if all(finding.is_read_only for finding in missing) else "add"
        return f"Run `apidoc check --fix` to {verb} the entries, or `apidoc review` to decide on each."
    return "Name what readers would look for, or run `apidoc review` to decide on each." if missing else ""


def tally(result: CheckResult) -> str:
    """Count the findings as they are shown, one for each cause."""
    severities = [group.severity for group in groups_of(result.findings)]
    counts = [(severities.count(severity), severity) for severity in get_args(Severity)]
    found = ", ".join(counted(count, word) for count, word in counts) if result.findings else "No findings"
    if len(result.releases) != 1:
        unchecked = sum(release.changes is None for release in result.releases)
        return f"{found} in {len(result.releases)} releases" + (
            f"; {unchecked} could not be checked." if unchecked else "."
        )
    (release,) = result.releases
    return f"{found} in {release.new}, " + (f"against {release.old}." if release.old else "a first release.")
