"""This module makes the nodes of the API reference."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import groupby

from docutils import nodes
from sphinx import addnodes

from apidoc.sphinx.c_objects import OBJECT_TYPES, register, signature
from apidoc.sphinx.links import code, link
from apidoc.sphinx.markup.comment_blocks import blocks
from apidoc.sphinx.markup.comment_sections import DocParam, DocSection, comment_text, parse_doc
from apidoc.sphinx.tables import table_node
from apidoc.sphinx.views.labels import Label
from apidoc.sphinx.views.reference import Chapter, Declared, ReferenceEntry
from apidoc.sphinx.writer import Writer

_ADMONITIONS: dict[str, type[nodes.Element]] = {
    "Note": nodes.note,
    "Warning": nodes.warning,
    "Attention": nodes.attention,
}
_SPELT_OUT = {"See": "see_also", "Sa": "see_also", "Pre": "precondition", "Post": "postcondition"}
_SAYS_NOTHING = re.compile(r"[\s*-]*(?:none|n/a|无)[.。]?", re.IGNORECASE)


def reference_nodes(writer: Writer, chapters: Iterable[Chapter], indexed: bool) -> list[nodes.Node]:
    made: list[nodes.Node] = []
    for chapter in chapters:
        index = addnodes.index(entries=[])
        described = [
            _description(writer, entry, chapter.known, index if indexed else None)
            for entry in chapter.entries
        ]
        holder = (
            writer.section(chapter.name, [index, *described]) if chapter.is_titled and chapter.name else None
        )
        made += [holder] if holder else [index, *described]
        if (
            indexed
            and chapter.name
            and (anchors := (holder or next(described[0].findall(addnodes.desc_signature)))["ids"])
        ):
            writer.page.anchors.setdefault(("group", chapter.name), anchors[0])
    return made


def _description(
    writer: Writer, entry: ReferenceEntry, known: frozenset[str], index: addnodes.index | None
) -> addnodes.desc:
    kind = OBJECT_TYPES.get(entry.declared[0].kind, entry.declared[0].kind)
    node = addnodes.desc(domain="c", objtype=kind, desctype=kind, classes=["c", kind, "apidoc"])
    node["no-index"] = index is None
    for declared in entry.declared:
        node += (line := signature(declared, known))
        if index is not None:
            register(writer, declared, line, index)
    content = addnodes.desc_content("", *_label_lines(entry.declared))
    content += _comment(writer, entry, known)
    if entry.results:
        content += nodes.field_list("", _field(entry.results_title or "", [table_node(table=entry.results)]))
    content += [_description(writer, member, known, index) for member in entry.members]
    node += content
    return node


def _label_lines(family: Sequence[Declared]) -> Iterator[nodes.paragraph]:
    """One line if the whole family has the same labels, else one for each part of it."""
    names_by_labels: dict[tuple[Label, ...], list[str]] = {}
    for declared in family:
        names_by_labels.setdefault(declared.labels, []).append(declared.name)
    for labels, names in names_by_labels.items():
        line = nodes.paragraph(classes=["apidoc-labels"])
        for label in labels:
            line += [_label(label), nodes.Text(" ")]
        if len(names_by_labels) > 1:
            line += nodes.inline("", f"({', '.join(names)})")
        if labels:
            yield line


def _label(label: Label) -> nodes.inline:
    node = nodes.inline(classes=["apidoc-label", f"apidoc-{label.style}"])
    before, _, after = label.text.partition("{}") if label.releases else (label.text, "", "")
    node += nodes.Text(before)
    for number, release in enumerate(label.releases):
        node += [nodes.Text(", ")] if number else []
        node += link("release", release, nodes.Text(release))
    # The full stop keeps labels apart where there is no style sheet.
    node += [nodes.Text(after), nodes.inline("", ".", classes=["apidoc-stop"])]
    return node


def _comment(writer: Writer, entry: ReferenceEntry, known: Container[str]) -> list[nodes.Node]:
    if not (entry.doc or entry.replacement):
        return []
    doc, say = parse_doc(comment_text(f"/* {entry.doc}*/")), writer.say
    made: list[nodes.Node] = []
    if doc.deprecated or entry.replacement:
        advice = blocks(doc.deprecated or "", known)
        if entry.replacement and entry.replacement not in (doc.deprecated or ""):
            advice.append(nodes.paragraph("", say("replaced_by"), code(entry.replacement, known)))
        title = nodes.title("", say("deprecated"))
        made.append(nodes.admonition("", title, *advice, classes=["caution"]))
    made += blocks(doc.description, known)
    parts = [_field(say("parameters"), [_parameters(doc.params, known)])] if doc.params else []
    sections = [DocSection(say("returns"), doc.returns or ""), *doc.sections]
    sections.append(DocSection(say("since"), doc.since or ""))
    telling = (section for section in sections if section.text and not _SAYS_NOTHING.fullmatch(section.text))
    for heading, run in groupby(telling, lambda section: section.title):
        parts.append(_section(writer, heading, [node for part in run for node in blocks(part.text, known)]))
    if empty := [section.title for section in sections if _SAYS_NOTHING.fullmatch(section.text)]:
        parts.append(_field(" · ".join(empty), [nodes.paragraph("", say("none"))]))
    for is_field, run_of_parts in groupby(parts, lambda part: isinstance(part, nodes.field)):
        content = list(run_of_parts)
        made += [nodes.field_list("", *content)] if is_field else content
    return made


def _section(writer: Writer, title: str, content: Sequence[nodes.Node]) -> nodes.Element:
    match content:
        case [nodes.bullet_list(children=[nodes.list_item(children=[only_paragraph])])]:
            content = [only_paragraph]
    if title in _ADMONITIONS:
        return _ADMONITIONS[title]("", *content)
    if title in _SPELT_OUT:
        return _field(writer.say(_SPELT_OUT[title]), content)
    return _field(title, content) if title else nodes.container("", *content)


def _parameters(parameters: Iterable[DocParam], known: Container[str]) -> nodes.bullet_list:
    items = nodes.bullet_list(classes=["apidoc-parameters"])
    for parameter in parameters:
        content = blocks(parameter.text, known)
        if not (content and isinstance(content[0], nodes.paragraph)):
            content.insert(0, nodes.paragraph())
        lead: list[nodes.Node] = [addnodes.literal_strong("", parameter.name)]
        if parameter.direction:
            lead.append(nodes.inline("", f" [{parameter.direction}]", classes=["apidoc-direction"]))
        content[0][:0] = [*lead, nodes.Text(" – ")] if parameter.text else lead
        items += nodes.list_item("", *content)
    return items


def _field(title: str, content: Iterable[nodes.Node]) -> nodes.Element:
    return nodes.field("", nodes.field_name("", title), nodes.field_body("", *content))
