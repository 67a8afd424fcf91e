"""These values hold what a C++ declaration has, and a C one has not."""

from msgspec import Struct


class CppFacts(Struct, frozen=True, omit_defaults=True, gc=False):
    """This is the C++ side of a symbol."""

    scope: str = ""
    """It is the qualified name of the namespace, class or scoped enum that declares the symbol."""
