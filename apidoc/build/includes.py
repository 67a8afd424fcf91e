"""Finds the file in a tree that an `#include` refers to.

It looks where a compiler would: beside the includer, and in the include folders. Failing that, and unless the
name is a system header's, it tries the folders above the includer, the public headers, what the build
installs or configures, and last the library's other files of that name.
"""

import posixpath
import re
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache

from apidoc import limits
from apidoc.build import target
from apidoc.build.model import Build
from apidoc.build.names import (
    FOREIGN,
    NOT_THE_LIBRARY,
    PORT,
    SOURCE_SUFFIXES,
    STUB,
    TEMPLATE_SUFFIXES,
    binding_folders,
    by_name,
    file_name,
    generated_name,
    is_build_file,
    path_ending,
)
from apidoc.sources import globs
from apidoc.sources.tree import Tree

_DIRECTIVE = re.compile(rb"#[ \t]*(?:(?:cmake|meson)?define(?:01)?|undef|pragma|ifndef)[ \t]")
_IN_BRACKETS = re.compile(rb"#[ \t]*include[ \t]*<([^<>\n]+)>")
_MAY_BE_A_TEMPLATE = re.compile(
    r"""
      \.h(?:pp)?[._-]?(?:in|cmake|meson|tmpl|template)     # k.h.in, k.h_in, k.hin
    | (?:^|/)config\.cmake
    | (?:^|/)(?!Makefile|Doxyfile|MANIFEST)[\w-]+\.(?:in|in\.h|tmpl|template|txt\.in)$
    """,
    re.VERBOSE,
)


class Resolver:
    """Resolves an include as a compiler would, or else by where the build would have put the file."""

    def __init__(self, tree: Tree, public: Collection[str], include_dirs: Collection[str]) -> None:
        self._tree = tree
        self._public = set(public)
        self._include_dirs = include_dirs
        self.absent_submodules: set[str] = set()

    def resolve(self, spelling: str, includer: str) -> str | None:
        """Return the path for a name in its quotes or brackets. A source file is never followed."""
        name, folder = spelling[1:-1].replace("\\", "/"), posixpath.dirname(includer)
        if name.startswith("/") or name.endswith(SOURCE_SUFFIXES):
            return None
        beside = [folder] if spelling.startswith('"') else []
        if found := self._first(name, [*beside, *self._include_dirs]):
            return found
        if target.is_system_name(name) or "." not in name:  # <vector>
            return None
        places = map(self._tree.real_path, filter(None, self._elsewhere(name, includer)))
        return next((path for path in places if path != includer), None)

    def _first(self, name: str, folders: list[str]) -> str | None:
        for folder in folders:
            path = _joined(folder, name)
            self.absent_submodules.update(s for s in self._tree.absent_submodules if path.startswith(f"{s}/"))
            if self._tree.exists(path):
                return self._tree.real_path(path)
            if templates := self._templates.get(path):
                if used := self._used_instead(templates, self._by_name[posixpath.basename(path)]):
                    return used
                return self._tree.real_path(preferred_template(self._tree, templates, self._public))
        return None

    def _elsewhere(self, name: str, includer: str) -> Iterator[str | None]:
        """Return the places to try, the likeliest first. Build files are read only when they can matter."""
        yield self._first(name, list(_folders_above(posixpath.dirname(includer))))
        ending = path_ending(name)
        namesakes = [path for path in self._by_name.get(posixpath.basename(name), ()) if path != includer]
        by_path = [path for path in namesakes if f"/{generated_name(path)}".endswith(ending)]
        yield _nearest([path for path in by_path if path in self._public], includer)
        if namesakes or self._has_templates:
            for places in self._built:
                made = places[posixpath.basename(name)]
                yield _nearest([source for path, source in made if f"/{path}".endswith(ending)], includer)
        yield _nearest([path for path in by_path if self._is_own(path, name, includer)], includer)
        # <k/a.h> may be a public src/a.h, unless the build says where it goes, and that is elsewhere.
        yield _nearest(
            [path for path in namesakes if path in self._public and path not in self._placed], includer
        )

    def _used_instead(self, templates: list[str], namesakes: Collection[str]) -> str | None:
        """Return the public template of the same name, where the build fills in none of these."""
        public = [path for path in namesakes if path in self._public and generated_name(path) != path]
        if len(public) != 1 or public[0] in templates:
            return None
        filled = {each.source for each in _build_of(self._tree).templates}
        return public[0] if public[0] in filled and filled.isdisjoint(templates) else None

    def _is_own(self, path: str, name: str, includer: str) -> bool:
        """Tell whether a file found only by its name is the library's own, and no stand-in for an SDK's."""
        if FOREIGN.search(path) or PORT.search(path) or (STUB.search(path) and not STUB.search(includer)):
            return False
        if any(path.startswith(folder) and not includer.startswith(folder) for folder in self._bindings):
            return False
        if generated_name(path) != path:
            return True  # templates often lie in cmake/
        if path.partition("/")[0] != includer.partition("/")[0] and NOT_THE_LIBRARY.search(path):
            return False
        if "/" in name or _first_word(name) == _first_word(file_name(includer)):
            return True
        return name.encode() not in self._in_brackets or self._is_searched(posixpath.dirname(path), includer)

    def _is_searched(self, folder: str, includer: str) -> bool:
        """Tell whether the folder can be on the compiler's path: by its name, or as a build file names it."""
        last = posixpath.basename(folder)
        if last.lower() in ("include", "inc"):
            return True
        above = {*_folders_above(folder), *_folders_above(posixpath.dirname(includer))}
        files = (path for path in self._build_files if posixpath.dirname(path) in above)
        named = re.compile(rb"(?:-I|(?<![\w.-]))%s/?(?![\w./-])" % re.escape(last.encode()))
        return any(
            posixpath.dirname(path) == folder or named.search(self._tree.skim(path, limits.SOURCE_BYTES))
            for path in files
        )

    @cached_property
    def _built(self) -> list[dict[str, list[tuple[str, str]]]]:
        """The paths that the build installs, then those that it configures: by name, each with its source."""
        build = _build_of(self._tree)
        installed = ((header.destination, header.source) for header in build.installed)
        configured = ((each.output, each.source) for each in build.templates)
        return [by_name(pairs, lambda pair: posixpath.basename(pair[0])) for pairs in (installed, configured)]

    @cached_property
    def _placed(self) -> set[str]:
        """The headers that the build installs in a known folder."""
        return {each.source for each in _build_of(self._tree).installed if "/" in each.destination.strip("/")}

    @cached_property
    def _templates(self) -> dict[str, list[str]]:
        """The templates, by the header that each becomes."""
        paths = (path for path in self._tree.paths if path.endswith(TEMPLATE_SUFFIXES))
        return by_name((path for path in paths if generated_name(path) != path), generated_name)

    @cached_property
    def _in_brackets(self) -> set[bytes]:
        """The names that a public header includes as it would an SDK's."""
        texts = (self._tree.skim(path, limits.HEADER_BYTES) for path in self._public)
        return {name for text in texts for name in _IN_BRACKETS.findall(text)}

    @cached_property
    def _bindings(self) -> tuple[str, ...]:
        return binding_folders(self._tree.paths)

    @cached_property
    def _build_files(self) -> list[str]:
        return list(filter(is_build_file, self._tree.paths))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return by_name(self._tree.paths, file_name)

    @cached_property
    def _has_templates(self) -> bool:
        """Tell whether the tree has C text that a build could write out under another name."""
        paths = filter(_may_be_a_template, self._tree.paths)
        texts = (self._tree.skim(path, limits.HEADER_BYTES) for path in paths if not FOREIGN.search(path))
        return any(map(_DIRECTIVE.search, texts))


