"""Writes findings for CI systems, each within its platform's limits."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Protocol
from urllib.parse import quote

from msgspec.structs import replace

from apidoc import __version__
from apidoc.model.findings import CheckResult, Finding, names_a_file
from apidoc.render.escaping import one_line
from apidoc.render.findings import grouped, groups_of, tally

SUMMARY_CHARACTERS = 1024 * 1024 // 4
"""A step summary holds 1 MiB, and a character takes up to four bytes."""
_ANNOTATIONS_PER_LEVEL = 10
_ANNOTATION_CHARACTERS = 4096
_SARIF_RESULTS = 25_000
_SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
# GitHub reads no other. Its own hash of the line would make one alert of all that share a heading.
_GITHUB_FINGERPRINT = "primaryLocationLineHash"
# In SARIF text, brackets make links and braces placeholders.
_SARIF_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


class Explained(Protocol):
    """What SARIF tells a reader about a rule."""

    @property
    def summary(self) -> str: ...
    @property
    def explanation(self) -> str: ...


def github_annotations(result: CheckResult) -> str:
    lines: list[str] = []
    for severity in ("error", "warning"):
        findings = [
            finding for finding in map(_placed, grouped(result.findings)) if finding.severity == severity
        ]
        if len(findings) > _ANNOTATIONS_PER_LEVEL:
            findings, rest = findings[: _ANNOTATIONS_PER_LEVEL - 1], findings[_ANNOTATIONS_PER_LEVEL - 1 :]
            message = f"{len(rest)} more, all in the step summary: " + " ".join(f.message for f in rest)
            findings.append(Finding(rule="apidoc", severity=rest[0].severity, message=message))
        lines += map(_annotation, findings)
    return "\n".join([*lines, one_line(tally(result)), ""])


def append_step_summary(markdown: str) -> None:
    """Add to the summary of the GitHub Actions step, if this is one."""
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as stream:
            stream.write(markdown[:SUMMARY_CHARACTERS])


def _annotation(finding: Finding) -> str:
    properties = {"file": finding.file, "line": finding.line, "title": finding.rule}
    listed = ",".join(
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value
    )
    message = finding.message
    while len(_escaped(message)) > _ANNOTATION_CHARACTERS:
        message = (
            message[: min(len(message) - 200, _ANNOTATION_CHARACTERS - 100)] + " ... (see the step summary)"
        )
    return f"::{finding.severity} {listed}::{_escaped(message)}"


def _escaped(text: str) -> str:
    return one_line(text).replace("%", "%25")


def sarif(result: CheckResult, rules: Mapping[str, Explained]) -> str:
    used = sorted({finding.rule for finding in result.findings})
    driver = {
        "name": "apidoc",
        "version": __version__,
        "rules": [
            {
                "id": rule_id,
                "shortDescription": {"text": rules[rule_id].summary},
                "fullDescription": {"text": rules[rule_id].explanation[:1024]},
                "help": {"text": f"{rules[rule_id].summary}\n\n{rules[rule_id].explanation}"},
            }
            for rule_id in used
        ],
    }
    results = [
        {
            "ruleId": finding.rule,
            "ruleIndex": used.index(finding.rule),
            "level": finding.severity,
            "message": {"text": one_line(finding.message).translate(_SARIF_ESCAPES)},
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {"uri": quote(_path(finding), errors="surrogateescape")},
                        "region": {"startLine": finding.line or 1},
                    }
                }
            ],
            "partialFingerprints": {"apidoc/v1": fingerprint, _GITHUB_FINGERPRINT: f"{fingerprint[:16]}:1"},
        }
        for finding, fingerprint in _fingerprinted(result.findings)
    ]
    run = {"tool": {"driver": driver}, "results": results[:_SARIF_RESULTS]}
    return _json({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]})


def gitlab_report(result: CheckResult) -> str:
    issues = [
        {
            "description": one_line(finding.message),
            "check_name": finding.rule,
            "fingerprint": fingerprint,
            "severity": "major" if finding.severity == "error" else "minor",
            "location": {"path": _path(finding), "lines": {"begin": finding.line or 1}},
        }
        for finding, fingerprint in _fingerprinted(result.findings)
    ]
    return _json(issues)


def _fingerprinted(findings: Sequence[Finding]) -> Iterator[tuple[Finding, str]]:
    """Yield each cause with a fingerprint that survives moved lines, and that no other has."""
    seen: Counter[str] = Counter()
    for group, finding in zip(groups_of(findings), grouped(findings), strict=True):
        identity = repr(
            (finding.rule, finding.file, finding.change, [member.symbol for member in group.findings])
        )
        seen[identity] += 1
        yield _placed(finding), hashlib.sha256(f"{identity}{seen[identity]}".encode()).hexdigest()[:32]


def _placed(finding: Finding) -> Finding:
    """Move a place that is in no file into the message, as CI services look for the file."""
    if finding.file is None or names_a_file(finding.file):
        return finding
    message = f"{finding.file[1:-1]}, line {finding.line or 1}: {finding.message}"
    return replace(finding, file=None, line=None, message=message)


def _path(finding: Finding) -> str:
    return finding.file or "apidoc.toml"


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False).replace("##[", "#\\u0023[") + "\n"
