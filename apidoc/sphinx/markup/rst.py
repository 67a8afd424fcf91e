"""Makes nodes of notes in reST, so that nothing in them runs, reads a file or reaches the page as HTML.

Of the parsed tree, only the listed kinds of node are copied, with none of their ids or classes.
"""

from collections.abc import Container, Iterator
from dataclasses import dataclass

from docutils import nodes

from apidoc.render.trees import addresses_in, is_indented_list, rst_tree, text_and_address
from apidoc.sphinx.links import code, web_link
from apidoc.sphinx.markup.outline import DEEPEST, SectionTitle, code_block, prose

_COPIED = frozenset(
    {
        *("paragraph", "emphasis", "strong", "block_quote", "line_block", "line", "note", "warning"),
        *("bullet_list", "enumerated_list", "list_item", "field_list", "field", "field_name", "field_body"),
        *("definition_list", "definition_list_item", "term", "definition"),
        *("table", "title", "tgroup", "colspec", "thead", "tbody", "row", "entry"),
    }
)
_ATTRIBUTES = ("bullet", "enumtype", "prefix", "suffix", "start", "cols", "colwidth", "morecols", "morerows")
_UNSEEN = (nodes.comment, nodes.transition, nodes.substitution_definition)


def rst_nodes(text: str, known: Container[str]) -> list[nodes.Element | SectionTitle]:
    document = rst_tree(text)
    made = list(_Copier(known, addresses_in(document)).outline(document, 1)) if document else []
    # Text that docutils would not parse at all, such as a very long line, is still the user's.
    return made or [code_block(text)]


@dataclass(frozen=True)
class _Copier:
    """Copies the harmless kinds of node out of a parsed document."""

    known: Container[str]
    addresses: dict[str, str]

    def outline(self, section: nodes.Element, level: int) -> Iterator[nodes.Element | SectionTitle]:
        for child in section.children:
            if isinstance(child, nodes.section):
                yield SectionTitle(min(level, DEEPEST), child[0].astext())
                yield from self.outline(child, level + 1)
            elif not isinstance(child, nodes.title):
                yield from (node for node in self.copy(child, 0) if isinstance(node, nodes.Element))

    def copy(self, node: nodes.Node, depth: int) -> list[nodes.Node]:
        if not isinstance(node, nodes.Element):
            return prose(node.astext(), self.known)
        if isinstance(node, nodes.literal):
            return [code(node.astext(), self.known)]
        if isinstance(node, nodes.literal_block):
            return [code_block(node.astext(), node.get("language", ""))]
        if isinstance(node, nodes.system_message):  # it holds the text that could not be parsed
            return [code_block(block.astext()) for block in node.findall(nodes.literal_block)]
        if isinstance(node, nodes.reference):
            text, address = text_and_address(node, self.addresses)
            return web_link(address, nodes.Text(text)) if address else prose(text, self.known)
        if isinstance(node, _UNSEEN) or (isinstance(node, nodes.target) and not node.children):
            return []
        if is_indented_list(node):
            return [made for child in node.children for made in self.copy(child, depth + 1)]
        too_deep = depth > 2 * DEEPEST and isinstance(node, nodes.Body)
        if node.tagname not in _COPIED or too_deep:
            plain = prose(node.astext(), self.known)
            return plain if isinstance(node.parent, nodes.TextElement) else [nodes.paragraph("", "", *plain)]
        copied = type(node)(**{name: node[name] for name in _ATTRIBUTES if name in node})
        copied += [made for child in node.children for made in self.copy(child, depth + 1)]
        copied.line = node.line
        return [copied]
