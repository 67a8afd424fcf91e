"""These rules hold the hand-written notes against the headers."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from apidoc.checks.contradictions import ClaimAudit
from apidoc.checks.omissions import Omission, omissions
from apidoc.checks.rule import about, rule
from apidoc.checks.unknown_names import misspellings, unknown_names
from apidoc.model.findings import Finding
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.elsewhere import OtherSections
from apidoc.release.release import Release

_FIX = "or run `apidoc check --fix`."


@rule("missing-from-notes", None, needs="notes")
def missing_from_notes(release: Release) -> Iterator[Finding]:
    """A change to the API is not announced in its release's section.

    It is an error for a break, a deprecation or a new feature that nothing tells of, and for a function that
    is left out of a list of its siblings. It is a warning for a compatible change, a helper that was never
    documented, and what an entry seems to cover without naming it, by its words or by its commit. Any mention
    of a routine covers its variants, and a feature's name covers its functions unless the notes list
    functions one by one.

    It does not run for a first release. Name the symbol or its feature in the section, or let
    `apidoc check --fix` add it.
    """
    for notes in release.notes:
        # A misspelt name is one fault, which unknown-in-notes reports.
        misspelt = {id(each) for word in misspellings(release, notes).values() for each in word.omissions}
        others = OtherSections(notes, release.vocabulary)
        findings = [
            _finding(each, release, notes, others)
            for each in omissions(release, notes)
            if id(each) not in misspelt
        ]
        # Overloads share a name, and get the gravest of their findings.
        findings.sort(key=lambda finding: finding.severity == "error")
        yield from {(f.symbol, f.kind, f.change): f for f in findings}.values()


def _finding(omission: Omission, release: Release, notes: ReleaseNotes, others: OtherSections) -> Finding:
    change, item, severity = omission.change, omission.item, omission.severity
    section = f"the section for {release.name}" if release.name else 'the "Unreleased" section'
    place = (notes.path, notes.line)
    at = f"line {item.line}" if item and item.path == notes.path else item.path if item else ""
    # These findings are shown one for each feature, and the others one for each cause.
    subject = f"{omission.feature.name} was {change.change}"
    header = change.symbol.file
    if change.change == "added" and release.old.headers and header not in release.vocabulary.old_headers:
        subject = f"The header {header} was added"
    if commit := omission.commit:
        subject = f'One piece of work was {change.change} in {commit.id[:7]} ("{commit.title[:80]}")'
    if omission.is_one_of_many:
        subject = f"These were {change.change}"
    elsewhere = None if omission.is_minor or omission.reason == "stale" else others.entry_for(change)
    if elsewhere and elsewhere.is_earlier and change.change == "deprecated":
        severity, subject = "warning", "These are newly marked deprecated"
        problem = f"was announced under {elsewhere.title}. Repeat it in {section} if it is news."
    elif elsewhere:
        severity, place = "error", (elsewhere.item.path, elsewhere.item.line)
        subject = f"These were {change.change}"
        problem = f"is listed under {elsewhere.title}. Move the entry to {section}."
    elif not (notes.sections or notes.fragments):
        subject, remedy = "The API changed", f"Write it, {_FIX}"
        if any(map(notes.file.items, notes.file.unreleased)):
            remedy = f'Write it, or rename "Unreleased" with `apidoc notes --release {release.name} --write`.'
        if _is_before_the_notes(release, others):
            severity, remedy = "warning", "The file begins with a later release."
        problem = f"{section} is missing. {remedy}"
    elif _is_before_the_notes(release, others) and omission.reason == "absent":
        severity, subject = "warning", "The API changed"
        problem = f"{section} does not say so. That may be meant, as the file begins with it."
    elif omission.reason == "described" and item:
        subject, place = f"These were {change.change}", (item.path, item.line)
        problem = f"{at} seems to say so without any name. Add one if readers would look for it."
    elif omission.reason == "minor":
        subject = f"These were {change.change}"
        problem = f"{section} does not say so. That may be meant, as few users need to know."
    else:
        problem = {
            "absent": f"is not in {section}. List it there, {_FIX}",
            "left out": f"is listed only in part, at {at}. Add the rest, {_FIX}",
            "only named": f"is only named, at {at}, in notes that list functions one by one. List them, "
            f'{_FIX} If names will do, set `lists = "features"`.',
            "stale": f"only an earlier entry names it, at {at}. Edit that or add one for this break, {_FIX}",
        }[omission.reason]
    own_problem = problem
    if omission.reason == "left out" and not elsewhere:
        own_problem = f"is left out of the list of its siblings at {at}. Add it, {_FIX}"
    message = f"{change.name} was {change.change} since {release.previous}, and {own_problem}"
    if subject.startswith("These"):
        problem = re.sub(r"\Awas ", "were ", re.sub(r"\Ais ", "are ", problem))
    finding = about(change, message, cause=f"{subject}, and {problem}")
    return replace(finding, severity=severity, file=place[0], line=place[1])


def _is_before_the_notes(release: Release, others: OtherSections) -> bool:
    """Say whether it is a past release, and no section is older."""
    return bool(release.version and release.span.new.release and others.all_come_after(release.version))


@rule("wrong-in-notes", "error", needs="notes")
def wrong_in_notes(release: Release) -> Iterator[Finding]:
    """The notes say that a symbol was added, removed or deprecated, and the headers disagree.

    Only the subject of an entry is a claim: "Removed X, use Y" says nothing of Y. Move the entry to the
    right list, or make the header agree with it.
    """
    for notes in release.notes:
        if notes.items:
            yield from ClaimAudit(release, notes).findings()


@rule("unknown-in-notes", None, needs="notes")
def unknown_in_notes(release: Release) -> Iterator[Finding]:
    """The notes list a name that looks like this API's, and that neither release has.

    It is an error in a list of additions, removals or deprecations, and where it is a misspelling of
    something that the notes otherwise leave out. Elsewhere it is a warning, as it is for a name that only a
    private header has. In running text, and for names in capitals, which are often build options, it fires
    only on a near miss of a real name. Correct the spelling, or waive it if the name is right.
    """
    for notes in release.notes:
        yield from unknown_names(release, notes)
