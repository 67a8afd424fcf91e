"""The lexer for C, C++ and CUDA. It accepts any text, and raises no error."""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from apidoc.syntax.conditions import Condition

# What precedes it is tested last, so that `re` can skip to the next letter.
IDENTIFIER = re.compile(r"[A-Za-z_](?<![\w.].)\w*", re.ASCII)
_OTHERS_AS_SPACES = re.sub(rb"[^\w.]", b" ", bytes(range(256)))

# These parts are for verbose patterns in which a dot matches a line end. A string or comment that is
# never closed ends with its line or the file, so no text is searched twice.
COMMENT = r"""
    //(?>[^\\\n]++|\\.)*+
  | /\*/?+(?>[^/]++|(?<!\*)/)*+/?+
"""
LITERAL = r"""
    "(?<=R")(?P<delimiter>[^\s()\\"]{0,16})\(.*?(?:\)(?P=delimiter)"|\Z)  # R"x(raw)x"
  | "(?>[^"\\\n]++|\\.)*+"?
  | '(?<!\d')(?:[^'\\\n]|\\.){1,8}'                                       # not in 1'000'000, or don't
"""
_TOKEN = re.compile(
    rf"""
    ([^\S\n]*+)
    (   [(),;{{}}\n]
      | (?:u8|[uUL])?R?(?:{LITERAL})
      | [^\W\d]\w*+
      | \.?\d(?>[eEpP][+-]|'?\w|\.)*+
      | {COMMENT}
      | \\\n
      | \#\# | :: | -> | \.\.\. | && | \|\| | \+\+ | -- | <<=? | >>=? | [-+*/%&|^!=<>]=
      | \S
    )""",
    re.VERBOSE | re.DOTALL,
)
_NOT_CODE = ("//", "/*", "\\\n", "\n")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Token(Struct, frozen=True, gc=False):
    """One word, literal or punctuator, with its line and the `#if` condition that it stands under."""

    text: str
    line: int = 0
    condition: Condition = ()
    spaced: bool = False
    """Whether white space comes before it, which matters to `#x`."""
    final: bool = False
    """Whether it is a macro's name met in its own expansion, which is never expanded again."""


class CodeLine(Struct, frozen=True, gc=False):
    """A line that is no directive: its tokens, and whether white space comes before each."""

    line: int
    words: list[str]
    spaced: list[bool]


class DirectiveLine(Struct, frozen=True, gc=False):
    """A directive, with its continuation lines joined and its comments taken out."""

    line: int
    name: str
    rest: str


def scan(text: str) -> Iterator[CodeLine | DirectiveLine]:
    """Yield each line that holds a token. Lines must end in `\\n`."""
    line = first_line = 1
    words: list[str] = []
    spaced: list[bool] = []
    after_space = True
    for match in _TOKEN.finditer(text + "\n"):
        word = match[2]
        if not word.startswith(_NOT_CODE):
            if not words:
                first_line = line
            words.append(word)
            spaced.append(after_space or match[1] != "")
            after_space = False
        else:
            is_splice = word == "\\\n"
            after_space = after_space or not is_splice or match[1] != ""
            if words and (word == "\n" or (is_splice and words[0] != "#")):
                yield _line(first_line, words, spaced)
                words, spaced = [], []
        if "\n" in word:
            line += word.count("\n")
    if words:
        yield _line(first_line, words, spaced)


def _line(number: int, words: list[str], spaced: list[bool]) -> CodeLine | DirectiveLine:
    if words[0] != "#":
        return CodeLine(number, words, spaced)
    rest = "".join(" " + word if space else word for word, space in zip(words[2:], spaced[2:], strict=True))
    return DirectiveLine(number, "".join(words[1:2]), rest.lstrip())


def tokens_of(text: str) -> list[str]:
    """Return the tokens of a piece of code. A `#` starts no directive here, and a comment is one token."""
    return [word for _, word, _ in _TOKEN.findall(text.replace("\n", " ").strip())]


def identifiers_in(code: str) -> set[str]:
    # Most words recur, and splitting is faster than the expression.
    words = set(code.encode("ascii", "replace").translate(_OTHERS_AS_SPACES).split())
    return set(IDENTIFIER.findall(b" ".join(words).decode()))


def token_lines(text: str) -> Iterator[tuple[list[int], list[str]]]:
    """Yield the offsets and the tokens of each line that has any, in a file as it was saved."""
    offsets: list[int] = []
    words: list[str] = []
    for match in _TOKEN.finditer(with_plain_line_ends(text) + "\n"):
        if not match[2].startswith(_NOT_CODE):
            offsets.append(match.start(2))
            words.append(match[2])
        elif words and match[2] == "\n":
            yield offsets, words
            offsets, words = [], []


def with_plain_line_ends(text: str) -> str:
    # Each replacement has the length of what it replaces, so that offsets hold for the text as it is.
    return text.replace("\ufeff", " ").replace("\\\r\n", "\\\n ").replace("\r\n", " \n").replace("\r", "\n")


def spaced_tokens(code: str) -> list[Token]:
    """Return the tokens of code that holds no comment, each with its spacing."""
    found = _TOKEN.findall(code.replace("\n", " ").strip())
    return [Token(word, 0, (), space != "") for space, word, _ in found]


def closing(words: Sequence[str], opening: int) -> int | None:
    """Return the index of the bracket that closes the one at `opening`."""
    opener, closer, depth = words[opening], _CLOSERS[words[opening]], 0
    for index in range(opening, len(words)):
        depth += (words[index] == opener) - (words[index] == closer)
        if depth == 0:
            return index
    return None


def join(words: Iterable[str]) -> str:
    """Join tokens into text, with a space only between two words."""
    parts = []
    after_word = False
    for word in words:
        if after_word and (word[0].isalnum() or word[0] == "_"):
            parts.append(" ")
        parts.append(word)
        after_word = word[-1].isalnum() or word[-1] == "_"
    return "".join(parts)
