"""The coverage rules hold new API to account, and leave the backlog alone."""

import subprocess
import sys

import pytest

from apidoc import Project
from apidoc.coverage import measure, readers, usage

RULES = ("untested", "unbenchmarked", "not-implemented", "target-missed")
HEADERS = '[headers]\npaths = ["k.h"]\n[rules]\nmissing-from-notes = "off"\n[[notes]]\npath = "NEWS.md"\n'
FUNCTIONS = '[coverage]\ntests = ["tests"]\nbenchmarks = ["bench"]\n'
MATRIX = r"""
[[coverage.facts]]
role = "implemented"
paths = ["src"]
calls = "KERNEL"
op = "$1"
backend = "$2"
dtype = "$3+"

[[coverage.facts]]
role = "claimed"
paths = ["support.txt"]
pattern = '(\w+): (.*)'
op = "$1"
backend = "CPU"
dtype = "$2"

[[coverage.facts]]
role = "tested"
paths = ["tests"]
calls = "CASE"
op = "$1"
backend = "$2"
dtype = "$3+"

[[coverage.targets]]
when = { backend = "GPU", dtype = "float32" }
require = { dtype = "float16" }
"""
HEADER = "int k_old(void);\nint k_used(void);\n"
CALL = "void run(void) { k_used(); }"


def released(repo, settings, **more):
    """A release with a backlog for each rule."""
    files = {
        "apidoc.toml": HEADERS + settings,
        "NEWS.md": "# 1.0\n\n- First.\n",
        "k.h": HEADER,
        "tests/t.c": CALL + "\nCASE(sum, CPU, int)",
        "bench/b.c": CALL,
        "src/old.c": "KERNEL(old, GPU, float)\nKERNEL(sum, CPU, int)",
        "support.txt": "old: int\nsum: int\n",
    }
    repo.commit(files | more, tag="v1.0")


def findings(repo, *arguments):
    rows = repo.json("check", *arguments)["findings"]
    return sorted(
        (row["rule"], row["symbol"], row["file"], row["line"]) for row in rows if row["rule"] in RULES
    )


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, []),
        ({"tests/new.c": "void t(void) { k_new(); }"}, ["unbenchmarked"]),
        ({"bench/new.c": "void b(void) { k_new(); }", "tests/new.c": "// k_new()"}, ["untested"]),
        ({"bench/new.c": "void *b = k_new;", "tests/new.c": "void *t = k_new;"}, []),
    ],
)
def test_a_new_function(repo, files, expected):
    released(repo, FUNCTIONS)
    repo.commit(files and files | {"k.h": HEADER + "int k_new(void);"})
    assert findings(repo) == [(rule, "k_new", "k.h", 3) for rule in expected]


def test_rules_with_no_input_are_silent(repo):
    released(repo, "")
    repo.commit({"k.h": HEADER + "int k_new(void);"})
    assert findings(repo) == []
    repo.commit({"apidoc.toml": HEADERS + '[coverage]\ntests = ["tests"]'})
    assert findings(repo) == [("untested", "k_new", "k.h", 3)]


def test_a_first_release_is_all_backlog(repo):
    released(repo, FUNCTIONS + MATRIX)
    assert findings(repo, "v1.0") == []


