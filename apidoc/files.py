"""This module writes files so that a kill or a full disk leaves the old content whole."""

import os
import shutil
import stat
from collections.abc import Mapping
from pathlib import Path

from apidoc.errors import ApidocError


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file in one step. It keeps its mode, and a symlink to it stays a symlink."""
    if path.exists() and not path.is_file():  # /dev/stdout or a pipe is written to, not replaced
        path.write_bytes(content)
    else:
        write_together({path: content})


def write_together(contents: Mapping[Path, bytes | None]) -> None:
    """Replace each file, or delete it for None. If one cannot be changed, all stay as they were."""
    drafts: dict[Path, Path] = {}
    originals: dict[Path, bytes | None] = {}
    path = Path()
    try:
        for path, content in contents.items():
            if content is not None:
                drafts[path] = _target(path).with_name(f".apidoc-{os.urandom(4).hex()}.part")
                _write_draft(drafts[path], _target(path), content)
        # Deletions come last, so that a kill in between loses no text.
        for path in sorted(contents, key=lambda path: path not in drafts):
            original = path.read_bytes() if len(contents) > 1 and path.exists() else None
            if path in drafts:
                drafts[path].replace(_target(path))
            else:
                path.unlink()
            originals[path] = original
    except OSError as error:
        _restore(originals)
        raise ApidocError(
            f"Could not write {path}: {error.strerror}. It is as it was; fix that and run again."
        ) from error
    finally:
        for draft in drafts.values():
            if os.path.lexists(draft):
                draft.unlink()


def require_writable(path: Path, name: str) -> None:
    """Refuse a read-only file. Replacing it would work, as that only needs its folder to be writable."""
    if path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise ApidocError(f"{name} is read-only, so nothing was changed. Make it writable, and run again.")


def _target(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _write_draft(draft: Path, target: Path, content: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("xb") as stream:
        if target.exists():
            shutil.copymode(target, draft)
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())


def _restore(originals: Mapping[Path, bytes | None]) -> None:
    for path, original in originals.items():
        if original is None:
            path.unlink()
        else:
            write_atomically(path, original)
