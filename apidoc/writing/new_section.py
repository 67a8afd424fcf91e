"""This module writes a release's new section, for `notes --write`."""

from pathlib import Path

from msgspec.structs import replace

from apidoc.bench.report.files import write_with_results
from apidoc.bench.report.notes import Links
from apidoc.notes.document import NotesFile
from apidoc.notes.editing import with_section
from apidoc.notes.headings import opening_lines, release_style, styles_below
from apidoc.notes.wording import NotesWords
from apidoc.release.release import Release
from apidoc.writing.document import notes_view, own_templates
from apidoc.writing.markup import render_notes
from apidoc.writing.view import NotesView


def with_new_section(release: Release, file: NotesFile, place: Path | None, *, commits: bool) -> NotesFile:
    """`place` is where the file will be saved, so that charts can be linked; None in a dry run."""
    workspace, span = release.workspace, release.span
    style, words = release_style(file), NotesWords(file.markup, file.language)
    has_room = bool(style.level) and file.markup != "text"
    links = Links()
    if has_room and place and release.results:
        links = write_with_results(workspace, release.results, file.language, place)
    view = notes_view(release, file.language, links, commits)
    if span.version is None:  # its counts would be out of date with the next pull request
        view = replace(view, summary="")
    if has_room and file.markup != "text":
        styles, own = [style, *styles_below(file, style)], own_templates(workspace)
        body = render_notes(view, file.markup, file.language, own, title=False, styles=styles).splitlines()
    else:
        body = _without_headings(view, words, "  " if style.form == "bullet" else "")
    blocks = [opening_lines(file, span.date), body if any(body) else []]
    return with_section(file, span.version, span.date, words.say("unreleased"), _apart(blocks))


def _without_headings(view: NotesView, words: NotesWords, indent: str) -> list[str]:
    """Under a bullet or a plain line. The API changes are then added as missing entries."""
    blocks = [[words.text(view.summary)] if view.summary else []]
    for part, notes in (("part_fixes", view.fixes), ("part_other", view.other_commits)):
        if notes:
            blocks += [
                [words.say(part) + words.say("colon").rstrip()],
                [f"- {words.commit(n)}" for n in notes],
            ]
    return [line and indent + line for line in _apart(blocks)]


def _apart(blocks: list[list[str]]) -> list[str]:
    return [line for block in blocks if block for line in ("", *block)][1:]
