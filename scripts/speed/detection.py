"""How much finding the public headers adds to a cold `diff`, in processor time."""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile

# A process of its own, so that imports count and nothing is left from an earlier run.
DETECT = """
import sys, time
from pathlib import Path
from apidoc.sources.repository import Repository

repository = Repository.find(Path(sys.argv[1]))
trees = [repository.tree(repository.commit(name)) for name in sys.argv[2:]]
listings = [tree.paths for tree in trees]
start = time.process_time()
from apidoc.headers.discovery import discover

found = list(map(discover, trees))
print(time.process_time() - start)
repository.close()
"""


def diff_seconds(*arguments):
    with tempfile.TemporaryDirectory() as cache:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        environment = os.environ | {"APIDOC_CACHE_DIR": cache}
        subprocess.run(["apidoc", *arguments], env=environment, check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("repository", "old", "new"):
        parser.add_argument(name)
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    command = [sys.executable, "-c", DETECT, given.repository, given.old, given.new]
    runs = [
        (
            float(subprocess.check_output(command)),
            diff_seconds("-C", given.repository, "diff", given.old, given.new),
        )
        for _ in range(given.runs)
    ]
    detection, whole = map(statistics.median, zip(*runs, strict=True))
    share = detection / (whole - detection)
    print(f"Detection takes {detection:.2f} s of a cold diff's {whole:.2f} s, so it adds {share:.0%}.")


if __name__ == "__main__":
    main()
