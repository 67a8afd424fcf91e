"""Runs a project's templates in a child process, under limits on time, memory and output.

Jinja's sandbox keeps a template from files and from Python, but not from an endless loop or a huge string.
"""

from collections.abc import Callable
from contextlib import closing

from apidoc import limits
from apidoc.children.pool import ChildError, ChildPool
from apidoc.children.serving import Handler
from apidoc.errors import ApidocError

_REMEDIES = {"time": ". Fix its loops.", "memory": ". Fix it.", "crash": "."}


def run_confined(name: str, job: Callable[[], str]) -> str:
    with closing(ChildPool(start_rendering, limits.TEMPLATE_MEMORY_BYTES)) as pool:
        try:
            return bytes(pool.call((name, job), limits.TEMPLATE_SECONDS)).decode()
        except ChildError as error:
            if error.kind == "refusal":
                raise
            raise ApidocError(f"{name} {error}{_REMEDIES.get(error.kind, '')}") from None


def start_rendering(_: Handler) -> Handler:
    """Return the handler that runs each job in the child."""

    def render(request: tuple[str, Callable[[], str]]) -> bytes:
        name, job = request
        text = job().encode(errors="replace")
        limits.require_size(f"What {name[0].lower()}{name[1:]} gives", len(text), limits.NOTES_BYTES)
        return text

    return render
