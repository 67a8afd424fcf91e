"""Builds the revisions that `bench run` measures, or finds their builds in the cache."""

import hashlib
import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from apidoc import limits
from apidoc.bench import machine
from apidoc.bench.store import RECORD
from apidoc.config.toml import parse_toml
from apidoc.scratch.builds import BuildPlace, builds_folder, reserved
from apidoc.scratch.commands import run_command
from apidoc.scratch.export import export
from apidoc.scratch.history import attach_history
from apidoc.sources import globs
from apidoc.sources.tree import Tree
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace

run_step = partial(
    run_command, if_slow="If it needs longer, raise [bench] timeout.", outcome="Nothing was filed."
)
_TOOLCHAIN = re.compile(
    r"CC|CXX|FC|CUDA\w*(?<!_DEVICES)|HIPCXX|NVCC\w*|CMAKE_\w+|(?!MAKE|M?FLAGS)\w*FLAGS|LD|LDLIBS"
    r"|C?PATH|LIBRARY_PATH|PKG_CONFIG_PATH"
)
"""The variables by which Make, CMake and Meson choose compilers and their options."""


@contextmanager
def built(workspace: Workspace, revisions: Sequence[Revision], scratch: Path) -> Iterator[list[Path]]:
    """Give the root of each revision's build. Those that cannot be kept are made below `scratch`.

    The paths have one length, because the size of a process's environment moves its stack.
    """
    command = workspace.settings.bench.build
    folder = builds_folder(workspace.cache.folder) if command else None
    if command and folder:
        keys = [_key(workspace, revision, command) for revision in revisions]
    else:
        folder, keys = scratch, [str(number) for number in range(len(revisions))]
    builds = [BuildPlace(folder / key) for key in keys]
    with reserved(folder, keys, workspace.notify):
        for revision, build in zip(revisions, builds, strict=True):
            if build.is_finished:
                workspace.notify(f"Using the kept build of {revision.label}; --no-cache builds it afresh.")
            else:
                with build.making():
                    _build(workspace, revision, build.source)
        yield [build.source for build in builds]


def _build(workspace: Workspace, revision: Revision, source: Path) -> None:
    settings = workspace.settings.bench
    workspace.notify(f"{'Building' if settings.build else 'Exporting'} {revision.label} in a scratch folder.")
    export(revision.tree, source, workspace.notify)
    if revision.commit:
        attach_history(workspace.repository, revision.commit, source, is_work_tree=revision.is_work_tree)
    if settings.build:
        run_step(settings.build, source, what=f"The build of {revision.label}", timeout=settings.timeout)


def _key(workspace: Workspace, revision: Revision, command: str) -> str:
    """Hash all that apidoc knows to decide what a build makes."""
    named = set(re.findall(r"[$%]\{?(\w+)", command))
    inputs = (
        command,
        workspace.root,  # the build borrows this clone's history
        revision.commit,
        sorted(workspace.repository.tags_behind(revision.commit)) if revision.commit else (),
        revision.tree.identity or list(_contents(workspace, revision.tree)),
        sorted(item for item in os.environ.items() if item[0] in named or _TOOLCHAIN.fullmatch(item[0])),
        machine.default_compiler(),
        machine.processor(),  # for -march=native, in a cache that machines share
    )
    return hashlib.sha256(ascii(inputs).encode()).hexdigest()[:24]


def _contents(workspace: Workspace, tree: Tree) -> Iterator[tuple[object, ...]]:
    """Yield what identifies each file, apart from apidoc's settings and the results that it filed."""
    results = globs.normalise(workspace.settings.bench.results)
    filed = tuple(path.removesuffix(RECORD) for path in tree.glob([posixpath.join(results, "*", RECORD)]))
    for path in sorted(tree.paths):
        if path in workspace.settings_files:
            if posixpath.basename(path) == "pyproject.toml":
                yield path, _without_our_table(tree.read(path, limits.SETTINGS_BYTES))
        elif not path.startswith(filed):
            yield path, tree.content_id(path), tree.is_executable(path)


def _without_our_table(pyproject: bytes) -> object:
    with suppress(ValueError, AttributeError):
        document = parse_toml(pyproject.decode("utf-8-sig"))
        document.get("tool", {}).pop("apidoc", None)
        return document
    return pyproject
