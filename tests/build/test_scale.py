"""Ten times the targets, headers or folders cost about ten times the steps."""

import pytest

from apidoc.build.files import SOURCE, Files, relative
from apidoc.build.reader import read_into
from apidoc.build.recorder import Recorder

INSTALL = "install(FILES ${H} DESTINATION include)\n"
# Each file is its start, a part that is repeated with a number for `#`, and its end.
BUILDS = {
    "appends under options": {
        "CMakeLists.txt": (
            "set(H k.c)\n",
            f"if(O#)\nlist(APPEND H {'./' * 20}inc/h#.h)\nendif()\n",
            INSTALL,
        )
    },
    "a text under nested options": {
        "CMakeLists.txt": (
            f'set(T "{"-" * 3000}")\n',
            f'if(A)\nif(B)\nstring(APPEND T "#, ")\nendif()\nendif()\nstring(APPEND T "{"-" * 99}")\n',
            "configure_file(k.h.in k.h)\nfile(GLOB H inc/*)\n" + INSTALL,
        ),
        "k.h.in": ("@T@", "", ""),
    },
    "a file set": {
        "CMakeLists.txt": (
            "target_sources(k PUBLIC FILE_SET HEADERS FILES",
            " inc/h#.h",
            ")\ninstall(TARGETS k FILE_SET HEADERS)",
        )
    },
    "globs in one folder": {"CMakeLists.txt": ("", "file(GLOB H inc/h#.*)\n" + INSTALL, "")},
    "tests of a folder": {"CMakeLists.txt": ("", f"set(H inc/h#.h)\nif(EXISTS inc)\n{INSTALL}endif()\n", "")},
    "folders that the build writes": {
        "CMakeLists.txt": (
            "",
            "file(COPY inc/h#.h DESTINATION d#)\n"
            "install(DIRECTORY ${CMAKE_BINARY_DIR}/d#/ DESTINATION include)\n",
            "",
        )
    },
    "Automake with many rules": {"Makefile.am": ("", "include_HEADERS += inc/h#.h\nt#.o: t#.c\n", "")},
    "a pattern rule": {
        "Makefile": ("/include/%.h: inc/%.h\n\tcp $< $@\n", "install: /include/h#.h\nt#.o: t#.c\n", "")
    },
    "Meson with many variables": {
        "meson.build": ("", "a# = 1\nb# = 1\nc# = 1\nif unknown\ninstall_headers('inc/h#.h')\nendif\n", "")
    },
}


@pytest.mark.parametrize("build", BUILDS.values(), ids=BUILDS)
def test_steps_grow_with_the_size(tree, build):
    def steps(count):
        texts = {
            name: start + "".join(part.replace("#", str(number)) for number in range(count)) + end
            for name, (start, part, end) in build.items()
        }
        files = Files(tree(texts, [f"inc/h{number}.h" for number in range(count)]))
        assert len(read_into(Recorder(files)).installed) == count
        return files.steps

    few = steps(100)
    assert steps(1000) < 13 * few


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("*", ["a", "a-b", "a.h", "a0", "b"]),
        ("a*/*.h", ["a-b/c.h", "a/c.h"]),
        ("*/d", ["a/d"]),
        ("[ab]/**/?.h", ["a/d/e.h", "b/dd/e.h"]),
        ("a/d", ["a/d"]),
        ("a/*/absent", []),
    ],
)
def test_a_glob_goes_level_by_level(tree, pattern, found):
    files = Files(tree({}, ["a.h", "a/c.h", "a/d/e.h", "a-b/c.h", "a0", "b/dd/e.h"]))
    assert list(map(relative, files.glob(f"{SOURCE}/{pattern}"))) == found
