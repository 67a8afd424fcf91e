"""slower and unsupported-claim, through the command."""

import json

import pytest

HEADER = """\
/** @defgroup Copy Copy
 * @{ */
int k_run(int n);
int k_stop(void);
/** @} */
"""


def table(times):
    rows = (f"{name},{time * (1 + i / 1000):.4f}\n" for name, time in times.items() for i in range(-5, 6))
    return "name,time_us\n" + "".join(rows)


def release(repo, entries, times):
    before = table(dict.fromkeys(times, 100))
    repo.commit({"include/k.h": HEADER, "benchmarks/v1.0.0/run.csv": before}, tag="v1.0.0")
    notes = f"# Changes\n\n## 1.1.0\n\n{entries}\n\n## 1.0.0\n\n- `k_stop` is 9x faster.\n"
    repo.commit({"CHANGELOG.md": notes, "benchmarks/v1.1.0/run.csv": table(times)}, tag="v1.1.0")


def findings(repo, rule):
    return [finding for finding in repo.json("check", "v1.1.0")["findings"] if finding["rule"] == rule]


def test_a_function_with_several_slower_cases_is_one_finding(repo):
    release(repo, "- Fixes.", {"k_run/8": 110, "k_run/64": 130, "k_stop/8": 101, "other/8": 150})
    found = {finding["symbol"]: finding for finding in findings(repo, "slower")}
    assert set(found) == {"k_run", "other"}
    assert "k_run/64 takes 30.0% more time, the worst of 2 cases" in found["k_run"]["message"]
    assert (found["k_run"]["file"], found["k_run"]["line"]) == ("benchmarks/v1.1.0/run.csv", 13)


@pytest.mark.parametrize(
    ("entries", "symbols"),
    [
        ("- `k_run` is 2x faster.", ["k_run"]),
        ("- Improved performance of `k_run`.", []),
        ("- Improved performance of [k_stop](https://example.org/k_run).", ["k_stop"]),
        ("- Optimized `k_stop`: it is 2x faster. It is faster on small inputs too.", ["k_stop"]),
        ("- k_stop性能优化。", ["k_stop"]),
        ("### Performance improvements\n\n- `k_run`\n- `stop`", ["k_stop"]),
        ("- Copy is 3x faster.", ["Copy"]),
        ("- Copy is faster.", []),
        ("- Programs stop faster.", []),
    ],
)
def test_claims_are_held_against_the_results(repo, entries, symbols):
    release(repo, entries, {"k_run/8": 90, "k_run/64": 100, "k_stop/8": 100})
    found = findings(repo, "unsupported-claim")
    assert [finding["symbol"] for finding in found] == symbols
    assert all((f["file"], f["line"]) == ("CHANGELOG.md", 5 + entries.count("\n")) for f in found)


def test_the_finding_cites_a_case_of_the_claimed_data_type(repo):
    release(repo, "- `k_run` is 9x faster in float32.", {"k_run/float32": 40, "k_run/float16": 10})
    [finding] = findings(repo, "unsupported-claim")
    assert "at best k_run/float32 is 2.5x as fast" in finding["message"]


def test_a_claim_in_a_fragment_is_reported_there(repo):
    settings = '[[notes]]\npath = "CHANGELOG.md"\nfragments = "changes"\n'
    results = table({"k_run": 100})
    files = {"include/k.h": HEADER, "CHANGELOG.md": "## 1.0.0\n\n- First.\n", "apidoc.toml": settings}
    repo.commit(files | {"benchmarks/v1.0.0/run.csv": results}, tag="v1.0.0")
    fragments = {f"changes/{number}.changed.md": f"`k_run` is {number}x faster.\n" for number in (2, 3)}
    repo.commit(fragments | {"benchmarks/v1.1.0/run.csv": results})
    found = repo.json("check", "--release", "v1.1.0")["findings"]
    assert [each["file"] for each in found if each["rule"] == "unsupported-claim"] == list(fragments)


def test_results_from_different_hardware_prove_nothing(repo):
    release(repo, "- `k_run` is 2x faster.", {"k_run/8": 130})
    assert findings(repo, "slower") and findings(repo, "unsupported-claim")
    for tag, machine in (("v1.0.0", "G1"), ("v1.1.0", "G2")):
        repo.write({f"benchmarks/{tag}/run.json": json.dumps({"schema": 1, "hardware": machine})})
    assert findings(repo, "slower") == findings(repo, "unsupported-claim") == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_rendered_results_pass_the_check(repo, language):
    release(repo, "- Fixes.", {"k_run/8": 40, "k_run/64": 100, "k_stop/8": 100, "k_gone/8": 100})
    repo.write({"CHANGELOG.md": repo.run("notes", "v1.1.0", "--language", language).stdout})
    assert "k_run/8" in repo.read("CHANGELOG.md")
    assert repo.json("check", "v1.1.0")["findings"] == []


def test_speed_that_was_paid_for_with_accuracy(repo):
    def results(time, **errors):
        rows = (f"{name},{time + i / 10},{error}\n" for name, error in errors.items() for i in range(11))
        return "name,time_us,max_ulp\n" + "".join(rows)

    files = {"include/k.h": HEADER, "apidoc.toml": '[bench]\naccuracy = ["*_ulp"]\n'}
    repo.commit(files | {"benchmarks/v1.0.0/run.csv": results(200, k_run=1, k_stop=2)}, tag="v1.0.0")
    later = {"CHANGELOG.md": "## 1.1.0\n\n- Faster.\n"}
    repo.commit(later | {"benchmarks/v1.1.0/run.csv": results(100, k_run=40, k_stop=3)}, tag="v1.1.0")
    (finding,) = findings(repo, "less-accurate")
    assert finding["symbol"] == "k_run"
    assert "less time, but its max_ulp went from 1 to 40" in finding["message"]
