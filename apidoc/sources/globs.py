"""Globs over repository paths: `*` stays within a folder, `**` crosses folders."""

import posixpath
import re
from collections.abc import Callable, Iterable
from fnmatch import translate
from functools import cache

WILDCARD = re.compile(r"[*?\[]")


def normalise(path: str) -> str:
    """The spelling that trees use, also for a path typed on Windows or with a leading `./`."""
    return posixpath.normpath(path.replace("\\", "/"))


def is_outside(path: str) -> bool:
    return bool(re.match(r"/|\.\.(/|$)|[A-Za-z]:", normalise(path)))


def has_wildcard(pattern: str) -> bool:
    return bool(WILDCARD.search(pattern))


def literal_start(pattern: str) -> str:
    """The longest folder or file that everything the pattern matches lies in."""
    pattern = normalise(pattern)
    wildcard = WILDCARD.search(pattern)
    start = pattern[: wildcard.start()].rpartition("/")[0] if wildcard else pattern
    return "" if start == "." else start


def matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    """A test of whether a path, or a folder above it, matches any of the patterns."""
    globs = [(literal_start(pattern), _segments(pattern)) for pattern in patterns]
    return lambda path: any(
        path.startswith(start) and _matches(segments, path.split("/")) for start, segments in globs
    )


def reaches_into(pattern: str, folder: str) -> bool:
    """Whether the pattern could match a file below the folder."""
    for segment, part in zip(_segments(pattern), folder.split("/"), strict=False):
        if segment is None or not segment.match(part):
            return segment is None
    return len(_segments(pattern)) > folder.count("/") + 1 or not WILDCARD.search(pattern)


@cache
def _segments(pattern: str) -> list[re.Pattern[str] | None]:
    """One expression per folder level; None for `**`."""
    parts = [part for part in normalise(pattern).split("/") if part != "."]
    return [None if part == "**" else re.compile(translate(part)) for part in parts]


def _matches(segments: list[re.Pattern[str] | None], parts: list[str]) -> bool:
    # Level by level, because one expression with many `**` backtracks without bound.
    reached = [0]
    for segment in segments:
        if segment is None:
            reached = list(range(reached[0], len(parts) + 1))
        else:
            reached = [level + 1 for level in reached if level < len(parts) and segment.match(parts[level])]
        if not reached:
            return False
    return True
