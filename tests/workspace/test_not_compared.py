"""What differs in text that was not read, and functions that move between headers."""

import pytest

from apidoc.headers.hidden import declared_name

BASE = "int k_base(void);\n"


def compared(repo, old, new, *flags):
    """Give the changes and the names that were not compared. A side is the text of k.h, or files."""
    old, new = ({"include/k.h": BASE + side} if isinstance(side, str) else side for side in (old, new))
    repo.commit(old, tag="v1.0.0")
    repo.commit(dict.fromkeys(old) | new, tag="v1.1.0")
    result = repo.json("diff", *flags)
    changes = [(change["name"], change["change"], change["breaking"]) for change in result["changes"]]
    return changes, [entry["name"] for entry in result["not_compared"]]


def region(text, test="#ifdef K_BETA"):
    return f"{test}\n{text}\n#endif\n"


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [
        (region("int k_f(int);"), region("int k_f(long);"), ["k_f"]),
        (region("int k_f(int);"), "", ["k_f"]),
        ("", region("typedef int k_t;"), ["k_t"]),
        (region("#define K_N 1"), region("#define K_N 2"), ["K_N"]),
        (region("K_DECLARE(a);"), region("K_DECLARE(b);"), [None]),
        (region("int k_f(int);"), region("int k_f(int);", "#ifdef K_OTHER"), ["k_f"]),
        (
            f"struct k_s {{ int a;\n{region('int b;')}}};",
            f"struct k_s {{ int a;\n{region('long b;')}}};",
            ["k_s"],
        ),
        (
            region("int k_f(int);\n#else\nint k_f(short);", "#ifndef K_SMALL"),
            region("int k_f(int);\n#else\nint k_f(char);", "#ifndef K_SMALL"),
            ["k_f"],
        ),
        (region("int k_f(int);"), "int k_f(int);", ["k_f"]),
        (region("enum k_e { K_A, K_B = 2 };"), "enum k_e { K_A, K_B = 2 };", ["K_A", "K_B", "k_e"]),
        (region("#define K_N 1"), "#define K_N 1", ["K_N"]),
        # None of these can matter to a caller.
        (region("int k_f(int);"), region("/* Fast. */\nint\nk_f( int );", "#if defined(K_BETA)"), []),
        (region("int k_f(int);", "#if 0"), region("int k_f(long);", "#if 0"), []),
        (region(region("int k_f(int);", "#if 0")), region(region("int k_f(long);", "#if 0")), []),
        (region("#define K_API __declspec(dllimport)"), region("#define K_API __declspec(dllexport)"), []),
        (region("static int k_f(void) { return 1; }"), region("static int k_f(void) { return 2; }"), []),
        ("", region('extern "C" {', "#ifdef __cplusplus") + region("}", "#ifdef __cplusplus"), []),
    ],
)
def test_a_region_that_no_profile_reads(repo, old, new, names):
    assert compared(repo, old, new) == ([], names)


@pytest.mark.parametrize(
    "text",
    [
        "K_API(int) k(int a, void (*done)(int));",
        "K_EXTERN int K_CALL k OF((int a));",
        'K_DEPRECATED("use other() instead") const char *k(void) __attribute__((pure));',
        "int (k)(void);",
        'K_STREAMING __arm_new("za") static void k(int a) {}',
        "static __launch_bounds__(256) void k(int a);",
        "typedef int (K_CALL *k)(int (*other)(void));",
        "typedef int k(void);",
        "typedef struct other { int (*f)(void); int a[2]; } k;",
        "typedef float k[K_SIZE];",
        "struct k { int (*f)(void); };",
        "enum { k, other };",
        "extern const int k[];",
        "extern int (*k)(void);",
    ],
)
def test_a_declaration_is_named_by_its_shape(text):
    assert declared_name(text, ()) == "k"


def test_a_function_that_goes_behind_a_test_may_break_and_is_not_removed(repo):
    assert compared(repo, "int k_f(int);", region("int k_f(int);")) == ([("k_f", "changed", None)], ["k_f"])


def test_a_symbol_comes_with_its_form_for_other_platforms(repo):
    assert compared(repo, "", region("#define K_N 1\n#else\n#define K_N 2")) == (
        [("K_N", "added", False)],
        [],
    )


