"""This module puts new entries at the end of a route, and writes the titles that are still missing."""

import re
import textwrap
from collections.abc import Callable, Sequence
from functools import cached_property

from apidoc.notes.items import Item
from apidoc.notes.layout import indent_of
from apidoc.writing.edits.parts import Parts, Title, is_title, key_of
from apidoc.writing.edits.routes import Route
from apidoc.writing.edits.splices import Splice, blanks_before, blanks_from
from apidoc.writing.words import SPECIFIC_TOPICS, is_placeholder, topics_of

Block = Sequence[str]
"""A block is an entry with no bullet: its text, and then any lines that stand below it."""
_WIDEST_WRAPPED = 125
_NARROW = 80
_FEWEST_TO_SHOW_A_WIDTH = 20
_UNSAFE_BREAK = re.compile(r" (?![^\W\d]\w|[`(]|a )")
"""A line that started with anything but a word could be read as a bullet or a heading."""
_ORDER = (*SPECIFIC_TOPICS, "known_issues")


class Placement:
    """A placement gives the splices that add entries to one section."""

    def __init__(self, parts: Parts, wraps: bool = True) -> None:
        self._parts, self._file, self._wraps = parts, parts.file, wraps

    def add(self, route: Route, blocks: Sequence[Block]) -> Splice:
        parts, missing = self._parts, list(route.titles)
        parent = None if missing else parts.introduction(parts.own)
        shift = 0
        while missing and (found := self._find(missing[0], parent)):
            parent, shift = found, found.indent - missing.pop(0).indent
        children = parts.children(parent)
        existing = parts.entries(children)
        if missing[1:] and missing[0].form == "paragraph" and existing and existing[0].form == "bullet":
            missing.pop(0)  # the list is there already, without its "Changes:"
        if not missing and existing and (existing[0].form == "bullet" or not self._has_bullets(route)):
            return self.append(existing, blocks)
        marker = self._marker(route)
        body = self._listed(_shifted(marker, shift) if marker else " " * self._indent(route), blocks, route)
        for title in reversed(missing):
            body = [*(_shifted(line, shift) for line in title.lines), *[""] * title.below, *body]
        placeholder = next((item for item in existing if is_placeholder(item.text)), None)
        if placeholder and not (missing and missing[0].form == "heading"):
            return Splice(placeholder.line - 1, placeholder.last_line, body)
        if placeholder and placeholder is children[-1]:
            return Splice(placeholder.line - 1, placeholder.last_line, body)
        return self._into(parent, missing[0] if missing else None, route, body)

    def append(self, entries: Sequence[Item], blocks: Sequence[Block]) -> Splice:
        """Add to a list of this section, or take the place of its "None."."""
        last = entries[-1]
        marker = last.marker or " " * last.indent
        if is_placeholder(last.text) and not last.children:
            return Splice(last.line - 1, last.last_line, self._listed(marker, blocks, Route((), entries)))
        following = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), marker)
        gap = self._gap_between(entries)
        if self._file.markup == "rst" and (last.children or blocks[0][1:]):
            gap = max(gap, 1)
        index = self._parts.text.after(last, self._parts.section)
        if index > last.end and self._file.raw_lines[index - 1].lstrip().startswith("</"):
            gap = max(gap, 1)  # HTML runs on to the next blank line
        return Splice(index, index, [*[""] * gap, *self._listed(following, blocks, Route((), entries))])

    def _find(self, title: Title, parent: Item | None) -> Item | None:
        children = self._parts.children(parent)
        return next((c for c in children if key_of(c.text) == key_of(title.text) and is_title(c)), None)

    def _has_bullets(self, route: Route) -> bool:
        return bool(self._marker(route))

    def _marker(self, route: Route) -> str:
        """Give the first marker of a new list, with its indentation. Paragraphs have none."""
        parts = self._parts
        if route.entries:
            return re.sub(r"\d+", "1", route.entries[0].marker)
        bullet = next((item.marker.lstrip() for item in parts.recent if item.form == "bullet"), "- ")
        if route.titles and route.titles[-1].form == "bullet":
            indent = route.titles[-1].indent + 2
        else:
            indent = 2 if parts.section.heading.form == "bullet" else 0
        return " " * indent + re.sub(r"\d+", "1", bullet)

    def _indent(self, route: Route) -> int:
        return route.entries[0].indent

    def _into(self, parent: Item | None, title: Title | None, route: Route, body: list[str]) -> Splice:
        """Put a new list, or a new title with its list, among what stands below `parent`."""
        parts, file = self._parts, self._file
        children = parts.children(parent)
        if title is None or title.form == "bullet":
            before = [child for child in children if not is_title(child) or child.form == "bullet"]
        else:
            later = self._titles_after(title)
            first_later = next((c for c in children if is_title(c) and later(c)), None)
            before = children[: children.index(first_later)] if first_later else children
        if before:
            index = parts.text.after(before[-1], parts.section)
            is_next_bullet = title is not None and title.form == before[-1].form == "bullet"
            gap = title.above if title and (is_next_bullet or title.form != "bullet") else 1
            if parent is None and before == children:
                index = max(index, parts.text.end(parts.section))
        else:
            index = parent.last_line if parent else parts.section.heading.end
            gap = parts.title(parent).below if parent else parts.gap_below_heading
        index = parts.text.outside(index, parts.section)
        blanks = blanks_from(file, index)
        if "".join(file.raw_lines[index + blanks : index + blanks + 1]).strip() in ("-", "*"):
            return Splice(index + blanks, index + blanks + 1, body)  # a bullet that waits for its text
        closing = route.titles[0].above if route.titles and route.titles[0].form != "bullet" else 1
        has_follower = index < len(file.raw_lines) and not blanks
        return Splice(index, index, [*[""] * gap, *body, *[""] * (closing if has_follower else 0)])

    def _titles_after(self, title: Title) -> Callable[[Item], bool]:
        """Tell which titles come after this one: as in an earlier section, or else as is usual."""
        parts, key = self._parts, key_of(title.text)
        follows: dict[str, bool] = {}
        for items in parts.sections[::-1]:
            keys = [key_of(item.text) for item in parts.titles(items)]
            if key in keys:
                follows |= {other: index > keys.index(key) for index, other in enumerate(keys)}

        def is_later(item: Item) -> bool:
            own, other = _rank(title.text), _rank(item.text)
            return follows.get(key_of(item.text), own is not None and other is not None and other > own)

        return is_later

    def _listed(self, marker: str, blocks: Sequence[Block], route: Route) -> list[str]:
        gap, lines = self._gap_between(route.entries), list[str]()
        for position, (text, *below) in enumerate(blocks):
            numbered = re.sub(r"\d+", lambda number, step=position: str(int(number[0]) + step), marker)  # type: ignore[misc]
            is_nested = self._file.markup == "rst" and any(block[1:] for block in blocks)
            lines += [""] * max(gap, is_nested) if position else []
            lines += (
                self._wrapped(numbered, text)
                if not below or not below[0][:1].isalnum()
                else [numbered + text]
            )
            lines += [line and " " * len(numbered.expandtabs(4)) + line for line in below]
        return lines

    def _gap_between(self, entries: Sequence[Item]) -> int:
        """Give the number of blank lines between two entries of such a list."""
        parts = self._parts
        if not entries:
            return 0
        if entries[0].form == "paragraph" and self._file.markup != "text":
            return 1
        if len(entries) < 2:
            alike = (item for item in parts.recent if item.marker == entries[0].marker and not is_title(item))
            entries = next((found for item in alike if len(found := parts.siblings(item)) > 1), entries)
        gaps = [min(1, blanks_before(self._file, item.line - 1)) for item in entries[1:][-3:]]
        return max(gaps, key=gaps.count, default=0)

    def _wrapped(self, marker: str, text: str) -> list[str]:
        if not (self._wraps and self._wrapping):
            return [marker + text]
        width, hanging = self._wrapping
        if not (marker.strip() or hanging or self._file.markup != "text"):
            return [marker + text]  # a second line would look like another entry
        indent = " " * (len(marker.expandtabs(4)) if marker.strip() else len(marker) + hanging)
        if marker.startswith("\t"):
            indent = re.sub(r"\S", " ", marker)
        lines = textwrap.wrap(
            _UNSAFE_BREAK.sub("\0", text),
            width,
            initial_indent=marker,
            subsequent_indent=indent,
            break_long_words=False,
            break_on_hyphens=False,
        )
        return [line.replace("\0", " ") for line in lines]

    @cached_property
    def _wrapping(self) -> tuple[int, int] | None:
        """Give the width that the file's entries are wrapped at, and the hanging indent of its paragraphs."""
        lines = self._file.outline.lines
        entries = [item for item in self._parts.recent if item.form in ("bullet", "paragraph")]
        wrapped = [item for item in entries if item.last_line > item.line]
        widths = sorted(len(line) for item in wrapped for line in lines[item.line - 1 : item.last_line - 1])
        longest = max((len(lines[item.line - 1]) for item in entries), default=0)
        if not widths and len(entries) >= _FEWEST_TO_SHOW_A_WIDTH and longest <= _NARROW:
            return _NARROW, 0
        if not widths or (width := widths[len(widths) * 9 // 10]) > _WIDEST_WRAPPED or width < 50:
            return None
        too_long = [item for item in entries if item.last_line == item.line and len(item.text) > width + 10]
        if len(too_long) > len(wrapped):
            return None
        hanging = (indent_of(lines[item.line]) - item.indent for item in wrapped if item.form == "paragraph")
        return max(width, 70), max(0, next(hanging, 0))


def _rank(title: str) -> int | None:
    topics = topics_of(title)
    return next((rank for rank, topic in enumerate(_ORDER) if topic in topics), None)


def _shifted(line: str, columns: int) -> str:
    return " " * columns + line if columns >= 0 else line[min(-columns, indent_of(line)) :]
