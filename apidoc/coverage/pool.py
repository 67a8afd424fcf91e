"""This module spreads an extraction over all cores. The workers ask this process for the text of files."""

import gc
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import IO, Any

from apidoc import limits
from apidoc.children import child_command, confine
from apidoc.coverage.extraction import Extraction, ExtractionPlan, FileResult
from apidoc.errors import ApidocError

_FILES_PER_BATCH = 32


def extract_in_parallel(
    plan: ExtractionPlan, read_text: Callable[[str], str], paths: Sequence[str], processes: int
) -> Iterator[FileResult]:
    """Yield the result of each file, in order."""
    idle: SimpleQueue[_ExtractionWorker] = SimpleQueue()

    def extract(batch: Sequence[str]) -> list[FileResult]:
        worker = idle.get()
        try:
            return worker.extract(batch, read_text)
        finally:
            idle.put(worker)

    with ExitStack() as afterwards:
        threads = ThreadPoolExecutor(processes)
        afterwards.callback(threads.shutdown, cancel_futures=True)
        for _ in range(processes):
            worker = _ExtractionWorker(plan)
            afterwards.callback(worker.stop)  # before the threads are waited for
            idle.put(worker)
        starts = range(0, len(paths), _FILES_PER_BATCH)
        for results in threads.map(extract, (paths[start : start + _FILES_PER_BATCH] for start in starts)):
            yield from results


class _ExtractionWorker:
    """This is one process that extracts facts."""

    def __init__(self, plan: ExtractionPlan) -> None:
        self._process = subprocess.Popen(
            child_command(__name__), stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._unsent: list[object] = [plan]

    def extract(self, batch: Sequence[str], read_text: Callable[[str], str]) -> list[FileResult]:
        assert self._process.stdin and self._process.stdout
        try:
            while self._unsent:
                _send(self._process.stdin, self._unsent.pop())
            _send(self._process.stdin, batch)
            while isinstance(answer := _receive(self._process.stdout), str):
                _send(self._process.stdin, _outcome(read_text, answer))
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            raise ApidocError(
                f"The process that read the files from {batch[0]} on has ended. "
                "If one of them is too large for the memory, add it to coverage.exclude."
            ) from None
        return list(answer)

    def stop(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:
            pass  # leaving the block closes its pipes, and waits for it


def serve() -> None:
    """Answer each batch of paths with its results, in a worker."""
    confine(limits.PARSE_MEMORY_BYTES)
    gc.set_threshold(100_000)
    requests, answers = sys.stdin.buffer, sys.stdout.buffer

    def read_text(path: str) -> str:
        _send(answers, path)
        return str(_receive(requests))

    with suppress(EOFError, BrokenPipeError):  # the parent has gone
        extraction = Extraction(_receive(requests), read_text)
        while True:
            _send(answers, _outcome(lambda batch: list(map(extraction.of_file, batch)), _receive(requests)))


def _outcome(function: Callable[[Any], object], argument: object) -> object:
    """An error is sent as a value, and raised again by `_receive`."""
    try:
        return function(argument)
    except ApidocError as error:
        return error


def _send(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def _receive(stream: IO[bytes]) -> Any:
    message = pickle.load(stream)
    if isinstance(message, ApidocError):
        raise message
    return message
