"""A list costs steps only when an install rule needs it, and then in step with its length."""

import pytest

from apidoc.build import files as build_files
from apidoc.build.cmake import interpreter
from apidoc.build.reader import read_build
from apidoc.sources.tree import FolderTree

PATH = "generated/kernels/of/some/architecture/convolution"
INSTALL = "\ninstall(FILES a.h DESTINATION include)"
RECIPE = "install:\n\tcp a.h /usr/include\n"
FILL = f"foreach(i RANGE 999)\n  list(APPEND S {PATH}_${{i}}.c)\nendforeach()\n"
UNNEEDED = {
    "appends": FILL + "add_library(k ${S})",
    "a list that is set from itself": f"foreach(i RANGE 999)\nset(S ${{S}} {PATH}_${{i}}.c)\nendforeach()",
    "appends under an option": "foreach(i RANGE 999)\nif(X)\n"
    f"list(APPEND S {PATH}${{i}}.c)\nendif()\nendforeach()",
    "a property": "foreach(i RANGE 999)\n"
    f"set_property(GLOBAL APPEND PROPERTY S {PATH}${{i}}.c)\nendforeach()",
    "a loop that removes": FILL
    + "foreach(f ${S})\nif(f MATCHES 1)\nlist(REMOVE_ITEM S ${f})\nendif()\nendforeach()\n"
    "add_custom_target(format COMMAND clang-format ${S})",
    "a list that is passed on": FILL + "function(part name)\nadd_library(${name} ${ARGN})\nendfunction()\n"
    "foreach(i RANGE 299)\npart(k${i} ${S})\nendforeach()",
    "a function that writes sources": "function(kernel name)\nforeach(i RANGE 999)\n"
    'file(WRITE ${name}${i}.c "")\nlist(APPEND S ${name}${i}.c)\nendforeach()\nset(S ${S} PARENT_SCOPE)\n'
    "endfunction()\nforeach(i RANGE 99)\nkernel(k${i})\nendforeach()",
}


@pytest.fixture(autouse=True)
def small_budget(monkeypatch):
    monkeypatch.setattr(build_files, "MOST_STEPS", 40_000)
    monkeypatch.setattr(interpreter, "_OPTION_STEPS", 4_000)


@pytest.mark.parametrize("text", UNNEEDED.values(), ids=UNNEEDED)
def test_cmake_s_sources_cost_little(installed, text):
    assert installed({"CMakeLists.txt": text + INSTALL}) == "a"


@pytest.mark.parametrize(
    "line",
    ["S += {}.c", "S := $(S) {}.c", "S := $(sort {}.c $(S))", "S += {0}.c\n{0}.o: $(S)"],
)
def test_make_s_sources_cost_little(installed, line):
    lines = "".join(line.format(f"{PATH}_{number}") + "\n" for number in range(1000))
    assert installed({"Makefile": f"S :=\n{lines}{RECIPE}"}) == "a"


@pytest.mark.parametrize(
    "files",
    [
        {"CMakeLists.txt": FILL + "list(APPEND S a.h)\ninstall(FILES ${S} DESTINATION include)"},
        {"Makefile": f"S += {PATH}.c\n" * 1000 + "S += a.h\ninstall:\n\tcp $(filter %.h,$(S)) /usr/include"},
    ],
)
def test_a_long_list_that_is_installed_is_joined_once(installed, files):
    assert installed(files) == "a"


def test_a_long_text_in_a_template_is_joined_once(configured):
    text = (
        f'foreach(i RANGE 999)\nset(T "${{T}}{PATH}${{i}}, ")\n'
        'if(X)\nstring(APPEND T "optional, ")\nendif()\nendforeach()\nconfigure_file(k.h.in k.h)'
    )
    words = configured({"CMakeLists.txt": text, "k.h.in": "[@T@]"}, "k.h.in")
    assert words == "[" + "".join(f"{PATH}{number}, " for number in range(1000)) + "]"


@pytest.mark.parametrize("call", ["copy(a.h)", "set(suffix h)\ncopy(a.${suffix})", "set(MORE a.h)\ncopy()"])
def test_a_function_that_may_write_a_header_is_run(installed, call):
    text = (
        "function(copy)\nforeach(f ${ARGN} ${MORE})\nconfigure_file(${f} out/${f} COPYONLY)\nendforeach()\n"
        f"endfunction()\n{call}\ninstall(DIRECTORY ${{CMAKE_BINARY_DIR}}/out/ DESTINATION include)"
    )
    assert installed({"CMakeLists.txt": text}) == "a"


def test_the_rules_before_the_limit_count_and_its_place_is_named(tree):
    text = INSTALL + "\nset(A x)\nforeach(i RANGE 99)\nset(A ${A}${A})\nendforeach()\ninstall(FILES ${A})"
    build = read_build(tree({"CMakeLists.txt": text}))
    assert build.stopped
    assert [header.source for header in build.installed] == ["a.h"]
    assert list(map(str, build.unresolved)) == ["CMakeLists.txt:7"]


def test_a_costly_option_leaves_steps_for_the_default_build(tmp_path):
    (tmp_path / "k.h").write_text("int k_run(void);")
    (tmp_path / "CMakeLists.txt").write_text("""option(EVERY_CORE "" OFF)
if(EVERY_CORE)
  foreach(core RANGE 2000)
    foreach(kernel RANGE 2000)
      add_library(k${core}_${kernel} k.c)
    endforeach()
  endforeach()
endif()
install(FILES k.h DESTINATION include)
""")
    build = read_build(FolderTree(tmp_path))
    assert [header.source for header in build.installed] == ["k.h"]
    assert build.unresolved
    assert not build.stopped
