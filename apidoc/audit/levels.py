"""The table that sets the level of each finding on the notes. Of the rows that fit, the first decides."""

from typing import NamedTuple

from apidoc.model.findings import Severity


class LevelRow(NamedTuple):
    """A row of the table. docs/check.md shows them all."""

    why: str
    severity: Severity
    when: str
    needs_entry: bool = True
    """Whether `--fix` writes an entry for it."""


CONTRADICTED = LevelRow("contradicted", "error", "The headers disagree with the entry's verb")
CAME_LATER = LevelRow("came-later", "error", "The name came only after the release")
NOT_PUBLIC = LevelRow("not-public", "warning", "The name is listed, and only other code has it")
MISSPELT = LevelRow("misspelt", "error", "No code has the name, and it is close to one of the API")
NO_SUCH_NAME = LevelRow("no-such-name", "error", "No code has the name, and it is listed")
UNKNOWN_SUBJECT = LevelRow("unknown-subject", "warning", "No code has the name, and an entry is about it")

COMPATIBLE = LevelRow("compatible", "warning", "It is no new function, deprecation or certain break")
MARKED_INTERNAL = LevelRow("marked-internal", "warning", "It is marked as experimental or internal")
CONVENIENCE = LevelRow("convenience", "warning", "It is a helper macro, or inline or C++ code beside a C API")
DETAIL = LevelRow("detail", "warning", "It is C++ that breaks no source, or inline code with no comment")
FORETOLD = LevelRow("foretold", "warning", "An earlier release announced the deprecation", needs_entry=False)
OTHER_RELEASE = LevelRow("other-release", "error", "Its entry stands under another release")
BEFORE_THE_NOTES = LevelRow("before-the-notes", "warning", "The file begins with this release or a later one")
WRITTEN_AT_RELEASE = LevelRow("written-at-release", "warning", "The notes are written later, at the release")
NOTHING_WRITTEN = LevelRow("nothing-written", "error", "The pull request made it, and wrote no notes")
BREAK_NOT_NAMED = LevelRow("break-not-named", "error", "The pull request made a break, and does not name it")
BLANKET = LevelRow("blanket", "warning", "A sentence speaks of many such functions", needs_entry=False)
LEFT_OUT = LevelRow("left-out", "error", "The notes list such functions one by one")
OWN_WORDS = LevelRow("own-words", "warning", "The pull request made it, and wrote notes", needs_entry=False)
SIMILAR_WORDS = LevelRow("similar-words", "warning", "An entry has half of its words", needs_entry=False)
SAME_COMMIT = LevelRow("same-commit", "warning", "An entry came with its commit", needs_entry=False)
UNANNOUNCED = LevelRow("unannounced", "error", "None of these")

LEVELS = tuple(row for row in list(vars().values()) if isinstance(row, LevelRow))
MINOR = (COMPATIBLE, MARKED_INTERNAL, CONVENIENCE, DETAIL)
