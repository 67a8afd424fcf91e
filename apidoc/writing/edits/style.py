"""Words new entries as the ones before them are worded.

Each trait is copied from most of the nearby or recent entries: how names are spelt, whether they stand bare
or under a label, the verb's tense and letter case, a leading scope, and the full stop.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from apidoc.changes.names import words
from apidoc.model.changes import Change
from apidoc.notes.items import Item
from apidoc.notes.vocabulary import without_markup
from apidoc.writing.edits.lists import Block, numbered
from apidoc.writing.edits.precedents import SCOPE, Spelling, without_scope
from apidoc.writing.edits.routes import Route, Routes
from apidoc.writing.edits.splices import blanks_from
from apidoc.writing.entries import Entry
from apidoc.writing.short_names import shared_start
from apidoc.writing.wording import NotesWords, named_first, names_of
from apidoc.writing.words import SPECIFIC_TOPICS, is_placeholder, pattern, topics_of

_FULL_STOP = re.compile(r"[.。](?: *\([^ ]*\))?\Z")
"""Matches the full stop that ends an entry. A reference such as "(#12)" may follow it."""


class EntryStyle:
    """Writes the entries for one route. A `plain` style has full names and no descriptions."""

    def __init__(self, routes: Routes, route: Route, plain: bool = False) -> None:
        self._routes, self._route, self._plain = routes, route, plain
        self._file = routes.parts.file
        self._words = NotesWords(self._file.markup, self._file.language, translated=True)
        self._recent = [
            item
            for item in routes.parts.recent
            if item.form in ("bullet", "paragraph") and not (item.children or is_placeholder(item.text))
            if not self._file.reader.is_exempt(item)
        ]
        self._neighbours = [item for item in route.entries[-20:] if not is_placeholder(item.text)]
        self._examples = (
            self._neighbours if len(self._neighbours) >= 3 else [*self._neighbours, *self._recent[:20]]
        )
        self._named = [
            item for item in route.precedents[:40] or self._neighbours if routes.precedents.spellings(item)
        ]

    def blocks(self, entry: Entry) -> list[Block]:
        if label := self._label(entry):
            return [[label, *self._nested(self._listed(entry))]]
        if self._is_bare and self._states_the_verb(entry) and entry.change.change != "changed":
            return [[text] for text in self._listed(entry)]
        return [[self._sentence(entry)]]

    def _listed(self, entry: Entry) -> list[str]:
        """Return a line for each family, with no description."""
        families = entry.families[:1] if self._spelling.form == "operator" else entry.families
        return [
            self._with_remarks(name, self._words.facts(family))
            for family in families
            for name in self._names([family])
        ]

    def _sentence(self, entry: Entry) -> str:
        """Write "Added `k_run` (with `k_run_size`), which runs a plan.", or "`k_run`: Runs a plan."."""
        words, verb = self._words, entry.change.change
        has_verb = not self._states_the_verb(entry) or self._has_verbs
        description = "" if self._plain or self._is_bare else words.description(entry).rstrip(".。")
        text = subject = words.series(self._names(named_first(entry, is_described=bool(description))))
        if description:
            if entry.others:
                text = words.say("along_with", entry=text, names=words.series(self._names(entry.others)))
            text += (_as_clause(description) if has_verb else None) or words.say("colon") + description
        if facts := words.facts(entry):
            text = (
                words.join([text + words.say("full_stop"), *facts])
                if description
                else self._with_remarks(text, facts)
            )
        if has_verb:
            text = words.say(f"{'imperative' if self._is_imperative else 'sentence'}_{verb}", entry=text)
            text = text[0].lower() + text[1:] if self._is_lower_case else text
        return self._scope + self._ended(text, is_sentence=text != subject)

    def _with_remarks(self, subject: str, remarks: Sequence[str]) -> str:
        return subject + self._words.say("colon") + self._words.join(remarks) if remarks else subject

    def _ended(self, text: str, is_sentence: bool) -> str:
        """End with a full stop if the file's entries do."""
        examples = [item for item in self._examples if not self._is_only_names(item)]
        if examples and not _most(_FULL_STOP.search(item.text) for item in examples):
            return text.removesuffix(".").removesuffix("。")
        is_open = is_sentence and not text.endswith((".", "。", "!", "?"))
        return text + self._words.say("full_stop") if is_open else text

    def _states_the_verb(self, entry: Entry) -> bool:
        """Return whether the titles above the list tell what happened to an entry's symbols."""
        stated = (topics_of(title.text).intersection(SPECIFIC_TOPICS) for title in self._route.titles[::-1])
        last = self._route.titles[-1].text if self._route.titles else ""
        is_general = "general" in topics_of(last) and entry.change.change != "changed"
        return next(filter(None, stated), None) == {entry.change.change} and not is_general

    # Names

    def _names(self, families: Sequence[Entry]) -> list[str]:
        return [name for family in families for name in self._names_of(family)]

    def _names_of(self, family: Entry) -> list[str]:
        change, form = family.change, self._spelling.form
        if form == "family" and change.change == "added" and (name := self._as_family(family)):
            return [name]
        if form == "operator" and change.kind == "function":
            return [self._spelt(self._operator(change.name), change)]
        return [self._spelt(name, change) for name in names_of([family])]

    def _spelt(self, name: str, change: Change) -> str:
        opening, is_function = self._spelling.opening, change.kind == "function" and name.isidentifier()
        is_link = opening.rstrip("`") and is_function and change.change != "removed"
        call = self._spelling.call if is_function else ""
        if is_link:
            return f"{opening}{name}{call}`"
        return (
            self._words.code(name + call)
            if opening or not name.isidentifier()
            else self._plain_name(name) + call
        )

    def _plain_name(self, name: str) -> str:
        text = self._words.text(name)
        return text.replace("_", "\\_") if self._escapes_underscores and "\\" not in text else text

    @cached_property
    def _escapes_underscores(self) -> bool:
        return _most("\\_" in item.text for item in self._named if "_" in item.text)

    def _as_family(self, family: Entry) -> str | None:
        """Write "GEQRF_64 (with batched and strided_batched versions)"."""
        stem = family.family.lower()
        ends = [change.name.lower().partition(stem)[2] for change in family.variants]
        shared = re.search(r"_[^_]+\Z|\Z", shared_start([end[::-1] for end in ends])[::-1])
        suffix = shared[0] if shared else ""
        versions = [end.removesuffix(suffix).strip("_") for end in dict.fromkeys(ends)]
        if not family.alike or "" not in versions:
            return None
        name = (stem + suffix).upper()
        name = self._words.code(name) if self._spelling.opening else self._words.text(name)
        others = [self._plain_name(version) for version in versions if version]
        return (
            self._words.say("with_versions", name=name, names=self._words.series(others)) if others else name
        )

    def _operator(self, name: str) -> str:
        prefix = next((p for p in self._routes.vocabulary.prefixes if name.startswith(p)), "")
        return "_".join(words(name.removeprefix(prefix)))

    @cached_property
    def _spelling(self) -> Spelling:
        used = Counter(
            s for item in self._named or self._recent for s in self._routes.precedents.spellings(item)
        )
        quotes = self._file.markup != "text" or any("`" in item.text for item in self._recent)
        usual = max(used, key=used.__getitem__, default=Spelling("`" if quotes else ""))
        return Spelling(usual.opening[-1:]) if self._plain else usual

    # Lists of names, and the labels above them

    @cached_property
    def _is_bare(self) -> bool:
        is_labelled = self._model_of_label is not None
        alike = [item for item in self._named if bool(self._label_above(item)) == is_labelled]
        return _most(map(self._is_only_names, alike or self._named))

    def _is_only_names(self, item: Item) -> bool:
        text = re.sub(r"\([^()]*\)", "", without_markup(item.text)).strip(" .。")
        return not re.search(r"[\s：，]", text)

    @cached_property
    def _model_of_label(self) -> Item | None:
        """A label above the names of one feature, if the file mostly has such."""
        labels = list(dict.fromkeys(filter(None, map(self._label_above, self._route.precedents))))
        unlabelled = [item for item in self._route.precedents if not self._label_above(item)]
        return labels[0] if len(labels) > len(unlabelled) else None

    def _label_above(self, item: Item) -> Item | None:
        outer = item.parent
        is_label = outer and outer.form == "bullet" and not self._routes.parts.is_standard(outer)
        return outer if is_label and self._is_only_names(item) else None

    def _label(self, entry: Entry) -> str | None:
        model, change = self._model_of_label, entry.change
        if model is None or change.kind != "function" or entry.is_sweep or not self._states_the_verb(entry):
            return None
        colon = model.text[-1] if model.text.endswith((":", "：")) else ""
        if " " in model.text.strip():
            description = self._words.description(entry).rstrip(".。")
            start = pattern("empty_verb").match(description)
            description = description[start.end() :].lstrip() if start else description
            return (
                description[0].upper() + description[1:] + colon if description and not self._plain else None
            )
        name = change.symbol.group or entry.feature
        name = self._operator(name) if model.text.islower() else name
        return self._words.label(name, quoted="`" in model.text) + colon

    def _nested(self, texts: Sequence[str]) -> list[str]:
        """Lay lines out below a label, as the model's are."""
        label = self._model_of_label
        assert label is not None
        first = label.bullets[0]
        indent = " " * max(0, first.indent - len(label.marker.expandtabs(4)))
        gap = max(blanks_from(self._file, label.last_line), self._file.markup == "rst")
        marker = numbered(first.marker.lstrip(), None)
        return [*[""] * gap, *(indent + marker + text for text in texts)]

    # Sentences

    @cached_property
    def _has_verbs(self) -> bool:
        """Whether entries start with a verb even where their title says it. Only some verbs are known."""
        verbs = [_opening_verb(without_scope(item.text)) for item in self._neighbours]
        return sum(map(bool, verbs)) * 2 >= len(verbs) > 0

    @cached_property
    def _openings(self) -> list[str]:
        return [without_scope(item.text) for item in self._recent]

    @cached_property
    def _is_imperative(self) -> bool:
        past, imperative = (
            sum(bool(pattern(name).match(text)) for text in self._openings)
            for name in ("past_verb", "imperative_verb")
        )
        return imperative > past

    @cached_property
    def _is_lower_case(self) -> bool:
        return _most(verb[0].islower() for verb in map(_opening_verb, self._openings) if verb)

    @cached_property
    def _scope(self) -> str:
        """The "api: " of a file whose entries mostly start with such a word."""
        scopes = [SCOPE.match(item.text) for item in self._examples]
        every = (SCOPE.match(item.text) for item in self._recent)
        general = (s[0] for s in every if s and pattern("general_scope").fullmatch(s["scope"]))
        return next(general, "") if _most(scopes) else ""


def _opening_verb(text: str) -> re.Match[str] | None:
    return pattern("past_verb").match(text) or pattern("imperative_verb").match(text)


def _most(answers: Iterable[object]) -> bool:
    counts = Counter(map(bool, answers))
    return counts[True] > counts[False]


def _as_clause(description: str) -> str | None:
    """Let a description go on from a name: " to set the mode." or ", which sets the mode."."""
    verb, _, rest = description.partition(" ")
    verb, is_verb = verb.lower(), pattern("describing_verb").fullmatch
    if is_verb(verb):
        return f" to {verb} {rest}"
    stems = (verb[:-1], verb[:-2], verb[:-3] + "y") if verb.endswith("s") else ()
    return f", which {verb} {rest}" if any(map(is_verb, stems)) else None
