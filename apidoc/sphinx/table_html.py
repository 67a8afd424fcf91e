"""This module writes a table as HTML, with its filter. static/apidoc.js is the other half."""

from collections.abc import Callable
from functools import cache
from html import escape

from apidoc.render.templating import render_file
from apidoc.sphinx.links import Target
from apidoc.sphinx.views.parts import DataTable, Row, Span, Spans

_FIRST_ROWS = 200
"""How many rows a table with a filter shows at a time, so that a browser lays it out at once."""


def table_html(table: DataTable, address: Callable[[Target], str | None], language: str) -> str:
    numbers = [{value: str(number) for number, value in enumerate(facet.values)} for facet in table.facets]

    def span_html(span: Span) -> str:
        text = escape(span.text)
        if span.style in ("code", "last"):
            text = f"<code>{text.replace('/', '/<wbr>')}</code>"
        href = span.link and address(span.link)
        return f'<a href="{escape(href)}">{text}</a>' if href else text

    @cache
    def cell_html(cell: Spans) -> str:
        style, hint = (cell[-1].style, cell[-1].hint) if cell else ("", "")
        attributes = _attribute("class", style and f"is-{style}") + _attribute("title", hint)
        # HTML needs no </td>, which would be a third of a large matrix.
        return f"<td{attributes}>" + (" " if style == "last" else ", ").join(map(span_html, cell))

    def row_html(position: int, row: Row) -> str:
        facts = " ".join(".".join(map(dict.__getitem__, numbers, fact)) for fact in row.facts)
        attributes = _attribute("id", row.anchor if row.defines else "") + _attribute("data-facts", facts)
        hidden = " hidden" if table.facets and position >= _FIRST_ROWS else ""
        return f"<tr{attributes}{hidden}>{''.join(map(cell_html, row.cells))}</tr>\n"

    # A title is aligned as its column is.
    styles = (cell[0].style if cell else "" for cell in table.rows[0].cells)
    classes = [f"is-{style}" if style in ("figure", "backend") else "" for style in styles]
    return render_file(
        "site/table.html.j2",
        language,
        table=table,
        columns=zip(table.columns, classes, strict=True),
        rows="".join(row_html(position, row) for position, row in enumerate(table.rows)),
        step=_FIRST_ROWS,
    )


def _attribute(name: str, value: str) -> str:
    return f' {name}="{escape(value)}"' if value else ""
