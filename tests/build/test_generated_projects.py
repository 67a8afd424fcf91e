"""Seeded random projects. The readers must install and configure what CMake, Make and Meson do.

Each seed is a folder of one project, so that a tool is started once. No option is involved, as a reader also
takes the headers that an option would add.
"""

import random
import shutil
import subprocess
import sys

import pytest

from apidoc.build import lazy
from apidoc.build.reader import read_build
from apidoc.headers.configure import header_text
from apidoc.sources.tree import FolderTree

SEEDS = range(100)
NAMES = ["a1.h", "a2.h", "b1.h", "b2.h", "c1.h", "c2.h"]
LISTS = ["A", "B", "C"]


def filled(rng, choices, **more):
    """Choose a statement, and choose the lists X and Y, the headers H and G and the letter S in it."""
    text = rng.choice(choices)
    words = {"X": rng.choice(LISTS), "Y": rng.choice(LISTS), "S": rng.choice("abc12")}
    words |= {"H": rng.choice(NAMES), "G": rng.choice(NAMES)}
    for key, make in more.items():
        while f"<{key}>" in text:
            text = text.replace(f"<{key}>", make(), 1)
    for key, word in words.items():
        text = text.replace(f"<{key}>", word)
    return text


CMAKE_START = """cmake_minimum_required(VERSION 3.25)
project(k NONE)
function(grow)
  foreach(item ${ARGN})
    list(APPEND B ${item})
    file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/stub.c "")
  endforeach()
  set(B "${B}" PARENT_SCOPE)
endfunction()
function(hand_back out first)
  set(${out} ${ARGN} ${first})
  return(PROPAGATE ${out})
endfunction()
macro(add name)
  list(APPEND ${name} ${ARGN})
endmacro()
function(keywords)
  cmake_parse_arguments(P "ON" "ONE" "MANY" ${ARGN})
  set(C ${P_MANY} ${P_ONE} PARENT_SCOPE)
endfunction()
"""
CMAKE_STATEMENTS = [
    "set(<X> <H> <G>)",
    "set(<X> ${<Y>} <H>)",
    'set(<X> "${<Y>}")',
    "list(APPEND <X> <H>)",
    "list(APPEND <X> <H> ${<Y>})",
    "list(PREPEND <X> <H>)",
    "list(REMOVE_ITEM <X> <H> <G>)",
    "list(REMOVE_DUPLICATES <X>)",
    "list(REVERSE <X>)",
    "list(SORT <X>)",
    "list(FILTER <X> EXCLUDE REGEX <S>)",
    "list(TRANSFORM <X> REPLACE 1 2)",
    "list(APPEND <X> <H> <G>)\nlist(POP_FRONT <X> V)",
    "list(APPEND <X> <H> <G>)\nlist(SUBLIST <X> 1 2 <Y>)",
    "list(APPEND <X> <H> <G>)\nlist(REMOVE_AT <X> 0 -1)",
    "list(LENGTH <X> N)",
    "list(FIND <X> <H> N)",
    'math(EXPR N "${N} * 2 + 1")',
    "list(JOIN <X> + V)",
    'set(V "${V}-${<X>}")',
    'string(APPEND V "<S>" "${<X>}")',
    "string(PREPEND V ${<X>} <S>)",
    'string(REPLACE a b <X> "${<Y>}")',
    'string(REGEX REPLACE "[bc]([12])" "a\\\\1" <X> "${<Y>}")',
    'string(REGEX MATCH "<S>(.)" V "${<X>}")\nset(V "${V}${CMAKE_MATCH_1}")',
    "set(name <X>)\nlist(APPEND ${name} <H>)\nset(<Y> <G> ${${name}})",
    "file(GLOB <X> RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *<S>*.h)",
    "grow(${<X>} <H>)",
    "hand_back(<X> <H> ${<Y>})",
    "add(<X> <H> ${<Y>})",
    "keywords(MANY ${<X>} ONE <H>)",
    'set_property(GLOBAL PROPERTY P "${<X>}")\nset_property(GLOBAL APPEND PROPERTY P <H>)\n'
    "get_property(<Y> GLOBAL PROPERTY P)",
    "install(FILES ${<X>} DESTINATION include/${here})",
]
CMAKE_BLOCKS = [
    "if(<TEST>)\n<BODY>\nendif()",
    "if(<TEST>)\n<BODY>\nelseif(NOT (<TEST>))\n<BODY>\nelse()\n<BODY>\nendif()",
    "foreach(item ${<X>})\nif(item MATCHES <S>)\ncontinue()\nendif()\n"
    "list(REMOVE_ITEM <Y> ${item})\nendforeach()",
    "foreach(item IN LISTS <X> ITEMS <H>)\n<BODY>\nbreak()\nendforeach()",
    "foreach(item IN LISTS <X>)\nstring(APPEND V ${item})\nendforeach()",
    "foreach(item RANGE 1)\n<BODY>\nendforeach()",
    'foreach(p q IN ZIP_LISTS <X> <Y>)\nset(V "${p}-${q}")\nendforeach()',
    "block()\n<BODY>\nendblock()",
    "block(PROPAGATE <X>)\n<BODY>\nendblock()",
]
CMAKE_TESTS = [
    "<X>",
    '"<H>" IN_LIST <X>',
    "N GREATER 2",
    '<X> MATCHES "^<S>"',
    "<X> STREQUAL <Y> OR N EQUAL 1",
]


