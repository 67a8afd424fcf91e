"""Gathers and renders a release's notes."""

from collections.abc import Collection, Sequence
from dataclasses import replace as replace_fields
from datetime import date
from pathlib import Path

from msgspec.structs import replace

from apidoc.bench.report import notes as bench_report
from apidoc.bench.report.notes import Links
from apidoc.changes.names import squashed
from apidoc.changes.wording import Words
from apidoc.coverage.report.notes import coverage_sentences, dropped
from apidoc.errors import ApidocError
from apidoc.files import apply_edits
from apidoc.model.changes import Change
from apidoc.notes.dates import find_date, read_date, redated
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.files import readable_notes
from apidoc.notes.fragments import fragment_folder
from apidoc.notes.layout import Heading
from apidoc.notes.sections import sections_for
from apidoc.release.release import Release
from apidoc.render.phrases import phrase
from apidoc.render.templating import Markup
from apidoc.writing.conversion.sections import published
from apidoc.writing.edits.editor import SectionEditor
from apidoc.writing.edits.headings import Naming, release_title, styles_below
from apidoc.writing.edits.parts import is_date_line
from apidoc.writing.edits.sections import section_of, with_section
from apidoc.writing.entries import entries_of
from apidoc.writing.errata import errata
from apidoc.writing.markup import default_styles, own_templates, render_notes
from apidoc.writing.merging import merged
from apidoc.writing.view import NotesView, operator_of, summary, with_entries

_DAYS_APART = 14


def notes_text(
    release: Release,
    markup: Markup | None = None,
    language: str | None = None,
    *,
    generated: bool = False,
    commits: bool = False,
    output: Path | None = None,
    own_version: str | None = None,
) -> str:
    """Render one document, around the hand-written section that best fits this language and markup."""
    files = release.notes
    if output:
        _require_no_history(release, output)
    in_language = [notes for notes in files if language in (None, notes.file.language)]
    markups = [notes.file.markup for notes in in_language or files]
    markup = markup or ("rst" if markups[:1] == ["rst"] else "markdown")
    written = min(
        files,
        key=lambda notes: (not notes.items, notes not in in_language, notes.file.markup != markup),
        default=None,
    )
    language = language or (written.file.language if written else "en")
    links = Links()
    if output and release.results:
        from apidoc.bench.report.files import files_beside

        links, charts = files_beside(release.results, language, output)
        apply_edits(charts)
    title = _title(release, written, language, own_version)
    written = _with_fragments(release, written) if written and not generated else None
    heading = written.own.heading if written and written.own and written.file.markup == markup else None
    styles = default_styles(markup)
    if written and heading and heading.level:
        styles = [heading, *styles_below(written.file, heading)]
    view = notes_view(release, language, links, commits, written, layout=(markup, styles[1:]))
    view = replace(view, title=title, digest=view.digest and replace(view.digest, title=title))
    templates = own_templates(release.workspace)
    is_translated = bool(written and view.written and written.file.language == language)
    return render_notes(view, markup, language, templates, styles=styles, translated=is_translated)


def _require_no_history(release: Release, output: Path) -> None:
    """Refuse to save one release's notes over a file that holds several."""
    for file in readable_notes(release.workspace, release.workspace.current):
        place = release.workspace.root / file.path
        if len(file.outline.sections) > 1 and output.exists() and place.exists() and output.samefile(place):
            raise ApidocError(
                f"--output would replace all the releases in {file.path} with one, so nothing was changed. "
                "Use --write to add to that file, or name another."
            )


def notes_view(
    release: Release,
    language: str,
    links: Links,
    commits: bool = False,
    written: ReleaseNotes | None = None,
    only: Collection[Change] | None = None,
    layout: tuple[Markup, Sequence[Heading]] | None = None,
    repeat_machine: bool = False,
) -> NotesView:
    """Return what the notes say, of all changes or `only` some. The digest is built around `written`.

    With a `layout`, a markup and its headings, all the release's sections are given in that markup.
    """
    changes, coverage = release.changes, release.coverage if release.span.old else None
    results = None
    if release.results:
        changed = {operator_of(change) for change in changes if change.kind == "function"}
        results = bench_report.notes_view(
            release.results, language, changed=changed, links=links, repeat_machine=repeat_machine
        )
    logged = release.commits if commits or release.settings.releases.commits else []
    announced = sum(commit.breaks for commit in logged)
    removed = {operator_of(change) for change in changes if change.change == "removed"}
    lost = [name for name in dropped(coverage) if name not in removed] if coverage else []
    view = NotesView(
        title=_title(release, None, language, None),
        summary=summary(release.comparison, lost, Words("text", language), announced),
        breaks=bool(lost or announced) or any(change.breaking for change in changes if not change.routine),
        results=results,
        ungrouped=frozenset(function.name for function in release.new.functions if not function.group),
        support=tuple(coverage_sentences(coverage, language, changes)) if coverage else (),
        fixes=tuple(commit for commit in logged if commit.is_fix),
        other_commits=tuple(commit for commit in logged if not commit.is_fix),
    )
    entries, templates = entries_of(release, only), own_templates(release.workspace)
    sections = _sections(written, every=layout is not None) if written else []

    def text_of(completed: Sequence[ReleaseNotes]) -> str:
        return published(completed, *layout) if layout else completed[0].text

    original = "\n\n".join(notes.text for notes in sections)
    # `notes --write` rendered this section, and its summary shows that nothing has changed since.
    entries = [] if view.summary and squashed(view.summary) in squashed(original) else entries
    view = _without_written(replace(view, written=original), original, language) if sections else view
    measured = view.results.operators if view.results else {}
    # The shipped templates read only the digest.
    needs_all = any("notes" in text or "written" in text for text in (templates or {}).values())
    if written and sections:
        faults, vocabulary = errata(release, written), release.vocabulary
        done = merged(sections, entries, measured, faults, vocabulary, templates)
        digest = replace(view, written=text_of(done.sections), abridged=tuple(done.abridged))
        digest = with_entries(digest, done.entries, done.results, fold=True)
        if needs_all:
            view = replace(view, written=text_of(merged(sections, [], {}, faults, vocabulary, None).sections))
    else:
        digest = with_entries(view, entries, measured, fold=True)
    return replace(with_entries(view, entries, measured, fold=False) if needs_all else view, digest=digest)


