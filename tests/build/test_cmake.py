"""What CMake files install and configure. CMake itself is the judge wherever no option is involved."""

import shutil
import subprocess

import pytest

from apidoc.build import lazy
from apidoc.build.reader import read_build

START = "cmake_minimum_required(VERSION 3.23)\nproject(k VERSION 1.2.3 LANGUAGES NONE)\n"
INSTALL = "\ninstall(FILES ${H} DESTINATION include)"
needs_cmake = pytest.mark.skipif(not shutil.which("cmake"), reason="CMake is not installed")

PLAIN = {
    "a list": ("set(H a.h)\nlist(APPEND H b.h src/c.h)\nlist(REMOVE_ITEM H b.h)" + INSTALL, "ac"),
    "any letter case, and comments": ('SET (H "a.h" # b.h\n #[[ src/c.h\n]] [=[b.h]=])' + INSTALL, "ab"),
    "a glob": ("file(GLOB H CONFIGURE_DEPENDS include/k/*.h)" + INSTALL, "de"),
    "a filtered glob": (
        "file(GLOB_RECURSE H RELATIVE ${PROJECT_SOURCE_DIR} include/*.h)\n"
        'list(FILTER H EXCLUDE REGEX "e\\\\.h$")' + INSTALL,
        "df",
    ),
    "a prefix": ("set(H d.h e.h)\nlist(TRANSFORM H PREPEND include/k/)" + INSTALL, "de"),
    "a nested reference": ("set(k_PUBLIC a.h)\nset(H ${${PROJECT_NAME}_PUBLIC})" + INSTALL, "a"),
    "a loop": ("foreach(n IN ITEMS a b)\n  list(APPEND H ${n}.h)\n  break()\nendforeach()" + INSTALL, "a"),
    "a replacement": ('string(REGEX REPLACE "([a-z]+)\\\\.c" "\\\\1.h" H "a.c;b.c")' + INSTALL, "ab"),
    "a folder": ("install(DIRECTORY include/ DESTINATION include)", "def"),
    "a folder with patterns": (
        'install(DIRECTORY include/k DESTINATION include FILES_MATCHING PATTERN "*.h" PATTERN detail EXCLUDE'
        ' REGEX "/e" EXCLUDE)',
        "d",
    ),
    "a file set": (
        "add_library(k INTERFACE)\n"
        "target_sources(k INTERFACE FILE_SET HEADERS BASE_DIRS include FILES include/k/d.h"
        " INTERFACE FILE_SET inner TYPE HEADERS FILES a.h)\n"
        "add_library(j INTERFACE)\ntarget_sources(j INTERFACE FILE_SET HEADERS FILES b.h)\n"
        "install(TARGETS k FILE_SET HEADERS FILE_SET inner)",
        "ad",
    ),
    "a target's public headers": (
        'add_library(k INTERFACE)\nset_target_properties(k PROPERTIES PUBLIC_HEADER "a.h;b.h")\n'
        "install(TARGETS k PUBLIC_HEADER DESTINATION include)",
        "ab",
    ),
    "a function with keywords": (
        'function(part)\n  cmake_parse_arguments(A "INSTALL" "" "HEADERS" ${ARGN})\n  if(A_INSTALL)\n'
        "    install(FILES ${A_HEADERS} DESTINATION include)\n  endif()\nendfunction()\n"
        "part(INSTALL HEADERS a.h)\npart(HEADERS b.h)",
        "a",
    ),
    "scopes": (
        "function(f)\n  set(H a.h PARENT_SCOPE)\n  set(G b.h)\nendfunction()\n"
        "macro(m x)\n  list(APPEND H ${x})\nendmacro()\nf()\nm(src/c.h ${G})" + INSTALL,
        "ac",
    ),
    "a copy in the build folder": (
        "file(COPY a.h include/k/detail DESTINATION out)\nconfigure_file(b.h out/z.h COPYONLY)\n"
        "install(DIRECTORY ${CMAKE_BINARY_DIR}/out/ DESTINATION include)",
        "abf",
    ),
    "a folder that is filled later": (
        "install(DIRECTORY ${CMAKE_BINARY_DIR}/out/ DESTINATION include)\n"
        "execute_process(COMMAND ${CMAKE_COMMAND} -E copy_directory ${k_SOURCE_DIR}/src ${k_BINARY_DIR}/out)",
        "c",
    ),
    "a rewritten copy": (
        'file(READ a.h T)\nfile(WRITE ${k_BINARY_DIR}/a.tmp "${T}")\n'
        "configure_file(${k_BINARY_DIR}/a.tmp out/a.h COPYONLY)\nset(H ${k_BINARY_DIR}/out/a.h)" + INSTALL,
        "a",
    ),
    "a star stops at a slash": (
        'install(DIRECTORY include/ src DESTINATION include FILES_MATCHING PATTERN "k*.h" PATTERN "s*/c.h")',
        "c",
    ),
    "a target's sources": (
        "add_custom_target(t SOURCES b.h)\nget_target_property(H t SOURCES)" + INSTALL,
        "b",
    ),
    "generator expressions": (
        'set(S ${CMAKE_SOURCE_DIR})\nset(H "$<IF:$<BOOL:OFF>,${S}/a.h,${S}/b.h>" $<0:${S}/src/c.h>\n'
        '  "$<$<NOT:$<PLATFORM_ID:Windows>>:${S}/include/k/d.h>")' + INSTALL,
        "bd",
    ),
    "a subfolder": ("add_subdirectory(src)", "c"),
    "an included module": (
        "list(APPEND CMAKE_MODULE_PATH ${k_SOURCE_DIR}/cmake)\ninclude(Parts)" + INSTALL,
        "b",
    ),
    "another platform": (
        "set(H a.h)\nif(WIN32)\n  list(APPEND H b.h)\nelse()\n  list(APPEND H src/c.h)\nendif()" + INSTALL,
        "ac",
    ),
}
BESIDE = {
    "src/CMakeLists.txt": "install(FILES c.h TYPE INCLUDE)",
    "cmake/Parts.cmake": "set(H ${CMAKE_CURRENT_LIST_DIR}/../b.h)",
}


