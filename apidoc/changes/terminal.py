"""Shows an API, a comparison and a history in a terminal."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from apidoc.changes.followers import followers_by_leader
from apidoc.changes.wording import Words, both_declarations
from apidoc.model.changes import Change, Comparison, History, NotCompared
from apidoc.model.symbols import Symbol
from apidoc.render.phrases import counted
from apidoc.render.terminal import Line

_SIGNS = {
    "removed": ("-", "red"),
    "changed": ("~", "yellow"),
    "deprecated": ("!", "magenta"),
    "added": ("+", "green"),
}
_ROUTINE = "Version macros and closing counters"
_EXPERIMENTAL = "Experimental API, which is free to change"
_OF_HEADERS = ("include-name", "not-installed")
_PARTS = ("Breaking", "May break", "Deprecated", "Changed", "Added", _EXPERIMENTAL, _ROUTINE)


def symbol_lines(symbols: Sequence[Symbol]) -> Iterator[Line]:
    by_group = defaultdict(list)
    for symbol in symbols:
        by_group[symbol.group or symbol.file].append(symbol)
    for group, members in by_group.items():
        yield [(group, "bold underline")]
        for symbol in members:
            indent = "      " if symbol.kind == "enumerator" else "  "
            split = str.partition if symbol.params is not None else str.rpartition
            before, name, after = split(symbol.declaration, symbol.id.name)
            marks = [mark for mark in ("deprecated", "experimental", "internal") if getattr(symbol, mark)]
            marks += [f"profile {profile}" for profile in symbol.profiles]
            remark = f"  [{', '.join(marks)}]" if marks else ""
            yield [(indent + before, ""), (name, "bold"), (after, ""), (remark, "magenta")]
            if symbol.brief:
                yield [(f"{indent}    {symbol.brief}", "dim")]
        yield []
    functions = sum(symbol.kind == "function" for symbol in symbols)
    yield [
        (f"{counted(functions, 'function')} and {counted(len(symbols) - functions, 'other symbol')}.", "bold")
    ]


def comparison_lines(comparison: Comparison) -> Iterator[Line]:
    words = Words()
    yield [(f"{comparison.old or 'First release'} -> {comparison.new}", "bold")]
    followers = followers_by_leader(comparison.changes)
    parts: dict[str, list[Change]] = {title: [] for title in _PARTS}
    for change in comparison.changes:
        if not change.follows:
            parts[_part_of(change)].append(change)
    for title, changes in parts.items():
        if changes:
            yield []
            yield [(title, "bold underline")]
        for change in sorted(changes, key=lambda change: (change.change, change.kind != "function")):
            yield from _change_lines(change, followers.get(change.name, []), words)
    if comparison.not_compared:
        yield from ([], [("Not compared", "bold underline")])
        yield from _not_compared_lines(comparison.not_compared)
    yield []
    if comparison.internal:
        yield [(f"Left out: {counted(len(comparison.internal), 'change')} to internal symbols.", "dim")]
    yield [(_conclusion(comparison, words), "bold")]


def _not_compared_lines(parts: Sequence[NotCompared]) -> Iterator[Line]:
    by_reason = defaultdict(list)
    for part in parts:
        by_reason[part.reason].append(part)
    for reason, members in by_reason.items():
        for part in members:
            title = part.name or ", ".join(part.generated[:1])
            if len(part.generated) > 1:
                title += f" and {len(part.generated) - 1} more"
            yield [
                ("  ? ", "yellow"),
                (f"{title}  " if title else "", "bold"),
                (f"{part.file}:{part.line}", ""),
            ]
        yield [(f"      {reason}", "dim")]


def _conclusion(comparison: Comparison, words: Words) -> str:
    counts = words.counts(comparison.changes)
    if comparison.bump is None:
        advice = "The guess at the public headers looks wrong, so no version bump is given."
        return f"{counts or 'No change'} in what was read. {advice}"
    sentence = f"{counts}. Smallest fitting version bump: {comparison.bump}."
    if not comparison.not_compared:
        return sentence if counts else "The API is unchanged."
    unknown = (
        f"Not compared: {counted(len(comparison.not_compared), 'difference')} in text that was not read."
    )
    return f"{sentence if counts else 'No change in what was read.'} {unknown}"


def _part_of(change: Change) -> str:
    if change.routine:
        return _ROUTINE
    if change.experimental and change.breaking is not False:
        return _EXPERIMENTAL
    return {True: "Breaking", None: "May break", False: change.change.title()}[change.breaking]


def _change_lines(change: Change, along: list[str], words: Words) -> Iterator[Line]:
    sign, colour = _SIGNS[change.change]
    kind = "inline function" if change.symbol.inline and change.kind == "function" else change.kind
    marks: list[str] = list(change.breaks) if change.change == "changed" else []
    if change.experimental:
        marks.append("experimental")
    remarks = words.remarks(change, described=False)
    if change.details and all(detail.what in _OF_HEADERS for detail in change.details):
        # The symbol only carries the news, and is as it was.
        for detail in change.details:
            yield [
                (f"  {sign} changed header ", colour),
                (detail.old, "bold"),
                (f"  [{', '.join(marks)}]", "magenta"),
            ]
            yield [(f"      {words.detail(detail)}", "")]
        return
    aside = [words.join(remarks)] if remarks and change.change != "changed" else []
    aside += [f"With {words.names(along)}."] if along else []
    yield [
        (f"  {sign} {change.change} {kind} ", colour),
        (change.name, "bold"),
        (change.signature, ""),
        (f"  [{', '.join(marks)}]" if marks else "", "magenta"),
        ("".join(f"  {text}" for text in aside), "dim"),
    ]
    if change.change == "changed":
        yield from ([(f"      {remark}", "")] for remark in remarks)
        if declarations := both_declarations(change):
            yield [(f"      before: {declarations[0]}", "dim")]
            yield [(f"      after:  {declarations[1]}", "dim")]
        if change.affects:
            yield [("      " + words.say("affects", names=words.names(change.affects)), "dim")]


def history_lines(history: History) -> Iterator[Line]:
    width = max((len(symbol.name) for symbol in history.symbols), default=0)
    for symbol in history.symbols:
        line = [(f"{symbol.name:{width}}", "bold"), (f"  {symbol.kind:10}", "dim")]
        yield line + [
            (f"  {event.change} {event.release}", _SIGNS[event.change][1]) for event in symbol.events
        ]
    yield []
    counts = f"{counted(len(history.symbols), 'symbol')} in {counted(len(history.releases), 'release')}"
    span = f"{history.releases[0]} to {history.releases[-1]}"
    unknown = f" Unknown, as they could not be read: {', '.join(history.unreadable)}." * bool(
        history.unreadable
    )
    yield [(f"{counts}, {span}.{unknown}", "bold")]