def test_a_profile_reads_its_region_and_leaves_what_is_nested_in_it(repo):
    text = region("int k_f({0});\n" + region("int k_g({0});", "#ifdef K_INNER"))
    repo.write({"apidoc.toml": '[headers.profiles]\nbeta = ["K_BETA"]'})
    assert compared(repo, text.format("int"), text.format("long")) == ([("k_f", "changed", True)], ["k_g"])


def test_no_output_calls_it_unchanged(repo):
    repo.write({"CHANGELOG.md": "## 1.1.0\n\n- Tidying.\n"})
    compared(repo, region("int k_f(int);"), region("int k_f(long);"))
    for command in (["diff"], ["notes", "--generated"], ["check"], ["check", "--format", "markdown"]):
        text = repo.run(*command).stdout
        assert "k_f" in text and "unchanged" not in text and "Nothing breaks" not in text
    (finding,) = repo.json("check", "--strict", exit=1)["findings"]
    assert (finding["rule"], finding["line"]) == ("not-compared", 3) and "K_BETA" in finding["message"]


def test_a_header_that_is_included_only_on_another_platform(repo):
    files = {"include/k.h": BASE + region('#include "k_win.h"', "#ifdef _WIN32")}
    old, new = (files | {"include/k_win.h": f"int k_win({type});"} for type in ("int", "long"))
    assert compared(repo, old, new) == ([], ["k_win"])


@pytest.mark.parametrize(("flags", "names"), [((), ["k_x"]), (("--exclude", "include/x.h"), [])])
def test_a_header_that_a_public_one_includes(repo, flags, names):
    files = {"include/k.h": BASE + '#include "x.h"\n'}
    old, new = files | {"include/x.h": "int k_x(void);"}, files | {"include/x.h": ""}
    assert compared(repo, old, new, "--header", "include/k.h", *flags) == ([], names)


def test_a_header_that_may_be_public(repo):
    build = "install(FILES k.h DESTINATION include)\n"
    build += "if(WIN32)\ninstall(FILES k_win.h DESTINATION include)\nendif()"
    files = {"CMakeLists.txt": build, "inner.h": "int k_inner(void);"}
    old = files | {"k.h": BASE + "int k_moved(void);", "k_win.h": "int k_win(int); int k_same(void);"}
    new = files | {
        "k.h": BASE,
        "k_win.h": "int k_win(long);\nint k_same(void);\nint k_moved(void);",
        "inner.h": "",
    }
    assert compared(repo, old, new) == ([], ["k_win", "k_moved"])
    assert repo.json("diff", "--exclude", "k_win.h")["not_compared"] == []


def test_a_header_that_only_the_build_writes(repo):
    install = "install(FILES k.h ${CMAKE_BINARY_DIR}/ops.h DESTINATION include)"
    rule = "add_custom_command(OUTPUT ops.h COMMAND generate DEPENDS ops.yaml)\n"
    written = {
        "k.h": BASE,
        "ops.h": "int k_op(void);",
        "CMakeLists.txt": "install(FILES k.h ops.h DESTINATION include)",
    }
    generated = {"k.h": BASE, "ops.yaml": "op", "CMakeLists.txt": rule + install}
    assert compared(repo, written, generated) == ([], [None, "k_op"])
    repo.commit({"README": ""}, tag="v1.1.1")
    assert repo.json("diff")["not_compared"] == []
    repo.commit({"ops.yaml": "op, other"}, tag="v1.2.0")
    (entry,) = repo.json("diff")["not_compared"]
    assert "ops.h" in entry["reason"]


@pytest.mark.parametrize(("folder", "entries"), [("core", 1), ("third_party/gtest", 0)])
def test_a_changed_submodule_that_may_hold_headers(repo, folder, entries):
    repo.commit({"include/k.h": BASE})
    for digit in "12":
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{digit * 40},{folder}")
        repo.git("commit", "-qm", "Update")
        repo.git("tag", f"v{digit}.0")
    assert len(repo.json("diff", "v1.0", "v2.0")["not_compared"]) == entries


def siblings(first, second, guards=("K_H", "KS_H")):
    return {
        f"include/{name}/{name}.h": f"#ifndef {guard}\n#define {guard}\n{BASE}{text}\n#endif\n"
        for name, guard, text in zip(("k", "ks"), guards, (first, second), strict=True)
    }


