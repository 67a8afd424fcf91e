"""Writes findings for the false names and false claims in one notes file."""

from collections.abc import Iterator

from apidoc.audit import levels
from apidoc.audit.claims import false_claims
from apidoc.audit.names import false_names
from apidoc.checks.rule import singular_and_plural
from apidoc.model.findings import Finding
from apidoc.notes.document import ReleaseNotes
from apidoc.release.release import Release

_MOST_CANDIDATES = 3
_PREDICATES = {
    levels.MISSPELT: "{is} in the headers of neither release. Did you mean {meant}?",
    levels.CAME_LATER: "came only {where}. Move or reword {the entry}.",
    levels.NO_SUCH_NAME: "{is} listed as {verb}, and {is} in the headers of neither release. "
    "Correct or delete {the entry}.",
    levels.NOT_PUBLIC: "{is} only in {where}, which is not a public header. "
    "Reword {the entry}, or add it to `headers.paths`.",
    levels.UNKNOWN_SUBJECT: "{is} in the headers of neither release. Correct or delete {the entry}.",
}
_FACTS = {
    "gone": "{was} removed. List {it} as removed.",
    "old": "{where} had {it} already. Reword or delete {the entry}.",
    "deprecated": "the headers only deprecate {it}. List {it} as deprecated.",
    "declared": "the headers still declare {it}. Reword or delete {the entry}.",
    "unmarked": "the headers do not mark {it} so. Add @deprecated, or delete {the entry}.",
}


def name_findings(release: Release, notes: ReleaseNotes) -> Iterator[Finding]:
    for name in false_names(release, notes):
        word, claim = name.written.word, name.written.claim
        item, verb = (claim.item, claim.verb) if claim else (name.written.items[0], None)
        meant = " or ".join(name.meant[:_MOST_CANDIDATES])
        one, several = singular_and_plural(_PREDICATES[name.level], meant=meant, where=name.where, verb=verb)
        yield Finding(
            severity=name.level.severity,
            symbol=word,
            change=verb,
            file=item.path,
            line=item.line,
            message=f"{word} {one}" + f" Correct {name.label} with it." * bool(name.label),
            suggestion=meant if len(name.meant) == 1 else None,
            why=name.level.why,
            cause=None if meant else f"{{count}} names {several}",
        )


def claim_findings(release: Release, notes: ReleaseNotes) -> Iterator[Finding]:
    for claim, symbol, fact in false_claims(release, notes):
        predicate = "{is} listed as {verb}, but " + _FACTS[fact]
        one, several = singular_and_plural(predicate, verb=claim.verb, where=release.previous)
        yield Finding(
            severity=levels.CONTRADICTED.severity,
            symbol=symbol.name,
            kind=symbol.kind,
            change=claim.verb,
            file=claim.item.path,
            line=claim.item.line,
            message=f"{symbol.name} {one}",
            why=levels.CONTRADICTED.why,
            cause=f"{{count}} {{kinds}} {several}",
        )
