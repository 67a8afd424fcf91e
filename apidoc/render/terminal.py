"""The pieces of a report for the terminal: a line of styled text, and a place in a file."""

Line = list[tuple[str, str]]
"""Pieces of text, each with a Rich style. Users' text in them is made printable on output."""


def file_and_line(file: str | None, line: int | None) -> str:
    """Return `k.h:12`, or as much of that as is known."""
    return ":".join(str(part) for part in (file, line) if part)
