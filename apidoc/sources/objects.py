"""This module runs git through GitPython. Only strings and bytes leave it."""

import subprocess
from functools import cached_property
from pathlib import Path

from apidoc.errors import ApidocError
from apidoc.sources import globs
from apidoc.sources.blobs import BlobReader

# Reading runs nothing: these settings of a repository would start its programs.
_GIT = ("git", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false")


class ObjectStore:
    """An object store reads the commits and blobs of one clone, and finds the clones of its submodules."""

    def __init__(self, root: Path) -> None:
        try:
            import git
        except ImportError as error:
            raise ApidocError("git was not found. Install it, and put it on PATH.") from error
        self.root = root
        self._git = git.Git(root)
        self._submodules: dict[str, ObjectStore | None] = {}
        self.blobs = BlobReader(self._start_cat_file)

    def close(self) -> None:
        """End the `git cat-file` processes. They start again when needed."""
        self.blobs.close()
        for submodule in filter(None, self._submodules.values()):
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

    def submodule(self, path: str) -> "ObjectStore | None":
        """Return the clone of a submodule: checked out, or kept in the git folder since it was."""
        if path not in self._submodules and not globs.is_outside(path):
            checked_out, kept = self.root / path, self._git_folder / "modules" / path
            if (checked_out / ".git").exists() and checked_out.resolve().is_relative_to(self.root):
                self._submodules[path] = ObjectStore(checked_out)
            elif (kept / "HEAD").exists():
                # Its core.worktree may name a folder that is gone.
                self._submodules[path] = clone = ObjectStore(kept)
                clone._git.update_environment(GIT_DIR=str(kept), GIT_WORK_TREE=str(kept))
        return self._submodules.setdefault(path, None)

    @cached_property
    def _git_folder(self) -> Path:
        return self.root / self.run("rev-parse", "--git-common-dir")

    def _execute(self, *arguments: str) -> tuple[int, str, str]:
        status, output, stderr = self._git.execute(
            [*_GIT, *arguments], with_extended_output=True, with_exceptions=False, stdout_as_string=False
        )
        return status, output.decode(errors="replace"), stderr

    def _start_cat_file(self) -> object:
        return self._git.execute([*_GIT, "cat-file", "--batch"], istream=subprocess.PIPE, as_process=True)
