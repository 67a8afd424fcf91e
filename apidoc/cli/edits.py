"""This module tells the user about edits to their notes."""

from collections.abc import Sequence
from pathlib import Path

from apidoc.cli import console
from apidoc.model.findings import Edit
from apidoc.render.escaping import printable
from apidoc.writing.edit_reports import edit_diff, edit_summary


def report_edits(edits: Sequence[Edit], dry_run: bool, output: Path | None) -> None:
    if dry_run:
        console.emit(printable("".join(map(edit_diff, edits))), output)
    for edit in edits:
        console.notify(edit_summary(edit, dry_run))
    if not edits:
        console.notify("The notes lack nothing that apidoc can add.")
