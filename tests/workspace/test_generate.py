"""`headers.generate`, with a shell script as the generator."""

import os
import signal
import subprocess
import sys
import time

import pytest

from apidoc import Project

SCRIPT = """echo run >>"$RUNS"
for k in $(cat kernels.txt); do echo "int k_$k(void);"; done >"$1/k.h"
"""


def settings(command="sh gen.sh {output}", more=""):
    return {"apidoc.toml": f"[headers]\ngenerate = '''{command}'''\n{more}"}


def changes(repo, *arguments):
    found = repo.json("diff", *arguments, "--generate")["changes"]
    return sorted((change["name"], change["change"]) for change in found)


@pytest.fixture
def runs(tmp_path, monkeypatch):
    log = tmp_path / "runs"
    log.touch()
    monkeypatch.setenv("RUNS", str(log))
    monkeypatch.setenv("APIDOC_CACHE_DIR", str(tmp_path / "cache"))
    return lambda: len(log.read_text().split())


@pytest.fixture
def library(repo, runs):
    notes = "# Changelog\n\n## 2.0.0\n\n- Added `k_div`.\n\n## 1.0.0\n\n- The first release.\n"
    repo.commit({"gen.sh": SCRIPT, "kernels.txt": "add mul", **settings()}, tag="v1.0.0")
    repo.commit({"kernels.txt": "add div", "CHANGELOG.md": notes}, tag="v2.0.0")
    return repo


def test_the_output_is_compared_and_cached_by_commit_and_command(library, runs):
    for _ in range(2):
        assert changes(library, "v1.0.0", "v2.0.0") == [("k_div", "added"), ("k_mul", "removed")]
    assert runs() == 2
    assert library.git("status", "--porcelain") == ""
    library.write(settings("sh ./gen.sh {output}"))
    assert changes(library, "v1.0.0", "v2.0.0") and runs() == 4
    assert changes(library, "v1.0.0", "v2.0.0", "--no-cache") and runs() == 6


def test_an_edit_of_the_work_tree_is_seen(library):
    assert changes(library, "v2.0.0", ".") == []
    library.write({"kernels.txt": "add div sub"})
    assert changes(library, "v2.0.0", ".") == [("k_sub", "added")]


@pytest.mark.parametrize("command", ["diff", "show", "history", "check", "check --base v1.0.0", "notes"])
def test_nothing_runs_without_the_flag(library, runs, command):
    assert "--generate" in library.run(*command.split(), exit=2).stderr
    assert runs() == 0


def test_an_answer_with_the_flag_is_not_given_without_it(library):
    library.commit({"base.h": "int k_init(void);"}, tag="v2.1.0")
    library.commit({"kernels.txt": "add"}, tag="v3.0.0")
    library.write(settings(more='paths = ["base.h"]'))
    for _ in range(2):
        assert library.json("diff", "v2.1.0", "v3.0.0")["changes"] == []
        assert changes(library, "v2.1.0", "v3.0.0") == [("k_div", "removed")]


def test_a_failure_shows_the_last_lines_and_is_not_cached(library, runs, monkeypatch):
    library.write(settings('sh gen.sh {output}; seq 100; echo "no mako" >&2; exit $STATUS'))
    monkeypatch.setenv("STATUS", "3")
    said = library.run("diff", "v1.0.0", "v2.0.0", "--generate", exit=2).stderr
    assert "At v1.0.0: headers.generate failed with exit status 3" in said
    assert "  100\n  no mako" in said and "  50\n" not in said
    monkeypatch.setenv("STATUS", "0")
    assert changes(library, "v1.0.0", "v2.0.0") == [("k_div", "added"), ("k_mul", "removed")]


def test_writing_no_header_is_a_failure(library):
    library.write(settings("touch {output}/log.txt"))
    assert "wrote no header" in library.run("show", "--generate", exit=2).stderr


def test_a_command_needs_its_output_folder(library):
    library.write(settings("make headers"))
    assert "generate must write into the folder {output}" in library.run("show", exit=2).stderr


