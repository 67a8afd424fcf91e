"""Finds which lines of a caller the changes affect, and fixes those that need only a rename.

The caller's sources are scanned for the library's names, and each reference is matched with its symbol's
changes. A rename is applied only if the reference is certain and there is no doubt that the name is the
library's.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from apidoc.callers.ownership import Ownership
from apidoc.callers.references import Reference, find_references, wanted_words
from apidoc.callers.rewrite import leads_outside, rename
from apidoc.callers.scan import Occurrence, ScannedFile
from apidoc.callers.sources import Caller, Sources, scan_caller
from apidoc.model.changes import History
from apidoc.model.symbols import TYPE_KINDS, Api, Diagnostic, SymbolId, unqualified
from apidoc.release.library import Library
from apidoc.release.release import Release
from apidoc.upgrade.model import CallerUse, NetChange, Upgrade
from apidoc.upgrade.steps import lowest_release


def with_uses(
    guide: Upgrade, release: Release, library: Library, caller: Caller, *, fix: bool, dry_run: bool
) -> Upgrade:
    symbols = {symbol.id: symbol for api in (release.new, release.old) for symbol in api.symbols}
    changes = (*guide.changes, *guide.internal)
    wanted = wanted_words(symbols.values()).union(*map(_lost_fields, changes))
    sources = scan_caller(caller, wanted, release.old, release.new)
    references = list(find_references(sources.files, symbols.values()))
    touched = list(_touched(changes, release.old, references, sources.files))
    renames = {reference: unqualified(use.replacement or "") for reference, use in touched if use.is_fixable}
    doubts = _doubts(caller, sources, release.old, renames)
    renames = {reference: name for reference, name in renames.items() if fix and reference not in doubts}
    edits = rename(caller, sources, renames, dry_run=dry_run) if renames else []
    left = [
        replace(use, is_fixable=False) if reference in doubts else use
        for reference, use in touched
        if reference not in renames
    ]
    diagnostics = [*sources.diagnostics, *dict.fromkeys(doubts.values() if fix else ())]
    lowest = None
    if not references:
        diagnostics.append(
            Diagnostic("note", "The caller names nothing of this library. Is it the right one?")
        )
    elif release.span.new.commit and isinstance(library.history, History):
        used = {reference.symbol.name for reference in references if reference.is_certain}
        lowest = lowest_release(library.history, used, guide.old)
    return replace(
        guide,
        uses=_one_for_each_line([*_not_compared(guide, references), *left]),
        lowest=lowest,
        edits=tuple(edits),
        diagnostics=(*guide.diagnostics, *diagnostics),
    )


def _doubts(
    caller: Caller, sources: Sources, library: Api, renames: Mapping[Reference, str]
) -> dict[Reference, Diagnostic]:
    """Return the renames that must be left, each with the reason."""
    if not renames:
        return {}
    ownership = Ownership(sources, library, renames)
    # A symlink and its target are one file, so a doubt about either holds for both.
    keys = {each: (caller.tree.real_path(each.path), each.occurrence.name) for each in renames}
    reasons: dict[tuple[str, str], Diagnostic] = {}
    doubts = {}
    for reference, new_name in renames.items():
        if leads_outside(caller, reference.path):
            message = "--fix leaves this file, as it is a link that leads out of the named folder."
            doubts[reference] = Diagnostic("note", message, reference.path)
        elif keys[reference] not in reasons and (doubt := ownership.doubt(reference, new_name)):
            reasons[keys[reference]] = doubt
    return doubts | {reference: reasons[key] for reference, key in keys.items() if key in reasons}


def _touched(
    changes: Sequence[NetChange], old: Api, references: Sequence[Reference], files: Sequence[ScannedFile]
) -> Iterator[tuple[Reference, CallerUse]]:
    by_id: dict[SymbolId, list[NetChange]] = defaultdict(list)
    for change in changes:
        if change.old and (change.breaking is not False or change.change == "deprecated"):
            by_id[change.old.id].append(change)
    by_path = {file.path: file for file in files}
    # Tokens do not tell which overload is called, so a call surely breaks only if they all do.
    overloads = Counter(symbol.name for symbol in old.symbols if symbol.signature)
    broken = Counter(change.name for change in changes if change.breaking and "source" in change.breaks)
    for reference in references:
        name, occurrence = reference.symbol.name, reference.occurrence
        is_certain = reference.is_certain and (overloads[name] <= 1 or broken[name] >= overloads[name])
        # Another variable of the same name may have a member of the same name as an entry.
        is_named_alone = overloads[name] <= 1 and not reference.symbol.is_entry
        for change in by_id.get(reference.symbol.id, ()):
            use = CallerUse(
                name=name,
                file=reference.path,
                line=occurrence.line,
                change=change.change,
                breaking=_breaks(change, occurrence, is_certain),
                release=change.release,
                replacement=change.replacement,
                cause=change,
                is_fixable=change.is_rename and reference.is_certain and is_named_alone,
            )
            yield reference, use
            for member in _lost_members(change, occurrence, by_path[reference.path]):
                stops = is_certain and change.breaking and member.is_compiled
                yield reference, replace(use, line=member.line, breaking=True if stops else None)


def _not_compared(guide: Upgrade, references: Sequence[Reference]) -> Iterator[CallerUse]:
    """Yield each use of a symbol that was not compared as a possible break, since it may have changed."""
    unread = {part.name: part for part in guide.not_compared}
    for reference in references:
        if part := unread.get(name := reference.symbol.name):
            yield CallerUse(
                name, reference.path, reference.occurrence.line, "changed", None, None, None, part
            )


def _breaks(change: NetChange, occurrence: Occurrence, is_certain: bool) -> bool | None:
    """Tell whether the change stops this use from compiling, or return None if it may."""
    if "source" not in change.breaks:
        return None if change.change == "removed" else False  # its calls now reach another overload
    if change.new and change.new.kind in TYPE_KINDS:
        # The type can still be named, unless by a tag that it lost. What breaks is what is done with it.
        is_certain &= occurrence.form == "tag" and any(d.what == "tag-removed" for d in change.details)
    return True if is_certain and change.breaking else None


def _lost_members(change: NetChange, declaration: Occurrence, file: ScannedFile) -> list[Occurrence]:
    """Find where a file names a lost field of the variable that it declares with the changed type."""
    lost = _lost_fields(change)
    named = (each for each in file.occurrences if each.name in lost) if lost else ()
    return [each for each in named if each.form == "member" and each.neighbour == declaration.neighbour]


def _lost_fields(change: NetChange) -> set[str]:
    # A name that became a typedef of another struct has no layout of its own, and has lost nothing.
    is_loss = any(
        detail.what in ("field-removed", "field-renamed", "now-opaque") for detail in change.details
    )
    if not (is_loss and change.old and change.new):
        return set()
    before, after = (
        {field.name.partition(".")[0] for field in symbol.layout.fields} if symbol.layout else set()
        for symbol in (change.old, change.new)
    )
    return before - after


def _one_for_each_line(uses: Iterable[CallerUse]) -> tuple[CallerUse, ...]:
    """Keep the worst of each line's uses of a symbol."""
    ranked = sorted(uses, key=lambda use: (False, None, True).index(use.breaking))
    worst = {(use.file, use.line, use.name, use.change): use for use in ranked}
    return tuple(worst[key] for key in sorted(worst))
