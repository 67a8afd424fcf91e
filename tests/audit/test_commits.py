"""The commit that made a change shows which entry tells of it, where no name does."""

import pytest

from apidoc import Project
from apidoc.render.findings import groups_of

EARLIER = "## 1.0.0\n- The first release, with a cache.\n"


def header(names):
    return "".join(f"/** It. */\nint {name}(void);\n" for name in ["k_open", *names.split()])


def notes(*entries):
    return "## 1.1.0\n" + "".join(f"- {entry}\n" for entry in entries) + EARLIER


@pytest.fixture
def library(repo):
    repo.commit({"k.h": header("k_old"), "CHANGELOG.md": EARLIER}, "v1.0.0")
    return repo


def shown(repo, *entries):
    repo.commit({"CHANGELOG.md": notes(*entries)}, "v1.1.0", "Release 1.1.0")
    findings = Project(repo.path).check(new="v1.1.0").findings
    return groups_of(finding for finding in findings if finding.rule == "missing-from-notes")


@pytest.mark.parametrize(
    ("title", "entry", "severity"),
    [
        ("Rework the binding (#812)", "More ways to listen (#812).", "warning"),
        ("Rework the binding (#812)", "More ways to listen (#81).", "error"),
        ("Rework the binding (#812)", "Known issues:\n  - Few ways to listen (#812).", "error"),
        ("Let sockets be abstract", "Linux: abstract sockets.", "error"),
    ],
)
def test_an_entry_on_the_commit_stands_for_its_function(library, title, entry, severity):
    library.commit({"k.h": header("k_old k_bind2")}, message=title)
    (group,) = shown(library, entry)
    assert (group.first.symbol, group.severity) == ("k_bind2", severity)


def test_an_entry_may_cite_the_commit(library):
    commit = library.commit({"k.h": header("")}, message="Tidy")
    (group,) = shown(library, f"Simpler start-up ({commit[:7]}).")
    assert (group.severity, group.first.line) == ("warning", 2)


def test_a_merge_has_the_number_of_the_pull_request(library):
    library.git("switch", "-qc", "work")
    library.commit({"k.h": header("k_old k_bind2")})
    library.git("switch", "-q", "main")
    library.git("merge", "--no-ff", "-m", "Merge pull request #77 from a/work", "work")
    assert [group.severity for group in shown(library, "More ways to listen. PR 77")] == ["warning"]


@pytest.mark.parametrize(("more", "severity"), [(0, "warning"), (9, "error")])
def test_an_entry_that_came_with_the_change_counts_unless_a_whole_section_did(library, more, severity):
    entries = ["More ways to listen.", *(f"Step {number} is faster." for number in range(more))]
    library.commit({"k.h": header("k_old k_bind2"), "CHANGELOG.md": notes(*entries)})
    assert [group.severity for group in shown(library, *entries)] == [severity]


def test_a_list_of_names_must_be_complete_whatever_the_commits_say(library):
    library.commit({"k.h": header("k_old k_peel k_dice k_bind2")}, message="Rework (#812)")
    (group,) = shown(library, "Added:\n  - `k_peel`\n  - `k_dice`", "More ways to listen (#812).")
    assert (group.first.symbol, group.severity) == ("k_bind2", "error")


def test_a_commit_that_only_uses_a_struct_did_not_change_it(repo):
    struct = "/** It. */ typedef struct {{ {} int size; }} k_plan;\n\n\nint k_run(k_plan *plan);\n"
    repo.commit({"k.h": struct.format(""), "CHANGELOG.md": EARLIER}, "v1.0.0")
    repo.commit({"k.h": struct.format("int depth;")}, message="Tidy")
    repo.commit({"k.h": repo.read("k.h") + "// Frozen: k_plan\n"}, message="Rework (#812)")
    (group,) = shown(repo, "More ways to listen (#812).")
    assert (group.first.symbol, group.severity) == ("k_plan", "error")


def test_reading_the_commits_runs_no_program_of_the_repository(library, tmp_path):
    library.git("config", "diff.spy.textconv", f"touch {tmp_path / 'ran'}; cat")
    library.git("config", "diff.external", f"touch {tmp_path / 'ran'}")
    library.commit({"k.h": header("k_old k_bind2"), ".gitattributes": "* diff=spy\n"})
    assert [group.severity for group in shown(library, "Faster.")] == ["error"]
    assert not (tmp_path / "ran").exists()


def test_a_commit_counts_only_for_the_notes_file_that_it_wrote_in(library):
    entry = "Linux: abstract sockets."
    library.commit({"k.h": header("k_old k_bind2"), "CHANGELOG.md": notes(entry), "NEWS.md": notes("k_bind")})
    library.commit({"NEWS.md": notes(entry)}, "v1.1.0")
    findings = Project(library.path, notes=["NEWS.md", "CHANGELOG.md"]).check(new="v1.1.0").findings
    levels = {finding.file: finding.severity for finding in findings if finding.rule == "missing-from-notes"}
    assert levels == {"CHANGELOG.md": "warning", "NEWS.md": "error"}
