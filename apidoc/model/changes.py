"""The values that describe how an API changed."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from apidoc.model.symbols import LINKED_KINDS, Diagnostic, Kind, Symbol, SymbolId

Verb = Literal["added", "removed", "changed", "deprecated"]
Breaks = tuple[Literal["source", "binary"], ...]
"""Who breaks: code that is compiled again, and programs that were built against the old release."""
SOURCE: Breaks = ("source",)
BINARY: Breaks = ("binary",)
BOTH: Breaks = ("source", "binary")


class Detail(Struct, frozen=True):
    """One difference between the old and the new form of a symbol.

    Attributes:
        what: The key of its sentence in templates/phrases/.
        breaking: Whether it breaks callers. None where the headers do not settle that.
        name: The part that differs, such as a parameter or a field.
        old, new: That part before and after, as the sentence shows it.
        profile: The profile that shows the difference, if it takes one.
    """

    what: str
    breaking: bool | None
    name: str = ""
    old: str = ""
    new: str = ""
    profile: str | None = None
    breaks: Breaks = BOTH
    """Who breaks or may break. It means nothing where `breaking` is False."""
    fact: str = ""
    """The row of changes/verdicts.py that judged it."""


def worst_verdict(details: Iterable[Detail]) -> bool | None:
    """Return True if any detail breaks callers, else None if any may."""
    return max((each.breaking for each in details), key=(False, None, True).index, default=False)


class Change(Struct, frozen=True):
    """The addition, removal, change or deprecation of one symbol.

    Attributes:
        name, kind: Those of the symbol.
        change: What happened to it.
        breaking: Whether it breaks callers. None where the headers do not settle that.
        old, new: The symbol before and after, or None on a side that lacks it.
        details: The differences between the two.
        replacement: The name to use in place of a removed or deprecated symbol.
    """

    name: str
    kind: Kind
    change: Verb
    breaking: bool | None
    old: Symbol | None
    new: Symbol | None
    details: tuple[Detail, ...] = ()
    replacement: str | None = None
    affects: tuple[str, ...] = ()
    """The functions that a changed type reaches."""
    follows: str | None = None
    """The changed symbol that this one came or went with; it needs no mention of its own."""
    routine: bool = False
    """Whether it is a version macro or an enum's closing counter, which move with every release."""
    experimental: bool = False
    """Whether the API that it touches was marked as free to change. Then it needs no major version."""
    feature: str | None = None
    """The name of the set of changes that a person would announce together with it."""
    only_in: tuple[str, ...] = ()
    """The headers in which it happened, where a twin of theirs declares the name too."""

    @property
    def symbol(self) -> Symbol:
        """The newest form of the symbol."""
        symbol = self.new or self.old
        assert symbol is not None
        return symbol

    @property
    def id(self) -> SymbolId:
        return self.symbol.id

    @property
    def internal(self) -> bool:
        return self.symbol.internal

    @property
    def language(self) -> Literal["c", "c++"]:
        return self.symbol.language

    @property
    def signature(self) -> str:
        return self.symbol.signature

    @property
    def needs_mention(self) -> bool:
        return not (self.routine or self.follows)

    @property
    def breaks(self) -> Breaks:
        """Who breaks, or who may where `breaking` is None."""
        if self.breaking is False:
            return ()
        harmed = {side for detail in self.details if detail.breaking is not False for side in detail.breaks}
        if self.change == "removed" and all(detail.what != "still-compiles" for detail in self.details):
            was_exported = self.kind in (*LINKED_KINDS, "method") and not self.symbol.inline
            was_exported |= bool(self.symbol.cpp and "instantiated" in self.symbol.cpp.specifiers)
            harmed.update(BOTH if was_exported else SOURCE)
        return tuple(side for side in BOTH if side in harmed)


class NotCompared(Struct, frozen=True, omit_defaults=True):
    """Header text that differs between two revisions, and that was not read.

    Attributes:
        name: The symbol that it seems to declare, if that is known.
        file, line: Where it is.
        reason: Why it was not read.
    """

    name: str | None
    file: str
    line: int
    reason: str
    generated: tuple[str, ...] = ()
    """The headers that it stands for, where the build writes them."""


class Comparison(Struct, frozen=True):
    """All the changes to the API between two revisions.

    Attributes:
        new: The label of the later revision.
        changes: The changes to the symbols that are meant for users.
        diagnostics: What was guessed, left out or unreadable.
        not_compared: The text that differs and was not read, so `changes` may be incomplete.
    """

    old: str | None
    """The label of the earlier revision, or None for a first release."""
    new: str
    changes: tuple[Change, ...]
    bump: Literal["major", "minor", "patch"] | None
    """The least version bump that fits. None where the guess at the public headers looks wrong."""
    diagnostics: tuple[Diagnostic, ...] = ()
    not_compared: tuple[NotCompared, ...] = ()
    internal: tuple[Change, ...] = ()
    """The changes to what `headers.internal` names, which `changes` and `bump` leave out."""


class Event(Struct, frozen=True):
    """What happened to a symbol, and the release in which it did."""

    release: str
    change: Verb


class Step(Struct, frozen=True, array_like=True):
    """The change to one symbol in one release, against the release before it.

    Attributes:
        release: The release's tag.
        id: The symbol's last identity, which its history has too.
        name, kind, change, breaking, details, replacement, routine: As in `Change`.
        before, after: The symbol's declarations, or None on a side that lacks it.
        advice, renamed_to: As in `Symbol`.
    """

    release: str
    id: SymbolId
    name: str
    kind: Kind
    change: Verb
    breaking: bool | None
    before: str | None
    after: str | None
    details: tuple[Detail, ...]
    replacement: str | None
    advice: str
    routine: bool
    renamed_to: str | None = None


class SymbolHistory(Struct, frozen=True):
    """The changes to one symbol across all releases.

    Attributes:
        name, kind, group, signature, language: Those of the symbol as it was last released.
        added: The release that first added it.
        deprecated: The release that last deprecated it, unless that was taken back.
        removed: The release that removed it, unless it came back.
        changed: The releases that changed it.
        events: All that happened to it, oldest first.
    """

    name: str
    kind: Kind
    added: str | None
    deprecated: str | None
    removed: str | None
    changed: tuple[str, ...]
    events: tuple[Event, ...]
    declaration: str
    """Its latest declaration: for a removed symbol, the last one that was released."""
    group: str | None = None
    signature: str = ""
    language: Literal["c", "c++"] = "c"

    @property
    def id(self) -> SymbolId:
        return SymbolId.of(self.name, self.kind, self.signature)


class History(Struct, frozen=True):
    """The history of every symbol that was ever released.

    Attributes:
        releases: The tags of the releases.
        symbols: The history of each symbol.
        unreadable: The releases that could not be read, in whole or in part.
        diagnostics: What was guessed, left out or unreadable.
        steps: Each change of each release, with its details.
    """

    releases: tuple[str, ...]
    symbols: tuple[SymbolHistory, ...]
    unreadable: tuple[str, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    steps: tuple[Step, ...] = ()
