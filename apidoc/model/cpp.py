"""These values hold what a C++ declaration has, and a C one has not."""

import re
from typing import Literal

from msgspec import Struct

Access = Literal["public", "protected", "private"]
SpecialMember = Literal["default", "copy", "move", "copy-assign", "move-assign", "destructor"]

EXECUTION_SPACES = (
    *("__host__", "__device__", "__global__"),
    *("__mlu_host__", "__mlu_device__", "__mlu_func__", "__mlu_global__", "__mlu_entry__"),
)
"""These qualifiers of CUDA, HIP and BANG say where a function runs."""


class TypeName(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """This is a C++ type as it is written, and as it is with every alias resolved."""

    written: str
    canonical: str
    uncertain: bool = False
    """It may be another spelling of some other type, as it rests on a guess or on a template's arguments."""


class CppParameter(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """This is a parameter of a function or a template. That of `template <class T>` has the type `class`."""

    name: str
    type: TypeName
    default: str | None = None


class DataMember(Struct, frozen=True, array_like=True, gc=False):
    """This is a field of a class, whatever its access."""

    name: str
    type: TypeName
    access: Access
    bit_offset: int | None
    bit_width: int | None


class BaseClass(Struct, frozen=True, array_like=True, gc=False):
    """This is a direct base of a class."""

    name: str
    """It is the qualified name of the class or template, and empty if that is not in the headers."""
    type: TypeName
    access: Access
    is_virtual: bool


class CppFacts(Struct, frozen=True, omit_defaults=True, gc=False):
    """This is the C++ side of a symbol."""

    scope: str = ""
    """It is the qualified name of the namespace, class or scoped enum that declares the symbol."""
    access: Access = "public"
    internal: bool = False
    """It is no API: it is private, deleted, in a namespace such as `detail`, or hidden by `@cond`."""
    is_read: bool = True
    """If not, its declaration has an error, and only its name and its text are known."""
    specifiers: frozenset[str] = frozenset()
    """These are keywords such as `const`, `virtual` and `__device__`, and the words `pure`, `overrides`,
    `deleted`, `variadic`, `scoped`, `opaque`, `non-trivial` (to pass), `using` (a using-declaration) and
    `namespace` (a namespace alias or a using-directive)."""
    type: TypeName | None = None
    """It is a function's result, a variable's type, an alias's target or an enum's underlying type."""
    initializer: str = ""
    target: str = ""
    """It is the qualified name of what an alias or a using-declaration stands for."""
    parameters: tuple[CppParameter, ...] = ()
    template: tuple[CppParameter, ...] | None = None
    template_names: tuple[tuple[str, ...], ...] = ()
    """These name the parameters of each template around it, and last its own."""
    constraint: str = ""
    specialization: str = ""
    """These are the arguments of the specializations that it is or is in, with parameters as numbers."""
    special: SpecialMember | None = None
    bases: tuple[BaseClass, ...] = ()
    members: tuple[DataMember, ...] = ()
    virtuals: tuple[str, ...] = ()
    """These are the slots that a class adds to its virtual table, in order. A private one is empty."""
    implicit: frozenset[SpecialMember] = frozenset()
    """These are the special members that the compiler supplies for a class."""
    inline_namespace: str = ""
    friend_of: str = ""
    """It is the name and the specialization of the class that defines this function as its friend."""
    wraps: tuple[str, ...] = ()
    """These are the C functions that its body calls."""

    @property
    def held_types(self) -> list[TypeName]:
        """These are the types of a class's bases and fields."""
        return [*(base.type for base in self.bases), *(member.type for member in self.members)]


def numbered(text: str, template_names: tuple[tuple[str, ...], ...]) -> str:
    """Writes each template parameter as clang's canonical types do, so that its name makes no difference."""
    numbers = {
        name: f"type-parameter-{depth}-{index}"
        for depth, names in enumerate(template_names)
        for index, name in enumerate(names)
    }
    return re.sub(r"(?<![\w:.-])\w+", lambda word: numbers.get(word[0], word[0]), text) if numbers else text
