"""Classifies each entry of the notes once: its verbs, its topic, and the symbols that it mentions."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from apidoc.changes.features import Family
from apidoc.model.changes import Verb
from apidoc.model.symbols import TYPE_KINDS
from apidoc.notes.abbreviations import SPELLING
from apidoc.notes.document import NotesFile
from apidoc.notes.items import Item
from apidoc.notes.prose import LONGEST_ENTRY, terms_of, verbs_in
from apidoc.notes.vocabulary import SENTENCE_END, Vocabulary, without_markup
from apidoc.notes.words import has, pattern

Topic = Literal["api", "aside", "plan"]
"""An aside is about fixes, speed, tests or documentation, and a plan is a known issue or still to come."""
_LONGEST_LABEL = 200


@dataclass(frozen=True, eq=False)
class NotesEntry:
    """A heading, list item or paragraph, as the audit reads it."""

    item: Item
    above: "NotesEntry | None"
    prose: str
    """Its text, with § for each function or constant: `k_pool_open` says nothing of `k_pool_close`."""
    verbs: frozenset[Verb]
    """The kinds of change that it, or a heading above it, speaks of."""
    topic: Topic
    mentions: frozenset[str]
    """The symbols that it mentions, if only by a short name or a wildcard."""
    names: frozenset[str]
    """The symbols whose whole names it spells out."""

    @cached_property
    def sentences(self) -> list["Sentence"]:
        texts = [] if self.item.form == "literal" else filter(None, SENTENCE_END.split(self.prose))
        return [Sentence(self, text) for text in texts]

    @cached_property
    def labels(self) -> frozenset[str]:
        """The terms of the headings and lead-ins above it."""
        if self.above is None or len(self.above.prose) > _LONGEST_LABEL:
            return frozenset()
        return terms_of(self.above.prose) | self.above.labels


@dataclass(frozen=True, eq=False)
class Sentence:
    """One sentence of an entry."""

    entry: NotesEntry
    text: str

    @cached_property
    def verbs(self) -> frozenset[Verb]:
        above = self.entry.above
        return verbs_in(self.text) | (above.verbs if above else frozenset())

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms_of(self.text)

    @property
    def names_symbols(self) -> bool:
        return "§" in self.text


def subject_of(text: str) -> str:
    """Return the start of a sentence, up to what it says in passing."""
    return pattern("in_passing").split(pattern("leads_to_subject").sub(" ", text), maxsplit=1)[0]


class Entries:
    """Some entries of one notes file, indexed by the symbols that they mention."""

    def __init__(self, items: Iterable[Item], file: NotesFile, vocabulary: Vocabulary) -> None:
        self._file, self._vocabulary = file, vocabulary
        self._classified: dict[Item, NotesEntry] = {}
        self.all = list(map(self._entry, items))
        self.by_name: dict[str, list[NotesEntry]] = defaultdict(list)
        for entry in self.all:
            for name in entry.mentions:
                self.by_name[name].append(entry)

    @cached_property
    def sentences(self) -> list[Sentence]:
        """The sentences that may announce a change to the API."""
        return [sentence for entry in self.all if entry.topic == "api" for sentence in entry.sentences]

    def of(self, family: Family) -> list[NotesEntry]:
        """Return the entries that mention a family. One that names only an old variant must have the verb."""
        change, variants = family.changes[0], self._vocabulary.variants
        names = [each.name for each in family.changes]
        # To name a table that was there before is to say nothing of one function in it.
        parent = None if change.symbol.parent in self._vocabulary.old_tables else change.symbol.parent
        if parent and (change.kind == "enumerator" or not change.breaking):
            names.append(parent)
        entries = [entry for name in names for entry in self.by_name.get(name, ())]
        if entries or change.change == "removed":
            return entries
        marks = set.intersection(*(variants.marks(each.name) for each in family.changes))
        return [
            entry
            for name in variants.of(change.name)
            for entry in self.by_name.get(name, ())
            if change.change in entry.verbs or (marks and marks <= terms_of(entry.item.text))
        ]

    def listing(self, family: Family) -> list[NotesEntry]:
        """Return the entries that spell out the whole name of one of its variants, and not as an example."""
        names = {change.name for change in family.changes}
        spelling = (entry for entry in self.of(family) if not names.isdisjoint(entry.names))
        return [entry for entry in spelling if not has("only_examples", entry.item.text)]

    def _entry(self, item: Item) -> NotesEntry:
        if item not in self._classified:
            above = self._entry(item.parent) if item.parent else None
            prose = SPELLING.sub(self._without_symbol, without_markup(item.text[:LONGEST_ENTRY]))
            verbs = verbs_in(prose)
            self._classified[item] = NotesEntry(
                item,
                above,
                prose,
                verbs | above.verbs if above else verbs,
                self._topic(item, prose, verbs, above),
                frozenset(self._vocabulary.mentioned(item, self._file.settings.lists == "groups")),
                frozenset(self._vocabulary.in_full(item)),
            )
        return self._classified[item]

    def _topic(self, item: Item, prose: str, verbs: frozenset[Verb], above: NotesEntry | None) -> Topic:
        if self._file.reader.is_planned(item):
            return "plan"
        subject = subject_of(prose)
        if has("aside", " ".join(subject.split()[:3])) and not (item.form == "heading" and verbs):
            return "aside"
        is_news = has("added", subject) or not verbs.isdisjoint(("removed", "deprecated"))
        return "aside" if above and above.topic == "aside" and not is_news else "api"

    def _without_symbol(self, word: re.Match[str]) -> str:
        vocabulary = self._vocabulary
        kinds = {vocabulary.symbols[name].kind for name in vocabulary.meanings(word[0])}
        is_symbol = (kinds and not kinds & TYPE_KINDS) or vocabulary.is_unknown(word[0])
        return "§" if is_symbol and not re.fullmatch("[A-Z]?[a-z]+", word[0]) else word[0]
