"""A git repository, read through GitPython. Only strings and bytes leave it."""

import subprocess
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from apidoc.errors import ApidocError
from apidoc.sources import globs
from apidoc.sources.blobs import BlobReader
from apidoc.sources.git_tree import GitTree
from apidoc.sources.tree import FolderTree

# Reading runs nothing: these settings of a repository would start its programs.
_RUN_NOTHING = ("-c", "core.fsmonitor=false", "-c", "log.showSignature=false")


class Tag(NamedTuple):
    name: str
    commit: str
    time: int
    """When its commit was made, in seconds."""
    date: str
    """The day it was tagged, as YYYY-MM-DD."""


class Repository:
    def __init__(self, folder: Path) -> None:
        try:
            import git
        except ImportError as error:
            raise ApidocError("git was not found. Install it, and put it on PATH.") from error
        self.root = folder
        self.bare = self.shallow = False
        self._git = git.Git(folder)
        self._blobs = BlobReader(self._start_cat_file)
        self._submodules: dict[str, Repository | None] = {}

    @classmethod
    def find(cls, folder: Path) -> "Repository | None":
        """The repository that holds the folder, if one does."""
        probe = cls(folder)
        questions = ("--is-bare-repository", "--is-shallow-repository", "--absolute-git-dir", "--show-cdup")
        status, output, complaint = probe._execute("rev-parse", *questions)
        if status and "not a git repository" in complaint:
            return None
        if status:
            raise ApidocError(f"git cannot read {folder}:\n{complaint}")
        bare, shallow, git_folder, *way_up = output.split("\n")
        repository = cls(Path(git_folder) if bare == "true" else folder.joinpath(*way_up).resolve())
        repository.bare, repository.shallow = bare == "true", shallow == "true"
        return repository

    def close(self) -> None:
        """End the `git cat-file` processes. They start again when needed."""
        self._blobs.close()
        for submodule in filter(None, self._submodules.values()):
            submodule.close()

    def run(self, *arguments: str) -> str:
        status, output, complaint = self._execute(*arguments)
        if status:
            raise ApidocError(f"git {arguments[0]} failed: {complaint}")
        return output

    def _execute(self, *arguments: str) -> tuple[int, str, str]:
        status, output, complaint = self._git.execute(
            ["git", *_RUN_NOTHING, *arguments],
            with_extended_output=True,
            with_exceptions=False,
            stdout_as_string=False,
        )
        return status, output.decode(errors="replace"), complaint

    def _ask(self, *arguments: str) -> str | None:
        status, output, _ = self._execute(*arguments)
        return None if status else output

    def commit(self, revision: str) -> str | None:
        """The id of the commit that a revision names."""
        if tag := self.tags.get(revision):
            return tag.commit
        if "\0" in revision:
            return None
        return self._ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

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
            if kind == "tag" and (inner := self._ask("rev-parse", "--verify", "-q", f"{commit}^{{commit}}")):
                kind, commit, time = "commit", inner, str(self.commit_time(inner)[0])
            if kind == "commit":
                tags[name] = Tag(name, commit, int(time or 0), date)
        return tags

    def commit_time(self, commit: str) -> tuple[int, str]:
        """When a commit was made: in seconds, and as YYYY-MM-DD."""
        time, date = self.run("show", "-s", "--format=%ct %cs", commit).split()
        return int(time), date

    def tags_behind(self, commit: str) -> set[str]:
        """The tags that a commit descends from, or has."""
        names = self.run("for-each-ref", "--format=%(refname:strip=2)", f"--merged={commit}", "refs/tags")
        return set(names.split())

    def merge_base(self, first: str, second: str) -> str | None:
        return self._ask("merge-base", first, second)

    def remote_url(self) -> str | None:
        return self._ask("config", "--get", "remote.origin.url")

    @property
    def fetch_command(self) -> str:
        """What gives this clone all its tags and history."""
        return "git fetch --unshallow && git fetch --tags" if self.shallow else "git fetch --tags"

    def tree(self, commit: str) -> GitTree:
        return GitTree(self, commit)

    def work_tree(self) -> FolderTree:
        def listing() -> list[str]:
            names = self.run("ls-files", "-z", "--cached", "--others", "--exclude-standard")
            return [name.rstrip("/") for name in names.split("\0")[:-1]]

        return FolderTree(self.root, listing)

    def read_blob(self, blob: str, name: str, limit: int) -> bytes:
        return self._blobs.read(blob, name, limit)

    def _start_cat_file(self) -> object:
        command = ["git", *_RUN_NOTHING, "cat-file", "--batch"]
        return self._git.execute(command, istream=subprocess.PIPE, as_process=True)

    @cached_property
    def _git_folder(self) -> Path:
        return self.root if self.bare else self.root / self.run("rev-parse", "--git-common-dir")

    def submodule(self, path: str) -> "Repository | None":
        """The clone of a submodule: checked out, or kept in the git folder since it was."""
        if path not in self._submodules and not globs.is_outside(path):
            checked_out, kept = self.root / path, self._git_folder / "modules" / path
            if (checked_out / ".git").exists() and checked_out.resolve().is_relative_to(self.root):
                self._submodules[path] = Repository(checked_out)
            elif (kept / "HEAD").exists():
                # Its core.worktree may name a folder that is gone.
                self._submodules[path] = clone = Repository(kept)
                clone._git.update_environment(GIT_DIR=str(kept), GIT_WORK_TREE=str(kept))
        return self._submodules.setdefault(path, None)
