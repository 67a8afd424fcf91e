"""`bench compare` on 50,000 cases against 5,000, with 10 samples a side. Ten times is in step."""

import argparse
import random
import sys
import tempfile
from pathlib import Path

from timing import measure, report

SAMPLES = 10


def write_side(path: Path, cases: int, seed: int) -> Path:
    noise = random.Random(seed)
    rows = (
        f"k_op{case % 250}/{case},{(10 + case % 997) * noise.lognormvariate(0, 0.03):.4f}\n"
        for case in range(cases)
        for _ in range(SAMPLES)
    )
    path.write_text("name,time_us\n" + "".join(rows), "utf-8")
    return path


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        timings = {}
        for cases in (5_000, 50_000):
            sides = [str(write_side(Path(scratch, f"{seed}.csv"), cases, seed)) for seed in (1, 2)]
            command = [sys.executable, "-m", "apidoc", "-C", scratch, "bench", "compare", *sides]
            timings[cases] = measure([*command, "--format", "json"], runs=3)
    report("bench compare: 50,000 cases against 5,000", timings[50_000], timings[5_000])


if __name__ == "__main__":
    main()
