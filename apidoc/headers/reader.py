"""This module reads the Api of a tree, from the cache where it can."""

from msgspec.structs import replace

from apidoc.cache import Cache, cache_key
from apidoc.config import HeaderSettings
from apidoc.headers.gather import gather, public_headers
from apidoc.headers.pool import ParserPool
from apidoc.headers.profiles import merge_profiles
from apidoc.model.symbols import Api, Diagnostic
from apidoc.sources.tree import FETCH_SUBMODULES, Tree


class ApiReader:
    """This reads trees. Several threads may call it at once, and they then parse in parallel."""

    def __init__(self, store: Cache) -> None:
        self._cache = store
        self._pool = ParserPool()

    def expect(self, trees: int) -> None:
        """With nothing cached they will all be parsed, and the parsers can start before git does."""
        if self._cache.is_empty:
            self._pool.warm_up(trees)

    def interrupt(self) -> None:
        self._pool.interrupt()

    def close(self) -> None:
        self._pool.close()

    def read(self, tree: Tree, settings: HeaderSettings) -> Api:
        """Gives an Api with no `headers` if the tree has none."""
        # A commit fixes the content of every file, so a known one need not be listed or read again.
        shortcut = tree.identity and cache_key(
            "commit", tree.identity, settings, list(settings.profiles), self._cache.libclang_version()
        )
        known_key = self._cache.get(shortcut, str) if shortcut else None
        if known_key and (api := self._cache.get(known_key, Api)):
            return api
        if shortcut:
            self._pool.warm_up()
        public = public_headers(tree, settings)
        if not public:
            return Api()
        unit = replace(gather(tree, public, settings), languages=settings.languages)
        key = cache_key("api", unit, list(settings.profiles.items()), self._cache.libclang_version())
        if (api := self._cache.get(key, Api)) is None:
            profiles = {
                name: self._pool.parse(replace(unit, defines=unit.defines + defines))
                for name, defines in settings.profiles.items()
            }
            api = _lacking(merge_profiles(self._pool.parse(unit), profiles), unit.absent_submodules)
            self._cache.put(key, api)
        if shortcut:
            self._cache.put(shortcut, key)
        return api


def _lacking(api: Api, submodules: tuple[str, ...]) -> Api:
    notes = (
        Diagnostic("note", f"An include may lie in the submodule {path}. Run: {FETCH_SUBMODULES}")
        for path in submodules
    )
    return replace(api, absent_submodules=submodules, diagnostics=(*notes, *api.diagnostics))
