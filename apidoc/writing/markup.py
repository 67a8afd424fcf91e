"""Renders release notes, and pieces of them, as Markdown or reST."""

import re
import textwrap
from collections.abc import Container, Sequence
from functools import partial

from apidoc import limits
from apidoc.bench.report.notes import OperatorResults
from apidoc.changes.wording import Words, both_declarations
from apidoc.errors import ApidocError
from apidoc.model.changes import Change
from apidoc.notes.layout import Heading
from apidoc.render.escaping import one_line
from apidoc.render.templating import Markup, TemplateSource, render
from apidoc.sources import globs
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace
from apidoc.writing.edits.headings import heading_lines, styles_below
from apidoc.writing.entries import Entry
from apidoc.writing.view import NotesView
from apidoc.writing.wording import NotesWords, group_title, names_of

_WIDTH = 88
_TITLES: dict[Markup, Heading] = {
    "markdown": Heading(0, "", "hashes", "##", 2),
    "rst": Heading(0, "", "underlined", "=", 1),
}


def render_notes(
    view: NotesView,
    markup: Markup,
    language: str,
    own_templates: TemplateSource | None = None,
    *,
    title: bool = True,
    styles: Sequence[Heading] = (),
    translated: bool = False,
) -> str:
    """Render a view with the notes template.

    `styles` are those of the title and the levels below it. `translated` is as for NotesWords.
    """
    styles = styles or default_styles(markup)
    functions = _functions(NotesWords(markup, language, translated), view.ungrouped)
    heading = partial(_heading, tuple(styles))
    variables = {"notes": view, "title": title, "written": view.written, "heading": heading, **functions}
    return render("notes", markup, language, own_templates, **variables).strip("\n") + "\n"


def default_styles(markup: Markup) -> list[Heading]:
    return [_TITLES[markup], *styles_below(None, _TITLES[markup])]


def render_pieces(
    pieces: Sequence[Entry | OperatorResults], words: NotesWords, own_templates: TemplateSource | None
) -> list[list[str]]:
    """Return the lines of each entry or table, to be set into hand-written text. Entries have no bullet."""
    if not pieces:
        return []
    if words.markup == "text":
        return [_in_plain_text(piece, words) for piece in pieces if isinstance(piece, Entry)]
    text = render(
        "notes_pieces", words.markup, words.language, own_templates, pieces=pieces, **_functions(words)
    )
    rendered = []
    for piece, lines in zip(pieces, text.split("\f"), strict=False):
        lines = lines.strip("\n")
        if isinstance(piece, Entry) and (bullet := re.match(r"[-*+] +", lines)):
            lines = re.sub(rf"\n {{1,{bullet.end()}}}", "\n", lines[bullet.end() :])
        rendered.append(lines.split("\n"))
    return rendered


def _in_plain_text(entry: Entry, words: NotesWords) -> list[str]:
    code = signatures(words, entry.change) if entry.is_uniform else []
    return [words.describe(entry), *(["", "```c", *code, "```"] if code else [])]


def own_templates(workspace: Workspace, at: Revision | None = None) -> TemplateSource | None:
    """Return the project's templates: those of the work tree, or of a revision, which may lack the folder."""
    folder, tree = workspace.settings.templates, (at or workspace.current).tree
    if folder is None:
        return None
    paths = [path for path in tree.glob([folder]) if path.endswith(".j2")]
    if not paths and at is None:
        raise ApidocError(
            f"`templates`: {folder} is not a folder of the repository that holds *.j2 files. Correct it."
        )
    texts, size = {}, 0
    for path in paths:
        content = tree.read(path, limits.SETTINGS_BYTES)
        limits.require_size(folder, size := size + len(content), limits.NOTES_BYTES)
        try:
            texts[path.removeprefix(f"{globs.normalise(folder)}/")] = content.decode("utf-8-sig")
        except UnicodeError as error:
            raise ApidocError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    return texts


def _functions(words: NotesWords, functions: Container[str] = ()) -> dict[str, object]:
    """Return the functions for templates. A project's own run in another process, so these must pickle."""
    return {
        "label": partial(_label, words, functions),
        "describe": words.describe,
        "mention": words.mention,
        "all_names": partial(_all_names, words),
        "signatures": partial(signatures, words),
        "describe_commit": words.commit,
    }


def _heading(styles: Sequence[Heading], level: int, text: str) -> str:
    return "\n".join(heading_lines(styles[level], text))


def _label(words: NotesWords, functions: Container[str], name: str) -> str:
    return words.label(name if name in functions else group_title(name))


def _all_names(words: NotesWords, entry: Entry) -> str:
    return words.listed(map(words.code, names_of(entry.families)))


def signatures(words: Words, change: Change) -> list[str]:
    """Return the lines of a code block with a function before and after; none for other changes."""
    lines = []
    for key, declaration in zip(("before", "after"), both_declarations(change) or (), strict=False):
        # Break only between parameters.
        pieces = re.sub(r"(?<!,) ", "\0", one_line(declaration).replace("`", "'"))
        wrapped = textwrap.wrap(
            pieces, _WIDTH, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
        )
        lines += [f"/* {words.say(key)} */", *(line.replace("\0", " ") for line in wrapped)]
        lines[-1] += ";"
    return lines
