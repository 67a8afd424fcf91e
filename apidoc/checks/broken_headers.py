"""Finds the public headers that their users can no longer compile."""

import re
from collections.abc import Iterator
from functools import cache, partial

from apidoc import limits
from apidoc.build import target
from apidoc.build.names import file_name, is_cplusplus_header
from apidoc.checks.rule import rule
from apidoc.graphs import reached_from, reversed_edges
from apidoc.model.findings import Finding
from apidoc.model.symbols import Api, Symbol
from apidoc.release.release import Release
from apidoc.workspace.builds import build_differs, build_of, build_tree
from apidoc.workspace.generation import with_generated
from apidoc.workspace.includers import no_longer_c, outline_of
from apidoc.workspace.not_compared import RevisionApi
from apidoc.workspace.workspace import Workspace

_ISO_HEADERS = """
    assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg
    stdbool stddef stdint stdio stdlib stdnoreturn string time uchar wchar wctype
"""
_DECLARED_BY = {
    "bool": "stdbool",
    "size_t": "stddef signal stdio stdlib string time uchar wchar",
    "ptrdiff_t": "stddef",
    "FILE": "stdio wchar",
    "va_list": "stdarg stdio wchar",
    **{f"int{bits}_t": "stdint inttypes stdlib" for bits in (8, 16, 32, 64)},
    **{f"uint{bits}_t": "stdint inttypes" for bits in (8, 16, 32, 64)},
    **dict.fromkeys(["intptr_t", "uintptr_t", "intmax_t", "uintmax_t"], "stdint inttypes"),
}
"""The headers of ISO C that declare each type with the GNU C library. The first is the one to include."""
_STANDARD_TYPE = re.compile(rf"\b(?:{'|'.join(_DECLARED_BY)})\b")


@rule("broken-header", "warning")
def broken_header(release: Release) -> Iterator[Finding]:
    """A public header no longer compiles for its users.

    It includes a header that the build does not install, has C++ in what was C, or uses a standard type such
    as `bool`, `size_t` or `uint32_t` with no include for it. The library's own build may show none of this.
    What the previous release had already is not reported.

    Includes are checked only if apidoc can read the install rules in full, and not behind a macro that users
    do not define.
    """
    workspace, span = release.workspace, release.span
    if span.old is None:
        return
    old = RevisionApi(with_generated(workspace, span.old), release.old)
    new = RevisionApi(with_generated(workspace, span.new), release.new)
    for header, culprit, _ in no_longer_c(old, new):
        where = f" ({culprit.name})" if culprit else ""
        yield Finding(
            symbol=culprit.name if culprit else None,
            file=culprit.file if culprit else header,
            line=culprit.line if culprit else 1,
            message=f"{header} now has C++ in it{where}, so C cannot include it. "
            "Write that as C, or put it under #ifdef __cplusplus.",
        )
    yield from _includes_not_installed(workspace, old, new)
    known = _bare_tags(old.api)
    for (name, kind), symbol in _bare_tags(new.api).items():
        if (name, kind) not in known and not old.api.cplusplus_headers:
            yield Finding(
                symbol=symbol.name,
                file=symbol.file,
                line=symbol.line,
                message=f"{symbol.name} uses {name} as only C++ may. Write `{kind} {name}`.",
            )
    lacking = _undeclared_types(new)
    for header, name in sorted(lacking.keys() - (_undeclared_types(old).keys() if lacking else set())):
        symbol = lacking[header, name]
        yield Finding(
            file=symbol.file,
            line=symbol.line,
            message=f"{header} uses {name}, and includes nothing that declares it. "
            f"Add #include <{_DECLARED_BY[name].split()[0]}.h>.",
        )


