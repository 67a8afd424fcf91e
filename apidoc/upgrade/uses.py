"""This module holds a guide against a caller: which of its lines a change touches, and which can be fixed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from apidoc.callers.references import Reference, find_references, wanted_words
from apidoc.callers.rewrite import can_edit, rename
from apidoc.callers.scan import ScannedFile
from apidoc.callers.sources import Caller, scan_caller
from apidoc.model.changes import History
from apidoc.model.symbols import Diagnostic, SymbolId
from apidoc.release.library import Library
from apidoc.release.release import Release
from apidoc.upgrade.model import CallerUse, NetChange, Upgrade
from apidoc.upgrade.steps import lowest_release

_FIELD_DETAILS = {"field", "field-removed", "field-renamed"}


class _Touched(NamedTuple):
    """This is a reference that a change touches."""

    reference: Reference
    use: CallerUse


def with_uses(
    guide: Upgrade,
    release: Release,
    library: Library,
    caller: Caller,
    *,
    fix: bool,
    dry_run: bool,
) -> Upgrade:
    symbols = {symbol.id: symbol for api in (release.new, release.old) for symbol in api.symbols}
    for change in guide.changes:  # a changed overload has two identities
        symbols.setdefault(change.id, change.symbol)
    fields = {field for change in guide.changes for field in _harmed_fields(change)}
    files, diagnostics = scan_caller(
        caller, wanted_words(symbols.values()) | fields, release.old, release.new
    )
    references = list(find_references(files, symbols.values()))
    touched = _touched(
        guide.changes, references, files, Counter(s.name for s in release.old.symbols if s.signature)
    )
    edits = []
    if fix:
        renames = {each.reference: each.use for each in touched if each.use.is_fixable}
        renames = {place: use for place, use in renames.items() if can_edit(caller, place.path)}
        new_names = ((place, (use.replacement or "").rpartition("::")[2]) for place, use in renames.items())
        edits = rename(caller, new_names, dry_run=dry_run)
        touched = [each for each in touched if each.reference not in renames]
    lowest = None
    if not references:
        diagnostics.append(
            Diagnostic("note", "The caller names nothing of this library. Is it the right folder?")
        )
    elif release.span.new.commit and isinstance(library.history, History):
        lowest = lowest_release(
            library.history, {r.symbol.name for r in references if r.is_certain}, guide.old
        )
    uses = _one_for_each_line([*_not_compared(guide, references), *(each.use for each in touched)])
    return replace(
        guide, uses=uses, lowest=lowest, edits=tuple(edits), diagnostics=(*guide.diagnostics, *diagnostics)
    )


def _touched(
    changes: Sequence[NetChange],
    references: Sequence[Reference],
    files: Sequence[ScannedFile],
    overloads: Counter[str],
) -> list[_Touched]:
    by_id: dict[SymbolId, list[NetChange]] = defaultdict(list)
    for change in changes:
        if change.old and (change.breaking is not False or change.change == "deprecated"):
            by_id[change.old.id].append(change)
    broken = Counter(change.name for change in changes if change.breaking and "source" in change.breaks)
    members = {
        (found.neighbour, found.name)
        for file in files
        for found in file.occurrences
        if found.form == "member"
    }
    touched = []
    for reference in references:
        for change in by_id.get(reference.symbol.id, ()):
            # Tokens do not tell which overload is called.
            is_only_form = overloads[change.name] <= 1
            is_certain = reference.is_certain and (
                is_only_form or broken[change.name] >= overloads[change.name]
            )
            use = CallerUse(
                name=change.name,
                file=reference.path,
                line=reference.occurrence.line,
                change=change.change,
                breaking=_breaks(change, reference, is_certain, members),
                release=change.release,
                replacement=change.replacement,
                cause=change,
                is_fixable=change.is_rename and reference.is_certain and is_only_form,
            )
            touched.append(_Touched(reference, use))
    return touched


def _not_compared(guide: Upgrade, references: Sequence[Reference]) -> Iterator[CallerUse]:
    """What was not read may have changed, so each of its uses is a possible one."""
    unread = {part.name: part for part in guide.not_compared}
    for reference in references:
        if part := unread.get(name := reference.symbol.name):
            yield CallerUse(
                name, reference.path, reference.occurrence.line, "changed", None, None, None, part
            )


def _breaks(
    change: NetChange, reference: Reference, is_certain: bool, members: set[tuple[str, str]]
) -> bool | None:
    """A caller is compiled again, so only a change that breaks source breaks it."""
    if "source" not in change.breaks:
        return False
    harms = {d.what for d in change.details if d.breaking is not False and "source" in d.breaks}
    if harms and harms <= _FIELD_DETAILS:
        # Unless the variable's field is named, it may be reached in another way, or not at all.
        variable = reference.occurrence.neighbour
        is_certain &= any((variable, field) in members for field in _harmed_fields(change))
    return True if is_certain and change.breaking else None


def _harmed_fields(change: NetChange) -> set[str]:
    """Name the fields that a struct lost, or that changed their type."""
    if not (change.old and change.old.layout and change.new and change.new.layout):
        return set()
    kept = {(field.name, field.type) for field in change.new.layout.fields}
    return {f.name.partition(".")[0] for f in change.old.layout.fields if (f.name, f.type) not in kept}


def _one_for_each_line(uses: Iterable[CallerUse]) -> tuple[CallerUse, ...]:
    """Of one line's uses of a symbol, keep the worst."""
    ranked = sorted(uses, key=lambda use: (False, None, True).index(use.breaking))
    worst = {(use.file, use.line, use.name, use.change): use for use in ranked}
    return tuple(worst[key] for key in sorted(worst))
