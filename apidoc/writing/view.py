"""Builds the values that the notes templates are given; docs/templates.md lists them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from apidoc.bench.report.notes import NotesResults, OperatorResults
from apidoc.changes.wording import Words
from apidoc.model.changes import Change, Comparison
from apidoc.notes.commits import CommitNote
from apidoc.writing.entries import MOST_ENTRIES, Entry, folded, is_renumbered
from apidoc.writing.wording import is_abridged

_LARGE_RELEASE = 15
_KEPT = 8
_MOST_HIGHLIGHTS = 4


class Operator(Struct, frozen=True):
    """The entries and results of one group of symbols."""

    name: str | None
    """None stands for the symbols of no group."""
    entries: tuple[Entry, ...]
    results: OperatorResults | None = None

    @property
    def along(self) -> list[str]:
        return sorted(name for entry in self.entries for family in entry.families for name in family.along)


class Renumbered(Struct, frozen=True):
    """An enum with several new values."""

    enum: str
    changes: tuple[Change, ...]


class Highlight(Struct, frozen=True):
    """The largest entries of one part, shown at the top of long notes."""

    part: str
    entries: tuple[Entry, ...]
    more: bool


class NotesView(Struct, frozen=True, kw_only=True):
    """All that a release's notes say, part by part."""

    title: str = ""
    summary: str = ""
    breaks: bool = False
    """Whether a change to the API breaks callers, or a backend or a data type was dropped."""
    highlights: tuple[Highlight, ...] = ()
    written: str = ""
    removed: tuple[Operator, ...] = ()
    breaking: tuple[Entry, ...] = ()
    renumbered: tuple[Renumbered, ...] = ()
    added: tuple[Operator, ...] = ()
    deprecated: tuple[Entry, ...] = ()
    changed: tuple[Entry, ...] = ()
    measured: tuple[Operator, ...] = ()
    """The operators that have results and no additions."""
    results: NotesResults | None = None
    support: tuple[str, ...] = ()
    fixes: tuple[CommitNote, ...] = ()
    other_commits: tuple[CommitNote, ...] = ()
    overflow: tuple[Entry, ...] = ()
    """The smallest entries of the parts that would be too long to read."""
    abridged: tuple[Entry, ...] = ()
    """The entries that have more names than they show."""
    ungrouped: frozenset[str] = frozenset()
    """The operators that are single functions, so that their names are not made into titles."""
    digest: "NotesView | None" = None
    """The same notes with each thing said once: folded, and less what `written` has."""


def operator_of(change: Change) -> str:
    return change.symbol.group or change.name


def with_entries(
    view: NotesView, entries: Sequence[Entry], measured: Mapping[str, OperatorResults], fold: bool
) -> NotesView:
    """Sort entries into the view's parts. `measured` has the results that are still to be shown."""
    renumbered = _renumbered(change for entry in entries for change in entry.changes)
    in_enums = {change.id for enum in renumbered for change in enum.changes}
    overflow: list[Entry] = []

    def part(wanted: Callable[[Change], object]) -> tuple[Entry, ...]:
        chosen = [entry for entry in entries if wanted(entry.change) and entry.change.id not in in_enums]
        chosen = folded(chosen, MOST_ENTRIES) if fold else chosen
        if fold and len(chosen) > 2 * MOST_ENTRIES:
            chosen.sort(key=_weight, reverse=True)
            overflow.extend(entry for entry in chosen[_KEPT:] if operator_of(entry.change) not in measured)
            chosen[_KEPT:] = (e for e in chosen[_KEPT:] if operator_of(e.change) in measured)
        return tuple(chosen)

    breaking = part(lambda change: change.change == "changed" and change.breaking is not False)
    changed = part(lambda change: change.change == "changed" and change.breaking is False)
    removed, added, deprecated = (
        part(lambda change: change.change == "removed"),
        part(lambda change: change.change == "added"),
        part(lambda change: change.change == "deprecated"),
    )
    operators = _by_operator(added, measured)
    touched = defaultdict(list)
    for entry in entries:
        if entry.change.kind == "function":
            touched[operator_of(entry.change)].append(entry)
    with_additions = {operator.name for operator in operators}
    shown = (*breaking, *removed, *added, *deprecated, *changed)
    parts = {"part_breaking": (*breaking, *removed), "part_added": added, "part_deprecated": deprecated}
    is_large = fold and len(shown) > _LARGE_RELEASE and not view.written
    return replace(
        view,
        highlights=tuple(_highlight(*each) for each in parts.items() if is_large and each[1]),
        removed=_by_operator(removed, {}),
        breaking=breaking,
        renumbered=renumbered,
        added=operators,
        deprecated=deprecated,
        changed=changed,
        measured=tuple(
            Operator(name, tuple(touched[name]), results)
            for name, results in measured.items()
            if name not in with_additions
        ),
        overflow=tuple(overflow),
        abridged=(*view.abridged, *filter(is_abridged, (*shown, *overflow))),
    )


