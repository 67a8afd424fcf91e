"""What cannot be read costs that part of a comparison, and no more."""

import pytest

REST = {"include/k.h": "int k_keep(void);\nint k_old(void);\n"}
LESS = {"include/k.h": "int k_keep(void);\n"}
REMOVAL = [("k_old", "removed")]
SETTINGS = {"apidoc.toml": '[headers]\npaths = ["include"]\ntimeout = 2\n'}
BOMB = "#define M0 1\n" + "".join(f"#define M{n + 1} M{n} + M{n}\n" for n in range(60)) + "int big[M60];\n"


def compared(repo, old, new):
    repo.commit(SETTINGS | old, tag="v1.0.0")
    repo.commit(new, tag="v1.1.0")
    found = repo.json("diff", "v1.0.0", "v1.1.0")
    changes = [(change["name"], change["change"]) for change in found["changes"]]
    return changes, [entry["name"] or entry["file"] for entry in found["not_compared"]]


@pytest.mark.parametrize(
    ("before", "after", "unread"),
    [
        ("int k_f(int a);", "int k_f(int a b c;", ["k_f"]),
        ("int k_f(int a b c;", "int k_f(int a);", ["k_f"]),
        ("", "int k_f(int a b c;", ["k_f"]),
        ("int k_f(void);\nint k_g(void);", "int k_f(void)\nint k_g(void);", ["k_f", "k_g"]),
        ("int k_queue_new(void);", "K_DECLARE(queue);", ["k_queue_new"]),
        ("int k_f(void);", "K_FOR_EACH(K_DECLARE);", ["k_f"]),
        ("enum k_e { K_A };", 'enum k_e {\n#include "absent.inc"\n};', ["K_A", "k_e"]),
        ("! It's Fortran\n      integer K_A\n", "! It's Fortran\n      integer K_B\n", ["include/b.h"]),
        (
            "int i = 0;\nfor (; i < n; i++) { f(i); }",
            "int j = 0;\nfor (; j < n; j++) { f(j); }",
            ["include/b.h"],
        ),
        ("integer, parameter :: K_A = 1\n", "integer, parameter :: K_A = 2\n", ["include/b.h"]),
        ("! 2024; all\n      integer K_A\n", "! 2025; all\n      integer K_A\n", []),
        ("int n = 3;\nacc[0] += n;", "int m = 3;\nacc[0] += m;", ["include/b.h"]),
        ("", "#pragma unroll\nfor (;;) { k::f<int>(); }", ["include/b.h"]),
        ("namespace k { int f(); }", "namespace k { int f();", ["include/b.h", "k::f"]),
    ],
)
def test_unreadable_text_costs_only_itself(repo, before, after, unread):
    last = {"include/z.hpp": "namespace z { int g(); }\n"}
    old, new = REST | last | {"include/b.h": f"{before}\n"}, LESS | {"include/b.h": f"{after}\n"}
    changes, names = compared(repo, old, new)
    assert (changes, sorted(names)) == (REMOVAL, unread)


def test_a_removal_beside_an_unreadable_declaration_is_reported(repo):
    new = {"include/k.h": "int k_keep(void);\nK_DECLARE_HANDLE(k_queue);\n"}
    assert compared(repo, REST, new) == (REMOVAL, ["include/k.h"])


@pytest.mark.parametrize(
    "text",
    [BOMB, "int " + "*" * 200_000 + "k;", '#include "b.h"\n', "int k_f(void);".encode("utf-16")],
    ids=["time-out", "crash", "includes itself", "UTF-16"],
)
def test_a_header_that_stops_the_parser_is_set_aside(repo, text):
    umbrella = {"include/all.h": '#include "b.h"\n#include "k.h"\nint k_all(void);\n'}
    old = REST | umbrella | {"include/b.h": "int k_f(void);\n"}
    assert compared(repo, old, LESS | {"include/b.h": text}) == (REMOVAL, ["include/b.h", "k_f"])


def test_a_side_of_which_nothing_can_be_read_is_refused(repo):
    repo.commit(SETTINGS | REST, tag="v1.0.0")
    repo.commit({"include/k.h": "int k_keep(void;\n"})
    assert "include/k.h:1" in repo.run("diff", exit=2).stderr


def test_history_dates_a_removal_in_a_partly_read_release(repo):
    repo.commit(SETTINGS | REST | {"include/b.h": "int k_f(int a);\n"}, tag="v1.0.0")
    repo.commit(LESS | {"include/b.h": "int k_f(int a b c;\n"}, tag="v1.1.0")
    repo.commit({"include/b.h": "int k_f(int a);\n"}, tag="v1.2.0")
    lives = {s["name"]: (s["added"], s["removed"]) for s in repo.json("history")["symbols"]}
    assert (lives["k_old"], lives["k_f"]) == (("v1.0.0", "v1.1.0"), ("v1.0.0", None))


@pytest.mark.parametrize(
    ("base", "head", "expected"),
    [
        ("int k_f(int a);", "int k_f(int a b c;", [("k_f", "error")]),
        ("namespace k { int f(int a); }", "namespace k { int f(int a 1 +); }", [("k::f", "error")]),
        ("", "int k_f(int a b c;", [("k_f", "warning")]),
        ("int k_f(int a b;", "int k_f(int a b;", []),
    ],
)
def test_a_pull_request_may_not_make_a_declaration_unreadable(repo, base, head, expected):
    repo.commit(SETTINGS | REST | {"CHANGELOG.md": "## Unreleased\n"}, tag="v1.0.0")
    fork = repo.commit({"include/b.h": f"{base}\n"})
    repo.commit({"include/b.h": f"{head}\n"})
    result = repo.json("check", "--base", fork, exit=int(any(level == "error" for _, level in expected)))
    assert [
        (f["symbol"], f["severity"]) for f in result["findings"] if f["rule"] == "not-compared"
    ] == expected


