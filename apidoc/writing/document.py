"""A release's notes."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from apidoc import limits
from apidoc.bench.report import notes as bench_report
from apidoc.bench.results import release_results
from apidoc.coverage.measure import release_coverage
from apidoc.coverage.report.notes import coverage_sentences
from apidoc.errors import ApidocError
from apidoc.notes.headings import styles_below
from apidoc.notes.sections import release_notes
from apidoc.release.commits import release_commits
from apidoc.render.phrases import phrase
from apidoc.render.templating import Markup, TemplateSource
from apidoc.sources import globs
from apidoc.workspace.comparison import compare_revisions
from apidoc.workspace.ranges import Range
from apidoc.workspace.workspace import Revision, Workspace
from apidoc.writing.markup import render_notes
from apidoc.writing.view import NotesView, build_view, operator_of, without_written

if TYPE_CHECKING:
    from apidoc.bench.model import ReleaseResults

LinkMaker = Callable[["ReleaseResults"], bench_report.Links]
"""Writes the chart and the full table somewhere, and says where."""


def notes_text(
    workspace: Workspace,
    span: Range,
    markup: Markup | None = None,
    language: str | None = None,
    *,
    generated: bool = False,
    commits: bool = False,
    output: Path | None = None,
) -> str:
    """The hand-written section, where one has this markup and language, and then what apidoc adds."""
    files = release_notes(workspace, span)
    in_language = [notes for notes in files if language in (None, notes.file.language)]
    markups = [notes.file.markup for notes in in_language or files]
    markup = markup or ("rst" if markups[:1] == ["rst"] else "markdown")
    written = next((notes for notes in in_language if notes.file.markup == markup), None)
    language = language or next((notes.file.language for notes in ([written] if written else files)), "en")

    def beside_output(results: "ReleaseResults") -> bench_report.Links:
        from apidoc.bench.report.files import write_beside

        return write_beside(results, language, output) if output else bench_report.Links()

    view = notes_view(workspace, span, language, beside_output, commits)
    if generated or written is None or written.own is None:
        return render_notes(view, markup, language, own_templates(workspace))
    heading = written.own.heading
    styles = [heading, *styles_below(written.file, heading)] if heading.level else []
    view = without_written(view, written.text, language)
    return render_notes(view, markup, language, own_templates(workspace), written=written.text, styles=styles)


def notes_view(
    workspace: Workspace,
    span: Range,
    language: str,
    links: bench_report.Links | LinkMaker | None = None,
    commits: bool = False,
) -> NotesView:
    _, api, comparison = compare_revisions(workspace, span.old, span.new)
    shown_results = None
    if results := release_results(workspace, span, api):
        changed = {operator_of(change) for change in comparison.changes if change.kind == "function"}
        made = links(results) if callable(links) else links
        shown_results = bench_report.notes_view(results, language, changed=changed, links=made)
    coverage = release_coverage(workspace, span)
    title = f"{workspace.name} {span.release}" if span.release else phrase(language, "unreleased")
    return build_view(
        phrase(language, "title_date", title=title, date=span.date) if span.date else title,
        comparison,
        language,
        shown_results,
        coverage_sentences(coverage, language, comparison.changes) if coverage and span.old else (),
        release_commits(workspace, span) if commits or workspace.settings.releases.commits else (),
    )


def own_templates(workspace: Workspace, at: Revision | None = None) -> TemplateSource | None:
    """Those of the work tree. Another revision may lack the folder."""
    folder, tree = workspace.settings.templates, (at or workspace.current).tree
    if folder is None:
        return None
    paths = [path for path in tree.glob([folder]) if path.endswith(".j2")]
    if not paths and at is None:
        raise ApidocError(
            f"`templates`: {folder} is not a folder of the repository that holds *.j2 files. Correct it."
        )
    texts, size = {}, 0
    for path in paths:
        content = tree.read(path, limits.SETTINGS_BYTES)
        limits.require_size(folder, size := size + len(content), limits.NOTES_BYTES)
        try:
            texts[path.removeprefix(f"{globs.normalise(folder)}/")] = content.decode("utf-8-sig")
        except UnicodeError as error:
            raise ApidocError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    return texts
