"""A release's notes."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from apidoc import limits
from apidoc.errors import ApidocError
from apidoc.notes.commits import CommitNote, commit_notes
from apidoc.notes.headings import styles_below
from apidoc.report import bench as bench_report
from apidoc.report.coverage import coverage_sentences
from apidoc.report.notes import render_notes
from apidoc.report.notes_view import NotesView, build_view, operator_of
from apidoc.report.phrases import phrase
from apidoc.report.templating import Markup, TemplateSource
from apidoc.sources import globs
from apidoc.workflows.apis import compare_revisions
from apidoc.workflows.bench import release_results
from apidoc.workflows.coverage import release_coverage
from apidoc.workflows.ranges import Range
from apidoc.workflows.sections import release_notes
from apidoc.workflows.workspace import Workspace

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
    if markup is None:
        markup = (
            "rst" if (in_language or files) and (in_language or files)[0].file.markup == "rst" else "markdown"
        )
    written = next((notes for notes in in_language if notes.file.markup == markup), None)
    language = language or (written.file.language if written else "en")

    def beside_output(results: "ReleaseResults") -> bench_report.Links:
        from apidoc.workflows.bench_files import write_beside

        return write_beside(results, language, output) if output else bench_report.Links()

    view = notes_view(workspace, span, language, beside_output, commits)
    if generated or written is None or written.own is None:
        return render_notes(view, markup, language, own_templates(workspace))
    heading = written.own.heading
    styles = [heading, *styles_below(written.file, heading)] if heading.level else []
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
        coverage_sentences(coverage, language) if coverage and span.old else (),
        _commits(workspace, span) if commits or workspace.settings.releases.commits else (),
    )


def own_templates(workspace: Workspace) -> TemplateSource | None:
    folder, tree = workspace.settings.templates, workspace.current.tree
    if folder is None:
        return None
    if not tree.glob([folder]):
        raise ApidocError(
            f"`templates`: {folder} is not a folder of the repository that holds files. Correct it."
        )

    def source(name: str) -> str | None:
        path = globs.normalise(f"{folder}/{name}")
        if not name.endswith(".j2") or not tree.exists(path):
            return None
        return tree.read(path, limits.SETTINGS_BYTES).decode("utf-8-sig", errors="replace")

    return source


def _commits(workspace: Workspace, span: Range) -> list[CommitNote]:
    repository, new = workspace.repository, span.new.commit
    old = span.old.commit if span.old else None
    if new is None or (span.old and old is None):
        raise ApidocError(
            "A folder has no commits. Leave out --commits, and `releases.commits` in the settings."
        )
    if repository.shallow and not (old and repository.merge_base(old, new)):
        raise ApidocError(f"This clone lacks the commits of the release. Run: {repository.fetch_command}")
    backported = repository.commits_between(new, old) if old else []
    return commit_notes(repository.commits_between(old, new), backported, repository.remote_url())
