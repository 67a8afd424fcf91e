"""Works out what a sentence of release notes says about speed. The words are in words.toml."""

import re

from apidoc.bench.words import pattern
from apidoc.model.data_types import DATA_TYPES

_NEAR = 80
"""The most characters between two words that make a claim together, as in "improved … performance"."""
_FACTOR = re.compile(
    r"""
    (?<![\w.]) (\d{1,6} (?:\.\d{1,6})?)                            # 2, or 1.5
    (?: \s?[x×%倍]?\s? (?:[-–~至到]|to) \s?\d{1,6} (?:\.\d{1,6})? )?  # the upper end of a range
    \s? (?: (%|percent\b) | [x×](?!\s?\d|\w) | times\b | -?fold\b | 倍 )  # but not the x of 3x3
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# Without its size, a word such as "double" or "short" is more often English than a type.
_TYPE_SPELLINGS = {
    spelling: name
    for name, spellings in DATA_TYPES.items()
    for spelling in (name, *spellings)
    if spelling[-1].isdigit() or spelling == "half"
}


def claims_speed(clause: str) -> bool:
    def says(words: str) -> bool:
        return bool(pattern(f"notes_{words}").search(clause))

    if says("faster") or _are_near("speed", "gain", clause) or _are_near("delay", "cut", clause):
        return True
    return says("optimised") and (says("speed") or says("delay") or not says("other_subject"))


def _are_near(first: str, second: str, clause: str) -> bool:
    return any(
        max(one.start() - other.end(), other.start() - one.end()) <= _NEAR
        for one in pattern(f"notes_{first}").finditer(clause)
        for other in pattern(f"notes_{second}").finditer(clause)
    )


def is_of_this_release(sentence: str) -> bool:
    """Return False for a denial, a plan, advice, or a comparison with anything but an earlier release."""
    return not pattern("notes_not_of_this_release").search(sentence)


def refers_back(clause: str) -> bool:
    """Tell whether the clause has no subject of its own, as in "and is now 2x faster"."""
    holds_a_name = re.search("_|[a-z][A-Z]", clause)
    return bool(pattern("notes_continuation").match(clause.strip())) and not holds_a_name


def is_only_a_gain(clause: str) -> bool:
    """Tell whether it puts a figure to the clause before it, as in "性能优化，提升 2 倍"."""
    return bool(pattern("notes_bare_gain").match(clause.strip()))


def least_factor(clause: str) -> float | None:
    """Return the smallest speed-up that its figures allow: 2 for "2-3x", and 1.3 for "30% faster"."""
    factors = [1 + float(n) / 100 if percent else float(n) for n, percent in _FACTOR.findall(clause)]
    in_words = 2.0 if pattern("notes_doubled").search(clause) else None
    return min((factor for factor in factors if factor > 1), default=in_words)


def data_types(text: str) -> set[str]:
    """Return the types that the text names, in one spelling, so that half, fp16 and float16 are equal."""
    words = re.findall(r"[a-z]+\d*", text.lower())
    return {_TYPE_SPELLINGS[word] for word in words if word in _TYPE_SPELLINGS}
