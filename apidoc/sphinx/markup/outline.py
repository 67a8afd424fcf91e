"""Makes the nodes that every markup needs: sections, code blocks, formulas, and names in prose."""

import re
from collections.abc import Callable, Container, Iterable
from typing import NamedTuple

from docutils import nodes

from apidoc.sphinx.links import code, with_links

DEEPEST = 12
"""Lists and quotes nested deeper are flattened, because Sphinx walks them by recursion."""
# A word that no sentence holds by chance: `k_run`, `kRun` or `run()`.
_NAME_LIKE = re.compile(r"\b(?:(?=\w*?(?:_|[a-z][A-Z]))\w+(?:\(\))?|\w+\(\))", re.ASCII)
_LEXERS = {name: name for name in ("c", "cpp", "cmake", "diff", "fortran", "json", "python", "sh", "yaml")}
_LEXERS |= {"h": "c", "c++": "cpp", "cc": "cpp", "cu": "cpp", "py": "python", "bash": "sh", "shell": "sh"}
_DISPLAY_ENVIRONMENT = re.compile(r"\\begin\{(?:align|eqnarray|equation|gather|multline)\*?\}")
# A formula that defines a macro, makes a link or names a file is shown as code. That is no sandbox for TeX.
_BEYOND_MATHEMATICS = re.compile(
    r"\^\^|\\(?:[egx]?def|let|(?:re)?new(?:command|environment)|Declare|csname|catcode|makeatletter|directlua"
    r"|input|include|open(?:in|out)|read|write|href|url|style|class|cssId|require|begin\s*\{\s*file)"
)


class SectionTitle(NamedTuple):
    """A heading. `nested` ends its section at the next heading of the same or a higher level."""

    level: int
    title: str


def nested(
    outline: Iterable[nodes.Element | SectionTitle], section: Callable[[str], nodes.section]
) -> list[nodes.Node]:
    """Put what follows each heading into a section of that title."""
    top = nodes.Element()
    open_sections: list[tuple[int, nodes.Element]] = [(-1, top)]
    for item in outline:
        if not isinstance(item, SectionTitle):
            open_sections[-1][1].append(item)
            continue
        while open_sections[-1][0] >= item.level:
            open_sections.pop()
        open_sections[-1][1].append(opened := section(item.title))
        open_sections.append((item.level, opened))
    return top.children


def code_block(text: str, language: str = "") -> nodes.literal_block:
    """Make a code block. Highlighting is forced, since invalid code in a sample is worth no warning."""
    return nodes.literal_block(text, text, language=_LEXERS.get(language.lower(), "none"), force=True)


def formula_node(formula: str, is_block: bool = False) -> nodes.Element:
    """Make a formula's node, or code if it would define a macro, make a link, or read or write a file."""
    if _BEYOND_MATHEMATICS.search(formula):
        return code_block(formula) if is_block else nodes.literal("", formula)
    if not is_block:
        return nodes.math("", formula)
    is_whole = bool(_DISPLAY_ENVIRONMENT.match(formula))
    wrapping = dict.fromkeys(("nowrap", "no-wrap"), is_whole)  # Sphinx 8.2 renamed it
    return nodes.math_block(formula, formula, number=None, label=None, **wrapping)


def prose(text: str, known: Container[str]) -> list[nodes.Node]:
    """Make plain text, in which the library's names become links."""
    return with_links(
        text, _NAME_LIKE, lambda word: code(word, known) if word.removesuffix("()") in known else None
    )
