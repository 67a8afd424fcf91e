"""This module finds the macros that state a library's version."""

import re
from collections.abc import Container, Sequence

from packaging.version import Version

from apidoc.model.symbols import Api, Symbol
from apidoc.sources.releases import parse_version

_PATCH_WORDS = (
    *("PATCH", "PATCHLEVEL", "PATCH_LEVEL", "MICRO", "SUBMINOR", "TEENY", "TINY", "FIX", "BUGFIX"),
    *("MAINTENANCE", "RELEASE", "REVISION"),
)
_MINOR_SPELLINGS = ("MINOR", "VERSION_MINOR", "MINOR_VERSION", "VER_MINOR")
_STATES_A_VERSION = re.compile(
    r"""(?:^|_)(?:
          (?:SO)?VERSION | VER | VERNUM
        | MAJOR | MINOR | PATCH(?:LEVEL)? | MICRO | TWEAK
        | TIMESTAMP | (?:RELEASE_)?DATE(?=$) | COPYRIGHT
        | COMMIT_(?:ID|HASH) | GIT_(?:REVISION|HASH|SHA|COMMIT)
    )(?=_|$)""",
    re.VERBOSE,
)
_BEFORE_THE_WORD = re.compile(
    r"(?:_(?:LIB|LIBRARY|API|ABI|BUILD|DOTTED|NUMERIC|TEST|FULL|STRING|PACKAGE)){1,2}$"
)
_ITS_FORM = re.compile(
    rf"""(?:_(?:
          {"|".join(_PATCH_WORDS)}
        | LEVEL | IS_RELEASE | PRERELEASE | SUBREVISION | BUILD | SUFFIX | HASH | DATE
        | STR | STRING | NUM | NUMBER | NUMERIC | INT | HEX | CODE | FULL | TRIPLET | CURRENT
        | LIB | LIBRARY | API | ABI
    ))*""",
    re.VERBOSE,
)


def find_version_macros(api: Api, configured: Sequence[str] | None) -> list[Symbol]:
    """Return major, minor and patch, or one string. Return none unless all have known values."""
    constants = {s.name: s for s in (*api.included, *api.symbols) if s.value is not None}
    if configured is not None:
        return [constants[name] for name in configured] if constants.keys() >= set(configured) else []
    majors = [
        name for name in constants if "MAJOR" in name and not re.search(r"(?:^|_)(?:API|ABI|SO|MIN)_", name)
    ]
    for major in sorted(majors, key=len):
        minor = major.replace("MAJOR", "MINOR")
        patches = [name for word in _PATCH_WORDS if (name := major.replace("MAJOR", word)) in constants]
        if minor in constants:
            return [constants[name] for name in (major, minor, *patches[:1])]
    return []


def stated_version(macros: Sequence[Symbol]) -> Version | None:
    return parse_version(".".join(str(macro.value) for macro in macros)) if macros else None


def is_version_macro(symbol: Symbol, names: Container[str], configured: Sequence[str] | None) -> bool:
    """Its name is the library's, and then only words for a version: not K_ROW_MAJOR or K_MIN_CUDA_VERSION."""
    if symbol.name in (configured or ()):
        return True
    first = _STATES_A_VERSION.search(symbol.name)
    is_constant = symbol.params is None if symbol.kind == "macro" else bool(symbol.initializer)
    if not is_constant or first is None:
        return False
    if first[0].endswith("MAJOR") and symbol.name.replace("MAJOR", "MINOR") not in names:
        return False  # ROW_MAJOR
    stem = _BEFORE_THE_WORD.sub("", symbol.name[: first.start()])
    has_parts = any(f"{stem}_{minor}" in names for minor in _MINOR_SPELLINGS)
    is_own = "_" not in stem or (has_parts and not re.search("_(?:MIN|MAX|REQUIRED)(?:_|$)", stem))
    other_words = _STATES_A_VERSION.sub("", symbol.name[first.start() :])
    return (is_own or "COMMIT" in first[0]) and bool(_ITS_FORM.fullmatch(other_words))
