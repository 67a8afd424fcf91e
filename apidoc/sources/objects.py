"""Runs git through GitPython, and returns only strings and bytes."""

import re
import subprocess
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from apidoc.errors import ApidocError
from apidoc.sources import globs
from apidoc.sources.blobs import BlobReader

_GIT = (
    "git",
    # `git replace` would give an id other content in one clone, and the cache goes by ids.
    "--no-replace-objects",
    # Reading runs nothing: these settings of a repository would start its programs.
    *("-c", "core.fsmonitor=false", "-c", "log.showSignature=false"),
)


class ObjectStore:
    """Reads the commits and blobs of one clone, and finds the clones of its submodules."""

    hash_name = "sha1"

    def __init__(self, root: Path, git_folder: Path | None = None) -> None:
        try:
            import git
        except ImportError as error:
            raise ApidocError("git was not found. Install it, and put it on PATH.") from error
        self.root = root
        self._git = git.Git(root)
        if git_folder:
            # In a hook these name the outer repository, and core.worktree may name a folder that is gone.
            self._git.update_environment(GIT_DIR=str(git_folder), GIT_WORK_TREE=str(root))
        self._submodules: dict[Path, ObjectStore] = {}
        self._names: dict[tuple[str, ...], dict[str, str]] = {}
        self.blobs = BlobReader(self._start_cat_file)
        self.latest_texts: dict[str, tuple[str, str]] = {}

    def close(self) -> None:
        """End the `git cat-file` processes. They start again when needed."""
        self.blobs.close()
        for submodule in self._submodules.values():
            submodule.close()

    def run(self, *arguments: str) -> str:
        """Return the output of a git command that must succeed."""
        status, output, stderr = self._execute(*arguments)
        if status:
            raise ApidocError(f"git {arguments[0]} failed: {stderr}")
        return output

    def ask(self, *arguments: str) -> str | None:
        """Return the output of a git command, or None if it fails."""
        status, output, _ = self._execute(*arguments)
        return None if status else output

    def commit(self, revision: str) -> str | None:
        """Return the id of the commit that a revision names."""
        if "\0" in revision:
            return None
        return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

    def submodule(self, path: str, commit: str, recorded_in: str | None) -> "ObjectStore | None":
        """Return a clone that has the submodule's commit. `recorded_in` is None for the index."""
        if not self.has_submodule_clones:
            return None
        for root, git_folder in self._submodule_places(path, recorded_in):
            clone = self._submodules.setdefault(git_folder, ObjectStore(root, git_folder))
            if clone.commit(commit):
                return clone
        return None

    @cached_property
    def has_submodule_clones(self) -> bool:
        if self._module_folders:
            return True
        if not (self.root / ".gitmodules").is_file():
            return False
        return any(map(self._is_checked_out, self._submodule_names("--file", ".gitmodules")))

    def _submodule_places(self, path: str, recorded_in: str | None) -> Iterator[tuple[Path, Path]]:
        """Yield the root and git folder of each clone: checked out, or kept under its name since it was."""
        if self._is_checked_out(path):
            yield self.root / path, self.root / path / ".git"
        name = self._submodule_names("--blob", f"{recorded_in or ''}:.gitmodules").get(path, path)
        for folder in self._module_folders if not globs.is_outside(name) else ():
            if (folder / name / "HEAD").exists():
                yield folder / name, folder / name

    def _is_checked_out(self, path: str) -> bool:
        place = self.root / path
        return (place / ".git").exists() and place.resolve().is_relative_to(self.root)

    def _submodule_names(self, *source: str) -> dict[str, str]:
        """Return the names that a .gitmodules file gives its submodules, by path."""
        if source not in self._names:
            settings = self.ask("config", "-z", "--no-includes", *source, "--list") or ""
            named = re.findall(r"submodule\.([^\0\n]+)\.path\n([^\0]+)", settings)
            self._names[source] = {path: name for name, path in named}
        return self._names[source]

    @cached_property
    def _module_folders(self) -> list[Path]:
        """The folders that hold submodules' clones: a linked worktree's own, and the main one's."""
        folders = dict.fromkeys(folder / "modules" for folder in self._git_folders)
        return [folder for folder in folders if folder.is_dir()]

    @cached_property
    def _git_folders(self) -> list[Path]:
        return [
            self.root / path for path in self.run("rev-parse", "--git-dir", "--git-common-dir").split("\n")
        ]

    def _execute(self, *arguments: str) -> tuple[int, str, str]:
        status, output, stderr = self._git.execute(
            [*_GIT, *arguments], with_extended_output=True, with_exceptions=False, stdout_as_string=False
        )
        return status, output.decode(errors="replace"), stderr

    def _start_cat_file(self) -> object:
        return self._git.execute([*_GIT, "cat-file", "--batch"], istream=subprocess.PIPE, as_process=True)
