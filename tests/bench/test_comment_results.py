"""Benchmark results in a pull request's comment."""

import re

import pytest
from markdown_it import MarkdownIt

from apidoc import Project
from apidoc.bench.model import BenchComparison, Case, Owner, ReleaseResults
from apidoc.bench.report.comment import TouchedResults
from apidoc.checks.report import markdown_comment
from apidoc.model.findings import CheckedRelease, CheckResult

NAMES = ("k_api", "k_body", "k_file", "k_idle", "k_shared")
HEADER = "".join(f"int {name}(int n);\n" for name in NAMES)
SOURCE = "int k_body(int n) {\n  return n;\n}\nint k_idle(int n) {\n  return 0;\n}\n"
CHECK = ("check", "--base", "main", "--results", "old.csv", "new.csv")


def table(**times):
    rows = (f"{n}/8,{times.get(n, 100) * (1 + i / 1000):.4f}\n" for n in NAMES for i in range(-5, 6))
    return "name,time_us\n" + "".join(rows)


@pytest.fixture
def branch(repo):
    notes = "## Unreleased\n\n## 1.0.0\n\n- First.\n"
    repo.commit({"include/k.h": HEADER, "src/all.c": SOURCE, "CHANGELOG.md": notes}, tag="v1.0.0")
    repo.git("switch", "-qc", "feature")
    source = SOURCE.replace("return n", "return k_idle(n)") + "static int helper(void) {\n  return 1;\n}\n"
    header = HEADER.replace("k_api(int n)", "k_api(int n, int m)")
    repo.commit({"include/k.h": header, "src/all.c": source, "kernels/file/tile.cu": "// tiles\n"})
    repo.write({"old.csv": table(), "new.csv": table(k_body=50, k_shared=150)})
    return repo


def test_the_comment_has_the_touched_operators_and_other_clear_changes(branch):
    text = branch.run(*CHECK, "--format", "markdown", exit=1).stdout
    titles = ["`k_body`", "`k_api`", "`k_file`", "Other cases that changed"]
    assert re.findall("(?m)^#### (.*)", text) == titles
    assert text.index("### API change") < text.index("### Benchmarks") < text.index("### Lines for")
    assert "2.00× faster |" in text and "| `k_shared/8` |" in text and "k_idle" not in text
    assert MarkdownIt().enable("table").render(text).count("<table>") == 4
    assert (
        Project(branch.path)
        .comment(new="HEAD", base="main", results=("old.csv", "new.csv"))
        .endswith(text[text.index("### API change") :])
    )


def test_an_edited_comment_does_not_touch_the_function_above_it(repo):
    source = "int k_idle(int n) {\n}\n/*\n * One.\n */\n__attribute__((hot)) int k_body(int n) {\n  n++;\n}\n"
    repo.write({"all.c": source, "file_avx2.c": "int a;\n"})
    repo.commit({"include/k.h": HEADER, "CHANGELOG.md": "## 1.0.0\n"}, tag="v1.0.0")
    edited = source.replace("One", "Two").replace("  n++;", "#if FAST\n  n--;\n#endif")
    repo.write({"all.c": edited, "file_avx2.c": "int b;\n", "old.csv": table(), "new.csv": table()})
    text = repo.run(*CHECK, "--format", "markdown").stdout
    assert re.findall("(?m)^#### (.*)", text) == ["`k_body`", "`k_file`"]


def test_results_that_would_not_be_shown_are_refused(branch):
    assert "--results goes with" in branch.run(*CHECK, exit=2).stderr
    assert "absent.csv" in branch.run(*CHECK[:-1], "absent.csv", "--format", "markdown", exit=2).stderr


def test_many_results_fit_keep_the_worst_and_stay_text():
    hostile = "<b>|`x` @someone [a](b)"
    names = [f"k_{i % 300}/{hostile}{i}" for i in range(6000)]
    figures = {"old": 1.0, "new": 2.0, "ratio": 2.0, "interval": (0.9, 3.0)}
    cases = tuple(
        Case(name=name, verdict="slower" if name == names[-1] else "no-clear-change", **figures)
        for name in names
    )
    comparison = BenchComparison(old=hostile, new="new", cases=cases, threshold=0.02, new_hardware=hostile)
    owners = {name: Owner(name.partition("/")[0]) for name in names}
    touched = TouchedResults(
        ReleaseResults(comparison, owners, ""), frozenset(owner.operator for owner in owners.values())
    )
    text = markdown_comment(CheckResult((), (CheckedRelease("v1", "v2", 0),)), touched=touched)
    assert len(text) <= 65_536 and "There is no room for" in text and text.endswith("5%.\n")
    assert "2.00× slower |" in text
    page = MarkdownIt().enable("table").render(text)
    assert "<b>" not in page and "<a " not in page and "@" not in re.sub("<code>.*?</code>", "", page)
