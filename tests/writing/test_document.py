"""Rendered notes, and a project's own templates."""

import re
from pathlib import Path

import pytest
from docutils import nodes
from docutils.core import publish_doctree
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from msgspec.structs import replace

from apidoc import limits
from apidoc.errors import ApidocError
from apidoc.model.changes import Change
from apidoc.notes.commits import CommitNote
from apidoc.render.phrases import TEMPLATES
from apidoc.render.templating import render_file
from apidoc.writing.entries import Entry
from apidoc.writing.markup import render_notes
from apidoc.writing.view import Highlight, NotesView, Operator, Renumbered, with_entries
from tests.notes.samples import function, rst_warnings

OLD = """
enum k_mode { K_FAST, K_SLOW };
/** @defgroup Scale Scale
 * @{ */
int k_sscale(float *x);
int k_dscale(double *x);
/** @} */
int k_gone(void);
int k_going(void);
"""
NEW = """
enum k_mode { K_SLOW, K_FAST };
/** @defgroup Scale Scale
 * @{ */
int k_sscale(float *x, int n);
int k_dscale(double *x, int n);
/** @} */
/** @deprecated Use k_smul. */
int k_going(void);
typedef struct k_plan_s { int n; } k_plan_t;
/** @defgroup Mul Mul
 * @{ */
/** multiplies two tensors by the plan @p plan */
int k_smul(k_plan_t *plan);
/** multiplies two tensors by the plan @p plan */
int k_dmul(k_plan_t *plan);
/** @} */
"""
EXPECTED = """\
## K v2.0.0 (2026-01-03)

Since v1.0.0: 2 functions added, 1 function removed, 2 functions changed, 1 function deprecated, \
2 other symbols changed. 5 changes break callers.

### Breaking changes

#### Changed

- `k_sscale`, `k_dscale`: It takes the new parameter `int n`. Breaks source and binary compatibility.

  ```c
  /* before */
  int k_sscale(float *x);
  /* after */
  int k_sscale(float *x, int n);
  ```

- `k_mode`: Its values were renumbered:
  - `K_FAST`: from `0` to `1`
  - `K_SLOW`: from `1` to `0`

#### Removed

- `k_gone`

### New API

#### Mul

- `k_smul`, `k_dmul`: Multiplies two tensors by the plan `plan`. Comes with `k_plan_t`.

### Deprecated API

- `k_going`: Use `k_smul` instead.
"""


@pytest.fixture(scope="module")
def library(make_repo, tmp_path_factory):
    repo = make_repo(tmp_path_factory.mktemp("notes") / "K")
    repo.commit({"include/k.h": OLD}, tag="v1.0.0")
    repo.commit({"include/k.h": NEW, "CHANGELOG.md": "## 2.0.0\n\nBy hand.  \nKept.\n"}, tag="v2.0.0")
    return repo


def test_notes(library):
    assert library.run("notes", "--generated").stdout == EXPECTED


def test_the_hand_written_section_leads_in_any_markup(library):
    result = library.run("notes", "--strict", exit=1)
    assert "callers.\n\nBy hand.  \nKept.\n\n### Breaking" in result.stdout
    assert "missing-from-notes" in result.stderr
    assert "By hand" in library.run("notes", "--format", "rst").stdout


@pytest.mark.parametrize("release", ["v1.0.0", "v2.0.0"])
@pytest.mark.parametrize("language", ["en", "zh"])
def test_rst_parses_with_no_warning(library, release, language):
    text = library.run("notes", release, "--format", "rst", "--language", language).stdout
    assert not rst_warnings(text)
    assert "``" not in publish_doctree(text).astext()
    assert ("新增接口\n--------" in text) == (language == "zh")


