"""Decides from their text which headers must be read as C++.

Before any parse, a header counts as C++ if it has a C++ suffix, or if it has C++ syntax or includes a C++
header outside any `#if` that shields C. After a parse as C, the statements with errors are tested for C++
syntax too, and the regions that C skipped are searched for C++ declarations.
"""

import re
from collections.abc import Callable, Container, Iterator, Mapping
from functools import lru_cache

from apidoc.build.names import is_cplusplus_header
from apidoc.graphs import reached_from, reversed_edges
from apidoc.headers.hidden import declared_name, digest
from apidoc.headers.source import Source, Span
from apidoc.headers.statements import Statements
from apidoc.headers.unit import Unit
from apidoc.model.symbols import UnreadText
from apidoc.syntax.tokens import IDENTIFIER

# A C library seldom needs this, so it is compiled only when it is used.
_CPLUSPLUS = r"""
      \bextern\ "C | :: | \btemplate\ < | \bnamespace\ [\w{] | \busing\ \w | \boperator\ \W
    | \bclass\ (?:\w+\ )+[{:;] | \benum\ (?:class|struct)\ \w | \b(?:public|protected|private)\ :
    | \b(?:virtual|constexpr|explicit)\ [\w~]+\ [\w(*&]
    | \)\ (?:const|noexcept|override)\ [;{]          # int size() const;
    | \bstruct\ (?P<name>\w+)\ (?::|\{.*[{;]\ ~?\ ?(?P=name)\ \()  # a base, a constructor
    | \bstruct\ [\w\ ]*+\{ (?:[^{}]|\{[^{}]*+\})*?    # among a struct's own members:
      (?: [\w*&]\ [a-z]\w*+\ \((?:\ \)\ ;|[^()]*+\)\ \{) | [\w\]]\ =\  )  # a method, a default value
    | \A(?!.*\b__host__\ ).*\b__(?:device|global)__\ \w  # no C can call it
    """
_CPLUSPLUS_PARAMETER = r"""
      [(,]\ (?:\w+\ )+&&?\ (?!\d)\w*\ ?[,)=]         # a reference
    | [(,]\ (?:\w+\ )+\(\ &\ \w*\ ?\)\ \[            # a reference to an array
    | \w\ \(\ [^(){};]*\w\ \*?\ ?\w+\ =\             # a default argument
    """
_CPLUSPLUS_WORD = r"\b(?:class|namespace|template)\b|::"
_DECLARES = re.compile(
    r"\b(?:class|namespace|template|operator|using|constexpr)\b|\w\s+\w+\s*\([^;{]*\)\s*[;{]"
)


_OPENING = re.compile(r"\n[ \t]*+(?:namespace\b[\w\s:]*+\{|template\s*+<|class\s++\w[\w\s]*+[{:])")


def cplusplus_headers(unit: Unit, sources: Mapping[str, Source]) -> set[str]:
    """Return the public headers that are plainly C++. Clang may never finish parsing those as C."""
    found = _spread(unit, sources, _is_unconditional)
    # In a library that is mostly C++, an `#if` shields C only if it tests for C++.
    wider = _spread(unit, sources, _is_open_to_c) if found else found
    return wider if 2 * len(wider) > len(unit.public) else found


def has_cplusplus(source: Source) -> bool:
    """Say whether a header has the suffix of C++, or a word of C++ anywhere in its code."""
    return is_cplusplus_header(source.path) or bool(re.search(_CPLUSPLUS_WORD, source.code))


def _spread(unit: Unit, sources: Mapping[str, Source], counts: Callable[[Source, int], bool]) -> set[str]:
    """Return the public headers with a C++ suffix or C++ text, and those that include one.

    `counts` says whether the text at an offset counts, given the `#if`s around it.
    """
    found = set()
    for path, source in sources.items():
        offsets = (offset for offset in _cplusplus_offsets(source.code) if not source.directive_at(offset))
        if is_cplusplus_header(path) or any(counts(source, offset - 1) for offset in offsets):
            found.add(path)
    includes = {}
    for header in (header for header in unit.headers if found and header.path not in found):
        source = sources[header.path]
        lines = (d for d in source.directives if d.name == "include" and d.rest in header.includes)
        includes[header.path] = [header.includes[line.rest] for line in lines if counts(source, line.start)]
    return reached_from(found, reversed_edges(includes)).intersection(unit.public)


