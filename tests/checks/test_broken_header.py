"""Headers that their users can no longer compile, with gcc and CMake as the judges."""

import subprocess

import pytest

from apidoc import Project
from apidoc.build import reader
from apidoc.checks import broken_headers

SETTINGS = "[rules]\n" + "".join(
    f'{name}-notes = "off"\n' for name in ("missing-from", "wrong-in", "unknown-in")
)
RUN = "int k_run(int a);\n"
FOR_BOTH = '#ifdef __cplusplus\nextern "C" {{\n#endif\n{}\n#ifdef __cplusplus\n}}\n#endif\n'
PROJECT = "cmake_minimum_required(VERSION 3.23)\nproject(k NONE)\n"


def compiles(text, *flags):
    command = ["gcc", "-std=gnu17", "-fsyntax-only", *flags, "-xc", "-"]
    return subprocess.run(command, input=text.encode(), capture_output=True, check=False).returncode == 0


def compiles_installed(repo, place):
    for command in (["-S", repo.path, "-B", place / "b"], ["--install", place / "b", "--prefix", place]):
        subprocess.run(["cmake", *command], check=True, capture_output=True)
    return compiles("#include <k.h>", f"-I{place}/include")


def found(repo, *arguments):
    return [f for f in repo.json("check", *arguments)["findings"] if f["rule"] == "broken-header"]


def breaks(repo):
    return [
        change["breaking"]
        for change in repo.json("diff", "v1.0.0", "v1.1.0")["changes"]
        if change["breaking"] is not False
    ]


def installs(files, folder="include"):
    return f"{PROJECT}install(FILES {files} DESTINATION {folder})\n"


@pytest.mark.parametrize(
    ("text", "is_cplusplus"),
    [
        ("int k_run(int a = 0);", True),
        ("int k_run(int &a);", True),
        (RUN + "int k_new(int &a);", True),
        (RUN + "struct k_s { int size() const; };", True),
        (RUN + "#ifdef __cplusplus\nint k_new(int a = 0);\n#endif", False),
        (RUN + "struct k_s { int a; };\nint k_new(k_s *s);", False),
        (RUN + "struct k_s { int a; };\nint k_new(struct k_s *s);", False),
        (RUN + "bool k_new(void);", False),
        (RUN + "struct k_s { size_t n; };", False),
        ("#include <stddef.h>\n" + RUN + "uint32_t k_new(size_t n);", False),
        ("#include <stdio.h>\n" + RUN + "size_t k_new(FILE *f);", False),
        ("#include <pthread.h>\n" + RUN + "size_t k_new(void);", False),
        ("#include <pthread.h>\n" + RUN + "bool k_new(void);", False),
        ('#include "types.h"\n' + RUN + "uint32_t k_new(void);", False),
        ("typedef enum { false, true } bool;\n" + RUN + "bool k_new(void);", False),
        (RUN + "#define K_SIZE(x) ((size_t)(x))", False),
        (RUN + "#ifdef __cplusplus\nbool k_new(void);\n#endif", False),
    ],
)
def test_it_fires_when_gcc_refuses_the_header(repo, text, is_cplusplus):
    files = {"apidoc.toml": SETTINGS, "include/types.h": "#include <stdint.h>\n"}
    repo.commit(files | {"include/k.h": FOR_BOTH.format(RUN)}, "v1.0.0")
    repo.commit({"include/k.h": FOR_BOTH.format(text)}, "v1.1.0")
    assert len(found(repo, "v1.1.0")) == (not compiles("#include <k.h>", f"-I{repo.path}/include"))
    assert bool(breaks(repo)) == is_cplusplus
    repo.commit({"include/k.h": FOR_BOTH.format(text + "\nint k_more(void);")}, "v1.2.0")
    assert found(repo, "v1.2.0") == []


def test_no_header_is_said_to_lack_a_type_that_gcc_finds_in_it():
    for name, declarers in broken_headers._DECLARED_BY.items():
        others = "".join(f"#include <{header}>\n" for header in sorted(broken_headers._headers_without(name)))
        assert not compiles(f"{others}{name} *a;"), name
        assert compiles(f"#include <{declarers.split()[0]}.h>\n{name} *a;"), name


