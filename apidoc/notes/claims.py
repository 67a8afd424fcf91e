"""Reads what an entry says happened to its subject. A doubtful claim counts as none.

In each sentence, a label and an opening verb are taken off, and the names that follow are the subject. The
verb is the opening one, or one after the subject, or for the first sentence that of the heading above. What
follows the names decides whether the claim is about the whole symbol, perhaps a part, or neither.
"""

import re
from typing import NamedTuple

from apidoc.config import LeadIns
from apidoc.model.changes import Verb
from apidoc.notes.abbreviations import SPELLING
from apidoc.notes.items import Item
from apidoc.notes.lead_ins import CODE_LABEL, grammar
from apidoc.notes.vocabulary import SENTENCE_END, without_markup
from apidoc.notes.words import any_of, has, pattern

_END_OF_NAME = r"(?>\(\)|\([\w\s,*]*+\)(?=`)|[`\s])*+"
_NOUN = any_of("symbol_noun")
_BETWEEN_NAMES = re.compile(rf"{_END_OF_NAME}(?:[,，、/&]|{any_of('and')})(?>[\s`]|and\b)*+", re.ASCII)
_AFTER_NAMES = re.compile(rf"{_END_OF_NAME}(?P<noun>(?>{_NOUN}\s*+)*+)", re.ASCII)
_BEFORE_NAMES = re.compile(rf"(?>(?:(?i:the)\b|{any_of('once_deprecated')}|{_NOUN})\s*+)*+", re.ASCII)
_ENDS_SUBJECT = re.compile(rf"\Z|[:：;；,，。(（\[–—]|\.(?!\w)|-+\s|{any_of('ends_subject')}")
_ENDS_PREDICATE = re.compile(r"\s*+(?:\Z|[^\w\s`]|(?:and|in|as)\b)")
_SAYS_WHAT_IT_DOES = re.compile(r"(?:to|for|[a-z]+s) ")
_SAYS_ITS_PURPOSE = re.compile(r"(?:to|for) (?!the)")
_ADDED_TO = re.compile(
    r"(?:to|for) (?:the\b|[A-Z])|(?:support|option|parameter|argument|test|example|doc|alias)"
)
"""Matches what shows, after "Added the function `k_run`", that the function itself may be old."""
_IS_REMOVED_NOW = re.compile(
    r"\s*+(?:in [\w. ]{1,20}?,? )?and (?:(?:is|has|have|are) )?(?:now )?(?:been )?removed"
)
_DECLARATION = re.compile(
    r"""(?<=`)
        (?:\w++[ *]++){1,8}     # const k_t *
        (\w++)                  # k_run
        [ ]?\([^`]*\);?         # (int n);
    (?=`)""",
    re.ASCII | re.VERBOSE,
)
_IS_GONE = re.compile(rf"(?:, [^,]{{1,60}}, )?{any_of('is_gone')}")
"""Matches "is gone" after a name, even past an aside, as in "k_old, deprecated since 1.0, is gone"."""
_RESTATES: dict[Verb | None, re.Pattern[str]] = {
    "removed": pattern("restates_removal"),
    "deprecated": pattern("restates_deprecation"),
}
_LABEL = re.compile(
    r"""  \[[\w ,/-]{1,24}\]:?\s*           # [windows]
        | (?!\w+_\w)(?![a-z]+[A-Z])         # not a symbol's name, but
          [\w ,/()-]{1,24}:\s+              # unix, win:
    """,
    re.ASCII | re.VERBOSE,
)
_LONGEST_LABEL = 60
_LONGEST_ENTRY = 2000


class Claim(NamedTuple):
    """An entry's statement that a name was added, removed, deprecated or changed."""

    name: str
    """As it is written, so perhaps an abbreviation."""
    verb: Verb | None
    """None for a name that is listed under no such word."""
    item: Item
    remark: str
    """What the entry goes on to say."""
    is_hedged: bool = False
    """Whether it may be about a part: "windows: add k_run", or under "Added", "k_run takes float16"."""
    is_explicit: bool = False
    """Whether the entry calls it a new function, so that its remark can only say what that does."""


