"""Notes files and APIs for tests that need no repository."""

from packaging.version import Version

from apidoc.config import NotesSettings
from apidoc.model.symbols import Api, Symbol
from apidoc.notes.document import NotesFile, ReleaseNotes
from apidoc.notes.tags import Tags
from apidoc.notes.vocabulary import Vocabulary


def function(name, group=None, brief=""):
    return Symbol(name, "function", f"int {name}(void)", "k.h", 1, group=group, doc=brief)


def vocabulary(*symbols):
    api = Api(tuple(function(s) if isinstance(s, str) else s for s in symbols))
    return Vocabulary(api, api)


def notes_file(text, path="CHANGELOG.md", tag_prefix="v", tagged=(), **settings):
    tags = Tags(tag_prefix, frozenset(map(Version, tagged)))
    return NotesFile(NotesSettings(path=path, **settings), text, tags)


def first_section(text, path="CHANGELOG.md", **settings):
    file = notes_file(text, path, **settings)
    section = file.outline.sections[0]
    return ReleaseNotes(file, (section,), section)


def keeps_lines(before, after):
    remaining = iter(after.splitlines())
    return all(line in remaining for line in before.splitlines())


def rst_warnings(text):
    from io import StringIO

    from docutils.core import publish_doctree

    stream = StringIO()
    publish_doctree(text, settings_overrides={"warning_stream": stream, "syntax_highlight": "none"})
    return stream.getvalue()


def mentioned(notes, known):
    by_group = notes.file.settings.lists == "groups"
    return {name for item in notes.items for name in known.mentioned(item, by_group)}


def claims_in(notes):
    return [claim for item in notes.items for claim in notes.file.reader.claims(item)]
