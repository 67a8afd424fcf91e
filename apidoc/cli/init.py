import click

from apidoc.cli import console
from apidoc.cli.options import with_project
from apidoc.commands.init import initialise
from apidoc.project import Project


@click.command()
@with_project
def init(project: Project) -> None:
    """Find the headers, tags, notes and tests, and write apidoc.toml.

    An existing file is never overwritten.

    \b
    Examples:
      apidoc init
      apidoc init --header 'src/api/*.h'
    """
    with project._open() as workspace:
        place = initialise(workspace)
    console.notify(f"Wrote {place}. Read it through, then try `apidoc diff` and `apidoc check`.")
