"""The settings, results and templates that users of release 0.1.0 have in their repositories."""

import pytest

NOTES_VARIABLES = """
{% set entry = notes.breaking | selectattr("change.name", "eq", "k_scale") | first %}
{% set change, operator, commit = entry.change, notes.added[0], notes.fixes[0] %}
{% set results, view = notes.results, notes.results.operators.values() | first %}
{% for value, fields in [
    (notes, "title summary added removed breaking changed renumbered deprecated support results"),
    (notes, "measured fixes other_commits"),
    (notes.renumbered[0], "enum changes"),
    (operator, "name entries along results"),
    (entry, "change along alike"),
    (change, "name kind change breaking replacement old new symbol affects"),
    (change.symbol, "name kind declaration file line group brief deprecated value"),
    (commit, "is_fix scope text reference url"),
    (results, "operators others summary method is_excerpt command links"),
    (results.links, "table chart"),
    (view, "summary table"),
    (view.table, "old new rows has_details"),
    (view.table.rows[0], "name old new change interval verdict details"),
] %}
{% for field in fields.split() if value[field] is undefined %}
lacks {{ field }}
{% endfor %}
{% endfor %}
{{ title }} {{ language }} {{ written }} {{ heading(1, "a*" | text) }} {{ "a|b" | code(true) }}
{{ label("Sum") }} {{ describe(entry, along=false) }} {{ signatures(change) }} {{ describe_commit(commit) }}
"""

COMMENT_VARIABLES = """
{% for field in "severity place headline names findings first".split() if groups[0][field] is undefined %}
lacks {{ field }}
{% endfor %}
{{ tally }} {{ is_audit }} {{ counts }} {{ total_changes }} {{ changes }} {{ to_paste }} {{ most }}
"""


def test_settings_with_every_key_open_and_their_waiver_holds(library):
    findings = library.json("check", "v2.0.0", exit=1)["findings"]
    unmentioned = {finding["symbol"] for finding in findings if finding["rule"] == "missing-from-notes"}
    assert "k_scale" in unmentioned
    assert "k_stop" not in unmentioned


def test_the_settings_that_init_wrote_open(library):
    shown = library.json("--config", library.path / "from-init.toml", "show", "v2.0.0")
    assert "k_sum" in [symbol["name"] for symbol in shown["symbols"]]


def test_the_result_folder_opens_whole(library):
    comparison = library.json("bench", "compare", "v1.0.0", "v2.0.0")
    assert (comparison["rounds"], comparison["compiler"]) == (2, "Test compiler")
    assert comparison["new_hardware"] == "Test machine"
    cases = {case["name"]: case for case in comparison["cases"]}
    assert (cases["k_run"]["verdict"], cases["k_run"]["new_samples"]) == ("faster", 10)
    assert cases["k_sum"]["verdict"] == "only-new"


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("markup", ["markdown", "rst"])
def test_copied_templates_render_every_part_of_the_notes(library, markup, language):
    notes = library.run("notes", "v2.0.0", "--format", markup, "--language", language).stdout
    for expected in ("k_stop", "k_wait", "k_sum", "K_EXACT", "int factor", "float16", "10.3", "sign of zero"):
        assert expected in notes


def test_the_copied_template_renders_the_comment(library):
    comment = library.run("check", "v2.0.0", "--format", "markdown", exit=1).stdout
    assert "`missing-from-notes`" in comment
    assert "### Lines for `CHANGELOG.md`" in comment


def test_templates_keep_their_variables(copy):
    copy.write({"templates/notes.md.j2": NOTES_VARIABLES, "templates/comment.md.j2": COMMENT_VARIABLES})
    notes = copy.run("notes", "v2.0.0").stdout
    comment = copy.run("check", "v2.0.0", "--format", "markdown", exit=1).stdout
    assert "k_scale" in notes and "k_scale" in comment
    assert "lacks" not in notes + comment
