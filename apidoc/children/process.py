"""Starts a child: as a copy of this process where that is allowed, and else as a new Python."""

import gc
import os
import signal
import subprocess
import sys
import traceback
from pathlib import Path
from typing import IO

from apidoc.children import can_fork
from apidoc.children.serving import Start, serve


class ForkedChild:
    """A copy of this process, which is spared the start of Python. It is used as a `Popen` is."""

    def __init__(self, start: Start, memory_bytes: int, stderr: IO[bytes]) -> None:
        (requests, to_child), (from_child, answers) = os.pipe(), os.pipe()
        sys.stdout.flush()
        # The parent's garbage may own its processes and files, and a collection would copy every page.
        gc.freeze()
        self._pid = os.fork()
        if self._pid == 0:
            try:
                for standard, stream in enumerate((requests, answers, stderr.fileno())):
                    os.dup2(stream, standard)
                os.closerange(
                    3, os.sysconf("SC_OPEN_MAX")
                )  # or other children would never see their pipes end
                sys.stderr = os.fdopen(2, "w", buffering=1, errors="replace")
                serve(memory_bytes, start)
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(1)
        os.close(requests)
        os.close(answers)
        self.stdin, self.stdout = os.fdopen(to_child, "wb"), os.fdopen(from_child, "rb")
        self.returncode: int | None = None

    def kill(self) -> None:
        if self.returncode is None:
            os.kill(self._pid, signal.SIGKILL)

    def wait(self) -> int:
        if self.returncode is None:
            self.returncode = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        return self.returncode


def start_child(
    start: Start, memory_bytes: int, stderr: IO[bytes]
) -> "ForkedChild | subprocess.Popen[bytes]":
    """A new Python cannot import from a stranger's current folder."""
    if can_fork():
        return ForkedChild(start, memory_bytes, stderr)
    own = Path(__file__).parents[2]
    paths = (path for path in sys.path if path)
    folders = [*(path for path in paths if Path(path) != Path.cwd() or Path(path) == own), own]
    script = (
        f"import sys; sys.path[:] = sys.argv[1:]; from {serve.__module__} import serve; "
        f"from {start.__module__} import {start.__name__} as start; serve({memory_bytes}, start)"
    )
    command = [sys.executable, "-I", "-S", "-c", script, *map(str, folders)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr)
