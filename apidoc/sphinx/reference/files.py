"""Finds the files that a reference draws on: the Doxyfile, samples and images."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from urllib.parse import quote

from apidoc import limits
from apidoc.comments.doxyfile import Doxyfile
from apidoc.sources.forge import forge_of
from apidoc.workspace.generation import with_generated
from apidoc.workspace.workspace import Workspace

_DOXYFILE = re.compile(
    r"""(?: [^/]*doxyfile[^/]* | doxy[^/]*\.(?:cfg|conf|config) | doxygen\.in | [^/]*\.doxy(?:gen)?(?:\.in)? )
    (?:\.in|\.cmake)?""",
    re.VERBOSE | re.IGNORECASE,
)
_UNKNOWN_START = re.compile(r"\A(?:.*[@})]/)?(?:\.*/)*")
"""A leading variable of the build, such as `@top_srcdir@/`, and steps up from an unknown folder."""
_FOREIGN = re.compile(r"(?:^|/)(?:(?:third|3rd)[_-]?party|vendor|externals?|extern|deps|subprojects)/", re.I)


class RepositoryFiles:
    """The files of the work tree that git does not ignore. No other is ever read."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.tree = with_generated(workspace, workspace.current).tree
        self.text = cache(self._read)

    def _read(self, path: str) -> str:
        text = self.tree.read(path, limits.HEADER_BYTES).decode("utf-8-sig", errors="replace")
        return re.sub(r"\r\n?", "\n", text)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in sorted(self.tree.paths):
            by_name[posixpath.basename(path)].append(path)
        return by_name

    def find(self, name: str, near: Sequence[str]) -> str | None:
        """Find the file whose path ends in `name`. Of several, take the nearest to the first of `near`."""
        ending = _UNKNOWN_START.sub("", posixpath.normpath(name))
        fitting = [
            p for p in self._by_name.get(posixpath.basename(ending), ()) if f"/{p}".endswith(f"/{ending}")
        ]
        return max(fitting, key=lambda path: [shared_depth(path, place) for place in near], default=None)

    @cached_property
    def doxyfiles(self) -> list[str]:
        """The paths of the project's own Doxyfiles, shallowest first."""
        named = (path for name, paths in self._by_name.items() if _DOXYFILE.fullmatch(name) for path in paths)
        own = (path for path in named if not _FOREIGN.search(path) and not path.endswith((".py", ".sh")))
        return sorted(own, key=lambda path: (path.count("/"), len(path), path))

    def doxyfile(self, path: str | None, additions: str = "") -> Doxyfile:
        """Read a Doxyfile with the files that it includes, followed by the lines in `additions`."""
        seen = {path, None}

        def included(line: re.Match[str]) -> str:
            other = self.find(line[1], [path or ""])
            is_new = other not in seen
            seen.add(other)
            return self.text(other) if is_new else ""

        text = re.sub(
            r'(?m)^[ \t]*@INCLUDE[ \t]*=[ \t"]*([^\s"]+).*', included, self.text(path) if path else ""
        )
        return Doxyfile(f"{text}\n{additions}")

    def web_address(self, path: str, line: int) -> str:
        """Return the address of a line at HEAD on GitHub or GitLab, or "" where there is none."""
        pages, committed = self._on_the_web
        return f"{pages}/{quote(path)}#L{line}" if path in committed else ""

    @cached_property
    def _on_the_web(self) -> tuple[str, set[str]]:
        repository, commit = self._workspace.found_repository, self._workspace.current.commit
        if not (repository and commit and (forge := forge_of(repository.remote_url())) and forge.home):
            return "", set()
        blob = "-/blob" if forge.is_gitlab else "blob"
        # ls-tree leaves out the files of submodules, which have no page there.
        committed = repository.run("ls-tree", "-rz", "--name-only", commit).split("\0")
        return f"{forge.home}/{blob}/{commit}", set(committed)


def shared_depth(path: str, other: str) -> int:
    """Count the leading folders that two paths share."""
    return posixpath.commonprefix([f"{path}/", f"{other}/"]).count("/")


def excerpt(text: str, marker: str) -> str | None:
    """Return the lines between the two that hold `[marker]`, or all of them where there is no marker."""
    if not marker:
        return text
    lines = text.split("\n")
    marked = [number for number, line in enumerate(lines) if f"[{marker}]" in line]
    return "\n".join(lines[marked[0] + 1 : marked[1]]) if len(marked) > 1 else None
