"""Makes nodes of the reference's entries."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from docutils import nodes
from sphinx import addnodes

from apidoc.sphinx.links import foreign_type, link
from apidoc.sphinx.reference.comment import CommentWriter
from apidoc.sphinx.reference.entries import Chapter, Declared, MemberList, ReferenceEntry
from apidoc.sphinx.reference.objects import ContentMaker, declare, object_type
from apidoc.sphinx.reference.sections import field, section_nodes
from apidoc.sphinx.reference.signatures import signature_nodes
from apidoc.sphinx.tables import table_node
from apidoc.sphinx.views.labels import Label
from apidoc.sphinx.writer import Writer

_LONGEST_LINE = 72
_NOT_OBJECTS = ("group", "file", "page")


def reference_nodes(writer: Writer, chapters: Iterable[Chapter], indexed: bool) -> list[nodes.Node]:
    made: list[nodes.Node] = []
    for chapter in chapters:
        described = Describer(writer, indexed).entries(chapter.entries)
        if chapter.is_titled and chapter.name:
            described = [writer.section(chapter.name, described)]
        holder = nodes.Element("", *described)
        anchor = next((node["ids"][0] for node in holder.findall(nodes.Element) if node["ids"]), None)
        for name in filter(None, (chapter.name, chapter.group_id)) if indexed and anchor else ():
            writer.page.anchors.setdefault(("group", name), str(anchor))
        made += described
    return made


@dataclass(frozen=True)
class Describer:
    """Writes entries to a page."""

    writer: Writer
    indexed: bool
    """Whether links and indexes lead to what it writes."""
    as_breathe: bool = False
    """Whether to declare the same objects as Breathe does, so that links to those keep working."""

    def entries(self, entries: Iterable[ReferenceEntry]) -> list[nodes.Node]:
        return [node for entry in entries for node in self._entry(entry)]

    def _entry(self, entry: ReferenceEntry) -> list[nodes.Node]:
        if not entry.declared:
            return [*self._label(entry), *self._content(entry), *self._members(entry)]
        # The last declaration gets the content, and then the signatures of the others above its own.
        *others, last = entry.declared
        described = [self._description(entry, declared, list) for declared in others]
        # In C, an enumerator's name is not inside its enum's.
        is_scope = self.as_breathe or entry.domain == "cpp" or last.kind != "enum"
        # The members of a shadowed struct would be taken for the parameters of its namesake.
        inner = replace(self, indexed=False) if last.is_shadowed and is_scope else self
        index, description = self._description(
            entry, last, lambda: self._content(entry) + (inner._members(entry) if is_scope else [])
        )
        content = description.children[-1]
        assert isinstance(content, addnodes.desc_content)
        content += [] if is_scope else self._members(entry)
        description[:0] = [other.children[0] for _, other in described]
        description["classes"].append("apidoc")
        return [*self._label(entry), *(other for other, _ in described), index, description]

    def _description(
        self, entry: ReferenceEntry, declared: Declared, make_content: ContentMaker
    ) -> tuple[addnodes.index, addnodes.desc]:
        is_object = self.indexed and declared.kind not in _NOT_OBJECTS and not declared.is_shadowed
        made = (
            declare(self.writer, declared, entry.domain, make_content, self.as_breathe) if is_object else None
        )
        index, description = made or (addnodes.index(entries=[]), self._plain(entry, declared, make_content))
        signature = description.children[0]
        assert isinstance(signature, addnodes.desc_signature)
        if self.indexed and declared.is_shadowed:
            self.writer.identify(signature, f"c.{declared.kind}-{declared.name}")
        self._draw(signature, declared, entry)
        return index, description

    def _plain(self, entry: ReferenceEntry, declared: Declared, make_content: ContentMaker) -> addnodes.desc:
        """Make a description that is no object of a domain."""
        kind = object_type(declared)
        parts = addnodes.desc_signature(declared.declaration, ""), addnodes.desc_content("", *make_content())
        return addnodes.desc(
            "", *parts, domain=entry.domain, objtype=kind, desctype=kind, classes=[entry.domain, kind]
        )

    def _draw(self, signature: addnodes.desc_signature, declared: Declared, entry: ReferenceEntry) -> None:
        links = entry.doc.links

        def linker(word: str) -> nodes.Node | None:
            if word in links:
                return link("symbol", links[word], nodes.Text(word))
            return foreign_type(self.writer.env, entry.domain, word)

        # The domain has decided by conf.py's maximum_signature_line_length, which is all that Breathe asks.
        is_long = signature.get("multi_line_parameter_list", False)
        is_long = is_long or (not self.as_breathe and len(declared.declaration) > _LONGEST_LINE)
        signature.clear()
        signature += signature_nodes(declared, linker, is_long)
        if signature["ids"] and not declared.is_shadowed:
            self.writer.page.anchors.setdefault(("symbol", declared.name), signature["ids"][0])
        if declared.source:
            text = nodes.inline("", self.writer.say("source"), classes=["viewcode-link", "apidoc-source"])
            signature += addnodes.only("", nodes.reference("", "", text, refuri=declared.source), expr="html")

    def _label(self, entry: ReferenceEntry) -> list[nodes.Node]:
        document = self.writer.document
        if not (entry.label and self.indexed) or entry.label in document.ids:
            return []
        target = nodes.target(ids=[entry.label], names=[entry.label])
        document.note_explicit_target(target)
        if entry.topic:
            self.writer.page.anchors.setdefault(("group", entry.topic), entry.label)
        return [target]

    def _content(self, entry: ReferenceEntry) -> list[nodes.Node]:
        made: list[nodes.Node] = list(_label_lines(entry.declared))
        if entry.doc.text or entry.replacement:
            members = {
                d.own_name for part in entry.members for member in part.entries for d in member.declared
            }
            made += section_nodes(CommentWriter(self.writer, entry.doc), entry.replacement, members)
        if entry.results:
            body: list[nodes.Node] = [
                table_node(table=entry.results),
                nodes.paragraph("", entry.results_machine),
            ]
            made.append(nodes.field_list("", field(entry.results_title or "", body)))
        return made

    def _members(self, entry: ReferenceEntry) -> list[nodes.Node]:
        return [node for members in entry.members for node in self._member_list(members)]

    def _member_list(self, members: MemberList) -> list[nodes.Node]:
        if not members.title:
            return self.entries(members.entries)
        title = nodes.rubric("", members.title, classes=["breathe-sectiondef-title"])
        about = section_nodes(CommentWriter(self.writer, members.doc)) if members.doc else []
        return [
            nodes.container("", title, *about, *self.entries(members.entries), classes=["breathe-sectiondef"])
        ]


def _label_lines(declarations: Sequence[Declared]) -> Iterator[nodes.paragraph]:
    """Make one line if all the declarations have the same labels, else one for each set of labels."""
    names_by_labels: dict[tuple[Label, ...], list[str]] = {}
    for declared in declarations:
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
