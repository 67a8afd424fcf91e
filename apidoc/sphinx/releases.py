"""Makes nodes of a release's notes."""

from itertools import pairwise

from docutils import nodes
from sphinx import addnodes

from apidoc.notes.layout import indent_of
from apidoc.sphinx.authorship import GENERATED, generated, mark_generated, text_blocks
from apidoc.sphinx.findings import distinct, finding_nodes
from apidoc.sphinx.markup.markdown import markdown_nodes
from apidoc.sphinx.markup.outline import SectionTitle, nested, prose
from apidoc.sphinx.markup.rst import rst_nodes
from apidoc.sphinx.tables import chart_node
from apidoc.sphinx.views.parts import without_advice
from apidoc.sphinx.views.releases import CHART_ADDRESS, Checked, ReleaseView, Written
from apidoc.sphinx.writer import Writer


def release_section(writer: Writer, release: ReleaseView, checked: Checked, titled: bool) -> list[nodes.Node]:
    """Make a release's notes, with the anchor that labels naming the release link to."""
    content = release_nodes(writer, release, checked, as_notes=True)
    if titled:
        return [writer.section(release.title, content, ("release", release.name))]
    anchor = nodes.target()
    writer.identify(anchor, nodes.make_id(f"release {release.name}"), ("release", release.name))
    return [anchor, *content]


def release_nodes(
    writer: Writer, release: ReleaseView, checked: Checked, as_notes: bool = False
) -> list[nodes.Node]:
    """Make the page's content. With `as_notes`, notes that are wholly generated say so."""
    charts = {CHART_ADDRESS: chart_node(release.chart)} if release.chart else {}
    by_apidoc = nested(markdown_nodes(release.generated, release.known, charts), writer.section)
    own = [each for each in (release.main, *release.written) if each]
    outlines = {(each.path, each.version): _written(each, release.known, checked) for each in own}
    for node in by_apidoc if own else ():
        assert isinstance(node, nodes.Element)
        generated(node)
    others: list[nodes.Element | SectionTitle] = []
    for each in release.written:
        title = writer.say(
            "written_as" if each.version else "written_in", path=each.path, version=each.version
        )
        others += [SectionTitle(0, title), *outlines[each.path, each.version]]
    # What has no heading of its own would read as part of the section before it.
    body = nodes.Element("", *(node for node in by_apidoc if not isinstance(node, nodes.section)))
    body += nested(outlines[release.main.path, None], writer.section) if release.main else []
    body += [node for node in by_apidoc if isinstance(node, nodes.section)]
    body += nested(others, writer.section)

    sections = {key: list(text_blocks(outline)) for key, outline in outlines.items()}
    main = release.main.path if release.main else None
    findings = list(finding_nodes(writer, checked, sections, list(text_blocks([body])), main))
    if checked.failure:
        findings.insert(0, _message(writer.say("unchecked"), without_advice(checked.failure)))
    head: list[nodes.Node] = []
    if release.date:
        head.append(nodes.paragraph("", release.date, classes=["apidoc-dateline"]))
    if as_notes and not own and release.summary:
        head.append(nodes.paragraph("", writer.say("all_generated"), classes=["apidoc-dateline"]))
    elif any(GENERATED in node["classes"] for node in body.findall(nodes.Element)):
        head.append(_legend(writer))
    if findings:
        body += (section := writer.section(writer.say("findings"), findings))
        count = len(distinct(checked))
        text = writer.say("has_findings", n=count) if count else writer.say("unchecked")
        notice = nodes.reference("", text, refid=section["ids"][0])
        head.append(nodes.paragraph("", "", notice, classes=["apidoc-notice"]))
    if release.unknown:
        head.append(_message(writer.say("changes_unknown"), release.unknown))
    return [*head, *body.children]


def _legend(writer: Writer) -> nodes.Element:
    sample = nodes.inline("", writer.say("generated_sample"), classes=["apidoc-sample"])
    text = nodes.Text(writer.say("generated_legend"))
    return addnodes.only("", nodes.paragraph("", "", sample, text, classes=["apidoc-dateline"]), expr="html")


def _written(written: Written, known: frozenset[str], checked: Checked) -> list[nodes.Element | SectionTitle]:
    read = {"markdown": markdown_nodes, "rst": rst_nodes}.get(written.markup)
    if read is None:
        return [*_plain(written, known, checked)]
    outline = read(written.text, known)
    if written.original not in (None, written.text):
        mark_generated(outline, read(written.original or "", known))
    return outline


def _plain(written: Written, known: frozenset[str], checked: Checked) -> list[nodes.Element]:
    """Show the text as it is, cut after each entry that has a finding."""
    lines = written.text.split("\n")
    cuts = {0, len(lines)}
    for section in (s for s in checked.sections if (s.path, s.version) == (written.path, written.version)):
        for line in filter(None, map(section.line_of, checked.findings)):
            at = min(line, len(lines)) - 1
            ends = (n for n in range(at + 1, len(lines)) if indent_of(lines[n]) <= indent_of(lines[at]))
            cuts.add(next(ends, len(lines)))
    blocks: list[nodes.Element] = []
    for start, end in pairwise(sorted(cuts)):
        # Sphinx keeps the links only in a block whose source differs from its text.
        content = prose("\n".join(lines[start:end]).strip("\n"), known)
        blocks.append(nodes.literal_block(written.path, "", *content, classes=["apidoc-plain"]))
        blocks[-1].line = start + 1
    return blocks


def _message(title: str, text: str) -> nodes.admonition:
    lines = (nodes.paragraph("", line.strip()) for line in text.splitlines())
    return nodes.admonition("", nodes.title("", title), *lines, classes=["warning"])
