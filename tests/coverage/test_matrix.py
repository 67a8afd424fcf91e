"""The matrix, and what it gained and lost, in a library with no public header."""

from pathlib import Path

import pytest

from apidoc import Project
from apidoc.config import parse_settings
from apidoc.coverage import collect, patterns
from apidoc.coverage.report.notes import coverage_sentences

SETTINGS = r"""
[coverage.backends]
GPU = ["CUDA"]
XPU = []

[[coverage.facts]]
role = "implemented"
paths = ["kernels"]
calls = "KERNEL"
op = "$1"
backend = "$2"
dtype = ["$3+", "any"]

[[coverage.facts]]
role = "claimed"
paths = ["xpu.txt"]
pattern = '^(?P<op>\w+): (.*)'
op = "$op"
backend = "XPU"
dtype = "$2"

[[coverage.facts]]
role = "alias"
paths = ["aliases.csv"]
table = "*"
op = "$old"
to = "$new"

[[coverage.facts]]
role = "tested"
paths = ["tests"]
python = "test*"
op = "$op"
backend = "$device"
dtype = "$dtype"
dtypes = { claimed = ["each"] }

[[coverage.targets]]
when = { backend = "cuda", dtype = "float" }
require = { dtype = ["half", "bfloat16"] }
"""


def python_test(op, dtype, device=None):
    place = f"; device = {device!r}" if device else ""
    return f"def test_{op}_{dtype}(): op = {op!r}; dtype = {dtype!r}{place}\n"


@pytest.fixture
def library(repo):
    files = {
        "apidoc.toml": SETTINGS,
        "kernels/min.cc": "KERNEL(min, CPU, float)\nKERNEL(min, CUDA, float)",
        "kernels/mul.cc": "KERNEL(mul, XPU, float)",
        "xpu.txt": "mul: FP32, FP16",
        "tests/test_min.py": python_test("min", "float32", "cpu"),
    }
    repo.commit(files, tag="v1.0")
    return repo


def cells(repo, *fields, op=None):
    rows = (row for row in repo.json("coverage")["cells"] if op in (None, row["op"]))
    return {f"{r['op']} {r['backend']} {r['dtype']}": " ".join(str(r[f]) for f in fields) for r in rows}


def story(repo, exit=0):
    return [
        line.strip()
        for line in repo.run("coverage", "--since", "v1.0", exit=exit).stdout.split("\n")[1:]
        if line
    ]


def test_states_and_gaps(library):
    assert cells(library, "claimed", "implemented", "tested", "gap") == {
        "min GPU float16": "unknown no no target-missed",
        "min GPU bfloat16": "unknown no no target-missed",
        "min GPU float32": "unknown yes no untested",
        "min CPU float32": "unknown yes yes None",
        "mul XPU float16": "yes no no not-implemented",
        "mul XPU float32": "yes yes no untested",
    }


def test_the_summary_has_the_gaps_first(library):
    lines = library.run("coverage").stdout.split("\n")
    assert lines[2:7] == [
        "Claimed but not implemented",
        "  mul: float16 on XPU",
        "",
        "Targets missed",
        "  min: float16 and bfloat16 on GPU",
    ]
    assert "  0 of 3 registrations (0%)" in lines


def test_a_name_narrows_the_report_and_shows_the_evidence(library):
    shown = library.run("coverage", "--name", "mi*").stdout
    assert "kernels/min.cc:1 tests/test_min.py:1" in shown
    assert "mul" not in shown
    assert (
        "No function or operator is named like max" in library.run("coverage", "--name", "max", exit=2).stderr
    )


def test_markdown_has_a_row_for_each_operator(library):
    assert "| min | float32 | float32 ✗ |  |" in library.run("coverage", "--format", "markdown").stdout


def test_tests_with_no_backend_with_every_claimed_type_and_with_an_unknown_type(library):
    tests = (
        python_test("min", "float32") + python_test("mul", "each", "xpu") + python_test("min", "odd", "gpu")
    )
    library.write({"tests/test_more.py": tests, "kernels/more.cc": "KERNEL(mul, XPU, int)"})
    assert cells(library, "tested") == {
        "min GPU float16": "unknown",
        "min GPU bfloat16": "unknown",
        "min GPU float32": "backend-unstated",
        "min CPU float32": "yes",
        "mul XPU float16": "yes",
        "mul XPU float32": "yes",
        "mul XPU int32": "no",
    }


