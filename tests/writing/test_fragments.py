"""Fragments satisfy the check, `--fix` writes them, and `notes --write` moves them into the section."""

import pytest

from tests.notes.samples import rst_warnings
from tests.writing.samples import FIRST, HEADER, KEPT, PEEL, WARP, undated

SETTINGS = '[[notes]]\npath = "CHANGELOG.md"\nfragments = "changes"\n'
NOTES = "# Changes\n\n## 1.0.0 - 2026-01-02\n\n### Added\n\n- `k_run` runs.\n"
WRITE = ("notes", "--write", "--release", "2.0.0")


@pytest.fixture
def library(library):
    library.commit({"apidoc.toml": SETTINGS, "CHANGELOG.md": NOTES})
    return library


def test_two_pull_requests_merge_and_the_release_gathers_them(library):
    for branch, files in (("one", {HEADER: KEPT + PEEL}), ("two", {"include/warp.h": WARP})):
        library.git("switch", "-qc", branch, "main")
        library.commit(files)
        library.run("check", "--base", "main", exit=1)
        assert "Wrote changes/+k_" in library.run("check", "--base", "main", "--fix").stderr
        assert library.read("CHANGELOG.md") == NOTES
        library.commit()
    library.git("merge", "-q", "--no-edit", "one")
    library.write(
        {"changes/12.fixed.md": "A leak.\n", "changes/9.fixed.md": "A leak.\n", "changes/README.md": "x"}
    )
    rendered = library.run("notes", "--release", "2.0.0").stdout
    assert [rendered.count(text) for text in ("`k_peel`", "`k_old`", "A leak")] == [1, 1, 1]
    library.run(*WRITE)
    section = """\
## 2.0.0 - DAY

### Added

- `k_peel`: Takes the skin off.
- `k_warp` (with `k_warp_workspace_size`): Computes the warp of an image.

### Removed

- `k_old`

### Fixed

- A leak. (#9, #12)

"""
    assert undated(library.read("CHANGELOG.md")) == undated(NOTES.replace("## 1.0.0", section + "## 1.0.0"))
    assert [path.name for path in (library.path / "changes").iterdir()] == ["README.md"]


@pytest.mark.parametrize(
    "text",
    [
        "Added `k_peel`,\nat last.\n",
        "\ufeffAdded `k_peel`,\r\nat last.\r\n\r\n",
        "\n- Added `k_peel`,\n  at last.",
        "  Added `k_peel`,  \n  at last.\n",
    ],
)
def test_a_fragment_keeps_its_words_however_it_is_saved(library, text):
    library.write({HEADER: FIRST + PEEL, "changes/007.Added.md": text})
    library.run("check")
    library.run(*WRITE)
    assert "### Added\n\n- Added `k_peel`,\n  at last. (#7)\n\n## 1.0.0" in library.read("CHANGELOG.md")


def test_a_false_claim_is_reported_in_its_fragment(library):
    library.write({"changes/3.removed.md": "`k_run`\n"})
    finding = library.json("check", exit=1)["findings"][0]
    assert (finding["rule"], finding["file"], finding["line"]) == (
        "wrong-in-notes",
        "changes/3.removed.md",
        1,
    )


def test_a_dry_run_shows_the_move_and_makes_none(library):
    library.commit({HEADER: FIRST + PEEL, "changes/1.added.md": "`k_peel`\n"})
    assert "--- a/changes/1.added.md\n+++ /dev/null" in library.run(*WRITE, "--dry-run").stdout
    assert not library.git("status", "--short")


def test_an_earlier_release_does_not_take_later_fragments(library):
    library.commit({HEADER: FIRST + PEEL}, tag="v1.1.0")
    library.commit({"changes/1.fixed.md": "A leak.\n"})
    library.run("notes", "v1.1.0", "--write")
    assert "A leak" not in library.read("CHANGELOG.md") and library.read("changes/1.fixed.md")


def test_towncrier_needs_no_settings(library):
    towncrier = '[tool.towncrier]\npackage = "k"\nissue_format = "GH-{issue}"\n'
    news = "News\n====\n\n.. towncrier release notes start\n\nK 1.0.0 (2026-01-02)\n====================\n\n"
    news += "Features\n--------\n\n- The first release.\n"
    library.commit({"apidoc.toml": None, "CHANGELOG.md": None, "pyproject.toml": towncrier, "NEWS.rst": news})
    library.write(
        {HEADER: KEPT + PEEL, "k/newsfragments/4.bugfix": "A leak.", "k/newsfragments/5.misc": "Tidy"}
    )
    library.run("check", "--fix")
    assert library.read("k/newsfragments/+k_old.removal.rst") == "Removed ``k_old``.\n"
    library.run(*WRITE)
    after = undated(library.read("NEWS.rst"))
    assert (
        "start\n\nK 2.0.0 (DAY)\n====================\n\nFeatures\n--------\n\n- ``k_peel``: Takes" in after
    )
    assert "Bugfixes\n--------\n\n- A leak. (GH-4)\n" in after and "Misc\n----\n\n- GH-5\n" in after
    assert "Tidy" not in after and not rst_warnings(library.read("NEWS.rst"))


@pytest.mark.parametrize(
    ("files", "refusal"),
    [
        ({"apidoc.toml": SETTINGS.replace('"changes"', '"../changes"')}, "not a folder in the repository"),
        ({"changes/1.added.md": b"\xff\xfe"}, "changes/1.added.md:1 is not utf-8"),
        ({"towncrier.toml": "[tool.towncrier]\ndirectory = 3\n"}, "towncrier.toml: towncrier's settings"),
    ],
)
def test_bad_input_is_named_and_nothing_is_lost(library, files, refusal):
    library.commit(files)
    assert refusal in library.run(*WRITE, exit=2).stderr
    assert not library.git("status", "--short")
