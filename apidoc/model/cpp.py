"""The values for what a C++ declaration has and a C one has not."""

import re
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from apidoc.model.types import Access as Access
from apidoc.model.types import CType, Param

SpecialMember = Literal["default", "copy", "move", "copy-assign", "move-assign", "destructor"]

_WORD = re.compile(r"(?<![\w:.-])(\w+)")

EXECUTION_SPACES = (
    *("__host__", "__device__", "__global__"),
    *("__mlu_host__", "__mlu_device__", "__mlu_func__", "__mlu_global__", "__mlu_entry__"),
)
"""The qualifiers of CUDA, HIP and BANG that say where a function runs."""


class BaseClass(Struct, frozen=True, array_like=True, gc=False):
    """A direct base of a class.

    Attributes:
        type, ctype: The base's type, as text and as a tree.
        access, is_virtual: How it is inherited.
    """

    name: str
    """The qualified name of the class or template. Empty if that is not in the headers."""
    type: str
    ctype: CType
    access: Access
    is_virtual: bool


class CppFacts(Struct, frozen=True, omit_defaults=True, gc=False):
    """The facts about a symbol that only C++ has.

    Attributes:
        access: Its access as a member of a class.
        initializer: The expression that gives it its value, as written.
        template: Its own template parameters, or None if it is no template.
        constraint: The constraint on its template arguments.
        special: The special member that it is, if any.
        bases: The direct bases of a class.
        inline_namespace: The qualified name of the inline namespace that it is in.
    """

    scope: str = ""
    """The qualified name of the namespace, class or scoped enum that declares the symbol."""
    access: Access = "public"
    internal: bool = False
    """Whether it is no API: private, deleted, in a namespace such as `detail`, or hidden by `@cond`."""
    is_read: bool = True
    """False if its declaration has an error, so that only its name and its text are known."""
    specifiers: frozenset[str] = frozenset()
    """Keywords such as `const`, `virtual` and `__device__`, and some words of apidoc's own.

    Those are `pure`, `overrides`, `deleted`, `variadic`, `scoped`, `opaque`, `non-trivial` (to pass), `using`
    (a using-declaration), `namespace` (a namespace alias or a using-directive), `directive` (the latter, in a
    public namespace) and `instantiated` (a member of a template that has `instances`, which the library
    exports).
    """
    initializer: str = ""
    target: str = ""
    """The qualified name of what an alias or a using-declaration stands for."""
    template: tuple[Param, ...] | None = None
    template_names: tuple[tuple[str, ...], ...] = ()
    """The parameter names of each template around it, and last its own."""
    constraint: str = ""
    specialization: str = ""
    """The arguments of the specializations that it is or is in, with parameters as numbers."""
    special: SpecialMember | None = None
    bases: tuple[BaseClass, ...] = ()
    virtuals: tuple[str, ...] = ()
    """The slots that a class adds to its virtual table, in order. A private one starts with `-`."""
    instances: tuple[tuple[str, int | None], ...] = ()
    """The explicit instantiations of a class template, each with its size."""
    implicit: frozenset[SpecialMember] = frozenset()
    """The special members that the compiler supplies for a class."""
    inline_namespace: str = ""
    friend_of: str = ""
    """The name and the specialization of the class that defines this function as its friend."""
    wraps: tuple[str, ...] = ()
    """The C functions that its body calls."""


@lru_cache(maxsize=4096)  # the members of a template have the same few types
def numbered(text: str, template_names: tuple[tuple[str, ...], ...]) -> str:
    """Write each template parameter as clang's canonical types do, so that its name makes no difference."""
    numbers = _numbers(template_names)
    if not any(map(text.__contains__, numbers)):
        return text
    parts = _WORD.split(text)
    parts[1::2] = map(numbers.get, parts[1::2], parts[1::2])
    return "".join(parts)


@lru_cache(maxsize=64)  # the members of one template come together
def _numbers(template_names: tuple[tuple[str, ...], ...]) -> dict[str, str]:
    return {
        name: f"type-parameter-{depth}-{index}"
        for depth, names in enumerate(template_names)
        for index, name in enumerate(names)
    }


def plain(text: str, scope: str, template_names: tuple[tuple[str, ...], ...]) -> str:
    """Number the template parameters, and drop the qualifiers that name a scope around the text."""
    text = numbered(text, template_names) if template_names else text
    if scope and "::" in text and (around := [name for name in scope.split("::") if f"{name}::" in text]):
        text = _qualifiers(*around).sub("", text)
    return text


@lru_cache(maxsize=1024)
def _qualifiers(*scopes: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w:])(?:::)?(?:(?:{'|'.join(map(re.escape, scopes))})::)+")
