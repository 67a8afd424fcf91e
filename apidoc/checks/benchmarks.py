"""Rules on a release's benchmark results."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from apidoc.bench.claims import Lookup, bearing_on, contradicts, find_claims
from apidoc.bench.model import Case, Owner, ReleaseResults
from apidoc.bench.owners import owner_of, owners_by_spelling
from apidoc.changes.names import prefixes, squashed
from apidoc.changes.wording import CHINESE
from apidoc.checks.rule import rule
from apidoc.model.findings import Finding
from apidoc.notes.vocabulary import without_markup
from apidoc.release.release import Release
from apidoc.render.escaping import shortened

_LONGEST_QUOTE, _LONGEST_LEAD_IN = 100, 200
_LOOKS_LIKE_CODE = re.compile(r"_|[a-z][A-Z]|[A-Z]{2}|\d")


@rule("slower", "warning", needs="results")
def slower(release: Release) -> Iterator[Finding]:
    """A benchmark case is slower than in the previous release.

    It fires on the verdict `slower` of `apidoc bench compare`, once for each function or operator. It
    stays silent where there are too few samples, or where the two sides ran on different hardware.

    Fix the regression and measure again. If it is the price of something else, add a waiver that says so.
    """
    results = release.results
    assert results is not None
    if results.comparison.same_hardware is False:
        return
    cases = [case for case in results.comparison.cases if case.verdict == "slower"]
    yield from _regressions(results, sorted(cases, key=lambda case: -(case.ratio or 0)), "slower", _outcome)


@rule("less-accurate", "warning", needs="results")
def less_accurate(release: Release) -> Iterator[Finding]:
    """A benchmark case has a larger numerical error than in the previous release.

    It reads the counters that `bench.accuracy` names. It fires where the median of one has at least
    doubled, and every new run is above every old one, once for each function or operator.

    Fix the kernel and measure again. If the error is the price of its speed, say so in the notes, and add
    a waiver.
    """
    results = release.results
    assert results is not None
    cases = [case for case in results.comparison.cases if case.less_accurate]
    yield from _regressions(results, sorted(cases, key=_accuracy_kept), "less accurate", _loss)


def _accuracy_kept(case: Case) -> float:
    return min(case.old_errors[counter] / case.new_errors[counter] for counter in case.less_accurate)


def _loss(case: Case) -> str:
    errors = " and ".join(
        f"{counter} went from {case.old_errors[counter]:.3g} to {case.new_errors[counter]:.3g}"
        for counter in case.less_accurate
    )
    return f"{_outcome(case)}, but its {errors}" if case.verdict == "faster" else f"in {case.name}, {errors}"


def _regressions(
    results: ReleaseResults, worst_first: Sequence[Case], fault: str, describe: Callable[[Case], str]
) -> Iterator[Finding]:
    """Yield one finding for each function or operator, about the worst of its cases."""
    by_owner = defaultdict(list)
    for case in worst_first:
        by_owner[results.owners.get(case.name) or Owner(case.name.partition("/")[0])].append(case)
    for owner, cases in by_owner.items():
        worst = cases[0]
        others = f", the worst of {len(cases)} cases" if len(cases) > 1 else ""
        yield Finding(
            symbol=owner.name,
            kind="function" if owner.function else None,
            file=worst.file,
            line=worst.line or 1,
            message=(
                f"{owner.name} is {fault} than in {results.comparison.old}: {describe(worst)}{others}. "
                "Fix that and measure again, or waive it with the reason."
            ),
        )


@rule("unsupported-claim", "warning", needs="results")
def unsupported_claim(release: Release) -> Iterator[Finding]:
    """The notes claim a speed-up that the benchmark results contradict.

    A claim is an entry such as "`k_run` is 2x faster", "improved performance of `k_run`" or
    "`k_run` 性能优化". It is contradicted when every compared case of that function or operator rules it
    out: even the best end of each 95% interval gains less than the threshold, or than four fifths of the
    gain that is claimed.

    A claim with no results, or with results too noisy to tell, is let be. Correct the figure, take the
    claim out, or add the benchmark case that shows it.
    """
    results = release.results
    assert results is not None
    if results.comparison.same_hardware is False:
        return
    cases, functions = _cases_by_owner(results), release.new.functions
    exact = {function.name: owner_of(function) for function in functions}
    spellings = owners_by_spelling(functions, prefixes(release.new, release.settings.headers.prefixes))
    for notes in release.notes or ():
        reported = set()
        for item in notes.items:
            above = item.parent.text if item.parent and len(item.parent.text) <= _LONGEST_LEAD_IN else ""
            text, lead_in = without_markup(item.text), without_markup(above)
            for claim in find_claims(text, lead_in, _lookup(f"{lead_in} {text}", exact, spellings)):
                owner, evidence = claim.subject, cases.get(claim.subject, ())
                if (owner, item) in reported or not contradicts(
                    evidence, claim, results.comparison.threshold
                ):
                    continue
                reported.add((owner, item))
                best = _best(bearing_on(claim, evidence))
                yield Finding(
                    symbol=owner.name,
                    kind="function" if owner.function else None,
                    file=item.path,
                    line=item.line,
                    message=(
                        f'The notes say "{shortened(claim.text, _LONGEST_QUOTE)}", but at best '
                        f"{_outcome(best)}. Correct the claim, or add the case that shows it."
                    ),
                )


def _cases_by_owner(results: ReleaseResults) -> dict[Owner, list[Case]]:
    """Group the cases by function, and again by operator."""
    cases = defaultdict(list)
    for case in results.comparison.cases:
        if owner := results.owners.get(case.name):
            for key in {owner, Owner(owner.operator)}:
                cases[key].append(case)
    return cases


def _lookup(text: str, exact: Mapping[str, Owner], spellings: Mapping[str, Owner]) -> Lookup:
    """Return a lookup from words to owners. A plain word counts only if the text marks it as a name.

    Otherwise "tests run faster" would be a claim about `k_run`.
    """
    marked = {*re.findall(r"`(\w+)", text), *re.findall(r"\b(\w+) (?:operator|kernel|op)s?\b", text)}
    is_chinese = CHINESE.search(text)

    def lookup(word: str) -> Owner | None:
        owner = exact.get(word) or spellings.get(squashed(word))
        is_name = word in exact or word in marked or is_chinese or _LOOKS_LIKE_CODE.search(word)
        return owner if owner and (is_name or word == owner.operator) else None

    return lookup


def _best(cases: Sequence[Case]) -> Case:
    return min((case for case in cases if case.interval), key=lambda case: case.ratio or 1)


def _outcome(case: Case) -> str:
    ratio = case.ratio or 1
    if ratio < 0.5:  # claims of this size are made as factors
        return f"{case.name} is {1 / ratio:.1f}x as fast"
    if case.quantity == "cycles":
        return f"{case.name} takes {abs(ratio - 1):.1%} {'more' if ratio > 1 else 'fewer'} cycles"
    return f"{case.name} takes {abs(ratio - 1):.1%} {'more' if ratio > 1 else 'less'} time"
