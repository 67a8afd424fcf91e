"""This module makes links. One whose target no page shows stays plain text, with no warning."""

from collections.abc import Container
from typing import Literal

from docutils import nodes
from sphinx import addnodes

LinkKind = Literal["symbol", "release", "group", "page"]
Target = tuple[LinkKind, str]


def link(kind: LinkKind, target: str, content: nodes.Node) -> addnodes.pending_xref:
    return addnodes.pending_xref("", content, refdomain="apidoc", reftype=kind, reftarget=target)


def code(text: str, known: Container[str]) -> nodes.Element:
    """Make inline code, which links to the symbol if it is a known name."""
    literal, name = nodes.literal("", text), text.removesuffix("()")
    return link("symbol", name, literal) if name in known else literal


def web_link(address: str, *content: nodes.Node) -> list[nodes.Node]:
    """Give only the content where the address could run a script or lead to a local file."""
    if address.lower().startswith(("https://", "http://", "mailto:")):
        return [nodes.reference("", "", *content, refuri=address)]
    return list(content)
