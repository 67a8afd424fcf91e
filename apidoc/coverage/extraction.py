"""Extracts the facts of single files. It needs no tree, so a child process can run it."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from apidoc.config.coverage import CoverageSettings, Extractor
from apidoc.coverage.interpreter import Interpreter
from apidoc.coverage.patterns import Searcher
from apidoc.coverage.readers import Readers
from apidoc.coverage.records import FileFacts
from apidoc.syntax.errors import UnreadableSource


class ExtractionPlan(NamedTuple):
    """What to extract from which files. Extractors are identified by their index."""

    extractors: tuple[Extractor, ...]
    settings: CoverageSettings
    paths: tuple[tuple[str, ...], ...]
    """The files of each extractor."""
    macro_headers: tuple[str, ...]


class FileResult(NamedTuple):
    """What each of a file's extractors found in it."""

    facts: tuple[FileFacts, ...]
    imports: tuple[tuple[int, str, str], ...] | None
    """A Python file's imports, as extractor, importer and module. None if the file could not be read."""


class Extraction:
    """Reads each file once, for all the extractors that name it."""

    def __init__(self, plan: ExtractionPlan, read_text: Callable[[str], str]) -> None:
        searcher = Searcher()
        self.readers = Readers(read_text, plan.extractors, plan.paths, plan.macro_headers, searcher)
        self.interpreters = [Interpreter(extractor, plan.settings, searcher) for extractor in plan.extractors]
        self.extractors_of: dict[str, list[int]] = defaultdict(list)
        for index, paths in enumerate(plan.paths):
            for path in paths:
                self.extractors_of[path].append(index)

    def meaning_of(self, path: str) -> object:
        """Return all that a file's facts take from its path."""
        return [
            (index, self.readers.meaning_of(index, path), self.interpreters[index].picked_from(path))
            for index in self.extractors_of[path]
        ]

    def of_file(self, path: str) -> FileResult:
        indices = self.extractors_of[path]
        try:
            text = self.readers.text(path)
        except UnreadableSource as error:
            return FileResult(
                tuple(self.interpreters[at].unreadable(error, path, None) for at in indices), None
            )
        imports = tuple(
            (index, importer, name)
            for index in indices
            if self.interpreters[index].extractor.python
            for importer, name, _ in self.readers.python[index].imports(path)
        )
        return FileResult(tuple(self._facts(index, path, text) for index in indices), imports)

    def _facts(self, index: int, path: str, text: str) -> FileFacts:
        try:
            return self.interpreters[index].read(self.readers.records(index, path), path, text)
        except UnreadableSource as error:
            return self.interpreters[index].unreadable(error, path, text)
