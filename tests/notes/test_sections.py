"""The right section is found, however the file is numbered and divided."""

import pytest

from tests.notes.samples import notes_file
from tests.notes.test_outline import versions

HEADER, NOTES = "include/k.h", "CHANGELOG.md"


def header(*names, version=None):
    parts = zip(("MAJOR", "MINOR", "PATCH"), version.split("."), strict=True) if version else ()
    macros = "".join(f"#define K_VERSION_{part} {number}\n" for part, number in parts)
    return macros + "".join(f"/** It. */\nint k_{name}(void);\n" for name in names)


def found(repo, *arguments, exit=0):
    return [f"{f['rule']}:{f['symbol']}" for f in repo.json("check", *arguments, exit=exit)["findings"]]


@pytest.mark.parametrize(
    "title",
    [
        "## What changed from {} to {}",
        "## Changes between {} and {} [3 May 2024]",
        "## v{} -> v{}",
        "## {}...{}",
        "## 从 {} 到 {}",
        "Changes from {} to {}",
        "Changes from version {} (1 Jan 2024) to version {}\n======",
        "## {1} (changes since {0})",
    ],
)
def test_a_range_is_its_end(title):
    text = "".join(f"{title.format(*pair)}\n\n- It.\n\n" for pair in (("1.1", "1.2"), ("1.0", "1.1")))
    assert versions(text) == ["1.2", "1.1"]


def test_changes_since_a_release_are_the_next_one():
    assert versions("## Changes since v1.1 (a.k.a., v1.2)\n## Changes since v1.0:\n") == ["1.2", "1.1"]
    assert versions("## Changes since 1.2\n## Changes since 1.1\n## 1.1\n") == [None, "1.2", "1.1"]


@pytest.mark.parametrize(
    "title",
    [
        "Upcoming Release",
        "master",
        "[main]",
        "Next",
        "In development",
        "X.Y.Z",
        "HEAD",
        "1.x.x",
        "K version 4.2.x stable, released on 20xx/xx/xx",
        "开发中",
    ],
)
def test_pending_titles(title):
    assert versions(f"# Changelog\n## {title}\n- It.\n## 1.0.0\n") == [None, "1.0.0"]
    assert versions(f"{title}\n\n  - It.\n\n1.0.0\n\n  - First.\n", "NEWS") == [None, "1.0.0"]
    assert versions(f"# Changelog\n## 1.0.0\n### {title}\n") == ["1.0.0"]


def test_an_unreleased_title_far_below_is_history():
    assert versions("## 1.2\n## 1.1\n## 1.0\n## Development (unreleased) versions\n") == ["1.2", "1.1", "1.0"]


@pytest.mark.parametrize(
    "title",
    ["Changes in {} (xx Jan 2024)", "202?-??-??: v{}", "{} Ongoing", "{} (?):", "k-{} release (TBD)"],
)
def test_a_numbered_title_may_be_pending(title):
    (section,) = notes_file(f"{title.format('1.1.0')}\n\n- It.\n", "NEWS").outline.sections
    assert (str(section.version), section.is_pending) == ("1.1.0", True)


def test_a_title_with_more_to_it_is_not_pending():
    assert versions("## Main features\n## 1.0.0\n") == ["1.0.0"]


def test_a_comment_may_open_in_the_middle_of_a_line():
    assert versions("## 1.1.0\n- It <!-- later\n## 9.0.0\n-->\n## 1.0.0\n") == ["1.1.0", "1.0.0"]


def test_a_version_in_two_parts_of_a_file(repo):
    repo.commit({HEADER: header("open")}, tag="v1.0.0")
    part = "## 1.1.0\n\n- {}\n\n## 1.0.0\n\n- First.\n\n"
    notes = f"# Fixed issues\n\n{part.format('k_trim')}# Features\n\n{part.format('Added `k_peel`.')}"
    repo.commit({HEADER: header("open", "peel", "trim", "slice"), NOTES: notes}, tag="v1.1.0")
    assert found(repo, exit=1) == ["missing-from-notes:k_slice"]
    repo.run("check", "--fix")
    assert "k_slice" in repo.read(NOTES).partition("# Features")[2]


def test_the_section_that_appeared_between_two_tags(repo):
    notes = "## K 0.3.0\n\n- Added `k_open`.\n\n## K 0.2.0\n\n- First.\n"
    repo.commit({HEADER: header("open"), NOTES: notes}, tag="suite-5.0.0")
    notes = f"## K 0.4.0\n\n- Added `k_peel`.\n\n{notes}"
    repo.commit({HEADER: header("open", "peel"), NOTES: notes}, tag="suite-5.1.0")
    repo.commit(
        {HEADER: header("open", "peel", "slice", "dice"), NOTES: f"## K 0.5.0\n\n- k_slice\n\n{notes}"}
    )
    assert found(repo, "suite-5.1.0") == []
    assert found(repo, exit=1) == ["missing-from-notes:k_dice"]


