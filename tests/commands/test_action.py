"""The shell steps of action.yml, run in a checkout like the one that actions/checkout makes."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"]}
HEADER = "/** Runs. */\nint k_run(void);\n"
NOTES = "## 1.0.0\n\n- First.\n"


@pytest.fixture(scope="module")
def origin(make_repo, tmp_path_factory):
    repo = make_repo(tmp_path_factory.mktemp("action") / "origin")
    repo.commit({"include/k.h": HEADER, "CHANGELOG.md": NOTES}, tag="v1.0.0")
    repo.commit({"include/k.h": HEADER + "int k_backlog(void);\n"})
    forgetful = {"include/k.h": HEADER + "int k_backlog(void);\nint k_mul(void);\n"}
    careful = {
        "CHANGELOG.md": f"## Unreleased\n\n- Added k_mul.\n\n{NOTES}",
        "apidoc.py": "raise SystemExit(9)",
    }
    for number, files in enumerate((forgetful, forgetful | careful), 1):
        repo.git("checkout", "-q", "--detach", "main")
        head = repo.commit(files)
        repo.git("checkout", "-q", "--detach", "main")
        repo.git("merge", "-q", "--no-ff", "--no-edit", head)
        repo.git("update-ref", f"refs/pull/{number}/merge", "HEAD")
    return repo


def run_action(origin, checkout, ref, base_ref="main", event="pull_request", head="", runner=(), **inputs):
    """Depth 1, no tags, no branches, detached."""
    local = ref.replace("refs/heads/", "refs/remotes/origin/")
    checkout.git("remote", "add", "origin", origin.path.as_uri())
    checkout.git("fetch", "-q", "--no-tags", "--depth=1", "origin", f"+{ref}:{local}")
    checkout.git("checkout", "-q", "--detach", local)
    values = {f"inputs.{name}": inputs.get(name, spec["default"]) for name, spec in ACTION["inputs"].items()}
    values |= {"steps.install.outputs.python": sys.executable, "github.event.merge_group.base_sha": ""}
    values |= {"github.event.pull_request.head.sha": head, "steps.history.outputs.new": ""}
    outputs = checkout.path.parent / "outputs"
    outputs.touch()
    runner = dict(runner, GITHUB_BASE_REF=base_ref, GITHUB_EVENT_NAME=event, GITHUB_OUTPUT=str(outputs))
    runner["GITHUB_STEP_SUMMARY"] = str(checkout.path.parent / "summary.md")
    for step in (STEPS["history"], STEPS["check"]):
        values |= (f"steps.history.outputs.{line}".split("=") for line in outputs.read_text().split())
        own = {name: values[text.strip("${} ")] for name, text in step.get("env", {}).items()}
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(
            command, cwd=checkout.path, env=os.environ | runner | own, capture_output=True, text=True
        )
        if done.returncode:
            break
    return done


def test_a_pull_request_answers_for_its_own_function(origin, repo):
    done = run_action(origin, repo, "refs/pull/1/merge")
    assert done.returncode == 1, done.stderr
    assert re.search(r"(?m)^::error file=CHANGELOG.md,line=1,title=missing-from-notes::k_mul ", done.stdout)
    assert "k_backlog" not in done.stdout
    assert "    - Added `k_mul`" in (repo.path.parent / "summary.md").read_text()


@pytest.mark.parametrize(("strict", "status"), [("false", 0), ("true", 1)])
def test_a_complete_pull_request_has_only_a_warning(origin, repo, strict, status):
    done = run_action(origin, repo, "refs/pull/2/merge", strict=strict)
    assert done.returncode == status, done.stderr
    assert "title=undocumented" in done.stdout


def test_a_tag_is_checked_as_a_release(origin, repo):
    done = run_action(origin, repo, "refs/tags/v1.0.0", base_ref="")
    assert (done.returncode, done.stdout) == (0, "No findings in v1.0.0, a first release.\n")


def test_an_input_is_only_text(origin, repo):
    done = run_action(origin, repo, "refs/pull/1/merge", base='-x"; touch ran; "$(touch ran)')
    assert done.returncode == 2 and "lacks the base" in done.stderr
    assert not (repo.path / "ran").exists()
    assert not any("${{" in step.get("run", "") for step in STEPS.values())


def test_under_pull_request_target_the_pull_request_is_checked_and_not_its_base(origin, repo):
    head = origin.git("rev-parse", "refs/pull/1/merge^2")
    done = run_action(origin, repo, "refs/heads/main", event="pull_request_target", head=head)
    assert done.returncode == 1, done.stderr
    assert "k_mul" in done.stdout and "k_backlog" not in done.stdout
    assert "k_mul" not in repo.read("include/k.h")


def test_in_a_container_the_checkout_belongs_to_another_user(origin, repo, tmp_path):
    (tmp_path / "config").write_text(f"[safe]\ndirectory = {origin.path}/.git\n")
    runner = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1", "GIT_CONFIG_GLOBAL": str(tmp_path / "config")}
    done = run_action(origin, repo, "refs/pull/1/merge", runner=runner)
    assert done.returncode == 1, done.stderr
