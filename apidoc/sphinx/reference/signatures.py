"""Draws signatures.

Sphinx's own directives make a node of every token, and can show only what their parser knows. libclang has
read these declarations already, so they are shown as written.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from docutils import nodes
from sphinx import addnodes

from apidoc.model.symbols import FUNCTION_KINDS
from apidoc.sphinx.links import with_links
from apidoc.sphinx.reference.entries import Declared

_LONGEST_MACRO = 240
_BRACKET = re.compile(r"""[(\[{]|[)\]}]|(?<=[\w\s])<(?![<=])|(?<!-)>|,|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'""")
_TEMPLATE = re.compile(r"\s*template\s*(?=<)")
_OPERATOR = re.compile(r"\boperator\b\s*(?:\(\s*\)|[^(]+?)(?=\s*\()")
_OWN_NAME = re.compile(r"~?[\w$]++(?>\.\w++)*+(?!::)")
"""The member of a nested anonymous struct is named `outer.inner`."""
_WRITTEN_NAME = re.compile(r"\w+(?:::\w+)*", re.ASCII)

Linker = Callable[[str], nodes.Node | None]
"""Returns the link that a name in a signature becomes, if there is one."""


class SplitDeclaration(NamedTuple):
    """A declaration, cut into its template head, its name, and the text before and after the name."""

    template: str
    before: str
    name: str
    after: str


def split_declaration(text: str, own_name: str, kind: str) -> SplitDeclaration | None:
    """Split a declaration at its name. Return None if that is not written, as when a macro declares it."""
    end = 0
    while opening := _TEMPLATE.match(text, end):
        end = list_items(text, opening.end())[1]
    if re.match(r"operator\b", own_name):
        places = list(_OPERATOR.finditer(text, end))
    else:
        places = [name for name in _OWN_NAME.finditer(text, end) if name[0] == own_name]
    if kind in FUNCTION_KINDS:
        # The name may also stand in a `decltype(...)` before it.
        places = [
            p for p in places if text.count("(", 0, p.start()) == text.count(")", 0, p.start())
        ] or places
        places = [place for place in places if re.match(r"\s*[()<]", text[place.end() :])] or places
    elif kind in ("member", "variable") or text.startswith("typedef"):
        # In `typedef struct node node`, the first is the tag.
        places = [place for place in places if not re.match(r"\s*[\w*&<{]", text[place.end() :])] or places
    if not places:
        return None
    # A class may be defined outside its scope, as `struct outer::inner`.
    before = re.sub(r"(?:\w+::)+\Z", "", text[end : places[0].start()]).lstrip()
    return SplitDeclaration(text[:end], before, places[0][0], text[places[0].end() :])


def list_items(text: str, opening: int) -> tuple[list[str], int]:
    """Return what the bracket at `opening` holds, split at its commas, and the offset after its end."""
    items, start = [], opening + 1
    open_brackets = [text[opening]]
    for mark in _BRACKET.finditer(text, start):
        if mark[0] in "([{<":
            open_brackets.append(mark[0])
        elif mark[0] in ")]}":
            while len(open_brackets) > 1 and open_brackets[-1] == "<":  # it was a comparison
                open_brackets.pop()
            open_brackets.pop()
        elif mark[0] == ">" and open_brackets[-1] == "<":
            open_brackets.pop()
        if not open_brackets or (mark[0] == "," and len(open_brackets) == 1):
            items.append(text[start : mark.start()].strip())
            start = mark.end()
        if not open_brackets:
            return list(filter(None, items)), start
    return [text[opening + 1 :]], len(text)


def signature_nodes(declared: Declared, linker: Linker, is_long: bool) -> list[nodes.Node]:
    parts = split_declaration(declared.declaration, declared.own_name, declared.kind)
    if parts is None:
        return [addnodes.desc_name("", declared.own_name), *_linked(f" {declared.declaration}", linker)]
    made = _linked(f"{parts.template} {parts.before}".lstrip(), linker)
    made += [addnodes.desc_addname("", declared.qualifier)] if declared.qualifier else []
    made.append(addnodes.desc_name("", parts.name))
    after = parts.after
    if declared.kind == "macro" and len(after) > _LONGEST_MACRO:
        after = f"{after[:_LONGEST_MACRO]} ..."
    if declared.kind in FUNCTION_KINDS and after.startswith("(") and not parts.before.endswith("(*"):
        written, end = list_items(after, 0)
        made.append(_parameter_list(written, linker, is_long))
        after = after[end:]
    return made + _linked(after, linker)


def _parameter_list(written: list[str], linker: Linker, is_long: bool) -> nodes.Element:
    """Make a long list with a line per parameter, and a short one as one node: many nodes slow Sphinx."""
    lines = written if is_long else filter(None, [", ".join(written)])
    parameters = (addnodes.desc_parameter("", "", *_linked(text, linker), noemph=True) for text in lines)
    return addnodes.desc_parameterlist(
        "", "", *parameters, multi_line_parameter_list=is_long and bool(written)
    )


def _linked(text: str, linker: Linker) -> list[nodes.Node]:
    return with_links(text, _WRITTEN_NAME, linker)
