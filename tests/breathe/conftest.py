"""Real Sphinx builds of pages that are written for Breathe."""

import pytest

from tests.sphinx.conftest import Docs


class BreatheDocs(Docs):
    def page(self, text, conf="", builder="text"):
        self.conf = f"extensions[0] = 'apidoc.breathe'\n{conf}"
        build = self.write(index=text).build(builder)
        if builder == "text":
            build.words = " ".join((build.folder / "index.txt").read_text("utf-8").split())
        return build


@pytest.fixture(scope="session")
def docs_with(make_repo, tmp_path_factory):
    """Gives the documentation of a library that has these files."""

    def make(files):
        folder = tmp_path_factory.mktemp("breathe")
        repo = make_repo(folder / "library")
        repo.commit(files)
        return BreatheDocs(repo.path / "docs", repo)

    return make
