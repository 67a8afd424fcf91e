"""What Makefiles, Automake and Autoconf install and configure."""

import shutil
import subprocess

import pytest

from apidoc.build.reader import read_build

TO = "$(DESTDIR)/usr/include"
MAKEFILES = {
    "a variable": (f"H = a.h \\\n  b.h # src/c.h\ninstall:\n\t@install -m 644 $(H) {TO}", "ab"),
    "functions": (f"H := $(filter-out %/e.h,$(wildcard include/k/*.h))\ninstall:\n\tcp $(H) {TO}", "d"),
    "a substitution": (f"S = a.c b.c\ninstall: ; cp ${{S:.c=.h}} {TO}", "ab"),
    "a prerequisite": (f"install: headers\nheaders: a.h\n\tcp $^ {TO}\nother:\n\tcp b.h {TO}", "a"),
    "a shell loop": (
        f'install:\n\tfor n in a b; do \\\n\t  cp "$$n.h" {TO}/$$n.h || exit 1; \\\n\tdone',
        "ab",
    ),
    "a shell glob": (f"install:\n\tcd include/k && cp *.h {TO}", "de"),
    "a glob over built files": (
        f"install: out/a.h\n\tcp out/* {TO}\nout/%.h: %.h\n\tmkdir -p out\n\tcp $< $@",
        "a",
    ),
    "a folder": (f"install:\n\tcp -r include/k {TO}", "def"),
    "a target folder": (f"install:\n\tinstall -t {TO} a.h b.h", "ab"),
    "a macro": (f"define put\n\techo $1\n\tinstall $1 $2\nendef\ninstall:\n\t$(call put,a.h,{TO})", "a"),
    "a pattern rule": (f"install: {TO}/c.h\n{TO}/%.h: src/%.h\n\tcp $< $@", "c"),
    "a static pattern": (f"T = {TO}/a.h {TO}/b.h\ninstall: $(T)\n$(T): {TO}/%: %\n\tcp $< $@", "ab"),
    "generated rules": (
        f"define r\ninstall:: ; cp $1 {TO}\nendef\n$(foreach h,a.h b.h,$(eval $(call r,$h)))",
        "ab",
    ),
    "another Makefile": ("install:\n\t$(MAKE) -C src $@", "c"),
    "an included file": (f"include parts.mk\n-include absent.mk\ninstall:\n\tcp $(H) {TO}", "b"),
    "find": (f"install:\n\tcp $(shell find include -name '*.h' | sort) {TO}", "def"),
    "another platform": (
        f"H = a.h\nifeq ($(shell uname),Darwin)\nH += b.h\nelse\nH += src/c.h\nendif\n"
        f"install:\n\tcp $(H) {TO}",
        "ac",
    ),
}
BESIDE = {"src/Makefile": f"install:\n\tcp c.h {TO}", "parts.mk": "H ?= b.h\nH ?= a.h"}


@pytest.mark.parametrize(("text", "letters"), MAKEFILES.values(), ids=MAKEFILES)
def test_make_install(installed, tmp_path, text, letters):
    assert installed({"Makefile": text} | BESIDE) == letters
    if shutil.which("make"):
        (folder := tmp_path / "stage/usr/include").mkdir(parents=True)
        command = ["make", "install", f"DESTDIR={tmp_path}/stage"]
        subprocess.run(command, cwd=tmp_path / "tree", check=True, capture_output=True)
        assert "".join(sorted(path.name[0] for path in folder.rglob("*.h"))) == letters


@pytest.mark.parametrize(
    "files",
    [
        {"Makefile": f"H = a.h\nifdef WITH_B\nH += b.h\nendif\ninstall:\n\tcp $(H) {TO}"},
        {"Makefile": "-include config.mk\ninstall:\n\t$(INSTALL_DATA) a.h b.h $(DESTDIR)$(INCDIR)"},
        {"Makefile.in": "install:\n\t@INSTALL_DATA@ @srcdir@/a.h $(srcdir)/b.h @includedir@"},
        {"Makefile": "install: $(ALL)", "k.mk": "INSTALL-$(ON) += include/k/a.h b.h\nINSTALL_SRCS = src/c.h"},
        {"Makefile": "install:\n\tcp a.h b.h $(PREFIX)/include\n\tcp src/* $(PREFIX)/bin"},
        {"Makefile": f"install-headers:\n\tcp a.h b.h {TO}"},
    ],
)
def test_options_and_places_that_configure_would_give(installed, files):
    assert installed(files) == "ab"


