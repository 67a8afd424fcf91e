"""Escapes and measures users' text, so that a terminal, Markdown and reST show it as plain text."""

import re
from typing import Literal
from unicodedata import combining, east_asian_width

FileMarkup = Literal["markdown", "rst", "text"]

# Control characters, and the marks that reorder text on screen.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]<>|~$&{}]|(?<![^\W_])_|_(?![^\W_])|^[#+=:%-]|#$")
_RST_SPECIAL = re.compile(r"[\\`*|]|_(?![^\W_])|^[^\w\s(]|(?<=:):$|(?<=\w)(?<!http)(?<!https):(?=[^\s:])")
_LIST_NUMBER = re.compile(r"^(\(?(?:\d+|[A-Za-z]|[ivxIVX]+))([.)])(?=\s|$)")


def printable(text: str) -> str:
    """Return text that cannot steer a terminal, nor a CI runner that reads commands from its log."""
    return re.sub(r"(?m)^([^\S\n]*):(?=:)", r"\1: ", _without_controls(text))


def _without_controls(text: str) -> str:
    return _CONTROL.sub("\ufffd", text).replace("##[", "## [")


def mid_line(text: object) -> str:
    """Return text for a place that never opens a line, where `::k::f` is no command to a CI runner."""
    return _without_controls(" ".join(str(text).split()))


def one_line(text: object) -> str:
    return printable(" ".join(str(text).split()))


def markdown(text: object) -> str:
    escaped = _LIST_NUMBER.sub(r"\1\\\2", _MARKDOWN_SPECIAL.sub(r"\\\g<0>", one_line(text)))
    # GitHub notifies whoever is named after an @, escaped or not.
    return re.sub(r"(?<![\w\\])@[\w-]+", r"`\g<0>`", escaped)


def markdown_code(text: object, in_table: bool = False) -> str:
    content = mid_line(text).replace("|", "\\|") if in_table else mid_line(text)
    fence = "`" * (max(map(len, re.findall("`+", content)), default=0) + 1)
    padding = " " if "`" in content else ""
    return f"{fence}{padding}{content}{padding}{fence}" if content else ""


def rst(text: object) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _RST_SPECIAL.sub(r"\\\g<0>", one_line(text)))


def rst_code(text: object, in_table: bool = False) -> str:
    content = mid_line(text)
    if "`" in content or content.endswith("\\"):
        return ":literal:`" + re.sub(r"[\\`]", r"\\\g<0>", content) + "`"
    return f"``{content}``" if content else ""


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"


def title_width(title: str) -> int:
    """Count the columns that a title takes, as docutils does for the underline of reST."""
    return sum((2 if east_asian_width(each) in "WF" else 1) - bool(combining(each)) for each in title)
