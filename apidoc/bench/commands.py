"""This module runs a project's own shell commands, so that none outlives its time or an interrupt."""

import os
import shlex
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from apidoc.errors import ApidocError

_TAIL_BYTES, _TAIL_LINES = 4096, 20
# Set in git's hooks and aliases. With them, git in a scratch folder would work on the user's checkout.
_GIT_PLACES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


def quoted(path: Path) -> str:
    return f'"{path}"' if sys.platform == "win32" else shlex.quote(str(path))


def run_command(command: str, folder: Path, *, what: str, timeout: float, stdout: Path | None = None) -> None:
    """Run to the end. `what` begins the message of a failure, which ends with what the command last said."""
    log = folder.with_suffix(".log")
    environment = {name: value for name, value in os.environ.items() if name not in _GIT_PLACES}
    log.unlink(missing_ok=True)
    with log.open("ab") as errors, (stdout or log).open("ab") as output:
        process = subprocess.Popen(
            command,
            shell=True,
            cwd=folder,
            env=environment | {"PWD": str(folder)},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            start_new_session=True,
        )
        try:
            status = process.wait(timeout)
        except subprocess.TimeoutExpired:
            raise ApidocError(
                f"{what} was stopped after {timeout:g} seconds: {command}{_tail(log)}\n"
                "If it needs longer, raise [bench] timeout. Nothing was filed."
            ) from None
        finally:
            _end_with_children(process)
    if status:
        ending = f"was ended by signal {-status}" if status < 0 else f"failed with exit status {status}"
        raise ApidocError(
            f"{what} {ending}: {command}{_tail(log)}\nFix that and run again. Nothing was filed."
        )


@contextmanager
def termination_as_interrupt() -> Iterator[None]:
    """Make a cancelled CI job or a closed terminal clean up as Ctrl-C does."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    numbers = [
        getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if in_main_thread and hasattr(signal, name)
    ]
    unhandled = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in unhandled:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)


def _end_with_children(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _tail(log: Path) -> str:
    with log.open("rb") as stream:
        stream.seek(max(log.stat().st_size - _TAIL_BYTES, 0))
        lines = stream.read().decode(errors="replace").splitlines()
    return "".join(f"\n  {line}" for line in lines[-_TAIL_LINES:])
