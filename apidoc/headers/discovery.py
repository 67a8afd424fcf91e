"""Finds the public headers of a tree when no setting names them, and reports the evidence.

The build's install rules come first, less bundled dependencies and implementation headers. Where the rules
are not known in full or install no function, the exports, the layout of folders and the examples decide. The
headers that the chosen ones include are then added.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from apidoc.build.exported import exported_headers
from apidoc.build.includes import Resolver
from apidoc.build.layout import HeaderChoice, SourceLayout, include_folder
from apidoc.build.model import Generated
from apidoc.build.names import (
    FOREIGN,
    NOT_THE_LIBRARY,
    ONLY_CONFIGURES,
    SOURCE_SUFFIXES,
    VENDORED,
    binding_folders,
    file_name,
    generated_name,
    is_header,
)
from apidoc.build.outline import HeaderOutline, with_included
from apidoc.build.patterns import covering_patterns
from apidoc.build.reader import read_build
from apidoc.headers.configure import header_text
from apidoc.limits import TooLargeError
from apidoc.render.phrases import counted
from apidoc.sources.tree import Subtree, Tree

_STANDARD_STAND_IN = re.compile(r"(?:^|/)(?:stdint|stdbool|inttypes|unistd|getopt|dirent)\.h")
"""Matches a copy of a system header for compilers that lack it."""
_OWN_FOLDERS = ("src/", "source/", "lib/", "library/", "include/")
_USUAL_PLACE = re.compile(r"[^/]+$|include/|src/[^/]+$", re.IGNORECASE)


class Discovered(Struct, frozen=True):
    """The headers that a tree offers to callers, and the evidence for that."""

    headers: tuple[str, ...] = ()
    roots: tuple[str, ...] = ()
    """The include folders that they lie in, if they do."""
    others: tuple[str, ...] = ()
    """The library's other headers."""
    possible: tuple[str, ...] = ()
    """Those among the others that may be public."""
    generated: tuple[Generated, ...] = ()
    evidence: tuple[str, ...] = ()
    """Whole sentences."""
    is_guess: bool = False
    """Whether the headers were picked from among the sources by their names alone."""
    installed: tuple[str, ...] = ()
    """Those among the headers that an install rule names."""
    contenders: tuple[str, ...] = ()
    """Those among the others whose changes would show a guess to be wrong."""


def discover(tree: Tree, folder: str = "") -> Discovered:
    """Return the public headers in a library's `folder`, or in the whole tree if that has none."""
    found = _Discovery(Subtree(tree, folder), f"{folder}/").result() if folder else Discovered()
    if not found.headers:
        return _Discovery(tree).result()

    def placed(paths: Iterable[str]) -> tuple[str, ...]:
        return tuple(f"{folder}/{path}" for path in paths)

    lists = ("headers", "roots", "others", "possible", "installed", "contenders")
    generated = (replace(h, file=f"{folder}/{h.file}", sources=placed(h.sources)) for h in found.generated)
    return replace(
        found, generated=tuple(generated), **{name: placed(getattr(found, name)) for name in lists}
    )


