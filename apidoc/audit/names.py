"""Finds the names in a release's notes that its headers lack, and gives each its row of the table of levels.

1. A word is a suspect if no public header has it, and it is of the library's form or close to a name.
2. The later headers may have it. If not, it may be close to a name, or be the subject of an entry.
3. What is left is sought in all the code of both revisions, and in the headers of the commits between them.
"""

import posixpath
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from apidoc.audit import levels
from apidoc.audit.levels import LevelRow
from apidoc.audit.omissions import Omission, omissions
from apidoc.audit.pull_request import items_to_verify
from apidoc.audit.written_names import WrittenName, written_names
from apidoc.changes.names import squashed, without_prefix, words
from apidoc.errors import ApidocError
from apidoc.model.symbols import TYPE_KINDS
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.items import Item
from apidoc.notes.misspellings import Speller
from apidoc.notes.prose import stem_of
from apidoc.notes.words import has
from apidoc.release.release import Release
from apidoc.workspace.apis import find_api
from apidoc.workspace.revisions import Revision
from apidoc.workspace.search import HEADERS_AND_TEMPLATES, files_with, in_headers_between

_SHORTEST_NAME = 5
_LONG_NAME = 12
_DOCUMENT = re.compile(
    r"""  .*\.(?:md|markdown|mdx|rst|adoc|tex|texi|html?|dox|spec)(?:\.in)?
        | (?:change|news|history|release|readme)[^.]*(?:\.txt|\.in|[-.\d]*)""",
    re.IGNORECASE | re.VERBOSE,
)
"""Such a file may copy the notes, and their mistakes with them."""


@dataclass(frozen=True)
class FalseName:
    """A name of the notes that the public headers have at neither revision."""

    written: WrittenName
    level: LevelRow
    meant: tuple[str, ...] = ()
    """The names that it may be a misspelling of."""
    where: str = ""
    """When it came, or the file that has it."""
    omissions: tuple[Omission, ...] = ()
    """The changes that the right spelling would announce."""
    label: str = ""
    """A short name with the same mistake."""


