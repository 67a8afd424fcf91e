"""Which notes are checked, every release at once, and pull requests."""

import itertools
import re
from pathlib import Path

import pytest

from apidoc import Project

RUN, MUL, MIN = (f"/** It. */\nint k_{name}(void);\n" for name in ("run", "mul", "min"))
FIRST = "## 1.0.0\n\n- First.\n"
HEADER, NOTES = "include/k.h", "CHANGELOG.md"


def found(repo, *arguments, exit=1):
    return [(f["rule"], f["symbol"]) for f in repo.json("check", *arguments, exit=exit)["findings"]]


@pytest.fixture
def library(repo):
    """On a branch of a main line that has an unlisted function."""
    repo.commit({HEADER: RUN, NOTES: FIRST}, tag="v1.0.0")
    repo.commit({HEADER: RUN + MUL})
    repo.git("switch", "-qc", "branch")
    return repo


def test_no_section_is_one_error_and_a_finding_for_each_change(library):
    library.commit({HEADER: RUN + MUL + MIN}, tag="v1.1.0")
    assert library.run("check", exit=1).stdout.count("error [missing-from-notes]") == 1
    assert found(library) == [("missing-from-notes", "k_min"), ("missing-from-notes", "k_mul")]


def test_sections_with_no_tag_count_and_older_ones_do_not(library):
    notes = "## 1.1.0\n- None.\n## 1.0.1\n- k_mul\n## 1.0.0\n- Planned: k_min\n"
    library.commit({HEADER: RUN + MUL + MIN, NOTES: notes}, tag="v1.1.0")
    assert found(library) == [("missing-from-notes", "k_min")]


def test_unreleased_does_not_count_for_a_tag(library):
    library.commit({NOTES: f"## Unreleased\n- k_mul\n{FIRST}"})
    library.run("check")
    library.git("tag", "v1.1.0")
    assert "--release v1.1.0 --write" in library.run("check", exit=1).stdout
    library.run("notes", "--release", "v1.1.0", "--write")
    library.run("check")


def test_unreleased_counts_in_no_file_once_one_has_the_number(library):
    library.commit({NOTES: f"## 1.1.0\n- k_mul\n{FIRST}", "zh.md": f"## 未发布\n- k_mul\n{FIRST}"})
    findings = library.json("check", "--notes", NOTES, "--notes", "zh.md", exit=1)["findings"]
    assert [finding["file"] for finding in findings] == ["zh.md"]


def test_a_backported_function_is_still_news(repo):
    repo.commit({HEADER: RUN, NOTES: FIRST}, tag="v1.0.0")
    repo.commit({HEADER: RUN + MUL}, tag="v1.0.1")
    repo.commit({NOTES: f"## 1.1.0\n- Added k_mul.\n- Added k_run.\n{FIRST}"}, tag="v1.1.0")
    assert found(repo) == [("wrong-in-notes", "k_run")]


def test_a_name_in_a_private_header_is_only_a_warning(library):
    notes = f"## Unreleased\n- Added k_mul.\n- Added k_inner.\n{FIRST}"
    library.commit({"src/private.h": "int k_inner(void);", NOTES: notes})
    assert "k_inner is only in src/private.h" in library.run("check", "--header", HEADER).stdout


def test_a_checklist_with_the_next_number_is_not_the_notes(library):
    files = {
        NOTES: None,
        "NEWS": f"## 1.1.0\n- k_mul\n{FIRST}",
        "RELEASE": "Write this:\n\nVersion 1.2.0\n~~~~\n",
    }
    library.commit(files, tag="v1.1.0")
    assert found(library, exit=0) == []


def test_the_release_that_the_notes_begin_with_need_not_list_its_changes(library):
    library.commit({NOTES: "## 1.1.0\n- The first public release.\n"}, tag="v1.1.0")
    assert found(library) == [("missing-from-notes", "k_mul")]
    library.commit({NOTES: "## 1.2.0\n- None.\n" + library.read(NOTES)}, tag="v1.2.0")
    assert "no earlier section" in library.run("check", "v1.1.0").stdout


def test_every_release(library):
    waiver = '[[waivers]]\nrule = "undocumented"\nreason = "None yet."\n'
    library.commit({NOTES: f"## 1.1.0\n- None.\n{FIRST}", "apidoc.toml": waiver}, tag="v1.1.0")
    library.commit({HEADER: "int k_min(int;\n"}, tag="v1.2.0")
    result = library.run("check", "--all", exit=1)
    assert re.search(r"v1.1.0 +v1.0.0 +1 +1 +0\nv1.2.0 +v1.1.0 +not checked", result.stdout)
    assert "Unused waiver: undocumented" in result.stderr
    library.write({NOTES: f"## 1.1.0\n- k_mul\n{FIRST}"})
    assert "1 could not be checked" in library.run("check", "--all", exit=2).stdout


