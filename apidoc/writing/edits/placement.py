"""Puts new entries at the end of a route, and writes the titles that are still missing."""

from collections.abc import Sequence

from apidoc.changes.names import squashed
from apidoc.notes.items import Item
from apidoc.notes.layout import indent_of
from apidoc.writing.edits.lists import Block, ListLayout, numbered
from apidoc.writing.edits.parts import Parts, Title, is_title, key_of
from apidoc.writing.edits.remarks import UNSEEN, with_unseen
from apidoc.writing.edits.routes import Route
from apidoc.writing.edits.splices import Splice, blanks_from, text_of
from apidoc.writing.words import SPECIFIC_TOPICS, placeholder_subject, topics_of

_ORDER = (*SPECIFIC_TOPICS, "known_issues")


class Placement:
    """Works out the splices that add entries to one section."""

    def __init__(self, parts: Parts, wraps: bool = True) -> None:
        self._parts, self._file, self._layout = parts, parts.file, ListLayout(parts, wraps)

    def add(self, route: Route, blocks: Sequence[Block]) -> Splice:
        """Follow a route as far as the section has its titles, and write the rest."""
        parts, missing = self._parts, list(route.titles)
        parent = None if missing else parts.introduction(parts.own)
        shift = 0
        while missing and (found := self._find(missing[0], parent)):
            parent, shift = found, found.indent - missing.pop(0).indent
        children, marker = parts.children(parent), self._marker(route)
        existing = parts.entries(children)
        has_bullets = bool(existing) and existing[0].form == "bullet"
        if missing[1:] and missing[0].form == "paragraph" and has_bullets:
            missing.pop(0)  # the list is there already, without its "Changes:"
        if not missing and (has_bullets or (existing and not marker.strip())):
            return self.append(existing, blocks)
        body = self._layout.lines(_shifted(marker, shift), blocks, route.entries)
        for title in reversed(missing):
            body = [*(_shifted(line, shift) for line in title.lines), *[""] * title.below, *body]
        starts_a_part = bool(missing) and missing[0].form == "heading"
        for item in children[-1:] if starts_a_part else existing:
            if item in existing and self._is_placeholder(item):
                return self._in_place_of(item, body)
        return self._into(parent, missing[0] if missing else None, route, body)

    def append(self, entries: Sequence[Item], blocks: Sequence[Block]) -> Splice:
        """Add to a list of this section, or take the place of its "None."."""
        last = entries[-1]
        marker = last.marker or " " * last.indent
        if self._is_placeholder(last):
            return self._in_place_of(last, self._layout.lines(marker, blocks, entries))
        index = self._parts.text.after(last, self._parts.section)
        is_nested_rst = self._file.markup == "rst" and bool(last.children or blocks[0][1:])
        follows_html = self._file.raw_lines[index - 1].lstrip().startswith("</")
        gap = [""] * max(self._layout.gap_between(entries), is_nested_rst, follows_html)
        return Splice(index, index, [*gap, *self._layout.lines(numbered(marker, 1), blocks, entries)])

    def _is_placeholder(self, item: Item) -> bool:
        """Return whether an entry is only a placeholder. "No ABI changes" says something of its own."""
        file, subject = self._file, placeholder_subject(item.text)
        own = "\n".join(text_of(file, item.line - 1, item.last_line))
        if subject is None or item.children or "-->" in UNSEEN.sub("", own):
            return False
        title = item.parent.text if item.parent else ""
        is_about_its_title = squashed(subject) in squashed(title) or (
            topics_of(item.text) & topics_of(title) & set(SPECIFIC_TOPICS)
        )
        is_copied = sum(other.text == item.text for other in self._parts.recent) > 1
        return bool(is_about_its_title or (is_copied and self._parts.siblings(item) == [item]))

    def _in_place_of(self, item: Item, lines: Sequence[str]) -> Splice:
        start, end = item.line - 1, item.last_line
        return Splice(start, end, with_unseen(lines, text_of(self._file, start, end)))

    def _find(self, title: Title, parent: Item | None) -> Item | None:
        children = self._parts.children(parent)
        return next((c for c in children if key_of(c.text) == key_of(title.text) and is_title(c)), None)

    def _marker(self, route: Route) -> str:
        """Return the first marker of a new list. That of a paragraph is only its indentation."""
        parts = self._parts
        if route.entries:
            return numbered(route.entries[0].marker, None) or " " * route.entries[0].indent
        bullet = next((item.marker.lstrip() for item in parts.recent if item.form == "bullet"), "- ")
        if route.titles and route.titles[-1].form == "bullet":
            indent = route.titles[-1].indent + 2
        else:
            indent = 2 if parts.section.heading.form == "bullet" else 0
        return " " * indent + numbered(bullet, None)

    def _into(self, parent: Item | None, title: Title | None, route: Route, body: list[str]) -> Splice:
        """Put a new list, or a new title with its list, among what stands below `parent`."""
        parts, file = self._parts, self._file
        if before := self._what_comes_before(title, parts.children(parent)):
            index = parts.text.after(before[-1], parts.section)
            if parent is None and before == parts.children(None):
                index = max(index, parts.text.end(parts.section))
            starts_a_list = title is None or (title.form == "bullet" and before[-1].form != "bullet")
            gap = 1 if starts_a_list or title is None else title.above
        else:
            index = parent.last_line if parent else parts.section.heading.end
            gap = parts.title(parent).below if parent else parts.gap_below_heading
        index = parts.text.outside(index, parts.section)
        following = index + blanks_from(file, index)
        if "".join(text_of(file, following, following + 1)).strip() in ("-", "*"):
            return Splice(following, following + 1, body)  # a bullet that waits for its text
        closing = route.titles[0].above if route.titles and route.titles[0].form != "bullet" else 1
        touches_the_next = index == following < len(file.raw_lines)
        return Splice(index, index, [*[""] * gap, *body, *[""] * (closing if touches_the_next else 0)])

    def _what_comes_before(self, title: Title | None, children: list[Item]) -> list[Item]:
        """Return the children that go before a new list or title.

        Entries come before all titles. Titles go in the order of an earlier section, or else in the usual
        one.
        """
        if title is None or title.form == "bullet":
            return [child for child in children if not is_title(child) or child.form == "bullet"]
        parts, key, rank = self._parts, key_of(title.text), _rank(title.text)
        is_later: dict[str, bool] = {}
        for items in parts.sections[::-1]:
            keys = [key_of(item.text) for item in parts.titles(items)]
            if key in keys:
                is_later |= {other: index > keys.index(key) for index, other in enumerate(keys)}
        for position, child in enumerate(children):
            other = _rank(child.text)
            is_usually_later = rank is not None and other is not None and other > rank
            if is_title(child) and is_later.get(key_of(child.text), is_usually_later):
                return children[:position]
        return children


def _rank(title: str) -> int | None:
    topics = topics_of(title)
    return next((rank for rank, topic in enumerate(_ORDER) if topic in topics), None)


def _shifted(line: str, columns: int) -> str:
    return " " * columns + line if columns >= 0 else line[min(-columns, indent_of(line)) :]
