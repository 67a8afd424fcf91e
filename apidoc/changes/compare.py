"""This module finds the changes between two Apis."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec.structs import replace

from apidoc.changes.c_types import TypeComparer
from apidoc.changes.causes import attribute_causes
from apidoc.changes.differences import differences
from apidoc.changes.renames import Successors
from apidoc.changes.version_macros import is_version_macro
from apidoc.model.changes import Change, Detail
from apidoc.model.symbols import TYPE_KINDS, Api, Symbol, SymbolId, Unreadable

_VERB_ORDER = ("removed", "changed", "deprecated", "added")


def compare(old: Api, new: Api, version_macros: Sequence[str] | None = None) -> tuple[Change, ...]:
    """Sorted by verb and name. Ask `unreadable_differences` first: what could not be read is not here."""
    before, after = ({symbol.id: symbol for symbol in api.symbols} for api in (old, new))
    # A symbol that moved to or from a header which the public ones include has not gone anywhere.
    before |= {symbol.id: symbol for symbol in old.included if symbol.id in after}
    after |= {symbol.id: symbol for symbol in new.included if symbol.id in before}
    added = _not_in(before, after, old)
    removed = _not_in(after, before, new)
    successors = Successors(new, added, removed)
    changes = [Change(symbol.name, symbol.kind, "added", False, None, symbol) for symbol in added]
    for symbol in removed:
        hidden = [Detail("now-hidden", True, new.hidden[symbol.name])] if symbol.name in new.hidden else []
        replacement = successors.of_removed(symbol)
        changes.append(
            Change(symbol.name, symbol.kind, "removed", True, symbol, None, tuple(hidden), replacement)
        )
    types = TypeComparer(old, new)
    for key, symbol in after.items():
        if (earlier := before.get(key)) is None:
            continue
        if details := tuple(_details(earlier, symbol, types)):
            breaking = _worst(detail.breaking for detail in details)
            changes.append(Change(symbol.name, symbol.kind, "changed", breaking, earlier, symbol, details))
        if symbol.deprecated and not earlier.deprecated:
            replacement = successors.of_deprecated(symbol)
            changes.append(
                Change(symbol.name, symbol.kind, "deprecated", False, earlier, symbol, (), replacement)
            )
    changes.sort(
        key=lambda change: (_VERB_ORDER.index(change.change), change.name, change.kind, change.signature)
    )
    names = {symbol.name for symbol in (*before.values(), *after.values())}
    return tuple(_marked_if_routine(c, names, version_macros) for c in attribute_causes(changes, old, new))


def _not_in(other: dict[SymbolId, Symbol], side: dict[SymbolId, Symbol], other_api: Api) -> list[Symbol]:
    """A name that the other side uses, from a header that it lacks, is unknown there and not absent."""
    return [
        symbol for key, symbol in side.items() if key not in other and symbol.name not in other_api.assumed
    ]


def _details(old: Symbol, new: Symbol, types: TypeComparer) -> Iterator[Detail]:
    everywhere = [] if _is_written_alike(old, new) else list(differences(old, new, types))
    yield from everywhere
    old_forms, new_forms = ({form.profiles[0]: form for form in s.variants} for s in (old, new))
    for profile in sorted(old_forms | new_forms):
        in_profile = differences(old_forms.get(profile, old), new_forms.get(profile, new), types)
        yield from (replace(detail, profile=profile) for detail in in_profile if detail not in everywhere)
    if old.profiles != new.profiles:
        narrowed = bool(new.profiles) and not (old.profiles and set(old.profiles) <= set(new.profiles))
        yield Detail(
            "profiles" if new.profiles else "no-profile", narrowed, ", ".join(new.profiles or old.profiles)
        )


def _is_written_alike(old: Symbol, new: Symbol) -> bool:
    if old.kind in TYPE_KINDS and old.layout != new.layout:
        return False
    return (old.declaration, old.ctype, old.value, old.inline) == (
        new.declaration,
        new.ctype,
        new.value,
        new.inline,
    )


def _worst(verdicts: Iterable[bool | None]) -> bool | None:
    return max(verdicts, key=(False, None, True).index)


def _marked_if_routine(change: Change, names: set[str], version_macros: Sequence[str] | None) -> Change:
    change = replace(change, experimental=(change.old or change.symbol).experimental)
    is_removed = change.change == "removed"
    is_counter = not is_removed and all(symbol.counter for symbol in (change.old, change.new) if symbol)
    if is_counter or is_version_macro(change.symbol, names, version_macros):
        return replace(change, routine=True, breaking=is_removed)
    return change


def smallest_bump(changes: Iterable[Change]) -> Literal["major", "minor", "patch"]:
    notable = [change for change in changes if not change.routine]
    breaks_stable_api = any(change.breaking and not change.experimental for change in notable)
    return "major" if breaks_stable_api else "minor" if notable else "patch"


def unreadable_differences(old: Api, new: Api) -> tuple[list[Unreadable], list[Unreadable]]:
    """The unreadable text that only the old side has, and that only the new side has."""
    old_texts, new_texts = ({part.text for part in api.unreadable} for api in (old, new))
    return (
        [part for part in old.unreadable if part.text not in new_texts],
        [part for part in new.unreadable if part.text not in old_texts],
    )
