"""Writes results to standard output or a file, and all else to standard error."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from apidoc.files import write_output
from apidoc.render.escaping import printable


def notify(message: str) -> None:
    click.echo(printable(message), err=True)


def emit(text: str, output: Path | None) -> None:
    emit_pieces([text], output)


def emit_pieces(pieces: Iterable[str], output: Path | None) -> None:
    if output:
        content = io.BytesIO()
        content.writelines(piece.encode(errors="replace") for piece in pieces)
        write_output(output, content.getvalue())
    else:
        for piece in pieces:
            click.echo(piece, nl=False)


def emit_lines(lines: Iterable[Sequence[tuple[str, str]]], output: Path | None) -> None:
    """Print lines of styled text. Rich is slow to load, so it is used only on a terminal."""
    if output is not None or not sys.stdout.isatty():
        emit("".join(printable("".join(text for text, _ in line)) + "\n" for line in lines), output)
        return
    from rich.console import Console
    from rich.text import Text

    console = Console()
    for line in lines:
        console.print(Text.assemble(*((printable(text), style) for text, style in line)), soft_wrap=True)


def notify_all(messages: Iterable[str]) -> None:
    for message in messages:
        notify(message)


@contextmanager
def progress(label: str, steps: int) -> Iterator[Callable[[], None]]:
    """Show a progress bar on a terminal's standard error."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(escape(printable(label)), total=steps)
        yield lambda: bar.advance(task)
