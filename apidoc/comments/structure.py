"""Finds the commands that say what a comment is about, and where that belongs."""

import re
from functools import lru_cache
from typing import NamedTuple

from apidoc.comments.dialects import named_subject
from apidoc.comments.literals import outside_literals, rewritten

GROUP_COMMANDS = ("defgroup", "addtogroup", "weakgroup")
TOPIC_COMMANDS = (*GROUP_COMMANDS, "file", "name", "page", "mainpage", "namespace", "dir")
"""A comment with one of these is about something other than a declaration."""
SYMBOL_COMMANDS = ("fn", "def", "var", "property", "typedef", "struct", "union", "enum", "class", "concept")
"""A comment with one of these names its symbol, and may stand anywhere."""

_COMMAND = re.compile(
    rf"""[@\\](?:
      (?P<line>{"|".join((*TOPIC_COMMANDS, *SYMBOL_COMMANDS))}|ingroup|cond|headerfile|overload
        |example(?=\ +\S+\.\w+\ *$))
        (?=\s|\Z) (?P<rest>[^\n@\\]*)
    | (?P<word>relates|related|relatesalso|relatedalso|memberof|extends|implements|qualifier) \ +[\w:]+
    | (?P<bare>[{{}}]|(?:endcond|private|public|protected|static|pure|(?:hide|show)initializer|nosubgrouping
        |(?:hide)?call(?:er)?graph|tableofcontents|(?:public|private|protected)section)\b)
    )""",
    re.VERBOSE | re.MULTILINE,
)


class StructuralCommand(NamedTuple):
    """A command such as `@defgroup` or `@{`, with the rest of its line where that belongs to it."""

    name: str
    rest: str
    start: int
    end: int


@lru_cache(maxsize=4096)
def structural_commands(text: str) -> tuple[StructuralCommand, ...]:
    if not _COMMAND.search(text) or named_subject(text):  # in kernel-doc, `@file` is a parameter
        return ()
    return tuple(
        StructuralCommand(
            found["line"] or found["word"] or found["bare"], (found["rest"] or "").strip(), *found.span()
        )
        for found in outside_literals(_COMMAND, text)
    )


def without_structure(text: str) -> str:
    return rewritten(_COMMAND, lambda command: "", text)


def groups_named(text: str) -> tuple[str, ...]:
    """Return the ids of the groups that `@ingroup` names."""
    if "ingroup" not in text:
        return ()
    lines = (command.rest for command in structural_commands(text) if command.name == "ingroup")
    return tuple(name for line in lines for name in re.findall(r"[\w-]+", line))


def symbol_named(command: StructuralCommand) -> str:
    """Return the name in `@fn int k::run(int x)`, `@typedef void (*k_hook)(int)` or `@struct k_node k.h`."""
    if command.name in ("fn", "var", "property", "typedef"):
        pointer = re.match(r"[^(]*\(\s*\*\s*(\w+)", command.rest)
        names = re.findall(r"[\w:~]+", re.split(r"[(\[=]", command.rest)[0])
        return pointer[1] if pointer else "".join(names[-1:])
    return "".join(re.findall(r"[\w:]+", command.rest)[:1])
