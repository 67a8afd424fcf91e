"""Finds the constants that state a library's version in parts: major, minor and patch.

Values come first: constants that stand together and follow the releases are the parts, whatever their names.
Names decide only where nothing follows the releases, as with no tags, or tags that are a platform's.
"""

import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from packaging.version import Version

from apidoc.changes.names import squashed, words
from apidoc.model.symbols import Api, Symbol, unqualified
from apidoc.sources.releases import parse_version

Values = Mapping[Version, object]
"""A constant's value at each of some releases."""

_PATCH_WORDS = (
    *("PATCH", "PATCHLEVEL", "PATCH_LEVEL", "MICRO", "SUBMINOR", "TEENY", "TINY", "FIX", "BUGFIX"),
    *("MAINTENANCE", "RELEASE", "REVISION"),
)
_PART = "MAJOR|MINOR|PATCH|PATCHLEVEL|MICRO|BUILD"
_COMMIT = "COMMIT_(?:ID|HASH)|GIT_(?:REVISION|HASH|SHA|COMMIT)"
_NAMES_A_VERSION = re.compile(
    rf"""
    (?P<owner>.*?) (?:_(?:LIB|LIBRARY|C?API|ABI|INTERFACE|BUILD)){{0,2}} _+
    (?: (?:(?:SO)?VERSION|VER|VERNO) (?:_(?:{_PART}|STRING|STR|NUMBER|NUM|CURRENT)(?:_.*)?)?
      | (?:{_PART}) (?:_VERSION)? | TIMESTAMP | (?:RELEASE_)?DATE | COPYRIGHT | {_COMMIT} )
    """,
    re.VERBOSE,
)
_OF_THE_COMPILER = re.compile(r"\b(?:__[A-Za-z]\w*|_MSC_\w+)")


class VersionEvidence(NamedTuple):
    """What the tags say about the two sides of a comparison."""

    old: Version | None = None
    new: Version | None = None
    nearby: Callable[[], Sequence[Version]] = tuple
    """Returns the releases around them."""
    written: Callable[[Sequence[Symbol]], list[Values]] = lambda constants: [{} for _ in constants]
    """Returns the values of some constants of one header at those releases, from its text."""
    is_filled_in: Callable[[Symbol], bool] = lambda symbol: False
    """Says whether the build gives a constant its value from the project's version."""


def constants_of(api: Api) -> dict[str, Symbol]:
    return {symbol.name: symbol for symbol in (*api.included, *api.symbols) if symbol.value is not None}


def find_version_macros(
    api: Api,
    configured: Sequence[str] | None,
    old: Api | None = None,
    evidence: VersionEvidence | None = None,
    among: Container[str] | None = None,
) -> list[Symbol]:
    """Return major, minor and patch, or one string. Return none unless all have known values.

    `among` limits the search of other releases to the parts of which one has such a name.
    """
    constants = constants_of(api)
    if configured is not None:
        return [constants[name] for name in configured] if constants.keys() >= set(configured) else []
    evidence = evidence or VersionEvidence()
    sides = [(evidence.new, constants), (evidence.old, constants_of(old) if old else {})]
    named = list(named_parts(constants))
    for run in named:
        if any(_states([side.get(s.name) for s in run[:2]], version) for version, side in sides):
            return run
    runs = (run for run in runs_of(api) if among is None or any(symbol.name in among for symbol in run))
    following = (run for run in runs if _follows(run, sides, evidence))
    return next(chain(following, (run for run in named if is_named_as_own(run[1], api))), [])


def macros_stating(api: Api, version: Version | None, library: str) -> list[Symbol]:
    """Return the constants that hold the version's parts. Prefer those named for the library."""
    runs = [run for run in chain(named_parts(constants_of(api)), runs_of(api)) if _states(run, version)]
    return max(runs, key=lambda run: squashed(run[0].name).startswith(squashed(library)), default=[])


def stated_version(macros: Sequence[Symbol]) -> Version | None:
    return parse_version(".".join(str(macro.value) for macro in macros)) if macros else None


def parts_of(version: Version) -> tuple[int, ...]:
    return (*version.release, 0, 0)[:3]


def _states(run: Sequence[Symbol | None], version: Version | None) -> bool:
    values = tuple(symbol.value if symbol else None for symbol in run)
    return version is not None and values == parts_of(version)[: len(run)]


def runs_of(api: Api) -> Iterator[list[Symbol]]:
    """Yield each three integers that stand together, and then each two."""
    numbers = [s for s in (*api.included, *api.symbols) if isinstance(s.value, int) and not s.parent]
    pairs = [[first, second] for first, second in pairwise(numbers) if _are_siblings(first, second)]
    yield from ([*first, second[1]] for first, second in pairwise(pairs) if first[1] is second[0])
    yield from pairs


