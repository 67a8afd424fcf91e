"""A report for a terminal is lines of styled text."""

from collections.abc import Iterator, Sequence

from apidoc.model.symbols import Diagnostic

Line = list[tuple[str, str]]
"""These are pieces of text, each with a Rich style. Users' text in them is made printable on output."""

_MOST_DIAGNOSTICS = 6


def diagnostic_texts(diagnostics: Sequence[Diagnostic]) -> Iterator[str]:
    """Word all that is unreadable, and the first few guesses and notes; JSON has each one."""
    for level in ("guess", "note", "unreadable"):
        alike = [diagnostic for diagnostic in diagnostics if diagnostic.level == level]
        shown = alike if level == "unreadable" else alike[:_MOST_DIAGNOSTICS]
        for diagnostic in shown:
            place = ":".join(str(part) for part in (diagnostic.file, diagnostic.line) if part)
            yield f"{place}: " * bool(place) + f"{level}: {diagnostic.message}"
        if len(alike) > len(shown):
            yield f"{level}: and {len(alike) - len(shown)} more, which --format json lists."
