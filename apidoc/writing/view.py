"""This module builds the values that the notes templates are given; docs/templates.md lists them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from apidoc.bench.report.notes import NotesResults, OperatorResults
from apidoc.changes.followers import followers_by_leader
from apidoc.changes.names import squashed
from apidoc.changes.wording import Words
from apidoc.model.changes import Change, Comparison, Verb
from apidoc.model.symbols import LINKED_KINDS
from apidoc.notes.commits import CommitNote
from apidoc.render.phrases import phrase


class Entry(Struct, frozen=True):
    """An entry is one item of the rendered notes."""

    change: Change
    along: tuple[str, ...] = ()
    """The types and macros that came or went with it."""
    alike: tuple[Change, ...] = ()
    """Those of which the same is to be said, such as the other precisions of one function."""


class Operator(Struct, frozen=True):
    """An operator is the entries and results of one group of symbols."""

    name: str | None
    """None for the symbols of no group."""
    entries: tuple[Entry, ...]
    results: OperatorResults | None = None

    @property
    def along(self) -> list[str]:
        return sorted(name for entry in self.entries for name in entry.along)


class Renumbered(Struct, frozen=True):
    """This is an enum with several new values."""

    enum: str
    changes: tuple[Change, ...]


class NotesView(Struct, frozen=True):
    """This is all that a release's notes say, part by part."""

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
    own = [change for change in comparison.changes if not (change.follows or change.routine)]
    own.sort(key=lambda change: (change.kind not in LINKED_KINDS, change.symbol.file, change.symbol.line))
    followers, renumbered = followers_by_leader(comparison.changes), _renumbered(own)
    folded = {change.id for enum in renumbered for change in enum.changes}

    def entries(verb: Verb, wanted: Callable[[Change], object] = lambda change: True) -> tuple[Entry, ...]:
        return _entries((change for change in own if change.change == verb and wanted(change)), followers)

    measured = dict(results.operators) if results else {}
    added = _by_operator(entries("added"), measured)
    touched = defaultdict(list)
    for change in (change for change in own if change.kind == "function"):
        touched[operator_of(change)].append(Entry(change))
    with_additions = {operator.name for operator in added}
    return NotesView(
        title=title,
        summary=_summary(comparison, own, Words("text", language)),
        removed=_by_operator(entries("removed"), {}),
        breaking=entries("changed", lambda change: change.breaking is not False and change.id not in folded),
        renumbered=renumbered,
        added=added,
        deprecated=entries("deprecated"),
        changed=entries("changed", lambda change: change.breaking is False),
        measured=tuple(
            Operator(name, tuple(touched[name]), view)
            for name, view in measured.items()
            if name not in with_additions
        ),
        results=results,
        support=tuple(support),
        fixes=tuple(commit for commit in commits if commit.is_fix),
        other_commits=tuple(commit for commit in commits if not commit.is_fix),
    )


def without_written(view: NotesView, written: str, language: str) -> NotesView:
    """Less what `notes --write` put in the section already. Its summary shows that it did, and is current."""
    if not view.summary or squashed(view.summary) not in squashed(written):
        return view
    titles = {squashed(line) for line in written.splitlines()}
    has = {
        part: squashed(phrase(language, f"part_{part}")) in titles
        for part in ("benchmarks", "fixes", "other")
    }
    unmeasured = tuple(replace(operator, entries=()) for operator in view.added if operator.results)
    return replace(
        view,
        **dict.fromkeys(
            ("removed", "breaking", "renumbered", "added", "deprecated", "changed", "support"), ()
        ),
        summary="",
        measured=() if has["benchmarks"] else (*unmeasured, *view.measured),
        results=None if has["benchmarks"] else view.results,
        fixes=() if has["fixes"] else view.fixes,
        other_commits=() if has["other"] else view.other_commits,
    )


def _renumbered(changes: Iterable[Change]) -> tuple[Renumbered, ...]:
    by_enum = defaultdict(list)
    for change in changes:
        is_new_value = [detail.what for detail in change.details] == ["value"]
        if is_new_value and change.breaking and change.symbol.parent:
            by_enum[change.symbol.parent].append(change)
    return tuple(Renumbered(enum, tuple(values)) for enum, values in by_enum.items() if len(values) > 1)


def _entries(changes: Iterable[Change], followers: dict[str, list[str]]) -> tuple[Entry, ...]:
    alike = defaultdict(list)
    for change in changes:
        alike[_what_is_said(change) or change.id].append(change)
    return tuple(
        Entry(
            same[0],
            tuple(name for change in same for name in followers.get(change.name, [])),
            tuple(same[1:]),
        )
        for same in alike.values()
    )


def _what_is_said(change: Change) -> tuple[object, ...] | None:
    """Equal for the functions of one operator that differ only in their types."""
    symbol = change.symbol
    if change.kind != "function" or not symbol.group or change.replacement:
        return None
    if change.change == "changed":
        parameters = [tuple(param.name for param in s.params or ()) for s in (change.old, change.new) if s]
        return symbol.group, change.breaking, *parameters, *(detail.what for detail in change.details)
    return (
        (symbol.group, symbol.brief, symbol.profiles) if change.change == "added" and symbol.brief else None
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
