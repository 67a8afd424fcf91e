"""Timing whole commands. POSIX only."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

_BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024


class Timing(NamedTuple):
    seconds: float
    """The median wall time."""
    megabytes: float
    """The peak resident memory of the largest process."""


def measure(command, runs, before=None, env=None, cwd=None) -> Timing:
    """Run a command that exits 0 or 1. `before` is called ahead of each run, off the clock."""
    times, peak = [], 0
    for _ in range(runs):
        if before:
            before()
        with tempfile.TemporaryFile() as complaints:
            start = time.perf_counter()
            process = subprocess.Popen(
                command, stdout=subprocess.DEVNULL, stderr=complaints, env=env, cwd=cwd
            )
            _, status, usage = os.wait4(process.pid, 0)
            times.append(time.perf_counter() - start)
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode not in (0, 1):
                complaints.seek(0)
                sys.exit(f"{command} failed:\n{complaints.read().decode(errors='replace')}")
        peak = max(peak, usage.ru_maxrss)
    return Timing(statistics.median(times), peak * _BYTES_PER_UNIT / 2**20)


def median_of(timings) -> Timing:
    return Timing(statistics.median(t.seconds for t in timings), max(t.megabytes for t in timings))


def report(label, timing, peer) -> None:
    ratio = timing.seconds / peer.seconds
    print(
        f"{label:36} {timing.seconds:7.3f} s {timing.megabytes:5.0f} MB"
        f"   {ratio:6.2f} times the peer's time ({1 / ratio:.2f} times as fast)",
        flush=True,
    )
