"""The `table` reader: makes a record of each row of a CSV file or a Markdown table.

The header row and the separator are found by the titles that the settings use, in any letter case. A last row
called Total is left out.
"""

import csv
import re
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from itertools import pairwise

from apidoc.config.coverage import part_number
from apidoc.coverage.records import Record, Value
from apidoc.render.delimited import DelimitedRow, find_header, split_rows
from apidoc.syntax.errors import UnreadableSource

_Rows = list[DelimitedRow]
_TOTAL = re.compile(r"(Grand )?Total:?|TOTAL|合计|总计")


def read_table(text: str, path: str, heading: str, parts: Collection[str]) -> Iterator[Record]:
    """Read each table that has the columns in `parts`. In Markdown, `heading` chooses the tables."""
    columns = {part: _plain(part) for part in parts if part != "path" and part_number(part) is None}
    wanted = set(columns.values())
    if path.lower().endswith((".md", ".markdown")):
        tables = [rows for rows in _markdown_tables(text, heading) if _has_columns(rows[0].cells, wanted)]
        place = f" under a heading like {heading!r}"
    else:
        tables, place = _csv_tables(text, wanted), ""
    if not tables:
        names = f" with the columns {', '.join(sorted(columns))}" if columns else ""
        raise UnreadableSource(f"it has no table{names}{place}")
    for (_, header), *rows in tables:
        titles = [_plain(title) for title in header]
        positions = {part: titles.index(title) + 1 for part, title in columns.items()}
        if rows and _TOTAL.fullmatch(rows[-1].cell(0)):
            rows.pop()
        for line, cells in rows:
            if cells != header:
                texts = (" | ".join(cells), *(cell.removesuffix("()") for cell in cells))
                values = [Value(text) if text else None for text in texts]
                named = {part: list(filter(None, values[at : at + 1])) for part, at in positions.items()}
                yield Record(line, values, named)


def _plain(title: str) -> str:
    return " ".join(title.replace("_", " ").casefold().split())


def _has_columns(cells: list[str], wanted: set[str]) -> bool:
    return wanted <= set(map(_plain, cells))


def _csv_tables(text: str, wanted: set[str]) -> list[_Rows]:
    found = find_header(
        text, lambda rows: next((row for row in rows if _has_columns(row.cells, wanted)), None)
    )
    if found is None:
        return []
    delimiter, header = found
    try:
        return [[header, *split_rows(text, delimiter, header.line)]]
    except csv.Error as error:
        raise UnreadableSource(f"it is not CSV: {error}") from None


def _markdown_tables(text: str, heading: str) -> list[_Rows]:
    from markdown_it import MarkdownIt

    tables: list[_Rows] = []
    above: dict[str, str] = {}
    chosen = False
    tokens = MarkdownIt("commonmark").enable("table").parse(text)
    for token, following in pairwise(tokens):
        if token.type in ("heading_open", "th_open", "td_open"):
            pieces = (piece for piece in following.children or () if piece.type in ("text", "code_inline"))
            content = "".join(piece.content for piece in pieces).strip()
        if token.type == "heading_open":
            above = {level: title for level, title in above.items() if level < token.tag}
            above[token.tag] = content
        elif token.type == "table_open":
            titles = ("", *above.values())
            if chosen := any(fnmatchcase(title.casefold(), heading.casefold()) for title in titles):
                tables.append([])
        elif chosen and token.type == "tr_open" and token.map:
            tables[-1].append(DelimitedRow(token.map[0] + 1, []))
        elif chosen and token.type in ("th_open", "td_open"):
            tables[-1][-1].cells.append(content)
    return tables
