"""This module strips the markers from a doc comment, and splits its text into sections."""

import re
import textwrap
from functools import lru_cache

from msgspec import Struct

_BLOCK_COMMANDS = (
    "brief|short|details|param|tparam|returns?|result|retval|par|note|warning|attention|remarks?|see|sa|"
    "deprecated|since|version|pre|post|todo|bug|author|authors|date|copyright|ingroup|throws?"
)
_COMMAND = re.compile(
    rf"[@\\](?:(?P<literal>code|verbatim)\b.*?(?:[@\\]end(?P=literal)|\Z)|(?P<name>{_BLOCK_COMMANDS})\b)",
    re.DOTALL,
)
LITERAL_BLOCK = r"(?P<kept>(?:code|verbatim|f[\[$]).*?(?:[@\\](?:endcode|endverbatim|f[\]$])|\Z))"
"""A code sample or a formula, whose text is never markup, after its `@`."""
_STRUCTURE = re.compile(
    rf"[@\\](?:{LITERAL_BLOCK}|[{{}}]|ingroup[ \t]+\w+|(?:cond|endcond|internal|hideinitializer)\b"
    r"|(?:defgroup|addtogroup|weakgroup|name|file|fn|def|struct|enum|typedef|union|var)\b[^\n]*)",
    re.DOTALL,
)
_RULE = re.compile(
    rf"[@\\]{LITERAL_BLOCK}|^[ \t]*+[*=/#_+-]{{4,}}+[ \t]*+$|(?<!\*)\*{{3,}}+[ \t]*+$",
    re.MULTILINE | re.DOTALL,
)
_MARGIN = re.compile(r"\n[ \t]*+\*(?:\*(?=\s))?(?![*\w]) ?")
_PARAMETER = re.compile(
    r"\s*+(?:\[([\w, ]*)\]\s*+)?\**(\.\.\.|\w+(?:,\w+)*)?[ \t:]*(.*)",
    re.DOTALL,
)
_INLINE_MARKUP = re.compile(
    r"[@\\](?:[abcep]|em|ref|link)[ \t\n]+|[@\\](?:endlink|n)\b|[@\\]f[$\[\]]"
    r"|</?(?:b|i|em|tt|code|strong|br|p|c|summary)/?>|(?<![\w:])(?:::|#)(?=[A-Za-z_]\w{2})|`"
)
_LINK = re.compile(r"(?<![\w:])(?:::|#|[@\\](?:ref|link)[ \t]+)([A-Za-z_]\w*)(?![\w:]|\.\w)")
_NAME_AS_HEADING = re.compile(r"(?:NAME\s+)?(\w+)(?:\(\)|(?=\s*:))[ \t]*(?:[:-]|\n)\s*(?:DESCRIPTION\s+)?")
_AVAILABILITY = re.compile(r"\A(?:\w+ )?(?:since|requires|in) v?\d[\d.+]*[ \t]*\n\s*(?=\S)", re.IGNORECASE)
_PARAGRAPH_END = re.compile(r"\n[ \t]*(?:\n|[-*] |@\w+:)|</summary>")
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!approx\.)(?<!\bvs\.)(?<!\bcf\.)(?<!w\.r\.t\.) (?=[A-Z])|(?<=。)"
)
_NOT_DEPRECATED = re.compile(r"[\s*-]*(?:none|no|n/a)\b\.?\s*", re.IGNORECASE)


class DocParam(Struct, frozen=True):
    """This is what a comment says of one parameter."""

    name: str
    direction: str | None
    text: str


class DocSection(Struct, frozen=True):
    """This is a titled part of a comment."""

    title: str
    """A `@par` title as written; for other commands their name: "Note", "See", "Warning"."""
    text: str


class Doc(Struct, frozen=True):
    """Texts keep their lines and inline markup, apart from `brief`, which is one line of plain text."""

    brief: str
    description: str
    """All that stands before the first section, the brief included."""
    params: tuple[DocParam, ...]
    returns: str | None
    sections: tuple[DocSection, ...]
    since: str | None
    deprecated: str | None


