"""Writing files so that a kill or a full disk leaves the old content whole."""

import os
import shutil
from pathlib import Path

from apidoc.errors import ApidocError


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file in one step. It keeps its mode, and a symlink to it stays a symlink."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ApidocError(
            f"Could not write {path}: {error.strerror}. It is as it was; mend that and run again."
        ) from error
