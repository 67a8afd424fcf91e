"""`--fix` rewrites only the library's names: gcc and g++ give the same object code before and after."""

import codecs
import random
import re
import subprocess

import pytest

from apidoc import Project
from apidoc.errors import ApidocError
from apidoc.upgrade import uses

KEPT = "int k_sum(int a, int b);\n#define K_NEW 8\ntypedef long k_new_t;\n"
GONE = """
/** @deprecated Use k_sum. */
int k_add(int a, int b);
/** @deprecated Use K_NEW. */
#define K_OLD 8
/** @deprecated Use k_new_t. */
typedef long k_old_t;
"""
HEADER = '#ifdef __cplusplus\nextern "C" {\n#endif\n%s#ifdef __cplusplus\n}\n#endif\n'

# In each piece of code, `@` is a number that keeps it apart from the others of its file.
USES = [
    "int f@(int a) { return k_add(a, K_OLD); }",
    "int f@(int a) { int b = a * k_add(1, 2), c = -k_add(3, 4); k_add(b, c); return b; }",
    "void f@(int a) { if (a && k_add(a, 1) > 2) k_add(a, 2); else (void)k_add(a, 3); }",
    "void f@(int a) { for (int i = 0; i < K_OLD; i++) { k_add(i, a); } k_add(a * K_OLD, 0); }",
    "int (*t@[])(int, int) = { k_add, &k_add, k_add };",
    "void g@(int, int (*)(int, int)); void f@(void) { g@(K_OLD, k_add); g@(1, &k_add); }",
    "int f@(int a) { switch (a) { case K_OLD: k_add(1, 1); } return a ? k_add(a, 1) : K_OLD; }",
    "k_old_t f@(const k_old_t *p, k_old_t n) { k_old_t v[K_OLD] = {0}; return (k_old_t)*p + n + v[1]; }",
    "#define ADD@(x) \\\n  k_add(x, sizeof(k_old_t))\nint f@(void) { return ADD@(1); }",
    "#define CHECK@(x) if (x) return 1\nint f@(void) { CHECK@(k_add(1, 2)); return 0; }",
    'const char *f@(void) { /*k_add*/ k_add(1, 2); return "k_add(1, 2)"; }',
]
CPP_USES = [
    "namespace n@ { struct S { int v; S() : v(k_add(1, 2)) {} }; S s; }",
    "int f@() { auto g = [](int a) { return ::k_add(a, 1); }; return g(static_cast<k_old_t>(2)); }",
    "template <int N, class T> T g@() { return N; } long f@() { return g@<K_OLD, k_old_t>(); }",
]
OWN = [
    "struct o@ { int (*k_add)(int, int); }; int f@(struct o@ *o) { return o->k_add(1, 2); }",
    "struct o@ { int a, k_add; }; struct o@ v@ = { .k_add = 1 }; int f@(void) { return v@.k_add; }",
    "int f@(void) { int k_sum = 0; k_sum += k_add(1, 2); return k_sum; }",
    "int f@(void) { int a = 1, *k_sum; k_sum = &a; return k_add(*k_sum, 2); }",
    "int f@(int (*k_sum)(int, int)) { return k_add(1, 2) - k_sum(3, 4); }",
    "int f@(int k_add(int, int)) { return k_add(1, 2) - k_sum(3, 4); }",
    "typedef int F@(int, int); int f@(F@ *k_sum) { return k_add(1, 2); }",
    "typedef int F@(int, int); int f@(F@ *p) { F@ (*k_sum) = p; return k_add(1, 2); }",
    "int f@(void) { enum { a, k_sum }; return k_add(a, k_sum); }",
    "int f@(void) { struct { int a; } k_sum; k_sum.a = 1; return k_add(k_sum.a, 1); }",
    "int f@(void) { typedef char k_new_t; return sizeof(k_old_t); }",
    "int f@(void) { for (int i = 0, k_sum; i < 2; i++) k_add(i, i); return 0; }",
    "#define TWICE@(k_sum) k_add(k_sum, k_sum)\nint f@(void) { return TWICE@(2); }",
    "#define NAME@(x) #x\nconst char *n@ = NAME@(k_add), *m@ = NAME@(K_OLD);",
    "#define P@(x) p@_##x\n#define q@(x) P@(x)\nint p@_k_add(int);\nint f@(void) { return q@(k_add(1)); }",
    "#define local@(x) int x = 3\nint f@(void) { local@(k_sum); return k_add(1, 2); }",
]
CPP_OWN = [
    "struct S@ { int operator==(const S@ &k_sum); };\n"
    "int S@::operator==(const S@ &k_sum) { return k_add(1, 2); }",
    "struct S@ { int k_add(int, int); int f(); }; int S@::f() { return k_add(1, 2); }",
    "struct S@ { int *k_sum(int, int); int f(); }; int S@::f() { return k_add(1, 2); }",
    "namespace n@ { int k_add(int, int); int f() { return k_add(1, 2); } }",
    "namespace n@ { int k_sum(int, int); int f() { return k_add(1, 2); } }",
    "template <class T> struct B@ {}; struct S@ { B@<int> k_sum(int, int); int f(); };\n"
    "int S@::f() { return k_add(1, 2); }",
    "int f@() { auto g = [k_sum = 1] { return k_add(1, 2); }; return g(); }",
    "int f@() { int v[2] = {1, 2}; auto [a, k_sum] = v; return k_add(a, a); }",
    "template <class k_new_t> int g@() { return sizeof(k_old_t); } int f@() { return g@<char>(); }",
    "namespace n@ { using k_new_t = char; int f() { return sizeof(k_old_t); } }",
]


