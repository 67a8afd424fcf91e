"""A cold `diff` of one C++ header, against abi-compliance-checker on the same two revisions."""

import argparse
import compileall
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import measure, median_of, report

PEER = "abi-compliance-checker"


def describe_for_peer(given, revision, folder):
    """Export the include folder, and fill in its CMake templates, which the peer needs a build for."""
    folder.mkdir()
    command = ["git", "-C", given.repository, "archive", revision, given.include]
    archive = subprocess.run(command, check=True, capture_output=True).stdout
    subprocess.run(["tar", "x", "-C", folder], input=archive, check=True)
    for template in folder.rglob("*.h.in"):
        text = re.sub(r"#cmakedefine(?:01)? (\w+) \S.*", r"#define \1 0", template.read_text())
        text = re.sub(r"#cmakedefine01 (\w+)", r"#define \1 0", text)
        text = re.sub(r"#(?:cmakedefine|error).*", "", text)
        template.with_suffix("").write_text(re.sub(r"@\w+@", "0", text))
    descriptor = folder / "library.xml"
    descriptor.write_text(
        f"<version>{revision}</version><headers>{folder / given.header}</headers>"
        f"<add_include_paths>{folder / given.include}</add_include_paths>"
    )
    return descriptor


def with_cpu_time(command, **options):
    """Give the timing, and the processor time of the command and of the processes that it waits for."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    timing = measure(command, 1, **options)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return timing, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("repository", "old", "new", "header", "include"):
        parser.add_argument(name)
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    if not shutil.which(PEER):
        sys.exit(f"Install {PEER} first.")
    compileall.compile_dir(Path(__file__).parents[2] / "apidoc", quiet=1)  # as installing a wheel does
    with tempfile.TemporaryDirectory() as scratch:
        cache = Path(scratch, "cache")
        os.environ["APIDOC_CACHE_DIR"] = str(cache)
        old, new = (
            describe_for_peer(given, getattr(given, side), Path(scratch, side)) for side in ("old", "new")
        )
        peer = [PEER, "-lib", "library", "-old", old, "-new", new, "-headers-only"]
        diff = ["apidoc", "-C", given.repository, "diff", given.old, given.new]
        diff += ["--header", given.header, "-I", given.include]
        # In turn, so that a busy spell on the machine hits both alike.
        rounds = [
            {
                PEER: with_cpu_time(peer, cwd=scratch),
                "diff, cold cache": with_cpu_time(
                    diff, before=lambda: shutil.rmtree(cache, ignore_errors=True)
                ),
            }
            for _ in range(given.runs)
        ]
    medians = {label: median_of([each[label][0] for each in rounds]) for label in rounds[0]}
    for label, timing in medians.items():
        report(label, timing, medians[PEER])
        print(f"{'  processor time':36} {min(each[label][1] for each in rounds):7.3f} s")


if __name__ == "__main__":
    main()
