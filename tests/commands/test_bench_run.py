"""`bench run`, on a library whose "benchmark" prints the time that its revision states."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.processes import with_default_signals

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the commands are for a POSIX shell")

BENCH = """#!/bin/sh
echo "$(cat built)" >> "$TURNS"
echo "name,time_us"
echo "k_run/8,$(cat built).$(wc -l < "$TURNS" | tr -d ' ')1"
"""


def configure(repo, build="cp time built", run="./bench.sh", **more):
    settings = {"build": build, "run": run, "rounds": 6, **more}
    repo.write(
        {"apidoc.toml": "[bench]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in settings.items())}
    )


@pytest.fixture
def library(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("TURNS", str(tmp_path / "turns"))
    monkeypatch.setenv("APIDOC_CACHE_DIR", str(tmp_path / "cache"))
    repo.write(
        {"include/k.h": "int k_run(int n);\n", "bench.sh": BENCH, ".gitattributes": "*.sh export-ignore"}
    )
    (repo.path / "bench.sh").chmod(0o755)
    configure(repo)
    repo.commit({"time": "200"}, tag="v1.0.0")
    repo.commit({"time": "100"}, tag="v1.1.0")
    return repo


def filed(repo):
    return sorted(path.name for path in repo.path.glob("benchmarks/*"))


def test_the_pair_is_measured_in_turn_and_filed(library, tmp_path):
    assert library.run("bench", "run", "v1.1.0").stdout.strip() == str(library.path / "benchmarks/v1.1.0")
    assert (tmp_path / "turns").read_text().split() == ["200", "100", "100", "200"] * 3
    assert library.git("status", "--porcelain", "--ignored") == "?? benchmarks/"
    record = json.loads(library.read("benchmarks/v1.1.0/run.json"))
    assert (record["schema"], record["old"]["commit"]) == (1, library.git("rev-parse", "v1.0.0"))
    report = library.json("bench", "compare", "v1.0.0", "v1.1.0")
    [case] = report["cases"]
    assert (case["verdict"], case["old_samples"], case["single_run"]) == ("faster", 6, False)
    assert (report["rounds"], report["new_hardware"]) == (6, record["hardware"])


def test_the_work_tree_is_measured_before_its_tag_exists(library):
    library.commit()
    library.write({"time": "50"})
    assert "--release" in library.run("bench", "run", exit=2).stderr
    library.run("bench", "run", "--release", "1.2.0", "--rounds", "1")
    library.commit(tag="v1.2.0")
    assert library.json("bench", "compare", "v1.1.0", "v1.2.0")["cases"][0]["ratio"] < 0.51
    assert "benchmarks/1.2.0 already holds" in library.run("bench", "run", "v1.2.0", exit=2).stderr


def test_uncommitted_edits_are_not_filed_as_the_tagged_release(library):
    library.write({"time": "50"})
    library.run("bench", "run", "--rounds", "1")
    assert "k_run/8,100." in library.read("benchmarks/v1.1.0/round-1.csv")


def test_a_first_release_has_no_baseline_and_results_may_go_to_a_file(library):
    configure(library, run="echo chatter; ./bench.sh > {output}", hardware="G1")
    library.run("bench", "run", "v1.0.0", "--rounds", "1")
    assert sorted(p.name for p in library.path.glob("benchmarks/v1.0.0/*")) == ["round-1.csv", "run.json"]
    assert json.loads(library.read("benchmarks/v1.0.0/run.json"))["hardware"] == "G1"


def test_earlier_results_are_replaced_only_when_asked_and_only_by_a_finished_run(library):
    library.write({"benchmarks/v1.1.0/mine.csv": "name,time_us\nk,1\n"})
    assert "--force" in library.run("bench", "run", "v1.1.0", exit=2).stderr
    configure(library, build="false")
    library.run("bench", "run", "v1.1.0", "--force", exit=2)
    assert (library.path / "benchmarks/v1.1.0/mine.csv").exists()
    configure(library)
    library.run("bench", "run", "v1.1.0", "--force")
    assert filed(library) == ["v1.1.0"] and not (library.path / "benchmarks/v1.1.0/mine.csv").exists()


def test_force_keeps_what_people_wrote_about_the_results(library):
    names = ("README.md", "plots/speed.png", "results-en.md", "old.csv")
    library.write({f"benchmarks/v1.1.0/{name}": "mine" for name in names})
    library.run("bench", "run", "v1.1.0", "--force", "--rounds", "1")
    assert [name for name in names if (library.path / "benchmarks/v1.1.0" / name).exists()] == [*names[:2]]


def test_force_replaces_a_symlink_and_not_its_target(library):
    library.write({"benchmarks/v1.0.0/published.csv": "mine"})
    (link := library.path / "benchmarks/v1.1.0").symlink_to("v1.0.0")
    library.run("bench", "run", "v1.1.0", "--force", "--rounds", "1")
    assert filed(library) == ["v1.0.0", "v1.1.0"] and not link.is_symlink()
    assert [path.name for path in library.path.glob("benchmarks/v1.0.0/*")] == ["published.csv"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"build": "echo k.c:3: oops; exit 3"}, "The build of v1.0.0 failed with exit status 3"),
        ({"build": "echo k.c:3: oops >&2; false"}, "\n  k.c:3: oops"),
        ({"run": './bench.sh && test $(wc -l < "$TURNS") -lt 7'}, "The benchmark of v1.1.0 failed"),
        ({"run": "echo hello"}, "must print its results"),
        ({"run": "echo name,time_us; echo k_run,0"}, "Every case failed or was skipped in the first round"),
        ({"run": "true {output}"}, "wrote nothing"),
        ({"run": "sleep 60", "timeout": 0.5}, "was stopped after 0.5 seconds"),
        ({"run": ""}, "There is no command to run"),
        ({"results": "../elsewhere"}, "leads outside"),
    ],
)
def test_a_failure_is_explained_and_files_nothing(library, settings, message):
    configure(library, **settings)
    assert message in library.run("bench", "run", "v1.1.0", exit=2).stderr
    assert filed(library) == []


def test_a_full_disk_leaves_the_earlier_results(library, monkeypatch):
    def fill_up(source, target):
        target.mkdir()
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    library.write({"benchmarks/v1.1.0/mine.csv": "mine"})
    monkeypatch.setattr(shutil, "copytree", fill_up)
    assert "No space" in library.run("bench", "run", "v1.1.0", "--force", "--rounds", "1", exit=2).stderr
    assert filed(library) == ["v1.1.0"] and library.read("benchmarks/v1.1.0/mine.csv") == "mine"


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(process):
    state = subprocess.run(["ps", "-o", "stat=", "-p", process], capture_output=True, text=True).stdout
    return bool(state.strip()) and "Z" not in state


# One child is in the command's group, one in its own session, and one is also an orphan that ignores SIGTERM.
FAMILY = """
import os, signal, time

