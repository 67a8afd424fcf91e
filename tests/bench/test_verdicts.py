"""The rule for verdicts, step by step, and its error rates in a seeded simulation."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from apidoc.bench.compare import compare
from apidoc.bench.model import Measurement, Run, Side, Summary
from apidoc.bench.timings import Pair, pool, summarise
from apidoc.bench.verdicts import judge

WOBBLE = (1.0, 1.004, 0.997, 1.002, 0.999, 1.005, 0.996, 1.001, 0.998, 1.003, 1.0005, 0.9995)


def around(microseconds, count=12):
    return tuple(microseconds * 1e-6 * factor for factor in WOBBLE[:count])


def one_run(samples=(), hardware=None, **fields):
    return Side("side", (Run("file", (Measurement("k", samples, **fields),), hardware),))


def many_runs(*runs):
    return Side("side", tuple(one_run(samples).runs[0] for samples in runs))


def case_of(old, new, threshold=0.02):
    [case] = compare(old, new, threshold).cases
    return case


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        (around(100), around(50), "faster"),
        (around(100), around(130), "slower"),
        (around(100, 5), around(130, 5), "slower"),
        (around(100), around(100), "no-clear-change"),
        (around(100), around(101.5), "no-clear-change"),
        (around(100, 4), around(50), "too-few-samples"),
        ((100e-6,) * 12, (50e-6,) * 12, "too-few-samples"),
        ((100.51234e-6,) * 12, around(50), "too-few-samples"),
    ],
)
def test_verdicts(old, new, verdict):
    case = case_of(one_run(old), one_run(new))
    assert case.verdict == verdict
    assert case.ratio == approx(np.median(new) / np.median(old))
    assert (
        case.interval is None
        if verdict == "too-few-samples"
        else case.interval[0] < case.ratio < case.interval[1]
    )


def test_the_threshold_is_a_setting():
    assert case_of(one_run(around(100)), one_run(around(108)), threshold=0.1).verdict == "no-clear-change"


def test_a_single_run_must_clear_the_threshold_and_says_so():
    old, new = around(100), around(102.1)
    single = case_of(one_run(old), one_run(new))
    several = case_of(many_runs(*zip(old)), many_runs(*zip(new)))
    assert (single.verdict, single.single_run) == ("no-clear-change", True)
    assert (several.verdict, several.single_run) == ("slower", False)


def test_with_five_runs_each_is_one_sample():
    old = many_runs(*(around(time) for time in (100, 90, 110, 95, 105)))
    new = many_runs(*(around(time) for time in (108, 98, 118, 103, 113)))
    case = case_of(old, new)
    assert (case.verdict, case.old_samples, case.new_samples) == ("no-clear-change", 5, 5)


def test_one_disturbed_sample_does_not_hide_a_change():
    case = case_of(one_run(around(100)), one_run((*around(90, 11), 900e-6)))
    assert case.verdict == "faster"
    assert case.interval[1] < 0.92


def test_a_coarse_timer_does_not_make_a_verdict():
    old, new = (3e-6,) * 19 + (4e-6,), (4e-6,) * 19 + (3e-6,)
    coarse = case_of(one_run(old), one_run(new), threshold=0.1)
    fine = case_of(
        one_run(tuple(t * 1.01 for t in old)), one_run(tuple(t * 1.01 for t in new)), threshold=0.1
    )
    assert (coarse.verdict, fine.verdict) == ("no-clear-change", "slower")


def test_the_interval_of_few_samples_is_welchs():
    old, new = around(100, 6), tuple(time**1.1 for time in around(300, 7))
    expected = stats.ttest_ind(np.log(new), np.log(old), equal_var=False).confidence_interval()
    assert case_of(one_run(old), one_run(new)).interval == approx(tuple(np.exp(expected)))


def test_summaries_are_judged_and_may_meet_samples():
    summary = one_run(summary=Summary(110.5e-6, 0.01, 10))
    assert case_of(one_run(summary=Summary(100.5e-6, 0.01, 10)), summary).verdict == "slower"
    assert case_of(one_run(summary=Summary(100.5e-6, 0.3, 10)), summary).verdict == "no-clear-change"
    assert case_of(summary, one_run(around(100))).verdict == "faster"


def test_pooled_summaries_equal_the_summary_of_all_samples():
    first, second = around(100, 5), around(120, 9)
    pooled = pool([summarise(first), summarise(second)])
    assert (pooled.mean, pooled.cv) == approx(
        (np.mean(first + second), stats.variation(first + second, ddof=1))
    )


def test_thousands_of_samples_are_judged():
    noise = np.random.default_rng(1).lognormal(0, 0.05, (2, 20_000))
    assert case_of(one_run(tuple(noise[0])), one_run(tuple(noise[1] * 1.05))).verdict == "slower"


def test_a_failure_in_one_run_voids_that_side_only():
    runs = (*one_run(around(50)).runs, *one_run(failure="crashed").runs)
    case = case_of(one_run(around(100)), Side("new", runs))
    assert (case.verdict, case.failure, case.new, case.ratio) == ("failed", "crashed", None, None)
    assert case.old == approx(100e-6, rel=1e-3)


def test_a_case_on_one_side():
    assert case_of(one_run(around(1)), Side("new")).verdict == "only-old"
    assert case_of(None, one_run(around(1))).verdict == "only-new"


def test_different_hardware_is_a_warning_and_unknown_hardware_is_not():
    differing = compare(one_run(around(1), "G1"), one_run(around(1), "G2"), 0.02)
    unknown = compare(one_run(around(1), "G1"), one_run(around(1)), 0.02)
    assert differing.same_hardware is False and "different hardware" in differing.diagnostics[0].message
    assert (unknown.same_hardware, unknown.diagnostics) == (None, ())


def test_a_harness_that_stopped_dividing_by_threads_is_no_regression():
    divided, whole = one_run(around(25), divided_by=4), one_run(around(100), divided_by=1)
    assert case_of(divided, whole).ratio == approx(1)
    assert case_of(divided, divided).old == approx(25e-6, rel=1e-3)


def simulate(trials, *, samples=10, slowdown=1.0, independent=True, noise=0.03, process_offset=0.0):
    """The verdicts of releases of 200 cases, of which only the first may have changed."""
    generator = np.random.default_rng(5)
    for _ in range(trials):
        times = 1e-4 * generator.lognormal(0, noise, (200, 2, samples))
        times[0, 1] *= slowdown
        times[:, 1] *= 1 + process_offset
        pairs = [Pair(tuple(old), tuple(new), independent) for old, new in times.tolist()]
        yield [judgement.verdict for judgement in judge(pairs, 0.02)]


def share_with_any_verdict(releases):
    return np.mean([set(verdicts) != {"no-clear-change"} for verdicts in releases])


@pytest.mark.parametrize("samples", [5, 10])
def test_an_unchanged_release_seldom_gets_any_verdict(samples):
    assert share_with_any_verdict(simulate(300, samples=samples)) <= 0.06


def test_one_case_that_is_a_tenth_slower_is_found():
    assert np.mean([verdicts[0] == "slower" for verdicts in simulate(300, slowdown=1.1)]) >= 0.9


def test_an_offset_between_two_processes_is_no_verdict():
    releases = simulate(100, independent=False, noise=0.01, process_offset=0.01)
    assert share_with_any_verdict(releases) <= 0.05


@pytest.mark.parametrize("seed", range(5))
def test_many_cases_are_judged_as_scipy_corrects_their_p_values(seed):
    noise = np.random.default_rng(seed)
    old = noise.lognormal(0, 0.1, (200, 6))
    new = noise.lognormal(np.linspace(0, 0.4, 200)[:, np.newaxis], 0.1, (200, 6))
    p_values = stats.ttest_ind(np.log(new), np.log(old), axis=1, equal_var=False).pvalue
    pairs = [Pair(list(before), list(after), True) for before, after in zip(old, new, strict=True)]
    clear = [judgement.verdict != "no-clear-change" for judgement in judge(pairs, 0)]
    assert clear == list(stats.false_discovery_control(p_values) <= 0.05)
    assert 0 < sum(clear) < sum(p_values <= 0.05)
