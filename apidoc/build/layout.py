"""Guesses the public headers from the names of folders and files, when there is no better evidence.

The shallowest include folders win, unless headers among the sources clearly outweigh them. Those are ranked
by whether the README includes them, whether they have `extern "C"`, and whether they are named for their
functions. An umbrella header, or what the examples include, can correct a guess from names.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from apidoc import limits
from apidoc.build.names import SOURCE_SUFFIXES, by_name, file_name
from apidoc.build.outline import HeaderOutline
from apidoc.build.usage import IncludeUsage
from apidoc.sources.tree import Tree

_PRIVATE = re.compile(
    r"(?:^|[/_-])(?:internals?|private|impl|details?|tests?)(?:[/_.-])|priv\.h", re.IGNORECASE
)
_INCLUDE_FOLDER = re.compile(r"(?:[^/]+/)*?(?:include|includes|inc|public)(?=/)", re.IGNORECASE)
_DEEPEST = 3


class HeaderChoice(NamedTuple):
    """The likeliest public headers, and their rivals, which could be public instead."""

    headers: list[str]
    rivals: list[str]
    reason: str = "their names and their functions suggest it"
    is_by_names: bool = False
    """Whether the headers were picked from among the sources, with no evidence but their names."""
    is_weak: bool = False
    """Whether so little speaks for them that any other header could be the public one."""


def include_folder(path: str) -> str | None:
    """Return the outermost folder of a path that is named as an include folder."""
    folder = _INCLUDE_FOLDER.match(path)
    return folder[0] if folder else None


def _in_include_folders(paths: Iterable[str]) -> list[str]:
    """Return the headers of the shallowest include folders. src/include counts only if it is alone."""
    inside = by_name(paths, lambda path: include_folder(path) or "")
    folders = [folder for folder in inside if folder and folder.count("/") < _DEEPEST]
    outer = [folder for folder in folders if "src" not in folder.lower().split("/")] or folders
    depth = min((folder.count("/") for folder in outer), default=0)
    return [path for folder in outer if folder.count("/") == depth for path in inside[folder]]


class SourceLayout:
    """Weighs a library's include folders against the headers that lie among its sources."""

    def __init__(self, tree: Tree, headers: list[str], outline: Callable[[str], HeaderOutline]) -> None:
        self.headers = [path for path in headers if not _PRIVATE.search(path)]
        self._tree = tree
        self._outline = outline
        self._usage = IncludeUsage(tree, self.headers, outline)

    @cached_property
    def _in_readme(self) -> set[str]:
        """The headers that the README's examples include."""
        paths = (path for path in self._tree.paths if "/" not in path and path.lower().startswith("readme"))
        text = "".join(self._tree.skim(path, limits.NOTES_BYTES).decode(errors="replace") for path in paths)
        return set(re.findall(r'#\s*include\s*[<"](?:[^>"\n]*/)?([^>"\n]+)', text))

    @cached_property
    def _with_sources(self) -> set[str]:
        """The folders that hold sources. One with headers alone is as good as an include folder."""
        return {posixpath.dirname(path) for path in self._tree.paths if path.endswith(SOURCE_SUFFIXES)}

    def around(self, exported: list[str], reason: str) -> HeaderChoice:
        """Choose among headers with exports, as a library may also export inner functions for its tests."""
        kept_apart, marked = _in_include_folders(self.headers), set(exported)
        if marked.isdisjoint(kept_apart):
            depth = min(path.count("/") for path in exported)
            outermost = {path for path in exported if path.count("/") == depth}
            folders = set(map(posixpath.dirname, outermost)) - self._with_sources
            if not folders:
                return HeaderChoice(exported, kept_apart, reason, is_weak=depth > _DEEPEST)
            kept_apart = [p for p in self.headers if p in outermost or posixpath.dirname(p) in folders]
        chosen = [path for path in kept_apart if path in marked or not self._outline(path).functions]
        rivals = kept_apart + [path for path in exported if self._outline(path).functions]
        is_buried = all(path.count("/") > _DEEPEST and not include_folder(path) for path in chosen)
        return HeaderChoice(chosen, rivals, reason, is_weak=is_buried)

    def guess(self) -> HeaderChoice:
        in_folders = _in_include_folders(self.headers)
        folders = {include_folder(path) or "" for path in in_folders}
        declared = self.count(in_folders)
        depth = min(folder.count("/") for folder in folders) if declared else _DEEPEST
        loose = self._among_sources(
            [p for p in self.headers if p.count("/") <= depth and not include_folder(p)]
        )
        # An include folder wins, unless it is a side matter beside a far larger header, or is a nested one
        # below a header that is evidently the library's own.
        is_side_matter = declared * 10 < self.count(loose.headers)
        is_nested = any("/" in folder for folder in folders)
        is_evident = any(map(self._is_evident, loose.headers))
        is_cplusplus = any(self._outline(path).is_cplusplus for path in in_folders)
        if in_folders and (is_cplusplus or not (is_side_matter or (is_nested and is_evident))):
            elsewhere = (path for path in self.headers if include_folder(path) not in (None, *folders))
            return HeaderChoice(
                in_folders,
                [path for path in elsewhere if "/src/include/" not in f"/{path}"],
                "they lie in an include folder",
            )
        shallow = (path for path in self.headers if path.count("/") <= min(depth, 2))
        if (umbrella := self._usage.umbrella(shallow)) and umbrella not in loose.headers:
            kept = [path for path in loose.headers if self._is_evident(path)]
            rivals = [*loose.headers, *loose.rivals, *in_folders]
            return HeaderChoice(
                [umbrella, *kept], rivals, f"{umbrella} is an umbrella header", is_by_names=True
            )
        is_weak = not (umbrella or is_evident)
        return loose._replace(rivals=loose.rivals + in_folders, is_by_names=True, is_weak=is_weak)

    def against_examples(self, guess: HeaderChoice) -> HeaderChoice:
        """Correct a guess by what the examples include. A well-founded guess only gains rivals."""
        usual, rare = self._usage.in_examples()
        if not usual or not (guess.is_by_names or guess.is_weak):
            return guess._replace(rivals=guess.rivals + usual + rare)
        rivals = guess.headers + guess.rivals + rare
        if set(usual) <= set(guess.headers):
            return guess._replace(rivals=rivals, is_weak=False)
        is_refuted = guess.is_weak and set(guess.headers).isdisjoint(usual + rare)
        headers = usual if is_refuted else [*guess.headers, *usual]
        return HeaderChoice(headers, rivals, f"the examples include {file_name(usual[0])}", is_by_names=True)

    def _is_evident(self, path: str) -> bool:
        return self._outline(path).is_for_c_and_cplusplus and self._is_named(path)

    def count(self, paths: list[str]) -> int:
        return sum(len(self._outline(path).functions) for path in paths)

    def _among_sources(self, paths: list[str]) -> HeaderChoice:
        """Take the likeliest of the shallowest headers that declare functions, and those that go with it."""
        for depth in range(_DEEPEST + 1):
            level = [path for path in paths if path.count("/") == depth and self._outline(path).functions]
            if level:
                break
        else:
            return HeaderChoice([], [])
        main = max(level, key=lambda path: (self._signs(path), self.count([path])))
        folder, style, signs = posixpath.dirname(main), self._style(main), self._signs(main)
        beside = {path: self._style(path) == style for path in level if posixpath.dirname(path) == folder}
        chosen = [path for path, is_alike in beside.items() if is_alike]
        included = {
            posixpath.basename(name[1:-1]) for path in chosen for name in self._outline(path).includes
        }
        others = [path for path in level if not beside.get(path) and file_name(path) not in included]
        equals = [path for path in others if self._signs(path) == signs]
        # Nothing tells a rival of the same signs and a like size from the main header, so both are read.
        size = self.count(chosen)
        chosen += [path for path in equals if 2 * self.count([path]) > size]
        if folder not in self._with_sources:
            equals += (path for path in others if path in beside and self._signs(path) != signs)
            chosen += (p for p in paths if posixpath.dirname(p) == folder and self._outline(p).is_cplusplus)
        if not self._is_named(main) and file_name(main) not in self._in_readme:
            # Its depth is all that speaks for it, so a deeper header that shows every sign is read too.
            deeper = [path for path in paths if path.count("/") > depth and self._outline(path).functions]
            chosen += filter(self._is_evident, deeper)
        return HeaderChoice(chosen, equals)

    def _signs(self, path: str) -> tuple[bool, ...]:
        """Return the signs that a header is meant for callers, the strongest first."""
        return (
            file_name(path) in self._in_readme,
            self._outline(path).is_for_c_and_cplusplus,
            self._is_named(path),
        )

    def _is_named(self, path: str) -> bool:
        """Tell whether a header is named for its functions, as k.h is for k_run and k_stop."""
        stem, functions = posixpath.splitext(file_name(path))[0].lower(), self._outline(path).functions
        return 3 * sum(name.lower().startswith(stem) for name in functions) > len(functions)

    def _style(self, path: str) -> tuple[bool, str]:
        outline = self._outline(path)
        first_words = (re.split("_|(?<=[a-z])(?=[A-Z])", name, maxsplit=1)[0] for name in outline.functions)
        starts = Counter(word[:3].lower() for word in first_words)
        return outline.is_for_c_and_cplusplus, starts.most_common(1)[0][0]
