"""C, C++ and CUDA text as tokens, without comments. Any text gives tokens; none is an error."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from apidoc.coverage.conditions import Condition

# A string or comment that is never closed ends with its line or the file, so no text is searched twice.
_TOKEN = re.compile(
    r"""
    [^\S\n]*+
    (   (?:u8|[uUL])?R"([^\s()\\"]{0,16})\(.*?(?:\)\2"|\Z)
      | [^\W\d]\w*+
      | [(),;{}\n]
      | \.?\d(?:[eEpP][+-]|'?\w|\.)*+
      | \\\n
      | //(?:\\\n|[^\n])*+
      | /\*.*?(?:\*/|\Z)
      | "(?:\\.|[^"\\\n])*+"?
      | '(?:\\.|[^'\\\n])*+'?
      | \#\# | :: | -> | \.\.\.
      | \S
    )""",
    re.VERBOSE | re.DOTALL,
)


class Token(Struct, frozen=True, gc=False):
    text: str
    line: int
    condition: Condition = ()
    final: bool = False
    """A macro's name met in its own expansion, which is never expanded again."""


class Directive(Struct, frozen=True):
    name: str
    line: int
    words: list[str]
    takes_arguments: bool
    """A bracket touches the first word, as in `#define F(x)` but not `#define F (x)`."""


def scan(text: str) -> Iterator[Directive | tuple[int, list[str]]]:
    """Each directive, and the number and tokens of each other line. Lines end in `\\n`."""
    line = first_line = 1
    words: list[str] = []
    in_directive = takes_arguments = False
    for match in _TOKEN.finditer(text + "\n"):
        word = match[1]
        if word == "\n" or (word == "\\\n" and not in_directive):
            if in_directive and len(words) > 1:
                yield Directive(words[1], first_line, words[2:], takes_arguments)
            elif words and not in_directive:
                yield first_line, words
            words, in_directive, takes_arguments = [], False, False
        elif not word.startswith(("//", "/*", "\\\n")):
            if not words:
                first_line, in_directive = line, word == "#"
            elif in_directive and len(words) == 2:
                takes_arguments = text.startswith(("(", "\\\n("), match.end())
            words.append(word)
        if "\n" in word:
            line += word.count("\n")
    if words and not in_directive:
        yield first_line, words


def join(words: Iterable[str]) -> str:
    """Tokens as text, with a space only between two words."""
    parts = []
    after_word = False
    for word in words:
        if after_word and (word[0].isalnum() or word[0] == "_"):
            parts.append(" ")
        parts.append(word)
        after_word = word[-1].isalnum() or word[-1] == "_"
    return "".join(parts)
