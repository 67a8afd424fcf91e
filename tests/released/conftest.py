"""A library whose settings, results and templates are those that release 0.1.0 wrote, kept in stored/."""

import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).parent / "stored"


@pytest.fixture(scope="package")
def library(tmp_path_factory, make_repo):
    repo = make_repo(tmp_path_factory.mktemp("released") / "library")
    for tag in ("v1.0.0", "v2.0.0"):
        shutil.copytree(STORED / tag, repo.path, dirs_exist_ok=True)
        if tag == "v2.0.0":
            shutil.copytree(STORED / "templates", repo.path / "templates")
        repo.commit(tag=tag, message="fix(run): keep the sign of zero (#12)")
    return repo


@pytest.fixture
def copy(library, tmp_path, make_repo):
    """The library, for a test that changes it."""
    return make_repo(shutil.copytree(library.path, tmp_path / "library"), init=False)
