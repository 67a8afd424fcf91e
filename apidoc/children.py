"""Child processes do the work on untrusted input that may crash, hang or exhaust memory."""

import signal
import sys
from pathlib import Path


def child_command(module: str) -> list[str]:
    """Give a command that runs the module's `serve()`. It cannot import from a stranger's current folder."""
    folders = [
        *(path for path in sys.path if path and Path(path) != Path.cwd()),
        str(Path(__file__).parents[1]),
    ]
    start = f"import sys; sys.path[:] = sys.argv[1:]; from {module} import serve; serve()"
    return [sys.executable, "-I", "-S", "-c", start, *folders]


def confine(memory_bytes: int) -> None:
    """In the child: end quietly on Ctrl-C, and stay within the memory where the system can see to that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform == "linux":
        import resource

        _, allowed = resource.getrlimit(resource.RLIMIT_AS)
        if allowed == resource.RLIM_INFINITY or allowed > memory_bytes:
            resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, allowed))
