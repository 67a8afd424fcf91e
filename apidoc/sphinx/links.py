"""Makes links. A link whose target no page shows stays plain text, with no warning."""

import re
from collections.abc import Callable, Container
from typing import Literal

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment

LinkKind = Literal["symbol", "release", "group", "page"]
Target = tuple[LinkKind, str]


def link(kind: LinkKind, target: str, content: nodes.Node) -> addnodes.pending_xref:
    return addnodes.pending_xref("", content, refdomain="apidoc", reftype=kind, reftarget=target)


def foreign_type(env: BuildEnvironment, domain: str, name: str) -> nodes.Element | None:
    """Link to a type that another project's documentation has, if intersphinx knows one."""
    if "intersphinx_mapping" not in env.config or not env.config.intersphinx_mapping:
        return None
    from sphinx.ext.intersphinx import InventoryAdapter

    inventory = InventoryAdapter(env).main_inventory
    if any(
        name in inventory.get(f"{domain}:{kind}", ()) for kind in ("type", "class", "struct", "union", "enum")
    ):
        return addnodes.pending_xref(
            "", nodes.Text(name), refdomain=domain, reftype="identifier", reftarget=name
        )
    return None


def code(text: str, known: Container[str]) -> nodes.Element:
    """Make inline code, which links to the symbol if it is a known name."""
    literal, name = nodes.literal("", text), text.removesuffix("()")
    return link("symbol", name, literal) if name in known else literal


def with_links(
    text: str, words: re.Pattern[str], linker: Callable[[str], nodes.Node | None]
) -> list[nodes.Node]:
    """Make plain text, in which each match of `words` is replaced by the link that `linker` has for it."""
    made: list[nodes.Node] = []
    start = 0
    for word in words.finditer(text):
        if (linked := linker(word[0])) is not None:
            made += [nodes.Text(text[start : word.start()]), linked]
            start = word.end()
    return [node for node in (*made, nodes.Text(text[start:])) if not isinstance(node, str) or node]


def web_link(address: str, *content: nodes.Node) -> list[nodes.Node]:
    """Make a web link, or plain content where the address could run a script or lead to a local file."""
    if address.lower().startswith(("https://", "http://", "mailto:")):
        return [nodes.reference("", "", *content, refuri=address)]
    return list(content)
