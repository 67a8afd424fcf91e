"""Packs a version into one number, as 10203 and 0x010203 pack 1.2.3."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from operator import mul

from packaging.version import Version

from apidoc.changes.version_macros import parts_of

BASES = (10, 16, 100, 256, 1000, 1 << 10, 1 << 12, 1 << 16)
Packing = tuple[int, int, int]
"""What the major, minor and patch numbers are each multiplied by."""


def packings() -> Iterator[Packing]:
    """Yield the ways to pack a version, the usual ones first: one base, and no room left at the end."""
    pairs = sorted(product(BASES, BASES), key=lambda pair: pair[0] != pair[1])
    for room in (1, 16, 100, 256):
        yield from ((high * low * room, low * room, room) for high, low in pairs)
        yield from ((base * room, room, 0) for base in BASES)


def pack(version: Version, packing: Packing) -> int | None:
    """Return the number, or None if a part overflows into the one before it."""
    major, minor, patch = map(mul, parts_of(version), packing)
    return major + minor + patch if minor < packing[0] and patch < packing[1] else None


@cache
def packed_forms(version: Version) -> frozenset[int]:
    return frozenset(number for way in packings() if (number := pack(version, way)) is not None)
