"""Chooses the list that an entry belongs in, by where such entries have gone before.

The first of these that exists is taken:

1. The section's own list for the topic.
2. The list that most recent sections put such entries in, unless a fitting title has replaced it.
3. A recent title that fits the topic.
4. The file's title for additions, reworded for the topic.
5. A general title such as "API changes", or a list under no title.
6. A new title.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from apidoc.notes.items import Item
from apidoc.notes.vocabulary import Vocabulary
from apidoc.render.phrases import phrase
from apidoc.writing.edits.headings import heading_lines, styles_below
from apidoc.writing.edits.parts import Parts, Title, is_title, key_of
from apidoc.writing.edits.precedents import NO_PLACE_FOR_API, Precedents
from apidoc.writing.words import SPECIFIC_TOPICS, is_placeholder, topics_of

_NEXT_BEST = {"removed": "breaking", "breaking": "changed", "security": "fixed"}


class Route(NamedTuple):
    """The way from a section's heading, through its titles, to a list."""

    titles: tuple[Title, ...]
    entries: Sequence[Item] = ()
    """The entries of such a list, in this section or another."""
    precedents: Sequence[Item] = ()
    """The earlier entries that told of the same kind of change to the API."""


class Routes:
    """Finds the route for each topic in one section."""

    def __init__(self, parts: Parts, vocabulary: Vocabulary) -> None:
        self.parts, self.vocabulary = parts, vocabulary
        self.precedents = Precedents(parts, vocabulary)
        self._reader = parts.file.reader

    def to(self, topic: str) -> Route:
        """Return the route for one of SPECIFIC_TOPICS, or for "other"."""
        verb = "changed" if topic == "breaking" else topic
        precedents = self.precedents.of(topic)
        if own := self.own_titles(topic) or self.own_titles(verb):
            return self._below(max(own, key=lambda item: self._fit(item, topic)), precedents)
        fitting = self._title_for(topic, topic) or self._title_for(_NEXT_BEST.get(topic, topic), topic)
        if precedents and not (fitting and self._has_replaced(fitting, precedents[0])):
            return self._through(precedents)
        if fitting:
            return self._below(fitting, ())
        if topic == "other" and (general := self._general(topic)):
            return general
        additions = self.to("added") if topic != "added" else Route(())
        for depth, model in enumerate(additions.titles):
            if topics_of(model.text) & {"added", "general"} == {"added"}:
                return self._renamed(additions, depth, verb)
        return self._general(topic) or self._new(self._say(f"heading_{verb}"))

    def _title_for(self, wanted: str, topic: str) -> Item | None:
        fitting = (title for title in self._candidates if wanted in topics_of(title.text))
        return max(fitting, key=lambda title: self._fit(title, topic), default=None)

    def _has_replaced(self, title: Item, precedent: Item) -> bool:
        """Return whether a title came into use after the route of a precedent went out of it."""
        route = self.precedents.route_key(precedent)
        for items in self.parts.sections:
            keys = {key_of(each.text) for each in self.parts.titles(items)}
            if precedent in items or (route and route[0] in keys):
                return False
            if title in items:
                return True
        return False

    def titled(self, text: str) -> Route:
        """Return the route to a list of just this title."""
        parts = self.parts
        if same := [item for item in parts.titles(parts.recent) if key_of(item.text) == key_of(text)]:
            return self._below(same[0], ())
        route = self._new(text)
        if route.titles:
            return route
        indent = 2 if parts.section.heading.form == "bullet" else 0
        label = text + self._say("colon").rstrip()
        return Route((Title(label, (" " * indent + label,), "paragraph", indent),))

    def own_titles(self, topic: str) -> list[Item]:
        """Return the titles of this section's lists of just such changes."""
        titles = self.parts.titles(self.parts.own)
        if topic == "breaking":
            return [title for title in titles if topic in topics_of(title.text)]
        return [title for title in titles if self.is_list_of(title, topic)]

    def is_list_of(self, title: Item, topic: str) -> bool:
        """Return whether a title such as "Removed" announces just this topic, for all below it."""
        is_general = "general" in topics_of(title.text)
        is_free = not any(topics_of(outer.text) & NO_PLACE_FOR_API for outer in title.ancestors)
        says_it = self._reader.own_verb(title) == topic and not self._reader.is_exempt(title)
        return says_it and is_free and not is_general

    def _through(self, precedents: list[Item]) -> Route:
        titles = self.precedents.titles_above(precedents[0])
        below = [*reversed(list(precedents[0].ancestors)), precedents[0]][len(titles) :]
        entry = next((item for item in below if item.form == "bullet"), precedents[0])
        # The latest list under this title shows best how entries are worded now.
        latest = self._latest_list(titles[-1]) if titles else next(self._flat_lists(), [])
        entries = latest if latest and latest[0].form == entry.form else self.parts.siblings(entry)
        return Route(tuple(map(self.parts.title, titles)), entries, precedents)

    def _latest_list(self, title: Item) -> list[Item]:
        parts = self.parts
        same = (other for other in parts.titles(parts.recent) if key_of(other.text) == key_of(title.text))
        lists = [found for other in (*same, title) if (found := self._first_list(other))]
        return next(
            (found for found in lists if not is_placeholder(found[0].text)), lists[0] if lists else []
        )

    def _below(self, title: Item, precedents: Sequence[Item]) -> Route:
        parts = self.parts
        entries = self._latest_list(title) or self._any_list(title.form)
        above = reversed(list(title.ancestors)) if title in parts.own else self.precedents.titles_above(title)
        return Route(tuple(map(parts.title, (*above, title))), entries, precedents)

    def _first_list(self, title: Item) -> list[Item]:
        children = self.parts.children(title)
        inner = (self._first_list(child) for child in children if child.form == "heading")
        return self.parts.entries(children) or next(filter(None, inner), [])

    def _any_list(self, form: str) -> list[Item]:
        titles = (t for t in self.parts.titles(self.parts.recent) if not self._reader.is_exempt(t))
        lists = (self._first_list(title) for title in titles if title.form == form)
        return next((entries for entries in lists if entries and entries[0].form == "bullet"), [])

    @cached_property
    def _candidates(self) -> list[Item]:
        """The titles that may take a new entry: they are standard, as are all above them."""
        return [
            title
            for title in self.parts.titles(self.parts.recent)
            if self.parts.is_standard(title)
            and len(self.precedents.titles_above(title)) == len(list(title.ancestors))
            and not any(topics_of(t.text) & {"known_issues", "elsewhere"} for t in (title, *title.ancestors))
        ]

    def _fit(self, title: Item, topic: str) -> tuple[bool, ...]:
        topics = topics_of(title.text)
        is_alone = not topics.intersection(SPECIFIC_TOPICS) - {topic}
        return is_alone, "api" in topics, title in self.parts.own, title.parent is None

    def _renamed(self, route: Route, depth: int, topic: str) -> Route:
        """Turn the route to "Added" into one to "Removed", or the like."""
        every = (item for items in self.parts.sections for item in self.parts.titles(items))
        model = next((item for item in every if item.text == route.titles[depth].text), None)
        if model is None:
            return self._new(self._say(f"heading_{topic}"))
        is_lead_in = model.form == "bullet" and topic in ("removed", "deprecated", "changed")
        text = self._say(f"lead_in_{topic}" if is_lead_in else f"heading_{topic}")
        titles = (*route.titles[:depth], self.parts.title(model, text))
        is_as_deep = depth == len(route.titles) - 1
        return Route(titles, route.entries if is_as_deep else self._first_list(model), route.precedents)

    def _general(self, topic: str) -> Route | None:
        """Find a title such as "API changes", or a list that stands under no title."""
        parts = self.parts
        general = [
            title
            for title in self._candidates
            if (topics := topics_of(title.text)) & {"api", "general"}
            and not topics.intersection(SPECIFIC_TOPICS) - {topic, "fixed"}
            and title.form != "bullet"
        ]
        flat = next(self._flat_lists(), None)
        if flat and (flat[0] in parts.own or not general):
            above = list(flat[0].ancestors) if flat[0] in parts.own else []
            return Route(tuple(map(parts.title, above)), flat)
        return self._below(max(general, key=lambda item: self._fit(item, topic)), ()) if general else None

    def _flat_lists(self) -> Iterator[list[Item]]:
        parts = self.parts
        for items in parts.sections[:3]:
            top = parts.children(parts.introduction(items), items)
            entries = parts.entries(top)
            has_titles = any(is_title(item) and item.form != "bullet" for item in top)
            is_plain = parts.file.markup == "text" and not has_titles
            if entries and (entries[0].form == "bullet" or is_plain):
                yield entries
            elif has_titles:
                return

    def _new(self, text: str) -> Route:
        parts = self.parts
        models = [
            item for item in parts.titles(parts.recent) if item.parent is None and item.form != "bullet"
        ]
        if model := next((m for m in models if m.form == "heading" or parts.is_standard(m)), None):
            return Route((parts.title(model, text),), self._any_list(model.form))
        if not parts.section.heading.level or parts.file.markup == "text":
            return Route(())
        style = styles_below(parts.file, parts.section.heading)[0]
        return Route((Title(text, tuple(heading_lines(style, text)), "heading"),))

    def _say(self, key: str) -> str:
        return phrase(self.parts.file.language, key)