def test_the_version_macros_say_which_section(repo):
    repo.commit({HEADER: header("open", version="7.3.0")}, tag="suite-5.0.0")
    repo.commit({HEADER: header("open", "peel", version="7.4.0")}, tag="suite-5.0.1")
    repo.commit(
        {NOTES: "## 7.5.0\n\n- Added k_dice.\n\n## 7.4.0\n\n- Added k_peel.\n\n## 7.3.0\n\n- Added k_open.\n"}
    )
    assert found(repo, "suite-5.0.1") == []


@pytest.mark.parametrize(("own", "expected"), [("2.0.0", []), ("1.1.0", ["2.0.0"])])
def test_the_library_s_own_number_is_judged(repo, own, expected):
    repo.commit({HEADER: header("open", "old")}, tag="suite-5.0.0")
    notes = f"## K {own} for Suite 5.1.0\n\n- Removed k_old.\n\n## K 1.0.0 for Suite 5.0.0\n\n- First.\n"
    repo.commit({HEADER: header("open"), NOTES: notes}, tag="suite-5.1.0")
    findings = repo.json("check")["findings"]
    assert [f["suggestion"] for f in findings if f["rule"] == "version-too-low"] == expected


@pytest.mark.parametrize(
    ("notes", "refusal"),
    [
        ("## 0.7.3\n\n- Faster.\n\n## 0.7.2\n\n- First.\n", "CHANGELOG.md:1: no section matches any tag"),
        ("## Spring\n\n- Faster.\n" * 9, "no heading that names a release"),
        ("See https://example.org/k/releases\n", "no heading that names a release"),
        (f"commit {'0ab2' * 10}\nAuthor: T <t@example.org>\n\n    Bump (1.1.0)\n", "a log of commits"),
    ],
)
def test_a_file_that_is_not_about_these_tags_is_refused(repo, notes, refusal):
    repo.commit({HEADER: header("open"), NOTES: notes}, tag="v1.0.0")
    repo.commit({HEADER: header("open", "peel")}, tag="v1.1.0")
    assert refusal in repo.run("check", "--notes", NOTES, "--fix", exit=2).stderr
    assert repo.read(NOTES) == notes


@pytest.mark.parametrize("arguments", [(), ("--notes", "docs/relnotes/*.md")])
def test_one_file_a_release(repo, arguments):
    log = f"commit {'0ab2' * 10}\nAuthor: T <t@example.org>\n\nVersion 1.2.0\n"
    repo.commit({HEADER: header("open"), "docs/relnotes/v1.0.0.md": "First.\n", "CHANGES": log}, tag="v1.0.0")
    later = {
        "docs/relnotes/v1.1.0.md": "- Added `k_peel`.\n",
        "docs/relnotes/v1.2.0.md": "# Highlights\n\n## CUDA 12.0\n\n# New\n\n- `k_slice`\n",
    }
    repo.commit({HEADER: header("open", "peel", "slice", "dice"), **later}, tag="v1.2.0")
    (finding,) = repo.json("check", *arguments, exit=1)["findings"]
    assert (finding["symbol"], finding["file"]) == ("k_dice", "docs/relnotes/v1.2.0.md")
    repo.commit({HEADER: header("open", "peel", "slice", "dice", "mash")}, tag="v1.3.0")
    (finding,) = repo.json("check", *arguments, exit=1)["findings"]
    assert (finding["symbol"], finding["file"]) == ("k_mash", "docs/relnotes/v1.3.0.md")


def test_a_fragment_is_an_entry_until_the_tag(repo):
    settings = f'[[notes]]\npath = "{NOTES}"\nfragments = "changes"\n'
    repo.commit({HEADER: header("open"), "apidoc.toml": settings}, tag="v1.0.0")
    repo.commit(
        {HEADER: header("open", "peel"), "changes/1.added.md": "`k_peel`", "changes/2.added.md": "`k_open`"}
    )
    (finding,) = repo.json("check", exit=1)["findings"]
    assert (finding["rule"], finding["file"]) == ("wrong-in-notes", "changes/2.added.md")
    repo.git("tag", "v1.1.0")
    assert found(repo, exit=1) == ["missing-from-notes:k_peel"]
