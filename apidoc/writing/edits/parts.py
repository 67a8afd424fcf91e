"""Reads the parts of a notes file's sections: their titles, their entries and their spacing."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from apidoc.changes.names import squashed
from apidoc.notes.dates import find_date
from apidoc.notes.document import NotesFile
from apidoc.notes.items import Item
from apidoc.notes.outline import Section
from apidoc.notes.titles import VERSION
from apidoc.writing.edits.headings import newest_first, retitled
from apidoc.writing.edits.splices import OpenText, Splice, blanks_before, blanks_from, text_of
from apidoc.writing.words import is_placeholder, pattern, topics_of

_RECENT_SECTIONS = 6
_MOST_SECTIONS = 40
_MOST_ITEMS = 3000
_LONGEST_TITLE = 80
_MOST_WORDS = 6
_DECORATED = re.compile(r"(?P<before>[*_\[=\s]*)(?:.*?)(?P<after>[*_\]=\s:：]*)")


class Title(NamedTuple):
    """A heading, a label or a lead-in, with all that is needed to write it again."""

    text: str
    lines: tuple[str, ...]
    form: str
    indent: int = 0
    above: int = 1
    """The number of blank lines between it and the list before."""
    below: int = 1


def key_of(text: str) -> str:
    """Return a key that is equal for titles that differ only in markup and numbers."""
    return re.sub(r"\d", "", squashed(text))


def is_title(item: Item) -> bool:
    if item.form == "bullet":
        return bool(item.bullets)
    is_label = len(item.text) < _LONGEST_TITLE and item.text.rstrip("*_").endswith((":", "："))
    has_entries = bool(item.children) and not is_date_line(item)
    return item.form == "heading" or (item.form == "paragraph" and (is_label or has_entries))


def is_date_line(item: Item) -> bool:
    """Return whether an item only gives the release's date, or leaves a blank for it."""
    if len(item.text) > _LONGEST_TITLE:
        return False
    dated = find_date(item.text)
    rest, labels = pattern("date_label").subn("", item.text.replace(dated[0], "") if dated else item.text)
    return bool(dated and not squashed(rest)) or bool(labels and is_placeholder(rest.strip(":：*")))


class Parts:
    """The items of one section and of the latest others, which show how the file is written."""

    def __init__(self, file: NotesFile, section: Section) -> None:
        self.file, self.section = file, section
        self.text = OpenText(file)
        self.own = self.text.items(section)
        self.sections = [self.own]
        for other in newest_first(file)[:_MOST_SECTIONS]:
            if other != section and sum(map(len, self.sections)) < _MOST_ITEMS:
                self.sections.append(self.text.items(other))
        self._visible = {item for items in self.sections for item in items}

    @cached_property
    def recent(self) -> list[Item]:
        return [item for items in self.sections[:_RECENT_SECTIONS] for item in items]

    def children(self, parent: Item | None, items: Sequence[Item] | None = None) -> list[Item]:
        """Return what stands right below a title, or for None, below the heading of a section's `items`."""
        if parent:
            return [child for child in parent.children if child in self._visible]
        return [item for item in (self.own if items is None else items) if item.parent is None]

    def introduction(self, items: Sequence[Item]) -> Item | None:
        """Find a sentence such as "This release is mostly maintenance:", above the section's main list."""
        first = next(iter(self.children(None, items)), None)
        is_sentence = first and first.form == "paragraph" and first.bullets and not self.is_standard(first)
        return first if is_sentence else None

    def entries(self, children: Iterable[Item]) -> list[Item]:
        """Pick the first list among these: its bullets, or where there are none, its paragraphs."""
        candidates = [item for item in children if not is_date_line(item)]
        bullets = [item for item in candidates if item.form == "bullet"]
        paragraphs = [item for item in candidates if item.form == "paragraph" and not is_title(item)]
        return bullets or [item for item in paragraphs if item.indent == paragraphs[0].indent]

    def siblings(self, item: Item) -> list[Item]:
        items = next(items for items in self.sections if item in items)
        alike = (other for other in self.children(item.parent, items) if other.form == item.form)
        return [other for other in alike if other.indent == item.indent or item.form == "bullet"]

    def titles(self, items: Iterable[Item]) -> Iterator[Item]:
        return (item for item in items if is_title(item))

    def is_standard(self, title: Item) -> bool:
        """Return whether a title could head entries of any release, and not just those below it."""
        recurs = self._title_counts[key_of(title.text)] > 1
        if len(title.text) > _LONGEST_TITLE or (VERSION.search(title.text) and not recurs):
            return False
        if pattern("attribution").search(title.text):
            return False
        is_brief = recurs or len(title.text.split()) <= _MOST_WORDS
        if self.file.reader.own_verb(title):
            return is_brief
        topics = topics_of(title.text)
        if title.form == "bullet":
            return bool(topics - {"api", "elsewhere"}) and recurs
        return bool(topics) and is_brief

    @cached_property
    def _title_counts(self) -> Counter[str]:
        return Counter(key for items in self.sections for key in {key_of(t.text) for t in self.titles(items)})

    def title(self, model: Item, text: str | None = None) -> Title:
        """Copy a title, or with `text`, write another in its form."""
        file, start = self.file, model.line - 1
        wording = model.text
        if text is not None:
            around = _DECORATED.fullmatch(model.text)
            assert around is not None
            text = text.upper() if model.text.isupper() and model.text.isascii() else text
            after = "" if text.endswith((":", "：")) and model.form == "bullet" else around["after"]
            wording = around["before"] + (text.rstrip(":：") if after else text) + after
        if model.form == "heading":
            lines = retitled(file, file.outline.headings[start], wording)
        elif text is None:
            lines = text_of(file, start, model.last_line)
        else:
            lines = [(model.marker or " " * model.indent) + wording]
        alike = [t for t in self.titles(self.recent) if (t.form, t.level) == (model.form, model.level)]
        filled = [title for title in (model, *alike) if title.children]
        later = [t for t in (*alike, model) if t.children and t is not self.siblings(t)[0]]
        return Title(
            wording,
            tuple(lines),
            model.form,
            model.indent,
            above=blanks_before(file, self.start(later[0])) if later else self._usual_gap(model),
            below=blanks_from(file, filled[0].last_line) if filled else 1,
        )

    def _usual_gap(self, title: Item) -> int:
        return 0 if title.form == "bullet" and self.file.markup != "rst" else 1

    def start(self, item: Item) -> int:
        """Return the index of an item's first line, which may be its overline."""
        return self.file.outline.headings[item.line - 1].start if item.form == "heading" else item.line - 1

    def removal(self, item: Item) -> Splice:
        """Return the splice that takes out an item's own lines, and the blank ones after them."""
        return Splice(self.start(item), item.last_line + blanks_from(self.file, item.last_line), [])

    @cached_property
    def gap_below_heading(self) -> int:
        filled = (s for s in newest_first(self.file)[:_RECENT_SECTIONS] if self.text.items(s))
        sample = min(filled, key=lambda section: section.is_pending, default=None)
        gap = blanks_from(self.file, sample.heading.end) if sample else 1
        return max(gap, self.file.markup == "rst")
