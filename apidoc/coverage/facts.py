"""Gathers facts for the matrix from a revision, and from the sources that the settings name."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

from apidoc.config.coverage import Extractor, SourceSettings
from apidoc.coverage.collect import FactCollector
from apidoc.coverage.records import Extracted
from apidoc.errors import ApidocError
from apidoc.model.symbols import Diagnostic
from apidoc.sources.repository import Repository
from apidoc.sources.tree import FolderTree, Tree
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace


@dataclass
class Gathered:
    """What the extractors found in one or more trees, and what they could not read."""

    extracted: list[Extracted] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)


def gather(workspace: Workspace, revision: Revision) -> Gathered:
    extractors = [extractor for extractor in workspace.settings.coverage.facts if extractor.source is None]
    return _collect(workspace, revision.tree, extractors, revision.label)


def gather_sources(workspace: Workspace, *, outside_sources: bool, required: bool) -> Gathered:
    """Read other repositories and folders. A source that is not read leaves its facts unknown."""
    gathered = Gathered()
    facts = workspace.settings.coverage.facts
    for name in dict.fromkeys(extractor.source for extractor in facts if extractor.source is not None):
        extractors = [extractor for extractor in facts if extractor.source == name]
        try:
            with _source_tree(workspace, name, outside_sources, gathered.diagnostics) as tree:
                found = _collect(workspace, tree, extractors, f"source {name}")
                _require_facts(found, name)
        except ApidocError as error:
            if required:
                raise
            note = Diagnostic("note", f"{error} What that source says is left unknown.")
            found = Gathered([Extracted(extractor, skipped=True) for extractor in extractors], [note])
        gathered.extracted += found.extracted
        gathered.diagnostics += found.diagnostics
    return gathered


def _collect(workspace: Workspace, tree: Tree, extractors: Sequence[Extractor], label: str) -> Gathered:
    if not extractors:
        return Gathered()
    collector = FactCollector(tree, extractors, workspace.settings.coverage, workspace.cache)
    with workspace.progress(f"Reading {label}", len(collector.files)) as advance:
        extracted = collector.collect(advance)
    problems = {
        file.path: file.content.problem for found in extracted for file in found.files if file.content.problem
    }
    diagnostics = [unreadable(path, *problem, label) for path, problem in sorted(problems.items())]
    for role in dict.fromkeys(extractor.role for extractor in extractors):
        of_role = [found for found in extracted if found.extractor.role == role]
        if role != "alias" and not any(file.content.records for found in of_role for file in found.files):
            cause = (
                "finds anything in its files" if any(found.files for found in of_role) else "matches a file"
            )
            message = f"No [[coverage.facts]] with role = {role!r} {cause}, so that is unknown."
            diagnostics.append(Diagnostic("note", message, revision=label))
    return Gathered(extracted, diagnostics)


def unreadable(path: str, line: int | None, reason: str, label: str) -> Diagnostic:
    message = f"What this file says is unknown: {reason}. If it does not matter, add it to coverage.exclude."
    return Diagnostic("unreadable", message, path, line, label)


def _require_facts(gathered: Gathered, name: str) -> None:
    """Raise if an extractor found nothing in a source. A source is pinned, so the settings must be wrong."""
    for found in gathered.extracted:
        if not any(file.content.facts for file in found.files):
            problems = (
                f"{file.path}: {file.content.problem[1]}" for file in found.files if file.content.problem
            )
            cause = next(problems, "nothing in them matches" if found.files else "there is no such file")
            raise ApidocError(
                f"Nothing was read from {', '.join(found.extractor.paths)} of the source {name!r} ({cause}). "
                "Check the source's path and revision, and that [[coverage.facts]]."
            )


@contextmanager
def _source_tree(
    workspace: Workspace, name: str, outside_sources: bool, diagnostics: list[Diagnostic]
) -> Iterator[Tree]:
    source = workspace.settings.sources.get(name, SourceSettings())
    trusted = name in workspace.overrides.sources
    if source.path is None:
        raise ApidocError(f"The source {name!r} has no path. Give one with --source {name}=PATH.")
    if not (trusted or outside_sources):
        raise ApidocError(
            f"A pull request's settings cannot give a source its path. Use --source {name}=PATH."
        )
    folder = workspace.root / source.path
    if "\0" in source.path or not folder.is_dir():
        raise ApidocError(f"The source {name!r} is not a folder. Give its clone with --source {name}=PATH.")
    folder = folder.resolve()
    # A repository can hold a bare one as plain files, whose own settings could make git run a command.
    planted = not trusted and folder.is_relative_to(workspace.root) and not (folder / ".git").exists()
    repository = None if planted else Repository.find(folder)
    if repository is None or repository.root.resolve() != folder:
        if source.revision:
            message = (
                f"The source {name!r} is no git repository, so its files are taken to be {source.revision}."
            )
            diagnostics.append(Diagnostic("guess", message))
        yield FolderTree(folder)
        return
    with closing(repository):
        if source.revision is None and not repository.bare:
            yield repository.work_tree()
        elif commit := repository.commit(source.revision or "HEAD"):
            yield repository.tree(commit)
        else:
            raise ApidocError(
                f"The source {name!r} has no revision {source.revision or 'HEAD'}. "
                f"In its clone, run: {repository.fetch_command}"
            )