def _are_siblings(first: Symbol, second: Symbol) -> bool:
    """Say whether two names of one header differ in one word."""
    ours, theirs = first.name.split("_"), second.name.split("_")
    differing = sum(a != b for a, b in zip(ours, theirs, strict=False))
    return first.file == second.file and len(ours) == len(theirs) and differing == 1


def _follows(
    run: list[Symbol], sides: list[tuple[Version | None, dict[str, Symbol]]], evidence: VersionEvidence
) -> bool:
    """Say whether the constants follow the releases.

    Three parts must have stated two versions, and two parts three. Less may be chance.
    """
    stated = {
        parts_of(version)[: len(run)]
        for version, side in sides
        if version and _states([side.get(symbol.name) for symbol in run], version)
    }
    needed = 5 - len(run)
    is_untagged = not (evidence.old or evidence.new)
    if len(stated) < needed and (stated or (is_untagged and any(_states(run, v) for v in evidence.nearby()))):
        written = evidence.written(run)
        seen = {version: tuple(each.get(version) for each in written) for version in written[0]}
        stated |= {parts for v in seen if (parts := parts_of(v)[: len(run)]) == seen[v]}
    return len(stated) >= needed


def named_parts(constants: dict[str, Symbol]) -> Iterator[list[Symbol]]:
    for major in sorted((name for name in constants if "MAJOR" in name), key=len):
        minor = major.replace("MAJOR", "MINOR")
        is_other = re.search(r"(?:^|_)(?:API|ABI|SO|MIN|MINIMUM|REQUIRED)_", major)
        if minor in constants and not (is_other or _OF_THE_COMPILER.search(constants[major].declaration)):
            patches = [name for word in _PATCH_WORDS if (name := major.replace("MAJOR", word)) in constants]
            yield [constants[name] for name in (major, minor, *patches[:1])]


def is_named_as_own(symbol: Symbol, api: Api, owners: Container[str] = ()) -> bool:
    """Guess from its name that it states the library's version, and not a dependency's or a format's.

    Before the word for a version stands one of `owners`, the library's prefix, or a component's name.
    """
    name = _as_macro(symbol.name)
    family = re.fullmatch(r"(.*_VER(?:SION)?)_(?!MIN_|MAX_|REQUIRED).+", name)
    if not (owner_of(name) or family) or _OF_THE_COMPILER.search(symbol.declaration):
        return False
    beside = {_as_macro(s.name) for s in (*api.symbols, *api.included) if s.file == symbol.file}
    if family and f"{family[1]}_MINOR" in beside:  # K_VERSION_SUFFIX goes with K_VERSION_MINOR
        name = f"{family[1]}_MINOR"
    owner = owner_of(name)
    if owner is None or (name == f"{owner}_MAJOR" and name.replace("MAJOR", "MINOR") not in beside):
        return False  # ROW_MAJOR
    if owner in owners or re.search(_COMMIT, name):
        return True
    if "_" in owner:
        has_parts = any("MINOR" in other and owner_of(other) == owner for other in beside)
        names_file = all(squashed(word) in squashed(symbol.file) for word in owner.split("_")[1:])
        # K_MUX_ABI_VERSION numbers a part of k's own interface, whose changes are reported for themselves.
        prefix = squashed(owner.partition("_")[0] if name.endswith("_ABI_VERSION") else owner)
        prefixed = sum(squashed(function.name).startswith(prefix) for function in api.functions)
        is_component = has_parts and names_file and not symbol.parent  # not K_ERROR_MINOR of an enum
        return is_component or 2 * prefixed > len(api.functions)
    # LIBK_VERSION goes with k_open, or with k.h.
    stem = squashed(owner).removeprefix("lib") or "lib"
    others = [other for other in api.symbols if other.kind != "macro" and not owner_of(other.name)]
    return not others or any(stem in squashed(f"{other.name}{other.file}") for other in others)


def owner_of(name: str) -> str | None:
    """Return K for K_VERSION_MINOR and for k::kMinorVersion, and None for a name that is no version's."""
    found = _NAMES_A_VERSION.fullmatch(_as_macro(name))
    return found["owner"] if found and not name.startswith("__") else None


def _as_macro(name: str) -> str:
    if "::" in name:
        name = "_".join([*name.split("::")[:-1], *words(re.sub("^k(?=[A-Z])", "", unqualified(name)))])
    return name.upper()
