"""This module writes the names of a routine's variants in a short form, such as `k_{s,d}geqrf{,_64}`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import TypeVar

from apidoc import limits

S = TypeVar("S", str, list[str])
_FEWEST_NAMES = 3
"""Two names are no longer than their short form, and can be searched for."""


def short_forms(names: Sequence[str]) -> list[str]:
    """Give forms that expand, as a shell's braces do, to exactly these names."""
    names = list(dict.fromkeys(names))
    is_suitable = _FEWEST_NAMES <= len(names) <= limits.ABBREVIATION_EXPANSIONS
    if not (is_suitable and all(name.isidentifier() for name in names)):
        return names
    start = shared_start(names)
    rests = [name.removeprefix(start) for name in names]
    stem = _shared_part(rests)
    if len(stem) < 2:
        return [start + _choices(rests)] if start else names
    ends_by_variant = defaultdict(list)
    for rest in rests:
        variant, _, end = rest.partition(stem)
        ends_by_variant[variant].append(end)
    variants_by_ends = defaultdict(list)
    for variant, ends in ends_by_variant.items():
        variants_by_ends[tuple(sorted(ends, key=len))].append(variant)
    return [start + _choices(variants) + stem + _choices(ends) for ends, variants in variants_by_ends.items()]


def shared_start(sequences: Sequence[S]) -> S:
    first, last = min(sequences), max(sequences)
    differing = (index for index, pair in enumerate(zip(first, last, strict=False)) if pair[0] != pair[1])
    return first[: next(differing, len(first))]


def _shared_part(texts: Sequence[str]) -> str:
    """Find a long run of letters that all of the texts hold."""
    shared = texts[0]
    for text in texts[1:]:
        match = SequenceMatcher(None, shared, text, autojunk=False).find_longest_match()
        shared = shared[match.a : match.a + match.size]
    return shared


def _choices(options: Sequence[str]) -> str:
    """Write `{,_batched}{,_64}` where every option also comes with one ending, and else `{a,b,c}`."""
    if len(options) == 1:
        return options[0]
    last_words = (re.search(r"(?:_[^_]+|[A-Z][^_A-Z]*|\d+)\Z", option) for option in options)
    for ending in dict.fromkeys(word[0] for word in last_words if word):
        plain = [option for option in options if not option.endswith(ending)]
        if len(plain) > 1 and {*plain, *(option + ending for option in plain)} == set(options):
            return _choices(plain) + _choices(["", ending])
    end = shared_start([option[::-1] for option in options])[::-1]
    end = end if len(end) > 2 else ""
    return "{" + ",".join(option.removesuffix(end) for option in options) + "}" + end
