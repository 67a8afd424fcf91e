"""Lists the text that differs between two revisions and was not read as API.

Each side's unread text comes from its public headers, the headers that those include, possibly public
headers, generated headers and absent submodules. The two sides are matched by name and digest, and names that
a reported change already covers are dropped.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from apidoc.build.names import NOT_THE_LIBRARY, file_name
from apidoc.limits import TooLargeError
from apidoc.model.changes import Change, NotCompared
from apidoc.model.symbols import LINKED_KINDS, Api, UnreadText, not_among
from apidoc.sources import globs
from apidoc.sources.tree import FETCH_SUBMODULES, Tree
from apidoc.workspace.public_headers import discovered
from apidoc.workspace.revisions import Revision
from apidoc.workspace.ungenerated import ungenerated, why_unread
from apidoc.workspace.workspace import Workspace

_NAME_IT = "Name it in headers.paths, or in headers.exclude if it is internal."


class RevisionApi(NamedTuple):
    """A revision with its API, as one side of a comparison."""

    revision: Revision
    api: Api


def with_rest_of_tree(workspace: Workspace, side: RevisionApi, other: RevisionApi) -> RevisionApi:
    """Add to the side's unread text what lies outside the public headers, and may yet be public."""
    settings = workspace.settings.headers

    def outside() -> list[UnreadText]:
        is_detected = settings.paths is None  # a user's own list of headers stands
        possible = _possible_headers(workspace, side, other) if is_detected else ()
        return [*_submodules(workspace, side, other), *possible]

    trees = side.revision.tree, other.revision.tree
    question = "unread", workspace.library_folder, settings, side.api.headers, other.api.headers
    unread = (
        *side.api.unread,
        *_included(workspace, side.api, other.api),
        *_generated(workspace, side, other),
        *workspace.cached_for(trees, question, list[UnreadText], outside),
    )
    return side._replace(api=replace(side.api, unread=unread))


def not_compared(old: RevisionApi, new: RevisionApi, changes: Sequence[Change]) -> tuple[NotCompared, ...]:
    before, after = _by_name(old.api.unread), _by_name(new.api.unread)
    lost, gained = (_no_longer_read(a.api, b.api, changes) for a, b in ((old, new), (new, old)))
    reported = {change.name for change in changes if _stands_for_all(change)}
    found = []
    for name in before.keys() | after.keys():
        if name in reported:
            continue
        gone, come = _not_in(before[name], after[name]), _not_in(after[name], before[name])
        if name in lost and after[name]:
            found.append(_entry(after[name][0], f"It was read at {old.revision.label}, and is not now."))
        elif name in gained and before[name]:
            found.append(_entry(before[name][0], f"It is read now, and was not at {old.revision.label}."))
        elif len(gone) > len(come) and name is not None:
            found.append(_entry(_likeliest(gone, come), f"It is gone since {old.revision.label}."))
        elif name is not None and come:
            found.append(
                _entry(_likeliest(come, gone), "It differs." if len(gone) == len(come) else "It is new.")
            )
        else:  # text with no name is listed once for each place and cause
            places = {(text.file, text.reason): text for text in reversed([*come, *gone])}
            found += (_entry(text, "It differs.") for text in places.values())
    return tuple(sorted(found, key=lambda entry: (entry.file, entry.line, entry.name or "")))


def _no_longer_read(api: Api, other: Api, changes: Sequence[Change]) -> set[str]:
    """Return the names of the symbols that the other side has no counterpart of."""
    # A C++ function has another id once its parameters change.
    paired = {s.id for c in changes if c.old and c.new and c.old.id != c.new.id for s in (c.old, c.new)}
    lost = not_among(api.symbols, (*other.symbols, *other.included))
    return {symbol.name for symbol in lost if symbol.id not in paired}


def _stands_for_all(change: Change) -> bool:
    """Tell whether a change also covers the symbol's unread declarations, or a macro's other values."""
    kinds = {detail.what for detail in change.details}
    is_new_value = change.kind == "macro" and "now-hidden" not in kinds
    return change.change in ("added", "removed") or "header" in kinds or is_new_value


def _by_name(texts: Iterable[UnreadText]) -> dict[str | None, list[UnreadText]]:
    by_name = defaultdict(list)
    for text in texts:
        by_name[text.name].append(text)
    return by_name


def _not_in(texts: list[UnreadText], others: list[UnreadText]) -> list[UnreadText]:
    digests = {text.digest for text in others}
    return [text for text in texts if text.digest not in digests]


def _likeliest(texts: list[UnreadText], others: list[UnreadText]) -> UnreadText:
    """Return the text in a file where the other side has none, if there is such a file."""
    files = {text.file for text in others}
    return min(texts, key=lambda text: text.file in files)


