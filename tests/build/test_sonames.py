"""The sonames that build files give, held against those of the libraries that the real tools build."""

import re
import subprocess
import sys

import pytest

from apidoc.build.libraries import SharedLibraries

CMAKE = "cmake_minimum_required(VERSION 3.20)\nproject(k VERSION 4.5.6 LANGUAGES C)\n"
MESON = "project('k', 'c', version: '4.5.6')\n"
CONFIGURE = (
    "AC_INIT([k], [4.5.6])\nAM_INIT_AUTOMAKE([foreign])\nAC_PROG_CC\nLT_INIT([disable-static])\n"
    "m4_define([k_age], [2])\nCURRENT=5\nAC_SUBST(INFO, [$CURRENT:1:k_age])\n"
    "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n"
)
AUTOMAKE = """lib_LTLIBRARIES = liba.la libb-x.la libc1.la libd.la
noinst_LTLIBRARIES = libe.la
AM_LDFLAGS = -version-info 9
liba_la_LDFLAGS = -version-info @INFO@
libb_x_la_LDFLAGS = -version-number 7:1:2
libc1_la_LDFLAGS = -release $(PACKAGE_VERSION) -version-info 3:1
""" + "".join(f"lib{name}_la_SOURCES = k.c\n" for name in ("a", "b_x", "c1", "d", "e"))
PROJECTS = {
    "cmake": (
        {
            "CMakeLists.txt": CMAKE
            + """file(STRINGS k.h line REGEX "K_ABI")
string(REGEX MATCH "[0-9]+" abi "${line}")
foreach(name a b c d e)
  add_library(${name} k.c)
endforeach()
add_library(f STATIC k.c)
set_target_properties(a f PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${abi})
set_target_properties(b PROPERTIES VERSION ${PROJECT_VERSION} OUTPUT_NAME other)
if(BUILD_SHARED_LIBS)
  set_property(TARGET c PROPERTY SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()
if(WIN32)
  set_target_properties(a d PROPERTIES SOVERSION 8)
endif()
set(current 21)
set(age 21)
math(EXPR oldest "${current} - ${age}")
set_target_properties(e PROPERTIES SOVERSION ${oldest})
if(NOT BUILD_SHARED_LIBS)
  set_target_properties(a PROPERTIES OUTPUT_NAME a_static)
endif()
option(K_SHARED "" OFF)
if(K_SHARED)
  add_library(g k.c)
  set_target_properties(g PROPERTIES SOVERSION 2 OUTPUT_NAME g_shared)
  add_library(h SHARED k.c)
else()
  add_library(h STATIC k.c)
endif()
set_target_properties(h PROPERTIES SOVERSION 7)
"""
        },
        "cmake -B out -DBUILD_SHARED_LIBS=ON -DK_SHARED=ON && cmake --build out",
    ),
    "meson": (
        {
            "meson.build": MESON
            + """abi = 3
library('a', 'k.c', version: '9.1.0', soversion: abi)
shared_library('b', 'k.c', version: meson.project_version())
both_libraries('c', 'k.c', soversion: '@0@.1'.format(abi), name_prefix: 'x')
library('d', 'k.c')
cc = meson.get_compiler('c')
in_header = cc.get_define('K_ABI', prefix: '#include "k.h"', include_directories: include_directories('.'))
library('e', 'k.c', soversion: in_header)
"""
        },
        f"{sys.executable} -m mesonbuild.mesonmain setup out && ninja -C out",
    ),
    "libtool": ({"configure.ac": CONFIGURE, "Makefile.am": AUTOMAKE}, "autoreconf -i && ./configure && make"),
    "make": (
        {
            "Makefile": """MAJOR = 3
ifeq ($(shell uname),Darwin)
FLAGS = -install_name liba.$(MAJOR).dylib
else
FLAGS = -Wl,-soname,liba.so.$(MAJOR)
endif
ABI = $(shell grep K_ABI k.h | awk '{print $$3}')
FULL = $(shell awk '/K_ABI/ { print $$3 }' k.h).7.1
all: liba.so libb.so.2 libe.so
libe.so: ; gcc -shared -Wl,-soname,libe.so.$(ABI).$(shell echo $(FULL) | cut -d. -f2) -o $@ k.c
liba.so: ; gcc -shared $(FLAGS) -o $@ k.c
libb.so.2: ; gcc -shared -Wl,-soname=$@ -o $@ k.c
"""
        },
        "make",
    ),
}
SOURCES = {"k.c": "int k_run(void) { return 0; }\n", "k.h": "int k_run(void);\n#define K_ABI 3\n"}


@pytest.mark.parametrize("system", PROJECTS)
def test_sonames_are_those_of_the_real_build(tree, system):
    files, command = PROJECTS[system]
    project = tree(files | SOURCES)
    read = {library.soname for library in SharedLibraries(project).by_target.values()}
    subprocess.run(command, shell=True, cwd=project.root, check=True, capture_output=True)
    built = [path for path in project.root.rglob("*.so*") if path.is_file()]
    dynamic = subprocess.run(["readelf", "-d", *built], check=True, capture_output=True, text=True).stdout
    assert read == set(re.findall(r"soname: \[(.*\.so\..*)\]", dynamic))
    assert len(read) > 1


@pytest.mark.parametrize(
    ("system", "target", "index", "place"),
    [
        ("cmake", "a", 0, ("k.h", 2, 14, "3")),
        ("cmake", "e", 0, ("CMakeLists.txt", 17, 12, "21")),
        ("cmake", "c", 1, ("CMakeLists.txt", 2, 20, "5")),
        ("meson", "e", 0, ("k.h", 2, 14, "3")),
        ("meson", "a", 0, ("meson.build", 2, 6, "3")),
        ("libtool", "liba.la", 0, ("configure.ac", 6, 8, "5")),
        ("libtool", "liba.la", 1, ("configure.ac", 7, 25, "1")),
        ("libtool", "liba.la", 2, ("configure.ac", 5, 20, "2")),
        ("make", "libe", 0, ("k.h", 2, 14, "3")),
        ("make", "liba", 0, ("Makefile", 1, 8, "3")),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_number_is_found_where_it_is_written(tree, system, target, index, place, line_end):
    files = {name: text.replace("\n", line_end) for name, text in (PROJECTS[system][0] | SOURCES).items()}
    libraries = SharedLibraries(tree(files))
    (library,) = (each for each in libraries.by_target.values() if each.target == target)
    assert libraries.where_written(library, index) == place
