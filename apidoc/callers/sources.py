"""Opens a caller's sources, and reads those that can hold a use.

It skips and lists binary, oversized, unreadable and git-ignored files, copies of the library's headers,
symlinks that lead outside, and files that may be in another language.
"""

import codecs
import ntpath
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Set
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from apidoc import limits
from apidoc.callers.guards import LibraryMacros
from apidoc.callers.scan import ScannedFile, scan_file
from apidoc.errors import ApidocError
from apidoc.model.symbols import Api, Diagnostic
from apidoc.sources.repository import Repository
from apidoc.sources.tree import FolderTree, Tree

_SOURCE = re.compile(
    r""".*\.(?: [ch](?:|p|pp|xx|\+\+) | cc | hh | pch          # C and C++
              | (?:cc|cpp|cxx|c\+\+)m | ixx | mpp | mxx       # modules
              | inc | inl | [it](?:pp|xx|cc)                  # parts that others include
              | mm | cuh? | hip | mluh? | sycl | metal | ino | upc
            )(?:\.in|\.cmake(?:in)?)?""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_SHARED_SUFFIX = re.compile(r".*\.(?:m|cl|clh|def)(?:\.in)?", re.DOTALL | re.IGNORECASE)
"""MATLAB, Lisp and linkers use these too, so such a file is C only if it includes or is included."""
_EMBEDS_C = re.compile(
    r".*\.(?:ii?|ll?|yy?|[ly]pp|pyx|pxd|xs|re|rl|ispc|pg?c)(?:\.in)?", re.DOTALL | re.IGNORECASE
)
_INCLUDE = re.compile(r'\#[ \t]*(?:include(?:_next)?|import)\b[ \t]*(?:["<]([^"<>\n]++)[">]|[A-Z_]{2})')
_IMPORT = re.compile(r"^[ \t]*(?:export[ \t]+)?(?:import|module)[ \t]+[\w.:]+[ \t]*;", re.MULTILINE)
ANY_FILE = ""
"""Stands for the file of an `#include MACRO` or of a module."""
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_WORDS_ONLY = re.sub(rb"\W", b" ", bytes(range(256)))
"""A table for `bytes.translate` that blanks all but words, many times faster than a pattern finds them."""
_FEWEST_NAMES_OF_A_COPY = 3


@dataclass(frozen=True)
class Caller:
    """The source files at or below the path that the user named."""

    tree: Tree
    paths: list[str]
    """Relative to the root of the caller's repository, if it has one."""
    place: Path | None
    """The named path on disk. A past revision has none, and cannot be edited."""
    others: list[str]
    """The files there whose names are not those of C sources."""


@dataclass
class Sources:
    """What was read of a caller."""

    texts: dict[str, str] = field(default_factory=dict)
    encodings: dict[str, tuple[str, str]] = field(default_factory=dict)
    includes: dict[str, set[str]] = field(default_factory=dict)
    """The file names that each file includes, in lower case."""
    files: list[ScannedFile] = field(default_factory=list)
    """The files that hold a wanted word."""
    passed_over: dict[str, str] = field(default_factory=dict)

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return [Diagnostic("note", f"Passed over: {why}.", path) for path, why in self.passed_over.items()]

    def encode(self, path: str, text: str) -> bytes:
        """Return the text in the file's encoding. For the text that was read, that is the bytes read."""
        return text.encode(*self.encodings[path])


@contextmanager
def open_caller(place: Path, ref: str | None) -> Iterator[Caller]:
    if not place.exists():
        raise ApidocError(f"--callers: {place} does not exist. Name the folder that holds the sources.")
    place = place.resolve()
    folder = place if place.is_dir() else place.parent
    repository = Repository.find(folder)
    if repository is None:
        if ref:
            raise ApidocError(
                f"{place} is not in a git repository, so it has no {ref}. Leave out --callers-at."
            )
        yield _caller(FolderTree(folder, lambda: [_inside(place, folder)]), place, "", place)
        return
    with closing(repository):
        start = "" if repository.bare else _inside(place, repository.root.resolve())
        if ref is None and not repository.bare:
            is_ignored = start and repository.ask("check-ignore", "--", start)
            listed = FolderTree(repository.root, lambda: [start]) if is_ignored else repository.work_tree()
            yield _caller(listed, place, start, place)
        elif commit := repository.commit(ref or "HEAD"):
            yield _caller(repository.tree(commit), place, start, None)
        else:
            raise ApidocError(
                f"--callers-at: {place} has no revision {ref or 'HEAD'}. If its clone lacks it, run there: "
                f"{repository.fetch_command}"
            )


def _inside(place: Path, root: Path) -> str:
    return "/".join(place.relative_to(root).parts)


def _caller(tree: Tree, named: Path, start: str, place: Path | None) -> Caller:
    below = sorted(path for path in tree.paths if not start or f"{path}/".startswith(f"{start}/"))
    paths = [path for path in below if _SOURCE.fullmatch(path)]
    if not paths and not any(map(_may_hold_c, below)):
        raise ApidocError(f"--callers: {named} holds no C, C++, CUDA or HIP source. Name a folder that does.")
    return Caller(tree, paths, place, sorted(set(below).difference(paths)))


def _may_hold_c(path: str) -> bool:
    return any(pattern.fullmatch(path) for pattern in (_SOURCE, _SHARED_SUFFIX, _EMBEDS_C))


def scan_caller(caller: Caller, wanted: Set[str], old: Api, new: Api) -> Sources:
    """Scan the files that hold a wanted word, and name those that were passed over."""
    sources = _read_sources(caller)
    words, macros = {word.encode() for word in wanted}, LibraryMacros(old, new)
    headers = _names_by_header(old, new)
    for path, text in sorted(sources.texts.items()):
        if found := words.intersection(text.encode(errors="replace").translate(_WORDS_ONLY).split()):
            if _is_copy(found, headers.get(posixpath.basename(path), set())):
                sources.passed_over[path] = "it is a copy of the library's header"
            else:
                sources.files.append(scan_file(path, text, wanted, macros))
    return sources


def _read_sources(caller: Caller) -> Sources:
    """Read the sources, and each other file that one of them includes."""
    sources = Sources(
        passed_over=dict.fromkeys(caller.tree.absent_submodules, "the submodule is not fetched")
    )
    others = defaultdict(list)
    for path in caller.others:
        others[posixpath.basename(path).lower()].append(path)
    waiting = [(path, True) for path in caller.paths]
    waiting += ((path, False) for path in caller.others if _SHARED_SUFFIX.fullmatch(path))
    for path, is_c in waiting:
        if path not in sources.texts and _read(caller.tree, path, is_c, sources):
            waiting += ((other, True) for name in sources.includes[path] for other in others.pop(name, ()))
    for path in filter(_may_hold_c, caller.others):
        if path not in sources.texts:
            sources.passed_over.setdefault(path, "it may be in another language")
    for path, reason in _unlisted(caller):
        sources.passed_over.setdefault(path, reason)
    return sources


def _read(tree: Tree, path: str, is_c: bool, sources: Sources) -> bool:
    try:
        content = tree.read(path, limits.SOURCE_BYTES)
        wide = next((name for mark, name in _BYTE_ORDER_MARKS.items() if content.startswith(mark)), None)
        # Bytes that are not UTF-8 are kept, so that an edit leaves them as they were.
        encoding = (wide, "surrogatepass") if wide else ("utf-8", "surrogateescape")
        text = content.decode(*encoding)
    except ApidocError as error:
        sources.passed_over[path] = str(error).partition(". ")[0]
        return False
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        sources.passed_over[path] = "it is binary, or UTF-16 with no byte order mark"
        return False
    includes = {ntpath.basename(name).lower() for name in _INCLUDE.findall(text)}
    if not (is_c or includes):
        return False
    if ("import" in text or "module" in text) and _IMPORT.search(text):
        includes.add(ANY_FILE)
    sources.texts[path], sources.encodings[path], sources.includes[path] = text, encoding, includes
    return True


def _unlisted(caller: Caller) -> Iterator[tuple[str, str]]:
    """Yield the sources on disk that the tree leaves out. A folder of nothing else stands for its files."""
    if caller.place is None or not isinstance(caller.tree, FolderTree):
        return
    listed = {*caller.paths, *caller.others}
    listed |= {parent.as_posix() for path in listed for parent in PurePosixPath(path).parents}
    for folder, subfolders, names in os.walk(caller.place):
        inside = {name: _inside(Path(folder, name), caller.tree.root) for name in (*subfolders, *names)}
        subfolders[:] = [name for name in subfolders if inside[name] in listed]
        for name, path in sorted(inside.items()):
            place = Path(folder, name)
            if path in listed or name == ".git":
                continue
            if _SOURCE.fullmatch(name) or any(any(map(_SOURCE.fullmatch, f)) for _, _, f in os.walk(place)):
                yield path, "it is a link that was not followed" if place.is_symlink() else "git ignores it"


def _names_by_header(*apis: Api) -> dict[str, set[bytes]]:
    names = defaultdict(set)
    for symbol in (symbol for api in apis for symbol in api.symbols):
        names[posixpath.basename(symbol.file).removesuffix(".in")].add(symbol.id.name.encode())
    return names


def _is_copy(found: set[bytes], declared: set[bytes]) -> bool:
    """Say whether a file with a header's name has most of its symbols, and so is a copy from some release."""
    return len(found & declared) >= max(_FEWEST_NAMES_OF_A_COPY, len(declared) / 2)