F, G = "int k_f(int);", "int k_f(long);"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (siblings(F, F), siblings(F, ""), ([("k_f", "removed", True)], [])),
        (siblings(F, ""), siblings(F, F), ([("k_f", "added", False)], [])),
        (siblings(F, F), siblings(F, G), ([("k_f", "changed", True)], [])),
        (siblings(F, F), siblings("", F), ([("k_f", "removed", True)], [])),
        (siblings(F, F), siblings(G, G), ([("k_f", "changed", True)], [])),
        (siblings("", ""), siblings(F, F), ([("k_f", "added", False)], [])),
        (siblings(F, F, ("K_H", "K_H")), siblings(F, G, ("K_H", "K_H")), ([("k_f", "changed", True)], [])),
        (siblings(F, '#include "../k/k.h"\n' + F), siblings(F, '#include "../k/k.h"'), ([], [])),
    ],
)
def test_a_second_declaration_in_a_sibling_library(repo, old, new, expected):
    assert compared(repo, old, new, "--header", "include") == expected


@pytest.mark.parametrize(
    ("new", "may_break"),
    [
        ({"k.h": BASE, "k_cpu.h": '#include "k.h"\n' + F}, True),
        ({"k.h": BASE + '// #include "k_cpu.h"\n', "k_cpu.h": F}, True),
        ({"k.h": BASE + '#include "k_cpu.h"\n', "k_cpu.h": F}, False),
        ({"deeper/k.h": BASE + F}, False),
        ({"k.h.in": BASE + F}, False),
    ],
)
def test_a_function_that_moves(repo, new, may_break):
    changes, _ = compared(repo, F, {f"include/{path}": text for path, text in new.items()})
    assert changes == [("k_f", "changed", None)] * may_break


@pytest.mark.parametrize(
    ("core", "may_break"), [({"include/k.h": BASE}, True), ({"include/k.h": BASE + F}, False)]
)
def test_a_move_up_into_a_header_that_already_included_the_old_one(repo, core, may_break):
    backend = '#include "k.h"\nint k_register(void);\n'
    old = {"include/k.h": BASE + F, "include/k_backend.h": backend}
    changes, _ = compared(repo, old, core | {"include/k_backend.h": backend + F})
    assert changes == [("k_f", "changed", None)] * may_break


def test_a_header_that_is_merged_into_its_umbrella_keeps_its_functions(repo):
    old = {"include/k.h": BASE + '#include "a.h"\n', "include/a.h": F}
    assert compared(repo, old, {"include/k.h": BASE + F, "include/a.h": None}) == ([], [])


def test_a_move_below_one_umbrella_header_is_no_change(repo):
    umbrella = {"include/k.h": '#include "a.h"\n#include "b.h"\n'}
    old, new = ({"include/a.h": a, "include/b.h": b} | umbrella for a, b in ((BASE + F, ""), (BASE, F)))
    assert compared(repo, old, new) == ([], [])


def test_a_changed_submodule_that_was_not_fetched_is_not_compared(repo, tmp_path, make_repo):
    types = make_repo(tmp_path / "types")
    types.commit({"types.h": "typedef int k_index;"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", types.path, "deps/types")
    repo.commit({"include/k.h": '#include "../deps/types/types.h"\nint k_at(k_index i);'}, tag="v1.0.0")
    repo.commit(tag="v1.0.1")
    make_repo(repo.path / "deps/types", init=False).commit({"types.h": "typedef long k_index;"})
    repo.commit(tag="v2.0.0")
    assert "k_index" in repo.run("diff").stdout  # and the cache now holds that answer
    clone = repo.clone(tmp_path / "clone")
    assert "git submodule update" in clone.run("diff", "v1.0.1", "v2.0.0", exit=2).stderr
    clone.write({"include/k.h": repo.read("include/k.h") + "int k_new(void);"})
    answer = clone.json("diff", "v1.0.1")
    assert (
        answer["changes"][0]["name"] == "k_new" and "submodule update" in answer["not_compared"][0]["reason"]
    )
    assert clone.json("diff", "v1.0.0", "v1.0.1")["changes"] == []


def test_a_submodule_that_stayed_behind_in_a_pull_is_not_compared(repo, tmp_path, make_repo):
    types = make_repo(tmp_path / "types")
    types.commit({"types.h": "typedef int k_index;"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", types.path, "deps/types")
    repo.commit({"include/k.h": '#include "../deps/types/types.h"\nint k_at(k_index i);'}, tag="v1.0.0")
    later = types.commit({"types.h": "typedef long k_index;"})
    repo.git("update-index", "--cacheinfo", f"160000,{later},deps/types")
    repo.git("commit", "-qm", "Update")
    assert "git submodule update" in repo.run("diff", exit=2).stderr