class _NameAudit:
    """Holds the names of one notes file against the repository."""

    def __init__(self, release: Release, notes: ReleaseNotes) -> None:
        self._release, self._notes, self._vocabulary = release, notes, release.vocabulary

    @cached_property
    def _absent(self) -> list[WrittenName]:
        unread = {entry.name for entry in self._release.comparison.not_compared}
        names = written_names(self._items(), self._notes.file.reader)
        return [each for each in names if each.word not in unread and self._is_absent(each)]

    @cached_property
    def suspects(self) -> dict[str, FalseName]:
        suspects = {each.word: found for each in self._absent if (found := self._by_spelling(each))}
        self._join_labels(suspects)
        return suspects

    def false_names(self) -> Iterator[FalseName]:
        release, span, absent, suspects = self._release, self._release.span, self._absent, dict(self.suspects)
        later = {word: index for word, index in self.in_later_headers.items() if index is not None}
        in_code = self._in_code(span.new, {*suspects, *later})
        # A former spelling is no excuse for a word that leaves a change unannounced.
        unsettled = {*later, *(word for word, found in suspects.items() if not found.omissions)}
        in_code |= self._in_code(span.old, unsettled - in_code.keys()) if span.old else {}
        for each in absent:
            is_early = each.word in later and (each.word not in in_code or each.is_listed)
            if is_early and (where := self._release_that_brought(each.word, later[each.word])):
                suspects[each.word] = FalseName(each, levels.CAME_LATER, where=where)
        too_early = {word for word, found in suspects.items() if found.level is levels.CAME_LATER}
        nowhere = unsettled.intersection(suspects) - in_code.keys() - too_early
        passing = in_headers_between(release.workspace, span.old, span.new, nowhere) if span.old else set()
        for word, found in suspects.items():
            if found.level is levels.CAME_LATER:
                is_foretold = all(has("foretells", item.text) for item in found.written.items)
                # The section of a release candidate goes on to tell of the release.
                if not (is_foretold or (release.version and release.version.is_prerelease)):
                    yield found
            elif word not in in_code:
                if word not in passing:
                    yield found
            elif found.written.is_listed and found.written.is_subject:
                yield FalseName(found.written, levels.NOT_PUBLIC, where=in_code[word])

    def _join_labels(self, suspects: dict[str, FalseName]) -> None:
        """Report a label and a function that share one mistake as one, under the function."""
        whole = (found for found in suspects.values() if self._has_the_form(found.written))
        functions = {each: found for found in whole for each in found.omissions}
        for word, label in list(suspects.items()):
            function = next((functions[each] for each in label.omissions if each in functions), None)
            if function and not self._has_the_form(label.written):
                suspects[function.written.word] = replace(function, label=word)
                del suspects[word]

    def _items(self) -> list[Item]:
        """Leave out the sections of tags on other branches: 0.10.9 may be years younger than 0.11.0."""
        release, notes, workspace = self._release, self._notes, self._release.workspace
        others = [section for section in notes.sections if section is not notes.own and section.version]
        apart: set[Item] = set()
        if others and (heads := release.span.new.heads):
            behind = workspace.repository.tags_behind(*heads)
            versions = {each.version for each in workspace.releases if each.tag not in behind}
            apart = {item for each in others if each.version in versions for item in notes.file.items(each)}
        return [item for item in items_to_verify(release, notes) if item not in apart]

    def _is_absent(self, name: WrittenName) -> bool:
        word, vocabulary = name.word, self._vocabulary
        if vocabulary.has(word) or "__" in word or word != word.strip("_") or len(word) < _SHORTEST_NAME:
            return False
        if {claim.verb for claim in name.claims} >= {"added", "removed"}:
            return False  # it came and went between two tags
        alike = vocabulary.speller.with_the_letters_of(word)
        is_miswritten = bool(alike) and not any(_is_a_style_of(word, each) for each in alike)
        return (is_miswritten or not vocabulary.knows(word)) and not name.is_shorthand(vocabulary)

    def _has_the_form(self, name: WrittenName) -> bool:
        return self._vocabulary.is_unknown(name.word) or self._vocabulary.starts_like_a_symbol(name.word)

    def _by_spelling(self, name: WrittenName) -> FalseName | None:
        meant = self._near_symbols(name) or self._near_omissions(name)
        left_out = tuple(self._omitted.get(meant[0], ())) if len(meant) == 1 else ()
        if any(self._release.ungenerated) and not (name.is_listed or left_out):
            return None  # it may be in a generated header that is as it was
        if meant and (left_out or not self._is_a_former_name(name.word)):
            is_a_name = self._vocabulary.has
            spelt = (each.upper() if name.word.isupper() and not is_a_name(each) else each for each in meant)
            return FalseName(name, levels.MISSPELT, tuple(spelt), omissions=left_out)
        if name.is_subject and self._vocabulary.is_unknown(name.word):
            return FalseName(name, levels.NO_SUCH_NAME if name.is_listed else levels.UNKNOWN_SUBJECT)
        return None

    def _near_symbols(self, name: WrittenName) -> list[str]:
        word, vocabulary, changed = name.word, self._vocabulary, self._release.changed_names
        if len(words(word)) < 2:
            return []
        near = [each for each in vocabulary.near(word) if self._may_stand_for(name, each)]
        if all(vocabulary.speller.is_another_name(word, each) for each in near):
            near = [each for each in vocabulary.speller.a_word_apart(word) if self._may_stand_for(name, each)]
            near = near if len(near) == 1 else []  # `k_list_sort` stands for the sorts of all kinds of list
        # What an entry adds or removes is no misspelling of something that stayed.
        if name.is_subject and name.claim and name.claim.verb in ("added", "removed"):
            return sorted(each for each in near if each in changed or each not in vocabulary.symbols)
        return sorted(changed.intersection(near) or near)

    def _may_stand_for(self, name: WrittenName, meant: str) -> bool:
        word, vocabulary = name.word, self._vocabulary
        is_a_type = meant in vocabulary.symbols and vocabulary.symbols[meant].kind in TYPE_KINDS
        is_inflected = word.removeprefix(meant) in ("s", "es", "d", "ed", "ing")
        return (
            word.lower().startswith(tuple(words(meant)[:1]))
            and "::" not in meant
            and not _is_a_style_of(word, meant)
            and not (is_inflected and (is_a_type or not name.is_code))
            and not all(meant in vocabulary.in_full(item) for item in name.items)
        )

    def _near_omissions(self, name: WrittenName) -> list[str]:
        """Return the short names and the features, of those that the notes leave out, that it is close to."""
        word = name.word
        if self._has_the_form(name) or not self._omitted:
            return []
        near = self._omitted_speller.nearest(word, 1 if len(word) < _LONG_NAME else 2)
        typos = sorted(each for each in near if _may_be_a_typo(word, each))
        return list({squashed(each): each for each in reversed(typos)}.values())

    @cached_property
    def _omitted_speller(self) -> Speller:
        return Speller(self._omitted)

    @cached_property
    def _omitted(self) -> dict[str, list[Omission]]:
        """The omissions by each spelling that would announce them."""
        found = defaultdict(list)
        for omission in omissions(self._release, self._notes):
            change, feature = omission.change, omission.feature
            family = next(f for f in feature.families if any(each is change for each in f.changes))
            names = {each.name for each in family.changes}
            names |= {family.name, *(without_prefix(name, self._vocabulary.prefixes) for name in names)}
            names |= set() if omission.item and omission.level is levels.LEFT_OUT else {feature.name}
            for spelling in names:
                found[spelling].append(omission)
        return dict(found)

    def _is_a_former_name(self, word: str) -> bool:
        return re.search(rf"\b{word}\b", self._notes.earlier_text) is not None

    def _in_code(self, revision: Revision, names: set[str]) -> dict[str, str]:
        """Return a file, if possible a header, for each name that a revision has outside its documents."""
        notes = (self._notes, *self._release.notes)
        own = {item.path for each in notes for item in each.items}
        own |= {file.path for each in notes for file in (each.file, *each.file.siblings)}
        found = {}
        # One search serves the suspects of all the notes files.
        others = (word for each in notes if names for word in _name_audit(self._release, each).suspects)
        for name, paths in _files_with(self._release, revision, frozenset([*names, *others])).items():
            code = [path for path in paths - own if not _DOCUMENT.fullmatch(posixpath.basename(path))]
            if code and name in names:
                found[name] = min(code, key=lambda path: (not path.endswith(HEADERS_AND_TEMPLATES), path))
        return found

    @cached_property
    def _later(self) -> list[Revision]:
        """The releases after a tagged NEW, and then the work tree."""
        workspace, new = self._release.workspace, self._release.span.new
        if new.version is None or new.is_work_tree:
            return []
        tags = sorted((t for t in workspace.releases if t.version > new.version), key=lambda t: t.version)
        return [*(workspace.revision(each.tag) for each in tags), workspace.current]

    @cached_property
    def in_later_headers(self) -> dict[str, int | None]:
        """The doubtful names, each with the index of the next or the last later revision if that has it."""
        names = {*self.suspects, *(each.word for each in self._absent if self._has_the_form(each))}
        found: dict[str, int] = {}
        for index in sorted({0, len(self._later) - 1}) if names and self._later else ():
            found |= dict.fromkeys(self._in_headers(self._later[index], names - found.keys()), index)
        return {name: found.get(name) for name in sorted(names)}

    @property
    def sought_in_the_work_tree(self) -> dict[str, bool]:
        last = len(self._later) - 1
        return {word: index == last for word, index in self.in_later_headers.items() if index in (None, last)}

    def _in_headers(self, revision: Revision, names: Collection[str]) -> Collection[str]:
        return files_with(self._release.workspace, revision, names, HEADERS_AND_TEMPLATES)

    def _release_that_brought(self, word: str, latest: int) -> str | None:
        """Say when the word first came into a header, if it is a public symbol there."""
        first = bisect_left(
            self._later, True, hi=latest, key=lambda each: bool(self._in_headers(each, {word}))
        )
        revision = self._later[first]
        try:
            api = find_api(self._release.workspace, revision)
        except ApidocError:
            return None
        if api is None or all(symbol.name != word for symbol in api.symbols):
            return None
        return f"with {revision.label}" if first < len(self._later) - 1 else "after the last release"


