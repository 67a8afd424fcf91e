"""Finds the comment that documents a declaration, and the group that the declaration is in.

A comment before the declaration is preferred, then one that trails it, then the one that an enclosing `@{ ...
@}` shares. Clang is not asked, since its answer misses macros and plain comments, and is lost across
`#ifdef`.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from apidoc.comments.banners import is_banner
from apidoc.comments.structure import SYMBOL_COMMANDS, groups_named, symbol_named
from apidoc.headers.comment_outline import GROUP_LINE, CommentOutline, GroupScope, SourceComment
from apidoc.headers.comment_parameters import parameter_commands
from apidoc.headers.source import Directive
from apidoc.model.symbols import unqualified

_START = attrgetter("start")
_TRAILING_COMMENT_REACH = 200
_MEMBER_END = re.compile(r";[\s;]*")
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_UNCOMMENTED_LINE = re.compile(r"[ \t]*\n[ \t]*((?:\w|#[ \t]*define)[^\n/]*)(?:\n|\Z)")


class Attached(NamedTuple):
    """The documentation and the group that the comments around a declaration give it."""

    doc: str
    group: str | None
    shared: int | None = None
    """The offset of its comment, where `@{ ... @}` gives that to several declarations."""


_NOTHING = Attached("", None)


class Comments(CommentOutline):
    """The comments of one header, looked up by the position of a declaration."""

    def attached(self, floor: int, start: int, end: int, ceiling: int) -> Attached:
        """Find the comment of the declaration from `start` to `end`.

        Its neighbours end at `floor` and start at `ceiling`.
        """
        before = self.between(self._barrier(floor, start), start)
        trailing = self._trailing(end, ceiling)
        parameters, trailing = self._parameters(start, end, trailing)
        own = self._leading(before, start, end) or trailing
        return _attached(self.scope_at(start), own, before, parameters)

    def if_uncommented(self, floor: int, end: int) -> Attached | None:
        """Return what `attached` would for a statement with no comment of its own, or None if it has one."""
        index = bisect_left(self._starts, floor)
        if index < len(self.comments) and (self._starts[index] < end or self.comments[index].trails):
            return None
        scope = self._scopes[index]
        return _attached(scope, None, (), ()) if scope.group or scope.shared else _NOTHING

    def attached_to_macro(self, directive: Directive) -> Attached:
        source = self.source
        statement = source.statement_at(directive.start)
        floor = statement.start if statement else source.statements[-1].end if source.statements else 0
        end = directive.start + len(source.code[directive.start : directive.end].rstrip())
        return self.attached(floor, directive.start, end, directive.end + _TRAILING_COMMENT_REACH)

    def member_doc(self, floor: int, start: int, ceiling: int) -> str:
        """Find the comment of the field or enumerator whose name is at `start`."""
        trailing = (comment for comment in self.between(start, ceiling) if comment.trails)
        comment = next(trailing, None) or self._leading(self.between(floor, start), start, start)
        return comment.text if comment and comment.may_document else ""

    def field_doc(self, name: int, record: int, ceiling: int) -> str:
        """Find the comment of the field whose name is at `name`, in a record that starts at `record`.

        The comments inside a type that is defined in place, or inside a later one, are not the field's.
        """
        active = self.source.active
        floor, head_end = self._member_start(name, record)
        if end := _MEMBER_END.search(active, name, ceiling):
            ceiling = end.end()
        trailing = (comment for comment in self.between(name, ceiling) if comment.trails)
        comment = next(trailing, None) or self._leading(self.between(floor, head_end), head_end, head_end)
        return comment.text if comment and comment.may_document else ""

    def _member_start(self, offset: int, record: int) -> tuple[int, int]:
        """Return the end of the member before, and the `{` of a type defined in place or else `offset`."""
        active, depth, head_end, at = self.source.active, 0, offset, offset
        while (at := _last_mark(active, record, at)) >= 0:
            if active[at] == "}":
                depth += 1
            elif depth == 0:
                return at, head_end
            elif active[at] == "{":
                depth, head_end = depth - 1, at
        return record, head_end

    def _barrier(self, floor: int, start: int) -> int:
        """Return where the search for a leading comment stops.

        It crosses conditionals, but no other directive.
        """
        directives = self.source.directives
        for index in range(bisect_left(directives, start, key=_START) - 1, -1, -1):
            directive = directives[index]
            if directive.start < floor:
                break
            opens = directive.name.startswith(("if", "el")) and directive.rest not in self.source.guards
            if not opens and not self.source.is_skipped(directive.start):
                return directive.end
        return floor

    def _leading(self, comments: list[SourceComment], start: int, end: int) -> SourceComment | None:
        """Return the last doc comment that describes the declaration, or else a plain one right above it."""
        candidates = [c for c in comments if not c.trails and self._describes(c, start, end)]
        if doc_style := [comment for comment in candidates if comment.is_doc_style]:
            return doc_style[-1]
        if candidates and not _BLANK_LINE.search(self.source.text, candidates[-1].end, start):
            return candidates[-1]
        return None

    def _describes(self, comment: SourceComment, start: int, end: int) -> bool:
        if not comment.may_document:
            return False
        declared = self.source.code[start:end]
        for command in comment.commands:
            if command.name in SYMBOL_COMMANDS and end > start:
                name = unqualified(symbol_named(command))
                is_adjacent = not _BLANK_LINE.search(self.source.text, comment.end, start)
                # A name that is nowhere in the file is taken for a typing error.
                return name in re.findall(r"~?\w+", declared) or (
                    is_adjacent and name not in self.source.code
                )
        following = _UNCOMMENTED_LINE.match(self.source.text, end) if end > start else None
        return not is_banner(
            comment.raw, comment.text, comment.is_doc_style, declared, following[1] if following else ""
        )

    def _trailing(self, end: int, ceiling: int) -> SourceComment | None:
        comment = self.first_from(end)
        if comment and comment.start < ceiling and comment.trails and comment.may_document:
            gap = self.source.code[end : comment.start]
            return comment if "\n" not in gap or (comment.raw[3:4] == "<" and not gap.strip()) else None
        return None

    def _parameters(
        self, start: int, end: int, trailing: SourceComment | None
    ) -> tuple[list[str], SourceComment | None]:
        """Return the parameters' comments as `@param` lines, and `trailing` unless it is the last one's."""
        if not (beside := [comment for comment in self.between(start, end) if comment.is_doc_style]):
            return [], trailing
        commands = list(parameter_commands(self.source.code, start, end, beside))
        last_has_none = commands and re.match(r"[\s,]*\w", self.source.code[beside[-1].end : end])
        if trailing and last_has_none and beside[-1].trails:
            return list(parameter_commands(self.source.code, start, end, [*beside, trailing])), None
        return commands, trailing


def _attached(
    scope: GroupScope, own: SourceComment | None, before: Sequence[SourceComment], parameters: Sequence[str]
) -> Attached:
    comment = own or scope.shared
    doc = comment.text if comment else ""
    named = [found[1] for c in before if (found := GROUP_LINE.match(c.raw))][-1:] or groups_named(doc)
    shared = comment.start if comment and comment is scope.shared else None
    return Attached("\n".join([doc, *parameters]).strip(), named[0] if named else scope.group, shared)


def _last_mark(code: str, start: int, end: int) -> int:
    """Return where the last semicolon or brace stands, or -1."""
    semicolon = code.rfind(";", start, end)
    start = max(start, semicolon)
    return max(semicolon, code.rfind("{", start, end), code.rfind("}", start, end))
