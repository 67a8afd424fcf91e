"""This is a macro's definition, as it is read from a `#define`."""

import re
from functools import cached_property

from msgspec import Struct

from apidoc.syntax.conditions import Condition
from apidoc.syntax.tokens import Token, spaced_tokens

_DEFINITION = re.compile(
    r"""
    (?P<name>[^\W\d]\w*+)
    (?: \( (?P<parameters>[^)]*) \) | (?!\() )
    (?P<body>.*)""",
    re.VERBOSE | re.DOTALL,
)


class Macro(Struct, frozen=True, dict=True):
    """This is one definition of a macro. Its body is cut into tokens only if they are asked for."""

    name: str
    parameters: tuple[str, ...] | None
    """They are as written, such as `x`, `...` or `rest...`. An object-like macro has None."""
    body: str
    line: int = 0
    condition: Condition = ()

    @cached_property
    def tokens(self) -> list[Token]:
        return spaced_tokens(self.body)

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(token.text for token in self.tokens)

    @cached_property
    def argument_names(self) -> tuple[str, ...]:
        """These are the names by which the body refers to the arguments."""
        return tuple(name.removesuffix("...") or "__VA_ARGS__" for name in self.parameters or ())

    @cached_property
    def is_variadic(self) -> bool:
        return any(name.endswith("...") for name in self.parameters or ())


def parse_macro(definition: str, line: int = 0, condition: Condition = ()) -> Macro | None:
    """Reads what follows `#define`, and gives None if that is malformed."""
    if not (parts := _DEFINITION.match(definition)):
        return None
    parameters = None
    if parts["parameters"] is not None:
        parameters = tuple(filter(None, "".join(parts["parameters"].split()).split(",")))
    return Macro(parts["name"], parameters, parts["body"].strip(), line, condition)
