"""Adds a release to the changelog of a Debian or RPM package. Earlier entries are history, and stay."""

import re
from datetime import UTC, datetime
from email.utils import format_datetime

from packaging.version import Version

from apidoc.checks.release_files import NUMBER

DEBIAN_ENTRY = re.compile(
    r"""(?P<lead>\ufeff?\s*+) (?P<start>[\w.+-]+\ \((?:\d+:)?)
        (?P<number>[0-9]{1,18}(?:\.[0-9]{1,18}){0,9}) (?!\.*\d)
        (?P<end>[^)\n]*\)[^;\n]+;[ \t]*urgency=\w+)""",
    re.IGNORECASE | re.VERBOSE,
)
RPM_LOG = re.compile(r"^%changelog\s*\n", re.IGNORECASE | re.MULTILINE)
_DEBIAN_SIGNER = re.compile(r"^ -- (.+>)  ", re.MULTILINE)
_RPM_ENTRY = re.compile(
    r"\* \w+ \w+ +\d+ \d{4} (?P<signer>[^>\n]+>)(?P<rest>[^\r\n]*)(?P<body>(?:\r?\n[^*\n].*)*)"
)


def with_debian_entry(log: str, version: Version) -> str | None:
    """Return the log with an entry like its newest, or None if that is signed by nobody."""
    newest, signer = DEBIAN_ENTRY.match(log), _DEBIAN_SIGNER.search(log)
    if not (newest and signer):
        return None
    if Version(newest["number"]) >= Version(version.base_version):
        return log
    head = f"{newest['start']}{version.base_version}{_first_revision(newest['end'])}"
    trailer = f" -- {signer[1]}  {format_datetime(datetime.now(UTC))}"
    lines = [head, "", f"  * Release {version}.", "", trailer, "", log[newest.end("lead") :]]
    return newest["lead"] + _ending(log).join(lines)


def with_rpm_entry(log: str, version: Version) -> str:
    """Return what follows `%changelog` with an entry like its newest, if that names a version."""
    newest = _RPM_ENTRY.match(log)
    named = NUMBER.findall(newest["rest"] + newest["body"]) if newest else []
    if not (newest and named) or Version(version.base_version) in map(Version, named):
        return log
    weekday, day, month, year, *_ = format_datetime(datetime.now(UTC)).replace(",", "").split()
    rest = _first_revision(NUMBER.sub(version.base_version, newest["rest"], count=1))
    head = f"* {weekday} {month} {day} {year} {newest['signer']}{rest}"
    return _ending(log).join([head, f"- Release {version}", "", log])


def _first_revision(text: str) -> str:
    return re.sub(r"(?:^|(?<=\d))-\d+", "-1", text, count=1)


def _ending(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
