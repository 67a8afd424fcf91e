"""Does one piece of work on another core, while the caller goes on."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from typing import TypeVar, cast

from apidoc import limits
from apidoc.children import can_fork
from apidoc.children.pool import ChildError, ChildPool
from apidoc.children.serving import Handler

T = TypeVar("T")


@contextmanager
def meanwhile(work: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """Start the work in a copy of this process, and yield a function that waits for its result.

    The copy has none of the caller's open files. Where none can be made, or it fails, the function does the
    work itself, and so raises its errors.
    """
    if not can_fork():
        yield cache(work)
        return

    def start(_: Handler) -> Handler:
        done = work()
        return lambda request: done

    def result() -> T:
        with suppress(ChildError):
            return cast(T, pool.call(None))
        return work()

    with closing(ChildPool(start, limits.PARSE_MEMORY_BYTES)) as pool:
        pool.warm_up()
        yield cache(result)
