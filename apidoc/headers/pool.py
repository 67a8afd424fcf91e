"""Runs parses in child processes, so that a crash or a hang in libclang does not end apidoc."""

import gc
import os
import sys

import msgspec
from msgspec.structs import replace

from apidoc import limits
from apidoc.cache import decode
from apidoc.children.pool import ChildError, ChildPool
from apidoc.children.serving import Handler
from apidoc.errors import ApidocError
from apidoc.headers.parts import Packer
from apidoc.headers.unit import Parsed, Trials, Unit

_REMEDY = "Fix the header, or name it in headers.exclude."
_SUBJECTS = {"refusal": "", "crash": "the parser "}
_LARGE_UNIT = 16 * limits.MEGABYTE
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


class ParseError(ApidocError):
    """Raised when a unit makes the parser crash or pass a limit."""

    def __init__(self, unit: Unit, cause: str, is_time_out: bool = False) -> None:
        more = f" and {len(unit.public) - 3} more" if unit.public[3:] else ""
        super().__init__(f"Could not read {', '.join(unit.public[:3])}{more}: {cause}. {_REMEDY}")
        self.cause, self.is_time_out = cause, is_time_out


class ParserPool(ChildPool):
    """The parser processes. Units and results travel as MessagePack, which is faster than pickling them."""

    def __init__(self) -> None:
        super().__init__(start_parser, limits.PARSE_MEMORY_BYTES)

    def parse(self, unit: Unit, seconds: float) -> Parsed:
        try:
            answer = self.call(_message(unit), seconds, is_large=unit.size > _LARGE_UNIT)
        except ChildError as error:
            cause = _SUBJECTS.get(error.kind, "parsing ") + str(error)
            if error.kind == "clock":
                raise ApidocError(f"Could not read {unit.public[0]}: {cause}") from None
            raise ParseError(unit, cause, is_time_out=error.kind == "time") from None
        return decode(answer, Parsed)

    def compiles(self, trials: Trials) -> list[bool | None]:
        return decode(self.call(_message(trials), limits.PARSE_SECONDS), list[bool | None])


def _message(job: Unit | Trials) -> bytearray:
    """Encode a job in a buffer that the child can free once it is decoded."""
    msgspec.msgpack.Encoder().encode_into(job, message := bytearray())
    return message


def start_parser(_: Handler) -> Handler:
    """In the child: load libclang, and return what parses a unit."""
    gc.disable()  # collected after each unit instead, which is much faster
    os.environ.update(LIBCLANG_NOTHREADS="1", LIBCLANG_DISABLE_CRASH_RECOVERY="1")
    from apidoc.headers.parser import Parser

    def parse(message: bytearray) -> bytes:
        job = msgspec.msgpack.decode(message, type=Unit | Trials)
        message.clear()
        try:
            if isinstance(job, Trials):
                from apidoc.headers.cpp.trials import try_lines

                return msgspec.msgpack.encode(try_lines(job.program, job.lines, job.headers))
            parser = Parser(job)
            del job
            parsed = parser.parse()
            # In a cycle they are freed by the collection that follows the answer, and so do not delay it.
            cycle: list[object] = [parser, parsed]
            cycle.append(cycle)
            api, parts = Packer().pack(parsed.api)
            return msgspec.msgpack.encode(replace(parsed, api=api, parts=parts))
        except (MemoryError, RecursionError):
            raise ApidocError("they pass the limits on memory or nesting") from None

    _keep_freed_memory()
    return parse


def _keep_freed_memory() -> None:
    """Make glibc keep freed memory.

    It would otherwise return each copy of a header to the system, and fault the next one in page by page.
    """
    import ctypes

    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_THRESHOLD, 4 * limits.MEGABYTE)
        mallopt(_M_TRIM_THRESHOLD, 32 * limits.MEGABYTE)
