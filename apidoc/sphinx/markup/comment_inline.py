"""Doxygen's inline markup in a doc comment."""

import re
from collections.abc import Container

from docutils import nodes

from apidoc.sphinx.links import code, link, web_link
from apidoc.sphinx.markup.outline import formula_node, prose

# Spans are bounded, so that many marks that are never closed cost no more than their number.
_MARKUP = re.compile(
    r"""(?=[@\\`<*:\#h\[])(?:
      [@\\]f[$(] (?P<formula>.{1,2000}?) [@\\]f[$)]
    | (?<!`)(?P<ticks>``?) (?P<code>[^`]{1,300}) (?P=ticks)
    | <(?P<tag>b|strong|i|em|tt|code|sub|sup)> (?P<tagged>.{0,1000}?) </(?P=tag)>
    | (?<![\w*])(?P<stars>\*\*?) (?P<starred>\w(?:[^*]{0,200}[\w.:!])?) (?P=stars)(?![\w*(])
    | (?<!\w@)[@\\](?P<style>[abcep]|em)\ (?![@\\])(?:::|\#(?=\w))?
        (?P<word>[^\s\\,;<\x80-\U0010ffff]*[^\s\\,;<.:!?\x80-\U0010ffff]|[^\s\\\x00-\x7f]+)
    | [@\\]link\ (?:::)?(?P<linked>\w+)(?:\(\))?\ (?P<link_text>.{0,200}?)\ ?[@\\]endlink
    | [@\\](?:ref|copydoc|copybrief|copydetails)\ (?:::|\#)?(?P<target>\w+(?:\(\))?)
        (?:\ "(?P<title>[^"]{1,200})")?
    | (?P<mark>(?<![\w:>])::|(?<![\w&])\#)(?P<name>[A-Za-z_]\w*(?:\(\))?)
    | \[(?P<text>[^\[\]]{1,200})\]\((?P<address>https?://[^\s()]{1,2000})\)
    | (?<![\w"'=])(?P<url>https?://[!\#-&(-;=?-~]*[\w/=])
    | \\(?P<escaped>[\\@&$\#<>%"|])
    | (?P<space><br\ ?/?>|</?p>|(?<!["'])\\n\b|[@\\]anchor\ \w+|[@\\](?:[abcep]|em)\ (?=[@\\]))
    )""",
    re.VERBOSE | re.ASCII,
)
_STYLES: dict[str, type[nodes.TextElement]] = {
    **dict.fromkeys(("b", "strong", "**"), nodes.strong),
    **dict.fromkeys(("a", "e", "em", "i", "*"), nodes.emphasis),
    **dict.fromkeys(("c", "p", "tt", "code"), nodes.literal),
    "sub": nodes.subscript,
    "sup": nodes.superscript,
}


def inline(text: str, known: Container[str]) -> list[nodes.Node]:
    text = " ".join(text.split())
    made: list[nodes.Node] = []
    start = 0
    for found in _MARKUP.finditer(text):
        marked, end = _marked(found, known)
        made += [*prose(text[start : found.start()], known), *marked]
        start = end
    return made + prose(text[start:], known)


def _marked(found: re.Match[str], known: Container[str]) -> tuple[list[nodes.Node], int]:
    """The nodes, and where the text goes on."""
    if word := found["word"]:
        kept = word if "(" in word else word.rstrip(")") or word  # as in "(see \p x)"
        return [_styled(found["style"], kept, known)], found.end() - len(word) + len(kept)
    return _span(found, known), found.end()


def _span(found: re.Match[str], known: Container[str]) -> list[nodes.Node]:
    if found["formula"]:
        return [formula_node(found["formula"].strip())]
    if found["code"]:
        return [code(found["code"].strip().removeprefix("::"), known)]
    if style := found["tag"] or found["stars"]:
        return [_styled(style, (found["tagged"] or found["starred"] or "").strip(), known)]
    if target := found["target"] or found["linked"]:
        title, name = found["title"] or found["link_text"], target.removesuffix("()")
        if title:
            return [link("symbol", name, nodes.Text(title)) if name in known else nodes.Text(title)]
        return [code(target, known)]
    if name := found["name"]:
        is_link = found["mark"] == "::" or name.removesuffix("()") in known  # `#include` is not
        return [code(name, known) if is_link else nodes.Text(found[0])]
    if address := found["address"] or found["url"]:
        return web_link(address, nodes.Text(found["text"] or address))
    return [nodes.Text(found["escaped"] or " ")]


def _styled(style: str, text: str, known: Container[str]) -> nodes.Node:
    if _STYLES[style] is nodes.literal:
        return code(text, known)
    return _STYLES[style]("", "", *inline(text, known))
