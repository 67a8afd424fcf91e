"""Reads the rows of a grid as cases. Rows with the same name are samples of one case."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from apidoc.bench.model import RATES
from apidoc.bench.readers.collector import SECONDS, Collector
from apidoc.bench.readers.columns import TimeColumn, unit_named
from apidoc.bench.readers.grid import Block, Grid
from apidoc.bench.readers.numbers import NumberParser, number_parser
from apidoc.bench.readers.paths import case_names
from apidoc.bench.words import pattern
from apidoc.config.bench import TableLayout
from apidoc.render.delimited import DelimitedRow

_FEWEST_REPEATS = 3
_FRACTION = re.compile(r"[-+]?\d*[.,]\d+([eE][-+]?\d+)?%?")
_TRAILING_UNIT = re.compile(r"(?<=\d)\s?([^\W\d]{1,12})$")
_DEVICE = re.compile(r'^"?Device ID \d+ : *([^",;\t\n]+)', re.M)


def read(grid: Grid, collector: Collector) -> None:
    collector.hardware = ", ".join(dict.fromkeys(map(str.strip, _DEVICE.findall(grid.preamble)))) or None
    times = (
        (row.line, _split_time(row.cell(block.columns.time.position))[0])
        for block in grid.blocks
        for row in block.rows
    )
    number = number_parser(times, grid.delimiter, collector)
    for block in grid.blocks:
        if block.rows:
            _BlockReader(block, grid.layout, number, collector).read()


@dataclass(frozen=True)
class _BlockReader:
    """Reports the rows under one header to the collector."""

    block: Block
    layout: TableLayout
    number: NumberParser
    collector: Collector

    def read(self) -> None:
        (header, columns, rows, header_lines), collector = self.block, self.collector
        collector.line = header.line
        # Older versions of benchdnn write %dir% where later ones write dir.
        titles = [title.strip("%") for title in header.cells] if self.layout.header else header.cells
        if columns.rivals:
            candidates = " or ".join(titles[at] for at in (columns.time.position, *columns.rivals))
            raise collector.error(
                f"the time could be in {candidates}. "
                'Name one in apidoc.toml, as [bench.table] time_column = "...".'
            )
        parameters = self._parameters()
        if not (columns.labels or parameters or columns.case_path is not None):
            raise collector.error("no column names the cases. Add one, as in name,time_us.")
        last = len(rows) - 1
        for position, (row, label) in enumerate(self._labelled_rows()):
            collector.line = row.line
            if len(row.cells) > len(titles):
                raise collector.error(
                    f"this row has {len(row.cells)} cells, and its header {len(titles)}. "
                    "Put quotes around a name or number that holds the delimiter."
                )
            values = [(titles[at], row.cell(at)) for at in parameters if row.cell(at)]
            name = "/".join(filter(None, [label, *(f"{title}={value}" for title, value in values)]))
            if not name:
                raise collector.error("this row names no case. Fill in its name, or take the row out.")
            if 0 < position == last and _is_total(row, islice(rows, last)):
                collector.guess("This row was taken for a sum of the others, and left out.")
                continue
            self._read_row(name, row)
            if values:
                collector.match_by(name, "/".join([label, *sorted(self._respelt(*pair) for pair in values)]))
            if not self.layout.key_columns:
                # A program that is run once for each row may have been told what it does not print.
                is_in_doubt = not label or len(header_lines) >= len(rows) > 1
                collector.named(name, "by parameters" if is_in_doubt else "by label")

    def _labelled_rows(self) -> Iterable[tuple[DelimitedRow, str]]:
        columns, rows = self.block.columns, self.block.rows
        labelled = ((row, "/".join(filter(None, map(row.cell, columns.labels)))) for row in rows)
        if columns.case_path is None:
            return labelled
        names = case_names([(label, row.cell(columns.case_path)) for row, label in labelled])
        return zip(rows, names, strict=True)

    def _parameters(self) -> list[int]:
        """Return the parameter columns. A column of fractions after the time counts as a measurement."""
        header, columns, rows, _ = self.block
        kept = [
            at
            for at in columns.parameters
            if self.layout.key_columns
            or at < columns.time.position
            or not any(_FRACTION.fullmatch(row.cell(at)) for row in rows)
        ]
        for at in set(columns.device_numbers) & set(kept):
            numbers = {row.cell(at) for row in rows}
            if len(numbers) == 1 and numbers.pop().isdigit():
                kept.remove(at)
        for at in columns.ambiguous:
            if _has_samples_for_each_value(at, [*columns.labels, *kept], rows):
                kept.append(at)
                self.collector.guess(
                    f"The column {header.cells[at]} was taken for a parameter, as its values repeat. If it "
                    "is none, list the columns that name a case in apidoc.toml, as [bench.table] key_columns."
                )
        return sorted(kept)

    def _respelt(self, title: str, value: str) -> str:
        """Normalise a parameter, which a spreadsheet may give back as `Size` and `1,024` or `1024.0`."""
        figure = None if value.isdigit() else self.number(value)
        return f"{title.lower()}={int(figure) if figure is not None and figure.is_integer() else value}"

    def _read_row(self, name: str, row: DelimitedRow) -> None:
        columns, collector = self.block.columns, self.collector
        cell, flag, fault = map(row.cell, (columns.time.position, columns.success_flag, columns.fault))
        statuses = [*map(row.cell, columns.statuses), "failed" if flag == "0" else flag]
        if status := next((each for each in statuses if not pattern("cell_succeeded").fullmatch(each)), None):
            collector.status(name, status)
        elif not pattern("cell_no_fault").fullmatch(fault):
            collector.fail(name, fault if len(fault) > len("true") else "failed")
        elif self.number(_split_time(cell)[0]) is not None:
            for column in columns.times:
                self._read_time(name, row, column)
            for at, metric, scale in columns.metrics:
                text = row.cell(at)
                if (value := self.number(text.removesuffix("%"))) is not None:
                    collector.metrics(name, {metric: value * (0.01 if text.endswith("%") else scale)})
            for at in columns.errors:
                error = self.number(row.cell(at))
                collector.counters(
                    name, {self.block.header.cells[at]: row.cell(at) if error is None else error}
                )
            collector.hardware = row.cell(columns.hardware) or collector.hardware
        elif pattern("cell_skipped").fullmatch(cell):
            collector.skip(name, "no time")
        elif pattern("cell_failed").fullmatch(cell):
            collector.fail(name, cell)
        else:
            raise collector.error(
                f"{cell[:40]!r} is not a time. Write a number with the decimal mark of the other rows, "
                "or failed or skipped."
            )

    def _read_time(self, name: str, row: DelimitedRow, column: TimeColumn) -> None:
        columns, collector = self.block.columns, self.collector
        figure, own_unit = _split_time(row.cell(column.position))
        time, iterations = self.number(figure), self.number(row.cell(columns.iterations))
        if column.measure != "time":
            value = (time or 0) * column.scale
            collector.sample(name, 1 / value if value and column.measure in RATES else value)
            collector.timed_as(name, column.quantity)
            collector.measured_in(name, column.measure, column.scale)
            return
        unit = own_unit or column.unit or unit_named(row.cell(columns.unit_column)) or self.layout.time_unit
        if column is columns.time and unit is None:
            raise collector.error(
                f"the time {figure} has no unit. Put it in the column's title, as in time_ms or time_us, "
                'or in apidoc.toml, as [bench.table] time_unit = "ms".'
            )
        if time is None or unit is None:
            return
        scale, quantity = SECONDS[unit], column.quantity
        if column.is_total and iterations:
            scale, quantity = scale / iterations, quantity and _per_iteration(quantity)
        if column is not columns.time:
            collector.other_sample(name, time * scale, quantity)
            return
        collector.sample(name, time * scale)
        collector.timed_as(
            name, quantity, unit=scale, iterations=iterations if column.is_total is None else None
        )


def _per_iteration(quantity: str) -> str:
    return " ".join(sorted({*quantity.split(), "mean"} - {"total"}))


def _is_total(row: DelimitedRow, others: Iterable[DelimitedRow]) -> bool:
    label = next(filter(None, row.cells))
    return bool(pattern("cell_total").fullmatch(label)) and not any(label in other.cells for other in others)


def _has_samples_for_each_value(column: int, keys: list[int], rows: Iterable[DelimitedRow]) -> bool:
    """Tell whether a column's values repeat as a parameter's do.

    Times play no part, so that a regression cannot change a case's name.
    """
    counts: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for row in rows:
        counts[tuple(map(row.cell, keys))][row.cell(column)] += 1
    return any(len(values) > 1 and min(values.values()) >= _FEWEST_REPEATS for values in counts.values())


def _split_time(cell: str) -> tuple[str, str | None]:
    """Split `12.5 ms` into its figure and its unit."""
    suffix = None if cell[-1:].isdigit() else _TRAILING_UNIT.search(cell)
    unit = unit_named(suffix[1]) if suffix else None
    return (cell[: suffix.start()], unit) if suffix and unit else (cell, None)
