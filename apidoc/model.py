"""The plain values that flow from headers to reports. Data only."""

from typing import Literal

from msgspec import Struct, field

Kind = Literal["function", "variable", "typedef", "struct", "union", "enum", "enumerator", "macro"]
Verb = Literal["added", "removed", "changed", "deprecated"]
Severity = Literal["error", "warning"]

TYPE_KINDS = frozenset({"typedef", "struct", "union", "enum"})
LINKED_KINDS = frozenset({"function", "variable"})


class Diagnostic(Struct, frozen=True):
    """Something that was guessed, left out or could not be read."""

    level: Literal["guess", "note", "unreadable"]
    message: str
    file: str | None = None
    line: int | None = None
    revision: str | None = None


class CType(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A type as the compiler sees it, with its typedef names kept.

    `parts` holds a pointer's pointee, an array's element, a typedef's target, or a function's
    result and then its parameters. An array's `name` is its length; a function's is "..." when it is
    variadic and "()" when it has no prototype.
    """

    kind: Literal["builtin", "pointer", "array", "function", "record", "enum", "typedef", "unknown"]
    name: str = ""
    parts: tuple["CType", ...] = ()
    const: bool = False
    volatile: bool = False


class Param(Struct, frozen=True, gc=False):
    name: str
    type: str


class Field(Struct, frozen=True, gc=False):
    """A member of a struct or union. Members of nested anonymous types are flattened to `outer.inner`."""

    name: str
    type: str
    ctype: CType
    bit_offset: int | None
    bit_width: int | None = None
    doc: str = ""


class Layout(Struct, frozen=True, gc=False):
    """The body of a struct, union or enum. Figures are None where it holds an unknown type."""

    size: int | None
    alignment: int | None
    fields: tuple[Field, ...] = ()


class Symbol(Struct, frozen=True, omit_defaults=True, gc=False):
    name: str
    kind: Kind
    declaration: str
    """As written, on one line, without comments or export and attribute macros."""
    file: str
    line: int
    group: str | None = None
    brief: str = ""
    doc: str = ""
    """The doc comment without its comment markers."""
    deprecated: bool = False
    replacement: str | None = None
    returns: str | None = None
    params: tuple[Param, ...] | None = None
    inline: bool = False
    """Defined in the header (`static`, `inline`), so the library need not export it."""
    value: int | float | str | None = None
    parent: str | None = None
    """An enumerator's enum."""
    counter: bool = False
    """An enumerator that only closes its enum, such as `K_MODE_COUNT`."""
    profiles: tuple[str, ...] = ()
    """The profiles that have this symbol; empty when it needs none."""
    variants: tuple["Symbol", ...] = ()
    """How it is declared in the profiles where that differs."""
    uses: tuple[str, ...] = ()
    """The names of the other symbols that its declaration holds."""
    ctype: CType | None = None
    layout: Layout | None = None

    @property
    def key(self) -> tuple[str, bool]:
        """Its identity across releases. C lets `struct stat` and `stat()` share a name."""
        return self.name, self.kind in TYPE_KINDS


class Unreadable(Struct, frozen=True):
    """Header text that still has an error in it after every guess."""

    file: str
    line: int
    text: str
    reason: str


class Api(Struct, frozen=True):
    """What the public headers declare at one revision, in the order of the headers."""

    symbols: tuple[Symbol, ...] = ()
    included: tuple[Symbol, ...] = ()
    """Declared in headers that the public ones include, but that are not public themselves."""
    headers: tuple[str, ...] = ()
    other_names: tuple[str, ...] = ()
    """The other identifiers in the headers: parameters, fields, and all that is behind an `#if`."""
    assumed: frozenset[str] = frozenset()
    """The types and constants that the headers use, and leave to a header that the tree lacks."""
    hidden: dict[str, str] = field(default_factory=dict)
    """The declarations that no profile reads, each with the macros that its `#if` tests."""
    unreadable: tuple[Unreadable, ...] = ()
    absent_submodules: tuple[str, ...] = ()
    """Those that an include leads into, and whose files the clone lacks."""
    diagnostics: tuple[Diagnostic, ...] = ()

    @property
    def functions(self) -> list[Symbol]:
        return [symbol for symbol in self.symbols if symbol.kind == "function"]


class Detail(Struct, frozen=True):
    """One difference between two forms of a symbol. `what` picks its sentence in templates/phrases/."""

    what: str
    breaking: bool | None
    name: str = ""
    old: str = ""
    new: str = ""
    profile: str | None = None


class Change(Struct, frozen=True):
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
    """A version macro or an enum's closing counter, which move with every release."""

    @property
    def symbol(self) -> Symbol:
        """The newest form of the symbol."""
        symbol = self.new or self.old
        assert symbol is not None
        return symbol


class Comparison(Struct, frozen=True):
    old: str | None
    """None for a first release."""
    new: str
    changes: tuple[Change, ...]
    bump: Literal["major", "minor", "patch"]
    diagnostics: tuple[Diagnostic, ...] = ()


class Event(Struct, frozen=True):
    release: str
    change: Verb


class SymbolHistory(Struct, frozen=True):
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


class History(Struct, frozen=True):
    releases: tuple[str, ...]
    symbols: tuple[SymbolHistory, ...]
    unreadable: tuple[str, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()


class Finding(Struct, frozen=True, kw_only=True):
    """One thing that a rule objects to. The engine fills in `rule`, `release` and a configured severity."""

    rule: str = ""
    severity: Severity = "warning"
    symbol: str | None = None
    kind: Kind | None = None
    change: Verb | None = None
    release: str | None = None
    file: str | None = None
    line: int | None = None
    message: str
    suggestion: str | None = None
    cause: str | None = None
    """Findings of one rule with the same cause are shown as one, under this sentence."""


class CheckedRelease(Struct, frozen=True):
    old: str | None
    new: str
    changes: int | None
    """None where the release could not be checked."""
    errors: int = 0
    warnings: int = 0


class CheckResult(Struct, frozen=True):
    findings: tuple[Finding, ...]
    releases: tuple[CheckedRelease, ...]
    not_run: tuple[str, ...] = ()
    """The rules whose input is not configured."""
    changes: tuple[Change, ...] = ()
    """Those of the release, or with a base, of the pull request."""
    diagnostics: tuple[Diagnostic, ...] = ()

    def passes(self, strict: bool = False) -> bool:
        checked = all(release.changes is not None for release in self.releases)
        return checked and not any(strict or finding.severity == "error" for finding in self.findings)


class Edit(Struct, frozen=True):
    """A change to a notes file."""

    path: str
    before: str
    after: str
