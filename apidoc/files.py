"""This module writes files so that a kill or a full disk leaves the old content whole."""

import os
import shutil
from pathlib import Path

from apidoc.errors import ApidocError


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file in one step. It keeps its mode, and a symlink to it stays a symlink."""
    try:
        if path.exists() and not path.is_file():  # /dev/stdout or a pipe is written to, not replaced
            path.write_bytes(content)
        else:
            _replace(Path(os.path.realpath(path)), content)
    except OSError as error:
        raise ApidocError(
            f"Could not write {path}: {error.strerror}. It is as it was; fix that and run again."
        ) from error


def _replace(target: Path, content: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".apidoc-{os.urandom(4).hex()}.part")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
