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
    r"|bindings|python|node_modules|compat|win32|msvc|android|amiga|os2|os400|vms|symbian"
    r"|projects|mocks?|stubs?)/",
    re.IGNORECASE,
)
_PRIVATE = re.compile(
    r"(?:^|[/_-])(?:internals?|private|impl|details?|tests?)(?:[/_.-])|priv\.h", re.IGNORECASE
)
_STANDARD_STAND_IN = re.compile(r"(?:^|/)(?:stdint|stdbool|inttypes|unistd|getopt|dirent)\.h")
_INCLUDE_ROOT = re.compile(r"(?:[^/]+/){0,2}?(?:include|includes|inc|public)/")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|//[^\n]*", re.DOTALL)
_FUNCTION = re.compile(r"[\w)][\s*]++\(?([A-Za-z_]\w*+)\)?\s*+(?:OF)?\((?!\*)[^;{}]{0,2000}+;")
_FOR_C_AND_CPLUSPLUS = re.compile(r'extern\s+"C"|BEGIN_(?:C_)?DECL|EXTERN_C')
_CPLUSPLUS = re.compile(r"^[ \t]*+(?:namespace|template|class)\b", re.MULTILINE)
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
    is_named_for_them: bool
    """As k.h is for k_run and k_stop."""
    is_for_c_and_cplusplus: bool
    includes: list[str]


def discover(tree: Tree) -> Discovered:
    headers = (p for p in tree.paths if generated_name(p).endswith(".h") and not NOT_THE_LIBRARY.search(p))
    # Of a header and its templates, the first stands for all.
    candidates = sorted({generated_name(path): path for path in sorted(headers, reverse=True)}.values())
    own = [path for path in candidates if not _STANDARD_STAND_IN.search(path)]
    roots = _include_folders(own)
    in_roots = _reachable(tree, [path for paths in roots.values() for path in paths])
    declared = sum(len(_traits(tree, path).functions) for path in in_roots)
    depth = min((root.count("/") for root in roots), default=_DEEPEST) if declared else _DEEPEST
    shallow = [path for path in own if path.count("/") <= depth and not _INCLUDE_ROOT.match(path)]
    loose = _among_sources(tree, shallow)
    # An include folder wins, unless it is a side matter beside a far larger header, or is a nested one
    # below a header that is evidently the library's own.
    is_outweighed = declared * 10 < sum(len(traits.functions) for traits in loose.values()) or (
        any("/" in root for root in roots)
        and any(traits.is_for_c_and_cplusplus and traits.is_named_for_them for traits in loose.values())
    )
    if in_roots and not is_outweighed:
        return Discovered(tuple(in_roots), tuple(roots), tuple(p for p in candidates if p not in in_roots))
    return Discovered(tuple(loose), (), tuple(path for path in candidates if path not in loose))


def _include_folders(paths: list[str]) -> dict[str, list[str]]:
    """The shallowest ones, with their headers. src/include is internal where there is another."""
    roots = defaultdict(list)
    for path in paths:
        if root := _INCLUDE_ROOT.match(path):
            roots[root[0].rstrip("/")].append(path)
    outer = [root for root in roots if "src" not in root.split("/")] or list(roots)
    depth = min((root.count("/") for root in outer), default=0)
    return {root: roots[root] for root in outer if root.count("/") == depth}


def with_moved(found: Discovered, public_elsewhere: Collection[str]) -> tuple[str, ...]:
    """Add the headers that are public at another revision, and lie somewhere less obvious at this one."""
    if found.roots:  # what lay outside an include folder was not public then
        return found.headers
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
    stem = posixpath.splitext(_file_name(path))[0].lower()
    is_named = 3 * sum(name.lower().startswith(stem) for name in functions) > len(functions)
    return _Traits(functions, is_named, for_both, _INCLUDE.findall(code))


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


def _among_sources(tree: Tree, paths: list[str]) -> dict[str, _Traits]:
    """The public ones among the shallowest headers that declare functions."""
    for depth in range(_DEEPEST + 1):
        level = {p: _traits(tree, p) for p in paths if p.count("/") == depth and not _PRIVATE.search(p)}
        if any(traits.functions for traits in level.values()):
            return {path: level[path] for path in _public_in(tree, level)}
    return {}


def _public_in(tree: Tree, level: dict[str, _Traits]) -> list[str]:
    """Those that the build installs; or else the likeliest one, and those beside it that go with it."""
    installed = _installed_names(tree, {posixpath.dirname(path) for path in level})

    def likelihood(path: str) -> tuple[int, ...]:
        functions, is_named_for_them, is_for_c_and_cplusplus, _ = level[path]
        return _file_name(path) in installed, is_for_c_and_cplusplus, is_named_for_them, len(functions)

    def style(path: str) -> tuple[object, ...]:
        return level[path].is_for_c_and_cplusplus, _commonest_start(level[path].functions)

    main = max((path for path, traits in level.items() if traits.functions), key=likelihood)
    if _file_name(main) in installed:
        return [path for path in level if _file_name(path) in installed]
    beside = [path for path in level if posixpath.dirname(path) == posixpath.dirname(main)]
    return [path for path in beside if _file_name(path) in level[main].includes or style(path) == style(main)]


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