@pytest.mark.parametrize(
    ("kernel", "expected"),
    [
        ("KERNEL(mul, XPU)", "yes untested"),
        ("KERNEL(mul, XPU, MORE_TYPES)", "unknown None"),
        ("KERNEL(mul, Device, half)", "unknown None"),
        ("KERNEL(NAME(mul), XPU, half)", "unknown None"),
        ("#define K(t) KERNEL(mul, XPU, t)\nEACH(K)", "unknown None"),
        ("#if A\n" * 70 + "KERNEL(mul, XPU, half)", "unknown None"),
        (b"\0", "unknown None"),
        ("KERNEL(mul, CPU, MORE_TYPES)", "no not-implemented"),
        ("#if A\n" * 70 + "KERNEL(add, XPU, half)", "no not-implemented"),
        ("// KERNEL(mul, XPU, half)\n#if 0\nKERNEL(mul, XPU, half)\n#endif", "no not-implemented"),
    ],
    ids=range(10),
)
def test_unknown_is_no_gap_but_reaches_only_what_it_could_be(library, kernel, expected):
    library.write({"kernels/more.cc": kernel})
    assert cells(library, "implemented", "gap")["mul XPU float16"] == expected


def test_the_share_left_unknown_comes_with_its_cause(library):
    library.write({"kernels/more.cc": "\nKERNEL(add, CPU, Quad)"})
    assert (
        "1 of 4 registrations (25%); most often the data type 'Quad', as in kernels/more.cc:2"
        in library.run("coverage").stdout
    )


def test_a_role_that_finds_nothing_is_unknown(library):
    library.write({"tests/test_min.py": None})
    assert set(cells(library, "tested").values()) == {"unknown"}
    assert "role = 'tested' matches a file" in library.run("coverage").stderr


def test_a_condition_may_cover_one_type(library):
    library.write({"kernels/min.cc": "KERNEL(min, CPU, float\n#ifdef BF16\n, bf16\n#endif\n)"})
    assert cells(library, "condition", op="min") == {"min CPU bfloat16": "BF16", "min CPU float32": "None"}


def test_an_alias_leads_tests_to_the_kernel(library):
    library.write(
        {
            "aliases.csv": "old,new\nreduce_min,min",
            "tests/test_r.py": python_test("reduce_min", "float", "gpu"),
        }
    )
    assert cells(library, "tested")["min GPU float32"] == "yes"


def test_a_rename_is_no_loss_and_takes_effect_with_the_last_kernel(library):
    library.write(
        {
            "aliases.csv": "old,new\nmin,amin",
            "kernels/min.cc": "KERNEL(amin, CPU, float) KERNEL(min, GPU, float)",
        }
    )
    assert cells(library, "implemented")["min CPU float32"] == "yes"
    library.write({"kernels/min.cc": "KERNEL(amin, CPU, float) KERNEL(amin, GPU, float)"})
    assert cells(library, "tested")["amin CPU float32"] == "yes"
    assert story(library) == ["Nothing was gained or lost."]


def test_a_claim_with_several_aliases_needs_only_one_kernel(library):
    library.write({"aliases.csv": "old,new\nboth,min\nboth,mul", "xpu.txt": "both: FP32"})
    assert "not-implemented" not in cells(library, "gap").values()


def test_each_revision_keeps_its_own_aliases(library):
    library.commit(
        {"aliases.csv": "old,new\ncase,min", "tests/test_c.py": python_test("case", "float", "gpu")}
    )
    library.commit({"aliases.csv": "old,new\ncase,max"})
    assert "min: float32 on GPU, no longer tested" in library.run("coverage", "--since", "HEAD~").stdout


def test_gains(library):
    library.commit(
        {
            "kernels/half.cc": "#ifdef WITH_CUDA\nKERNEL(min, GPU, half, bf16)\n#endif",
            "kernels/xpu.cc": "KERNEL(mul, XPU, half)",
            "kernels/count.cc": "KERNEL(count, CPU, int)\nKERNEL(count, GPU, int)",
            "tests/test_half.py": python_test("min", "half")
            + python_test("min", "bf16", "gpu")
            + python_test("count", "int"),
        }
    )
    assert story(library) == [
        "New gaps",
        "mul: float16 on XPU, named by no test",
        "Gained",
        "new operator count, on CPU and GPU",
        "count: int32 on CPU and GPU, now implemented and tested (the test names no backend)",
        "min: float16 on GPU, now implemented (only with WITH_CUDA) and tested (the test names no backend); "
        "had missed a target",
        "min: bfloat16 on GPU, now implemented (only with WITH_CUDA) and tested; had missed a target",
        "mul: float16 on XPU, now implemented; was claimed with no kernel",
    ]
    coverage = Project(library.path).coverage(since="v1.0")
    assert coverage_sentences(coverage, "en") == [
        "New operator count, on CPU and GPU.",
        "min: float16 and bfloat16 on GPU (only with WITH_CUDA).",
        "mul: float16 on XPU.",
    ]
    assert coverage_sentences(coverage, "zh")[::2] == [
        "新增算子 count，支持 CPU 和 GPU。",
        "mul：新增支持 XPU 上的 float16。",
    ]
    assert (
        "cell,mul,XPU,float16,implemented,no,yes,gained,"
        in library.run("coverage", "--since", "v1.0", "--format", "csv").stdout
    )


