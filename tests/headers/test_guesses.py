"""Stand-ins for SDK headers, and the evidence that a guess or a list of headers is held against."""

import pytest

from apidoc.config import HeaderSettings
from apidoc.headers.discovery import discover
from apidoc.headers.gather import gather
from apidoc.sources.tree import FolderTree

INSTALL = "install(FILES {} DESTINATION include)\n"


def functions(prefix, count):
    return "".join(f"int {prefix}_{n}(void);\n" for n in range(count))


@pytest.mark.parametrize(
    ("spelling", "path", "beside", "is_followed"),
    [
        ('"gpu.h"', "rust/k-sys/bindgen-stubs/gpu.h", {}, False),
        ('"gpu.h"', "src/mock_sdk/gpu.h", {}, False),
        ('"gpu.h"', "go/include/gpu.h", {"go/go.mod": ""}, False),
        ("<gpu.h>", "src/wrap/gpu.h", {"src/Makefile": "OBJECTS = wrap/gpu.o"}, False),
        ("<gpu.h>", "src/wrap/gpu.h", {"src/Makefile": "CFLAGS = -Iwrap"}, True),
        ("<gpu.h>", "src/wrap/gpu.h", {"src/CMakeLists.txt": "include_directories(${TOP}/wrap)"}, True),
        ('"gpu.h"', "src/wrap/gpu.h", {}, True),
        ("<k_gpu.h>", "src/wrap/k_gpu.h", {}, True),
    ],
)
def test_a_stand_in_is_not_the_sdk_s_header(tree, spelling, path, beside, is_followed):
    files = {"src/api/k.h": f"#include {spelling}\nint k_run(void);", path: "typedef int gpu_t;"}
    written = tree(files | beside | {"CMakeLists.txt": INSTALL.format("src/api/k.h")}, headers=())
    assert (path in discover(written).headers) == is_followed
    assert bool(gather(written, ["src/api/k.h"], HeaderSettings()).headers[0].includes) == is_followed


def test_a_binding_s_include_folder_is_not_the_library_s(tree):
    written = tree({"rust/Cargo.toml": ""}, headers=["c/include/k.h", "rust/include/gpu.h"])
    assert discover(written).headers == ("c/include/k.h",)


def test_the_template_that_the_build_fills_in_is_the_one_included(tree):
    cmake = "configure_file(cmake/conf.h.in conf.h)\n" + INSTALL.format("k.h ${CMAKE_BINARY_DIR}/conf.h")
    files = {"k.h": '#include "conf.h"\nint k(void);', "conf.h.in": "", "cmake/conf.h.in": ""}
    assert discover(tree(files | {"CMakeLists.txt": cmake}, headers=())).headers == ("cmake/conf.h.in", "k.h")


def test_headers_installed_for_a_header_only_mode_are_not_public(tree):
    cmake = INSTALL.format("include/k.h include/k_source.h src/inner.h")
    files = {"CMakeLists.txt": cmake, "include/k_source.h": '#include "../src/k.c"', "src/k.c": ""}
    found = discover(tree(files, headers=["include/k.h", "src/inner.h"]))
    assert found.headers == ("include/k.h", "include/k_source.h")


@pytest.mark.parametrize(("own", "headers"), [("int k_run(void);", ("k.h",)), ("", ("common.h", "k.h"))])
def test_a_header_that_is_rewritten_takes_its_includes_along_only_as_an_umbrella(tree, own, headers):
    cmake = "add_custom_command(OUTPUT ${CMAKE_BINARY_DIR}/out/k.h COMMAND rewrite)\n"
    files = {"CMakeLists.txt": cmake + INSTALL.format("${CMAKE_BINARY_DIR}/out/k.h")}
    written = tree(files | {"k.h": f'#include "common.h"\n{own}'}, headers=["common.h"])
    assert discover(written).headers == headers


def test_a_bundled_dependency_is_not_the_library(tree):
    headers = ["deps/mpi/include/mpi.h", "include/k.h", "include/external/x.h"]
    found = discover(tree({"CMakeLists.txt": INSTALL.format(" ".join(headers))}, headers=headers))
    assert found.headers == ("include/external/x.h", "include/k.h")


def test_the_examples_say_what_is_public(tree):
    files = {
        "src/platform.h": functions("os", 3),
        "src/net.h": '#include "mat.h"\nnamespace k { class Net {}; }',
        "src/mat.h": "namespace k { class Mat {}; }",
        "src/util.h": "namespace k { class Pool {}; }",
        "src/net.cpp": "",
        "examples/common/util.h": "",
        "examples/run.cpp": '#include "net.h"\n#include "util.h"',
    }
    found = discover(tree(files, headers=()))
    assert (found.headers, found.possible) == (("src/mat.h", "src/net.h"), ("src/platform.h",))


