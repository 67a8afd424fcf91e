"""The values that describe what a library's headers declare."""

from collections.abc import Callable, Collection, Iterable, Sequence
from operator import attrgetter
from typing import Literal

from msgspec import Struct, field

from apidoc.model.cpp import CppFacts
from apidoc.model.types import CType as CType
from apidoc.model.types import Field as Field
from apidoc.model.types import Growth as Growth
from apidoc.model.types import Layout as Layout
from apidoc.model.types import Param as Param

Kind = Literal[
    "function", "variable", "typedef", "struct", "union", "enum", "enumerator", "macro", "class", "method"
]

TYPE_KINDS = frozenset({"typedef", "struct", "union", "enum", "class"})
LINKED_KINDS = frozenset({"function", "variable"})
FUNCTION_KINDS = frozenset({"function", "method"})

Compiler = Callable[[bytes, Sequence[str], Collection[str]], Sequence[bool | None]]
"""Says of each line of C++ whether it compiles, or None if that is unknown.

It is given an Api's `program`, the lines, and the headers that declare what they use.
"""


class SymbolId(Struct, frozen=True, order=True, gc=False):
    """The identity of a symbol across releases.

    Attributes:
        scope: The qualified name of what declares it. Empty for a plain name of C.
        name: Its name without the scope.
        signature: What tells the overloads of a C++ function apart. Empty for C.
    """

    scope: str
    name: str
    namespace: Literal["ordinary", "tag"]
    """Tells types from other names, as C lets `struct stat` and `stat()` share one.

    A typedef counts as a tag, since `typedef struct point point;` declares one thing.
    """
    signature: str = ""

    @classmethod
    def of(cls, qualified_name: str, kind: Kind, signature: str = "") -> "SymbolId":
        scope, _, name = qualified_name.rpartition("::")
        return cls(scope, name, "tag" if kind in TYPE_KINDS else "ordinary", signature)

    @classmethod
    def of_type(cls, qualified_name: str) -> "SymbolId":
        return cls.of(qualified_name, "typedef")


def unqualified(name: str) -> str:
    """Return `resize` for `k::Tensor::resize`."""
    return name.rpartition("::")[2]


class Diagnostic(Struct, frozen=True):
    """A report of something that was guessed, left out or could not be read.

    Attributes:
        level: Which of those it is.
        message: The text for the user.
        file, line, revision: Where it arose, as far as that applies.
    """

    level: Literal["guess", "note", "unreadable"]
    message: str
    file: str | None = None
    line: int | None = None
    revision: str | None = None