def test_one_benchmark_answers_for_its_group(repo):
    released(repo, FUNCTIONS)
    group = "/** @defgroup Conv Conv\n * @{ */\nint k_conv(void);\nint k_conv_size(void);\n/** @} */"
    repo.commit({"k.h": HEADER + group, "tests/new.c": "void t(void) { k_conv(); k_conv_size(); }"})
    assert findings(repo) == [("unbenchmarked", "k_conv", "k.h", 5)]
    repo.commit({"bench/new.c": "void b(void) { k_conv(); }"})
    assert findings(repo) == []


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"src/new.c": "KERNEL(add, GPU, float, half)", "tests/new.c": "CASE(add, GPU, float, half)"}, []),
        ({"src/new.c": "KERNEL(add, CPU, float, half)"}, [("untested", "add", "src/new.c", 1)]),
        ({"src/new.c": "KERNEL(add, CPU, float)", "tests/new.c": "CASE(add, CPU, T)"}, []),
        (
            {"src/new.c": "\nKERNEL(add, GPU, float)", "tests/new.c": "CASE(add, GPU, float)"},
            [("target-missed", "add", "src/new.c", 2)],
        ),
        ({"src/new.c": "KERNEL(add, GPU, float, MORE)", "tests/new.c": "CASE(add, GPU, float)"}, []),
        ({"support.txt": "old: int\nsum: int, bool"}, [("not-implemented", "sum", "support.txt", 2)]),
        ({"src/old.c": "KERNEL(old, GPU, float)"}, [("not-implemented", "sum", "support.txt", 2)]),
        ({"src/old.c": None, "src/moved.c": "KERNEL(sum, CPU, int) KERNEL(old, GPU, float)"}, []),
    ],
)
def test_new_cells(repo, files, expected):
    released(repo, MATRIX)
    repo.commit(files)
    assert findings(repo) == expected


def test_a_backlog_that_comes_to_light_is_not_new(repo):
    released(
        repo, MATRIX, **{"src/old.c": "KERNEL(old, GPU, TYPES) KERNEL(old, CPU, TYPES) KERNEL(sum, CPU, int)"}
    )
    repo.commit({"src/old.c": "KERNEL(old, GPU, float) KERNEL(sum, CPU, int)"})
    assert findings(repo) == []


def test_an_untested_function_and_its_cells_are_one_finding(repo):
    released(repo, '[coverage]\ntests = ["tests"]\n' + MATRIX)
    repo.commit({"k.h": HEADER + "int k_add(void);", "src/new.c": "KERNEL(k_add, CPU, float, int)"})
    assert findings(repo) == [("untested", "k_add", "k.h", 3)]


def test_a_pull_request_reads_a_source_only_from_the_command_line(repo, tmp_path):
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists" / "support.txt").write_text("sum: int\nsecret: int")
    settings = MATRIX.replace('role = "claimed"', 'role = "claimed"\nsource = "lists"')
    released(repo, '[sources.lists]\npath = "../lists"\n' + settings)
    repo.commit({"src/old.c": "KERNEL(old, GPU, float)"})
    expected = [("not-implemented", "sum", "tests/t.c", 2)]
    assert findings(repo) == expected
    assert findings(repo, "--base", "v1.0") == []
    assert findings(repo, "--base", "v1.0", "--source", "lists=../lists") == expected


def test_a_library_with_no_public_header_can_be_checked(repo):
    repo.commit(
        {"apidoc.toml": "[headers]\npaths = []\n" + MATRIX, "src/old.c": "KERNEL(old, CPU, int)"}, tag="v1.0"
    )
    repo.write({"src/new.c": "KERNEL(new, GPU, float)"})
    assert "target-missed" in [rule for rule, *_ in findings(repo, "--base", "main")]
    assert "no C API is read" in repo.run("check").stderr


@pytest.mark.parametrize(
    ("files", "is_tested"),
    [
        ({"tests/a.h": "#define RUN() k_new()"}, False),
        ({"tests/a.h": "#define RUN() k_new()", "tests/b.c": "void t(void) { RUN(); }"}, True),
        (
            {
                "tests/a.c": "void t(void) { OUTER(); }",
                "tests/b.h": "#define OUTER() INNER()",
                "tests/c.h": "#define INNER() k_new()",
            },
            True,
        ),
        ({"tests/a.h": "#define RUN(op) k_##op()", "tests/b.c": "void t(void) { RUN(new); }"}, True),
        ({"tests/a.c": "#define RUN(a, b) a##b()\nvoid t(void) { RUN(k_, new); }"}, True),
        ({"tests/a.c": "#define RUN() k_n\\\new()\nvoid t(void) { RUN(); }"}, True),
        ({"tests/a.h": "#define RUN() K_NEW()", "tests/b.c": "void t(void) { RUN(); }"}, True),
        ({"tests/a.py": "library.k_new()"}, True),
    ],
)
def test_a_call_is_found_in_a_file_that_does_not_name_the_function(repo, files, is_tested):
    released(repo, FUNCTIONS)
    repo.commit({"k.h": HEADER + "int k_new(void);\n#define K_NEW() k_new()\n", **files})
    assert ("untested" not in [rule for rule, *_ in findings(repo)]) == is_tested