@lru_cache(maxsize=8192)  # many headers include the same few
def _joined(folder: str, name: str) -> str:
    return globs.normalise(posixpath.join(folder, name))


@lru_cache(maxsize=8192)  # the next release has the same files
def _may_be_a_template(path: str) -> bool:
    return bool(_MAY_BE_A_TEMPLATE.search(path.rpartition("/")[2]))


def _build_of(tree: Tree) -> Build:
    from apidoc.build.reader import read_build

    return read_build(tree)


def preferred_template(tree: Tree, templates: list[str], public: Collection[str] = ()) -> str:
    """Choose among the templates of one header: a public one, or else one that the build fills in."""
    if len(templates) == 1:
        return templates[0]
    build = _build_of(tree)
    sources = [header.source for header in build.installed] + [each.source for each in build.templates]
    used = [path for path in sources if path in templates]
    by_suffix = sorted(templates, key=lambda path: TEMPLATE_SUFFIXES.index(path[len(generated_name(path)) :]))
    return [*(path for path in by_suffix if path in public), *used, *by_suffix][0]


def _first_word(name: str) -> str:
    return re.split(r"[_.-]", name.lower(), maxsplit=1)[0]


def _nearest(paths: list[str], includer: str) -> str | None:
    def distance(path: str) -> tuple[int, int, int, str]:
        shared = posixpath.commonprefix([path.split("/"), includer.split("/")])
        return -len(shared), -target.fitness(path), path.count("/"), path

    return min(paths, key=distance, default=None)


def _folders_above(folder: str) -> Iterator[str]:
    while True:
        yield folder
        yield posixpath.join(folder, "include")
        if not folder:
            return
        folder = posixpath.dirname(folder)
