"""A pull request that changes no input of the rules needs no parse. The full check is the oracle."""

import itertools
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apidoc import Project
from apidoc.commands import short_answer

CMAKE = """\
project(k C)
file(READ abi/number ABI)
add_library(k SHARED src/k.c)
set_target_properties(k PROPERTIES SOVERSION ${ABI})
configure_file(api/more.txt include/k_more.h)
configure_file(samples/shared.c include/k_shared.h)
add_custom_command(OUTPUT k_made.h COMMAND python3 tools/make.py DEPENDS tools/make.py)
install(FILES include/k.h include/k_link.h DESTINATION include)
install(FILES ${CMAKE_BINARY_DIR}/include/k_more.h ${CMAKE_BINARY_DIR}/include/k_shared.h DESTINATION include)
install(FILES ${CMAKE_BINARY_DIR}/k_made.h DESTINATION include)
file(GLOB EXTRA RELATIVE ${CMAKE_SOURCE_DIR} src/ex*.c)
foreach(source ${EXTRA})
  get_filename_component(name ${source} NAME_WE)
  install(FILES src/k_${name}.h DESTINATION include)
endforeach()
"""
FILES = {
    "CMakeLists.txt": CMAKE,
    "abi/number": "1",
    "include/k.h": 'int k_run(void);\nint k_stop(void);\nenum k_op {\n#include "ops.list"\n};\n',
    "include/ops.list": 'K_ADD,\n#include "../data/late"\n',
    "data/late": "K_MUL,\n",
    "data/linked.txt": "int k_linked(void);\n",
    "api/more.txt": "int k_more(void);\n",
    "tools/make.py": "import table\n",
    "tools/table.py": "NAMES = []\n",
    "src/k.c": "int k_run(void) { return 0; }\n",
    "src/k_extra.h": "int k_extra(void);\n",
    "samples/shared.c": "int k_shared(void);\n",
    "samples/use.c": "int main(void) { return k_run(); }\n",
    "README.md": "k\n",
    "CHANGELOG.md": "# Changes\n\n## Unreleased\n\n- Faster.\n\n## 1.0.0\n\n- First.\n",
}
INPUTS = {
    "include/k.h": FILES["include/k.h"] + "int k_new(void);\n",
    "include/ops.list": "K_SUB,\n",
    "data/late": None,
    "data/linked.txt": "int k_other(void);\n",
    "api/more.txt": "int k_less(void);\n",
    "samples/shared.c": "int k_apart(void);\n",
    "tools/table.py": "NAMES = ['k_made']\n",
    "abi/number": "2",
    "src/extra.c": "int k_extra(void) { return 0; }\n",
    "CMakeLists.txt": CMAKE.replace("${ABI}", "3"),
    "CHANGELOG.md": FILES["CHANGELOG.md"].replace("Faster.", "Removed `k_stop`."),
    "NEWS.md": "# News\n\n## Unreleased\n\n- Removed `k_stop`.\n\n## 1.1.0\n\n- More.\n",
}
OTHERS = {
    "src/k.c": "int k_run(void) { return 1; }\n",
    "src/fast.cu": "__global__ void fast() {}\n",
    "samples/use.c": None,
    "samples/other.c": "int main(void) { return k_stop(); }\n",
    "README.md": "k, in more words\n",
    ".github/workflows/ci.yml": "on: push\n",
}
SETTINGS = """\
templates = "wording"
[headers]
paths = ["include/k.h"]
[releases]
version_files = ["package.spec"]
[[notes]]
path = "log.md"
fragments = "entries"
[docs]
lists = ["operators.txt"]
[coverage]
tests = ["tests"]
benchmarks = ["speed"]
macros = ["registry.txt"]
[[coverage.facts]]
role = "implemented"
paths = ["kernels"]
calls = "REGISTER"
op = "$1"
"""


def start(repo, more=None):
    (repo.path / "include").mkdir()
    (repo.path / "include/k_link.h").symlink_to("../data/linked.txt")
    repo.commit(FILES | (more or {}), tag="v1.0.0")
    repo.git("switch", "-qc", "branch")
    return repo


def is_short(result):
    return any("No rule was run" in diagnostic.message for diagnostic in result.diagnostics)


def check(repo, new=None, **arguments):
    return Project(repo.path).check(None, new, base="main", **arguments)


def full_check(repo, new=None):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(short_answer, "_has_same_inputs", lambda *arguments: False)
        return check(repo, new)


@pytest.mark.parametrize("path", INPUTS)
def test_a_change_to_any_input_is_checked(repo, path):
    start(repo).commit({"CMakeLists.txt": CMAKE + "\n"})
    repo.git("branch", "-f", "main")
    repo.commit({path: INPUTS[path]})
    result = check(repo, "branch")
    assert not is_short(result)
    assert result.findings or result.changes  # so the short answer would be wrong


