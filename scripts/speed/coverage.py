"""`coverage` of all of Paddle against `git grep -c REGISTER`.

The bars are 50 times when cold, 10 times when warm, 1 GB, and 95% of registrations resolved.
Give the path of a clone of Paddle, and optionally a revision.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import measure, report

SETTINGS = Path(__file__).resolve().parents[2] / "examples" / "paddle.toml"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    parser.add_argument("revision", nargs="?", default="d7a5e900fab0")
    given = parser.parse_args()
    command = [sys.executable, "-m", "apidoc", "-C", given.clone, "--config", str(SETTINGS), "coverage"]
    peer = measure(["git", "-C", given.clone, "grep", "-c", "REGISTER", given.revision], runs=5)
    with tempfile.TemporaryDirectory() as scratch:
        cache = Path(scratch, "cache")
        env = os.environ | {"APIDOC_CACHE_DIR": str(cache)}
        cold = measure(
            [*command, given.revision],
            runs=3,
            env=env,
            before=lambda: shutil.rmtree(cache, ignore_errors=True),
        )
        report("coverage, cold, against git grep", cold, peer)
        report("coverage, warm, against git grep", measure([*command, given.revision], runs=5, env=env), peer)
        pull_request = measure([*command, given.revision, "--since", f"{given.revision}~"], runs=1, env=env)
        report("coverage --since, one side warm, against git grep", pull_request, peer)
        printed = subprocess.check_output([*command, given.revision, "--format", "json"], env=env)
    for found in json.loads(printed)["resolution"]:
        print(
            f"{found['role']}: {1 - found['unknown'] / found['records']:.2%} of {found['records']:,} resolved"
        )


if __name__ == "__main__":
    main()
