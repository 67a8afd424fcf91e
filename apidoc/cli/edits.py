"""This module tells the user about edits to their notes."""

from collections.abc import Sequence
from pathlib import Path

from apidoc.cli import console
from apidoc.model.findings import Edit
from apidoc.render.escaping import printable
from apidoc.writing.edit_reports import edit_diff, edit_summary, link_hints


def report_edits(edits: Sequence[Edit], dry_run: bool, output: Path | None) -> None:
    if dry_run:
        console.emit(printable("".join(map(edit_diff, edits))), output)
    for edit in edits:
        for message in (edit_summary(edit, dry_run), *link_hints(edit)):
            console.notify(message)
    if not edits:
        console.notify("The notes lack nothing that apidoc can add.")
