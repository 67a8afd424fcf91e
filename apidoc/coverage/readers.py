"""Splits a tree's files into records, with the reader that each extractor names."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, lru_cache

from apidoc.config.coverage import Extractor, as_tuple, choices, part_of
from apidoc.coverage.calls import around_calls, read_calls
from apidoc.coverage.names import name_matcher
from apidoc.coverage.patterns import Searcher, read_pattern
from apidoc.coverage.python.tests import PythonTests
from apidoc.coverage.records import Record
from apidoc.coverage.source_files import INCLUDED_SUFFIXES
from apidoc.coverage.tables import read_table
from apidoc.errors import ApidocError
from apidoc.syntax.errors import UnreadableSource
from apidoc.syntax.preprocessor import (
    Definitions,
    Preprocessed,
    definitions_in,
    macros_that_reach,
    preprocess,
)

# Kernel sources have many suffixes, so it is what lies beside them that is listed.
_NOT_CODE = re.compile(
    r"\.(md|rst|txt|cmake|json|ya?ml|py|png|jpe?g|gif|svg|pdf)$|(^|/)(\.|README)[^/]*$", re.I
)


def suits(extractor: Extractor, path: str) -> bool:
    """Tell whether the extractor should read the file. READMEs and pictures hold no kernels or tests."""
    if extractor.python:
        return path.endswith(".py")
    return not (extractor.calls and _NOT_CODE.search(path))


class Readers:
    """Reads files for extractors, identified by index. Extractors that read alike share the work."""

    def __init__(
        self,
        read_text: Callable[[str], str],
        extractors: Sequence[Extractor],
        paths: Sequence[tuple[str, ...]],
        macro_headers: Sequence[str],
        searcher: Searcher,
    ) -> None:
        self._extractors = extractors
        self._macro_headers = macro_headers
        self._searcher = searcher
        self.text = lru_cache(maxsize=32)(read_text)
        self._preprocessed = lru_cache(maxsize=1)(self._preprocess)
        self._tests = lru_cache(maxsize=1)(PythonTests.records)
        self._clues = cache(self._find_clues)
        self._module_has_clue = cache(
            lambda index, path: self._has_clue(index, self.python[index].text(path))
        )
        self._python_parts = frozenset(part for each in extractors if each.python for part in each.parts)
        python = {found: PythonTests(found, self.text) for found in set(paths)}
        self.python = [python[found] for found in paths]

    def meaning_of(self, index: int, path: str) -> tuple[str, bool]:
        """Return all that `records` takes from a path. Python's imports depend on the whole of it."""
        suffix = path.rpartition(".")[2]
        return path if self._extractors[index].python else suffix, path in self._macro_headers

    def records(self, index: int, path: str) -> Iterable[Record]:
        extractor = self._extractors[index]
        if extractor.pattern:
            return read_pattern(self.text(path), extractor.pattern, self._searcher)
        if extractor.table:
            return read_table(self.text(path), path, extractor.table, extractor.parts)
        if extractor.python:
            files = {path, *(found.path for found in self.python[index].imports(path) if found.path)}
            if not any(self._module_has_clue(index, file) for file in files):
                return ()
            return self._tests(self.python[index], path, extractor.python, self._python_parts)
        if not self._has_clue(index, self.text(path)):
            return ()
        return read_calls(
            self._preprocessed(path, extractor.role),
            as_tuple(extractor.calls),
            declarations=extractor.role != "tested",
            is_header=path.endswith(INCLUDED_SUFFIXES) and path not in self._macro_headers,
        )

    def _preprocess(self, path: str, role: str) -> Preprocessed:
        alike = {
            index: each for index, each in enumerate(self._extractors) if each.role == role and each.calls
        }
        kept = (glob for each in alike.values() for glob in as_tuple(each.calls) if glob)
        text = self.text(path)
        if not (self._shared_macros or "define" in text):
            text = around_calls(text, sorted(clue for index in alike for clue in self._clues(index, False)))
        return preprocess(text, self._shared_macros, name_matcher(tuple(kept)))

    @cached_property
    def _shared_macros(self) -> Definitions:
        definitions: Definitions = {}
        for path in self._macro_headers:
            try:
                definitions = definitions_in(self.text(path), definitions)
            except UnreadableSource as error:
                raise ApidocError(
                    f"{path}, which `coverage.macros` names, cannot be read: {error}."
                ) from None
        return definitions

    def _has_clue(self, index: int, text: str) -> bool:
        return any(clue in text for clue in self._clues(index, "##" in text))

    def _find_clues(self, index: int, pastes: bool) -> set[str]:
        """Return substrings, one of which a file must contain to be worth parsing."""
        extractor = self._extractors[index]
        if extractor.python:
            parts = map(part_of, choices(extractor.op))
            return {
                part[1:] if part[0] == "$" and part not in ("$path", "$name", "$calls") else ""
                for part in parts
            }
        globs = as_tuple(extractor.calls)
        shared = (macro for macros in self._shared_macros.values() for macro in macros)
        # A file that pastes names together may hold only their first word.
        pieces = (re.split(r"[*?]|\[.*?\]", glob) for glob in globs)
        clues = {found[0].partition("_")[0] if pastes else max(found, key=len) for found in pieces}
        return clues | macros_that_reach(shared, name_matcher(globs))
