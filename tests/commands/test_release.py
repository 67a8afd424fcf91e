"""`apidoc release`, from the choice of a version to the commands that it ends with."""

import re
import subprocess
from datetime import date

import pytest
from packaging.version import Version

from apidoc import Project
from apidoc.commands.release_files import with_version
from apidoc.commands.release_version import tag_for
from apidoc.release.next_version import next_version
from apidoc.sources.numbering import ReleaseTag
from apidoc.sources.releases import parse_version

MACROS = """#define K_VERSION_MAJOR 1
#define K_VERSION_MINOR 2
#define K_VERSION_PATCH 3
#define K_VERSION_STRING "1.2.3"
#define K_VERSION_NUMBER 0x010203 /* packed */
#define K_VERSION (K_VERSION_MAJOR * 100 + K_VERSION_MINOR)
#define K_FORMAT "1.2.3"
"""
RUN, STOP, ZOOM = (f"int k_{name}(void);\n" for name in ("run", "stop", "zoom"))
CMAKE = """project(k VERSION 1.2.3 LANGUAGES C)
add_library(k SHARED k.c)
set_target_properties(k PROPERTIES SOVERSION 4)
"""
SETTINGS = '[headers]\npaths = ["include/*"]\n'
LOG = "# Changelog\n\n## Unreleased\n\n{}## 1.2.3 - 2026-01-02\n\n- First.\n"


def start(repo, files=None, now=RUN + ZOOM, macros=MACROS, header="include/k.h"):
    first = {"apidoc.toml": SETTINGS, header: macros + RUN + STOP, "CHANGELOG.md": LOG.format("")}
    repo.commit(first | (files or {}), tag="v1.2.3")
    repo.commit({header: macros + now})


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_one_command_sets_everything_and_a_second_run_nothing(repo, ending):
    settings = f'{SETTINGS}[releases]\nversion_files = ["CMakeLists.txt"]\n'
    settings += '[[notes]]\npath = "CHANGELOG.md"\nfragments = "changes"\n'
    cmake = "\ufeff" + CMAKE.replace("\n", ending)
    start(repo, {"CMakeLists.txt": cmake, "apidoc.toml": settings}, macros=MACROS.replace("\n", ending))
    repo.commit({"changes/speed.fixed.md": "No more races.\n"})
    assert "+#define K_VERSION_MAJOR 2" in repo.run("release", "--dry-run").stdout
    assert not repo.git("status", "--porcelain")

    commands = repo.run("release").stdout
    assert repo.read("CMakeLists.txt") == cmake.replace("1.2.3", "2.0.0").replace("ION 4", "ION 5")
    values = re.findall(r"#define \w+ (\S+)", repo.read("include/k.h"))
    assert values == ["2", "0", "0", '"2.0.0"', "0x020000", "(K_VERSION_MAJOR", '"1.2.3"']
    assert all(part in repo.read("CHANGELOG.md") for part in (f"2.0.0 - {date.today()}", "k_zoom", "races"))
    assert not (repo.path / "changes/speed.fixed.md").exists()
    assert "git tag -a v2.0.0" in commands
    assert "by hand" not in commands
    assert repo.git("tag") == "v1.2.3"

    assert not Project(repo.path).release().edits
    repo.commit({"CHANGELOG.md": repo.read("CHANGELOG.md").replace(str(date.today()), "2026-01-05")})
    assert not Project(repo.path).release().edits
    repo.git("tag", "v2.0.0")
    assert not Project(repo.path).release().edits


def test_files_whose_lines_end_in_cr_alone(repo):
    macros, doxyfile = MACROS.replace("\n", "\r"), "# The manual\rPROJECT_NUMBER = 1.2.3\r"
    settings = f'{SETTINGS}[releases]\nversion_files = ["Doxyfile"]\n'
    start(repo, {"include/v.h": macros, "Doxyfile": doxyfile, "apidoc.toml": settings}, macros="")
    assert "by hand" not in repo.run("release", "2.0.0").stdout
    assert repo.read("Doxyfile") == doxyfile.replace("1.2.3", "2.0.0")
    assert repo.read("include/v.h").startswith("#define K_VERSION_MAJOR 2\r#define K_VERSION_MINOR 0\r")


def test_an_error_changes_nothing(repo):
    start(repo, now=RUN + STOP)
    repo.commit({"CHANGELOG.md": LOG.format("### Removed\n\n- `k_stop`\n\n")})
    assert "k_stop" in repo.run("release", "1.3.0", exit=1).stderr
    assert "tagged already" in repo.run("release", "1.2.3", exit=2).stderr
    assert not repo.git("status", "--porcelain")


