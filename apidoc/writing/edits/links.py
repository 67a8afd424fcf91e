"""This module keeps the links of a file's headings up to date, which Keep a Changelog defines at its foot."""

import re

from packaging.version import Version

from apidoc.notes.document import NotesFile
from apidoc.notes.outline import Section
from apidoc.writing.edits.headings import COMPARISON, advanced_url, newest_first, samples_for, successors
from apidoc.writing.edits.splices import Splice, spliced

_LABEL = re.compile(r"\[([^\]]+)\](?![(\[])")
_DEFINITION = re.compile(r"\[(?P<label>[^\]]+)\]: +(?P<url>\S+)")


def defines_link(file: NotesFile, title: str) -> bool:
    return _label_in(title).lower() in _definitions(file)


def undefined_links(file: NotesFile) -> list[str]:
    """Give the labels of the newest headings that lack a definition, in a file that defines others."""
    titles = [section.heading.title for section in newest_first(file)[:3]]
    if not any(defines_link(file, title) for title in titles):
        return []
    return [_label_in(title) for title in titles[:2] if _label_in(title) and not defines_link(file, title)]


def with_links(file: NotesFile, version: Version | None) -> NotesFile:
    """Define the link of a new heading like that of the release before, and move "Unreleased" on."""
    definitions, samples = _definitions(file), samples_for(file, version)
    section = next((s for s in file.outline.sections if s.version == version), None)
    label = _label_in(section.heading.title) if section else ""
    model = _definition_of(samples[0], definitions) if samples else None
    pending = _definition_of(file.unreleased[0], definitions) if file.unreleased else None
    if not label or label.lower() in definitions or not (model or pending):
        return file
    new_versions, splices = successors(samples, version), []
    compared = COMPARISON.fullmatch((pending or model or (0, ""))[1])
    if version is None:
        url = f"{compared['start']}{compared['new']}...HEAD" if compared else None
    elif compared and pending:
        tag = advanced_url(compared["old"], new_versions)
        url = f"{compared['start']}{compared['old']}...{tag}" if tag != compared["old"] else None
        line = file.raw_lines[pending[0]].rstrip().replace(f"{compared['old']}...", f"{tag}...")
        splices.append(Splice(pending[0], pending[0] + 1, [line]))
    else:
        url = advanced_url(model[1], new_versions) if model else None
    if url is None or (model and url == model[1]):
        return file
    index = model[0] if model else (pending or (0,))[0] + 1
    return spliced(file, [*splices, Splice(index, index, [f"[{label}]: {url}"])])


def _label_in(title: str) -> str:
    found = _LABEL.search(title)
    return found[1] if found else ""


def _definitions(file: NotesFile) -> dict[str, tuple[int, str]]:
    """Give each label the index of its line, and its address."""
    found = ((index, _DEFINITION.match(line)) for index, line in enumerate(file.raw_lines))
    return {link["label"].lower(): (index, link["url"]) for index, link in found if link}


def _definition_of(section: Section, definitions: dict[str, tuple[int, str]]) -> tuple[int, str] | None:
    return definitions.get(_label_in(section.heading.title).lower())
