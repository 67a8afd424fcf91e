"""This module writes the chart and the full table as files for notes to link to."""

import os
from pathlib import Path
from urllib.parse import quote

from apidoc.bench.model import ReleaseResults
from apidoc.bench.report.charts import changes_chart
from apidoc.bench.report.comparison import to_markdown
from apidoc.bench.report.notes import Links
from apidoc.files import write_atomically
from apidoc.workspace.workspace import Workspace


def write_beside(results: ReleaseResults, language: str, output: Path) -> Links:
    """Write notes-benchmarks.md and notes-benchmarks.svg for `--output notes.md`."""
    table, chart = (output.with_name(f"{output.stem}-benchmarks.{suffix}") for suffix in ("md", "svg"))
    return _write(results, language, output, table, chart)


def write_with_results(workspace: Workspace, results: ReleaseResults, language: str, notes: Path) -> Links:
    """Write them in the release's folder of results, for a notes file that holds many releases."""
    table, chart = (workspace.place(f"{results.folder}/results-{language}.{end}") for end in ("md", "svg"))
    return _write(results, language, notes, table, chart)


def _write(results: ReleaseResults, language: str, notes: Path, table: Path, chart: Path) -> Links:
    def write(path: Path, text: str) -> str:
        write_atomically(path, text.encode())
        relative = os.path.relpath(path.parent.resolve() / path.name, notes.parent.resolve())
        return quote(Path(relative).as_posix())

    comparison = results.comparison
    has_changes = any(case.ratio for case in comparison.cases)
    return Links(
        table=write(table, to_markdown(comparison, language)),
        chart=write(chart, changes_chart(comparison, language)) if has_changes else None,
    )
