"""Works out the edits that complete one notes file, and verifies them with the check.

The check says which changes are missing. Their entries are added in the file's style, and the check runs
again on the result. If it rejects them, they are tried with main functions only, and then in a plain style.
If all attempts fail, nothing is changed.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import PurePosixPath

from msgspec.structs import replace
from packaging.version import Version

from apidoc.audit.levels import MINOR
from apidoc.audit.omissions import Omission, omissions
from apidoc.bench.report.notes import Links
from apidoc.checks.engine import RULES, run_rules
from apidoc.errors import ApidocError
from apidoc.model.changes import Change
from apidoc.model.findings import Finding
from apidoc.notes.document import NotesFile, ReleaseNotes
from apidoc.notes.fragments import Fragment, FragmentFolder, items_in
from apidoc.notes.sections import sections_for
from apidoc.notes.towncrier import FragmentType
from apidoc.release.next_version import next_version
from apidoc.release.release import Release
from apidoc.render.templating import TemplateSource, template_file
from apidoc.writing.document import notes_view
from apidoc.writing.edits.editor import OwnBlocks, SectionEditor
from apidoc.writing.edits.headings import Naming, release_style, styles_below
from apidoc.writing.edits.sections import is_debian, require_no_unread_section, section_of, with_section
from apidoc.writing.edits.splices import OpenText, Splice
from apidoc.writing.entries import Entry, by_topic, entries_of
from apidoc.writing.markup import own_templates, render_notes, render_pieces
from apidoc.writing.view import NotesView, with_entries
from apidoc.writing.wording import NotesWords
from apidoc.writing.words import topics_of

_NEXT_BEST_TYPES = {
    "breaking": ("changed", "removed"),
    "deprecated": ("removed", "changed"),
    "removed": ("breaking",),
}


@dataclass(frozen=True)
class Completion:
    """Adds what a release's notes lack, or `only` what some findings ask for."""

    release: Release
    naming: Naming
    """The version and date for a section that has to be started."""
    numbered: bool
    """Whether some file has a numbered section for the release, so that "Unreleased" counts in none."""
    only: Collection[Finding] | None = None
    insists: bool = False
    """Whether the user asked for the entries, so they are written even where others seem to cover them."""

    def notes_in(self, file: NotesFile) -> ReleaseNotes:
        return sections_for(file, self.release.span, self.numbered)

    def editor(self, file: NotesFile) -> SectionEditor:
        """Return an editor of the release's section, which is started if the file lacks it."""
        if section := self.notes_in(file).own:
            return SectionEditor(file, section, self.release.vocabulary)
        return self._started(file, None)

    def in_series(self, file: NotesFile, edit: "Callable[[Completion, NotesFile], NotesFile]") -> NotesFile:
        """Apply an edit. Where each release has a file, a new one is modelled on the last one."""
        numbered = [
            each for each in file.siblings if each.outline.sections and each.outline.sections[0].version
        ]
        if file.text or not numbered:
            return edit(self, file)
        last = max(numbered, key=lambda each: each.outline.sections[0].version or Version("0"))
        unnumbered_path = f"notes{PurePosixPath(file.path).suffix}"
        model = NotesFile(replace(file.settings, path=unnumbered_path), last.text, file.tags)
        if [section.version for section in model.outline.sections] != [last.outline.sections[0].version]:
            return edit(self, file)
        only = self.only and [replace(f, file=model.path) for f in self.only if f.file == file.path]
        edited = edit(Completion(self.release, self.naming, self.numbered, only, self.insists), model)
        new, *older = edited.outline.sections
        if not older:
            return file
        end = OpenText(edited).end(new)
        return file.with_lines(edited.raw_lines[:end])

    def with_entries(self, file: NotesFile) -> NotesFile:
        """Add the missing entries in the file's style, or plainly if the check would not accept that."""
        changes = self._missing(file)
        if changes and self.notes_in(file).own is None and self._has_own_layout(file):
            file = self._started(file, notes_view(self.release, file.language, Links(), only=changes)).file
            changes = self._missing(file)
        if not changes:
            return file
        start = self.editor(file)
        for topics, plain in self._attempts(changes):
            editor = start
            for topic, entries in topics.items():
                editor = editor.with_entries(topic, entries, self._own_blocks(file, entries), plain)
            if not (rejected := self._rejected(changes, file, editor.file)):
                return editor.file
        if rejected.isdisjoint(change.name for change in changes):
            return editor.file  # the check that follows tells what else the new entries call for
        raise _no_place(file, rejected)

    def _attempts(self, changes: Sequence[Change]) -> Iterator[tuple[dict[str, list[Entry]], bool]]:
        """Yield each attempt: the entries by topic, and whether to write them plainly.

        The second attempt names only main functions: a list of all would hold the other entries to that too.
        """
        topics = by_topic(entries_of(self.release, changes))
        yield topics, False
        if any(entry.others and not entry.is_sweep for entry in topics.get("added", ())):
            leads = [entry if entry.is_sweep else entry.unfolded[0] for entry in topics["added"]]
            yield topics | {"added": leads}, False
        yield topics, True

    def new_fragments(self, file: NotesFile, folder: FragmentFolder) -> list[Fragment]:
        """Write a fragment for each missing entry, worded for the list that it will be moved to."""
        if not (changes := self._missing(file)):
            return []
        editor, tree = self.editor(file), self.release.workspace.current.tree
        for topics, plain in self._attempts(changes):
            new: list[Fragment] = []
            for topic, entries in topics.items():
                kind, own = _type_for(folder, topic), self._own_blocks(file, entries)
                route = editor.route_of(folder, kind)
                for entry in entries:
                    blocks = editor.worded(route, [entry], own, plain)
                    lines = blocks[0] if len(blocks) == 1 else [f"- {block[0]}" for block in blocks]
                    text = "".join(line + file.line_end for line in lines)
                    new.append(folder.new(tree, entry.change.name, kind, text, new))
            items = (*file.fragments, *(item for fragment in new for item in items_in(fragment)))
            if not (rejected := self._rejected(changes, file, file.among(file.siblings, items))):
                return new
        raise _no_place(file, rejected)

    def with_new_section(
        self, file: NotesFile, folder: FragmentFolder | None, links: Links, commits: bool
    ) -> NotesFile:
        """Write a whole section in the file's style. A first section, or a project's layout, is rendered."""
        view = notes_view(self.release, file.language, links, commits)
        is_first = not file.outline.sections and has_room_for_headings(file)
        if (is_first or self._has_own_layout(file)) and not self.fragments_in(folder):
            return self.with_entries(self._started(file, view).file)
        editor = self.editor(self.with_entries(self.with_fragments(self._started(file, None).file, folder)))
        editor = self._with_commits(editor, view)
        words = NotesWords(file.markup, file.language)
        if not editor.has_entries and view.summary:
            editor = editor.with_blocks(editor.routes.to("other"), [[words.text(view.summary)]])
        if has_room_for_headings(file) and (view.results or view.support):
            rest = NotesView(results=view.results, support=view.support, ungrouped=view.ungrouped)
            rest = with_entries(rest, [], view.results.operators if view.results else {}, fold=False)
            end = editor.routes.parts.text.end(editor.section)
            editor = editor.spliced(
                [Splice(end, end, ["", *self._rendered(file, replace(rest, digest=rest))])]
            )
        return editor.file

    def with_fragments(self, file: NotesFile, folder: FragmentFolder | None) -> NotesFile:
        """Move the release's fragments into its section."""
        fragments = self.fragments_in(folder)
        if folder is None or not fragments:
            return file
        return self.editor(file).with_fragments(folder, fragments).file.among(file.siblings, ())

    def fragments_in(self, folder: FragmentFolder | None) -> list[Fragment]:
        """Return the work tree's fragments, less those that came after NEW."""
        if folder is None:
            return []
        of_release = {fragment.path for fragment in folder.read(self.release.span.new.tree)}
        return [each for each in folder.read(self.release.workspace.current.tree) if each.path in of_release]

    def _with_commits(self, editor: SectionEditor, view: NotesView) -> SectionEditor:
        words = NotesWords(editor.file.markup, editor.file.language)
        if breaks := [[words.commit(note)] for note in (*view.fixes, *view.other_commits) if note.breaks]:
            editor = editor.with_blocks(editor.routes.titled(words.say("part_breaking")), breaks)
        for topic, part, notes in (("fixed", "fixes", view.fixes), ("other", "other", view.other_commits)):
            if blocks := [[words.commit(note)] for note in notes if not note.breaks]:
                target = editor.in_part_for(topic)
                placed = editor.after(target.with_blocks(target.routes.to(topic), blocks))
                rules = "wrong-in-notes", "unknown-in-notes"
                if len(self._findings(placed.file, *rules)) > len(self._findings(editor.file, *rules)):
                    # Under this title, "remove k_run from the test" is not read as a claim.
                    placed = editor.with_blocks(editor.routes.titled(words.say(f"part_{part}")), blocks)
                editor = placed
        return editor

    def _started(self, file: NotesFile, view: NotesView | None) -> SectionEditor:
        require_no_unread_section(file, self.release.span.floor)
        naming, body = self.naming, None
        if view and view.digest:
            if naming.version is None:  # its counts would be out of date with the next pull request
                view = replace(view, summary="", digest=replace(view.digest, summary="", highlights=()))
            body = self._rendered(file, view)
        is_pending = is_debian(file) and naming.version is None
        naming = naming._replace(version=self._next_version(file)) if is_pending else naming
        started = with_section(file, naming, body, is_pending)
        return SectionEditor(started, section_of(started, naming.version), self.release.vocabulary)

    def _next_version(self, file: NotesFile) -> Version:
        """Return the lowest version that the changes allow."""
        last = max(section.version for section in file.outline.sections if section.version)
        earlier = [tag for tag in self.release.workspace.releases if tag.version <= last]
        return next_version(last, self.release.comparison.bump or "patch", earlier, date.today())

    def _rendered(self, file: NotesFile, view: NotesView) -> list[str]:
        assert file.markup != "text"
        style = release_style(file)
        styles = [style, *styles_below(file, style)]
        text = render_notes(
            view, file.markup, file.language, self._templates, title=False, styles=styles, translated=True
        )
        return text.splitlines() if text.strip() else []

    @cached_property
    def _templates(self) -> TemplateSource:
        return own_templates(self.release.workspace) or {}

    def _has_own_layout(self, file: NotesFile) -> bool:
        names = {"parts.j2", template_file("notes", file.markup)}
        return has_room_for_headings(file) and not names.isdisjoint(self._templates)

    def _own_blocks(self, file: NotesFile, entries: Sequence[Entry]) -> OwnBlocks:
        """Word the entries by the project's template for them, if it has one."""
        if file.markup == "text" or template_file("entries", file.markup) not in self._templates:
            return {}
        words = NotesWords(file.markup, file.language, translated=True, abridges=False)
        return dict(zip(map(id, entries), render_pieces(entries, words, self._templates), strict=True))

    def _findings(self, file: NotesFile, *rules: str) -> list[Finding]:
        release = self.release.copy_with(given_notes=(self.notes_in(file),))
        return run_rules(release, [RULES[rule] for rule in rules]).findings

    def _missing(self, file: NotesFile) -> list[Change]:
        """Return the changes that the check reports, and that a maintainer would write down."""
        notes = self.notes_in(file)
        release = self.release.copy_with(given_notes=(notes,))
        findings = run_rules(release, [RULES["missing-from-notes"]]).findings
        missing = {(f.symbol, f.kind, f.change) for f in findings}
        failing = set()  # in the staged notes, whatever else the work tree's have
        if self.only is not None:
            other_files = {each.path for each in self.release.notes} - {file.path}
            asked = [f for f in self.only if f.rule == "missing-from-notes" and f.file not in other_files]
            failing = {f.symbol for f in asked if self.insists or f.severity == "error"}
            missing &= {(f.symbol, f.kind, f.change) for f in asked}
        found = omissions(release, notes) if missing else ()
        changes = (each.change for each in found if _deserves_an_entry(each) or each.change.name in failing)
        return [change for change in changes if (change.name, change.kind, change.change) in missing]

    def _rejected(self, added: Sequence[Change], before: NotesFile, after: NotesFile) -> set[str]:
        """Return the names that the check faults after an edit: the new entries, and any that had passed."""
        earlier, later = (
            {finding.symbol or "" for finding in self._findings(file, "missing-from-notes", "wrong-in-notes")}
            for file in (before, after)
        )
        return later - (earlier - {change.name for change in added})


def _deserves_an_entry(omission: Omission) -> bool:
    """Return whether to write an entry for an omission.

    Of what few users need to know, only a deprecation or an addition gets one, and a new macro only if it is
    documented.
    """
    change = omission.change
    if omission.level not in MINOR:
        return omission.level.needs_entry
    is_offered = change.change == "added" and (change.kind != "macro" or bool(change.symbol.brief))
    return is_offered or change.change == "deprecated"


def has_room_for_headings(file: NotesFile) -> bool:
    return bool(release_style(file).level) and file.markup != "text"


def _type_for(folder: FragmentFolder, topic: str) -> FragmentType:
    shown = [kind for kind in folder.types if kind.showcontent] or folder.types
    wanted = (topic, *_NEXT_BEST_TYPES.get(topic, ()), "added")
    fitting = (
        kind for each in wanted for kind in shown if each in topics_of(f"{kind.name} {kind.directory}")
    )
    return next(fitting, shown[0])


def _no_place(file: NotesFile, names: Collection[str]) -> ApidocError:
    return ApidocError(
        f"{file.path}: found no place for {min(names)} in this file's layout, and changed nothing. "
        "Add it by hand: `apidoc check --format markdown` shows the lines."
    )