def test_a_template_is_set_through_the_build(repo):
    macros = "".join(f"#define K_VERSION_{p} @PROJECT_VERSION_{p}@\n" for p in ("MAJOR", "MINOR", "PATCH"))
    cmake = CMAKE + "configure_file(include/k.h.in k.h)\n"
    start(repo, {"CMakeLists.txt": cmake}, RUN + STOP + ZOOM, macros, "include/k.h.in")
    assert not Project(repo.path).release().by_hand
    assert repo.read("CMakeLists.txt") == cmake.replace("1.2.3", "1.3.0")


@pytest.mark.parametrize(
    ("now", "wanted"), [(RUN, "6:0:0"), (RUN + STOP + ZOOM, "6:0:3"), (RUN + STOP, "5:2:2")]
)
def test_libtool_numbers_follow_its_rules(repo, now, wanted):
    automake = "lib_LTLIBRARIES = libk.la\nlibk_la_LDFLAGS = -version-info {}\n"
    configure = "AC_INIT([k], [1.2.3])\nAC_CONFIG_FILES([Makefile])\n"
    start(repo, {"configure.ac": configure, "Makefile.am": automake.format("5:1:2")}, now)
    for _ in range(2):
        repo.run("release")
        assert repo.read("Makefile.am") == automake.format(wanted)


def test_marks_of_work_in_progress_go(repo):
    names = ("VER_MAJOR", "VER_MINOR", "VER_PATCH", "VER_TWEAK", "VERSION", "VERNUM")
    header = "".join(f"#define K_{name} {{}}\n" for name in names) + RUN
    repo.commit({"include/k.h": header.format(1, 2, 2, 0, '"1.2.2"', "0x1220")}, tag="v1.2.2")
    repo.commit({"include/k.h": header.format(1, 2, 3, 0, '"1.2.3"', "0x1230")}, tag="v1.2.3")
    repo.commit({"include/k.h": header.format(1, 2, 3, 1, '"1.2.3.1-motley"', "0x1231")})
    repo.run("release", "1.2.4")
    assert repo.read("include/k.h") == header.format(1, 2, 4, 0, '"1.2.4"', "0x1240")


def test_a_file_version_that_goes_with_the_soname_is_named(repo):
    start(repo, {"CMakeLists.txt": CMAKE.replace("SOVERSION 4", "VERSION 4.1.0 SOVERSION 4")})
    assert "4.1.0 begin with 5" in repo.run("release").stdout


def test_the_version_of_cmake_is_not_the_librarys(repo):
    start(repo, {"CMakeLists.txt": f"cmake_minimum_required(VERSION 4.0)\n{CMAKE}"})
    assert "by hand" not in repo.run("release").stdout


@pytest.mark.parametrize(("number", "wanted"), [("2026010112", "2026010113"), ("9" * 5000,) * 2], ids=len)
def test_a_long_soversion(repo, number, wanted):
    start(repo, {"CMakeLists.txt": CMAKE.replace("ION 4", f"ION {number}")})
    repo.run("release")
    assert f"SOVERSION {wanted})" in repo.read("CMakeLists.txt")


@pytest.mark.parametrize(("old", "new", "line"), [("1.2.0", "1.2.1", "1.2"), ("1.2.3", "1.3.0", "1.3")])
def test_sphinx_keeps_its_short_version(old, new, line):
    text = "version = '{}'\n# The full one\nrelease = '{}'\n"
    assert with_version(text.format("1.2", old), Version(new), [Version(old)]) == text.format(line, new)


@pytest.mark.parametrize(
    ("head", "log", "entry"),
    [
        (
            "",
            "k (1.2.3-2) xenial; urgency=low\n\n  * Fix.\n\n"
            " -- K <k@example.org>  Mon, 27 May 2024 00:00:00 +0100\n",
            r"k \(1.3.0-1\) xenial; urgency=low\n\n  \* Release 1.3.0.\n\n -- K <k@example.org>  .+\n\n",
        ),
        (
            "\ufeff\n",
            "k (1.2.3) xenial;  Urgency=low\n\n -- K <k@example.org>  Mon, 27 May 2024 00:00:00 +0100\n",
            r"k \(1.3.0\) xenial;  Urgency=low\n\n  \* Release 1.3.0.\n\n -- K <k@example.org>  .+\n\n",
        ),
        (
            "Version: %{given}\n%changelog\n",
            "* Mon May 27 2024 K <k@example.org>\n- release k v1.2.3\n",
            r"\* \w{3} \w{3} \d\d \d{4} K <k@example.org>\n- Release 1.3.0\n\n",
        ),
    ],
)
def test_a_package_log_gets_one_entry_and_keeps_its_history(head, log, entry):
    versions = Version("1.3.0"), [Version("1.2.3")]
    after = with_version(head + log, *versions)
    assert re.fullmatch(re.escape(head) + entry + re.escape(log), after)
    assert with_version(after, *versions) == after


