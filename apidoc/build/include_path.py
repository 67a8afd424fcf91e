"""Finds the folders below the include folder that a package puts on its users' include path."""

import re
from collections.abc import Iterator

from apidoc import limits
from apidoc.build.names import FOREIGN, PKG_CONFIG, is_build_file
from apidoc.sources.tree import Tree

_COMMENT = re.compile(r"^[ \t]*#.*", re.MULTILINE)
_OFFER = re.compile(
    r"^Cflags:.*|INSTALL_INTERFACE:[^>]*|\bINCLUDES\s+DESTINATION(?:\s+(?![A-Z_]+\s)[^\s)]+)+", re.MULTILINE
)
_BELOW_INCLUDE_FOLDER = re.compile(r"""include(?:_?dir)?[}@]?/([^\s"')]+)""", re.IGNORECASE)
_MESON_SUBDIRS = re.compile(r"\bsubdirs\s*:\s*(\[[^\]]*|[^,\n]+)")
_VARIABLE = re.compile(r"\$\{\w+\}|@\w+@")


def offered_folders(tree: Tree) -> set[str]:
    """Return the folders of pkg-config and CMake's exported targets, with `*` for each variable."""
    paths = (p for p in tree.paths if (is_build_file(p) or PKG_CONFIG.search(p)) and not FOREIGN.search(p))
    texts = (_COMMENT.sub("", tree.skim(p, limits.HEADER_BYTES).decode(errors="replace")) for p in paths)
    return {_VARIABLE.sub("*", folder).rstrip("/") for text in texts for folder in _folders_in(text)}


def _folders_in(text: str) -> Iterator[str]:
    for offer in _OFFER.findall(text):
        yield from _BELOW_INCLUDE_FOLDER.findall(offer)
    for listed in _MESON_SUBDIRS.findall(text):
        for item in filter(None, map(str.strip, listed.lstrip("[").split(","))):
            literal = re.fullmatch(r"'([^']*)'[\s)]*", item)
            yield literal[1] if literal else "*"
