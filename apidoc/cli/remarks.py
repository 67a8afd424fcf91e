"""Says on standard error what a run read and guessed: in one line, or with `-v` in full."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

import click
from msgspec import Struct
from msgspec.structs import replace

from apidoc.cli import console
from apidoc.model.notices import Detected
from apidoc.model.symbols import Diagnostic
from apidoc.render.phrases import counted
from apidoc.render.terminal import file_and_line

Result = TypeVar("Result", bound=Struct)
_MOST_OF_A_LEVEL = 6


class Remarks:
    """Holds back what was detected, until the run's diagnostics are known."""

    def __init__(self, verbose: bool) -> None:
        self._verbose = verbose
        self._detected: list[Detected] = []

    @staticmethod
    def of_run() -> "Remarks":
        remarks: Remarks = click.get_current_context().obj
        return remarks

    def notify(self, message: str) -> None:
        if isinstance(message, Detected):
            self._detected.append(message)
        if self._verbose or not isinstance(message, Detected):
            console.notify(message)

    def in_json(self, result: Result) -> Result:
        """Return the result with a diagnostic added for each thing that was detected."""
        notes = (Diagnostic("note", str(text)) for text in self._detected)
        return replace(result, diagnostics=(*notes, *getattr(result, "diagnostics", ())))

    def report(self, diagnostics: Sequence[Diagnostic] = ()) -> None:
        """Print the line on what was read, and then each diagnostic that may bear on the answer."""
        detected, self._detected = self._detected, []
        if self._verbose:
            console.notify_all(map(_worded, diagnostics))
            return
        if line := _summary(detected, Counter(each.level for each in diagnostics if _is_for_verbose(each))):
            console.notify(line)
        for level in ("guess", "note", "unreadable"):
            alike = [each for each in diagnostics if each.level == level and not _is_for_verbose(each)]
            shown = alike if level == "unreadable" else alike[:_MOST_OF_A_LEVEL]
            console.notify_all(map(_worded, shown))
            if len(alike) > len(shown):
                console.notify(f"{level}: and {len(alike) - len(shown)} more, which -v lists.")


def _is_for_verbose(diagnostic: Diagnostic) -> bool:
    """Return whether a diagnostic only tells how a header was read.

    Such a one can be left to `-v`: where the reading hid a difference, the answer says so itself.
    """
    return diagnostic.level != "unreadable" and bool(diagnostic.file and diagnostic.revision)


def _summary(detected: Sequence[Detected], held_back: Counter[str]) -> str:
    briefs = {each.topic or each.brief: each.brief for each in reversed(detected) if each.brief}
    finds = "; ".join(sorted(briefs.values()))
    amounts = [counted(held_back["guess"], "guess", "guesses"), counted(held_back["note"], "note")]
    told = " and ".join(amount for amount in amounts if not amount.startswith("0 "))
    if not told:
        return finds and f"Found {finds}. -v says how."
    start = f"Found {finds}. Read" if finds else "Read the headers"
    return f"{start} with {told}, which -v lists."


def _worded(diagnostic: Diagnostic) -> str:
    place = file_and_line(diagnostic.file, diagnostic.line)
    return f"{place}: " * bool(place) + f"{diagnostic.level}: {diagnostic.message}"
