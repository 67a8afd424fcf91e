"""A caller's uses are found in its code alone, agree with the compiler, and are renamed byte for byte."""

import json
import re
import subprocess

import pytest

from apidoc import Project, limits

OLD = """
#define K_VERSION 1
#define K_AT_LEAST(n) (K_VERSION >= (n))
#define K_GONE 4
#define K_OLD_LIMIT 8
enum k_mode { K_FAST, K_SLOW };
struct k_size { int rows, columns; };
struct k_grown { int a; };
typedef struct k_progress { int done; } k_progress;
struct k_stat { int a; };
int k_stat(void);
int k_sum(int n);
int k_pick(int n);
int k_drop(void);
int k_legacy(void);
int k_scale(float x);
int k_keep(void);
"""
NEW = """
#define K_VERSION 2
#define K_AT_LEAST(n) (K_VERSION >= (n))
#define K_NEW_LIMIT 8
enum k_mode { K_FAST, K_EXACT, K_SLOW };
struct k_size { int rows; };
struct k_grown { int a, b; };
typedef struct k_state { int done; } k_state;
typedef k_state k_progress;
struct k_stat { int a; };
/** @deprecated Use k_add. */
int k_sum(int n);
int k_add(int n);
int k_pick(int n, int m);
/** @deprecated Use k_scale_by. */
int k_scale(float x);
int k_scale_by(float x, float by);
#ifdef K_COMPAT
int k_legacy(void);
#endif
int k_keep(void);
"""


@pytest.fixture(scope="module")
def library(make_repo, tmp_path_factory):
    repo = make_repo(tmp_path_factory.mktemp("upgrade") / "library")
    repo.commit({"include/k.h": "int k_keep(void);\nint k_pick(void);\n"}, "v0.8.0")
    repo.commit({"include/k.h": "int k_keep(void);\nint k_pick(int n);\n"}, "v0.9.0")
    repo.commit({"include/k.h": OLD}, "v1.0.0")
    repo.commit({"include/k.h": NEW}, "v2.0.0")
    repo.write({"apidoc.toml": '[replacements]\nK_OLD_LIMIT = "K_NEW_LIMIT"\n'})
    return repo


@pytest.fixture
def app(make_repo, tmp_path):
    return make_repo(tmp_path / "app", init=False)


def upgrade(library, app, files, **options):
    app.write(files if isinstance(files, dict) else {"main.c": files})
    return Project(library.path).upgrade("v1.0.0", "v2.0.0", callers=app.path, **options)


@pytest.mark.parametrize(
    "code, expected",
    [
        ("k_drop();", "k_drop:1:True"),
        ("return ::k_drop();", "k_drop:1:True"),
        ('/* k_drop */ "k_drop"; R"(k_drop)"; my_k_drop(); k_drop_all(); // k_drop', ""),
        ("x.k_drop(); x->k_drop(); other::k_drop(); x.\n  k_drop();", ""),
        ("#define CALL() \\\n  k_drop()", "k_drop:2:True"),
        ("#define CALL() \\\r\n  k_drop()\r\nk_pick(1);", "k_drop:2:True k_pick:3:True"),
        ("#define PASTE(x) k_drop##x\n#include <k_drop.h>\n#error k_drop", ""),
        ("k_sum(1); k_sum(2);", "k_sum:1:False"),
        ("struct k_stat s;", ""),
        ("k_legacy();", "k_legacy:1:None"),
        ("k_progress p;\np.done = 1;\nstruct k_progress q;", "k_progress:1:None k_progress:3:True"),
        ("k_stat();", "k_stat:1:True"),
        ("int mode = K_SLOW;", "K_SLOW:1:False"),
        ("struct k_grown g;", "k_grown:1:False"),
        ("struct k_size s;\ns.columns = 1;", "k_size:1:None k_size:2:True"),
        ("struct k_size s;\ns.rows = other.columns;", "k_size:1:None"),
        ("#if 0\nk_drop();\n#endif", ""),
        ("\ufeff#if K_VERSION < 2\nk_drop();\n#else\nk_pick(1);\n#endif", "k_pick:4:True"),
        ("#if defined(USE_K) && !K_AT_LEAST(2)\nk_drop();\n#endif", ""),
        ("#if defined(USE_K) && K_VERSION * 100 >= 0x96\nk_drop();\n#endif", "k_drop:2:True"),
        ("#if K_VERSION == 2\n#elif 1\nk_drop();\n#endif", ""),
        ("#if K_VERSION > 1 ? 0 : 1\nk_drop();\n#endif", ""),
        ("#if K_VERSION > OTHER(1)\nk_drop();\n#endif", "k_drop:2:None"),
        ("#ifdef HAVE_K_DROP\nk_drop();\n#endif", "k_drop:2:None"),
        ("#ifdef K_GONE\nk_drop();\n#endif\n#if defined K_GONE\n#endif", "K_GONE:1:None K_GONE:4:None"),
        ("#ifndef K_GONE\n#define K_GONE 4\n#endif\nint n = K_GONE;", "K_GONE:1:None K_GONE:4:None"),
        ("#endif\n#else\n#if (\n#if 1/0\n#if", ""),
    ],
)
def test_a_use_is_in_code_that_would_be_compiled(library, app, code, expected):
    uses = upgrade(library, app, code).uses
    assert " ".join(f"{use.name}:{use.line}:{use.breaking}" for use in uses) == expected