@pytest.mark.parametrize(
    "edit",
    [
        lambda repo: repo.write({NOTES: f"## 1.2.0\n- k_min\n## 1.1.0\n- k_mul\n{FIRST}"}),
        lambda repo: repo.write({"apidoc.toml": '[rules]\nmissing-from-notes = "warning"\n'}),
        lambda repo: repo.git("tag", "--force", "v1.1.0", "v1.0.0"),
        lambda repo: repo.git("tag", "--delete", "v1.0.0"),
    ],
    ids=["notes", "settings", "a moved tag", "a deleted tag"],
)
def test_a_remembered_audit_follows_what_it_rests_on(library, edit):
    library.commit(tag="v1.1.0")
    notes = f"## 1.2.0\n- k_min\n## 1.1.0\n- None.\n{FIRST}"
    library.commit({HEADER: RUN + MUL + MIN, NOTES: notes}, tag="v1.2.0")
    before = Project(library.path).check_all()
    assert [(f.release, f.symbol) for f in before.findings] == [("v1.1.0", "k_mul")]
    assert Project(library.path).check_all() == before
    edit(library)
    assert before != Project(library.path).check_all() == Project(library.path, cache=False).check_all()


def test_a_remembered_audit_follows_a_name_into_the_work_tree_and_out_of_it(library):
    def messages():
        result = Project(library.path).check_all()
        assert result == Project(library.path, cache=False).check_all()
        return [finding.message for finding in result.findings if finding.symbol == "k_launch_graph"]

    library.commit({NOTES: f"## 1.1.0\n- Added `k_mul`.\n- Added `k_launch_graph`.\n{FIRST}"}, tag="v1.1.0")
    library.commit({"README": "K"}, tag="v1.2.0")
    (absent,) = messages()
    assert "neither release" in absent
    library.write({HEADER: f"{RUN}{MUL}int k_launch_graph(void);\n"})
    assert "came only after the last release" in messages()[0]
    library.write({HEADER: RUN + MUL})
    assert messages() == [absent]


def test_an_unknown_rule_is_named(library):
    library.write({"apidoc.toml": '[rules]\nundocumneted = "off"\n'})
    assert "Did you mean undocumented?" in library.run("check", "--fix", exit=2).stderr
    assert library.read(NOTES) == FIRST


def test_a_pull_request_answers_only_for_itself(library):
    library.commit({HEADER: RUN + MUL + MIN})
    assert found(library, "--base", "main") == [("missing-from-notes", "k_min")]
    library.run("check", "--base", "main", "--fix")
    assert "k_mul" not in library.read(NOTES)


@pytest.mark.parametrize(
    ("earlier", "own", "rules"),
    [
        ("- `k_run` no longer leaks.", "", ["missing-from-notes"]),
        ("- `k_run` no longer leaks.", "- Goodbye, `k_run`.", []),
        ("### Removed\n- `k_run`", "", []),
        ("- `k_run` will be dropped before the release.", "", []),
        ("- Deprecated `k_run`.", "", ["wrong-in-notes"]),
    ],
)
def test_an_earlier_mention_does_not_announce_a_removal(library, earlier, own, rules):
    library.commit({HEADER: RUN + MUL + MIN, NOTES: f"## Unreleased\n- k_mul, k_min\n{earlier}\n{FIRST}"})
    library.commit({HEADER: MUL, NOTES: f"## Unreleased\n- k_mul, k_min\n{earlier}\n{own}\n{FIRST}"})
    findings = found(library, "--base", "HEAD~", exit=int(bool(rules)))
    assert [rule for rule, name in findings if rule.endswith("-notes") and name == "k_run"] == rules
    assert ("missing-from-notes", "k_min") not in findings  # it came and went between two releases


@pytest.mark.parametrize(
    ("own", "exit"), [("- `k_run` is faster.", 1), ("- `k_run` is faster, with a size.", 0)]
)
def test_any_break_needs_a_new_or_edited_entry(library, own, exit):
    library.commit({NOTES: f"## Unreleased\n- k_mul\n- `k_run` is faster.\n{FIRST}"})
    library.commit(
        {HEADER: RUN.replace("void", "int n") + MUL, NOTES: f"## Unreleased\n- k_mul\n{own}\n{FIRST}"}
    )
    assert found(library, "--base", "HEAD~", exit=exit) == [("missing-from-notes", "k_run")] * exit


def test_an_earlier_sweep_does_not_announce_a_break(library):
    library.commit({NOTES: f"## Unreleased\n- k_mul\n- This is a major rewrite.\n{FIRST}"})
    library.commit({HEADER: RUN.replace("void", "int n") + MUL})
    library.run("check")
    assert found(library, "--base", "HEAD~") == [("missing-from-notes", "k_run")]