def test_losses(library):
    library.commit({"kernels/min.cc": "KERNEL(min, CPU, float)", "kernels/mul.cc": None})
    sentences = coverage_sentences(Project(library.path).coverage(since="v1.0"), "en")
    assert sentences == ["Removed operator mul.", "min: dropped float32 on GPU."]
    assert story(library)[:2] == ["New gaps", "mul: float32 on XPU, claimed but not implemented"]


def test_what_became_unknown_is_not_lost(library):
    library.commit({"kernels/mul.cc": "KERNEL(mul, XPU, TYPES)"})
    assert story(library) == [
        "Unclear",
        "mul: float32 on XPU, implemented was yes, now unknown",
        "registrations not understood: 1 more",
    ]
    assert coverage_sentences(Project(library.path).coverage(since="v1.0"), "en") == []


def test_a_comparison_fails_only_if_unreadable_text_differs(library):
    library.commit({"tests/test_old.py": "print 'op'"}, tag="v1.1")
    assert (
        "tests/test_old.py changed and cannot be read"
        in library.run("coverage", "--since", "v1.0", exit=2).stderr
    )
    assert "tests/test_old.py:1" in library.run("coverage", "--since", "v1.1").stderr
    library.commit({"tests/test_old.py": None, "tests/test_moved.py": "print 'op'"})
    assert "tests/test_moved.py:1" in library.run("coverage", "--since", "v1.1").stderr


def test_documents_and_pictures_beside_the_sources_say_nothing(library):
    before = cells(library, "implemented", "tested")
    library.write({"kernels/README.md": "KERNEL(example, CPU, float)", "tests/cat.png": b"\x89PNG\0"})
    assert cells(library, "implemented", "tested") == before


def test_notes_do_not_announce_again_what_the_api_changes_list(repo):
    settings = '[headers]\npaths = ["k.h"]\n' + SETTINGS
    kernels = "KERNEL(k_old, CPU, float) KERNEL(k_kept, CPU, float)"
    repo.commit({"apidoc.toml": settings, "k.h": "int k_old(), k_kept();", "kernels/k.cc": kernels}, tag="v1")
    kernels = "KERNEL(k_kept, CPU, float) KERNEL(k_new, GPU, half) KERNEL(inner, CPU, int)"
    repo.commit({"k.h": "int k_kept(), k_new(int);", "kernels/k.cc": kernels})
    project = Project(repo.path)
    assert coverage_sentences(project.coverage(since="v1"), "en", project.diff("v1").changes) == [
        "New operator inner, on CPU.",
        "k_new: float16 on GPU.",
    ]


def test_only_changed_files_and_the_tests_that_import_them_are_read_again(library, monkeypatch):
    base = "class Base:\n op = 'mul'; device = 'xpu'; dtype = '{}'\n"
    derived = "from base import Base\nclass Test(Base):\n def test_a(self): pass"
    library.commit({"tests/base.py": base.format("int"), "tests/test_mul.py": derived})
    assert cells(library, "tested")["mul XPU float32"] == "no"
    read, read_text = set(), collect.read_text
    monkeypatch.setattr(collect, "read_text", lambda tree, path: read.add(path) or read_text(tree, path))
    library.commit({"tests/base.py": base.format("float")})
    assert cells(library, "tested")["mul XPU float32"] == "yes"
    assert read == {"tests/base.py", "tests/test_mul.py"}


def test_a_change_in_a_shared_macro_reaches_the_files_that_use_it(library):
    settings = '[coverage]\nmacros = ["types.h"]\n' + SETTINGS
    library.commit(
        {
            "apidoc.toml": settings,
            "types.h": "#define ALL(op) KERNEL(op, CPU, int)",
            "kernels/add.cc": "ALL(add)",
        }
    )
    assert list(cells(library, op="add")) == ["add CPU int32"]
    library.write({"types.h": "#define ALL(op) KERNEL(op, CPU, bool)"})
    assert list(cells(library, op="add")) == ["add CPU bool"]


