"""Works out what `apidoc:reference` shows."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from apidoc.comments.structure import GROUP_COMMANDS
from apidoc.errors import ApidocError, did_you_mean
from apidoc.model.symbols import Symbol, SymbolId
from apidoc.sphinx.context import Context
from apidoc.sphinx.reference.catalog import Catalog, api_catalog
from apidoc.sphinx.reference.entries import Chapter, MemberList, ReferenceEntry
from apidoc.sphinx.reference.entry_maker import EntryMaker, Extras

_WHAT_THERE_IS = "`apidoc show` lists what there is."
_ALL_EXTRAS = Extras()


def reference_view(
    context: Context,
    names: tuple[str, ...],
    group: str | None,
    kinds: tuple[str, ...],
    extras: Extras = _ALL_EXTRAS,
) -> tuple[Chapter, ...]:
    catalog = context.view(api_catalog)
    maker, chapters = EntryMaker(context, catalog, extras), catalog.chapters
    title = None if group is None else _chapter_named(group, catalog)
    candidates = catalog.symbols if title is None else _with_members(chapters[title], catalog)
    symbols = [symbol for symbol in _named(candidates, names) if not kinds or symbol.kind in kinds]
    if not symbols:
        raise ApidocError("No symbol fits all of these names, groups and kinds. Leave one out.")
    if names or title is not None:
        return (_chapter(maker, None if names else title, False, symbols),)
    chosen = {symbol.id for symbol in symbols}
    return tuple(
        _chapter(maker, title, len(chapters) > 1, wanted)
        for title, members in chapters.items()
        if (wanted := [symbol for symbol in _with_members(members, catalog) if symbol.id in chosen])
    )


def _chapter_named(group: str, catalog: Catalog) -> str:
    """Return the title of the chapter that `group` names, by title or by id."""
    title = group if group in catalog.chapters else catalog.outlines.titles.get(group)
    if title is None or title not in catalog.chapters:
        hint = did_you_mean(group, catalog.chapters, _WHAT_THERE_IS)
        raise ApidocError(f"The headers have no group {group!r}. {hint}")
    return title


def _with_members(symbols: Iterable[Symbol], catalog: Catalog) -> list[Symbol]:
    """Return the symbols, each followed by its members. Fields are no symbols, and are left out."""
    members = ([member for member in catalog.members_of(symbol) if member.line] for symbol in symbols)
    return [
        s
        for symbol, own in zip(symbols, members, strict=True)
        for s in (symbol, *_with_members(own, catalog))
    ]


def _named(symbols: Sequence[Symbol], patterns: Sequence[str]) -> Sequence[Symbol]:
    """Return the symbols that match, in the order of the patterns; with no pattern, all of them."""
    found: dict[SymbolId, Symbol] = {}
    for pattern in patterns:
        if not (fitting := {symbol.id: symbol for symbol in symbols if fnmatchcase(symbol.name, pattern)}):
            hint = did_you_mean(pattern, (symbol.name for symbol in symbols), _WHAT_THERE_IS)
            raise ApidocError(f"No symbol is named {pattern}. {hint}")
        found |= fitting
    return list(found.values()) if patterns else symbols


def _chapter(maker: EntryMaker, name: str | None, is_titled: bool, symbols: Sequence[Symbol]) -> Chapter:
    shown = {symbol.name for symbol in symbols}
    entries = _entries(maker, [symbol for symbol in symbols if symbol.parent not in shown], "")
    outlines = maker.catalog.outlines
    group = next(iter(outlines.groups_of(symbols[0])), None) if name and symbols[0].group else None
    topics = outlines.topics_named(group, *GROUP_COMMANDS) if group else []
    opening = (ReferenceEntry((), maker.placed(topic.doc, topic.file)) for topic in topics)
    return Chapter(name, is_titled, (*opening, *entries), group)


def _entries(
    maker: EntryMaker, symbols: Iterable[Symbol], around: Symbol | str
) -> tuple[ReferenceEntry, ...]:
    """Return the symbols' entries. Consecutive declarations with the same comment share one."""
    runs: list[list[Symbol]] = []
    for symbol in symbols:
        if runs and _share_an_entry(runs[-1][-1], symbol):
            runs[-1].append(symbol)
        else:
            runs.append([symbol])
    return tuple(_entry(maker, run, around) for run in runs)


def _entry(maker: EntryMaker, run: Sequence[Symbol], around: Symbol | str) -> ReferenceEntry:
    first = run[0]
    members = MemberList(_entries(maker, maker.catalog.members_of(first), first))
    return maker.entry(run, "cpp" if first.cpp else "c", [members], around)


def _share_an_entry(first: Symbol, second: Symbol) -> bool:
    """Tell whether two symbols fit one entry, to which Sphinx gives one object type and one scope."""
    return (
        bool(first.doc)
        and first.kind in ("function", "method", "macro", "variable", "typedef")
        and all(
            (s.doc, s.replacement, s.kind, s.language, s.layout)
            == (first.doc, first.replacement, first.kind, first.language, None)
            for s in (first, second)
        )
    )
