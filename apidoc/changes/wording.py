"""Puts changes into words."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import get_args

from apidoc.headers.advice import only_names
from apidoc.model.changes import Change, Detail, Verb
from apidoc.model.symbols import FUNCTION_KINDS, unqualified
from apidoc.render import escaping
from apidoc.render.phrases import phrase

_ESCAPES: dict[str, tuple[Callable[[object], str], Callable[[object], str]]] = {
    "markdown": (escaping.markdown, escaping.markdown_code),
    "rst": (escaping.rst, escaping.rst_code),
    "text": (escaping.one_line, escaping.one_line),
}
_PLAIN_DETAILS = ("kind", "size", "alignment")
CHINESE = re.compile("[\u4e00-\u9fff]")
_MOST_NAMES = 8
_LONGEST_DEFINITIONS = 300
_LONGEST_BRIEF = 1000
_WORD = re.compile(r"(?<![^ ])([A-Za-z]\w*+(?:\(\))?)([.,;]?)(?= |\Z)", re.ASCII)
_IDENTIFIER = re.compile(
    r"""
    \w+\(\)                         # run()
  | [A-Za-z0-9]++_\w+               # k_run
  | [a-z]++[A-Z][a-z]*+[A-Z]\w+     # kRunFast
  | [A-Z]{2,}+[a-z]++[A-Z]\w+       # KLRunFast
  | (?:[A-Z][a-z]++){3}\w*          # KlRunFast
    """,
    re.VERBOSE,
)
_MARKED_AS_CODE = re.compile(r"(?<!\S)(?=(\S++)\s++(?:[@\\][abcp]\s++|`)(\w++))")
"""Gives the word before too, as a parameter's name is often a plain word as well."""


