"""This module defines tables, and the titled parts of a page that hold them."""

import re
from collections.abc import Container, Iterable, Iterator

from msgspec import Struct

from apidoc.sphinx.links import Target


class Span(Struct, frozen=True, gc=False):
    """A span is a piece of text in a table's cell, with its style and its link."""

    text: str
    style: str = ""
    """`code`, or the end of a class name in apidoc.css."""
    link: Target | None = None
    hint: str = ""


Spans = tuple[Span, ...]
"""The content of one cell."""
FacetValues = tuple[str, ...]
"""A value for each facet of a table. A row passes the filter if one of its facts has all chosen values."""


class Row(Struct, frozen=True, gc=False):
    """A row of a data table has its cells, and the values that its filters look at."""

    cells: tuple[Spans, ...]
    facts: tuple[FacetValues, ...] = ()
    defines: str | None = None
    """The removed symbol whose last declaration this is."""

    @property
    def anchor(self) -> str:
        return f"removed.{self.defines}"


class Facet(Struct, frozen=True):
    """A facet is one drop-down list of a table's filter."""

    title: str
    values: tuple[str, ...]


class DataTable(Struct, frozen=True):
    """A data table is a table on a page, which the reader can filter if it has facets."""

    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    style: str = "list"
    facets: tuple[Facet, ...] = ()
    legend: tuple[Span, ...] = ()
    """Marks, each with its meaning as its hint."""

    def targets(self) -> Iterator[Target]:
        return (span.link for row in self.rows for cell in row.cells for span in cell if span.link)


class Part(Struct, frozen=True):
    """A part is a section of a page, with its text, its chart and its table."""

    title: str = ""
    paragraphs: tuple[str, ...] = ()
    chart: str | None = None
    """SVG that apidoc drew."""
    table: DataTable | None = None


def text_cell(text: str | None, style: str = "") -> Spans:
    return (Span(text, style),) if text else ()


def symbol_cell(*names: str | None) -> Spans:
    return tuple(Span(name, "code", ("symbol", name)) for name in names if name)


def release_cell(*releases: str | None) -> Spans:
    return tuple(Span(release, "release", ("release", release)) for release in releases if release)


def named_in(texts: Iterable[str], names: Container[str]) -> frozenset[str]:
    """Keep the names that the texts hold, so that a view does not change when an unrelated symbol comes."""
    return frozenset(word for word in set(re.findall(r"\w+", " ".join(texts), re.ASCII)) if word in names)