@pytest.fixture(scope="module")
def library(make_repo, tmp_path_factory):
    repo = make_repo(tmp_path_factory.mktemp("fix") / "library")
    repo.commit({"include/k.h": HEADER % (KEPT + GONE)}, "v1.0.0")
    repo.commit({"include/k.h": HEADER % KEPT}, "v2.0.0")
    return Project(repo.path)


@pytest.fixture
def app(make_repo, tmp_path):
    return make_repo(tmp_path / "app", init=False)


def fix(library, app):
    return library.upgrade("v1.0.0", "v2.0.0", callers=app.path, fix=True)


def assembly(path, header):
    """Return the object code as text, with the linked symbol under its new name."""
    compiler = ["g++", "-std=c++17"] if path.suffix == ".cpp" else ["gcc"]
    command = [*compiler, "-S", "-w", "-o-", "-include", header, path]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return re.sub(r'^[^"\n]*$', lambda line: re.sub(r"\bk_add\b", "k_sum", line[0]), text, flags=re.MULTILINE)


@pytest.mark.parametrize("suffix, plain, own", [(".c", USES, OWN), (".cpp", USES + CPP_USES, OWN + CPP_OWN)])
def test_generated_callers_keep_their_object_code(library, app, tmp_path, suffix, plain, own):
    draw = random.Random(suffix)
    files = {}
    for kind, pieces in (("plain", plain), ("own", own)):
        for number, piece in enumerate(pieces):
            chosen = draw.sample([piece, *draw.sample(plain, 2)], 3)
            code = "".join(each.replace("@", str(index)) + "\n" for index, each in enumerate(chosen))
            space = draw.choice([" ", "  ", " /* k_sum */ "])
            files[f"{kind}{number}{suffix}"] = code.replace(" ", space).replace(
                "\n", draw.choice(["\n", "\r\n"])
            )
    app.write({name: code.encode() for name, code in files.items()})
    (both := tmp_path / "both.h").write_text(HEADER % (KEPT + GONE))
    (new := tmp_path / "new.h").write_text(HEADER % KEPT)
    before = {name: assembly(app.path / name, both) for name in files}
    guide = fix(library, app)
    for name in files:
        assert assembly(app.path / name, new if name.startswith("plain") else both) == before[name], files[
            name
        ]
    assert {use.file for use in guide.uses} == {name for name in files if name.startswith("own")}


@pytest.mark.parametrize("code", OWN + CPP_OWN)
def test_a_file_with_a_name_of_its_own_is_listed_and_left(library, app, code):
    app.write({"a.cpp": code.replace("@", "")})
    guide = fix(library, app)
    assert guide.edits == () and guide.uses and not any(use.is_fixable for use in guide.uses)
    assert "may be a name of the caller's own at a.cpp:" in guide.diagnostics[-1].message


