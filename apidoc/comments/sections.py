"""Splits a comment at `@param`, `@return` and the other commands that start a section.

One pass goes over the commands and blank lines outside literals. A blank line ends a command's section,
unless it lies in a `@parblock` or an HTML list or table, or the next paragraph continues the section.
Commands in an indented code sample are passed over.

Unlike in Doxygen, a paragraph that is indented under a `@param` continues it, and a comment whose sections
are all indented is not code.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from apidoc.comments.blocks import BULLET, SAMPLE_INDENT, parse_blocks
from apidoc.comments.literals import dedented, outside_literals
from apidoc.comments.tree import Blocks, plain_text
from apidoc.comments.words import WORDS

SYNONYMS = {
    "short": "brief",
    "returns": "return",
    "result": "return",
    "sa": "see",
    "remarks": "remark",
    "authors": "author",
    "throw": "exception",
    "throws": "exception",
}
_KINDS = (
    *("brief", "details", "param", "tparam", "return", "retval", "exception", "par", "xrefitem"),
    *("note", "warning", "attention", "important", "remark", "see", "pre", "post", "invariant", "example"),
    *("deprecated", "experimental", "since", "version", "todo", "bug", "test", "author", "date", "copyright"),
)
_COMMAND = rf"""[@\\](?<![A-Za-z0-9_:/"'][@\\])(?P<command>{"|".join((*_KINDS, *SYNONYMS))})\b"""
_BOUNDARY = re.compile(
    rf"""{_COMMAND}
    | (?P<gap>\n(?:\ *\n)+)
    | (?P<opens>[@\\]parblock\b|<(?:[uod]l|table)\b[^<>]*>)     # a blank line in these ends no section
    | (?P<closes>[@\\]endparblock\b|</(?:[uod]l|table)>)""",
    re.VERBOSE,
)
_STARTS_SECTION = re.compile(_COMMAND)
_NAME = r"[*&]*(?:\w*\.\.\.|\w+(?:\[\w*\])?)"
_PARAMETER = re.compile(
    rf"""\s*+ (?:\[\s*(?P<direction>[A-Za-z,/\ ]*)\]\s*+)?
    (?P<names>{_NAME}(?:\ ?,\s*{_NAME})*)?
    (?:\ *\[(?P<late_direction>in|out|in,?\ ?out)\])?
    [\ ,:]*""",
    re.VERBOSE,
)
_VALUE = re.compile(r"\s*+(?:[@\\](?:ref|[cp]) )?(?P<names>\S*?)[:,]?(?=\s|\Z)")
_KIND_OF_TITLE = {
    **{kind: kind for kind in ("deprecated", "experimental", "note", "warning", "attention", "since")},
    **dict.fromkeys(("return", "returns", "return value", "return values"), "return"),
}
"""A `@par` with one of these titles means what the command does."""
_TITLE = {
    "par": re.compile(r"(?P<title>[^\n]*)"),
    "xrefitem": re.compile(r' +\w+ +"(?P<title>[^"]*)" +"[^"]*"'),
}


class DocSection(Struct, frozen=True, dict=True):
    """The text that belongs to one command. Text that belongs to none is of the kind `details`."""

    kind: str
    """The command's name; of synonyms, always the same one."""
    text: str
    title: str = ""
    """The title of a `@par`."""
    names: tuple[str, ...] = ()
    """The parameters, the value or the exception that it is about."""
    direction: str = ""
    source: str = ""
    """The section as it was written."""

    @cached_property
    def blocks(self) -> Blocks:
        return tuple(parse_blocks(self.text))

    @property
    def plain_text(self) -> str:
        return plain_text(self.blocks)

    @property
    def says_nothing(self) -> bool:
        """Whether its text is only a word such as "None"."""
        return bool(WORDS.pattern("nothing", r"[\s*-]*{}[.。]?").fullmatch(self.text))


def split_sections(text: str) -> Iterator[DocSection]:
    """Yield the sections. Each runs to the next command, or to the end of its paragraph."""
    kind, start, body = "details", 0, 0
    depth = sample_end = paragraph = 0
    for found in outside_literals(_BOUNDARY, text):
        if found.start() < sample_end:
            continue
        if found["command"]:
            yield from _section(kind, text[start:body], text[body : found.start()])
            kind, depth = SYNONYMS.get(found["command"], found["command"]), 0
            start, body = found.span()
            paragraph = start
        elif not found["gap"]:
            depth = depth + 1 if found["opens"] else max(depth - 1, 0)
        elif kind == "details":
            sample_end = _end_of_sample(text, paragraph, found.end())
            paragraph = paragraph if sample_end else found.end()
        elif not depth and not _goes_on(kind, text, start, body, found):
            yield from _section(kind, text[start:body], text[body : found.start()])
            kind = "details"
            start = body = paragraph = found.end()
    yield from _section(kind, text[start:body], text[body:])


def _indent_at(text: str, offset: int) -> int:
    line_start = text.rfind("\n", max(offset - 200, 0), offset) + 1
    line = text[line_start : line_start + 200]
    return len(line) - len(line.lstrip(" "))


def _goes_on(kind: str, text: str, start: int, body: int, gap: re.Match[str]) -> bool:
    """Tell whether the paragraph after a gap continues a section: it is indented, or is its first text."""
    if kind != "brief" and _indent_at(text, gap.end()) > _indent_at(text, start):
        return True
    written = text[body : gap.start()]
    return kind not in ("param", "tparam") and ("\n" not in written if kind == "par" else not written.strip())


def _end_of_sample(text: str, paragraph: int, start: int) -> int:
    """Return the end of the indented code that starts here, or 0 if none does."""
    margin = _indent_at(text, paragraph) + SAMPLE_INDENT
    if _indent_at(text, start) < margin or any(
        BULLET.match(line.lstrip()) for line in text[paragraph:start].split("\n")
    ):
        return 0
    outdented = re.compile(rf"\n(?! {{{margin}}}| *\n)").search(text, start)
    end = outdented.start() if outdented else len(text)
    # Some authors indent all of a comment's sections.
    holds_sections = _STARTS_SECTION.match(text[start:end].lstrip()) and not _STARTS_SECTION.search(text, end)
    return 0 if holds_sections else end


def _section(kind: str, command: str, body: str) -> Iterator[DocSection]:
    source, title, direction = command + body, "", ""
    names: list[str] = []
    if kind in ("param", "tparam") and (head := _PARAMETER.match(body)):
        names, body = _parameter_names(head, body)
        direction = (head["direction"] or head["late_direction"] or "").replace(" ", "")
    elif kind in ("retval", "exception") and (head := _VALUE.match(body)):
        names, body = [head["names"]], body[head.end() :]
    elif kind in _TITLE and (head := _TITLE[kind].match(body)):
        title, body = head["title"].strip().rstrip(":"), body[head.end() :]
        kind = _KIND_OF_TITLE.get(title.lower(), "par")
    elif kind != "details" and not body.lstrip(" ").startswith("::"):
        body = body.removeprefix(":")
    if kind != "details" or body.strip():
        yield DocSection(kind, dedented(body), title, tuple(names), direction, source.strip())


def _parameter_names(head: re.Match[str], body: str) -> tuple[list[str], str]:
    """Split the names from the text: two in `@param a, b The inputs`, one in `@param n, the count`."""
    listed = list(re.finditer(r"\w*\.\.\.|(?<!\[)\b\w+", head["names"] or ""))
    if len(listed) > 1 and _starts_prose(listed[-1][0], body[head.end() :]):
        return [name[0] for name in listed[:-1]], body[head.start("names") + listed[-1].start() :]
    return [name[0] for name in listed], body[head.end() :]


def _starts_prose(word: str, following: str) -> bool:
    return len(word) > 1 and bool(WORDS.pattern("determiner").fullmatch(word) and following[:1].isalpha())
