"""Picks the API from all the symbols of a parse, C and C++ alike."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from apidoc.headers.unit import Unit
from apidoc.model.symbols import LINKED_KINDS, TYPE_KINDS, Symbol


def api_files(symbols: Sequence[Symbol], unit: Unit, language: str) -> set[str]:
    """Return the files whose declarations in a language are API. An umbrella stands for what it includes."""
    files = set(unit.public)
    own = (symbol for symbol in symbols if symbol.file in files)
    if not any(language == "c++" and not s.cpp.internal if s.cpp else s.kind in LINKED_KINDS for s in own):
        files = {header.path for header in unit.headers}
    return files - set(unit.excluded)


def may_be_api(symbol: Symbol, unit: Unit) -> bool:
    facts = symbol.cpp
    # A class that is only named is another header's. A template may be there to be specialized.
    is_hidden = facts and (facts.internal or ("opaque" in facts.specifiers and facts.template is None))
    return not (is_hidden or symbol.auxiliary or symbol.file in unit.excluded)


def public_part(symbols: Sequence[Symbol], unit: Unit) -> tuple[list[Symbol], list[Symbol]]:
    """Split off the API: what its files declare, and the types that it uses, with their members."""
    c_files, cpp_files = (api_files(symbols, unit, language) for language in ("c", "c++"))
    waiting: list[Symbol] = []
    elsewhere: list[Symbol] = []
    for symbol in symbols:
        if may_be_api(symbol, unit):
            (waiting if symbol.file in (cpp_files if symbol.cpp else c_files) else elsewhere).append(symbol)
    public = set(map(id, waiting))
    if elsewhere:
        along = _along_with_names(elsewhere)
        for symbol in waiting:
            for name in symbol.uses:
                reached = [other for other in along.pop(name, ()) if id(other) not in public]
                public.update(map(id, reached))
                waiting += reached
    return [s for s in symbols if id(s) in public], [s for s in symbols if id(s) not in public]


def _along_with_names(symbols: Iterable[Symbol]) -> dict[str | None, list[Symbol]]:
    """Return what comes along with each name: the type of that name, and its members."""
    along = defaultdict(list)
    for symbol in symbols:
        along[symbol.parent].append(symbol)
        if symbol.kind in TYPE_KINDS:
            along[symbol.name].append(symbol)
    return along
