"""Reads source files. A failure raises UnreadableSource, so that the run can go on."""

from apidoc import limits
from apidoc.build.names import HEADER_SUFFIXES
from apidoc.errors import ApidocError
from apidoc.sources.tree import Tree
from apidoc.syntax.errors import UnreadableSource

INCLUDED_SUFFIXES = (*HEADER_SUFFIXES, ".inc", ".inl", ".ipp", ".tpp", ".def")
UNIT_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".cu", ".hip", ".mlu", ".cl", ".m", ".mm")
C_SUFFIXES = (*INCLUDED_SUFFIXES, *UNIT_SUFFIXES)


def read_text(tree: Tree, path: str) -> str:
    """Return the file's text, with its line ends made uniform."""
    try:
        content = tree.read(path, limits.SOURCE_BYTES)
    except ApidocError as error:
        raise UnreadableSource(str(error).rstrip(".")) from None
    if b"\0" in content:
        raise UnreadableSource("it is not UTF-8 text")
    return content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").replace("\r", "\n")
