"""This module shows an edit to a notes file, as a unified diff and in words."""

import difflib
import re
from collections import Counter

from apidoc.model.findings import Edit
from apidoc.notes.layout import split_lines
from apidoc.render.phrases import counted

_LINKED_TITLE = re.compile(r"^#+ *\[([^\]\n]+)\](?![(\[])", re.MULTILINE)
_LINK_DEFINITION = re.compile(r"^\[([^\]\n]+)\]: ", re.MULTILINE)


def edit_diff(edit: Edit) -> str:
    lines = difflib.unified_diff(
        split_lines(edit.before), split_lines(edit.after), f"a/{edit.path}", f"b/{edit.path}"
    )
    return "".join(line.rstrip("\r\n") + "\n" for line in lines)


def edit_summary(edit: Edit, dry_run: bool) -> str:
    before, after = (Counter(map(str.strip, split_lines(text))) for text in (edit.before, edit.after))
    added = after.total() - before.total()
    start, rename, add = ("Would edit", "rename", "add") if dry_run else ("Edited", "renamed", "added")
    done = [f"{rename} its heading"] if before - after else []  # no other line is ever altered
    done += [f"{add} {counted(added, 'line')}"] if added else []
    return f"{start} {edit.path}: {' and '.join(done)}."


def link_hints(edit: Edit) -> list[str]:
    """For a file whose titles are links, defined at its foot as in Keep a Changelog."""
    defined = {label.lower() for label in _LINK_DEFINITION.findall(edit.after)}
    earlier = {label.lower() for label in _LINKED_TITLE.findall(edit.before)}
    return [
        f"{edit.path} defines no link for [{label}]. Add it, and bring any for [Unreleased] up to date."
        for label in _LINKED_TITLE.findall(edit.after)
        if earlier & defined and label.lower() not in earlier | defined
    ]
