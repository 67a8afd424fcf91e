"""Finds the sentence that names a feature, shares its words, or speaks of many functions at once.

The score of word overlap is the share of a subject's words that a sentence and its headings have. A word
weighs more the fewer of the API's families have it, so that "matrix" says little in a library of matrices.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from math import fsum, log

from apidoc.audit.entries import Entries, Sentence, subject_of
from apidoc.changes.features import Feature
from apidoc.changes.fields import field_names
from apidoc.changes.names import words
from apidoc.model.changes import Verb
from apidoc.notes.prose import stem_of, terms_of, verbs_in
from apidoc.notes.vocabulary import Vocabulary
from apidoc.notes.words import any_of, has

_ENOUGH_OVERLAP = 0.5
_LONGEST_RUN = 4
_WRITTEN_AS_A_NAME = re.compile(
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
_MANY_SYMBOLS = re.compile(
    rf"""\w_\*(?!\w)                            # K_*
      | {any_of("blanket")}                    # numerous
        (?:[ ,]*+[\w/*§`-]++){{0,4}}?[ ]?       # stepper-specific
        {any_of("several_symbols")}             # functions
      | {any_of("several_symbols")}\W*+{any_of("only_examples")}    # setters such as""",
    re.VERBOSE,
)


class Wording:
    """Looks up features in the sentences of some entries."""

    def __init__(self, entries: Entries, vocabulary: Vocabulary) -> None:
        self._entries, self._vocabulary = entries, vocabulary
        self.blanket = cache(partial(_blanket, entries))
        self._by_term = cache(partial(_by_term, entries))

    def naming(self, feature: Feature) -> Sentence | None:
        """Find a sentence that has all the words of a new feature, as a name or as what it says is new."""
        for sentence in self._sharing(feature.words, "added"):
            if not sentence.verbs.isdisjoint(("removed", "deprecated")):
                continue
            named = " , ".join("".join(groups) for groups in _WRITTEN_AS_A_NAME.findall(sentence.text))
            if len(feature.words) > 1 and "added" in sentence.verbs:
                named += f" , {subject_of(sentence.text)}"
            if _found(feature.words, terms_of(named, abbreviated=False)) == set(feature.words):
                return sentence
        return None

    def overlapping(self, feature: Feature) -> Sentence | None:
        """Find the sentence on this kind of change with the highest score, if that is high enough."""
        best, highest = None, _ENOUGH_OVERLAP - 1e-9
        subjects = [(subject, feature.verb) for subject in self._subjects(feature)]
        # An entry on something new may tell of the field that it needed.
        gained = field_names(feature.lead, "field-added")
        subjects += [(tuple(words(name)), "added") for name in sorted(gained)]
        for subject, verb in dict.fromkeys(subjects):
            weights = {word: self._weight(word) for word in subject}
            for sentence in self._sharing(subject, verb):
                found = _found(subject, sentence.terms | sentence.entry.labels)
                if len(found) == 1 and not _is_about(sentence, found, verb):
                    continue
                # A plain sum depends on the set's order, so ties would fall differently from run to run.
                score = fsum(weights[word] for word in found) / fsum(weights.values())
                if score > highest and not (sentence.names_symbols and score < 1):
                    best, highest = sentence, score
        return best

    def _subjects(self, feature: Feature) -> Iterator[tuple[str, ...]]:
        """Yield the words by which people may call it."""
        yield feature.words
        yield from (family.topic for family in feature.families[:_LONGEST_RUN])
        lead, variants = feature.lead, self._vocabulary.variants
        yield from (tuple(words(name)) for name in sorted(field_names(lead)))
        for detail in lead.details:  # such as the `const` that came
            yield tuple(sorted(set(words(detail.new)) - set(words(detail.old))))
        if feature.verb == "added":  # such as the 64 of new variants
            yield tuple(
                sorted(set.intersection(*(variants.marks(change.name) for change in feature.changes)))
            )
        header = posixpath.basename(lead.symbol.file)
        is_news = feature.verb != "added" or header not in self._old_headers
        if is_news and self._header_sizes[header] * 2 < len(self._vocabulary.symbols):
            yield variants.split(header.partition(".")[0]).words

    def _sharing(self, subject: Sequence[str], verb: Verb) -> list[Sentence]:
        """Return the sentences on this kind of change that have one of the words, in the file's order."""
        by_term = self._by_term(verb)
        found = {index for _, forms in _runs(subject) for term in forms for index in by_term.get(term, ())}
        return [self._entries.sentences[index] for index in sorted(found)]

    def _weight(self, word: str) -> float:
        return log(2 + len(self._vocabulary.old_functions) / (1 + self._old_uses[word]))

    @cached_property
    def _old_uses(self) -> Counter[str]:
        stems = {self._vocabulary.variants.stem(name) for name in self._vocabulary.old_functions}
        return Counter(word for stem in stems for word in set(stem.words))

    @cached_property
    def _old_headers(self) -> set[str]:
        return set(map(posixpath.basename, self._vocabulary.old_headers))

    @cached_property
    def _header_sizes(self) -> Counter[str]:
        """The number of symbols in each header. The largest has the library's name, as any entry may."""
        return Counter(posixpath.basename(symbol.file) for symbol in self._vocabulary.symbols.values())


def _blanket(entries: Entries, verb: Verb) -> Sentence | None:
    """Find a sentence such as "Numerous functions are now deprecated", or "This is a major rewrite"."""
    for sentence in entries.sentences:
        text, item = sentence.text, sentence.entry.item
        if item.form == "heading" or item.bullets:
            continue
        is_general = not sentence.names_symbols or has("only_examples", text)
        if is_general and verb in (verbs_in(text) or sentence.verbs) and _MANY_SYMBOLS.search(text):
            return sentence
        may_warn = verb in ("removed", "changed") and not sentence.entry.mentions and text.count(" ") > 1
        if may_warn and has("declares_breaks", text) and not has("denies_breaks", text):
            return sentence
    return None


def _by_term(entries: Entries, verb: Verb) -> dict[str, list[int]]:
    by_term: dict[str, list[int]] = {}
    for index, sentence in enumerate(entries.sentences):
        # A new feature is often given by its name alone.
        if verb in sentence.verbs or (verb == "added" and sentence.verbs <= {"changed"}):
            for term in sentence.terms:
                by_term.setdefault(term, []).append(index)
    return by_term


def _is_about(sentence: Sentence, word: set[str], verb: Verb) -> bool:
    """Say whether a lone word is what a sentence says was changed, and does not come up in passing."""
    return verb in sentence.verbs and bool(_found([*word], terms_of(subject_of(sentence.text))))


def _runs(subject: Sequence[str]) -> Iterator[tuple[Sequence[str], set[str]]]:
    """Yield each word and each run of words, with the terms that would stand for it."""
    for start, word in enumerate(subject):
        # The notes' "qsi4cx" stands for the name's "qsi4cx8x4", and their "4D" for its "4".
        forms = {word[: cut.end()] for cut in re.finditer(r"\d[a-z]{2,}", word)}
        forms |= {f"{word}d", f"{word}bit"} if word.isdigit() else set()
        yield [word], forms | ({word, stem_of(word)} if len(word) > 1 else set())
        for end in range(start + 2, min(start + _LONGEST_RUN, len(subject)) + 1):
            joined = "".join(subject[start:end])
            yield subject[start:end], {joined, stem_of(joined)}


def _found(subject: Sequence[str], terms: frozenset[str]) -> set[str]:
    return {word for run, forms in _runs(subject) if not forms.isdisjoint(terms) for word in run}
