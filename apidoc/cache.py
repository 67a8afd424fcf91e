"""Keeps results by the hash of their inputs. Any fault in the cache is a miss."""

import contextlib
import hashlib
import importlib.util
import os
import re
import threading
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec

from apidoc import limits

T = TypeVar("T")
_PACKAGE = Path(__file__).parent
_CHECKSUM_BYTES = 4
_BLOCK_BYTES = 65_536
_RECORD = re.compile(r"[0-9a-f]{64}(?:\.[0-9a-f]{8}\.part)?")
_DECODING = threading.Lock()


def decode(message: bytes | memoryview, shape: type[T]) -> T:
    # msgspec crashes if one thread uses a type while another is still preparing it.
    with _DECODING:
        return msgspec.msgpack.decode(message, type=shape)


def default_folder() -> Path | None:
    """Return the user's cache folder. A machine with no home folder has none."""
    if named := os.environ.get("APIDOC_CACHE_DIR"):
        return Path(named)
    import platformdirs

    try:
        folder = platformdirs.user_cache_path("kernel-apidoc")
    except RuntimeError:
        return None
    return folder if folder.is_absolute() else None


def cache_key(*inputs: object) -> str:
    """Hash anything that msgspec can encode, together with apidoc's own code and the libclang it loads."""
    everything = (code_digest(), libclang_digest(), inputs)
    return hashlib.sha256(msgspec.msgpack.encode(everything, order="deterministic")).hexdigest()


def libclang_file() -> Path | None:
    """Return the libclang package's own library. PyPI's clang package may have replaced its Python files."""
    spec = importlib.util.find_spec("clang")
    folders = spec.submodule_search_locations if spec else None
    return next((file for each in folders or () for file in Path(each, "native").glob("libclang.*")), None)


@cache
def libclang_digest() -> str:
    """Hash the library's size and its first bytes, which locate all its parts. The whole is over 60 MB."""
    if (library := libclang_file()) is None:
        return ""
    with library.open("rb") as file:
        return f"{library.stat().st_size} {hashlib.sha256(file.read(_BLOCK_BYTES)).hexdigest()}"


@cache
def code_digest(*other_folders: Path) -> str:
    """Hash every file of apidoc and of the other folders, because installs from git share a version."""
    digest = hashlib.sha256()
    for top in (_PACKAGE, *other_folders):
        for folder, subfolders, names in os.walk(top):
            subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
            for name in sorted(names):
                # A file object would take longer than the reading.
                file = os.open(f"{folder}/{name}", os.O_RDONLY)
                while content := os.read(file, _BLOCK_BYTES):
                    digest.update(content)
                os.close(file)
    return digest.hexdigest()


class Cache:
    """A cache keeps one checksummed MessagePack file for each key. With no folder, it keeps nothing."""

    def __init__(self, folder: Path | None, max_bytes: int = limits.CACHE_BYTES) -> None:
        self.folder = folder
        self._records = folder and folder / "records"
        self._max_bytes = max_bytes
        self._written_since_trim = max_bytes

    @property
    def is_empty(self) -> bool:
        return self._records is None or not self._records.exists()

    def get(self, key: str, shape: type[T]) -> T | None:
        if self._records is None:
            return None
        path = self._records / key
        try:
            stored = memoryview(path.read_bytes())
            body = stored[_CHECKSUM_BYTES:]
            if stored[:_CHECKSUM_BYTES] != _checksum(body):
                return None
            value = decode(body, shape)
        except (OSError, msgspec.DecodeError):
            return None
        with contextlib.suppress(OSError):
            os.utime(path)  # the least recently used records are dropped first
        return value

    def get_or_compute(self, key: str | None, shape: type[T], compute: Callable[[], T]) -> T:
        """Return the stored value, or compute and store it. With no key, it is only computed."""
        if key is None:
            return compute()
        if (value := self.get(key, shape)) is None:
            self.put(key, value := compute())
        return value

    def put(self, key: str, value: object) -> None:
        if self._records is None:
            return
        body = msgspec.msgpack.encode(value, enc_hook=str.__str__)  # a subclass of str is stored as its text
        draft = self._records / f"{key}.{os.urandom(4).hex()}.part"
        with contextlib.suppress(OSError):
            if self.is_empty:
                self._records.mkdir(parents=True, exist_ok=True)
            try:
                draft.write_bytes(_checksum(body) + body)
                draft.replace(self._records / key)
            except BaseException:
                draft.unlink(missing_ok=True)
                raise
            self._trim(self._records, len(body))

    def _trim(self, folder: Path, written: int) -> None:
        """Drop old records, on the first write and again after each tenth of the bound."""
        self._written_since_trim += written
        if self._written_since_trim < self._max_bytes // 10:
            return
        self._written_since_trim = 0
        records = []
        for path in (path for path in folder.iterdir() if _RECORD.fullmatch(path.name)):
            with contextlib.suppress(OSError):
                status = path.stat()
                records.append((status.st_mtime_ns, status.st_size, path))
        total = 0
        for _, size, path in sorted(records, reverse=True):
            total += size
            if total > self._max_bytes * 0.9:
                path.unlink(missing_ok=True)


def _checksum(body: bytes | memoryview) -> bytes:
    return zlib.crc32(body).to_bytes(_CHECKSUM_BYTES)
