"""Decides whether notes list new functions one by one, or announce features by name."""

from collections import defaultdict

from apidoc.audit.entries import Entries
from apidoc.changes.features.roles import has_role, topic
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.vocabulary import Vocabulary, without_markup

_SECTIONS_READ = 20
_SECTIONS_THAT_DECIDE = 5


def usually_lists_functions(notes: ReleaseNotes, vocabulary: Vocabulary) -> bool:
    """Say whether most of the latest sections that name new functions list them one by one."""
    votes = []
    for file, section in notes.earlier_sections()[:_SECTIONS_READ]:
        vote = lists_functions(Entries(file.items(section), file, vocabulary), vocabulary)
        votes += [] if vote is None else [vote]
        if len(votes) == _SECTIONS_THAT_DECIDE:
            break
    return sum(votes) * 2 > len(votes)


def lists_functions(entries: Entries, vocabulary: Vocabulary) -> bool | None:
    """Say whether a section lists bare names, or helpers beside their main function; None if it adds none."""
    additions = [entry for entry in entries.all if entry.item.form != "heading" and "added" in entry.verbs]
    if all(vocabulary.functions.isdisjoint(entry.mentions) for entry in additions):
        return None
    bare = {without_markup(entry.item.text).strip("`().;,。 ") for entry in additions} & vocabulary.functions
    by_subject = defaultdict(set)
    for name in {name for entry in additions for name in entry.names} & vocabulary.functions:
        stem = vocabulary.variants.stem(name).words
        by_subject[topic(stem)[0]].add(stem)
    return len(bare) > 1 or any(
        len(stems) > 1 and any(has_role("helper", stem) for stem in stems) for stems in by_subject.values()
    )
