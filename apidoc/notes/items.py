"""The entries of a section, each under the heading, lead-in or list item that introduces it."""

import re
from dataclasses import dataclass, field
from typing import Literal

from apidoc import limits
from apidoc.errors import ApidocError
from apidoc.notes.outline import BULLET, Outline, Section

_LABELLED = re.compile(r"[\w,/ -]{1,24}: \S")
_LEADS_IN = re.compile(r"[:：][*_]*\Z|\A(\*\*|__)[^*_]+\1\Z")
_NOT_PUBLISHED = re.compile(r"\s*(?:\.\. (?![\w:-]+::|[_|\[])|\[[^\]]+\]: \S+\Z)")


@dataclass(eq=False)
class Item:
    line: int
    """Counted from 1."""
    text: str
    form: Literal["heading", "bullet", "paragraph", "literal"]
    indent: int = 0
    marker: str = ""
    """All of a bullet's first line up to its text."""
    parent: "Item | None" = None
    children: list["Item"] = field(default_factory=list)
    last_line: int = 0
    level: int = 0

    @property
    def end(self) -> int:
        """The last line of all that stands under it."""
        return self.children[-1].end if self.children else self.last_line


def items_of(outline: Outline, section: Section, path: str) -> list[Item]:
    items = _blocks(outline, section)
    open_items: list[Item] = []
    for item in items:
        while open_items and not _introduces(open_items[-1], item):
            open_items.pop()
        if open_items:
            item.parent = open_items[-1]
            item.parent.children.append(item)
        open_items.append(item)
        if len(open_items) > limits.NESTING:
            raise ApidocError(
                f"{path}:{item.line}: lists nest past the limit of {limits.NESTING} levels. Flatten them."
            )
    return items


def _introduces(outer: Item, item: Item) -> bool:
    if outer.form == "heading":
        return item.form != "heading" or item.level > outer.level
    if item.form == "heading" or outer.form == "literal":
        return False
    if outer.form == "bullet":
        return item.indent > outer.indent
    is_label = bool(_LEADS_IN.search(outer.text)) or (len(outer.text) < 30 and outer.text[-1] not in ".。")
    return is_label and (
        item.indent > outer.indent or (item.indent == outer.indent and item.form != "paragraph")
    )


def _blocks(outline: Outline, section: Section) -> list[Item]:
    items: list[Item] = []
    parts: list[list[str]] = []
    skip_until, comment_indent = section.heading.end, None
    for index in range(section.heading.end, section.end):
        line = outline.lines[index].expandtabs(4)
        text = line.lstrip()
        indent = len(line) - len(text)
        if index < skip_until or not text or (comment_indent is not None and indent > comment_indent):
            continue
        comment_indent = indent if _NOT_PUBLISHED.match(line) else None
        if comment_indent is not None or not re.search(r"\w", text):
            continue
        item = Item(index + 1, text, "paragraph", indent, last_line=index + 1)
        if heading := outline.headings.get(index):
            item = Item(index + 1, heading.title, "heading", last_line=heading.end, level=heading.level)
            skip_until = heading.end
        elif index in outline.literal_lines:
            item.form = "literal"
        elif bullet := BULLET.match(outline.lines[index]):
            item.form, item.marker, item.text = "bullet", bullet[0], outline.lines[index][bullet.end() :]
        elif items and items[-1].last_line == index and _continues(items[-1], parts[-1][-1], item):
            parts[-1].append(text)
            items[-1].last_line = index + 1
            continue
        items.append(item)
        parts.append([item.text])
    for item, lines in zip(items, parts, strict=True):
        item.text = " ".join(lines)
    return items


def _continues(previous: Item, previous_line: str, item: Item) -> bool:
    """Plain changelogs have one entry on each line, with no bullet."""
    if previous.form in ("heading", "literal") or item.text.startswith("|"):
        return False
    if previous.form == "bullet":
        return item.indent > previous.indent or not _LEADS_IN.search(item.text)
    if _LEADS_IN.search(previous_line) or re.fullmatch(r"[\w`(),]+", previous_line, re.ASCII):
        return False
    starts_entry = _LABELLED.match(item.text) or (item.text[0].isupper() and len(previous_line) < 60)
    return item.indent > previous.indent or not starts_entry