PIECES = [
    *"`*_[]<>|\\#:!-+=~&@{}.1 \n\x1b",
    "<script>",
    "javascript:x",
    "](x)",
    ".. raw::",
    "a_",
    "k_a",
    "```",
]
MARKDOWN_TOKENS = {"text", "code_inline"}
RST_NODES = (
    nodes.Structural,
    nodes.Root,
    nodes.title,
    nodes.subtitle,
    nodes.paragraph,
    nodes.Text,
    nodes.literal,
)


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join), st.sampled_from(["en", "zh"]))
def test_text_from_comments_commits_and_tags_stays_text(hostile, language):
    hostile += "x"
    change = Change("k_a", "function", "added", False, None, function("k_a", hostile, hostile))
    commit = CommitNote(True, None, hostile, None, None)
    view = NotesView(title=f"{hostile} 2", summary=f"Since {hostile}.", fixes=(commit,))
    view = replace(view, digest=with_entries(view, [Entry(change)], {}, fold=True))
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(render_notes(view, "markdown", language))
    blocks = [token.type for token in tokens if token.nesting >= 0 and token.type != "inline"]
    assert [block for block in blocks if block != "paragraph_open"] == [
        *["heading_open"] * 3,
        *["bullet_list_open", "list_item_open", "heading_open", "bullet_list_open", "list_item_open"],
    ]
    assert {child.type for token in tokens for child in token.children or ()} <= MARKDOWN_TOKENS
    rst = render_notes(view, "rst", language)
    assert not rst_warnings(rst) and "\x1b" not in rst
    found = publish_doctree(rst).findall()
    others = [node for node in found if not isinstance(node, RST_NODES)]
    assert [node.tagname for node in others if "mailto:" not in node.get("refuri", "")] == [
        "bullet_list",
        "list_item",
    ] * 2


def test_a_project_overrides_one_template(repo):
    repo.commit({"include/k.h": OLD}, tag="v1.0.0")
    own = "\ufeff{% macro item(entry) %}\r\n- OURS {{ entry.change.name | code }}\r\n{% endmacro %}"
    repo.commit({"include/k.h": NEW, "apidoc.toml": 'templates = "./t/"', "t/entries.md.j2": own})
    text = repo.run("notes").stdout
    assert "- OURS `k_sscale`\n" in text and "### New API" in text


@pytest.mark.parametrize("template", ['{% include "secret.j2" %}', '{% include "../../secret.j2" %}'])
def test_a_template_reads_nothing_outside(repo, template):
    (repo.path.parent / "secret.j2").write_text("SECRET")
    repo.commit({"include/k.h": OLD, "apidoc.toml": 'templates = "t"', "t/notes.md.j2": template}, tag="v1.0")
    (repo.path / "t/secret.j2").symlink_to("../../secret.j2")
    result = repo.run("notes", exit=2)
    assert "notes.md.j2:1: there is no template" in result.stderr and "SECRET" not in result.output


@pytest.mark.parametrize(
    ("template", "refusal"),
    [
        ("\n{% if %}", "notes.md.j2:2"),
        ("\n\n{{ nothing }}", "notes.md.j2:3: 'nothing' is undefined"),
        ("{{ say.func.__globals__.Path }}", "unsafe"),
        ("{% include 'notes.md.j2' %}", "recursion"),
        (
            "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
            "limit of 1 seconds",
        ),
        ("{{ 'a' | center(10 ** 10) }}", "limit of 1024 MB"),
        ("{{ 'a' * language | length * 10 ** 7 }}", "limit of 16 MB"),
    ],
)
def test_a_faulty_template_is_stopped_and_named(monkeypatch, template, refusal):
    if "seconds" in refusal:
        monkeypatch.setattr(limits, "TEMPLATE_SECONDS", 1)
    with pytest.raises(ApidocError, match=refusal):
        render_file("notes.md.j2", "en", {"notes.md.j2": template})


def test_the_manual_has_every_template_and_field():
    page = (Path(__file__).parents[2] / "docs/templates.md").read_text("utf-8")
    quoted = set(re.findall(r"`(?:notes\.(?=\w+`))?([\w.]+)`", page))
    fields = {
        name
        for view in (NotesView, Highlight, Operator, Entry, Renumbered, CommitNote)
        for name in view.__struct_fields__
    }
    templates = {
        path.name
        for stem in ("notes", "parts", "entries", "results", "comment")
        for path in TEMPLATES.glob(f"{stem}.*")
    }
    assert fields | templates <= quoted


def test_a_move_is_told_beside_a_signature_that_changed_in_many_ways(repo):
    core = "int k_stop(void);\nint k_old(void);\n"
    more = '#include "k.h"\nlong k_run(float *a, float *b, float *c, float *d);\n'
    repo.commit({"include/k.h": core + "int k_run(int n);\n"}, tag="v1.0.0")
    repo.commit({"include/k.h": core, "include/k_cpu.h": more}, tag="v2.0.0")
    text = repo.run("notes", "v2.0.0").stdout
    assert "`k_run`: Its signature changed. It moved from `include/k.h` to `include/k_cpu.h`" in text
