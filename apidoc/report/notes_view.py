"""The values that the notes templates are given. docs/templates.md lists them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from apidoc.model import LINKED_KINDS, Change, Comparison
from apidoc.notes.commits import CommitNote
from apidoc.report.bench import NotesResults, OperatorResults
from apidoc.report.wording import Words


class Entry(Struct, frozen=True):
    change: Change
    along: tuple[str, ...] = ()
    """The types and macros that came or went with it."""


class Operator(Struct, frozen=True):
    name: str | None
    """None for the symbols of no group."""
    entries: tuple[Entry, ...]
    results: OperatorResults | None = None

    @property
    def along(self) -> list[str]:
        return sorted(name for entry in self.entries for name in entry.along)


class Renumbered(Struct, frozen=True):
    """The changed values of one enum."""

    enum: str
    changes: tuple[Change, ...]


class NotesView(Struct, frozen=True):
    title: str
    summary: str
    removed: tuple[Operator, ...]
    breaking: tuple[Entry, ...]
    renumbered: tuple[Renumbered, ...]
    added: tuple[Operator, ...]
    deprecated: tuple[Entry, ...]
    changed: tuple[Entry, ...]
    measured: tuple[Operator, ...]
    """The operators that have results and no additions."""
    results: NotesResults | None
    support: tuple[str, ...]
    fixes: tuple[CommitNote, ...]
    other_commits: tuple[CommitNote, ...]


def operator_of(change: Change) -> str:
    return change.symbol.group or change.name


def build_view(
    title: str,
    comparison: Comparison,
    language: str,
    results: NotesResults | None = None,
    support: Sequence[str] = (),
    commits: Sequence[CommitNote] = (),
) -> NotesView:
    followers = defaultdict(list)
    for change in comparison.changes:
        if change.follows and change.kind != "enumerator":
            followers[change.follows].append(change.name)
    own = [change for change in comparison.changes if not (change.follows or change.routine)]
    own.sort(key=lambda change: (change.kind not in LINKED_KINDS, change.symbol.file, change.symbol.line))
    by_enum = defaultdict(list)
    for change in own:
        if change.change == "changed" and change.breaking and change.symbol.parent:
            by_enum[change.symbol.parent].append(change)
    renumbered = tuple(
        Renumbered(enum, tuple(changes)) for enum, changes in by_enum.items() if len(changes) > 1
    )
    folded = {change.name for enum in renumbered for change in enum.changes}

    def entries(wanted: Callable[[Change], object]) -> tuple[Entry, ...]:
        return tuple(Entry(change, tuple(followers[change.name])) for change in own if wanted(change))

    measured = dict(results.operators) if results else {}
    added = _by_operator(entries(lambda change: change.change == "added"), measured)
    touched = defaultdict(list)
    for entry in entries(lambda change: change.kind == "function"):
        touched[operator_of(entry.change)].append(entry)
    return NotesView(
        title=title,
        summary=_summary(comparison, own, Words("text", language)),
        removed=_by_operator(entries(lambda change: change.change == "removed"), {}),
        breaking=entries(
            lambda c: c.change == "changed" and c.breaking is not False and c.name not in folded
        ),
        renumbered=renumbered,
        added=added,
        deprecated=entries(lambda change: change.change == "deprecated"),
        changed=entries(lambda change: change.change == "changed" and change.breaking is False),
        measured=tuple(
            Operator(name, tuple(touched[name]), view)
            for name, view in measured.items()
            if all(operator.name != name for operator in added)
        ),
        results=results,
        support=tuple(support),
        fixes=tuple(commit for commit in commits if commit.is_fix),
        other_commits=tuple(commit for commit in commits if not commit.is_fix),
    )


def _by_operator(entries: Iterable[Entry], measured: dict[str, OperatorResults]) -> tuple[Operator, ...]:
    groups: dict[str | None, list[Entry]] = defaultdict(list)
    for entry in entries:
        operator = operator_of(entry.change)
        groups[operator if operator in measured else entry.change.symbol.group].append(entry)
    names = sorted(groups, key=lambda name: (name is None, (name or "").lower()))
    return tuple(Operator(name, tuple(groups[name]), measured.get(name or "")) for name in names)


def _summary(comparison: Comparison, own: list[Change], words: Words) -> str:
    if not own:
        return words.say("summary_none", old=comparison.old) if comparison.old else ""
    if comparison.old is None:
        return words.say("summary_first", counts=words.counts(own))
    sentences = [words.say("summary", old=comparison.old, counts=words.counts(own))]
    if breaking := sum(bool(change.breaking) for change in own):
        sentences.append(words.say("summary_breaking", n=breaking))
    elif all(change.breaking is False for change in own):
        sentences.append(words.say("summary_compatible"))
    return words.join(sentences)
