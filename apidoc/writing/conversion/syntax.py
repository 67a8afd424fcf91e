"""Writes the blocks and the styled text of Markdown or reST."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from apidoc.changes.wording import Words
from apidoc.notes.layout import Heading
from apidoc.render.templating import Markup
from apidoc.writing.edits.headings import heading_lines

_CODE_OR_LINK = re.compile(r"`+([^`]+)`+|(https?://[\w#%&+,./:;=?@~-]*[\w/=#])(?:\[([^\]]*)\])?", re.ASCII)
"""Matches a code span or an address. AsciiDoc has a link's label after its address."""


class StyledText(NamedTuple):
    """A run of text in one style."""

    text: str
    is_code: bool = False
    emphasis: str = ""
    """Its asterisks."""
    address: str = ""


class Syntax:
    """Writes one markup. `styles` are those of the headings, the outermost first."""

    def __init__(self, markup: Markup, styles: Sequence[Heading]) -> None:
        self.is_rst, self._styles, self._words = markup == "rst", styles, Words(markup)
        self._open_levels: list[int] = []

    def line(self, runs: Iterable[StyledText]) -> str:
        pieces: list[tuple[str, bool]] = []
        for style, run in groupby(runs, key=lambda span: span[1:]):
            span = StyledText("".join(each.text for each in run), *style)
            edges = ["", ""] if span.is_code else [" " * e.isspace() for e in (span.text[:1], span.text[-1:])]
            marked = self._marked(span, starts_a_line=not any(piece.strip() for piece, _ in pieces))
            pieces += [(edges[0], False), (marked, any(style)), (edges[1], False)]
        text, was_markup = "", False
        for piece, is_markup in (each for each in pieces if each[0]):
            # reST reads markup only at the edge of a word.
            touches = (is_markup and text[-1:] not in " ([") or (was_markup and piece[0] not in " .,:;!?)]")
            text += "\\ " * (self.is_rst and touches) + piece * (not (piece == " " == text[-1:]))
            was_markup = is_markup
        return text.strip()

    def _marked(self, span: StyledText, starts_a_line: bool) -> str:
        lead = "" if starts_a_line else "( "  # after which no character needs the escape of a line's first
        text = (
            self._words.code(span.text) if span.is_code else self._words.text(lead + span.text)[len(lead) :]
        )
        address = re.sub(r"[\s<>`()\\]", lambda found: f"%{ord(found[0]):02X}", span.address)
        if address and self.is_rst:
            label = re.sub(r"[\\`<]", r"\\\g<0>", " ".join(span.text.split()))
            return f"`{label} <{address}>`__" if label else f"`<{address}>`__"
        if address:
            text = f"<{address}>" if span.text == address and ":" in address else f"[{text}]({address})"
        is_plain = not text or (self.is_rst and span.is_code)  # reST cannot nest styles
        return text if is_plain else span.emphasis + text + span.emphasis

    def prose(self, text: str) -> str:
        """Write plain text, with its addresses as links, and its identifiers and backticks as code."""
        runs, position = [], 0
        for found in _CODE_OR_LINK.finditer(text):
            runs += [StyledText(*run) for run in self._words.runs(text[position : found.start()])]
            code, address, label = found.groups("")
            runs.append(StyledText(code or label or address, bool(code), address=address))
            position = found.end()
        return self.line([*runs, *(StyledText(*run) for run in self._words.runs(text[position:]))])

    def heading(self, level: int, text: str) -> str:
        """Write a heading of the source's `level`. No level is skipped, as reST forbids that."""
        self._open_levels = [*(each for each in self._open_levels if each < level), level]
        style = self._styles[min(len(self._open_levels), len(self._styles)) - 1]
        return "\n".join(heading_lines(style, text)) if text else ""

    def code(self, text: str, language: str = "") -> str:
        if not text.strip():
            return self.line([StyledText(language, True)])
        if self.is_rst:
            return f".. code-block:: {language or 'text'}\n\n{textwrap.indent(text, '   ')}"
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
        return f"{fence}{language}\n{text}\n{fence}"

    def comment(self, text: str) -> str:
        if self.is_rst:
            return f"..\n{textwrap.indent(text.strip(), '   ')}"
        return f"<!-- {text.replace('-->', '-- >')} -->"

    def quotation(self, blocks: Iterable[str]) -> str:
        if self.is_rst:  # the empty comment ends a list above it
            return f"..\n\n{textwrap.indent(joined(blocks), '   ')}"
        return "\n".join(f"> {line}".rstrip() for line in joined(blocks).split("\n"))

    def listing(self, items: Iterable[Sequence[str]], start: int | None = None) -> str:
        """Write a list of items, each of some blocks. With `start` it is numbered."""
        written = []
        for position, blocks in enumerate(items):
            marker = "- " if start is None else f"{start + position}. "
            is_tight = not self.is_rst and len(blocks) == 2 and blocks[1].startswith("- ")
            text = "\n".join(blocks) if is_tight else joined(blocks)
            written.append((marker + textwrap.indent(text, " " * len(marker)).lstrip()).rstrip())
        return ("\n\n" if any("\n\n" in item for item in written) else "\n").join(written)

    def table(self, rows: Sequence[Sequence[str]]) -> str:
        """Write a table whose first row is its head."""
        width = max(map(len, rows))
        rows = [[*row, *[""] * (width - len(row))] for row in rows]
        if self.is_rst:
            body = "\n".join("* " + "\n  ".join(f"- {cell}".rstrip() for cell in row) for row in rows)
            head = "   :header-rows: 1\n" if rows[1:] else ""
            return f".. list-table::\n{head}\n{textwrap.indent(body, '   ')}"
        cells = ([re.sub(r"(?<!\\)\|", r"\\|", " ".join(cell.split())) for cell in row] for row in rows)
        first, *rest = (f"| {' | '.join(row)} |" for row in cells)
        return "\n".join([first, "|" + "---|" * width, *rest])


def joined(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))
