"""This module reads tables with a time column, as programs print them and spreadsheets save them."""

import re
import statistics
from collections import defaultdict
from typing import NamedTuple

from apidoc.bench.readers.collector import SECONDS, Collector
from apidoc.bench.readers.columns import Columns, find_columns, unit_named
from apidoc.bench.readers.grid import STARTS_AS_NUMBER, Grid
from apidoc.bench.readers.numbers import NumberParser, number_parser
from apidoc.bench.words import any_of
from apidoc.config.bench import TableLayout
from apidoc.render.delimited import DelimitedRow

_MOST_COLUMNS = 256
_FEWEST_REPEATS, _FAR_APART = 3, 2
_FRACTION = re.compile(r"[-+]?\d*[.,]\d+([eE][-+]?\d+)?%?")
_SKIPPED, _FAILED, _SUCCEEDED = any_of("cell.skipped"), any_of("cell.failed"), any_of("cell.succeeded")
_TRAILING_UNIT = re.compile(r"(?<=\d)\s?([^\W\d]{1,12})$")
_DEVICE = re.compile(r'^"?Device ID \d+ : *([^",;\t\n]+)', re.M)


class _Block(NamedTuple):
    """A block holds the rows under one kind of header. Some programs print a header before every row."""

    header: DelimitedRow
    columns: Columns
    rows: list[DelimitedRow]


def read(grid: Grid, collector: Collector) -> None:
    collector.hardware = ", ".join(dict.fromkeys(map(str.strip, _DEVICE.findall(grid.preamble)))) or None
    blocks = _blocks(grid, collector.settings.table)
    times = (
        (row.line, _split_time(row.cell(block.columns.times[0]))[0]) for block in blocks for row in block.rows
    )
    number = number_parser(times, grid.delimiter, collector)
    for block in blocks:
        _read_block(block, number, collector)


def _blocks(grid: Grid, layout: TableLayout) -> list[_Block]:
    block = _Block(grid.header, grid.columns, [])
    blocks = {tuple(grid.header.cells): block}
    for row in grid.rows:
        titles = tuple(row.cells)
        if titles in blocks:
            block = blocks[titles]
        elif columns := _as_later_header(row, layout):
            block = blocks[titles] = _Block(row, columns, [])
        elif not _is_prose(row, block):
            block.rows.append(row)
    return [block for block in blocks.values() if block.rows]


def _as_later_header(row: DelimitedRow, layout: TableLayout) -> Columns | None:
    """Unlike the first, it must state its unit, or a case called `mean` that failed would pass for one."""
    if len(row.cells) > _MOST_COLUMNS or any(map(STARTS_AS_NUMBER.match, row.cells)):
        return None
    columns = find_columns(row.cells, layout)
    return columns if columns and (columns.unit or columns.unit_column is not None) else None


def _is_prose(row: DelimitedRow, block: _Block) -> bool:
    """Tell a comment, a subtitle or a line of a banner from a case that has no time."""
    filled = [cell for cell in row.cells if cell]
    has_no_time = not row.cell(block.columns.times[0])
    return filled[0].startswith("#") or (has_no_time and all(" " in cell for cell in filled))


def _read_block(block: _Block, number: NumberParser, collector: Collector) -> None:
    titles, columns = block.header.cells, block.columns
    collector.line = block.header.line
    if len(titles) > _MOST_COLUMNS:
        raise collector.error(f"this header is past the limit of {_MOST_COLUMNS} columns. Take some out.")
    if len(columns.times) > 1:
        raise collector.error(
            f"the time could be in {' or '.join(titles[index] for index in columns.times)}. "
            'Name one in apidoc.toml, as [bench.table] time_column = "...".'
        )
    parameters = _parameters(block, chosen=bool(collector.settings.table.key_columns))
    if columns.incidental:
        parameters = _with_hidden_parameters(block, parameters, number, collector)
    if not columns.labels and not parameters:
        raise collector.error("no column names the cases. Add one, as in name,time_us.")
    for row in block.rows:
        collector.line = row.line
        if len(row.cells) > len(titles):
            raise collector.error(
                f"this row has {len(row.cells)} cells, and its header {len(titles)}. "
                "Put quotes around a name or number that holds the delimiter."
            )
        labels = [row.cell(index) for index in columns.labels if row.cell(index)]
        values = [(titles[index], row.cell(index)) for index in parameters if row.cell(index)]
        name = "/".join([*labels, *(f"{title}={value}" for title, value in values)])
        if not name:
            raise collector.error("this row names no case. Fill in its name, or take the row out.")
        if row is block.rows[-1] and _is_total(row, block):
            collector.guess("This row was taken for a sum of the others, and left out.")
            continue
        _read_row(name, row, columns, number, collector)
        if values:
            collector.match_by(name, "/".join([*labels, *sorted(_respelt(*pair, number) for pair in values)]))


