"""The values that describe an upgrade."""

from msgspec import Struct

from apidoc.coverage.model import Coverage
from apidoc.model.changes import Change, NotCompared, Verb
from apidoc.model.findings import Edit
from apidoc.model.symbols import Diagnostic, Symbol


class NetChange(Change, frozen=True):
    """A change between the two ends of a span. Its `replacement` is what to write at the newer end."""

    release: str | None = None
    """The release that it came in. None if the releases in between could not be read."""
    advice: str = ""
    """What a deprecation or the notes say to do."""
    successor: Symbol | None = None
    """The replacement's declaration, if the newer release has exactly one."""
    is_alike: bool = False
    """The replacement has the same signature or value."""
    is_rename: bool = False
    """It is alike, and stated to be the same thing, so a caller need only change the name."""
    family: str = ""
    """The name of the family that it is a variant in."""


class CallerUse(Struct, frozen=True):
    """A line of a caller that a change affects."""

    name: str
    file: str
    line: int
    change: Verb
    breaking: bool | None
    """None if the use is only possible, or if the change only may break it."""
    release: str | None
    replacement: str | None
    cause: NetChange | NotCompared
    is_fixable: bool = False


class Upgrade(Struct, frozen=True, kw_only=True):
    """All that changed between two releases, for someone who has the older one."""

    old: str
    new: str
    changes: tuple[NetChange, ...]
    features: tuple[tuple[str, tuple[NetChange, ...]], ...]
    """The same changes by the name of their feature, without those that follow another."""
    coverage: Coverage | None = None
    """Shows which backends and data types were dropped, if coverage is configured."""
    not_compared: tuple[NotCompared, ...] = ()
    uses: tuple[CallerUse, ...] | None = None
    """None if no caller was named. After a fix, the uses that are left."""
    lowest: str | None = None
    """The lowest release that has all that the caller uses."""
    edits: tuple[Edit, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    internal: tuple[NetChange, ...] = ()
    """The guide leaves these out, but a caller that uses one is told."""

    def passes(self) -> bool:
        return not any(use.breaking for use in self.uses or ())
