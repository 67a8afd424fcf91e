"""The type tree of C and C++, and the parameters, fields and layouts that hold types."""

from collections.abc import Iterator, Mapping
from operator import attrgetter
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

Access = Literal["public", "protected", "private"]
Growth = Literal["table", "size", "declared"]
"""Why a struct may grow at its end: the library hands it out, it carries its size, or the settings say so."""
TypeKind = Literal[
    "builtin", "pointer", "reference", "array", "function", "record", "enum", "typedef", "generic", "unknown"
]
_IS_UNCERTAIN = attrgetter("is_uncertain")


class CType(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A type as the compiler sees it, with its typedef names kept.

    | Kind | `name` | `parts` |
    |---|---|---|
    | pointer, reference | For a reference, `&` or `&&` | What it refers to |
    | array | Its length | Its element |
    | function | `...` if variadic, `()` with no prototype | Its result, and then its parameters |
    | record | Qualified, with any template arguments | The field types of an unnamed one |
    | enum | Qualified | Its integer type |
    | typedef | In C++, any spelling but the canonical one | In C++, its target. C's are in `Api.typedefs`. |
    | generic | A template's parameter, by its number | |
    | unknown | It rests on a guess, or is computed from a template's arguments | |
    """

    kind: TypeKind
    name: str = ""
    parts: tuple["CType", ...] = ()
    const: bool = False
    volatile: bool = False
    abi: str = ""
    """An integer's size, a function's calling convention and `noexcept`, an unnamed record's size and
    offsets, or `distinct` for an enum of C++, which is compatible with no integer type."""

    @property
    def is_uncertain(self) -> bool:
        """Whether it may be another spelling of some other type."""
        return self.kind == "unknown" or any(map(_IS_UNCERTAIN, self.parts))

    @property
    def has_stand_in(self) -> bool:
        """Whether a guess or the stand-in for the standard library is part of it."""
        return self.is_uncertain or any("std::" in name for name in self.names)

    @property
    def names(self) -> list[str]:
        """The canonical names that a type of C++ is built from."""
        own = [self.name] if self.kind in ("record", "enum", "unknown") else []
        return own + [name for part in self.parts for name in part.names]


def aliases(ctype: CType, typedefs: Mapping[str, CType]) -> Iterator[CType]:
    """Yield the type, and each that its typedefs lead to in turn, with the qualifiers gathered so far."""
    seen = set()
    yield ctype
    while ctype.kind == "typedef" and (ctype.parts or (ctype.name in typedefs and ctype.name not in seen)):
        seen.add(ctype.name)
        ctype = qualified_like(ctype.parts[0] if ctype.parts else typedefs[ctype.name], ctype)
        yield ctype


def resolved(ctype: CType, typedefs: Mapping[str, CType]) -> CType:
    """Return the type behind all typedefs."""
    *_, last = aliases(ctype, typedefs)
    return last


def qualified_like(ctype: CType, like: CType) -> CType:
    """Add the qualifiers of another type."""
    if not (like.const or like.volatile):
        return ctype
    return replace(ctype, const=ctype.const or like.const, volatile=ctype.volatile or like.volatile)


class Param(Struct, frozen=True, omit_defaults=True, gc=False):
    """A parameter of a function, a macro or a template. That of `template <class T>` has the type `class`.

    Attributes:
        name: Its name, which is empty if it has none.
        default: Its default argument, if it has one.
    """

    name: str
    type: str
    """Its type, as written."""
    default: str | None = None
    ctype: CType | None = None
    """Only for a template's parameter. Those of a function are the parts of its own type."""


class Field(Struct, frozen=True, gc=False):
    """A member of a struct, union or class.

    Attributes:
        name: Its name. The members of a nested unnamed type are called `outer.inner`.
        type, ctype: Its type, as text and as a tree.
        bit_offset: Its offset, in bits.
        bit_width: The width of a bit-field, or None for any other member.
        doc: Its comment.
        type_bits, type_alignment: The size of its type in bits, and the alignment in bytes.
        access: Its access in C++.
    """

    name: str
    type: str
    ctype: CType
    bit_offset: int
    bit_width: int | None = None
    doc: str = ""
    type_bits: int = 0
    type_alignment: int = 0
    private: bool | None = False
    """Whether it is spare room or private state, which callers leave alone. None on weak evidence."""
    is_entry: bool = False
    """Whether it is an entry of a table of functions, and so has a symbol of its own."""
    access: Access = "public"

    @property
    def bits(self) -> int:
        return self.type_bits if self.bit_width is None else self.bit_width


class Layout(Struct, frozen=True, gc=False):
    """The body of a struct, union, class or enum.

    Attributes:
        size, alignment: In bytes, or None where they rest on a guess.
        growth: Why the struct may grow at its end, or None if it may not.
        private_fields: The fields that neither callers nor subclasses can name.
    """

    size: int | None
    alignment: int | None
    fields: tuple[Field, ...] = ()
    """The fields that callers or subclasses can name."""
    estimate: tuple[int, int] | None = None
    """The size and alignment under the guesses. Where this is set, the fields' figures are estimates too."""
    growth: Growth | None = None
    table: str = ""
    """For a table of functions, the name that qualifies its entries."""
    private_fields: tuple[Field, ...] = ()

    @property
    def is_placed(self) -> bool:
        """Whether it has a size and offsets. A template has none, and its fields' offsets only count them."""
        return self.size is not None or self.estimate is not None
