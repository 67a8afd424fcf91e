"""Where a missing entry belongs in a section, and how its neighbours are written."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from apidoc.changes.names import squashed
from apidoc.model import Change, Verb
from apidoc.notes.document import NotesFile
from apidoc.notes.editing import Insertion
from apidoc.notes.headings import end_of_text, heading_lines, newest_first, styles_below
from apidoc.notes.items import Item, items_of
from apidoc.notes.outline import Section
from apidoc.notes.vocabulary import Vocabulary


class Wording(Protocol):
    """Text in the file's markup and language."""

    def entry(self, change: Change, *, quoted: bool, described: bool) -> str: ...
    def sentence(self, change: Change) -> str: ...
    def label(self, group: str, *, quoted: bool) -> str: ...
    def lead_in(self, verb: Verb) -> str: ...
    def heading(self, verb: Verb) -> str: ...


class _ListStyle(NamedTuple):
    marker: str = "- "
    is_loose: bool = False
    quoted: bool = True
    described: bool = True


class Placement:
    def __init__(self, file: NotesFile, section: Section, vocabulary: Vocabulary, wording: Wording) -> None:
        self._file = file
        self._section = section
        self._vocabulary = vocabulary
        self._wording = wording
        self._items = items_of(file.outline, section, file.path)
        # An empty section is written as the newest one that is not.
        examples = (items_of(file.outline, other, file.path) for other in newest_first(file))
        self._example = self._items or next(filter(None, examples), [])

    def insertions(self, changes: Sequence[Change]) -> Iterator[Insertion]:
        by_verb = defaultdict(list)
        for change in changes:
            by_verb[change.change].append(change)
        lists = {self._file.reader.own_verb(item): item for item in self._items if self._is_a_list(item)}
        for verb in sorted(
            by_verb,
            key=lambda verb: (verb not in lists, ("added", "changed", "deprecated", "removed").index(verb)),
        ):
            if lead := lists.get(verb):
                yield from self._into(lead, by_verb[verb])
            else:
                yield self._new_list(verb, by_verb[verb])

    def _is_a_list(self, item: Item) -> bool:
        holds_sections = any(child.form == "heading" for child in item.children)
        return (
            item.form != "literal" and not holds_sections and (item.form == "heading" or bool(item.children))
        )

    def _into(self, lead: Item, changes: list[Change]) -> Iterator[Insertion]:
        bullets = _bullets(lead)
        groups = [
            item
            for item in bullets
            if _bullets(item)
            and self._file.reader.verb_below(item) == self._file.reader.own_verb(lead)
            and not self._file.reader.own_verb(item)
        ]
        if not bullets:
            style = _ListStyle(" " * lead.indent + self._usual_marker())
            yield Insertion(self._after(lead), self._entries(changes, style), is_block=True)
            return
        by_group = defaultdict(list)
        for change in changes:
            by_group[change.symbol.group if groups else None].append(change)
        existing = {group: item for item in groups for group in self._groups_in(item)}
        for group in sorted(by_group, key=lambda group: squashed(group or "") not in existing):
            if home := existing.get(squashed(group or "")):
                yield self._append(_bullets(home), by_group[group])
            elif group is None:
                yield self._append(bullets, by_group[group])
            else:
                inner = self._style(_bullets(groups[-1]))
                label = groups[-1].marker + self._wording.label(group, quoted="`" in groups[-1].text)
                gap = (
                    [""] if self._follows_blank(_bullets(groups[-1])[0]) or self._file.markup == "rst" else []
                )
                lines = [*gap, label, *gap, *self._entries(by_group[group], inner)]
                yield Insertion(self._after(bullets[-1]), lines[1:] if gap else lines, is_block=bool(gap))

    def _groups_in(self, item: Item) -> Iterator[str]:
        for child in item.children:
            for name in self._vocabulary.mentioned(child):
                if group := self._vocabulary.symbols[name].group:
                    yield squashed(group)
        if label := squashed(item.text):
            yield label

    def _append(self, siblings: list[Item], changes: list[Change]) -> Insertion:
        style = self._style(siblings)
        needs_gap = style.is_loose or (bool(siblings[-1].children) and self._file.markup == "rst")
        return Insertion(self._after(siblings[-1]), self._entries(changes, style), is_block=needs_gap)

    def _new_list(self, verb: Verb, changes: list[Change]) -> Insertion:
        own_verb = self._file.reader.own_verb
        end = end_of_text(self._file, self._section.heading.end, self._section.end)
        lead_ins = [
            i
            for i in self._items
            if i.form != "heading" and own_verb(i) not in (None, "changed") and _bullets(i)
        ]
        if lead_ins:
            lead, names = lead_ins[-1], _bullets(lead_ins[-1])
            style = self._style(_bullets(names[0]) or names)._replace(marker=names[0].marker)
            gap = [""] if self._follows_blank(names[0]) or self._file.markup == "rst" else []
            opening = (lead.marker or " " * lead.indent) + self._wording.lead_in(verb)
            lines = [opening, *gap, *self._entries(changes, style)]
            return Insertion(self._after(lead), lines, is_block=bool(gap) or lead.form == "paragraph")
        headings = [item for item in self._example if item.form == "heading"]
        flat = [
            item for item in self._example if item.form == "bullet" and not _under(item, "bullet", "heading")
        ]
        is_marked = self._section.heading.form in ("hashes", "underlined")
        if (headings and not (flat and self._items)) or (
            is_marked and not flat and self._file.markup != "text"
        ):
            known = self._file.outline.headings.get(headings[0].line - 1) if headings else None
            heading = heading_lines(
                known or styles_below(self._file, self._section.heading)[0], self._wording.heading(verb)
            )
            return Insertion(
                end, [*heading, "", *self._entries(changes, _ListStyle(self._usual_marker()))], is_block=True
            )
        sentences = [self._wording.sentence(change) for change in changes]
        if flat and self._items:
            style = self._style([item for item in flat if item.parent is flat[0].parent])
            last = [item for item in flat if item.parent is flat[0].parent][-1]
            return Insertion(
                self._after(last), _listed(sentences, style), style.is_loose or bool(last.children)
            )
        has_no_bullets = self._file.markup == "text" and self._example and not flat
        indent = "  " if self._section.heading.form == "bullet" else ""
        style = self._style(flat) if flat else _ListStyle("" if has_no_bullets else f"{indent}- ")
        return Insertion(end, _listed(sentences, style), is_block=not has_no_bullets)

    def _style(self, siblings: list[Item]) -> _ListStyle:
        named = [item for item in siblings if self._vocabulary.mentioned(item)]
        return _ListStyle(
            marker=siblings[-1].marker,
            is_loose=len(siblings) > 1 and self._follows_blank(siblings[-1]),
            quoted=not named or any("`" in item.text for item in named),
            described=not named or any(re.search(r"[\s：，]", item.text.strip()) for item in named),
        )

    def _usual_marker(self) -> str:
        return next((item.marker.lstrip() for item in self._example if item.form == "bullet"), "- ")

    def _entries(self, changes: list[Change], style: _ListStyle) -> list[str]:
        return _listed(
            [self._wording.entry(c, quoted=style.quoted, described=style.described) for c in changes], style
        )

    def _follows_blank(self, item: Item) -> bool:
        return not self._file.outline.lines[item.line - 2]

    def _after(self, item: Item) -> int:
        """Past the item, and past what only draws its last part: a closing fence, a table's border."""
        lines, index = self._file.outline.lines, item.end
        while index < self._section.end and (
            index in self._file.outline.literal_lines or re.fullmatch(r"\s+\W+", lines[index])
        ):
            index += 1
        return index


def _bullets(item: Item) -> list[Item]:
    return [child for child in item.children if child.form == "bullet"]


def _under(item: Item, *forms: str) -> bool:
    return item.parent is not None and (item.parent.form in forms or _under(item.parent, *forms))


def _listed(texts: list[str], style: _ListStyle) -> list[str]:
    lines = [
        line
        for text in texts
        for line in (("", style.marker + text) if style.is_loose else (style.marker + text,))
    ]
    return lines[1:] if style.is_loose else lines
