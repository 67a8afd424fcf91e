"""Queries a repository's tags and history, and opens its trees."""

import os
from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from apidoc.errors import ApidocError
from apidoc.sources.git_tree import GitTree
from apidoc.sources.objects import ObjectStore
from apidoc.sources.work_tree import WorkTree

_NAMES_AT_ONCE = 500
"""More would make a pattern longer than one argument may be."""
PLAIN_PATCH = ("-U0", "--no-color", "--no-ext-diff", "--no-textconv")
"""Asks for the changed lines alone, and runs no program that a repository's settings name for a diff."""


class Tag(NamedTuple):
    """A git tag that leads to a commit."""

    name: str
    commit: str
    time: int
    """When its commit was made, in seconds."""
    date: str
    """The day it was tagged, as YYYY-MM-DD."""


class Repository(ObjectStore):
    """A clone, with its tags, its history and, unless it is bare, its work tree."""

    bare = False
    shallow = False

    @classmethod
    def find(cls, folder: Path) -> "Repository | None":
        """Return the repository that holds the folder, if one does."""
        # Where a hook sets GIT_DIR alone, git takes the folder that it starts in for the top.
        in_hook = "GIT_DIR" in os.environ and folder.is_relative_to(Path.cwd())
        start = Path.cwd() if in_hook else folder
        questions = ("--is-bare-repository", "--is-shallow-repository", "--show-object-format")
        status, output, stderr = cls(start)._execute(
            "rev-parse", *questions, "--absolute-git-dir", "--git-common-dir", "--show-cdup"
        )
        if status and "not a git repository" in stderr:
            return None
        if status:
            raise ApidocError(f"git cannot read {folder}:\n{stderr}")
        bare, shallow, hash_name, git_folder, common_folder, *way_up = output.split("\n")
        repository = cls(Path(git_folder) if bare == "true" else start.joinpath(*way_up).resolve())
        repository.bare, repository.shallow = bare == "true", shallow == "true"
        repository.hash_name = hash_name
        repository._git_folders = [Path(git_folder), (start / common_folder).resolve()]
        return repository

    def commit(self, revision: str) -> str | None:
        tag = self.tags.get(revision)
        return tag.commit if tag else super().commit(revision)

    @cached_property
    def tags(self) -> dict[str, Tag]:
        """The tags on commits, by name."""
        fields = (
            "%(refname:strip=2) %(creatordate:short) "
            "%(if)%(*objectname)%(then)%(*objecttype) %(*objectname) %(*committerdate:unix)"
            "%(else)%(objecttype) %(objectname) %(committerdate:unix)%(end)"
        )
        tags = {}
        for row in self.run("for-each-ref", f"--format={fields}", "refs/tags").splitlines():
            name, date, kind, commit, time = row.split(" ")
            if kind == "tag" and (inner := super().commit(commit)):  # a tag of a tag
                kind, commit, time = "commit", inner, str(self.commit_time(inner)[0])
            if kind == "commit":
                tags[name] = Tag(name, commit, int(time or 0), date)
        return tags

    def tag_messages(self, of_commits: bool) -> dict[str, str]:
        """Return the message of each tag, or of its commit. A lightweight tag has its commit's."""
        message = (
            "%(if)%(*objectname)%(then)%(*contents)%(else)%(contents)%(end)" if of_commits else "%(contents)"
        )
        fields = self._recall(
            "for-each-ref", f"--format=%(refname:strip=2)%00{message}%00", "refs/tags"
        ).split("\0")
        return {name.strip(): text for name, text in zip(fields[::2], fields[1::2], strict=False)}

    def commit_time(self, commit: str) -> tuple[int, str]:
        """Return when a commit was made: in seconds, and as YYYY-MM-DD."""
        time, date = self._recall("show", "-s", "--format=%ct %cs", commit).split()
        return int(time), date

    def tags_behind(self, *commits: str) -> set[str]:
        """Return the tags that any of the commits descends from, or has."""
        merged = (f"--merged={commit}" for commit in commits)
        return set(self._recall("for-each-ref", "--format=%(refname:strip=2)", *merged, "refs/tags").split())

    @cached_property
    def _recall(self) -> Callable[..., str]:
        """`run`, with its results cached. Use it only for tags, and for commits given by id."""
        return cache(self.run)

    @property
    def packed_objects(self) -> str:
        """The number of packed objects, which changes when a fetch fills in what the clone lacked."""
        return self._recall("count-objects", "-v").partition("in-pack: ")[2].partition("\n")[0]

    def merge_base(self, first: str, second: str) -> str | None:
        return self.ask("merge-base", first, second)

    def remote_url(self) -> str | None:
        return self.ask("config", "--get", "remote.origin.url")

    @property
    def fetch_command(self) -> str:
        """The command that gives the clone all its tags and history."""
        return "git fetch --unshallow && git fetch --tags" if self.shallow else "git fetch --tags"

    def tree(self, commit: str) -> GitTree:
        return GitTree(self, commit)

    def staged_tree(self) -> GitTree:
        return GitTree(self, None)

    def work_tree(self) -> WorkTree:
        return WorkTree(self)

    def merge_heads(self) -> tuple[str, ...]:
        """Return the commits that are being merged into HEAD."""
        place = self.root / self.run("rev-parse", "--git-path", "MERGE_HEAD")
        return tuple(filter(None, map(self.commit, place.read_text().split()))) if place.is_file() else ()

    def first_parents(self, *commits: str, since: str) -> set[str]:
        """Return the commits on the branches' own lines that `since` lacks."""
        return set(self.run("rev-list", "--first-parent", *commits, f"^{since}", "--").split())

    def grep(
        self, names: Collection[str], suffixes: Collection[str], place: str, skipped: Collection[str]
    ) -> Iterator[tuple[str, str]]:
        """Yield each path and line with one of the names. `place` is a commit, --cached or --untracked."""
        plain = ("--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules", "-IzE")
        ordered = sorted(names)
        patterns = (
            f"-e{'|'.join(ordered[at : at + _NAMES_AT_ONCE])}" for at in range(0, len(names), _NAMES_AT_ONCE)
        )
        paths = (*_ending_in(suffixes), *(f":(exclude)*{suffix}" for suffix in skipped))
        status, found, stderr = self._execute("grep", *plain, *patterns, place, "--", *paths)
        if status > 1:
            raise ApidocError(f"git grep failed: {stderr}")
        for row in filter(None, found.split("\n")):
            path, _, line = row.partition("\0")
            yield path.removeprefix(f"{place}:"), line

    def patches_with(self, names: Collection[str], suffixes: Collection[str], old: str, new: str) -> str:
        """Return the patches that add or drop a line with one of the names, as far as the clone has them."""
        plain = ("--format=", *PLAIN_PATCH, "--no-renames", "--full-history")
        search = f"-G{'|'.join(sorted(names)[:_NAMES_AT_ONCE])}"
        return self._execute("log", *plain, search, new, f"^{old}", "--", *_ending_in(suffixes))[1]

    def patch(self, suffixes: Collection[str], *sides: str) -> str:
        """Return what `git diff` says of these sides, with no context, as far as the clone has the files."""
        form = (*PLAIN_PATCH, "--no-renames", "--inter-hunk-context=0", "--src-prefix=a/", "--dst-prefix=b/")
        return self._execute("diff", *form, *sides, "--", *_ending_in(suffixes))[1]

    def lines_with(self, words: Collection[str], path: str, commits: list[str]) -> list[tuple[str, str]]:
        """Return each commit with each line of its file that holds one of the words."""
        patterns = (f"-e{word}" for word in words)
        found = self.ask("grep", "--no-color", "-wF", *patterns, *commits, "--", f":(literal){path}") or ""
        rows = (row.partition(":") for row in found.split("\n"))
        return [(commit, line) for commit, _, line in rows if commit in commits]


def _ending_in(suffixes: Collection[str]) -> list[str]:
    return [f":(glob)**/*{suffix}" for suffix in suffixes]
