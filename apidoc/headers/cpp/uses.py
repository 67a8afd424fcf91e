"""Lists the qualified names that a C++ declaration is built from."""

import re
from functools import lru_cache
from itertools import chain

from apidoc.model.symbols import CType, Symbol

QUALIFIED_NAME = re.compile(r"[A-Za-z_]\w*(?:::\w+)*")


def uses_of(symbol: Symbol) -> tuple[str, ...]:
    """Return the names in its type, bases and fields, and the name of what it stands for."""
    facts, layout = symbol.cpp, symbol.layout
    assert facts
    names: tuple[str, ...] = ()
    if (ctype := symbol.ctype) and ctype.kind == "function":  # its parameters may be many, and of few types
        names = tuple(
            dict.fromkeys(chain(*map(_names_in, {id(part): part for part in ctype.parts}.values())))
        )
    elif ctype:
        names = _names_in(ctype)
    elif layout and (facts.bases or layout.fields or layout.private_fields):
        fields = (*layout.fields, *layout.private_fields)
        types = [*(base.ctype for base in facts.bases), *(field.ctype for field in fields)]
        names = tuple(dict.fromkeys(chain(*map(_names_in, types), (base.name for base in facts.bases))))
    return (*names, facts.target) if facts.target and facts.target not in names else names


@lru_cache(maxsize=4096)
def _names_in(ctype: CType) -> tuple[str, ...]:
    own = QUALIFIED_NAME.findall(ctype.name) if ctype.kind in ("record", "enum", "unknown") else ()
    return tuple(dict.fromkeys(chain(own, *map(_names_in, ctype.parts))))
