"""Reads the Api of a tree, from the cache where it can."""

import os
import threading
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from apidoc import limits
from apidoc.cache import Cache, cache_key
from apidoc.children.pool import ChildError
from apidoc.config import HeaderSettings
from apidoc.errors import ApidocError
from apidoc.headers.parts import PackedSymbols, Packer
from apidoc.headers.pool import ParseError, ParserPool
from apidoc.headers.unit import Trials, Unit
from apidoc.model.symbols import Api, Diagnostic
from apidoc.render.phrases import counted
from apidoc.sources.tree import FETCH_SUBMODULES, Tree

PARSERS = min(os.cpu_count() or 1, 8)


class ApiReader:
    """Reads trees into Apis. Several threads may call it at once, and they then parse in parallel."""

    def __init__(self, store: Cache) -> None:
        self._cache = store
        self._pool = ParserPool()
        self._packer = Packer()
        self._twin_turns = threading.Semaphore(PARSERS)
        self._turns: dict[str, threading.Lock] = {}

    def expect(self, trees: int) -> None:
        """Start parsers for this many trees ahead of git, if the cache is empty and all will be parsed."""
        if self._cache.is_empty:
            self._pool.warm_up(trees)

    def interrupt(self) -> None:
        self._pool.interrupt()

    def close(self) -> None:
        self._pool.close()

    def read(self, tree: Tree, settings: HeaderSettings) -> Api:
        """Return a tree's Api. Its `headers` is empty if the tree has none."""
        # A commit fixes the content of every file, so a known one need not be listed or read again.
        shortcut = tree.identity and cache_key("commit", tree.identity, settings, list(settings.profiles))
        known_key = self._cache.get(shortcut, str) if shortcut else None
        if known_key and (api := self._cached(known_key)):
            return api
        if shortcut:
            self._pool.warm_up()
            _ = tree.paths  # all will be needed, so the top folder is not listed first
        from apidoc.headers.gather import gather, public_headers

        public = public_headers(tree, settings)
        if not public:
            return Api()
        left_out = [] if "c++" in settings.languages else _without_c(tree, public)
        unit = gather(tree, [path for path in public if path not in left_out], settings)
        unit = replace(unit, languages=settings.languages)
        key = cache_key("api", unit, left_out, list(settings.profiles.items()))
        with self._turns.setdefault(key, threading.Lock()):  # another revision may have the same headers
            if (api := self._cached(key)) is None:
                api = _lacking(self._parse(unit, settings, self._packer), unit.absent_submodules, left_out)
                self._cache.put(key, self._packer.pack(api))
        if shortcut:
            self._cache.put(shortcut, key)
        return api

    def compiles(self, program: bytes, lines: Sequence[str], headers: Collection[str]) -> list[bool | None]:
        """Say of each line of C++ whether it compiles after the headers. If clang fails, none is known."""
        trials = Trials(program, tuple(lines), tuple(sorted(headers)))
        key = cache_key("trials", trials)
        if (answers := self._cache.get(key, list[bool | None])) is None:
            try:
                answers = self._pool.compiles(trials)
            except ChildError:
                return [None] * len(lines)
            self._cache.put(key, answers)
        return answers

    def _cached(self, key: str) -> Api | None:
        packed = self._cache.get(key, tuple[Api, PackedSymbols])
        return self._packer.unpack(*packed) if packed else None

    def _parse(self, unit: Unit, settings: HeaderSettings, packer: Packer) -> Api:
        """Return the Api under all the profiles, with each twin read alone."""
        from apidoc.headers.isolation import Isolation
        from apidoc.headers.profiles import merge_profiles
        from apidoc.headers.twins import twin_units, with_twin

        parses = [
            Isolation(self._pool, replace(unit, defines=unit.defines + defines)).parse()
            for defines in ((), *settings.profiles.values())
        ]
        aside = {part.file for parsed in parses for part in parsed.api.unreadable if part.is_whole}
        twins = sorted({path for parsed in parses for path in parsed.twins} - aside)
        read_twin = partial(self._twin, settings=settings, packer=Packer())
        with ThreadPoolExecutor(PARSERS) as threads:  # parsers read the twins while the rest is unpacked
            alone = {path: threads.submit(read_twin, each) for path, each in twin_units(unit, twins).items()}
            default, *others = (replace(each, api=packer.unpack(each.api, each.parts)) for each in parses)
            api = merge_profiles(default, dict(zip(settings.profiles, others, strict=True)))
        if unit.unreadable and not api.symbols:
            raise ApidocError(f"Could not read {unit.unreadable[0].file}: {unit.unreadable[0].reason}.")
        for path, reading in alone.items():
            with suppress(ParseError):  # it then stays as the joint parse has it
                api = with_twin(api, path, reading.result())
        return api

    def _twin(self, unit: Unit, settings: HeaderSettings, packer: Packer) -> Api:
        with self._twin_turns:  # or each revision that is being read would start as many parsers
            return self._parse(unit, settings, packer)


def _without_c(tree: Tree, public: list[str]) -> list[str]:
    """Return the C++ headers that declare nothing with C linkage, unless there are no others."""
    from apidoc.build.names import is_cplusplus_header

    named = filter(is_cplusplus_header, public)
    found = [path for path in named if b'extern "C"' not in tree.skim(path, limits.HEADER_BYTES)]
    return found if len(found) < len(public) else []


def _lacking(api: Api, submodules: tuple[str, ...], left_out: list[str]) -> Api:
    notes = [
        Diagnostic("note", f"Headers may lie in the submodule {path}. Run: {FETCH_SUBMODULES}")
        for path in submodules
    ]
    if left_out:
        message = f"Left out {counted(len(left_out), 'C++ header')}, as headers.languages asks."
        notes.append(Diagnostic("note", message, left_out[0]))
    return replace(api, absent_submodules=submodules, diagnostics=(*notes, *api.diagnostics))
