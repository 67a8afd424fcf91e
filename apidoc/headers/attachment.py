"""This module finds the comment that documents a declaration, and the group that it stands in.

Clang's own answer misses macros and plain comments, and is lost across `#ifdef`.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from apidoc.headers.comments import LITERAL_BLOCK, comment_text
from apidoc.headers.source import Source

_GROUP_LINE = re.compile(r"/[/*]+[ \t]*Group[ \t]*:[ \t]*([^\n*]*[^\s*])")
_GROUPING = re.compile(
    rf"[@\\](?:{LITERAL_BLOCK}|(defgroup|addtogroup|weakgroup)[ \t]+(\w+)([^\n@\\*]*)|([{{}}]))", re.DOTALL
)
_IN_GROUP = re.compile(r"[@\\]ingroup[ \t]+(\w+)")
_FILE_COMMAND = re.compile(r"[@\\](?:file|defgroup|addtogroup|weakgroup|name|mainpage|page)\b")
_FOR_DEVELOPERS = re.compile(r"/[/*]\s*(?:clang-format|NOLINT|IWYU|TODO|FIXME|XXX|HACK)")
_BANNER = re.compile(r"\A/[*/\s=-]{8,}[^\n.@\\]*[*/\s=-]{6,}\Z")


class SourceComment(NamedTuple):
    """A comment as it stands in a header, with its markers."""

    start: int
    end: int
    raw: str
    trails: bool
    """It documents what stands before it."""

    @property
    def is_doc_style(self) -> bool:
        return self.raw.startswith(("/**", "/*!", "///", "//!")) and not self.raw.startswith(
            ("/****", "////")
        )


class Attached(NamedTuple):
    """This is what the comments around a declaration say of it."""

    doc: str
    group: str | None
    family: int | None = None
    """Shared by the declarations that one comment documents through `@{ ... @}`."""


class _GroupScope(NamedTuple):
    """The declarations between `@{` and `@}` have this group, and may share this comment."""

    group: str | None = None
    shared: SourceComment | None = None


class Comments:
    """The comments of one header, which can be looked up by the place of a declaration."""

    def __init__(self, source: Source, group_titles: dict[str, str]) -> None:
        self._source = source
        self._comments = list(_merged(source))
        self._starts = [comment.start for comment in self._comments]
        self._scopes = list(self._scope_after_each(group_titles))

    def attached(self, floor: int, start: int, end: int, ceiling: int) -> Attached:
        """Find the comment of the declaration from `start` to `end`.

        Its neighbours end at `floor` and start at `ceiling`.
        """
        before = [
            comment for comment in self._between(self._barrier(floor, start), start) if not comment.trails
        ]
        own = self._leading(before, start) or self._trailing(start, end, ceiling)
        index = bisect_left(self._starts, start)
        scope = self._scopes[index - 1] if index else _GroupScope()
        comment = own or scope.shared
        in_group = _IN_GROUP.search(comment.raw) if comment else None
        named = [found[1] for c in before if (found := _GROUP_LINE.match(c.raw))]
        return Attached(
            doc=comment_text(comment.raw) if comment else "",
            group=named[-1] if named else in_group[1] if in_group else scope.group,
            family=comment.start if comment and comment is scope.shared else None,
        )

    def member_doc(self, floor: int, start: int, ceiling: int) -> str:
        """Find the comment of the field or enumerator whose name is at `start`."""
        trailing = next((comment for comment in self._between(start, ceiling) if comment.trails), None)
        comment = trailing or self._leading([c for c in self._between(floor, start) if not c.trails], start)
        return comment_text(comment.raw) if comment else ""

    def _between(self, start: int, end: int) -> list[SourceComment]:
        return self._comments[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def _barrier(self, floor: int, start: int) -> int:
        """A comment reaches across conditionals, but not across another directive."""
        directives = self._source.directives
        for index in range(bisect_left(directives, start, key=lambda directive: directive.start) - 1, -1, -1):
            directive = directives[index]
            if directive.start < floor:
                break
            opens = directive.name.startswith(("if", "el")) and directive.rest not in self._source.guards
            if not opens and not self._source.is_skipped(directive.start):
                return directive.end
        return floor

    def _leading(self, comments: list[SourceComment], start: int) -> SourceComment | None:
        candidates = [comment for comment in comments if _documents(comment.raw)]
        if doc_style := [comment for comment in candidates if comment.is_doc_style]:
            return doc_style[-1]
        if candidates and not re.search(r"\n[ \t]*\n", self._source.text[candidates[-1].end : start]):
            return candidates[-1]
        return None

    def _trailing(self, start: int, end: int, ceiling: int) -> SourceComment | None:
        following = [c for c in self._between(start, ceiling) if c.end >= end][:1]
        if following and following[0].trails and _documents(following[0].raw):
            same_line = "\n" not in self._source.text[end : following[0].start]
            return following[0] if same_line or following[0].raw[3:4] == "<" else None
        return None

    def _scope_after_each(self, titles: dict[str, str]) -> Iterator[_GroupScope]:
        scopes = [_GroupScope()]
        opener = _GroupScope()
        for comment in self._comments:
            commands = (
                _GROUPING.findall(comment.raw)
                if "{" in comment.raw or "}" in comment.raw or "group" in comment.raw
                else []
            )
            if _documents(comment.raw):
                opener = _GroupScope(scopes[-1].group, comment)
            elif _is_about_more(comment.raw):
                opener = _GroupScope(scopes[-1].group)
            for _, _, group, title, brace in commands:
                if group:
                    opener = _GroupScope(group)
                    if title.strip(" /"):
                        titles.setdefault(group, title.strip(" /"))
                elif brace == "{":
                    scopes.append(
                        opener if self._is_next_to(opener.shared, comment) else _GroupScope(opener.group)
                    )
                elif brace and len(scopes) > 1:
                    scopes.pop()
                    opener = _GroupScope(scopes[-1].group)
            yield scopes[-1]

    def _is_next_to(self, shared: SourceComment | None, brace: SourceComment) -> bool:
        return shared is not None and not self._source.active[shared.end : brace.start].strip()


@lru_cache(maxsize=4096)
def _documents(raw: str) -> bool:
    if len(raw) < 400 and (
        _BANNER.match(raw) or _GROUP_LINE.match(raw) or not re.search(r"\w", comment_text(raw))
    ):
        return False
    return not _is_about_more(raw[:400])


def _is_about_more(raw: str) -> bool:
    """Tell whether a comment is about a file, a group or a tool, and so about no one declaration."""
    return (
        "Copyright" in raw
        or "SPDX-License" in raw
        or bool(_FOR_DEVELOPERS.match(raw) or _FILE_COMMAND.search(raw))
    )


def _merged(source: Source) -> Iterator[SourceComment]:
    """Yield the comments that were not skipped. Consecutive `//` lines are one."""
    text, run = source.text, None
    for start, end in source.comments:
        if source.is_skipped(start):
            continue
        raw = text[start:end]
        follows_code = bool(
            source.code[
                text.rfind("\n", max(0, start - 400), start) + 1 or max(0, start - 400) : start
            ].strip()
        )
        continues = (
            run is not None
            and raw.startswith("//")
            and run.raw[:3].rstrip() == raw[:3].rstrip()
            and not follows_code
            and (not run.trails or raw[3:4] == "<")
            and not (_GROUP_LINE.match(run.raw) or _GROUP_LINE.match(raw))
            and re.fullmatch(r"\n[ \t]*", text[run.end : start])
        )
        if run is not None and continues:
            run = run._replace(end=end, raw=text[run.start : end])
            continue
        if run is not None:
            yield run
        run = SourceComment(
            start, end, raw, raw[3:4] == "<" or (follows_code and not _precedes_code(source, end))
        )
    if run is not None:
        yield run


def _precedes_code(source: Source, offset: int) -> bool:
    return bool(re.compile(r"[ \t]*\w").match(source.code, offset))
