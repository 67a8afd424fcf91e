"""The command `apidoc check`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from apidoc.checks import report
from apidoc.cli import console, options
from apidoc.cli.edits import lines_to_paste, report_edits
from apidoc.cli.remarks import Remarks
from apidoc.commands.hook import hook_scope
from apidoc.model.findings import CheckResult, Edit
from apidoc.project import Project

_WITH_A_COMMENT = ("github", "markdown")


@click.command()
@options.revisions_argument
@options.release_option
@click.option("--base", metavar="REF", help="Report only what is new since the merge base with REF.")
@click.option(
    "--results",
    nargs=2,
    metavar="OLD NEW",
    help="Show these benchmark results, of the base and of the branch, in the comment.",
)
@click.option("--staged", is_flag=True, help="Check the staged files, as a commit hook must.")
@click.option("--all", "every_release", is_flag=True, help="Check every release against its section.")
@click.option("--notes-at", metavar="REF", help="Read the notes at this revision.")
@click.option("--fix", is_flag=True, help="Add the missing entries to the notes files.")
@click.option(
    "--accept", metavar="REASON", help="Waive all present findings in the settings, for this reason."
)
@options.dry_run_option
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@options.format_option("terminal", "json", "github", "markdown", "sarif", "gitlab")
@options.output_option
@options.with_project
def check(
    project: Project,
    revisions: tuple[str, ...],
    release: str | None,
    base: str | None,
    results: tuple[str, str] | None,
    staged: bool,
    every_release: bool,
    notes_at: str | None,
    fix: bool,
    accept: str | None,
    dry_run: bool,
    strict: bool,
    style: str,
    output: Path | None,
) -> None:
    """Check the release notes, and the rest of a release, against the headers.

    \b
    Examples:
      apidoc check
      apidoc check --fix
      apidoc check --base origin/main --format github
      apidoc check --base origin/main --results base.json branch.json --format markdown
      apidoc check --staged
      apidoc check --all
      apidoc check --all --accept "These releases predate the check."
    """
    old, new = options.old_and_new(revisions)
    if every_release and (revisions or base or fix or release or staged):
        raise click.UsageError("--all goes with no revision, --base, --staged, --release or --fix.")
    if staged and revisions:
        raise click.UsageError("--staged goes with no revision.")
    if (dry_run and not fix) or (fix and notes_at):
        raise click.UsageError("--dry-run goes with --fix, and --fix does not go with --notes-at.")
    if accept is not None and (fix or staged):
        raise click.UsageError("--accept goes with neither --fix nor --staged. Run them first.")
    if results and not (base and style in _WITH_A_COMMENT):
        raise click.UsageError("--results goes with --base, and with --format markdown or github.")
    if accept is not None:
        edits = project.accept(
            accept, old, new, release=release, base=base, notes_at=notes_at, every_release=every_release
        )
        console.notify(f"Waived the findings in {edits[0].path}." if edits else "There is nothing to waive.")
    with project.opened() as library:
        if staged:
            new, base = hook_scope(library.workspace, base)
        fixed = None
        # A first commit has no findings, and no base that a fix could start from.
        if fix and (not staged or project.check(old, new, release=release, base=base).findings):
            fixed = project.fix(old, new, release=release, base=base, dry_run=dry_run)
            _report_the_fix(fixed, staged, dry_run, output)
        if every_release:
            result = project.check_all(notes_at=notes_at)
        else:
            result = project.check(old, new, release=release, base=base, notes_at=notes_at)
        if fixed is not None:
            _report_the_rest(result, fixed, dry_run, style, output)
        if not dry_run:
            templates = project.templates(new, base=base) if style in _WITH_A_COMMENT else None
            touched = None
            if base and results:
                from apidoc.commands.request import Request
                from apidoc.commands.touched import touched_results

                touched = touched_results(library.workspace, Request(base, new=new), result.changes, results)
            _report(result, style, output, partial(report.markdown_comment, own=templates, touched=touched))
    if not result.passes(strict):
        has_failing = any(strict or finding.severity == "error" for finding in result.findings)
        raise SystemExit(1 if has_failing else 2)


def _report_the_fix(fixed: list[Edit], staged: bool, dry_run: bool, output: Path | None) -> None:
    if fixed:
        report_edits(fixed, dry_run, output)
    if staged and not dry_run:
        console.notify("Edits are not staged, so the findings below stand until you `git add` the notes.")


def _report_the_rest(
    result: CheckResult, fixed: list[Edit], dry_run: bool, style: str, output: Path | None
) -> None:
    """After a fix, show the lines that must be pasted by hand, or say that there was nothing to do."""
    by_hand = lines_to_paste(result.findings)
    if by_hand and style == "terminal" and not output:
        console.emit(by_hand, None)
    elif by_hand:
        console.notify_all(by_hand.splitlines())
    elif not fixed:
        report_edits(fixed, dry_run, output)


def _report(result: CheckResult, style: str, output: Path | None, comment: Callable[..., str]) -> None:
    if style == "json":
        console.emit(report.check_json(Remarks.of_run().in_json(result)), output)
        return
    Remarks.of_run().report(result.diagnostics)
    if style == "terminal":
        console.emit_lines(report.check_lines(result), output)
        return
    from apidoc.checks.engine import RULES
    from apidoc.render import ci

    writers: dict[str, Callable[[CheckResult], str]] = {
        "github": ci.github_annotations,
        "markdown": comment,
        "sarif": lambda result: ci.sarif(result, RULES),
        "gitlab": ci.gitlab_report,
    }
    console.emit(writers[style](result), output)
    if style == "github":
        ci.append_step_summary(comment(result, limit=ci.SUMMARY_CHARACTERS))
