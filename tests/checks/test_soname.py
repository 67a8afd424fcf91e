"""The rule on sonames."""

import subprocess

import pytest

from apidoc.build import libraries

OLD, BROKEN, EXTENDED = (
    "int k_run(int a);\n",
    "int k_run(int a, int b);\n",
    "int k_run(int a);\nint k_new(void);\n",
)
SETTINGS = '[headers]\npaths = ["*.h"]\n[rules]\n' + "".join(
    f'{name}-notes = "off"\n' for name in ("missing-from", "wrong-in", "unknown-in")
)


def cmake(number, version="1.0.0", name="k"):
    return (
        f"project(k VERSION {version})\nset({name}_ABI {number})\nadd_library({name} SHARED k.c)\n"
        f"set_target_properties({name} PROPERTIES SOVERSION ${{{name}_ABI}} PUBLIC_HEADER {name}.h)\n"
    )


def found(repo, *arguments):
    return [f for f in repo.json("check", *arguments)["findings"] if f["rule"] == "soname"]


@pytest.fixture
def released(repo):
    repo.commit({"apidoc.toml": SETTINGS, "k.h": OLD, "CMakeLists.txt": cmake(5)}, "v1.0.0")
    return repo


def test_a_break_under_the_same_soname_points_at_the_number(released):
    released.commit({"k.h": BROKEN}, "v2.0.0")
    (finding,) = found(released, "v2.0.0")
    assert (finding["symbol"], finding["file"], finding["line"]) == ("k_run", "CMakeLists.txt", 2)
    assert "libk.so.5" in finding["message"]


@pytest.mark.parametrize(
    ("header", "number", "count"), [(BROKEN, 6, 0), (EXTENDED, 5, 0), (EXTENDED, 6, 1), (OLD, 4, 1)]
)
def test_the_soname_moves_with_a_break_alone(released, header, number, count):
    released.commit({"k.h": header, "CMakeLists.txt": cmake(number, "1.1.0")}, "v1.1.0")
    assert len(found(released, "v1.1.0")) == count


@pytest.mark.parametrize("number", ["${PROJECT_VERSION_MAJOR}", "${PROJECT_VERSION}"])
def test_one_that_follows_the_version_moves_freely(repo, number):
    for version in ("1.0.0", "2.0.0"):
        repo.commit(
            {"apidoc.toml": SETTINGS, "k.h": OLD, "CMakeLists.txt": cmake(number, version)}, f"v{version}"
        )
    assert found(repo, "v2.0.0") == []


def test_a_break_of_sources_alone_needs_none(repo):
    repo.commit(
        {"apidoc.toml": SETTINGS, "k.h": OLD + "#define K_A 1\n", "CMakeLists.txt": cmake(5)}, "v1.0.0"
    )
    repo.commit({"k.h": OLD}, "v2.0.0")
    assert found(repo, "v2.0.0") == []


@pytest.mark.parametrize(("info", "advice"), [("4:0:2", "to 4:0:0"), ("3:1:1", "to 4:0:0"), ("4:0:0", None)])
def test_libtool_subtracts_the_age(repo, info, advice):
    rules = "lib_LTLIBRARIES = libk.la\nlibk_la_LDFLAGS = -version-info {}\n"
    repo.commit({"apidoc.toml": SETTINGS, "k.h": OLD, "Makefile.am": rules.format("3:0:1")}, "v1.0.0")
    repo.commit({"k.h": BROKEN, "Makefile.am": rules.format(info)}, "v2.0.0")
    assert [advice in finding["message"] for finding in found(repo, "v2.0.0")] == [True] * bool(advice)


@pytest.mark.parametrize(
    ("k", "j", "named"), [(5, 8, []), (5, 7, ["libj.so.7"]), (6, 7, ["libj.so.7", "libk.so.6"])]
)
def test_each_library_answers_for_its_own_headers(repo, k, j, named):
    files = {"apidoc.toml": SETTINGS, "k.h": OLD, "j.h": '#include "k.h"\nint j_a(void);\nint j_b(void);\n'}
    repo.commit(files | {"CMakeLists.txt": cmake(5) + cmake(7, name="j")}, "v1.0.0")
    repo.commit(
        {"j.h": '#include "k.h"\nint j_a(void);\n', "CMakeLists.txt": cmake(k) + cmake(j, name="j")}, "v2.0.0"
    )
    messages = " ".join(finding["message"] for finding in found(repo, "v2.0.0"))
    assert [name for name in ("libj.so.7", "libk.so.5 of", "libk.so.6") if name in messages] == named


@pytest.mark.parametrize(("number", "symbols"), [(6, []), (5, ["k_new"])])
def test_a_pull_request_answers_for_its_own_break_unless_the_soname_has_moved(repo, number, symbols):
    repo.commit({"apidoc.toml": SETTINGS, "k.h": EXTENDED, "CMakeLists.txt": cmake(5)}, "v1.0.0")
    base = repo.commit({"k.h": BROKEN + "int k_new(void);\n", "CMakeLists.txt": cmake(number)})
    repo.commit({"k.h": BROKEN})
    assert [finding["symbol"] for finding in found(repo, "--base", base)] == symbols


@pytest.mark.parametrize(("built", "count"), [(5, 1), (6, 0)])
def test_the_built_library_has_the_last_word(released, tmp_path, built, count):
    released.commit({"k.h": BROKEN, "CMakeLists.txt": cmake(11 - built)})
    library = tmp_path / "libk.so"
    command = ["gcc", "-shared", f"-Wl,-soname,libk.so.{built}", "-o", library, "-xc", "-"]
    subprocess.run(command, input=b"int k_run(int a, int b) { return a; }", check=True)
    assert len(found(released, "--library", library)) == count


def test_a_needless_move_in_a_pull_request_is_its_own_with_a_built_library_too(released, tmp_path):
    base = released.commit({"CMakeLists.txt": cmake(5, "1.0.1")})
    released.commit({"CMakeLists.txt": cmake(6)})
    library = tmp_path / "libk.so"
    command = ["gcc", "-shared", "-Wl,-soname,libk.so.6", "-o", library, "-xc", "-"]
    subprocess.run(command, input=b"int k_run(int a) { return a; }", check=True)
    assert len(found(released, "--base", base, "--library", library)) == 1


def test_the_build_is_not_read_without_cause(released, monkeypatch):
    released.commit({"k.h": EXTENDED}, "v1.1.0")
    monkeypatch.delattr(libraries, "SharedLibraries")
    assert found(released, "v1.1.0") == []


@pytest.mark.parametrize(("number", "lines"), [("2026010112", [2]), ("9" * 5000, [])], ids=len)
def test_a_long_number(repo, number, lines):
    repo.commit({"apidoc.toml": SETTINGS, "k.h": OLD, "CMakeLists.txt": cmake(number)}, "v1.0.0")
    repo.commit({"k.h": BROKEN})
    assert [finding["line"] for finding in found(repo)] == lines


def test_a_build_that_was_not_read_to_the_end_is_no_silent_pass(released):
    released.commit({"k.h": BROKEN, "CMakeLists.txt": cmake(5) + "function(f)\nf()\nendfunction()\nf()\n"})
    assert "check by hand whether its soname needs raising" in released.run("check").stderr
