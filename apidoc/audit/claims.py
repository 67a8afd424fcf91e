"""Finds the claims of a notes file that the headers contradict.

The notes alone may deprecate a macro, or any symbol if the headers mark no deprecations.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from apidoc.audit.pull_request import items_to_verify
from apidoc.model.changes import Verb
from apidoc.model.symbols import TYPE_KINDS, Symbol
from apidoc.notes.claims import Claim
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.prose import tells_of
from apidoc.notes.words import has
from apidoc.release.release import Release

_FEWEST_SYMBOLS = 50


Fact = Literal["gone", "old", "deprecated", "declared", "unmarked"]
"""What the headers show in place of a claim."""


class _ClaimAudit:
    """Holds each claim of one notes file against the headers of both sides."""

    def __init__(self, release: Release, notes: ReleaseNotes) -> None:
        self._release, self._notes = release, notes
        self._old, self._new = ({s.name: s for s in api.symbols} for api in (release.old, release.new))
        self._happened = {(change.name, change.change) for change in release.changes}
        unread = {entry.name for entry in release.comparison.not_compared}
        stated = (
            claim for item in items_to_verify(release, notes) for claim in notes.file.reader.claims(item)
        )
        claims = ((claim, name) for claim in stated if claim.verb for name in self._symbols_of(claim))
        self._claims = [(claim, name) for claim, name in claims if name not in unread]
        self._claims += self._claims_with_wrong_verb()
        self._said = {(name, claim.verb) for claim, name in self._claims}

    def _symbols_of(self, claim: Claim) -> list[str]:
        """Return the symbols that a claim is about. Of several that it fits, changed ones come first."""
        if claim.name in self._old or claim.name in self._new:
            return [claim.name]
        if self._release.has_unseen_changes:
            return []  # it may stand for a name in a generated header
        says_what_kind = re.search(rf"\ban? {re.escape(claim.name)} ", claim.item.text)  # "a plan operation"
        is_code = (
            (claim.is_explicit and not says_what_kind)
            or f"{claim.name}()" in claim.item.text
            or claim.item.text.strip("`. ") == claim.name
        )
        names = set() if claim.item.bullets else self._release.vocabulary.meanings(claim.name, is_code)
        if len(names) > 1 and any("::" in name for name in names):
            return []  # `resize` may be that of any class
        changed = sorted(names & self._release.changed_names)
        if not changed and re.fullmatch(r"[\w:]+", claim.name):
            variants = self._release.variants
            family = {variant for name in names for variant in variants.of(name)}
            is_plain = family.isdisjoint(self._release.changed_names) and not claim.is_hedged
            return sorted(names & self._release.vocabulary.functions) if is_plain else []
        agreeing = [name for name in changed if (name, claim.verb) in self._happened]
        return agreeing or [name for name in changed if (name, "changed") not in self._happened] or changed

    def _claims_with_wrong_verb(self) -> list[tuple[Claim, str]]:
        """Find entries such as "Removed the call for the size: k_size()" that name only new functions."""
        release, reader = self._release, self._notes.file.reader
        added = {c.name for c in release.changes if (c.change, c.kind) == ("added", "function")}
        claiming = {claim.item for claim, _ in self._claims}
        named = {item: release.vocabulary.mentioned(item) for item in self._notes.items} if added else {}
        found = []
        for item, names in named.items():
            verb = reader.opening_verb(item) if names and names <= added and item not in claiming else None
            excuses = ("replacement_advice", "about_its_use")
            if verb in ("removed", "deprecated") and not any(has(each, item.text) for each in excuses):
                elsewhere = {name for other, more in named.items() if other is not item for name in more}
                found += [(Claim(name, verb, item, ""), name) for name in sorted(names - elsewhere)]
        return found

    def false_claims(self) -> Iterator[tuple[Claim, Symbol, Fact]]:
        reported = set()
        for claim, name in self._claims:
            old, new = self._old.get(name), self._new.get(name)
            symbol, fact = new or old, _contradiction(claim.verb, old, new)
            if (
                symbol
                and fact
                and (name, claim.verb) not in reported
                and not self._has_true_reading(claim, name)
            ):
                reported.add((name, claim.verb))
                yield claim, symbol, fact

    def _has_true_reading(self, claim: Claim, name: str) -> bool:
        if (name, claim.verb) in self._happened:
            return True
        if name not in self._new and (name, "removed") not in self._happened:
            return True  # it is still declared, as a macro that now decorates others is
        if name not in self._new:  # between two tags, one section may deprecate what a later one removes
            is_under_removals = claim.item.parent and tells_of(claim.item.parent, "removed")
            return claim.verb == "deprecated" and bool(is_under_removals or (name, "removed") in self._said)
        if name not in self._old:
            return False
        if claim.verb == "added" and claim.remark and self._new[name].kind in TYPE_KINDS:
            return True  # "Added a k_config function to limit the time"
        if claim.verb == "deprecated" and (
            self._new[name].kind == "macro" or self._deprecates_in_notes_alone
        ):
            return True
        if claim.is_hedged or {(name, "added"), (name, "removed")} <= self._said:
            return claim.is_hedged or (name, "changed") in self._happened
        if claim.remark and (name, "changed") in self._happened:
            return True
        return claim.verb == "added" and (
            (has("extends_a_function", claim.remark) and not claim.is_explicit) or self._backported(name)
        )

    @cached_property
    def _deprecates_in_notes_alone(self) -> bool:
        """Whether a large API marks nothing as deprecated."""
        return len(self._new) > _FEWEST_SYMBOLS and not any(
            symbol.deprecated for symbol in self._new.values()
        )

    def _backported(self, name: str) -> bool:
        """Say whether a patch release brought it. 1.2.0 may still list what was backported to 1.1.1."""
        earlier = self._release.before_backports
        return earlier is not None and all(symbol.name != name for symbol in earlier.symbols)


def _contradiction(verb: Verb | None, old: Symbol | None, new: Symbol | None) -> Fact | None:
    if new is None:
        return "gone" if verb in ("added", "deprecated") else None
    if verb == "added" and old and old.profiles == new.profiles:
        return "old"
    if verb == "removed" and new.deprecated:
        return "deprecated"
    if verb == "removed" and not (old and new.profiles and not old.profiles):
        return "declared"
    if verb == "deprecated" and not (new.deprecated or has("speaks_of_deprecation", new.doc)):
        return "unmarked"
    return None


def false_claims(release: Release, notes: ReleaseNotes) -> Iterator[tuple[Claim, Symbol, Fact]]:
    """Yield each false claim once, with its symbol and what the headers show."""
    if notes.items or release.merge_base:
        yield from _ClaimAudit(release, notes).false_claims()