def _entry(text: UnreadText, difference: str) -> NotCompared:
    return NotCompared(text.name, text.file, text.line, f"{difference} {text.reason}", text.generated)


def _included(workspace: Workspace, api: Api, other: Api) -> Iterator[UnreadText]:
    """Yield the functions that callers get through a public header, from one that is not named as public."""
    is_excluded = globs.matcher(workspace.settings.headers.exclude)
    included = (s for s in api.included if not (s.cpp and s.cpp.internal) and not is_excluded(s.file))
    for symbol in not_among(included, other.symbols) if api.included else ():
        if symbol.kind in (*LINKED_KINDS, "method"):
            reason = f"A public header includes its header. {_NAME_IT}"
            yield UnreadText(symbol.name, symbol.file, symbol.line, symbol.declaration, reason)


def _possible_headers(workspace: Workspace, side: RevisionApi, other: RevisionApi) -> Iterator[UnreadText]:
    """Yield what is declared in the headers that may be public, unless the other side has the same file."""
    possible = {path for each in (side, other) for path in discovered(workspace, each.revision).possible}
    paths, other_paths = (_unread_headers(workspace, each, possible) for each in (side, other))
    tree, unchanged = side.revision.tree, set(map(other.revision.tree.content_id, other_paths))
    for path in paths:
        if tree.content_id(path) not in unchanged:
            yield from _declared_in(workspace, tree, path)


def _unread_headers(workspace: Workspace, side: RevisionApi, possible: set[str]) -> list[str]:
    is_excluded = globs.matcher(workspace.settings.headers.exclude)
    was_read = {*side.api.headers, *(symbol.file for symbol in side.api.included)}
    unread = sorted(possible - was_read)
    return [path for path in unread if path in side.revision.tree.paths and not is_excluded(path)]


def _declared_in(workspace: Workspace, tree: Tree, path: str) -> Iterator[UnreadText]:
    from apidoc.headers.configure import header_text
    from apidoc.headers.hidden import all_declarations
    from apidoc.headers.source import Source

    reason = f"Its header may be public. {_NAME_IT}"
    try:
        text = header_text(tree, path, workspace.settings.headers.template_values)
    except TooLargeError:
        yield UnreadText(None, path, 1, tree.content_id(path), reason)
        return
    for found in all_declarations(Source(path, text)):
        yield UnreadText(found.name or None, path, found.line, found.digest, reason)


def _generated(workspace: Workspace, side: RevisionApi, other: RevisionApi) -> Iterator[UnreadText]:
    """Yield the headers that the build writes, by their sources and by what the other side has in them."""
    own, others = (ungenerated(workspace, *each) for each in (side, other))
    alike = {header.digest for header in own} & {header.digest for header in others}
    differing = defaultdict(set)  # one rule may write dozens, so they share an entry for each file
    for header in (*own, *others):
        if header.digest not in alike:
            differing[header.file].add(header.name)
    their_names = set(map(file_name, other.api.headers)) if own else set()
    for header in own:
        if header.digest not in alike:
            reason = why_unread(workspace, differing[header.file])
            written = tuple(sorted(filter(None, differing[header.file])))
            yield UnreadText(None, header.file, header.line, header.digest, reason, generated=written)
        names = (
            their_names & {header.name}
            if header.name
            else their_names - set(map(file_name, side.revision.tree.paths))
        )
        for symbol in not_among(other.api.symbols, side.api.symbols) if names else ():
            if file_name(symbol.file) in names:
                yield UnreadText(
                    symbol.name, header.file, header.line, "", why_unread(workspace, [header.name])
                )


def _submodules(workspace: Workspace, side: RevisionApi, other: RevisionApi) -> Iterator[UnreadText]:
    """Yield each changed submodule that may hold headers, and what the other side has in it."""
    is_detected = workspace.settings.headers.paths is None
    if not (side.api.absent_submodules or is_detected):
        return
    is_excluded = globs.matcher(workspace.settings.headers.exclude)
    for path, commit in side.revision.tree.absent_submodules.items():
        if other.revision.tree.absent_submodules.get(path) == commit or is_excluded(f"{path}/any.h"):
            continue
        if path in side.api.absent_submodules or any(h.startswith(f"{path}/") for h in other.api.headers):
            reason = f"Headers lie in the submodule {path}, which this clone lacks. Run: {FETCH_SUBMODULES}"
            yield UnreadText(None, path, 1, commit, reason)
            for symbol in not_among(other.api.symbols, side.api.symbols):
                if symbol.file.startswith(f"{path}/"):
                    yield UnreadText(symbol.name, symbol.file, symbol.line, commit, reason, True)
        elif is_detected and not NOT_THE_LIBRARY.search(f"{path}/"):
            reason = f"This clone lacks the submodule, which may hold public headers. Run: {FETCH_SUBMODULES}"
            yield UnreadText(None, path, 1, commit, reason)
