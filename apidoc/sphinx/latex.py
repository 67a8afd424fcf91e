"""Adapts apidoc's nodes to LaTeX, where no name may be hyphenated or run out of its column."""

import re
from math import ceil

from docutils import nodes
from rich.cells import cell_len
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util import logging

from apidoc.sphinx.domain import ApidocDomain

logger = logging.getLogger(__name__)

_LINE = 100
"""How many characters of a table's small type fit across the page."""
_PADDING = 4
_CODE_WIDTH = 1.25
_LONGEST_UNBROKEN = 14
_BREAK = re.compile(
    r"""
    (?<=[a-z0-9])(?=[A-Z])   # between the words of camelCase
    | (?<=[_/(,=])(?=\S)     # after a separator
    """,
    re.VERBOSE,
)
_CHINESE = re.compile(r"[\u3400-\u9fff]")
_UNHYPHENATED = r"\begingroup\hyphenpenalty=10000\raggedright"


def adapt(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if app.builder.format != "latex":
        return
    for node in list(doctree.findall(nodes.Element)):
        classes = node.get("classes", ())
        if isinstance(node, nodes.table) and "apidoc-grid" in classes:
            _fit(node)
        elif isinstance(node, addnodes.desc) and "apidoc" in classes:
            # Sphinx starts a line only for a parameter that it emphasises.
            for parameter in node.findall(addnodes.desc_parameter):
                parameter.attributes.pop("noemph", None)
            _enclose(node, _UNHYPHENATED)
        elif "apidoc-findings" in classes:
            _enclose(node, _UNHYPHENATED)
    if ApidocDomain.of(app.env).pages:
        _check_characters(app, doctree)


def _enclose(node: nodes.Element, opening: str, *before: nodes.Node) -> None:
    at = node.parent.index(node)
    node.parent[at : at + 1] = [_raw(opening), *before, node, _raw(r"\par\endgroup")]


def _raw(latex: str) -> nodes.raw:
    return nodes.raw("", latex, format="latex")


def _fit(table: nodes.table) -> None:
    """Give each column its share of the line, and let long names break there without a hyphen."""
    rows = [list(row.findall(nodes.entry)) for row in table.findall(nodes.row)]
    columns = [list(column) for column in zip(*rows, strict=True)]
    if "apidoc-matrix" in table["classes"]:
        for column in columns:
            has_only_marks = all(len(entry.astext()) <= len("✓*") for entry in column[1:])
            if has_only_marks:  # its title is turned on its side
                title = next(column.pop(0).findall(nodes.paragraph))
                title[:] = [_raw(r"\rotatebox{90}{"), *title.children, _raw("}")]
    widths = _widths(columns)
    total = max(sum(widths), _LINE)
    for text in list(table.findall(nodes.Text)):
        if not isinstance(text.parent, nodes.raw):
            _allow_breaks(text)
    # With many columns, the space between them would leave none for their text.
    opening = _UNHYPHENATED + r"\small" + r"\tabcolsep=2pt\relax" * (len(columns) > 8)
    spec = "".join(rf">{{\raggedright\arraybackslash}}\X{{{width}}}{{{total}}}" for width in widths)
    table["classes"].append("longtable")
    _enclose(table, opening, addnodes.tabular_col_spec(spec=spec))


def _widths(columns: list[list[nodes.entry]]) -> list[int]:
    """Return the column widths: each one's longest word up to a limit, with the rest for those that wrap."""
    least, wanted = [], []
    for column in columns:
        texts = [entry.astext() for entry in column]
        scale = _CODE_WIDTH if any(entry.next_node(nodes.literal) for entry in column) else 1
        longest_word = max((cell_len(word) for text in texts for word in text.split()), default=0)
        least.append(ceil(scale * min(longest_word, _LONGEST_UNBROKEN)) + _PADDING)
        wanted.append(ceil(scale * min(max(map(cell_len, texts)), _LINE)) + _PADDING)
    lacking = sum(wanted) - sum(least)
    share = min(max(_LINE - sum(least), 0) / lacking, 1) if lacking else 0
    return [low + int((high - low) * share) for low, high in zip(least, wanted, strict=True)]


def _allow_breaks(text: nodes.Text) -> None:
    if all(len(word) <= _LONGEST_UNBROKEN for word in text.split()):
        return
    pieces = _BREAK.split(text.astext())
    broken = [node for piece in pieces for node in (_raw(r"\allowbreak{}"), nodes.Text(piece))]
    text.parent.replace(text, broken[1:])


def _check_characters(app: Sphinx, doctree: nodes.document) -> None:
    config = app.config
    for text in list(doctree.findall(nodes.Text)):
        if "−" in text and config.latex_engine == "pdflatex":  # it stops at the minus sign of a speed-up
            text.parent.replace(text, nodes.Text(text.replace("−", "–")))
    is_set_up = "CJK" in str(config.latex_elements) or config.language.startswith(("zh", "ja"))
    if not is_set_up and _CHINESE.search(doctree.astext()):
        logger.warning(
            "The PDF has Chinese text, for which it has no font. In conf.py, set latex_engine = 'xelatex' "
            r"and latex_elements = {'preamble': r'\usepackage{xeCJK}'}.",
            type="apidoc",
            subtype="latex",
        )
