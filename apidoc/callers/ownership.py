"""Decides whether a use is surely the library's, and whether the new name would be too.

A declaration counts in each translation unit that holds it: in the files that include it, and in all that
those include. Includes are matched by file name, so a doubt leaves more alone.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from apidoc.callers.declarations import CallerMacros, find_own_names
from apidoc.callers.references import Reference
from apidoc.callers.scan import ScannedFile
from apidoc.callers.sources import ANY_FILE, Sources
from apidoc.graphs import reached_from, reversed_edges
from apidoc.model.symbols import TYPE_KINDS, Api, Diagnostic
from apidoc.syntax.macros import Macro, parse_macro
from apidoc.syntax.preprocessor import macros_that_reach
from apidoc.syntax.tokens import DirectiveLine, scan

_DEFINITION = re.compile(r"#[ \t]*define\b[^(#\n]*+\((?:.*\\\r?\n)*.*")
_ENDS_A_CHARACTER = re.compile("[\udc80-\udcff]\\\\")


class Ownership:
    """Finds the reasons why a rename may be unsafe in a caller's files."""

    def __init__(self, sources: Sources, library: Api, renames: Mapping[Reference, str]) -> None:
        self._files = {file.path: file for file in sources.files}
        self._with_split_characters = {p for p in self._files if _ENDS_A_CHARACTER.search(sources.texts[p])}
        self._included = _included_files(sources.includes)
        self._includers = reversed_edges(self._included)
        is_type = {
            name: reference.symbol.kind in TYPE_KINDS
            for reference, new_name in renames.items()
            for name in (reference.occurrence.name, new_name)
        }
        macros = _caller_macros(_macros(sources, library))
        self._declared_at: dict[str, dict[str, str]] = defaultdict(dict)
        """For each name and each file in which it may be declared, the place of that declaration."""
        for file in sources.files:
            text = sources.texts[file.path]
            if any(name in text for name in is_type):
                places = {own.name: own.offset for own in [*find_own_names(text, is_type, macros)][::-1]}
                for name, offset in places.items():
                    place = f"{file.path}:{text.count(chr(10), 0, offset) + 1}"
                    self._declared_at[name] |= dict.fromkeys(self._compiled_with(file.path), place)
                    self._declared_at[name][file.path] = place

    def doubt(self, reference: Reference, new_name: str) -> Diagnostic | None:
        """Return why a use cannot be rewritten, if there is a reason."""
        reason = next(self._reasons(reference, new_name), None)
        message = f"--fix leaves {reference.occurrence.name} in this file, as {reason}. Edit it by hand."
        return Diagnostic("note", message, reference.path) if reason else None

    def _reasons(self, reference: Reference, new_name: str) -> Iterator[str]:
        names = reference.occurrence.name, new_name
        for name in names:
            if place := self._declared_at[name].get(reference.path):
                yield f"{name} may be a name of the caller's own at {place}"
        if not reference.occurrence.qualifier:
            yield from _rivals(self._files[reference.path], reference, names)
        if reference.path in self._with_split_characters:
            yield "it is not UTF-8, and a backslash in it may be half of a character"

    def _compiled_with(self, path: str) -> set[str]:
        return reached_from(reached_from({path}, self._includers), self._included)


def _rivals(file: ScannedFile, reference: Reference, names: Sequence[str]) -> Iterator[str]:
    """Yield the signs that a header from elsewhere gives a name with no qualifier another meaning."""
    scope = set(filter(None, reference.symbol.id.scope.split("::")))
    if scope and (others := file.used_namespaces - scope):
        yield f"the namespace {min(others)} may have the name too"
    for name in names:
        if line := file.own_members.get(name):
            yield f"{name} is also a member, on line {line}"


def _included_files(includes: Mapping[str, Iterable[str]]) -> dict[str, set[str]]:
    by_name = defaultdict(set)
    for path in includes:
        name = posixpath.basename(path).lower()
        for key in (name, name.removesuffix(".in")):
            by_name[key].add(path)
    by_name[ANY_FILE] = set(includes)
    return {path: set().union(*(by_name[name] for name in names)) for path, names in includes.items()}


def _macros(sources: Sources, library: Api) -> Iterator[Macro]:
    written = [definition for text in sources.texts.values() for definition in _DEFINITION.findall(text)]
    written += (s.declaration for s in (*library.symbols, *library.included) if s.kind == "macro")
    for definition in written:
        line = next(scan(definition.replace("\r", "")), None)
        if isinstance(line, DirectiveLine) and (macro := parse_macro(line.rest)) and macro.parameters:
            yield macro


def _caller_macros(definitions: Iterable[Macro]) -> CallerMacros:
    macros = list(definitions)
    joining = {macro.name for macro in macros if _joins(macro)}
    joining |= macros_that_reach(macros, joining.__contains__)
    return CallerMacros({macro.name for macro in macros}, joining)


def _joins(macro: Macro) -> bool:
    words = macro.words
    for index, (before, word) in enumerate(pairwise(("", *words))):
        if word in macro.argument_names:
            after = words[index + 1 : index + 2]
            is_pasted = (before == "##" and words[index - 2] != ",") or after == ("##",)
            follows_type = before.isidentifier() and before not in ("return", "else", "do")
            if is_pasted or follows_type or before in (".", "->", "::"):
                return True
    return False
