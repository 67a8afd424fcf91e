"""This module groups the findings that have one cause, so that they are shown as one."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, get_args

from msgspec.structs import replace

from apidoc.model.findings import CheckResult, Finding, Severity
from apidoc.render.phrases import counted


class FindingGroup(NamedTuple):
    """These findings have one cause."""

    findings: list[Finding]

    @property
    def first(self) -> Finding:
        return self.findings[0]

    @property
    def severity(self) -> Severity:
        return min(finding.severity for finding in self.findings)

    @property
    def headline(self) -> str:
        return self.first.cause if self.findings[1:] and self.first.cause else self.first.message

    @property
    def names(self) -> list[str]:
        """The symbols that the headline is about, if it does not name them."""
        return [finding.symbol or finding.message for finding in self.findings] if self.findings[1:] else []

    @property
    def place(self) -> str:
        return ":".join(str(part) for part in (self.first.file, self.first.line) if part)


def groups_of(findings: Iterable[Finding]) -> list[FindingGroup]:
    by_cause = defaultdict(list)
    for number, finding in enumerate(findings):
        by_cause[finding.release, finding.rule, finding.file, finding.cause or number].append(finding)
    return [FindingGroup(members) for members in by_cause.values()]


def grouped(findings: Iterable[Finding]) -> list[Finding]:
    """Return one finding for each cause, whose message names all its symbols."""
    return [
        replace(
            group.first, severity=group.severity, message=f"{group.headline} {', '.join(group.names)}".strip()
        )
        for group in groups_of(findings)
    ]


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
