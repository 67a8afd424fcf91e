"""This is the command `apidoc rules`."""

from pathlib import Path

import click

from apidoc.checks.engine import RULES, find_rule
from apidoc.checks.listing import rule_lines, rules_json, rules_lines
from apidoc.cli import console
from apidoc.cli.options import format_option, output_option


@click.command()
@click.argument(
    "rule_id",
    metavar="[ID]",
    required=False,
    shell_complete=lambda _c, _p, typed: [r for r in RULES if r.startswith(typed)],
)
@format_option("terminal", "json")
@output_option
def rules(rule_id: str | None, style: str, output: Path | None) -> None:
    """List the rules of `check`, or explain one.

    \b
    Examples:
      apidoc rules
      apidoc rules missing-from-notes
    """
    chosen = [find_rule(rule_id)] if rule_id else list(RULES.values())
    if style == "json":
        console.emit(rules_json(chosen), output)
    else:
        console.emit_lines(rule_lines(chosen[0]) if rule_id else rules_lines(chosen), output)
