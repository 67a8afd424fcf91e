"""The paragraphs, lists, samples, formulas and tables of a doc comment."""

import html
import re
import textwrap
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from docutils import nodes

from apidoc.sphinx.markup.comment_inline import inline
from apidoc.sphinx.markup.outline import DEEPEST, code_block, formula_node
from apidoc.sphinx.tables import grid

# One that is never closed runs to the end of its section.
_REGION = re.compile(
    r"""[@\\](?P<command>code|verbatim)\b(?:\{\.?(?P<language>[\w+]*)\})?(?P<sample>.*?)(?:[@\\]end(?P=command)|\Z)
    | ^[ ]*+(?P<fence>```++|~~~++)[{.]*+(?P<info>[\w+]*+)\}?\n(?P<fenced>.*?)(?:(?P=fence)|\Z)
    | <pre>(?P<preformatted>.*?)(?:</pre>|\Z)
    | [@\\]f(?:\[|\{(?P<environment>[\w*]+)\}\{?)(?P<formula>.*?)(?:[@\\]f[\]}]|\Z)
    | <table\b[^<>]*>(?P<table>.*?)(?:</table>|\Z)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_BULLET = re.compile(r"(?:[-*+•]|[@\\](?:li|arg)|(?P<counted>-#|(?P<number>\d{1,3})[.)])) +(?=\S)")
_HTML_LIST = re.compile(r"</?[uo]l>|</li>|(?P<item><li>\s*)")
_HEADING = re.compile(r"(?:#{2,6}|[@\\](?:sub)*section +\w+) +(\S.*)")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*--)[-|: ]+")
_MARKED_UP = re.compile(r"[@\\](?:[abcep] |ref |f\$)|(?<!\w)::\w")
_SAMPLE_INDENT = 4


class _Line(NamedTuple):
    """This is a line of prose, or a whole region such as a code sample."""

    indent: int
    text: str = ""
    region: Sequence[nodes.Element] = ()

    @property
    def is_blank(self) -> bool:
        return not (self.text or self.region)


def blocks(text: str, known: Container[str]) -> list[nodes.Element]:
    return list(_blocks(list(_lines(text, known)), 0, known, 0))


def _lines(text: str, known: Container[str]) -> Iterator[_Line]:
    """Each region whose lines are not prose counts as one line."""
    start = 0
    for region in _REGION.finditer(text):
        *before, opening = _prose_lines(text[start : region.start()])
        yield from before
        if opening.text:
            yield opening
        own_indent = len(region[0]) - len(region[0].lstrip(" "))
        yield _Line(opening.indent + own_indent, region=_region(region, known))
        start = region.end() + (text[region.end() : region.end() + 1] == "\n")
    yield from _prose_lines(text[start:])


def _prose_lines(text: str) -> list[_Line]:
    text = _HTML_LIST.sub(lambda tag: "\n- " if tag["item"] else "\n", text)
    return [_Line(len(line) - len(line.lstrip()), line.strip()) for line in text.split("\n")]


def _region(region: re.Match[str], known: Container[str]) -> list[nodes.Element]:
    if region["table"] is not None:
        return _html_table(region["table"], known)
    if region["formula"] is not None:
        formula, name = re.sub(r"\s*\n\s*", "\n", region["formula"].strip()), region["environment"]
        formula = f"\\begin{{{name}}}{formula}\\end{{{name}}}" if name else formula
        return [formula_node(formula, is_block=True)] if formula else []
    sample = region["sample"] or region["fenced"] or region["preformatted"] or ""
    language = region["language"] or region["info"] or ("c" if region["command"] == "code" else "")
    sample = textwrap.dedent(sample).strip("\n").rstrip()
    return [code_block(sample, language)] if sample else []


def _html_table(text: str, known: Container[str]) -> list[nodes.Element]:
    """Doxygen's tables need no closing tags."""

    def content(cell: str) -> list[nodes.Node]:
        return inline(html.unescape(re.sub(r"</?(?:t[dhr]|thead|tbody|caption)\b[^<>]*>", "", cell)), known)

    caption, *rows = re.split(r"<tr\b[^<>]*>", text)
    cells = [list(map(content, re.split(r"<t[dh]\b[^<>]*>", row)[1:])) for row in rows]
    made: list[nodes.Element] = [nodes.paragraph("", "", *content(caption))] if caption.strip() else []
    if not any(cells):
        return made
    return [*made, grid(cells[0], cells[1:]) if "<th" in rows[0] else grid([], cells)]


def _blocks(
    lines: Sequence[_Line], margin: int, known: Container[str], depth: int
) -> Iterator[nodes.Element]:
    start = 0
    while start < len(lines):
        line, end = lines[start], start + 1
        if not line.text:
            yield from line.region
        elif depth < DEEPEST and _BULLET.match(line.text):
            items, end = _list(lines, start, known, depth)
            yield items
        elif heading := _HEADING.fullmatch(line.text):
            yield nodes.rubric("", "", *inline(heading[1], known))
        elif _starts_table(lines, start):
            while end < len(lines) and "|" in lines[end].text:
                end += 1
            head, _, *rows = (row.text.strip("|").split("|") for row in lines[start:end])
            yield grid((inline(cell, known) for cell in head), ([inline(c, known) for c in r] for r in rows))
        elif sample := _indented_sample(lines, start, margin):
            end = start + len(sample)
            yield code_block(textwrap.dedent("\n".join(" " * s.indent + s.text for s in sample)).rstrip())
        else:
            while end < len(lines) and _continues_paragraph(lines, end):
                end += 1
            yield nodes.paragraph("", "", *inline(" ".join(line.text for line in lines[start:end]), known))
        start = end


def _list(lines: Sequence[_Line], start: int, known: Container[str], depth: int) -> tuple[nodes.Element, int]:
    first = _BULLET.match(lines[start].text)
    assert first is not None
    items: nodes.Element = nodes.bullet_list(bullet="-")
    if first["counted"]:
        number = int(first["number"] or 1)
        items = nodes.enumerated_list(enumtype="arabic", prefix="", suffix=".", start=number)
    while start < len(lines) and (bullet := _BULLET.match(lines[start].text)):
        if bool(bullet["counted"]) != bool(first["counted"]):
            break
        indent, end = lines[start].indent, start + 1
        while end < len(lines) and _continues_item(lines, end, indent):
            end += 1
        opening = _Line(indent + bullet.end(), lines[start].text[bullet.end() :])
        content = _blocks([opening, *lines[start + 1 : end]], opening.indent, known, depth + 1)
        items += nodes.list_item("", *content)
        start = end
    return items, start


def _continues_item(lines: Sequence[_Line], index: int, indent: int) -> bool:
    line = lines[index]
    if line.is_blank or line.indent > indent:
        return True
    return not (lines[index - 1].is_blank or _BULLET.match(line.text))


def _continues_paragraph(lines: Sequence[_Line], index: int) -> bool:
    text = lines[index].text
    bullet = _BULLET.match(text)
    # A sentence that ends in a number may wrap just before it.
    starts_list = bullet and bullet["number"] in (None, "1")
    return bool(text) and not (starts_list or _HEADING.fullmatch(text) or _starts_table(lines, index))


def _starts_table(lines: Sequence[_Line], index: int) -> bool:
    return "|" in lines[index].text and any(
        _TABLE_RULE.fullmatch(n.text) for n in lines[index + 1 : index + 2]
    )


def _indented_sample(lines: Sequence[_Line], start: int, margin: int) -> Sequence[_Line]:
    """The lines that are set in from the prose before them, up to any that has markup of its own."""
    if start == 0 or not lines[start - 1].is_blank:
        return ()
    end = start
    while end < len(lines) and (lines[end].is_blank or lines[end].indent >= margin + _SAMPLE_INDENT):
        if lines[end].region:
            break
        if _MARKED_UP.search(lines[end].text):
            while end > start and not lines[end - 1].is_blank:
                end -= 1
            break
        end += 1
    return lines[start:end]
