"""The public Python names and the stored settings. These tests only ever grow: both are promised."""

import subprocess
import sys
from pathlib import Path

import pytest

import apidoc
from apidoc import ApidocError, Project
from apidoc.release import release

SETTINGS_OF_SCHEMA_1 = """
schema = 1
name = "K"
templates = "notes-templates"
libraries = []

[headers]
paths = ["include/*.h"]
exclude = ["include/private.h"]
include_dirs = ["include"]
defines = ["K_API="]
profiles = { beta = ["K_BETA"] }
template_values = { MAJOR = "1" }
prefixes = ["k_"]
timeout = 30

[releases]
tags = "v*"
baseline = "v1.0.0"
version_macros = []
commits = false

[[notes]]
path = "NEWS.md"
language = "en"
encoding = "utf-8"
lists = "functions"
lead_ins = { added = ["Fresh"], removed = ["Gone"], deprecated = ["Fading"], changed = ["Other"] }

[docs]
required_sections = ["Data Type"]

[bench]
results = "results"
threshold = 0.05
names = { "speed*" = "k_a" }
build = "make"
run = "./bench"
rounds = 5
timeout = 60
hardware = "Board"
compiler = "cc"
properties = { time = "t", time_unit = "ms", cv = "cv", repeats = "n", operator = "op", case = "case" }
table = { time_column = "time_us", key_columns = ["name"], decimal_mark = "." }

[coverage]
tests = ["tests/*.c"]
benchmarks = ["bench/*.c"]
exclude = ["tests/old.c"]
macros = []
rows = "functions"
ignore = ["internal*"]
operators = { a = ["a_raw"] }
backends = { GPU = ["CUDA"] }
dtypes = { float8 = ["e4m3"] }
facts = [{ role = "implemented", paths = ["src"], calls = "K", op = "$1", backend = "$2", dtype = "$3+" }]
targets = [{ when = { backend = "GPU" }, require = { dtype = "float32" } }]

[rules]
undocumented = "off"

[[waivers]]
rule = "missing-from-notes"
symbols = ["k_c"]
releases = ["v1.1.0"]
reason = "For internal use."
"""


@pytest.fixture
def project(repo):
    times = "name,time_us\n" + "".join(f"speed,{{0}}.{n}\n" for n in range(10))
    repo.commit({"include/k.h": "K_API int k_a(void);\n", "NEWS.md": "## 1.0.0\n"}, tag="v1.0.0")
    repo.commit(
        {
            "apidoc.toml": SETTINGS_OF_SCHEMA_1,
            "notes-templates/comment.md.j2": "Checked.",
            "include/k.h": "K_API int k_a(void);\n/** Adds. */\nint k_b(size_t n);\nint k_c(void);\n",
            "NEWS.md": "## 1.1.0\n\nFresh:\n\n- k_a\n\n## 1.0.0\n",
            "src/a.c": "K(a_raw, CUDA, float);\n",
            "tests/a.c": "int main(void) { return k_a(); }\n",
            "results/v1.0.0/run.csv": times.format(20),
            "results/v1.1.0/run.csv": times.format(10),
        },
        tag="v1.1.0",
    )
    return Project(repo.path)


def test_the_public_names():
    assert sorted(apidoc.__all__) == ["ApidocError", "Project", "__version__"]


def test_api_diff_and_history(project):
    symbol = project.api("v1.1.0").symbols[1]
    assert (symbol.name, symbol.brief, symbol.returns, symbol.params[0].type) == (
        "k_b",
        "Adds.",
        "int",
        "size_t",
    )
    comparison = project.diff()
    assert (comparison.old, comparison.new, comparison.bump) == ("v1.0.0", "v1.1.0", "minor")
    assert [(c.name, c.change, c.breaking) for c in comparison.changes] == [
        ("k_b", "added", False),
        ("k_c", "added", False),
    ]
    assert [(s.name, s.added) for s in project.history().symbols][:2] == [
        ("k_a", "v1.0.0"),
        ("k_b", "v1.1.0"),
    ]


def test_notes_and_check(project):
    assert "``k_b``" in project.notes(markup="rst", language="zh", generated=True)
    for result in (project.check(), project.check(new="v1.1.0", notes_at="v1.1.0")):
        errors = {
            (finding.rule, finding.symbol) for finding in result.findings if finding.severity == "error"
        }
        assert errors == {("missing-from-notes", "k_b"), ("wrong-in-notes", "k_a")}
        assert not result.passes()
    assert [release.new for release in project.check_all().releases] == ["v1.0.0", "v1.1.0"]


def test_benchmarks_and_coverage(project):
    assert [(case.name, case.verdict) for case in project.bench_compare("v1.0.0", "v1.1.0").cases] == [
        ("speed", "faster")
    ]
    coverage = project.coverage()
    assert [(function.name, function.tested) for function in coverage.functions][:2] == [
        ("k_a", "yes"),
        ("k_b", "no"),
    ]
    assert [(cell.backend, cell.dtype, cell.implemented) for cell in coverage.cells] == [
        ("GPU", "float32", "yes")
    ]


def test_a_call_that_cannot_do_its_job_raises(project):
    with pytest.raises(ApidocError, match="neither a revision"):
        project.diff("v9")


def test_a_caller_gets_no_warning_and_no_open_resource(project, repo):
    code = "import sys, apidoc; apidoc.Project(sys.argv[1], cache=False).diff()"
    result = subprocess.run(
        [sys.executable, "-X", "dev", "-W", "error::ResourceWarning", "-c", code, repo.path],
        capture_output=True,
    )
    assert (result.returncode, b"ResourceWarning" in result.stderr) == (0, False)


def test_one_text_or_path_stands_for_a_list_of_one(repo):
    repo.commit({"api/k.h": "#ifdef K_BETA\nint k_beta(void);\n#endif\nint k_run(void);\n"})
    for headers in ("api/k.h", Path("api/k.h"), [Path("api/k.h")]):
        symbols = Project(repo.path, headers=headers, defines="K_BETA").api().symbols
        assert [symbol.name for symbol in symbols] == ["k_beta", "k_run"]


def test_a_folder_to_compare_may_be_a_path(repo):
    repo.write({"a/k.h": "int k_run(void);", "b/k.h": "int k_run(void); int k_stop(void);"})
    changes = Project(repo.path, headers="k.h").diff(repo.path / "a", repo.path / "b").changes
    assert [change.name for change in changes] == ["k_stop"]


def test_an_open_project_compares_a_release_once(repo, monkeypatch):
    repo.commit({"include/k.h": "int k_run(void);\n", "CHANGELOG.md": "## 1.0.0\n\n- First.\n"}, "v1.0.0")
    repo.git("checkout", "-qb", "feature")
    repo.commit({"include/k.h": "int k_run(void);\nint k_stop(void);\n"})
    compared, compare = [], release.compare_revisions
    monkeypatch.setattr(
        release, "compare_revisions", lambda *sides: compared.append(sides) or compare(*sides)
    )
    repo.run("notes")
    assert len(compared) == 1
    repo.run("check", "--base", "main", "--fix")
    assert len(compared) == 3  # the pull request's head and its merge base