def run_cmake(root, *arguments):
    subprocess.run(["cmake", *arguments], cwd=root.parent, check=True, capture_output=True)


@pytest.mark.parametrize(("text", "letters"), PLAIN.values(), ids=PLAIN)
def test_installed_headers(installed, text, letters):
    assert installed({"CMakeLists.txt": START + text} | BESIDE) == letters


@needs_cmake
@pytest.mark.parametrize(("text", "letters"), PLAIN.values(), ids=PLAIN)
def test_cmake_installs_the_same(tree, text, letters):
    root = tree({"CMakeLists.txt": START + text} | BESIDE).root
    run_cmake(root, "-S", root, "-B", "build")
    run_cmake(root, "--install", "build", "--prefix", root.parent / "prefix")
    assert "".join(sorted(path.read_text()[6] for path in (root.parent / "prefix").rglob("*.h"))) == letters


@pytest.mark.parametrize(
    "text",
    [
        "if(X)\n  install(FILES b.h DESTINATION include)\nendif()",
        "if(X)\n  list(APPEND H b.h)\nendif()",
        "if(X)\n  set(H b.h)\nelse()\n  set(H a.h)\nendif()",
        "set(P a)\nif(X)\n  list(APPEND P b)\nendif()\nforeach(p ${P})\nlist(APPEND H ${p}.h)\nendforeach()",
        "function(f)\n  if(NOT X)\n    return()\n  endif()\n"
        "install(FILES b.h TYPE INCLUDE)\nendfunction()\nf()",
        "function(f on)\n  if(${on})\n    install(FILES b.h TYPE INCLUDE)\n  endif()\nendfunction()\nf(${X})",
        "if(X)\n  set(N b)\nendif()\nif(X)\n  list(APPEND H ${N}.h)\nendif()",
        "check_symbol_exists(f f.h HAVE_F)\nif(HAVE_F)\n  list(APPEND H b.h)\nendif()",
    ],
)
@pytest.mark.parametrize("long", [lazy.LONG, 0], ids=["at once", "put off"])
def test_a_header_that_an_option_installs_is_public(installed, monkeypatch, text, long):
    monkeypatch.setattr(lazy, "LONG", long)
    assert installed({"CMakeLists.txt": 'option(X "" OFF)\nset(H a.h)\n' + text + INSTALL}) == "ab"


