"""This package recognises result files by their content, and has one module for each format."""

import json

import msgspec

from apidoc import limits
from apidoc.bench.model import Run
from apidoc.bench.readers import gbench, gtest, hyperfine, nvbench, pytest_benchmark, table
from apidoc.bench.readers.collector import Collector, UnknownFormat
from apidoc.bench.readers.grid import find_grid
from apidoc.config.bench import BenchSettings
from apidoc.errors import ApidocError

__all__ = ["UnknownFormat", "read_run"]

# Each has `recognises(document)` and `read(document, collector)`. The first that recognises a file reads it.
_JSON_READERS = (gtest, hyperfine, nvbench, pytest_benchmark, gbench)


def read_run(content: bytes, file: str, settings: BenchSettings) -> Run:
    """Read one result file. One that cannot be read is an ApidocError that names it and the reason."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UnknownFormat(
            f"{file}:{line}: this is not UTF-8 text. Save it as UTF-8 (in a spreadsheet, as CSV UTF-8)."
        ) from error
    collector = Collector(file, settings)
    opening = text.lstrip()[:1]
    if not opening:
        raise UnknownFormat(f"{file} is empty. Its benchmark run may have been cut short; run it again.")
    if opening == "{":
        _require_at_most(
            text.count("{") + text.count("["), limits.RESULT_NODES, "objects and arrays", collector
        )
        _read_json(text, collector)
    elif opening == "<":
        _require_at_most(text.count("<"), limits.RESULT_NODES, "tags", collector)
        gtest.read_xml(text.lstrip(), collector)
    else:
        _require_at_most(max(map(text.count, "\r\n")), limits.RESULT_ROWS, "lines", collector)
        _require_at_most(max(map(text.count, "\t;,|")), limits.RESULT_NODES, "cells", collector)
        _read_text(text, collector)
    run = collector.finish()
    if not run.measurements:
        raise ApidocError(f"{file} holds no benchmark cases. Check the harness's filter, and run it again.")
    return run


def _require_at_most(count: int, limit: int, things: str, collector: Collector) -> None:
    """Once parsed, many small things take a hundred times the memory of their text."""
    if count > limit:
        raise collector.error(f"it is past the limit of {limit:,} {things}. Split it into several files.")


def _read_json(text: str, collector: Collector) -> None:
    try:
        # Unlike stricter parsers, this one takes the bare NaN and Infinity that harnesses write.
        document = json.loads(text)
    except RecursionError:
        raise collector.error("it is nested far deeper than any harness's results. Take it out.") from None
    except ValueError as error:
        raise collector.error(
            f"this is not valid JSON ({error}). If its run was cut short, run it again."
        ) from error
    reader = next((reader for reader in _JSON_READERS if reader.recognises(document)), None)
    if reader is None:
        raise UnknownFormat(
            f"{collector.file} is JSON, but not from Google Benchmark, GoogleTest, nvbench, "
            "pytest-benchmark or hyperfine. Write the results as a table, such as name,time_us."
        )
    try:
        reader.read(document, collector)
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        raise collector.error(
            f"this is not as its harness writes it ({error}). Fix that, or run the benchmarks again."
        ) from error


def _read_text(text: str, collector: Collector) -> None:
    grid = find_grid(text, collector)
    if gbench.recognises_csv(grid):
        gbench.read_csv(grid, collector)
    elif hyperfine.recognises_csv(grid):
        raise collector.error(
            "hyperfine's CSV does not say which commands failed. Run it with --export-json."
        )
    else:
        table.read(grid, collector)
