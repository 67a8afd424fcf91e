"""Signatures, and their entries in Sphinx's C domain.

The C directives make a node of every token and warn about what their parser does not know. libclang has
already read these declarations, so they are shown as written, and only registered with the domain.
"""

import re
from collections.abc import Container
from contextlib import suppress

from docutils import nodes
from sphinx import addnodes
from sphinx.domains.c import _ast, _parser
from sphinx.locale import _
from sphinx.util import logging
from sphinx.util.cfamily import DefinitionError

from apidoc.headers.written import spell, split_commas
from apidoc.sphinx.links import link
from apidoc.sphinx.views.reference import Declared
from apidoc.sphinx.writer import Writer
from apidoc.syntax.tokens import tokens_of

logger = logging.getLogger(__name__)

_LONGEST_LINE = 72
_LONGEST_MACRO = 240
OBJECT_TYPES = {"variable": "var", "typedef": "type"}
"""The C domain's name for a kind, where it differs."""


def signature(declared: Declared, known: Container[str]) -> addnodes.desc_signature:
    name, text = declared.name.rpartition(".")[2], declared.declaration
    if declared.kind == "macro" and len(text) > _LONGEST_MACRO:
        text = f"{text[:_LONGEST_MACRO]} ..."
    node = addnodes.desc_signature(text, "", classes=["sig", "sig-object", "c"])
    # The last such word, because in `typedef struct node node` the first is the tag.
    places = list(re.finditer(rf"(?<![\w$]){re.escape(name)}(?![\w$])", text))
    if not places:  # a macro declares it
        node += [addnodes.desc_name("", name), nodes.Text(" "), *_linked(text, known)]
        return node
    place = places[-1 if declared.kind in ("typedef", "member") else 0]
    before, after = text[: place.start()], text[place.end() :]
    node += [*_linked(before, known), addnodes.desc_name("", name)]
    if declared.kind == "function" and "(" not in before and after.startswith("(") and after.endswith(")"):
        parameters = map(spell, split_commas(tokens_of(after[1:-1])))
        node += addnodes.desc_parameterlist(
            "",
            "",
            *(addnodes.desc_parameter("", "", *_linked(p, known), noemph=True) for p in parameters if p),
            multi_line_parameter_list=len(text) > _LONGEST_LINE,
        )
    else:
        node += _linked(after, known)
    return node


def _linked(text: str, known: Container[str]) -> list[nodes.Node]:
    made: list[nodes.Node] = []
    start = 0
    for word in re.finditer(r"\w+", text):
        if word[0] in known:
            made += [nodes.Text(text[start : word.start()]), link("symbol", word[0], nodes.Text(word[0]))]
            start = word.end()
    return [node for node in (*made, nodes.Text(text[start:])) if node.astext()]


def register(
    writer: Writer, declared: Declared, node: addnodes.desc_signature, index: addnodes.index
) -> None:
    """Make it a target of `:c:func:` and its like, and an entry of the index, search and intersphinx."""
    name, kind = declared.name, declared.kind
    if declared.is_shadowed:
        writer.identify(node, f"c.{kind}-{name}")
    elif _declare(writer, declared):
        writer.identify(node, f"c.{name}")
    else:
        return
    if kind not in ("member", "enumerator"):
        node["_toc_parts"], node["_toc_name"] = (name,), f"{name}()" if kind == "function" else name
    title = _("%s (C %s)") % (name, OBJECT_TYPES.get(kind, kind))
    index["entries"].append(("single", title, node["ids"][0], "", None))


def _declare(writer: Writer, declared: Declared) -> bool:
    if (declaration := _parsed(writer, declared)) is None:
        return False
    root = writer.env.domaindata["c"]["root_symbol"]
    earlier = root.find_declaration(declaration.name, "any", matchSelf=True, recurseInAnon=False)
    if earlier and earlier.declaration:
        logger.warning(
            "%s is also described in %s. Give one of the two :no-index:.",
            declared.name,
            earlier.docname,
            type="duplicate_declaration",
            subtype="c",
            location=(writer.env.docname, writer.source[1]),
        )
        return False
    symbol = root.add_declaration(declaration, writer.env.docname, writer.source[1] or 0)
    for parameter in list(symbol.children) if declared.kind == "function" else ():
        parameter.remove()  # or a search for a function would list each of its parameters
    return True


def _parsed(writer: Writer, declared: Declared) -> _ast.ASTDeclaration | None:
    """The declaration as the domain's parser reads it; failing that, only its name."""
    name, kind = declared.name, declared.kind
    directive = OBJECT_TYPES.get(kind, kind)
    spellings = {
        "function": [declared.declaration, f"void {name}()"],
        "variable": [declared.declaration, f"void {name}"],
        "member": [f"void {name}"],
    }
    for text in spellings.get(kind, [name]):
        parser = _parser.DefinitionParser(text, location=(writer.env.docname, 0), config=writer.env.config)
        parser.allowFallbackExpressionParsing = False
        with suppress(DefinitionError, RecursionError):
            declaration = parser.parse_declaration("member" if kind == "variable" else directive, directive)
            parser.assert_end()
            if str(declaration.name) == name:
                return declaration
    return None
