"""This module finds the sentence that announces a feature by its name, or that describes it."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from math import log

from apidoc.changes.features import Feature
from apidoc.changes.fields import field_names, only_appends_fields
from apidoc.changes.names import words
from apidoc.model.changes import Change, Verb
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.items import Item
from apidoc.notes.prose import Sentence, sentences_of, stem_of, verbs_in
from apidoc.notes.vocabulary import Vocabulary
from apidoc.notes.words import has

_MANY_WORDS = 4
_FEW_USES = 5
_ENOUGH_TEXT = 10_000
"""In this many characters of earlier notes, a common word would have come up."""
_LONGER_WORD = re.compile("[a-z]{4,}")


class Prose:
    """This holds the sentences of a release's notes, to look up features in."""

    def __init__(self, notes: ReleaseNotes, vocabulary: Vocabulary) -> None:
        self._notes, self._vocabulary = notes, vocabulary

    @cached_property
    def sentences(self) -> list[Sentence]:
        sentences = sentences_of(self._notes.items, self._vocabulary)
        return [s for s in sentences if not (s.is_aside or self._notes.file.reader.is_planned(s.item))]

    @cached_property
    def _above_names(self) -> set[Item | None]:
        return {s.item.parent for s in self.sentences if s.named and s.item.form == "bullet"}

    @cached_property
    def _by_term(self) -> dict[str, list[Sentence]]:
        by_term = defaultdict(list)
        for sentence in self.sentences:
            for term in sentence.terms:
                by_term[term].append(sentence)
        return by_term

    def is_free(self, sentence: Sentence) -> bool:
        """Say whether it names no symbol and leads in to none, so that it may be about any."""
        return not sentence.named and sentence.item not in self._above_names

    def is_a_side_header(self, name: str) -> bool:
        """The name of the main header is the library's, which any entry may have."""
        return self._header_sizes[name] * 2 < len(self._vocabulary.symbols)

    def of_new_fields(self, change: Change) -> Sentence | None:
        """Find a sentence on something new that has an unusual word of a field that a struct gained."""
        if not only_appends_fields(change):
            return None
        said = {word for name in field_names(change) for word in words(name) if len(word) > 3}
        clue = sorted(self._telling(said))
        return next((s for s in self._about(clue, "added") if _found(clue, s.whole_terms)), None)

    def naming(self, feature: Feature, *, prominently: bool = False) -> Sentence | None:
        """Find a sentence that has all of a new feature's name, and not in passing."""
        name = set(feature.words)
        for sentence in self._about(feature.words, "added"):
            if self._notes.file.reader.opening_verb(sentence.item) in ("removed", "deprecated"):
                continue
            terms = sentence.prominent & sentence.whole_terms
            if stem_of("".join(feature.words)) in terms or (
                _found(feature.words, terms) == name and not prominently
            ):
                return sentence
            is_subject = len(name) > 1 and _found(feature.words, sentence.subject) == name
            if is_subject and "added" in sentence.verbs and not prominently:
                return sentence
        return None

    def describing(self, feature: Feature, *, loosely: bool = True) -> Sentence | None:
        """Find a sentence that speaks of this kind of change, with enough of the feature's words."""
        for clue in filter(None, self._clues(feature)):
            for sentence in self._about(clue, feature.verb):
                if feature.verb != "added":
                    fits = self._fits_a_break(clue, sentence, feature.verb)
                else:
                    fits = self._fits_closely(clue, sentence) or (
                        loosely and self._fits_loosely(clue, sentence)
                    )
                if fits:
                    return sentence
        if feature.verb != "added":
            return None
        return self._on_variants(feature) or (self._echoing(feature.lead) if loosely else None)

    def _clues(self, feature: Feature) -> Iterator[tuple[str, ...]]:
        symbol = feature.lead.symbol
        header = posixpath.basename(symbol.file)
        yield feature.words
        yield from (family.topic for family in feature.families[:_MANY_WORDS])
        is_news = feature.verb != "added" or symbol.file not in self._vocabulary.old_headers
        if is_news and self.is_a_side_header(header):
            yield self._vocabulary.variants.split(header.partition(".")[0]).words
        if feature.verb != "added":
            yield tuple(words(symbol.group or ""))
        for detail in feature.lead.details:  # a field's name, or the `const` that came or went
            old, new = words(detail.old), words(detail.new)
            yield tuple(words(detail.name.rpartition(" ")[2]))
            yield tuple(word for word in new if word not in old)
            yield tuple(word for word in old if word not in new)

    def _about(self, clue: Sequence[str], verb: Verb) -> list[Sentence]:
        """Return the sentences that have one of the words, and may tell of this kind of change."""
        terms = {term for _, forms in _runs(clue) for term in forms}
        sentences = {sentence for term in terms for sentence in self._by_term.get(term, ())}
        fitting = (s for s in sentences if verb in s.verbs or (verb == "added" and s.verbs <= {"changed"}))
        return sorted(fitting, key=lambda sentence: (sentence.item.line, sentence.text))

    def _fits_a_break(self, clue: Sequence[str], sentence: Sentence, verb: Verb) -> bool:
        if not self.is_free(sentence):
            return False
        if _found(clue, sentence.qualifiers):
            return True
        found = _found(clue, sentence.terms | sentence.context)
        share = self._share(found, clue)
        if verb == "changed":
            is_about_api = has("part_of_a_declaration", sentence.text) or has("symbol_noun", sentence.text)
            return is_about_api and share >= 0.5 and "changed" in verbs_in(sentence.text)
        return share >= 0.5 or bool(self._telling(_found(clue, sentence.subject | sentence.prominent)))

    def _fits_closely(self, clue: Sequence[str], sentence: Sentence) -> bool:
        found = _found(clue, sentence.terms | sentence.context)
        if sentence.named and len(found) < len(clue):
            return False
        if len(found) >= _MANY_WORDS or sum(not word.isalpha() for word in found) > 1:
            return True
        share = self._share(found, clue)
        if len(found) > 1:
            return share == 1 or (share >= 0.5 and bool(self._telling(found)))
        return share == 1 and self.is_free(sentence) and self._stands_out(found, sentence)

    def _fits_loosely(self, clue: Sequence[str], sentence: Sentence) -> bool:
        """One word will do if it is new to the API. A lone common word in passing still says nothing."""
        if not self.is_free(sentence):
            return False
        is_addition = "added" in sentence.verbs
        if is_addition and _found(clue, sentence.qualifiers):
            return True
        telling = self._telling(_found(clue, sentence.terms))
        return self._stands_out(telling, sentence) or (bool(telling) and is_addition and len(clue) > 1)

    def _stands_out(self, found: set[str], sentence: Sentence) -> bool:
        terms = sentence.prominent | sentence.subject if "added" in sentence.verbs else sentence.prominent
        return any(_found([word], terms) or self._is_rare(word) for word in found)

    def _on_variants(self, feature: Feature) -> Sentence | None:
        """Find a sentence such as "Support for 4D data", for new variants of an old routine."""
        variants = self._vocabulary.variants
        marks = sorted(set.intersection(*(variants.marks(change.name) for change in feature.changes)))
        sentences = (s for s in self._about(marks, "added") if self.is_free(s) and not s.item.bullets)
        return next((s for s in sentences if "added" in s.verbs or has("several_symbols", s.text)), None)

    def _echoing(self, change: Change) -> Sentence | None:
        """Find a sentence on something new that has the less usual words of a function's own description."""
        clue = {
            w for w in _LONGER_WORD.findall(change.symbol.brief.lower()) if self._brief_uses[w] <= _FEW_USES
        }
        for sentence in filter(self.is_free, self._about(sorted(clue), "added")):
            found = [word for word in clue if stem_of(word) in sentence.terms]
            if len(found) >= max(2, len(clue) / 3) and "added" in sentence.verbs:
                return sentence
        return None

    def _telling(self, found: set[str]) -> set[str]:
        """A word that the old API is full of says nothing of what is new."""
        few = max(_FEW_USES, len(self._vocabulary.old_functions) // 200)
        return {word for word in found if self._old_uses[word] <= few and not has("in_passing", word)}

    def _share(self, found: set[str], clue: Sequence[str]) -> float:
        """Return how much of the clue was found. A word that few of the API's names have weighs more."""
        weights = {w: log(2 + len(self._vocabulary.old_functions) / (1 + self._old_uses[w])) for w in clue}
        return 1 if found == weights.keys() else sum(weights[word] for word in found) / sum(weights.values())

    def _is_rare(self, word: str) -> bool:
        earlier = self._earlier_text
        return len(word) > 3 and len(earlier) > _ENOUGH_TEXT and stem_of(word) not in earlier

    @cached_property
    def _old_uses(self) -> Counter[str]:
        """This counts, for each word, the routines of the previous release that have it."""
        stems = {self._vocabulary.variants.stem(name) for name in self._vocabulary.old_functions}
        return Counter(word for stem in stems for word in set(stem.words))

    @cached_property
    def _header_sizes(self) -> Counter[str]:
        """A header that moved counts under its name."""
        return Counter(posixpath.basename(symbol.file) for symbol in self._vocabulary.symbols.values())

    @cached_property
    def _brief_uses(self) -> Counter[str]:
        briefs = {self._vocabulary.symbols[name].brief.lower() for name in self._vocabulary.old_functions}
        return Counter(word for brief in briefs for word in set(_LONGER_WORD.findall(brief)))

    @cached_property
    def _earlier_text(self) -> str:
        return self._notes.earlier_text.lower()


def _runs(clue: Sequence[str]) -> Iterable[tuple[Sequence[str], set[str]]]:
    """Yield each word and each run of words, with the terms that would stand for it."""
    for start, word in enumerate(clue):
        # The notes' "qsi4cx" stands for the name's "qsi4cx8x4", and their "4D" for its "4".
        forms = {word[: cut.end()] for cut in re.finditer(r"\d[a-z]{2,}", word)}
        forms |= {f"{word}d", f"{word}bit"} if word.isdigit() else set()
        yield [word], forms | ({word, stem_of(word)} if len(word) > 1 else set())
        for end in range(start + 2, min(start + _MANY_WORDS, len(clue)) + 1):
            joined = "".join(clue[start:end])
            yield clue[start:end], {joined, stem_of(joined)}


def _found(clue: Sequence[str], terms: frozenset[str]) -> set[str]:
    return {word for run, forms in _runs(clue) if not forms.isdisjoint(terms) for word in run}