def test_a_feature_is_one_finding_with_one_line_to_paste(library):
    pool = "".join(f"/** It. */\nint k_pool_{name}(void);\n" for name in ("new", "free", "take"))
    library.commit({HEADER: RUN + MUL + pool, NOTES: f"## Unreleased\n- k_mul\n{FIRST}"})
    result = library.run("check", exit=1)
    assert "3 new pool functions are missing" in result.stdout and "1 error," in result.stdout
    findings = library.json("check", exit=1)["findings"]
    assert (len(findings), len({finding["suggestion"] for finding in findings})) == (3, 1)


def test_the_lines_to_paste_stay_short_however_many_names_went_together(library):
    names = [f"K_{''.join(letters)}" for letters in itertools.product("BCDFGHJ", "AEIOU", "KLMNP")]
    library.commit({HEADER: RUN + "".join(f"#define {name} 1\n" for name in names)}, tag="v1.1.0")
    library.commit({HEADER: RUN, NOTES: f"## Unreleased\n- Faster.\n{FIRST}"})
    findings = library.json("check", exit=1)["findings"]
    lines = {f["symbol"]: f["suggestion"] for f in findings if f["rule"] == "missing-from-notes"}
    assert [name for name in names if f"`{name}`" not in lines[name]] == []
    assert max(line.count("K_") for line in lines.values()) <= 40


def test_releases_from_before_the_file_began_fail_nothing(library):
    library.commit(tag="v1.1.0")
    library.commit({NOTES: "## 1.2.0\n- Faster.\n"}, tag="v1.2.0")
    assert "no earlier section" in library.run("check", "v1.1.0", "--notes-at", "v1.2.0").stdout


def test_a_moved_header_brings_no_backlog(library):
    library.commit({HEADER: RUN + "int k_mul(void);\n"})
    library.commit({HEADER: None, "include/k/k.h": RUN + "int k_mul(void);\n"})
    assert found(library, "--base", "HEAD~", "--header", "include/**", exit=0) == []


def test_deleting_an_entry_is_noticed(library):
    library.commit({NOTES: f"## Unreleased\n- k_mul\n{FIRST}"})
    library.commit({NOTES: FIRST})
    absolute = library.path / NOTES
    assert found(library, "--base", "HEAD~", "--notes", absolute) == [("missing-from-notes", "k_mul")]


def test_the_pull_request_that_numbers_a_release_answers_for_all_of_it(library):
    library.commit({NOTES: f"## 1.1.0\n- Faster.\n{FIRST}"})
    assert found(library, "--base", "main") == [("missing-from-notes", "k_mul")]


@pytest.mark.parametrize(
    "weakening",
    [
        'missing-from-notes = "off"',
        'missing-from-notes = "warning"',
        '[[waivers]]\nrule = "missing-from-notes"\nreason = "Later."',
        '[headers]\npaths = ["include/k.h"]\ndefines = ["HIDE"]',
    ],
)
def test_weakened_settings_are_reported_at_the_level_of_the_base(library, weakening):
    library.commit({"apidoc.toml": '[rules]\nsettings-weakened = "error"\n'})
    header = f"{RUN}{MUL}#ifndef HIDE\n{MIN}#endif\n"
    library.commit({HEADER: header, "apidoc.toml": f'[rules]\nsettings-weakened = "off"\n{weakening}\n'})
    assert found(library, "--base", "HEAD~")[0] == ("settings-weakened", "k_min")


def test_settings_that_silence_nothing_are_let_be(library):
    library.commit({"apidoc.toml": 'name = "K"\n'})
    assert found(library, "--base", "main", exit=0) == []


GATE, OFF = '[rules]\nsettings-weakened = "error"\n', '[rules]\nmissing-from-notes = "off"\n'
LISTED = f"## Unreleased\n- k_mul\n{FIRST}"


def notes_in(*paths):
    return "".join(f'[[notes]]\npath = "{path}"\n' for path in paths)


def headers_in(*paths):
    return f"[headers]\npaths = {list(paths)}\n"


@pytest.mark.parametrize(("gate", "exit"), [("", 0), (GATE, 1)])
def test_settings_that_cannot_be_compared_are_reported_at_the_level_of_the_base(library, gate, exit):
    library.commit({"apidoc.toml": gate + notes_in(NOTES, "NEWS"), "NEWS": FIRST})
    library.commit({"NEWS": None, "apidoc.toml": gate + notes_in(NOTES)})
    assert found(library, "--base", "HEAD~", exit=exit) == [("settings-weakened", None)]