def _includes_not_installed(workspace: Workspace, old: RevisionApi, new: RevisionApi) -> Iterator[Finding]:
    if old.api.includes == new.api.includes and not build_differs(old.revision.tree, new.revision.tree):
        return
    from apidoc.build.installation import failing_includes

    def failing(side: RevisionApi) -> list[tuple[str, str]]:
        tree, prefix = build_tree(workspace, side.revision)
        found = workspace.cached_for(
            [tree],
            "failing includes",
            list[tuple[str, str]],
            lambda: failing_includes(tree, build_of(workspace, tree), cache(partial(outline_of, tree))),
        )
        return [(prefix + header, spelling) for header, spelling in found]

    now = [(header, spelling) for header, spelling in failing(new) if header in new.api.includes]
    known = {(file_name(header), file_name(name[1:-1])) for header, name in (failing(old) if now else ())}
    for header, spelling in now:
        if (file_name(header), file_name(spelling[1:-1])) not in known:
            text = new.revision.tree.skim(header, limits.HEADER_BYTES).decode(errors="replace")
            directive = re.search(rf"^[ \t]*#[ \t]*include[ \t]*{re.escape(spelling)}", text, re.MULTILINE)
            yield Finding(
                file=header,
                line=text.count("\n", 0, directive.start() if directive else 0) + 1,
                message=f"{header} includes {spelling}, and the build installs no header under that name. "
                "Install it, or take the include out.",
            )


def _bare_tags(api: Api) -> dict[tuple[str, str], Symbol]:
    """Return the first use of each tag that has no typedef, and stands without its `struct` or `enum`."""
    tags = [s for s in api.symbols if s.name in api.assumed and s.has_tag and s.ctype is None and not s.cpp]
    uses: dict[tuple[str, str], Symbol] = {}
    for tag in tags:
        bare = re.compile(rf"(?<!{tag.kind} )\b{re.escape(tag.name)}\b")
        for symbol in api.symbols:
            if symbol.kind != "macro" and not symbol.cpp and bare.search(_types_text(symbol)):
                uses.setdefault((tag.name, tag.kind), symbol)
    return uses


def _types_text(symbol: Symbol) -> str:
    return " ".join(
        [symbol.declaration, *(field.type for field in (symbol.layout.fields if symbol.layout else ()))]
    )


def _undeclared_types(side: RevisionApi) -> dict[tuple[str, str], Symbol]:
    """Return the first use of each standard type that a C header lacks, by the header's name and the type.

    A header may rely on a public one that includes it. One from outside the tree may declare anything.
    """
    api = side.api
    outline = cache(partial(outline_of, side.revision.tree))
    in_c = {path for path in api.headers if not is_cplusplus_header(path)} - set(api.cplusplus_headers)
    uses: dict[tuple[str, str], Symbol] = {}
    for symbol in api.symbols:
        if symbol.file in in_c and symbol.kind != "macro" and not (symbol.cpp or symbol.profiles):
            for name in _STANDARD_TYPE.findall(_types_text(symbol)):
                uses.setdefault((symbol.file, name), symbol)
    includers = reversed_edges(api.includes)

    @cache
    def may_declare(path: str, name: str) -> bool:
        own = {file_name(each) for each in api.includes.get(path, ()) if not each.startswith("<")}
        outside = {
            spelling[1:-1] for spelling in outline(path).includes if file_name(spelling[1:-1]) not in own
        }
        is_computed = any(
            word == "include" and rest[:1] not in '<"' for word, rest in outline(path).directives
        )
        definition = rf"#\s*define\s+{name}\b|\btypedef\b[^#]{{0,200}}?\b{name}\s*;"
        return (
            is_computed
            or not outside <= _headers_without(name)
            or bool(re.search(definition, outline(path).code))
        )

    @cache
    def surroundings(header: str) -> set[str]:
        return {
            path
            for outer in reached_from([header], includers)
            for path in reached_from([outer], api.includes)
        }

    return {
        (file_name(header), name): symbol
        for (header, name), symbol in uses.items()
        if not may_declare(header, name)
        and not any(may_declare(path, name) for path in surroundings(header) if not path.startswith("<"))
    }


@cache
def _headers_without(name: str) -> frozenset[str]:
    """Return the system headers that are known not to declare a type. POSIX's have most, but for `bool`."""
    known = {f"{each}.h" for each in _ISO_HEADERS.split()} | (
        target.SYSTEM_HEADERS if name == "bool" else set()
    )
    return frozenset(known - {f"{each}.h" for each in _DECLARED_BY[name].split()})
