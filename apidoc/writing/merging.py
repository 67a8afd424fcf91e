"""Completes a hand-written section for publishing. The author's words stay as they are.

1. Each change is matched with the item that announces it. That item gains the description, advice, signatures
   or erratum that it lacks.
2. The other changes go to a fitting list of the first section, or else are left for the template.
3. Benchmark tables go below the entries of their operators.
4. A "None." that the changes contradict is taken out.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from apidoc.bench.report.notes import OperatorResults
from apidoc.changes.names import squashed
from apidoc.model.changes import Verb
from apidoc.notes import words as reading
from apidoc.notes.abbreviations import SPELLING
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.items import Item
from apidoc.notes.prose import tells_of, terms_of
from apidoc.notes.vocabulary import Vocabulary, without_markup
from apidoc.render.templating import TemplateSource
from apidoc.writing.edits.editor import SectionEditor
from apidoc.writing.edits.parts import is_date_line
from apidoc.writing.edits.splices import Splice, blanks_from
from apidoc.writing.entries import MOST_ENTRIES, Entry, by_topic
from apidoc.writing.errata import Erratum
from apidoc.writing.markup import render_pieces
from apidoc.writing.placeholders import without_placeholders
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
    """A release's completed sections, its own first, and what found no place in them."""

    sections: list[ReleaseNotes]
    entries: list[Entry]
    results: dict[str, OperatorResults]
    abridged: list[Entry]


def merged(
    sections: Sequence[ReleaseNotes],
    entries: Sequence[Entry],
    results: Mapping[str, OperatorResults],
    errata: Sequence[Erratum],
    vocabulary: Vocabulary,
    templates: TemplateSource | None,
) -> Merged:
    """Complete the own section of each of `sections`. What all of them lack goes to the first."""
    words = NotesWords(sections[0].file.markup, sections[0].file.language, translated=True)
    editors, lacking = list[SectionEditor](), list(entries)
    for notes in sections:
        assert notes.own is not None
        reader = _WrittenSection(SectionEditor(notes.file, notes.own, vocabulary, wraps=False), errata)
        told: dict[Item | None, list[Entry]] = defaultdict(list)
        for entry in lacking:
            told[reader.home_of(entry)].append(entry)
        lacking = told[None]
        homes = {item: listed for item, listed in told.items() if item}
        dates = () if editors else reader.without_date()
        editors.append(reader.editor.spliced([*dates, *reader.enriched(homes, words, templates)]))
    editor, placed = _with_lacking(editors[0], lacking, words, templates)
    reader = _WrittenSection(editor)
    has_tables = editor.file.markup != "text"
    places = {name: item for name in results if has_tables and (item := reader.entry_about(name))}
    tables = render_pieces([results[name] for name in places], words, templates)
    editors[0] = editor.spliced(map(reader.below, places.values(), tables))
    editors = [without_placeholders(editor, entries) for editor in editors]
    listed = {id(change) for entry in placed for change in entry.changes}
    return Merged(
        [replace(notes, file=e.file, own=e.section) for notes, e in zip(sections, editors, strict=True)],
        [entry for entry in lacking if id(entry.change) not in listed],
        {name: each for name, each in results.items() if name not in places},
        list(filter(is_abridged, placed)),
    )


def _with_lacking(
    editor: SectionEditor, lacking: Sequence[Entry], words: NotesWords, templates: TemplateSource | None
) -> tuple[SectionEditor, list[Entry]]:
    """Add each entry to its operator's list, or to its verb's if that is not parted by operator."""
    placed: list[Entry] = []
    for topic, listed in by_topic(lacking, MOST_ENTRIES).items():
        is_among_breaks = topic == "removed" and not editor.routes.own_titles(topic)
        wanted = "breaking" if is_among_breaks else topic
        if not _WrittenSection(editor).has_open_list_for(wanted):
            listed = [entry for entry in listed if editor.list_of_feature(wanted, entry)]
        blocks = render_pieces(listed, words, templates)
        if is_among_breaks:
            blocks = [[words.say("sentence_removed", entry=first), *rest] for first, *rest in blocks]
        if listed:
            editor = editor.with_entries(wanted, listed, dict(zip(map(id, listed), blocks, strict=True)))
        placed += listed
    return editor, placed