def test_a_soname_never_moves_the_version(repo):
    cmake = CMAKE.replace("ION 4", "ION ${PROJECT_VERSION_MAJOR}")
    start(repo, {"CMakeLists.txt": cmake})
    assert "Set SOVERSION of libk" in repo.run("release", "1.3.0").stdout
    assert repo.read("CMakeLists.txt") == cmake


@pytest.mark.parametrize("is_defined", [True, False])
def test_bench_measures_the_draft_and_checks_its_exports(repo, is_defined):
    bench = """[bench]\nbuild = "cc -shared -fPIC k.c -o libk.so"\nrun = "sh run.sh"\n"""
    files = {
        "apidoc.toml": SETTINGS + bench,
        "CMakeLists.txt": CMAKE,
        "run.sh": "echo name,time_us; echo k_run,$(grep -c 'MAJOR 2' include/k.h)5\n",
        "k.c": (RUN + ZOOM * is_defined).replace(";", " { return 0; }"),
    }
    start(repo, files)
    result = repo.run("release", "--bench", "--rounds", 2, exit=int(not is_defined))
    if is_defined:
        assert "k_run,15" in repo.read("benchmarks/v2.0.0/round-1.csv")
        assert not Project(repo.path).release(bench=True).edits
        add = next(line for line in result.stdout.splitlines() if "git add" in line)
        subprocess.run(add, shell=True, cwd=repo.path, check=True)
        assert "??" not in repo.git("status", "--porcelain")
    else:
        assert "not-exported" in result.stderr
        assert not repo.git("status", "--porcelain")


@pytest.mark.parametrize(
    ("tags", "bump", "wanted"),
    [
        ("v1.18 v1.19", "patch", "v1.20"),
        ("v1.3 v1.3.1", "minor", "v1.4"),
        ("v1.2.9 v1.3", "patch", "v1.3.1"),
        ("v0.4.2", "major", "v0.5.0"),
        ("v0.4.2", "minor", "v0.4.3"),
        ("k-8_5_1", "major", "k-9_0_0"),
        ("v2.0.0-rc1", "major", "v2.0.0"),
        ("b4512", "major", "b4513"),
        ("v25.02.00@2025-02-10 v25.04.00@2025-04-09", "major", "v26.03.00"),
        ("v26.01.00@2026-01-10 v26.03.00@2026-03-01", "major", "v26.03.01"),
        ("2025.1@2025-05-10 2025.2@2025-11-09", "patch", "2026.1"),
    ],
)
def test_the_next_tag(tags, bump, wanted):
    dated = (tag.partition("@")[::2] for tag in tags.split())
    earlier = [ReleaseTag(tag, parse_version(tag), "", 0, day or "2026-01-01") for tag, day in dated]
    version = next_version(earlier[-1].version, bump, earlier, date(2026, 3, 20))
    assert tag_for(str(version), earlier) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "@\n",
        "find_package(Z 1.2.3)\nset(K_VERSION @)\n",
        "# since version 1.2.3\nproject(k VERSION @)\nset(Z 1.2.3)\n",
        '{"version": "@-1", "needs": {"z": {"version": "1.2.3"}}}',
        "Version: @\nRequires: z >= 1.2.3\n%changelog\n- release 1.2.3\n",
        "version = '@'\nrelease = '@'\n",
        "<version>@</version>",
    ],
)
def test_only_the_own_version_is_set(text):
    wanted = text.replace("@", "1.3.0")
    for before in (text.replace("@", "1.2.3"), wanted):
        assert with_version(before, Version("1.3.0"), [Version("1.2.3")]) == wanted


@pytest.mark.parametrize("text", ["a = 1.2.3\nb = 1.2.3\n", "k (1.2.3-1) unstable; urgency=low\n"])
def test_a_doubtful_place_is_left(text):
    assert with_version(text, Version("1.3.0"), [Version("1.2.3")]) is None


@pytest.mark.parametrize(
    "text",
    [
        "version = \uff11.\uff12.\uff13",
        "major \uff11 minor \uff12",
        "k (1..2) xenial; urgency=low\n -- K <k@example.org>  today",
        "k (" + "1" * 100_000,
        "version" + " " * 100_000,
        "major" * 30_000,
        "1.2.3 " * 10_000,
    ],
    ids=len,
)
def test_a_damaged_version_file_is_left_to_the_user(repo, text):
    start(repo, {"VERSION": text, "apidoc.toml": f'{SETTINGS}[releases]\nversion_files = ["VERSION"]\n'})
    assert "VERSION: Set the version to 1.3.0" in repo.run("release", "1.3.0").stdout
    assert repo.read("VERSION") == text


def test_a_version_file_in_utf_16_is_named_as_such(repo):
    settings = f'{SETTINGS}[releases]\nversion_files = ["VERSION"]\n'
    start(repo, {"VERSION": "1.2.3\r\n".encode("utf-16"), "apidoc.toml": settings})
    assert "VERSION: Set the version to 2.0.0. The file is not UTF-8." in repo.run("release").stdout
