"""Where output goes: results to standard output or a file, all else to standard error."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from apidoc.files import write_atomically
from apidoc.report.escaping import printable

if TYPE_CHECKING:
    from rich.console import RenderableType

_UNWRAPPED_WIDTH = 200


def notify(message: str) -> None:
    click.echo(printable(message), err=True)


def emit(text: str, output: Path | None) -> None:
    if output:
        write_atomically(output, text.encode())
    else:
        click.echo(text, nl=False)


def emit_rich(parts: Iterable["RenderableType"], output: Path | None) -> None:
    """Print Rich text and tables. Strings are taken as they are, never as Rich markup."""
    from rich.console import Console

    buffer = io.StringIO()
    to_terminal = output is None and sys.stdout.isatty()
    console = Console(
        file=buffer if output else None,
        width=None if to_terminal else _UNWRAPPED_WIDTH,
        markup=False,
        emoji=False,
        highlight=False,
    )
    for part in parts:
        console.print(part, soft_wrap=isinstance(part, str) or hasattr(part, "plain"))
    if output:
        emit(buffer.getvalue(), output)


def emit_lines(lines: Iterable[Sequence[tuple[str, str]]], output: Path | None) -> None:
    """Print pieces of styled text. Off a terminal that needs no Rich, which is slow to load."""
    if output is None and sys.stdout.isatty():
        from rich.text import Text

        emit_rich(
            (Text.assemble(*((printable(text), style) for text, style in line)) for line in lines), None
        )
    else:
        emit("".join(printable("".join(text for text, _ in line)) + "\n" for line in lines), output)


def notify_all(messages: Iterable[str]) -> None:
    for message in messages:
        notify(message)


@contextmanager
def progress(label: str, steps: int) -> Iterator[Callable[[], None]]:
    """A progress bar on a terminal's standard error."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(escape(printable(label)), total=steps)
        yield lambda: bar.advance(task)
