"""The macros that state a library's version."""

import re
from collections.abc import Sequence

from packaging.version import Version

from apidoc.model import Api, Symbol
from apidoc.sources.releases import parse_version

_PATCH_WORDS = ("PATCH", "PATCHLEVEL", "PATCH_LEVEL", "MICRO", "RELEASE", "REVISION")
_PART = re.compile(
    r"(?:^|_)(?:MAJOR|MINOR|PATCH|PATCHLEVEL|MICRO|TWEAK)(?:_|$)|_VERSION(?:_STR\w*|_NUM\w*|_HEX)?$"
    r"|_(?:COMMIT_(?:ID|HASH)|GIT_(?:REVISION|HASH|SHA|COMMIT))$"
)
_MOVES_WITH_VERSION = re.compile(r"VERSION|(?:^|_)(?:VER|VERNUM|TIMESTAMP|COPYRIGHT|COMMIT|RELEASE)(?:_|$)")


def find_version_macros(api: Api, configured: Sequence[str] | None) -> list[Symbol]:
    """Major, minor and patch, or one string. Empty unless all have known values."""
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


def is_version_macro(symbol: Symbol, changed: bool, configured: Sequence[str] | None) -> bool:
    """Stricter for one that comes or goes: `K_VERSION_HTTP3` may be a feature flag."""
    by_name = _PART.search(symbol.name) or (changed and _MOVES_WITH_VERSION.search(symbol.name))
    return symbol.name in (configured or ()) or (symbol.kind == "macro" and bool(by_name))
