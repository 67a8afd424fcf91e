"""Runs extractors over a tree, and caches each file's facts by its content."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from msgspec import Struct

from apidoc.cache import Cache, cache_key
from apidoc.config.coverage import CoverageSettings, Extractor
from apidoc.coverage.extraction import Extraction, ExtractionPlan, FileResult
from apidoc.coverage.readers import suits
from apidoc.coverage.records import Extracted, ExtractedFile, FileFacts
from apidoc.coverage.source_files import read_text
from apidoc.sources.tree import Tree

_FILES_PER_PROCESS = 300
_MOST_PROCESSES = 16


class _Stored(Struct, frozen=True, array_like=True):
    """The cached facts of one file."""

    facts: tuple[FileFacts, ...]
    imports: tuple[tuple[int, str, str, str | None], ...]
    """The imports of its FileResult, each with the content id of the module that was found."""


class FactCollector:
    """Collects a tree's facts from the cache, and extracts those of the other files, in parallel if many."""

    def __init__(
        self, tree: Tree, extractors: Sequence[Extractor], settings: CoverageSettings, store: Cache
    ) -> None:
        self._tree = tree
        self._cache = store
        glob = cache(tree.glob)
        paths = (
            tuple(path for path in glob(each.paths, (*each.exclude, *settings.exclude)) if suits(each, path))
            for each in extractors
        )
        self._plan = ExtractionPlan(tuple(extractors), settings, tuple(paths), tuple(glob(settings.macros)))
        self._extraction = Extraction(self._plan, partial(read_text, tree))
        self._imported = cache(self._content_of_import)
        names = (settings.operators, settings.backends, settings.dtypes, settings.exclude)
        self._settings_key = cache_key(extractors, names)
        self._macros_key = cache_key([(path, tree.content_id(path)) for path in self._plan.macro_headers])
        self.files = sorted(self._extraction.extractors_of)

    def collect(self, advance: Callable[[], None]) -> list[Extracted]:
        """Return what each extractor finds. `advance` is called after each file."""
        facts: dict[str, tuple[FileFacts, ...]] = {}
        keys = {path: self._key(path) for path in self.files}
        for path, key in keys.items():
            stored = self._cache.get(key, _Stored)
            if stored and all(self._imported(*entry[:3]) == entry[3] for entry in stored.imports):
                facts[path] = stored.facts
                advance()
        unread = [path for path in self.files if path not in facts]
        for path, result in zip(unread, self._extract(unread), strict=True):
            facts[path] = result.facts
            if result.imports is not None:  # otherwise the clone may have the file next time
                imports = tuple((*entry, self._imported(*entry)) for entry in result.imports)
                self._cache.put(keys[path], _Stored(result.facts, imports))
            advance()
        found: list[list[ExtractedFile]] = [[] for _ in self._plan.extractors]
        for path in self.files:
            for index, content in zip(self._extraction.extractors_of[path], facts[path], strict=True):
                found[index].append(ExtractedFile(path, content))
        return [
            Extracted(interpreter.extractor, tuple(files), interpreter.fixed_backends())
            for interpreter, files in zip(self._extraction.interpreters, found, strict=True)
        ]

    def _extract(self, paths: list[str]) -> Iterator[FileResult]:
        cores = os.cpu_count() or 1
        # One more than there are cores, as each waits for its files at times.
        processes = min(cores + 1, len(paths) // _FILES_PER_PROCESS, _MOST_PROCESSES)
        if cores == 1 or processes < 2:
            return map(self._extraction.of_file, paths)
        from apidoc.coverage.pool import extract_in_parallel

        return extract_in_parallel(self._plan, partial(read_text, self._tree), paths, processes)

    def _key(self, path: str) -> str:
        expands_macros = any(self._plan.extractors[at].calls for at in self._extraction.extractors_of[path])
        macros = self._macros_key if expands_macros else None
        place = self._extraction.meaning_of(path)  # so that a file which only moved is not read again
        return cache_key("facts", self._settings_key, macros, place, self._tree.content_id(path))

    def _content_of_import(self, index: int, importer: str, name: str) -> str | None:
        path = self._extraction.readers.python[index].locate(importer, name)
        return path and self._tree.content_id(path)