def start(*steps):
    if os.fork() == 0:
        for step in steps:
            step()
        with open(os.environ["TURNS"], "a") as turns:
            print(os.getpid(), file=turns)
        time.sleep(120)
        os._exit(0)

def clean_up(*_):
    open(os.environ["TURNS"] + ".asked", "w").close()
    os._exit(0)

start(lambda: signal.signal(signal.SIGTERM, clean_up))
start(os.setsid)
start(os.setsid, lambda: os.fork() and os._exit(0), lambda: signal.signal(signal.SIGTERM, signal.SIG_IGN))
time.sleep(120)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands orphans to an ancestor")
@pytest.mark.parametrize(
    ("step", "names"),
    [
        ("run", "SIGINT"),
        ("run", "SIGHUP"),
        ("build", "SIGTERM"),
        ("build", "SIGINT SIGTERM"),
        ("run", "SIGKILL"),
    ],
)
def test_a_cancelled_run_leaves_no_results_no_scratch_and_no_process(library, tmp_path, step, names):
    turns, scratch = Path(os.environ["TURNS"]), tmp_path / "scratch"
    scratch.mkdir()
    (tmp_path / "family.py").write_text(FAMILY)
    configure(library, **{step: f"'{sys.executable}' '{tmp_path}/family.py'"})
    apidoc = subprocess.Popen(
        [sys.executable, "-m", "apidoc", "-C", library.path, "bench", "run", "v1.1.0"],
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=with_default_signals,
    )
    wait_until(lambda: turns.exists() and len(turns.read_text().split()) == 3)
    for name in names.split():
        apidoc.send_signal(getattr(signal, name))
        wait_until(turns.with_suffix(".asked").exists)
    assert "Traceback" not in apidoc.communicate(timeout=60)[1]
    family = turns.read_text().split()
    if names == "SIGKILL":
        wait_until(lambda: not any(map(is_running, family)))
    else:
        assert (apidoc.returncode, list(scratch.iterdir())) == (130, [])
    assert not any(map(is_running, family)) and filed(library) == []
    assert len(kept(tmp_path)) == {"build": 0, "run": 2}[step]


