"""Coverage of public functions, and of a reference API."""

import csv
import io
import os
import shutil
import subprocess

import pytest

HEADER = "int k_add(void);\nint k_mul(void);\n"
SETTINGS = '[headers]\npaths = ["k.h"]\n[coverage]\ntests = ["tests"]\n'


def functions(repo, *arguments):
    return {row["name"]: row for row in repo.json("coverage", *arguments)["functions"]}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"t.c": "void t(void) { CHECK(k_add()); }"}, "yes"),
        ({"t.c": "void t(void) { return k_add(); }"}, "yes"),
        ({"t.c": "void t(void) { int x = 2 * k_add(); }"}, "yes"),
        ({"t.cpp": "TEST(K, Add) { if (x) ::k_add(); }"}, "yes"),
        ({"t.c": "#define T(op) k_##op()\nvoid t(void) { T(add); }"}, "yes"),
        ({"u.h": "#define T() k_add()", "t.c": "void t(void) { T(); }"}, "yes"),
        ({"t.py": "lib.k_add()"}, "yes"),
        ({"t.c": '/* k_add() */ // k_add()\nchar *s = "k_add()";'}, "no"),
        ({"t.py": "# k_add()\nprint('k_add()')"}, "no"),
        ({"t.c": "void t(void) { k_add_v2(); my_k_add(); }"}, "no"),
        ({"t.c": "int k_add(void);\nstatic char *k_add(void) { return 0; }"}, "no"),
        ({"t.c": "#if 0\nvoid t(void) { k_add(); }\n#endif"}, "no"),
        ({"t.c": "#define T() k_add()\n", "README": "k_add()"}, "no"),
        ({"t.c": "int (*f)(void) = k_add;"}, "unknown"),
        ({"t.c": "void t(void) { mock.k_add(); }"}, "unknown"),
        ({"u.h": "#define T(op) k_a##op()", "t.c": "void t(void) { T(dd); }"}, "unknown"),
        ({"u.h": "#define T(op) k_##op()", "t.c": "void t(void) { T(add); }"}, "unknown"),
        ({"t.rs": "unsafe { k_add() }"}, "unknown"),
        ({"t.c": "void t(void) { k_add(); }".encode("utf-16")}, "unknown"),
        ({"data.txt": "k_add()"}, "unknown"),
    ],
)
def test_tested(repo, files, expected):
    repo.commit({"k.h": HEADER, "apidoc.toml": SETTINGS} | {f"tests/{n}": text for n, text in files.items()})
    assert functions(repo)["k_add"]["tested"] == expected


def test_evidence_has_the_line_however_the_file_was_saved(repo):
    test = "\ufeff/* caf".encode() + b"\xe9 */\r\n#define T() \\\r\n k_add()\r\nvoid t(void) { T(); }\r\n"
    repo.commit({"k.h": HEADER, "apidoc.toml": SETTINGS, "tests/测试 t.c": test})
    (evidence,) = (e for e in functions(repo)["k_add"]["evidence"] if e["of"] == "tested")
    assert (evidence["file"], evidence["line"]) == ("tests/测试 t.c", 4)


def test_a_call_through_a_public_macro_is_not_missing(repo):
    header = HEADER + "#define k_plus() k_add()\n"
    repo.commit({"k.h": header, "apidoc.toml": SETTINGS, "tests/t.c": "void t(void) { k_plus(); }"})
    assert {name: row["tested"] for name, row in functions(repo).items()} == {
        "k_add": "unknown",
        "k_mul": "no",
    }


def test_documented(repo):
    header = """
/** Whole.
 *  @param a A number.
 *  @return A sum. */
int k_whole(int a);
/** No result.
 *  @param a A number. */
void k_void(int a);
/** The version. */
int k_version(void);
/** Returns twice `a`. */
int k_prose(int a);
/** Half.
 *  @param a A number.
 *  @param b */
int k_half(int a, int b);
/** Allocates.
 *  @param n A size. */
void *k_alloc(int n);

void k_bare(void);
"""
    repo.commit({"k.h": header})
    found = {
        name: (row["documented"], row["lacks"]) for name, row in functions(repo, "--header", "k.h").items()
    }
    assert found == {
        "k_whole": ("yes", []),
        "k_void": ("yes", []),
        "k_version": ("yes", []),
        "k_prose": ("yes", []),
        "k_half": ("no", ["param b", "return"]),
        "k_alloc": ("no", ["return"]),
        "k_bare": ("no", ["brief"]),
    }


