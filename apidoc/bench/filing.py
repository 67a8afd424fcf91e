"""This module puts a finished run in its place, either whole or not at all."""

import os
import shutil
from pathlib import Path

from apidoc.errors import ApidocError


def require_vacant(folder: Path, shown: str) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ApidocError(
            f"{shown} already holds results, which may have been published. "
            "Give --force to replace everything in it."
        )


def file_run(staged: Path, folder: Path, shown: str, *, force: bool) -> None:
    """Copy beside the folder, then rename. Readers pass over the hidden copy that a kill may leave."""
    draft, earlier = (
        folder.with_name(f".{folder.name}.{os.urandom(4).hex()}.{end}") for end in ("part", "old")
    )
    try:
        shutil.copytree(staged, draft)
        if not force:
            require_vacant(folder, shown)  # another run may have finished meanwhile
        try:
            if folder.exists():
                folder.rename(earlier)
            draft.rename(folder)
        finally:
            if earlier.exists() and not folder.exists():
                earlier.rename(folder)
        shutil.rmtree(earlier, ignore_errors=True)
    except OSError as error:
        reason = error.args[0][0][2] if isinstance(error, shutil.Error) else error.strerror
        raise ApidocError(
            f"Could not write {shown}: {reason}. It is as it was; fix that and run again."
        ) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
