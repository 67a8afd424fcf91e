"""These rules hold the hand-written notes against the headers."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from apidoc.checks.contradictions import ClaimAudit
from apidoc.checks.rule import about, rule
from apidoc.model.changes import Change
from apidoc.model.findings import Finding
from apidoc.model.symbols import LINKED_KINDS
from apidoc.notes.claims import Claim
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.items import Item
from apidoc.notes.vocabulary import without_markup
from apidoc.notes.words import has
from apidoc.release.release import Release
from apidoc.syntax.tokens import IDENTIFIER

_GOES_ON = re.compile(r"[-(/.]\w|[*{]")
"""After a word: it is only the start of a file name or an abbreviation."""


@rule("missing-from-notes", None, needs="notes")
def missing_from_notes(release: Release) -> Iterator[Finding]:
    """A change to the API is not mentioned in its release's section.

    An error for functions, variables and whatever breaks callers; otherwise a warning. Types, enumerators
    and macros that come or go with a function need no mention, nor do version macros. It does not run for
    a first release. Name the symbol anywhere in the section, or let `apidoc check --fix` add it.
    """
    for notes in release.notes if release.previous else ():
        missing = {change: _missing_entry(change, release, notes) for change in _unmentioned(release, notes)}
        for change, (message, cause) in (dict(_unannounced_removals(release, notes)) | missing).items():
            yield replace(
                about(change, message, cause),
                severity="error" if change.kind in LINKED_KINDS or change.breaking else "warning",
                file=notes.path,
                line=notes.line,
            )


def _missing_entry(change: Change, release: Release, notes: ReleaseNotes) -> tuple[str, str]:
    """Return the message and the cause."""
    section = f"the section for {release.name}" if release.name else 'the "Unreleased" section'
    fact = f"{change.name} was {change.change} since {release.previous}"
    if notes.sections:
        return (
            f"{fact}, and is not in {section}. List it there, or run `apidoc check --fix`.",
            f"{change.change.title()}, but not in {section}. List each there, or run `apidoc check --fix`.",
        )
    remedy = "Write it, or run `apidoc check --fix`."
    if any(map(notes.file.items, notes.file.unreleased)):
        remedy = f'Write it, or rename "Unreleased" with `apidoc notes --release {release.name} --write`.'
    return (
        f"{fact}, and {section} is missing. {remedy}",
        f"The API changed, and {section} is missing. {remedy}",
    )


def _unmentioned(release: Release, notes: ReleaseNotes) -> list[Change]:
    notable = [change for change in release.changes if not (change.routine or change.follows)]
    mentioned = notes.mentioned(release.vocabulary) if notable else set()
    missing = [c for c in notable if c.name not in mentioned and c.symbol.parent not in mentioned]
    # A misspelt name is one fault, which unknown-in-notes reports.
    unknown = _unknown_names(release, notes) if missing else []
    misspelt = {finding.suggestion for finding in unknown if finding.severity == "error"}
    return [change for change in missing if change.name not in misspelt]


def _unannounced_removals(release: Release, notes: ReleaseNotes) -> Iterator[tuple[Change, tuple[str, str]]]:
    """An earlier "`k_run` no longer leaks" does not announce that this pull request removes it."""
    if (base := release.merge_base) is None:
        return
    declared = {symbol.name for symbol in base.new.symbols}
    removals = [c for c in release.changes if c.change == "removed" and c.name in declared]
    earlier = {item.text for other in base.notes if other.path == notes.path for item in other.items}
    by_group, reader = notes.file.settings.lists == "groups", notes.file.reader
    # Under a wrong verb, it is for wrong-in-notes.
    told = {claim.item for claim in notes.claims if claim.verb not in (None, "changed")}
    stale: set[str] = set()
    fresh: set[str] = set()
    for item in notes.items if removals else ():
        says_so = item in told or any(
            has("speaks_of_removal", each.text) or reader.own_verb(each) == "removed"
            for each in (item, *item.ancestors)
        )
        names = release.vocabulary.mentioned(item, by_group)
        (fresh if says_so or item.text not in earlier else stale).update(names)
    problem = "mentioned only by an earlier entry, which does not say so. Add an entry for the removal."
    for change in removals:
        if change.name in stale and change.name not in fresh and not (change.routine or change.follows):
            yield change, (f"{change.name} is removed here, and is {problem}", f"Removed here, and {problem}")


@rule("wrong-in-notes", "error", needs="notes")
def wrong_in_notes(release: Release) -> Iterator[Finding]:
    """The notes say that a symbol was added, removed or deprecated, and the headers disagree.

    Only the subject of an entry is a claim: "Removed X, use Y" says nothing of Y. Move the entry to the
    right list, or make the header agree with it.
    """
    for notes in release.notes:
        if notes.claims:
            yield from ClaimAudit(release, notes).findings()


@rule("unknown-in-notes", None, needs="notes")
def unknown_in_notes(release: Release) -> Iterator[Finding]:
    """The notes list a name that looks like this API's, and that neither release has.

    An error in a list of additions, removals or deprecations; otherwise a warning, as it is for a name that
    only a private header has. In running text, and for names in capitals, which are often build options, it
    fires only on a near miss of a real name. Correct the spelling, or waive it if the name is right.
    """
    for notes in release.notes:
        yield from _unknown_names(release, notes)


def _unknown_names(release: Release, notes: ReleaseNotes) -> Iterator[Finding]:
    claims: dict[str, list[Claim]] = defaultdict(list)
    for claim in notes.claims:
        claims[claim.name].append(claim)
    for name, item in _unknown_words(release, notes).items():
        if {claim.verb for claim in claims[name]} >= {"added", "removed"}:
            continue  # it came and went between two tags
        strongest = min(claims[name], key=lambda c: (c.verb in (None, "changed"), c.is_hedged), default=None)
        if finding := _unknown_name(release, name, strongest):
            place = strongest.item if strongest else item
            yield replace(finding, file=place.path, line=place.line)


def _unknown_words(release: Release, notes: ReleaseNotes) -> dict[str, Item]:
    """Return each unknown name, with the first item that has it."""
    found: dict[str, Item] = {}
    subjects = {(claim.item, claim.name) for claim in notes.claims}  # as in `int k_run(void)`
    for item in notes.items:
        text = "" if item.form == "literal" else without_markup(item.text)
        for word in IDENTIFIER.finditer(text):
            is_whole = not _GOES_ON.match(text, word.end()) and not text.endswith(("/", "-"), 0, word.start())
            if (is_whole or (item, word[0]) in subjects) and release.vocabulary.is_unknown(word[0]):
                found.setdefault(word[0], item)
    return found


def _unknown_name(release: Release, name: str, claim: Claim | None) -> Finding | None:
    nearest = release.vocabulary.nearest(name, release.changed_names)
    is_doubtful = claim is None or claim.is_hedged or name.isupper()
    if nearest is None and is_doubtful:
        return None
    is_error = claim is not None and claim.verb not in (None, "changed")
    remedy = f"Did you mean {nearest}?" if nearest else "Correct the name, or delete the entry."
    problem = f"is in the headers of neither release. {remedy}"
    if nearest not in release.changed_names and (header := release.private_names.get(name)):
        if is_doubtful:
            return None
        is_error, nearest = False, None
        problem = f"is only in {header}. If that is a public header, add it to `headers.paths`."
    return Finding(
        severity="error" if is_error else "warning",
        symbol=name,
        change=claim.verb if claim else None,
        message=f"{name} {problem}",
        suggestion=nearest,
    )
