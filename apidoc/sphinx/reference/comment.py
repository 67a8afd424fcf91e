"""Makes nodes of a doc comment's tree."""

import os
import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass

from docutils import nodes
from docutils.parsers.rst.states import RSTState
from docutils.statemachine import StringList
from sphinx.util import logging
from sphinx.util.docutils import switch_source_input
from sphinx.util.nodes import nested_parse_with_titles

from apidoc.comments import tree
from apidoc.render.escaping import printable
from apidoc.sphinx.links import link, web_link, with_links
from apidoc.sphinx.markup.outline import SectionTitle, code_block, formula_node
from apidoc.sphinx.markup.rst import rst_nodes
from apidoc.sphinx.reference.entries import PlacedDoc
from apidoc.sphinx.tables import grid
from apidoc.sphinx.writer import Writer

logger = logging.getLogger(__name__)

_WORD = re.compile(r"\w+(?:(?:::|#)~?\w+)*(?:\(\))?", re.ASCII)
# No sentence holds such a word by chance: `k_run`, `kRun`, `run()` or `k::run`.
_NAME_LIKE = re.compile(r"[_:#(]|[a-z][A-Z]")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_ACTIVE_PICTURES = (".svg", ".pdf")
"""Formats that can hold scripts."""


@dataclass(frozen=True)
class CommentWriter:
    """Writes one comment to a page."""

    writer: Writer
    doc: PlacedDoc
    links_every_name: bool = False
    """True under "See also", where even a plain word is a symbol's name."""

    def blocks(self, blocks: Iterable[tree.Block]) -> list[nodes.Node]:
        return [node for block in blocks for node in self._block(block)]

    def inlines(self, content: Iterable[tree.Inline]) -> list[nodes.Node]:
        return [node for inline in content for node in self._inline(inline)]

    def linked(self, written: str, content: nodes.Node) -> nodes.Node | None:
        """Return a link around `content` if a symbol has that name, else None."""
        name = self.doc.links.get(written.removesuffix("()").replace("#", "::"))
        return link("symbol", name, content) if name else None

    def code(self, text: str) -> nodes.Node:
        literal = nodes.literal("", text)
        return self.linked(text, literal) or literal

    def _block(self, block: tree.Block) -> list[nodes.Node]:
        match block:
            case tree.Paragraph():
                return [nodes.paragraph("", "", *self.inlines(block.content))]
            case tree.Subheading():
                return [nodes.rubric("", "", *self.inlines(block.content))]
            case tree.Quotation():
                return [nodes.block_quote("", *self.blocks(block.content))]
            case tree.ItemList():
                items = [nodes.list_item("", *self.blocks(item)) for item in block.items]
                if block.start is None:
                    return [nodes.bullet_list("", *items, bullet="-")]
                return [
                    nodes.enumerated_list(
                        "", *items, enumtype="arabic", prefix="", suffix=".", start=block.start
                    )
                ]
            case tree.DocTable():
                return [grid(map(self.inlines, block.head), (map(self.inlines, row) for row in block.rows))]
            case tree.CodeSample():
                return [code_block(block.text, block.language)]
            case tree.Formula():
                return [formula_node(block.text, is_block=True)]
            case tree.Excerpt():
                return [self._excerpt(block)]
            case tree.EmbeddedRst():
                return self._rst(block.text)

    def _inline(self, inline: tree.Inline) -> list[nodes.Node]:
        match inline:
            case str():
                return (
                    with_links(inline, _WORD, self._link_in_prose) if self.doc.links else [nodes.Text(inline)]
                )
            case tree.Code():
                return [self.code(inline.text)]
            case tree.Styled():
                return [getattr(nodes, inline.style)("", "", *self.inlines(inline.content))]
            case tree.Link():
                return [self._link(inline)]
            case tree.WebLink():
                return web_link(inline.address, nodes.Text(inline.title))
            case tree.Formula():
                return [formula_node(inline.text)]
            case tree.Anchor():
                anchor = nodes.target()
                self.writer.identify(anchor, nodes.make_id(inline.name) or "anchor", ("group", inline.name))
                return [anchor]
            case tree.Image():
                return self._image(inline)
            case tree.EmbeddedRst():
                return [node for paragraph in self._rst(inline.text) for node in paragraph.children]

    def _link_in_prose(self, word: str) -> nodes.Node | None:
        is_class = word[0].isupper() and "::" in self.doc.links.get(word, "")
        is_a_name = self.links_every_name or is_class or _NAME_LIKE.search(word)
        return self.linked(word, nodes.literal("", word)) if is_a_name else None

    def _link(self, written: tree.Link) -> nodes.Node:
        title = written.title or self.doc.titles.get(written.name)
        content = nodes.Text(title) if title else nodes.literal("", written.target)
        if symbol := self.linked(written.name, content):
            return symbol
        return (
            nodes.Text(f"#{written.target}") if written.mark == "#" else link("group", written.name, content)
        )

    def _excerpt(self, excerpt: tree.Excerpt) -> nodes.Node:
        text = self.doc.quoted.get(f"{excerpt.file} {excerpt.marker}")
        if text is None:
            marked = f" with two lines that hold [{excerpt.marker}]" if excerpt.marker else ""
            self._warn(
                f"The repository has no file {excerpt.file}{marked}. Correct the comment, or add the file."
            )
            return nodes.paragraph("", "", nodes.literal("", excerpt.file))
        return code_block(textwrap.dedent(text).strip("\n"), excerpt.file.rpartition(".")[2])

    def _image(self, image: tree.Image) -> list[nodes.Node]:
        """Make an image's nodes. One on the web becomes a link, so a page loads nothing from the network."""
        description = nodes.Text(image.caption or image.file)
        if "://" in image.file:
            return web_link(image.file, description)
        if (path := self.doc.quoted.get(image.file)) is None:
            self._warn(f"The repository has no image {image.file}. Correct the comment, or add the file.")
            return [description]
        if not path.lower().endswith(
            _PICTURES + _ACTIVE_PICTURES if self.writer.trusts_comments else _PICTURES
        ):
            return [description]
        # Sphinx takes a path that starts with a slash to start at the folder of sources.
        picture = nodes.image(uri=f"/{os.path.relpath(path, self.writer.env.srcdir)}", alt=image.caption)
        return [picture, nodes.emphasis("", f" {image.caption}")] if image.caption else [picture]

    def _rst(self, text: str) -> list[nodes.Node]:
        if not self.writer.trusts_comments:
            read = rst_nodes(text, self.doc.links)
            return [nodes.rubric("", node.title) if isinstance(node, SectionTitle) else node for node in read]
        state, holder = self.writer.directive.state, nodes.Element()
        holder.document = state.document
        lines = text.split("\n")
        if isinstance(state, RSTState):
            content = StringList(lines, items=[(self._path, max(self.doc.line - 1, 0))] * len(lines))
            with switch_source_input(state, content):
                nested_parse_with_titles(state, content, holder)
        else:  # the page is MyST
            fence = "`" * 20
            state.nested_parse(StringList([fence + "{eval-rst}", *lines, fence]), 0, holder)
        return holder.children

    @property
    def _path(self) -> str:
        return str(self.writer.root / self.doc.file)

    def _warn(self, message: str) -> None:
        location = printable(f"{self._path}:{self.doc.line or 1}")
        logger.warning("%s", printable(message), type="apidoc", subtype="comment", location=location)
