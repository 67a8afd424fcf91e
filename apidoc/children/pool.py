"""The parent's side: it hands requests to children, and says why one gave no answer."""

import pickle
import re
import signal
import sys
import tempfile
import threading
from contextlib import suppress
from typing import Any, Literal

from apidoc import limits
from apidoc.children.process import start_child
from apidoc.children.serving import Handler, Question, Start, outcome, send
from apidoc.errors import ApidocError


class ChildError(ApidocError):
    """A child gave no answer. A refusal has the child's own message; the others lack their subject."""

    def __init__(self, kind: Literal["refusal", "time", "memory", "clock", "crash"], message: str) -> None:
        super().__init__(message)
        self.kind = kind


class _Child:
    """One process of a pool."""

    def __init__(self, start: Start, memory_bytes: int) -> None:
        self._memory_bytes = memory_bytes
        self._complaints = tempfile.TemporaryFile()  # noqa: SIM115 (closed in stop)
        self.process = start_child(start, memory_bytes, self._complaints)

    def call(self, request: object, seconds: float | None, reply: Handler) -> Any:
        answer = self._exchange((request, seconds), seconds)
        while isinstance(answer, Question):
            answer = self._exchange(outcome(reply, answer.subject), seconds)
        if isinstance(answer, ApidocError):
            raise ChildError("refusal", str(answer))
        return answer

    def _exchange(self, message: object, seconds: float | None) -> object:
        assert self.process.stdin and self.process.stdout
        try:
            send(self.process.stdin, message)
            return pickle.load(self.process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            raise self._cause_of_death(seconds) from None

    def _cause_of_death(self, seconds: float | None) -> ChildError:
        status = self.process.wait()
        self._complaints.seek(0)
        complaints = self._complaints.read().decode(errors="replace").strip()
        by_the_clock = complaints.startswith("Timeout")
        if by_the_clock if sys.platform == "win32" else status == -signal.SIGPROF:
            return ChildError("time", f"passed the limit of {seconds:g} seconds of processor time")
        if by_the_clock:  # the machine is to blame, and not the input
            return ChildError(
                "clock",
                f"got too little processor time to finish in {limits.CLOCK_SECONDS} seconds. Run it again "
                "when the machine is less busy.",
            )
        if re.search(r"(?im)^(?! ).*(?:memory|bad_alloc)", complaints):  # not in a traceback's code
            megabytes = self._memory_bytes // limits.MEGABYTE
            return ChildError("memory", f"passed the limit of {megabytes} MB of memory")
        return ChildError(
            "crash", f"crashed ({complaints.splitlines()[-1][:1000] if complaints else status})"
        )

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        for stream in (self.process.stdin, self.process.stdout, self._complaints):
            with suppress(OSError):
                assert stream is not None
                stream.close()


class ChildPool:
    """Keeps as many children as there are threads that call at once. `start` is a function of a module."""

    def __init__(self, start: Start, memory_bytes: int) -> None:
        self._start, self._memory_bytes = start, memory_bytes
        self._lock = threading.RLock()
        self._is_interrupted = False
        self._children: list[_Child] = []
        self._idle: list[_Child] = []
        self._killed: _Child | None = None

    def warm_up(self, count: int = 1) -> None:
        """Have children get ready while the caller goes on. Only a caller with no threads yet can fork."""
        with self._lock:
            if self._is_interrupted:
                raise ApidocError("Interrupted.")
            while len(self._idle) < count:
                self._children.append(_Child(self._start, self._memory_bytes))
                self._idle.append(self._children[-1])

    def call(
        self,
        request: object,
        seconds: float | None = None,
        reply: Handler = lambda _: None,
        is_large: bool = False,
    ) -> Any:
        """Return a child's answer, given in so much processor time. `reply` answers the child's questions.

        After a large request a new child takes its place, which is quicker than to free its memory.
        """
        with self._lock:
            self.warm_up()
            child = self._idle.pop(0)
        try:
            answer = child.call(request, seconds, reply)
        except ChildError:
            child.stop()
            raise
        with self._lock:
            if is_large:
                child.process.kill()
                self.warm_up(len(self._idle) + 1)
                # Its memory takes a while to be given back, so only the one before it is waited for.
                if earlier := self._killed:
                    earlier.stop()
                self._killed = child
            else:
                self._idle.append(child)
        return answer

    def interrupt(self) -> None:
        """End the work that other threads wait for, and refuse more."""
        with self._lock:
            self._is_interrupted = True
            for child in self._children:
                child.process.kill()

    def close(self) -> None:
        with self._lock:
            for child in self._children:
                child.process.kill()  # all at once, so that they end side by side
            while self._children:
                self._children.pop().stop()
            self._idle.clear()
