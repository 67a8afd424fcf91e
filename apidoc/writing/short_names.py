"""Writes the names of a family's variants in a short form, such as `k_{s,d}geqrf{,_64}`.

The names are cut at their shared start and at a stem that all of them hold. The parts before the stem that
take the same endings share one form.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import TypeVar

from apidoc import limits

S = TypeVar("S", str, list[str])
_WORD = re.compile(r"_[^_]+|[A-Z][^_A-Z]*|\d+")
_FEWEST_NAMES = 3
"""The fewest names to shorten. Two are no longer than their short form, and can be searched for."""


def short_forms(names: Sequence[str]) -> list[str]:
    """Return forms that expand, as a shell's braces do, to exactly these names."""
    names = list(dict.fromkeys(names))
    is_suitable = _FEWEST_NAMES <= len(names) <= limits.ABBREVIATION_EXPANSIONS
    if not (is_suitable and all(name.isidentifier() for name in names)):
        return names
    start = shared_start(names)
    if start.endswith("_") and start.count("_") > 1:
        start = start[:-1]  # `k_f{,_npvt}_64` reads better than `k_f_{,npvt_}64`
    rests = [name.removeprefix(start) for name in names]
    stem = _shared_part(rests).rstrip("_")
    if len(stem) < 2 or (all(rest.endswith(stem) for rest in rests) and len(stem) > 2):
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
    """Write `{,_npvt}{,_batched}_64` where the options are such a product, and else `{a,b,c}`."""
    if len(options) == 1:
        return options[0]
    end = shared_start([option[::-1] for option in options])[::-1]
    if len(end) > 2:
        return _choices([option.removesuffix(end) for option in options]) + end
    for word in dict.fromkeys(word for option in options for word in _WORD.findall(option)):
        plain = [option for option in options if word not in option]
        if len(plain) > 1 and {*plain, *(option + word for option in plain)} == set(options):
            return _choices(plain) + _choices(["", word])
        if len(plain) > 1 and {*plain, *(word + option for option in plain)} == set(options):
            return _choices(["", word]) + _choices(plain)
    start = "_" if all(option.startswith("_") for option in options) else ""
    return start + "{" + ",".join(option.removeprefix(start) for option in options) + "}"
