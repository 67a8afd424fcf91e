"""The example library, taken through a release as docs/releasing.md describes it."""

import runpy
from pathlib import Path

from tests.notes.samples import keeps_lines

HEADER = "include/kernels.h"
REPLAY = Path(__file__).parents[2] / "examples/kernels/replay.py"


def errors(repo, *arguments):
    findings = repo.json("check", *arguments, exit=1)["findings"]
    return [(f["rule"], f["symbol"]) for f in findings if f["severity"] == "error"]


def replace_in(repo, path, old, new):
    assert old in repo.read(path)
    repo.write({path: repo.read(path).replace(old, new, 1)})


def test_a_release_and_a_later_patch_release(make_repo, tmp_path):
    runpy.run_path(str(REPLAY))["replay"](tmp_path / "kernels")
    repo = make_repo(tmp_path / "kernels", init=False)
    published = repo.read("CHANGELOG.md")

    repo.git("switch", "-qc", "feature")
    declaration = "/** @brief Gives the number of threads in use. */\nint knGetThreadCount(void);\n\n"
    replace_in(repo, HEADER, "#ifdef __cplusplus\n}", declaration + "#ifdef __cplusplus\n}")
    repo.commit(message="feat: count threads")
    assert errors(repo, "--base", "main") == [("missing-from-notes", "knGetThreadCount")]
    repo.run("check", "--base", "main", "--fix")
    entry = "\n\n### Added\n\n- `knGetThreadCount`: Gives the number of threads in use.\n\n## [2.0.0]"
    assert f"## [Unreleased]{entry}" in repo.read("CHANGELOG.md")
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "feature")

    repo.git("switch", "-qc", "release")
    repo.run("notes", "--release", "2.1.0", "--write")
    notes = repo.read("CHANGELOG.md")
    assert "Unreleased" not in notes and notes.startswith("# Changelog\n\n## [2.1.0] - 20")
    assert entry in notes and keeps_lines(published, notes)
    assert "version-macro" in repo.run("check", "--base", "main").stdout
    replace_in(repo, HEADER, "MINOR 0", "MINOR 1")
    repo.commit()
    assert "version-macro" not in repo.run("check", "--base", "main").stdout
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "release")
    repo.git("tag", "v2.1.0")
    assert "in v2.1.0, against v2.0.0." in repo.run("check").stdout

    repo.git("switch", "-qc", "1.1.x", "v1.1.0")
    replace_in(repo, HEADER, "PATCH 0", "PATCH 1")
    repo.commit(message="fix(min): keep the sign of zero")
    repo.run("notes", "--release", "1.1.1", "--write", "--commits")
    assert "\n\n### Fixed\n\n- min: keep the sign of zero\n" in repo.read("CHANGELOG.md")
    repo.commit()
    assert "No findings in work tree, against v1.1.0." in repo.run("check", "--base", "v1.1.0").stdout
    repo.git("tag", "v1.1.1")
    assert "No findings in v1.1.1, against v1.1.0." in repo.run("check").stdout

    repo.git("switch", "-q", "main")
    audit = [
        (release["old"], release["new"], release["errors"])
        for release in repo.json("check", "--all")["releases"]
    ]
    assert audit == [
        (None, "v1.0.0", 0),
        ("v1.0.0", "v1.1.0", 0),
        ("v1.1.0", "v1.1.1", 0),
        ("v1.1.0", "v2.0.0", 0),
        ("v2.0.0", "v2.1.0", 0),
    ]