@pytest.mark.parametrize(
    ("text", "letters"),
    [
        ("include_HEADERS = a.h\nnoinst_HEADERS = b.h\nEXTRA_HEADERS = src/c.h", "a"),
        ("kdir = $(includedir)/k\nnobase_dist_k_HEADERS = $(top_srcdir)/include/k/d.h", "d"),
        ("ALL_HEADERS = b.h\nH = a.h\npkginclude_HEADERS = $(H)", "a"),
        ("if FAST\ninclude_HEADERS = a.h\nelse\ninclude_HEADERS = b.h\nendif", "ab"),
        ("include_HEADERS = a.h\nif OS_WIN32\ninclude_HEADERS += b.h\nendif", "a"),
        ("exampledir = $(docdir)/examples\nexample_DATA = b.h\ninclude_HEADERS = a.h", "a"),
        ("if FAST\nMORE = src\nendif\nSUBDIRS = . $(MORE) tests", "c"),
        ("SUBDIRS = @PARTS@", "c"),
        ("include $(srcdir)/include/k/local.mk", "e"),
        ("install-data-local:\n\t$(INSTALL_DATA) $(srcdir)/b.h $(DESTDIR)$(includedir)", "b"),
    ],
)
def test_automake(installed, text, letters):
    files = {
        "Makefile.am": text,
        "src/Makefile.am": "include_HEADERS = c.h",
        "tests/Makefile.am": "include_HEADERS = t.h",
        "tests/t.h": "",
        "include/k/local.mk": "include_HEADERS = %reldir%/e.h",
    }
    assert installed(files) == letters


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("m4_define([major], [3])\nm4_define(v, [major.1])\nAC_SUBST([V], [v]) dnl V=2", "3.1"),
        ("V=$PACKAGE_VERSION", "1.2"),
        ("A=2\nV=`expr $A \\* 100 + $((A + 1))`", "203"),
        ('AC_ARG_ENABLE([x], [AS_HELP_STRING([--disable-x], [a, b])], [], [enable_x=yes])\n'
         'AS_IF([test "x$enable_x" = xyes], [V=1], [V=0])', "1"),
        ('AC_ARG_WITH(x, help)\nif test "$with_x" = "no" ; then\n  V=0\nelif true; then V=1\nfi', "1"),
        ("case $host_os in\n  mingw*|cygwin*) V=w ;;\n  linux*) V=l ;;\n  *) V=o\nesac", "l"),
        ("AS_CASE([$host_os], [darwin*], [V=d], [V=o])", "o"),
        ("AC_DEFUN([K_SET], [$1=$2])\nK_SET([V], [7])", "7"),
        ("V=1\ncat <<EOF\nV=2\nit's\nEOF\ntest -z \"$V\" && V=3", "1"),
        ("V=int\nAC_CHECK_TYPE([ssize_t], [V=ssize_t])", "__unset_V__"),
        ("if $CC --version; then V=a; else V=b; fi", "__unset_V__"),
    ],
)  # fmt: skip
def test_autoconf_gives_a_default_run_s_values(configured, text, value):
    script = f"AC_INIT([k], [1.2])\n{text}\nAC_CONFIG_FILES([Makefile\n  include/k.h:k.tmpl])\nAC_OUTPUT"
    assert configured({"configure.ac": script, "k.tmpl": "[@V@]"}, "k.tmpl") == f"[{value}]"


def test_a_configuration_header_gets_what_is_defined(configured):
    script = "AC_CONFIG_HEADERS([k.h])\nAC_CHECK_HEADERS([stdint.h windows.h])\nAC_DEFINE([A], [2], [Doc])"
    template = "#undef A\n#undef HAVE_STDINT_H\n#undef HAVE_WINDOWS_H"
    assert (
        configured({"configure.ac": script, "k.h.in": template}, "k.h.in")
        == "#define A 2 #define HAVE_STDINT_H 1 #undef HAVE_WINDOWS_H"
    )


@pytest.mark.parametrize(
    "files",
    [
        {"configure": 'main() {\n  v=4\n  sed -e "s/@V@/${1:-$v}/g" k.h.in > k.h\n}\nmain "$@"'},
        {"Makefile": f"V = 4\nk.h: k.h.in\n\tsed 's|@V@|$(V)|' $< > $@\ninstall: k.h\n\tcp k.h {TO}"},
    ],
)
def test_sed_fills_in_a_template(configured, files):
    assert configured(files | {"k.h.in": "[@V@]"}, "k.h.in") == "[4]"


def test_of_a_header_s_ports_this_machine_s_is_read(tree):
    build = read_build(tree({"Makefile.am": "include_HEADERS = t.h"}, ["arm/t.h", "x86/t.h", "x86_64/t.h"]))
    assert [header.source for header in build.installed] == ["x86_64/t.h"]


def test_a_generated_header_is_read_from_its_prebuilt_copy_or_named(tree):
    files = {
        "Makefile.am": "nodist_include_HEADERS = conf.h ops.h\nops.h: ops.def\n\tgen $< > $@",
        "scripts/conf.h.prebuilt": "",
        "ops.def": "",
    }
    build = read_build(tree(files))
    assert [header.source for header in build.installed] == ["scripts/conf.h.prebuilt"]
    assert [(header.name, header.sources) for header in build.generated] == [("ops.h", ("ops.def",))]


def test_a_copy_that_is_not_followed_is_named(tree):
    build = read_build(tree({"Makefile": "install:\n\tfind . -name '*.h' -exec cp {} /usr/include \\;\n"}))
    assert list(map(str, build.unresolved)) == ["Makefile:2"]
