"""Finds the parts of a comment in which a command is only text, such as code and formulas."""

import re
import textwrap
from collections.abc import Callable, Iterator

SAMPLE_COMMANDS = ("code", "verbatim", "dot", "msc")
OTHER_FORMATS = ("htmlonly", "latexonly", "manonly", "rtfonly", "xmlonly", "docbookonly")

_CLOSED_BY_END = "|".join(
    rf"{name}\b(?![.:]\w).*?(?:[@\\]end{name}\b|\Z)" for name in (*SAMPLE_COMMANDS, *OTHER_FORMATS)
)
_AFTER_SIGN = rf"""
      {_CLOSED_BY_END}
    | (?:inline)?rst\b .*? (?:[@\\]endrst\b|\Z)     # the aliases that Breathe defines
    | startuml\b .*? (?:[@\\]enduml\b|\Z)
    | f[\[{{] .*? (?:[@\\]f[\]}}]|\Z)
    | f[$(] .{{1,2000}}? [@\\]f[$)]
    | [@\\]                                 # an escaped sign
"""
# Every branch starts with a plain character, which lets the search skip prose quickly.
LITERAL = re.compile(
    rf"""
      @(?:{_AFTER_SIGN}) | \\(?:{_AFTER_SIGN})
    | ```` .*? ````+ | ``` .*? ```+
    | ~~~++ [\w+.{{}}\ ]*+ \n .*? ~~~+
    | `` [^\n]{{1,300}}? ``
    | ` (?:[^`\n]|\n(?![\ ]*[\n@\\])){{1,300}}+ `
    | <pre> .*? (?:</pre>|\Z)
    | <code> [^\n]{{0,300}}? </code>
    | <!-- .*? (?:-->|\Z)
    | \{{@(?:code|literal)\s (?:[^{{}}]|\{{[^{{}}]{{0,300}}\}}){{0,2000}}+ \}}
    """,
    re.VERBOSE | re.DOTALL,
)
_E_MAIL = re.compile(r"(?<=[\w.+-])@[\w-]+\.\w", re.ASCII)


def outside_literals(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """Yield the matches of a pattern that start in neither a literal nor an e-mail address."""
    literals = LITERAL.finditer(text)
    start = end = 0
    for found in pattern.finditer(text):
        while end <= found.start():
            literal = next(literals, None)
            start, end = literal.span() if literal else (len(text), len(text) + 1)
        if found.start() < start and not _E_MAIL.match(text, found.start()):
            yield found


def rewritten(pattern: re.Pattern[str], rewrite: Callable[[re.Match[str]], str], text: str) -> str:
    """Replace the matches of a pattern that start outside literals."""
    parts: list[str] = []
    position = 0
    for found in outside_literals(pattern, text):
        parts += (text[position : found.start()], rewrite(found))
        position = found.end()
    return "".join(parts) + text[position:]


def dedented(text: str) -> str:
    """Remove the indentation of a text whose first line follows a command or a comment's opening."""
    first, has_more, rest = text.partition("\n")
    if not has_more:
        return text.strip()
    if re.match(r"\s*[-*+] ", first):  # a list's first item sets the indentation of the others
        return textwrap.dedent(text).strip()
    is_flush = re.search(r"\n\S", text)
    return f"{first.strip()}\n{rest if is_flush else textwrap.dedent(rest)}".strip()
