"""A release's notes, and a comparison of two revisions."""

from dataclasses import replace

from msgspec import Struct, structs

from apidoc.bench.model import ReleaseResults
from apidoc.bench.report.notes import Links
from apidoc.commands.check import check_range
from apidoc.errors import ApidocError
from apidoc.model.findings import Finding
from apidoc.notes.sections import release_notes
from apidoc.release.ranges import choose_range
from apidoc.sphinx.library import UNRELEASED, Library
from apidoc.sphinx.views.benchmarks import chart_of
from apidoc.sphinx.views.parts import named_in
from apidoc.workspace.comparison import compare_revisions
from apidoc.workspace.ranges import Range
from apidoc.writing.document import notes_view, own_templates
from apidoc.writing.markup import render_notes

CHART_ADDRESS = "apidoc-chart.svg"


class Written(Struct, frozen=True):
    """A hand-written section."""

    path: str
    markup: str
    text: str
    version: str | None = None
    """Its own, where that is a version with no tag that came out with the release."""


class Release(Struct, frozen=True, kw_only=True):
    name: str
    title: str
    date: str | None = None
    written: tuple[Written, ...] = ()
    generated: str = ""
    """Markdown, in which CHART_ADDRESS stands for `chart`."""
    summary: str = ""
    chart: str | None = None
    unknown: str | None = None
    """Why the changes are unknown."""
    known: frozenset[str] = frozenset()


class Checked(Struct, frozen=True):
    findings: tuple[Finding, ...] = ()
    failure: str | None = None
    """Why the release could not be checked."""
    known: frozenset[str] = frozenset()


def release_names(library: Library) -> tuple[str, ...]:
    """Newest first, led by the work tree where it has changes or notes of its own."""
    tags = library.required_history.releases[::-1]
    span = library.range_of(UNRELEASED)
    if span.new.release:
        return tags
    try:
        changes = compare_revisions(library.workspace, span.old, span.new).comparison.changes
    except ApidocError:
        return UNRELEASED, *tags  # its page says why the changes are unknown
    is_new = any(not change.routine for change in changes) or _written(library, span)
    return (UNRELEASED, *tags) if is_new else tags


def release_title(library: Library, name: str) -> str:
    if name != UNRELEASED:
        return name
    version = library.range_of(name).release
    return library.say("unreleased_as", version=version) if version else library.say("unreleased")


def release_view(library: Library, name: str) -> Release:
    _ = library.required_history
    span = library.range_of(name)
    if name == UNRELEASED and span.new.release:
        return Release(name=name, title=library.say("unreleased"), generated=library.say("nothing_new"))
    title = release_title(library, name)
    written = _written(library, span)
    try:
        return _release(library, name, title, span, written)
    except ApidocError as error:
        if not {span.new.label, span.old and span.old.label} & set(library.required_history.unreadable):
            raise
        # A tag cannot be mended, so it must not keep the other releases from being shown.
        known = named_in((section.text for section in written), library.names)
        return Release(
            name=name, title=title, date=_date(span), written=written, unknown=str(error), known=known
        )


def changes_view(library: Library, old: str, new: str | None = None) -> Release:
    span = choose_range(library.workspace, old, new)
    return _release(library, span.new.label, span.new.label, span, ())


def checked_view(library: Library, name: str) -> Checked:
    if name == UNRELEASED and library.range_of(name).new.release:
        return Checked()
    workspace, settings = library.workspace, library.workspace.settings
    if settings.libraries and name != library.view(release_names)[0]:  # they are builds of the newest only
        workspace = workspace.with_settings(structs.replace(settings, libraries=()))
    try:
        findings = check_range(workspace, library.range_of(name), needs_notes=bool(settings.notes)).findings
    except ApidocError as error:
        return Checked(failure=str(error))
    return Checked(
        findings, known=named_in((f"{f.symbol} {f.message} {f.cause}" for f in findings), library.names)
    )


def _release(library: Library, name: str, title: str, span: Range, written: tuple[Written, ...]) -> Release:
    workspace, language = library.workspace, library.language
    charts: list[str | None] = []

    def draw(results: ReleaseResults) -> Links:
        charts.append(chart_of(results, language))
        return Links(chart=charts[0] and CHART_ADDRESS)

    view = notes_view(workspace, span, language, draw)
    generated = render_notes(view, "markdown", language, own_templates(workspace), title=False)
    return Release(
        name=name,
        title=title,
        date=_date(span),
        written=written,
        generated=generated,
        summary=view.summary,
        chart=next(iter(charts), None),
        known=named_in((generated, *(section.text for section in written)), library.names),
    )


def _date(span: Range) -> str | None:
    """Only a tag's: today's date would rebuild the page every day."""
    return span.new.release.date if span.new.release else None


def _written(library: Library, span: Range) -> tuple[Written, ...]:
    found = (
        Written(
            notes.path,
            notes.file.markup,
            replace(notes, own=section).text,
            None if section is notes.own else str(section.version or library.say("unreleased")),
        )
        for notes in release_notes(library.workspace, span)
        for section in notes.sections
    )
    return tuple(section for section in found if section.text.strip())
