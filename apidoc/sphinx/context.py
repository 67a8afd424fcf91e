"""The state that the views of one build share."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import Any, TypeVar

from apidoc.release.library import Library
from apidoc.render.phrases import phrase

T = TypeVar("T")
UNRELEASED = "unreleased"
"""The name that stands for the work tree among releases."""


class Context:
    """A build's library and language, with a cache of the views made so far."""

    def __init__(self, library: Library, language: str) -> None:
        self.library = library
        self.language = language
        # The views of one release share its notes, and so the audit of them.
        self.release = lru_cache(maxsize=1)(library.release)
        self._views: dict[Hashable, Any] = {}

    def say(self, key: str, /, **values: object) -> str:
        return phrase(self.language, f"site_{key}", **values)

    def listed(self, words: Iterable[str]) -> str:
        return self.say("comma").join(words)

    def view(self, make: Callable[..., T], *arguments: Hashable) -> T:
        if (make, arguments) not in self._views:
            self._views[make, arguments] = make(self, *arguments)
        made: T = self._views[make, arguments]
        return made


def revision_of(release: str) -> str | None:
    return None if release == UNRELEASED else release
