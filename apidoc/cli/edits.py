"""Reports the edits to the notes, and those that must be made by hand."""

from collections.abc import Sequence
from pathlib import Path

from apidoc.cli import console
from apidoc.model.findings import Edit, Finding
from apidoc.render.escaping import printable


def lines_to_paste(findings: Sequence[Finding]) -> str:
    """Return what `--fix` would write in the notes that it does not edit."""
    lines: dict[str | None, dict[str, None]] = {}
    for finding in findings:
        if finding.is_read_only and finding.suggestion:
            if finding.rule == "missing-from-notes":
                lines.setdefault(finding.file, {})[finding.suggestion] = None
            elif finding.rule == "unknown-in-notes":
                line = f"In line {finding.line}, write {finding.suggestion} for {finding.symbol}."
                lines.setdefault(finding.file, {})[line] = None
    parts = (
        [f"apidoc does not edit {path}. Put this in by hand:", "", *own, ""] for path, own in lines.items()
    )
    return printable("".join(f"{line}\n" for part in parts for line in part))


def report_edits(edits: Sequence[Edit], dry_run: bool, output: Path | None) -> None:
    from apidoc.writing.edit_reports import edit_diff, edit_summary

    if dry_run:
        console.emit(printable("".join(map(edit_diff, edits))), output)
    for edit in edits:
        console.notify(edit_summary(edit, dry_run))
    if not edits:
        console.notify("The notes lack nothing that apidoc can add.")
