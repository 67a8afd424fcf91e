"""Build files as users save them, damaged ones, and ones that ask for endless work."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apidoc import limits
from apidoc.build import files as build_files
from apidoc.build.libraries import SharedLibraries
from apidoc.build.reader import read_build
from apidoc.sources.tree import FolderTree

SAMPLES = {
    "CMakeLists.txt": 'option(X "" ON)\nmacro(m h)\n if(X AND NOT (h MATCHES "^b"))\n  list(APPEND H ${h})\n'
    " endif()\nendmacro()\nforeach(n a.h b.c)\n m(${n})\nendforeach()\n"
    "set(H a.h)\ninstall(FILES\n ${H} TYPE INCLUDE)\n",
    "Makefile": "H = \\\n  $(patsubst %.c,%.h,a.c)\nifdef X\nH += x\nendif\ninstall: $(H)\n"
    '\tfor h in $^; do \\\n\t  case "$$h" in *.h) cp $$h /usr/include;; esac; done\n',
    "Makefile.am": "if X\ninclude_HEADERS = \\\n  a.h\nendif\n",
    "meson.build": "project('k')\nh = []\nforeach n : ['a']\n  h += '@0@.h'.format(n)\n"
    "endforeach\ninstall_headers(h)\n",
}


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: f"# Café\n\n{text.rstrip()}".encode("latin-1"),
    ],
    ids=["CRLF", "CR", "byte order mark", "Latin-1 and no last line end"],
)
def test_the_way_a_file_is_saved_changes_nothing(installed, name, saved):
    assert installed({name: saved(SAMPLES[name])}) == "a"


@pytest.mark.parametrize(
    "files",
    [
        {
            "CMakeLists.txt": "set(A x)\nforeach(i RANGE 99)\nset(A ${A}${A})\nendforeach()\n"
            "install(FILES ${A})"
        },
        {"CMakeLists.txt": "foreach(i RANGE 9999)\n" * 2 + "set(A 1)"},
        {"CMakeLists.txt": "if(A)\n" * 2000 + "set(A 1)"},
        {"CMakeLists.txt": f'string(REGEX MATCH "^(a|aa|a?)+(a*)+$" A {"a" * 200}b)'},
        {
            "CMakeLists.txt": "".join(f"function(f{n})\nf{n + 1}()\nendfunction()\n" for n in range(60))
            + "function(f60)\nreturn()\n"
            + "set(A 1)\n" * 2000
            + "endfunction()\nf0()"
        },
        {"CMakeLists.txt": f"set(A {'$<' * 900})\n" + "install(FILES ${A} TYPE INCLUDE)\n" * 100},
        {"Makefile": "A := x\n" + "A := $(A)$(A)\n" * 99 + "install: $(A)"},
        {"Makefile": "install:: a\n\t:\n" * 1000},
        {"Makefile": "A := " + "$(" * 2000},
        {"Makefile": "install:\n\ta=x; " + "a=$$a$$a; " * 99},
        {"configure.ac": "".join(f"m4_define([m{n + 1}], [m{n} m{n}])" for n in range(40)) + "m40"},
        {"configure.ac": "a='eval $a'; eval $a"},
        {"meson.build": "a = 'x'\n" + "a += a\n" * 99},
        {"meson.build": "a = ['x']\n" + "a = [a, a]\n" * 99 + "install_headers(a)"},
    ],
)
def test_endless_work_ends_at_a_limit(tree, monkeypatch, files):
    monkeypatch.setattr(build_files, "MOST_STEPS", 20_000)
    assert read_build(tree(files)).stopped


@pytest.mark.parametrize(
    ("name", "script", "limit"),
    [
        ("CMakeLists.txt", "install(FILES a.h TYPE INCLUDE)\nadd_subdirectory(big)", limits.SOURCE_BYTES),
        ("meson.build", "install_headers('a.h')\nsubdir('big')", limits.MESON_BYTES),
    ],
)
def test_a_file_that_is_too_large_is_named_and_the_rules_before_it_count(tree, name, script, limit):
    build = read_build(tree({name: script, f"big/{name}": "#" * (limit + 1)}))
    assert [header.source for header in build.installed] == ["a.h"]
    assert f"big/{name} is larger" in build.stopped


@pytest.mark.parametrize(
    "words", ["-soname=" * 20_000, "-soname" + "=" * 100_000, f"$({'dir' * 50_000}.)"], ids=len
)
def test_a_very_long_word_hides_no_soname(tree, words):
    makefile = f"libk.so:\n\tcc -Wl,-soname,libk.so.3 {words}\n"
    libraries = SharedLibraries(tree({"Makefile": makefile})).by_target.values()
    assert [library.soname for library in libraries] == ["libk.so.3"]


def test_an_absurdly_long_glob_fits_nothing(configured):
    script = f"case a in {'*' * 2000}) V=1;; *) V=2;; esac\nAC_CONFIG_FILES([k.h])"
    assert configured({"configure.ac": script, "k.h.in": "[@V@]"}, "k.h.in") == "[2]"


def test_nothing_is_run_and_nothing_outside_is_read(tree, tmp_path):
    (tmp_path / "outside.h").write_text("int secret(void);")
    touch = f"touch {tmp_path}/ran"
    files = {
        "CMakeLists.txt": f"execute_process(COMMAND {touch})\nfile(WRITE {tmp_path}/ran x)\n"
        f"install(FILES ../outside.h {tmp_path}/outside.h TYPE INCLUDE)",
        "Makefile": f"A := $(shell {touch})\ninstall:\n\t{touch}",
        "configure.ac": f"m4_esyscmd([{touch}])\n`{touch}`",
        "meson.build": f"run_command('touch', '{tmp_path}/ran')",
    }
    assert read_build(tree(files)).installed == ()
    assert not (tmp_path / "ran").exists()


@given(name=st.sampled_from(sorted(SAMPLES)), data=st.data())
def test_a_damaged_file_gives_only_files_of_the_tree(tmp_path_factory, name, data):
    text = SAMPLES[name]
    for _ in range(3):
        start = data.draw(st.integers(0, len(text)))
        inserted = data.draw(st.text("()[]{}$\"'\\#@:;=%\n\t a", max_size=4))
        text = text[:start] + inserted + text[start + data.draw(st.integers(0, 8)) :]
    folder = tmp_path_factory.mktemp("damaged")
    (folder / "a.h").touch()
    (folder / name).write_text(text)
    assert {header.source for header in read_build(FolderTree(folder)).installed} <= {"a.h", name}
