"""Finds the public headers of a tree and every file of it that they include."""

import posixpath
import re
from collections.abc import Iterator
from itertools import product

from apidoc import limits
from apidoc.config import HeaderSettings
from apidoc.errors import ApidocError
from apidoc.headers import standard_headers
from apidoc.headers.configure import TEMPLATE_SUFFIXES, configure, generated_name
from apidoc.headers.unit import Header, Unit
from apidoc.sources import globs
from apidoc.sources.tree import Tree, absent_submodule

# Loose on purpose: it also takes `__has_include(<x>)`, and `#define X <x.h>` for a later `#include X`.
_INCLUDED_NAMES = (
    re.compile(r"""include(?:_next)?[ \t(]*(<[^<>\n]{1,200}>|"[^"\n]{1,200}")"""),
    re.compile(r"""define[ \t]+\w+[ \t]+(<[\w/.-]+\.h>|"[\w/.-]+\.h")"""),
)
_SYSTEM_FOLDERS = ("sys", "linux", "net", "netinet", "arpa", "bits", "asm", "mach")


def public_headers(tree: Tree, settings: HeaderSettings) -> list[str]:
    """The files that `headers.paths` names. A pattern for `x.h` also finds its template."""
    patterns = settings.paths or ()
    for setting, values in (("paths", patterns), ("include_dirs", settings.include_dirs)):
        for outside in filter(globs.is_outside, values):
            raise ApidocError(
                f"headers.{setting}: {outside} lies outside the repository. Give a path from the "
                "repository's root; headers from elsewhere are not needed."
            )

    is_excluded = globs.matcher(settings.exclude)
    for submodule, pattern in product(tree.absent_submodules, patterns):
        if globs.reaches_into(pattern, submodule) and not is_excluded(f"{submodule}/any.h"):
            raise absent_submodule(pattern, submodule)

    named = {globs.normalise(pattern) for pattern in patterns}
    found = tree.glob(_with_templates(patterns), _with_templates(settings.exclude))
    # A folder stands for its `.h` files; other kinds count where a pattern asks for them.
    suffixes = (".h", *(suffix for pattern in patterns if (suffix := posixpath.splitext(pattern)[1])))
    headers = [
        path
        for path in found
        if path in named or generated_name(path).endswith(suffixes) or path.endswith(suffixes)
    ]
    generated = [p for p in headers if generated_name(p) == p or not tree.exists(generated_name(p))]
    return list(dict.fromkeys(map(tree.real_path, generated)))


def _with_templates(patterns: tuple[str, ...]) -> list[str]:
    return [*patterns, *(p + suffix for p in patterns if p.endswith("h") for suffix in TEMPLATE_SUFFIXES)]


def gather(tree: Tree, public: list[str], settings: HeaderSettings) -> Unit:
    resolver = _Resolver(tree, public, settings.include_dirs)
    headers: dict[str, Header] = {}
    waiting, size = list(public), 0
    while waiting:
        path = waiting.pop()
        if path in headers:
            continue
        text = _read(tree, path, settings)
        size += len(text)
        limits.require_size(f"{public[0]} with the other headers that are read", size, limits.UNIT_BYTES)
        spellings = {name for pattern in _INCLUDED_NAMES for name in pattern.findall(text)}
        includes = {s: target for s in sorted(spellings) if (target := resolver.resolve(s, path))}
        headers[path] = Header(path, text, includes)
        waiting += includes.values()
    is_excluded = globs.matcher(settings.exclude)
    return Unit(
        headers=tuple(headers[path] for path in sorted(headers)),
        public=tuple(public),
        excluded=tuple(path for path in sorted(headers) if is_excluded(generated_name(path))),
        defines=settings.defines,
        seconds=settings.timeout,
        absent_submodules=tuple(sorted(resolver.absent_submodules)),
    )


def _read(tree: Tree, path: str, settings: HeaderSettings) -> str:
    text = tree.read(path, limits.HEADER_BYTES).decode("utf-8-sig", errors="replace")
    if "\0" in text:
        raise ApidocError(f"{path} is not text that a C compiler reads (is it UTF-16?). Save it as UTF-8.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if generated_name(path) == path else configure(text, settings.template_values)


class _Resolver:
    """Looks for an include where a compiler would, then where a build would have put it."""

    def __init__(self, tree: Tree, public: list[str], include_dirs: tuple[str, ...]) -> None:
        self._tree = tree
        self._include_dirs = include_dirs
        self.absent_submodules: set[str] = set()
        self._public_by_name: dict[str, list[str]] = {}
        for path in public:
            self._public_by_name.setdefault(posixpath.basename(generated_name(path)), []).append(path)

    def resolve(self, spelling: str, includer: str) -> str | None:
        name, folder = spelling[1:-1].replace("\\", "/"), posixpath.dirname(includer)
        if name.startswith("/"):
            return None
        beside = [folder] if spelling.startswith('"') else []
        if found := self._first(name, [*beside, *self._include_dirs]):
            return found
        if standard_headers.header_for_include(name) or name.partition("/")[0] in _SYSTEM_FOLDERS:
            return None
        guesses = (self._first(name, list(_folders_above(folder))), self._public_namesake(name, includer))
        return next((guess for guess in guesses if guess not in (None, includer)), None)

    def _first(self, name: str, folders: list[str]) -> str | None:
        for folder in folders:
            path = globs.normalise(posixpath.join(folder, name))
            self.absent_submodules.update(s for s in self._tree.absent_submodules if path.startswith(f"{s}/"))
            for candidate in (path, *(path + suffix for suffix in TEMPLATE_SUFFIXES)):
                if self._tree.exists(candidate):
                    return self._tree.real_path(candidate)
        return None

    def _public_namesake(self, name: str, includer: str) -> str | None:
        namesakes = [p for p in self._public_by_name.get(posixpath.basename(name), ()) if p != includer]
        return max(namesakes, key=lambda path: generated_name(path).endswith(name), default=None)


def _folders_above(folder: str) -> Iterator[str]:
    while True:
        yield folder
        yield posixpath.join(folder, "include")
        if not folder:
            return
        folder = posixpath.dirname(folder)
