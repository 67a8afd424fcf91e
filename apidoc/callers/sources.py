"""This module opens a caller's sources, and reads those that can hold a use."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Set
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from apidoc import limits
from apidoc.callers.guards import LibraryMacros
from apidoc.callers.scan import ScannedFile, scan_file
from apidoc.errors import ApidocError
from apidoc.model.symbols import Api, Diagnostic
from apidoc.sources.repository import Repository
from apidoc.sources.tree import FolderTree, Tree

_SOURCE = re.compile(
    r".*\.(?:[ch](?:|pp|xx|\+\+)|cc|hh|cuh?|hip|mluh?|inc|inl|[it]pp|tcc)(?:\.in)?", re.IGNORECASE
)
_WORDS_ONLY = re.sub(rb"\W", b" ", bytes(range(256)))
"""This table for `bytes.translate` blanks all but words, many times faster than a pattern finds them."""
_FEWEST_NAMES_OF_A_COPY = 3


@dataclass(frozen=True)
class Caller:
    """A caller is the source files at or below the path that the user named."""

    tree: Tree
    paths: list[str]
    """They start at the root of the caller's repository, if it has one."""
    place: Path | None
    """This is the named path on disk. A past revision has none, and cannot be edited."""

    def text(self, content: bytes) -> str:
        """Bytes that are not UTF-8 are kept, so that an edit leaves them as they were."""
        return content.decode(errors="surrogateescape")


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
    below = (path for path in tree.paths if not start or f"{path}/".startswith(f"{start}/"))
    paths = sorted(filter(_SOURCE.fullmatch, below))
    if not paths:
        raise ApidocError(f"--callers: {named} holds no C, C++, CUDA or HIP source. Name a folder that does.")
    return Caller(tree, paths, place)


def scan_caller(
    caller: Caller, wanted: Set[str], old: Api, new: Api
) -> tuple[list[ScannedFile], list[Diagnostic]]:
    """Scan the files that hold a wanted word, and name those that were passed over."""
    words, macros = {word.encode() for word in wanted}, LibraryMacros(old, new)
    headers = _names_by_header(old, new)
    files = []
    passed_over = [(path, "the submodule is not fetched") for path in caller.tree.absent_submodules]
    for path in caller.paths:
        try:
            content = caller.tree.read(path, limits.SOURCE_BYTES)
        except ApidocError as error:
            passed_over.append((path, str(error).partition(". ")[0]))
            continue
        if b"\0" in content:
            passed_over.append((path, "it is binary, or UTF-16"))
        elif found := words.intersection(content.translate(_WORDS_ONLY).split()):
            if _is_copy(found, headers.get(posixpath.basename(path), set())):
                passed_over.append((path, "it is a copy of the library's header"))
            else:
                files.append(scan_file(path, caller.text(content), wanted, macros))
    return files, [Diagnostic("note", f"Passed over: {reason}.", path) for path, reason in passed_over]


def _names_by_header(*apis: Api) -> dict[str, set[bytes]]:
    names = defaultdict(set)
    for symbol in (symbol for api in apis for symbol in api.symbols):
        names[posixpath.basename(symbol.file).removesuffix(".in")].add(symbol.id.name.encode())
    return names


def _is_copy(found: set[bytes], declared: set[bytes]) -> bool:
    """A file that has a header's name and most of its symbols is that header, of whichever release."""
    return len(found & declared) >= max(_FEWEST_NAMES_OF_A_COPY, len(declared) / 2)