def summary(comparison: Comparison, dropped: Sequence[str], words: Words, announced: int = 0) -> str:
    """Count the changes, and say that nothing breaks only where that is known."""
    own = [change for change in comparison.changes if change.needs_mention]
    if comparison.old is None:
        return words.say("summary_first", counts=words.counts(own)) if own else ""
    unread = list(dict.fromkeys(text.name or text.file for text in comparison.not_compared))
    sentences = []
    if own:
        sentences.append(words.say("summary", old=comparison.old, counts=words.counts(own)))
    elif not unread:
        sentences.append(words.say("summary_none", old=comparison.old))
    sentences += break_counts(own, words)
    if announced:
        sentences.append(words.say("summary_announced", n=announced))
    if dropped:
        sentences.append(words.say("summary_dropped", names=words.names(dropped)))
    if unread:
        sentences.append(words.say("summary_not_compared", old=comparison.old, names=words.names(unread)))
    if (
        own
        and len(sentences) == 1
        and not any(change.breaking for change in comparison.changes if not change.routine)
    ):
        sentences.append(words.say("summary_compatible"))
    return words.join(sentences)


def break_counts(changes: Iterable[Change], words: Words) -> list[str]:
    """Return the sentences that count the changes which break callers, or may."""
    own = [change for change in changes if change.needs_mention]
    counts = {
        "summary_breaking": sum(bool(change.breaking) and not change.experimental for change in own),
        "summary_experimental": sum(bool(change.breaking and change.experimental) for change in own),
        "summary_may_break": sum(change.breaking is None for change in own),
    }
    return [words.say(key, n=count) for key, count in counts.items() if count]


def _highlight(part: str, entries: Sequence[Entry]) -> Highlight:
    largest = sorted(entries, key=_weight, reverse=True)[:_MOST_HIGHLIGHTS]
    return Highlight(part, tuple(largest), len(entries) > len(largest))


def _weight(entry: Entry) -> tuple[bool, bool, int, bool]:
    """Return a sort key that ranks functions over constants, and a feature over assorted new names."""
    change = entry.change
    is_assorted = entry.is_sweep and change.change == "added"
    return (
        change.kind in ("function", "class"),
        not is_assorted,
        len(entry.changes),
        bool(change.symbol.brief),
    )


def _renumbered(changes: Iterable[Change]) -> tuple[Renumbered, ...]:
    by_enum = defaultdict(list)
    for change in changes:
        if is_renumbered(change) and change.symbol.parent:
            by_enum[change.symbol.parent].append(change)
    return tuple(Renumbered(enum, tuple(values)) for enum, values in by_enum.items() if len(values) > 1)


def _by_operator(entries: Iterable[Entry], measured: Mapping[str, OperatorResults]) -> tuple[Operator, ...]:
    groups: dict[str | None, list[Entry]] = defaultdict(list)
    for entry in entries:
        operator, shared = operator_of(entry.change), {change.symbol.group for change in entry.changes}
        group = entry.change.symbol.group if len(shared) == 1 or not entry.is_sweep else None
        if group and group.islower() and group == entry.family:
            group = None  # its heading would only repeat the name
        groups[operator if operator in measured and not entry.is_sweep else group].append(entry)
    names = sorted(groups, key=lambda name: (name is None, (name or "").lower()))
    return tuple(Operator(name, tuple(groups[name]), measured.get(name or "")) for name in names)