def test_the_short_answer_is_that_of_the_full_check(tmp_path, make_repo):
    folders = (tmp_path / str(number) for number in itertools.count())

    @settings(max_examples=15)
    @given(
        st.sets(st.sampled_from(sorted(INPUTS)), max_size=2),
        st.sets(st.sampled_from(sorted(INPUTS)), max_size=1),
        st.sets(st.sampled_from(sorted(OTHERS))),
        st.sampled_from([None, ":staged", "branch"]),
    )
    def holds(backlog, inputs, others, new):
        repo = start(make_repo(next(folders)))
        repo.commit({path: INPUTS[path] for path in backlog})
        repo.git("branch", "-f", "main")
        repo.write({path: (INPUTS | OTHERS)[path] for path in (inputs - backlog) | others})
        if new:
            repo.git("add", "-A")
        if new == "branch":
            repo.commit()
        result, full = check(repo, new), full_check(repo, new)
        assert is_short(result) == (inputs <= backlog)
        assert (result.findings, result.releases, result.changes) == (
            full.findings,
            full.releases,
            full.changes,
        )

    holds()


def test_neither_a_parser_nor_a_rule_is_loaded(repo, tmp_path, monkeypatch):
    start(repo).commit({"samples/use.c": "int main(void) {}\n", "src/k.c": ""})
    monkeypatch.setenv("APIDOC_CACHE_DIR", str(tmp_path / "empty"))
    command = [sys.executable, "-X", "importtime", "-m", "apidoc", "-C", repo.path, "check", "--base", "main"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout == "No findings in work tree, against v1.0.0.\n"
    assert "No rule was run" in done.stderr
    assert not any(
        module in done.stderr for module in ("checks.engine", "headers.discovery", "headers.isolation")
    )


@pytest.mark.parametrize(
    "path",
    [
        *("apidoc.toml", "wording/comment.md.j2", "package.spec", "log.md", "entries/1.added.md"),
        *("operators.txt", "tests/run.c", "speed/run.c", "registry.txt", "kernels/add.c"),
        "benchmarks/v1.0.0/run.csv",
    ],
)
def test_each_file_that_the_settings_name_is_an_input(repo, path):
    files = {"apidoc.toml": SETTINGS, "log.md": FILES["CHANGELOG.md"], "wording/notes.md.j2": ""}
    start(repo, files).commit({"src/k.c": ""})
    assert is_short(check(repo))
    repo.commit({path: files.get(path, "") + "\n"})
    assert not is_short(check(repo))


def test_towncriers_fragments_are_inputs(repo):
    start(repo, {"towncrier.toml": '[tool.towncrier]\nfilename = "CHANGELOG.md"\ndirectory = "bits"\n'})
    repo.commit({"bits/1.removal.md": "Removed `k_stop`.\n"})
    assert [finding.rule for finding in check(repo).findings] == ["wrong-in-notes"]


def test_a_header_that_git_ignores_is_an_input(repo):
    start(repo, {".gitignore": "out/\n", "apidoc.toml": '[headers]\npaths = ["include/k.h", "out/*.h"]\n'})
    repo.write({"out/k_out.h": "int k_out(void);\n"})
    assert [change.name for change in check(repo).changes] == ["k_out"]


def test_a_submodule_that_the_clone_lacks_is_an_input(repo):
    commit = start(repo).git("rev-parse", "HEAD")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{commit},core")
    repo.git("commit", "-qm", "Add a submodule")
    assert [finding.rule for finding in check(repo, "branch").findings] == ["not-compared"]


def test_a_header_made_from_unknown_files_makes_each_file_an_input(repo):
    start(repo, {"CMakeLists.txt": CMAKE.replace("DEPENDS tools/make.py", "DEPENDS unknown")})
    repo.commit({"README.md": "More.\n"})
    assert [finding.rule for finding in check(repo).findings] == ["not-compared"]


def test_a_version_is_checked_although_no_file_changed(repo):
    start(repo).commit({"include/k.h": "int k_run(void);\n"})
    repo.git("branch", "-f", "main")
    assert "version-too-low" in [finding.rule for finding in check(repo, release="1.0.1").findings]
    repo.commit(tag="v1.0.1")
    assert "version-too-low" in [finding.rule for finding in check(repo, "v1.0.1").findings]


@pytest.mark.parametrize(
    ("text", "arguments", "error"),
    [
        ('[rules]\nno-such = "off"\n', [], "there is no rule"),
        ('[[notes]]\npath = "src/k_extra.h"\nfragments = "/etc"\n', [], "not a folder in the repository"),
        ('[[notes]]\npath = "old.md"\n', [], "no section matches any tag"),
        ('[releases]\nbaseline = "gone"\n', [], "releases.baseline"),
        ("", ["--notes", "absent.md"], "does not exist"),
        ("", ["--header", "absent.h"], "No header matches"),
        ("", ["-I", "/usr/include"], "outside the repository"),
        ("", ["--library", "absent.so"], "absent.so"),
        ("", ["--notes-at", "absent"], "neither a revision"),
        ("", ["absent", "branch"], "neither a revision"),
    ],
)
def test_errors_in_the_settings_and_arguments_are_still_reported(repo, text, arguments, error):
    start(repo, {"apidoc.toml": text, "old.md": "## 0.3\n\n- More.\n\n## 0.2\n\n- First.\n"})
    repo.commit({"samples/use.c": ""})
    assert error in repo.run("check", "--base", "main", *arguments, exit=2).stderr
