"""Converts reST through the tree of docutils."""

from collections.abc import Iterator

from docutils import nodes, utils

from apidoc.render.trees import addresses_in, is_indented_list, rst_tree, text_and_address
from apidoc.writing.conversion.syntax import StyledText, Syntax, joined


def from_rst(text: str, syntax: Syntax) -> str:
    document = rst_tree(text)
    # docutils parses nothing of a text that has a very long line.
    converted = document and joined(_Converter(syntax, addresses_in(document)).blocks(document, 0))
    return converted or syntax.code(text)


class _Converter:
    """Writes the nodes of one document."""

    def __init__(self, syntax: Syntax, addresses: dict[str, str]) -> None:
        self._syntax, self._addresses = syntax, addresses

    def blocks(self, parent: nodes.Node, level: int) -> list[str]:
        return [block for node in parent.children for block in self._block(node, level) if block]

    def _block(self, node: nodes.Node, level: int) -> list[str]:
        syntax = self._syntax
        match node:
            case nodes.section():
                return self.blocks(node, level + 1)
            case nodes.title() if isinstance(node.parent, nodes.section):
                return [syntax.heading(level, self._line(node))]
            case nodes.title() | nodes.term() | nodes.field_name() | nodes.label():
                return [self._line(node, "**")]
            case nodes.literal_block() | nodes.doctest_block():
                return [syntax.code(node.astext(), node.get("language", ""))]
            case nodes.comment():
                return [syntax.comment(node.astext())] if node.children else []
            case nodes.system_message():  # that of an error holds the text that could not be parsed
                is_error = node["level"] >= utils.Reporter.ERROR_LEVEL
                return [syntax.code(each.astext()) for each in node.findall(nodes.literal_block) if is_error]
            case nodes.enumerated_list():
                return [syntax.listing((self.blocks(i, level) for i in node.children), node.get("start", 1))]
            case nodes.bullet_list() | nodes.field_list() | nodes.option_list():
                return [syntax.listing(self.blocks(item, level) for item in node.children)]
            case nodes.tgroup():
                parts = (part for part in node.children if not isinstance(part, nodes.colspec))
                rows = (row.children for part in parts for row in part.children)
                return [syntax.table([[" ".join(self.blocks(c, level)) for c in row] for row in rows])]
            case nodes.Admonition():
                label = syntax.line([StyledText(f"{type(node).__name__.title()}:", emphasis="**")])
                return [syntax.quotation([label, *self.blocks(node, level)])]
            case nodes.block_quote() if not is_indented_list(node):
                return [syntax.quotation(self.blocks(node, level))]
            case nodes.option_group():
                return [syntax.line([StyledText(node.astext(), True)])]
            case nodes.TextElement() | nodes.Text():
                return [self._line(node)]
        return self.blocks(node, level)

    def _line(self, node: nodes.Node, emphasis: str = "") -> str:
        return self._syntax.line(self._runs(node, emphasis))

    def _runs(self, node: nodes.Node, emphasis: str) -> Iterator[StyledText]:
        match node:
            case nodes.Text():
                yield StyledText(node.astext(), emphasis=emphasis)
            case nodes.literal():
                yield StyledText(node.astext(), True)
            case nodes.reference():
                text, address = text_and_address(node, self._addresses)
                yield StyledText(text, emphasis=emphasis, address=address)
            case nodes.footnote_reference() | nodes.citation_reference() | nodes.substitution_reference():
                yield StyledText(node.rawsource.rstrip("_"))
            case _:
                own = "**" if isinstance(node, nodes.strong) else "*" * isinstance(node, nodes.emphasis)
                for child in node.children:
                    yield from self._runs(child, own or emphasis)
