"""An edit to a notes file, as a unified diff."""

import difflib

from apidoc.model import Edit
from apidoc.notes.layout import split_lines


def edit_diff(edit: Edit) -> str:
    lines = difflib.unified_diff(
        split_lines(edit.before), split_lines(edit.after), f"a/{edit.path}", f"b/{edit.path}"
    )
    return "".join(line.rstrip("\r\n") + "\n" for line in lines)
