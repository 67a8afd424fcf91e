"""Finds the headers that a library's examples include, and its umbrella header."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property

from apidoc import limits
from apidoc.build import target
from apidoc.build.names import (
    EXAMPLE,
    FOREIGN,
    SOURCE_SUFFIXES,
    by_name,
    file_name,
    generated_name,
    is_header,
    path_ending,
)
from apidoc.build.outline import HeaderOutline
from apidoc.errors import ApidocError
from apidoc.sources.tree import Tree

_INCLUDE = re.compile(r'#[ \t]*include[ \t]*[<"]([^>"\n]+)')
_MOST_EXAMPLES = 100


class IncludeUsage:
    """Shows which of a library's headers callers are told to include."""

    def __init__(self, tree: Tree, headers: Iterable[str], outline: Callable[[str], HeaderOutline]) -> None:
        self._tree = tree
        self._outline = outline
        self._by_name = by_name(headers, file_name)

    def in_examples(self) -> tuple[list[str], list[str]]:
        """Return the headers that a quarter or more of the examples include, and those that fewer do.

        The README counts as an example.
        """
        examples = sorted(filter(_is_example, self._tree.paths), key=lambda path: (path.count("/"), path))
        used = [headers for path in examples[:_MOST_EXAMPLES] if (headers := self._included_by(path))]
        counts = Counter(path for headers in used for path in headers)
        usual = {path for path, count in counts.items() if 4 * count >= len(used)}
        return sorted(usual), sorted(counts.keys() - usual)

    def umbrella(self, paths: Iterable[str]) -> str | None:
        """Return the shallowest header that only includes others, and is named for them."""
        return min(filter(self._is_umbrella, paths), key=lambda path: (path.count("/"), path), default=None)

    def _is_umbrella(self, path: str) -> bool:
        outline = self._outline(path)
        parts = {part for name in outline.includes if (part := self._header(name[1:-1]))} - {path}
        if len(parts) < 2 or len(outline.functions) > len(parts):
            return False
        # An internal common.h also includes much, but nothing is named after it.
        stem = posixpath.splitext(file_name(path))[0].lower()
        names = [name.lower() for part in parts for name in self._outline(part).functions]
        named_files = sum(bool(re.search(rf"(?:^|/){re.escape(stem)}[/_-]", part.lower())) for part in parts)
        if names:
            return 2 * sum(name.startswith(stem) for name in names) > len(names)
        return 2 * named_files > len(parts)

    def _included_by(self, example: str) -> set[str]:
        try:
            text = self._tree.skim(example, limits.SOURCE_BYTES).decode(errors="replace")
        except ApidocError:  # too large to be more than data
            return set()
        names = (name for name in _INCLUDE.findall(text) if name not in self._helpers)
        return {header for name in names if (header := self._header(name))}

    @cached_property
    def _helpers(self) -> set[str]:
        """The names of the examples' own headers."""
        return {file_name(path) for path in self._tree.paths if is_header(path) and EXAMPLE.search(path)}

    def _header(self, name: str) -> str | None:
        """Return the one header whose path ends as the name does."""
        ending = path_ending(name)
        if target.is_system_name(ending[1:]):
            return None
        namesakes = self._by_name[posixpath.basename(name)]
        fitting = [path for path in namesakes if f"/{generated_name(path)}".endswith(ending)]
        return fitting[0] if len(fitting) == 1 else None


def _is_example(path: str) -> bool:
    if "/" not in path:
        return path.lower().startswith("readme")
    folder = EXAMPLE.search(path) if path.endswith((*SOURCE_SUFFIXES, ".cu")) else None
    return folder is not None and not FOREIGN.search(path[: folder.start() + 1])
