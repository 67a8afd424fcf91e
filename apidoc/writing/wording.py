"""Words the entries of release notes, in a language and a markup."""

import re
from collections.abc import Sequence

from apidoc.changes.names import squashed
from apidoc.changes.wording import CHINESE, Words, advice_beyond_a_name, as_sentence
from apidoc.config import LeadIns
from apidoc.model.changes import BINARY, Change
from apidoc.model.symbols import unqualified
from apidoc.notes.commits import CommitNote
from apidoc.notes.lead_ins import grammar
from apidoc.render import escaping
from apidoc.writing.entries import LARGEST_FEATURE, Entry, advice_of, is_renumbered, renaming
from apidoc.writing.short_names import shared_start, short_forms
from apidoc.writing.words import pattern

_LINKS = {"markdown": "[{}]({})", "rst": "`{} <{}>`__", "text": "{}"}
_END_OF_SENTENCE = re.compile(r"(?<!\b[a-z]\.[a-z])(?<!\betc)(?<!\bvs)\. (?=[A-Z])")
_ONLY_A_NAME = re.compile(rf"(?:\W|{pattern('around_a_replacement').pattern})*", re.IGNORECASE)
_MOST_DETAILS = 3
_BEYOND_THE_SIGNATURE = ("header", "include-name", "not-installed", "not-c")
"""The details that the old and the new declaration do not show."""
MOST_NAMES = 8


