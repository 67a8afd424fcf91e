"""The formats for CI systems: within each platform's limits, and escaped."""

import json

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from apidoc.checks import report
from apidoc.checks.engine import RULES
from apidoc.model.changes import Change
from apidoc.model.findings import CheckedRelease, CheckResult, Finding
from apidoc.render import ci
from tests.notes.samples import function

HOSTILE = "100%\r\n::add-mask::x ##[error] <img src=x> [a](b) {0} @someone \x1b[2J"


def result_with(findings, changes=()):
    return CheckResult(tuple(findings), (CheckedRelease("v1", "v2", len(changes)),), changes=tuple(changes))


def missing(name, **fields):
    finding = Finding(
        rule="missing-from-notes",
        severity="error",
        symbol=name,
        change="added",
        file="CHANGELOG.md",
        line=3,
        message=f"{name} is missing.",
        suggestion=f"- Added `{name}`",
    )
    return replace(finding, **fields)


@pytest.fixture(scope="module")
def flood():
    names = [f"k_函数_{number:040}" for number in range(3000)]
    findings = [missing(name, cause="Missing.") for name in names]
    findings += [
        missing(name, severity=severity) for name in names[:500] for severity in ("error", "warning")
    ]
    return result_with(findings, [Change(n, "function", "added", False, None, function(n)) for n in names])


def test_annotations_are_escaped():
    annotation, _ = ci.github_annotations(
        result_with([missing("k", file="a,b:c.md", message=HOSTILE)])
    ).splitlines()
    assert annotation.startswith("::error file=a%2Cb%3Ac.md,line=3,title=missing-from-notes::100%25 ")
    assert "##[" not in annotation and "\x1b" not in annotation


def test_annotations_keep_to_their_limits(flood):
    lines = ci.github_annotations(flood).splitlines()
    assert [sum(line.startswith(f"::{level} ") for line in lines) for level in ("error", "warning")] == [
        10,
        10,
    ]
    assert max(len(line.split("::")[-1]) for line in lines) <= 4096
    assert "492 more, all in the step summary" in lines[9]


@pytest.mark.parametrize("limit", [report.COMMENT_CHARACTERS, ci.SUMMARY_CHARACTERS])
def test_a_long_comment_is_shortened_and_says_so(flood, limit):
    text = report.markdown_comment(flood, limit=limit)
    assert limit / 4 < len(text) <= limit and len(text.encode()) <= 2**20
    assert "### API change" in text and "which adds all 3000" in text and text.endswith("`\n")


def test_a_comment_holds_only_text():
    change = Change("k", "function", "added", False, None, function("k", brief=HOSTILE))
    text = report.markdown_comment(result_with([missing("k", message=HOSTILE, file="<b>`.md")], [change]))
    page = MarkdownIt().render(text)
    assert not any(markup in page for markup in ("<img", "<a ", "<b>", "##[", " @someone", "\x1b"))
    assert "<pre><code>- Added `k`\n" in page


def test_sarif_has_what_code_scanning_requires():
    findings = [missing("k", file="a b.md", message=HOSTILE), Finding(rule="settings-weakened", message="x")]
    text = ci.sarif(result_with(findings), RULES)
    (run,) = json.loads(text)["runs"]
    assert "##[" not in text
    for result in run["results"]:
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        assert rule["id"] == result["ruleId"] and result["partialFingerprints"]["primaryLocationLineHash"]
        assert all(rule[part]["text"] for part in ("shortDescription", "fullDescription", "help"))
    assert [result["locations"][0]["physicalLocation"] for result in run["results"]] == [
        {"artifactLocation": {"uri": "a%20b.md"}, "region": {"startLine": 3}},
        {"artifactLocation": {"uri": "apidoc.toml"}, "region": {"startLine": 1}},
    ]
    assert r"\[a\](b) {{0}}" in run["results"][0]["message"]["text"]


def test_findings_on_one_line_are_different_alerts_that_survive_a_move():
    def hashes(line):
        findings = [missing("k_a", line=line), missing("k_b", line=line)]
        (run,) = json.loads(ci.sarif(result_with(findings), RULES))["runs"]
        return {result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]}

    assert hashes(3) == hashes(30) and len(hashes(3)) == 2


def test_gitlab_fingerprints_are_distinct_and_survive_moved_lines():
    first, second = (
        json.loads(ci.gitlab_report(result_with([missing("k", line=line), missing("k", line=line + 1)])))
        for line in (3, 30)
    )
    assert len({issue["fingerprint"] for issue in (*first, *second)}) == 2
    assert first[0] | {"fingerprint": ""} == {
        "description": "k is missing. "
        "Run `apidoc check --fix` to add the entries, or `apidoc review` to decide on each.",
        "check_name": "missing-from-notes",
        "fingerprint": "",
        "severity": "major",
        "location": {"path": "CHANGELOG.md", "lines": {"begin": 3}},
    }
