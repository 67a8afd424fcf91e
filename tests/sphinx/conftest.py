"""A small library with three releases, and real Sphinx builds of pages about it."""

import io
import json
import os
import re
from dataclasses import dataclass
from html import unescape
from pathlib import Path

import pytest
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

SETTINGS = """\
name = "K"
rules.version-too-low = "off"
[headers]
paths = ["k.h"]
[[notes]]
path = "CHANGELOG.md"
"""
FIRST = """\
/** How a call went. */
typedef enum { K_OK, K_BAD } k_status;
/** @defgroup Add
 * @{ */
/** Adds one. @param[in] x The number. @return ::K_OK. */
k_status k_add(int x);
/** @} */
/** @defgroup Mul
 * @{ */
/** Doubles. @param x The number. @return Twice it. */
int k_old(int x);
/** @} */
"""
SECOND = FIRST.replace("k_add(int x)", "k_add(long x)").replace(
    "int k_old(int x);",
    "int k_mul(int x);\n/** Doubles. @deprecated Use k_mul. */\nint k_old(int x);",
)
THIRD = re.sub(r"/\*\* Doubles. @deprecated.*\n.*\n", "", SECOND)
NOTES = """\
# Changelog

## 2.0.0

- Removed `k_old`.

## 1.1.0

- Added `k_mul`.
- Changed `k_add` to take a long.
- Deprecated `k_old`.

## 1.0.0

The first.
"""


def _release(repo):
    repo.commit({"apidoc.toml": SETTINGS, "k.h": FIRST, "CHANGELOG.md": NOTES}, "v1.0.0")
    repo.commit({"k.h": SECOND}, "v1.1.0")
    repo.commit({"k.h": THIRD}, "v2.0.0")
    return repo


@pytest.fixture
def library(repo):
    return _release(repo)


@pytest.fixture(scope="module")
def shared_library(make_repo, tmp_path_factory):
    """For tests that change nothing."""
    return _release(make_repo(tmp_path_factory.mktemp("shared") / "library"))


@pytest.fixture(scope="session")
def results():
    """Gives the files of a release's results, in which k_mul takes this many seconds."""

    def files(release, seconds):
        times = [seconds * (1 + n / 1000) for n in range(10)]
        text = json.dumps({"results": [{"command": "k_mul/<b>8</b>", "mean": seconds, "times": times}]})
        return {f"benchmarks/{release}/run.json": text}

    return files


@dataclass
class Build:
    folder: Path
    warnings: str
    status: int
    read: set
    written: set

    def html(self, page="index"):
        return (self.folder / f"{page}.html").read_text("utf-8")

    def text(self, page="index"):
        return " ".join(unescape(re.sub(r"<[^<>]*>", "", self.html(page))).split())


class Docs:
    def __init__(self, folder, library):
        self.folder = folder
        self.library = library
        self.conf = ""
        (folder / "source").mkdir(parents=True)

    def write(self, **pages):
        """reST pages; `name_md` is the MyST page `name`."""
        for name, text in pages.items():
            if name.endswith("_md"):
                name, text = f"{name[:-3]}.md", f"---\norphan: true\n---\n# Page\n\n{text}\n"
            else:
                name, text = f"{name}.rst", f":orphan:\n\nPage\n====\n\n{text}\n"
            (self.folder / "source" / name).write_text(text, "utf-8")
        return self

    def build(self, builder="html", parallel=1, strict=False):
        source, output, log = self.folder / "source", self.folder / builder, io.StringIO()
        myst = ["myst_parser"] if any(source.glob("*.md")) else []
        root = os.path.relpath(self.library.path, source)
        conf = f"extensions = {['apidoc.sphinx', *myst]}\napidoc_root = {root!r}\nhtml_theme = 'basic'\n"
        conf += "show_warning_types = True\n"  # the default only from Sphinx 8
        (source / "conf.py").write_text(conf + self.conf, "utf-8")
        read, written = set(), set()
        with patch_docutils(source), docutils_namespace():
            places = source, source, output, self.folder / "doctrees"
            app = Sphinx(
                *places,
                builder,
                status=None,
                warning=log,
                warningiserror=strict,
                parallel=parallel,
                keep_going=True,
            )
            app.connect("env-before-read-docs", lambda app, env, names: read.update(names))
            app.connect("doctree-resolved", lambda app, tree, name: written.add(name))
            app.build()
        return Build(output, log.getvalue(), app.statuscode, read, written)


@pytest.fixture
def docs_of(tmp_path_factory):
    return lambda library: Docs(tmp_path_factory.mktemp("docs"), library)
