"""Reads what one commit says of itself: its subject, in any of the usual styles, and its footers.

A subject is some labels and then a text. A label is written `name:`, `name :`, `name(scope)!:` or `[name]`.
It is a type if words.toml lists it as one, and a scope if not.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from apidoc.notes.layout import BYTE_ORDER_MARK
from apidoc.notes.words import has, pattern

_LABEL = re.compile(
    r"""(?:\[(?P<tag>[^][]{1,40})\]|(?P<name>[\w./+-][\w./+{},& -]{0,40}?))
        \ ?(?:\((?P<scope>[^)]*)\))?(?P<breaks>!)?\ *+
        (?(tag)[:：]?|(?::\ |：|(?<=[a-z)!]):(?![:/])))  # only a tag may go without a colon
        \s*+(?=\S)""",
    re.VERBOSE,
)
_FOOTER = re.compile(
    r"""^[ \t]*+BREAKING[ -]CHANGES?:\s*+(?P<text>(?s:.*?))
        (?=\Z|(?<!:)\n[ \t]*+\n                         # the end of its paragraph
          |^[ \t]*+(?:BREAKING[ -]CHANGE|\(cherry\ picked
                     |(?:\*\ )?[\w-]++(?:\([^)\n]*\))?!?(?::\ |\ \#\d)))  # or the next footer or message""",
    re.MULTILINE | re.VERBOSE,
)
_BULLET = re.compile(r"^[ \t]*+[-*] ", re.MULTILINE)
SKIP_CI = re.compile(r" ?\[(?:(?:skip|no)[ -]ci|ci[ -]skip)\]", re.IGNORECASE)


class CommitSubject(NamedTuple):
    """A commit's subject, taken apart."""

    scope: str | None
    text: str
    is_typed: bool
    """Whether a label says that it is a fix, a feature or a break."""
    is_fix: bool
    breaks: bool
    is_upkeep: bool
    """Whether it is of no concern to the library's users."""


def read_subject(subject: str) -> CommitSubject:
    text = SKIP_CI.sub("", subject.removeprefix(BYTE_ORDER_MARK)).strip()
    types: list[str] = []
    scopes: list[str] = []
    breaks = False
    while label := _LABEL.match(text):
        name = label["tag"] or label["name"]
        if any(_is(kind, name) for kind in ("commit_fix", "commit_feature", "commit_break", "commit_upkeep")):
            types.append(name)
            scopes += filter(None, [label["scope"]])
        else:
            scopes.append(name if label["scope"] is None else f"{name}({label['scope']})")
        breaks |= bool(label["breaks"]) or _is("commit_break", name)
        text = text[label.end() :]
    is_fix = any(_is("commit_fix", name) for name in types)
    is_typed = breaks or not all(_is("commit_upkeep", name) for name in types)
    is_upkeep = (
        (bool(types) and not is_typed)
        or any(all(_is("beside_the_library", part) for part in scope.split(",")) for scope in scopes)
        or (not is_typed and bool(pattern("tells_of_upkeep").match(text)))
    )
    if not is_typed:
        is_fix = has("tells_of_a_fix", text) or has("tells_of_a_fix", " ".join(scopes))
    return CommitSubject(": ".join(scopes) or None, text, is_typed, is_fix, breaks, is_upkeep or not text)


def announced_breaks(body: str) -> Iterator[str]:
    """Yield the text of each BREAKING CHANGE footer, or of each item if it is a list. It may be empty."""
    for footer in _FOOTER.finditer(body.replace("\r\n", "\n")):
        items = _BULLET.split(footer["text"])[1:] if _BULLET.match(footer["text"]) else [footer["text"]]
        yield from (" ".join(item.split()) for item in items if not _is("no_break", item.strip(". \n")))


def is_beside_the_library(path: str) -> bool:
    """Return whether a file belongs to the tests, the manual, the examples or the CI."""
    *folders, name = path.split("/")
    if "include" in folders:  # what is below it is named for the library
        folders = folders[: folders.index("include")]
    return _is("file_beside_the_library", name) or any(_is("beside_the_library", each) for each in folders)


def _is(kind: str, text: str) -> bool:
    return pattern(kind).fullmatch(text.strip()) is not None