def test_examples_and_vendored_projects_install_nothing_public(installed):
    files = {
        "CMakeLists.txt": "add_subdirectory(third_party/z)\nadd_subdirectory(src EXCLUDE_FROM_ALL)\n"
        "install(FILES a.h DESTINATION include)\ninstall(FILES b.h DESTINATION share/k/examples)",
        "third_party/z/CMakeLists.txt": "install(FILES z.h DESTINATION include)",
        "third_party/z/z.h": "",
    }
    assert installed(files | BESIDE) == "a"


def test_an_install_command_from_outside_the_tree_is_understood(installed):
    assert installed({"CMakeLists.txt": "sdk_install_targets(TARGETS k INCLUDE include)"}) == "def"


def test_a_project_may_lie_below_the_root(installed):
    assert installed({"build/cmake/CMakeLists.txt": "install(FILES ../../a.h DESTINATION include)"}) == "a"


def test_what_cannot_be_known_is_recorded(tree):
    text = (
        "execute_process(COMMAND list-headers OUTPUT_VARIABLE H)" + INSTALL + "\n"
        "add_custom_command(OUTPUT ops.h COMMAND gen.py DEPENDS ops.yaml)\n"
        "install(FILES ${CMAKE_BINARY_DIR}/ops.h DESTINATION include)\n"
        "if(WIN32)\n  install(FILES b.h DESTINATION include)\nendif()"
    )
    build = read_build(tree({"CMakeLists.txt": text, "ops.yaml": ""}))
    assert list(map(str, build.unresolved)) == ["CMakeLists.txt:2"]
    assert [(h.name, h.line, h.sources) for h in build.generated] == [("ops.h", 4, ("ops.yaml",))]
    assert (build.installed, build.for_other_platforms) == ((), {"b.h"})


VALUES = [
    ("set(V ${PROJECT_VERSION_MINOR})", "2"),
    ('option(V "" ON)', "ON"),
    ('set(V 1 CACHE STRING "")\nset(V 2 CACHE STRING "")', "1"),
    ('option(X "" OFF)\nset(V 1)\nif(X)\n  set(V 2)\nendif()', "1"),
    ('include(CMakeDependentOption)\noption(X "" OFF)\ncmake_dependent_option(V "" ON "X;UNIX" OFF)', "OFF"),
    ('math(EXPR V "\n  (${PROJECT_VERSION_MAJOR} << 8)\n  + 010")', "266"),
    ("foreach(i RANGE 2 0 -1)\n  string(APPEND V ${i})\nendforeach()", "210"),
    ("set(V 0)\nwhile(V LESS 3)\n  math(EXPR V ${V}+1)\nendwhile()", "3"),
    (
        'file(STRINGS a.h L REGEX "^int")\nstring(REGEX MATCH "k_([a-z])" _ "${L}")\nset(V ${CMAKE_MATCH_1})',
        "a",
    ),
    ('set(V 0)\nif("ab" MATCHES "(b)")\n  set(V ${CMAKE_MATCH_1})\nelseif("ab" MATCHES "c")\nendif()', "b"),
    ('string(REGEX MATCH "(a)" _ a)\nstring(REGEX MATCH "(b)" _ a)\nset(V "<${CMAKE_MATCH_1}>")', "<>"),
    (
        "set(V 0)\nif(1.10 VERSION_GREATER 1.9 AND NOT (WIN32 OR NOT EXISTS ${k_SOURCE_DIR}/a.h))\n"
        "set(V 1)\nendif()",
        "1",
    ),
    ("set(L x y)\nset(V 0)\nif(y IN_LIST L)\n  list(FIND L y V)\nendif()", "1"),
    ("get_filename_component(N src/c.h NAME_WE)\nstring(TOUPPER ${N} V)", "C"),
]


