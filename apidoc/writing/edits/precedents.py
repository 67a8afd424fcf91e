"""Finds the earlier entries that told of changes to the API, and how they spelt its names."""

import re
from collections import Counter
from functools import cached_property
from itertools import takewhile
from typing import Literal, NamedTuple

from apidoc.notes.items import Item
from apidoc.notes.vocabulary import Vocabulary, without_markup
from apidoc.writing.edits.parts import Parts, is_title, key_of
from apidoc.writing.words import SPECIFIC_TOPICS, pattern, topics_of

SCOPE = re.compile(r"(?P<scope>[\w,/ -]{1,16}?) *: +(?=\S)", re.ASCII)
"""Matches the "api: " of "api: add k_run"."""
_NAME = re.compile(
    r"""(?P<opening> :[\w:]+:` | \{[\w:]+\}` | `{0,2} )    # a role, or a code span
        (?P<name>[A-Za-z]\w*)
        (?P<call>\(\))?""",
    re.ASCII | re.VERBOSE,
)
_VOTING_SECTIONS = 5
NO_PLACE_FOR_API = {"known_issues", "elsewhere", "security"}


class Spelling(NamedTuple):
    """The way in which an entry writes a function's name."""

    opening: str
    call: str = ""
    form: Literal["full", "family", "operator"] = "full"
    """A family is written as GEQRF, for all of its variants; an operator as `roi_align`."""


class Precedents:
    """The entries of a file that name symbols of the API."""

    def __init__(self, parts: Parts, vocabulary: Vocabulary) -> None:
        self.parts, self.vocabulary = parts, vocabulary

    def spellings(self, item: Item) -> list[Spelling]:
        """Return the spelling of each of the API's names in an entry."""
        found, text = [], item.text[:300].replace("\\_", "_")
        for position, word in enumerate(_NAME.finditer(text)):
            name, opening, call = word["name"], word["opening"], word["call"] or ""
            is_code = bool(opening or call or re.search("_|[a-z][A-Z]", name))
            if is_code and (name in self.vocabulary.symbols or self.vocabulary.is_unknown(name)):
                found += [Spelling(opening, call)] * (1 if name.isupper() else 2)  # functions count more
            elif position == 0 and (meant := self.vocabulary.meanings(name, is_code=True)):
                if name.isupper() and len(meant) > 1:
                    found.append(Spelling(opening, call, "family"))
                elif name.islower() and word.end() >= len(text) - 2:
                    found.append(Spelling(opening, call, "operator"))
        return found

    def of(self, topic: str) -> list[Item]:
        """Return the entries on the route that most of the latest sections took, the newest first."""
        by_section = []
        for items in self.parts.sections if topic in ("added", "removed", "deprecated") else ():
            told = [item for item in items if self._tells_of(item, topic) and self._is_in_style(item)]
            if told and items is self.parts.own:
                return told
            by_section += [told] if told else []
            if len(by_section) == _VOTING_SECTIONS:
                break
        votes = Counter(key for told in by_section for key in dict.fromkeys(map(self.route_key, told)))
        usual = max(votes, key=votes.__getitem__, default=None)
        return [item for told in by_section for item in told if self.route_key(item) == usual]

    def _tells_of(self, item: Item, verb: str) -> bool:
        if item.form in ("heading", "literal") or is_title(item):
            return False
        above = [topics_of(outer.text) for outer in item.ancestors if self.parts.is_standard(outer)]
        if any(topics & NO_PLACE_FOR_API or topics & {"fixed", "general"} == {"fixed"} for topics in above):
            return False
        nearest = next((topics for topics in above if topics & {*SPECIFIC_TOPICS, "api"}), set())
        if (
            "api" in nearest
            and nearest.isdisjoint(SPECIFIC_TOPICS)
            and item.parent
            and item.parent.form != "bullet"
        ):
            nearest = {"added"}  # "API changes:"
        return verb in (_opening_topics(item) or nearest) and bool(self.spellings(item))

    def _is_in_style(self, item: Item) -> bool:
        """Return whether an item is in the file's present style, as when headings replaced plain lists."""
        top = [item, *item.ancestors][-1]
        return top.form in self._top_forms and (
            top is item or top.form == "bullet" or self.parts.is_standard(top)
        )

    @cached_property
    def _top_forms(self) -> set[str]:
        own = [item for item in self.parts.own if item.parent is None]
        if any(item.form == "heading" for item in own) and not any(item.form == "bullet" for item in own):
            return {"heading"}
        return {item.form for item in self.parts.recent if item.parent is None}

    def titles_above(self, item: Item) -> list[Item]:
        """Return the standard titles that an item stands under, the outermost first."""
        return list(takewhile(self.parts.is_standard, reversed(list(item.ancestors))))

    def route_key(self, item: Item) -> tuple[str, ...]:
        return tuple(key_of(title.text) for title in self.titles_above(item))


def without_scope(text: str) -> str:
    scope = SCOPE.match(text)
    return text[scope.end() :] if scope and not topics_of(scope["scope"]) & {*SPECIFIC_TOPICS} else text


def _opening_topics(item: Item) -> set[str]:
    """Return the topic of the verb that an entry starts with, if it does."""
    text = without_scope(without_markup(item.text[:100]))
    topics = {topic for topic in SPECIFIC_TOPICS if pattern(topic).match(text)}
    return topics or ({"added"} if pattern("novelty").match(text) else set())
