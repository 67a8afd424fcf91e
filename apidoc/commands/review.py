"""Gathers what a maintainer needs to see to decide on a finding."""

from collections.abc import Iterator, Sequence

from apidoc.changes.names import words
from apidoc.changes.wording import Words
from apidoc.model.findings import Finding
from apidoc.notes.items import Item
from apidoc.notes.prose import terms_of
from apidoc.release.release import Release
from apidoc.render.escaping import shortened
from apidoc.render.terminal import Line

_MOST_DECLARATIONS = 4
_LONGEST_TEXT = 400


class ReviewContext:
    """Holds the declarations, changes and entries of one release, which stay usable once it is closed."""

    def __init__(self, release: Release) -> None:
        self._symbols = release.vocabulary.symbols
        self._changes = release.changes
        self._prefixes = terms_of(" ".join(release.vocabulary.prefixes))
        self._entries = [item for notes in release.notes for item in notes.items if item.form != "heading"]

    def declared(self, findings: Sequence[Finding]) -> list[str]:
        """Return the findings' names that the headers declare."""
        return list(dict.fromkeys(f.symbol for f in findings if f.symbol and f.symbol in self._symbols))

    def lines(self, findings: Sequence[Finding]) -> Iterator[Line]:
        """Show the declarations, the nearest entry, and the entry that could be written."""
        names = self.declared(findings)
        for name in names[:_MOST_DECLARATIONS]:
            yield from self._declaration(name)
        if rest := names[_MOST_DECLARATIONS:]:
            yield [(f"  and {len(rest)} more, which [s] shows one by one", "dim")]
        if nearest := self._nearest(findings):
            yield [(f"  Nearest entry, {nearest.path}:{nearest.line}", "dim")]
            yield [(f"    {_cut(nearest.text)}", "")]
        elif findings[0].rule == "missing-from-notes":
            yield [("  No entry has similar words.", "dim")]
        if suggestions := list(dict.fromkeys(f.suggestion for f in findings if f.suggestion)):
            yield [("  Suggested", "dim")]
            yield from ([(f"    {_cut(text)}", "green")] for text in suggestions[:_MOST_DECLARATIONS])

    def _declaration(self, name: str) -> Iterator[Line]:
        changes = [change for change in self._changes if change.name == name]
        for symbol in {c.id: c.symbol for c in changes}.values() or [self._symbols[name]]:
            yield [(f"  {symbol.file}:{symbol.line}", "dim"), (f"  {_cut(symbol.brief)}".rstrip(), "dim")]
            yield [(f"    {_cut(symbol.declaration)}", "cyan")]
        for detail in (detail for change in changes for detail in change.details):
            yield [(f"      {Words().detail(detail)}", "yellow")]

    def _nearest(self, findings: Sequence[Finding]) -> Item | None:
        """Find the entry that a finding points at, or else the one with most of its symbols' words."""
        entries, places = self._entries, {(finding.file, finding.line) for finding in findings}
        if pointed := next((each for each in entries if (each.path, each.line) in places), None):
            return pointed
        own = {word for finding in findings for word in words(finding.symbol or "") if len(word) > 2}
        terms = {term for word in own for term in terms_of(word, abbreviated=False)} - self._prefixes
        shared = [len(terms & terms_of(item.text, abbreviated=False)) for item in entries]
        return entries[shared.index(max(shared))] if any(shared) else None


def _cut(text: str) -> str:
    return shortened(" ".join(text.split()), _LONGEST_TEXT)
