"""Parser processes, so that a crash or a hang in libclang is an error and not the end of apidoc."""

import contextlib
import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import msgspec

from apidoc import limits
from apidoc.errors import ApidocError
from apidoc.headers.unit import Parsed, Unit
from apidoc.headers.worker import receive, send

_START = "import sys; sys.path[:] = sys.argv[1:]; from apidoc.headers.worker import serve; serve()"


class _Worker:
    def __init__(self) -> None:
        # Isolated, and without the current folder on its path: that may be a stranger's repository.
        folders = [str(Path(__file__).parents[2]), *(p for p in sys.path if p and Path(p) != Path.cwd())]
        self._complaints = tempfile.TemporaryFile()  # noqa: SIM115 (closed in stop)
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _START, *dict.fromkeys([*folders[1:], folders[0]])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._complaints,
            env=os.environ | {"LIBCLANG_NOTHREADS": "1", "LIBCLANG_DISABLE_CRASH_RECOVERY": "1"},
        )

    def parse(self, unit: Unit) -> Parsed | None:
        """None if the process died."""
        assert self._process.stdin and self._process.stdout
        try:
            send(self._process.stdin, unit)
            answer = receive(self._process.stdout)
        except (OSError, ValueError):
            return None
        return msgspec.msgpack.decode(answer, type=Parsed) if answer else None

    def cause_of_death(self, unit: Unit) -> str:
        self._process.wait()
        self._complaints.seek(0)
        complaints = self._complaints.read().decode(errors="replace").strip()
        if complaints.startswith("Timeout"):
            return f"parsing passed the limit of {unit.seconds:g} seconds"
        if "memory" in complaints or "bad_alloc" in complaints:
            return f"parsing passed the limit of {limits.PARSE_MEMORY_BYTES // limits.MEGABYTE} MB of memory"
        return (
            f"the parser crashed ({complaints.splitlines()[-1] if complaints else self._process.returncode})"
        )

    def kill(self) -> None:
        self._process.kill()

    def stop(self) -> None:
        self.kill()
        self._process.wait()
        for stream in (self._process.stdin, self._process.stdout, self._complaints):
            with contextlib.suppress(OSError):
                assert stream is not None
                stream.close()


class ParserPool:
    """One process for each thread that parses."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._is_interrupted = False
        self._workers: dict[int, _Worker] = {}

    def warm_up(self) -> None:
        """Start this thread's process, which then loads libclang while the caller reads files."""
        with self._lock:
            if self._is_interrupted:
                raise ApidocError("Interrupted.")
            if threading.get_ident() not in self._workers:
                self._workers[threading.get_ident()] = _Worker()

    def parse(self, unit: Unit) -> Parsed:
        self.warm_up()
        worker = self._workers[threading.get_ident()]
        parsed = worker.parse(unit)
        if parsed is None or parsed.refusal:
            cause = parsed.refusal if parsed else worker.cause_of_death(unit)
            with self._lock:
                self._workers.pop(threading.get_ident()).stop()
            names = ", ".join(unit.public[:3]) + (
                f" and {len(unit.public) - 3} more" if unit.public[3:] else ""
            )
            raise ApidocError(
                f"Could not read {names}: {cause}. Mend the header, or name it in headers.exclude."
            )
        return parsed

    def interrupt(self) -> None:
        """End the parses that other threads wait for, and refuse new ones."""
        with self._lock:
            self._is_interrupted = True
            for worker in self._workers.values():
                worker.kill()

    def close(self) -> None:
        with self._lock:
            while self._workers:
                self._workers.popitem()[1].stop()
