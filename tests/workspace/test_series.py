"""`history` and `site` over unpacked releases, with no repository."""

import json

import pytest
from click.testing import CliRunner

from apidoc.cli import apidoc

RELEASES = {(1, 9): "k_run k_old", (1, 10): "k_run k_old k_new", (2, 0): "k_run k_new"}


def unpack(root, names, macros=False):
    for name, ((major, minor), functions) in zip(names, RELEASES.items(), strict=True):
        (root / name / "include").mkdir(parents=True)
        text = f"#define K_VERSION_MAJOR {major}\n#define K_VERSION_MINOR {minor}\n" if macros else ""
        text += "".join(f"int {function}(int n);\n" for function in functions.split())
        (root / name / "include/k.h").write_text(text)


def run(root, *arguments, exit=0):
    result = CliRunner().invoke(apidoc, ["-C", str(root), *arguments], catch_exceptions=False)
    assert result.exit_code == exit, result.output
    return result


@pytest.mark.parametrize(
    ("names", "macros", "labels"),
    [
        ("k-1.9 k-1.10 k-2.0", False, None),
        (
            "k-x86_64-1.9_cuda12.1-archive k-x86_64-1.10_cuda12.1-archive k-x86_64-2.0_cuda11.8-archive",
            False,
            None,
        ),
        ("1.9/x86_64 1.10/x86_64 2.0/x86_64", False, "1.9 1.10 2.0"),
        ("winter spring autumn", True, None),
        ("k-1.9 k-1.10 current", True, None),
    ],
)
def test_folders_are_ordered_by_their_versions(tmp_path, names, macros, labels):
    unpack(tmp_path, names.split(), macros)
    history = json.loads(run(tmp_path, "history", *sorted(names.split()), "--format", "json").stdout)
    assert history["releases"] == (order := (labels or names).split())
    lives = {symbol["name"]: symbol for symbol in history["symbols"]}
    assert (lives["k_new"]["added"], lives["k_old"]["removed"]) == (order[1], order[2])


def test_an_order_is_never_guessed(tmp_path):
    unpack(tmp_path, ["a", "b", "c"])
    assert "state a version" in run(tmp_path, "history", "a", "b", exit=2).stderr
    assert "d.tgz is not a folder" in run(tmp_path, "history", "a", "d.tgz", exit=2).stderr
    for copy in ("one", "two"):
        unpack(tmp_path / copy, ["a", "b", "c"], macros=True)
    assert "both version 1.9" in run(tmp_path, "history", "one/a", "two/a", exit=2).stderr


def test_the_site_has_a_page_for_each_folder_and_leaves_them_alone(tmp_path):
    unpack(tmp_path, names := ["k-1.9", "k-1.10", "k-2.0"])
    (tmp_path / "k-2.0/CHANGELOG.md").write_text(
        "## 2.0\n\n- Removed `k_old`.\n\n## 1.10\n\n- Added `k_new`, at last.\n\n## 1.9\n\n- First.\n"
    )
    before = sorted(tmp_path.glob("k-*/**/*"))
    assert "could not be checked" not in run(tmp_path, "site", *names).stderr
    [page] = (tmp_path / "apidoc-site").rglob("k-1.10.html")
    assert "at last" in page.read_text() and "k-1.9" in page.read_text()
    assert sorted(tmp_path.glob("k-*/**/*")) == before
    (tmp_path / "NOTES.md").write_text("## 2.0\n\n- None.\n\n## 1.10\n\n- Added `k_new`, beside.\n")
    run(tmp_path, "site", *names, "--notes", "NOTES.md")
    assert "beside" in page.read_text()
