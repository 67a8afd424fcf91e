"""The `table` reader: the rows of a CSV file or of Markdown tables, as records."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from itertools import pairwise

from apidoc.config.coverage import part_number
from apidoc.coverage.records import Record, UnreadableSource, Value

_Rows = list[tuple[int, list[str]]]
_SEPARATORS = ",;\t|"
_TOTAL = re.compile(r"(Grand )?Total:?|TOTAL|合计|总计")


def read_table(text: str, path: str, heading: str, parts: Collection[str]) -> Iterator[Record]:
    """The rows of each table that has the columns in `parts`. In Markdown, `heading` chooses the tables."""
    columns = {part: _plain(part) for part in parts if part != "path" and part_number(part) is None}
    wanted = set(columns.values())
    if path.lower().endswith((".md", ".markdown")):
        tables = [rows for rows in _markdown_tables(text, heading) if _has_columns(rows[0][1], wanted)]
        place = f" under a heading like {heading!r}"
    else:
        tables, place = _csv_tables(text, wanted), ""
    if not tables:
        names = f" with the columns {', '.join(sorted(columns))}" if columns else ""
        raise UnreadableSource(f"it has no table{names}{place}")
    for (_, header), *rows in tables:
        titles = [_plain(title) for title in header]
        positions = {part: titles.index(title) + 1 for part, title in columns.items()}
        if rows and _TOTAL.fullmatch(rows[-1][1][0]):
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
    """The rows from the header down, split by the separator that gives the header the most columns."""
    readings = []
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            rows = [
                (reader.line_num, [cell.strip() for cell in row]) for row in reader if "".join(row).strip()
            ]
        except csv.Error as error:
            raise UnreadableSource(f"it is not CSV: {error}", reader.line_num) from None
        header = next((at for at, (_, cells) in enumerate(rows) if _has_columns(cells, wanted)), None)
        if header is not None:
            readings.append(rows[header:])
    return sorted(readings, key=lambda rows: -len(rows[0][1]))[:1]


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
            above = {level: title for level, title in above.items() if level < token.tag} | {
                token.tag: content
            }
        elif token.type == "table_open":
            if chosen := any(
                fnmatchcase(title.casefold(), heading.casefold()) for title in ("", *above.values())
            ):
                tables.append([])
        elif chosen and token.type == "tr_open" and token.map:
            tables[-1].append((token.map[0] + 1, []))
        elif chosen and token.type in ("th_open", "td_open"):
            tables[-1][-1][1].append(content)
    return tables
