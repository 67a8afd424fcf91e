"""Which evidence decides the public headers, and what the user is told."""

import pytest

from apidoc.config import HeaderSettings
from apidoc.headers.discovery import as_patterns, discover
from apidoc.headers.gather import gather, public_headers

MARK = '#define K_PUB __attribute__((visibility("default")))\n'


def installing(*paths):
    return {"CMakeLists.txt": f"install(FILES {' '.join(paths)} DESTINATION include/k)"}


@pytest.mark.parametrize(
    ("files", "headers", "possible", "evidence"),
    [
        (
            installing("src/util/a.h") | {"src/util/a.h": "int a(void);", "include/b.h": "int b(void);"},
            ["src/util/a.h"],
            [],
            "CMakeLists.txt:1 installs 1 header.",
        ),
        (
            {
                "k.map": "K_1 { global: k_a; local: k_b; };",
                "src/a.h": "int k_a(void);",
                "b.h": "int k_b(void);",
            },
            ["src/a.h"],
            [],
            "k.map exports their functions",
        ),
        (
            {"src/m.h": MARK, "src/a.h": '#include "m.h"\nK_PUB int a(void);', "b.h": "int b(void);"},
            ["src/a.h", "src/m.h"],
            [],
            "K_PUB marks their functions",
        ),
        (
            {
                "include/a.h": "K_EXPORT int a(void);",
                "include/types.h": "typedef int t;",
                "include/b.h": "int b(void);",
                "src/c.h": "K_EXPORT int c(void);",
            },
            ["include/a.h", "include/types.h"],
            ["include/b.h", "src/c.h"],
            "K_EXPORT marks their functions",
        ),
        (
            {
                "k.h": "K_API int k(void);",
                "k_ops.hpp": "template <class T> void op(T);",
                "core/log.h": "K_API int log(void);",
                "core/events.h": "enum { ENABLE_API };\nint on(void);",
                "core/log.c": "",
            },
            ["k.h", "k_ops.hpp"],
            ["core/log.h"],
            "K_API marks their functions",
        ),
        (
            installing("k.h", "stdint.h") | {"k.h": "int k(void);", "stdint.h": "typedef __int64 int64_t;"},
            ["k.h"],
            [],
            "CMakeLists.txt:1 installs",
        ),
        (
            {
                "CMakeLists.txt": "project(k)\nadd_subdirectory(zip)",
                "zip/CMakeLists.txt": "project(zip)\ninstall(FILES zip.h TYPE INCLUDE)",
                "zip/zip.h": "int zip(void);",
                "include/k.h": "int k(void);",
            },
            ["include/k.h"],
            ["zip/zip.h"],
            "Only the project in zip/ installs headers",
        ),
        (
            {
                "src/Makefile": "install:\n\tcp k.h /usr/include",
                "src/k.h": "int k(void);",
                "include/shim.h": "int shim(void);",
            },
            ["src/k.h"],
            [],
            "src/Makefile:2 installs 1 header.",
        ),
        (
            installing("a.hpp") | {"a.hpp": "class A {};", "include/k.h": "int k(void);"},
            ["a.hpp"],
            ["include/k.h"],
            "CMakeLists.txt:1 installs",
        ),
        (
            {
                "k.h": "".join(f"int k_{n}(void);\n" for n in range(11)),
                "k_ops.hpp": "template <class T> void op(T);",
                "src/hash.h": "HASH_API int hash(void);",
            },
            ["k.h", "k_ops.hpp"],
            [],
            "their names and their functions suggest it",
        ),
        (
            {"Makefile.am": "noinst_HEADERS = include/b.h", "include/a.h": "", "include/b.h": "int b(void);"},
            ["include/a.h"],
            [],
            "they lie in an include folder",
        ),
        (
            {
                "CMakeLists.txt": "install(FILES a.h TYPE INCLUDE)\nexecute_process(OUTPUT_VARIABLE H)\n"
                "install(FILES ${H} TYPE INCLUDE)",
                "a.h": "int a(void);",
                "include/b.h": "int b(void);",
            },
            ["a.h"],
            ["include/b.h"],
            "What CMakeLists.txt:3 installs is known only when the build runs.",
        ),
        (
            installing("version.h") | {"version.h": "#define K_V 1", "include/b.h": "int b(void);"},
            ["include/b.h", "version.h"],
            [],
            "No install rule names the others",
        ),
        (
            {
                "README.md": "#include <b.h>",
                "a.h": "int a_x(void);\nint a_y(void);",
                "b.h": "int b_x(void);\nint b_y(void);",
            },
            ["b.h"],
            ["a.h"],
            "their names and their functions suggest it",
        ),
    ],
)
def test_the_strongest_evidence_decides(tree, files, headers, possible, evidence):
    found = discover(tree(files, headers=()))
    assert (list(found.headers), list(found.possible)) == (headers, possible)
    assert evidence in " ".join(found.evidence)


def test_what_public_headers_include_by_default_is_public(tree):
    umbrella = (
        '#ifndef K_H\n#define K_H\n#define K_LEVEL 2\n#include "a.h"\n#include "../src/k.c"\n'
        '#if K_LEVEL > 1 && !defined(_WIN32)\n#include "b.h"\n#else\n#include "c.h"\n#endif\n'
        '#ifdef K_BUILDING\n#include "d.h"\n#endif\n// #include "e.h"\n#endif'
    )
    files = installing("api/k.h") | {"api/k.h": umbrella, "src/k.c": '#include "f.h"'}
    found = discover(tree(files, headers=[f"src/{letter}.h" for letter in "abcdef"]))
    assert found.headers == ("api/k.h", "src/a.h", "src/b.h")


