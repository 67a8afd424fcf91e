"""Sets the constants that state a library's version: its parts, strings and packed numbers."""

import re
from collections.abc import Collection, Iterator, Mapping

from packaging.version import Version

from apidoc.changes.packing import BASES, pack, packed_forms, packings
from apidoc.changes.version_macros import (
    constants_of,
    is_named_as_own,
    named_parts,
    owner_of,
    stated_version,
)
from apidoc.checks.release_files import NUMBER
from apidoc.commands.release_files import respelt, with_replacements
from apidoc.model.symbols import Symbol, unqualified
from apidoc.release.release import Release
from apidoc.sources.draft import DraftTree
from apidoc.workspace.version_evidence import version_evidence

_LITERAL = r"""\b(?:\[\])?(?:[ \t=({]|\\\r?\n)+
    (?: (?P<text> "[^"\n]*" | \d+(?:\.\d+)+ ) | (?P<integer> 0[xX][\da-fA-F]+ | \d+ ) [uUlL]* )
    (?= [ \t)}]* (?: [,;] | /[/*] | \r?$ ) )"""
_OF_AN_INTERFACE = re.compile(r"(?:^|_)(?:API|ABI|SO|SOVERSION|INTERFACE|MIN|MINIMUM|REQUIRED)(?:_|$)")
_RELEASES_COMPARED = 4


def wanted_values(
    release: Release, version: Version, earlier: Collection[Version]
) -> Iterator[tuple[Symbol, int | str | None]]:
    """Yield each version constant with its value at the release. None stands for one that is in doubt."""
    api, macros = release.new, release.version_macros
    constants = constants_of(api)
    runs = [
        run
        for run in named_parts(constants)
        if stated_version(run) in earlier and is_named_as_own(run[1], api)
    ]
    parts = {
        symbol.name: (symbol, number if isinstance(symbol.value, int) else str(number))
        for run in (macros, *runs)
        if len(run) > 1
        for symbol, number in zip(run, (*version.release, 0, 0, 0), strict=False)
    }
    yield from parts.values()
    evidence = version_evidence(release.workspace, release.span.old, release.span.new)
    owners, floor = set(filter(None, map(owner_of, parts))), release.span.floor
    before = constants_of(release.old)
    for symbol in (each for each in constants.values() if each.name not in parts):
        was = before[symbol.name].value if symbol.name in before else None
        if len(macros) == 3 and was == 0 and _is_fourth_part(symbol, macros[2]):
            yield symbol, (*version.release, 0, 0, 0)[3]
            continue
        # Between releases it may hold a mark such as 1.3.0.1-dev. Then the last release shows its form.
        forms = [*((symbol.value, each) for each in earlier), *([(was, floor)] if floor else [])]
        model, now = next((form for form in forms if _states(*form)), (None, None))
        is_named = symbol in macros or bool(now and is_named_as_own(symbol, api, owners))
        if now is None or not (is_named or "VER" in symbol.name.upper()):
            continue
        (written,) = evidence.written([symbol])
        released = sorted(item for item in written.items() if floor and item[0] <= floor)
        history = dict(released[-_RELEASES_COMPARED:])
        if symbol not in macros:
            agreeing = [value for each, value in history.items() if _states(value, each)]
            if len(history) > 1 and (len(set(agreeing)) < 2 or 2 * len(agreeing) <= len(history)):
                continue
            if len(history) < 2 and (not is_named or _OF_AN_INTERFACE.search(symbol.name)):
                continue
        if isinstance(model, int):
            yield symbol, _packed_like({**history, now: model}, version)
        else:
            text = str(model)
            numbers = (found for found in NUMBER.finditer(text) if Version(found[0]) == now)
            yield (
                symbol,
                with_replacements(text, (respelt(text, *found.span(), version) for found in numbers)),
            )


def _is_fourth_part(symbol: Symbol, patch: Symbol) -> bool:
    is_next = (symbol.file, symbol.line) == (patch.file, patch.line + 1)
    return (
        is_next and symbol.name.rpartition("_")[0] == patch.name.rpartition("_")[0] and "VER" in symbol.name
    )


def with_value(draft: DraftTree, symbol: Symbol, value: int | str) -> DraftTree:
    """Return the draft with the constant's literal replaced. One that has no literal is left as it is."""
    if not draft.exists(symbol.file):
        return draft
    text = draft.text(symbol.file)
    start = sum(len(line) + 1 for line in text.split("\n")[: symbol.line - 1])
    pattern = re.compile(rf"\b{re.escape(unqualified(symbol.name))}{_LITERAL}", re.VERBOSE | re.MULTILINE)
    found = pattern.search(text, start)
    if not found or "\n" in text[start : found.start()]:
        return draft
    if (old := found["integer"]) and isinstance(value, int):
        digits = format(value, "X" if re.search("[A-F]", old) else "x").zfill(len(old) - 2)
        replacement = (*found.span("integer"), old[:2] + digits if old[1:2] in ("x", "X") else str(value))
    elif found["text"] and found["text"].strip('"') == str(symbol.value):
        replacement = (*found.span("text"), found["text"].replace(str(symbol.value), str(value)))
    else:
        return draft
    return draft.with_text(symbol.file, with_replacements(text, [replacement]))


def _states(value: object, version: Version) -> bool:
    if isinstance(value, int):
        return value >= BASES[0] and value in packed_forms(version)
    return any(Version(number) == version for number in NUMBER.findall(str(value)))


def _packed_like(known: Mapping[Version, object], version: Version) -> int | None:
    """Pack the version in the way that explains the most of the constant's known values."""
    best = max(packings(), key=lambda way: sum(pack(each, way) == value for each, value in known.items()))
    return pack(version, best)
