"""Parses others' Markdown and reST, so that nothing in them runs or reads a file."""

import re
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers import rst
from docutils.parsers.rst import directives, roles
from docutils.parsers.rst.directives import admonitions, tables
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

MARKDOWN_NESTING = 100
"""The parser skips what lies deeper."""


def markdown_tree(text: str) -> SyntaxTreeNode | None:
    """Parse Markdown, or return None if it nests too deeply."""
    try:
        tokens = _markdown_parser().parse(text)
        is_cut = any(token.level >= MARKDOWN_NESTING - 1 for token in tokens)
        return None if is_cut else SyntaxTreeNode(tokens)
    except RecursionError:
        return None


@cache
def _markdown_parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": True, "maxNesting": MARKDOWN_NESTING}).enable("table")


def rst_tree(text: str) -> nodes.document | None:
    """Parse reST, or return None where docutils gives up, as it does on some damaged input."""
    document = utils.new_document("notes", _settings().copy())
    try:
        with _inert():
            # A section that is an item of a list comes indented.
            rst.Parser().parse(textwrap.dedent(text.expandtabs()), document)
    except (RecursionError, ValueError, IndexError, AssertionError):
        return None
    return document


def addresses_in(document: nodes.document) -> dict[str, str]:
    """Return the address of each named link."""
    targets = (target for target in document.findall(nodes.target) if "refuri" in target)
    return {name: target["refuri"] for target in targets for name in target["names"]}


def text_and_address(link: nodes.reference, addresses: dict[str, str]) -> tuple[str, str]:
    """Return what a link shows, and where it leads. With no address it may be a C name, as `k_list_` is."""
    address = link.get("refuri") or addresses.get(link.get("refname", ""), "")
    return link.astext() if address else re.sub(r"\A`|`__?\Z", "", link.rawsource), address


def is_indented_list(node: nodes.Node) -> bool:
    """Say whether a quotation is only a list that is indented too far."""
    return isinstance(node, nodes.block_quote) and all(isinstance(c, nodes.Sequential) for c in node.children)


class _CodeBlock(rst.Directive):
    """Shows a block of code, and ignores the options that it is given."""

    optional_arguments = 1
    final_argument_whitespace = True
    has_content = True

    def run(self) -> list[nodes.Node]:
        language, *rest = "".join(self.arguments).split("\n")
        text = "\n".join([*(line for line in rest if not line.startswith(":")), *self.content])
        return [nodes.literal_block(text, text, language=language)]


class _Shown(rst.Directive):
    """Stands for any other directive, and shows the text that it was written as."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        return [nodes.literal_block("", self.block_text.rstrip())]


_DIRECTIVES: dict[str, type[rst.Directive]] = {
    **dict.fromkeys(("code", "code-block", "sourcecode"), _CodeBlock),
    **dict.fromkeys(("note", "hint", "tip", "important", "seealso"), admonitions.Note),
    **dict.fromkeys(("warning", "attention", "caution", "danger"), admonitions.Warning),
    "table": tables.RSTTable,
    "list-table": tables.ListTable,
}


def _role(name: str, raw: str, text: str, *context: Any) -> tuple[list[nodes.Node], list[Any]]:
    """Stand in for any role: show its title, or else its target."""
    title = utils.unescape(text)
    title = (title.partition(" <")[0] if title.endswith(">") else title).lstrip("~!")
    return [nodes.Text(title) if name in ("ref", "doc") else nodes.literal("", title)], []


@contextmanager
def _inert() -> Iterator[None]:
    """Hide every directive and role but those of this module. Sphinx swaps the same two functions."""
    saved = directives.directive, roles.role
    vars(directives)["directive"] = lambda name, *_, **__: (_DIRECTIVES.get(name.lower(), _Shown), [])
    vars(roles)["role"] = lambda *_, **__: (_role, [])
    try:
        yield
    finally:
        directives.directive, roles.role = saved


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(rst.Parser)
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.report_level = settings.halt_level = utils.Reporter.SEVERE_LEVEL + 1
    return settings
