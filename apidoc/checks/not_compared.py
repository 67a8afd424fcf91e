"""This rule reports what differs between two revisions and was not read."""

from collections.abc import Iterator

from apidoc.checks.rule import rule
from apidoc.model.findings import Finding
from apidoc.release.release import Release


@rule("not-compared", "warning")
def not_compared(release: Release) -> Iterator[Finding]:
    """Text that may be public differs from the previous release, and was not read.

    The API may therefore have changed in a way that no other rule saw. The text lies in an `#if` region
    that no profile reads, in a header that may be public, or in a second declaration of a name.

    Each finding names the setting that would read its text. Put an internal header in `headers.exclude`,
    and waive the rule for the names of a platform that you do not check.
    """
    for entry in release.comparison.not_compared:
        yield Finding(
            symbol=entry.name,
            file=entry.file,
            line=entry.line,
            message=f"{entry.name or 'Text in ' + entry.file} was not compared. {entry.reason}",
            cause=f"Not compared. {entry.reason}" if entry.name else None,
        )