@lru_cache(maxsize=4096)  # most comments are the same in the next release
def comment_text(comment: str) -> str:
    """Remove the markers, and the commands that only organise a file, such as `@defgroup` and `@{`."""
    if comment.startswith("//"):
        body = re.sub(r"(?m)^[ \t]*//[/!]?<?", "", comment)
    else:
        body = _MARGIN.sub("\n", comment[2:-2].lstrip("*!-").removeprefix("<").rstrip("*"))
    if any(mark * 3 in body for mark in "*=-/#_+"):
        body = _RULE.sub(_literal_only, body)
    return _dedented(_STRUCTURE.sub(_literal_only, body.expandtabs(4)))


def _literal_only(found: re.Match[str]) -> str:
    return found[0] if found["kept"] else ""


def plain_text(text: str) -> str:
    return " ".join(_INLINE_MARKUP.sub("", text).split())


def links(text: str) -> list[str]:
    """The names that a comment links to, outside its code samples."""
    prose = _COMMAND.sub(lambda command: "" if command["literal"] else command[0], text)
    return list(dict.fromkeys(_LINK.findall(prose)))


def parse_doc(text: str) -> Doc:
    description, sections, params, returns = [], [], [], []
    since = None
    for command, body in _blocks(text):
        body = _dedented(body)
        key = command.lower()
        if key in ("", "brief", "short", "details"):
            description.append(body)
        elif key == "param" and (parts := _PARAMETER.match(body)):
            direction = (parts[1] or "").replace(" ", "") or None
            params += [DocParam(name, direction, _dedented(parts[3])) for name in (parts[2] or "").split(",")]
        elif key in ("return", "returns", "result", "retval"):
            returns.append(f"- {body}" if key == "retval" else body.lstrip(": "))
        elif key == "since":
            since = body
        elif key not in ("ingroup", "deprecated"):
            sections.append(DocSection(command[:1].upper() + command[1:], body))
    return Doc(
        brief=brief_of(text),
        description="\n\n".join(filter(None, description)),
        params=tuple(params),
        returns="\n".join(returns) if returns else None,
        sections=tuple(sections),
        since=since,
        deprecated=deprecation_of(text),
    )


@lru_cache(maxsize=4096)
def brief_of(text: str, name: str = "") -> str:
    """The first sentence of `@brief`, or else of the comment."""
    marked = re.search(r"[@\\](?:brief|short)\b", text)
    start = marked.end() if marked else 0
    following = _COMMAND.search(text, start)
    opening = text[start : following.start() if following else len(text)].strip()
    if (
        following
        and following["name"] == "details"
        and (not opening or re.fullmatch("<b>[^<]*</b>", opening))
    ):
        return brief_of(
            re.sub(r"[@\\](?:brief|short|details)", "", text[following.end() :]), name
        )  # the brief is a mere label
    if (heading := _NAME_AS_HEADING.match(opening)) and heading[1] == name:
        opening = opening[heading.end() :]
    paragraph = _PARAGRAPH_END.split(_AVAILABILITY.sub("", opening), maxsplit=1)[0]
    return _SENTENCE_END.split(plain_text(paragraph), maxsplit=1)[0]


def deprecation_of(text: str) -> str | None:
    """What `@deprecated` or `@par Deprecated` says; None when the comment has neither."""
    if "deprecated" not in text.lower():
        return None
    for command, body in _blocks(text):
        if command.lower() == "deprecated" and not _NOT_DEPRECATED.fullmatch(body):
            return _dedented(body)
    return None


def _blocks(text: str) -> list[tuple[str, str]]:
    """Each command, or the title of a `@par`, with its text."""
    commands = [
        found for found in _COMMAND.finditer(text) if found["name"] and _starts_word(text, found.start())
    ]
    ends = [*(command.start() for command in commands), len(text)]
    blocks = [("", text[: ends[0]])]
    for command, end in zip(commands, ends[1:], strict=True):
        name, body = command["name"], text[command.end() : end]
        if name == "par":
            title, _, body = body.partition("\n")
            name = title.strip().rstrip(":")
        blocks.append((name, body))
    return blocks


def _starts_word(text: str, offset: int) -> bool:
    return offset == 0 or text[offset - 1].isspace()


def _dedented(body: str) -> str:
    first, _, rest = body.partition("\n")
    if re.match(r"\s*[-*+] ", first):  # a list's first item sets the indentation of the others
        return textwrap.dedent(body).strip()
    is_flush = re.search(r"\n\S", body)
    return f"{first.strip()}\n{rest if is_flush else textwrap.dedent(rest)}".strip()
