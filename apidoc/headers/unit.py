"""The messages between apidoc and its parser process."""

from msgspec import Struct

from apidoc import limits
from apidoc.headers.parts import PackedSymbols
from apidoc.model.symbols import Api, Unreadable

NOT_READ = "Not read: the other headers include it only for another platform or compiler."


class Header(Struct, frozen=True):
    """The text of one file that a parse may read."""

    path: str
    text: str
    includes: dict[str, str]
    """The path in the tree of each include that has one, by its spelling with quotes or brackets."""


class Unit(Struct, frozen=True, tag=True):
    """Everything that one parse reads. The parser sees no other file."""

    headers: tuple[Header, ...]
    public: tuple[str, ...]
    excluded: tuple[str, ...]
    defines: tuple[str, ...]
    seconds: float
    absent_submodules: tuple[str, ...] = ()
    languages: tuple[str, ...] = ("c", "c++")
    unreadable: tuple[Unreadable, ...] = ()
    """The files that are no text to parse. They stand among the headers as empty ones."""

    @property
    def size(self) -> int:
        return sum(len(header.text) for header in self.headers)

    @property
    def time_limit(self) -> float:
        """The seconds of processor time that a parse of this much text has."""
        return self.seconds * max(1, self.size // limits.PARSE_TEXT_BYTES)


class Trials(Struct, frozen=True, tag=True):
    """Lines of a caller's code, to be compiled after the headers of an Api's `program`."""

    program: bytes
    lines: tuple[str, ...]
    headers: tuple[str, ...]


class HiddenDeclaration(Struct, frozen=True):
    """A declaration in a region that the preprocessor skipped."""

    name: str
    """Empty where the text gives none."""
    file: str
    line: int
    macros: tuple[str, ...]
    kind: str = "declaration"
    last_line: int = 0
    digest: str = ""
    is_guarded: bool = False
    """Whether its macros are include guards, which another header defined first."""


class Parsed(Struct, frozen=True):
    """The result of parsing a unit."""

    api: Api = Api()
    hidden: tuple[HiddenDeclaration, ...] = ()
    twins: tuple[str, ...] = ()
    """The public headers that declare the same names as another."""
    parts: PackedSymbols = PackedSymbols()
    """On its way from the parser process, the symbols are here and not in `api`."""
