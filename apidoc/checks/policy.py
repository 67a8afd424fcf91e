"""Rules of release policy."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from apidoc.changes.names import slips_between, words
from apidoc.changes.version_macros import stated_version
from apidoc.checks.rule import about, rule
from apidoc.model.findings import Finding
from apidoc.model.symbols import LINKED_KINDS
from apidoc.release.release import Release

_OFTEN = 3
_SHORTEST_WORD = 5


@rule("removed-without-deprecation", "warning")
def removed_without_deprecation(release: Release) -> Iterator[Finding]:
    """A symbol was removed that the previous release did not mark deprecated.

    Its users had no warning. Put it back with `@deprecated` and its replacement, and remove it in a later
    release.
    """
    problem = f"without being deprecated in {release.previous}. Deprecate it for a release first."
    for change in release.changes:
        if change.change == "removed" and not (change.symbol.deprecated or change.follows or change.routine):
            yield about(change, f"{change.name} was removed {problem}", f"Removed {problem}")


@rule("version-too-low", "warning", needs="version")
def version_too_low(release: Release) -> Iterator[Finding]:
    """The version number promises less change than the API has.

    By semantic versioning, a break needs a new major version, and an addition or deprecation a new minor
    one. Below 1.0 each needs one step less. Raise the version, or hold the change back.
    """
    old, new = release.span.floor, release.version
    notable = [change for change in release.changes if not change.routine]
    breaks = [change for change in notable if change.breaking]
    reasons = breaks or [change for change in notable if change.change in ("added", "deprecated")]
    if old is None or new is None or old.is_prerelease or not reasons:
        return
    position = (not breaks) + (old.major == 0)
    numbers = (old.major, old.minor, old.micro)
    if position < 2 and (new.major, new.minor)[: position + 1] == numbers[: position + 1]:
        fitting = ".".join(map(str, (*numbers[:position], numbers[position] + 1, 0, 0)[:3]))
        example = min(reasons, key=lambda change: change.kind not in LINKED_KINDS)
        effect = "breaks callers" if breaks else "extends the API"
        notes = release.notes[0] if release.notes else None
        yield Finding(
            file=notes.path if notes else example.symbol.file,
            line=notes.line if notes else example.symbol.line,
            message=f"{release.name} {effect} ({example.name} was {example.change}). Call it {fitting}.",
            suggestion=fitting,
        )


@rule("version-macro", "warning", needs="version_macros")
def version_macro(release: Release) -> Iterator[Finding]:
    """The version macros in the headers state another version than the release's.

    They are found by their names (MAJOR, MINOR, PATCH), or named in `releases.version_macros`; an empty
    list there means that the library has none. Update them before tagging.
    """
    macros, version = release.version_macros, release.version
    stated = stated_version(macros)
    if stated and version and stated.release != (*version.release, 0, 0)[: len(stated.release)]:
        names = ", ".join(macro.name for macro in macros)
        yield Finding(
            symbol=macros[0].name,
            kind=macros[0].kind,
            file=macros[0].file,
            line=macros[0].line,
            message=f"The headers say {stated} ({names}), and the release is {release.name}. Update them.",
            suggestion=version.base_version,
        )


@rule("suspect-name", "warning")
def suspect_name(release: Release) -> Iterator[Finding]:
    """A new name seems to be misspelt.

    It has a word of five letters or more that is new to the API, and one slip away from a word that three or
    more names have. A slip is a letter swapped with the next, dropped or added, or a wrong one in a long
    word. Once released, a name is there to stay: correct it now, or waive the finding.
    """
    added = [change for change in release.changes if change.change == "added"]
    slips = _slips(release, {word for change in added for word in words(change.name)}) if added else {}
    for change in added:
        for word in sorted(slips.keys() & words(change.name)):
            corrected = _respelt(change.name, word, slips[word])
            message = (
                f'{change.name} has "{word}" where the API has "{slips[word]}". Did you mean {corrected}?'
            )
            yield about(change, message, suggestion=corrected)


def _slips(release: Release, candidates: set[str]) -> dict[str, str]:
    """For each word that seems misspelt, the one that was meant."""
    known = {word for symbol in release.old.symbols for word in words(symbol.name)}
    uses = Counter(word for symbol in release.new.symbols for word in set(words(symbol.name)))
    # Abbreviations such as `gemv` and `gbmv` are all one slip from each other.
    frequent = defaultdict(list)
    for word, count in uses.most_common():
        if count >= _OFTEN and len(re.findall("[aeiouy]", word)) > 1:
            frequent[len(word)].append(word)
    slips = {}
    for word in (word for word in candidates - known if len(word) >= _SHORTEST_WORD and word.isalpha()):
        alike = (usual for length in range(len(word) - 1, len(word) + 2) for usual in frequent[length])
        meant = [usual for usual in alike if uses[usual] > uses[word] and _is_slip(word, usual)]
        # One slip from several words, as `iamax` is from `isamax` and `idamax`, it is one of a family.
        if len(meant) == 1 and not _is_known_word(word, meant[0], release):
            slips[word] = meant[0]
    return slips


def _is_known_word(word: str, usual: str, release: Release) -> bool:
    """The comments use it as a word; or it is a plural with a short stem, as `stats` is beside `status`."""
    if word.endswith("s") and usual.startswith(word[:-1]) and len(usual) > len(word) == _SHORTEST_WORD:
        return True
    in_prose = re.compile(rf"\b{word}\b", re.IGNORECASE)
    return any(in_prose.search(symbol.doc) for symbol in release.old.symbols)


def _is_slip(word: str, usual: str) -> bool:
    if slips_between(word, usual, 1) != 1:
        return False
    if sorted(word) == sorted(usual):
        return True
    # Another first or last letter tends to make another word.
    if word[0] != usual[0] or word[-1] != usual[-1]:
        return False
    if len(word) != len(usual):
        return True
    # So does another letter in a short word, or another consonant in one such as `content` and `context`.
    is_vowel = all(a == b or {a, b} <= set("aeiouy") for a, b in zip(word, usual, strict=True))
    return len(word) > (6 if is_vowel else 8)


def _respelt(name: str, wrong: str, right: str) -> str:
    def in_same_case(found: re.Match[str]) -> str:
        return right.upper() if found[0].isupper() else right.title() if found[0].istitle() else right

    return re.sub(wrong, in_same_case, name, flags=re.IGNORECASE)


@rule("settings-weakened", "warning", needs="silenced")
def settings_weakened(release: Release) -> Iterator[Finding]:
    """A pull request's own settings silence findings that the base's settings would give.

    It runs with `--base`, at the level that the base sets, so a pull request cannot switch it off. That may
    be meant, as with a new waiver; it is shown so that a reviewer decides.
    """
    for finding in release.silenced:
        yield replace(
            finding,
            message=f"This change to the settings silences {finding.rule}: {finding.message}",
            cause=f"This change to the settings silences {finding.rule} for these. Check that it is meant.",
        )