@pytest.mark.parametrize("edited", ["cuda", "hip"])
@pytest.mark.parametrize("guard", ["K_H", "K_{}_H"])
@pytest.mark.parametrize(
    ("form", "before", "after", "change"),
    [
        ("{}", "int k_run(int a);", "int k_run(int a, int b);", ("k_run", "changed")),
        ("{}", "int k_run(int a);", "", ("k_run", "removed")),
        ("{}", "struct k_p { int a; };", "struct k_p { long a; };", ("k_p", "changed")),
        ("namespace k {{ {} }}", "int run(int a);", "int run(int a, int b);", ("k::run", "changed")),
        ("namespace k {{ {} }}", "struct P { int a; };", "struct P { long a; };", ("k::P", "changed")),
    ],
)
def test_twins_are_each_compared(repo, edited, guard, form, before, after, change):
    def twin(name, text):
        macro, body = guard.format(name), form.format(f"int k_init(void); {text}")
        return {f"include/k_{name}.h": f"#ifndef {macro}\n#define {macro}\n{body}\n#endif\n"}

    assert compared(repo, twin("cuda", before) | twin("hip", before), twin(edited, after)) == ([change], [])


@pytest.mark.parametrize("edited", ["cuda", "hip"])
def test_twins_that_share_only_a_macro(repo, edited):
    def twin(name, value):
        return {f"include/k_{name}.h": f"#define K_WARP {value}\nint k_{name}(void);\n"}

    old = twin("cuda", 32) | twin("hip", 64)
    assert compared(repo, old, twin(edited, 16)) == ([("K_WARP", "changed")], [])
    assert f"only in include/k_{edited}.h" in repo.run("diff", "v1.0.0", "v1.1.0").stdout


def test_a_function_that_one_twin_keeps_is_not_removed_in_the_history(repo):
    both = {f"include/k_{name}.h": "int k_init(void);\nint k_run(void);\n" for name in ("cuda", "hip")}
    assert compared(repo, both, {"include/k_hip.h": "int k_init(void);\n"}) == ([("k_run", "removed")], [])
    assert [symbol["removed"] for symbol in repo.json("history")["symbols"]] == [None, None]


@pytest.mark.parametrize(("header", "function"), [("g.h", "k_copy"), ("g.cuh", "k::copy")])
@pytest.mark.parametrize(
    ("before", "after", "differs"),
    [
        ("#if __CUDA_ARCH__ >= 800", "#if __CUDA_ARCH__ >= 900", True),
        ("#if defined(K_A) && defined(K_B)", "#if defined(K_A) || defined(K_B)", True),
        ("#ifdef K_A\n#elif K_B > 1", "#ifdef K_A\n#elif K_B > 2", True),
        ("#ifdef K_A", "#if (defined (K_A))", False),
        ("#ifdef K_A", "#ifndef K_A\n#else", False),
    ],
)
def test_a_changed_guard_around_unread_text_is_a_difference(repo, header, function, before, after, differs):
    text = "namespace k { void copy(); }" if "::" in function else "void k_copy(void);"
    old, new = ({f"include/{header}": f"{guard}\n{text}\n#endif\n"} for guard in (before, after))
    assert compared(repo, REST | old, new) == ([], [function] * differs)


def test_an_overload_in_another_header_is_no_twin(repo):
    def header(name, more=""):
        return (
            f"#ifndef G\n#define G\nnamespace k {{ struct {name} {{}}; void put({name}); {more} }}\n#endif\n"
        )

    repo.commit({"include/a.hpp": header("A"), "include/b.hpp": header("B")}, tag="v1.0.0")
    repo.commit({"include/a.hpp": header("A", "void put(A, int);")}, tag="v1.1.0")
    output = repo.run("diff").stdout
    assert "k::put" in output
    assert "only in" not in output


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("struct k_f8 { enum class mode { standard, other }; };", "standard"),
        ("char k_pad[sizeof(int)];", "sizeof"),
    ],
)
def test_unread_text_is_not_named_after_what_it_only_holds(repo, text, word):
    repo.commit({"include/k.h": "int k_run(void);\n"}, tag="v1.0.0")
    repo.commit({"include/k.h": f"int k_run(void);\n#ifdef K_GPU\n{text}\n#endif\n"}, tag="v1.1.0")
    names = [entry["name"] for entry in repo.json("diff")["not_compared"]]
    assert names
    assert word not in names


def test_a_huge_header_does_not_stop_discovery(repo):
    for tag, more in (("v1.0.0", ""), ("v1.1.0", "int k_new(void);\n")):
        huge = more + "/* table */\n" * 1_500_000
        repo.commit(
            {"include/k.h": f"#include <stdio.h>\nint k_run(void);\n{more}", "include/table.h": huge}, tag=tag
        )
    answer = repo.json("diff")
    assert [change["name"] for change in answer["changes"]] == ["k_new"]
    assert [entry["file"] for entry in answer["not_compared"]] == ["include/table.h"]
