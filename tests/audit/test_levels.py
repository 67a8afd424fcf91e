"""Each row of the table of levels, in a release and in a pull request."""

import re
from pathlib import Path

import pytest

from apidoc import Project
from apidoc.audit.levels import COMPATIBLE, LEVELS

FIRST = "## 1.0.0\n\n- First.\n"
SETTINGS = '[[notes]]\npath = "CHANGELOG.md"\n'


def fn(names, comment="It."):
    return "".join(f"/** {comment} */\nint {name}(void);\n" for name in names.split())


KEPT = fn("k_open")
OLD = KEPT + fn("k_stop")
NEW = OLD + fn("k_zoom")
GOING = KEPT + fn("k_stop", "@deprecated")


def pending(*lines, first=FIRST):
    return "## Unreleased\n\n" + "".join(f"{line}\n" for line in lines) + f"\n{first}"


@pytest.fixture
def library(repo):
    repo.commit({"include/k.h": OLD, "CHANGELOG.md": FIRST}, tag="v1.0.0")
    return repo


def rows(library, **arguments):
    findings = Project(library.path).check(**arguments).findings
    levels = {row.why: row.severity for row in LEVELS}
    missing = [finding for finding in findings if finding.rule == "missing-from-notes"]
    assert all(finding.severity == levels[finding.why] for finding in missing)
    return " ".join(sorted({finding.why for finding in missing}))


RELEASES = [
    (OLD + "#define K_FAST 1\n", pending(), "compatible"),
    (OLD + fn("k_internal_zoom"), pending(), "marked-internal"),
    (OLD + "static inline int k_zoom(void) { return 2; }", pending(), "detail"),
    (GOING, pending(first=f"{FIRST}- Deprecated `k_stop`.\n"), "foretold"),
    (NEW, pending(first=f"{FIRST}- Added `k_zoom`.\n"), "other-release"),
    (GOING, pending("- All the old calls are deprecated."), "blanket"),
    (NEW + fn("k_pan k_tilt"), pending("### Added", "- `k_pan`", "- `k_tilt`"), "left-out"),
    (OLD + fn("k_zoom_image"), pending("- Added zooming, for now of small pictures."), "similar-words"),
    (NEW, pending("- Larger pictures (#7)."), "same-commit"),
    (NEW, pending("- Faster."), "unannounced"),
    (NEW, pending("- Added Zoom."), ""),
]
PULL_REQUESTS = [
    (NEW, pending("- Faster."), "nothing-written"),
    (NEW, pending("- Faster.", "### Added"), "nothing-written"),
    (OLD + "static inline int k_zoom(void) { return 2; }", pending("- Faster."), "nothing-written"),
    (GOING, pending("- Faster."), "nothing-written"),
    (NEW, pending("- Faster.", "- Larger pictures."), "own-words"),
    (NEW, pending("- Faster, and larger pictures."), "own-words"),
    (KEPT, pending("- Faster.", "- Removed many functions."), "break-not-named"),
    (KEPT, pending("- Faster.", "- Goodbye, `k_stop`."), ""),
    (NEW + fn("k_pan k_tilt"), pending("- Faster.", "### Added", "- `k_pan`", "- `k_tilt`"), "left-out"),
    (NEW, "## Whatever comes\n\n- Added `k_zoom`.\n\n" + pending("- Faster."), ""),
    (NEW, pending("- Faster.", first=f"{FIRST}- Larger pictures.\n"), "nothing-written"),
    (NEW, pending("- Faster.", first=f"{FIRST}- Added `k_zoom`.\n"), "other-release"),
]


@pytest.mark.parametrize(("header", "notes", "why"), RELEASES)
def test_a_release(library, header, notes, why):
    library.commit({"include/k.h": header}, message="Work (#7)")
    library.commit({"CHANGELOG.md": notes})
    assert rows(library) == why


@pytest.mark.parametrize(("header", "notes", "why"), PULL_REQUESTS)
def test_a_pull_request(library, header, notes, why):
    library.commit({"CHANGELOG.md": pending("- Faster.")})
    library.commit({"include/k.h": header, "CHANGELOG.md": notes})
    assert rows(library, base="HEAD~") == why


def test_a_helper_macro_is_a_convenience(repo):
    repo.commit({"include/k.h": OLD + "#define K_TWICE(n) (2 * (n))\n", "CHANGELOG.md": FIRST}, tag="v1.0.0")
    repo.commit({"include/k.h": OLD})
    assert rows(repo) == rows(repo, base="HEAD~") == "convenience"


def test_a_release_from_before_the_notes(library):
    library.commit({"include/k.h": NEW}, tag="v1.1.0")
    library.commit({"CHANGELOG.md": "## 1.2.0\n\n- Faster.\n"}, tag="v1.2.0")
    assert rows(library, new="v1.1.0", notes_at="v1.2.0") == "before-the-notes"


