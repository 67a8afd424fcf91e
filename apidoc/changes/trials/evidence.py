"""Corrects the source verdicts of C++ changes by what clang says of OLD's callers.

A use that compiles against OLD and not against NEW is a break, whether or not a rule saw it. Where every use
still compiles, a break that a rule claims is no longer certain.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor

from msgspec.structs import replace

from apidoc.changes.differences import Differ
from apidoc.changes.index import Index, facts_of, group_of, short_name
from apidoc.changes.trials.callers import CallerLine
from apidoc.changes.trials.reach import Suspects, Trial
from apidoc.changes.verdicts import Difference, judge
from apidoc.graphs import reached_from
from apidoc.model.changes import BINARY, Change, Detail, worst_verdict
from apidoc.model.symbols import FUNCTION_KINDS, Api, Compiler

_OF_OTHER_OVERLOADS = frozenset({"ambiguous", "hides"})
_TRIED = frozenset(
    {
        "parameter",
        "parameter-added",
        "parameter-removed",
        "default-removed",
        "returns",
        "virtual-removed",
        "still-compiles",
    }
    | {"no-default", "no-copy", "no-copy-assign", "no-destructor"}
    | _OF_OTHER_OVERLOADS
)
_TRIED_WORDS = frozenset(
    {"const", "&", "&&", "static", "explicit", "virtual", "private", "protected", "deleted"}
)
"""With `_TRIED`, the details whose whole effect on callers the trials show."""


class TrialRun:
    """The trials of two releases. They are compiled while the caller goes on to apply the rules."""

    def __init__(self, differ: Differ, compiler: Compiler) -> None:
        self._new = differ.new
        self._trials = trials = list(Suspects(differ.old, differ.new).trials())
        codes = (code for trial in trials for code in (trial.premise, *(use.code for use in trial.uses)))
        self._lines = list(dict.fromkeys(codes))
        if trials:
            names = {n for t in trials for n in (t.name, t.public.name, t.target.name, *t.related)}
            headers = _headers_of(names.union(*(trial.target.uses for trial in trials)), differ.apis)
            threads = ThreadPoolExecutor(2)  # each waits for a parser
            self._answers = threads.map(lambda api: compiler(api.program, self._lines, headers), differ.apis)
            threads.shutdown(wait=False)

    def applied_to(self, changes: list[Change]) -> list[Change]:
        if not self._trials:
            return changes
        answers = {line: now for line, was, now in zip(self._lines, *self._answers, strict=True) if was}
        failures = list(_outcomes(self._trials, answers))
        passed: set[object] = set()
        failed: set[object] = set()
        for trial, uses in failures:
            if uses or trial.is_exact or trial.target.params is not None:
                (failed if uses else passed).update([trial.name, (trial.name, trial.target.signature)])
            passed.update(
                (trial.name, use.shown) for use in trial.uses if use.what == "use-fails" and use not in uses
            )
        cleared = passed - failed
        changes = _with_failures([_cleared(change, cleared) for change in changes], failures, self._new)
        return [change for change in changes if change.details or change.change != "changed"]


def _headers_of(names: set[str], apis: Iterable[Api]) -> set[str]:
    """Return the headers that declare these names, the classes around them, and all that those use."""
    symbols = {id(symbol): symbol for api in apis for symbol in (*api.symbols, *api.included)}.values()
    needs: dict[str, set[str]] = defaultdict(set)
    for symbol in symbols:
        needs[symbol.name].update(symbol.uses, [symbol.parent or symbol.name])
    needed = reached_from(names, needs)
    return {symbol.file for symbol in symbols if symbol.name in needed}


def _outcomes(
    trials: Iterable[Trial], answers: Mapping[str, bool | None]
) -> Iterator[tuple[Trial, list[CallerLine]]]:
    """Yield each trial that has a clear outcome, with the uses that stopped compiling."""
    for trial in trials:
        uses = [use for use in trial.uses if use.code in answers]
        failed = [use for use in uses if answers[use.code] is False]
        if uses and answers.get(trial.premise) and (failed or all(answers[use.code] for use in uses)):
            yield trial, failed


def _cleared(change: Change, cleared: set[object]) -> Change:
    """Soften a change's source breaks where every use still compiles.

    `cleared` has what passed: names, and pairs of a name with a signature or a field.
    """
    if "source" not in change.breaks:
        return change
    is_cleared = ((change.name, change.old.signature) if change.old else change.name) in cleared
    # A field that a template now supplies has another type only as it is written there.
    details = [d for d in change.details if not (d.what == "field" and (change.name, d.name) in cleared)]
    if change.kind == "typedef" and change.old and (change.old.parent, short_name(change.old)) in cleared:
        details = [each for each in details if each.what != "declaration"]
    if change.change == "removed":
        is_cleared |= "using" in facts_of(change.symbol).specifiers and change.name in cleared
        if not (is_cleared and change.breaking and change.kind in FUNCTION_KINDS):
            return change
        details.append(judge(Difference("still-compiles"), change.symbol))
    doubted = [
        _is_tried(each, change)
        and (change.name in cleared if each.what in _OF_OTHER_OVERLOADS else is_cleared)
        for each in details
    ]
    # A change says who breaks for certain, and who may only if nobody does.
    is_binary = any(each.breaking and "binary" in each.breaks for each in details)
    for index, each in enumerate(details):
        if doubted[index] and each.breaking and "binary" in each.breaks:
            details[index] = replace(each, breaks=BINARY)
        elif doubted[index] and each.breaking is not False:
            details[index] = replace(each, breaking=False if is_binary else None)
    return _with_details(change, details)


def _is_tried(detail: Detail, change: Change) -> bool:
    if detail.what == "kind":  # a function may have become a function object
        return change.old is not None and change.old.kind in FUNCTION_KINDS
    if detail.what in ("now", "no-longer"):
        return detail.name in _TRIED_WORDS
    return detail.profile is None and detail.what in _TRIED


def _with_failures(
    changes: list[Change], failures: list[tuple[Trial, list[CallerLine]]], new: Index
) -> list[Change]:
    """Add each failure that no change accounts for, to the change of its name if there is one."""
    by_name = defaultdict(list)
    for index, change in enumerate(changes):
        if change.change != "deprecated":
            by_name[change.name].append(index)
    # The failure of a member says more than that of its class, which may follow from it.
    for trial, uses in sorted(
        failures, key=lambda each: (each[0].target.params is None, not each[0].is_exact)
    ):
        uses = [use for use in uses if use.what]
        told = (changes[index] for name in trial.related for index in by_name.get(name, ()))
        if not uses or any(_accounts_for(change, trial) for change in told):
            continue
        found = judge(Difference(uses[0].what, uses[0].shown), trial.public)
        found = found if trial.is_exact else replace(found, breaking=None)
        public = trial.public
        named = by_name[public.name]
        own = [index for index in named if changes[index].old and changes[index].old == public]
        own = own or by_name.get(trial.target.name, []) * (trial.target.parent == public.name) or named
        if not own:
            now = new.groups.get(group_of(public), [])
            now = [each for each in now if each.id == public.id] or [public]
            named.append(len(changes))
            changes.append(Change(public.name, public.kind, "changed", False, public, now[0]))
        index = (own or named)[0]
        changes[index] = _with_details(changes[index], [*changes[index].details, found])
    return changes


def _accounts_for(change: Change, trial: Trial) -> bool:
    if "source" not in change.breaks:
        return False
    certain = (each.breaking and "source" in each.breaks for each in change.details)
    return not trial.is_exact or any(certain) or (change.change == "removed" and bool(change.breaking))


def _with_details(change: Change, details: list[Detail]) -> Change:
    return replace(change, details=tuple(details), breaking=worst_verdict(details))
