"""Finds the groups, topics and hidden parts that a file's comments mark out.

Consecutive `//` lines are joined into one comment. The comments are then read in order, with a stack for `@{
... @}` and another for `@cond ... @endcond`. The state after each comment is kept, so that the state at any
offset can be found by bisection.
"""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from msgspec import Struct

from apidoc.comments.banners import is_aside
from apidoc.comments.dialects import named_subject
from apidoc.comments.hiding import is_enabled
from apidoc.comments.markers import comment_text
from apidoc.comments.structure import (
    GROUP_COMMANDS,
    SYMBOL_COMMANDS,
    TOPIC_COMMANDS,
    StructuralCommand,
    groups_named,
    structural_commands,
    symbol_named,
    without_structure,
)
from apidoc.headers.source import Source

GROUP_LINE = re.compile(r"/[/*]+[ \t]*Group[ \t]*:[ \t]*([^\n*]*[^\s*])")
_CODE_FOLLOWS = re.compile(r"[ \t]*\w")
_NEXT_LINE = re.compile(r"\n[ \t]*")
_WORDS = re.compile(r"[^\W_]")
_LONGEST_LINE = 400


class SourceComment(Struct, frozen=True, gc=False):
    """A comment as it is written in a header, with its markers."""

    start: int
    end: int
    raw: str
    trails: bool
    """Whether it documents the code before it."""
    is_doc_style: bool
    text: str
    commands: tuple[StructuralCommand, ...]
    may_document: bool
    """Whether it has content that is not about a file, a group or a tool."""


@lru_cache(maxsize=4096)  # most comments are the same in the next release
def _reading(raw: str) -> tuple[bool, str, tuple[StructuralCommand, ...], bool]:
    """Return the fields of a SourceComment that follow from its raw text."""
    is_doc_style = raw.startswith(("/**", "/*!", "///", "//!")) and not raw.startswith(("/****", "////"))
    text = comment_text(raw)
    commands = structural_commands(text) if "@" in raw or "\\" in raw else ()
    if any(command.name in TOPIC_COMMANDS for command in commands) or GROUP_LINE.match(raw):
        may_document = False
    elif len(raw) < _LONGEST_LINE and not _WORDS.search(without_structure(text) if commands else text):
        may_document = any(command.name in ("ingroup", "private", "overload") for command in commands)
    else:
        may_document = not is_aside(text)
    return is_doc_style, text, commands, may_document


class Topic(NamedTuple):
    """The documentation of something that a comment names: a group, a file, a page or a symbol."""

    command: str
    name: str
    title: str
    doc: str
    file: str
    groups: tuple[str, ...] = ()
    """The ids of the groups that it lies in."""


class GroupScope(NamedTuple):
    """The group of the declarations between `@{` and `@}`, and the comment that they may share."""

    group: str | None = None
    shared: SourceComment | None = None
    heading: Topic | None = None
    """The `@name` that they stand under."""