def test_functions_join_their_rows(repo):
    header = "/** @defgroup Dcn Dcn\n * @{ */\nint knDCNForward(void);\nint knDCNBackward(void);\n/** @} */\n"
    settings = (
        '[headers]\npaths = ["k.h"]\nprefixes = ["kn"]\n[coverage]\nrows = "groups"\nignore = ["debug_*"]\n'
    )
    kernels = "KERNEL(dcn_forward, CPU, float, int) KERNEL(dcn_backward, CPU, float) KERNEL(debug_print, CPU)"
    repo.commit({"k.h": header, "apidoc.toml": settings + SETTINGS, "kernels/k.cc": kernels})
    assert list(cells(repo)) == ["Dcn CPU float32", "Dcn CPU int32"]
    rows = repo.json("coverage")["functions"]
    assert [(row["op"], row["backends"], row["dtypes"]) for row in rows] == [
        ("Dcn", ["CPU"], ["float32"]),
        ("Dcn", ["CPU"], ["float32", "int32"]),
    ]


FACTS = '[[coverage.facts]]\nrole = "claimed"\npaths = ["list"]\n'


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('op = "$1"', "exactly one of calls, pattern, table, python"),
        ('op = "$1"\npattern = "("', "is not a regular expression"),
        ('op = "$2"\npattern = "(a)"', "no part $2"),
        ('op = "$op"\ncalls = "K"', "no part $op"),
        ('op = { in = "path", find = "a" }\ncalls = "K"', 'write "$path"'),
        ('op = "$1"\ncalls = "K"\nto = "$2"', "go together"),
        ('op = "$1"\ncalls = "K"\noperators = { "a*" = ["b"] }', "may have one *"),
        ('op = "$1"\npattern = "((a{999}){999}){999}"', "with its repeats written out"),
        (f'op = "$1"\npattern = "{"(" * 25}a{")+" * 25}"', "with its repeats written out"),
        ('op = "$1"\npattern = "(?x)(a) +"', "cannot have comments"),
        ('op = "$1"\npattern = "^(a|aa|a?a)+$"', "ran past the limit"),
        ('op = "$1"\npattern = "(?=(.*))"', "matches past the limit"),
        ('op = "$1"\npattern = "(z)"', "There is nothing to measure"),
    ],
)
def test_settings_that_cannot_work_are_refused(repo, monkeypatch, settings, message):
    monkeypatch.setattr(patterns, "SEARCH_SECONDS", 0.2)
    repo.commit({"apidoc.toml": FACTS + settings, "list": "a" * 1000 + "b"})
    assert message in repo.run("coverage", exit=2).stderr


class TestOnSeveralCores:
    @pytest.fixture
    def library(self, repo):
        base = "class Base:\n    dtype = 'half'\n    def test_it(self): pass\n"
        files = {"apidoc.toml": SETTINGS, "tests/base.py": base, "kernels/binary.cu": "\0"}
        for n in range(40):
            files[f"kernels/op{n}.cu"] = f"KERNEL(op{n}, CUDA, float, half);"
            files[f"tests/test_{n}.py"] = f"from base import Base\nclass Test(Base):\n    op = 'op{n}'\n"
        repo.commit(files)
        return repo

    @staticmethod
    def spread(monkeypatch, tmp_path):
        monkeypatch.setenv("APIDOC_CACHE_DIR", str(tmp_path / "another cache"))
        monkeypatch.setattr("os.cpu_count", lambda: 2)
        monkeypatch.setattr(collect, "_FILES_PER_PROCESS", 10)
        monkeypatch.setattr(collect.Extraction, "of_file", None)  # only a worker can read now

    def test_workers_find_what_one_process_does(self, library, monkeypatch, tmp_path):
        alone = library.json("coverage")
        assert sum(cell["tested"] == "backend-unstated" for cell in alone["cells"]) == 40
        self.spread(monkeypatch, tmp_path)
        assert library.json("coverage") == alone

    def test_a_workers_error_is_the_commands(self, library, monkeypatch, tmp_path):
        library.write({"apidoc.toml": '[coverage]\nmacros = ["kernels/binary.cu"]\n' + SETTINGS})
        self.spread(monkeypatch, tmp_path)
        assert "`coverage.macros` names, cannot be read" in library.run("coverage", exit=2).stderr


@pytest.mark.parametrize("name", ["mlu-ops", "paddle", "oneflow", "syclomatic"])
def test_the_example_settings_are_valid(name):
    path = Path(__file__).parents[2] / "examples" / f"{name}.toml"
    assert parse_settings(path.read_bytes(), path.name).coverage.facts
