import shutil

import pytest


@pytest.fixture(scope="package")
def first_release(make_repo, tmp_path_factory):
    repo = make_repo(tmp_path_factory.mktemp("writing") / "K")
    repo.commit({"include/k.h": "int k_run(int n);\nint k_stop(void);\nint k_old(void);\n"}, tag="v1.0.0")
    return repo


@pytest.fixture
def library(first_release, make_repo, tmp_path):
    """A library at v1.0.0, with no notes yet."""
    return make_repo(shutil.copytree(first_release.path, tmp_path / "K"), init=False)