class Expansion(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """What a macro turns into, with the macros that it uses expanded.

    Attributes:
        value_type: The type of its value, if it is a constant.
    """

    digests: tuple[tuple[int | None, str], ...]
    """A digest for each number of arguments that it takes. That number is None for an object-like macro."""
    value_type: str = ""
    is_loose: bool = False
    """Whether it holds an operator outside all brackets, as `1 + 2` does."""
    is_identity: bool = False
    """Whether it turns into itself, as `#define k_run(x) k_run(x)` does."""


_COMPARED = attrgetter(
    *("kind", "declaration", "ctype", "layout", "has_tag", "alignment", "initializer", "expansion"),
    *("attributes", "inline", "link_name", "c_linkage", "thread_local", "params", "cpp"),
)


class Symbol(Struct, frozen=True, omit_defaults=True, gc=False):
    """One thing that the headers declare, such as a function, a type or a macro.

    Attributes:
        name: Its name, with any scope, as in `k::Tensor::resize`.
        kind: What it is.
        file, line: Where it is declared.
        group: The group that its comment or its place puts it in.
        deprecated: Whether it is marked as deprecated.
        replacement: The name to use in its place.
        returns, params: The result type and the parameters, where it has such.
        value: The value of a constant, if that is known.
        layout: The body of a struct, union, class or enum.
        thread_local: Whether it is a thread-local variable.
        cpp: What only C++ says of it. None for a symbol of C.
    """

    name: str
    kind: Kind
    declaration: str
    """As written, on one line, without comments or export and attribute macros."""
    file: str
    line: int
    group: str | None = None
    doc: str = ""
    """The doc comment without its comment markers."""
    deprecated: bool = False
    deprecated_if: str = ""
    """The macros under which its deprecation macro, which is empty here, would make the compiler warn."""
    advice: str = ""
    """What its deprecation says, in the attribute or else in the comment."""
    replacement: str | None = None
    renamed_to: str | None = None
    """The replacement, where its name is the whole advice of the deprecation."""
    experimental: bool = False
    """Whether a comment, a macro or a profile marks it as free to change."""
    internal: bool = False
    """Whether `headers.internal` says that it is not meant for users."""
    is_local: bool = False
    """Whether a macro gives it hidden visibility, so that only the library itself can link to it."""
    returns: str | None = None
    params: tuple[Param, ...] | None = None
    inline: bool = False
    """Whether it is defined in the header (`static`, `inline`), so that the library need not export it."""
    link_name: str | None = None
    """The name that an asm label gives it in the library."""
    value: int | float | str | None = None
    parent: str | None = None
    """An enumerator's enum, a member's class, or an entry's table."""
    is_entry: bool = False
    """Whether callers reach the function through a table, so that the library need not export it."""
    counter: bool | None = False
    """Whether it only closes its enum, as `K_MODE_COUNT` does. None where the evidence is weak."""
    profiles: tuple[str, ...] = ()
    """The profiles that have this symbol; empty when it needs none."""
    profile_forms: tuple["Symbol", ...] = ()
    """How it is declared in the profiles where that differs."""
    uses: tuple[str, ...] = ()
    """The names of the other symbols that its declaration holds."""
    ctype: CType | None = None
    """The type of a function or a variable, or the target of a typedef."""
    layout: Layout | None = None
    has_tag: bool = False
    """Whether callers may write `struct name`, which `typedef struct { ... } name` does not let them."""
    alignment: tuple[int, int] | None = None
    """The alignment of a typedef or a variable, and that of the type which it is declared with."""
    attributes: tuple[str, ...] = ()
    """The attributes that matter to the ABI, and whose effect clang does not show for this target."""
    thread_local: bool = False
    initializer: str = ""
    """The digest of a static variable's initial value."""
    c_linkage: bool = False
    """Whether a C++ compiler finds the function inside `extern "C"`."""
    expansion: Expansion | None = None
    """The expansion of a macro, or of the macro that has this symbol's name and hides it."""
    hidden_by: str = ""
    """The definition of that hiding macro."""
    auxiliary: bool = False
    """Whether it is a macro that only guards or decorates, and so is no API."""
    signature: str = ""
    """Tells the overloads of a C++ function apart."""
    cpp: CppFacts | None = None

    @property
    def id(self) -> SymbolId:
        scope, _, name = self.name.rpartition("::")
        return SymbolId(scope, name, "tag" if self.kind in TYPE_KINDS else "ordinary", self.signature)

    @property
    def brief(self) -> str:
        """The first sentence of its comment. Few are ever shown, so it is read on demand."""
        from apidoc.comments import parse_doc

        return parse_doc(self.doc).brief(self.name)

    @property
    def form(self) -> tuple[object, ...]:
        """All that a comparison looks at. Two symbols with equal forms do not differ."""
        return _COMPARED(self), repr(self.value)

    @property
    def language(self) -> Literal["c", "c++"]:
        return "c++" if self.cpp else "c"


def not_among(symbols: Iterable[Symbol], others: Sequence[Symbol]) -> list[Symbol]:
    """Return the symbols whose id none of the others has. Two releases share most of theirs as objects."""
    shared = set(map(id, others))
    rest = [symbol for symbol in symbols if id(symbol) not in shared]
    names = {symbol.name for symbol in rest}
    ids = {other.id for other in others if other.name in names} if rest else set()
    return [symbol for symbol in rest if symbol.id not in ids]


class Unreadable(Struct, frozen=True):
    """Header text that still has an error after every guess.

    Attributes:
        file, line: Where it is.
        text: The text that was not read.
        reason: What is wrong with it.
    """

    file: str
    line: int
    text: str
    reason: str
    name: str | None = None
    """What it seems to declare."""
    is_whole: bool = False
    """Whether none of the header's declarations was read."""


class UnreadText(Struct, frozen=True):
    """A part of a public header that no symbol stands for, such as a region that no profile reads.

    Attributes:
        name: The symbol that it seems to declare, if that is known.
        file, line: Where it is.
    """

    name: str | None
    file: str
    line: int
    digest: str
    """A hash of its tokens."""
    reason: str
    """A sentence that names the setting that would read it."""
    is_unreadable: bool = False
    """Whether it was tried and has an error, and not just passed over."""
    generated: tuple[str, ...] = ()
    """The headers that the build writes at this place."""


class Api(Struct, frozen=True):
    """What the public headers declare at one revision.

    Attributes:
        symbols: The public symbols, in the order of the headers.
        headers: The paths of the public headers.
        unread: The parts of them that no symbol stands for.
        unreadable: The text that still has an error after every guess.
        diagnostics: What was guessed, left out or unreadable.
    """

    symbols: tuple[Symbol, ...] = ()
    included: tuple[Symbol, ...] = ()
    """Declared, but no API: auxiliary macros, and what the headers that the public ones include hold."""
    typedefs: dict[str, CType] = field(default_factory=dict)
    """The target of each typedef, standard ones too, in the order of their declarations."""
    profile_typedefs: dict[str, dict[str, CType]] = field(default_factory=dict)
    """For each profile, the targets that differ there."""
    headers: tuple[str, ...] = ()
    cplusplus_headers: tuple[str, ...] = ()
    """The public headers that C cannot include."""
    includes: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The headers of the tree that each header includes directly."""
    other_names: tuple[str, ...] = ()
    """The other identifiers in the headers: parameters, fields, and all that is behind an `#if`."""
    assumed: frozenset[str] = frozenset()
    """The types and constants that the headers use, and leave to a header that the tree lacks."""
    hidden: dict[str, str] = field(default_factory=dict)
    """The declarations that no profile reads, each with the macros that its `#if` tests."""
    unread: tuple[UnreadText, ...] = ()
    unreadable: tuple[Unreadable, ...] = ()
    twins: dict[str, "Api"] = field(default_factory=dict)
    """Each public header that declares the same names as another, as it reads alone."""
    absent_submodules: tuple[str, ...] = ()
    """The submodules that an include leads into, and whose files the clone lacks."""
    diagnostics: tuple[Diagnostic, ...] = ()
    program: bytes = b""
    """The C++ headers as clang last read them, for a `Compiler`."""

    @property
    def functions(self) -> list[Symbol]:
        return [symbol for symbol in self.symbols if symbol.kind == "function"]
