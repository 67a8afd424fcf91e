"""Reads the macros and `#if`s that mark a declaration as deprecated, experimental or local.

A macro that has the attribute `deprecated` only under an `#if` always counts if the `#if` tests the compiler
or a warning switch. If it tests anything else, such as a platform, it counts only in the profiles that meet
the test.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from apidoc.headers.source import Directive, Source
from apidoc.headers.words import names, names_experimental
from apidoc.headers.written import Decorations
from apidoc.model.symbols import Diagnostic, Symbol
from apidoc.syntax.tokens import IDENTIFIER

_TESTED = re.compile(r"(!?)\s*(?:defined\b[\s(]*)?([A-Za-z_]\w*)")
_HIDES = re.compile(r'visibility_* ?\( ?"(?:hidden|internal)"')
_EXPORTS = re.compile(r'visibility_* ?\( ?"(?:default|protected)"|dllexport')


class Marked(NamedTuple):
    """The marks that a declaration's decorations give it."""

    deprecated: bool = False
    deprecated_if: str = ""
    experimental: bool = False
    is_local: bool = False


class Marks:
    """Reads the marks of decorating macros, from their skipped definitions as well as their active ones."""

    def __init__(self, sources: Sequence[Source], decorations: Decorations) -> None:
        self._sources = sources
        self._decorations = decorations
        self._known: dict[tuple[tuple[str, ...], bool], Marked] = {}

    def read(self, decorations: Sequence[str], compiler_warns: bool) -> Marked:
        key = tuple(decorations), compiler_warns
        if key not in self._known:
            self._known[key] = self._read(*key)
        return self._known[key]

    def _read(self, decorations: Sequence[str], compiler_warns: bool) -> Marked:
        macros = [word for word in decorations if word in self._decorations.macros]
        experimental, is_local = any(map(names_experimental, macros)), not self._hiding.isdisjoint(macros)
        if compiler_warns:
            return Marked(True, "", experimental, is_local)
        behind = self._decorations.words_behind(macros)
        alternatives = [tested for name in sorted(behind) for tested in self._deprecating.get(name, ())]
        if not alternatives:  # a macro that is empty everywhere has only its name to say it
            return Marked(any(map(is_deprecation_word, decorations)), "", experimental, is_local)
        tested = ", ".join(dict.fromkeys(name for alternative in alternatives for name in alternative))
        return Marked(any(map(_only_decides_on_warnings, alternatives)), tested, experimental, is_local)

    @cached_property
    def _hiding(self) -> set[str]:
        """The macros that hide a symbol from the dynamic linker in some build, and export it in none."""
        definitions = [d.rest for source in self._sources for d in source.directives if d.name == "define"]
        hiding, exporting = (
            {text.partition(" ")[0] for text in definitions if pattern.search(text)}
            for pattern in (_HIDES, _EXPORTS)
        )
        return hiding - exporting

    @cached_property
    def _deprecating(self) -> dict[str, list[list[str]]]:
        """For each macro, the names that are tested around each skipped definition that would deprecate."""
        found = defaultdict(list)
        for source in self._sources:
            for directive in source.directives:
                if directive.name == "define" and source.is_skipped(directive.start):
                    name, *body = IDENTIFIER.findall(directive.rest) or [""]
                    if any(map(is_deprecation_word, body)) and (tested := _tested_around(source, directive)):
                        found[name].append(tested)
        return found


def _tested_around(source: Source, skipped: Directive) -> list[str]:
    tests = source.conditions_at(skipped.start)
    failed = [test for test in tests if source.is_skipped(test.end + 1)] or tests[-1:]
    tested = (name for test in failed for _, name in _TESTED.findall(test.rest))
    return [name for name in tested if name not in source.guards]


def _only_decides_on_warnings(tested: Sequence[str]) -> bool:
    """Say whether the tested macros only switch the warning on, as K_WARN_DEPRECATED and _MSC_VER do.

    The symbol is then deprecated for everyone.
    """
    return any(names(name, "warning_switch") for name in tested) or all(
        names(name, "compiler_macro") for name in tested
    )


def is_deprecation_word(word: str) -> bool:
    if "deprecated" not in word.lower() or not word.isidentifier():
        return False
    return not (
        names(word, "negation")
        or names(word, "region_edge")
        or re.search("(?i)(?:no|un|non)deprecated", word)
    )


def notes_on_inactive_deprecations(symbols: Iterable[Symbol]) -> Iterator[Diagnostic]:
    by_macros = defaultdict(list)
    for symbol in symbols:
        if symbol.deprecated_if and not symbol.deprecated:
            by_macros[symbol.deprecated_if].append(symbol)
    for macros, (first, *others) in by_macros.items():
        subject = f"{first.name} and {len(others)} more are" if others else f"{first.name} is"
        message = f"{subject} deprecated only under {macros}, which -D or headers.profiles can set."
        yield Diagnostic("note", message, first.file, first.line)


def is_in_experimental_region(source: Source, offset: int) -> bool:
    """Say whether an offset is read only if K_EXPERIMENTAL is on, K_NO_EXPERIMENTAL is off, or the like."""
    for test in source.conditions_at(offset):
        for wants_it_on in _experimental_tests(test):
            if wants_it_on != source.is_skipped(test.end + 1):
                return True
    return False


@lru_cache(maxsize=256)
def _experimental_tests(test: Directive) -> list[bool]:
    return [
        sum([bool(negated), test.name.endswith("ndef"), names(name, "negation")]) % 2 == 0
        for negated, name in _TESTED.findall(test.rest)
        if names(name, "experimental")
    ]
