"""Which headers of a tree are public, when no setting says."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from msgspec import Struct

from apidoc import limits
from apidoc.headers.configure import generated_name
from apidoc.sources.tree import Tree

NOT_THE_LIBRARY = re.compile(
    r"(?:^|/)(?:\.[^/]*|(?:[^/]*[_-])?(?:g?tests?|testing|testsuite|unittests?)(?:[_-][^/]*)?|(?:third|3rd)[_-]?party"
    r"|vendor(?:ed)?|externals?|extern|ext|deps|dependencies|subprojects|submodules|examples?|samples?|demos?"
    r"|bench[^/]*|docs?|contrib|tools?|utils?|build|cmake|clients?|fuzz[^/]*|programs?|apps?|packages|scripts"
    r"|bindings|python|node_modules|compat|win32|msvc|android|projects|mocks?|stubs?)/",
    re.IGNORECASE,
)
_PRIVATE = re.compile(
    r"(?:^|[/_-])(?:internals?|private|impl|details?|tests?)(?:[/_.-])|priv\.h", re.IGNORECASE
)
_INCLUDE_ROOT = re.compile(r"(?:[^/]+/){0,2}?(?:include|includes|inc|public)/")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|//[^\n]*", re.DOTALL)
_FUNCTION = re.compile(r"[\w*)][\s*]+\(?([A-Za-z_]\w*+)\)?\s*+(?:OF)?\((?!\*)[^;{}]{0,2000}+;")
_FOR_C_AND_CPLUSPLUS = re.compile(r'extern\s+"C"|BEGIN_(?:C_)?DECL|EXTERN_C')
_CPLUSPLUS = re.compile(r"^\s*(?:namespace|template|class)\b", re.MULTILINE)
_INCLUDE = re.compile(r'#\s*include\s*[<"](?:[^>"\n]*/)?([^>"\n]+)')
_BUILD_FILES = ("CMakeLists.txt", "Makefile", "Makefile.am", "Makefile.in", "meson.build")
_INSTALL_RULE = re.compile(
    r"(?:install|install_headers)\s*\([^)]*|PUBLIC_H[^)\n]*(?:\n[ \t]+[^)\n]*)*"
    r"|(?:(?<!noinst_)(?<=include_)HEADERS|INSTALL|TO_INC)(?:[^\n\\]|\\\n?)*",
    re.IGNORECASE,
)
_DEEPEST = 3


class Discovered(Struct, frozen=True):
    headers: tuple[str, ...] = ()
    roots: tuple[str, ...] = ()
    """The include folders that they lie in, if they do."""
    others: tuple[str, ...] = ()
    """The library's other headers."""


class _Traits(NamedTuple):
    functions: list[str]
    is_for_c_and_cplusplus: bool
    includes: list[str]


def discover(tree: Tree) -> Discovered:
    candidates = sorted(
        p for p in tree.paths if generated_name(p).endswith(".h") and not NOT_THE_LIBRARY.search(p)
    )
    roots = defaultdict(list)
    for path in candidates:
        if root := _INCLUDE_ROOT.match(path):
            roots[root[0].rstrip("/")].append(path)
    # src/include is internal where there is another.
    chosen = [root for root in roots if "src" not in root.split("/")] or list(roots)
    chosen = [root for root in chosen if root.count("/") == min(other.count("/") for other in chosen)]
    in_roots = _reachable(tree, [path for root in chosen for path in roots[root]])
    declared = sum(len(_traits(tree, path).functions) for path in in_roots)
    depth = min((root.count("/") for root in chosen), default=_DEEPEST) if declared else _DEEPEST
    loose = _among_sources(
        tree, [p for p in candidates if p.count("/") <= depth and not _INCLUDE_ROOT.match(p)]
    )
    # An include folder wins, unless it is a side matter beside a far larger header.
    if in_roots and declared * 10 >= sum(len(_traits(tree, path).functions) for path in loose):
        return Discovered(tuple(in_roots), tuple(chosen), tuple(p for p in candidates if p not in in_roots))
    return Discovered(tuple(loose), (), tuple(path for path in candidates if path not in loose))


def with_moved(found: Discovered, public_elsewhere: Collection[str]) -> tuple[str, ...]:
    """Add the headers that are public at another revision, and lie somewhere less obvious at this one."""
    wanted = set(map(_file_name, public_elsewhere)) - set(map(_file_name, found.headers))
    namesakes = Counter(map(_file_name, found.others))
    moved = [
        p
        for p in found.others
        if _file_name(p) in wanted and (namesakes[_file_name(p)] == 1 or p in public_elsewhere)
    ]
    return (*found.headers, *moved)


def _file_name(path: str) -> str:
    return posixpath.basename(generated_name(path))


def _text(tree: Tree, path: str) -> str:
    return tree.read(path, limits.HEADER_BYTES).decode(errors="replace")


def _traits(tree: Tree, path: str) -> _Traits:
    code = _COMMENT.sub(" ", _text(tree, path))
    for_both = bool(_FOR_C_AND_CPLUSPLUS.search(code))
    functions = [] if not for_both and _CPLUSPLUS.search(code) else _FUNCTION.findall(code)
    return _Traits(functions, for_both, _INCLUDE.findall(code))


def _reachable(tree: Tree, paths: list[str]) -> list[str]:
    """Headers in internal/ and the like are public if a public one includes them."""
    public = [path for path in paths if not _PRIVATE.search(path)]
    private = defaultdict(list)
    for path in filter(_PRIVATE.search, paths):
        private[_file_name(path)].append(path)
    for path in public:
        for name in _traits(tree, path).includes if private else ():
            public += private.pop(name, ())
    return sorted(public)


def _among_sources(tree: Tree, paths: list[str]) -> list[str]:
    """The public ones among the shallowest headers that declare functions."""
    for depth in range(_DEEPEST + 1):
        level = {p: _traits(tree, p) for p in paths if p.count("/") == depth and not _PRIVATE.search(p)}
        if not any(traits.functions for traits in level.values()):
            continue
        installed = _installed_names(tree, {posixpath.dirname(path) for path in level})
        main = max(
            (path for path, traits in level.items() if traits.functions),
            key=lambda p: (
                _file_name(p) in installed,
                level[p].is_for_c_and_cplusplus,
                len(level[p].functions),
            ),
        )
        if _file_name(main) in installed:
            return [path for path in level if _file_name(path) in installed]
        beside = [path for path in level if posixpath.dirname(path) == posixpath.dirname(main)]
        return [
            path
            for path in beside
            if _file_name(path) in level[main].includes
            or (
                level[path].is_for_c_and_cplusplus == level[main].is_for_c_and_cplusplus
                and _commonest_start(level[path].functions) == _commonest_start(level[main].functions)
            )
        ]
    return []


def _commonest_start(functions: list[str]) -> list[str]:
    starts = Counter(re.split("_|(?<=[a-z])(?=[A-Z])", name, maxsplit=1)[0][:3].lower() for name in functions)
    return [start for start, _ in starts.most_common(1)]


def _installed_names(tree: Tree, folders: set[str]) -> set[str]:
    """The headers that the build files name in their install rules."""
    build_files = (posixpath.join(folder, name) for folder in {"", *folders} for name in _BUILD_FILES)
    rules = (
        rule for path in build_files if tree.exists(path) for rule in _INSTALL_RULE.findall(_text(tree, path))
    )
    return {name for rule in rules for name in re.findall(r"[\w.+-]+\.h\b", rule)}