def _cplusplus_offsets(text: str) -> Iterator[int]:
    """Yield an offset just inside each line that opens a class, a namespace or a template, or has `a::b`."""
    yield from (match.start() + 1 for match in _OPENING.finditer(f"\n{text}"))
    for match in re.finditer(r"::(?<=\w::)[A-Za-z_~]", text):
        line = text[text.rfind("\n", max(match.start() - 200, 0), match.start()) + 1 : match.start()][-200:]
        # C has `::` in comments, strings and attributes.
        if not re.search(r"""^\s*[*#]|/[/*]|"|\[\[""", line):
            yield match.end()


def _is_unconditional(source: Source, offset: int) -> bool:
    tested = {
        name for test in source.conditions_at(offset) for name in IDENTIFIER.findall(test.rest) or ["0"]
    }
    return source.guards >= tested - {"defined"}


def _is_open_to_c(source: Source, offset: int) -> bool:
    return not any("__cplusplus" in test.rest for test in source.conditions_at(offset))


def is_cplusplus(tokens: list[str]) -> bool:
    """Say whether a statement that has an error as C is C++."""
    return _is_cplusplus(" ".join(tokens) + " ")


@lru_cache(maxsize=256)  # the next release has the same faults
def _is_cplusplus(statement: str) -> bool:
    head = statement.partition("{")[0]
    declared = head if head.endswith(") ") else statement  # in a function's body, `(a & b)` is no parameter
    return bool(
        re.search(_CPLUSPLUS, statement, re.VERBOSE) or re.search(_CPLUSPLUS_PARAMETER, declared, re.VERBOSE)
    )


def cplusplus_regions(source: Source) -> list[Span]:
    """Return the regions that C skipped, and that are C++ or declare something for it alone."""
    tests = [d for d in source.directives if "__cplusplus" in d.rest and d.name.startswith(("if", "el"))]
    regions = []
    for start, end in source.skipped:
        if _OPENING.search(source.code, start, end) or (
            any(test in tests for test in source.conditions_at(start))
            and _DECLARES.search(source.code_between(start, end))
        ):  # the test may be of a macro made from `__cplusplus`
            regions.append((start, end))
    return regions


def members_for_cplusplus(source: Source, macros: Container[str]) -> Iterator[UnreadText]:
    """Yield the members that only C++ sees in a C struct. They may change its layout, or how it is copied."""
    for start, end in source.skipped:
        record = source.statement_at(start)
        if not (record and record.head_end < start and not _is_open_to_c(source, start)):
            continue
        whole, head = source.code_of(record), source.active[record.start : record.head_end]
        if whole.endswith(";") and re.search(r"\b(?:struct|union)\b[^=]*\Z", head):
            text = source.code_between(start, end)
            # A constructor's initializers are part of its body.
            heads = (
                re.sub(r"(?s)\)\s*:(?!:).*", ")", text[s.start : s.head_end]) for s in Statements(text).all
            )
            if members := " ".join(heads).strip():
                reason = (
                    "Only C++ sees these members of a C struct. See that C++ callers can use it as before."
                )
                name = declared_name(whole, macros)
                yield UnreadText(name, source.path, source.line_at(start), digest(members), reason)


def without_scope_operators(code: str) -> str:
    """Remove `::` where C has none, as clang may otherwise never finish. The length stays the same."""
    if "::" not in code:
        return code
    kept = r'"(?>[^"\\\n]|\\.)*+"|\[\[[^\]]*+|_attribute\s*+\([^()]*+|:::'
    return re.sub(f"{kept}|::", lambda found: ": " if found[0] == "::" else found[0], code)
