"""The cells of delimited text, from its header down, whatever the delimiter and whatever lies above."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import NamedTuple

from apidoc.bench.readers.collector import Collector, UnknownFormat
from apidoc.bench.readers.columns import Columns, find_columns

_DELIMITERS = "\t;,| "
_HEADER_WITHIN_ROWS = 1000
_HEADER_WITHIN_CHARACTERS = 256 * 1024
_RULE = re.compile(r"[-=:+_*~]*|```\w*")
STARTS_AS_NUMBER = re.compile(r"[-+]?[.,]?\d")


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Without the spaces around each, and without the empty ones that a spreadsheet pads a row with."""

    def cell(self, index: int | None) -> str:
        return self.cells[index] if index is not None and index < len(self.cells) else ""


class Grid(NamedTuple):
    delimiter: str
    preamble: str
    header: Row
    columns: Columns
    rows: list[Row]


def find_grid(text: str, collector: Collector) -> Grid:
    found = _find_header(text[:_HEADER_WITHIN_CHARACTERS], collector)
    if found is None:
        raise UnknownFormat(
            f"{collector.file} is not a result file: it is neither JSON nor XML, and has no header row "
            "with a time column. Have the harness write JSON (for Google Benchmark, "
            "--benchmark_format=json), or give a table a header such as name,time_us."
        )
    delimiter, header, columns = found
    lines = io.StringIO(text, newline=None)
    preamble = "".join(islice(lines, header.line))
    try:
        return Grid(delimiter, preamble, header, columns, list(_rows(lines, delimiter, header.line)))
    except csv.Error as error:
        raise collector.error(f"its cells cannot be told apart ({error}). Look for a stray quote.") from error


def _find_header(text: str, collector: Collector) -> tuple[str, Row, Columns] | None:
    """A title can look like a header, so the first one with a time under it is preferred."""
    unconfirmed = None
    for delimiter in _DELIMITERS:
        rows: list[Row] = []
        with suppress(csv.Error):  # the rows before it are kept
            rows.extend(islice(_rows(io.StringIO(text, newline=None), delimiter), _HEADER_WITHIN_ROWS))
        latest = None
        for row, following in pairwise([*rows, Row(0, [])]):
            columns = find_columns(row.cells, collector.settings.table)
            # With spaces for delimiters, any sentence about time has cells. Only a full row confirms those.
            if delimiter == " " and not (columns and len(following.cells) == len(row.cells)):
                latest = None
            elif columns:
                latest = delimiter, row, columns
            if latest and STARTS_AS_NUMBER.match(following.cell(latest[2].times[0])):
                return latest
        if delimiter != " ":
            unconfirmed = unconfirmed or latest
    return unconfirmed


def _rows(lines: Iterator[str], delimiter: str, lines_above: int = 0) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    for raw in reader:
        cells = [cell.strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if not _RULE.fullmatch("".join(cells)):
            yield Row(lines_above + reader.line_num, cells)