def test_an_include_is_followed_by_its_path(tree):
    files = installing("src/k.h", "src/err.h") | {
        "src/k.h": "#include <k/err.h>\n#include <ssl/err.h>\n#include <memory>\n#include <k/conf.h>",
        "src/err.h": "",
        "src/memory": "",
        "cmake/settings.in": "#cmakedefine K_FAST",
    }
    files["CMakeLists.txt"] += "\nconfigure_file(cmake/settings.in include/k/conf.h)"
    unit = gather(tree(files, headers=()), ["src/k.h", "src/err.h"], HeaderSettings())
    assert unit.headers[-1].includes == {"<k/err.h>": "src/err.h", "<k/conf.h>": "cmake/settings.in"}


def test_an_include_from_an_sdk_does_not_make_the_build_be_read(tree, monkeypatch):
    monkeypatch.delattr("apidoc.build.reader.read_build")
    written = tree({"k.h": '#include "sdk.h"', "debian/changelog.in": "k (@VERSION@)"} | installing("k.h"))
    assert gather(written, ["k.h"], HeaderSettings()).headers[0].includes == {}


def test_a_built_copy_of_a_framework_is_not_the_library(tree):
    files = {"include/k.h": "int k(void);", "Xcode/Z.framework/Versions/A/include/z.h": "int z(void);"}
    assert discover(tree(files, headers=())).headers == ("include/k.h",)


def test_a_shallow_header_with_no_other_sign_does_not_hide_a_deeper_one(tree):
    files = {"common.h": 'extern "C" {\nint die(void);\n}', "k/k.h": 'extern "C" {\nint k_a(void);\n}'}
    assert discover(tree(files, headers=())).headers == ("common.h", "k/k.h")


def test_cplusplus_headers_are_found_as_c_ones_are(tree):
    names = ["a.hpp", "b.hh", "c.hxx", "d.cuh"]
    files = dict.fromkeys([*names, "inner.hpp"], "class A {};") | installing(*names)
    assert discover(tree(files, headers=())).headers == tuple(names)


def test_a_library_in_a_folder_is_looked_for_there(tree):
    files = {f"libs/{n}/{path}": text for n in "ab" for path, text in installing(f"{n}.h").items()}
    assert discover(tree(files, headers=["libs/a/a.h", "libs/b/b.h"]), "libs/b").headers == ("libs/b/b.h",)


def test_patterns_select_exactly_what_was_found(tree):
    kernels = [f"k/kernels/{n}/k{n}.h" for n in range(9)]
    public = ["include/k/a.h", "include/k/b.h", "cmake/k.in", "src/c.h", *kernels]
    files = installing(*public[:2], "k.h", *public[3:]) | {"cmake/k.in": ""}
    files["CMakeLists.txt"] += "\nconfigure_file(cmake/k.in ${CMAKE_SOURCE_DIR}/k.h)"
    written = tree(files, headers=[*public, "include/k/tests/t.h", "src/d.h"])
    paths, exclude = as_patterns(discover(written))
    assert (paths, exclude) == (
        ["cmake/k.in", "include/**/*.h", "k/**/*.h", "src/c.h"],
        ["include/k/tests/t.h"],
    )
    assert public_headers(written, HeaderSettings(paths=tuple(paths), exclude=tuple(exclude))) == sorted(
        public
    )


@pytest.mark.parametrize(
    ("files", "names", "reason"),
    [
        ({"b.h": "int b_x(void);\nint b_y(void);"}, "a_x a_y b_x b_y", "their names and their functions"),
        (
            {"Makefile.am": "include_HEADERS = k.h"},
            "a_x a_y",
            "installs k.h, which the build generates",
        ),
        ({"CMakeLists.txt": "macro(m)\nm()\nendmacro()\nm()"}, "a_x a_y", "they nest more than 64 deep"),
    ],
)
def test_a_main_header_in_doubt_is_read_all_the_same(repo, files, names, reason):
    repo.commit({"a.h": "int a_x(void);\nint a_y(void);"} | files)
    assert " ".join(symbol["name"] for symbol in repo.json("show")["symbols"]) == names
    repo.run("init")
    assert reason in (repo.path / "apidoc.toml").read_text()
    assert " ".join(symbol["name"] for symbol in repo.json("show")["symbols"]) == names


def test_a_default_option_s_functions_are_compared_and_a_generated_header_is_named(repo):
    cmake = (
        'option(WITH_B "" ON)\nconfigure_file(config.in k_config.h)\ngenerate_export_header(k)\n'
        "install(FILES k.h ${CMAKE_BINARY_DIR}/k_config.h ${CMAKE_BINARY_DIR}/k_export.h TYPE INCLUDE)"
    )
    header = '#include "k_config.h"\nint k_a(void);\n#ifdef WITH_B\n{}\n#endif\n'
    files = {"CMakeLists.txt": cmake, "config.in": "#cmakedefine WITH_B\n"}
    repo.commit(files | {"k.h": header.format("int k_b(void);")}, tag="v1.0.0")
    repo.commit({"k.h": header.format("")}, tag="v1.1.0")
    notices = " ".join(repo.run("diff", "v1.0.0", "v1.1.0", "-v").stderr.split())
    assert "CMakeLists.txt:4 installs 2 headers" in notices
    assert "k_export.h (CMakeLists.txt:4)" in notices
    for flags in ([], ["--header", "k.h"]):
        changes = repo.json("diff", "v1.0.0", "v1.1.0", *flags)["changes"]
        assert [(change["name"], change["change"]) for change in changes] == [("k_b", "removed")]