COUNTED = 'echo >> "$TURNS.builds"; cp time built'


def builds_made(tmp_path):
    return (tmp_path / "turns.builds").read_text().count("\n")


def kept(tmp_path):
    return list(tmp_path.glob("cache/builds/*/source"))


def once(library, *arguments, exit=0):
    return library.run("bench", "run", "--rounds", "1", "--force", *arguments, exit=exit)


def test_a_mistake_in_run_shows_in_the_first_round_and_costs_no_build(library, tmp_path):
    library.write({"time": "50"})
    configure(library, build=COUNTED, run='echo >> "$TURNS"; echo nonsense')
    assert "builds are kept" in library.run("bench", "run", "--release", "1.2.0", exit=2).stderr
    assert (tmp_path / "turns").read_text() == "\n"
    configure(library, build=COUNTED)
    said = library.run("bench", "run", "--release", "1.2.0", "--rounds", "2").stderr
    assert "Round 1 of 2 is done; about " in said and "Round 2 of 2 is done." in said
    once(library, "--release", "1.2.0")
    assert builds_made(tmp_path) == 2
    library.write({"time": "25"})
    once(library, "--release", "1.2.0")
    assert builds_made(tmp_path) == 3 and "k_run/8,25." in library.read("benchmarks/1.2.0/round-1.csv")


def test_another_command_or_compiler_builds_again_and_old_builds_go(library, tmp_path, monkeypatch):
    monkeypatch.setattr("apidoc.limits.KEPT_BUILDS", 2)
    (mine := tmp_path / "cache/builds" / ("0" * 24) / "notes").mkdir(parents=True)
    for build, flags in [(COUNTED, "-O1"), (COUNTED, "-O2"), (f"{COUNTED}; true", "-O2")]:
        monkeypatch.setenv("CFLAGS", flags)
        configure(library, build=build)
        once(library, "v1.0.0")
    once(library, "v1.0.0", "--no-cache")
    assert (builds_made(tmp_path), len(kept(tmp_path)), mine.exists()) == (4, 2, True)


def test_a_failed_build_is_not_kept(library, tmp_path):
    configure(library, build=f'test ! -e built && {{ {COUNTED}; }} && test -e "$TURNS.ok"')
    once(library, "v1.0.0", exit=2)
    assert kept(tmp_path) == []
    (tmp_path / "turns.ok").touch()
    once(library, "v1.0.0")


def test_two_runs_at_once_share_one_build(library, tmp_path):
    configure(library, build=f"sleep 1; {COUNTED}")
    command = [sys.executable, "-m", "apidoc", "-C", library.path, "bench", "run", "v1.0.0"]
    runs = [subprocess.Popen([*command, "--rounds", "1", "--force"]) for _ in range(2)]
    assert ([run.wait() for run in runs], builds_made(tmp_path)) == ([0, 0], 1)


def test_a_build_has_git_and_submodules_and_cannot_change_the_clone(library, tmp_path):
    inner = library.clone(tmp_path / "inner")
    library.git("-c", "protocol.file.allow=always", "submodule", "add", inner.path.as_uri(), "dep")
    (library.path / "link").symlink_to("time")
    steps = [
        "git submodule update --init",
        '(git describe --tags --dirty; git -C dep describe --tags --dirty) > "$TURNS.said"',
        "cp dep/time built",
        "git tag -d v1.0.0 && git tag mine && git config my.key 1 && git gc -q --prune=now",
    ]
    configure(library, build=" && ".join(steps))
    library.commit(tag="v1.2.0")
    library.commit({"time": "90"}, tag="v1.3.0")
    before = library.git("for-each-ref"), library.read(".git/config")
    once(library, "v1.3.0")
    assert (tmp_path / "turns.said").read_text().split() == ["v1.3.0", "v1.1.0"]
    assert (library.git("for-each-ref"), library.read(".git/config")) == before
    library.git("fsck")
