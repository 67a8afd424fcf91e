"""Parses a listfile into commands and blocks, by the grammar in cmake-language(7)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
      \#\[(?P<level>=*+)\[ .*? (?:\](?P=level)\]|\Z)                    # a bracket comment
    | \#[^\n]*+
    | \[(?P<equals>=*+)\[ \n? (?P<bracket>.*?) (?:\](?P=equals)\]|\Z)
    | "(?P<quoted>(?>[^"\\]++|\\.)*+)"?
    | (?P<parenthesis>[()])
    | (?P<unquoted>(?>[^\s()\#"\\]++|\\.|"[^"\n()]*+")++)               # also -DNAME="a b"
    """,
    re.VERBOSE | re.DOTALL,
)
WORD = re.compile(r"[\w.-]+")
"""Matches what may be the name of a variable."""
_BLOCKS = ("if", "foreach", "while", "function", "macro", "block")
_INERT = re.compile(
    r"""
      message | mark_as_advanced | add_test | add_dependencies | add_executable | add_definitions
    | (?:add_|target_)(?:compile|link)_\w+ | (?:target_)?include_directories | source_group | export
    | set_(?:source_files|tests)_properties | cmake_policy | cmake_minimum_required
    | enable_(?:testing|language) | include_guard | link_(?:directories|libraries) | add_feature_info
    """,
    re.VERBOSE,
)


class Argument(NamedTuple):
    """One argument as written. Its kind is bracket, quoted, unquoted or parenthesis."""

    kind: str
    text: str


@dataclass
class Command:
    """One command invocation. A block has a body, and an `if` also has its other branches."""

    name: str
    file: str
    line: int
    arguments: list[Argument] = field(default_factory=list)
    body: list["Command"] = field(default_factory=list)
    branches: list["Command"] = field(default_factory=list)

    @cached_property
    def words(self) -> frozenset[str]:
        """The words in its arguments and in those of its branches, any of which may name a variable."""
        texts = (text for command in (self, *self.branches) for _, text in command.arguments)
        return frozenset(WORD.findall(" ".join(texts)))

    @cached_property
    def indexes_arguments(self) -> bool:
        """Whether it holds a reference such as `${ARGV${i}}`."""
        return any("ARGV$" in text for command in within([self]) for _, text in command.arguments)


def within(commands: Sequence[Command]) -> Iterator[Command]:
    """Yield the commands and all that their blocks hold, in the order of the text."""
    waiting = list(reversed(commands))
    while waiting:
        yield (command := waiting.pop())
        waiting += reversed([*command.body, *command.branches])


@lru_cache(maxsize=512)  # two revisions share most of their listfiles
def parse(file: str, text: str) -> list[Command]:
    """Return a listfile's commands, without those that cannot affect a header or blocks left empty."""
    top = Command("", file, 0)
    open_blocks = [top]
    for command in _commands(file, text):
        block = open_blocks[-1]
        if command.name in ("elseif", "else") and block.name == "if":
            block.branches.append(command)
        elif command.name == f"end{block.name}" and block is not top:
            open_blocks.pop()
            if _is_idle(block):
                _open_body(open_blocks[-1]).pop()
        elif not _INERT.fullmatch(command.name):
            _open_body(block).append(command)
            if command.name in _BLOCKS:
                open_blocks.append(command)
    return top.body


def _open_body(block: Command) -> list[Command]:
    return (block.branches[-1] if block.branches else block).body


def _is_idle(block: Command) -> bool:
    is_empty = not block.body and not any(branch.body for branch in block.branches)
    return is_empty and block.name in ("if", "foreach") and ("unquoted", "MATCHES") not in block.arguments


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
