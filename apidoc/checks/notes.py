"""Rules that compare the hand-written notes with the headers."""

from collections.abc import Iterator

from apidoc.audit.names import false_names
from apidoc.audit.omissions import omissions
from apidoc.checks.false_statements import claim_findings, name_findings
from apidoc.checks.missing import missing_findings
from apidoc.checks.rule import rule
from apidoc.model.findings import Finding
from apidoc.release.release import Release


@rule("missing-from-notes", None, needs="notes")
def missing_from_notes(release: Release) -> Iterator[Finding]:
    """A change to the API is not announced in its release's section.

    It is an error for a new function, a break or a deprecation, and a warning for other changes and where an
    entry seems to cover it without its name. A pull request that writes no notes for its change fails. One
    that writes some must name its breaks. A mention of a function covers its variants, and a feature's name
    covers its functions unless the notes list functions one by one.

    It does not run for a first release. Name the symbol in the section, let `apidoc check --fix` add it, or
    settle it with `apidoc review`.
    """
    for notes in release.notes:
        # A misspelt name is one fault, which unknown-in-notes reports.
        misspelt = {id(each) for word in false_names(release, notes) for each in word.omissions}
        found = [each for each in omissions(release, notes) if id(each) not in misspelt]
        # Overloads share a name, and get the gravest of their findings.
        findings = sorted(missing_findings(release, notes, found), key=lambda f: f.severity == "error")
        yield from {(f.symbol, f.kind, f.change): f for f in findings}.values()


@rule("wrong-in-notes", "error", needs="notes")
def wrong_in_notes(release: Release) -> Iterator[Finding]:
    """The notes say that a symbol was added, removed or deprecated, and the headers disagree.

    Only the subject of an entry is a claim: "Removed X, use Y" says nothing of Y. Move the entry to the
    right list, or make the header agree with it.
    """
    for notes in release.notes:
        yield from claim_findings(release, notes)


@rule("unknown-in-notes", None, needs="notes")
def unknown_in_notes(release: Release) -> Iterator[Finding]:
    """The notes list a name that looks like this API's, and that neither release has.

    It is an error anywhere in the section if no code has the name and it is close to one of the API, or if
    it came only with a later release. It is also one in a list of additions, removals or deprecations, unless
    other code has it. Wildcards, stems and quoted typos pass. `apidoc check --fix` corrects a misspelling
    that has one candidate. Waive the finding if the name is right.
    """
    for notes in release.notes:
        yield from name_findings(release, notes)
