"""This module completes a hand-written section for publishing. The author's words stay as they are."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from apidoc.bench.report.notes import OperatorResults
from apidoc.changes.names import squashed
from apidoc.model.changes import Verb
from apidoc.notes import words as reading
from apidoc.notes.abbreviations import SPELLING
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.items import Item
from apidoc.notes.prose import tells_of
from apidoc.notes.vocabulary import Vocabulary, without_markup
from apidoc.render.templating import TemplateSource
from apidoc.writing.edits.editor import SectionEditor
from apidoc.writing.edits.parts import is_date_line
from apidoc.writing.edits.splices import Splice, blanks_from
from apidoc.writing.entries import MOST_ENTRIES, Entry, by_topic
from apidoc.writing.markup import render_pieces
from apidoc.writing.wording import NotesWords, is_abridged
from apidoc.writing.words import topics_of

_SAYS_NOTHING = re.compile(
    "|".join(
        [
            r"\([^()]*\)",
            *map(reading.any_of, ("added", "removed", "deprecated", "changed", "filler", "symbol_noun")),
        ]
    )
)


class Merged(NamedTuple):
    """This is a completed section, and what found no place in it."""

    text: str
    entries: list[Entry]
    results: dict[str, OperatorResults]
    abridged: list[Entry]


def merged(
    notes: ReleaseNotes,
    entries: Sequence[Entry],
    results: Mapping[str, OperatorResults],
    vocabulary: Vocabulary,
    templates: TemplateSource | None,
) -> Merged:
    assert notes.own is not None
    words = NotesWords(notes.file.markup, notes.file.language, translated=True)
    reader = _WrittenSection(SectionEditor(notes.file, notes.own, vocabulary, wraps=False))
    told: dict[Item, list[Entry]] = defaultdict(list)
    lacking: list[Entry] = []
    for entry in entries:
        item = reader.home_of(entry)
        (told[item] if item else lacking).append(entry)
    editor = reader.editor.spliced([*reader.without_date(), *reader.enriched(told, words, templates)])
    left: list[Entry] = []
    abridged: list[Entry] = []
    for topic, listed in by_topic(lacking, MOST_ENTRIES).items():
        if editor.routes.has_list_for(topic):
            blocks = dict(zip(map(id, listed), render_pieces(listed, words, templates), strict=True))
            editor = editor.with_entries(topic, listed, blocks)
            abridged += filter(is_abridged, listed)
        else:
            left += [family for entry in listed for family in entry.unfolded]
    reader = _WrittenSection(editor)
    places = {name: item for name in results if (item := reader.entry_about(name))}
    tables = render_pieces([results[name] for name in places], words, templates)
    editor = editor.spliced(map(reader.below, places.values(), tables))
    text = replace(notes, file=editor.file, own=editor.section).text
    return Merged(text, left, {name: each for name, each in results.items() if name not in places}, abridged)


class _WrittenSection:
    """This finds the entries of a section that speak of a change, and the splices that add to them."""

    def __init__(self, editor: SectionEditor) -> None:
        self.editor, self._parts = editor, editor.routes.parts
        self._items = [
            item
            for item in editor.file.items(editor.section)
            if item.form != "heading" and not editor.file.reader.is_exempt(item.parent or item)
        ]

    @cached_property
    def _mentions(self) -> dict[str, list[Item]]:
        mentions = defaultdict(list)
        for item in self._items:
            for name in self.editor.vocabulary.mentioned(item):
                mentions[name].append(item)
        return mentions

    def home_of(self, entry: Entry) -> Item | None:
        """Find the item that announces a change. A name in passing announces no break or deprecation."""
        verb = entry.change.change
        items = {item for change in entry.variants for item in self._mentions.get(change.name, ())}
        fitting = [item for item in items if self._speaks_of(item, verb)]
        if not fitting and verb == "added":
            fitting = list(items)
        return min(
            fitting, key=lambda item: (not self._is_bare(item), bool(item.bullets), item.line), default=None
        )

    def _speaks_of(self, item: Item, verb: Verb) -> bool:
        topics = set().union(*(topics_of(each.text) for each in (item, *item.ancestors)))
        if verb == "changed":  # "`k_run` no longer leaks" is about something else
            return (
                bool(topics & {"changed", "breaking", "api"})
                or self.editor.file.reader.verb_below(item.parent or item) == verb
            )
        return tells_of(item, verb)

    def _is_bare(self, item: Item) -> bool:
        """Say whether an item says no more than a name, and what happened to it."""
        meanings = self.editor.vocabulary.meanings
        text = SPELLING.sub(
            lambda word: "" if meanings(word[0], True) else word[0], without_markup(item.text)
        )
        return not re.search(r"[^\W_]", _SAYS_NOTHING.sub("", text))

    def _can_grow(self, item: Item) -> bool:
        return (
            item in self._parts.own and item.form != "literal" and not item.text.startswith(("|", "<", ">"))
        )

    def enriched(
        self, told: Mapping[Item, list[Entry]], words: NotesWords, templates: TemplateSource | None
    ) -> Iterable[Splice]:
        """Describe the names that stand bare, give advice that is missing, and show new signatures."""
        growing = {
            item: [entry for listed in by_topic(entries).values() for entry in listed]
            for item, entries in told.items()
            if self._can_grow(item)
        }
        changed = [e for entries in growing.values() for e in entries if e.change.change == "changed"]
        pieces = dict(zip(map(id, changed), render_pieces(changed, words, templates), strict=True))
        for item, entries in growing.items():
            blocks = [pieces[id(entry)] for entry in entries if id(entry) in pieces]
            if len(entries) == 1 and not item.text.endswith((":", "：")):
                said = squashed(item.text)
                remarks = [r for r in self._remarks(item, entries[0], words) if squashed(r) not in said]
                if remarks:
                    yield self._continued(item, words.join(remarks), words)
                blocks = [block[2:] for block in blocks]  # only the signatures are left to show
            else:
                blocks = [[f"- {first}", *(line and f"  {line}" for line in rest)] for first, *rest in blocks]
            yield from (self.below(item, block) for block in blocks if block)

    def _remarks(self, item: Item, entry: Entry, words: NotesWords) -> list[str]:
        change = entry.change
        if change.change == "changed" or (self._is_bare(item) and not entry.others):
            return words.remarks_on(entry)
        has_advice = reading.has("replacement_advice", item.text) or (change.replacement or "\0") in item.text
        return [] if has_advice or change.change == "added" else words.advice(entry)

    def _continued(self, item: Item, text: str, words: NotesWords) -> Splice:
        line = self.editor.file.raw_lines[item.last_line - 1].rstrip()
        if line.endswith((".", "。", "!")):
            line = words.join([line, text])
        elif self._is_bare(item):
            line = line.rstrip(",;，；") + words.say("colon") + text
        else:
            line = words.join([line + words.say("full_stop"), text])
        return Splice(item.last_line - 1, item.last_line, [line])

    def below(self, item: Item, lines: Sequence[str]) -> Splice:
        """Set a block in below an item, and below all that stands under it."""
        file, index = self.editor.file, self._parts.text.after(item, self.editor.section)
        indent = " " * (len(item.marker.expandtabs(4)) or item.indent)
        closing = [] if blanks_from(file, index) else [""]
        return Splice(index, index, ["", *(line and indent + line for line in lines), *closing])

    def entry_about(self, operator: str) -> Item | None:
        """Find the first entry that names a function of an operator, or the label that it stands under."""
        symbols = self.editor.vocabulary.symbols.values()
        names = [s.name for s in symbols if s.kind == "function" and operator in (s.group, s.name)]
        items = [item for name in names for item in self._mentions.get(name, ()) if self._can_grow(item)]
        items = [item for item in items if not (tells_of(item, "removed") or tells_of(item, "deprecated"))]
        first = min(items, key=lambda item: item.line, default=None)
        while (
            first
            and first.parent
            and first.parent.form == "bullet"
            and not self._parts.is_standard(first.parent)
        ):
            first = first.parent
        return first

    def without_date(self) -> Iterable[Splice]:
        """The title gives the date."""
        for item in filter(is_date_line, self._parts.own[:2]):
            yield Splice(item.line - 1, item.last_line + blanks_from(self.editor.file, item.last_line), [])