def test_history_goes_on_past_a_release_that_fails(library, runs):
    library.commit({"gen.sh": "exit 1"}, tag="v3.0.0")
    result = library.run("history", "--generate")
    assert "k_div" in result.stdout and "v3.0.0" in result.output and "exit status 1" in result.output
    assert runs() == 2


def test_the_other_commands_read_the_output(library, tmp_path):
    for arguments in (["v2.0.0"], ["--all"]):
        findings = library.json("check", *arguments, "--generate", exit=1)["findings"]
        assert [f["symbol"] for f in findings if f["rule"] == "missing-from-notes"] == ["k_mul"]
    assert "k_mul" in library.run("notes", "v2.0.0", "--generate").stdout
    assert "k_mul" in library.run("upgrade", "v1.0.0", "--generate").stdout
    assert [s.name for s in Project(library.path, generate=True).api().symbols] == ["k_add", "k_div"]
    library.run("site", "--generate", "--output", tmp_path / "site")
    assert any("k_add" in page.read_text() for page in (tmp_path / "site").rglob("*.html"))
    library.write({"kernels.txt": "div"})
    findings = library.json("check", "--base", "v2.0.0", "--generate", exit=1)["findings"]
    assert "k_add" in {finding["symbol"] for finding in findings}


@pytest.mark.parametrize("is_allowed", [True, False])
def test_sphinx_runs_it_only_when_conf_py_allows(library, runs, tmp_path, is_allowed):
    conf = f"extensions = ['apidoc.sphinx']\napidoc_generate = {is_allowed}\n"
    library.write({"docs/conf.py": conf, "docs/index.rst": "API\n===\n\n.. apidoc:reference::\n"})
    command = [sys.executable, "-m", "sphinx", "-b", "text", library.path / "docs", tmp_path / "text"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert ("k_div" in (tmp_path / "text/index.txt").read_text()) == is_allowed == bool(runs())
    assert ("apidoc_generate" in result.stderr) != is_allowed


def test_a_header_that_the_revision_has_too_is_read_once(repo):
    command = (
        "mkdir {output}/k; cp src/plain.h {output}/k; sed s/@N@/4/ src/size.h.in >{output}/k/size.h;"
        "sed s/raw/done/ include/k/ops.h >{output}/k/ops.h; echo 'int k_own(void);' >{output}/k/own.h"
    )
    files = {
        "src/plain.h": '#include "size.h"\nint k_plain(void);',
        "src/size.h.in": "#define K_SIZE @N@",
        "include/k/ops.h": "int k_raw(void);",
        "include/k/old/ops.h": "int k_old(void);",
    }
    repo.commit(files | settings(command, 'paths = ["src", "include"]\nexclude = ["k/own.h"]'))
    assert {(s.name, s.file) for s in Project(repo.path, generate=True).api().symbols} == {
        ("k_plain", "src/plain.h"),
        ("K_SIZE", "k/size.h"),
        ("k_done", "k/ops.h"),
        ("k_old", "include/k/old/ops.h"),
    }


def test_links_into_the_scratch_copy_and_included_pieces_are_kept(repo):
    command = 'cp k.txt made; ln -s "$PWD/made" {output}/k.h; echo "K_A, K_B" >{output}/k.inc'
    repo.commit({"k.txt": 'enum k_op {\n#include "k.inc"\n};\nint k_run(enum k_op);'} | settings(command))
    api = Project(repo.path, generate=True).api()
    assert "k_run" in {symbol.name for symbol in api.symbols} and not api.unreadable


def test_a_cancelled_run_stops_the_command_and_leaves_no_folder(library, tmp_path):
    started = tmp_path / "started"
    (scratch := tmp_path / "with space").mkdir()
    library.write(settings(f"touch {{output}}/k.h && echo $$ >{started}; exec sleep 600"))
    command = [sys.executable, "-m", "apidoc", "-C", library.path, "diff", "v1.0.0", "v2.0.0", "--generate"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)}) as process:
        while not (started.exists() and started.read_text()):
            assert process.poll() is None
            time.sleep(0.05)
        generator = int(started.read_text())
        process.send_signal(signal.SIGTERM)
    assert process.returncode == 130 and not list(scratch.iterdir())
    with pytest.raises(ProcessLookupError):
        os.kill(generator, 0)