def test_a_declaration_counts_in_each_file_that_is_compiled_with_it(library, app):
    call = "int S::f() { return k_add(1, 2); }\n"
    files = {
        "inc/s.h": "struct S { int k_add(int, int); int f(); };",
        "inc/all.h": '#include "s.h"',
        "member.cpp": "#include <inc/all.h>\n" + call,
        "computed.cpp": "#include CONFIG_HEADER\n" + call,
        "macro.h": "#define ADD(x) k_add(x, x)",
        "local.c": '#include "macro.h"\nint f(int k_sum) { return ADD(k_sum); }',
    }
    app.write(files)
    assert fix(library, app).edits == ()
    (app.path / "computed.cpp").unlink()
    app.write({"apart.cpp": call})
    assert [edit.path for edit in fix(library, app).edits] == ["apart.cpp"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_file_keeps_its_encoding_and_byte_order(library, app, encoding):
    code = "\ufeff// 和 😀\r\nint n = k_add(1, 2);\r\n"
    app.write({"a.c": code.encode(encoding)})
    fix(library, app)
    assert (app.path / "a.c").read_bytes() == code.replace("k_add", "k_sum").encode(encoding)


def test_a_file_in_which_a_backslash_may_be_half_of_a_character_is_left(library, app):
    app.write({"a.c": 'puts("表"); puts("; k_add(1, 2);");'.encode("shift_jis")})
    assert fix(library, app).edits == ()


def test_a_file_that_is_saved_during_the_run_is_not_overwritten(library, app, monkeypatch):
    app.write({"a.c": "int n = k_add(1, 2);", "b.c": "int n = k_add(1, 2);"})
    find_references = uses.find_references

    def save_and_go_on(*arguments):
        app.write({"b.c": "int n = k_add(1, 2); int k_sum;"})
        return find_references(*arguments)

    monkeypatch.setattr(uses, "find_references", save_and_go_on)
    with pytest.raises(ApidocError, match=r"b\.c"):
        fix(library, app)
    assert (app.read("a.c"), app.read("b.c")) == ("int n = k_add(1, 2);", "int n = k_add(1, 2); int k_sum;")


def test_a_symlink_stays_one_and_its_target_is_edited_once(library, app):
    app.write({"a.c": "int n = k_add(1, 2);"})
    (app.path / "link.c").symlink_to("a.c")
    guide = fix(library, app)
    assert [edit.path for edit in guide.edits] == ["a.c"] and guide.uses == ()
    assert (app.path / "link.c").is_symlink() and app.read("link.c") == "int n = k_sum(1, 2);"


def test_every_source_is_scanned_or_named(library, make_repo, tmp_path):
    app, code = make_repo(tmp_path / "app"), "int n = k_add(1, 2);\n"
    scanned = dict.fromkeys(["a.cppm", "a.ixx", "a.mm", "a.C", "a.txx", "a.h.cmake", "Core", "a.tbl"], code)
    scanned["objc.m"] = '#import <lib/Core>\n#include "a.tbl"\n' + code
    named = dict.fromkeys(["matlab.m", "grammar.y", "made.c"], code) | {"odd.c": codecs.BOM_UTF16_LE + b"k"}
    app.write(
        scanned | named | {".gitignore": "made.c\nbuild\nlogs\n", "build/x/a.c": code, "logs/a.txt": code}
    )
    (tmp_path / "outside.c").write_text(code)
    (app.path / "link.c").symlink_to(tmp_path / "outside.c")
    guide = fix(library, app)
    assert {edit.path for edit in guide.edits} == set(scanned)
    assert {note.file for note in guide.diagnostics if "Passed over" in note.message} == {
        *named,
        "build",
        "link.c",
    }
    assert (tmp_path / "outside.c").read_text() == code


@pytest.mark.parametrize(
    ("code", "is_rewritten"),
    [
        ("void *t[] = {" + "k_add, &k_add, " * 3000 + "};", True),
        ('#include "' + "a/" * 50_000 + "\nint a = K_OLD;", True),
        ("int a = " + "(" * 2000 + "b * K_OLD" + ")" * 2000 + ";", False),
        ("int " + "n::" * 2000 + "k_add(int, int);", False),
    ],
    ids=["table", "include", "brackets", "scopes"],
)
def test_long_or_deep_code_costs_no_other_file(library, app, code, is_rewritten):
    app.write({"odd.cpp": code, "two\nlines.c": "int a = K_OLD;"})
    fix(library, app)
    assert app.read("two\nlines.c") == "int a = K_NEW;"
    renamed = code.replace("k_add", "k_sum").replace("K_OLD", "K_NEW")
    assert app.read("odd.cpp") == (renamed if is_rewritten else code)


@pytest.mark.parametrize(("format", "name"), [("json", "caf?.c"), ("sarif", "caf%E9.c")])
def test_a_file_name_that_is_not_utf_8(repo, app, tmp_path, format, name):
    app.write({"caf\udce9.c": "int a = K_OLD;"})
    repo.commit({"include/k.h": KEPT + GONE}, "v1.0.0")
    repo.commit({"include/k.h": KEPT})
    output = tmp_path / "uses"
    repo.run("upgrade", "v1.0.0", "--callers", app.path, "--format", format, "--output", output, exit=1)
    assert f'"{name}"' in output.read_text()
