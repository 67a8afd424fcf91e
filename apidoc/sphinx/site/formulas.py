"""This module writes formulas as MathML, which browsers draw with no script and no font from the network."""

import html
import re
from xml.etree.ElementTree import Element

from docutils import nodes
from sphinx.writers.html5 import HTML5Translator

# The converter passes on links, styles and tags from the formula, so only layout is copied from its tree.
_TAG = re.compile(
    r"math|m(?:[inos]|row|text|space|frac|sqrt|root|su[bp]|subsup|under|over|underover|t[rd]|table)"
)
_ATTRIBUTES = frozenset(
    {"display", "mathvariant", "stretchy", "fence", "form", "accent", "linethickness", "columnalign"}
    | {"displaystyle", "movablelimits", "minsize", "maxsize", "width"}
)


def visit(translator: HTML5Translator, node: nodes.math | nodes.math_block) -> None:
    is_block = isinstance(node, nodes.math_block)
    markup = mathml(node.astext(), is_block)
    translator.body.append(f'<div class="math">{markup}</div>' if is_block else markup)
    raise nodes.SkipNode


def mathml(formula: str, is_block: bool) -> str:
    """A formula that cannot be converted is shown as code."""
    from latex2mathml.converter import convert_to_element

    aligned = re.sub(
        r"\\(begin|end)\{(?:eqnarray|equation|gather|multline|aligned)\*?\}", r"\\\1{align*}", formula
    )
    try:
        return _markup(convert_to_element(aligned, display="block" if is_block else "inline"))
    except Exception:  # the converter's errors share no other base
        return f"<code>{html.escape(formula)}</code>"


def _markup(element: Element) -> str:
    if element.tag == "mphantom":
        return ""
    tag = element.tag if _TAG.fullmatch(element.tag) else "mrow"
    attributes = "".join(f' {k}="{html.escape(v)}"' for k, v in element.attrib.items() if k in _ATTRIBUTES)
    text = html.escape(html.unescape(element.text or ""))  # its symbols are character references
    return f"<{tag}{attributes}>{text}{''.join(map(_markup, element))}</{tag}>"
