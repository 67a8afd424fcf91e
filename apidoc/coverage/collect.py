"""This module runs extractors over a tree. What each file says is cached by its content."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from msgspec import Struct

from apidoc.cache import Cache, cache_key
from apidoc.config.coverage import CoverageSettings, Extractor
from apidoc.coverage.interpreter import Interpreter
from apidoc.coverage.patterns import Searcher
from apidoc.coverage.readers import Readers
from apidoc.coverage.records import Extracted, ExtractedFile, FileFacts
from apidoc.sources.tree import Tree
from apidoc.syntax.errors import UnreadableSource


class _Stored(Struct, frozen=True, array_like=True):
    """This is the cache's record of one file."""

    readings: tuple[FileFacts, ...]
    imports: tuple[tuple[int, str, str, str | None], ...]
    """What a Python file drew on: the extractor, the importer, the module and that module's content."""


class FactCollector:
    """A fact collector reads each file of a tree once, for all the extractors that name it."""

    def __init__(
        self, tree: Tree, extractors: Sequence[Extractor], settings: CoverageSettings, cache: Cache
    ) -> None:
        self._tree = tree
        self._extractors = extractors
        self._cache = cache
        searcher = Searcher()
        macro_headers = tree.glob(settings.macros)
        self._readers = Readers(tree, extractors, settings.exclude, macro_headers, searcher)
        self._interpreters = [Interpreter(extractor, settings, searcher) for extractor in extractors]
        names = (settings.operators, settings.backends, settings.dtypes, settings.exclude)
        self._settings_key = cache_key(extractors, names)
        self._macros_key = cache_key([(path, tree.content_id(path)) for path in macro_headers])
        self.files: dict[str, list[int]] = defaultdict(list)
        """Each file to read, with the positions of its extractors."""
        for index, paths in enumerate(self._readers.paths):
            for path in paths:
                self.files[path].append(index)

    def collect(self, advance: Callable[[], None]) -> list[Extracted]:
        """Return what each extractor finds. `advance` is called after each file."""
        found: list[list[ExtractedFile]] = [[] for _ in self._extractors]
        for path, indices in sorted(self.files.items()):
            for index, reading in zip(indices, self._readings(path, indices), strict=True):
                found[index].append(ExtractedFile(path, reading))
            advance()
        return [
            Extracted(interpreter.extractor, tuple(files), interpreter.fixed_backends())
            for interpreter, files in zip(self._interpreters, found, strict=True)
        ]

    def _readings(self, path: str, indices: list[int]) -> Sequence[FileFacts]:
        macros = self._macros_key if any(self._extractors[index].calls for index in indices) else None
        key = cache_key("facts", self._settings_key, macros, path, self._tree.content_id(path))
        stored = self._cache.get(key, _Stored)
        if stored and all(self._imported(*entry[:3]) == entry[3] for entry in stored.imports):
            return stored.readings
        try:
            text = self._readers.text(path)
        except UnreadableSource as error:  # not stored, as the clone may have the file next time
            return [self._interpreters[index].unreadable(error, path, None) for index in indices]
        readings = tuple(self._read(index, path, text) for index in indices)
        imports = tuple(
            (index, importer, name, self._imported(index, importer, name))
            for index in indices
            if self._extractors[index].python
            for importer, name, _ in self._readers.python[index].imports(path)
        )
        self._cache.put(key, _Stored(readings, imports))
        return readings

    def _read(self, index: int, path: str, text: str) -> FileFacts:
        try:
            return self._interpreters[index].read(self._readers.records(index, path), path, text)
        except UnreadableSource as error:
            return self._interpreters[index].unreadable(error, path, text)

    def _imported(self, index: int, importer: str, name: str) -> str | None:
        path = self._readers.python[index].locate(importer, name)
        return path and self._tree.content_id(path)