def _respelt(title: str, value: str, number: NumberParser) -> str:
    """A spreadsheet may give a parameter back as `Size` and `1,024` or `1024.0`."""
    figure = None if value.isdigit() else number(value)
    return f"{title.lower()}={int(figure) if figure is not None and figure.is_integer() else value}"


def _is_total(row: DelimitedRow, block: _Block) -> bool:
    label = next(filter(None, row.cells))
    others = block.rows[:-1]
    is_unique = bool(others) and not any(label in other.cells for other in others)
    return is_unique and bool(any_of("cell.total").fullmatch(label))


def _parameters(block: _Block, chosen: bool) -> list[int]:
    """A column of fractions after the time is one more measurement, whatever its title."""
    return [
        index
        for index in block.columns.parameters
        if chosen
        or index < block.columns.times[0]
        or not any(_FRACTION.fullmatch(row.cell(index)) for row in block.rows)
    ]


def _with_hidden_parameters(
    block: _Block, parameters: list[int], number: NumberParser, collector: Collector
) -> list[int]:
    """Pooling the sizes of a kernel would hide a regression in one of them."""
    columns, kept = block.columns, list(parameters)
    times = ((row, number(_split_time(row.cell(columns.times[0]))[0])) for row in block.rows)
    samples = [(row, time) for row, time in times if time is not None]
    remedy = "list the columns that name a case in apidoc.toml, as [bench.table] key_columns."
    for index in sorted(columns.incidental, key=lambda index: index not in columns.ambiguous):
        by_name: dict[tuple[str, ...], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for row, time in samples:
            by_name[tuple(map(row.cell, (*columns.labels, *kept)))][row.cell(index)].append(time)
        cases = [list(by_value.values()) for by_value in by_name.values() if len(by_value) > 1]
        title = block.header.cells[index] or index + 1
        # Times play no part in this, so that a regression cannot change a case's name.
        if index in columns.ambiguous and any(min(map(len, case)) >= _FEWEST_REPEATS for case in cases):
            kept.append(index)
            collector.guess(
                f"The column {title} was taken for a parameter, as its values repeat. If it is none, {remedy}"
            )
        elif any(map(_is_far_apart, cases)):
            collector.guess(
                f"Rows that differ in the column {title} were pooled as samples of one case, though their "
                f"times are far apart. If it is a parameter, {remedy}"
            )
    return sorted(kept)


def _is_far_apart(groups: list[list[float]]) -> bool:
    """This goes by the quartiles, as one slow first sample is usual."""
    medians = sorted(map(statistics.median, groups))
    quarter = len(medians) // 4
    return medians[-1 - quarter] >= _FAR_APART * medians[quarter] > 0


def _read_row(
    name: str, row: DelimitedRow, columns: Columns, number: NumberParser, collector: Collector
) -> None:
    cell, status, fault = map(row.cell, (columns.times[0], columns.status, columns.fault))
    figure, own_unit = _split_time(cell)
    time = number(figure)
    if columns.status_is_flag and status == "0":
        collector.fail(name, "failed")
    elif not _SUCCEEDED.fullmatch(status):
        (collector.skip if _SKIPPED.fullmatch(status) else collector.fail)(name, status)
    elif not any_of("cell.no_fault").fullmatch(fault):
        collector.fail(name, fault if len(fault) > len("true") else "failed")
    elif time is not None:
        unit = own_unit or columns.unit or unit_named(row.cell(columns.unit_column))
        if unit is None:
            raise collector.error(
                f"the time {cell} has no unit. Put it in the column's title, as in time_ms or time_us."
            )
        collector.sample(name, time * SECONDS[unit])
        for index, metric, scale in columns.metrics:
            text = row.cell(index)
            if (value := number(text.removesuffix("%"))) is not None:
                collector.metrics(name, {metric: value * (0.01 if text.endswith("%") else scale)})
        collector.hardware = row.cell(columns.hardware) or collector.hardware
    elif _SKIPPED.fullmatch(cell):
        collector.skip(name, "no time")
    elif _FAILED.fullmatch(cell):
        collector.fail(name, cell)
    else:
        raise collector.error(
            f"{cell[:40]!r} is not a time. Write a number with the decimal mark of the other rows, "
            "or failed or skipped."
        )


def _split_time(cell: str) -> tuple[str, str | None]:
    """Split `12.5 ms` into its figure and its unit."""
    suffix = None if cell[-1:].isdigit() else _TRAILING_UNIT.search(cell)
    unit = unit_named(suffix[1]) if suffix else None
    return (cell[: suffix.start()], unit) if suffix and unit else (cell, None)
