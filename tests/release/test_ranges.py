"""Which release a revision is compared with."""

import pytest


def header(*names, version=None):
    macros = "".join(
        f"#define K_{part} {n}\n" for part, n in zip(("MAJOR", "MINOR", "PATCH"), version or (), strict=False)
    )
    return {"include/k.h": macros + "".join(f"int k_{name}(void);\n" for name in names)}


def sides(repo, *arguments):
    result = repo.json("diff", *arguments)
    return result["old"], result["new"]


@pytest.fixture
def branched(repo):
    """Each release is tagged on a branch of its own, so main descends from none."""
    for version in ("1.0.0", "1.1.0"):
        repo.commit(header("a"))
        repo.git("switch", "-qc", f"r{version}")
        repo.commit(header("a"), tag=f"v{version}")
        repo.git("switch", "-q", "main")
    return repo


def test_a_clean_tagged_work_tree_is_its_release_and_an_edited_one_follows_it(repo):
    repo.commit(header("a"), tag="v1.0.0")
    repo.commit(header("a", "b"), tag="v1.1.0")
    assert sides(repo) == ("v1.0.0", "v1.1.0")
    repo.write(header("a", "b", "c"))
    assert sides(repo) == ("v1.1.0", "work tree")
    assert sides(repo, "v1.0.0") == ("v1.0.0", "work tree")


def test_pre_releases_are_skipped_unless_named(repo):
    repo.commit(header("a"), tag="v1.0.0")
    repo.commit(header("a", "b"), tag="v1.1.0-rc.1")
    repo.commit(header("a", "b", "c"), tag="v1.1.0")
    assert sides(repo) == ("v1.0.0", "v1.1.0")
    assert sides(repo, "v1.1.0-rc.1") == ("v1.1.0-rc.1", "v1.1.0")


def test_a_candidate_with_a_prefix_of_its_own_follows_the_last_release(repo):
    repo.commit(header("a"), tag="k-1_0_0")
    repo.commit(header("a", "b"), tag="rc-1_1_0-1")
    assert repo.json("diff", "k-1_0_0", "rc-1_1_0-1")["new"] == "rc-1_1_0-1"
    assert "Since k-1_0_0" in repo.run("notes", "rc-1_1_0-1").stdout


def test_releases_need_not_be_ancestors(branched):
    branched.commit(header("a", "b"))
    assert sides(branched) == ("v1.1.0", "work tree")


def test_a_later_backport_changes_nothing(branched):
    branched.git("switch", "-q", "r1.0.0")
    branched.commit(header("a", "fix"), tag="v1.0.1")
    assert sides(branched) == ("v1.0.0", "v1.0.1")
    branched.git("switch", "-q", "r1.1.0")
    assert sides(branched) == ("v1.0.0", "v1.1.0")


@pytest.mark.parametrize(
    "evidence",
    [
        {"CHANGELOG.md": "# Changes\n\n## Unreleased\n\n## 1.0.0\n\n- First.\n"},
        header("a", version=(1, 0, 1)),
    ],
)
def test_a_maintenance_branch_is_known_by_its_notes_or_its_version_macros(branched, evidence):
    branched.git("switch", "-q", "r1.0.0")
    branched.commit(evidence)
    assert sides(branched) == ("v1.0.0", "work tree")


def test_stale_notes_never_lower_the_baseline_below_an_ancestor(repo):
    repo.commit(header("a") | {"CHANGELOG.md": "## 1.0.0\n\n- First.\n"}, tag="v1.0.0")
    repo.commit(header("a", "b"), tag="v1.1.0")
    repo.commit(header("a", "b", "c"))
    assert sides(repo) == ("v1.1.0", "work tree")


def test_the_earliest_tag_is_a_first_release(repo):
    repo.commit(header("a"), tag="v1.0.0")
    assert sides(repo) == (None, "v1.0.0")


def test_no_tags_is_an_error_until_the_settings_say_so(repo):
    repo.commit(header("a"))
    assert "git fetch --tags" in repo.run("diff", exit=2).stderr
    repo.write({"apidoc.toml": '[releases]\nbaseline = "none"\n'})
    assert sides(repo) == (None, "work tree")


