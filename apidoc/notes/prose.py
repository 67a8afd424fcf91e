"""Finds the kinds of change that prose speaks of, and the terms by which it is matched with names."""

import re

from apidoc.changes.names import words
from apidoc.model.changes import Verb
from apidoc.notes.items import Item
from apidoc.notes.words import has, pattern

LONGEST_ENTRY = 4000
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
_LONGEST_TOKEN = 100
_SHORTEST_ABBREVIATION = 3


def verbs_in(text: str) -> frozenset[Verb]:
    """Return the kinds of change that a text says were made. "Will be removed" has none."""
    done = pattern("not_done").sub(" ", text[:LONGEST_ENTRY])
    return frozenset(verb for verb, name in _SPEAKS_OF.items() if has(name, done))


def tells_of(item: Item, verb: Verb) -> bool:
    """Return whether an entry, or a heading or lead-in above it, speaks of this kind of change."""
    return any(verb in verbs_in(each.text) for each in (item, *item.ancestors))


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
