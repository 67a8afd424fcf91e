"""Rules on deprecation, version numbers and changes to the settings."""

from collections.abc import Iterator

from msgspec.structs import replace
from packaging.version import Version

from apidoc.changes.version_macros import stated_version
from apidoc.checks.rule import about, rule
from apidoc.model.findings import Finding
from apidoc.model.symbols import LINKED_KINDS
from apidoc.release.release import Release
from apidoc.sources.numbering import is_calendar


@rule("removed-without-deprecation", "warning")
def removed_without_deprecation(release: Release) -> Iterator[Finding]:
    """A symbol was removed that the previous release did not mark deprecated.

    Its users had no warning. Put it back with `@deprecated` and its replacement, and remove it in a later
    release.
    """
    problem = f"without being deprecated in {release.previous}. Deprecate it for a release first."
    for change in release.changes:
        if change.change == "removed" and change.needs_mention and not change.symbol.deprecated:
            yield about(change, f"{change.name} was removed {problem}", f"Removed {problem}")


@rule("version-too-low", "warning", needs="version")
def version_too_low(release: Release) -> Iterator[Finding]:
    """The version number promises less change than the API has.

    By semantic versioning, a break needs a new major version, and an addition or deprecation a new minor
    one. Below 1.0 each needs one step less, and a version that is a date promises nothing. Raise the version,
    or hold the change back.
    """
    old, new = _own_numbers(release)
    notable = [change for change in release.changes if not (change.routine or change.experimental)]
    breaks = [change for change in notable if change.breaking]
    reasons = breaks or [change for change in notable if change.change in ("added", "deprecated")]
    if old is None or new is None or old.is_prerelease or not (reasons and release.comparison.bump):
        return
    if is_calendar(new, release.workspace.releases):
        return
    fitting = _lowest_after(old, is_breaking=bool(breaks))
    if fitting and (new.major, new.minor) < (fitting.major, fitting.minor) and new >= old:
        example = min(reasons, key=lambda change: change.kind not in LINKED_KINDS)
        effect = "breaks callers" if breaks else "extends the API"
        name = release.name if new == release.version else new
        notes = release.notes[0] if release.notes else None
        yield Finding(
            file=notes.path if notes else example.symbol.file,
            line=notes.line if notes else example.symbol.line,
            message=f"{name} {effect} ({example.name} was {example.change}). Call it {fitting}.",
            suggestion=str(fitting),
        )


def _own_numbers(release: Release) -> tuple[Version | None, Version | None]:
    """Return the library's versions before and at the release. Its tags may carry a platform's."""
    in_notes = (notes.own_numbers for notes in release.notes)
    return next(filter(None, in_notes), (release.span.floor, release.version))


def _lowest_after(old: Version, *, is_breaking: bool) -> Version | None:
    """Return the lowest version that may break or extend the API of `old`, or None if any may."""
    next_minor = Version(f"{old.major}.{old.minor + 1}.0")
    if old.major == 0:
        return next_minor if is_breaking else None
    return Version(f"{old.major + 1}.0.0") if is_breaking else next_minor


@rule("version-macro", "warning", needs="version_macros")
def version_macro(release: Release) -> Iterator[Finding]:
    """The version macros in the headers state another version than the release's.

    They are found by their following the tags, or else by name, or are named in `releases.version_macros`;
    an empty list there means that the library has none. Update them before tagging.
    """
    macros, (_, version) = release.version_macros, _own_numbers(release)
    stated = stated_version(macros)
    if version == release.version and stated and _is_latest_own_number(release, stated):
        return
    if stated and version and not any(_agree(stated, each) for each in (version, release.version) if each):
        name = release.name if version == release.version else version
        names = ", ".join(macro.name for macro in macros)
        yield Finding(
            symbol=macros[0].name,
            kind=macros[0].kind,
            file=macros[0].file,
            line=macros[0].line,
            message=f"The headers say {stated} ({names}), and the release is {name}. Update them.",
            suggestion=version.base_version,
        )


def _is_latest_own_number(release: Release, stated: Version) -> bool:
    """Say whether it is the library's latest own number, which a release of its suite may leave as it is."""
    earlier = [
        number
        for notes in release.notes
        for number, tag in notes.file.as_tags.items()
        if tag and release.version and tag < release.version
    ]
    return bool(earlier) and _agree(stated, max(earlier))


def _agree(stated: Version, version: Version) -> bool:
    return stated.release == (*version.release, 0, 0)[: len(stated.release)]


@rule("settings-weakened", "warning", needs="silenced")
def settings_weakened(release: Release) -> Iterator[Finding]:
    """A pull request's own settings silence findings that the base's settings would give.

    It runs with `--base`, at the level that the base sets, so a pull request cannot switch it off. That may
    be meant, as with a new waiver; it is shown so that a reviewer decides. It also fires when the base's
    settings no longer work, as what is silenced is then unknown.
    """
    for finding in release.silenced:
        if not finding.rule:  # it holds the error that the base's settings gave
            problem = "The settings changed, and what that silences is unknown. With those of the base:"
            yield replace(finding, message=f"{problem} {finding.message}")
            continue
        yield replace(
            finding,
            message=f"This change to the settings silences {finding.rule}: {finding.message}",
            cause=f"This change to the settings silences {finding.rule} for these. Check that it is meant.",
        )
