"""Sets the library's own version in a file that states it, and no other number."""

import re
from collections.abc import Collection, Iterable

from packaging.version import Version

from apidoc.changes.version_macros import parts_of
from apidoc.checks.release_files import IN_PARTS, NUMBER, own_statements, start_of_line
from apidoc.commands.release_packages import DEBIAN_ENTRY, RPM_LOG, with_debian_entry, with_rpm_entry

Replacement = tuple[int, int, str]
"""The start and end of some text, and what takes its place."""

_OF_ANOTHER = re.compile(
    r"^\ufeff?\s*(?:#(?!\s*define)|//|dnl\b)|minimum|requir|depend|find_package|check_modules|[<>~^]=?\s*$",
    re.IGNORECASE,
)
_WORK_IN_PROGRESS = re.compile(r"[-.~+]?(?:dev|snapshot|pre|alpha|beta|rc)[.-]?\d*\b", re.IGNORECASE)


def with_version(text: str, version: Version, earlier: Collection[Version]) -> str | None:
    """Return the text with the version in place of an earlier one, or None if its place is in doubt."""
    if DEBIAN_ENTRY.match(text):
        return with_debian_entry(text, version)
    if log := RPM_LOG.search(text):
        head, entries = text[: log.end()], text[log.end() :]
        is_given = re.search(r"^Version:\s*%", head, re.MULTILINE)  # a macro, which the build may define
        stated = _with_own_version(head, version, earlier) or (is_given and head)
        return stated + with_rpm_entry(entries, version) if stated else None
    return _with_own_version(text, version, earlier)


def _with_own_version(text: str, version: Version, earlier: Collection[Version]) -> str | None:
    known = {version, *earlier}
    stated = [found for found in own_statements(text) if not is_of_another(text, found.start("number"))]
    replacements: list[Replacement] = []
    if own := next((found for found in stated if Version(found["number"]) in known), None):
        replacements += _with_its_pair(text, own, stated, version)
    for parts in IN_PARTS.finditer(text):
        numbers = list(filter(None, parts.groups()))
        is_known = any(parts_of(each)[: len(numbers)] == tuple(map(int, numbers)) for each in known)
        if is_known and not is_of_another(text, parts.start(1)):
            replacements += [(*parts.span(n + 1), str(parts_of(version)[n])) for n in range(len(numbers))]
            break
    if replacements:
        return with_replacements(text, replacements)
    loose = [
        found
        for found in NUMBER.finditer(text)
        if Version(found[0]) in known and not is_of_another(text, found.start())
    ]
    if len(loose) == 1:
        return with_replacements(text, [respelt(text, *loose[0].span(), version)])
    return text if loose and all(Version(found[0]) == version for found in loose) else None


def _with_its_pair(
    text: str, own: re.Match[str], stated: Iterable[re.Match[str]], version: Version
) -> list[Replacement]:
    """Edit a statement, or both halves of Sphinx's pair: `version = "1.2"` and `release = "1.2.3"`."""
    for other in stated:
        start, end = sorted((own.start(), other.start()))
        is_pair = {found[0].partition("=")[0].strip() for found in (own, other)} == {"version", "release"}
        short, long = sorted((own, other), key=lambda found: len(found["number"]))
        is_same = f"{long['number']}.".startswith(f"{short['number']}.")
        if is_pair and is_same and text.count("\n", start, end) <= 3:
            line = (
                version if short["number"] == long["number"] else Version(f"{version.major}.{version.minor}")
            )
            return [respelt(text, *long.span("number"), version), respelt(text, *short.span("number"), line)]
    return [respelt(text, *own.span("number"), version)]


def is_of_another(text: str, offset: int) -> bool:
    """Tell from the start of its line that a number is a dependency's, or is in a comment."""
    before = text[start_of_line(text, offset) : offset]
    return bool(_OF_ANOTHER.search(re.sub(r"<\w+>$", "", before)))


def respelt(text: str, start: int, end: int, version: Version) -> Replacement:
    """Replace a dotted number, keeping its zeros. A final release loses a mark such as `-dev`."""
    old = text[start:end].split(".")
    parts = [*version.release, *[0] * (min(len(old), 3) - len(version.release))]
    while len(parts) > len(old) and not parts[-1]:
        parts.pop()
    widths = [len(number) if number.startswith("0") else 0 for number in old] + [0] * len(parts)
    mark = None if version.is_prerelease else _WORK_IN_PROGRESS.match(text, end)
    spelling = ".".join(str(part).zfill(width) for part, width in zip(parts, widths, strict=False))
    return start, mark.end() if mark else end, spelling


def with_replacements(text: str, replacements: Iterable[Replacement]) -> str:
    for start, end, new in sorted(set(replacements), reverse=True):
        text = text[:start] + new + text[end:]
    return text
