"""Follows each symbol through the releases of a span, to what replaces it at the end."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import pairwise

from msgspec.structs import replace

from apidoc.changes.wording import sentences_of
from apidoc.errors import ApidocError
from apidoc.model.changes import Change, History, Step
from apidoc.model.symbols import Kind
from apidoc.notes.items import Item
from apidoc.notes.read_only import LooseText
from apidoc.notes.sections import release_notes
from apidoc.notes.vocabulary import without_markup
from apidoc.notes.words import has
from apidoc.workspace.ranges import Range
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace

_NAME = re.compile(r"[A-Za-z_]\w*(?:::\w+)*", re.ASCII)
_ARROW = re.compile(r"->|=>|→")
_LONGEST_ADVICE = 300


def advised_steps(workspace: Workspace, history: History, revisions: Sequence[Revision] = ()) -> list[Step]:
    """Return the history's steps, with the advice of the notes and the replacements of the settings.

    `revisions` are those that the history went through, if they are not the releases.
    """
    by_release = defaultdict(list)
    for step in history.steps:
        by_release[step.release].append(step)
    kinds = {symbol.name: symbol.kind for symbol in history.symbols}
    advised = []
    sides = list(revisions or map(workspace.revision, history.releases))
    for old, new in pairwise(sides):
        steps = by_release[new.label]
        going = {step.name for step in steps if step.change in ("removed", "deprecated")}
        needs_advice = going | {step.name for step in steps if step.breaking is not False}
        entries = _advising_entries(workspace, old, new, is_last=new is sides[-1]) if needs_advice else {}
        for step in steps:
            if step.name in needs_advice and (entry := entries.get(step.name)):
                named = _named_replacement(step, entry, kinds, going) if step.name in going else None
                advice = step.advice or (entry if len(entry) <= _LONGEST_ADVICE else "")
                step = replace(step, replacement=step.replacement or named, advice=advice)
            configured = workspace.settings.replacements.get(step.name)
            advised.append(replace(step, replacement=configured) if configured else step)
    return advised


def _advising_entries(workspace: Workspace, old: Revision, new: Revision, is_last: bool) -> dict[str, str]:
    """Map each name in the release's notes to the entry that says what to do about it."""
    try:
        sections = release_notes(workspace, Range(old, new, old.version, new.version, new.label))
        sections = [notes for notes in sections if is_last or not isinstance(notes.file, LooseText)]
        items = [item for notes in sections for item in notes.items if item.form != "literal"]
    except ApidocError as error:
        workspace.notify(f"The notes' advice is left out. {error}")
        return {}
    entries: dict[str, str] = {}
    for item in items:
        if advice := _advice_in(item):
            for name in _NAME.findall(without_markup(item.text)):
                entries.setdefault(name, advice)
    return entries


def _advice_in(item: Item) -> str | None:
    """Return an entry's advice. One that is only a name takes it from its list's lead-in."""
    is_bare = len(_NAME.findall(item.text)) == 1 and item.parent and item.parent.form != "heading"
    for source in filter(None, (item, item.parent if is_bare else None)):
        text = " ".join(without_markup(source.text).replace("`", "").split())
        if has("replacement_advice", text) or _ARROW.search(text):
            return text.rstrip(":：")
    return None


def _named_replacement(
    step: Step, entry: str, kinds: Mapping[str, Kind], going: Container[str]
) -> str | None:
    """Return the replacement that an entry names: its only symbol of the same kind that stays."""
    clause = next((part for part in re.split(r"[,;，；]", entry) if _is_pair(step.name, part)), entry)
    names = {name for name in _NAME.findall(clause) if kinds.get(name) == step.kind}
    staying = [name for name in names if name not in going]
    return staying[0] if len(staying) == 1 else None


def _is_pair(name: str, clause: str) -> bool:
    return name in _NAME.findall(_ARROW.split(clause)[0]) and bool(_ARROW.search(clause))


def useful_advice(advice: str, name: str, gone: Container[str]) -> str:
    """Keep the sentences that help: not that it is deprecated, nor to use what has since gone too."""
    kept = (
        sentence
        for sentence in sentences_of(advice)
        if (has("replacement_advice", sentence) or not has("only_deprecates", sentence))
        and not any(word != name and word in gone for word in _NAME.findall(sentence))
    )
    return " ".join(kept).strip()


def release_of(change: Change, steps: Sequence[Step]) -> str | None:
    """Say in which release a net change came, given the steps of the symbols with its name."""
    own = [step for step in steps if step.id == change.id] or steps
    if change.change != "changed":
        return next((step.release for step in reversed(own) if step.change == change.change), None)
    # It may have gone, and come back in another form.
    forms = [step for step in own if step.change in ("changed", "added")]
    first_harm = next((step for step in forms if step.breaking is not False), None)
    return (first_harm or forms[-1]).release if forms else None


def final_replacement(name: str, successors: Mapping[str, str], staying: Container[str]) -> str | None:
    """Follow replacements to the last one that the newer release has, or to a sentence of the settings."""
    found, seen = None, {name}
    while (name := successors.get(name, name)) not in seen:
        seen.add(name)
        if name in staying:
            found = name
    return found


def lowest_release(history: History, used: Iterable[str], written_for: str) -> str | None:
    """Find the lowest release that has each used symbol, in a form that fits a caller of `written_for`."""
    position = {release: index for index, release in enumerate(history.releases)}
    names, fitting = set(used), set(position.values())
    present: dict[str, set[int]] = defaultdict(set)
    for symbol in (symbol for symbol in history.symbols if symbol.name in names):
        since = 0
        for event in symbol.events:
            if event.change == "added":
                since = position[event.release]
            elif event.change == "removed":
                present[symbol.name].update(range(since, position[event.release]))
        if not symbol.removed:
            present[symbol.name].update(range(since, len(position)))
    fitting = fitting.intersection(*present.values())
    limit = position.get(written_for, -1)
    for step in history.steps:
        breaks_source = any(detail.breaking and "source" in detail.breaks for detail in step.details)
        if breaks_source and step.name in names and position[step.release] <= limit:
            fitting -= set(range(position[step.release]))
    return history.releases[min(fitting)] if fitting and names <= present.keys() else None
