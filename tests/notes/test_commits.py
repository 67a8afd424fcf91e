import pytest

from apidoc.notes.commit_messages import announced_breaks, read_subject

HEADER = {"include/k.h": "int k_run(void);\n"}


def entries(repo, *arguments):
    text = repo.run("notes", "--commits", *arguments).stdout
    return [line for line in text.splitlines() if line.startswith(("- ", "### "))]


def test_subjects_become_entries(repo):
    repo.commit(HEADER, tag="v1.0.0")
    subjects = [
        "\ufefffix(io): a <leak> (#7)",
        "[Feature](conv): more sizes",
        "docs: typo",
        "Tidy up",
        "perf: k_run",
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
    repo.commit(message="Release 1.1.0", tag="v1.1.0")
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


@pytest.mark.parametrize(
    ("subject", "scope", "text", "is_fix"),
    [
        ("cuda : fix the tail", "cuda", "fix the tail", True),
        ("cpu: x64: add bf16", "cpu: x64", "add bf16", False),
        ("Add: bf16 kernels [skip ci]", "Add", "bf16 kernels", False),
        ("[huf] Fixed a read", "huf", "Fixed a read", True),
        ("[Fix][io] a leak", "io", "a leak", True),
        ("fix(build):link on Arm", "build", "link on Arm", True),
        ("feat: fix the seed", None, "fix the seed", False),
        ("lib, tests: add a hook", "lib, tests", "add a hook", False),
        ("musa: fix typo in the tail", "musa", "fix typo in the tail", True),
        ("Refactor and enable FP16", None, "Refactor and enable FP16", False),
        ("revert: wider loads", "revert", "wider loads", False),
        ("Fixed-point k::mul is faster", None, "Fixed-point k::mul is faster", False),
    ],
)
def test_a_subject_is_read_in_any_style(subject, scope, text, is_fix):
    read = read_subject(subject)
    assert (read.scope, read.text, read.is_fix, read.is_upkeep) == (scope, text, is_fix, False)


def test_upkeep_is_left_out_and_counted(repo):
    repo.commit(HEADER, tag="v1.0.0")
    for subject in ("ci : bump the runner", "Chore: names", "gpu: tests: more", "v1.1", "Fix a race"):
        repo.commit({"k.c": subject}, message=subject)
    repo.commit({"tests/é.c": "", ".github/a.yml": "", "README.md": ""}, message="Fix a flake")
    repo.commit({"include/bench/a.inc": "", "README.md": ""}, message="Time it")
    assert entries(repo) == ["### Fixes", "- Fix a race", "### Other changes", "- Time it"]
    assert "Left out 5 of 7 commits: 5 on tests, docs or upkeep." in repo.run("notes", "--commits").stderr


@pytest.mark.parametrize(
    ("body", "breaks"),
    [
        (
            "* fix: a\r\n\r\nBREAKING CHANGE: b\r\nand c\r\n\r\n* fix: d\r\n\r\nBREAKING-CHANGE: e",
            ["b and c", "e"],
        ),
        ("BREAKING CHANGE: a\nSigned-off-by: b", ["a"]),
        ("BREAKING CHANGE: a\n* fix(io): b", ["a"]),
        ("BREAKING CHANGES:\n\n- a\n- b\n\nThanks.", ["a", "b"]),
        ("BREAKING CHANGE:\n\n* fix: b", [""]),
        ("BREAKING CHANGE: None.\n", []),
        ("It is no BREAKING CHANGE: a stays.", []),
    ],
)
def test_footers(body, breaks):
    assert list(announced_breaks(body)) == breaks


def test_breaks_stand_among_the_breaks(repo):
    repo.commit(HEADER | {"CHANGELOG.md": "# Log\n\n## 1.0.0\n\n### Added\n\n- All.\n"}, tag="v1.0.0")
    repo.commit(message="fix: rounding (#2)\n\nBREAKING CHANGE: halves round to even\n\n* fix: a typo")
    repo.commit({"include/k.h": "int k_run(void);\nint k_new(void);\n"}, message="build!: require C11")
    assert entries(repo)[:3] == ["### Breaking changes", "- halves round to even (#2)", "- require C11"]
    text = repo.run("notes", "--commits").stdout
    assert "Commits announce 2 breaking changes." in text and "Nothing breaks" not in text
    assert text.count("require C11") == 1 and "- rounding (#2)" in text
    repo.run("notes", "--commits", "--write")
    written = (repo.path / "CHANGELOG.md").read_text()
    assert "### Breaking changes\n\n- halves round to even (#2)\n- require C11" in written


def test_the_title_of_a_pull_request_stands_for_its_steps(repo):
    repo.commit(HEADER, tag="v1.0.0")
    repo.git("switch", "-qc", "dev")
    for subject in ("Add one", "Add two"):
        repo.commit(message=subject)
    repo.git("switch", "-qc", "b")
    for subject in ("try a table", "try again", "fix: a leak"):
        repo.commit(message=subject)
    for target, source, number, title in (("dev", "b", 7, "Faster sums"), ("main", "dev", 8, "Spring")):
        repo.git("switch", "-q", target)
        repo.git("merge", "-q", "--no-ff", "-m", f"Merge pull request #{number} from o/b\n\n{title}", source)
    assert entries(repo) == [
        *("### Fixes", "- a leak (#7)"),
        *("### Other changes", "- Add one", "- Add two", "- Faster sums (#7)"),
    ]