def test_what_is_not_configured_is_unknown_and_benchmark_sources_count(repo):
    repo.commit({"k.h": HEADER, "b/b.c": "void b(void) { k_mul(); }"})
    row = functions(repo, "--header", "k.h")["k_mul"]
    assert (row["tested"], row["benchmarked"], row["exported"]) == ("unknown",) * 3
    repo.write({"apidoc.toml": '[coverage]\nbenchmarks = ["b"]'})
    assert [row["benchmarked"] for row in functions(repo, "--header", "k.h").values()] == ["no", "yes"]


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_exported(repo):
    repo.commit(
        {
            "k.h": HEADER + "static inline int k_one(void) { return 1; }",
            "k.c": "int k_add(void) { return 0; }",
        }
    )
    subprocess.run(["cc", "-shared", "-fPIC", "-o", "k.so", "k.c"], cwd=repo.path, check=True)
    found = functions(repo, "--header", "k.h", "--library", "k.so")
    assert [row["exported"] for row in found.values()] == ["yes", "no", "unknown"]


@pytest.mark.parametrize(
    ("bar", "status"),
    [("30", 0), ("tested=33%", 0), ("50", 2), ("70", 1), ("exported=1", 2), ("nan", 2), ("x=1", 2)],
)
def test_fail_under_counts_unknown_neither_way(repo, bar, status):
    test = "void t(void) { k_add(); run(k_mul); }"
    repo.commit({"k.h": HEADER + "int k_sub(void);", "apidoc.toml": SETTINGS, "tests/t.c": test})
    assert bool(repo.run("coverage", "--fail-under", bar, exit=status).stderr) == bool(status)


def test_since_tells_of_functions(repo):
    repo.commit(
        {"k.h": HEADER, "apidoc.toml": SETTINGS, "tests/t.c": "void t(void) { k_add(); }"}, tag="v1.0"
    )
    repo.commit({"k.h": HEADER + "/** Less. */\nint k_sub(void);", "tests/t.c": "void t(void) { k_mul(); }"})
    assert repo.run("coverage", "--since", "v1.0").stdout.split("\n")[2:] == [
        *("New gaps", "  k_sub: called by no test", ""),
        *("Lost", "  k_add: no longer tested", ""),
        *("Gained", "  new function k_sub", "  k_mul: now tested", ""),
    ]


REFERENCE = """
[sources.vendor]
path = "../vendor"
revision = "v8"
[[coverage.facts]]
role = "declared"
source = "vendor"
operators = { "k_*" = ["v_*"] }
"""
TABLE = 'table = "*functions"\nop = "$API name"'
CSV = 'table = "*"\nop = "$API name"'


@pytest.mark.parametrize(
    ("name", "reader", "content"),
    [
        (
            "v.h",
            'calls = "v_*"\nop = "$name"',
            "API(int) v_add(void);\nv_t v_mul(v_t);\nint v_sub(); // v_old()",
        ),
        (
            "v.md",
            TABLE,
            "# Types\n|API name|\n|-|\n|v_t|\n# Functions\n## Math\n|n|**API Name**|\n|-|-|\n"
            "|1|`v_add`|\n|2|[v_mul](x)|\n|3|v\\_sub|",
        ),
        ("v.csv", CSV, "n,API name\n1,v_add\n2,v_mul\n3,v_sub\n"),
        ("v.csv", CSV, "API name,n\nv_add(),1\nv_mul(),1\nv_sub(),1\nTotal,3\n"),
        ("v.csv", CSV, '\ufeffList, 2026\r\n\r\nn; api_name\r\n1;"v_add"\r\n;\r\n2; v_mul \r\n3;v_sub\r\n4'),
    ],
)
def test_a_reference_api_is_read_at_its_own_revision(repo, make_repo, tmp_path, name, reader, content):
    vendor = make_repo(tmp_path / "vendor")
    vendor.commit({name: content}, tag="v8")
    vendor.commit({name: None})
    settings = f'{SETTINGS}{REFERENCE}paths = ["{name}"]\n{reader}'
    repo.commit({"k.h": HEADER, "apidoc.toml": settings, "tests/t.c": "void t(void) { k_add(); }"})
    rows = repo.json("coverage")["reference"]
    assert [(row["name"], row["offered"], row["offered_as"], row["tested"]) for row in rows] == [
        ("v_add", "yes", "k_add", "yes"),
        ("v_mul", "yes", "k_mul", "no"),
        ("v_sub", "no", None, "no"),
    ]
    assert (rows[0]["evidence"][0]["source"], rows[0]["evidence"][0]["file"]) == ("vendor", name)


