"""apidoc as a process: its start, its streams, its end."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import apidoc
from tests.processes import with_default_signals

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
ENDLESS = (
    "#define M0 1\n" + "".join(f"#define M{n + 1} M{n} + M{n}\n" for n in range(60)) + "#if M60\n#endif\n"
)


def start(repo, *arguments, python=(), **environment):
    return subprocess.Popen(
        [sys.executable, *python, "-m", "apidoc", "-C", repo.path, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        env=os.environ | environment,
        start_new_session=True,
        preexec_fn=with_default_signals,
    )


def family_of(process):
    """The command lines of the live processes in its session."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            state, _, _, session = (folder / "stat").read_text().rpartition(")")[2].split()[:4]
            if int(session) == process.pid and state != "Z":
                found.append((folder / "cmdline").read_text())
        except OSError:
            continue
    return found


def has_a_parser(process):
    return sum(line.startswith(sys.executable) for line in family_of(process)) > 1


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("It never happened.")


@pytest.fixture
def library(repo):
    repo.commit({"include/k.h": "int k_a(void);\n"}, tag="v1.0.0")
    repo.commit({"include/k.h": "int k_a(void);\n/** 求和。 */\nint k_b(void);\n"}, tag="v1.1.0")
    return repo


@linux_only
@pytest.mark.parametrize("arguments", [["diff"], ["history"], ["diff", "v7"]])
def test_no_process_is_left_behind(library, arguments):
    process = start(library, *arguments, "--no-cache")
    process.communicate()
    assert family_of(process) == []


@linux_only
@pytest.mark.parametrize("command", ["show", "diff", "history"])
def test_ctrl_c_ends_quietly(library, command):
    library.commit({"include/k.h": ENDLESS}, tag="v1.2.0")
    process = start(library, command)
    wait_until(lambda: has_a_parser(process))
    os.killpg(process.pid, signal.SIGINT)
    _, complaints = process.communicate()
    assert (process.returncode, "Traceback" in complaints, family_of(process)) == (130, False, [])


@linux_only
def test_a_parser_ends_by_itself_when_apidoc_is_killed(library):
    library.commit({"include/k.h": ENDLESS, "apidoc.toml": "[headers]\ntimeout = 2\n"})
    process = start(library, "show")
    wait_until(lambda: has_a_parser(process))
    process.kill()
    process.communicate()
    wait_until(lambda: not family_of(process))


def test_a_closed_pipe_ends_quietly(library):
    process = start(library, "show", "--header", "include/k.h")
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 141)


@linux_only
def test_a_full_disk_under_the_output_is_an_error(library):
    command = [sys.executable, "-m", "apidoc", "-C", library.path, "show"]
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr.count("No space left")) == (2, 1)


def test_eight_runs_share_one_cache(library, tmp_path):
    runs = [
        start(library, "diff", "--format=json", APIDOC_CACHE_DIR=str(tmp_path / "cache")) for _ in range(8)
    ]
    (output,) = {run.communicate()[0] for run in runs}
    assert [change["name"] for change in json.loads(output)["changes"]] == ["k_b"]
    assert not list(tmp_path.glob("cache/**/*.part"))


def test_a_c_locale_with_chinese_paths(tmp_path, make_repo):
    repo = make_repo(tmp_path / "算子 库")
    repo.commit({"include/头 文件.h": "int k_a(void);\n"}, tag="v1.0.0")
    repo.write({"include/头 文件.h": "int k_a(void);\n/** 求和。 */\nint k_b(void);\n"})
    output, complaints = start(repo, "notes", "--language=zh", LC_ALL="C", LANG="C").communicate()
    assert "求和" in output and "Traceback" not in complaints


def test_a_cached_diff_loads_nothing_heavy(library):
    library.run("diff", "v1.0.0", "v1.1.0")
    _, timings = start(library, "diff", "v1.0.0", "v1.1.0", python=["-X", "importtime"]).communicate()
    loaded = {line.rpartition("|")[2].strip() for line in timings.splitlines()}
    assert "msgspec" in loaded and not loaded & {"clang", "scipy", "numpy", "sphinx", "lief", "jinja2"}


def test_without_git_the_remedy_is_named(library):
    process = start(library, "diff", PATH="")
    assert ("Install it" in process.communicate()[1], process.returncode) == (True, 2)


def test_version_help_and_completion(library):
    assert library.run("--version").stdout == f"apidoc {apidoc.__version__}\n"
    commands = [
        line.split()[0] for line in library.run("--help").stdout.partition("Commands:\n")[2].splitlines()
    ]
    assert {"diff", "check", "review"} < set(commands)
    for command in {*commands, "bench compare", "bench run"} - {"bench"}:
        assert f"apidoc {command}" in library.run(*command.split(), "--help").stdout.partition("Examples:")[2]
    completion = start(
        library, _APIDOC_COMPLETE="bash_complete", COMP_WORDS="apidoc diff --he", COMP_CWORD="2"
    )
    assert "plain,--header" in completion.communicate()[0]
