"""Keeps all that a C++ parse read, so that it can be repeated with no recovery, whole or in part.

A part has the code of some headers and of all that they include. Of every other header it has only the
directives, so the same regions are skipped, and the headers are met in the same order.
"""

from collections import defaultdict
from collections.abc import Collection

import msgspec
import zstandard
from msgspec import Struct

from apidoc import limits
from apidoc.graphs import reached_from
from apidoc.headers.compilation import Compilation
from apidoc.headers.cpp import bindings
from apidoc.headers.libclang import FileOffset
from apidoc.headers.source import Source

_LEAST_TO_SPLIT = 4 * limits.MEGABYTE
"""A parse of less text takes no more than a quarter of a second."""


class ProgramHeader(Struct, frozen=True):
    """What is needed to leave out the code of one header."""

    file: str
    """Clang's name for it."""
    directives: bytes
    includes: list[str]
    surrounds: list[str]
    """The headers that it includes after code of its own, which may put them in a namespace or a class."""
    is_unbalanced: bool
    """Whether it opens or closes a scope for other headers."""


class Program(Struct, frozen=True):
    """The input of a parse. Only a large one has `headers` and `errors`."""

    files: dict[str, bytes]
    arguments: list[str]
    headers: dict[str, ProgramHeader] = {}
    errors: frozenset[FileOffset] = frozenset()

    @classmethod
    def unpack(cls, packed: bytes) -> "Program":
        return msgspec.msgpack.decode(zstandard.decompress(packed), type=cls)

    def without_code(self, wanted: Collection[str]) -> dict[str, bytes]:
        """Return the directives of each file that the wanted headers can do without."""
        needs: dict[str, list[str]] = defaultdict(list)
        for path, header in self.headers.items():
            needs[path] += header.includes
            for inner in header.surrounds:
                needs[inner].append(path)
        unbalanced = (path for path, header in self.headers.items() if header.is_unbalanced)
        needed = reached_from([*wanted, *unbalanced], needs)
        return {header.file: header.directives for path, header in self.headers.items() if path not in needed}

    def includers_of(self, files: Collection[str]) -> set[str]:
        paths = {path for path, header in self.headers.items() if header.file in files}
        return {path for path, header in self.headers.items() if not paths.isdisjoint(header.includes)}


def packed_program(compilation: Compilation) -> bytes:
    files, arguments = compilation.inputs
    program = Program(files, arguments)
    if sum(map(len, files.values())) >= _LEAST_TO_SPLIT:
        headers = {source.path: _header(compilation, source) for source in compilation.read}
        errors = frozenset(place for place, _ in bindings.errors_at_use(compilation.parsed))
        program = Program(files, arguments, headers, errors)
    return zstandard.compress(msgspec.msgpack.encode(program), 1)


def _header(compilation: Compilation, source: Source) -> ProgramHeader:
    file, active = compilation.file_of(source), source.active
    text = compilation.inputs[0][file]
    # What follows the header's own text marks it as read.
    lines = [*(text[d.start : d.end] for d in source.directives), text[len(source.code) :]]
    first_code = len(active) - len(active.lstrip())
    inclusions = compilation.inclusions(source)
    return ProgramHeader(
        file,
        b"\n".join(lines),
        [included.path for _, included in inclusions],
        [included.path for directive, included in inclusions if directive.start > first_code],
        active.count("{") != active.count("}"),
    )