def cmake_block(rng, depth, length):
    def statement():
        choices = CMAKE_BLOCKS if depth and rng.random() < 0.3 else CMAKE_STATEMENTS
        return filled(
            rng, choices, BODY=lambda: cmake_block(rng, depth - 1, 2), TEST=lambda: filled(rng, CMAKE_TESTS)
        )

    return "\n".join(statement() for _ in range(length))


def cmake_project():
    files = {"CMakeLists.txt": CMAKE_START + "".join(f"add_subdirectory(s{seed})\n" for seed in SEEDS)}
    for seed in SEEDS:
        files[f"s{seed}/CMakeLists.txt"] = (
            f"set(here s{seed})\nset(A a1.h a2.h)\nset(B b1.h)\nset(C c1.h c2.h)\nset(N 1)\nset(V v)\n"
            f"{cmake_block(random.Random(seed), 2, 12)}\nconfigure_file(k.h.in k.h)\n"
            "install(FILES ${A} ${CMAKE_CURRENT_BINARY_DIR}/k.h DESTINATION include/${here})\n"
        )
        files[f"s{seed}/k.h.in"] = "[@B@] [${C}] [@N@] [@V@] [@NOTHING@]\n#cmakedefine01 C\n"
    return files, [["cmake", "-S", "tree", "-B", "build"], ["cmake", "--install", "build", "--prefix", "usr"]]


MAKE_VALUES = [
    "<H> <G>",
    "$(<Y>) <H>",
    "$(filter-out <H> <S>%,$(<Y>))",
    "$(filter <G> %<S>.h,$(<Y>) <H>)",
    "$(<Y>:1.h=2.h)",
    "$(patsubst a%,b%,$(<Y>))",
    "$(sort $(<Y>) <H>)",
    "$(wordlist 2,3,$(<Y>))",
    "$(firstword $(<Y>))",
    "$(wildcard <S>*.h)",
    "$(foreach h,$(<Y>),$(subst c,a,$(h)))",
    "$(if $(filter <H>,$(<Y>)),<G>,<H>)",
    "$(and $(<Y>),<H>)",
    "$(call second,$(<Y>))",
    "$(LATE)",
]
MAKE_STATEMENTS = [
    "<X> := <VALUE>",
    "<X> := $(<X>) <VALUE>",
    "<X> += <VALUE>",
    "<X> ?= <H>",
    "LATE = <H>",
    "$(eval <X> += <VALUE>)",
]


def make_project():
    files = {"Makefile": "install:\n" + "".join(f"\t$(MAKE) -C s{seed} install\n" for seed in SEEDS)}
    for seed in SEEDS:
        rng = random.Random(seed)
        lines = [filled(rng, MAKE_STATEMENTS, VALUE=lambda: rng.choice(MAKE_VALUES)) for _ in range(10)]  # noqa: B023
        files[f"s{seed}/Makefile"] = (
            "second = $(word 2,$(1))\nA := a1.h a2.h\nB := b1.h\nC := c1.h c2.h\n" + "\n".join(lines) + "\n"
            "k.h: k.h.in\n\tsed -e 's/@B@/$(strip $(B))/' $< > $@\n"
            f"install: $(A) k.h\n\tmkdir -p $(prefix)/include/s{seed}\n\tcp $^ $(prefix)/include/s{seed}\n"
        )
        files[f"s{seed}/k.h.in"] = "[@B@]\n"
    return files, [["make", "-s", "-C", "tree", "install", "prefix=../../usr"]]