@pytest.mark.parametrize(("text", "value"), VALUES)
def test_a_template_gets_the_default_build_s_values(configured, tmp_path, text, value):
    files = {"CMakeLists.txt": f"{START}{text}\nconfigure_file(k.txt k.h)\nset(V late)", "k.txt": "[@V@]"}
    assert configured(files, "k.txt") == f"[{value}]"
    if shutil.which("cmake"):
        run_cmake(tmp_path / "tree", "-S", "tree", "-B", "build")
        assert (tmp_path / "build/k.h").read_text().strip() == f"[{value}]"


def test_a_test_of_the_machine_gives_no_made_up_value(configured):
    text = (
        'option(FAST "" ON)\ncheck_include_file(stdint.h HAVE_STDINT)\ncheck_type_size(long LONG)\n'
        "check_c_source_compiles(text WORKS)\nset(T int)\n"
        "if(WORKS)\n  set(T long)\nelse()\n  set(FAST OFF)\nendif()\nconfigure_file(k.h.in k.h)"
    )
    template = "#cmakedefine FAST\n#cmakedefine01 HAVE_STDINT\n#cmakedefine WORKS\n@LONG@ @T@"
    assert (
        configured({"CMakeLists.txt": text, "k.h.in": template}, "k.h.in")
        == "#define FAST #define HAVE_STDINT 1 8 __unset_T__"
    )


def test_the_settings_values_come_before_the_build_s(configured):
    files = {"CMakeLists.txt": 'option(X "" ON)\nconfigure_file(k.h.in k.h)', "k.h.in": "#cmakedefine01 X"}
    assert configured(files, "k.h.in", X="OFF") == "#define X 0"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("", "[]"),
        ('sdk_setup()\noption(X "" OFF)\nif(X)\n  set(Z_V 1)\nendif()', "[]"),
        ("sdk_setup()", "[__unset_Z_V__]"),
        ("find_package(Z)", "[__unset_Z_V__]"),
        ("include(absent/more.cmake)", "[__unset_Z_V__]"),
    ],
)
def test_an_unset_variable_is_empty_unless_unread_code_may_set_it(configured, text, value):
    files = {"CMakeLists.txt": f"{text}\nconfigure_file(k.h.in k.h)", "k.h.in": "[@Z_V@]"}
    assert configured(files, "k.h.in") == value


@pytest.mark.parametrize(
    "text",
    [
        "sdk_list_headers(H)\ninstall(FILES ${H} DESTINATION include)",
        '\ninstall(CODE "file(INSTALL a.h DESTINATION include)")',
        "\ninstall(FILES $<LOWER_CASE:A.H> DESTINATION include)",
        "\nsdk_install_library(k HEADERS src)",
        "execute_process(COMMAND pick OUTPUT_VARIABLE D)\nadd_subdirectory(${D})",
        "set(H a.h)\nlist(TRANSFORM H TOLOWER AT 0)install(FILES ${H} DESTINATION include)",
    ],
)
def test_a_rule_that_is_not_understood_is_named(tree, text):
    build = read_build(tree({"CMakeLists.txt": text}))
    assert (build.installed, list(map(str, build.unresolved))) == ((), ["CMakeLists.txt:2"])


@pytest.mark.parametrize(
    ("text", "letters"),
    [
        ("rocm_install_targets(TARGETS k INCLUDE src include/k/detail)", "cf"),
        ("rocm_install(TARGETS k INCLUDE src)\nrocm_install(FILES a.h DESTINATION include)", "ac"),
        ("rocm_install_targets(TARGETS k PRIVATE INCLUDE src)", ""),
        ("rocm_install_symlink_subdir(include)", ""),
    ],
)
def test_rocm_cmake_installs(installed, text, letters):
    assert installed({"CMakeLists.txt": START + text, "src/g.cuh": ""}) == letters


def test_rocm_cmake_sets_the_version(configured):
    text = START + "rocm_setup_version(VERSION 4.5 NO_GIT_TAG_VERSION)\nconfigure_file(k.h.in k.h)"
    template = "@k_VERSION@ @PROJECT_VERSION_MINOR@ @k_VERSION_PATCH@ [@k_VERSION_TWEAK@]"
    assert configured({"CMakeLists.txt": text, "k.h.in": template}, "k.h.in") == "4.5.0 5 0 []"
