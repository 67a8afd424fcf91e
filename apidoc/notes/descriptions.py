"""This module finds the sentence that announces a feature by its name, describes it, or sweeps it up."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from math import log

from apidoc.changes.features import Feature
from apidoc.changes.names import words
from apidoc.model.changes import BINARY, Change, Verb
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.prose import Sentence, sentences_of, stem_of, verbs_in
from apidoc.notes.vocabulary import Vocabulary
from apidoc.notes.words import any_of, has

_SWEEP = re.compile(rf"{any_of('sweeping')}(?:[ ,]*+[\w/*§`-]++){{0,4}}? ?{any_of('several_symbols')}")
_ENOUGH_WORDS = 3
_FEW_USES = 5
_ENOUGH_TEXT = 10_000
"""In this many characters of other releases' notes, a common word would have come up."""


class Prose:
    """This holds the sentences of a release's notes, to look up features in."""

    def __init__(self, notes: ReleaseNotes, vocabulary: Vocabulary) -> None:
        self._notes, self._vocabulary = notes, vocabulary
        sentences = sentences_of(notes.items, vocabulary)
        self._sentences = [s for s in sentences if not (s.is_aside or notes.file.reader.is_planned(s.item))]
        self._heads_names = {
            s.item.parent for s in self._sentences if s.names_symbols and s.item.form == "bullet"
        }
        self._by_term = defaultdict(list)
        for sentence in self._sentences:
            for term in sentence.terms:
                self._by_term[term].append(sentence)

    def naming(self, feature: Feature) -> Sentence | None:
        """Find a sentence that has all of a new feature's name, and not in passing."""
        name = feature.words
        for sentence in self._about(name, "added"):
            is_prominent = _found(name, sentence.prominent) == set(name)
            is_subject = len(name) > 1 and _found(name, sentence.subject) == set(name)
            if is_prominent or (is_subject and "added" in sentence.verbs):
                return sentence
        return None

    def describing(self, feature: Feature) -> Sentence | None:
        """Find a sentence that speaks of this kind of change, with enough of the feature's words."""
        clues = [feature.words, *(family.topic for family in feature.families[:_ENOUGH_WORDS])]
        symbol = feature.lead.symbol
        if feature.verb != "added" or symbol.file not in self._vocabulary.old_headers:
            clues.append(
                self._vocabulary.variants.split(posixpath.basename(symbol.file).partition(".")[0]).words
            )
        if feature.verb != "added":
            clues += [tuple(words(symbol.group or "")), *_words_of_details(feature.lead)]
        for clue in filter(None, clues):
            for sentence in self._about(clue, feature.verb):
                if self._has_enough_of(clue, sentence, feature.verb):
                    return sentence
        return self._on_variants(feature) or self._echoing(symbol.brief) if feature.verb == "added" else None

    def _on_variants(self, feature: Feature) -> Sentence | None:
        """Find a sentence such as "64-bit forms of all routines", for new variants of an old routine."""
        variants = self._vocabulary.variants
        marks = sorted(set.intersection(*(variants.marks(change.name) for change in feature.changes)))
        sentences = (s for s in self._about(marks, "added") if not (s.names_symbols or s.item.bullets))
        return next((s for s in sentences if has("several_symbols", s.text)), None)

    def _echoing(self, brief: str) -> Sentence | None:
        """Find a sentence on something new that has the less usual words of a function's own description."""
        clue = {
            word for word in re.findall("[a-z]{4,}", brief.lower()) if self._brief_uses[word] <= _FEW_USES
        }
        for sentence in self._about(sorted(clue), "added"):
            found = [word for word in clue if stem_of(word) in sentence.terms]
            if (
                len(found) >= max(2, len(clue) / 3)
                and "added" in sentence.verbs
                and not sentence.names_symbols
            ):
                return sentence
        return None

    @cached_property
    def _brief_uses(self) -> Counter[str]:
        briefs = {self._vocabulary.symbols[name].brief.lower() for name in self._vocabulary.old_functions}
        return Counter(word for brief in briefs for word in set(re.findall("[a-z]{4,}", brief)))

    def sweeping(self, change: Change) -> Sentence | None:
        """Find a sentence such as "numerous functions are now deprecated"."""
        if change.change == "changed" and change.breaks == BINARY and self._binary_break:
            return self._binary_break
        return self._sweeps.get(change.change)

    @cached_property
    def _binary_break(self) -> Sentence | None:
        return next(
            (s for s in self._sentences if "changed" in s.verbs and has("breaks_binaries", s.text)), None
        )

    @cached_property
    def _sweeps(self) -> dict[Verb, Sentence]:
        sweeps: dict[Verb, Sentence] = {}
        for sentence in self._sentences:
            is_a_list = sentence.item.form == "heading" or sentence.item.bullets or sentence.names_symbols
            if has("several_symbols", sentence.text) and (
                not is_a_list or has("only_examples", sentence.text)
            ):
                # Projects seldom deprecate, so a sentence on that is hardly about something else.
                verbs = sentence.verbs & {"deprecated"}
                if _SWEEP.search(sentence.text):
                    verbs |= verbs_in(sentence.text) or sentence.verbs
                for verb in verbs:
                    sweeps.setdefault(verb, sentence)
        return sweeps

    def _about(self, clue: Sequence[str], verb: Verb) -> list[Sentence]:
        """Return the sentences that have one of the words, and may tell of this kind of change."""
        terms = {term for _, forms in _runs(clue) for term in forms}
        sentences = {sentence for term in terms for sentence in self._by_term.get(term, ())}
        fitting = (s for s in sentences if verb in s.verbs or (verb == "added" and s.verbs <= {"changed"}))
        return sorted(fitting, key=lambda sentence: (sentence.item.line, sentence.text))

    def _has_enough_of(self, clue: Sequence[str], sentence: Sentence, verb: Verb) -> bool:
        found = _found(clue, sentence.terms | sentence.context)
        share = sum(map(self._weight, found)) / sum(map(self._weight, set(clue)))
        stands_out = _found(
            clue, sentence.prominent | (sentence.subject if verb in sentence.verbs else set())
        )
        is_free = not (sentence.names_symbols or sentence.item in self._heads_names)
        if verb in sentence.verbs and is_free and _found(clue, sentence.qualifiers):
            return True
        if verb != "added":
            is_about_api = any(has(name, sentence.text) for name in ("part_of_a_declaration", "symbol_noun"))
            is_close = share == 1 or (share >= 0.5 and (len(found) > 1 or bool(stands_out)))
            return is_close and is_free and (is_about_api or verb != "changed")
        if len(found) > _ENOUGH_WORDS or sum(not word.isalpha() for word in found) > 1:
            return True
        # A word that the old API is full of says nothing of what is new.
        telling = {word for word in found if self._old_uses[word] <= _FEW_USES}
        if len(found) > 1 and (telling or share == 1):
            return share >= 0.5
        return (
            is_free and share >= 0.25 and any(word in stands_out or self._is_rare(word) for word in telling)
        )

    def _weight(self, word: str) -> float:
        """A word that few of the API's names have says more."""
        return log(2 + len(self._vocabulary.old_functions) / (1 + self._old_uses[word]))

    @cached_property
    def _old_uses(self) -> Counter[str]:
        """This counts, for each word, the routines of the previous release that have it."""
        stems = {self._vocabulary.variants.stem(name) for name in self._vocabulary.old_functions}
        return Counter(word for stem in stems for word in set(stem.words))

    def _is_rare(self, word: str) -> bool:
        return (
            len(word) > _ENOUGH_WORDS
            and len(self._other_text) > _ENOUGH_TEXT
            and stem_of(word) not in self._other_text
        )

    @cached_property
    def _other_text(self) -> str:
        """These are the notes of earlier releases. Later ones may well speak of a new feature."""
        parts = (file.outline.lines[s.heading.end : s.end] for file, s in self._notes.earlier_sections())
        return "\n".join(line for lines in parts for line in lines).lower()


def _runs(clue: Sequence[str]) -> Iterable[tuple[Sequence[str], set[str]]]:
    """Yield each word and each run of words, with the terms that would stand for it."""
    for start in range(len(clue)):
        for end in range(start + 1, min(start + 4, len(clue)) + 1):
            joined = "".join(clue[start:end])
            if len(joined) > 1:
                # The notes' "qsi4cx" stands for the name's "qsi4cx8x4".
                starts = {joined[: cut.end()] for cut in re.finditer(r"\d[a-z]{2,}", clue[start])}
                yield clue[start:end], {joined, stem_of(joined), *(starts if end == start + 1 else ())}


def _found(clue: Sequence[str], terms: frozenset[str]) -> set[str]:
    return {word for run, forms in _runs(clue) if not forms.isdisjoint(terms) for word in run}


def _words_of_details(change: Change) -> Iterable[tuple[str, ...]]:
    """Yield what came into the declaration and what left it, such as a field's name, or `const`."""
    for detail in change.details:
        old, new = words(detail.old), words(detail.new)
        yield tuple(words(detail.name.rpartition(" ")[2]))
        yield tuple(word for word in new if word not in old)
        yield tuple(word for word in old if word not in new)