def test_the_uses_that_break_are_the_lines_at_which_gcc_stops(library, app):
    statements = [
        "k_keep()",
        "k_drop()",
        "k_sum(1)",
        "k_pick(1)",
        "K_GONE",
        "K_SLOW",
        "sizeof(struct k_grown)",
    ]
    code = "#include <k.h>\nint main(void) {\n" + "".join(f"(void){each};\n" for each in statements) + "}\n"
    uses = upgrade(library, app, code).uses
    command = ["gcc", "-fsyntax-only", "-Werror=implicit-function-declaration", f"-I{library.path}/include"]
    errors = subprocess.run([*command, app.path / "main.c"], capture_output=True, text=True).stderr
    stops = [int(line) for line in re.findall(r"main\.c:(\d+):\d+: error", errors)]
    assert [use.line for use in uses if use.breaking] == stops == [4, 6, 7]


def test_fix_renames_only_what_is_the_same_and_keeps_every_other_byte(library, app):
    code = b'\xef\xbb\xbf/* caf\xe9 k_sum */\r\nk_sum(k_sum(K_OLD_LIMIT)); "k_sum";\r\nk_scale(1); k_pick(1);'
    assert len(upgrade(library, app, code, fix=True, dry_run=True).edits) == 1
    assert (app.path / "main.c").read_bytes() == code
    left = upgrade(library, app, code, fix=True).uses
    fixed = code.replace(b"k_sum(", b"k_add(").replace(b"K_OLD", b"K_NEW")
    assert (app.path / "main.c").read_bytes() == fixed
    assert [use.name for use in left] == ["k_pick", "k_scale"]


def test_fix_edits_nothing_outside_the_named_folder(library, make_repo, tmp_path):
    repo = make_repo(tmp_path / "both")
    repo.write({"named/a.c": "k_sum(1);", "other/b.c": "k_sum(1);"})
    (repo.path / "named/link.c").symlink_to("../other/b.c")
    repo.commit()
    guide = Project(library.path).upgrade("v1.0.0", "v2.0.0", callers=repo.path / "named", fix=True)
    assert (repo.read("named/a.c"), repo.read("other/b.c")) == ("k_add(1);", "k_sum(1);")
    assert [use.file for use in guide.uses] == ["named/link.c"]


def test_a_past_revision_is_read_and_never_edited(library, repo):
    repo.commit({"src/a.cu": "k_drop();"}, "then")
    repo.commit({"src/a.cu": "k_keep();"})
    arguments = "upgrade", "v1.0.0", "v2.0.0", "--callers", repo.path
    assert library.json(*arguments)["uses"] == []
    assert library.json(*arguments, "--callers-at", "then", exit=1)["uses"][0]["file"] == "src/a.cu"
    assert "on disk" in library.run(*arguments, "--callers-at", "then", "--fix", exit=2).stderr
    assert "has no revision never" in library.run(*arguments, "--callers-at", "never", exit=2).stderr


def test_a_file_that_cannot_be_read_is_named_and_passed_over(library, app, monkeypatch):
    monkeypatch.setattr(limits, "SOURCE_BYTES", 10_000)
    files = {
        "binary.c": b"k_drop();\0",
        "huge.c": "k_drop();" * 2000,
        "vendor/k.h": OLD,
        "main.c": "k_keep();",
    }
    guide = upgrade(library, app, files)
    assert guide.uses == ()
    assert [note.file for note in guide.diagnostics if "Passed over" in note.message] == [
        "binary.c",
        "huge.c",
        "vendor/k.h",
    ]


@pytest.mark.parametrize(
    "code, lowest",
    [
        ("k_keep();", "v0.8.0"),
        ("k_pick(1);", "v0.9.0"),
        ("k_drop();", "v1.0.0"),
        ("k_drop(); k_add(1);", None),
    ],
)
def test_the_lowest_release_has_all_that_the_caller_uses(library, app, code, lowest):
    assert upgrade(library, app, code).lowest == lowest


def test_a_folder_with_no_source_is_an_error(library, app):
    app.write({"README": "k_drop"})
    assert "holds no C" in library.run("upgrade", "v1.0.0", "--callers", app.path, exit=2).stderr


def test_the_formats_for_ci_point_at_the_callers_lines(library, app):
    app.write({"main.c": "\nk_drop();\nk_sum(1);"})
    arguments = "upgrade", "v1.0.0", "v2.0.0", "--callers", app.path, "--format"
    github = library.run(*arguments, "github", exit=1).stdout
    assert "::error file=main.c,line=2,title=breaking-use::k_drop was removed in v2.0.0." in github
    sarif = json.loads(library.run(*arguments, "sarif", exit=1).stdout)
    assert [result["level"] for result in sarif["runs"][0]["results"]] == ["error", "warning"]
    gitlab = json.loads(library.run(*arguments, "gitlab", exit=1).stdout)
    assert [issue["location"]["lines"]["begin"] for issue in gitlab] == [2, 3]