def test_only_the_tests_that_bear_on_a_new_function_are_parsed(repo, monkeypatch):
    released(repo, FUNCTIONS)
    call = "void t(void) { k_new(); }"
    repo.commit({"k.h": HEADER + "int k_new(void);\n", "tests/new.c": call})
    parsed, parse = [], usage.preprocess
    monkeypatch.setattr(usage, "preprocess", lambda text, known: parsed.append(text) or parse(text, known))
    result = Project(repo.path, cache=False).check()
    assert [finding.rule for finding in result.findings if finding.rule in RULES] == ["unbenchmarked"]
    assert parsed == [call]


def test_a_file_that_moved_is_read_again_only_if_its_path_says_something_else(repo, monkeypatch):
    by_folder = MATRIX.replace('"CASE"\nop = "$1"', '"CASE"\nop = { in = "$path", find = \'(\\w+)/t\' }')
    case = "CASE(any, CPU, int) // it moves"
    released(repo, by_folder, **{"tests/sum/t.c": case})
    repo.commit({"tests/sum/t.c": None, "tests/more/sum/t.c": case})
    parsed, parse = [], readers.around_calls
    monkeypatch.setattr(
        readers, "around_calls", lambda text, clues: parsed.append(text) or parse(text, clues)
    )
    assert findings(repo) == []
    assert parsed.count(case) == 1
    repo.commit({"tests/more/sum/t.c": None, "tests/old/t.c": case})
    assert findings(repo, "--base", "v1.0") == [("untested", "sum", "src/old.c", 2)]


def test_the_merge_base_is_measured_only_to_cancel_a_finding(repo, monkeypatch):
    released(repo, FUNCTIONS)
    repo.commit({"k.h": HEADER + "int k_new(void);\n"})
    measured, run = [], measure.release_coverage
    monkeypatch.setattr(measure, "release_coverage", lambda *a, **k: measured.append(a) or run(*a, **k))
    repo.commit({"tests/new.c": "void t(void) { k_new(); }", "bench/new.c": "void b(void) { k_new(); }"})
    assert (findings(repo, "--base", "HEAD~"), len(measured)) == ([], 1)
    repo.commit({"tests/new.c": None})
    assert (findings(repo, "--base", "HEAD~2"), len(measured)) == ([], 3)


@pytest.mark.parametrize(("more", "status"), [("", 0), ('macros = ["binary.h"]\n', 2)])
def test_a_pull_request_gets_the_same_coverage_or_error_from_another_process(repo, more, status):
    released(repo, FUNCTIONS + more + MATRIX, **{"binary.h": b"\0"})
    repo.commit({"k.h": HEADER + "int k_new(void);\n", "src/new.c": "KERNEL(add, CPU, float)"})
    arguments = ["check", "HEAD", "--base", "v1.0", "--no-cache"]
    command = [sys.executable, "-m", "apidoc", "-C", repo.path, *arguments]
    forked, here = subprocess.run(command, capture_output=True, text=True), repo.run(*arguments, exit=status)
    assert (forked.returncode, forked.stdout, forked.stderr) == (status, here.stdout, here.stderr)
    assert ("cannot be read" if status else "No test names add") in here.output
