"""This module splits entries into sentences, and reads what each speaks of without naming a symbol."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from apidoc.changes.names import words
from apidoc.model.changes import Verb
from apidoc.model.symbols import TYPE_KINDS
from apidoc.notes.abbreviations import SPELLING
from apidoc.notes.items import Item
from apidoc.notes.vocabulary import SENTENCE_END, Vocabulary, without_markup
from apidoc.notes.words import any_of, has, pattern

_SPEAKS_OF: dict[Verb, str] = {
    "added": "speaks_of_addition",
    "removed": "speaks_of_removal",
    "deprecated": "speaks_of_deprecation",
    "changed": "speaks_of_change",
}
_TOKEN = re.compile(r"[A-Za-z0-9]+(?:(?:_+|::)[A-Za-z0-9]+)*")
_ENDING = re.compile(
    r"""(?<=\w{3})(?:
          at(?:ions?|e[sd]?|ing|ors?)       # rotation, rotated
        | ions? | ing | [eo]rs? | ies | e[sd] | (?<!s)s | [ey]
    )\Z""",
    re.VERBOSE,
)
_STANDS_OUT = re.compile(
    rf"""  [`'"‘“]([\w :-]{{1,60}})(?:\(\))?[`'"’”]                 # `sharpen`
        | \A((?:\w[\w-]*+[ ]?){{1,4}})(?:[:：(（]|[-–—][ ])           # Sharpen: makes edges crisp
        | \A((?:[\w-]++[ ]?){{1,2}})[.。]?\Z                        # Added sharpen.
        | (?<=[a-z,][ ])([A-Z]\w*(?:[ ][A-Z]\w*)*)                  # Added Sharpen
        | (\w*(?:\d|[a-z][A-Z]|[A-Z]{{2}}|_)\w*)                    # HQResize, DCN, crc64
                                                                    # the sharpen operator
        | (?=((?:\w+[ -]){{1,3}}|\w+)(?:{any_of("symbol_noun")}|{any_of("feature_noun")}))\w+
        | {any_of("leads_to_subject")}[ ](?:the[ ])?([\w -]{{1,30}}?)(?:[.,;(]|\Z)   # support for sharpening
    """,
    re.ASCII | re.VERBOSE,
)
_QUALIFIER = re.compile(
    rf"""  ((?:\w++[`'"]*+[ /-]){{1,2}}){any_of("several_symbols")}    # new thread functions
        | {any_of("several_symbols")}[ ](?:for|of|in|to)((?:[ ][`'"]*+\w++){{1,3}})   # functions for threads
    """,
    re.ASCII | re.VERBOSE,
)
_LONGEST_ENTRY = 4000
_LONGEST_TOKEN = 100
_LONGEST_LABEL = 200
_SHORTEST_ABBREVIATION = 3


@dataclass(frozen=True, eq=False)
class Sentence:
    """This is one sentence of an entry. Its terms are its words, in the forms that names might have them."""

    item: Item
    text: str
    verbs: frozenset[Verb]
    """It speaks of these, or the headings above it do."""
    is_aside: bool
    """It is about fixes, speed, tests or documentation."""
    named: frozenset[str]
    """These are the functions and constants that it names."""
    has_plural_subject: bool
    """Its subject is symbols in the plural, as in "Added functions to read files"."""
    terms: frozenset[str]
    whole_terms: frozenset[str]
    """These terms are no abbreviations."""
    subject: frozenset[str]
    """These terms are not said in passing."""
    prominent: frozenset[str]
    """These terms are written as the name of something."""
    qualifiers: frozenset[str]
    """These terms say which symbols are meant, as "thread" does in "new thread functions"."""
    context: frozenset[str]
    """These are the terms of the headings and lead-ins above it."""


def verbs_in(text: str) -> set[Verb]:
    done = pattern("not_done").sub(" ", text[:_LONGEST_ENTRY])
    return {verb for verb, name in _SPEAKS_OF.items() if has(name, done)}


def first_verb(text: str) -> Verb | None:
    spoken = ((pattern(name).search(text, 0, _LONGEST_ENTRY), verb) for verb, name in _SPEAKS_OF.items())
    return min(((found.start(), verb) for found, verb in spoken if found), default=(0, None))[1]


def tells_of(item: Item, verb: Verb) -> bool:
    """Say whether an entry, or a heading or lead-in above it, speaks of this kind of change."""
    return any(has(_SPEAKS_OF[verb], each.text[:_LONGEST_ENTRY]) for each in (item, *item.ancestors))


def stem_of(word: str) -> str:
    return _ENDING.sub("", word)


def terms_of(text: str, *, abbreviated: bool = True) -> frozenset[str]:
    """Return each word's stem and abbreviations, and the joins of neighbours, as in "getname"."""
    tokens = [token for token in _TOKEN.findall(text) if len(token) < _LONGEST_TOKEN]
    terms: set[str] = set()
    whole = [part for token in tokens for part in re.split("[_:]+", token.lower())]
    for parts in (whole, [word for token in tokens for word in words(token)]):
        for index, part in enumerate(parts):
            terms.update(stem_of("".join(parts[index : index + length])) for length in (1, 2, 3, 4))
            if not abbreviated:
                continue
            if index:  # "matmul" is short for matrix multiplication
                terms.update(
                    parts[index - 1][:first] + part[:second] for first in (3, 4) for second in (3, 4)
                )
            terms.update(part[:length] for length in range(_SHORTEST_ABBREVIATION, len(part) + 1))
    return frozenset(terms)


def sentences_of(items: Iterable[Item], vocabulary: Vocabulary) -> Iterator[Sentence]:
    """The names of functions and constants give no terms: `k_pool_open` says nothing of `k_pool_close`."""

    above: dict[Item | None, Sentence | None] = {None: None}
    for item in items:
        if item.form == "literal":
            continue
        if item.parent and item.parent not in above:  # the title of a fragment
            above[item.parent] = _sentence(item.parent, item.parent.text, None, vocabulary)
        plain = without_markup(item.text[:_LONGEST_ENTRY])
        sentences = [
            _sentence(item, text, above[item.parent], vocabulary)
            for text in SENTENCE_END.split(plain)
            if text
        ]
        above[item] = sentences[0] if sentences else above[item.parent]
        yield from sentences


def _sentence(item: Item, text: str, above: Sentence | None, vocabulary: Vocabulary) -> Sentence:
    named: set[str] = set()

    def without_symbols(found: re.Match[str]) -> str:
        names = vocabulary.meanings(found[0])
        kinds = {vocabulary.symbols[name].kind for name in names}
        is_symbol = (kinds and not kinds & TYPE_KINDS) or vocabulary.is_unknown(found[0])
        if not is_symbol or re.fullmatch("[A-Z]?[a-z]+", found[0]):
            return found[0]
        named.update(names or [found[0]])
        return "§"

    text = SPELLING.sub(without_symbols, text)
    subject = pattern("in_passing").split(pattern("leads_to_subject").sub(" ", text), maxsplit=1)[0]
    own_verbs = verbs_in(text)
    is_aside = has("aside", " ".join(subject.split()[:3])) and not (item.form == "heading" and own_verbs)
    if above and above.is_aside and not (has("added", subject) or own_verbs & {"removed", "deprecated"}):
        is_aside = True
    is_label = above is not None and len(above.text) < _LONGEST_LABEL
    return Sentence(
        item=item,
        text=text,
        verbs=frozenset(own_verbs | (above.verbs if above else set())),
        is_aside=is_aside,
        named=frozenset(named),
        has_plural_subject=has("several_symbols", pattern("in_passing").split(text, maxsplit=1)[0]),
        terms=terms_of(text),
        whole_terms=terms_of(text, abbreviated=False),
        subject=terms_of(subject),
        prominent=frozenset().union(*(terms_of("".join(groups)) for groups in _STANDS_OUT.findall(text))),
        qualifiers=terms_of(" ".join("".join(groups) for groups in _QUALIFIER.findall(text))),
        context=above.terms | above.context if above and is_label else frozenset(),
    )