@pytest.mark.parametrize(("mark", "possible"), [("", ("src/pool.h",)), ("K_API ", ())])
def test_what_an_example_includes_may_be_public_unless_it_is_not_exported(tree, mark, possible):
    files = {"include/k.h": f"{mark}int k_run(void);", "examples/run.c": '#include "k.h"\n#include "pool.h"'}
    found = discover(tree(files, headers=["src/pool.h"]))
    assert (found.headers, found.possible) == (("include/k.h",), possible)


def test_a_link_to_the_including_header_is_not_the_sdk_s(repo):
    repo.write({"include/k/gpu.h": "#include <gpu.h>\nint k_run(void);", "rust/Makefile": ""})
    (repo.path / "rust/include").symlink_to("../include")
    repo.commit({"CMakeLists.txt": INSTALL.format("include/k/gpu.h") + "include_directories(include/k)"})
    assert discover(FolderTree(repo.path)).headers == ("include/k/gpu.h",)


@pytest.mark.parametrize(("name", "is_umbrella"), [("blur.h", True), ("common.h", False)])
def test_an_umbrella_header_says_what_is_public(tree, name, is_umbrella):
    files = {
        name: '#include "ops/box.h"\n#include "ops/gauss.h"',
        "ops/box.h": functions("blur_box", 2),
        "ops/gauss.h": functions("blur_gauss", 2),
        "timer.h": functions("now", 3),
    }
    expected = ("blur.h", "ops/box.h", "ops/gauss.h") if is_umbrella else ("timer.h",)
    assert discover(tree(files, headers=())).headers == expected


@pytest.mark.parametrize(("header", "bump"), [("timer.h", None), ("include/timer.h", "major")])
def test_no_version_bump_rests_on_a_guess_that_looks_wrong(repo, header, bump):
    repo.commit({header: functions("now", 3), "src/ops/blur.h": functions("blur", 1)}, tag="v1.0.0")
    notes = {"CHANGELOG.md": "## 1.0.1\n\n- Removed `now_2`.\n"}
    repo.commit({header: functions("now", 2), "src/ops/blur.h": functions("blur", 12)} | notes, tag="v1.0.1")
    answer = repo.json("diff", "v1.0.0", "v1.0.1")
    assert (answer["bump"], [change["name"] for change in answer["changes"]]) == (bump, ["now_2"])
    assert [entry["file"] for entry in answer["not_compared"]] == ([] if bump else ["src/ops/blur.h"])
    assert ("Smallest fitting" in repo.run("diff", "v1.0.0", "v1.0.1").stdout) == bool(bump)
    assert ("version-too-low" in repo.run("check", "v1.0.1").stdout) == bool(bump)


@pytest.mark.parametrize("is_new_file", [True, False])
def test_a_header_that_is_installed_after_init_is_noticed(repo, is_new_file):
    later = {"src/gemm.h": "int k_gemm(void);"}
    first = {"src/k.h": "int k_run(void);", "CMakeLists.txt": INSTALL.format("src/k.h")}
    repo.commit(first | ({} if is_new_file else later), tag="v1.0.0")
    repo.run("init")
    repo.commit(later | {"CMakeLists.txt": INSTALL.format("src/k.h src/gemm.h")})
    assert [entry["file"] for entry in repo.json("diff")["not_compared"]] == ["src/gemm.h"]
    assert repo.json("diff", "--exclude", "src/gemm.h")["not_compared"] == []


def test_a_guess_yields_to_the_install_rules_of_the_other_revision(repo):
    counts = {"k": 3, "pool": 3, "log": 1, "tools/dump": 1}
    repo.commit(
        {f"{stem}.h": functions(stem.rpartition("/")[2], n) for stem, n in counts.items()}, tag="v1.0.0"
    )
    repo.commit({"CMakeLists.txt": INSTALL.format("k.h tools/dump.h")}, tag="v1.0.1")
    answer = repo.json("diff", "v1.0.0", "v1.0.1")
    assert (answer["changes"], answer["not_compared"]) == ([], [])


def test_the_build_is_not_read_while_it_and_the_list_of_headers_stay(repo, monkeypatch):
    files = {"k.h": "int k_a(void);", "inner.h": "", "CMakeLists.txt": INSTALL.format("k.h")}
    repo.commit(files | {"apidoc.toml": '[headers]\npaths = ["k.h"]'}, tag="v1.0.0")
    repo.commit({"k.h": "int k_a(void);\nint k_b(void);", "inner.h": "int inner(void);"})
    monkeypatch.delattr("apidoc.headers.discovery.discover")
    assert [change["name"] for change in repo.json("diff")["changes"]] == ["k_b"]