MESON_STATEMENTS = [
    "<X> = ['<H>', '<G>']",
    "<X> += '<H>'",
    "<X> = <Y> + ['<H>']",
    "<X> += '<H>' in <Y> ? ['<G>'] : []",
    "<X> += ['@0@.h'.format('<H>'.split('.')[0])]",
    "<X> += fs.replace_suffix('<H>'.replace('.h', '.c'), '.h')",
    "<X> += <Y>.get(3, '<H>')",
    "kept = []\nforeach h : <Y>\nkept += h.startswith('<S>') ? [] : [h]\nendforeach\n<X> = kept",
    "foreach h, n : {'<H>': 1}\n<X> += f'@h@'\nN += n\nendforeach",
    "N = <X>.length() * 7 % 5 - N / 2",
    "N = -N",
    "foreach n : range(3)\nN += n\nendforeach",
    "foreach h : <X>\nif h.contains('<S>')\nbreak\nendif\nN += 1\nendforeach",
    "foreach h : <X>\nif h.contains('<S>')\ncontinue\nendif\nN += 1\nendforeach",
    "if N > 1 and not <X>.contains('<H>')\nV = '+'.join(<Y>)\n"
    "else\nV = '<H>'.substring(0, 2).to_upper()\nendif",
    "V = meson.project_version().version_compare('>=1.@0@'.format(<X>.length())).to_string()",
    "V = get_option('word') + V.underscorify()",
    "install_headers(<X>, subdir: here)",
]


def meson_project():
    files = {
        "meson.build": "project('k', version: files('VERSION'), default_options: ['word=b'])\n"
        "fs = import('fs')\n" + "".join(f"subdir('s{seed}')\n" for seed in SEEDS),
        "VERSION": "1.2.0\n",
        "meson.options": "option('word', type: 'string', value: 'a')\n",
    }
    for seed in SEEDS:
        rng = random.Random(seed)
        lines = "\n".join(filled(rng, MESON_STATEMENTS) for _ in range(10))
        files[f"s{seed}/meson.build"] = (
            f"here = 's{seed}'\nA = ['a1.h']\nB = ['b1.h']\nC = ['c1.h', 'c2.h']\nN = 1\nV = 'v'\n{lines}\n"
            "install_headers(A, subdir: here)\nconfigure_file(input: 'k.h.in', output: 'k.h',\n"
            "  configuration: {'B': ' '.join(B), 'N': N, 'V': V}, install_dir: 'include' / here)\n"
        )
        files[f"s{seed}/k.h.in"] = "[@B@] [@V@]\n#mesondefine N\n"
    meson = [sys.executable, "-m", "mesonbuild.mesonmain"]
    return files, [
        [*meson, "setup", "--backend=none", "--prefix=/usr", "build", "tree"],
        [*meson, "install", "-C", "build", "--destdir", ".."],
    ]


@pytest.mark.parametrize("project", [cmake_project, make_project, meson_project])
def test_the_reader_agrees_with_the_tool(project, tmp_path, make_repo, monkeypatch):
    files, commands = project()
    if not shutil.which(commands[0][0]):
        pytest.skip(f"{commands[0][0]} is not installed")
    headers = {f"s{seed}/{name}": f"{name}\n" for seed in SEEDS for name in NAMES}
    make_repo(tmp_path / "tree", init=False).write(files | headers)
    found = []
    for long in (lazy.LONG, 12, 0):  # so that no value, some values and all values are put off
        monkeypatch.setattr(lazy, "LONG", long)
        tree = FolderTree(tmp_path / "tree")
        build = read_build(tree)
        assert (build.stopped, build.unresolved, build.generated) == (None, (), ())
        sources = [header.source for header in build.installed]
        found.append({source.removesuffix(".in"): header_text(tree, source, {}) for source in sources})
    for command in commands:
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert run.returncode == 0, run.stdout + run.stderr
    include = tmp_path / "usr/include"
    real = {path.relative_to(include).as_posix(): path.read_text() for path in include.rglob("*.h")}
    assert len(real) > 2 * len(SEEDS)
    for ours in found:
        assert ours == real
