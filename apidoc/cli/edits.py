"""Telling the user about edits to their notes."""

from collections.abc import Sequence
from pathlib import Path

from apidoc.cli import console
from apidoc.model import Edit
from apidoc.report.edits import edit_diff
from apidoc.report.escaping import printable


def report_edits(edits: Sequence[Edit], dry_run: bool, output: Path | None) -> None:
    if dry_run:
        console.emit(printable("".join(map(edit_diff, edits))), output)
    for edit in edits:
        added = edit.after.count("\n") - edit.before.count("\n")
        console.notify(
            f"{'Would edit' if dry_run else 'Edited'} {edit.path}: {added} line{'s' * (added != 1)} more."
        )
    if not edits:
        console.notify("The notes lack nothing that apidoc can add.")