def test_a_part_may_rely_on_its_umbrella(repo):
    umbrella = '#include <stddef.h>\n#include "part.h"\n'
    repo.commit({"apidoc.toml": SETTINGS, "include/k.h": umbrella, "include/part.h": RUN}, "v1.0.0")
    repo.commit({"include/part.h": RUN + "size_t k_size(void);\n"}, "v1.1.0")
    assert found(repo, "v1.1.0") == []


def test_a_header_of_a_cplusplus_library_was_never_c(repo):
    repo.commit({"apidoc.toml": SETTINGS, "include/k.h": "#include <cstdint>\n" + RUN}, "v1.0.0")
    repo.commit({"include/k.h": "#include <cstdint>\n" + RUN + "namespace k { int go(); }\n"}, "v1.1.0")
    assert (found(repo, "v1.1.0"), breaks(repo)) == ([], [])


@pytest.mark.parametrize("paths", ["", '[headers]\npaths = ["k.h"]\n'])
@pytest.mark.parametrize(
    ("include", "files"),
    [
        ('#include "pool.h"', "k.h"),
        ('#include "pool.h"', "k.h pool.h"),
        ('#ifdef K_BUILDING\n#include "pool.h"\n#endif', "k.h"),
        ('#include "sub/deep.h"', "k.h sub/deep.h"),
        ("#include <stdio.h>", "k.h"),
    ],
)
def test_it_fires_when_gcc_refuses_what_cmake_installs(repo, tmp_path, paths, include, files):
    headers = {"k.h": RUN, "pool.h": "int k_pool(void);\n", "sub/deep.h": "int k_deep(void);\n"}
    repo.commit(headers | {"apidoc.toml": paths + SETTINGS, "CMakeLists.txt": installs("k.h")}, "v1.0.0")
    repo.commit({"k.h": f"{RUN}{include}\n", "CMakeLists.txt": installs(files)}, "v1.1.0")
    places = [(finding["file"], finding["line"]) for finding in found(repo, "v1.1.0")]
    assert places == ([] if compiles_installed(repo, tmp_path / "out") else [("k.h", 2)])
    repo.commit({"CMakeLists.txt": installs(files) + "\n"}, "v1.2.0")
    assert found(repo, "v1.2.0") == []


FILE_SET = (
    PROJECT
    + "add_library(k INTERFACE)\ntarget_sources(k INTERFACE FILE_SET HEADERS {} FILES src/k.h src/j.h)\n"
    "install(TARGETS k FILE_SET HEADERS DESTINATION include)\n"
)


@pytest.mark.parametrize("paths", ["", '[headers]\npaths = ["src/*.h"]\n'])
@pytest.mark.parametrize(
    "rules",
    [
        installs("src/k.h src/j.h", "include/k"),
        installs("src/j.h"),
        installs("src/j.h") + "install(FILES src/k.h DESTINATION include RENAME k2.h)",
        installs("src/k.h src/j.h", "include/k") + "install(DIRECTORY src/ TYPE INCLUDE)",
        FILE_SET.format("BASE_DIRS src"),
        FILE_SET.format(""),
    ],
)
def test_diff_shows_a_break_when_the_installed_name_is_lost(repo, tmp_path, paths, rules):
    headers = {"apidoc.toml": paths, "src/k.h": RUN, "src/j.h": "int k_j(void);\n"}
    repo.commit(headers | {"CMakeLists.txt": installs("src/k.h src/j.h")}, "v1.0.0")
    repo.commit({"CMakeLists.txt": rules}, "v1.1.0")
    assert bool(breaks(repo)) != compiles_installed(repo, tmp_path / "out")


def test_diff_says_what_became_of_the_header(repo):
    headers = {"k.h": '#include "j.h"\n' + RUN, "j.h": "int k_j(void);\n"}
    repo.commit(headers | {"CMakeLists.txt": installs("k.h j.h")}, "v1.0.0")
    repo.commit(
        {"k.h": RUN + "int k_j(void);\n", "j.h": None, "CMakeLists.txt": installs("k.h", "include/k")}
    )
    text = " ".join(repo.run("diff", "v1.0.0", "HEAD").stdout.split())
    assert "The header k.h is now installed as k/k.h." in text
    assert "The header j.h is no longer installed." in text
    assert "~ changed header k.h [source]" in text


