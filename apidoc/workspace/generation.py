"""Runs `headers.generate`, and gives a revision the headers that it writes."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from weakref import WeakKeyDictionary

from apidoc import limits
from apidoc.cache import cache_key
from apidoc.config.settings import OUTPUT
from apidoc.errors import ApidocError
from apidoc.headers.generated_tree import GeneratedTree, GeneratorOutput, collect_output
from apidoc.sources.tree import FolderTree, Subtree
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace

GIVE_THE_FLAG = "Give --generate to run headers.generate (in Sphinx, set apidoc_generate = True)."
_OUTCOMES: WeakKeyDictionary[Revision, dict[str, Revision | str]] = WeakKeyDictionary()
"""For each command, the revision with its headers or the text of the failure, so that none runs twice."""


def is_held_back(workspace: Workspace) -> bool:
    """Return whether the settings have a generator that may not run."""
    return bool(workspace.settings.headers.generate) and not workspace.overrides.generate


def with_generated(workspace: Workspace, revision: Revision) -> Revision:
    """Return the revision with the generator's headers in its tree; or as it is, if none may run.

    Make the first call for a revision in the main thread, where an interrupt can stop the command.
    """
    command = workspace.settings.headers.generate
    if not (command and workspace.overrides.generate) or isinstance(revision.tree, GeneratedTree):
        return revision
    outcomes = _OUTCOMES.setdefault(revision, {})
    if command not in outcomes:
        try:
            tree = GeneratedTree(revision.tree, _output(workspace, revision, command))
            outcomes[command] = replace(revision, tree=tree)
        except ApidocError as error:
            outcomes[command] = str(error)
    if isinstance(outcome := outcomes[command], str):
        raise ApidocError(outcome)
    return outcome


def try_generating(workspace: Workspace, revision: Revision) -> Revision:
    """Return what `with_generated` does, and leave a failure to whoever reads the revision's API."""
    with suppress(ApidocError):
        return with_generated(workspace, revision)
    return revision


def _output(workspace: Workspace, revision: Revision, command: str) -> GeneratorOutput:
    key = cache_key("generated", revision.tree.identity or revision.tree.content_digest(), command)
    return workspace.cache.get_or_compute(key, GeneratorOutput, lambda: _run(workspace, revision, command))


def _run(workspace: Workspace, revision: Revision, command: str) -> GeneratorOutput:
    import tempfile

    from apidoc.scratch.commands import quoted, run_command, termination_as_interrupt
    from apidoc.scratch.export import export

    with (
        termination_as_interrupt(),
        tempfile.TemporaryDirectory(prefix="apidoc-generate-") as name,
    ):
        scratch = Path(name)
        export(revision.tree, scratch / "source", workspace.notify)
        (scratch / "output").mkdir()
        run_command(
            command.replace(OUTPUT, quoted(scratch / "output")),
            scratch / "source",
            what="headers.generate",
            timeout=limits.GENERATE_SECONDS,
            if_slow="Make it write the headers alone, and build nothing else.",
            outcome="Nothing was cached.",
        )
        # The root is the folder above, because a written header may be a link into the scratch copy.
        written = collect_output(revision.tree, Subtree(FolderTree(scratch, lambda: ["output"]), "output"))
    if not written.files:
        raise ApidocError(
            f"headers.generate wrote no header into {OUTPUT}: {command}\n"
            "Make it write or copy the public headers into that folder. Nothing was cached."
        )
    return written
