"""Changes in words, in a language and a markup."""

import re
from collections.abc import Callable, Sequence
from typing import Literal

from apidoc.model import Change, Detail, Verb
from apidoc.report import escaping
from apidoc.report.phrases import phrase

_ESCAPES: dict[str, tuple[Callable[[object], str], Callable[[object], str]]] = {
    "markdown": (escaping.markdown, escaping.markdown_code),
    "rst": (escaping.rst, escaping.rst_code),
    "text": (escaping.one_line, escaping.one_line),
}
_PLAIN_DETAILS = ("kind", "size", "alignment")
_MOST_NAMES = 8
_IDENTIFIER_IN_PROSE = re.compile(
    r"(?<![^ ])([A-Za-z]\w*_\w+|[a-z]+[A-Z][a-z]*[A-Z]\w+)(?=[.,;]?(?: |\Z))", re.ASCII
)


class Words:
    def __init__(self, markup: Literal["markdown", "rst", "text"] = "text", language: str = "en") -> None:
        self.language = language
        self.text, self.code = _ESCAPES[markup]

    def say(self, key: str, **values: object) -> str:
        return phrase(self.language, key, **values)

    def names(self, names: Sequence[str]) -> str:
        listed = self.say("list_separator").join(map(self.code, names[:_MOST_NAMES]))
        return (
            self.say("and_more", names=listed, n=len(names) - _MOST_NAMES) if names[_MOST_NAMES:] else listed
        )

    def prose(self, text: str) -> str:
        """Escaped, with the words that can only be identifiers as code."""
        parts = _IDENTIFIER_IN_PROSE.split(text)
        return "".join(
            self.code(part)
            if index % 2
            else " " * part.startswith(" ") + self.text(part) + " " * (part.endswith(" ") and part != " ")
            for index, part in enumerate(parts)
        )

    def detail(self, detail: Detail) -> str:
        quote = self.text if detail.what in _PLAIN_DETAILS else self.code
        sentence = self.say(
            f"detail_{detail.what}", name=quote(detail.name), old=quote(detail.old), new=quote(detail.new)
        )
        return (
            self.say("in_profile", profile=self.code(detail.profile), detail=sentence)
            if detail.profile
            else sentence
        )

    def remarks(self, change: Change, described: bool = True) -> list[str]:
        """What there is to say of a change, besides its name."""
        symbol = change.symbol
        sentences = [self.detail(detail) for detail in change.details]
        if change.change == "added" and described and symbol.brief:
            sentences.append(self.prose(_as_sentence(symbol.brief)))
        if change.change == "added" and symbol.profiles:
            sentences.append(
                self.say("only_in_profiles", names=self.names(symbol.profiles), n=len(symbol.profiles))
            )
        if change.replacement:
            sentences.append(self.say("use_instead", name=self.code(change.replacement)))
        return sentences

    def join(self, sentences: Sequence[str]) -> str:
        return self.say("space").join(sentences)

    def entry(self, change: Change, *, quoted: bool = True, described: bool = True) -> str:
        name = self.code(change.name) if quoted else self.text(change.name)
        remarks = self.join(self.remarks(change, described))
        return f"{name}{self.say('colon')}{remarks}" if remarks else name

    def sentence(self, change: Change) -> str:
        return self.say(f"sentence_{change.change}", entry=self.entry(change))

    def label(self, group: str, *, quoted: bool) -> str:
        return self.code(group) if quoted else self.text(group)

    def lead_in(self, verb: Verb) -> str:
        return self.say(f"lead_in_{verb}")

    def heading(self, verb: Verb) -> str:
        return self.say(f"heading_{verb}")

    def counts(self, changes: Sequence[Change]) -> str:
        """Such as "2 functions added, 1 function removed, 3 other symbols added"."""
        notable = [change for change in changes if not (change.routine or change.follows)]
        has_functions = any(change.kind == "function" for change in notable)
        parts = [
            self.say(key, n=count, verb=self.say(f"verb_{verb}"))
            for key, is_function in (
                ("count_functions", True),
                ("count_others" if has_functions else "count_symbols", False),
            )
            for verb in ("added", "removed", "changed", "deprecated")
            if (count := sum(c.change == verb and (c.kind == "function") == is_function for c in notable))
        ]
        return self.say("list_separator").join(parts)


def _as_sentence(brief: str) -> str:
    first_word = brief.split()[0]
    text = brief[0].upper() + brief[1:] if first_word.isalpha() and first_word.islower() else brief
    return text if text.endswith((".", "。", "!", "?")) else text.rstrip(":,;") + "."
