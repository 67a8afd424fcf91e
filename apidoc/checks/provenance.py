"""This module finds what the commits behind a change say of it, where the notes do not name it."""

from collections.abc import Iterable
from functools import cached_property

from apidoc.changes.fields import only_appends_fields
from apidoc.model.changes import Change
from apidoc.notes.accounts import Account
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.items import Item
from apidoc.notes.mentions import Mentions
from apidoc.notes.prose import first_verb
from apidoc.notes.words import has
from apidoc.release.origins import HeaderCommit
from apidoc.release.release import Release
from apidoc.syntax.tokens import IDENTIFIER


class Provenance:
    """This holds the commits of a release against one notes file."""

    def __init__(self, release: Release, notes: ReleaseNotes, mentions: Mentions) -> None:
        self._release, self._notes, self._mentions = release, notes, mentions

    def entry_for(self, changes: Iterable[Change]) -> Item | None:
        """Find an entry about the work that made one of these changes."""
        for change in changes:
            is_new = change.change == "added" or only_appends_fields(change)
            accounts = self._accounts if is_new else self._accounts_of_breaks
            for commit in self._wider_work(change) if accounts else ():
                if found := next((each for each in accounts if self._tells_of(each, commit)), None):
                    return found.item
        return None

    def _wider_work(self, change: Change) -> list[HeaderCommit]:
        """Return its commits, unless their authors took the symbol for news that goes by its own name."""
        commits = self._release.origins.of(change)
        lines = (line for commit in commits for line in (commit.title, *commit.entries))
        is_named = change.change != "changed" and any(
            change.name in IDENTIFIER.findall(line) for line in lines
        )
        return [] if is_named else commits

    def _tells_of(self, account: Account, commit: HeaderCommit) -> bool:
        came_with_it = self._release.origins.are_small_steps and account.is_among(commit.entries)
        if came_with_it or account.cites(commit.id, commit.message):
            return True
        return account.repeats(commit.title, self._is_new_word)

    def _is_new_word(self, stem: str) -> bool:
        return stem not in self._earlier_text and bool(self._earlier_text)

    @cached_property
    def _earlier_text(self) -> str:
        return self._notes.earlier_text.lower()

    def first_commit(self, change: Change) -> HeaderCommit | None:
        """Return the commit that a change began with, unless the whole release is only a few."""
        origins = self._release.origins
        plain = [commit for commit in origins.of(change) if not commit.is_merge]
        return plain[-1] if plain and origins.are_small_steps else None

    def is_housekeeping(self, change: Change) -> bool:
        commits = self._release.origins.of(change) if change.change in ("added", "removed") else ()
        return any(has("housekeeping", commit.title) for commit in commits)

    @cached_property
    def _accounts(self) -> list[Account]:
        """An entry that names changed functions, or leads in to some, announces those and no other."""
        functions = (change for change in self._release.changes if change.kind == "function")
        naming = {item for change in functions for item in self._mentions.by_name.get(change.name, ())}
        taken = naming | {item.parent for item in naming}
        entries = (item for item in self._notes.items if item.form in ("bullet", "paragraph"))
        free = (item for item in entries if not (item in taken or self._notes.file.reader.is_planned(item)))
        return [Account(item, self._release.vocabulary.prefixes) for item in free]

    @cached_property
    def _accounts_of_breaks(self) -> list[Account]:
        """An entry that opens with something new announces no break."""
        return [account for account in self._accounts if first_verb(account.item.text) != "added"]