class _Discovery:
    """Finds one tree's public headers from its build, then its exports, then the names of its folders."""

    def __init__(self, tree: Tree, prefix: str = "") -> None:
        """Set up the search. `prefix` is the tree's folder in the repository, for paths in the evidence."""
        self._tree, self._prefix = tree, prefix
        self._build = read_build(tree)
        self._outlines: dict[str, HeaderOutline] = {}
        # Of a header and its templates, the first stands for all.
        by_name = {generated_name(path): path for path in sorted(filter(is_header, tree.paths), reverse=True)}
        self._every = sorted(by_name.values())
        own = [path for path in self._every if not NOT_THE_LIBRARY.search(path)]
        bindings = binding_folders(tree.paths)
        self._own = [path for path in own if not path.startswith(bindings)] or own
        self._evidence: list[str] = []
        self._too_large: list[str] = []

    def _outline(self, path: str) -> HeaderOutline:
        if path not in self._outlines:
            try:
                self._outlines[path] = HeaderOutline(header_text(self._tree, path, {}))
            except TooLargeError:  # the reader reports it, if it is public
                self._too_large.append(path)
                self._outlines[path] = HeaderOutline("")
        return self._outlines[path]

    def result(self) -> Discovered:
        by_rule: set[str] = set()
        if guess := self._beside_vendored():
            headers = self._with_included(set(guess.headers))
        else:
            by_rule = self._without_bundled(self._without_implementation(self._installed()))
            installed = self._with_included(by_rule)
            guess = self._beyond(installed)
            headers = self._with_included({*installed, *guess.headers}) if guess.headers else installed
        if guess.is_by_names:  # so one that could not be weighed is reported, and not passed over
            headers |= {path for path in self._too_large if _USUAL_PLACE.match(path)}
        roots = _roots(headers)
        names = set(map(generated_name, headers))
        in_roots = (path for path in self._every if include_folder(path) in roots)
        others = sorted(path for path in {*self._own, *in_roots} if generated_name(path) not in names)
        possible = {*guess.rivals, *self._build.for_other_platforms}
        contenders = self._own if self._lacks_main_header(guess) or guess.is_weak else guess.rivals
        if self._build.stopped:
            self._evidence.append(f"The build files were not read to the end, as {self._build.stopped}.")
        return Discovered(
            headers=tuple(sorted(headers)),
            roots=roots,
            others=tuple(others),
            possible=tuple(path for path in others if path in possible),
            generated=self._build.generated,
            evidence=tuple(self._evidence),
            is_guess=guess.is_by_names,
            installed=tuple(sorted(by_rule)),
            contenders=tuple(sorted(set(contenders).intersection(others))) if guess.headers else (),
        )

    def _beside_vendored(self) -> HeaderChoice | None:
        """Find the library's own headers, where only a project that was copied into it installs any."""
        build = self._build
        installed = [header.source for header in build.installed]
        projects = (folder for folder in build.inner_projects if folder not in _OWN_FOLDERS)
        holders = tuple(folder for folder in projects if any(path.startswith(folder) for path in installed))
        if not installed or not all(path.startswith(holders) for path in installed):
            return None
        outside = [path for path in self._own if not path.startswith(holders)]
        guess = self._without_the_build([path for path in outside if _USUAL_PLACE.match(path)])
        if not any(self._outline(path).functions for path in guess.headers):
            return None
        self._evidence.append(f"Only the project in {holders[0]} installs headers, but {guess.reason}.")
        return guess._replace(rivals=guess.rivals + installed)

    def _installed(self) -> set[str]:
        build = self._build
        counts = Counter(header.origin for header in build.installed)
        for origin, count in counts.most_common(3):
            self._evidence.append(f"{self._prefix}{origin} installs {counted(count, 'header')}.")
        if rest := counts.most_common()[3:]:
            self._evidence.append(f"Other rules install {sum(count for _, count in rest)} more.")
        for origin in build.unresolved[:3]:
            self._evidence.append(f"What {self._prefix}{origin} installs is known only when the build runs.")
        sources = (header.source for header in build.installed)
        return {self._tree.real_path(path) for path in sources if not _STANDARD_STAND_IN.search(path)}

    def _without_implementation(self, installed: set[str]) -> set[str]:
        """Drop the headers that are installed only for the sources that a header-only mode includes."""
        sources = {
            posixpath.normpath(posixpath.join(posixpath.dirname(path), name[1:-1]))
            for path in installed
            for name in self._outline(path).includes
            if name[1:-1].endswith(SOURCE_SUFFIXES) and name.startswith('"../')
        }
        folders = tuple({f"{posixpath.dirname(path)}/" for path in sources if path in self._tree.paths})
        inner = {path for path in installed if path.startswith(folders) and not include_folder(path)}
        if not inner or not any(self._outline(path).functions for path in installed - inner):
            return installed
        self._evidence.append(
            f"Left out: {counted(len(inner), 'header')} beside the sources that one includes."
        )
        return installed - inner

    def _without_bundled(self, installed: set[str]) -> set[str]:
        """Drop the include folders of the dependencies that are installed with the library."""
        bundled = {path for path in installed if VENDORED.search(f"{include_folder(path) or ''}/")}
        outlines = map(self._outline, installed - bundled)
        if not bundled or not any(outline.functions or outline.is_cplusplus for outline in outlines):
            return installed
        self._evidence.append(f"Left out: {counted(len(bundled), 'header')} of bundled dependencies.")
        return installed - bundled

    def _beyond(self, installed: set[str]) -> HeaderChoice:
        """Choose headers by other evidence, if the build is partly unknown or installs no function."""
        build = self._build
        outlines = [self._outline(path) for path in sorted(installed)]
        has_functions = any(outline.functions for outline in outlines)
        is_partial = bool(build.unresolved or build.stopped)
        if has_functions and not is_partial:
            return HeaderChoice([], [])
        guess = self._without_the_build(self._own)
        has_code = has_functions or any(each.is_cplusplus or "inline" in each.code for each in outlines)
        # Where the reading stopped, the main install rule may be among those that were never reached.
        if has_code and (guess.is_by_names or not build.stopped):
            return HeaderChoice([], [] if guess.is_by_names and not is_partial else guess.headers)
        if guess.is_by_names and installed and not (is_partial or build.generated):
            return HeaderChoice([], [])  # a library of macros and types
        self._evidence.append(
            f"No install rule names {'the others' if installed else 'them'}, but {guess.reason}."
        )
        return guess

    def _with_included(self, headers: set[str]) -> set[str]:
        resolver = Resolver(self._tree, headers, _roots(headers))
        # A build rewrites an umbrella to take in what it includes, and another header to do without that.
        rewritten = {header.source for header in self._build.installed if header.is_rewritten}
        starts = {path for path in headers if path not in rewritten or not self._outline(path).functions}
        reached = with_included(starts, self._outline, cache(resolver.resolve))
        new = filter(is_header, reached - headers - self._build.not_installed)
        added = {path for path in new if not FOREIGN.search(path) and not _STANDARD_STAND_IN.search(path)}
        if added:
            self._evidence.append(f"They include {counted(len(added), 'other header')}.")
        return headers | added

    def _without_the_build(self, paths: list[str]) -> HeaderChoice:
        kept_back = self._build.not_installed | self._build.for_other_platforms
        own = [path for path in paths if path not in kept_back and not _STANDARD_STAND_IN.search(path)]
        layout = SourceLayout(self._tree, own, self._outline)
        exported = exported_headers(self._tree, layout.headers, self._outline)
        guess = layout.guess()
        # A few marked functions beside a far larger header are a copied file's, not the library's.
        if exported.headers and 10 * layout.count(exported.headers) >= layout.count(guess.headers):
            guess = layout.around(exported.headers, exported.evidence)
            if not guess.is_weak:
                return guess  # an example may use what is not exported, where it is built with the sources
        return guess if self._build.installed and not guess.is_weak else layout.against_examples(guess)

    def _lacks_main_header(self, guess: HeaderChoice) -> bool:
        """Say whether the build generates a header that may be the main one, and add that to the evidence."""
        unread = [header for header in self._build.generated if not ONLY_CONFIGURES.search(header.name)]
        if not (unread and guess.is_by_names):
            return False
        self._evidence.append(
            f"{self._prefix}{unread[0].file}:{unread[0].line} installs {unread[0].name}, "
            "which the build generates."
        )
        return True


def _roots(headers: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted({root for path in headers if (root := include_folder(path))}))


def with_moved(found: Discovered, public_elsewhere: Collection[str]) -> tuple[str, ...]:
    """Add to a guess the headers that are public at another revision, and less obvious at this one."""
    if found.headers and not found.is_guess:
        return found.headers
    wanted = set(map(file_name, public_elsewhere)) - set(map(file_name, found.headers))
    namesakes = Counter(map(file_name, found.others))
    moved = [
        path
        for path in found.others
        if file_name(path) in wanted and (namesakes[file_name(path)] == 1 or path in public_elsewhere)
    ]
    return (*found.headers, *moved)


def as_patterns(found: Discovered) -> tuple[list[str], list[str]]:
    """Return short values of `headers.paths` and `headers.exclude` that select the headers found."""
    public, others = (sorted(map(generated_name, paths)) for paths in (found.headers, found.others))
    return covering_patterns(public, others, found.roots)