def _sections(notes: ReleaseNotes, every: bool) -> list[ReleaseNotes]:
    """Return the release's own section first, and then any of another part or of a version with no tag."""
    others = [replace_fields(notes, own=section) for section in notes.sections if section != notes.own]
    counted = set(notes.from_siblings)
    others += [
        ReleaseNotes(file, (section,), section)
        for file in (notes.file.siblings if counted else ())
        for section in file.outline.sections
        if not counted.isdisjoint(file.items(section))
    ]
    others = [each for each in others if every and each.text.strip()]
    return [notes, *others] if notes.own and (others or notes.text.strip()) else others


def _without_written(view: NotesView, written: str, language: str) -> NotesView:
    """Leave out the sentences, results and commits that `notes --write` has put in the section."""
    text, titles = squashed(written), set(map(squashed, written.splitlines()))
    has_results = (
        view.results
        and squashed(phrase(language, "part_benchmarks")) in titles
        and squashed(view.results.tally) in text
    )
    return replace(
        view,
        summary="" if squashed(view.summary) in text else view.summary,
        results=None if has_results else view.results,
        support=tuple(sentence for sentence in view.support if squashed(sentence) not in text),
        fixes=tuple(commit for commit in view.fixes if squashed(commit.text) not in text),
        other_commits=tuple(commit for commit in view.other_commits if squashed(commit.text) not in text),
    )


def _with_fragments(release: Release, notes: ReleaseNotes) -> ReleaseNotes:
    """Return the notes as they will be once their fragments are gathered."""
    tree, file = release.span.new.tree, notes.file
    folder = fragment_folder(tree, file.settings)
    fragments = folder.read(tree) if folder else []
    if not (folder and fragments):
        return notes
    if notes.own is None:
        file = with_section(file, Naming(release.version), body=[])
    section = notes.own or section_of(file, release.version)
    editor = SectionEditor(file, section, release.vocabulary).with_fragments(folder, fragments)
    gathered = sections_for(editor.file, release.span)
    return replace_fields(gathered, file=editor.file, own=editor.section, fragments=())


def _title(release: Release, notes: ReleaseNotes | None, language: str, own_version: str | None) -> str:
    name = release.workspace.name
    title = f"{name} {own_version or release.name}" if release.name else phrase(language, "unreleased")
    if notes and release.version:
        heading = notes.own.heading.title if notes.own and not notes.own.is_pending else None
        if heading is None and own_version:
            heading = release_title(notes.file, Naming(release.version, None, own_version), "")
        undated = redated(heading or "", None).strip(" -–—,:()")
        if (own_version or "") in undated and notes.file.outline.titles.has_two_numberings(undated):
            title = undated  # "Kay 3.26.0 for Suite 6.2.0"
    day = _date(release, notes)
    return phrase(language, "title_date", title=title, date=day) if day else title


def _date(release: Release, notes: ReleaseNotes | None) -> date | None:
    """Return the date that the author wrote, or else the tag's."""
    tagged = release.span.date
    if notes is None or notes.own is None:
        return tagged
    texts = [notes.own.heading.title, *(i.text for i in notes.file.items(notes.own)[:2] if is_date_line(i))]
    found = next(filter(None, map(find_date, texts)), None)
    written = read_date(found) if found else None
    if written and tagged and release.span.new.release and abs((written - tagged).days) > _DAYS_APART:
        release.workspace.notify(
            f"{notes.path}:{notes.line}: warning: this section is dated {written}, and the tag "
            f"{release.name} is of {tagged}. The section's date is shown; correct it if it is wrong."
        )
    return written or tagged
