"""The views of a release's notes, and of a comparison of two revisions."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from msgspec import Struct, structs

from apidoc.bench.report.notes import Links
from apidoc.commands.check import check_release
from apidoc.commands.release_cache import ReleaseCache
from apidoc.coverage.model import Shift
from apidoc.errors import ApidocError
from apidoc.model.findings import Finding
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.outline import Section
from apidoc.release.release import Release
from apidoc.sphinx.context import UNRELEASED, Context, revision_of
from apidoc.sphinx.views.benchmarks import chart_of
from apidoc.sphinx.views.parts import Chart, named_in, without_advice
from apidoc.writing.document import notes_view
from apidoc.writing.markup import own_templates, render_notes

T = TypeVar("T")
CHART_ADDRESS = "apidoc-chart.svg"


class Written(Struct, frozen=True):
    """A section of the project's own notes."""

    path: str
    markup: str
    text: str
    version: str | None = None
    """Its own, where that is a version with no tag that came out with the release."""
    original: str | None = None
    """What its author wrote, where `text` is completed."""


class ReleaseView(Struct, frozen=True, kw_only=True):
    """A release's own notes, and those that apidoc writes for it."""

    name: str
    title: str
    date: str | None = None
    main: Written | None = None
    """The section in the reader's language, completed with what apidoc knows of each entry."""
    written: tuple[Written, ...] = ()
    generated: str = ""
    """What `main` lacks, as Markdown in which CHART_ADDRESS stands for `chart`."""
    summary: str = ""
    breaks: bool = False
    support: tuple[Shift, ...] = ()
    """The backends and data types that its functions gained and lost."""
    chart: Chart | None = None
    unknown: str | None = None
    """Why the changes are unknown."""
    known: frozenset[str] = frozenset()


class SectionLines(Struct, frozen=True):
    """The lines of a file that a `Written` was taken from."""

    path: str
    version: str | None
    first: int
    last: int

    def line_of(self, finding: Finding) -> int | None:
        """Return the finding's line in the section's text, counted from 1, if it is there."""
        is_inside = finding.file == self.path and self.first <= (finding.line or 0) <= self.last
        return finding.line - self.first + 1 if finding.line and is_inside else None


class Checked(Struct, frozen=True):
    """What the check found in a release."""

    findings: tuple[Finding, ...] = ()
    failure: str | None = None
    """Why the release could not be checked."""
    known: frozenset[str] = frozenset()
    sections: tuple[SectionLines, ...] = ()
    """Those that have a finding."""


def release_names(context: Context) -> tuple[str, ...]:
    """List the releases newest first, led by the work tree where it has changes or notes of its own."""
    tags = context.library.required_history.releases[::-1]
    pending = context.library.release()
    if pending.span.new.release:
        return tags
    try:
        is_new = any(not change.routine for change in pending.changes)
    except ApidocError:
        return UNRELEASED, *tags  # its page says why the changes are unknown
    return (UNRELEASED, *tags) if is_new or _written(context, pending) else tags


def release_title(context: Context, name: str) -> str:
    if name != UNRELEASED:
        return name
    version = context.library.release().name
    return context.say("unreleased_as", version=version) if version else context.say("unreleased")


def release_view(context: Context, name: str) -> ReleaseView:
    library = context.library
    unreadable, release = library.required_history.unreadable, context.release(None, revision_of(name))
    if name == UNRELEASED and release.span.new.release:
        return ReleaseView(name=name, title=context.say("unreleased"), generated=context.say("nothing_new"))
    title, written = release_title(context, name), _written(context, release)
    try:
        make = partial(_view, context, name, title, release, _main_notes(context, release), written)
        view = _kept(context, release, ReleaseView, make)
        return _with_known(context, structs.replace(view, name=name, title=title))  # a tag has other names
    except ApidocError as error:
        if not {release.span.new.label, release.previous} & set(unreadable):
            raise
        # A tag cannot be fixed, so it must not keep the other releases from being shown.
        why = without_advice(str(error))
        view = ReleaseView(name=name, title=title, date=_date(release), written=written, unknown=why)
        return _with_known(context, view)


