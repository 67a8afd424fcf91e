"""This module tells from their text which headers need to be read as C++."""

import re

from apidoc.headers.source import Source, Span, blanked

_CPLUSPLUS = re.compile(
    r"""
      \bextern\ "C | :: | \btemplate\ < | \bnamespace\ [\w{] | \busing\ \w | \boperator\ \W
    | \bclass\ (?:\w+\ )+[{:;] | \benum\ (?:class|struct)\ \w | \b(?:public|protected|private)\ :
    | \b(?:virtual|constexpr|explicit)\ [\w~]+\ [\w(*&]
    | \)\ (?:const|noexcept|override)\ [;{]          # int size() const;
    | [(,]\ (?:\w+\ )+&&?\ \w*\ ?[,)=]               # a reference parameter
    | \w\ \(\ [^(){};]*\w\ \*?\ ?\w+\ =\             # a default argument
    | \bstruct\ (?P<name>\w+)\ (?::|\{.*[{;]\ ~?\ ?(?P=name)\ \()  # a base, a constructor
    """,
    re.VERBOSE,
)
_DECLARES = re.compile(
    r"\b(?:class|namespace|template|operator|using|constexpr)\b|\w\s+\w+\s*\([^;{]*\)\s*[;{]"
)


def is_cplusplus(tokens: list[str]) -> bool:
    """Tells whether a statement that has an error as C is one of C++."""
    return bool(_CPLUSPLUS.search(" ".join(tokens) + " "))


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