@pytest.mark.parametrize(
    ("file", "text", "is_reached"),
    [
        ("k.pc.in", "Cflags: -I${includedir} -I${includedir}/k\r\n", True),
        ("k.pc.in", "Cflags: -I@includedir@/@PROJECT_NAME@\n", True),
        ("k.pc.in", "Cflags: -I${includedir} -I${includedir}/other\n", False),
        ("k.cmake", "install(TARGETS k INCLUDES DESTINATION include ${CMAKE_INSTALL_INCLUDEDIR}/k)", True),
        (
            "k.cmake",
            "install(TARGETS k INCLUDES DESTINATION include PUBLIC_HEADER DESTINATION include/k)",
            False,
        ),
        ("k.cmake", "target_include_directories(k PUBLIC $<INSTALL_INTERFACE:include/k>)", True),
        ("k.cmake", "target_include_directories(k PUBLIC $<INSTALL_INTERFACE:include>)", False),
        ("meson.build", "project('k')\nimport('pkgconfig').generate(name: 'k', subdirs: ['.', 'k'])", True),
        ("meson.build", "project('k')\nimport('pkgconfig').generate(name: 'k', subdirs: '.')", False),
    ],
)
def test_a_move_to_a_folder_on_the_users_include_path_breaks_nobody(repo, file, text, is_reached):
    repo.commit({"k.h": RUN, "CMakeLists.txt": installs("k.h")}, "v1.0.0")
    repo.commit({"CMakeLists.txt": installs("k.h", "include/k"), file: text}, "v1.1.0")
    assert breaks(repo) == ([] if is_reached else [None])


def test_a_namesake_that_was_there_before_is_no_successor(repo):
    headers = {"k.h": RUN, "sys/k.h": "int k_sys(void);\n"}
    rules = installs("k.h") + "install(FILES sys/k.h DESTINATION include/sys)"
    repo.commit(headers | {"CMakeLists.txt": rules}, "v1.0.0")
    repo.commit({"k.h": RUN + headers["sys/k.h"], "sys/k.h": None, "CMakeLists.txt": installs("k.h")})
    assert "sys/k.h is no longer installed." in " ".join(repo.run("diff", "v1.0.0", "HEAD").stdout.split())


def test_a_header_that_only_another_platform_copies_is_not_judged(repo):
    rules = (
        PROJECT
        + "configure_file(k.h out/k.h COPYONLY)\ninstall(DIRECTORY ${CMAKE_BINARY_DIR}/out/ TYPE INCLUDE)\n"
    )
    repo.commit({"apidoc.toml": SETTINGS, "k.h": RUN, "CMakeLists.txt": rules}, "v1.0.0")
    rules += "if(WIN32)\nconfigure_file(win.h out/win.h COPYONLY)\nendif()\n"
    repo.commit(
        {"win.h": '#include "os.h"\n', "os.h": "int k_os(void);\n", "CMakeLists.txt": rules}, "v1.1.0"
    )
    assert found(repo, "v1.1.0") == []


def test_the_build_that_a_diff_read_is_not_read_again(repo, monkeypatch):
    files = {"apidoc.toml": SETTINGS, "include/k.h": RUN, "src/k_own.h": "typedef int k_own;\n"}
    repo.commit(files | {"CMakeLists.txt": installs("include/k.h")}, tag="v1.0.0")
    edited = {"include/k.h": '#include "k_own.h"\n' + RUN, "CMakeLists.txt": installs("include/k.h") + "\n"}
    repo.commit(edited, tag="v1.1.0")
    Project(repo.path).diff("v1.0.0", "v1.1.0")
    monkeypatch.setattr(reader, "Recorder", lambda files: pytest.fail("The build was read again."))
    findings = Project(repo.path).check("v1.0.0", "v1.1.0").findings
    assert "broken-header" in [finding.rule for finding in findings]