class CommentOutline:
    """The comments of one file, with the group and the `@cond` state in force after each."""

    def __init__(self, source: Source, enabled_sections: Container[str] = ()) -> None:
        self.source = source
        self.comments = [
            SourceComment(run.start, run.end, run.raw, run.trails, *_reading(run.raw))
            for run in _merged(source)
        ]
        self.topics: list[Topic] = []
        self._enabled_sections = enabled_sections
        self._starts = [comment.start for comment in self.comments]
        self._scopes = [GroupScope(), *self._scope_after_each()]

    def between(self, start: int, end: int) -> list[SourceComment]:
        return self.comments[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def first_from(self, offset: int) -> SourceComment | None:
        index = bisect_left(self._starts, offset)
        return self.comments[index] if index < len(self.comments) else None

    def scope_at(self, offset: int) -> GroupScope:
        return self._scopes[bisect_left(self._starts, offset)]

    def is_hidden(self, offset: int) -> bool:
        """Tell whether an offset lies between `@cond` and `@endcond`."""
        return self._is_hidden_after[bisect_left(self._starts, offset)]

    @cached_property
    def _is_hidden_after(self) -> list[bool]:
        after = [False]
        hiding = [False]
        for comment in self.comments:
            for command in comment.commands if comment.is_doc_style else ():
                if command.name == "cond":
                    hiding.append(hiding[-1] or not is_enabled(command.rest, self._enabled_sections))
                elif command.name == "endcond" and len(hiding) > 1:
                    hiding.pop()
            after.append(hiding[-1])
        return after

    def _scope_after_each(self) -> Iterator[GroupScope]:
        scopes = [GroupScope()]
        previous = None
        # The scope that the next `@{` would open.
        opener = GroupScope()
        for comment in self.comments:
            if previous and self.source.active[previous.end : comment.start].strip():
                previous, opener = None, GroupScope(scopes[-1].group)
            for command in comment.commands:
                if command.name in (*TOPIC_COMMANDS, *SYMBOL_COMMANDS):
                    self.topics.append(
                        topic := _topic(comment.text, command, self.source.path, scopes[-1].group)
                    )
                    opener = _opened_by(topic, scopes[-1])
                elif command.name == "{":
                    scopes.append(_opened(opener, previous, comment))
                    opener = GroupScope(scopes[-1].group)
                elif command.name == "}":
                    scopes = scopes[:-1] or [GroupScope()]
                    opener = GroupScope(scopes[-1].group)
            if comment.raw.startswith("/**") and (name := named_subject(comment.text)):
                self.topics.append(Topic("fn", name, "", comment.text, self.source.path))
            previous = comment
            yield scopes[-1]


def _opened(opener: GroupScope, previous: SourceComment | None, brace: SourceComment) -> GroupScope:
    """Return the scope that a `@{` opens.

    Its members share the comment that holds it, or the one right before.
    """
    for comment in filter(None, (brace, previous)):
        if any(command.name in TOPIC_COMMANDS for command in comment.commands):
            break
        if comment.may_document:
            return GroupScope(next(iter(groups_named(comment.text)), opener.group), comment)
    return opener


def titles_of_groups(topics: Sequence[Topic]) -> dict[str, str]:
    """Return each group's title by its id. Of several titles, the first counts."""
    return {t.name: t.title for t in reversed(topics) if t.command in GROUP_COMMANDS and t.title}


def _topic(text: str, command: StructuralCommand, file: str, group: str | None) -> Topic:
    """Return the topic that a command opens. Its text runs to the comment's next such command."""
    starts = [c.start for c in structural_commands(text) if c.name in (*TOPIC_COMMANDS, *SYMBOL_COMMANDS)]
    before = text[: command.start] if command.start == starts[0] else ""
    doc = before + text[command.end : next((start for start in starts if start > command.start), None)]
    name, _, title = command.rest.partition(" ")
    if command.name in SYMBOL_COMMANDS:
        name = symbol_named(command)
    elif command.name in ("name", "mainpage"):
        name, title = "index", command.rest
    groups = groups_named(doc) or ((group,) if group else ())
    return Topic(command.name, name, title.strip(" /*"), doc.strip(), file, groups)


def _opened_by(topic: Topic, around: GroupScope) -> GroupScope:
    if topic.command in GROUP_COMMANDS:
        return GroupScope(topic.name)
    if topic.command == "name":
        return GroupScope(next(iter(topic.groups), None), heading=topic)
    return GroupScope(around.group)


class _CommentRun(Struct, gc=False):
    """A block comment, or consecutive `//` lines."""

    start: int
    end: int
    raw: str
    trails: bool


def _merged(source: Source) -> Iterator[_CommentRun]:
    """Yield the comments that were not skipped."""
    text, run = source.text, None
    for start, end, raw in source.comments:
        if source.is_skipped(start):
            continue
        reach = max(0, start - _LONGEST_LINE)
        follows_code = bool(source.code[text.rfind("\n", reach, start) + 1 or reach : start].strip())
        if run and not follows_code and _continues(run, raw) and _NEXT_LINE.fullmatch(text, run.end, start):
            run.end, run.raw = end, text[run.start : end]
            continue
        if run:
            yield run
        trails = raw[3:4] == "<" or (follows_code and not _CODE_FOLLOWS.match(source.code, end))
        run = _CommentRun(start, end, raw, trails)
    if run:
        yield run


def _continues(run: _CommentRun, line: str) -> bool:
    return (
        line.startswith("//")
        and run.raw[:3].rstrip() == line[:3].rstrip()
        and (not run.trails or line[3:4] == "<")
        and not (GROUP_LINE.match(run.raw) or GROUP_LINE.match(line))
    )
