"""How an API's names are built: their words, their prefixes and their near misses."""

import re
from collections import Counter
from collections.abc import Sequence

from apidoc.model.symbols import Api

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*(?:(?<=\d)[a-z](?![a-z]))?|\d+[a-z]?(?![a-z])|\d+")


def words(name: str) -> list[str]:
    """`kGetDCNPool3d_v2` gives k, get, dcn, pool3d, v2."""
    return [word.lower() for word in _WORD.findall(name)]


def squashed(name: str) -> str:
    """What `border_align`, `BorderAlign` and "Border align" have in common."""
    return re.sub(r"[\W_]", "", name).lower()


def prefixes(api: Api, configured: Sequence[str] = ()) -> tuple[str, ...]:
    """The starts that mark a function as this library's, the commonest first."""
    if configured:
        return tuple(configured)
    linked = [function for function in api.functions if not function.inline]
    names = [symbol.name for symbol in linked or api.functions or api.symbols]
    starts = Counter(filter(None, map(_start, names)))
    common = [start for start, count in starts.most_common() if count >= len(names) / 10]
    return tuple(_lengthened(start, [name for name in names if name.startswith(start)]) for start in common)


def _start(name: str) -> str | None:
    """`ZSTD_` of `ZSTD_compressBound`, and `kn` of `knMul_v2`."""
    found = re.match(
        r"_*(?:[A-Z][A-Z\d]*_|[a-z][a-z\d]*_|[A-Z]+(?=[A-Z][a-z])|[A-Za-z][^_A-Z]*(?:_|(?=[A-Z])))", name
    )
    return found[0] if found else None


def _lengthened(start: str, names: list[str]) -> str:
    """`mlu` becomes `mluOp` if a good number of names all go on so."""
    following = {
        found[0] if (found := re.match(r"[A-Z][a-z]+(?=[A-Z])", name[len(start) :])) else "" for name in names
    }
    return start + following.pop() if len(following) == 1 and len(names) >= 8 else start


def without_prefix(name: str, known_prefixes: Sequence[str]) -> str:
    """Prefixes match in any case, as the macros of `k_` start with `K_`."""
    for prefix in sorted(known_prefixes, key=len, reverse=True):
        if name.lower().startswith(prefix.lower()) and len(name) > len(prefix):
            return name[len(prefix) :].lstrip("_")
    return name


def slips_between(first: str, second: str, at_most: int) -> int:
    """How many letters are dropped, added, mistyped or swapped; `at_most` + 1 if more."""
    shared = 0
    while shared < min(len(first), len(second)) and first[shared] == second[shared]:
        shared += 1
    first, second = first[shared:], second[shared:]
    if not first or not second or at_most == 0 or abs(len(first) - len(second)) > at_most:
        return min(max(len(first), len(second)), at_most + 1)
    rests = [(first[1:], second), (first, second[1:]), (first[1:], second[1:])]
    if first[:2] == second[:2][::-1]:
        rests.append((first[2:], second[2:]))
    return 1 + min(slips_between(*rest, at_most - 1) for rest in rests)
