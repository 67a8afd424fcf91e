import pytest

HEADER = {"include/k.h": "int k_run(void);\n"}


def entries(repo, *arguments):
    text = repo.run("notes", "--commits", *arguments).stdout
    return [line for line in text.splitlines() if line.startswith(("- ", "### "))]


def test_subjects_become_entries(repo):
    repo.commit(HEADER, tag="v1.0.0")
    subjects = [
        "fix(io): a <leak> (#7)",
        "[Feature](conv): more sizes",
        "docs: typo",
        "Tidy up",
        "perf!: k_run",
    ]
    for subject in subjects:
        repo.commit(message=subject)
    assert entries(repo) == [
        *("### Fixes", r"- io: a \<leak\> (#7)"),
        *("### Other changes", "- conv: more sizes", "- `k_run`"),
    ]


@pytest.mark.parametrize(
    ("remote", "merge", "link"),
    [
        ("git@github.com:o/k.git", "Merge pull request #7 from o/b", "[#7](https://github.com/o/k/pull/7)"),
        (
            "https://user:secret@gitlab.example.org:8443/a/b/k",
            "Merge branch 'b'\n\nSee merge request a/b/k!7",
            "[!7](https://gitlab.example.org:8443/a/b/k/-/merge_requests/7)",
        ),
        ("https://example.org/k.git", "Merge pull request #7 from o/b", "#7"),
    ],
)
def test_a_merged_commit_links_to_its_pull_request(repo, remote, merge, link):
    repo.git("remote", "add", "origin", remote)
    repo.commit(HEADER, tag="v1.0.0")
    repo.commit(message="fix: pushed")
    repo.git("switch", "-qc", "b")
    repo.commit(message="fix: merged")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", merge, "b")
    assert entries(repo)[1:] == ["- pushed", f"- merged ({link})"]


def test_what_the_old_release_got_by_cherry_pick_is_left_out(repo):
    repo.commit(HEADER, tag="v1.0.0")
    fixes = [repo.commit({name: name}, message=f"fix: {name} (#1)") for name in ("a", "b", "c", "d")]
    repo.git("switch", "-qc", "1.0.x", "v1.0.0")
    repo.commit({"a": "a"}, message="The same patch")
    repo.commit({"b": "adapted"}, message=f"Adapted\n\n(cherry picked from commit {fixes[1]})")
    repo.commit({"c": "adapted"}, message="fix: c (#1) (#2)", tag="v1.0.1")
    repo.git("switch", "-q", "main")
    repo.commit(tag="v1.1.0")
    assert entries(repo, "v1.1.0") == ["### Fixes", "- d (#1)"]


def test_neither_a_commit_nor_its_revert_is_listed(repo):
    repo.commit(HEADER, tag="v1.0.0")
    for name in ("undone", "redone"):
        repo.commit({name: name}, message=f"feat: {name}")
        repo.git("revert", "--no-edit", "HEAD")
    repo.git("revert", "--no-edit", "HEAD")
    repo.commit(message="fix: rebased (#4)")
    repo.commit(message="revert: fix: rebased (#5)")
    repo.git("switch", "-qc", "b")
    repo.commit({"b": "b"}, message="fix: merged")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "b")
    repo.git("revert", "--no-edit", "-m", "1", "HEAD")
    assert entries(repo) == ["### Other changes", "- redone"]
