"""Tables, and the titled parts that hold them."""

import re
from collections.abc import Container, Iterable, Iterator

from msgspec import Struct

from apidoc.sphinx.links import Target


class Span(Struct, frozen=True, gc=False):
    text: str
    style: str = ""
    """`code`, or the end of a class name in apidoc.css."""
    link: Target | None = None
    hint: str = ""


Cell = tuple[Span, ...]
Fact = tuple[str, ...]
"""A value for each facet of a table. A row passes the filter if one of its facts has all chosen values."""


class Row(Struct, frozen=True, gc=False):
    cells: tuple[Cell, ...]
    facts: tuple[Fact, ...] = ()
    defines: str | None = None
    """The removed symbol whose last declaration this is."""

    @property
    def anchor(self) -> str:
        return f"removed.{self.defines}"


class Facet(Struct, frozen=True):
    title: str
    values: tuple[str, ...]


class Table(Struct, frozen=True):
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    style: str = "list"
    facets: tuple[Facet, ...] = ()
    legend: tuple[Span, ...] = ()
    """Marks, each with its meaning as its hint."""

    def targets(self) -> Iterator[Target]:
        return (span.link for row in self.rows for cell in row.cells for span in cell if span.link)


class Part(Struct, frozen=True):
    title: str = ""
    paragraphs: tuple[str, ...] = ()
    chart: str | None = None
    """SVG that apidoc drew."""
    table: Table | None = None


def text_cell(text: str | None, style: str = "") -> Cell:
    return (Span(text, style),) if text else ()


def symbol_cell(*names: str | None) -> Cell:
    return tuple(Span(name, "code", ("symbol", name)) for name in names if name)


def release_cell(*releases: str | None) -> Cell:
    return tuple(Span(release, "release", ("release", release)) for release in releases if release)


def named_in(texts: Iterable[str], names: Container[str]) -> frozenset[str]:
    """The names that the texts hold, so that a view does not change when an unrelated symbol comes."""
    return frozenset(word for word in set(re.findall(r"\w+", " ".join(texts), re.ASCII)) if word in names)