class Words:
    """Words changes in one language, escaped for one markup."""

    def __init__(self, markup: escaping.FileMarkup = "text", language: str = "en") -> None:
        self.markup, self.language = markup, language
        self.text, self.code = _ESCAPES[markup]

    def say(self, key: str, **values: object) -> str:
        return phrase(self.language, key, **values)

    def listed(self, texts: Iterable[str]) -> str:
        return self.say("list_separator").join(texts)

    def names(self, names: Sequence[str]) -> str:
        listed = self.listed(map(self.code, names[:_MOST_NAMES]))
        return (
            self.say("and_more", names=listed, n=len(names) - _MOST_NAMES) if names[_MOST_NAMES:] else listed
        )

    def prose(self, text: str, comment: str = "") -> str:
        """Escape prose. Set as code what can only be an identifier, or what the comment marks as one."""
        pieces: list[str] = []
        for run, is_code in self.runs(text, comment):
            stop = run[:1] if pieces and run.startswith((".", ",", ";")) else ""  # it starts no line
            pieces.append(self.code(run) if is_code else stop + self._spaced(run[len(stop) :]))
        return "".join(pieces)

    def runs(self, text: str, comment: str = "") -> Iterator[tuple[str, bool]]:
        """Cut prose into pieces, and say of each whether it is code."""
        marked = set(_MARKED_AS_CODE.findall(comment[:_LONGEST_BRIEF]))
        position = 0
        for word in _WORD.finditer(text):
            before = text[max(0, word.start() - 40) : word.start()].split()[-1:]
            if _IDENTIFIER.fullmatch(word[1]) or ("".join(before), word[1]) in marked:
                yield from ((text[position : word.start()], False), (word[1], True))
                position = word.end(1)
        yield text[position:], False

    def _spaced(self, text: str) -> str:
        """Escape text, keeping the spaces at its ends."""
        return " " * text.startswith(" ") + self.text(text) + " " * (text.endswith(" ") and text != " ")

    def detail(self, detail: Detail) -> str:
        quote = self.text if detail.what in _PLAIN_DETAILS else self.code
        quote = escaping.mid_line if self.markup == "text" else quote
        is_long = detail.what == "declaration" and len(detail.old + detail.new) > _LONGEST_DEFINITIONS
        sentence = self.say(
            "detail_definition" if is_long else f"detail_{detail.what}",
            name=quote(detail.name),
            old=quote(detail.old),
            new=quote(detail.new),
        )
        return (
            self.say("in_profile", profile=self.code(detail.profile), detail=sentence)
            if detail.profile
            else escaping.printable(sentence)
        )

    def remarks(self, change: Change, described: bool = True) -> list[str]:
        """Return the sentences that describe a change, besides its name."""
        symbol = change.symbol
        sentences = [self.detail(detail) for detail in change.details]
        if change.change == "added" and described and symbol.brief.strip():
            sentences.append(self.prose(as_sentence(symbol.brief, symbol.name), symbol.doc))
        if change.change == "added" and symbol.profiles:
            sentences.append(
                self.say("only_in_profiles", names=self.names(symbol.profiles), n=len(symbol.profiles))
            )
        if change.only_in:
            sentences.append(self.say("only_in_headers", names=self.names(change.only_in)))
        if advice := advice_beyond_a_name(change):
            sentences.append(self.prose(as_sentence(advice, symbol.name)))
        elif change.replacement:
            sentences.append(self.say("use_instead", name=self.code(change.replacement)))
        return sentences

    def harm(self, change: Change) -> list[str]:
        """Say who breaks, and whether the API was experimental."""
        key = "_".join(["breaks" if change.breaking else "may_break", *change.breaks])
        sentences = [self.say(key)] if change.breaks else []
        return [*sentences, self.say("experimental")] if change.experimental else sentences

    def join(self, sentences: Sequence[str]) -> str:
        """Join sentences, with a space only after an ASCII ending, since Chinese needs none."""
        spaced = (sentence + " " * sentence[-1:].isascii() for sentence in sentences[:-1])
        return "".join([*spaced, *sentences[-1:]])

    def sentence(self, change: Change) -> str:
        name, remarks = self.code(change.name + change.signature), self.join(self.remarks(change))
        return self.say(
            f"sentence_{change.change}", entry=f"{name}{self.say('colon')}{remarks}" if remarks else name
        )

    def counts(self, changes: Sequence[Change]) -> str:
        """Return a summary such as "2 functions added, 1 function removed, 3 other symbols added"."""
        notable = [change for change in changes if change.needs_mention]
        has_functions = any(change.kind in FUNCTION_KINDS for change in notable)
        parts = [
            self.say(key, n=count, verb=self.say(f"verb_{verb}"))
            for key, is_function in (
                ("count_functions", True),
                ("count_others" if has_functions else "count_symbols", False),
            )
            for verb in get_args(Verb)
            if (count := sum(c.change == verb and (c.kind in FUNCTION_KINDS) == is_function for c in notable))
        ]
        return self.listed(parts)


def both_declarations(change: Change) -> tuple[str, str] | None:
    """Return a function's declaration before and after, if they differ."""
    old, new = change.old, change.new
    if change.kind in FUNCTION_KINDS and old and new and old.declaration != new.declaration:
        return old.declaration, new.declaration
    return None


def advice_beyond_a_name(change: Change) -> str:
    """Return what a deprecation says of its replacement, if "Use it instead" would leave some of that out."""
    if not change.replacement:
        return ""
    names_it = re.compile(rf"\b{re.escape(unqualified(change.replacement))}\b", re.ASCII).search
    sentences = sentences_of(change.symbol.advice)
    start = next((index for index, sentence in enumerate(sentences) if names_it(sentence)), len(sentences))
    advice = " ".join(sentences[start:]).strip()
    return "" if only_names(advice, change.name, change.replacement) else advice


def sentences_of(advice: str) -> list[str]:
    return re.split(r"(?<=[.!])\s+(?=[A-Z])|(?<=。)", advice)


def as_sentence(brief: str, name: str = "") -> str:
    """Give a text a full stop, and a capital unless its first word is the end of the symbol's `name`."""
    first_word = brief.split()[0]
    is_a_word = first_word.isalpha() and first_word.islower() and not name.endswith(first_word)
    text = brief[0].upper() + brief[1:] if is_a_word else brief
    return (
        text
        if text.endswith((".", "。", "!", "?"))
        else text.rstrip(":,;") + ("。" if CHINESE.search(text) else ".")
    )