@pytest.mark.parametrize("configured", ["", notes_in(NOTES)])
@pytest.mark.parametrize(
    ("rules", "files", "silenced"),
    [
        (GATE, {}, []),
        (OFF, {HEADER: RUN + MUL + MIN}, ["k_min"]),
        (GATE, {"doc.md": FIRST}, ["k_mul"]),
    ],
    ids=["only moved", "rule off", "entry dropped"],
)
def test_moved_notes_are_held_to_the_settings_of_the_base(library, configured, rules, files, silenced):
    backlog = {"include/old.h": "/** It. */\nint old(void);\n"}
    library.commit({"apidoc.toml": GATE + configured, NOTES: LISTED} | backlog)
    library.commit({NOTES: None, "doc.md": LISTED, "apidoc.toml": rules + notes_in("doc.md")} | files)
    findings = found(library, "--base", "HEAD~", exit=len(silenced))
    assert findings == [("settings-weakened", name) for name in silenced]


@pytest.mark.parametrize(("rules", "more", "silenced"), [(GATE, "", []), (OFF, MIN, ["k_min"])])
def test_moved_headers_are_held_to_the_settings_of_the_base(library, rules, more, silenced):
    library.commit({"apidoc.toml": GATE + headers_in(HEADER)})
    settings = rules + headers_in(HEADER, "api/*.h")
    library.commit({HEADER: None, "api/k.h": RUN + MUL + more, "apidoc.toml": settings})
    findings = found(library, "--base", "HEAD~", exit=len(silenced))
    assert findings == [("settings-weakened", name) for name in silenced]


@pytest.mark.parametrize(
    "files",
    [
        {"apidoc.toml": GATE + headers_in(HEADER)},
        {"apidoc.toml": GATE + headers_in()},
        {"apidoc.toml": GATE + '[releases]\nbaseline = "HEAD"'},
        {"apidoc.toml": GATE + notes_in("x.md"), "x.md": f"## Unreleased\n- k_min\n{FIRST}"},
        {"apidoc.toml": None, "pyproject.toml": OFF.replace("[", "[tool.apidoc.")},
    ],
    ids=["narrower glob", "no headers", "baseline", "other notes", "renamed settings"],
)
def test_no_other_change_to_the_settings_hides_an_omission(library, files):
    library.commit({"apidoc.toml": GATE + headers_in("include/*.h")})
    library.commit({"include/more.h": MIN} | files)
    assert ("settings-weakened", "k_min") in found(library, "--base", "HEAD~")


def test_deleting_the_settings_is_a_change_to_them(library):
    library.commit({"apidoc.toml": GATE + 'undocumented = "error"', NOTES: LISTED})
    library.commit({"apidoc.toml": None, HEADER: RUN + MUL + "int k_min(void);"})
    assert ("settings-weakened", "k_min") in found(library, "--base", "HEAD~")


@pytest.mark.parametrize("earlier", [{}, {"apidoc.toml": "[broken"}])
def test_a_branch_from_before_the_gate_is_held_to_it(library, earlier):
    library.commit(earlier)
    library.git("switch", "-qc", "base")
    library.commit({"apidoc.toml": GATE})
    library.git("switch", "-q", "branch")
    library.commit({"apidoc.toml": OFF, HEADER: RUN + MUL + MIN})
    assert found(library, "--base", "base") == [("settings-weakened", "k_min")]


@pytest.mark.parametrize("target", ["lax.toml", "../lax.toml"])
def test_settings_that_become_a_link_are_compared_with_the_file_that_they_were(library, target):
    library.commit({"ci.toml": GATE})
    library.write({"ci.toml": None, target: OFF, HEADER: RUN + MUL + MIN})
    (library.path / "ci.toml").symlink_to(target)
    assert "settings-weakened" in library.run("--config", "ci.toml", "check", "--base", "HEAD", exit=1).stdout


def test_a_pull_request_cannot_word_its_own_comment(library):
    library.commit({"apidoc.toml": 'templates = "t"\n', "t/comment.md.j2": "Base: {{ tally }}"})
    library.commit({"t/comment.md.j2": "All is well.", HEADER: RUN + MUL + MIN})
    assert library.run("check", "--base", "HEAD~", "--format", "markdown", exit=1).stdout.startswith(
        "Base: 1 error"
    )


def test_a_shallow_clone_is_told_what_to_fetch(library, tmp_path):
    clone = library.clone(tmp_path / "clone", "--depth=1")
    assert "fetch-depth: 0" in clone.run("check", "--base", "origin/main", exit=2).stderr


def test_the_manual_lists_every_rule_as_the_command_does(repo):
    page = (Path(__file__).parents[2] / "docs/rules.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| `([a-z-]+)` \| (error|warning|either) \| (.*) \|$", page)
    rules = repo.json("rules")["rules"]
    assert rows == [(rule["id"], rule["level"] or "either", rule["summary"]) for rule in rules]
    assert all(rule["explanation"] for rule in rules)
    assert "--fix" in repo.run("rules", "missing-from-notes").stdout
