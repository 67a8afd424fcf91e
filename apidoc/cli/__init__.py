"""The `apidoc` command. Its modules only handle arguments and output."""

import atexit
import gc
import importlib
import io
import os
import sys
from pathlib import Path

import click

from apidoc import __version__
from apidoc.children import allow_forking
from apidoc.errors import ApidocError

_COMMANDS = (
    "init",
    "show",
    "diff",
    "history",
    "notes",
    "upgrade",
    "check",
    "review",
    "release",
    "bench",
    "coverage",
    "site",
    "rules",
)
_CANNOT_RUN, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


class _LazyCommands(click.Group):
    """A group that imports only the command that runs, which keeps start-up short."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"apidoc.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> None:
        # Click would exit 1 on these, which here means findings.
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(_PIPE_CLOSED)
        except (ApidocError, OSError) as error:
            from apidoc.cli.console import notify

            notify(f"apidoc: {error}")
            ctx.exit(_CANNOT_RUN)


@click.group(cls=_LazyCommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("-C", "folder", type=Path, default=".", metavar="DIR", help="Run as if started in DIR.")
@click.option("--config", type=Path, metavar="FILE", help="Settings to use in place of apidoc.toml.")
@click.version_option(__version__, message="apidoc %(version)s")
def apidoc(folder: Path, config: Path | None) -> None:
    """Compare a C library's API between releases, and write and check its release notes.

    \b
    Examples:
      apidoc diff                       what changed since the last release
      apidoc notes v1.2.0               that release's notes
      apidoc check --base origin/main   what a pull request left out of the notes
      apidoc release                    prepare the next release

    Exit status: 0 done, 1 findings at error level, 2 could not do the job.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Frequent collections, and the one at exit, would be a fifth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    allow_forking()
    apidoc(prog_name="apidoc")
