"""Chooses the order in which the public headers are included, as a caller would.

The headers that no other includes come first, led by the one whose macro most of them use. One header of each
include cycle follows. Last come the headers that those include on every platform.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from apidoc.graphs import reached_from
from apidoc.headers.source import Directive, Source
from apidoc.syntax.tokens import IDENTIFIER, identifiers_in

_IF_DOXYGEN = re.compile(r"(?:ifdef |if defined[ (]*)\w*DOXYGEN\w*[ )]*")


def reading_order(
    public: list[str], sources: Mapping[str, Source], includes: Mapping[str, Sequence[tuple[Directive, str]]]
) -> list[str]:
    """Put umbrella headers first. A header that others include only on some platform is left to them."""
    included: dict[str, set[str]] = {path: set() for path in public}
    always_included: dict[str, set[str]] = {path: set() for path in public}
    for path in public:
        for directive, target in includes[path]:
            if target not in included or target == path or _is_for_doxygen(sources[path], directive.start):
                continue
            if not _is_for_a_platform(sources[path], directive.start):
                included[path].add(target)
                always_included[path].add(target)
            elif not _is_all_for_a_platform(sources[path]):
                included[path].add(target)
    has_includer, is_needed = (set().union(*graph.values()) for graph in (included, always_included))
    tops = sorted((p for p in public if p not in has_includer), key=lambda path: -len(always_included[path]))
    order = _main_header_first(tops, sources)
    # Headers that include each other have no top, so one of them stands for it.
    reached = reached_from(tops, included)
    for path in sorted(public, key=lambda path: path not in is_needed):
        if path not in reached and path in (cycle := reached_from(included[path], included)):
            order.append(path)
            reached |= cycle
    listed = set(order)
    for path in order:
        order += sorted(always_included[path] - listed)
        listed |= always_included[path]
    return order


def _main_header_first(tops: list[str], sources: Mapping[str, Source]) -> list[str]:
    """Move the library's main header to the front, since the others use its macros without including it."""
    if len(tops) < 2:
        return tops
    files_with = Counter(word for path in tops for word in identifiers_in(sources[path].code))

    def reach(path: str) -> int:
        defined = (d.rest.partition(" ")[0] for d in sources[path].directives if d.name == "define")
        return max((files_with[name] for name in defined if not name.startswith("_")), default=0)

    main = max(tops, key=reach)
    return [main, *(path for path in tops if path != main)] if reach(main) > 1 else tops


def _is_all_for_a_platform(source: Source) -> bool:
    """Tell a platform's own header, which includes the umbrella, from one that chooses among platforms."""
    return ";" in source.code and all(
        _is_for_a_platform(source, end.start()) for end in re.finditer(";", source.code)
    )


def _is_for_a_platform(source: Source, offset: int) -> bool:
    tested = (name for test in source.conditions_at(offset - 1) for name in IDENTIFIER.findall(test.rest))
    return any(name.startswith("_") and name not in source.guards for name in tested)


def _is_for_doxygen(source: Source, offset: int) -> bool:
    """Say whether an offset lies in a region that only Doxygen reads.

    Doxygen reads each header alone, so a part may include the whole for it, and for no caller.
    """
    tests = source.conditions_at(offset - 1)[-1:]
    return any(_IF_DOXYGEN.fullmatch(f"{test.name} {test.rest}".strip()) for test in tests)
