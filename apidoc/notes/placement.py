"""This module finds where the missing entries belong in a section."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from apidoc.changes.names import squashed
from apidoc.model.changes import Change, Verb
from apidoc.notes.document import NotesFile
from apidoc.notes.editing import Insertion
from apidoc.notes.headings import end_of_text, heading_lines, newest_first, styles_below
from apidoc.notes.items import Item
from apidoc.notes.lists import ListStyle, follows_blank, style_of
from apidoc.notes.outline import Section
from apidoc.notes.vocabulary import Vocabulary
from apidoc.notes.wording import NotesWords

_ORDER_OF_LISTS: tuple[Verb, ...] = ("added", "changed", "deprecated", "removed")


class Placement:
    """A placement finds the place in one section for each new entry."""

    def __init__(
        self, file: NotesFile, section: Section, vocabulary: Vocabulary, wording: NotesWords
    ) -> None:
        self._file = file
        self._section = section
        self._vocabulary = vocabulary
        self._wording = wording
        self._items = file.items(section)
        # A section with no list yet is written as the newest one that has one.
        examples = (file.items(other) for other in (section, *newest_first(file)[:5]))
        self._example = next((items for items in examples if _has_list(items)), self._items)
        self._followers: Counter[Item] = Counter()
        self._lists = {verb: item for item in self._items if (verb := self._verb_of_list(item))}

    def insertions(self, changes: Sequence[Change]) -> Iterator[Insertion]:
        """Those into existing lists come first, so that a new list at the same place follows them."""
        by_verb = {verb: [c for c in changes if c.change == verb] for verb in _ORDER_OF_LISTS}
        for verb, lead in self._lists.items():
            if listed := by_verb.pop(verb):
                yield from self._into(lead, listed)
        if homeless := {verb: listed for verb, listed in by_verb.items() if listed}:
            yield from self._new_lists(homeless)

    def _verb_of_list(self, item: Item) -> Verb | None:
        if item.form == "literal" or not (item.form == "heading" or item.bullets):
            return None
        reader = self._file.reader
        verb = reader.own_verb(item)
        if verb is None or reader.is_exempt(item) or any(child.form == "heading" for child in item.children):
            return None
        # "**Changes:**" introduces all of a section, and not just what was changed.
        return None if verb == "changed" and item.form == "paragraph" else verb

    def _into(self, lead: Item, changes: list[Change]) -> Iterator[Insertion]:
        reader, bullets = self._file.reader, lead.bullets
        if not bullets:
            # After a paragraph, which might lead in to something else, entries say what happened.
            style = self._usual_style()._replace(has_verbs=bool(lead.children))
            yield Insertion(self._after(lead), self._entries(changes, style), is_block=True)
            return
        labels = [b for b in bullets if b.bullets and reader.verb_below(b) and not reader.own_verb(b)]
        homes = {group: label for label in labels for group in self._groups_in(label)}
        is_grouped = len(labels) * 2 > len(bullets)
        by_group = defaultdict(list)
        for change in changes:
            group = change.symbol.group
            by_group[group if group and (is_grouped or squashed(group) in homes) else None].append(change)
        for group in sorted(by_group, key=lambda group: squashed(group or "") not in homes):
            if group is None:
                yield self._append(bullets, by_group[group])
            elif home := homes.get(squashed(group)):
                yield self._append(home.bullets, by_group[group])
            else:
                label = self._wording.label(group, quoted="`" in labels[-1].text)
                yield self._nested_like(labels[-1], label, by_group[group], after=bullets[-1])

    def _groups_in(self, label: Item) -> Iterator[str]:
        for child in label.children:
            for name in self._vocabulary.mentioned(child):
                if (symbol := self._vocabulary.symbols.get(name)) and symbol.group:
                    yield squashed(symbol.group)
        if own := squashed(label.text):
            yield own

    def _append(self, siblings: list[Item], changes: list[Change], with_verbs: bool = False) -> Insertion:
        style, last = self._style(siblings), siblings[-1]
        needs_gap = style.is_loose or (bool(last.children) and self._file.markup == "rst")
        style = self._continued(style._replace(has_verbs=style.has_verbs or with_verbs), last, len(changes))
        return Insertion(self._after(last), self._entries(changes, style), is_block=needs_gap)

    def _nested_like(self, model: Item, label: str, changes: list[Change], after: Item) -> Insertion:
        """A label and its entries, laid out as `model` and its own are."""
        first = model.bullets[0]
        style = self._style(first.bullets or model.bullets)._replace(marker=first.marker).restarted()
        gap = [""] if follows_blank(first, self._file) or self._file.markup == "rst" else []
        opening = self._continued(ListStyle(after.marker or " " * model.indent), after, 1).lines([label])
        lines = [*opening, *gap, *self._entries(changes, style)]
        return Insertion(self._after(after), lines, is_block=bool(gap) or model.form == "paragraph")

    def _continued(self, style: ListStyle, last: Item, entries: int) -> ListStyle:
        """A numbered list counts on from the entries that were put after `last` already."""
        self._followers[last] += entries
        return style.advanced(self._followers[last] - entries)

    def _new_lists(self, by_verb: dict[Verb, list[Change]]) -> Iterator[Insertion]:
        """Under lead-ins or headings if the file has those; else each entry says what happened."""
        lead_ins = [item for item in self._lists.values() if item.form != "heading"]
        changes = [change for listed in by_verb.values() for change in listed]
        end = end_of_text(self._file, self._section.heading.end, self._section.end)
        if last := max(lead_ins, key=lambda item: item.line, default=None):
            for verb, listed in by_verb.items():
                yield self._nested_like(last, self._wording.say(f"lead_in_{verb}"), listed, after=last)
        elif flat := self._flat_list(self._items):
            yield self._append(flat, changes, with_verbs=True)
        elif self._takes_headings():
            for verb, listed in by_verb.items():
                lines = [*self._heading(verb), "", *self._entries(listed, self._usual_style())]
                yield Insertion(end, lines, is_block=True)
        else:
            style = self._style_of_sentences()
            yield Insertion(end, self._entries(changes, style), is_block=bool(style.marker))

    def _takes_headings(self) -> bool:
        if any(item.form == "heading" for item in (*self._items, *self._example)):
            return True
        has_room = self._section.heading.level > 0 and self._file.markup != "text"
        return has_room and not self._flat_list(self._example)

    def _flat_list(self, items: list[Item]) -> list[Item]:
        """The first list that stands under no heading, bullet or lead-in that would colour its entries."""
        reader = self._file.reader
        for item in items:
            if item.form == "bullet" and all(
                outer.form == "paragraph" and reader.own_verb(outer) == "changed" for outer in item.ancestors
            ):
                return [other for other in items if other.form == "bullet" and other.parent is item.parent]
        return []

    def _heading(self, verb: Verb) -> list[str]:
        headings = (item for item in (*self._items, *self._example) if item.form == "heading")
        known = next((self._file.outline.headings[item.line - 1] for item in headings), None)
        style = known or styles_below(self._file, self._section.heading)[0]
        return heading_lines(style, self._wording.say(f"heading_{verb}"))

    def _style_of_sentences(self) -> ListStyle:
        if bullets := [item for item in self._example if item.form == "bullet"]:
            return (
                self._style(self._flat_list(self._example) or bullets[:1])
                ._replace(has_verbs=True)
                .restarted()
            )
        form, has_other_sections = self._section.heading.form, len(self._file.outline.sections) > 1
        has_no_bullets = self._file.markup == "text" and form == "plain" and has_other_sections
        indent = "  " if form == "bullet" else ""
        return ListStyle("" if has_no_bullets else f"{indent}- ", has_verbs=True)

    def _usual_style(self) -> ListStyle:
        marker = next((item.marker.lstrip() for item in self._example if item.form == "bullet"), "- ")
        return ListStyle(marker).restarted()

    def _style(self, siblings: list[Item]) -> ListStyle:
        return style_of(siblings, self._file, self._vocabulary)

    def _entries(self, changes: list[Change], style: ListStyle) -> list[str]:
        if style.has_verbs:
            return style.lines([self._wording.sentence(change) for change in changes])
        return style.lines(
            [self._wording.entry(c, quoted=style.quoted, described=style.described) for c in changes]
        )

    def _after(self, item: Item) -> int:
        """Past the item, and past what only draws its last part: a closing fence, a table's border."""
        outline, index = self._file.outline, item.end
        while index < self._section.end and (
            index in outline.literal_lines or re.fullmatch(r"\s++\W+", outline.lines[index])
        ):
            index += 1
        return index


def _has_list(items: list[Item]) -> bool:
    return any(item.form in ("bullet", "heading") for item in items)
