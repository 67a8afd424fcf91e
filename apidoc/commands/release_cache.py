"""Caches what was worked out for a tagged release, by all that it depends on.

The key has the two trees, the tags, the settings and the notes. The work tree's headers change too often to
be in it, and matter only for names that the notes give too early. So an answer is kept with the names that
were sought there, and holds while the work tree has none of them.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

from apidoc.audit.names import sought_in_the_work_tree
from apidoc.bench.results import release_paths
from apidoc.cache import cache_key
from apidoc.errors import ApidocError
from apidoc.release.release import Release
from apidoc.workspace.search import HEADERS_AND_TEMPLATES, files_with
from apidoc.workspace.workspace import Workspace

T = TypeVar("T")


class ReleaseCache:
    """The answers to one question, such as the outcome of the check. `question` holds its other inputs."""

    def __init__(self, workspace: Workspace, *question: object) -> None:
        self._workspace, self._question = workspace, question

    def get(self, releases: Iterable[Release], shape: type[T]) -> dict[Release, T]:
        """Return the answers that are known, and still hold."""
        workspace, record = self._workspace, tuple[list[str], shape]  # type: ignore[valid-type]
        keys = {release: key for release in releases if (key := self._key(release))}
        known = {release: kept for release, key in keys.items() if (kept := workspace.cache.get(key, record))}
        sought = {name for names, _ in known.values() for name in names}
        found = files_with(workspace, workspace.current, sought, HEADERS_AND_TEMPLATES).keys()
        return {release: answer for release, (names, answer) in known.items() if found.isdisjoint(names)}

    def put(self, release: Release, answer: object) -> None:
        with suppress(ApidocError):  # the answer did not need a search that fails
            if key := self._key(release):
                sought = [sought_in_the_work_tree(release, notes) for notes in release.notes]
                if not any(is_there for names in sought for is_there in names.values()):
                    self._workspace.cache.put(key, ([name for names in sought for name in names], answer))

    def _key(self, release: Release) -> str | None:
        """Return None for a release that also depends on results, built libraries or other sources."""
        workspace, span, settings = self._workspace, release.span, self._workspace.settings
        trees = [(side.label, side.tree.identity) for side in (span.old, span.new) if side]
        if not (workspace.cache.folder and span.new.release and all(identity for _, identity in trees)):
            return None
        has_sources = any(extractor.source for extractor in settings.coverage.facts)
        has_libraries = release.is_built and settings.libraries
        if has_libraries or has_sources or release_paths(workspace, span.new.label):
            return None
        files = (file for notes in release.notes for file in (notes.file, *notes.file.siblings))
        texts = [(file.path, file.text, repr((file.as_tags, file.fragments))) for file in files]
        return cache_key(self._shared_inputs, trees, texts, release.is_built)

    @cached_property
    def _shared_inputs(self) -> str:
        workspace = self._workspace
        settings, repository = workspace.settings, workspace.repository
        watched = (*settings.releases.version_files, *settings.docs.lists)
        return cache_key(
            self._question,
            repr(settings),
            workspace.overrides.generate,
            (workspace.name, workspace.library_folder),
            settings.releases.commits and repository.remote_url(),
            list(repository.tags.values()),
            (repository.shallow, repository.packed_objects),
            [bool(workspace.current.tree.glob([pattern])) for pattern in watched],
        )
