"""The names that `k_{get,set}_mode`, `k_(get|set)_mode`, `k_set/getmode` and `k_Xgemv` may stand for."""

import re
from collections.abc import Iterator
from itertools import islice, product

from apidoc import limits

PRECISIONS = ("s", "d", "c", "z", "h", "b", "i", "cs", "zd", "sc", "dz", "bf")
_CHOICE = r"\{[\w, |]*\}|\((?=[\w|]*\||_[\w]+\))[\w|]+\)|\[[\w|,]+\]|<[a-zA-Z]{1,4}>"
SPELLING = re.compile(rf"(?:\w++|{_CHOICE}|[*?](?=\w)|(?<=\w)\*|(?<=[\w}})])/(?=\w))++", re.ASCII)
"""A name, or an abbreviation of several."""
LONGEST_SPELLING = 300


def expansions(spelling: str) -> list[str]:
    """Candidates: only those that the API has mean anything. A `*` is left in them."""
    if len(spelling) > LONGEST_SPELLING:
        return []
    names = (
        name for chosen in _chosen(spelling) for joined in _slashes(chosen) for name in _precisions(joined)
    )
    return list(islice(names, limits.ABBREVIATION_EXPANSIONS))


def _chosen(spelling: str) -> Iterator[str]:
    parts = re.split(f"({_CHOICE}|\\?)", spelling)
    options = [_options(part) if index % 2 else [part] for index, part in enumerate(parts)]
    return map("".join, product(*options))


def _options(choice: str) -> list[str]:
    inside = choice[1:-1]
    if choice[0] in "<?":
        return ["X"]
    if re.search("[,|]", inside):
        return [option.strip() for option in re.split("[,|]", inside)]
    letters = list(inside) if choice[0] == "[" and not inside.startswith("_") and len(inside) < 7 else []
    return [inside, "", *letters]


def _slashes(spelling: str) -> Iterator[str]:
    """In `k_set/getmode`, the first part lends its start and the last part its end."""
    first, *others = spelling.split("/")
    yield from (first, *others)
    if others:
        starts = [first[: cut.start()] for cut in re.finditer(r"(?<=_)|(?<=[a-z])(?=[A-Z])|(?=_)|$", first)]
        last = others[-1]
        yield from (start + part for start in starts for part in others)
        for end in (last[cut:] for cut in range(1, len(last))):
            yield first + end
            yield from (start + part + end for start in starts for part in others[:-1])


def _precisions(name: str) -> Iterator[str]:
    yield name
    for place in re.finditer(r"X(?=\w)|(?<![A-Za-z])x(?=[a-z])", name):
        for precision in PRECISIONS:
            yield name[: place.start()] + precision + name[place.end() :]
            yield name[: place.start()] + precision.title() + name[place.end() :]