class NotesWords(Words):
    """Words entries. With `translated`, it leaves out the comments that are not in its language."""

    def __init__(
        self, markup: escaping.FileMarkup, language: str, translated: bool = False, abridges: bool = True
    ) -> None:
        super().__init__(markup, language)
        self._needs_chinese = translated and language == "zh"
        self._abridges = abridges

    def label(self, group: str, *, quoted: bool = False) -> str:
        """Return a group's name as a label. The operator "Add" must not read as a lead-in."""
        if not grammar(LeadIns()).lead_in(escaping.one_line(group)):
            return self.code(group) if quoted else self.text(group)
        return f"`{escaping.one_line(group)}`" if self.markup == "text" else self.code(group)

    def commit(self, note: CommitNote) -> str:
        text = self.prose(f"{note.scope}: {note.text}" if note.scope else note.text)
        link = _LINKS[self.markup].format(note.reference, note.url) if note.url else note.reference
        return f"{text} ({link})" if link else text

    def series(self, texts: Sequence[str]) -> str:
        """Write "a, b and c"."""
        if len(texts) < 2:
            return "".join(texts)
        return self.say("series", most=self.listed(texts[:-1]), last=texts[-1])

    def description(self, entry: Entry) -> str:
        """Return the first sentence of a new symbol's comment, less the name that it may start with."""
        symbol = entry.change.symbol
        if not has_a_lead(entry) or not self._is_readable(symbol.brief):
            return ""
        text = _END_OF_SENTENCE.split(" ".join(symbol.brief.split()))[0]
        first, _, rest = text.partition(" ")
        if squashed(first) and squashed(first) in squashed(symbol.name) and rest.split(" ")[0].endswith("s"):
            is_a_name = not pattern("describing_verb").fullmatch(first) and not first.istitle()
            text = rest if is_a_name else text
        if start := pattern("self_reference").match(text):
            text = text[start.end() :].lstrip()
        return self._sentence(text, symbol.doc) if _says_something(text, symbol.name) else ""

    def _sentence(self, text: str, comment: str = "") -> str:
        return self.prose(as_sentence(text), comment)

    def _is_readable(self, text: str) -> bool:
        return bool(text.strip()) and (not self._needs_chinese or bool(CHINESE.search(text)))

    def facts(self, entry: Entry) -> list[str]:
        """Return all that there is to say of an entry, besides its names and its description."""
        change, sentences = entry.change, list[str]()
        of_headers = [detail for detail in change.details if detail.what in _BEYOND_THE_SIGNATURE]
        is_long = len(change.details) - len(of_headers) > _MOST_DETAILS
        if change.kind == "function" and is_long and entry.is_uniform:
            sentences += [self.say("signature_changed"), *map(self.detail, of_headers)]
        elif entry.is_uniform:
            sentences += self._details(change)
        elif is_renumbered(change):
            sentences.append(self.say("are_renumbered", name=self.code(change.symbol.parent)))
        if others := short_forms([variant.name for variant in _with_other_types(entry)]):
            sentences.append(self.say("likewise", names=self.series(list(map(self.code, others)))))
        if change.change == "added" and (profiles := change.symbol.profiles):
            sentences.append(self.say("only_in_profiles", names=self.names(profiles), n=len(profiles)))
        return sentences + self.advice(entry)

    def _details(self, change: Change) -> list[str]:
        """Return a sentence for each detail. Several new fields share one."""
        fields = [each for each in change.details if each.what == "field-added" and not each.profile]
        if len(fields) < 2:
            return list(map(self.detail, change.details))
        names = self.series([self.code(field.name) for field in fields])
        rest = (self.detail(each) for each in change.details if each not in fields)
        return [self.say("new_fields", names=names), *rest]

    def advice(self, entry: Entry) -> list[str]:
        """Return what a deprecation says, and name the replacement where it does not."""
        change, replacements = entry.change, [c.replacement for c in entry.changes if c.replacement]
        advice = advice_of(change)
        rest = advice.replace(change.replacement or "", "").replace(unqualified(change.replacement or ""), "")
        says_more = not _ONLY_A_NAME.fullmatch(rest)
        fits_all = all(advice_of(other) == advice for other in entry.changes)
        sentences = [self._sentence(advice)] if says_more and fits_all and self._is_readable(advice) else []
        if prose := dict.fromkeys(filter(None, map(advice_beyond_a_name, entry.changes))):
            sentences = sentences or list(map(self._sentence, prose))  # in any language, as the name misleads
        elif replacements and not (sentences and replacements[0] in advice):
            starts = renaming(change)
            is_pattern = starts and len(set(replacements)) > 1 and entry.is_sweep
            names = [f"{starts[1]}*"] if starts and is_pattern else short_forms(replacements)
            sentences.append(self.say("use_instead", name=self.series(list(map(self.code, names)))))
        return sentences

    def breakage(self, change: Change) -> list[str]:
        """Return the sentences on whom a change breaks: none for a removal that plainly breaks everyone."""
        is_plain = change.change == "removed" and change.breaking and not change.experimental
        return [] if is_plain and change.breaks != BINARY else self.harm(change)

    def mention(self, entries: Sequence[Entry], more: bool = False) -> str:
        """Refer to each entry in a few words."""
        texts = [
            self.count(entry)
            if entry.is_sweep or len(entry.families) > LARGEST_FEATURE
            else self.code(entry.feature if entry.others else entry.family)
            for entry in entries
        ]
        listed = self.listed(dict.fromkeys(texts))
        return self.say("and_others", names=listed) if more else listed

    def describe(self, entry: Entry, along: bool = True) -> str:
        """Return an entry's names and all that there is to say of them, for rendered notes."""
        names = self.subject(entry, named_first(entry, has_a_lead(entry)))
        remarks = self.remarks_on(entry, along)
        return names + (self.say("colon") + self.join(remarks) if remarks else "")

    def remarks_on(self, entry: Entry, along: bool = True, described: bool = True) -> list[str]:
        change = entry.change
        remarks = [*filter(None, [self.description(entry) if described else ""]), *self.facts(entry)]
        parent = change.symbol.parent
        if (
            change.change != "changed"
            and parent
            and all(other.symbol.parent == parent for other in entry.changes)
            and change.kind == "enumerator"
        ):
            remarks.append(self.say("all_in_enum" if entry.others else "in_enum", name=self.code(parent)))
        with_it = names_of(entry.others) if has_a_lead(entry) else []
        types = [name for family in entry.families for name in family.along]
        types = types if along and change.change != "changed" else []
        if (with_it or types) and not (self._abridges and is_abridged(entry)):
            listed = self.listed([*map(self.code, with_it), *([self.names(types)] if types else [])])
            remarks.append(
                self.say("goes_with" if change.change == "removed" else "comes_with", names=listed)
            )
        elif with_it:
            remarks.append(self.say("comes_with", names=self.names(with_it)))
        if change.affects and not entry.others:
            remarks.append(self.say("affects", names=self.names(change.affects)))
        return remarks + self.breakage(change)

    def subject(self, entry: Entry, families: Sequence[Entry]) -> str:
        """Name these families, or where they are many, count them."""
        names = names_of(families)
        if len(names) <= MOST_NAMES or not self._abridges:
            return self.listed(map(self.code, names))
        return self.say(
            "such_as", count=self.count(entry), names=self.series(list(map(self.code, names[:2])))
        )

    def count(self, entry: Entry) -> str:
        """Write "96 functions named `ARKStep*`", or say where they are."""
        changes = entry.changes
        kinds = {change.kind for change in changes}
        noun = kinds.pop() if kinds in ({"function"}, {"macro"}) else "symbol"
        count = self.say(f"some_{noun}s", n=len(changes))
        places = {change.symbol.file.rpartition("/")[2] for change in changes}
        if shared := _shared_pattern([change.name for change in changes], entry.prefix):
            return self.say("named", count=count, pattern=self.code(shared))
        groups = {change.symbol.group for change in changes}
        if subject := (groups.pop() if len(groups) == 1 else None) or (
            None if entry.is_sweep else entry.feature
        ):
            return self.say("of_feature", count=count, name=self.text(group_title(subject)))
        return self.say("in_header", count=count, name=self.code(places.pop())) if len(places) == 1 else count


