"""This module lists and explains the rules, for `apidoc rules`."""

import textwrap
from collections.abc import Iterator, Sequence

from apidoc.checks.rule import Rule
from apidoc.render.as_json import document
from apidoc.render.terminal import Line


def rules_lines(rules: Sequence[Rule]) -> Iterator[Line]:
    width = max(len(rule.id) for rule in rules)
    for rule in rules:
        yield [(f"{rule.id:{width}}", "bold"), (f"  {rule.level or 'either':8} ", "dim"), (rule.summary, "")]


def rule_lines(rule: Rule) -> Iterator[Line]:
    yield [(rule.id, "bold"), (f" (default: {rule.level or 'error or warning'})", "dim")]
    for paragraph in (rule.summary, *rule.explanation.split("\n\n")):
        yield []
        yield from ([(row, "")] for row in textwrap.wrap(paragraph, 100))


def rules_json(rules: Sequence[Rule]) -> str:
    rows = [{"id": r.id, "level": r.level, "summary": r.summary, "explanation": r.explanation} for r in rules]
    return document((), rules=rows)
