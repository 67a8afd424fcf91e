"""Finds the operators that a pull request touches, and their benchmark results.

An operator is touched by a change to one of its functions in the API or to a type that reaches one, by an
edit in the body of one, or by an edit to a source whose name holds its name or whose folder has it.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from apidoc.bench.compare import remarks
from apidoc.bench.model import ReleaseResults
from apidoc.bench.owners import find_owners, owner_of, owners_by_spelling
from apidoc.bench.report.comment import TouchedResults
from apidoc.bench.results import compare_results, owners_of
from apidoc.changes.names import prefixes, squashed
from apidoc.commands.request import Request, merge_base
from apidoc.coverage.source_files import C_SUFFIXES
from apidoc.model.changes import Change
from apidoc.model.symbols import Api
from apidoc.sources.git_tree import GitTree
from apidoc.workspace.apis import find_api
from apidoc.workspace.revisions import Revision
from apidoc.workspace.workspace import Workspace

_OPENS_A_DEFINITION = re.compile(r"[A-Za-z_](?!.*;\s*$)")
"""Matches the start of a definition, which is taken to be in the first column, as git takes it."""
_CALLED = re.compile(r"(?<![\w:])([\w:]+)\s*\(")
_NO_STATEMENT = re.compile(r"\s*(?:$|#|/[/*]|\*(?:[\s/]|$))")


def touched_results(
    workspace: Workspace, request: Request, changes: Iterable[Change], sides: tuple[str, str]
) -> TouchedResults:
    """Compare the results of the base and of the pull request, which made `changes`."""
    comparison = compare_results(workspace, *sides)
    for remark in remarks(comparison):
        workspace.notify(remark)
    head = workspace.revision(request.new)
    api = find_api(workspace, head) or Api()
    names = {name for change in changes if not change.routine for name in (change.name, *change.affects)}
    own_prefixes = prefixes(api, workspace.settings.headers.prefixes)
    spellings = owners_by_spelling(api.functions, own_prefixes)
    operators, stems = set(), set()
    for path, functions in _edits(workspace, merge_base(workspace, request), head):
        names.update(functions)
        stems.add(path.stem)
        parts = map(squashed, (*path.parent.parts, *functions))
        operators |= {spellings[part].operator for part in parts if part in spellings}
    operators |= {owner_of(function).operator for function in api.functions if function.name in names}
    operators |= {owner.operator for owner in find_owners(stems, api.functions, own_prefixes, {}).values()}
    results = ReleaseResults(comparison, owners_of(workspace, comparison.cases, api), comparison.new)
    return TouchedResults(results, frozenset(operators))


def _edits(workspace: Workspace, fork: Revision, head: Revision) -> Iterator[tuple[PurePosixPath, list[str]]]:
    """Yield each changed source file, from the library's folder, with the functions edited in it."""
    new = [str(head.commit)] if not head.is_work_tree else ["--cached"] * isinstance(head.tree, GitTree)
    patch = workspace.repository.patch(C_SUFFIXES, str(fork.commit), *new)
    for file in re.split(r"^diff --git ", patch, flags=re.MULTILINE)[1:]:
        header, *hunks = re.split(r"^@@ .*? @@ ?", file, flags=re.MULTILINE)
        named = re.search(r'^(?:---|\+\+\+) "?[ab]/(.*?)"?\t?$', header, re.MULTILINE)
        if named and (path := PurePosixPath(named[1])).is_relative_to(workspace.library_folder):
            functions = [name for hunk in hunks for name in _edited_functions(hunk)]
            yield path.relative_to(workspace.library_folder), functions


def _edited_functions(hunk: str) -> Iterator[str]:
    """Yield the functions that a hunk edits. Git's context line counts only if the edit is indented."""
    around, *lines = hunk.split("\n")
    edited = [line[1:] for line in lines if line.startswith(("+", "-")) and not _NO_STATEMENT.match(line, 1)]
    is_inside = bool(edited) and edited[0][0].isspace()
    for line in [around] * is_inside + edited:
        if _OPENS_A_DEFINITION.match(line):
            yield from _CALLED.findall(line)