@pytest.mark.parametrize(
    ("older", "why"),
    [("- Added Zoom.", "nothing-written"), ("- Added `k_z*`.", "nothing-written"), ("- `k_zoom`", "")],
)
def test_an_older_entry_covers_only_what_it_names(library, older, why):
    library.commit({"CHANGELOG.md": pending(older)})
    library.commit({"include/k.h": NEW})
    assert rows(library, base="HEAD~") == why


def test_a_second_break_of_one_function_is_the_pull_request_s_own(library):
    library.commit({"include/k.h": KEPT + "int k_stop(int a);"})
    library.commit({"include/k.h": KEPT + "int k_stop(int a, int b);"})
    library.commit({"include/k.h": KEPT + "int k_stop(int first, int b);"})
    assert (rows(library, new="HEAD~", base="HEAD~2"), rows(library, base="HEAD~")) == ("nothing-written", "")


def test_notes_that_are_written_at_the_release(library):
    library.commit({"include/k.h": NEW, "apidoc.toml": SETTINGS + 'written = "release"\n'})
    assert rows(library) == rows(library, base="HEAD~") == "written-at-release"
    library.commit({"CHANGELOG.md": f"## 1.1.0 - TBD\n\n{FIRST}"})
    assert rows(library, base="HEAD~") == ""
    library.commit({"CHANGELOG.md": f"## 1.1.0\n\n- Faster.\n\n{FIRST}"})
    assert rows(library) == rows(library, base="HEAD~") == "unannounced"


def test_only_the_required_verbs_are_asked_for(library):
    settings = SETTINGS + 'require = ["removed", "changed"]\n'
    library.commit({"include/k.h": KEPT + fn("k_zoom"), "apidoc.toml": settings})
    findings = library.json("check", exit=1)["findings"]
    assert [(f["symbol"], f["why"]) for f in findings if f["rule"].endswith("notes")] == [
        ("k_stop", "unannounced")
    ]


def test_a_level_from_the_settings_says_so(library):
    library.commit({"include/k.h": KEPT, "apidoc.toml": '[rules]\nmissing-from-notes = "warning"\n'})
    whys = {finding["rule"]: finding["why"] for finding in library.json("check")["findings"]}
    assert whys == {"missing-from-notes": "settings", "removed-without-deprecation": "default"}


def test_one_omission_in_three_files_is_one_message(library):
    names = ["a.md", "b.md", "c.md"]
    library.commit({"include/k.h": NEW} | dict.fromkeys(names, pending()))
    said = library.run("check", *(f"--notes={name}" for name in names), exit=1).stdout
    assert said.startswith(
        "a.md:1: error [missing-from-notes] k_zoom, a new function, is missing from the section "
        '"Unreleased".\n'
        "    Also missing from b.md:1, c.md:1.\n\n1 error,"
    )


def test_each_row_is_tried_here_and_stands_in_the_manual():
    tried = Path(__file__).read_text()
    assert [row.why for row in LEVELS[LEVELS.index(COMPATIBLE) :] if f'"{row.why}"' not in tried] == []
    manual = (Path(__file__).parents[2] / "docs/check.md").read_text()
    shown = re.findall(r"^\| `([a-z-]+)` \| (error|warning) \| (.*) \|$", manual, re.MULTILINE)
    assert sorted(shown) == sorted((row.why, row.severity, row.when) for row in LEVELS)


@pytest.mark.parametrize(("others", "why"), [(0, "left-out"), (8, "own-words")])
def test_a_large_pull_request_is_not_held_to_a_list(library, others, why):
    listed = "## 1.0.0\n\n### Added\n\n- `k_run`\n- `k_stop`\n"
    library.commit({"include/k.h": "int k_run(void); int k_stop(void);", "CHANGELOG.md": listed})
    library.git("tag", "-f", "v1.0.0")
    names = ["k_sum", *(f"k_fft_{letter * 3}" for letter in "abcdefgh"[:others])]
    header = "int k_run(void); int k_stop(void);" + "".join(f"int {name}(void);" for name in names)
    library.commit({"include/k.h": header, "CHANGELOG.md": f"## Unreleased\n\n- More maths.\n\n{listed}"})
    assert rows(library, base="HEAD~") == why


@pytest.mark.parametrize(("times", "exit"), [(1, 0), (2, 1)])
def test_a_false_name_that_is_only_moved_is_not_the_pull_request_s(library, times, exit):
    library.commit({"CHANGELOG.md": pending("- Added `k_nowhere`.")})
    library.commit({"CHANGELOG.md": pending("- Added `k_nowhere`, at last.\n" * times)})
    library.run("check", "--base", "HEAD~", exit=exit)
    assert "k_nowhere" in library.run("check", exit=1).stdout