def _is_a_style_of(word: str, name: str) -> bool:
    """Say whether the word is the name all in one case, or with the capital that starts a sentence."""
    return word[1:] == name[1:] or (word.isupper() > name.isupper()) or (word.islower() > name.islower())


def _may_be_a_typo(word: str, name: str) -> bool:
    """Say whether they have one initial, and differ in more than digits, letter case and their ending."""
    written, meant = (re.sub(r"\d", "", squashed(text)) for text in (word, name))
    return stem_of(written) != stem_of(meant) and written[:1] == meant[:1]


_name_audit = lru_cache(maxsize=4)(_NameAudit)


@lru_cache(maxsize=2)
def _files_with(release: Release, revision: Revision, names: frozenset[str]) -> dict[str, set[str]]:
    return files_with(release.workspace, revision, names)


@lru_cache(maxsize=4)
def false_names(release: Release, notes: ReleaseNotes) -> list[FalseName]:
    """Return none if a generated header changed and was not read, as it may have any name."""
    return [] if release.has_unseen_changes else list(_name_audit(release, notes).false_names())


def sought_in_the_work_tree(release: Release, notes: ReleaseNotes) -> dict[str, bool]:
    """Return the names that a tagged release's audit sought in the work tree, and whether each is there."""
    return {} if release.has_unseen_changes else _name_audit(release, notes).sought_in_the_work_tree
