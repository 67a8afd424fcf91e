"""Rules on the files that state a release's version or list its API."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from packaging.version import Version

from apidoc import limits
from apidoc.changes.names import squashed, without_prefix
from apidoc.checks.rule import rule
from apidoc.errors import ApidocError
from apidoc.model.findings import Finding
from apidoc.model.symbols import Api, Symbol
from apidoc.notes.abbreviations import SPELLING
from apidoc.notes.vocabulary import Vocabulary
from apidoc.release.release import Release
from apidoc.sources.tree import Tree
from apidoc.workspace.internal import for_users

NUMBER = re.compile(r"(?<![\d.])[0-9]{1,9}(?:\.[0-9]{1,9}){1,3}(?!\.?\d)")
_STATEMENT = re.compile(
    rf"""(?:(?<![a-z_-])_*(?:project_|package_)?version_*|\brelease|AC_INIT\([^,]{{1,80}}
           |\A[\ufeff\s]*+[\w.+-]+[ ]\()
         ["']?\s*+[:=,]?\s*+[\["']?v?
         (?P<number>{NUMBER.pattern})""",
    re.IGNORECASE | re.VERBOSE,
)
IN_PARTS = re.compile(
    r"""major\w{0,40}\W{1,20}([0-9]{1,9})\b .{1,200}?
        minor\w{0,40}\W{1,20}([0-9]{1,9})\b
        (?: .{1,200}? (?:patch|micro|revision)\w{0,40}\W{1,20}([0-9]{1,9})\b )?""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_NOT_ITS_OWN = re.compile(r"minimum|requir|<\?xml|licen[cs]e", re.IGNORECASE)
_VERSION_FILE = re.compile(
    r"""[^/]*(?: version[^/]* | \.(?:property|properties|toml|json|ya?ml|cfg|ac|build|bazel) )
      | CMakeLists\.txt | Makefile | (?:setup|conanfile)\.py
      | (?:docs?/)?(?:conf\.py|Doxyfile) | .*\.spec""",
    re.IGNORECASE | re.VERBOSE,
)
_DOCUMENT = re.compile(r"(?:docs?/.*|[^/]*)\.(?:md|rst|txt|adoc)", re.IGNORECASE)
_CELL = re.compile(r"(?:^|\|)[ \t#*+`-]*+([\w ]{1,80}?)[ \t`*]*+(?=\||$)", re.MULTILINE)
"""Matches a whole heading, list item or table cell, which may name an operator in plain words."""
_NEARLY_ALL = 0.8
_LONGEST_LINE = 300


@rule("version-file", "warning")
def version_file(release: Release) -> Iterator[Finding]:
    """A file of `releases.version_files` does not state the release's version.

    The number may stand whole, as in `"version": "1.2.0-1"`, or as major, minor and patch. Where the notes
    give the library a number of its own, either number will do. Write the version in the file.
    """
    if release.version is None:
        return
    wanted = {Version(release.version.base_version)}
    wanted |= {notes.own.own_version for notes in release.notes if notes.own and notes.own.own_version}
    for path, text in _files(release, release.settings.releases.version_files):
        if text is None:
            yield _absent(path, "releases.version_files")
            continue
        stated, line = _statement(text)
        # The new number may be there by chance, as that of a dependency.
        if wanted.isdisjoint(_versions_in(text)) or (stated and stated == release.span.floor):
            problem = f"states the version {stated}" if stated else "does not state a version"
            message = f"{path} {problem}, and this release is {release.version}. Update it."
            yield Finding(file=path, line=line, message=message, suggestion=str(release.version))


@rule("stale-list", "warning", lasts=True)
def stale_list(release: Release) -> Iterator[Finding]:
    """A file of `docs.lists` leaves out a function or an operator, or names one that is gone.

    A file that names nearly all functions of the operators that it has must name every function. Any other
    must name each operator (Doxygen group), or one of its functions. Deprecated functions may be left out.
    """
    for path, text in _files(release, release.settings.docs.lists):
        if text is None:
            yield _absent(path, "docs.lists")
            continue
        for name, line in _dead_names(text, release).items():
            problem = "no longer in the API. Take it out."
            message, cause = f"{name} is listed, and is {problem}", f"Listed, and {problem}"
            yield Finding(symbol=name, file=path, line=line, message=message, cause=cause)
        for name in _unlisted(text, for_users(release.new), release.vocabulary):
            message, cause = f"{name} is not listed in {path}. Add it.", f"Not listed in {path}. Add each."
            yield Finding(symbol=name, file=path, line=1, message=message, cause=cause)


def propose_version_files(tree: Tree, version: Version) -> list[str]:
    """Find the files of a release's tree that state its version."""
    paths = sorted(filter(_VERSION_FILE.fullmatch, tree.paths))
    return [
        path for path in paths if not path.startswith(".") and _statement(_read(tree, path))[0] == version
    ]


def propose_lists(tree: Tree, api: Api, notes_paths: Collection[str]) -> list[str]:
    """Find the documents that name most of the API's operators."""
    operators, vocabulary = _operators(api), Vocabulary(api, api)
    documents = [path for path in sorted(tree.paths) if _DOCUMENT.fullmatch(path) and path not in notes_paths]
    shares = {}
    for path in documents if len(operators) >= 5 else ():
        text = _read(tree, path)
        named = _spelt_out(text, vocabulary) | _in_cells(text, api, vocabulary)
        shares[path] = sum(not named.isdisjoint(names) for names in operators.values()) / len(operators)
    is_history = re.compile("change|news|history|release|update", re.IGNORECASE).search
    return [path for path, share in shares.items() if share >= _NEARLY_ALL and not is_history(path)]


def _files(release: Release, patterns: Sequence[str]) -> Iterator[tuple[str, str | None]]:
    """Give each file's text at NEW. None stands for a pattern that the work tree has no file for either."""
    tree = release.span.new.tree
    for pattern in patterns:
        paths = tree.glob([pattern])
        yield from ((path, _decoded(tree.read(path, limits.NOTES_BYTES))) for path in paths)
        if not paths and not release.workspace.current.tree.glob([pattern]):
            yield pattern, None


def _read(tree: Tree, path: str) -> str:
    try:
        return _decoded(tree.read(path, limits.SETTINGS_BYTES))
    except ApidocError:  # too large to be proposed
        return ""


def _decoded(content: bytes) -> str:
    """Decode a file leniently, as only names and numbers are looked for in it."""
    return re.sub(r"\r\n?", "\n", content.decode("utf-8-sig", errors="replace")).replace("\\_", "_")


def _absent(path: str, setting: str) -> Finding:
    return Finding(file=path, message=f"{path} does not exist. Create it, or correct `{setting}`.")


def own_statements(text: str) -> Iterator[re.Match[str]]:
    """Yield the places where a file seems to state its own version, which is in the group `number`."""
    for found in _STATEMENT.finditer(text):
        if not _NOT_ITS_OWN.search(text, start_of_line(text, found.start()), found.end()):
            yield found


def start_of_line(text: str, offset: int) -> int:
    """Return where the line of an offset starts. Of a very long line, only the part near it counts."""
    start = max(offset - _LONGEST_LINE, 0)
    return text.rfind("\n", start, offset) + 1 or start


def _statement(text: str) -> tuple[Version | None, int]:
    """Return the version that a file states as its own, and its line."""
    if found := next(own_statements(text), None):
        return Version(found["number"]), _line_at(text, found.start("number"))
    if parts := IN_PARTS.search(text):
        return _joined(parts), _line_at(text, parts.start())
    alone = NUMBER.match(text.strip().removeprefix("v"))
    return (Version(alone[0]) if alone else None), 1


def _versions_in(text: str) -> set[Version]:
    return {*map(Version, NUMBER.findall(text)), *map(_joined, IN_PARTS.finditer(text))}


def _joined(parts: re.Match[str]) -> Version:
    return Version(".".join(filter(None, parts.groups())))


def _line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _operators(api: Api) -> dict[str, set[str]]:
    """Return the functions of each group. A function with no group is an operator of its own."""
    operators = defaultdict(set)
    for function in api.functions:
        if not function.deprecated:
            operators[function.group or function.name].add(function.name)
    return operators


def _spelt_out(text: str, vocabulary: Vocabulary) -> set[str]:
    return {name for word in set(SPELLING.findall(text)) for name in vocabulary.meanings(word)}


def _in_cells(text: str, api: Api, vocabulary: Vocabulary) -> set[str]:
    """Return the functions whose short name or group is a whole heading, list item or table cell."""
    cells = {squashed(cell) for cell in _CELL.findall(text)}
    return {function.name for function in api.functions if cells & _short_names(function, vocabulary)}


def _short_names(function: Symbol, vocabulary: Vocabulary) -> set[str]:
    names = function.group or "", without_prefix(function.name, vocabulary.prefixes)
    return set(map(squashed, names)) - {""}


def _unlisted(text: str, api: Api, vocabulary: Vocabulary) -> list[str]:
    operators, in_full = _operators(api), _spelt_out(text, vocabulary)
    named = in_full | _in_cells(text, api, vocabulary)
    of_listed = {name for names in operators.values() if names & named for name in names}
    if of_listed and len(of_listed & in_full) >= _NEARLY_ALL * len(of_listed):
        return sorted(name for names in operators.values() for name in names - named)
    return sorted(operator for operator, names in operators.items() if named.isdisjoint(names))


def _dead_names(text: str, release: Release) -> dict[str, int]:
    """Map the listed names that were removed, or only look like the API's, to their first lines."""
    vocabulary, declared = release.vocabulary, {symbol.name for symbol in release.new.symbols}
    removed = [c.symbol for c in release.changes if c.change == "removed" and c.name not in declared]
    alive = {short for function in release.new.functions for short in _short_names(function, vocabulary)}
    gone = {short for s in removed if s.kind == "function" for short in _short_names(s, vocabulary)} - alive
    removed_names = {symbol.name for symbol in removed}
    offsets = {cell[1]: cell.start(1) for cell in _CELL.finditer(text) if squashed(cell[1]) in gone}
    for word in SPELLING.finditer(text):
        is_whole = not re.match(r"[-.]\w", text[word.end() : word.end() + 2])  # unlike k_ops.h
        is_unknown = is_whole and not word[0].isupper() and vocabulary.is_unknown(word[0])
        if word[0] in removed_names or is_unknown:
            offsets.setdefault(word[0], word.start())
    return {name: _line_at(text, offset) for name, offset in offsets.items()}
