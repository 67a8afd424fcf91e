"""This module renders release notes as Markdown or reST."""

import re
import textwrap
from collections.abc import Sequence
from functools import partial

from apidoc.model.changes import Change
from apidoc.notes.headings import heading_lines, styles_below
from apidoc.notes.layout import Heading
from apidoc.notes.wording import NotesWords
from apidoc.render.escaping import one_line
from apidoc.render.templating import Markup, TemplateSource, render
from apidoc.writing.view import Entry, NotesView

_WIDTH = 88
_TITLES: dict[Markup, Heading] = {
    "markdown": Heading(0, "", "hashes", "##", 2),
    "rst": Heading(0, "", "underlined", "=", 1),
}


def render_notes(
    view: NotesView,
    markup: Markup,
    language: str,
    own_templates: TemplateSource | None = None,
    *,
    title: bool = True,
    written: str = "",
    styles: Sequence[Heading] = (),
) -> str:
    """`written` is the hand-written section. `styles` are those of the title and the levels below it."""
    styles = styles or [_TITLES[markup], *styles_below(None, _TITLES[markup])]
    words = NotesWords(markup, language)
    text = render(
        "notes",
        markup,
        language,
        own_templates,
        notes=view,
        title=title,
        written=written,
        heading=partial(_heading, tuple(styles)),
        label=words.label,
        describe=partial(_describe, words),
        signatures=partial(_signatures, words),
        describe_commit=words.commit,
    )
    return text.strip("\n") + "\n"


def _heading(styles: Sequence[Heading], level: int, text: str) -> str:
    return "\n".join(heading_lines(styles[level], text))


def _describe(words: NotesWords, entry: Entry, along: bool = True) -> str:
    change = entry.change
    remarks = words.remarks(change)
    if change.change != "changed" and change.symbol.parent:
        remarks.append(words.say("in_enum", name=words.code(change.symbol.parent)))
    if entry.along and along:
        key = "goes_with" if change.change == "removed" else "comes_with"
        remarks.append(words.say(key, names=words.names(entry.along)))
    if change.affects:
        remarks.append(words.say("affects", names=words.names(change.affects)))
    if change.breaking is None:
        remarks.append(words.say("may_break"))
    others = [words.code(other.name) for other in entry.alike]
    if others and change.change == "changed":
        remarks.append(words.say("likewise", names=words.say("list_separator").join(others)))
        others = []
    names = words.say("list_separator").join([words.code(change.name), *others])
    return names + (words.say("colon") + words.join(remarks) if remarks else "")


def _signatures(words: NotesWords, change: Change) -> list[str]:
    """The lines of a code block with a function before and after; none for other changes."""
    if (
        change.kind != "function"
        or not (change.old and change.new)
        or change.old.declaration == change.new.declaration
    ):
        return []
    lines = []
    for key, symbol in (("before", change.old), ("after", change.new)):
        # Break only between parameters.
        pieces = re.sub(r"(?<!,) ", "\0", one_line(symbol.declaration).replace("`", "'"))
        wrapped = textwrap.wrap(
            pieces, _WIDTH, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
        )
        lines += [f"/* {words.say(key)} */", *(line.replace("\0", " ") for line in wrapped)]
        lines[-1] += ";"
    return lines
