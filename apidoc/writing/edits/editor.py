"""This module adds entries, fragments and commits to one section of a notes file."""

import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import groupby

from apidoc.changes.names import squashed
from apidoc.notes.document import NotesFile
from apidoc.notes.fragments import Fragment, FragmentFolder, FragmentType
from apidoc.notes.items import Item
from apidoc.notes.layout import BULLET
from apidoc.notes.outline import Section
from apidoc.notes.vocabulary import Vocabulary
from apidoc.writing.edits.lists import Block
from apidoc.writing.edits.parts import Parts, is_date_line, is_title
from apidoc.writing.edits.placement import Placement
from apidoc.writing.edits.routes import Route, Routes
from apidoc.writing.edits.splices import Splice, spliced
from apidoc.writing.edits.style import EntryStyle
from apidoc.writing.entries import Entry
from apidoc.writing.words import SPECIFIC_TOPICS, topics_of

OwnBlocks = Mapping[int, Block]
"""These entries, by their `id`, are worded already, and do not take the file's style."""


class SectionEditor:
    """An editor stands for one section of a file. Each addition gives an editor of the edited file."""

    def __init__(self, file: NotesFile, section: Section, vocabulary: Vocabulary, wraps: bool = True) -> None:
        self.file, self.section, self.vocabulary, self._wraps = file, section, vocabulary, wraps

    @cached_property
    def routes(self) -> Routes:
        return Routes(Parts(self.file, self.section), self.vocabulary)

    @property
    def _placement(self) -> Placement:
        return Placement(self.routes.parts, self._wraps)

    @property
    def has_entries(self) -> bool:
        parts = self.routes.parts
        return any(not (is_title(item) or is_date_line(item)) for item in parts.own)

    def spliced(self, splices: Iterable[Splice]) -> "SectionEditor":
        file, line = spliced(self.file, splices), self.section.heading.line
        # An addition that hides its own section is found out when the entries are checked.
        section = next((s for s in file.outline.sections if s.heading.line == line), self.section)
        return SectionEditor(file, section, self.vocabulary, self._wraps)

    def with_blocks(self, route: Route, blocks: Sequence[Block]) -> "SectionEditor":
        return self.spliced([self._placement.add(route, blocks)]) if blocks else self

    def with_entries(
        self, topic: str, entries: Sequence[Entry], own: OwnBlocks, plain: bool = False
    ) -> "SectionEditor":
        """Add each entry to the list of its feature if there is one, and else to that of its topic."""
        editor, homeless = self, []
        for entry in entries:
            if home := editor._list_of_feature(topic, entry):
                titles = editor.routes.to(topic).titles
                blocks = editor.worded(Route(titles, home), [entry], own, plain)
                editor = editor.spliced([editor._placement.append(home, blocks)])
            else:
                homeless.append(entry)
        route = editor.routes.to(topic)
        return editor.with_blocks(route, editor.worded(route, homeless, own, plain))

    def worded(self, route: Route, entries: Sequence[Entry], own: OwnBlocks, plain: bool) -> list[Block]:
        style = EntryStyle(self.routes, route, plain)
        return [
            block
            for entry in entries
            for block in ([own[id(entry)]] if id(entry) in own else style.blocks(entry))
        ]

    def _list_of_feature(self, topic: str, entry: Entry) -> list[Item]:
        symbol = entry.change.symbol
        for label, groups, names in self._labels(topic):
            if squashed(symbol.group or "") in groups or any(
                squashed(entry.feature) in name for name in names
            ):
                return label.bullets
        return []

    def _labels(self, topic: str) -> list[tuple[Item, set[str], set[str]]]:
        """Give each label above a list of names, with the groups and the names that it stands for."""
        routes, found = self.routes, []
        for label in routes.parts.titles(routes.parts.own):
            is_label = label.form == "bullet" and not routes.parts.is_standard(label)
            if is_label and any(routes.is_list_of(outer, topic) for outer in label.ancestors):
                names = {name for child in label.bullets for name in self.vocabulary.mentioned(child)}
                groups = {
                    self.vocabulary.symbols[name].group for name in names if name in self.vocabulary.symbols
                }
                shared = {squashed(group or "") for group in groups} if len(groups) == 1 else set()
                found.append((label, {*shared, squashed(label.text)} - {""}, set(map(squashed, names))))
        return found

    def route_of(self, folder: FragmentFolder, kind: FragmentType) -> Route:
        """Towncrier's types have titles of their own. Any other goes where such entries have gone."""
        topics = topics_of(kind.name)
        topic = next((topic for topic in SPECIFIC_TOPICS[::-1] if topic in topics), "other")
        if folder.is_towncriers or topic == "other":
            return self.routes.titled(kind.name)
        return self.routes.to(topic)

    def with_fragments(self, folder: FragmentFolder, fragments: Iterable[Fragment]) -> "SectionEditor":
        editor = self
        for kind, same in groupby(fragments, key=lambda fragment: fragment.type):
            references: dict[tuple[str, ...], list[str]] = {}
            for fragment in same:
                for block in _blocks_of(fragment, self.file) if kind.showcontent else ():
                    references.setdefault(tuple(block), []).append(fragment.reference)
                if not (kind.showcontent and fragment.file.text.strip()):
                    references.setdefault(("",), []).append(fragment.reference)
            blocks = [_with_references(block, each) for block, each in references.items()]
            editor = editor.with_blocks(editor.route_of(folder, kind), [b for b in blocks if b[0]])
        return editor


def _blocks_of(fragment: Fragment, file: NotesFile) -> list[list[str]]:
    """A fragment is one entry, or if it starts with a bullet, a list of them."""
    text = textwrap.dedent("\n".join(line.rstrip() for line in fragment.file.raw_lines)).strip("\n")
    if (fragment.file.markup, file.markup) == ("markdown", "rst"):
        text = re.sub(r"(?<![`:])`([^`\n]+)`(?![`_])", r"``\1``", text)
        text = re.sub(r"\[([^\[\]`]+)\]\((https?://[^()\s]+)\)", r"`\1 <\2>`__", text)
    if not BULLET.match(text):
        return [text.split("\n")] if text else []
    blocks: list[list[str]] = []
    width = 0
    for line in text.split("\n"):
        if (bullet := BULLET.match(line)) and not bullet[1]:
            width = bullet.end()
            blocks.append([line[width:]])
        else:
            blocks[-1].append(line.removeprefix(" " * width))
    return ["\n".join(block).rstrip().split("\n") for block in blocks]


def _with_references(block: Sequence[str], references: Iterable[str]) -> Block:
    """Put the issues at the end of the entry's first paragraph, unless it names them."""
    listed = ", ".join(
        r for r in dict.fromkeys(references) if r and not re.search(rf"{re.escape(r)}(?!\d)", " ".join(block))
    )
    if not listed or not block[0]:
        return block if block[0] else [listed]
    lines = list(block)
    end = next(
        (
            i
            for i, line in enumerate(lines)
            if i and (not line or BULLET.match(line) or line.startswith("```"))
        ),
        len(lines),
    )
    text = lines[end - 1].rstrip(":")
    lines[end - 1] = f"{text} ({listed}){lines[end - 1][len(text) :]}"
    return lines
