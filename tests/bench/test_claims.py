"""What counts as a claimed speed-up, and what contradicts one."""

import pytest

from apidoc.bench.claims import SpeedClaim, contradicts, find_claims
from apidoc.bench.model import Case, Owner

OWNERS = {name: Owner(name, name) for name in ("k_run", "k_stop")}


def claims_in(text, lead_in=""):
    return {claim.subject.function: claim.factor for claim in find_claims(text, lead_in, OWNERS.get)}


@pytest.mark.parametrize(
    ("text", "factor"),
    [
        ("`k_run` is 2x faster.", 2),
        ("k_run() is now up to 1.5× faster than before", 1.5),
        ("**k_run** is 2-3x faster than in v1.0.0", 2),
        ("`k_run` is 30% faster on 64x64 inputs", 1.3),
        ("k_run is twice as fast", 2),
        ("3x speed-up for k_run", 3),
        ("Improved performance of k_run.", None),
        ("Performance improvements in k_run", None),
        ("Optimized `k_run`", None),
        ("Sped up k_run by calling k_stop once", None),
        ("Reduced the latency of k_run by 20%", 1.2),
        ("k_run is faster: it no longer divides.", None),
        ("k_run no longer locks, and is much faster", None),
        ("k_stop accepts null; k_run is faster", None),
        ("k_stop accepts null, and k_run is faster", None),
        ("k_run is faster, and k_stop accepts null", None),
        ("k_run is faster because it doesn't lock, but k_stop is slower", None),
        ("k_run性能优化", None),
        ("优化了 k_run 的性能", None),
        ("k_run 性能提升 30%。", 1.3),
        ("k_run 加速2倍", 2),
        ("k_run 性能优化，平均提升约 2 倍", 2),
        ("k_run 性能优化，精度提升 2 倍", None),
    ],
)
def test_claims(text, factor):
    assert claims_in(text) == {"k_run": factor}


@pytest.mark.parametrize(
    "text",
    [
        "k_run, k_other and k_stop are faster",
        "Improved performance of k_run and k_stop",
        "优化 k_run、k_stop 算子",
    ],
)
def test_a_list_shares_its_claim(text):
    assert claims_in(text) == {"k_run": None, "k_stop": None}


def test_each_clause_has_its_own_figure():
    assert claims_in("k_run is 2x faster and k_stop is 10% faster") == {"k_run": 2, "k_stop": 1.1}


def test_a_claim_and_its_subject_may_be_on_different_levels():
    assert claims_in("`k_run`", "Performance improvements:") == {"k_run": None}
    assert claims_in("k_run", "性能优化：") == {"k_run": None}
    assert claims_in("Now 2x faster", "`k_run`:") == {"k_run": 2}
    assert claims_in("k_other is faster", "`k_run`:") == {}
    assert claims_in("Fixed a crash in k_run", "Optimizations") == {}


@pytest.mark.parametrize(
    "text",
    [
        "Added k_run.",
        "Fixed a crash in k_run",
        "k_run is not faster",
        "k_run will be faster in a future release",
        "k_run is 2x faster than k_stop",
        "k_run is faster than the vendor's library",
        "Use k_run, which is faster",
        "Optimized the memory use of k_run",
        "Improved the accuracy of k_run",
        "k_run is faster to compile",
        "Reverted the optimization of k_run",
        "Added a performance test for k_run",
        "k_run is now slower, but more accurate",
        "k_stop accepts null. Everything is faster.",
        "k_stop accepts null, and k_other is faster",
        "Fixed a crash in the optimized path of k_run",
        "Improved the performance tests of k_run",
        "k_run isn't any faster",
        "k_run 支持 Adam 优化器",
        "优化 k_run 的报错信息",
        "优化 `k_run` 的错误提示",
        "优化了 k_run 的参数命名",
        "Optimized the error handling of k_run",
        "`k_run` compiles 2x faster",
        "k_run now builds about twice as fast",
        "Sped up compilation of k_run",
        "后续将优化 k_run 性能",
    ],
)
def test_near_misses(text):
    assert claims_in(text) == {}


def case(ratio, spread=0.01, name="k_run/8"):
    interval = spread and (ratio * (1 - spread), ratio * (1 + spread))
    return Case(name=name, verdict="no-clear-change", ratio=ratio, interval=interval)


@pytest.mark.parametrize(
    ("cases", "factor", "contradicted"),
    [
        ([case(1.3)], None, True),
        ([case(1.0)], None, True),
        ([case(0.9)], 2, True),
        ([case(0.9)], None, False),
        ([case(0.54)], 2, False),
        ([case(1.0, spread=0.2)], None, False),
        ([case(1.3), case(0.5)], 2, False),
        ([case(1.3, spread=None)], None, False),
        ([case(1.3), case(0.5, spread=None)], None, False),
        ([], 2, False),
    ],
)
def test_only_results_that_rule_a_claim_out_contradict_it(cases, factor, contradicted):
    assert contradicts(cases, SpeedClaim(OWNERS["k_run"], factor, ""), 0.02) is contradicted


def test_a_claim_for_one_data_type_is_held_against_that_type():
    claim = SpeedClaim(OWNERS["k_run"], None, "k_run is faster in fp16")
    assert not contradicts([case(1.0, name="k_run/float32")], claim, 0.02)
    assert contradicts([case(1.0, name="k_run/half"), case(0.5, name="k_run/bfloat16")], claim, 0.02)
