"""Small trees on disk, and what is found in them."""

import posixpath

import pytest

from apidoc.build.reader import read_build
from apidoc.headers.configure import header_text
from apidoc.sources.tree import FolderTree

HEADERS = ["a.h", "b.h", "src/c.h", "include/k/d.h", "include/k/e.h", "include/k/detail/f.h"]


@pytest.fixture
def tree(tmp_path, make_repo):
    """Write the files beside the usual headers, each of which declares one function."""

    def write(files, headers=HEADERS):
        folder = make_repo(tmp_path / "tree", init=False)
        folder.write({path: f"int k_{posixpath.basename(path)[0]}(void);\n" for path in headers} | files)
        return FolderTree(folder.path)

    return write


@pytest.fixture
def installed(tree):
    """The first letters of the headers that the build files install."""

    def read(files):
        build = read_build(tree(files))
        assert (build.stopped, build.unresolved) == (None, ())
        return "".join(sorted(posixpath.basename(header.source)[0] for header in build.installed))

    return read


@pytest.fixture
def configured(tree):
    """The words of the header that a template becomes."""

    def read(files, template, **given):
        return " ".join(header_text(tree(files), template, given).split())

    return read
