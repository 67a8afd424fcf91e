from pathlib import Path

import click

from apidoc.cache import default_folder
from apidoc.cli import console
from apidoc.cli.options import with_project
from apidoc.project import Project

_DEFAULT_FOLDER = "apidoc-site"


@click.command()
@click.option(
    "--output",
    type=Path,
    metavar="DIR",
    help=f"A new or empty folder, or an earlier site. Default: {_DEFAULT_FOLDER}/ in the repository.",
)
@click.option("--strict", is_flag=True, help="Exit 1 on any finding or warning.")
@with_project
def site(project: Project, output: Path | None, strict: bool) -> None:
    """Build a documentation site: API reference, release notes, benchmarks, coverage and history.

    It needs no conf.py, and a second run rebuilds only what changed.

    \b
    Examples:
      apidoc site
      apidoc site --output public --strict
    """
    from apidoc.sphinx.site.build import build_site

    with project._open() as workspace:
        folder = output or workspace.place(_DEFAULT_FOLDER)
        built = build_site(workspace, folder, default_folder() if project._cached else None)
    problems = [*built.warnings]
    problems += (
        f"{name} could not be checked: {c.failure}" for name, c in built.checked.items() if c.failure
    )
    if counts := [f"{name} ({len(c.findings)})" for name, c in built.checked.items() if c.findings]:
        problems.append(f"The check has findings, shown on these pages: {', '.join(counts)}.")
    console.notify_all(problems)
    console.notify(f"Built {built.rebuilt} of {built.pages} pages.")
    click.echo(folder / "index.html")
    if strict and problems:
        raise SystemExit(1)
