"""This module finds whether a project's notes list functions one by one, or announce features by name."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from typing import Literal

from apidoc.changes.features.roles import has_role, topic
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.items import Item
from apidoc.notes.prose import tells_of
from apidoc.notes.vocabulary import Vocabulary, without_markup

Standard = Literal["functions", "features", "groups"]

_SECTIONS_READ = 20
_SECTIONS_THAT_DECIDE = 5
_A_HABIT = 3


def find_standard(notes: ReleaseNotes, vocabulary: Vocabulary, listed: int, named: int) -> Standard:
    """The release's own section decides, if it lists any feature's functions; else the latest ones do.

    `listed` and `named` count its new features that have their functions listed, and only their name.
    """
    if notes.file.settings.lists != "auto":
        return notes.file.settings.lists
    if listed:
        return "functions" if listed >= named else "features"
    earlier = (file.items(section) for file, section in islice(notes.earlier_sections(), _SECTIONS_READ))
    votes = [vote for items in earlier if (vote := _lists_functions(items, vocabulary)) is not None]
    latest = votes[:_SECTIONS_THAT_DECIDE]
    return "functions" if latest and sum(latest) * 2 > len(latest) else "features"


def usually_names_additions(notes: ReleaseNotes, vocabulary: Vocabulary) -> bool:
    """Say whether several of the latest releases announced a new function by its name."""
    announcing = 0
    for file, section in notes.earlier_sections()[:_SECTIONS_READ]:
        claims = (claim for item in file.items(section) for claim in file.reader.claims(item))
        announcing += any(claim.verb == "added" and claim.name in vocabulary.functions for claim in claims)
        if announcing == _A_HABIT:
            return True
    return False


def bare_text(item: Item) -> str:
    """Return an entry without its markup and punctuation, which leaves the name if it is only one."""
    return without_markup(item.text).strip("`().;,。 ")


def _lists_functions(items: Sequence[Item], vocabulary: Vocabulary) -> bool | None:
    """Say whether a section lists bare names, or helpers beside their routine; None if it adds none."""
    additions = [item for item in items if item.form != "heading" and tells_of(item, "added")]
    named = {
        name for item in additions for name in vocabulary.mentioned(item) if name in vocabulary.functions
    }
    if not named:
        return None
    bare = set(map(bare_text, additions)) & vocabulary.functions
    in_full = {
        name for item in additions for name in vocabulary.in_full(item) if name in vocabulary.functions
    }
    by_subject = defaultdict(set)
    for name in in_full:
        stem = vocabulary.variants.stem(name).words
        by_subject[topic(stem)[0]].add(stem)
    has_helpers = any(
        len(stems) > 1 and any(has_role("helper", s) for s in stems) for stems in by_subject.values()
    )
    return len(bare) > 1 or has_helpers
