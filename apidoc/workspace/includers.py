"""Finds the changes that break the `#include` of a header, whatever happened to its declarations.

A change belongs to a symbol, so one symbol of the header carries it: its first function, or what is to blame.

A header that is no longer installed at its old path may break, unless pkg-config or an exported CMake target
puts its new folder on the include path.
"""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from apidoc.build.names import is_cplusplus_header
from apidoc.changes.compare import in_order
from apidoc.changes.verdicts import Difference, judge
from apidoc.graphs import reached_from
from apidoc.limits import TooLargeError
from apidoc.model.changes import Change, Detail
from apidoc.model.symbols import LINKED_KINDS, Api, Symbol
from apidoc.sources.tree import Tree
from apidoc.workspace.builds import build_differs, build_of, build_tree
from apidoc.workspace.not_compared import RevisionApi
from apidoc.workspace.workspace import Workspace

if TYPE_CHECKING:
    from apidoc.build.outline import HeaderOutline

_DEFAULT_OR_REFERENCE = re.compile(r"\([^\[{]*[=&]")


class NoLongerC(NamedTuple):
    """A public header that C could include at OLD, and cannot at NEW."""

    header: str
    culprit: Symbol | None
    """The first new declaration that is C++."""
    is_certain: bool
    """Whether the header itself showed that it was meant for C."""


def with_broken_includes(
    workspace: Workspace, old: RevisionApi, new: RevisionApi, changes: Sequence[Change]
) -> tuple[Change, ...]:
    """Add to the changes what breaks the includers of a header."""
    found = [*_lost_names(workspace, old, new), *_lost_to_c(old, new)]
    if not found:
        return tuple(changes)
    by_verb = {(change.id, change.change): change for change in changes}
    before = {symbol.id: symbol for symbol in old.api.symbols}
    by_name = {symbol.name: symbol for symbol in old.api.symbols}  # a function read as C++ has another id
    for symbol, detail in found:
        earlier = before.get(symbol.id) or by_name[symbol.name]
        plain = Change(symbol.name, symbol.kind, "changed", False, earlier, symbol)
        change = by_verb.get((symbol.id, "changed"), plain)
        by_verb[symbol.id, "changed"] = replace(
            change,
            breaking=change.breaking or detail.breaking,
            details=(*change.details, detail),
            follows=None,
        )
    return tuple(in_order(by_verb.values()))


def _lost_names(workspace: Workspace, old: RevisionApi, new: RevisionApi) -> Iterator[tuple[Symbol, Detail]]:
    for source, name, successor in _lost(workspace, old, new):
        if source in old.api.headers and (symbol := _carrier(source, old.api, new.api)):
            what = "include-name" if successor else "not-installed"
            yield symbol, judge(Difference(what, old=name, new=successor), symbol)


def _lost(workspace: Workspace, old: RevisionApi, new: RevisionApi) -> list[tuple[str, str, str]]:
    trees = old.revision.tree, new.revision.tree
    are_kept = set(old.api.headers) <= set(new.api.headers)

    def find() -> list[tuple[str, str, str]]:
        if are_kept and not build_differs(*trees):
            return []
        from apidoc.build.installation import lost_names

        (earlier, prefix), (later, _) = (build_tree(workspace, side.revision) for side in (old, new))
        before = build_of(workspace, earlier)
        names = lost_names(before, build_of(workspace, later), later) if before.destinations else ()
        return list({source: (prefix + source, name, now) for source, name, now in names}.values())

    question = "lost names", workspace.library_folder, are_kept
    return workspace.cached_for(trees, question, list[tuple[str, str, str]], find)


def _lost_to_c(old: RevisionApi, new: RevisionApi) -> Iterator[tuple[Symbol, Detail]]:
    known = {symbol.name for symbol in old.api.symbols}
    for header, culprit, is_certain in no_longer_c(old, new):
        is_changed = culprit is not None and culprit.name in known
        if symbol := culprit if is_changed else _carrier(header, old.api, new.api):
            yield (
                symbol,
                judge(Difference("not-c" if is_certain and is_changed else "not-c:doubtful", header), symbol),
            )


def no_longer_c(old: RevisionApi, new: RevisionApi) -> Iterator[NoLongerC]:
    """Yield the headers that gained C++. One that only includes another of them is left out."""
    lost = set(new.api.cplusplus_headers).intersection(old.api.headers) - set(old.api.cplusplus_headers)
    known = {symbol.declaration for symbol in (*old.api.symbols, *old.api.included)} if lost else set()
    for header in sorted(lost):
        reached = reached_from([header], new.api.includes)
        if is_cplusplus_header(header) or any(
            header not in reached_from([p], new.api.includes) for p in reached & lost
        ):
            continue
        outlines = [outline_of(old.revision.tree, path) for path in reached_from([header], old.api.includes)]
        is_certain = any(outline.is_for_c_and_cplusplus for outline in outlines)
        # In a C++ library, a header of plain functions parses as C by chance.
        has_cplusplus = old.api.cplusplus_headers or any(
            "." not in name for o in outlines for name in o.includes
        )
        if has_cplusplus and not is_certain:
            continue
        fresh = (
            s
            for s in (*new.api.symbols, *new.api.included)
            if s.file in reached and s.declaration not in known
        )
        culprits = (
            s
            for s in fresh
            if s.cpp or (s.kind == "function" and _DEFAULT_OR_REFERENCE.search(s.declaration))
        )
        culprit = next(culprits, None)
        if culprit or not old.api.cplusplus_headers:
            yield NoLongerC(header, culprit, is_certain)


def outline_of(tree: Tree, path: str) -> "HeaderOutline":
    from apidoc.build.outline import HeaderOutline
    from apidoc.headers.configure import header_text

    try:
        return HeaderOutline(header_text(tree, path, {}) if tree.exists(path) else "")
    except TooLargeError:  # the reader reports it, if it is public
        return HeaderOutline("")


def _carrier(header: str, old: Api, new: Api) -> Symbol | None:
    """Return a symbol of the header, as of NEW, to carry a change. None if all were removed."""
    now, reached = {(s.name, s.kind): s for s in new.symbols}, reached_from([header], old.includes)
    given = [symbol for symbol in old.symbols if symbol.file in reached and (symbol.name, symbol.kind) in now]
    if not any(s.file == header for s in given) and any(s.file == header for s in old.symbols):
        return None
    first = min(given, key=lambda s: (s.file != header, s.internal, s.kind not in LINKED_KINDS), default=None)
    return now[first.name, first.kind] if first else None