class ClaimReader:
    """Finds the claims of entries, and the verb that a heading passes on to them."""

    def __init__(self, extra: LeadIns) -> None:
        self._grammar = grammar(extra)
        self._verbs_below: dict[Item, Verb | None] = {}

    def claims(self, item: Item) -> list[Claim]:
        if item.form in ("literal", "heading") or (item.parent and self.is_exempt(item.parent)):
            return []
        if self.is_of_another_language(item):
            return []
        text, declarations = _DECLARATION.subn(r"\1", _plain(item))
        claims = self._in_sentence(item, text, self._inherited_verb(item), is_declaration=declarations > 0)
        for end in SENTENCE_END.finditer(text):
            claims += (claim for claim in self._in_sentence(item, text[end.end() :], None) if claim.verb)
        return claims

    def _inherited_verb(self, item: Item) -> Verb | None:
        explains_an_entry = item.form == "paragraph" and item.parent and item.parent.form == "bullet"
        return self.verb_below(item.parent) if item.parent and not explains_an_entry else None

    def _in_sentence(
        self, item: Item, text: str, verb: Verb | None, is_declaration: bool = False
    ) -> list[Claim]:
        """Return a sentence's claims. `verb` is the heading's, which holds unless it has its own."""
        label = None if self._grammar.opening.match(text) else _LABEL.match(text)
        if label and has("other_topic", label[0]):
            return []
        is_scoped = label is not None and not has("api_label", label[0])
        own_verb, start, text = self._opening(text[label.end() :] if label else text)
        if has("recalls", start):
            return []
        verb = own_verb or verb
        names, rest, noun = _subject(text)
        is_aside = verb is not None and rest.startswith((":", "：", "(", "-"))
        if not (own_verb or is_aside) and (predicate := self._trailing_verb(rest)):
            return [Claim(name, predicate, item, "", is_scoped) for name in names]
        if own_verb == "deprecated" and self._trailing_verb(rest) == "removed":
            # "The deprecated k_old is gone"
            return [Claim(name, "removed", item, "", is_scoped) for name in names]
        rest = _after(_RESTATES.get(verb), rest)
        is_explicit = (
            own_verb == "added" and (has("symbol_noun", start) or noun) and not _ADDED_TO.match(rest)
        )
        is_whole = _ENDS_SUBJECT.match(rest) or (
            (is_explicit or (noun and _SAYS_ITS_PURPOSE.match(rest))) and _SAYS_WHAT_IT_DOES.match(rest)
        )
        if not is_whole and not ((own_verb or verb == "added") and _SAYS_WHAT_IT_DOES.match(rest)):
            return []  # "k_run support", "k_run's limit"
        remark = " ".join([rest, *(child.text for child in item.children[:3])]).strip(" .。")
        heads_a_list = rest.strip() in (":", "：") and bool(item.children)
        is_scoped |= heads_a_list and not own_verb
        if is_declaration and not remark:
            remark = "with this signature"  # which may be all that came or went
        return [Claim(name, verb, item, remark, is_scoped or not is_whole, is_explicit) for name in names]

    def _opening(self, text: str) -> tuple[Verb | None, str, str]:
        """Return the verb that opens a sentence, the text before its subject, and the text from there on."""
        before = _BEFORE_NAMES.match(text)
        assert before is not None
        opening = self._grammar.opening.match(text)
        if opening and opening.start("verb") >= before.end():
            return self._grammar.verb_in(opening), opening[0], text[opening.end() :]
        return None, before[0], text[before.end() :]

    def _trailing_verb(self, rest: str) -> Verb | None:
        if _after(_IS_GONE, rest) != rest:
            return "removed"
        closing = self._grammar.closing.match(rest)
        if closing is None or not _ENDS_PREDICATE.match(closing["more"]):
            return None
        if _IS_REMOVED_NOW.match(closing["more"]):
            return "removed"
        return None if pattern("recalls").match(closing["more"].lstrip()) else self._grammar.verb_in(closing)

    def is_exempt(self, item: Item) -> bool:
        """Return whether it heads, or stands in, a list such as "Fixes", whose entries claim nothing."""
        return self.is_planned(item) or _is_headed("heading_without_claims", item)

    def is_planned(self, item: Item) -> bool:
        """Return whether it heads, or stands in, a list such as "Known issues" or "Upcoming changes"."""
        return _is_headed("heading_of_plans", item)

    def is_of_another_language(self, item: Item) -> bool:
        """Return whether it stands in a list such as "Python API"."""
        return item.parent is not None and _is_headed("other_language", item.parent)

    def verb_below(self, item: Item) -> Verb | None:
        """Return the verb of the entries under a heading or lead-in. The nearest verb decides."""
        if item not in self._verbs_below:
            verb = self.own_verb(item)
            if verb is None and item.parent and self._only_groups(item):
                verb = self.verb_below(item.parent)
            self._verbs_below[item] = verb
        return self._verbs_below[item]

    def own_verb(self, item: Item) -> Verb | None:
        return self._grammar.lead_in(_plain(item))

    def opening_verb(self, item: Item) -> Verb | None:
        opening = self._grammar.opening.match(_plain(item))
        return self._grammar.verb_in(opening) if opening else None

    def _only_groups(self, item: Item) -> bool:
        """Return whether it is an operator's name or the like, and neither an entry nor another topic."""
        text = _plain(item)
        if CODE_LABEL.fullmatch(text):
            return True
        if _follows_a_list(item):
            return False
        is_entry = re.search(r"\w_\w|[a-z][A-Z]", text) and re.search(r"(?:[:：(;,，。]|\. ) *+[\w`]", text)
        return len(text.split()) <= 4 and not (
            is_entry or self._grammar.opening.match(text) or has("other_topic", text)
        )


def _is_headed(word_list: str, item: Item) -> bool:
    labels = (each.text for each in (item, *item.ancestors) if len(each.text) < _LONGEST_LABEL)
    return any(has(word_list, without_markup(label)) for label in labels)


def _plain(item: Item) -> str:
    return without_markup(item.text[:_LONGEST_ENTRY])


def _follows_a_list(item: Item) -> bool:
    """Return whether a lead-in stands below its heading's own entries, and so starts another topic."""
    first = item.parent.children[:3] if item.parent and item.form == "paragraph" else []
    return any(other.form == "bullet" and other.line < item.line for other in first)


def _after(predicate: re.Pattern[str] | None, rest: str) -> str:
    """Return the rest without the predicate, if that is the whole of its clause."""
    found = predicate.match(rest) if predicate else None
    more = rest[found.end() :].lstrip() if found else rest
    return more if _ENDS_SUBJECT.match(more) else rest


def _subject(text: str) -> tuple[list[str], str, bool]:
    """Return the names that start the text, what follows them, and whether that calls them functions."""
    names: list[str] = []
    position = end = len(text) - len(text.lstrip("` "))
    while name := SPELLING.match(text, position):
        if names and not re.search(r"_|[a-z][A-Z]", name[0]) and text[name.start() - 1] != "`":
            break  # "k_old, use k_new"
        names.append(name[0])
        end = name.end()
        if not (separator := _BETWEEN_NAMES.match(text, end)):
            break
        position = separator.end()
    after = _AFTER_NAMES.match(text, end)
    assert after is not None
    return names, text[after.end() :], bool(after["noun"]) and "call" not in after["noun"]