def test_a_fixed_baseline(branched):
    branched.commit({"apidoc.toml": '[releases]\nbaseline = "v1.0.0"\n'})
    assert sides(branched) == ("v1.0.0", "work tree")


@pytest.mark.parametrize("command", ["diff", "history"])
def test_a_shallow_clone_names_the_commands_that_fix_it(repo, tmp_path, command):
    repo.commit(header("a"), tag="v1.0.0")
    repo.commit(header("a", "b"), tag="v1.1.0")
    clone = repo.clone(tmp_path / "clone", "--depth=1")
    assert "git fetch --unshallow && git fetch --tags" in clone.run(command, exit=2).stderr
    clone.git("fetch", "-q", "--unshallow")
    clone.run(command)


def test_unreadable_text_is_not_compared_only_where_it_differs(repo):
    broken = "int k_a(void);\nK_DECLARE({});\n"
    repo.commit({"include/k.h": broken.format("k_x")}, tag="v1.0.0")
    repo.write({"include/k.h": broken.format("k_x") + "int k_b(void);\n"})
    result = repo.json("diff")
    assert [change["name"] for change in result["changes"]] == ["k_b"]
    assert any(d["level"] == "note" and d["line"] == 2 for d in result["diagnostics"])
    repo.write({"include/k.h": broken.format("k_y"), "CHANGELOG.md": "## 1.0.0\n"})
    for command in ("diff", "notes", "check"):
        assert "include/k.h" in repo.run(command).stdout
    (entry,) = repo.json("diff")["not_compared"]
    assert entry["line"] == 2 and "headers.defines" in entry["reason"]
    assert len(repo.json("diff", "-D", "K_DECLARE(name)=typedef void *name")["changes"]) == 2


def test_headers_that_match_nothing_on_one_side_are_no_removal(repo):
    repo.commit({"k.h": "int k_a(void);"}, tag="v1.0.0")
    repo.commit({"k.h": None} | header("a"), tag="v1.1.0")
    assert (
        "No header matches k.h at v1.1.0"
        in repo.run("diff", "v1.0.0", "v1.1.0", "--header", "k.h", exit=2).stderr
    )
    assert repo.json("diff")["changes"] == []


def test_a_project_that_tags_only_pre_releases(repo):
    repo.commit(header("a"), tag="v0.1.0-beta")
    repo.commit(header("a", "b"), tag="v0.2.0-beta")
    assert sides(repo) == ("v0.1.0-beta", "v0.2.0-beta")
    repo.commit(header("a", "b", "c"))
    assert sides(repo) == ("v0.2.0-beta", "work tree")


def test_a_candidate_for_the_first_release_follows_the_one_before_it(repo):
    for tag in ("v1.0.0-rc.1", "v1.0.0-rc.2", "v1.0.0"):
        repo.commit(header("a"), tag=tag)
    repo.git("switch", "-q", "--detach", "v1.0.0-rc.2")
    assert "as in v1.0.0-rc.1" in repo.run("notes", "v1.0.0-rc.2").stdout


@pytest.mark.parametrize(
    ("main_moved_on", "on_the_release_branch"),
    [(True, {"CHANGELOG.md": "## 2.0.0\n\n## 0.9.0\n"}), (True, {}), (False, {})],
)
def test_stale_notes_do_not_choose_over_a_newer_release_branch(repo, main_moved_on, on_the_release_branch):
    repo.commit(header("a") | {"CHANGELOG.md": "## 0.9.0\n\n- First.\n"}, tag="v0.9.0")
    if main_moved_on:
        repo.commit(header("a", "b"))
    repo.git("switch", "-qc", "r2")
    repo.commit(on_the_release_branch, tag="v2.0.0")
    repo.git("switch", "-q", "main")
    repo.commit(header("a", "c"))
    assert sides(repo) == ("v2.0.0", "work tree")


def test_a_maintenance_branch_that_is_merged_upwards_keeps_its_own_release(repo):
    repo.commit(header("a") | {"CHANGELOG.md": "## 1.0.0\n\n- First.\n"}, tag="v1.0.0")
    repo.git("switch", "-qc", "r1")
    repo.commit({"fix.c": ""})
    repo.git("switch", "-q", "main")
    repo.commit(header("b") | {"CHANGELOG.md": "## 2.0.0\n\n## 1.0.0\n"})
    repo.git("merge", "-q", "--no-edit", "r1")
    repo.git("tag", "v2.0.0")
    repo.git("switch", "-q", "r1")
    repo.commit({"fix.c": ";"})
    assert sides(repo) == ("v1.0.0", "work tree")


