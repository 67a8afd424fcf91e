"""This module parses a listfile into commands and blocks, by the grammar in cmake-language(7)."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
      \#\[(?P<level>=*+)\[ .*? (?:\](?P=level)\]|\Z)                    # a bracket comment
    | \#[^\n]*+
    | \[(?P<equals>=*+)\[ \n? (?P<bracket>.*?) (?:\](?P=equals)\]|\Z)
    | "(?P<quoted>(?:[^"\\]++|\\.)*+)"?
    | (?P<parenthesis>[()])
    | (?P<unquoted>(?:[^\s()\#"\\]++|\\.|"[^"\n()]*+")++)               # also -DNAME="a b"
    """,
    re.VERBOSE | re.DOTALL,
)
_BLOCKS = ("if", "foreach", "while", "function", "macro", "block")


class Argument(NamedTuple):
    """An Argument is one argument as it is written. Its kind is bracket, quoted, unquoted or parenthesis."""

    kind: str
    text: str


@dataclass(slots=True)
class Command:
    """A Command is one invocation. One that opens a block has a body, and an `if` has its other branches."""

    name: str
    file: str
    line: int
    arguments: list[Argument] = field(default_factory=list)
    body: list["Command"] = field(default_factory=list)
    branches: list["Command"] = field(default_factory=list)


@lru_cache(maxsize=512)  # two revisions share most of their listfiles
def parse(file: str, text: str) -> list[Command]:
    top = Command("", file, 0)
    open_blocks = [top]
    for command in _commands(file, text):
        block = open_blocks[-1]
        if command.name in ("elseif", "else") and block.name == "if":
            block.branches.append(command)
        elif command.name == f"end{block.name}" and block is not top:
            open_blocks.pop()
        else:
            (block.branches[-1] if block.branches else block).body.append(command)
            if command.name in _BLOCKS:
                open_blocks.append(command)
    return top.body


def _commands(file: str, text: str) -> list[Command]:
    commands: list[Command] = []
    name, depth, line, counted = "", 0, 1, 0
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup
        if kind is None or kind == "level":
            continue
        word = token[kind]
        if kind == "parenthesis":
            depth = depth + 1 if word == "(" else max(depth - 1, 0)
            if word == "(" and depth == 1:
                line += text.count("\n", counted, token.start())
                counted = token.start()
                commands.append(Command(name.lower(), file, line))
                continue
        if depth:
            commands[-1].arguments.append(Argument(kind, word))
        else:
            name = word
    return commands


def keyword_groups(arguments: list[str], keywords: str) -> dict[str, list[str]]:
    """Group arguments under the keyword before them. Those before any keyword are under ""."""
    known = keywords.split()
    groups: dict[str, list[str]] = {"": []}
    current = groups[""]
    for argument in arguments:
        if argument in known:
            current = groups.setdefault(argument, [])
        else:
            current.append(argument)
    return groups
