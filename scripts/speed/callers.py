"""`upgrade --callers` on a large caller, with the library's history cached, against `git grep` over it."""

import argparse
import os
import tempfile
from pathlib import Path

from timing import measure, median_of, report


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other flags, such as --header, go to apidoc."
    )
    for name in ("library", "old", "new", "caller", "revision"):
        parser.add_argument(name)
    given, flags = parser.parse_known_args()
    caller = str(Path(given.caller).resolve())
    command = ["apidoc", "-C", given.library, "upgrade", given.old, given.new, *flags]
    command += ["--callers", caller, "--callers-at", given.revision]
    peer = ["git", "-C", caller, "grep", "-c", "REGISTER", given.revision]
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"APIDOC_CACHE_DIR": cache}
        measure(command, 1, env=env)
        rounds = [(measure(command, 1, env=env), measure(peer, 1)) for _ in range(5)]
    ours, theirs = (median_of(timings) for timings in zip(*rounds, strict=True))
    report("upgrade --callers, against git grep", ours, theirs)


if __name__ == "__main__":
    main()
