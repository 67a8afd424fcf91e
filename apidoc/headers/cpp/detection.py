"""This module tells from their text which headers need to be read as C++."""

import re

from apidoc.build.names import is_cplusplus_header
from apidoc.headers.source import Source, Span, blanked
from apidoc.headers.unit import Unit
from apidoc.syntax.tokens import IDENTIFIER

# A C library seldom needs this, so it is compiled only when it is used.
_CPLUSPLUS = r"""
      \bextern\ "C | :: | \btemplate\ < | \bnamespace\ [\w{] | \busing\ \w | \boperator\ \W
    | \bclass\ (?:\w+\ )+[{:;] | \benum\ (?:class|struct)\ \w | \b(?:public|protected|private)\ :
    | \b(?:virtual|constexpr|explicit)\ [\w~]+\ [\w(*&]
    | \)\ (?:const|noexcept|override)\ [;{]          # int size() const;
    | [(,]\ (?:\w+\ )+&&?\ \w*\ ?[,)=]               # a reference parameter
    | \w\ \(\ [^(){};]*\w\ \*?\ ?\w+\ =\             # a default argument
    | \bstruct\ (?P<name>\w+)\ (?::|\{.*[{;]\ ~?\ ?(?P=name)\ \()  # a base, a constructor
    """
_DECLARES = re.compile(
    r"\b(?:class|namespace|template|operator|using|constexpr)\b|\w\s+\w+\s*\([^;{]*\)\s*[;{]"
)


_OPENING = re.compile(r"\n[ \t]*+(?:namespace\b[\w\s:]*+\{|template\s*+<|class\s++\w[\w\s]*+[{:])")


def cplusplus_headers(unit: Unit) -> set[str]:
    """Gives the public headers that are plainly C++. Clang may never finish parsing those as C."""
    sources = {header.path: header for header in unit.headers}
    found = {path for path in sources if is_cplusplus_header(path)}
    for path, header in sources.items():
        if path not in found and _OPENING.search(f"\n{header.text}"):
            source = Source(path, header.text)
            if any(
                _is_unconditional(source, match.start()) for match in _OPENING.finditer(f"\n{source.code}")
            ):
                found.add(path)
    waiting = list(found)
    for included in waiting:
        for header in (h for h in unit.headers if h.path not in found and included in h.includes.values()):
            source = Source(header.path, header.text)
            lines = (
                d
                for d in source.directives
                if d.name == "include" and header.includes.get(d.rest) == included
            )
            if any(_is_unconditional(source, line.start) for line in lines):
                found.add(header.path)
                waiting.append(header.path)
    return found.intersection(unit.public)


def _is_unconditional(source: Source, offset: int) -> bool:
    tested = {
        name for test in source.conditions_at(offset) for name in IDENTIFIER.findall(test.rest) or ["0"]
    }
    return source.guards >= tested - {"defined"}


def is_cplusplus(tokens: list[str]) -> bool:
    """Tells whether a statement that has an error as C is one of C++."""
    return bool(re.search(_CPLUSPLUS, " ".join(tokens) + " ", re.VERBOSE))


def cplusplus_regions(source: Source) -> list[Span]:
    """Gives the regions that C skipped for a test of `__cplusplus`, if they declare something."""
    tests = [d for d in source.directives if "__cplusplus" in d.rest and d.name.startswith(("if", "el"))]
    regions = []
    for start, end in source.skipped if tests else ():
        if any(test in tests for test in source.conditions_at(start)):
            directives = (
                (d.start - start, d.end - start) for d in source.directives if start <= d.start < end
            )
            if _DECLARES.search(blanked(source.code[start:end], directives)):
                regions.append((start, end))
    return regions