def test_a_source_that_cannot_be_read_names_the_remedy(repo, make_repo, tmp_path):
    repo.commit({"k.h": HEADER, "apidoc.toml": f'{SETTINGS}{REFERENCE}paths = ["v.csv"]\n{CSV}'})
    assert "--source vendor=PATH" in repo.run("coverage", exit=2).stderr
    vendor = make_repo(tmp_path / "vendor")
    vendor.commit({"v.csv": "function\nv_add"})
    assert "has no revision v8" in repo.run("coverage", exit=2).stderr
    vendor.git("tag", "v8")
    assert "no table with the columns API name" in repo.run("coverage", exit=2).stderr


def test_a_folder_can_stand_in_for_a_pinned_source(repo, tmp_path):
    (tmp_path / "v.csv").write_text("API name\nv_add")
    repo.commit({"k.h": HEADER, "apidoc.toml": f'{SETTINGS}{REFERENCE}paths = ["v.csv"]\n{CSV}'})
    report = repo.json("coverage", "--source", f"vendor={tmp_path}")
    assert [row["name"] for row in report["reference"]] == ["v_add"]
    assert "taken to be v8" in report["diagnostics"][0]["message"]
    assert str(tmp_path) not in str(report)


def test_git_is_not_run_in_a_bare_repository_that_the_library_holds(repo, make_repo, tmp_path):
    vendor = make_repo(tmp_path / "vendor")
    vendor.commit({"v.csv": "API name\nv_add"}, tag="v8")
    vendor.clone(repo.path / "planted", "--bare")
    settings = f'{SETTINGS}{REFERENCE}paths = ["v.csv"]\n{CSV}'.replace("../vendor", "planted")
    repo.commit({"k.h": HEADER, "apidoc.toml": settings})
    assert "there is no such file" in repo.run("coverage", exit=2).stderr
    assert repo.json("coverage", "--source", "vendor=planted")["reference"]


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such file names")
def test_text_stays_text(repo):
    name = "=HYPERLINK(1);@a|<b>\x1b[31m.h"
    repo.commit({name: HEADER, "tests/+t|<i>.c": "void t(void) { k_add(); }"})
    arguments = ("coverage", "--header", "*.h", "--tests", "tests")
    cells = [
        cell
        for row in csv.reader(io.StringIO(repo.run(*arguments, "--format", "csv").stdout))
        for cell in row
    ]
    assert any(cell.startswith("'=HYPERLINK(1);'@a") for cell in cells)
    assert not any(cell.startswith(("=", "+", "-", "@")) or "\x1b" in cell for cell in cells)
    assert r"tests/+t\|\<i\>.c:1" in repo.run(*arguments, "--format", "markdown").stdout


def test_a_test_in_c_reaches_only_what_has_the_linkage_of_c(repo):
    header = 'namespace k { int size(int); int fill(int); extern "C" int k_run(int); }'
    tests = {
        "t/a.c": "int main(void) { int size = fill(1); return k_run(size); }",
        "t/b.cpp": "int x = k::fill(2);",
    }
    repo.commit({"k.hpp": header, **tests})
    rows = functions(repo, "--header", "k.hpp", "--tests", "t").values()
    found = {row["name"].removeprefix("k::"): (row["tested"], row["evidence"][-1]["file"]) for row in rows}
    assert found == {"size": ("no", "k.hpp"), "fill": ("yes", "t/b.cpp"), "k_run": ("yes", "t/a.c")}
