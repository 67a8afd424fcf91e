"""What is found in small trees on disk."""

import posixpath

import pytest

from apidoc.build.reader import read_build
from apidoc.headers.configure import header_text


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
