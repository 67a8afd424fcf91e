"""This module finds a library's tests when no setting names them."""

import re

from apidoc.sources.tree import Tree

_TEST_FOLDER = re.compile(r"(?:[^/]+/){0,2}?(?:g?tests?|testing|testsuite|unittests?)(?=/)", re.IGNORECASE)
_VENDORED = re.compile(r"(?:^|/)(?:(?:third|3rd)[_-]?party|vendor|externals?|deps|contrib)/", re.IGNORECASE)
_SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".cu", ".hip")


def detect_tests(tree: Tree) -> tuple[str, ...]:
    sources = (path for path in tree.paths if path.endswith(_SOURCE_SUFFIXES) and not _VENDORED.search(path))
    return tuple(sorted({f"{folder[0]}/**" for path in sources if (folder := _TEST_FOLDER.match(path))}))