def changes_view(context: Context, old: str, new: str | None = None) -> ReleaseView:
    release = context.library.release(old, new)
    label = release.span.new.label
    return _with_known(context, _view(context, label, label, release, None, ()))


def checked_view(context: Context, name: str) -> Checked:
    release = context.release(None, revision_of(name))
    if name == UNRELEASED and release.span.new.release:
        return Checked()
    if release.settings.libraries and name != context.view(release_names)[0]:
        release = release.copy_with(is_built=False)
    try:
        check = partial(check_release, release, needs_notes=bool(release.settings.notes))
        findings = _kept(context, release, Checked, lambda: Checked(check().findings)).findings
    except ApidocError as error:
        return Checked(failure=str(error))
    texts = (f"{finding.symbol} {finding.message} {finding.cause}" for finding in findings)
    spans = (_lines(context, notes, section) for notes in release.notes for section in notes.sections)
    sections = tuple(span for span in spans if any(map(span.line_of, findings)))
    return Checked(findings, known=named_in(texts, context.library.names), sections=sections)


def _cache(context: Context, kind: str) -> ReleaseCache:
    workspace = context.library.workspace
    return ReleaseCache(workspace, kind, context.language, own_templates(workspace))


def _kept(context: Context, release: Release, shape: type[T], make: Callable[[], T]) -> T:
    """Return a view from the cache, or make it. Those of a long history take far longer than their pages."""
    cache = context.view(_cache, shape.__name__)
    if (view := cache.get([release], shape).get(release)) is None:
        cache.put(release, view := make())
    return view


def _with_known(context: Context, view: ReleaseView) -> ReleaseView:
    texts = [view.generated, *(section.text for section in (view.main, *view.written) if section)]
    return structs.replace(view, known=named_in(texts, context.library.names))


def _lines(context: Context, notes: ReleaseNotes, section: Section) -> SectionLines:
    filled = (at for at in range(section.heading.end, section.end) if notes.file.raw_lines[at].strip())
    return SectionLines(
        notes.path, _version(context, notes, section), next(filled, section.end) + 1, section.end
    )


def _version(context: Context, notes: ReleaseNotes, section: Section) -> str | None:
    return None if section is notes.own else str(section.version or context.say("unreleased"))


def _view(
    context: Context,
    name: str,
    title: str,
    release: Release,
    notes: ReleaseNotes | None,
    written: tuple[Written, ...],
) -> ReleaseView:
    language, coverage = context.language, release.coverage
    chart = chart_of(release.results, language) if release.results else None
    links = Links(chart=CHART_ADDRESS if chart else None)
    view = notes_view(release, language, links, written=notes, repeat_machine=True)
    assert view.digest is not None
    main = Written(notes.path, notes.file.markup, view.digest.written, original=notes.text) if notes else None
    rest = structs.replace(view, written="", digest=structs.replace(view.digest, written=""))
    generated = render_notes(rest, "markdown", language, own_templates(release.workspace), title=False)
    others = (each for each in written if not (main and each.path == main.path and each.version is None))
    return ReleaseView(
        name=name,
        title=title,
        date=_date(release),
        main=main,
        written=tuple(others),
        generated=generated,
        summary=view.summary,
        breaks=view.breaks,
        support=coverage.support if coverage else (),
        chart=chart,
    )


def _main_notes(context: Context, release: Release) -> ReleaseNotes | None:
    readable = (notes for notes in release.notes if notes.file.markup in ("markdown", "rst"))
    in_language = (notes for notes in readable if notes.file.language == context.language)
    return next((notes for notes in in_language if notes.own and notes.text.strip()), None)


def _date(release: Release) -> str | None:
    """Return the tag's date. The work tree gets none, as today's would rebuild the page every day."""
    tag = release.span.new.release
    return (tag.date or None) if tag else None


def _written(context: Context, release: Release) -> tuple[Written, ...]:
    found = (
        Written(
            notes.path,
            notes.file.markup,
            replace(notes, own=section).text,
            _version(context, notes, section),
        )
        for notes in release.notes
        for section in notes.sections
    )
    return tuple(section for section in found if section.text.strip())