class _WrittenSection:
    """Finds the entries of a section that speak of a change, and the splices that add to them."""

    def __init__(self, editor: SectionEditor, errata: Sequence[Erratum] = ()) -> None:
        self.editor, self._parts = editor, editor.routes.parts
        own = set(editor.file.items(editor.section))
        self._errata = [erratum for erratum in errata if erratum.item in own]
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

    @cached_property
    def _positions(self) -> dict[Item, int]:
        return {item: position for position, item in enumerate(self._items)}

    @cached_property
    def _squashed_items(self) -> str:
        return "\n".join(squashed(item.text) for item in self._items)

    def has_open_list_for(self, topic: str) -> bool:
        """Return whether the section has a list for any such change, and not for those of some operators."""
        editor, parts = self.editor, self._parts
        if not editor.routes.own_titles(topic) or editor.labels(topic):
            return False
        titles = {title.text for title in editor.routes.to(topic).titles}
        above = (title for title in parts.titles(parts.own) if title.text in titles)
        return not any(
            editor.vocabulary.mentioned(title, True) or (title.form == "bullet" and not topics_of(title.text))
            for title in above
        )

    def home_of(self, entry: Entry) -> Item | None:
        """Find the item that announces a change. A name in passing announces no break or deprecation."""
        verb = entry.change.change
        for erratum in self._errata:
            if any(change.name in erratum.announces for change in entry.variants):
                return erratum.item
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
        """Return whether an item says no more than a name, and what happened to it."""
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
        errata: dict[Item, list[Erratum]] = defaultdict(list)
        for erratum in self._errata:
            errata[erratum.item].append(erratum)
        apart: list[str] = []
        for item in dict.fromkeys([*growing, *errata]):
            entries = growing.get(item, [])
            blocks = [pieces[id(entry)] for entry in entries if id(entry) in pieces]
            can_continue = self._can_grow(item) and item.form != "heading"
            can_continue = can_continue and not item.text.endswith((":", "："))
            remarks = [
                each.sentence(words, not can_continue or not self._is_one_name(item)) for each in errata[item]
            ]
            if not can_continue:
                apart, remarks = [*apart, *remarks], []
            if len(entries) == 1 and can_continue and (not blocks or self._is_subject(item, entries[0])):
                said = squashed(item.text)
                remarks += [r for r in self._remarks(item, entries[0], words) if squashed(r) not in said]
                blocks = [block[2:] for block in blocks]  # only the signatures are left to show
            else:
                blocks = [[f"- {first}", *(line and f"  {line}" for line in rest)] for first, *rest in blocks]
            if remarks:
                yield self._continued(item, words.join(remarks), words)
            yield from (self.below(item, block) for block in blocks if block)
        if apart:
            end = self._parts.text.end(self.editor.section)
            indent = min(item.indent for item in self._items or errata)
            yield Splice(end, end, ["", " " * indent + words.join(apart), ""])

    def _is_subject(self, item: Item, entry: Entry) -> bool:
        """Return whether "it" would mean the entry's symbol, as no other words come before its name."""
        text = without_markup(item.text)
        starts = [text.find(change.name) for change in entry.variants if change.name in text]
        return not starts or not re.search(r"[^\W_]", _SAYS_NOTHING.sub("", text[: min(starts)]))

    def _is_one_name(self, item: Item) -> bool:
        return bool(SPELLING.fullmatch(without_markup(item.text).strip("`*(),;. ")))

    def _is_described(self, item: Item, entry: Entry, description: str) -> bool:
        """Return whether the author's words above or below a bare name tell what it does.

        A lead-in describes the families below it, but not each function of an operator.
        """
        parent = item.parent
        is_led_in = parent and parent.form != "heading" and not self._parts.is_standard(parent)
        above = [parent] if parent and is_led_in else []
        names_a_family = not any(change.name in without_markup(item.text) for change in entry.variants)
        following = self._items[self._positions[item] + 1 :]
        below = takewhile(lambda each: each.indent > item.indent or item in each.ancestors, following)
        prose = [each for each in (*below, *above) if " " in each.text and not self._is_bare(each)]
        terms = terms_of(description, abbreviated=False)
        return squashed(description) in self._squashed_items or any(
            names_a_family or each is not parent or 2 * len(terms & terms_of(each.text)) > len(terms)
            for each in prose
        )

    def _remarks(self, item: Item, entry: Entry, words: NotesWords) -> list[str]:
        change = entry.change
        if change.change == "changed" or (self._is_bare(item) and not entry.others):
            description = words.description(entry)
            return words.remarks_on(
                entry, described=not (description and self._is_described(item, entry, description))
            )
        has_advice = reading.has("replacement_advice", item.text) or (change.replacement or "\0") in item.text
        return [] if has_advice or change.change == "added" else words.advice(entry)

    def _continued(self, item: Item, text: str, words: NotesWords) -> Splice:
        line = self.editor.file.raw_lines[item.last_line - 1].rstrip()
        if line.endswith((".", "。", "!")):
            line = words.join([line, text])
        elif self._is_bare(item) or self._is_one_name(item):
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
        """Return the splices that remove the date line, since the title gives the date."""
        return map(self._parts.removal, filter(is_date_line, self._parts.own[:2]))
