"""This module finds a table of timings in delimited text, whatever lies above it."""

import csv
import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from apidoc.bench.readers.collector import Collector, UnknownFormat
from apidoc.bench.readers.columns import Columns, find_columns
from apidoc.render.delimited import DelimitedRow, find_header, split_rows

STARTS_AS_NUMBER = re.compile(r"[-+]?[.,]?\d")


class Grid(NamedTuple):
    """A grid is a table's header, the rows below it and the text above it."""

    delimiter: str
    preamble: str
    header: DelimitedRow
    columns: Columns
    rows: list[DelimitedRow]


def find_grid(text: str, collector: Collector) -> Grid:
    columns_of = partial(find_columns, layout=collector.settings.table)
    # With spaces for delimiters, any sentence about time has cells, so those come last but for a guess.
    found = (
        find_header(text, partial(_above_a_time, columns_of))
        or find_header(text, partial(_above_a_time, columns_of, above_a_full_row=True), " ")
        or find_header(text, lambda rows: next((row for row in rows[::-1] if columns_of(row.cells)), None))
    )
    if found is None or (columns := columns_of(found[1].cells)) is None:
        raise UnknownFormat(
            f"{collector.file} is not a result file: it is neither JSON nor XML, and has no header row "
            "with a time column. Have the harness write JSON (for Google Benchmark, "
            "--benchmark_format=json), or give a table a header such as name,time_us."
        )
    delimiter, header = found
    preamble = "\n".join(text.splitlines()[: header.line])
    try:
        return Grid(delimiter, preamble, header, columns, list(split_rows(text, delimiter, header.line)))
    except csv.Error as error:
        raise collector.error(f"its cells cannot be told apart ({error}). Look for a stray quote.") from error


def _above_a_time(
    columns_of: Callable[[list[str]], Columns | None],
    rows: list[DelimitedRow],
    above_a_full_row: bool = False,
) -> DelimitedRow | None:
    """A title can look like a header, so this takes the first one with a time under it."""
    header, time_column = None, None
    for row, following in pairwise(rows):
        columns = columns_of(row.cells)
        if above_a_full_row and not (columns and len(following.cells) == len(row.cells)):
            header = None
        elif columns:
            header, time_column = row, columns.times[0]
        if header and STARTS_AS_NUMBER.match(following.cell(time_column)):
            return header
    return None