@pytest.mark.parametrize("notes", [{}, {"CHANGELOG.md": "## 2.0.0\n\n## 1.1.0\n"}])
def test_a_shallow_clone_that_may_lack_the_newest_tag_gives_no_answer(repo, tmp_path, notes):
    repo.commit(header("a"), tag="v1.1.0")
    repo.commit(header("a", "b") | notes, tag="v2.0.0")
    repo.commit(header("a"))
    clone = repo.clone(tmp_path / "clone", "--depth=1")
    clone.git("fetch", "-q", "--depth=1", "origin", "tag", "v1.1.0")
    assert "git fetch --unshallow" in clone.run("diff", exit=2).stderr
    clone.git("fetch", "-q", "--depth=1", "origin", "tag", "v2.0.0")
    clone.run("diff", exit=0 if notes else 2)
    assert sides(repo.clone(tmp_path / "deeper", "--depth=2")) == ("v2.0.0", "work tree")


def test_entries_count_under_unreleased_once_the_numbered_release_is_branched_off(repo):
    repo.commit(header("a") | {"CHANGELOG.md": "## 1.0.0\n"}, tag="v1.0.0")
    notes = "## Unreleased\n\n- Added k_c.\n\n## 1.1.0\n\n- Added k_b.\n\n## 1.0.0\n"
    repo.commit(header("a", "b", "c") | {"CHANGELOG.md": notes})
    repo.run("check")
    assert "k_c" in repo.run("check", "--base", "HEAD~", exit=1).stdout


def test_numbering_that_starts_afresh_is_known_by_ancestry(repo):
    notes = "## 3.1.0\n\n- Added `k_b`.\n\n## 3.0.0\n"
    repo.commit(header("a"), tag="v3.0.0")
    repo.commit(header("a", "b") | {"CHANGELOG.md": notes}, tag="v3.1.0")
    notes = f"## 0.1.0\n\n- Added `k_c`.\n\n{notes}"
    repo.commit(header("a", "b", "c") | {"CHANGELOG.md": notes}, tag="v0.1.0")
    assert sides(repo) == ("v3.1.0", "v0.1.0")
    assert repo.json("check")["findings"] == []
    notes = f"## Unreleased\n\n- Added `k_d`.\n\n{notes}"
    repo.commit(header("a", "b", "c", "d") | {"CHANGELOG.md": notes})
    assert sides(repo) == ("v0.1.0", "work tree")
    assert repo.json("check")["findings"] == []


def test_a_tag_that_opens_a_version_comes_before_it(repo):
    for tag in ("v1.0", "v1.2a", "v1.2", "v1.4a"):
        repo.commit(header("a"), tag=tag)
    repo.commit(header("a", "b"))
    assert sides(repo) == ("v1.2", "work tree")
    repo.run("notes", "v1.2a", "v1.2")


@pytest.mark.parametrize("settings", [{}, {"apidoc.toml": '[releases]\nbaseline = "none"\n'}])
@pytest.mark.parametrize("heading", ["Unreleased", "0.2.0"])
def test_with_no_tags_a_pull_request_is_checked_against_its_merge_base(repo, settings, heading):
    notes = "## {}\n\n- Added `k_a`.\n{}\n## 0.1.0\n\n- Added `k_b`.\n"
    repo.commit(header("a", "b") | settings | {"CHANGELOG.md": notes.format(heading, "")})
    repo.git("switch", "-qc", "pr")
    repo.commit(header("a"))
    findings = repo.json("check", "--base", "main", exit=1)["findings"]
    assert [(f["rule"], f["symbol"]) for f in findings if f["severity"] == "error"] == [
        ("missing-from-notes", "k_b")
    ]
    repo.commit({"CHANGELOG.md": notes.format("0.2.0", "- Removed `k_b`.\n")})
    repo.run("check", "--base", "main")
