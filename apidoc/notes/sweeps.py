"""This module finds the one sentence that announces many changes, and names few or none of them."""

import re
from collections import defaultdict
from functools import cached_property

from apidoc.changes.fields import field_names
from apidoc.model.changes import BINARY, Change, Verb
from apidoc.notes.descriptions import Prose
from apidoc.notes.prose import Sentence, verbs_in
from apidoc.notes.vocabulary import Vocabulary
from apidoc.notes.words import any_of, has

_WILDCARD = re.compile(r"\w_\*(?!\w)")
_QUANTIFIED = re.compile(
    rf"""{_WILDCARD.pattern}                    # K_*
      | {any_of("sweeping")}                    # numerous
        (?:[ ,]*+[\w/*§`-]++){{0,4}}?[ ]?       # stepper-specific
        {any_of("several_symbols")}             # functions""",
    re.VERBOSE,
)
_NAME_AS_ADJECTIVE = re.compile(rf"(?<![,&] `)(?<!and `)§(?:\(\))?`* {any_of('several_symbols')}")
_SHORTEST_FIELD = 5
"""A shorter name may be in a sentence by chance."""
_HEADER = re.compile(r"(?<![\w-])[\w-]++\.(?:h|hpp|cuh)\b")
_WORD = re.compile(r"\w+")


class Sweeps:
    """This holds the sentences of a release's notes that speak of symbols in the plural."""

    def __init__(self, prose: Prose, vocabulary: Vocabulary) -> None:
        self._prose, self._variants = prose, vocabulary.variants

    @cached_property
    def _statements(self) -> list[Sentence]:
        return [s for s in self._prose.sentences if s.item.form != "heading" and not s.item.bullets]

    @cached_property
    def _general(self) -> list[Sentence]:
        """An entry that names symbols and speaks of a break means theirs."""
        particular = {sentence.item for sentence in self._statements if sentence.named}
        return [sentence for sentence in self._statements if sentence.item not in particular]

    @cached_property
    def _plural(self) -> list[Sentence]:
        return [s for s in self._statements if has("several_symbols", s.text) or _WILDCARD.search(s.text)]

    def by_example(self, change: Change) -> Sentence | None:
        """Find "setters such as `k_set_int`", or "the `get_pointer()` functions" for `k_doc_get_pointer`."""
        own = self._variants.split(change.name).words
        for sentence in self._with_examples:
            for example in (self._variants.split(name).words for name in sentence.named):
                if has("only_examples", sentence.text):
                    is_alike = not set(example).isdisjoint(own)
                else:
                    is_alike = len(example) > 1 and f" {' '.join(example)}" in f" {' '.join(own)}"
                if is_alike and change.change in sentence.verbs:
                    return sentence
        return None

    def of_breaks(self, change: Change) -> Sentence | None:
        """Find a sentence such as "This is a major rewrite", which warns of breaks that it does not list."""
        if change.change not in ("removed", "changed"):
            return None
        return self._declares_breaks or (self._breaks_binaries if change.breaks == BINARY else None)

    def of_fields(self, change: Change) -> Sentence | None:
        """Find a sentence that names a field that a struct gained or lost."""
        names = {name for name in field_names(change) if len(name) >= _SHORTEST_FIELD}
        sentences = self._prose.sentences if names else ()
        return next((s for s in sentences if not names.isdisjoint(_WORD.findall(s.text))), None)

    def of_header(self, change: Change) -> Sentence | None:
        """Find an entry such as "pool.h: a simpler design", which tells of what became of that header."""
        if change.change == "added":
            return None
        header = change.symbol.file.rpartition("/")[2]
        sentences = self._by_header.get(header, ()) if self._prose.is_a_side_header(header) else ()
        return next((s for s in sentences if change.change != "removed" or s.verbs != {"added"}), None)

    @cached_property
    def _by_header(self) -> dict[str, list[Sentence]]:
        by_header = defaultdict(list)
        for sentence in self._prose.sentences:
            for header in _HEADER.findall(sentence.text):
                by_header[header].append(sentence)
        return by_header

    def of_a_crowd(self, verb: Verb) -> Sentence | None:
        """Find any sentence on symbols in the plural, or on a standard, that may cover very many changes."""
        if standard := next((s for s in self._general if has("follows_a_standard", s.text)), None):
            return standard
        for sentence in (
            s for s in self._general if self._prose.is_free(s) and has("several_symbols", s.text)
        ):
            is_break = verb in ("removed", "changed") and not sentence.verbs.isdisjoint(
                ("removed", "changed")
            )
            if verb in verbs_in(sentence.text) or is_break:
                return sentence
        return self.of_renaming if verb == "added" else None

    @cached_property
    def by_verb(self) -> dict[Verb, Sentence]:
        """These are sentences such as "Numerous functions are now deprecated"."""
        sweeps: dict[Verb, Sentence] = {}
        for sentence in self._plural:
            if sentence.named and not has("only_examples", sentence.text):
                continue
            # Projects seldom deprecate, so a sentence on that is hardly about something else.
            verbs = sentence.verbs & {"deprecated"}
            if _QUANTIFIED.search(sentence.text):
                verbs |= verbs_in(sentence.text) or sentence.verbs
            for verb in verbs:
                sweeps.setdefault(verb, sentence)
        return sweeps

    @cached_property
    def of_renaming(self) -> Sentence | None:
        """This is a sentence such as "Renamed the functions after the new terms"."""
        return next((s for s in self._plural if not s.named and has("renaming", s.text)), None)

    @cached_property
    def of_unnamed_additions(self) -> Sentence | None:
        """This is a sentence such as "Added functions to read files", which may mean any new ones."""
        free = filter(self._prose.is_free, self._plural)
        entries = (s for s in free if s.item.form == "bullet" or "added" in verbs_in(s.text))
        return next((s for s in entries if "added" in s.verbs and s.has_plural_subject), None)

    @cached_property
    def _with_examples(self) -> list[Sentence]:
        examples = [s for s in self._statements if s.named and has("only_examples", s.text)]
        return examples + [s for s in self._plural if _NAME_AS_ADJECTIVE.search(s.text)]

    @cached_property
    def _declares_breaks(self) -> Sentence | None:
        free = (s for s in self._general if not has("denies_breaks", s.text))
        return next((s for s in free if has("declares_breaks", s.text) and len(s.text.split()) > 2), None)

    @cached_property
    def _breaks_binaries(self) -> Sentence | None:
        changes = (sentence for sentence in self._general if "changed" in sentence.verbs)
        return next((s for s in changes if has("breaks_binaries", s.text)), None)
