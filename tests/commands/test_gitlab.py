"""The manual's GitLab job, run with the variables of each kind of pipeline."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

MANUAL = (Path(__file__).parents[2] / "docs/pull-requests.md").read_text()
JOB = yaml.safe_load(re.search(r"```yaml\n(api:.*?)```", MANUAL, re.DOTALL)[1])["api"]


def run_job(clone, **variables):
    script = "\n".join([f"apidoc() {{ '{sys.executable}' -m apidoc \"$@\"; }}", *JOB["script"]])
    done = subprocess.run(
        ["bash", "-ec", script], cwd=clone.path, env=os.environ | variables, capture_output=True, text=True
    )
    report = json.loads(clone.read(JOB["artifacts"]["reports"]["codequality"]))
    return done, {issue["fingerprint"] for issue in report}


@pytest.mark.parametrize(
    ("own_change", "status"), [({"README": ""}, 0), ({"include/k.h": "int k_b(void);"}, 1)]
)
def test_a_merged_result_is_not_blamed_for_the_target_branch(repo, tmp_path, own_change, status):
    fork = repo.commit({"include/k.h": "int k_a(void);", "CHANGELOG.md": "## 1.0.0\n"}, tag="v1.0.0")
    target = repo.commit({"include/theirs.h": "int k_theirs(void);"})
    clone = repo.clone(tmp_path / "clone")
    on_main, backlog = run_job(clone)
    assert on_main.returncode == 0 and backlog
    clone.git("switch", "-qc", "feature", fork)
    clone.commit(own_change)
    clone.git("switch", "-q", "--detach", target)
    clone.git("merge", "-q", "--no-edit", "feature")
    done, report = run_job(
        clone, CI_MERGE_REQUEST_TARGET_BRANCH_SHA=target, CI_MERGE_REQUEST_DIFF_BASE_SHA=fork
    )
    assert done.returncode == status and "k_theirs" not in done.stdout
    assert (report == backlog) == (status == 0)
