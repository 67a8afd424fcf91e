"""Real git repositories, and the real command run in them."""

import json
import os
import posixpath
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from apidoc.cache import Cache
from apidoc.changes.compare import compare
from apidoc.cli import apidoc
from apidoc.config import HeaderSettings
from apidoc.headers.reader import ApiReader
from apidoc.sources.tree import FolderTree

HEADERS = ["a.h", "b.h", "src/c.h", "include/k/d.h", "include/k/e.h", "include/k/detail/f.h"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class Repo:
    """A git repository whose commits are a day apart, starting on 2026-01-02."""

    def __init__(self, path: Path, init=True):
        self.path = path
        self.day = 0
        if init:
            path.mkdir(parents=True)
            self.git("init", "-q", "-b", "main")

    def git(self, *arguments):
        date = f"{1767268800 + self.day * 86400} +0000"
        environment = os.environ | {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        command = ["git", "-C", self.path, *identity, *map(str, arguments)]
        return subprocess.run(
            command, check=True, capture_output=True, text=True, env=environment
        ).stdout.strip()

    def write(self, files):
        """Write text or bytes to each path; None deletes it."""
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def commit(self, files=None, tag=None, message="Change"):
        self.write(files or {})
        self.day += 1
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        if tag:
            self.git("tag", tag)
        return self.git("rev-parse", "HEAD")

    def run(self, *arguments, exit=0):
        """Run apidoc and require that exit status. The result has `stdout` and `stderr`."""
        result = CliRunner().invoke(
            apidoc, ["-C", str(self.path), *map(str, arguments)], catch_exceptions=False
        )
        assert result.exit_code == exit, result.output
        return result

    def json(self, *arguments, exit=0):
        return json.loads(self.run(*arguments, "--format", "json", exit=exit).stdout)

    def clone(self, path, *options):
        self.git("clone", "-q", *options, self.path.as_uri(), path)
        return Repo(path, init=False)


@pytest.fixture(autouse=True, scope="session")
def isolated_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("APIDOC_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("NO_COLOR", "1")
        patch.delenv("GITHUB_STEP_SUMMARY", raising=False)
        yield


@pytest.fixture(autouse=True)
def english_sphinx():
    """Sphinx keeps a build's translations for the process, where a later build would take them up."""
    yield
    if locale := sys.modules.get("sphinx.locale"):
        locale.translators.clear()


@pytest.fixture(scope="session")
def make_repo():
    return Repo


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "library")


@pytest.fixture
def tree(tmp_path, make_repo):
    """Write the files beside the usual headers, each of which declares one function."""

    def write(files, headers=HEADERS):
        folder = make_repo(tmp_path / "tree", init=False)
        folder.write({path: f"int k_{posixpath.basename(path)[0]}(void);\n" for path in headers} | files)
        return FolderTree(folder.path)

    return write


@pytest.fixture(scope="session")
def reader():
    """One parser process serves all tests."""
    with closing(ApiReader(Cache(None))) as opened:
        yield opened


@pytest.fixture(scope="session")
def parse(reader, tmp_path_factory):
    """The Api of one header's text, or of several by their paths."""

    def read(files, paths=("**/*.h",), **header_settings):
        folder = Repo(tmp_path_factory.mktemp("headers"), init=False)
        folder.write(files if isinstance(files, dict) else {"k.h": files})
        return reader.read(FolderTree(folder.path), HeaderSettings(paths=paths, **header_settings))

    return read


@pytest.fixture(scope="session")
def parse_cpp(parse):
    """The Api of one C++ header's text, or of several headers by their paths."""

    def read_api(files, **settings):
        files = files if isinstance(files, dict) else {"k.hpp": files}
        return parse(files, settings.pop("paths", tuple(files)), **settings)

    return read_api


@pytest.fixture(scope="session")
def compare_cpp(parse_cpp, reader):
    return lambda old, new, **settings: compare(
        parse_cpp(old, **settings), parse_cpp(new, **settings), compiler=reader.compiles
    )
