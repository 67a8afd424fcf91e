"""The child's side: it answers pickled requests on its standard streams, within its limits."""

import faulthandler
import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, NoReturn

from apidoc import limits
from apidoc.errors import ApidocError

Handler = Callable[[Any], Any]
Start = Callable[[Handler], Handler]
"""Prepares a child, and returns what handles each request. It gets a function that asks the parent."""


class Question(NamedTuple):
    """What a child needs from its parent before it can answer."""

    subject: object


def send(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    stream.flush()


def outcome(handle: Handler, request: object) -> object:
    """Return the answer, or else the error, for the other side to raise."""
    try:
        return handle(request)
    except ApidocError as error:
        return error


def serve(memory_bytes: int, start: Start) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # end quietly on Ctrl-C
    _limit_memory(memory_bytes)
    requests, answers = os.fdopen(0, "rb"), os.fdopen(1, "wb")

    def ask(subject: object) -> Any:
        send(answers, Question(subject))
        if isinstance(answer := pickle.load(requests), ApidocError):
            raise answer
        return answer

    gc.set_threshold(100_000)
    handle = start(ask)
    gc.freeze()
    with suppress(EOFError, BrokenPipeError):  # the parent has gone
        while True:
            request, seconds = pickle.load(requests)
            with time_limit(seconds):
                answer = outcome(handle, request)
            send(answers, answer)
            gc.collect(0)  # while the parent is busy; what outlived an earlier request is in a cache
    os._exit(0)


def _limit_memory(memory_bytes: int) -> None:
    if sys.platform == "linux":
        import resource

        # The limit is on what it adds, or a copy of a large parent would have no room.
        with suppress(OSError):
            memory_bytes += int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
        _, allowed = resource.getrlimit(resource.RLIMIT_AS)
        if allowed == resource.RLIM_INFINITY or allowed > memory_bytes:
            resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, allowed))


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """End the process after so much processor time, or after far longer on the clock.

    Neither timer needs Python code to run, and both end a hang even if apidoc itself was killed.
    """
    if seconds is not None and sys.platform == "win32":  # it has no timer for processor time
        faulthandler.dump_traceback_later(seconds, exit=True)
    elif seconds is not None:
        faulthandler.dump_traceback_later(limits.CLOCK_SECONDS, exit=True)
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, 0)
