"""The rule that looks for misspelt words in new names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from apidoc.changes.names import edit_distance, words
from apidoc.checks.rule import about, rule
from apidoc.model.findings import Finding
from apidoc.release.release import Release

_OFTEN = 3
_SHORTEST_WORD = 5


@rule("suspect-name", "warning")
def suspect_name(release: Release) -> Iterator[Finding]:
    """A new name seems to be misspelt.

    It has a word of five letters or more that is new to the API, and one edit away from a word that three or
    more names have. An edit is a letter swapped with the next, dropped or added, or a wrong one in a long
    word. Once released, a name is there to stay: correct it now, or waive the finding.
    """
    added = [change for change in release.changes if change.change == "added"]
    new_words = {word for change in added for word in words(change.name)}
    corrections = _corrections(release, new_words) if added else {}
    for change in added:
        for word in sorted(corrections.keys() & words(change.name)):
            usual = corrections[word]
            corrected = _respelt(change.name, word, usual)
            message = f'{change.name} has "{word}" where the API has "{usual}". Did you mean {corrected}?'
            yield about(change, message, suggestion=corrected)


def _corrections(release: Release, candidates: set[str]) -> dict[str, str]:
    """Return, for each word that seems misspelt, the one that was meant."""
    known = {word for symbol in release.old.symbols for word in words(symbol.name)}
    uses = Counter(word for symbol in release.new.symbols for word in set(words(symbol.name)))
    # Abbreviations such as `gemv` and `gbmv` are all one edit from each other.
    frequent = defaultdict(list)
    for word, count in uses.most_common():
        if count >= _OFTEN and len(re.findall("[aeiouy]", word)) > 1:
            frequent[len(word)].append(word)
    corrections = {}
    for word in (word for word in candidates - known if len(word) >= _SHORTEST_WORD and word.isalpha()):
        alike = (usual for length in range(len(word) - 1, len(word) + 2) for usual in frequent[length])
        meant = [usual for usual in alike if uses[usual] > uses[word] and _is_typo(word, usual)]
        # One edit from several words, as `iamax` is from `isamax` and `idamax`, it is one of a family.
        if len(meant) == 1 and not _is_known_word(word, meant[0], release):
            corrections[word] = meant[0]
    return corrections


def _is_known_word(word: str, usual: str, release: Release) -> bool:
    """Tell whether old comments use the word, or it is a short plural, as `stats` is beside `status`."""
    if word.endswith("s") and usual.startswith(word[:-1]) and len(usual) > len(word) == _SHORTEST_WORD:
        return True
    in_prose = re.compile(rf"\b{word}\b", re.IGNORECASE)
    return any(word in symbol.doc.lower() and in_prose.search(symbol.doc) for symbol in release.old.symbols)


def _is_typo(word: str, usual: str) -> bool:
    if edit_distance(word, usual, 1) != 1:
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