def names_of(families: Sequence[Entry]) -> list[str]:
    return list(
        dict.fromkeys(
            name
            for f in families
            for name in short_forms([spelt(c) for c in sorted(f.variants, key=lambda c: c.symbol.line)])
        )
    )


def spelt(change: Change) -> str:
    """Return a symbol's name, with the signature that tells a removed or deprecated overload apart."""
    has_signature = change.symbol.signature and change.change in ("removed", "deprecated")
    return change.name + change.symbol.signature if has_signature else change.name


def has_a_lead(entry: Entry) -> bool:
    """Return whether an entry is about one new symbol, which the rest only comes with."""
    is_constant = entry.change.kind in ("enumerator", "macro")
    is_large = len(entry.families) > LARGEST_FEATURE
    return entry.change.change == "added" and not (
        entry.others and (entry.is_sweep or is_constant or is_large or not entry.change.symbol.brief)
    )


def _says_something(text: str, name: str) -> bool:
    """Return whether a comment describes anything, as "32" and "[Opaque]" do not."""
    return squashed(text) != squashed(name) and bool(
        re.search(r"[^\W\d]\S* +\S", text) or CHINESE.search(text) or re.fullmatch(r"[A-Z][a-z]+\.?", text)
    )


def named_first(entry: Entry, is_described: bool) -> list[Entry]:
    """Return the families that an entry's first sentence is true of."""
    if _with_other_types(entry):
        return [Entry(entry.change)]
    if is_described or entry.change.kind == "function":
        return [entry] if is_described else entry.families
    return sorted(entry.families, key=lambda family: (family.change.symbol.file, family.change.symbol.line))


def _with_other_types(entry: Entry) -> list[Change]:
    """Return the variants that changed like the first one, if the types in their details are not the same."""
    differs = any(variant.details != entry.change.details for variant in entry.alike)
    return list(entry.alike) if differs and not entry.others else []


def is_abridged(entry: Entry) -> bool:
    """Return whether an entry has more names than its sentence can hold."""
    return len(names_of(entry.others if has_a_lead(entry) else entry.families)) > MOST_NAMES


def group_title(group: str) -> str:
    """Make a title of a group's id, such as "Aux" of `aux_module`. A title stays as it is."""
    if not re.fullmatch(r"[a-z][a-z\d]*(?:[_-]+[a-z\d]+)*", group, re.IGNORECASE) or not (
        group.islower() or re.search("[_-]", group)
    ):
        return group
    parts = re.split("[_-]+", group)
    kept = [part for part in parts if not pattern("group_suffix").fullmatch(part)] or parts
    title = " ".join(kept)
    return title[0].upper() + title[1:]


def _shared_pattern(names: Sequence[str], prefix: str) -> str:
    """Return `k_plan_*` or `k_*_64`, in whole words, if that says more than the library's prefix."""
    pieces = [re.findall(r"_+|[A-Z]+(?![a-z])|[A-Z]?[^_A-Z]+", name) for name in names]
    start = shared_start(pieces)
    end = shared_start([each[len(start) :][::-1] for each in pieces])[::-1]
    says_more = len(squashed("".join([*start, *end]))) > len(squashed(prefix))
    return f"{''.join(start)}*{''.join(end)}" if says_more else ""
