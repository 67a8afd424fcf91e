"""Finds the speed-ups that notes claim, and tells whether results contradict them.

An entry is cut into sentences, and those into clauses. A clause that speaks of speed makes a claim for the
functions that it names or that are listed beside it; failing those, for the ones that it refers back to. A
false alarm is worse than a missed claim, so only plain statements about this release count.

A case rules a claim out if the best end of its interval gains less than the threshold, or less than four
fifths of the stated gain.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from apidoc.bench import wording
from apidoc.bench.model import Case, Owner
from apidoc.bench.words import pattern

Lookup = Callable[[str], Owner | None]

_SENTENCE_END = re.compile(r"[;；。!！]|\.(?=\s|$)(?<!\bvs\.)")
_NAME = re.compile(r"[A-Za-z_]\w*", re.A)
_LONGEST_SENTENCE = 1000
# Notes round their figures: 1.8× passes for "2x".
_SHARE_OF_GAIN_NEEDED = 0.8


class SpeedClaim(NamedTuple):
    """A sentence which says that a function or an operator got faster."""

    subject: Owner
    factor: float | None
    """How many times faster. None where the words give no figure."""
    text: str


class _Clause(NamedTuple):
    """A part of a sentence, with the functions and operators that it names."""

    text: str
    subjects: list[Owner]
    is_only_names: bool


def find_claims(text: str, lead_in: str, lookup: Lookup) -> Iterator[SpeedClaim]:
    """Yield the claims of one entry. `lead_in` is the entry or heading that it stands under."""
    above = _clause(lead_in, lookup)
    last_named = above.subjects if above.is_only_names else []
    for sentence in _sentences(text):
        clauses, counts = _clauses(sentence, lookup), wording.is_of_this_release(sentence)
        for index, clause in enumerate(clauses):
            last_named = clause.subjects or last_named
            if counts and wording.claims_speed(clause.text):
                listed = [*_listed(clauses[:index][::-1]), *clause.subjects, *_listed(clauses[index + 1 :])]
                implied = last_named if wording.refers_back(clause.text) else []
                figures = [c.text for c in clauses[index + 1 : index + 2] if wording.is_only_a_gain(c.text)]
                factor = wording.least_factor(" ".join([clause.text, *figures]))
                for subject in dict.fromkeys(listed or implied):
                    yield SpeedClaim(subject, factor, sentence)
    if not above.subjects:
        yield from _claims_of_title(lead_in, text, lookup)


def bearing_on(claim: SpeedClaim, cases: Sequence[Case]) -> list[Case]:
    """Return the subject's compared cases, less those of data types other than the claim names."""
    claimed = wording.data_types(claim.text)
    return [
        case
        for case in cases
        if case.ratio and (not claimed or claimed & (wording.data_types(case.name) or claimed))
    ]


def contradicts(cases: Sequence[Case], claim: SpeedClaim, threshold: float) -> bool:
    """Tell whether every case of the subject rules the claim out."""
    compared = bearing_on(claim, cases)
    needed = 1 + (claim.factor - 1) * _SHARE_OF_GAIN_NEEDED if claim.factor else 1 / (1 - threshold)
    best_ratios = (case.interval[0] if case.interval else case.ratio or 1 for case in compared)
    return any(case.interval for case in compared) and all(1 / ratio < needed for ratio in best_ratios)


def _claims_of_title(title: str, text: str, lookup: Lookup) -> Iterator[SpeedClaim]:
    """Yield the claims that a title such as "Optimizations" makes for an entry that only lists names."""
    if any(wording.claims_speed(s) and wording.is_of_this_release(s) for s in _sentences(title)):
        clauses = _clauses(text, lookup)
        if all(clause.is_only_names for clause in clauses):
            words = f"{title.rstrip(':：')}: {text}".replace("`", "")
            yield from (
                SpeedClaim(subject, wording.least_factor(title), words) for subject in _listed(clauses)
            )


def _sentences(text: str) -> list[str]:
    plain = " ".join(re.sub(r"[`*]|(?<=\w)\(\)", "", text).split())
    return [part.strip() for part in _SENTENCE_END.split(plain) if 0 < len(part) <= _LONGEST_SENTENCE]


def _clauses(sentence: str, lookup: Lookup) -> list[_Clause]:
    return [_clause(part, lookup) for part in pattern("notes_clause_end").split(sentence) if part.strip()]


def _clause(text: str, lookup: Lookup) -> _Clause:
    filler = pattern("notes_filler")
    names = _NAME.findall(pattern("notes_means").split(text)[0])
    others = (name for name in names if not lookup(name) and not filler.fullmatch(name))
    # An unknown name, unlike a plain word, does not end a list.
    has_words = any(re.fullmatch("[A-Za-z][a-z]*", word) for word in others)
    is_only_names = not has_words and filler.sub("", text).isascii()
    return _Clause(text, list(filter(None, map(lookup, names))), is_only_names)


def _listed(clauses: Sequence[_Clause]) -> Iterator[Owner]:
    """Yield the names that continue a list, as in "a, b and c are faster"."""
    for clause in clauses:
        if not clause.is_only_names:
            return
        yield from clause.subjects
