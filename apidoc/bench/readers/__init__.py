"""Reads result files, with one module for each format. A file's content decides its format."""

import json
import re
from contextlib import suppress
from itertools import islice
from typing import Any

import msgspec

from apidoc import limits
from apidoc.bench.model import Run
from apidoc.bench.readers import catch2, gbench, gtest, hyperfine, nvbench, pytest_benchmark, table, workbook
from apidoc.bench.readers.collector import Collector, UnknownFormat
from apidoc.bench.readers.grid import find_grid
from apidoc.config.bench import BenchSettings
from apidoc.errors import ApidocError
from apidoc.render.escaping import one_line

__all__ = ["UnknownFormat", "read_run"]

# Each has `recognises(document)` and `read(document, collector)`. The first that recognises a file reads it.
_JSON_READERS = (gtest, hyperfine, nvbench, pytest_benchmark, gbench)
_STRING_OR_BARE_NAN = re.compile(
    r"""
    ( "(?>[^"\\]|\\.)*+"? )                # a string, which stays as it is
    | -?\b(?:nan(?:\(ind\))?|inf\b)        # what C++ streams print, and no JSON parser takes
    """,
    re.VERBOSE,
)
_TRAILING_SPACES = re.compile(r" (?<!  ) *+$", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_DOCUMENT = re.compile(
    r"""
    (?<![^\r\n]) (?>[ \t]|\x1b\[[\d;]*m)*+
    (?P<start> (?P<xml><\?xml\ )
             | \{ (?P<rest>[ ]*"[^\r\n]*\}[ ]*+(?![^\r\n]))  # JSON on one line
             | \{ (?=\s*") )
    """,
    re.VERBOSE,
)
_RESULTS_KEY = re.compile(r'"(?:benchmarks|testsuites|results)"\s*:\s*\[')
_MOST_OPENINGS = 20
_QUOTED_LINES, _QUOTED_WIDTH = 5, 100


def read_run(content: bytes, file: str, settings: BenchSettings) -> Run:
    """Read one result file. One that cannot be read is an ApidocError that names it and the reason."""
    collector = Collector(file, settings)
    if content.startswith(workbook.SIGNATURE):
        _read_workbook(content, collector)
        return _finished(collector)
    text = _decoded(content, file)
    try:
        _read(_without_banner(text), collector)
        return _finished(collector)
    except ApidocError as error:
        raise type(error)(f"{error}{_first_lines(text)}") from error


def _finished(collector: Collector) -> Run:
    run = collector.finish()
    if not run.measurements:
        raise ApidocError(
            f"{run.file} holds no benchmark cases. Check the harness's filter, and run it again."
        )
    return run


def _first_lines(text: str) -> str:
    """Quote the first lines for an error, as a harness's output is often gone by the time that is read."""
    lines = islice(re.finditer(r"\S[^\r\n]*", text), _QUOTED_LINES)
    quoted = [one_line(_COLOUR.sub("", line[0][:_QUOTED_WIDTH]).expandtabs(4)) for line in lines]
    return "\n    ".join(["\nIt begins:", *quoted]) if quoted else ""


def _without_banner(text: str) -> str:
    """Drop what a program printed before its JSON or XML. Line ends stay, for the line of an error."""
    if text.lstrip().startswith(('{"', "{\n", "{\r", "<?xml")):
        return text
    for opening in islice(_DOCUMENT.finditer(text), _MOST_OPENINGS):
        end = len(text) if opening["rest"] is None else opening.end()
        if opening["xml"] or _RESULTS_KEY.search(text, opening.start(), end):
            return "\n" * text.count("\n", 0, opening.start()) + text[opening.start("start") :]
    return text


def _decoded(content: bytes, file: str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UnknownFormat(
            f"{file}:{line}: this is not UTF-8 text. Save it as UTF-8 (in a spreadsheet, as CSV UTF-8)."
        ) from error


def _read(text: str, collector: Collector) -> None:
    opening = text.lstrip()[:1]
    if not opening:
        raise UnknownFormat(f"{collector.file} is empty. Its run may have been cut short; run it again.")
    if opening == "{":
        _read_json(text, collector)
    elif opening == "<":
        _read_xml(text.lstrip(), collector)
    else:
        _read_text(_COLOUR.sub("", text).replace("\r\n", "\n").replace("\r", "\n"), collector)


def _read_json(text: str, collector: Collector) -> None:
    collector.require_at_most(text.count("{") + text.count("["), limits.RESULT_NODES, "objects and arrays")
    if "nan" in text or "inf" in text:
        text = _STRING_OR_BARE_NAN.sub(lambda match: match[1] or "NaN", text)
    try:
        # Unlike stricter parsers, this one takes the bare NaN and Infinity that harnesses write.
        document = json.loads(text, object_pairs_hook=_first_of_each_key)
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
            "pytest-benchmark or hyperfine. For Catch2, use --reporter xml. "
            "Otherwise write the results as a table, such as name,time_us."
        )
    try:
        reader.read(document, collector)
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        raise collector.error(
            f"this is not as its harness writes it ({error}). Fix that, or run the benchmarks again."
        ) from error


def _first_of_each_key(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Keep the first of each key: harnesses write a user's counters after their own same-named fields."""
    members = dict(pairs)
    return members if len(members) == len(pairs) else members | dict(reversed(pairs))


def _read_xml(text: str, collector: Collector) -> None:
    from defusedxml import DefusedXmlException, ElementTree

    collector.require_at_most(text.count("<"), limits.RESULT_NODES, "tags")
    try:
        root = ElementTree.fromstring(text)
    except DefusedXmlException as error:
        raise collector.error("it defines XML entities, which are not expanded. Take them out.") from error
    except ElementTree.ParseError as error:
        raise collector.error(
            f"this is not valid XML ({error}). If its run was cut short, run it again."
        ) from error
    if root.tag in gtest.ROOTS:
        gtest.read_xml(root, collector)
    elif root.tag in catch2.ROOTS:
        catch2.read(root, collector)
    else:
        raise UnknownFormat(
            f"{collector.file} is XML, but not a GoogleTest report, nor one of Catch2. "
            "Write the results as a table, such as name,time_us."
        )


def _read_workbook(content: bytes, collector: Collector) -> None:
    """Read the first sheet that has a table of times. Later ones tend to sum it up."""
    for text in workbook.sheets(content, collector):
        with suppress(UnknownFormat):
            return _read_text(text, collector)
    raise UnknownFormat(
        f"{collector.file} has no sheet with a time column. Give one a header such as name and time_us."
    )


def _read_text(text: str, collector: Collector) -> None:
    collector.require_at_most(text.count("\n"), limits.RESULT_ROWS, "lines")
    collector.require_at_most(max(map(text.count, "\t;,|")), limits.RESULT_NODES, "cells")
    text = _TRAILING_SPACES.sub("", text)
    if re.search(r"^benchmark name +samples +iterations", text, re.MULTILINE):
        raise UnknownFormat(f"{collector.file} is Catch2's console output. Run it with --reporter xml.")
    grid = find_grid(text, collector)
    if gbench.recognises_csv(grid):
        gbench.read_csv(grid, collector)
    elif hyperfine.recognises_csv(grid):
        raise collector.error(
            "hyperfine's CSV does not say which commands failed. Run it with --export-json."
        )
    else:
        table.read(grid, collector)
