"""This module gathers and renders a release's notes."""

from pathlib import Path

from apidoc import limits
from apidoc.bench.report import notes as bench_report
from apidoc.bench.report.notes import Links
from apidoc.coverage.report.notes import coverage_sentences
from apidoc.errors import ApidocError
from apidoc.notes.headings import styles_below
from apidoc.release.release import Release
from apidoc.render.phrases import phrase
from apidoc.render.templating import Markup, TemplateSource
from apidoc.sources import globs
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace
from apidoc.writing.markup import render_notes
from apidoc.writing.view import NotesView, build_view, operator_of, without_written


def notes_text(
    release: Release,
    markup: Markup | None = None,
    language: str | None = None,
    *,
    generated: bool = False,
    commits: bool = False,
    output: Path | None = None,
) -> str:
    """The hand-written section, where one has this markup and language, and then what apidoc adds."""
    workspace, files = release.workspace, release.notes
    in_language = [notes for notes in files if language in (None, notes.file.language)]
    markups = [notes.file.markup for notes in in_language or files]
    markup = markup or ("rst" if markups[:1] == ["rst"] else "markdown")
    written = next((notes for notes in in_language if notes.file.markup == markup), None)
    language = language or next((notes.file.language for notes in ([written] if written else files)), "en")
    links = Links()
    if output and release.results:
        from apidoc.bench.report.files import write_beside

        links = write_beside(release.results, language, output)
    view = notes_view(release, language, links, commits)
    if generated or written is None or written.own is None:
        return render_notes(view, markup, language, own_templates(workspace))
    heading = written.own.heading
    styles = [heading, *styles_below(written.file, heading)] if heading.level else []
    view = without_written(view, written.text, language)
    return render_notes(view, markup, language, own_templates(workspace), written=written.text, styles=styles)


def notes_view(release: Release, language: str, links: Links, commits: bool = False) -> NotesView:
    span, changes = release.span, release.changes
    changed = {operator_of(change) for change in changes if change.kind == "function"}
    results = None
    if release.results:
        results = bench_report.notes_view(release.results, language, changed=changed, links=links)
    title = f"{release.workspace.name} {release.name}" if release.name else phrase(language, "unreleased")
    return build_view(
        phrase(language, "title_date", title=title, date=span.date) if span.date else title,
        release.comparison,
        language,
        results,
        coverage_sentences(release.coverage, language, changes) if release.coverage and span.old else (),
        release.commits if commits or release.settings.releases.commits else (),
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
