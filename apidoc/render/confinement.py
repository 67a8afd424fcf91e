"""A project's templates run in a child process, under limits on time, memory and output.

Jinja's sandbox keeps a template from files and from Python, but not from an endless loop or a huge string.
"""

import faulthandler
import os
import pickle
import subprocess
import sys
from collections.abc import Callable

from apidoc import limits
from apidoc.children import child_command, confine
from apidoc.errors import ApidocError

_REFUSED = 3


def run_confined(name: str, job: Callable[[], str]) -> str:
    child = subprocess.run(
        child_command(__name__),
        input=pickle.dumps((name, job, limits.TEMPLATE_SECONDS)),
        capture_output=True,
        check=False,
    )
    answer, complaint = (stream.decode(errors="replace") for stream in (child.stdout, child.stderr))
    if child.returncode == 0:
        return answer
    if child.returncode == _REFUSED:
        raise ApidocError(answer)
    if complaint.startswith("Timeout"):
        raise ApidocError(f"{name} ran past the limit of {limits.TEMPLATE_SECONDS} seconds. Fix its loops.")
    raise ApidocError(f"{name} could not be rendered (status {child.returncode}): {complaint[-300:]}")


def serve() -> None:
    name, job, seconds = pickle.load(sys.stdin.buffer)
    confine(limits.TEMPLATE_MEMORY_BYTES)
    # This watchdog needs no Python code to run, and ends a hang even if apidoc itself was killed.
    faulthandler.dump_traceback_later(seconds, exit=True)
    try:
        answer, status = job().encode(errors="replace"), 0
        limits.require_size(f"What {name[0].lower()}{name[1:]} gives", len(answer), limits.NOTES_BYTES)
    except ApidocError as error:
        answer, status = str(error).encode(errors="replace"), _REFUSED
    except MemoryError:
        megabytes = limits.TEMPLATE_MEMORY_BYTES // limits.MEGABYTE
        answer, status = f"{name} ran past the limit of {megabytes} MB of memory. Fix it.".encode(), _REFUSED
    sys.stdout.buffer.write(answer)
    sys.stdout.buffer.flush()
    os._exit(status)
