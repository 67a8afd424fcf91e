"""This module learns how a list is written, so that new entries look like their neighbours."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from apidoc.notes.document import NotesFile
from apidoc.notes.items import Item
from apidoc.notes.vocabulary import Vocabulary


class ListStyle(NamedTuple):
    """A list style says how the entries of one list are marked and worded."""

    marker: str = "- "
    """That of the entry before, with its indentation."""
    is_loose: bool = False
    quoted: bool = True
    described: bool = True
    has_verbs: bool = False
    """Entries say "Added `k_run`" themselves."""

    def lines(self, texts: Sequence[str]) -> list[str]:
        entries = [self.advanced(step).marker + text for step, text in enumerate(texts, 1)]
        return [line for entry in entries for line in ("", entry)][1:] if self.is_loose else entries

    def advanced(self, steps: int) -> "ListStyle":
        return self._replace(marker=re.sub(r"\d+", lambda number: str(int(number[0]) + steps), self.marker))

    def restarted(self) -> "ListStyle":
        return self._replace(marker=re.sub(r"\d+", "0", self.marker))


def style_of(siblings: Sequence[Item], file: NotesFile, vocabulary: Vocabulary) -> ListStyle:
    recent = siblings[-20:]
    named = [item for item in recent if vocabulary.mentioned(item)]
    return ListStyle(
        marker=siblings[-1].marker,
        is_loose=len(siblings) > 1 and follows_blank(siblings[-1], file),
        quoted=not named or any("`" in item.text for item in named),
        described=not named or any(re.search(r"[\s：，]", item.text.strip()) for item in named),
        has_verbs=all(map(file.reader.starts_with_verb, recent)),
    )


def follows_blank(item: Item, file: NotesFile) -> bool:
    return not file.outline.lines[item.line - 2]
