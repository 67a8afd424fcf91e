"""Holds notes that apidoc reads and never edits, such as a tag's message."""

from packaging.version import Version

from apidoc.config import NotesSettings
from apidoc.notes.document import NotesFile
from apidoc.notes.layout import Heading, untitled
from apidoc.notes.outline import Section
from apidoc.notes.tags import Tags
from apidoc.render.escaping import FileMarkup


class ReadOnlyNotes(NotesFile):
    """Stands for a notes file. A path in angle brackets, such as `<tag v1.2.0>`, names no file."""

    is_read_only = True

    def with_lines(self, lines: list[str]) -> NotesFile:
        return ReadOnlyNotes(self.settings, "".join(lines), self.tags, markup=self.markup)


class ReleaseText(ReadOnlyNotes):
    """Holds the notes of one release, whatever its headings say. An empty text has no section."""

    def __init__(
        self, settings: NotesSettings, text: str, tags: Tags, markup: FileMarkup, version: Version | None
    ) -> None:
        super().__init__(settings, text, tags, markup=markup)
        self.version = version
        lines = self.outline.lines
        self.outline.sections = [Section(self._title(), version, len(lines))] if any(lines) else []

    def _title(self) -> Heading:
        """Return the first line, if it only names the release."""
        outline = self.outline
        index = next((i for i, line in enumerate(outline.lines) if any(map(str.isalnum, line))), 0)
        first = outline.headings.get(index) or Heading(index, outline.lines[index].strip(), "plain", "")
        named = outline.titles.version(first.title)
        is_own = named and self.version and named.base_version == self.version.base_version
        is_title = is_own and outline.titles.is_bare(first.title, may_have_name=True)
        return first if is_title else untitled()

    def with_lines(self, lines: list[str]) -> NotesFile:
        edited = ReleaseText(self.settings, "".join(lines), self.tags, self.markup, self.version)
        return edited.among(self.siblings or None, ())


class LooseText(ReleaseText):
    """Holds a text that nothing ties to a release, and that serves whichever one is asked for."""
