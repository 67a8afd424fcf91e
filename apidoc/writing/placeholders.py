"""Takes a "None." out of a published section, where the document lists a change that it denies."""

from collections.abc import Sequence

from apidoc.notes.items import Item
from apidoc.writing.edits.editor import SectionEditor
from apidoc.writing.entries import Entry
from apidoc.writing.words import SPECIFIC_TOPICS, placeholder_subject, topics_of


def without_placeholders(editor: SectionEditor, entries: Sequence[Entry]) -> SectionEditor:
    """Remove the placeholders that the entries contradict, and each title that had nothing else."""
    changes = [change for entry in entries for change in entry.changes]
    happened = {*(change.change for change in changes), *("breaking" for c in changes if c.breaking)}
    parts, gone = editor.routes.parts, list[Item]()
    for item in reversed(parts.own if changes else []):
        is_emptied = item.children and all(child in gone for child in item.children)
        if (is_emptied and parts.is_standard(item)) or (not item.children and _denies(item, happened)):
            gone.append(item)
    return editor.spliced(map(parts.removal, gone)) if gone else editor


def _denies(item: Item, happened: set[str]) -> bool:
    subject = placeholder_subject(item.text)
    if subject is None:
        return False
    above = [topics_of(outer.text) for outer in item.ancestors]
    topics = topics_of(item.text) if subject else above[0] if above else {"general"}
    if any(each & {"known_issues", "elsewhere"} for each in above):
        return False
    if specific := topics.intersection(SPECIFIC_TOPICS):
        return bool(specific & happened) or ("general" in topics and specific == {"changed"})
    return subject.strip().lower() == "api" if subject else bool(topics & {"general", "api"})
